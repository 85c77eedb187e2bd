//! The types of samples.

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
                    $(Self::$name => std::mem::size_of::<$kind>(),)*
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
