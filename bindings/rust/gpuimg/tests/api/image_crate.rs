use gpuimg::*;
use image::{DynamicImage, GrayImage, Luma, RgbImage, RgbaImage};

use crate::{assert_fails, bytes, noise, PAGE, PAGE_TEXT};

#[test]
fn buffers_go_in_and_come_out_without_a_copy() -> Result<()> {
    let mut step = GrayImage::from_fn(8, 4, |x, _| Luma([if x < 4 { 0 } else { 200 }]));
    let (edges, _) = Canny::new().thresholds(50.0, 150.0).run(&step)?;
    let address = bytes(&edges).as_ptr();
    let edges = GrayImage::try_from(edges)?;
    assert_eq!((edges.as_ptr(), edges[(3, 2)], edges[(5, 2)]), (address, Luma([255]), Luma([0])));
    Canny::new().thresholds(50.0, 150.0).run_in_place(&mut step)?;
    assert_eq!(step, edges);
    Ok(())
}

#[test]
fn dynamic_images_keep_their_kind_and_alpha() -> Result<()> {
    let photo = DynamicImage::ImageRgba8(RgbaImage::from_raw(16, 8, noise(16 * 8 * 4)).unwrap());
    let alpha = |image: &DynamicImage| image.to_rgba8().pixels().map(|pixel| pixel[3]).collect::<Vec<_>>();
    for image in [photo.to_luma_alpha16().into(), photo.to_rgba32f().into(), photo] {
        let image: DynamicImage = image;
        let clean = DynamicImage::try_from(Denoise::new().filter(Filter::dirac(5.0)).run(&image)?.0)?;
        assert_eq!((clean.color(), alpha(&clean)), (image.color(), alpha(&image)));
        assert_ne!(clean.as_bytes(), image.as_bytes());
    }
    let page = DynamicImage::try_from(read(PAGE)?)?;
    assert_eq!(Ocr::new().run(&page)?.0.to_string(), PAGE_TEXT);
    Ok(())
}

#[test]
fn other_shapes_and_empty_images_are_errors() -> Result<()> {
    let grey = Image::new(SampleType::U8, Layout::new(4, 4))?;
    assert_fails(RgbImage::try_from(grey), Status::Argument, "1 U8 channels");
    let stack = Image::new(SampleType::U8, Layout::new(4, 4).depth(2))?;
    assert_fails(DynamicImage::try_from(stack), Status::Argument, "2 slices");
    assert_fails(Canny::new().run(&GrayImage::new(0, 0)), Status::Argument, "");
    assert_fails(Ocr::new().run(&GrayImage::new(0, 0)), Status::Argument, "");
    Ok(())
}
