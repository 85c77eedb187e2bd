//! Contexts: a device, limits, and the plans, models and buffers kept between calls.

use std::os::raw::{c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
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

/// Keeps plans, models and buffers between calls. It serves many threads at once.
pub struct Context {
    handle: Handle<sys::gpuimg_context>,
    _log: Option<Arc<Log>>, // dropped after the handle; unlike a Box, it may move while C points into it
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
    log: Option<Arc<Log>>,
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

    /// Bytes of working memory for one call; 0 for what there is.
    pub fn memory_limit(self, memory_limit: u64) -> Self {
        Self { memory_limit, ..self }
    }

    /// Receives messages, on any thread. If it panics, only that message is lost.
    pub fn log(self, log: impl Fn(LogLevel, &str) + Send + Sync + 'static) -> Self {
        Self { log: Some(Arc::new(Box::new(log))), ..self }
    }

    /// Creates the context.
    pub fn build(self) -> Result<Context> {
        let mut strings = Strings::default();
        let mut options: sys::gpuimg_context_options = initialised!(sys::gpuimg_context_options_init);
        options.device = strings.add_or_null("device", &self.device)?;
        options.cache_dir = strings.add_or_null("cache_dir", &self.cache_dir)?;
        options.threads = fit("threads", self.threads)?;
        options.memory_limit = fit("memory_limit", self.memory_limit)?;
        if let Some(log) = &self.log {
            options.log = Some(relay_log);
            options.user_data = Arc::as_ptr(log) as *mut c_void;
        }
        let mut handle = Handle::new(sys::gpuimg_context_destroy);
        // SAFETY: the strings outlive the call, and the log outlives the context.
        Report::of(|report| unsafe { sys::gpuimg_context_create(&options, &mut handle.pointer, report) })?;
        Ok(Context { handle, _log: self.log })
    }
}

unsafe extern "C" fn relay_log(user_data: *mut c_void, level: i32, message: *const c_char) {
    // SAFETY: user_data is the context's Log.
    let (log, message) = unsafe { (&*user_data.cast::<Log>(), text::owned(message)) };
    let level = if level == sys::GPUIMG_LOG_WARNING { LogLevel::Warning } else { LogLevel::Info };
    if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| log(level, &message))) {
        mem::forget(payload); // dropping it could panic again
    }
}

#[test]
fn panic_in_the_log_does_not_reach_the_library() {
    let heard = Arc::new(std::sync::Mutex::new(None));
    let record = Arc::clone(&heard);
    let mut log: Log = Box::new(move |level, message| {
        *record.lock().unwrap() = Some((level, message.to_owned()));
        panic!("ours");
    });
    unsafe { relay_log(ptr::addr_of_mut!(log).cast(), sys::GPUIMG_LOG_WARNING, b"hello\0".as_ptr().cast()) };
    assert_eq!(*heard.lock().unwrap(), Some((LogLevel::Warning, "hello".to_owned())));
}
