//! Macros that declare a part of the ABI and, for the tests, describe that same declaration.

macro_rules! constants {
    ($($name:ident = $value:expr,)*) => {
        $(pub const $name: i32 = $value;)*

        #[cfg(test)]
        const CONSTANTS: &[(&str, i32)] = &[$((stringify!($name), $name)),*];
    };
}

macro_rules! opaque_types {
    ($($name:ident,)*) => {$(
        #[repr(C)]
        pub struct $name {
            _data: [u8; 0],
            _neither_send_nor_sync: core::marker::PhantomData<(*mut u8, core::marker::PhantomPinned)>,
        }
    )*};
}

#[cfg(test)]
macro_rules! signature {
    ($name:ident($($kind:ty),*) $($result:ty)?) => {
        tests::Signature {
            name: stringify!($name),
            parameters: &[$(stringify!($kind)),*],
            result: stringify!($($result)?),
        }
    };
}

macro_rules! callbacks {
    ($(fn $name:ident($($parameter:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        $(pub type $name = Option<unsafe extern "C" fn($($parameter: $kind),*) $(-> $result)?>;)*

        #[cfg(test)]
        const CALLBACKS: &[tests::Signature] = &[$(signature!($name($($kind),*) $($result)?)),*];
    };
}

macro_rules! functions {
    ($(fn $name:ident($($parameter:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        extern "C" {
            $(pub fn $name($($parameter: $kind),*) $(-> $result)?;)*
        }

        #[cfg(test)]
        const FUNCTIONS: &[tests::Signature] = &[$(signature!($name($($kind),*) $($result)?)),*];
    };
}

macro_rules! structs {
    ($(struct $name:ident { $($field:ident: $kind:ty,)* })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug)]
            pub struct $name {
                $(pub $field: $kind,)*
            }

            /// All zeros, which is not the library's defaults: pass it to the struct's initialiser.
            impl Default for $name {
                fn default() -> Self {
                    // SAFETY: every field is a number, a raw pointer or an optional function.
                    unsafe { core::mem::zeroed() }
                }
            }
        )*

        #[cfg(test)]
        fn structs() -> Vec<tests::Struct> {
            vec![$({
                let value = $name::default();
                tests::Struct {
                    name: stringify!($name),
                    size: core::mem::size_of::<$name>(),
                    fields: vec![$(tests::Field {
                        name: stringify!($field),
                        kind: stringify!($kind),
                        offset: core::ptr::addr_of!(value.$field) as usize - core::ptr::addr_of!(value) as usize,
                        size: core::mem::size_of::<$kind>(),
                    }),*],
                }
            }),*]
        }
    };
}
