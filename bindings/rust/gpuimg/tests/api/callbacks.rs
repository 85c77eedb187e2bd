use std::ops::ControlFlow::{Break, Continue};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::atomic::AtomicBool;

use gpuimg::*;

use crate::{assert_fails, noise, PAGE};

fn denoise_stack(denoise: Denoise) -> Result<(Image, Report)> {
    denoise.filter(Filter::dirac(1.0)).run(View::new(&noise(32 * 32 * 4), Layout::new(32, 32).depth(4))?)
}

#[test]
fn progress_rises_to_the_total() -> Result<()> {
    let mut steps = Vec::new();
    denoise_stack(Denoise::new().progress(|done, total| {
        steps.push((done, total));
        Continue(())
    }))?;
    assert!(steps.windows(2).all(|pair| pair[0].0 <= pair[1].0));
    assert!(matches!(steps.last(), Some((done, total)) if done == total && *total > 0));
    Ok(())
}

#[test]
fn break_or_a_flag_cancels() {
    assert_fails(denoise_stack(Denoise::new().progress(|_, _| Break(()))), Status::Cancelled, "cancel");
    assert_fails(
        denoise_stack(Denoise::new().cancel_on(&AtomicBool::new(true))),
        Status::Cancelled,
        "cancel",
    );
    assert!(denoise_stack(Denoise::new().cancel_on(&AtomicBool::new(false))).is_ok());
}

#[test]
fn panic_in_a_callback_reaches_the_caller_and_the_context_lives_on() -> Result<()> {
    let (context, page) = (Context::builder().build()?, read(PAGE)?);
    let in_progress =
        || denoise_stack(Denoise::new().context(&context).progress(|_, _| panic!("ours"))).is_ok();
    let in_page = || Ocr::new().context(&context).on_page(|_| panic!("ours")).run(&page).is_ok();
    for outcome in [catch_unwind(AssertUnwindSafe(in_progress)), catch_unwind(AssertUnwindSafe(in_page))] {
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"ours"));
    }
    denoise_stack(Denoise::new().context(&context)).map(drop)
}
