//! Reading image files, whole or a page at a time.

use std::marker::PhantomData;
use std::mem::size_of;
use std::os::raw::c_char;
use std::path::{Path, PathBuf};

use crate::error::fit;
use crate::handle::Handle;
use crate::text::{self, Strings};
use crate::{context, sys, Context, Error, Image, Report, Result, Status};

/// The samples of a file, in their own type. Several pages become the slices of one image.
pub fn read(path: impl AsRef<Path>) -> Result<Image> {
    Reader::open(path)?.read_all()
}

/// As [`read`], in one channel: colour becomes luma, and alpha is dropped.
pub fn read_grey(path: impl AsRef<Path>) -> Result<Image> {
    Reader::builder().grey(true).open([path])?.read_all()
}

/// The options of a [`Reader`].
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct ReaderBuilder<'c> {
    context: Option<&'c Context>,
    grey: bool,
    follow_lists: bool,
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

    /// A text file stands for the files that it names, which may be any that the program can read.
    pub fn follow_lists(self, follow_lists: bool) -> Self {
        Self { follow_lists, ..self }
    }

    /// A folder stands for its images, in natural order. Among several files, one that cannot be opened counts
    /// as one page, whose reading fails.
    pub fn open(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Reader<'c>> {
        let handle = self.create(sys::gpuimg_reader_open, sys::gpuimg_reader_close, paths)?;
        Ok(Reader { handle, context: PhantomData })
    }

    /// Opens a copy of one file's content, which is never taken for a list. `name` stands for it in messages.
    pub fn open_bytes(self, content: &[u8], name: Option<&str>) -> Result<Reader<'c>> {
        let mut strings = Strings::default();
        let (name, options) = (strings.add_or_null("the name", &name)?, self.options());
        let (context, mut handle) = (context::pointer(self.context), Handle::new(sys::gpuimg_reader_close));
        let (first, count) = (content.as_ptr().cast(), content.len());
        // SAFETY: the content and the name outlive the call, and the context outlives the reader.
        Report::of(|report| unsafe {
            sys::gpuimg_reader_open_memory(context, first, count, name, &options, &mut handle.pointer, report)
        })?;
        Ok(Reader { handle, context: PhantomData })
    }

    /// The files that [`open`](Self::open) would read, in its order.
    pub fn list(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Vec<PathBuf>> {
        let list = self.create(sys::gpuimg_file_list_create, sys::gpuimg_file_list_destroy, paths)?;
        // SAFETY: the list is alive, and its strings are copied.
        let path = |index| unsafe { text::path(sys::gpuimg_file_list_path(list.pointer, index)) };
        Ok((0..).map_while(path).map(PathBuf::from).collect())
    }

    fn options(self) -> sys::gpuimg_reader_options {
        let mut options: sys::gpuimg_reader_options = initialised!(sys::gpuimg_reader_options_init);
        (options.grey, options.follow_lists) = (self.grey.into(), self.follow_lists.into());
        options
    }

    fn create<T>(
        self,
        create: FromPaths<T>,
        destroy: unsafe extern "C" fn(*mut T),
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Handle<T>> {
        let mut strings = Strings::default();
        let names: Vec<_> =
            paths.into_iter().map(|path| strings.add("a path", path.as_ref())).collect::<Result<_>>()?;
        let (context, mut handle) = (context::pointer(self.context), Handle::new(destroy));
        // SAFETY: the strings outlive the call, and the context outlives a reader.
        Report::of(|report| unsafe {
            create(context, names.as_ptr(), names.len(), &self.options(), &mut handle.pointer, report)
        })?;
        Ok(handle)
    }
}

type FromPaths<T> = unsafe extern "C" fn(
    *mut sys::gpuimg_context,
    *const *const c_char,
    usize,
    *const sys::gpuimg_reader_options,
    *mut *mut T,
    *mut sys::gpuimg_report,
) -> sys::gpuimg_status;

/// How a reader's pages make up a stack, by ImageJ, OME or MRC metadata. Without any, each page is a slice.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stack {
    /// The channels that are pages of their own.
    pub channels: usize,
    /// Along z.
    pub slices: usize,
    /// In time.
    pub frames: usize,
    /// Of voxels along x, y and z; 0 when unknown.
    pub spacing: (f64, f64, f64),
    /// Otherwise only the spacings' ratios mean something.
    pub in_micrometres: bool,
    steps: [usize; 3],
}

impl Stack {
    /// The page that holds a channel of a slice of a frame, all counted from 0.
    pub fn page(&self, channel: usize, slice: usize, frame: usize) -> usize {
        channel * self.steps[0] + slice * self.steps[1] + frame * self.steps[2]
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

    /// Opens one file or folder. A file's format is told by its content.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::builder().open([path])
    }

    /// Opens a copy of one file's content.
    pub fn from_bytes(content: &[u8]) -> Result<Self> {
        Self::builder().open_bytes(content, None)
    }

    /// The number of pages in all the files.
    pub fn page_count(&self) -> usize {
        // SAFETY: the reader is open.
        unsafe { sys::gpuimg_reader_page_count(self.handle.pointer) as usize }
    }

    /// The file that holds a page, if there is such a page.
    pub fn path_of(&self, page: usize) -> Option<&Path> {
        // SAFETY: the reader is open, and owns the string.
        unsafe { text::path(sys::gpuimg_reader_page_path(self.handle.pointer, page.try_into().ok()?)) }
    }

    /// Which of the files, folders and lists that were opened holds a page, if there is such a page.
    pub fn source_of(&self, page: usize) -> Option<usize> {
        // SAFETY: the reader is open.
        unsafe { sys::gpuimg_reader_page_file(self.handle.pointer, page.try_into().ok()?) }.try_into().ok()
    }

    /// How the pages make up a stack.
    pub fn stack(&self) -> Stack {
        let (mut raw, size) = (sys::gpuimg_stack_info::default(), size_of::<sys::gpuimg_stack_info>());
        // SAFETY: the reader is open.
        unsafe { sys::gpuimg_reader_stack_info(self.handle.pointer, &mut raw, size) };
        Stack {
            channels: raw.channels as usize,
            slices: raw.slices as usize,
            frames: raw.frames as usize,
            spacing: (raw.x_spacing, raw.y_spacing, raw.z_spacing),
            in_micrometres: raw.has_unit != 0,
            steps: [raw.channel_step, raw.slice_step, raw.frame_step].map(|step| step as usize),
        }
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

    pub(crate) fn pointer(&self) -> *mut sys::gpuimg_reader {
        self.handle.pointer
    }
}
