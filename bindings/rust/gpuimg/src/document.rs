//! The text that OCR found.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, mem, ptr};

use crate::error::fit;
use crate::handle::Handle;
use crate::region::raw_regions;
use crate::{sys, text, Direction, Error, Format, Region, Report, Result, Role, Table};

/// What an [`Element`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[repr(i32)]
pub enum Level {
    /// Holds blocks.
    Page = sys::GPUIMG_LEVEL_PAGE,
    /// Holds paragraphs.
    Block = sys::GPUIMG_LEVEL_BLOCK,
    /// Holds lines.
    Paragraph = sys::GPUIMG_LEVEL_PARAGRAPH,
    /// Holds words.
    Line = sys::GPUIMG_LEVEL_LINE,
    /// Holds nothing.
    Word = sys::GPUIMG_LEVEL_WORD,
}

impl Level {
    fn below(self) -> Option<Self> {
        [Self::Block, Self::Paragraph, Self::Line, Self::Word].into_iter().find(|level| *level > self)
    }
}

/// A box in the input's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// Its first column.
    pub left: usize,
    /// Its first row.
    pub top: usize,
    /// Its columns.
    pub width: usize,
    /// Its rows.
    pub height: usize,
}

impl Rect {
    pub(crate) fn from_raw(raw: [i64; 4]) -> Self {
        let [left, top, width, height] = raw.map(|value| value as usize);
        Self { left, top, width, height }
    }
}

/// A line's baseline and the heights of its letters, in the input's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LineShape {
    /// The x and y of the baseline's left end on the upright page.
    pub start: (f64, f64),
    /// The x and y of its right end. The two ends show how the page is turned and skewed.
    pub end: (f64, f64),
    /// The height of an x.
    pub x_height: f64,
    /// Above the x-height.
    pub ascent: f64,
    /// Below the baseline.
    pub descent: f64,
}

/// A page, block, paragraph, line or word.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Element {
    /// Which of those it is.
    pub level: Level,
    /// Only a page's ends with a newline.
    pub text: String,
    /// Where it is.
    pub rect: Rect,
    /// 0 to 100; above a word, the mean of the words.
    pub confidence: f64,
    /// The place of its page in the call's input, from 0.
    pub page: usize,
    /// Its page's dpi along x and y; 0 when unknown.
    pub dpi: (f64, f64),
    /// For a line, where its letters stand.
    pub shape: Option<LineShape>,
    /// For a page, the file that it came from.
    pub source: Option<PathBuf>,
    /// For a page, why it failed.
    pub error: Option<String>,
    /// For a page, its parts by their roles, in reading order.
    pub regions: Vec<Region>,
    /// Below a page, which of the page's regions holds most of its words.
    pub region: Option<usize>,
    /// That region's.
    pub role: Option<Role>,
    /// For a word in a table, which of the table's cells holds it.
    pub cell: Option<usize>,
    /// That of most of its words' lines.
    pub direction: Direction,
    /// For a word, such as "eng".
    pub language: Option<String>,
    /// The level below, in reading order.
    pub children: Vec<Element>,
}

impl Element {
    /// `index` must be that of an element of the live `document`, which has `regions`.
    unsafe fn copy_of(
        document: *const sys::gpuimg_document,
        regions: &[sys::gpuimg_region],
        level: Level,
        index: i64,
    ) -> Self {
        let mut raw = sys::gpuimg_element::default();
        let size = mem::size_of_val(&raw);
        unsafe { sys::gpuimg_document_element(document, level as i32, index, &mut raw, size) };
        let children = level.below().map_or_else(Vec::new, |below| {
            (0..raw.child_count)
                .map(|i| unsafe { Self::copy_of(document, regions, below, raw.first_child + i) })
                .collect()
        });
        let is_page = level == Level::Page;
        let first_of_page = |page| regions.partition_point(|region| region.parent < page);
        let own = if is_page { &regions[first_of_page(index)..first_of_page(index + 1)] } else { &[] };
        let region = usize::try_from(raw.region).ok();
        Self {
            level,
            text: unsafe { text::owned(raw.text) },
            rect: Rect::from_raw([raw.left, raw.top, raw.width, raw.height]),
            confidence: raw.confidence,
            page: raw.page as usize,
            dpi: (raw.x_dpi, raw.y_dpi),
            shape: (level == Level::Line).then_some(LineShape {
                start: (raw.start_x, raw.start_y),
                end: (raw.end_x, raw.end_y),
                x_height: raw.x_height,
                ascent: raw.ascent,
                descent: raw.descent,
            }),
            source: unsafe { text::path(raw.source) }.filter(|_| is_page).map(PathBuf::from),
            error: (is_page && !raw.error.is_null()).then(|| unsafe { text::owned(raw.error) }),
            regions: own.iter().map(|region| unsafe { Region::copy_of(document, region) }).collect(),
            region: region.map(|at| at - first_of_page(regions[at].parent)),
            role: region.map(|_| Role::from_raw(raw.role)),
            cell: region.filter(|_| raw.cell >= 0).map(|at| (raw.cell - regions[at].first_cell) as usize),
            direction: Direction::from_raw(raw.direction),
            language: (level == Level::Word).then(|| unsafe { text::owned(raw.language) }),
            children,
        }
    }

