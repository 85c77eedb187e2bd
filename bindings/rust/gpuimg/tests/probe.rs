//! A program of its own, because a backend that the process has loaded is not probed again.

use gpuimg::*;

#[test]
fn probe_keeps_backends_out() -> Result<()> {
    let probe =
        |backend: &str| if backend == "cuda" { panic!("ours") } else { Some(format!("no {backend}")) };
    let listed = Context::builder().probe(probe).build()?.devices()?;
    let reasons: Vec<_> = listed.unavailable.iter().map(|missing| missing.why.as_str()).collect();
    assert_eq!((listed.available.len(), reasons), (1, vec!["the probe panicked", "no opencl"]));
    Ok(())
}
