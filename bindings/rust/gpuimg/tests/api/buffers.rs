use gpuimg::*;

use crate::{assert_fails, bytes, noise};

#[test]
fn buffers_outlive_their_context_and_serve_as_views() -> Result<()> {
    let (pixels, layout) = (noise(40 * 30), Layout::new(40, 30));
    for device in devices()?.available {
        let context = Context::builder().device(&device.id).build()?;
        let (mut input, report) = Buffer::<f32>::builder().context(&context).build(pixels.len())?;
        drop(context);
        let (mut output, named) = Buffer::<u8>::builder().device(&device.id).build(pixels.len())?;
        assert_eq!([report.device(), named.device()], [device.id.as_str(); 2]);
        assert_eq!(*input, [0.0; 40 * 30]);

        input.iter_mut().zip(&pixels).for_each(|(to, from)| *to = f32::from(*from));
        let mut canny = Canny::new().thresholds(200.0, 500.0).device(&device.id);
        canny.run_into(View::new(&input, layout)?, ViewMut::new(&mut output, layout)?)?;
        assert_eq!(*output, *bytes(&canny.run(View::new(&pixels, layout)?)?.0));
    }
    Ok(())
}

#[test]
fn buffer_may_be_empty_but_not_endless_or_for_a_missing_device() -> Result<()> {
    assert!(Buffer::<u16>::new(0)?.is_empty());
    assert_fails(Buffer::<u16>::new(usize::MAX), Status::Argument, "size in bytes");
    assert_fails(Buffer::<u8>::builder().device("cuda:99").build(8), Status::NoDevice, "cuda");
    Ok(())
}
