use gpuimg::*;

use crate::{assert_fails, noise};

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
        Denoise::new(),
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
