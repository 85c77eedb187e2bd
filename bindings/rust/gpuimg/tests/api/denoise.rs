use std::ops::ControlFlow::{Break, Continue};

use gpuimg::*;

use crate::{assert_fails, empty_folder, noise};

const SIDE: usize = 64;

fn stripes() -> Vec<f32> {
    let columns = noise(SIDE);
    (0..SIDE * SIDE).map(|i| 1000.0 + (i / SIDE * 20) as f32 + f32::from(columns[i % SIDE])).collect()
}

fn roughness(samples: &[f32]) -> f32 {
    samples.chunks(SIDE).flat_map(|row| row.windows(2)).map(|pair| (pair[0] - pair[1]).abs()).sum()
}

fn vertical<'a>() -> Denoise<'a> {
    Denoise::new().filter(Filter::gabor(100.0, (0.5, 100.0), 0.0))
}

#[test]
fn stripes_go_on_every_device() -> Result<()> {
    let pixels = stripes();
    for device in devices()?.available {
        let (clean, _) = vertical().device(device.id).run(View::new(&pixels, Layout::new(SIDE, SIDE))?)?;
        assert!(roughness(clean.samples().unwrap()) < 0.1 * roughness(&pixels));
    }
    Ok(())
}

#[test]
fn each_option_changes_the_result() -> Result<()> {
    let (pixels, kernel) = (stripes(), [0.1f32; 9]);
    let image = View::new(&pixels, Layout::new(SIDE, SIDE))?;
    let mut seen = Vec::new();
    for (index, denoise) in [
        vertical(),
        vertical().filter(Filter::dirac(5.0)),
        vertical().iterations(3),
        vertical().beta(3.0),
        vertical().relaxation(1.0),
        vertical().boundary(Boundary::Periodic),
        vertical().scaling(Scaling::Max),
        vertical().scaling(Scaling::None),
        vertical().precision(Precision::F64),
        vertical().range(0.0, 9000.0),
        vertical().rms(0.01),
        Denoise::new().filter(Filter::gabor(100.0, (0.5, 100.0), 30.0)),
        Denoise::new().psi(View::new(&kernel, Layout::new(1, 9))?),
        Denoise::new().filter(Filter::gabor(100.0, (0.5, 100.0), 0.0).cosine(1.0, 20.0)),
        Denoise::new().noise_sample(View::new(&pixels, Layout::new(SIDE, 16))?),
        vertical().tolerance(0.01),
        vertical().log(true),
    ]
    .into_iter()
    .enumerate()
    {
        let clean = denoise.device("cpu").run(image)?.0.samples::<f32>().unwrap().to_vec();
        assert!(!seen.contains(&clean), "option {index}");
        seen.push(clean);
    }
    Ok(())
}

#[test]
fn each_option_of_a_volume_changes_the_result() -> Result<()> {
    let (pixels, mut seen) = (stripes(), Vec::new());
    let volume = View::new(&pixels, Layout::new(16, 16).depth(16))?;
    let curtain = |degrees| Denoise::new().filter(Filter::gabor3(10.0, (1.0, 6.0, 3.0), degrees));
    for denoise in [
        vertical(),
        vertical().volume(true),
        vertical().spacing(1.0, 1.0, 3.0),
        curtain((0.0, 0.0, 0.0)),
        curtain((30.0, 0.0, 0.0)),
        curtain((0.0, 30.0, 0.0)),
    ] {
        let (clean, _) = denoise.boundary(Boundary::Periodic).device("cpu").run(volume)?;
        let clean = clean.samples::<f32>().unwrap().to_vec();
        assert!(!seen.contains(&clean), "option {}", seen.len());
        seen.push(clean);
    }
    Ok(())
}

#[test]
fn estimate_repeats_the_run_and_can_be_read_in_parts() -> Result<()> {
    let (pixels, layout) = (stripes(), Layout::new(SIDE, SIDE));
    let image = View::new(&pixels, layout)?;
    let (clean, report) = Denoise::new().device("cpu").run(image)?;
    assert!(roughness(clean.samples().unwrap()) < 0.3 * roughness(&pixels));
    let (estimate, _) = Denoise::new().estimate(image)?;
    assert_eq!((&estimate.filters, estimate.samples), (&report.filters(), pixels.len() as u64));
    let (again, _) = Denoise::new().device("cpu").estimated(&estimate).run(image)?;
    assert_eq!(again.samples::<f32>(), clean.samples());

    let read = |[x, y, _]: [usize; 3], part: Layout, samples: &mut [f32]| {
        for (i, row) in samples.chunks_mut(part.width).enumerate() {
            row.copy_from_slice(&pixels[(y + i) * SIDE + x..][..part.width]);
        }
        Continue(())
    };
    assert_eq!(Denoise::new().estimate_parts(layout, read)?.0, estimate);
    assert_fails(
        Denoise::new().estimate_parts::<u8>(layout, |_, _, _| Break(())),
        Status::Cancelled,
        "cancel",
    );
    Ok(())
}

