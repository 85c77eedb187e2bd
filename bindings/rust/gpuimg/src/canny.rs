//! Canny edges.

use std::ops::ControlFlow;
use std::ptr;

use crate::call::{raw_stream, Call, RawCall, Stream};
use crate::{sys, EdgePoint, Image, Reader, Report, Result, SampleType, View, ViewMut, Writer};

/// The operator that takes the gradient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(i32)]
pub enum Aperture {
    /// Sobel, 3 by 3: the default.
    Sobel3 = 3,
    /// Sobel, 5 by 5.
    Sobel5 = 5,
    /// Sobel, 7 by 7.
    Sobel7 = 7,
    /// Scharr, 3 by 3.
    Scharr = sys::GPUIMG_APERTURE_SCHARR,
}

/// Finds edges in each frame of an image; for 8-bit samples without a blur, exactly as OpenCV's CPU code does.
#[derive(Default)]
#[must_use]
pub struct Canny<'a> {
    call: Call<'a>,
    stream: Option<Stream>,
    thresholds: Option<(f64, f64)>,
    aperture: Option<Aperture>,
    l2: bool,
    quantiles: bool,
    gradients: bool,
    sigma: f64,
    mask: Option<View<'a>>,
}

impl<'a> Canny<'a> {
    /// Starts from the defaults.
    pub fn new() -> Self {
        Self::default()
    }

    call_methods!();
    stream_method!();

    /// On the gradient's length, in the samples' units. Without these each frame gets its own, and the report
    /// has the first frame's as "low" and "high".
    pub fn thresholds(self, low: f64, high: f64) -> Self {
        Self { thresholds: Some((low, high)), ..self }
    }

    /// Sets the gradient's operator.
    pub fn aperture(self, aperture: Aperture) -> Self {
        Self { aperture: Some(aperture), ..self }
    }

    /// Makes the gradient's length Euclidean, rather than |gx| + |gy|.
    pub fn l2(self, l2: bool) -> Self {
        Self { l2, ..self }
    }

    /// Takes the thresholds as shares of each frame's gradient lengths, from 0 to 1.
    pub fn quantiles(self, quantiles: bool) -> Self {
        Self { quantiles, ..self }
    }

    /// Takes the input's two channels as gx and gy. There is then no aperture and no blur.
    pub fn gradients(self, gradients: bool) -> Self {
        Self { gradients, ..self }
    }

    /// Of a Gaussian blur before the gradients, in pixels, up to 128; by default 0, for none.
    pub fn sigma(self, sigma: f64) -> Self {
        Self { sigma, ..self }
    }

    /// Edges lie, and join, only where this is not 0: one `u8` plane of a frame's size, in the input's memory.
    pub fn mask(self, mask: impl Into<View<'a>>) -> Self {
        Self { mask: Some(mask.into()), ..self }
    }

    /// Receives each frame's index in order, on any thread, with a point for each of its edge pixels, row by
    /// row. `Break` cancels the call. The input must be in host memory.
    pub fn on_points(
        mut self,
        on_points: impl FnMut(usize, Vec<EdgePoint>) -> ControlFlow<()> + Send + 'a,
    ) -> Self {
        self.call.on_points = Some(Box::new(on_points));
        self
    }

    /// The edges of an image in host memory, as one 8-bit channel: 255 on an edge, 0 elsewhere.
    pub fn run<'i>(&mut self, input: impl Into<View<'i>>) -> Result<(Image, Report)> {
        let input = input.into();
        let mut edges = Image::new(SampleType::U8, input.layout().channels(1).alpha(false))?;
        let report = self.run_into(input, &mut edges)?;
        Ok((edges, report))
    }

    /// Writes the edges to `output`, which has the input's size and one 8-bit channel.
    pub fn run_into<'i, 'o>(
        &mut self,
        input: impl Into<View<'i>>,
        output: impl Into<ViewMut<'o>>,
    ) -> Result<Report> {
        let (input, output) = (input.into().raw, output.into().0.raw);
        // SAFETY: the views were checked, and are borrowed until this returns.
        self.run_with(|raw, options| unsafe {
            sys::gpuimg_canny(raw.context, &input, &output, options, raw.report)
        })
    }

    /// Replaces an 8-bit grey image with its edges.
    pub fn run_in_place<'i>(&mut self, image: impl Into<ViewMut<'i>>) -> Result<Report> {
        let image = image.into();
        self.run_into(image.0, image)
    }

    /// Writes the edges of every page, holding only a few in memory. Finish the writer afterwards.
    pub fn run_file(&mut self, reader: &mut Reader, writer: &mut Writer) -> Result<Report> {
        // SAFETY: the reader and the writer are open, and nothing else is using them.
        self.run_with(|raw, options| unsafe {
            sys::gpuimg_canny_file(raw.context, reader.pointer(), writer.pointer(), options, raw.report)
        })
    }

    fn run_with(&mut self, call: impl FnOnce(&RawCall, &sys::gpuimg_canny_options) -> i32) -> Result<Report> {
        let mut options: sys::gpuimg_canny_options = initialised!(sys::gpuimg_canny_options_init);
        (options.stream, options.use_stream) = raw_stream(self.stream);
        (options.low, options.high) = self.thresholds.unwrap_or_default();
        options.has_thresholds = self.thresholds.is_some().into();
        options.aperture = self.aperture.map_or(options.aperture, |aperture| aperture as i32);
        options.l2 = self.l2.into();
        options.quantiles = self.quantiles.into();
        options.gradients = self.gradients.into();
        options.sigma = self.sigma;
        options.mask = self.mask.as_ref().map_or(ptr::null(), |mask| &mask.raw);
        self.call.run(|raw| {
            options.on_points = raw.on_points;
            call(&raw, &with_call!(options, raw))
        })
    }
}