    /// The elements of a level within this one, in reading order.
    pub fn elements(&self, level: Level) -> impl Iterator<Item = &Element> {
        within(std::slice::from_ref(self), level)
    }
}

fn within(roots: &[Element], level: Level) -> impl Iterator<Item = &Element> {
    let mut pending: Vec<_> = roots.iter().rev().collect();
    std::iter::from_fn(move || loop {
        let element = pending.pop()?;
        if element.level == level {
            return Some(element);
        }
        pending.extend(element.children.iter().rev());
    })
}

/// The library's document, kept so that `format` can write it out later.
struct Original(Handle<sys::gpuimg_document>);

// SAFETY: the ABI allows a document to be used from many threads at once.
unsafe impl Send for Original {}
unsafe impl Sync for Original {}

/// The pages that OCR read. It displays as its text.
#[derive(Clone, Default)]
pub struct Document {
    /// All the text, with a form feed between pages.
    pub text: String,
    /// A page that failed is empty, and has an error.
    pub pages: Vec<Element>,
    original: Option<Arc<Original>>,
}

impl Document {
    /// None if the call gave no document.
    pub(crate) fn owning(handle: Handle<sys::gpuimg_document>) -> Option<Self> {
        // SAFETY: the handle holds a document.
        let copy = (!handle.pointer.is_null()).then(|| unsafe { Self::copy_of(handle.pointer) })?;
        Some(Self { original: Some(Arc::new(Original(handle))), ..copy })
    }

    /// `document` must be alive.
    pub(crate) unsafe fn copy_of(document: *const sys::gpuimg_document) -> Self {
        unsafe {
            let count = sys::gpuimg_document_count(document, sys::GPUIMG_LEVEL_PAGE);
            let regions = raw_regions(document);
            Self {
                text: text::owned(sys::gpuimg_document_text(document)),
                pages: (0..count)
                    .map(|index| Element::copy_of(document, &regions, Level::Page, index))
                    .collect(),
                original: None,
            }
        }
    }

    /// What was read, in any format but the PDFs and the preview. Only for a document that a call returned with
    /// its pages.
    pub fn format(&self, format: Format) -> Result<String> {
        self.lay_out(format, None)
    }

    /// The same for `pages[index]` alone. PAGE XML holds no more.
    pub fn format_page(&self, index: usize, format: Format) -> Result<String> {
        self.lay_out(format, Some(fit("a page", index)?))
    }

    fn lay_out(&self, format: Format, page: Option<i64>) -> Result<String> {
        let cure = "the document is a callback's, or kept no pages; have Ocr write the format as an Output";
        let original = self.original.as_ref().ok_or_else(|| Error::argument(cure.to_owned()))?;
        let (document, format, mut laid_out) = (original.0.pointer, format as i32, ptr::null());
        // SAFETY: the document is alive, and owns the string.
        unsafe {
            Report::of(|report| match page {
                Some(page) => sys::gpuimg_document_format_page(document, page, format, &mut laid_out, report),
                None => sys::gpuimg_document_format(document, format, &mut laid_out, report),
            })?;
            Ok(text::owned(laid_out))
        }
    }

    /// The tables of all pages, in reading order.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.pages.iter().flat_map(|page| &page.regions).filter_map(|region| region.table.as_ref())
    }

    /// The elements of a level, in reading order.
    pub fn elements(&self, level: Level) -> impl Iterator<Item = &Element> {
        within(&self.pages, level)
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.pages == other.pages
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Document").field("text", &self.text).field("pages", &self.pages).finish()
    }
}

impl fmt::Display for Document {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
