//! Where an image's samples lie.

use crate::error::fit;
use crate::{sys, Error, Result, SampleType};

/// The step along each axis, in samples. Any may be negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strides {
    /// To the next channel.
    pub channel: isize,
    /// To the next pixel of a row.
    pub x: isize,
    /// To the next row.
    pub y: isize,
    /// To the next slice.
    pub z: isize,
}

/// An image's size, and where its samples lie: channel `c` of pixel `(x, y)` in slice `z` is at index
/// `offset + c * strides.channel + x * strides.x + y * strides.y + z * strides.z`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Layout {
    /// Pixels in a row.
    pub width: usize,
    /// Rows in a slice.
    pub height: usize,
    /// Slices or frames.
    pub depth: usize,
    /// Where colour matters, 1 is grey and 3 is red, green, blue; one more with alpha.
    pub channels: usize,
    /// `None` for packed, interleaved samples.
    pub strides: Option<Strides>,
    /// The index of the first sample.
    pub offset: usize,
    /// The last channel is opacity, not premultiplied.
    pub alpha: bool,
    /// Pixels an inch along x and y; 0 when unknown.
    pub dpi: (f64, f64),
}

impl Layout {
    /// One packed, grey slice.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, depth: 1, channels: 1, strides: None, offset: 0, alpha: false, dpi: (0.0, 0.0) }
    }

    /// Sets the number of slices or frames.
    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Sets the number of channels, alpha included.
    pub fn channels(self, channels: usize) -> Self {
        Self { channels, ..self }
    }

    /// Sets the steps, for samples that are not packed and interleaved.
    pub fn strides(self, strides: Strides) -> Self {
        Self { strides: Some(strides), ..self }
    }

    /// Sets the index of the first sample.
    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Says whether the last channel is opacity.
    pub fn alpha(self, alpha: bool) -> Self {
        Self { alpha, ..self }
    }

    /// Sets the resolution.
    pub fn dpi(self, x: f64, y: f64) -> Self {
        Self { dpi: (x, y), ..self }
    }

    pub(crate) fn packed(self) -> Self {
        Self { strides: None, offset: 0, ..self }
    }

    pub(crate) fn sample_count(&self) -> Result<usize> {
        let Self { width, height, depth, channels, .. } = *self;
        let count = [width, height, depth].into_iter().try_fold(channels, usize::checked_mul);
        // Any count of bytes then fits too.
        count.filter(|count| (1..=isize::MAX as usize / 8).contains(count)).ok_or_else(|| {
            Error::argument(format!(
                "the image is {width} x {height} x {depth} with {channels} channels, which is empty or too large"
            ))
        })
    }

    /// The length and the stride of each axis, from channel to z.
    fn axes(&self) -> Result<[(usize, isize); 4]> {
        self.sample_count()?;
        let (pixel, row) = (self.channels as isize, (self.channels * self.width) as isize);
        let step =
            self.strides.unwrap_or(Strides { channel: 1, x: pixel, y: row, z: row * self.height as isize });
        Ok([(self.channels, step.channel), (self.width, step.x), (self.height, step.y), (self.depth, step.z)])
    }

    /// The library does not know a buffer's length, so the safety of host views rests on this.
    pub(crate) fn check_within(&self, length: usize) -> Result<()> {
        let (mut first, mut last) = (self.offset as i128, self.offset as i128);
        for (count, stride) in self.axes()? {
            *(if stride < 0 { &mut first } else { &mut last }) += (count as i128 - 1) * stride as i128;
        }
        if first < 0 || last >= length as i128 {
            return Err(Error::argument(format!(
                "the layout reaches from sample {first} to {last}, but the slice has {length}; \
                 check its size, strides and offset"
            )));
        }
        Ok(())
    }

    /// All but `data` and `memory`.
    pub(crate) fn describe(&self, kind: SampleType) -> Result<sys::gpuimg_image> {
        let bytes = |name, samples: i128| fit(name, samples * kind.size() as i128);
        let [channel, x, y, z] = self.axes()?.map(|(_, stride)| bytes("a stride in bytes", stride as i128));
        Ok(sys::gpuimg_image {
            struct_size: std::mem::size_of::<sys::gpuimg_image>(),
            offset: bytes("the offset in bytes", self.offset as i128)?,
            width: self.width as i64,
            height: self.height as i64,
            depth: self.depth as i64,
            channel_stride: channel?,
            x_stride: x?,
            y_stride: y?,
            z_stride: z?,
            channels: fit("channels", self.channels)?,
            r#type: kind as i32,
            has_alpha: self.alpha.into(),
            x_dpi: self.dpi.0,
            y_dpi: self.dpi.1,
            ..Default::default()
        })
    }
}
