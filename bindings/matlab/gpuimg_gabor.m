function pattern = gpuimg_gabor(level, sigma, degrees, frequency, phase)
%GPUIMG_GABOR A pattern of stripes, for GPUIMG_DENOISE.
%   F = GPUIMG_GABOR(LEVEL, [SIGMA_X SIGMA_Y], DEGREES) is an elongated Gaussian. X counts columns, so vertical
%   stripes have a small SIGMA_X and a large SIGMA_Y. LEVEL is how much to remove; 1 to 100 is usual. DEGREES,
%   by default 0, turns it from the x axis towards the y axis, which points down.
%
%   F = GPUIMG_GABOR(..., FREQUENCY, PHASE) multiplies it by cos(FREQUENCY * x / SIGMA_X + PHASE degrees).
%
%   Join several filters as [F1, F2].
if nargin < 3, degrees = 0; end
if nargin < 4, frequency = 0; end
if nargin < 5, phase = 0; end
pattern = noise_filter('gabor', level, sigma, degrees, frequency, phase);
end
