//! Sub-pixel edge points.

use crate::sys;

/// Where an edge crosses one of its pixels. The centre of the top left pixel is (0, 0).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EdgePoint {
    /// In pixels, to the right.
    pub x: f64,
    /// In pixels, down.
    pub y: f64,
    /// Of the gradient, towards the brighter side: 0 is right, 90 is down; from -180 to 180.
    pub degrees: f64,
    /// The gradient's Euclidean length.
    pub strength: f64,
}

impl EdgePoint {
    /// `first` must start an array of `count` points, stepped by its `struct_size`.
    pub(crate) unsafe fn copies_of(first: *const sys::gpuimg_edge_point, count: usize) -> Vec<Self> {
        let copy = |index: usize| {
            // SAFETY: the array has this point, and so a first one.
            let sys::gpuimg_edge_point { x, y, degrees, strength, .. } =
                unsafe { *first.cast::<u8>().add(index * (*first).struct_size as usize).cast() };
            Self { x, y, degrees, strength }
        };
        (0..count).map(copy).collect()
    }
}
