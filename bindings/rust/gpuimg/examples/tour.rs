//! `tour IMAGE` writes edges.png and clean.png, and prints the image's text.

use gpuimg::{Canny, Denoise, Filter, Ocr};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name an image")?;
    let image = gpuimg::read_grey(path)?;

    let (edges, report) = Canny::new().thresholds(50.0, 150.0).run(&image)?;
    gpuimg::write("edges.png", &edges)?;
    println!("edges found on {}", report.device());

    let (clean, _) = Denoise::new().filter(Filter::gabor(20.0, (3.0, 40.0), 0.0)).run(&image)?;
    gpuimg::write("clean.png", &clean)?;

    let (document, _) = Ocr::new().language("eng").run(&image)?;
    print!("{document}");
    Ok(())
}
