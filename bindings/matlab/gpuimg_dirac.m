function pattern = gpuimg_dirac(level)
%GPUIMG_DIRAC White noise, for GPUIMG_DENOISE.
%   F = GPUIMG_DIRAC(LEVEL)
pattern = noise_filter('dirac', level, [], [], 0, 0);
end
