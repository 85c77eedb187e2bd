use std::sync::atomic::AtomicBool;
use std::sync::{mpsc, Mutex};
use std::{fs, thread};

use gpuimg::*;

use crate::{assert_fails, bytes, empty_folder, noise};

#[test]
fn cpu_is_listed_and_missing_backends_say_why() -> Result<()> {
    let listed = Context::builder().build()?.devices()?;
    let cpu = listed.available.iter().find(|device| device.id == "cpu").unwrap();
    assert!(!cpu.name.is_empty() && cpu.has_f64 && !cpu.is_gpu);
    assert!(listed.unavailable.iter().all(|missing| !missing.backend.is_empty() && !missing.why.is_empty()));
    assert_eq!(library_version(), env!("CARGO_PKG_VERSION"));
    Ok(())
}

#[test]
fn report_tells_of_the_call() -> Result<()> {
    let (_, report) = Canny::new().device("cpu").run(&Image::new(SampleType::U8, Layout::new(8, 8))?)?;
    assert!(!report.reason().is_empty() && report.json().contains(&report.reason()));
    assert!(report.number("total_ms").unwrap() > 0.0);
    assert_eq!((report.number("absent"), report.text("absent")), (None, String::new()));
    Ok(())
}

#[test]
fn devices_and_limits_that_cannot_be_met_are_errors() -> Result<()> {
    let image = Image::new(SampleType::U8, Layout::new(512, 512))?;
    assert_fails(Canny::new().device("cuda:99").run(&image), Status::NoDevice, "cuda");
    assert_fails(Context::builder().device("?").build(), Status::Argument, "?");
    assert_fails(Context::builder().threads(usize::MAX).build(), Status::Argument, "threads");
    let small = Context::builder().memory_limit(1000).build()?;
    let pixels = noise(512 * 512);
    assert_fails(
        Denoise::new().context(&small).run(View::new(&pixels, image.layout())?),
        Status::Limit,
        "limit",
    );
    Ok(())
}

#[test]
fn threads_share_a_context() -> Result<()> {
    let (context, pixels) = (Context::builder().threads(2).build()?, noise(100 * 100));
    let edges = |height| {
        let image = View::new(&pixels, Layout::new(100, height)).unwrap();
        Canny::new().context(&context).thresholds(200.0, 500.0).run(image).unwrap().0
    };
    thread::scope(|scope| {
        for (height, thread) in [70, 80, 90, 100].map(|height| (height, scope.spawn(move || edges(height)))) {
            assert_eq!(bytes(&thread.join().unwrap()), bytes(&edges(height)));
        }
    });
    Ok(())
}

#[test]
fn types_cross_threads_as_the_abi_allows() {
    fn moves<T: Send>() {}
    fn is_shared<T: Send + Sync>() {}
    is_shared::<(Context, Error, Document, Devices, Image, View, ViewMut, Buffer<u8>)>();
    moves::<(Report, Reader, Writer, Canny, Denoise, Ocr, Tune)>();
}

#[test]
fn first_use_of_a_gpu_is_logged_and_saved_in_the_contexts_cache() -> Result<()> {
    let (folder, (sender, messages)) = (empty_folder("cache"), mpsc::channel());
    let sender = Mutex::new(sender);
    let log = move |_, message: &str| sender.lock().unwrap().send(message.to_owned()).unwrap();
    let context = Context::builder().cache_dir(&folder).log(log).build()?;
    for device in context.devices()?.available.into_iter().filter(|device| device.id != "cpu") {
        Canny::new()
            .context(&context)
            .device(&device.id)
            .run(&Image::new(SampleType::U8, Layout::new(8, 8))?)?;
        assert!(messages.try_iter().any(|message| message.contains(&device.id)));
        assert!(fs::read_dir(&folder).unwrap().count() > 0);
    }
    drop(context);
    messages.try_iter().for_each(drop);
    assert_eq!(messages.try_recv(), Err(mpsc::TryRecvError::Disconnected));
    Ok(())
}

#[test]
fn tuning_takes_a_device_and_can_be_cancelled() {
    assert_fails(Tune::new().device("cuda:99").run(), Status::NoDevice, "cuda");
    assert_fails(
        Tune::new().device("cpu").cancel_on(&AtomicBool::new(true)).run(),
        Status::Cancelled,
        "cancel",
    );
}
