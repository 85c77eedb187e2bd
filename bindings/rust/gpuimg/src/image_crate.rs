//! Conversions from and to the types of the `image` crate. None copies the samples.

use std::ops::{Deref, DerefMut};
use std::os::raw::c_void;

use ::image::{DynamicImage, ImageBuffer, Pixel};

use crate::{Error, Image, Layout, Result, Sample, SampleType, View, ViewMut};

fn layout_of(width: u32, height: u32, channels: u8) -> Layout {
    Layout::new(width as usize, height as usize).channels(channels.into()).alpha(matches!(channels, 2 | 4))
}

impl<'a, P, C> From<&'a ImageBuffer<P, C>> for View<'a>
where
    P: Pixel,
    P::Subpixel: Sample,
    C: Deref<Target = [P::Subpixel]>,
{
    fn from(image: &'a ImageBuffer<P, C>) -> Self {
        let layout = layout_of(image.width(), image.height(), P::CHANNEL_COUNT);
        View::new(image, layout).unwrap_or_else(|_| View::empty(P::Subpixel::TYPE, layout))
    }
}

impl<'a, P, C> From<&'a mut ImageBuffer<P, C>> for ViewMut<'a>
where
    P: Pixel,
    P::Subpixel: Sample,
    C: DerefMut<Target = [P::Subpixel]>,
{
    fn from(image: &'a mut ImageBuffer<P, C>) -> Self {
        let layout = layout_of(image.width(), image.height(), P::CHANNEL_COUNT);
        ViewMut::new(image, layout).unwrap_or_else(|_| ViewMut(View::empty(P::Subpixel::TYPE, layout)))
    }
}

impl<'a> From<&'a DynamicImage> for View<'a> {
    fn from(image: &'a DynamicImage) -> Self {
        let colour = image.color();
        let layout = layout_of(image.width(), image.height(), colour.channel_count());
        let sample_type = match colour.bytes_per_pixel() / colour.channel_count() {
            1 => SampleType::U8,
            2 => SampleType::U16,
            _ => SampleType::F32,
        };
        let data = image.as_bytes().as_ptr() as *mut c_void;
        View::unchecked(data, crate::sys::GPUIMG_MEMORY_HOST, sample_type, layout)
            .unwrap_or_else(|_| View::empty(sample_type, layout))
    }
}

fn mismatch(image: &Image, wanted: &str) -> Error {
    let Layout { channels, depth, .. } = image.layout();
    let kind = image.sample_type();
    Error::argument(format!("{depth} slices of {channels} {kind:?} channels do not make {wanted}"))
}

/// Fails unless the image is one slice, with the pixel's type and channels.
impl<P> TryFrom<Image> for ImageBuffer<P, Vec<P::Subpixel>>
where
    P: Pixel,
    P::Subpixel: Sample,
{
    type Error = Error;

    fn try_from(image: Image) -> Result<Self> {
        let Layout { width, height, channels, depth, .. } = image.layout();
        let error = mismatch(&image, std::any::type_name::<Self>());
        let convert =
            || Self::from_raw(width.try_into().ok()?, height.try_into().ok()?, image.into_samples()?);
        (depth == 1 && channels == usize::from(P::CHANNEL_COUNT)).then(convert).flatten().ok_or(error)
    }
}

/// Fails unless the image is one slice of a kind that the crate has.
impl TryFrom<Image> for DynamicImage {
    type Error = Error;

    fn try_from(image: Image) -> Result<Self> {
        match (image.sample_type(), image.layout().channels) {
            (SampleType::U8, 1) => image.try_into().map(Self::ImageLuma8),
            (SampleType::U8, 2) => image.try_into().map(Self::ImageLumaA8),
            (SampleType::U8, 3) => image.try_into().map(Self::ImageRgb8),
            (SampleType::U8, 4) => image.try_into().map(Self::ImageRgba8),
            (SampleType::U16, 1) => image.try_into().map(Self::ImageLuma16),
            (SampleType::U16, 2) => image.try_into().map(Self::ImageLumaA16),
            (SampleType::U16, 3) => image.try_into().map(Self::ImageRgb16),
            (SampleType::U16, 4) => image.try_into().map(Self::ImageRgba16),
            (SampleType::F32, 3) => image.try_into().map(Self::ImageRgb32F),
            (SampleType::F32, 4) => image.try_into().map(Self::ImageRgba32F),
            _ => Err(mismatch(&image, "a DynamicImage")),
        }
    }
}
