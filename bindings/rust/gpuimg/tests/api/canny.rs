use gpuimg::*;

use crate::{assert_fails, bytes, noise};

#[test]
fn step_gives_one_column_of_edges_on_every_device() -> Result<()> {
    let pixels: Vec<u8> = (0..16 * 8).map(|i| if i % 16 < 8 { 0 } else { 200 }).collect();
    let expected: Vec<u8> = (0..16 * 8).map(|i| if i % 16 == 7 { 255 } else { 0 }).collect();
    for device in devices()?.available {
        let mut canny = Canny::new().thresholds(50.0, 150.0).device(&device.id);
        let (edges, report) = canny.run(View::new(&pixels, Layout::new(16, 8))?)?;
        assert_eq!((bytes(&edges), report.device()), (&expected[..], device.id));
    }
    Ok(())
}

#[test]
fn each_option_changes_the_edges() -> Result<()> {
    let pixels = noise(64 * 64);
    let image = View::new(&pixels, Layout::new(64, 64))?;
    let base = || Canny::new().thresholds(300.0, 600.0);
    let mut seen = std::collections::HashSet::new();
    let apertures = [Aperture::Sobel3, Aperture::Sobel5, Aperture::Sobel7, Aperture::Scharr];
    let others = [base().l2(true), base().thresholds(0.0, 0.0)];
    for mut canny in apertures.map(|aperture| base().aperture(aperture)).into_iter().chain(others) {
        assert!(seen.insert(bytes(&canny.run(image)?.0).to_vec()));
    }
    Ok(())
}

#[test]
fn picked_thresholds_are_reported_and_give_the_same_edges_in_place() -> Result<()> {
    let (mut pixels, layout) = (noise(40 * 30), Layout::new(40, 30));
    let (edges, report) = Canny::new().run(View::new(&pixels, layout)?)?;
    let (low, high) = (report.number("low").unwrap(), report.number("high").unwrap());
    Canny::new().thresholds(low, high).run_in_place(ViewMut::new(&mut pixels, layout)?)?;
    assert_eq!(pixels, bytes(&edges));
    assert_eq!(Canny::new().thresholds(0.0, 0.0).run(&edges)?.1.number("high"), Some(0.0));
    Ok(())
}

#[test]
fn output_of_another_size_is_refused() -> Result<()> {
    let input = Image::new(SampleType::U8, Layout::new(8, 8))?;
    let mut output = Image::new(SampleType::U8, Layout::new(8, 7))?;
    assert_fails(Canny::new().run_into(&input, &mut output), Status::Argument, "8 x 7");
    Ok(())
}
