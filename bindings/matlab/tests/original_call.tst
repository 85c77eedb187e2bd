## gpuimg_denoise (u0, psi, nit, beta), on the classic example of a disk.

%!function [u0, psi, clean] = disk (rows, columns)
%!  [x, y] = meshgrid (linspace (-1, 1, columns), linspace (-1, 1, rows));
%!  clean = double (hypot (x, y) <= 0.8);
%!  psi = zeros (rows, columns);
%!  psi(1, 1:20) = 1 / 20;
%!  randn ("state", 1);
%!  u0 = clean + real (ifft2 (fft2 (randn (rows, columns)) .* fft2 (psi)));
%!  psi *= 4;
%!endfunction

## The iterations as docs/internals/solver.md states them. A complex number holds the two differences.
%!function u = plain_solver (u0, psi, nit, beta)
%!  D = @(v) complex (circshift (v, -1, 1) - v, circshift (v, -1, 2) - v);
%!  Dt = @(g) circshift (real (g), 1, 1) - real (g) + circshift (imag (g), 1, 2) - imag (g);
%!  P = abs (fft2 (psi)) .^ 2;
%!  d = @(n) 4 * sin (pi * (0:n-1) / n) .^ 2;
%!  G = beta * P ./ (1 + beta * P .* (d (rows (u0))' + d (columns (u0))));
%!  t = D (u0);
%!  u = u0;
%!  for k = 2:nit
%!    p = t ./ max (1, beta * abs (t));
%!    u = u0 - real (ifft2 (G .* fft2 (Dt (D (u0) + 2 * p - t))));
%!    t = D (u) + p;
%!  endfor
%!endfunction

%!test # the disk comes back
%! [u0, psi, clean] = disk (2048, 2048);
%! snr = @(u) 20 * log10 (norm (clean, "fro") / norm (u - clean, "fro"));
%! assert (snr (u0), 10, 0.5);
%! assert (snr (gpuimg_denoise (single (u0), single (psi), 50, 10)), 32, 1);

%!test # each precision is the plain solver's, on an image that is not square
%! [u0, psi] = disk (75, 96);
%! expected = plain_solver (u0, psi, 50, 7);
%! assert (gpuimg_denoise (u0, psi, 50, 7, "Device", "cpu"), expected, 1e-9);
%! u = gpuimg_denoise (single (u0), single (psi), 50, 7);
%! assert (class (u), "single");
%! assert (double (u), expected, 1e-4 * range (u0(:)));

%!testif ; ! isempty (getenv ("GPUIMG_TEST_DATA"))
%! read = @(name) gpuimg_read (fullfile (getenv ("GPUIMG_TEST_DATA"), "vsnr", name));
%! [u0, psi, original] = deal (read ("disk256_in.tif"), read ("psi_line20.tif"), read ("disk256_out.tif"));
%! for precision = {"single", "double"}
%!   u = gpuimg_denoise (cast (u0, precision{1}), psi, 50, 10);
%!   assert (double (u), double (original), 1e-4 * range (u0(:)));
%! endfor

%!test # arrays on a GPU are gathered, launch sizes are ignored, and the input stays
%! [u0, psi] = disk (40, 48);
%! assert (gpuimg_denoise (gpuArray (u0), gpuArray (psi), 5, 10, 64, 256), gpuimg_denoise (u0, psi(1, 1:20), 5, 10));
%! assert (u0, disk (40, 48));

%!error <too many arguments> gpuimg_denoise (ones (8), ones (8), 1, 2, 3, 4, 5)
%!error <Iterations must be a whole number> gpuimg_denoise (ones (8), ones (8), 2.5, 10)
