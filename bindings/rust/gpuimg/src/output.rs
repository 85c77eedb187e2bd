//! What OCR writes while it reads.

use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::os::raw::c_void;
use std::path::PathBuf;
use std::{ptr, slice};

use crate::call::Call;
use crate::error::fit;
use crate::text::Strings;
use crate::{sys, Error, Result, Status};

/// The kind of an [`Output`]. The first four are laid out as Tesseract's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(i32)]
pub enum Format {
    /// Plain text.
    Text = sys::GPUIMG_OUTPUT_TEXT,
    /// hOCR.
    Hocr = sys::GPUIMG_OUTPUT_HOCR,
    /// A row for each element.
    Tsv = sys::GPUIMG_OUTPUT_TSV,
    /// ALTO XML.
    Alto = sys::GPUIMG_OUTPUT_ALTO,
    /// The pages as they came, with invisible text on the words.
    Pdf = sys::GPUIMG_OUTPUT_PDF,
    /// The invisible text alone.
    TextOnlyPdf = sys::GPUIMG_OUTPUT_TEXT_ONLY_PDF,
    /// An image file of the pages, with lines, roles and cells drawn.
    Preview = sys::GPUIMG_OUTPUT_PREVIEW,
    /// Headings, paragraphs, lists and tables, without running headers.
    Markdown = sys::GPUIMG_OUTPUT_MARKDOWN,
    /// The whole document, with boxes and confidences.
    Json = sys::GPUIMG_OUTPUT_JSON,
    /// PAGE XML, which holds one page. A file's name gets a number for each of several.
    PageXml = sys::GPUIMG_OUTPUT_PAGE_XML,
}

enum Target<'a> {
    File(PathBuf),
    Writer(Box<dyn Write + Send + 'a>),
}

/// Something for [`Ocr`](crate::Ocr) to write.
#[must_use]
pub struct Output<'a> {
    format: Format,
    target: Target<'a>,
    pages: Option<Range<usize>>,
    call: *mut c_void, // the Call that is running
    failure: Option<io::Error>,
}

// SAFETY: the pointer is used only within that call.
unsafe impl Send for Output<'_> {}

impl<'a> Output<'a> {
    /// A file that appears whole, or not at all.
    pub fn file(format: Format, path: impl Into<PathBuf>) -> Self {
        Self::new(format, Target::File(path.into()))
    }

    /// Bytes for a writer, such as `&mut Vec<u8>`, on any thread. Its error ends the call.
    pub fn writer(format: Format, writer: impl Write + Send + 'a) -> Self {
        Self::new(format, Target::Writer(Box::new(writer)))
    }

    /// Takes only these pages of the call's input, counting from 0.
    pub fn pages(self, pages: Range<usize>) -> Self {
        Self { pages: Some(pages), ..self }
    }

    fn new(format: Format, target: Target<'a>) -> Self {
        Self { format, target, pages: None, call: ptr::null_mut(), failure: None }
    }

    /// All but the callback, which `connect` adds.
    pub(crate) fn describe(&self, strings: &mut Strings) -> Result<sys::gpuimg_ocr_output> {
        let path = match &self.target {
            Target::File(path) => strings.add("an output's path", path)?,
            Target::Writer(_) => ptr::null(),
        };
        let mut raw: sys::gpuimg_ocr_output =
            initialised!(sys::gpuimg_ocr_output_init, self.format as i32, path);
        if let Some(pages) = &self.pages {
            if pages.is_empty() {
                return Err(Error::argument(format!("an output's pages are {pages:?}, which holds none")));
            }
            (raw.first_page, raw.page_count) = (fit("a page", pages.start)?, fit("a page", pages.len())?);
        }
        Ok(raw)
    }

    /// `self` must stay where it is until the call has returned.
    pub(crate) fn connect(&mut self, raw: &mut sys::gpuimg_ocr_output, call: *mut c_void) {
        (self.call, self.failure) = (call, None);
        if let Target::Writer(_) = self.target {
            raw.write = Some(relay_bytes);
            raw.user_data = (self as *mut Self).cast();
        }
    }

    /// Flushes a writer after the call, and gives its error.
    pub(crate) fn finish(&mut self) -> Result<()> {
        let outcome = match (self.failure.take(), &mut self.target) {
            (Some(error), _) => Err(error),
            (None, Target::Writer(writer)) => writer.flush(),
            (None, Target::File(_)) => Ok(()),
        };
        outcome.map_err(|error| Error::new(Status::File, format!("the {:?} output: {error}", self.format)))
    }

    fn write(&mut self, bytes: &[u8]) -> ControlFlow<()> {
        if let Target::Writer(writer) = &mut self.target {
            if let Err(error) = writer.write_all(bytes) {
                self.failure = Some(error);
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}

unsafe extern "C" fn relay_bytes(user_data: *mut c_void, bytes: *const c_void, count: usize) -> i32 {
    // SAFETY: user_data is a connected Output, and the ABI makes one callback at a time.
    let (output, call, bytes) = unsafe {
        let output = &mut *user_data.cast::<Output>();
        let call = &mut *output.call.cast::<Call>();
        (output, call, if count == 0 { &[] } else { slice::from_raw_parts(bytes.cast(), count) })
    };
    call.relay(|_| Some(output.write(bytes)))
}
