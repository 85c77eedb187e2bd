use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use gpuimg::*;

use crate::{assert_fails, empty_folder, PAGE, PAGE_TEXT};

#[test]
fn document_has_every_level_with_boxes_around_the_ink() -> Result<()> {
    let mut page = read(PAGE)?;
    let (document, report) = Ocr::new().run(&page)?;
    assert_eq!(document.text, PAGE_TEXT);
    assert!(!report.text("engine").is_empty());
    assert!(document.elements(Level::Word).map(|word| &word.text).eq(PAGE_TEXT.split_whitespace()));
    assert!(document.pages[0].elements(Level::Line).map(|line| line.children.len()).eq([4, 4]));

    let stride = page.layout().width;
    let pixels = page.samples_mut::<u8>().unwrap();
    for word in document.elements(Level::Word) {
        assert!(word.confidence > 50.0);
        let Rect { left, top, width, height } = word.rect;
        (top..top + height).for_each(|y| pixels[y * stride + left..][..width].fill(255));
    }
    assert!(pixels.iter().all(|pixel| *pixel == 255));
    Ok(())
}

#[test]
fn chosen_pages_arrive_in_order_and_need_not_be_kept() -> Result<()> {
    let (page, mut seen) = (read(PAGE)?, Vec::new());
    let collect = |document: Document| {
        seen.push((document.pages[0].page, document.text));
        Continue(())
    };
    let (kept, _) = Ocr::new().pages("1,3").on_page(collect).keep_pages(false).run_pages([&page; 3])?;
    assert_eq!(seen, [(0, PAGE_TEXT.to_owned()), (2, PAGE_TEXT.to_owned())]);
    assert!(kept.pages.is_empty());
    assert_fails(Ocr::new().on_page(|_| Break(())).run(&page), Status::Cancelled, "cancel");
    Ok(())
}

#[test]
fn failed_page_leaves_the_others_in_the_error() -> Result<()> {
    let mut reader = Reader::builder().open(["absent.png", PAGE])?;
    let mut heard = Vec::new();
    let note = |failed| {
        heard.push(failed);
        Continue(())
    };
    let error = Ocr::new().on_failure(note).run_file(&mut reader).unwrap_err();
    assert_eq!(heard, error.failed_pages());
    assert_eq!(
        (error.status(), error.failed_pages().len(), error.failed_pages()[0].page),
        (Status::Partial, 1, 0)
    );
    let pages = &error.document().unwrap().pages;
    assert!(pages[0].error.as_ref().unwrap().contains("absent.png"));
    assert_eq!((&*pages[1].text, pages[1].source.as_deref()), (PAGE_TEXT, Some(Path::new(PAGE))));
    Ok(())
}

#[test]
fn lines_have_a_shape_and_pages_a_resolution() -> Result<()> {
    let (document, _) = Ocr::new().dpi(200.0).run(&read(PAGE)?)?;
    assert_eq!((document.pages[0].dpi, document.pages[0].shape), ((200.0, 200.0), None));
    let line = document.elements(Level::Line).next().unwrap();
    let LineShape { start, end, x_height, ascent, descent, .. } = line.shape.unwrap();
    assert!((end.0 - start.0 - line.rect.width as f64).abs() < 10.0);
    assert!(start.1.min(end.1) > line.rect.top as f64 + x_height && x_height > ascent.max(descent));
    Ok(())
}

#[test]
fn outputs_go_to_files_and_writers() -> Result<()> {
    let (page, folder, mut hocr) = (read(PAGE)?, empty_folder("outputs"), Vec::new());
    Ocr::new()
        .output(Output::writer(Format::Hocr, &mut hocr).pages(1..2))
        .output(Output::file(Format::Pdf, folder.join("a.pdf")))
        .keep_pages(false)
        .run_pages([&page; 2])?;
    assert_eq!(String::from_utf8(hocr).unwrap().matches(">quick<").count(), 1);
    assert_eq!(Reader::open(folder.join("a.pdf"))?.page_count(), 2);
    assert_fails(
        Ocr::new().output(Output::writer(Format::Tsv, &mut [0; 9][..])).run(&page),
        Status::File,
        "Tsv",
    );
    Ok(())
}

#[test]
fn kept_document_is_laid_out_as_an_output_is() -> Result<()> {
    let (page, mut tsv, mut of_callback) = (read(PAGE)?, Vec::new(), Document::default());
    let keep = |document| {
        of_callback = document;
        Continue(())
    };
    let document = Ocr::new().output(Output::writer(Format::Tsv, &mut tsv)).on_page(keep).run(&page)?.0;
    assert_eq!(document, of_callback);
    assert_fails(document.format(Format::Pdf), Status::Argument, "format");
    assert_fails(of_callback.format(Format::Tsv), Status::Argument, "Output");
    let copy = document.clone();
    drop(document);
    assert_eq!(copy.format(Format::Tsv)?.as_bytes(), tsv);
    Ok(())
}

#[test]
fn languages_are_listed() -> Result<()> {
    assert!(Ocr::new().languages()?.0.contains(&"eng".to_owned()));
    assert!(Ocr::new().tessdata_dir(empty_folder("no_languages")).languages()?.0.is_empty());
    Ok(())
}

#[test]
fn options_reach_the_library() -> Result<()> {
    let page = read(PAGE)?;
    let mut without_q = Ocr::new().engine(Engine::Tesseract).variable("tessedit_char_blacklist", "q");
    let text = without_q.run(&page)?.0.text;
    assert!(text.contains("brown") && !text.contains('q'));
    assert_eq!(Ocr::new().stock_model(true).run(&page)?.1.text("model"), "eng");
    assert_fails(Ocr::new().language("absent").run(&page), Status::Model, "absent");
    assert_fails(Ocr::new().tessdata_dir(empty_folder("models")).run(&page), Status::Model, "models");
    assert_fails(Ocr::new().page_mode(2).run(&page), Status::Argument, "page mode");
    assert_fails(Ocr::new().dpi(0.5).run(&page), Status::Argument, "dpi");
    assert_fails(Ocr::new().keep_pages(false).run(&page), Status::Argument, "on_page");
    Ok(())
}

#[test]
fn tables_have_rows_and_words_know_their_cells() -> Result<()> {
    let path = Path::new(PAGE).with_file_name("table.png");
    let (document, _) = Ocr::new().run_file(&mut Reader::builder().open([&path, &path])?)?;
    let page = &document.pages[1];
    assert!(page.regions.iter().map(|region| region.role).eq([Role::Heading, Role::Table]));
    let table = document.tables().nth(1).unwrap();
    assert_eq!(table.rows()[2], ["Pears", "", "4.25"]);
    let word = page.elements(Level::Word).last().unwrap();
    assert_eq!(
        (word.region, word.role, word.direction),
        (Some(1), Some(Role::Table), Direction::LeftToRight)
    );
    assert_eq!(table.cells[word.cell.unwrap()].text, word.text);
    assert_eq!(word.language.as_deref(), Some("eng"));
    assert!(document.format(Format::Markdown)?.starts_with("# Harvest report"));
    assert!(document.format_page(1, Format::PageXml)?.contains("<TableRegion"));
    assert_fails(document.format(Format::PageXml), Status::Argument, "holds one page");
    Ok(())
}