#[test]
fn block_is_as_that_part_of_the_whole() -> Result<()> {
    const WIDTH: usize = 1024;
    let pixels: Vec<f32> = noise(WIDTH).into_iter().cycle().take(WIDTH * 16).map(f32::from).collect();
    let (layout, short) = (Layout::new(WIDTH, 16), Filter::gabor(10.0, (0.5, 4.0), 0.0));
    let (estimate, _) = Denoise::new().filter(short).estimate(View::new(&pixels, layout)?)?;
    assert_eq!(estimate.filters, [short]);
    let (whole, _) = Denoise::new().filter(short).run(View::new(&pixels, layout)?)?;

    let (overlap, rows) = (estimate.overlap[0], Strides { channel: 1, x: 1, y: WIDTH as isize, z: 0 });
    let part = Layout::new(2 * overlap + 1, 16).strides(rows).offset(WIDTH / 2 - overlap);
    let mut denoise = Denoise::new().estimated(&estimate).block([part.offset as i64, 0, 0], [WIDTH, 16, 1]);
    let (block, _) = denoise.run(View::new(&pixels, part)?)?;
    assert!(
        (block.samples::<f32>().unwrap()[overlap] - whole.samples::<f32>().unwrap()[WIDTH / 2]).abs() < 2.55
    );
    assert_fails(denoise.block([0; 3], [0; 3]).run(View::new(&pixels, part)?), Status::Argument, "block");
    Ok(())
}

#[test]
fn noise_and_preview_are_written() -> Result<()> {
    let (folder, pixels) = (empty_folder("pictures"), stripes());
    let (mut noise, mut preview) =
        (Writer::create(folder.join("n.tif"))?, Writer::create(folder.join("p.png"))?);
    let image = View::new(&pixels, Layout::new(SIDE, SIDE))?;
    let (clean, _) = vertical().noise(&mut noise).preview(&mut preview).run(image)?;
    noise.finish().and(preview.finish())?;
    let removed = read(folder.join("n.tif"))?;
    let parts = clean.samples::<f32>().unwrap().iter().zip(removed.samples::<f32>().unwrap());
    assert!(parts.zip(&pixels).all(|((clean, removed), pixel)| (clean + removed - pixel).abs() < 0.01));
    assert!(read(folder.join("p.png"))?.layout().width > SIDE);
    Ok(())
}

#[test]
fn output_may_be_another_type_or_the_input() -> Result<()> {
    let (mut pixels, layout) = (stripes(), Layout::new(SIDE, SIDE));
    let (mut rounded, mut denoise) = (vec![0u16; SIDE * SIDE], vertical().device("cpu"));
    denoise.run_into(View::new(&pixels, layout)?, ViewMut::new(&mut rounded, layout)?)?;
    denoise.run_in_place(ViewMut::new(&mut pixels, layout)?)?;
    assert!(pixels.iter().zip(rounded).all(|(exact, rounded)| (exact - f32::from(rounded)).abs() <= 0.5));
    Ok(())
}

#[test]
fn wrong_options_are_named() -> Result<()> {
    let image = Image::new(SampleType::F32, Layout::new(8, 8))?;
    assert_fails(vertical().relaxation(2.5).run(&image), Status::Argument, "relaxation");
    assert_fails(vertical().iterations(u32::MAX).run(&image), Status::Argument, "iterations");
    assert_fails(vertical().psi(&image).run(&image), Status::Argument, "psi");
    Ok(())
}

#[test]
fn kind_and_direction_choose_a_treatment_whose_text_repeats_the_run() -> Result<()> {
    let pixels = stripes();
    let image = View::new(&pixels, Layout::new(SIDE, SIDE))?;
    for (kind, along, expected, degrees) in [
        (StripeKind::Lines, Along::Y, FilterKind::Lines, 0.0),
        (StripeKind::Shadows, Along::X, FilterKind::Shadows, 90.0),
        (StripeKind::Streaks, Along::Degrees(30.0), FilterKind::Streaks, 30.0),
    ] {
        let (clean, report) = Denoise::new().device("cpu").kind(kind).along(along).run(image)?;
        let is_expected = |one: &Filter| one.kind == expected && (one.degrees.2 - degrees).abs() < 7.0;
        assert!(report.filters().iter().any(is_expected), "{report:?}");
        let mut again = Denoise::new().device("cpu");
        for text in report.treatments() {
            again = again.filter(Filter::treatment(&text)?);
        }
        assert_eq!(again.run(image)?.0.samples::<f32>(), clean.samples());
    }
    assert_fails(Filter::treatment("lines,angle=3"), Status::Argument, "angle");
    Ok(())
}

#[test]
fn clip_keeps_the_result_within_the_range() -> Result<()> {
    let pixels = stripes();
    let image = View::new(&pixels, Layout::new(SIDE, SIDE))?;
    let (clean, _) = vertical().range(1500.0, 2000.0).clip(true).run(image)?;
    assert!(clean.samples::<f32>().unwrap().iter().all(|sample| (1500.0..=2000.0).contains(sample)));
    Ok(())
}
