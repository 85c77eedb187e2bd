//! Image files, whole or a page at a time.

use std::marker::PhantomData;
use std::mem::size_of;
use std::path::{Path, PathBuf};

use crate::error::fit;
use crate::handle::Handle;
use crate::text::Strings;
use crate::{context, sys, Context, Error, Image, Report, Result, Status, View};

/// The samples of a file, in their own type. Several pages become the slices of one image.
pub fn read(path: impl AsRef<Path>) -> Result<Image> {
    Reader::open(path)?.read_all()
}

/// As [`read`], in one channel: colour becomes luma, and alpha is dropped.
pub fn read_grey(path: impl AsRef<Path>) -> Result<Image> {
    Reader::builder().grey(true).open([path])?.read_all()
}

/// Writes each slice as a page, in the format of the path's extension. The report warns of any conversion.
pub fn write<'i>(path: impl AsRef<Path>, image: impl Into<View<'i>>) -> Result<Report> {
    let mut writer = Writer::create(path)?;
    let report = writer.write(image)?;
    writer.finish()?;
    Ok(report)
}

/// The options of a [`Reader`].
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct ReaderBuilder<'c> {
    context: Option<&'c Context>,
    grey: bool,
}

impl<'c> ReaderBuilder<'c> {
    /// Uses this context, rather than the process-wide one.
    pub fn context(self, context: &'c Context) -> Self {
        Self { context: Some(context), ..self }
    }

    /// Delivers one channel: colour becomes luma, and alpha is dropped.
    pub fn grey(self, grey: bool) -> Self {
        Self { grey, ..self }
    }

    /// Among several files, one that cannot be opened counts as one page, whose reading fails.
    pub fn open(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Reader<'c>> {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let mut strings = Strings::default();
        let names: Vec<_> = paths.iter().map(|path| strings.add("a path", path)).collect::<Result<_>>()?;
        let mut options: sys::gpuimg_reader_options = initialised!(sys::gpuimg_reader_options_init);
        options.grey = self.grey.into();
        let (context, mut handle) = (context::pointer(self.context), Handle::new(sys::gpuimg_reader_close));
        // SAFETY: the strings outlive the call, and the context outlives the reader.
        Report::of(|report| unsafe {
            sys::gpuimg_reader_open(
                context,
                names.as_ptr(),
                names.len(),
                &options,
                &mut handle.pointer,
                report,
            )
        })?;
        Ok(Reader { handle, paths, context: PhantomData })
    }
}

/// The pages of one or more files, as one sequence. It may move between threads, but serves one at a time:
///
/// ```compile_fail
/// fn shared<T: Sync>() {}
/// shared::<gpuimg::Reader>();
/// ```
///
/// It cannot outlive its context:
///
/// ```compile_fail,E0505
/// let context = gpuimg::Context::builder().build()?;
/// let reader = gpuimg::Reader::builder().context(&context).open(["scan.tif"])?;
/// drop(context);
/// # Ok::<(), gpuimg::Error>(())
/// ```
pub struct Reader<'c> {
    handle: Handle<sys::gpuimg_reader>,
    paths: Vec<PathBuf>,
    context: PhantomData<&'c Context>,
}

// SAFETY: a reader is not tied to a thread.
unsafe impl Send for Reader<'_> {}

// Without this, the borrow of the context could end before the handle is closed.
impl Drop for Reader<'_> {
    fn drop(&mut self) {}
}

