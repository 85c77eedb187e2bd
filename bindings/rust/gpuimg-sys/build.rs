use std::{env, process};

const CURE: &str = "\
This crate only calls the gpuimg library. Install that with Homebrew, or from gpuimg's source with
  cmake -S . -B build && cmake --build build && cmake --install build --prefix PREFIX
If it is installed, add PREFIX/lib/pkgconfig to PKG_CONFIG_PATH.";

fn main() {
    println!("cargo:rerun-if-env-changed=DOCS_RS");
    if env::var_os("DOCS_RS").is_some() {
        return; // documentation and lints link nothing
    }
    if let Err(error) = pkg_config::Config::new().atleast_version(env!("CARGO_PKG_VERSION")).probe("gpuimg") {
        eprintln!("{error}\n{CURE}");
        process::exit(1);
    }
}
