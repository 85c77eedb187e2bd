//! Statuses and errors.

use std::fmt;

use crate::{sys, Document, FailedPage, Report};

/// The result of anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Status {
    /// An argument is wrong in itself.
    Argument = sys::GPUIMG_ERROR_ARGUMENT,
    /// A valid request that this library or device does not serve.
    Unsupported = sys::GPUIMG_ERROR_UNSUPPORTED,
    /// The device, its driver or its module is missing.
    NoDevice = sys::GPUIMG_ERROR_NO_DEVICE,
    /// The device or its driver failed.
    Device = sys::GPUIMG_ERROR_DEVICE,
    /// Out of host or device memory.
    Memory = sys::GPUIMG_ERROR_MEMORY,
    /// A file cannot be opened, read or written.
    File = sys::GPUIMG_ERROR_FILE,
    /// A file is damaged, or of an unknown format.
    Format = sys::GPUIMG_ERROR_FORMAT,
    /// An OCR language is missing or damaged.
    Model = sys::GPUIMG_ERROR_MODEL,
    /// The job exceeds one of the context's limits.
    Limit = sys::GPUIMG_ERROR_LIMIT,
    /// A callback or a flag asked to stop.
    Cancelled = sys::GPUIMG_ERROR_CANCELLED,
    /// Some pages failed, and the others were delivered.
    Partial = sys::GPUIMG_ERROR_PARTIAL,
    /// A fault in gpuimg, or a status that is newer than this crate.
    Internal = sys::GPUIMG_ERROR_INTERNAL,
}

impl Status {
    fn from_code(code: i32) -> Self {
        use Status::*;
        [Argument, Unsupported, NoDevice, Device, Memory, File, Format, Model, Limit, Cancelled, Partial]
            .into_iter()
            .find(|status| *status as i32 == code)
            .unwrap_or(Internal)
    }
}

/// A status, with a message that names the cause and the cure.
#[derive(Clone, Debug)]
pub struct Error {
    status: Status,
    message: String,
    failed_pages: Vec<FailedPage>,
    pub(crate) document: Option<Box<Document>>,
}

impl Error {
    pub(crate) fn new(status: Status, message: String) -> Self {
        Self { status, message, failed_pages: Vec::new(), document: None }
    }

    pub(crate) fn argument(message: String) -> Self {
        Self::new(Status::Argument, message)
    }

    pub(crate) fn reported(code: i32, report: &Report) -> Self {
        Self {
            failed_pages: report.failed_pages(),
            ..Self::new(Status::from_code(code), report.text("message"))
        }
    }

    /// What kind of error it is.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The cause and the cure.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The pages behind [`Status::Partial`].
    pub fn failed_pages(&self) -> &[FailedPage] {
        &self.failed_pages
    }

    /// What OCR read despite [`Status::Partial`].
    pub fn document(&self) -> Option<&Document> {
        self.document.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// `value` as one of the ABI's integers.
pub(crate) fn fit<To: TryFrom<N>, N: Copy + fmt::Display>(name: &str, value: N) -> Result<To> {
    To::try_from(value).map_err(|_| Error::argument(format!("{name} is {value}, which is too large")))
}
