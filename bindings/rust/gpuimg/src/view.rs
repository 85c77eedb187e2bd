//! Borrowed samples.

use std::marker::PhantomData;
use std::os::raw::c_void;

use crate::{sys, Layout, Result, Sample, SampleType};

/// Samples on a GPU.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum DeviceMemory {
    /// A device pointer of the primary context.
    Cuda(*mut c_void),
    /// A `cl_mem` buffer.
    OpenCl(*mut c_void),
}

/// Samples that a call reads in place, whatever their strides.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(crate) raw: sys::gpuimg_image,
    layout: Layout,
    sample_type: SampleType,
    borrow: PhantomData<&'a [u8]>,
}

// SAFETY: it stands for a shared slice of numbers.
unsafe impl Send for View<'_> {}
unsafe impl Sync for View<'_> {}

impl<'a> View<'a> {
    /// Fails if the layout reaches outside the slice.
    pub fn new<T: Sample>(samples: &'a [T], layout: Layout) -> Result<Self> {
        layout.check_within(samples.len())?;
        Self::unchecked(samples.as_ptr() as *mut c_void, sys::GPUIMG_MEMORY_HOST, T::TYPE, layout)
    }

    /// A view of samples on a GPU.
    ///
    /// # Safety
    /// For `'a`, `memory` must hold all that the layout reaches, and nothing may write to it during a call.
    pub unsafe fn on_device(memory: DeviceMemory, sample_type: SampleType, layout: Layout) -> Result<Self> {
        match memory {
            DeviceMemory::Cuda(data) => Self::unchecked(data, sys::GPUIMG_MEMORY_CUDA, sample_type, layout),
            DeviceMemory::OpenCl(data) => {
                Self::unchecked(data, sys::GPUIMG_MEMORY_OPENCL, sample_type, layout)
            }
        }
    }

    pub(crate) fn unchecked(
        data: *mut c_void,
        memory: i32,
        sample_type: SampleType,
        layout: Layout,
    ) -> Result<Self> {
        let raw = sys::gpuimg_image { data, memory, ..layout.describe(sample_type)? };
        Ok(Self { raw, layout, sample_type, borrow: PhantomData })
    }

    /// For a layout without pixels. Every call refuses it.
    #[cfg(feature = "image")]
    pub(crate) fn empty(sample_type: SampleType, layout: Layout) -> Self {
        let raw =
            sys::gpuimg_image { struct_size: std::mem::size_of::<sys::gpuimg_image>(), ..Default::default() };
        Self { raw, layout, sample_type, borrow: PhantomData }
    }

    /// The size, and where the samples lie.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The type of the samples.
    pub fn sample_type(&self) -> SampleType {
        self.sample_type
    }
}

/// Samples that a call writes in place. The borrow keeps them apart from its input:
///
/// ```compile_fail,E0502
/// # use gpuimg::*;
/// let (mut pixels, layout) = ([0u8; 64], Layout::new(8, 8));
/// Canny::new().run_into(View::new(&pixels, layout)?, ViewMut::new(&mut pixels, layout)?)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct ViewMut<'a>(pub(crate) View<'a>);

impl<'a> ViewMut<'a> {
    /// Fails if the layout reaches outside the slice.
    pub fn new<T: Sample>(samples: &'a mut [T], layout: Layout) -> Result<Self> {
        layout.check_within(samples.len())?;
        View::unchecked(samples.as_mut_ptr().cast(), sys::GPUIMG_MEMORY_HOST, T::TYPE, layout).map(Self)
    }

    /// A view of samples on a GPU.
    ///
    /// # Safety
    /// For `'a`, `memory` must hold all that the layout reaches, and nothing else may use it during a call.
    pub unsafe fn on_device(memory: DeviceMemory, sample_type: SampleType, layout: Layout) -> Result<Self> {
        unsafe { View::on_device(memory, sample_type, layout) }.map(Self)
    }
}

impl<'a> From<&'a ViewMut<'_>> for View<'a> {
    fn from(view: &'a ViewMut<'_>) -> Self {
        view.0
    }
}

impl<'a> From<&'a mut ViewMut<'_>> for ViewMut<'a> {
    fn from(view: &'a mut ViewMut<'_>) -> Self {
        Self(view.0)
    }
}
