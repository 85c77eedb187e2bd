%!shared file, page
%! file = test_file ("page.png");
%! page = gpuimg_read (file);

%!test # an array reads as its file, and the words' boxes cover the ink
%! [text, document, report] = gpuimg_ocr (page);
%! assert (index (text, "quick brown fox") > 0);
%! assert (gpuimg_ocr (file), text);
%! assert (gpuimg_ocr (uint8 (fileread (file))), text);
%! assert (document.words.text', strsplit (strtrim (text), {" ", "\n"}));
%! assert (document.pages.box, [1, 1, columns(page), rows(page)]);
%! assert (document.words.parent([1, end])', [1, numel(document.lines.text)]);
%! assert (all (document.words.confidence > 50) && ! isempty (report.engine));
%! for box = document.words.box'
%!   page(box(2) + (0:box(4)-1), box(1) + (0:box(3)-1)) = 255;
%! endfor
%! assert (min (page(:)) > 64);
%! page = gpuimg_read (file);

%!test # a table is a cell array, and its words know their cells
%! [~, document] = gpuimg_ocr (repmat ({test_file("table.png")}, 1, 2), "Format", {"md", "page"});
%! assert (document.regions.role', {"heading", "table", "heading", "table"});
%! assert (document.tables(2).rows([1 4], :), {"Fruit", "Boxes", "Price"; "Plums", "75", "2.80"});
%! assert (document.cells.place(document.words.cell(end), :), [4 3]);
%! assert ({document.words.language{1}, document.lines.direction{1}, document.blocks.role{1}}, {"eng", "ltr", "heading"});
%! assert (index (document.md, "| Pears |  | 4.25 |") > 0 && index (document.page{2}, "<TableRegion") > 0);

%!test # a baseline runs along the lower part of its line
%! [~, document] = gpuimg_ocr (page > 127);
%! [box, baseline] = deal (document.lines.box(1, :), document.lines.baseline(1, :));
%! assert (baseline([1 3]), box(1) + [0, box(3)], box(4));
%! assert (baseline([2 4]), box(2) + [0.8 0.8] * box(4), 0.25 * box(4));
%! assert (document.lines.x_height(1), 0.5 * box(4), 0.25 * box(4));

%!test # chosen pages arrive in order
%! gpuimg_ocr ({page, 0 * page + 255, page}, "Pages", 2:3, "OnPage", @noted);
%! pages = [noted(){:}];
%! assert (arrayfun (@(one) one.pages.page, pages), [2 3]);
%! assert (arrayfun (@(one) isempty (one.words.text), pages), [true false]);

%!test # the tuned network can be turned off
%! [~, ~, report] = gpuimg_ocr (page, "StockModel", true);
%! assert (report.model, "eng");

%!test # Tesseract gets its variables
%! text = gpuimg_ocr (page, "Engine", "tesseract", "Psm", 6, "Dpi", 300, "Variables", {"tessedit_char_blacklist=q"});
%! assert (index (text, "brown") > 0 && ! any (text == "q"));

%!test # files, functions and fields get the same formats
%! [path_of, keeper] = scratch_folder ();
%! gpuimg_ocr (file, "Output", path_of ("a"), "Format", {"hocr", "alto", "pdf"}, "Preview", path_of ("a.png"), ...
%!             "Outputs", struct ("format", "tsv", "target", @noted, "pages", 1));
%! [~, document] = gpuimg_ocr (file, "Format", {"hocr", "alto", "tsv"});
%! assert ({fileread(path_of ("a.hocr")), fileread(path_of ("a.xml")), char([noted(){:}])}, ...
%!         {document.hocr, document.alto, document.tsv});
%! assert (index (document.tsv, "quick") > 0 && strncmp (fileread (path_of ("a.pdf")), "%PDF", 4));
%! assert (size (gpuimg_read (path_of ("a.png"))), [size(page), 3]);

%!test # an output with a format's extension names that file, and none replaces its input
%! [path_of, keeper] = scratch_folder ();
%! gpuimg_ocr (file, "Output", path_of ("a.pdf"));
%! gpuimg_ocr (path_of ("a.pdf"), "Output", path_of ("a.pdf"), "Format", {"pdf", "txt"}, "Redo", true);
%! assert (readdir (path_of ("")), {"."; ".."; "a.pdf"; "a.txt"});
%! assert (index (fileread (path_of ("a.txt")), "quick") > 0);
%! fail ('gpuimg_ocr ({file, path_of("a.pdf")}, "Output", path_of ("a.pdf"))', "would replace the input");

%!test # a bad file costs only its page
%! evalc ('[text, document, report] = gpuimg_ocr ({file, "absent.png"}, "OnFailure", @noted);');
%! assert (noted (), {2, report.failed_pages.message});
%! assert (nthargout (2, @lastwarn), "gpuimg:partial");
%! assert (index (text, "quick") > 0 && index (document.pages.error{2}, "absent.png") > 0);
%! assert (report.failed_pages.page, 2);

%!test # languages are listed
%! [names, folder] = gpuimg_languages ();
%! assert (any (strcmp (names, "eng")) && exist (fullfile (folder, "eng.traineddata"), "file"));

%!error id=gpuimg:model gpuimg_ocr (page, "Language", "absent")
%!error <no such folder> gpuimg_ocr (page, "TessdataDir", "/no such folder")
%!error <unless Output is given> gpuimg_ocr (page, "Format", "pdf")
%!error <a run of pages> gpuimg_ocr (page, "Outputs", struct ("target", "a.txt", "pages", [1 3]))
%!error <source\{2\} must be> gpuimg_ocr ({page, file})
