//! Reading text.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::ptr;

use crate::call::{Call, RawCall};
use crate::handle::Handle;
use crate::text::Strings;
use crate::{context, sys, Document, Error, FailedPage, Output, Reader, Report, Result, View};

/// What recognises the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[repr(i32)]
pub enum Engine {
    /// The library chooses, and reports "engine".
    #[default]
    Auto = sys::GPUIMG_ENGINE_AUTO,
    /// Tesseract itself.
    Tesseract = sys::GPUIMG_ENGINE_TESSERACT,
    /// gpuimg's own recogniser.
    Fast = sys::GPUIMG_ENGINE_FAST,
}

/// Reads the text of grey or RGB pages.
#[derive(Default)]
#[must_use]
pub struct Ocr<'a> {
    call: Call<'a>,
    language: Option<String>,
    tessdata_dir: Option<PathBuf>,
    pages: Option<String>,
    variables: Vec<String>,
    engine: Engine,
    page_mode: Option<u8>,
    dpi: f64,
    redo: bool,
    stock_model: bool,
    outputs: Vec<Output<'a>>,
    discards_pages: bool,
}

impl<'a> Ocr<'a> {
    /// Starts from the defaults.
    pub fn new() -> Self {
        Self::default()
    }

    call_methods!();

    /// As Tesseract's `-l`; by default "eng".
    pub fn language(self, language: impl Into<String>) -> Self {
        Self { language: Some(language.into()), ..self }
    }

    /// Where the languages are; by default `TESSDATA_PREFIX`, or else Tesseract's own folder.
    pub fn tessdata_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { tessdata_dir: Some(folder.into()), ..self }
    }

    /// Reads only these pages, such as "1-5,8,11-", counting from 1.
    pub fn pages(self, pages: impl Into<String>) -> Self {
        Self { pages: Some(pages.into()), ..self }
    }

    /// Sets a Tesseract variable, as its `-c` does.
    pub fn variable(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        self.variables.push(format!("{name}={value}"));
        self
    }

    /// Sets what recognises the text.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// As Tesseract's `--psm`; by default 3.
    pub fn page_mode(self, mode: u8) -> Self {
        Self { page_mode: Some(mode), ..self }
    }

    /// Overrides the pages' own resolution.
    pub fn dpi(self, dpi: f64) -> Self {
        Self { dpi, ..self }
    }

    /// Reads with the language's own network, not gpuimg's tuned one.
    pub fn stock_model(self, stock_model: bool) -> Self {
        Self { stock_model, ..self }
    }

    /// Replaces the invisible text that an earlier OCR left in a PDF, which is kept by default.
    pub fn redo(self, redo: bool) -> Self {
        Self { redo, ..self }
    }

    /// Receives each page in order, on any thread, as a document of that page. `Break` cancels the call.
    pub fn on_page(mut self, on_page: impl FnMut(Document) -> ControlFlow<()> + Send + 'a) -> Self {
        self.call.on_page = Some(Box::new(on_page));
        self
    }

    /// Hears of each page that fails, at once and on any thread. `Break` cancels the call.
    pub fn on_failure(mut self, on_failure: impl FnMut(FailedPage) -> ControlFlow<()> + Send + 'a) -> Self {
        self.call.on_failure = Some(Box::new(on_failure));
        self
    }

    /// Adds something to write while pages are read.
    pub fn output(mut self, output: Output<'a>) -> Self {
        self.outputs.push(output);
        self
    }

    /// With `false`, pages go only to [`on_page`](Self::on_page) and the outputs, and the document is empty.
    pub fn keep_pages(self, keep: bool) -> Self {
        Self { discards_pages: !keep, ..self }
    }

    /// The names that [`language`](Self::language) takes. The report's "tessdata_dir" tells where they are.
    pub fn languages(&self) -> Result<(Vec<String>, Report)> {
        let mut strings = Strings::default();
        let folder = strings.add_or_null("tessdata_dir", &self.tessdata_dir)?;
        let context = context::pointer(self.call.context);
        // SAFETY: the string outlives the call.
        let report = Report::of(|report| unsafe { sys::gpuimg_ocr_languages(context, folder, report) })?;
        Ok((report.text("languages").split_terminator('+').map(str::to_owned).collect(), report))
    }

    /// Reads an image in host memory; each slice is a page.
    pub fn run<'i>(&mut self, image: impl Into<View<'i>>) -> Result<(Document, Report)> {
        self.run_pages([image])
    }

    /// Reads images, which may differ in size and type, as one document.
    pub fn run_pages<'i>(
        &mut self,
        pages: impl IntoIterator<Item = impl Into<View<'i>>>,
    ) -> Result<(Document, Report)> {
        let pages: Vec<_> = pages.into_iter().map(|page| page.into().raw).collect();
        // SAFETY: the views were checked, and are borrowed until this returns.
        self.run_with(|raw, options, document| unsafe {
            sys::gpuimg_ocr(raw.context, pages.as_ptr(), pages.len(), options, document, raw.report)
        })
    }

    /// Reads the pages of files, holding only a few in memory.
    pub fn run_file(&mut self, reader: &mut Reader) -> Result<(Document, Report)> {
        // SAFETY: the reader is open, and nothing else is using it.
        self.run_with(|raw, options, document| unsafe {
            sys::gpuimg_ocr_file(raw.context, reader.pointer(), options, document, raw.report)
        })
    }

    fn run_with(
        &mut self,
        call: impl FnOnce(&RawCall, &sys::gpuimg_ocr_options, *mut *mut sys::gpuimg_document) -> i32,
    ) -> Result<(Document, Report)> {
        if self.discards_pages && self.call.on_page.is_none() && self.outputs.is_empty() {
            return Err(Error::argument(
                "keep_pages is false, so the text would be lost; set on_page or an output".to_owned(),
            ));
        }
        let mut strings = Strings::default();
        let variables: Vec<_> =
            self.variables.iter().map(|text| strings.add("a variable", text)).collect::<Result<_>>()?;
        let mut options: sys::gpuimg_ocr_options = initialised!(sys::gpuimg_ocr_options_init);
        options.language = strings.add_or_null("language", &self.language)?;
        options.tessdata_dir = strings.add_or_null("tessdata_dir", &self.tessdata_dir)?;
        options.pages = strings.add_or_null("pages", &self.pages)?;
        (options.variables, options.variable_count) = (variables.as_ptr(), variables.len());
        options.engine = self.engine as i32;
        options.page_mode = self.page_mode.map_or(options.page_mode, i32::from);
        (options.dpi, options.redo) = (self.dpi, self.redo.into());
        options.stock_model = self.stock_model.into();
        let mut outputs: Vec<_> =
            self.outputs.iter().map(|output| output.describe(&mut strings)).collect::<Result<_>>()?;

        let mut handle = Handle::new(sys::gpuimg_document_destroy);
        let receiver = if self.discards_pages { ptr::null_mut() } else { ptr::addr_of_mut!(handle.pointer) };
        let result = self.call.run(|raw| {
            for (output, described) in self.outputs.iter_mut().zip(&mut outputs) {
                output.connect(described, raw.user_data);
            }
            (options.outputs, options.output_count) = (outputs.as_ptr(), outputs.len());
            (options.on_page, options.on_failure) = (raw.on_page, raw.on_failure);
            call(&raw, &with_call!(options, raw), receiver)
        });
        let document = Document::owning(handle);
        match self.outputs.iter_mut().try_for_each(Output::finish).and(result) {
            Ok(report) => Ok((document.unwrap_or_default(), report)),
            Err(mut error) => {
                error.document = document.map(Box::new);
                Err(error)
            }
        }
    }
}
