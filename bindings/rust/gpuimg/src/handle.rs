//! The owner of an object of the library.

use std::ptr;

/// Neither `Send` nor `Sync`; each type that holds one says what the ABI allows.
pub(crate) struct Handle<T> {
    pub pointer: *mut T,
    destroy: unsafe extern "C" fn(*mut T),
}

impl<T> Handle<T> {
    /// Null, until the creating call stores the object in `pointer`.
    pub fn new(destroy: unsafe extern "C" fn(*mut T)) -> Self {
        Self { pointer: ptr::null_mut(), destroy }
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        if !self.pointer.is_null() {
            // SAFETY: this is the object's only owner.
            unsafe { (self.destroy)(self.pointer) }
        }
    }
}
