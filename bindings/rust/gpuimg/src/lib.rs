//! Stripe removal, Canny edges and OCR on the fastest device present.
//!
//! ```
//! use gpuimg::{Canny, Layout, View};
//!
//! let pixels: Vec<u8> = (0..64 * 48).map(|i| if i % 64 < 32 { 0 } else { 200 }).collect();
//! let image = View::new(&pixels, Layout::new(64, 48))?;
//! let (edges, report) = Canny::new().thresholds(50.0, 150.0).run(image)?;
//! assert_eq!(edges.samples::<u8>().unwrap()[31], 255);
//! println!("ran on {}", report.device());
//! # Ok::<(), gpuimg::Error>(())
//! ```
//!
//! [`Canny`], [`Denoise`] and [`Ocr`] are the three calls. They take a [`View`] of your samples, an
//! [`Image`], or a [`Reader`] of files. With the feature `image` they also take that crate's images.

#![warn(missing_docs, unsafe_op_in_unsafe_fn)]

#[macro_use]
mod call;
mod buffer;
mod canny;
mod context;
mod denoise;
mod devices;
mod document;
mod error;
mod estimate;
mod filter;
mod handle;
mod image;
#[cfg(feature = "image")]
mod image_crate;
mod layout;
mod ocr;
mod output;
mod point;
mod reader;
mod region;
mod report;
mod sample;
mod text;
mod view;
mod writer;

pub use self::image::Image;
pub use buffer::{Buffer, BufferBuilder};
pub use canny::{Aperture, Canny};
pub use context::{Context, ContextBuilder, LogLevel};
pub use denoise::{Along, Boundary, Denoise, Precision, Scaling, StripeKind};
pub use devices::{devices, Device, Devices, Tune, Unavailable};
pub use document::{Document, Element, Level, LineShape, Rect};
pub use error::{Error, Result, Status};
pub use estimate::Estimate;
pub use filter::{Filter, FilterKind};
pub use gpuimg_sys as sys;
pub use layout::{Layout, Strides};
pub use ocr::{Engine, Ocr};
pub use output::{Format, Output};
pub use point::EdgePoint;
pub use reader::{read, read_grey, Reader, ReaderBuilder, Stack};
pub use region::{Cell, Direction, Region, Role, Table};
pub use report::{FailedPage, Report};
pub use sample::{Sample, SampleType};
pub use view::{DeviceMemory, View, ViewMut};
pub use writer::{write, Writer, WriterBuilder};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// The version of the library that is loaded, as "MAJOR.MINOR.PATCH".
pub fn library_version() -> String {
    // SAFETY: the string is static.
    unsafe { text::owned(sys::gpuimg_version()) }
}