impl<'c> Reader<'c> {
    /// For several files, or other options.
    pub fn builder() -> ReaderBuilder<'c> {
        ReaderBuilder::default()
    }

    /// Opens one file. Its format is told by its content.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::builder().open([path])
    }

    /// The pages of all the files.
    pub fn page_count(&self) -> usize {
        // SAFETY: the reader is open.
        unsafe { sys::gpuimg_reader_page_count(self.handle.pointer) as usize }
    }

    /// The file that holds a page, if there is such a page.
    pub fn path_of(&self, page: usize) -> Option<&Path> {
        // SAFETY: the reader is open.
        let file = unsafe { sys::gpuimg_reader_page_file(self.handle.pointer, page.try_into().ok()?) };
        Some(&self.paths[usize::try_from(file).ok()?])
    }

    /// Decodes a page, counted from 0.
    pub fn read(&mut self, page: usize) -> Result<Image> {
        let (page, mut view) = (fit("page", page)?, sys::gpuimg_image::default());
        // SAFETY: the view lasts until the next read, and is copied before that.
        unsafe {
            let size = size_of::<sys::gpuimg_image>();
            Report::of(|report| sys::gpuimg_reader_read(self.pointer(), page, &mut view, size, report))?;
            Image::copy_of(&view)
        }
    }

    /// All pages as the slices of one image; they must be alike in size and type.
    pub fn read_all(&mut self) -> Result<Image> {
        let first = self.read(0)?;
        if self.page_count() == 1 {
            return Ok(first);
        }
        let form = |image: &Image| (image.sample_type(), image.layout().dpi(0.0, 0.0));
        let mut stack = Image::new(first.sample_type(), first.layout().depth(self.page_count()))?;
        stack.set_slice(0, &first);
        for page in 1..self.page_count() {
            let slice = self.read(page)?;
            if form(&slice) != form(&first) {
                let cure = "read such pages one by one with Reader::read";
                let message = format!("page {} differs from page 1 in size or type; {cure}", page + 1);
                return Err(Error::new(Status::Unsupported, message));
            }
            stack.set_slice(page, &slice);
        }
        Ok(stack)
    }

    pub(crate) fn pointer(&mut self) -> *mut sys::gpuimg_reader {
        self.handle.pointer
    }
}

/// The options of a [`Writer`].
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct WriterBuilder<'c> {
    context: Option<&'c Context>,
    jpeg_quality: Option<u8>,
    page_count: usize,
}

impl<'c> WriterBuilder<'c> {
    /// Uses this context, rather than the process-wide one.
    pub fn context(self, context: &'c Context) -> Self {
        Self { context: Some(context), ..self }
    }

    /// 1 to 100; by default 95.
    pub fn jpeg_quality(self, quality: u8) -> Self {
        Self { jpeg_quality: Some(quality), ..self }
    }

    /// How many pages will come, one at a time: a TIFF over 4 GB must start as BigTIFF.
    pub fn page_count(self, page_count: usize) -> Self {
        Self { page_count, ..self }
    }

    /// Starts a file in the format of the path's extension.
    pub fn create(self, path: impl AsRef<Path>) -> Result<Writer<'c>> {
        let mut strings = Strings::default();
        let path = strings.add("the path", path.as_ref())?;
        let mut options: sys::gpuimg_writer_options = initialised!(sys::gpuimg_writer_options_init);
        options.jpeg_quality = self.jpeg_quality.map_or(options.jpeg_quality, i32::from);
        options.page_count = fit("page_count", self.page_count)?;
        let (context, mut handle) = (context::pointer(self.context), Handle::new(sys::gpuimg_writer_close));
        // SAFETY: the path outlives the call, and the context outlives the writer.
        Report::of(|report| unsafe {
            sys::gpuimg_writer_open(context, path, &options, &mut handle.pointer, report)
        })?;
        Ok(Writer { handle, context: PhantomData })
    }
}

/// A file that appears, whole, at [`finish`](Self::finish); dropping it sooner leaves the path as it was.
/// It may move between threads, but serves one at a time:
///
/// ```compile_fail
/// fn shared<T: Sync>() {}
/// shared::<gpuimg::Writer>();
/// ```
#[must_use = "the file appears only at finish()"]
pub struct Writer<'c> {
    handle: Handle<sys::gpuimg_writer>,
    context: PhantomData<&'c Context>,
}

// SAFETY: a writer is not tied to a thread.
unsafe impl Send for Writer<'_> {}

// As for Reader.
impl Drop for Writer<'_> {
    fn drop(&mut self) {}
}

impl<'c> Writer<'c> {
    /// For other options.
    pub fn builder() -> WriterBuilder<'c> {
        WriterBuilder::default()
    }

    /// Starts a file in the format of the path's extension.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::builder().create(path)
    }

    /// Adds each slice of an image in host memory as a page.
    pub fn write<'i>(&mut self, image: impl Into<View<'i>>) -> Result<Report> {
        let image = image.into().raw;
        // SAFETY: the view was checked, and is borrowed until this returns.
        Report::of(|report| unsafe { sys::gpuimg_writer_write(self.pointer(), &image, report) })
    }

    /// Puts the file in its place.
    pub fn finish(mut self) -> Result<()> {
        // SAFETY: the writer is open.
        Report::of(|report| unsafe { sys::gpuimg_writer_finish(self.pointer(), report) }).map(drop)
    }

    pub(crate) fn pointer(&mut self) -> *mut sys::gpuimg_writer {
        self.handle.pointer
    }
}
