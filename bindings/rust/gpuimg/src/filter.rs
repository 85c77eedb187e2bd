//! Patterns of noise, and the treatments that an automatic call chooses.

use std::mem::size_of;

use crate::text::Strings;
use crate::{sys, Report, Result};

/// What a [`Filter`] removes. The last four are treatments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FilterKind {
    /// A Gaussian within one slice.
    Gabor,
    /// A Gaussian through the slices of a volume.
    Gabor3,
    /// White noise.
    Dirac,
    /// Each line's own gain and offset.
    Lines,
    /// Stripes that only darken.
    Shadows,
    /// Stripes of any length and sign.
    Streaks,
    /// Dead, hot and stuck rows and columns.
    Mend,
}

/// One pattern of noise, or one treatment. `level` is how much of a pattern to remove; 1 to 100 is usual.
///
/// Copy a treatment whole: of its fields, only `kind` and the last of `degrees` mean what their names say.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Filter {
    /// What it removes.
    pub kind: FilterKind,
    /// How much of it to remove.
    pub level: f64,
    /// Along x, y and z, in pixels.
    pub sigma: (f64, f64, f64),
    /// Its turns about x, y and z; the one about z is applied first.
    pub degrees: (f64, f64, f64),
    /// The frequency and the phase in degrees of a Gabor's cosine term.
    pub cosine: (f64, f64),
}

impl Filter {
    /// An elongated Gaussian, in pixels. Vertical stripes have a small `sigma_x` and a large `sigma_y`.
    /// `degrees` turns it from the x axis towards the y axis, which points down.
    pub fn gabor(level: f64, (sigma_x, sigma_y): (f64, f64), degrees: f64) -> Self {
        Self { kind: FilterKind::Gabor, ..Self::gabor3(level, (sigma_x, sigma_y, 0.0), (0.0, 0.0, degrees)) }
    }

    /// A Gaussian that extends through the slices, such as a curtain. It makes the solve 3-D.
    pub fn gabor3(level: f64, sigma: (f64, f64, f64), degrees: (f64, f64, f64)) -> Self {
        Self { kind: FilterKind::Gabor3, level, sigma, degrees, cosine: (0.0, 0.0) }
    }

    /// White noise.
    pub fn dirac(level: f64) -> Self {
        Self { kind: FilterKind::Dirac, ..Self::gabor(level, (0.0, 0.0), 0.0) }
    }

    /// A treatment from its text, such as "lines,degrees=90,channel=2". [`Report::treatments`] gives such texts.
    pub fn treatment(text: &str) -> Result<Self> {
        let (mut strings, mut raw) = (Strings::default(), sys::gpuimg_filter::default());
        let (text, size) = (strings.add("the treatment", text)?, size_of::<sys::gpuimg_filter>());
        // SAFETY: the string outlives the call.
        Report::of(|report| unsafe { sys::gpuimg_filter_init_treatment(&mut raw, size, text, report) })?;
        Ok(Self::copy_of(&raw))
    }

    /// Multiplies a Gabor by `cos(frequency * x / sigma_x + phase)`.
    #[must_use]
    pub fn cosine(self, frequency: f64, phase_degrees: f64) -> Self {
        Self { cosine: (frequency, phase_degrees), ..self }
    }

    pub(crate) fn describe(&self) -> sys::gpuimg_filter {
        let mut raw: sys::gpuimg_filter = initialised!(sys::gpuimg_filter_init_dirac, self.level);
        raw.kind = match self.kind {
            FilterKind::Gabor => sys::GPUIMG_FILTER_GABOR,
            FilterKind::Gabor3 => sys::GPUIMG_FILTER_GABOR3,
            FilterKind::Dirac => sys::GPUIMG_FILTER_DIRAC,
            FilterKind::Lines => sys::GPUIMG_FILTER_LINES,
            FilterKind::Shadows => sys::GPUIMG_FILTER_SHADOWS,
            FilterKind::Streaks => sys::GPUIMG_FILTER_STREAKS,
            FilterKind::Mend => sys::GPUIMG_FILTER_MEND,
        };
        (raw.sigma_x, raw.sigma_y, raw.sigma_z) = self.sigma;
        (raw.x_degrees, raw.y_degrees, raw.degrees) = self.degrees;
        (raw.frequency, raw.phase_degrees) = self.cosine;
        raw
    }

    pub(crate) fn copy_of(raw: &sys::gpuimg_filter) -> Self {
        Self {
            kind: match raw.kind {
                sys::GPUIMG_FILTER_GABOR => FilterKind::Gabor,
                sys::GPUIMG_FILTER_GABOR3 => FilterKind::Gabor3,
                sys::GPUIMG_FILTER_LINES => FilterKind::Lines,
                sys::GPUIMG_FILTER_SHADOWS => FilterKind::Shadows,
                sys::GPUIMG_FILTER_STREAKS => FilterKind::Streaks,
                sys::GPUIMG_FILTER_MEND => FilterKind::Mend,
                _ => FilterKind::Dirac,
            },
            level: raw.level,
            sigma: (raw.sigma_x, raw.sigma_y, raw.sigma_z),
            degrees: (raw.x_degrees, raw.y_degrees, raw.degrees),
            cosine: (raw.frequency, raw.phase_degrees),
        }
    }
}
