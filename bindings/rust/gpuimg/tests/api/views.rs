use gpuimg::*;

use crate::{assert_fails, bytes, noise};

fn edges(pixels: &[u8], layout: Layout) -> Result<Vec<u8>> {
    Ok(bytes(&Canny::new().thresholds(200.0, 500.0).run(View::new(pixels, layout)?)?.0).to_vec())
}

#[test]
fn flipped_planar_crop_equals_its_packed_copy() -> Result<()> {
    let pixels = noise(3 * 40 * 30);
    let strides = Strides { channel: 1200, x: 1, y: -40, z: 0 };
    let layout = Layout::new(20, 10).channels(3);
    let packed: Vec<u8> = (0..600).map(|i| pixels[605 + i % 3 * 1200 + i / 3 % 20 - i / 60 * 40]).collect();
    assert_eq!(edges(&pixels, layout.strides(strides).offset(605))?, edges(&packed, layout)?);
    Ok(())
}

#[test]
fn strided_output_leaves_its_gaps_alone() -> Result<()> {
    let (pixels, layout) = (noise(16 * 8), Layout::new(16, 8));
    let mut wide = vec![7u8; 2 * 16 * 8];
    let output = ViewMut::new(&mut wide, layout.strides(Strides { channel: 1, x: 2, y: 32, z: 0 }))?;
    Canny::new().thresholds(200.0, 500.0).run_into(View::new(&pixels, layout)?, output)?;
    assert_eq!(wide, edges(&pixels, layout)?.into_iter().flat_map(|edge| [edge, 7]).collect::<Vec<_>>());
    Ok(())
}

#[test]
fn frames_of_a_stack_are_apart() -> Result<()> {
    let (pixels, frame) = (noise(2 * 16 * 8), Layout::new(16, 8));
    assert_eq!(
        edges(&pixels, frame.depth(2))?,
        [edges(&pixels, frame)?, edges(&pixels, frame.offset(128))?].concat()
    );
    Ok(())
}

#[test]
fn layout_outside_the_slice_is_refused() {
    let (mut pixels, fits) = ([0u16; 64], Layout::new(8, 8));
    let rows = |y| fits.strides(Strides { channel: 1, x: 1, y, z: 0 });
    let far = [rows(isize::MAX), rows(isize::MIN), fits.offset(usize::MAX)];
    for layout in
        [fits.offset(1), fits.depth(2), fits.channels(2), rows(9), rows(-8).offset(55)].into_iter().chain(far)
    {
        assert_fails(View::new(&pixels, layout), Status::Argument, "the slice has 64");
        assert_fails(ViewMut::new(&mut pixels, layout), Status::Argument, "the slice has 64");
    }
    for layout in [Layout::new(0, 8), fits.depth(usize::MAX), Layout::new(usize::MAX, usize::MAX)] {
        assert_fails(View::new(&pixels, layout), Status::Argument, "empty or too large");
        assert_fails(Image::new(SampleType::U8, layout), Status::Argument, "empty or too large");
    }
    assert!(View::new(&pixels, rows(-8).offset(56)).is_ok());
}

#[test]
#[cfg(target_pointer_width = "64")]
fn image_beyond_memory_is_an_error() {
    assert_fails(Image::new(SampleType::F64, Layout::new(1 << 28, 1 << 28)), Status::Memory, "bytes");
}

#[test]
fn device_memory_and_streams_reach_the_library() -> Result<()> {
    let (image, mut unread) = (Image::new(SampleType::U8, Layout::new(8, 8))?, [0u8; 64]);
    let memory = DeviceMemory::Cuda(unread.as_mut_ptr().cast());
    // SAFETY: the library refuses both calls before it uses the pointers.
    let (view, mut canny) = unsafe {
        (View::on_device(memory, SampleType::U8, image.layout())?, Canny::new().stream(std::ptr::null_mut()))
    };
    assert_fails(Ocr::new().run(view), Status::Unsupported, "device memory");
    assert_fails(canny.run(&image), Status::Argument, "stream");
    Ok(())
}

#[test]
fn image_gives_up_its_samples_without_a_copy() -> Result<()> {
    let image = Image::new(SampleType::F32, Layout::new(5, 3))?;
    assert_eq!(image.clone().into_samples::<u32>(), None);
    let address = image.samples::<f32>().unwrap().as_ptr();
    let samples = image.into_samples::<f32>().unwrap();
    assert_eq!((samples.as_ptr(), samples.len()), (address, 15));
    Ok(())
}
