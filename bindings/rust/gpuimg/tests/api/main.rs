//! The crate as a user sees it; one program, so that it is linked once.

mod buffers;
mod callbacks;
mod canny;
mod denoise;
mod files;
#[cfg(feature = "image")]
mod image_crate;
mod library;
mod ocr;
mod views;

use std::fs;
use std::path::PathBuf;

use gpuimg::{Image, Result, Status};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/page.png");
const STACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/stack.tif");
const PAGE_TEXT: &str = "The quick brown fox\njumps over the dog\n";

fn noise(count: usize) -> Vec<u8> {
    let mut state = 1u32;
    let next = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    };
    (0..count).map(next).collect()
}

fn bytes(image: &Image) -> &[u8] {
    image.samples().unwrap()
}

fn empty_folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, status: Status, words: &str) {
    let error = result.err().expect("it succeeded");
    assert_eq!(error.status(), status, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}
