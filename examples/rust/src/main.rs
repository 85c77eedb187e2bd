//! `sharpest STACK OUT` writes the slice of a focus series that has the strongest edges.

use gpuimg::{Canny, Reader};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let (stack, out) = arguments.next().zip(arguments.next()).ok_or("usage: sharpest STACK OUT")?;
    let mut slices = Reader::builder().grey(true).open([stack])?;

    // The threshold that only a hundredth of the gradients pass grows with the sharpness.
    let mut canny = Canny::new().sigma(1.0).thresholds(0.9, 0.99).quantiles(true);
    let mut best = (f64::MIN, 0);
    for index in 0..slices.page_count() {
        let (_, report) = canny.run(&slices.read(index)?)?;
        let strength = report.number("high").ok_or("there is no threshold in the report")?;
        if strength > best.0 {
            best = (strength, index);
        }
    }
    gpuimg::write(out, &slices.read(best.1)?)?;
    println!("slice {} of {} is the sharpest", best.1 + 1, slices.page_count());
    Ok(())
}
