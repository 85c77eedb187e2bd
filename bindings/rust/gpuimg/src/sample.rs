//! The types of samples.

use std::any::Any;
use std::{mem, slice};

use crate::sys;

/// A number that images can hold.
pub trait Sample: Copy + Default + Send + Sync + sealed::Sealed + 'static {
    /// Its name at run time.
    const TYPE: SampleType;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! sample_types {
    ($($name:ident $kind:ident $code:ident,)*) => {
        /// The type of an image's samples.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(i32)]
        pub enum SampleType {
            $(#[doc = concat!("`", stringify!($kind), "`")] $name = sys::$code,)*
        }

        impl SampleType {
            pub(crate) fn from_code(code: i32) -> Option<Self> {
                [$(Self::$name),*].into_iter().find(|kind| *kind as i32 == code)
            }

            /// The bytes in one sample.
            pub fn size(self) -> usize {
                match self {
                    $(Self::$name => mem::size_of::<$kind>(),)*
                }
            }
        }

        /// A vector of any type of sample.
        #[derive(Clone)]
        pub(crate) enum Samples {
            $($name(Vec<$kind>),)*
        }

        impl Samples {
            /// None if there is no memory, where vec! alone would abort.
            pub fn zeros(sample_type: SampleType, count: usize) -> Option<Self> {
                match sample_type {
                    $(SampleType::$name => {
                        Vec::<$kind>::new().try_reserve_exact(count).ok()?;
                        Some(Self::$name(vec![Default::default(); count]))
                    })*
                }
            }

            pub fn vector(&self) -> &dyn Any {
                match self {
                    $(Self::$name(vector) => vector,)*
                }
            }

            pub fn vector_mut(&mut self) -> &mut dyn Any {
                match self {
                    $(Self::$name(vector) => vector,)*
                }
            }

            // SAFETY, for both: samples have no padding, and any bits are a valid one.
            pub fn bytes(&self) -> &[u8] {
                match self {
                    $(Self::$name(all) => unsafe {
                        slice::from_raw_parts(all.as_ptr().cast(), mem::size_of_val(&all[..]))
                    },)*
                }
            }

            pub fn bytes_mut(&mut self) -> &mut [u8] {
                match self {
                    $(Self::$name(all) => unsafe {
                        let size = mem::size_of_val(&all[..]);
                        slice::from_raw_parts_mut(all.as_mut_ptr().cast(), size)
                    },)*
                }
            }
        }

        $(
            impl sealed::Sealed for $kind {}
            impl Sample for $kind {
                const TYPE: SampleType = SampleType::$name;
            }
        )*
    };
}

sample_types! {
    U8 u8 GPUIMG_U8,
    I8 i8 GPUIMG_I8,
    U16 u16 GPUIMG_U16,
    I16 i16 GPUIMG_I16,
    U32 u32 GPUIMG_U32,
    I32 i32 GPUIMG_I32,
    F32 f32 GPUIMG_F32,
    F64 f64 GPUIMG_F64,
}
