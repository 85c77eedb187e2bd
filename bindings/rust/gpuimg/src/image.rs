//! Owned samples.

use std::os::raw::c_void;
use std::{fmt, mem, ptr};

use crate::sample::Samples;
use crate::{sys, Error, Layout, Result, Sample, SampleType, Status, View, ViewMut};

/// Packed, interleaved samples of any type. `&image` is a [`View`], and `&mut image` a [`ViewMut`].
#[derive(Clone)]
pub struct Image {
    samples: Samples,
    layout: Layout,
    sample_type: SampleType,
}

impl Image {
    /// An image of zeros. The layout's strides and offset are not used.
    pub fn new(sample_type: SampleType, layout: Layout) -> Result<Self> {
        let layout = layout.packed();
        layout.describe(sample_type)?;
        let count = layout.sample_count()?;
        let samples = Samples::zeros(sample_type, count).ok_or_else(|| {
            let bytes = count * sample_type.size();
            Error::new(Status::Memory, format!("there is no memory for an image of {bytes} bytes"))
        })?;
        Ok(Self { samples, layout, sample_type })
    }

    /// `page` must describe one slice of readable host memory.
    pub(crate) unsafe fn copy_of(page: &sys::gpuimg_image) -> Result<Self> {
        let sample_type = SampleType::from_code(page.r#type).ok_or_else(|| {
            Error::new(
                Status::Unsupported,
                format!("sample type {} is unknown; upgrade this crate", page.r#type),
            )
        })?;
        let layout = Layout::new(page.width as usize, page.height as usize).channels(page.channels as usize);
        let mut image =
            Self::new(sample_type, layout.alpha(page.has_alpha != 0).dpi(page.x_dpi, page.y_dpi))?;
        let size = sample_type.size() as i64;
        let has_packed_rows = page.channel_stride == size && page.x_stride == size * i64::from(page.channels);
        let (columns, channels, run) = if has_packed_rows {
            (1, 1, page.x_stride * page.width)
        } else {
            (page.width, page.channels, size)
        };
        let mut target = image.samples.bytes_mut().as_mut_ptr();
        for y in 0..page.height {
            for x in 0..columns {
                for channel in 0..i64::from(channels) {
                    let at =
                        page.offset + y * page.y_stride + x * page.x_stride + channel * page.channel_stride;
                    // SAFETY: the runs lie within the page, and add up to the image.
                    unsafe {
                        ptr::copy_nonoverlapping(
                            page.data.cast::<u8>().offset(at as isize),
                            target,
                            run as usize,
                        );
                        target = target.add(run as usize);
                    }
                }
            }
        }
        Ok(image)
    }

    /// The size, alpha and resolution.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The type of the samples.
    pub fn sample_type(&self) -> SampleType {
        self.sample_type
    }

    /// The samples, if `T` is their type.
    pub fn samples<T: Sample>(&self) -> Option<&[T]> {
        self.samples.vector().downcast_ref::<Vec<T>>().map(Vec::as_slice)
    }

    /// The samples, if `T` is their type.
    pub fn samples_mut<T: Sample>(&mut self) -> Option<&mut [T]> {
        self.samples.vector_mut().downcast_mut::<Vec<T>>().map(Vec::as_mut_slice)
    }

    /// Gives up the samples without a copy, if `T` is their type.
    pub fn into_samples<T: Sample>(mut self) -> Option<Vec<T>> {
        self.samples.vector_mut().downcast_mut().map(mem::take)
    }

    pub(crate) fn set_slice(&mut self, z: usize, source: &Image) {
        let from = source.samples.bytes();
        self.samples.bytes_mut()[z * from.len()..][..from.len()].copy_from_slice(from);
    }

    fn view_at(&self, data: *mut c_void) -> View<'_> {
        View::unchecked(data, sys::GPUIMG_MEMORY_HOST, self.sample_type, self.layout)
            .expect("`new` checked it")
    }
}

impl<'a> From<&'a Image> for View<'a> {
    fn from(image: &'a Image) -> Self {
        image.view_at(image.samples.bytes().as_ptr() as *mut c_void)
    }
}

impl<'a> From<&'a mut Image> for ViewMut<'a> {
    fn from(image: &'a mut Image) -> Self {
        let data = image.samples.bytes_mut().as_mut_ptr().cast();
        Self(image.view_at(data))
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Image").field(&self.sample_type).field(&self.layout).finish()
    }
}
