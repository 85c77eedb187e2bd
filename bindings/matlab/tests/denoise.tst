%!shared stripes, scene, striped
%! stripes = gpuimg_gabor (10, [0.5 100]);
%! [x, y] = meshgrid (1:240, 1:200);
%! scene = 300 + 400 * (hypot (x - 100, y - 90) < 50) + 200 * (hypot (x - 170, y - 130) < 40) + noise (200, 240) / 50;
%! striped = scene + noise (1, 240) / 4;

%!function assert_distinct (image, settings)
%!  results = cellfun (@(one) gpuimg_denoise (image, "Device", "cpu", one{:})(:)', settings, "UniformOutput", false);
%!  assert (rows (unique (vertcat (results{:}), "rows")), numel (settings));
%!endfunction

%!test # x counts columns
%! left = @(u) std ((u - scene)(:)) / std ((striped - scene)(:));
%! assert (left (gpuimg_denoise (striped, stripes)) < 0.3);
%! assert (left (gpuimg_denoise (striped, gpuimg_gabor (10, [100 0.5]))) > 0.9);

%!test # each option reaches the solver
%! others = {{}, {"Iterations", 3}, {"Tolerance", 0.002}, {"Beta", 3}, {"Relaxation", 1}, {"Boundary", "periodic"}, ...
%!           {"Scaling", "none"}, {"Range", [-500 900]}, {"Rms", 2}, {"Precision", "double"}, {"Log", true}};
%! filters = {gpuimg_gabor(10, [0.5 100], 30), gpuimg_gabor(10, [0.5 100], 0, 1), ...
%!            gpuimg_gabor(10, [0.5 100], 0, 1, 40), [stripes, gpuimg_dirac(1)]};
%! assert_distinct (noise (40, 50), [cellfun(@(one) [{"Filters", stripes}, one], others, "UniformOutput", false), ...
%!                                   cellfun(@(one) {"Filters", one}, filters, "UniformOutput", false), ...
%!                                   {{"Psi", ones(9, 1)}, {"NoiseSample", repmat([9 -4 -7 2], 16, 4)}}]);

%!test # each option of a volume does, and three slices are not taken for colour
%! volume = {"Filters", stripes, "Volume", true};
%! turned = @(degrees) {"Filters", gpuimg_gabor3(10, [1 6 3], degrees)};
%! assert_distinct (noise (12, 16, 3), {volume(1:2), volume, [volume(1:2), {"Spacing", [1 1 3]}], {"Psi", ones(3, 1, 2)}, ...
%!                                      turned([0 0 0]), turned([30 0 0]), turned([0 30 0]), turned([0 0 30])});

%!test # any order of axes gives the same samples
%! image = noise (20, 24, 2, 3);
%! turned = gpuimg_denoise (permute (image, [4 2 3 1]), stripes, "Axes", "zxcy", "Device", "cpu");
%! assert (permute (turned, [4 2 3 1]), gpuimg_denoise (image, stripes, "Device", "cpu"), 1e-3);

%!test # the class is kept or chosen, and alpha stays
%! image = int16 (noise (20, 24, 4));
%! exact = gpuimg_denoise (image, stripes, "Class", "single", "Alpha", true);
%! assert (gpuimg_denoise (image, stripes, "alpha", true), int16 (exact));
%! assert (exact(:, :, 4), single (image(:, :, 4)));

%!test # given filters are reported as they were
%! filters = [gpuimg_gabor(3, [1 5], 10, 0.5, 20), gpuimg_gabor3(2, [1 2 3], [4 5 6]), gpuimg_dirac(0.1)];
%! [~, report] = gpuimg_denoise (noise (12, 16, 6), filters, "Boundary", "periodic", "Iterations", 2);
%! assert (report.filters, filters);

%!test # estimated settings repeat the run
%! u = gpuimg_denoise (striped, "Device", "cpu");
%! assert (std ((u - scene)(:)) < 0.5 * std ((striped - scene)(:)));
%! settings = gpuimg_estimate (striped);
%! assert (gpuimg_denoise (striped, settings{:}, "Device", "cpu"), u);

%!test # kind and direction choose a treatment, whose text repeats the run
%! for one = {"lines", "y", "lines"; "shadows", "x", "shadows,degrees=90"; "streaks", 30, "streaks,degrees=30"}'
%!   [u, report] = gpuimg_denoise (striped, "Kind", one{1}, "Along", one{2}, "Device", "cpu");
%!   assert (any (strncmp ({report.filters.kind}, one{3}, numel (one{3}))));
%!   filters = cellfun (@gpuimg_treatment, {report.filters.kind});
%!   assert (filters, report.filters);
%!   assert (gpuimg_denoise (striped, filters, "Device", "cpu"), u);
%! endfor

%!test # the result can be kept within the range
%! u = gpuimg_denoise (striped, stripes, "Range", [400 600], "Clip", true);
%! assert ([min(u(:)), max(u(:))], [400 600]);

%!test # an array that is read in parts has the same estimate
%! part = @(start, count) striped(start(1) + (0:count(1)-1), start(2) + (0:count(2)-1));
%! assert (gpuimg_estimate (part, "Size", size (striped)), gpuimg_estimate (striped), -1e-9);
%! fail ('gpuimg_estimate (part, "Size", size (striped), "Class", "single")', "of the class that Class names");

%!test # a block is as that part of the whole
%! short = gpuimg_gabor (10, [0.5 3]);
%! wide = repmat (striped(1:40, :), 1, 3);
%! [settings, overlap] = gpuimg_estimate (wide, short);
%! block = gpuimg_denoise (wide(:, mod (-overlap(2):199 + overlap(2), 720) + 1), settings{:}, ...
%!                         "Origin", [1, 1 - overlap(2)], "WholeSize", size (wide));
%! assert (block(:, overlap(2) + (1:200)), gpuimg_denoise (wide, short)(:, 1:200), 0.01 * range (wide(:)));

%!test # files are denoised as arrays are, with their noise and a preview
%! [path_of, keeper] = scratch_folder ();
%! stack = single (noise (30, 40, 5));
%! gpuimg_write (path_of ("in.tif"), stack);
%! report = gpuimg_denoise_file (path_of ("in.tif"), path_of ("out.tif"), stripes, "Noise", path_of ("noise.tif"));
%! expected = gpuimg_denoise (stack, stripes, "Preview", path_of ("preview.png"));
%! assert (report.filters, stripes);
%! assert (gpuimg_read (path_of ("out.tif")), expected, 255e-4);
%! assert (gpuimg_read (path_of ("noise.tif")), stack - expected, 255e-4);
%! assert (numel (gpuimg_read (path_of ("preview.png"))) > 3 * 30 * 40);
%! fail ('gpuimg_denoise_file (path_of ("in.tif"), path_of ("out.tif"), "Noise", path_of ("in.tif"))', "would replace");

%!error <no option Iteration; the options are: .* Iterations> gpuimg_denoise (ones (8), "Iteration", 3)
%!error <Beta has no value> gpuimg_denoise (ones (8), "Beta")
%!error <Boundary must be one of 'reflect', 'periodic'> gpuimg_denoise (ones (8), "Boundary", 1)
%!error <Filters\(1\).sigma must be \[x y\]> gpuimg_denoise (ones (8), gpuimg_gabor (1, 2))
%!error <made by gpuimg_gabor> gpuimg_denoise (ones (8), struct ("name", "Gabor"))
%!error <angle> gpuimg_denoise (ones (8), gpuimg_treatment ("lines,angle=3"))
%!error <Along must be one of> gpuimg_denoise (ones (8), "Along", "up")
%!error <real numbers> gpuimg_denoise (1i * ones (8))
%!error <not empty> gpuimg_denoise ([])
%!error <8 to 32 bits> gpuimg_denoise (ones (8, "int64"))
%!error <5 dimensions> gpuimg_denoise (ones (8, 8, 1, 1, 2))
%!error <each once> gpuimg_denoise (ones (8), "Axes", "yy")
%!error <both Origin and WholeSize> gpuimg_denoise (ones (8), "Origin", [1 1])
%!error id=gpuimg:argument gpuimg_denoise (ones (8), stripes, "Beta", NaN)
