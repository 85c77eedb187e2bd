//! Strings on their way to and from C.

use std::ffi::{CStr, CString, OsStr};
use std::os::raw::c_char;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;

use crate::{Error, Result};

/// Keeps the C strings of one call.
#[derive(Default)]
pub(crate) struct Strings(Vec<CString>);

impl Strings {
    /// The pointer lasts as long as `self`.
    pub fn add(&mut self, name: &str, text: impl AsRef<OsStr>) -> Result<*const c_char> {
        let text = text.as_ref();
        let refuse = |_| Error::argument(format!("{name} is {text:?}, which holds a null character"));
        self.0.push(CString::new(text.as_bytes()).map_err(refuse)?);
        Ok(self.0[self.0.len() - 1].as_ptr())
    }

    pub fn add_or_null(&mut self, name: &str, text: &Option<impl AsRef<OsStr>>) -> Result<*const c_char> {
        text.as_ref().map_or(Ok(ptr::null()), |text| self.add(name, text))
    }
}

/// `text` must be null, or a C string that lasts for `'a`.
pub(crate) unsafe fn bytes<'a>(text: *const c_char) -> Option<&'a [u8]> {
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes())
}

/// As `bytes`.
pub(crate) unsafe fn path<'a>(text: *const c_char) -> Option<&'a Path> {
    unsafe { bytes(text) }.map(|bytes| Path::new(OsStr::from_bytes(bytes)))
}

/// `text` must be null or a C string. Messages may quote paths that are not UTF-8.
pub(crate) unsafe fn owned(text: *const c_char) -> String {
    String::from_utf8_lossy(unsafe { bytes(text) }.unwrap_or_default()).into_owned()
}
