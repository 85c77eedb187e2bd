%!shared step
%! step = uint8 ([zeros(20, 12), 200 * ones(20, 18)]);

%!test # a step gives one column, and points between the two
%! [edges, report, points] = gpuimg_canny (step, 50, 150, "Device", "cpu");
%! assert (edges, repmat ((1:30) == 12, 20, 1));
%! assert (points, [repmat(12.5, 20, 1), (1:20)', repmat([0 800 1], 20, 1)], 1e-6);
%! assert (report.device, "cpu");
%! assert (gpuimg_canny (step > 0, 50, 150), edges);
%! assert (gpuimg_canny (sparse (double (step)), 50, 150), edges);

%!test # columns in memory give the edges of a file's rows
%! [path_of, keeper] = scratch_folder ();
%! movie = uint8 (noise (33, 47, 3, 2));
%! gpuimg_write (path_of ("in.tif"), movie);
%! [edges, ~, points] = gpuimg_canny (movie, 200, 700);
%! [~, of_file] = gpuimg_canny_file (path_of ("in.tif"), path_of ("out.tif"), 200, 700, "Color", true);
%! assert (gpuimg_read (path_of ("out.tif")), 255 * uint8 (edges));
%! assert (of_file, points);
%! assert (accumarray (points(:, 5), 1), squeeze (sum (sum (edges))));

%!test # each option changes the edges
%! image = uint8 (noise (40, 50, 2));
%! settings = {{}, {"Sigma", 1}, {"Aperture", 5}, {"Aperture", "scharr"}, {"L2", true}, {"Gradients", true}, ...
%!             {"Mask", noise(40, 50) > 99}, {"Alpha", true}};
%! results = cellfun (@(one) gpuimg_canny (image, 200, 300, one{:})(:)', settings, "UniformOutput", false);
%! assert (rows (unique (vertcat (results{:}), "rows")), numel (settings));

%!test # chosen thresholds are reported
%! for given = {{}, {0.7, 0.9, "Quantiles", true}}
%!   [edges, report] = gpuimg_canny (noise (40, 50), given{1}{:});
%!   assert (any (edges(:)));
%!   assert (gpuimg_canny (noise (40, 50), report.low, report.high), edges);
%! endfor

%!test # points arrive frame by frame
%! gpuimg_canny (cat (3, step, 0 * step), 50, 150, "Axes", "yxz", "OnPoints", @noted);
%! frames = noted ();
%! assert ([frames{:, 1}; cellfun(@rows, frames(:, 2))'], [1 2; 20 0]);

%!error <both thresholds> gpuimg_canny (step, 50)
%!error <Aperture must be one of 'scharr'> gpuimg_canny (step, "Aperture", "sobel")
%!error id=gpuimg:argument gpuimg_canny (step, "Mask", true (3))
