//! The devices that can be used, the backends that cannot, and the measurements by which "auto" chooses.

use std::mem::size_of;

use crate::call::Call;
use crate::handle::Handle;
use crate::text::owned;
use crate::{context, sys, Context, Report, Result};

/// Something that calls can run on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// What `device` options take: "cpu", "cuda:0".
    pub id: String,
    /// Its maker's name for it.
    pub name: String,
    /// "cpu", "cuda" or "opencl".
    pub backend: String,
    /// The driver and its version.
    pub driver: String,
    /// Empty, or something to know about it.
    pub note: String,
    /// Its memory.
    pub memory_bytes: u64,
    /// Whether it is a GPU.
    pub is_gpu: bool,
    /// Whether it has double precision.
    pub has_f64: bool,
}

/// A backend, or a part of one, that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unavailable {
    /// Which one.
    pub backend: String,
    /// The cause.
    pub why: String,
    /// What to do about it.
    pub cure: String,
}

/// What this machine offers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Devices {
    /// The CPU is always among them.
    pub available: Vec<Device>,
    /// The rest.
    pub unavailable: Vec<Unavailable>,
}

/// Loads every backend, and asks its driver for devices.
pub fn devices() -> Result<Devices> {
    Devices::list(None)
}

impl Devices {
    pub(crate) fn list(context: Option<&Context>) -> Result<Self> {
        let mut handle = Handle::new(sys::gpuimg_device_list_destroy);
        // SAFETY: the list outlives the copying, and each index is below its count.
        unsafe {
            Report::of(|report| {
                sys::gpuimg_device_list_create(context::pointer(context), &mut handle.pointer, report)
            })?;
            let list = handle.pointer;
            Ok(Self {
                available: (0..sys::gpuimg_device_list_count(list)).map(|i| device(list, i)).collect(),
                unavailable: (0..sys::gpuimg_device_list_unavailable_count(list))
                    .map(|i| unavailable(list, i))
                    .collect(),
            })
        }
    }
}

unsafe fn device(list: *const sys::gpuimg_device_list, index: i64) -> Device {
    let mut info = Default::default();
    unsafe {
        sys::gpuimg_device_list_get(list, index, &mut info, size_of::<sys::gpuimg_device_info>());
        Device {
            id: owned(info.id),
            name: owned(info.name),
            backend: owned(info.backend),
            driver: owned(info.driver),
            note: owned(info.note),
            memory_bytes: info.memory_bytes as u64,
            is_gpu: info.is_gpu != 0,
            has_f64: info.has_f64 != 0,
        }
    }
}

unsafe fn unavailable(list: *const sys::gpuimg_device_list, index: i64) -> Unavailable {
    let mut info = Default::default();
    unsafe {
        sys::gpuimg_device_list_unavailable(
            list,
            index,
            &mut info,
            size_of::<sys::gpuimg_unavailable_info>(),
        );
        Unavailable { backend: owned(info.backend), why: owned(info.why), cure: owned(info.cure) }
    }
}

/// Checks and measures devices, by default all, and saves the profiles by which "auto" chooses.
#[derive(Default)]
#[must_use]
pub struct Tune<'a> {
    call: Call<'a>,
}

impl<'a> Tune<'a> {
    /// Starts from the defaults.
    pub fn new() -> Self {
        Self::default()
    }

    call_methods!();

    /// The report's "summary" has a line for each device. One that fails is a warning, or an error if named.
    pub fn run(&mut self) -> Result<Report> {
        let options: sys::gpuimg_tune_options = initialised!(sys::gpuimg_tune_options_init);
        // SAFETY: the options hold only the call's own pointers.
        self.call.run(|raw| unsafe { sys::gpuimg_tune(raw.context, &with_call!(options, raw), raw.report) })
    }
}
