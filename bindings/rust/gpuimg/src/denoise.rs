//! Stripe removal.

use std::ptr;

use crate::call::{raw_stream, Call, RawCall, Stream};
use crate::error::fit;
use crate::writer::LentWriter;
use crate::{sys, Filter, Image, Reader, Report, Result, View, ViewMut, Writer};

/// How the image goes on past its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(i32)]
pub enum Boundary {
    /// Mirrored: the default.
    Reflect = sys::GPUIMG_BOUNDARY_REFLECT,
    /// Repeated.
    Periodic = sys::GPUIMG_BOUNDARY_PERIODIC,
}

/// How samples are scaled for the solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(i32)]
pub enum Scaling {
    /// The range is mapped to 0 to 1: the default with filters.
    Range = sys::GPUIMG_SCALING_RANGE,
    /// Samples are divided by the top of the range.
    Max = sys::GPUIMG_SCALING_MAX,
    /// Samples are used as they are: the default with a kernel.
    None = sys::GPUIMG_SCALING_NONE,
}

/// The precision of the arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(i32)]
pub enum Precision {
    /// Single: the default.
    F32 = sys::GPUIMG_F32,
    /// Double.
    F64 = sys::GPUIMG_F64,
}

/// The kind of stripes that an image has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(i32)]
pub enum StripeKind {
    /// Each line has its own gain and offset.
    Lines = sys::GPUIMG_FILTER_LINES,
    /// Stripes that only darken.
    Shadows = sys::GPUIMG_FILTER_SHADOWS,
    /// Stripes of any length and sign.
    Streaks = sys::GPUIMG_FILTER_STREAKS,
}

/// Which way stripes run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Along {
    /// Horizontally.
    X,
    /// Vertically.
    Y,
    /// Through the slices, as in a stack of projections.
    Z,
    /// Vertically, turned by so many degrees as a Gabor filter is.
    Degrees(f64),
}

/// Removes stripes, or other stationary noise, from each slice and channel.
#[derive(Default)]
#[must_use]
pub struct Denoise<'a> {
    pub(crate) call: Call<'a>,
    stream: Option<Stream>,
    pub(crate) filters: Vec<Filter>,
    pub(crate) kind: Option<StripeKind>,
    pub(crate) along: Option<Along>,
    clip: bool,
    psi: Option<View<'a>>,
    noise_sample: Option<View<'a>>,
    block: Option<([i64; 3], [usize; 3])>,
    noise: Option<LentWriter<'a>>,
    preview: Option<LentWriter<'a>>,
    iterations: Option<u32>,
    beta: Option<f64>,
    relaxation: Option<f64>,
    boundary: Option<Boundary>,
    scaling: Option<Scaling>,
    precision: Option<Precision>,
    range: (f64, f64),
    rms: f64,
    tolerance: f64,
    log: Option<bool>,
    volume: bool,
    spacing: (f64, f64, f64),
}

impl<'a> Denoise<'a> {
    /// Starts from the defaults. Unless the noise is given, stripes are looked for, and the report's filters
    /// are the treatments that were chosen.
    pub fn new() -> Self {
        Self::default()
    }

    call_methods!();
    stream_method!();

