//! What denoising would measure and estimate, without the solve.

use std::ops::ControlFlow;
use std::{ptr, slice};

use crate::{sys, Denoise, Filter, Layout, Report, Result, Sample, View};

/// Pass it to [`Denoise::estimated`] to treat any part of an image as the whole would be treated.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// None if the image has no stripes, or if the noise was given as a picture.
    pub filters: Vec<Filter>,
    /// The least and the greatest sample.
    pub range: (f64, f64),
    /// Of the scaled samples.
    pub rms: f64,
    /// The stripes are multiplicative.
    pub log: bool,
    /// What a [block](Denoise::block) needs on each side along x, y and z; all of an axis that must not be cut.
    pub overlap: [usize; 3],
    /// How many samples were measured.
    pub samples: u64,
}

fn with_estimate(report: Report) -> (Estimate, Report) {
    let number = |key| report.number(key).unwrap_or_default();
    let estimate = Estimate {
        filters: report.filters(),
        range: (number("range_min"), number("range_max")),
        rms: number("rms"),
        log: number("log") != 0.0,
        overlap: ["overlap_x", "overlap_y", "overlap_z"].map(|key| number(key) as usize),
        samples: number("samples") as u64,
    };
    (estimate, report)
}

impl<'a> Denoise<'a> {
    /// Finds the filters, scale and overlap that [`run`](Self::run) would use.
    pub fn estimate<'i>(&mut self, input: impl Into<View<'i>>) -> Result<(Estimate, Report)> {
        self.estimate_raw(&input.into().raw)
    }

    /// The same for an image that is not in memory. `read` gets a part's first x, y and z and its packed
    /// layout, and fills in its samples; `Break` cancels the call. Given the range and rms, few parts are read.
    pub fn estimate_parts<T: Sample>(
        &mut self,
        whole: Layout,
        mut read: impl FnMut([usize; 3], Layout, &mut [T]) -> ControlFlow<()> + Send + 'a,
    ) -> Result<(Estimate, Report)> {
        let shape = whole.packed().describe(T::TYPE)?;
        self.call.on_read = Some(Box::new(move |corner, part| {
            let layout = Layout::new(part.width as usize, part.height as usize).depth(part.depth as usize);
            let layout = layout.channels(whole.channels).alpha(whole.alpha);
            let count = layout.width * layout.height * layout.depth * layout.channels;
            // SAFETY: the part is packed host memory of the whole's type, and ours until this returns.
            let samples = unsafe {
                let first = part.data.cast::<u8>().offset(part.offset as isize).cast::<T>();
                ptr::write_bytes(first, 0, count);
                slice::from_raw_parts_mut(first, count)
            };
            read(corner, layout, samples)
        }));
        let result = self.estimate_raw(&shape);
        self.call.on_read = None;
        result
    }

    /// Sets the filters, range, rms and `log`, in place of `kind` and `along`. An estimate without filters
    /// means that there are no stripes, and no run is needed.
    pub fn estimated(mut self, estimate: &Estimate) -> Self {
        (self.kind, self.along) = (None, None);
        self.filters.clone_from(&estimate.filters);
        self.range(estimate.range.0, estimate.range.1).rms(estimate.rms).log(estimate.log)
    }

    fn estimate_raw(&mut self, input: &sys::gpuimg_image) -> Result<(Estimate, Report)> {
        // SAFETY: the view was checked and is borrowed until this returns, or else it has no data.
        let report = self.run_with(|raw, options| unsafe {
            let read = if input.data.is_null() { raw.on_read } else { None };
            sys::gpuimg_denoise_estimate(raw.context, input, read, options, raw.report)
        });
        report.map(with_estimate)
    }
}
