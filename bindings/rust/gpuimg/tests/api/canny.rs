use std::ops::ControlFlow;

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
    let others = [
        base().l2(true),
        base().thresholds(0.0, 0.0),
        base().sigma(0.6),
        base().thresholds(0.7, 0.9).quantiles(true),
    ];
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

#[test]
fn wider_types_give_the_8_bit_edges() -> Result<()> {
    fn edges<T: Sample + From<u8>>() -> Result<Vec<u8>> {
        let pixels: Vec<T> = noise(40 * 30).into_iter().map(T::from).collect();
        let (edges, _) =
            Canny::new().thresholds(200.0, 500.0).run(View::new(&pixels, Layout::new(40, 30))?)?;
        Ok(bytes(&edges).to_vec())
    }
    for wider in [edges::<u16>, edges::<i16>, edges::<u32>, edges::<i32>, edges::<f32>, edges::<f64>] {
        assert_eq!(wider()?, edges::<u8>()?);
    }
    Ok(())
}

#[test]
fn ridge_of_gradients_is_an_edge_inside_the_mask() -> Result<()> {
    let layout = Layout::new(16, 8);
    let gradients: Vec<i16> = (0..16 * 8).flat_map(|i| [if i % 16 == 5 { -300 } else { 0 }, 0]).collect();
    let upper_half: Vec<u8> = (0..16 * 8).map(|i| u8::from(i < 16 * 4)).collect();
    let expected: Vec<u8> = (0..16 * 8).map(|i| if i % 16 == 5 && i < 16 * 4 { 255 } else { 0 }).collect();
    let mut canny =
        Canny::new().thresholds(50.0, 150.0).gradients(true).mask(View::new(&upper_half, layout)?);
    assert_eq!(bytes(&canny.run(View::new(&gradients, layout.channels(2))?)?.0), expected);
    Ok(())
}

#[test]
fn points_come_frame_by_frame_and_lie_between_pixels() -> Result<()> {
    // A flat frame, then one that brightens below its fourth row.
    let pixels: Vec<u8> = (0..6 * 8 * 2).map(|i| if i < 6 * 12 { 0 } else { 50 }).collect();
    let stack = View::new(&pixels, Layout::new(6, 8).depth(2))?;
    let mut frames = Vec::new();
    let keep = |frame, points: Vec<EdgePoint>| {
        frames.push((frame, points.iter().map(|p| [p.x, p.y, p.degrees, p.strength]).collect()));
        ControlFlow::Continue(())
    };
    Canny::new().thresholds(50.0, 150.0).on_points(keep).run(stack)?;
    assert_eq!(frames, [(0, vec![]), (1, (0..6).map(|x| [f64::from(x), 3.5, 90.0, 200.0]).collect())]);
    assert_fails(Canny::new().on_points(|_, _| ControlFlow::Break(())).run(stack), Status::Cancelled, "");
    Ok(())
}