    /// Where no noise is given, says that there are stripes of this kind.
    pub fn kind(self, kind: StripeKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Where no noise is given, says that there are stripes that run this way.
    pub fn along(self, along: Along) -> Self {
        Self { along: Some(along), ..self }
    }

    /// Keeps the result within the input's range, or within the [`range`](Self::range) that is given.
    pub fn clip(self, clip: bool) -> Self {
        Self { clip, ..self }
    }

    /// Adds a pattern of noise, or a treatment.
    pub fn filter(mut self, filter: Filter) -> Self {
        self.filters.push(filter);
        self
    }

    /// Gives the noise as a kernel instead: one channel in host memory.
    pub fn psi(self, kernel: impl Into<View<'a>>) -> Self {
        Self { psi: Some(kernel.into()), ..self }
    }

    /// Gives the noise as a picture of it alone instead, in the input's units: one channel in host memory.
    pub fn noise_sample(self, sample: impl Into<View<'a>>) -> Self {
        Self { noise_sample: Some(sample.into()), ..self }
    }

    /// Solves on the logarithm, for multiplicative stripes. By default estimated along with the filters.
    pub fn log(self, log: bool) -> Self {
        Self { log: Some(log), ..self }
    }

    /// Solves all slices together, in 3-D.
    pub fn volume(self, volume: bool) -> Self {
        Self { volume, ..self }
    }

    /// The size of a volume's voxels, in any one unit; by default the file's, or else cubes. Implies `volume`.
    pub fn spacing(self, x: f64, y: f64, z: f64) -> Self {
        Self { spacing: (x, y, z), ..self }
    }

    /// The input starts at x, y and z `origin` of a `whole` of that size, and includes the overlap of the
    /// whole's [`Estimate`](crate::Estimate). An overlap that passes an edge goes on at the opposite one.
    pub fn block(self, origin: [i64; 3], whole: [usize; 3]) -> Self {
        Self { block: Some((origin, whole)), ..self }
    }

    /// Writes what was removed from each slice. Finish the writer once this builder is dropped.
    pub fn noise(self, writer: &'a mut Writer) -> Self {
        Self { noise: Some(writer.lend()), ..self }
    }

    /// Writes one picture: the middle slice before, after, its noise and its spectrum. Finish it likewise.
    pub fn preview(self, writer: &'a mut Writer) -> Self {
        Self { preview: Some(writer.lend()), ..self }
    }

    /// Stops each slice once an iteration changes it by less than this.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// By default 30; with a tolerance, the most.
    pub fn iterations(self, iterations: u32) -> Self {
        Self { iterations: Some(iterations), ..self }
    }

    /// The solver's penalty; by default 10.
    pub fn beta(self, beta: f64) -> Self {
        Self { beta: Some(beta), ..self }
    }

    /// Between 0 and 2; by default 1.8. 1 is the published method.
    pub fn relaxation(self, relaxation: f64) -> Self {
        Self { relaxation: Some(relaxation), ..self }
    }

    /// Sets how the image goes on past its edges.
    pub fn boundary(self, boundary: Boundary) -> Self {
        Self { boundary: Some(boundary), ..self }
    }

    /// Sets how samples are scaled for the solver.
    pub fn scaling(self, scaling: Scaling) -> Self {
        Self { scaling: Some(scaling), ..self }
    }

    /// Sets the precision of the arithmetic.
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision: Some(precision), ..self }
    }

    /// The range that scaling uses; by default measured on the whole input, and reported.
    pub fn range(self, min: f64, max: f64) -> Self {
        Self { range: (min, max), ..self }
    }

    /// Of the scaled input, to weigh the filters; by default measured on the whole input, and reported.
    pub fn rms(self, rms: f64) -> Self {
        Self { rms, ..self }
    }

    /// The denoised form of an image in host memory, in the same type.
    pub fn run<'i>(&mut self, input: impl Into<View<'i>>) -> Result<(Image, Report)> {
        let input = input.into();
        let mut clean = Image::new(input.sample_type(), input.layout())?;
        let report = self.run_into(input, &mut clean)?;
        Ok((clean, report))
    }

    /// Writes to `output`, which has the input's size and channels, and any type.
    pub fn run_into<'i, 'o>(
        &mut self,
        input: impl Into<View<'i>>,
        output: impl Into<ViewMut<'o>>,
    ) -> Result<Report> {
        let (input, output) = (input.into().raw, output.into().0.raw);
        // SAFETY: the views were checked, and are borrowed until this returns.
        self.run_with(|raw, options| unsafe {
            sys::gpuimg_denoise(raw.context, &input, &output, options, raw.report)
        })
    }

    /// Replaces an image with its denoised form.
    pub fn run_in_place<'i>(&mut self, image: impl Into<ViewMut<'i>>) -> Result<Report> {
        let image = image.into();
        self.run_into(image.0, image)
    }

    /// Denoises every page, scaled as one stack, holding only a few in memory. Finish the writer afterwards.
    pub fn run_file(&mut self, reader: &mut Reader, writer: &mut Writer) -> Result<Report> {
        // SAFETY: the reader and the writer are open, and nothing else is using them.
        self.run_with(|raw, options| unsafe {
            sys::gpuimg_denoise_file(raw.context, reader.pointer(), writer.pointer(), options, raw.report)
        })
    }

    fn raw_block(&self) -> Result<Option<sys::gpuimg_block>> {
        let describe = |(origin, whole): ([i64; 3], [usize; 3])| {
            let [width, height, depth] = whole.map(|length| fit("the whole's size", length));
            let (width, height, depth) = (width?, height?, depth?);
            let mut block: sys::gpuimg_block = initialised!(sys::gpuimg_block_init, width, height, depth);
            [block.x, block.y, block.z] = origin;
            Ok(block)
        };
        self.block.map(describe).transpose()
    }

    pub(crate) fn run_with(
        &mut self,
        call: impl FnOnce(&RawCall, &sys::gpuimg_denoise_options) -> i32,
    ) -> Result<Report> {
        let mut options: sys::gpuimg_denoise_options = initialised!(sys::gpuimg_denoise_options_init);
        (options.stream, options.use_stream) = raw_stream(self.stream);
        options.psi = self.psi.as_ref().map_or(ptr::null(), |kernel| &kernel.raw);
        options.noise_sample = self.noise_sample.as_ref().map_or(ptr::null(), |sample| &sample.raw);
        let (filters, block): (Vec<_>, _) =
            (self.filters.iter().map(Filter::describe).collect(), self.raw_block()?);
        (options.filters, options.filter_count) = (filters.as_ptr(), filters.len());
        options.block = block.as_ref().map_or(ptr::null(), |block| block);
        [options.noise, options.preview] =
            [&self.noise, &self.preview].map(|lent| lent.as_ref().map_or(ptr::null_mut(), |lent| lent.0));
        options.noise_kind = match self.log {
            None => sys::GPUIMG_NOISE_DEFAULT,
            Some(false) => sys::GPUIMG_NOISE_ADDITIVE,
            Some(true) => sys::GPUIMG_NOISE_MULTIPLICATIVE,
        };
        options.kind = self.kind.map_or(0, |kind| kind as i32);
        (options.along, options.along_degrees) = raw_along(self.along);
        options.clip = self.clip.into();
        (options.volume, options.tolerance) = (self.volume.into(), self.tolerance);
        (options.spacing_x, options.spacing_y, options.spacing_z) = self.spacing;
        options.iterations =
            self.iterations.map_or(Ok(options.iterations), |count| fit("iterations", count))?;
        options.beta = self.beta.unwrap_or(options.beta);
        options.relaxation = self.relaxation.unwrap_or(options.relaxation);
        options.boundary = self.boundary.map_or(options.boundary, |boundary| boundary as i32);
        options.scaling = self.scaling.map_or(options.scaling, |scaling| scaling as i32);
        options.precision = self.precision.map_or(options.precision, |precision| precision as i32);
        (options.range_min, options.range_max) = self.range;
        options.rms = self.rms;
        self.call.run(|raw| call(&raw, &with_call!(options, raw)))
    }
}

fn raw_along(along: Option<Along>) -> (i32, f64) {
    match along {
        None => (sys::GPUIMG_ALONG_UNKNOWN, 0.0),
        Some(Along::X) => (sys::GPUIMG_ALONG_X, 0.0),
        Some(Along::Y) => (sys::GPUIMG_ALONG_Y, 0.0),
        Some(Along::Z) => (sys::GPUIMG_ALONG_Z, 0.0),
        Some(Along::Degrees(degrees)) => (sys::GPUIMG_ALONG_DEGREES, degrees),
    }
}
