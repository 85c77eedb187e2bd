//! Contexts: a device, limits, and the plans, models and buffers kept between calls.

use std::ffi::CString;
use std::os::raw::{c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{mem, ptr};

use crate::error::fit;
use crate::handle::Handle;
use crate::text::{self, Strings};
use crate::{sys, Devices, Report, Result};

/// How much a logged message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LogLevel {
    /// Something went wrong, and the library went on.
    Warning,
    /// Anything else.
    Info,
}

type Log = Box<dyn Fn(LogLevel, &str) + Send + Sync>;
type Probe = Box<dyn Fn(&str) -> Option<String> + Send + Sync>;

#[derive(Default)]
struct Callbacks {
    log: Option<Log>,
    probe: Option<Probe>,
    objections: Mutex<Vec<CString>>, // the library reads one after the probe has returned
}

/// Keeps plans, models and buffers between calls. It serves many threads at once.
pub struct Context {
    handle: Handle<sys::gpuimg_context>,
    _callbacks: Arc<Callbacks>, // dropped after the handle; unlike a Box, it may move while C points into it
}

// SAFETY: the ABI allows a context to be used from many threads at once.
unsafe impl Send for Context {}
unsafe impl Sync for Context {}

impl Context {
    /// Starts from the defaults.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }

    /// As [`devices`](crate::devices()), through this context.
    pub fn devices(&self) -> Result<Devices> {
        Devices::list(Some(self))
    }
}

pub(crate) fn pointer(context: Option<&Context>) -> *mut sys::gpuimg_context {
    context.map_or(ptr::null_mut(), |context| context.handle.pointer)
}

/// The options of a [`Context`].
#[derive(Default)]
#[must_use]
pub struct ContextBuilder {
    device: Option<String>,
    cache_dir: Option<PathBuf>,
    threads: usize,
    memory_limit: u64,
    pixel_limit: u64,
    page_limit: u64,
    nesting_limit: u32,
    child_time_limit: Duration,
    callbacks: Callbacks,
}

impl ContextBuilder {
    /// The device of calls that name none; by default `GPUIMG_DEVICE`, or else "auto".
    pub fn device(self, device: impl Into<String>) -> Self {
        Self { device: Some(device.into()), ..self }
    }

    /// For device profiles and compiled kernels; by default `GPUIMG_CACHE_DIR`, or else the user's cache.
    pub fn cache_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache_dir: Some(folder.into()), ..self }
    }

    /// The most CPU threads to use; 0 for every core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Bytes of working memory for one call; 0 for no limit.
    pub fn memory_limit(self, memory_limit: u64) -> Self {
        Self { memory_limit, ..self }
    }

    /// The most pixels that a file's page may have; 0 for the default, as with the next three.
    pub fn pixel_limit(self, pixel_limit: u64) -> Self {
        Self { pixel_limit, ..self }
    }

    /// The most pages that a reader may have.
    pub fn page_limit(self, page_limit: u64) -> Self {
        Self { page_limit, ..self }
    }

    /// How deep a PDF's objects may lie within each other.
    pub fn nesting_limit(self, nesting_limit: u32) -> Self {
        Self { nesting_limit, ..self }
    }

    /// How long another program may take to render one page of a PDF.
    pub fn child_time_limit(self, child_time_limit: Duration) -> Self {
        Self { child_time_limit, ..self }
    }

    /// Receives messages, on any thread. If it panics, only that message is lost.
    pub fn log(mut self, log: impl Fn(LogLevel, &str) + Send + Sync + 'static) -> Self {
        self.callbacks.log = Some(Box::new(log));
        self
    }

    /// Is asked once before the backend "cuda" or "opencl" is loaded. To refuse it, return a reason or panic.
    pub fn probe(mut self, probe: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Self {
        self.callbacks.probe = Some(Box::new(probe));
        self
    }

    /// Creates the context.
    pub fn build(self) -> Result<Context> {
        let mut strings = Strings::default();
        let mut options: sys::gpuimg_context_options = initialised!(sys::gpuimg_context_options_init);
        options.device = strings.add_or_null("device", &self.device)?;
        options.cache_dir = strings.add_or_null("cache_dir", &self.cache_dir)?;
        options.threads = fit("threads", self.threads)?;
        options.memory_limit = fit("memory_limit", self.memory_limit)?;
        options.pixel_limit = fit("pixel_limit", self.pixel_limit)?;
        options.page_limit = fit("page_limit", self.page_limit)?;
        options.nesting_limit = fit("nesting_limit", self.nesting_limit)?;
        options.child_time_limit = self.child_time_limit.as_secs_f64();
        let callbacks = Arc::new(self.callbacks);
        options.log = if callbacks.log.is_some() { Some(relay_log) } else { None };
        options.probe = if callbacks.probe.is_some() { Some(relay_probe) } else { None };
        options.user_data = Arc::as_ptr(&callbacks) as *mut c_void;
        let mut handle = Handle::new(sys::gpuimg_context_destroy);
        // SAFETY: the strings outlive the call, and the callbacks outlive the context.
        Report::of(|report| unsafe { sys::gpuimg_context_create(&options, &mut handle.pointer, report) })?;
        Ok(Context { handle, _callbacks: callbacks })
    }
}

/// None after a panic.
fn without_unwinding<T>(callback: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(callback)).map_err(mem::forget).ok() // a drop could panic again
}

// SAFETY, for both: user_data is the context's Callbacks.
unsafe extern "C" fn relay_log(user_data: *mut c_void, level: i32, message: *const c_char) {
    let (callbacks, message) = unsafe { (&*user_data.cast::<Callbacks>(), text::owned(message)) };
    let level = if level == sys::GPUIMG_LOG_WARNING { LogLevel::Warning } else { LogLevel::Info };
    without_unwinding(|| callbacks.log.as_ref().map(|log| log(level, &message)));
}

unsafe extern "C" fn relay_probe(user_data: *mut c_void, backend: *const c_char) -> *const c_char {
    let (callbacks, backend) = unsafe { (&*user_data.cast::<Callbacks>(), text::owned(backend)) };
    let answer = without_unwinding(|| callbacks.probe.as_ref()?(&backend));
    answer.unwrap_or_else(|| Some("the probe panicked".to_owned())).map_or(ptr::null(), |objection| {
        let mut objections = callbacks.objections.lock().unwrap_or_else(PoisonError::into_inner);
        objections.push(CString::new(objection.replace('\0', " ")).unwrap_or_default());
        objections[objections.len() - 1].as_ptr()
    })
}

#[test]
fn panic_in_the_log_does_not_reach_the_library() {
    let heard = Arc::new(Mutex::new(None));
    let record = Arc::clone(&heard);
    let log: Log = Box::new(move |level, message| {
        *record.lock().unwrap() = Some((level, message.to_owned()));
        panic!("ours");
    });
    let mut all = Callbacks { log: Some(log), ..Callbacks::default() };
    unsafe { relay_log(ptr::addr_of_mut!(all).cast(), sys::GPUIMG_LOG_WARNING, b"hello\0".as_ptr().cast()) };
    assert_eq!(*heard.lock().unwrap(), Some((LogLevel::Warning, "hello".to_owned())));
}
