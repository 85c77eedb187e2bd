//! Writing image files, whole or a page at a time.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::path::Path;
use std::slice;

use crate::error::fit;
use crate::handle::Handle;
use crate::text::Strings;
use crate::{context, sys, Context, Error, Reader, Report, Result, View};

/// Writes each slice as a page, in the format of the path's extension. The report warns of any conversion.
pub fn write<'i>(path: impl AsRef<Path>, image: impl Into<View<'i>>) -> Result<Report> {
    let mut writer = Writer::create(path)?;
    let report = writer.write(image)?;
    writer.finish()?;
    Ok(report)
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

    /// How many pages will come, so that a format that cannot hold them is refused at once.
    pub fn page_count(self, page_count: usize) -> Self {
        Self { page_count, ..self }
    }

    /// Starts a file in the format of the path's extension. A folder, or a path that ends with "/", gets a
    /// file for each page.
    pub fn create(self, path: impl AsRef<Path>) -> Result<Writer<'c>> {
        self.start(path.as_ref().as_os_str(), false)
    }

    /// Starts a file in memory, for [`Writer::into_bytes`]. `extension` names its format, such as "png".
    pub fn in_memory(self, extension: &str) -> Result<Writer<'c>> {
        self.start(extension.as_ref(), true)
    }

    fn start(self, name: &OsStr, in_memory: bool) -> Result<Writer<'c>> {
        let mut strings = Strings::default();
        let name = strings.add(if in_memory { "the extension" } else { "the path" }, name)?;
        let open = if in_memory { sys::gpuimg_writer_open_memory } else { sys::gpuimg_writer_open };
        let mut options: sys::gpuimg_writer_options = initialised!(sys::gpuimg_writer_options_init);
        options.jpeg_quality = self.jpeg_quality.map_or(options.jpeg_quality, i32::from);
        options.page_count = fit("page_count", self.page_count)?;
        let (context, mut handle) = (context::pointer(self.context), Handle::new(sys::gpuimg_writer_close));
        // SAFETY: the name outlives the call, and the context outlives the writer.
        Report::of(|report| unsafe { open(context, name, &options, &mut handle.pointer, report) })?;
        Ok(Writer { handle, in_memory, context: PhantomData })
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
    in_memory: bool,
    context: PhantomData<&'c Context>,
}

// SAFETY: a writer is not tied to a thread.
unsafe impl Send for Writer<'_> {}

// Without this, the borrow of the context could end before the handle is closed.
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

    /// Starts a file in memory, for [`into_bytes`](Self::into_bytes). `extension` names its format.
    pub fn in_memory(extension: &str) -> Result<Self> {
        Self::builder().in_memory(extension)
    }

    /// Before the first page: those to come are made from the reader's, one for one, and keep its axes,
    /// spacing and other metadata. `run_file` does this itself.
    pub fn copy_metadata(&mut self, reader: &Reader) -> Result<Report> {
        // SAFETY: the reader and the writer are open.
        Report::of(|report| unsafe {
            sys::gpuimg_writer_copy_metadata(self.pointer(), reader.pointer(), report)
        })
    }

    /// Adds each slice of an image in host memory as a page.
    pub fn write<'i>(&mut self, image: impl Into<View<'i>>) -> Result<Report> {
        let image = image.into().raw;
        // SAFETY: the view was checked, and is borrowed until this returns.
        Report::of(|report| unsafe { sys::gpuimg_writer_write(self.pointer(), &image, report) })
    }

    /// Puts the file in its place.
    pub fn finish(mut self) -> Result<()> {
        if self.in_memory {
            return Err(Error::argument("the writer is in memory; finish it with into_bytes".to_owned()));
        }
        self.complete()
    }

    /// Finishes a file in memory, and gives its content.
    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        if !self.in_memory {
            return Err(Error::argument("the writer has a path; start it with in_memory".to_owned()));
        }
        self.complete()?;
        let mut count = 0;
        // SAFETY: the content lasts until the writer is closed.
        unsafe {
            let first = sys::gpuimg_writer_bytes(self.pointer(), &mut count);
            Ok(if first.is_null() { Vec::new() } else { slice::from_raw_parts(first.cast(), count).to_vec() })
        }
    }

    fn complete(&mut self) -> Result<()> {
        // SAFETY: the writer is open.
        Report::of(|report| unsafe { sys::gpuimg_writer_finish(self.pointer(), report) }).map(drop)
    }

    pub(crate) fn pointer(&mut self) -> *mut sys::gpuimg_writer {
        self.handle.pointer
    }

    pub(crate) fn lend(&mut self) -> LentWriter<'_> {
        LentWriter(self.pointer(), PhantomData)
    }
}

/// Stands for `&'a mut Writer`, without the lifetime of its context.
pub(crate) struct LentWriter<'a>(pub *mut sys::gpuimg_writer, PhantomData<&'a mut ()>);

// SAFETY: as for Writer.
unsafe impl Send for LentWriter<'_> {}
