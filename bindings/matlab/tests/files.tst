%!test # rows and columns are as imread's
%! assert (gpuimg_read (test_file ("page.png")) > 127, im2double (imread (test_file ("page.png"))) > 0.5);

%!test # every class comes back, under a name with accents
%! [path_of, keeper] = scratch_folder ();
%! for type = {"uint8", "int8", "uint16", "int16", "uint32", "int32", "single", "double"}
%!   image = cast (noise (35, 7, 4, 2) - 100, type{1});
%!   gpuimg_write (path_of ("é.tif"), image, "Dpi", [300 150]);
%!   [again, info] = gpuimg_read (path_of ("é.tif"));
%!   assert (again, image);
%! endfor
%! assert ({info.path, info.dpi, info.alpha, info.axes}, {path_of("é.tif"), [300 150], true, "yxcz"});
%! assert (size (gpuimg_read (path_of ("é.tif"), "Grey", true)), [35 7 2]);

%!test # folders and lists stand for their files
%! [path_of, keeper] = scratch_folder ();
%! stack = uint8 (noise (8, 9, 11));
%! gpuimg_write (path_of ("slices/"), stack);
%! assert (gpuimg_read (path_of ("slices")), stack);
%! paths = gpuimg_files (path_of ("slices"));
%! reader = gpuimg_reader ({path_of("slices"), paths{1}});
%! [~, info] = reader.read (12);
%! assert (info.source, 2);
%! list = fopen (path_of ("list.txt"), "w");
%! fprintf (list, "%s\n", paths{[4 2]});
%! fclose (list);
%! assert (gpuimg_read (path_of ("list.txt"), "FollowLists", true), stack(:, :, [4 2]));

%!test # a stack's axes and spacing are read, and can be kept
%! [path_of, keeper] = scratch_folder ();
%! reader = gpuimg_reader (test_file ("stack.tif"));
%! assert (reader.stack, struct ("channels", 2, "slices", 3, "frames", 4, "steps", [1 2 6], ...
%!                               "spacing", [0.25 0.5 2], "in_micrometres", true));
%! writer = gpuimg_writer (path_of ("copy.tif"), "PageCount", reader.page_count);
%! writer.copy_metadata (reader);
%! for k = 1:reader.page_count
%!   writer.write (reader.read (k));
%! endfor
%! writer.finish ();
%! assert (nthargout (2, @gpuimg_read, path_of ("copy.tif")).stack, reader.stack);
%! fail ("writer.finish ()", "the writer is closed");
%! fail ("reader.read (25)", "from 1 to 24");

%!test # a writer that is dropped leaves nothing
%! [path_of, keeper] = scratch_folder ();
%! writer = gpuimg_writer (path_of ("a.tif"));
%! writer.write (noise (8, 8));
%! clear writer
%! assert (readdir (path_of ("")), {"."; ".."});

%!test # lost depth is a warning, and pages that differ are an error
%! [path_of, keeper] = scratch_folder ();
%! evalc ('gpuimg_write (path_of ("a.jpg"), uint16 (200 * noise (8, 8)), "JpegQuality", 50)');
%! assert (nthargout (2, @lastwarn), "gpuimg:warning");
%! fail ('gpuimg_read ({path_of("a.jpg"), test_file("page.png")})', "page 2 differs");

%!test # memory holds what a file would
%! [path_of, keeper] = scratch_folder ();
%! stack = uint8 (noise (8, 9, 5));
%! gpuimg_write (path_of ("a.tif"), stack);
%! bytes = gpuimg_write ([], stack, "Format", "tif");
%! assert (bytes, uint8 (fileread (path_of ("a.tif"))));
%! assert (gpuimg_read (bytes'), stack);
%! writer = gpuimg_writer ([], "Format", "npy");
%! writer.write (stack);
%! assert (gpuimg_read (writer.finish ()), stack);
%! [~, ~, edges] = gpuimg_canny_file (bytes, [], 200, 500, "Format", "tif");
%! assert (gpuimg_read (edges) > 0, gpuimg_canny (stack, 200, 500));
%! [~, clean] = gpuimg_denoise_file (bytes, [], gpuimg_dirac (1), "Format", "tif");
%! assert (gpuimg_read (clean), gpuimg_denoise (stack, gpuimg_dirac (1)), 1);

%!error id=gpuimg:format gpuimg_read (uint8 (test_file ("page.png")), "FollowLists", true)
%!error <with a Format> gpuimg_write ([], ones (8))
%!error id=gpuimg:file gpuimg_read ("absent.tif")
%!error <null character> gpuimg_read (["a" 0 "b"])
