//! Canny edges.

use crate::call::{raw_stream, Call, Stream};
use crate::{sys, Image, Reader, Report, Result, SampleType, View, ViewMut, Writer};

/// The operator that takes the gradient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// Finds edges in each frame of an 8-bit image, exactly as OpenCV's CPU code does.
#[derive(Default)]
#[must_use]
pub struct Canny<'a> {
    call: Call<'a>,
    stream: Option<Stream>,
    thresholds: Option<(f64, f64)>,
    aperture: Option<Aperture>,
    l2: bool,
}

impl<'a> Canny<'a> {
    /// Starts from the defaults.
    pub fn new() -> Self {
        Self::default()
    }

    call_methods!();
    stream_method!();

    /// Without these, the library picks them and reports "low" and "high".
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
        let (input, output, options) = (input.into().raw, output.into().0.raw, self.options());
        // SAFETY: the views were checked, and are borrowed until this returns.
        self.call.run(|raw| unsafe {
            sys::gpuimg_canny(raw.context, &input, &output, &with_call!(options, raw), raw.report)
        })
    }

    /// Replaces a grey image with its edges.
    pub fn run_in_place<'i>(&mut self, image: impl Into<ViewMut<'i>>) -> Result<Report> {
        let image = image.into();
        self.run_into(image.0, image)
    }

    /// Writes the edges of every page, holding only a few in memory. Finish the writer afterwards.
    pub fn run_file(&mut self, reader: &mut Reader, writer: &mut Writer) -> Result<Report> {
        let options = self.options();
        // SAFETY: the reader and the writer are open, and nothing else is using them.
        self.call.run(|raw| unsafe {
            let options = with_call!(options, raw);
            sys::gpuimg_canny_file(raw.context, reader.pointer(), writer.pointer(), &options, raw.report)
        })
    }

    fn options(&self) -> sys::gpuimg_canny_options {
        let mut options: sys::gpuimg_canny_options = initialised!(sys::gpuimg_canny_options_init);
        (options.stream, options.use_stream) = raw_stream(self.stream);
        (options.low, options.high) = self.thresholds.unwrap_or_default();
        options.has_thresholds = self.thresholds.is_some().into();
        options.aperture = self.aperture.map_or(options.aperture, |aperture| aperture as i32);
        options.l2 = self.l2.into();
        options
    }
}
