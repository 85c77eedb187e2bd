%!function output = in_new_octave (script)
%!  folder = fileparts (which ("gpuimg_denoise"));
%!  [~, output] = system (sprintf ("octave-cli --norc --no-history --path '%s' --eval '%s'", folder, script));
%!  output = strtrim (output);
%!endfunction

%!test # each device gives the same edges
%! image = uint8 (noise (30, 40));
%! devices = gpuimg_devices ();
%! assert (devices(1).id, "cpu");
%! for device = devices'
%!   [edges, report] = gpuimg_canny (image, 200, 500, "Device", device.id);
%!   assert ({edges, report.device}, {gpuimg_canny(image, 200, 500, "Device", "cpu"), device.id});
%! endfor

%!test # limits hold until the next configuration, which a reader outlives
%! keeper = onCleanup (@gpuimg_configure);
%! gpuimg_configure ("Device", "cpu", "Threads", 1, "MemoryLimit", 1000);
%! reader = gpuimg_reader (test_file ("page.png"));
%! fail ("gpuimg_denoise (noise (99, 99), gpuimg_dirac (1))", "limit");
%! gpuimg_configure ("PixelLimit", 100);
%! fail ('gpuimg_read (test_file ("page.png"))', "limit");
%! gpuimg_configure ("PageLimit", 23);
%! fail ('gpuimg_read (test_file ("stack.tif"))', "limit");
%! gpuimg_configure ();
%! clear reader
%! assert (size (gpuimg_read (test_file ("stack.tif")), 3), 24);

%!test # Probe keeps out the backends that a process has not loaded yet
%! output = in_new_octave (['gpuimg_configure ("Probe", @(backend) ["no " backend " today"]); ' ...
%!                          '[devices, unavailable] = gpuimg_devices (); printf ("%s;", devices.id, unavailable.why)']);
%! assert (output, "cpu;no cuda today;no opencl today;");

%!testif ; any (strncmp ({gpuimg_devices().id}, "opencl", 6)) # Log hears that a device is measured
%! [path_of, folder_keeper] = scratch_folder ();
%! keeper = onCleanup (@gpuimg_configure);
%! gpuimg_configure ("CacheDir", path_of ("cache"), "Log", @noted);
%! gpuimg_canny (uint8 (eye (8)), 1, 2, "Device", "opencl:0");
%! assert (noted (){1, 1}, "info");

%!test # tuning saves a profile
%! [path_of, folder_keeper] = scratch_folder ();
%! keeper = onCleanup (@gpuimg_configure);
%! gpuimg_configure ("CacheDir", path_of ("cache"));
%! assert (index (gpuimg_tune ("Device", "cpu").summary, "cpu") > 0);
%! assert (numel (readdir (path_of ("cache"))) > 2);

%!test # progress reaches its total, and may itself call the library
%! gpuimg_denoise (noise (20, 20, 6), gpuimg_dirac (1), "Device", "cpu", ...
%!                 "Progress", @(done, total) noted (done, total, gpuimg_canny (eye (3))));
%! steps = noted ();
%! assert (steps{end, 1}, steps{end, 2});

%!test # a callback's error stops the call and is raised again, and no file is left
%! [path_of, keeper] = scratch_folder ();
%! try
%!   gpuimg_canny_file (test_file ("stack.tif"), path_of ("a.tif"), "Progress", @(~, ~) error ("my:own", "enough"));
%! catch failure
%! end_try_catch
%! assert ({failure.identifier, failure.message}, {"my:own", "enough"});
%! assert (readdir (path_of ("")), {"."; ".."});

%!test # Ctrl-C stops a solve that would take hours, and the next call works
%! script = ['gpuimg_configure ("Device", "cpu"); unwind_protect, ' ...
%!           'system (sprintf ("sleep 1; kill -INT %d", getpid ()), false, "async"); ' ...
%!           'gpuimg_denoise (rand (256), gpuimg_dirac (1), "Iterations", 1e8); ' ...
%!           'unwind_protect_cleanup, printf ("%d edges", nnz (gpuimg_canny ([0 0 9 9], 1, 2))); end_unwind_protect'];
%! assert (in_new_octave (script), "1 edges");

%!assert (regexp (gpuimg_version (), '^\d+\.\d+\.\d+$'), 1)
%!error id=gpuimg:noDevice gpuimg_canny (eye (3), "Device", "cuda:99")
%!error <Progress must be a function handle> gpuimg_canny (eye (3), "Progress", 1)
%!error id=gpuimg:argument gpuimg_configure ("NestingLimit", -1)
%!error id=gpuimg:argument gpuimg_configure ("ChildTimeLimit", -1)
