use std::fs;

use gpuimg::*;

use crate::{assert_fails, bytes, empty_folder, noise, STACK};

fn round_trip<T: Sample + PartialEq + std::fmt::Debug>(convert: fn(u8) -> T) -> Result<()> {
    let path = empty_folder("round_trip").join("stack.tif");
    let samples: Vec<T> = noise(5 * 3 * 4 * 3).into_iter().map(convert).collect();
    let layout = Layout::new(5, 3).channels(4).alpha(true).depth(3).dpi(300.0, 150.0);
    write(&path, View::new(&samples, layout)?)?;
    let image = read(&path)?;
    assert_eq!((image.samples(), image.layout()), (Some(&samples[..]), layout));
    assert_eq!(read_grey(&path)?.layout(), layout.channels(1).alpha(false));
    Ok(())
}

#[test]
fn every_type_comes_back_with_alpha_and_resolution() -> Result<()> {
    round_trip(u8::from)?;
    round_trip(|byte| byte as i8)?;
    round_trip(u16::from)?;
    round_trip(i16::from)?;
    round_trip(u32::from)?;
    round_trip(i32::from)?;
    round_trip(f32::from)?;
    round_trip(f64::from)
}

#[test]
fn file_calls_equal_the_calls_in_memory() -> Result<()> {
    let (folder, context) = (empty_folder("file_calls"), Context::builder().device("cpu").build()?);
    let (source, target, pixels) = (folder.join("in.tif"), folder.join("out.tif"), noise(32 * 24 * 3));
    let stack = View::new(&pixels, Layout::new(32, 24).depth(3))?;
    write(&source, stack)?;
    let mut reader = Reader::builder().context(&context).open([&source])?;

    let (mask, mut points): (Vec<_>, _) = (pixels.iter().map(|pixel| pixel / 32).collect(), Vec::new());
    let canny = Canny::new().sigma(1.0).mask(View::new(&mask, Layout::new(32, 24))?);
    let mut canny = canny.on_points(|frame, of_frame| {
        points.push((frame, of_frame));
        std::ops::ControlFlow::Continue(())
    });
    let mut writer = Writer::create(&target)?;
    canny.run_file(&mut reader, &mut writer)?;
    writer.finish()?;
    assert_eq!(bytes(&read(&target)?), bytes(&canny.run(stack)?.0));
    drop(canny);
    assert!(!points[0].1.is_empty());
    assert_eq!(points[..3], points[3..]);

    let mut denoise = Denoise::new().context(&context).filter(Filter::dirac(1.0));
    let mut writer = Writer::builder().context(&context).page_count(3).create(&target)?;
    denoise.run_file(&mut reader, &mut writer)?;
    writer.finish()?;
    assert_eq!(bytes(&read(&target)?), bytes(&denoise.run(stack)?.0));
    Ok(())
}

#[test]
fn unlike_pages_are_read_one_by_one() -> Result<()> {
    let folder = empty_folder("unlike");
    let paths = [folder.join("a.png"), folder.join("b.png")];
    write(&paths[0], &Image::new(SampleType::U8, Layout::new(4, 4))?)?;
    write(&paths[1], &Image::new(SampleType::U16, Layout::new(4, 4))?)?;
    let mut reader = Reader::builder().open(&paths)?;
    assert_eq!((reader.page_count(), reader.path_of(1), reader.path_of(2)), (2, Some(&*paths[1]), None));
    assert_eq!((reader.source_of(1), reader.source_of(2)), (Some(1), None));
    assert!(reader.read(1)?.samples::<u8>().is_none());
    assert_fails(reader.read_all(), Status::Unsupported, "page 2");
    assert_fails(reader.read(2), Status::Argument, "page");
    Ok(())
}

#[test]
fn folders_and_lists_stand_for_their_files() -> Result<()> {
    let (folder, pixels) = (empty_folder("slices"), noise(4 * 4 * 3));
    write(&folder, View::new(&pixels, Layout::new(4, 4).depth(3))?)?;
    assert_eq!(bytes(&read(&folder)?), pixels);
    let (files, list) = (Reader::builder().list([&folder])?, empty_folder("list").join("list.txt"));
    fs::write(&list, files[2].to_str().unwrap()).unwrap();
    assert_eq!(Reader::builder().follow_lists(true).open([&list])?.path_of(0), Some(&*files[2]));
    assert_fails(Reader::open(&list), Status::Format, "list.txt");
    Ok(())
}

#[test]
fn stacks_axes_and_spacing_are_read_and_can_be_kept() -> Result<()> {
    let (mut reader, path) = (Reader::open(STACK)?, empty_folder("metadata").join("copy.tif"));
    let stack = reader.stack();
    assert_eq!((stack.channels, stack.slices, stack.frames, stack.page(1, 2, 3)), (2, 3, 4, 23));
    assert_eq!((stack.spacing, stack.in_micrometres), ((0.25, 0.5, 2.0), true));
    let mut writer = Writer::create(&path)?;
    writer.copy_metadata(&reader)?;
    writer.write(&reader.read_all()?)?;
    writer.finish()?;
    assert_eq!(Reader::open(path)?.stack(), stack);
    Ok(())
}

#[test]
fn file_beyond_a_limit_is_refused() -> Result<()> {
    for limited in [Context::builder().pixel_limit(5), Context::builder().page_limit(23)] {
        let context = limited.build()?;
        let page = Reader::builder().context(&context).open([STACK]).and_then(|mut reader| reader.read(0));
        assert_fails(page, Status::Limit, "limit");
    }
    Ok(())
}

#[test]
fn unfinished_writer_leaves_nothing() -> Result<()> {
    let folder = empty_folder("unfinished");
    Writer::create(folder.join("a.tif"))?.write(&Image::new(SampleType::U8, Layout::new(4, 4))?)?;
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
    Ok(())
}

#[test]
fn losses_are_warnings_and_bad_files_are_errors() -> Result<()> {
    let path = empty_folder("bad").join("a.jpg");
    assert_fails(read(&path), Status::File, "a.jpg");
    assert_eq!(write(&path, &Image::new(SampleType::U16, Layout::new(4, 4))?)?.warnings().len(), 1);
    fs::write(&path, "this is not an image").unwrap();
    assert_fails(read(&path), Status::Format, "a.jpg");
    assert_fails(read("a\0.png"), Status::Argument, "null character");
    assert_fails(Writer::builder().jpeg_quality(101).create(&path), Status::Argument, "jpeg_quality");
    Ok(())
}

#[test]
fn memory_holds_what_a_file_would() -> Result<()> {
    let (path, mut denoise) =
        (empty_folder("memory").join("a.tif"), Denoise::new().filter(Filter::dirac(1.0)));
    let (mut on_disk, mut in_memory) = (Writer::create(&path)?, Writer::in_memory("tif")?);
    denoise.run_file(&mut Reader::open(STACK)?, &mut on_disk)?;
    let mut reader = Reader::from_bytes(&fs::read(STACK).unwrap())?;
    denoise.run_file(&mut reader, &mut in_memory)?;
    on_disk.finish()?;
    assert_eq!(in_memory.into_bytes()?, fs::read(&path).unwrap());
    assert_fails(Writer::in_memory("tif")?.finish(), Status::Argument, "into_bytes");
    assert_fails(Writer::create(&path)?.into_bytes(), Status::Argument, "in_memory");
    Ok(())
}

#[test]
fn content_is_never_a_list() {
    let reader = Reader::builder().follow_lists(true).open_bytes(STACK.as_bytes(), Some("upload"));
    assert_fails(reader, Status::Format, "upload");
}
