//! What a call did.

use std::ffi::CString;
use std::{fmt, mem};

use crate::handle::Handle;
use crate::{sys, text, Error, Filter, Result, Status};

/// A page that could not be processed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FailedPage {
    /// Its place in the input, from 0.
    pub page: usize,
    /// The cause.
    pub message: String,
}

/// What a call did. It may move between threads, but serves one at a time:
///
/// ```compile_fail
/// fn shared<T: Sync>() {}
/// shared::<gpuimg::Report>();
/// ```
pub struct Report(Handle<sys::gpuimg_report>);

// SAFETY: a report is not tied to a thread.
unsafe impl Send for Report {}

// SAFETY, for each getter: the report is alive, and its strings are copied before it is used again.
impl Report {
    /// Makes a call that takes a report, and turns its status into a result.
    pub(crate) fn of(call: impl FnOnce(*mut sys::gpuimg_report) -> sys::gpuimg_status) -> Result<Self> {
        let mut report = Self(Handle::new(sys::gpuimg_report_destroy));
        report.0.pointer = unsafe { sys::gpuimg_report_create() };
        if report.0.pointer.is_null() {
            return Err(Error::new(Status::Memory, "there is no memory for a report".to_owned()));
        }
        match call(report.0.pointer) {
            sys::GPUIMG_OK => Ok(report),
            code => Err(Error::reported(code, &report)),
        }
    }

    /// What ran, such as "cuda:0".
    pub fn device(&self) -> String {
        self.text("device")
    }

    /// Why it ran there.
    pub fn reason(&self) -> String {
        self.text("reason")
    }

    /// A text of the JSON form, such as "engine"; empty if there is none.
    pub fn text(&self, key: &str) -> String {
        let key = CString::new(key).unwrap_or_default();
        unsafe { text::owned(sys::gpuimg_report_text(self.0.pointer, key.as_ptr())) }
    }

    /// A number of the JSON form, such as "compute_ms".
    pub fn number(&self, key: &str) -> Option<f64> {
        let key = CString::new(key).ok()?;
        let mut value = 0.0;
        let found = unsafe { sys::gpuimg_report_number(self.0.pointer, key.as_ptr(), &mut value) };
        (found != 0).then_some(value)
    }

    /// Things to know although the call went on, such as depth lost to a file format.
    pub fn warnings(&self) -> Vec<String> {
        let count = unsafe { sys::gpuimg_report_warning_count(self.0.pointer) };
        (0..count).map(|i| unsafe { text::owned(sys::gpuimg_report_warning(self.0.pointer, i)) }).collect()
    }

    /// The filters that denoising used, given or estimated.
    pub fn filters(&self) -> Vec<Filter> {
        let filter = |index| {
            let (mut raw, size) = (sys::gpuimg_filter::default(), mem::size_of::<sys::gpuimg_filter>());
            unsafe { sys::gpuimg_report_filter(self.0.pointer, index, &mut raw, size) };
            Filter::copy_of(&raw)
        };
        (0..unsafe { sys::gpuimg_report_filter_count(self.0.pointer) }).map(filter).collect()
    }

    /// The texts of those filters that are treatments, as [`Filter::treatment`] takes them.
    pub fn treatments(&self) -> Vec<String> {
        let count = unsafe { sys::gpuimg_report_filter_count(self.0.pointer) };
        let text_of = |index| unsafe { text::owned(sys::gpuimg_report_treatment(self.0.pointer, index)) };
        (0..count).map(text_of).filter(|text| !text.is_empty()).collect()
    }

    /// The whole report, as JSON.
    pub fn json(&self) -> String {
        unsafe { text::owned(sys::gpuimg_report_json(self.0.pointer)) }
    }

    pub(crate) fn failed_pages(&self) -> Vec<FailedPage> {
        let failure = |index| {
            let mut page = 0;
            let message =
                unsafe { text::owned(sys::gpuimg_report_failure(self.0.pointer, index, &mut page)) };
            FailedPage { page: page as usize, message }
        };
        (0..unsafe { sys::gpuimg_report_failure_count(self.0.pointer) }).map(failure).collect()
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.json())
    }
}
