//! What all calls share: a context, a device, and callbacks whose panics never reach C.

use std::any::Any;
use std::ops::ControlFlow;
use std::os::raw::{c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::text::{self, Strings};
use crate::{context, sys, Context, Document, EdgePoint, FailedPage, Report, Result};

type Progress<'a> = Box<dyn FnMut(u64, u64) -> ControlFlow<()> + Send + 'a>;
type OnPoints<'a> = Box<dyn FnMut(usize, Vec<EdgePoint>) -> ControlFlow<()> + Send + 'a>;
type OnRead<'a> = Box<dyn FnMut([usize; 3], &sys::gpuimg_image) -> ControlFlow<()> + Send + 'a>;
type OnPage<'a> = Box<dyn FnMut(Document) -> ControlFlow<()> + Send + 'a>;
type OnFailure<'a> = Box<dyn FnMut(FailedPage) -> ControlFlow<()> + Send + 'a>;

#[derive(Default)]
pub(crate) struct Call<'a> {
    pub context: Option<&'a Context>,
    pub device: Option<String>,
    pub progress: Option<Progress<'a>>,
    pub on_points: Option<OnPoints<'a>>,
    pub on_read: Option<OnRead<'a>>,
    pub on_page: Option<OnPage<'a>>,
    pub on_failure: Option<OnFailure<'a>>,
    pub cancel: Option<&'a AtomicBool>,
    panic: Option<Box<dyn Any + Send>>,
}

/// A call in C's terms. Its pointers last until `Call::run` returns.
pub(crate) struct RawCall {
    pub context: *mut sys::gpuimg_context,
    pub report: *mut sys::gpuimg_report,
    pub device: *const c_char,
    pub progress: sys::gpuimg_progress_callback,
    pub on_points: sys::gpuimg_points_callback,
    pub on_read: sys::gpuimg_read_callback,
    pub on_page: sys::gpuimg_page_callback,
    pub on_failure: sys::gpuimg_failure_callback,
    pub user_data: *mut c_void,
}

impl Call<'_> {
    /// A callback's panic cancels the call, and goes on from here once the library has returned.
    pub fn run(&mut self, call: impl FnOnce(RawCall) -> sys::gpuimg_status) -> Result<Report> {
        let mut strings = Strings::default();
        let is_watched = self.progress.is_some() || self.cancel.is_some();
        let raw = RawCall {
            context: context::pointer(self.context),
            report: ptr::null_mut(),
            device: strings.add_or_null("device", &self.device)?,
            progress: if is_watched { Some(relay_progress) } else { None },
            on_points: if self.on_points.is_some() { Some(relay_points) } else { None },
            on_read: if self.on_read.is_some() { Some(relay_read) } else { None },
            on_page: if self.on_page.is_some() { Some(relay_page) } else { None },
            on_failure: if self.on_failure.is_some() { Some(relay_failure) } else { None },
            user_data: (self as *mut Self).cast(),
        };
        let result = Report::of(|report| call(RawCall { report, ..raw }));
        if let Some(payload) = self.panic.take() {
            panic::resume_unwind(payload);
        }
        result
    }

    /// Non-zero if the call should stop.
    pub fn relay(&mut self, callback: impl FnOnce(&mut Self) -> Option<ControlFlow<()>>) -> i32 {
        if self.panic.is_some() {
            return 1;
        }
        match panic::catch_unwind(AssertUnwindSafe(|| callback(self))) {
            Ok(flow) => {
                let is_flagged = matches!(self.cancel, Some(flag) if flag.load(Ordering::Relaxed));
                i32::from(is_flagged || flow == Some(ControlFlow::Break(())))
            }
            Err(payload) => {
                self.panic = Some(payload);
                1
            }
        }
    }
}

// SAFETY, for all five: user_data is the Call that waits in `run`, and the ABI makes one callback at a time.
unsafe extern "C" fn relay_progress(user_data: *mut c_void, done: i64, total: i64) -> i32 {
    let call = unsafe { &mut *user_data.cast::<Call>() };
    call.relay(|call| Some(call.progress.as_mut()?(done as u64, total as u64)))
}

