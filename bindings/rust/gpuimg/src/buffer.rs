//! Pinned host memory.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::{fmt, slice};

use crate::error::fit;
use crate::handle::Handle;
use crate::text::Strings;
use crate::{context, sys, Context, Report, Result, Sample};

/// A slice of samples in host memory that a device copies at the bus's speed. It may outlive its context.
///
/// Pinning is slow, so make a buffer once and reuse it.
pub struct Buffer<T: Sample> {
    _handle: Handle<sys::gpuimg_buffer>,
    data: *mut T,
    length: usize,
}

// SAFETY: it owns its numbers as a Vec does, and belongs to no thread.
unsafe impl<T: Sample> Send for Buffer<T> {}
unsafe impl<T: Sample> Sync for Buffer<T> {}

impl<T: Sample> Buffer<T> {
    /// `length` zeros, pinned for the default device; for "auto" that is the first GPU.
    pub fn new(length: usize) -> Result<Self> {
        Ok(Self::builder().build(length)?.0)
    }

    /// Starts from the defaults.
    pub fn builder<'a>() -> BufferBuilder<'a, T> {
        BufferBuilder { context: None, device: None, samples: PhantomData }
    }
}

impl<T: Sample> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the handle holds `length` aligned, initialised samples.
        unsafe { slice::from_raw_parts(self.data, self.length) }
    }
}

impl<T: Sample> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`.
        unsafe { slice::from_raw_parts_mut(self.data, self.length) }
    }
}

impl<T: Sample> fmt::Debug for Buffer<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Buffer").field(&T::TYPE).field(&self.length).finish()
    }
}

/// The options of a [`Buffer`].
#[must_use]
pub struct BufferBuilder<'a, T> {
    context: Option<&'a Context>,
    device: Option<String>,
    samples: PhantomData<T>,
}

impl<'a, T: Sample> BufferBuilder<'a, T> {
    /// Uses this context, rather than the process-wide one.
    pub fn context(self, context: &'a Context) -> Self {
        Self { context: Some(context), ..self }
    }

    /// The device to pin the memory for; by default the context's. For "cpu" the memory is ordinary.
    pub fn device(self, device: impl Into<String>) -> Self {
        Self { device: Some(device.into()), ..self }
    }

    /// Creates a buffer of `length` zeros. The report names the device.
    pub fn build(self, length: usize) -> Result<(Buffer<T>, Report)> {
        let bytes: isize = fit("the buffer's size in bytes", length.max(1) as i128 * T::TYPE.size() as i128)?;
        let mut strings = Strings::default();
        let (context, device) =
            (context::pointer(self.context), strings.add_or_null("device", &self.device)?);
        let mut handle = Handle::new(sys::gpuimg_buffer_destroy);
        // SAFETY: the context and the string outlive the call.
        let report = Report::of(|report| unsafe {
            sys::gpuimg_buffer_create(context, device, bytes as i64, &mut handle.pointer, report)
        })?;
        // SAFETY: the handle holds `length` samples, aligned to 64 bytes.
        let data = unsafe {
            let data = sys::gpuimg_buffer_data(handle.pointer).cast::<T>();
            data.write_bytes(0, length);
            data
        };
        Ok((Buffer { _handle: handle, data, length }, report))
    }
}