unsafe extern "C" fn relay_points(
    user_data: *mut c_void,
    frame: i64,
    points: *const sys::gpuimg_edge_point,
    count: usize,
) -> i32 {
    let call = unsafe { &mut *user_data.cast::<Call>() };
    call.relay(|call| {
        Some(call.on_points.as_mut()?(frame as usize, unsafe { EdgePoint::copies_of(points, count) }))
    })
}

unsafe extern "C" fn relay_read(
    user_data: *mut c_void,
    x: i64,
    y: i64,
    z: i64,
    part: *const sys::gpuimg_image,
) -> i32 {
    let call = unsafe { &mut *user_data.cast::<Call>() };
    call.relay(|call| Some(call.on_read.as_mut()?([x, y, z].map(|at| at as usize), unsafe { &*part })))
}

unsafe extern "C" fn relay_page(user_data: *mut c_void, _: i64, page: *const sys::gpuimg_document) -> i32 {
    let call = unsafe { &mut *user_data.cast::<Call>() };
    call.relay(|call| Some(call.on_page.as_mut()?(unsafe { Document::copy_of(page) })))
}

unsafe extern "C" fn relay_failure(user_data: *mut c_void, page: i64, message: *const c_char) -> i32 {
    let call = unsafe { &mut *user_data.cast::<Call>() };
    let failed = FailedPage { page: page as usize, message: unsafe { text::owned(message) } };
    call.relay(|call| Some(call.on_failure.as_mut()?(failed)))
}

/// Copies the fields with which the options of every call begin.
macro_rules! with_call {
    ($options:expr, $raw:expr) => {{
        let mut options = $options;
        options.device = $raw.device;
        options.progress = $raw.progress;
        options.user_data = $raw.user_data;
        options
    }};
}

/// A struct as its initialiser in the library fills it.
macro_rules! initialised {
    ($init:path $(, $argument:expr)*) => {{
        let mut value = Default::default();
        let size = std::mem::size_of_val(&value);
        // SAFETY: an initialiser writes `size` bytes and keeps no pointer.
        unsafe { $init(std::ptr::addr_of_mut!(value), size $(, $argument)*) };
        value
    }};
}

/// The builder methods of anything with a field `call: Call<'a>`.
macro_rules! call_methods {
    () => {
        /// Uses this context, rather than the process-wide one.
        pub fn context(mut self, context: &'a crate::Context) -> Self {
            self.call.context = Some(context);
            self
        }

        /// "auto", "cpu", "cuda", "cuda:N", "opencl:N", or a list with commas.
        pub fn device(mut self, device: impl Into<String>) -> Self {
            self.call.device = Some(device.into());
            self
        }

        /// Is told, on any thread, that `done` of `total` units are finished. `Break` cancels the call.
        pub fn progress(
            mut self,
            progress: impl FnMut(u64, u64) -> std::ops::ControlFlow<()> + Send + 'a,
        ) -> Self {
            self.call.progress = Some(Box::new(progress));
            self
        }

        /// Cancels the call at its next step of progress once `flag` is set.
        pub fn cancel_on(mut self, flag: &'a std::sync::atomic::AtomicBool) -> Self {
            self.call.cancel = Some(flag);
            self
        }
    };
}

/// The builder method of anything with a field `stream: Option<Stream>`.
macro_rules! stream_method {
    () => {
        /// Only enqueues work on device memory, on a `cudaStream_t` or a `cl_command_queue`.
        ///
        /// # Safety
        /// The stream must be valid at each call, and the views' memory until the stream has done the work.
        pub unsafe fn stream(mut self, stream: *mut std::os::raw::c_void) -> Self {
            self.stream = Some(crate::call::Stream(stream));
            self
        }
    };
}

#[derive(Clone, Copy)]
pub(crate) struct Stream(pub *mut c_void);

// SAFETY: CUDA streams and OpenCL queues may be used from any thread.
unsafe impl Send for Stream {}

/// The options' `stream` and `use_stream`.
pub(crate) fn raw_stream(stream: Option<Stream>) -> (*mut c_void, i32) {
    stream.map_or((ptr::null_mut(), 0), |stream| (stream.0, 1))
}
