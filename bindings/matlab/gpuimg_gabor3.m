function pattern = gpuimg_gabor3(level, sigma, degrees)
%GPUIMG_GABOR3 A pattern that extends through the slices of a volume, such as a curtain, for GPUIMG_DENOISE.
%   F = GPUIMG_GABOR3(LEVEL, [SIGMA_X SIGMA_Y SIGMA_Z], [X Y Z]) is a Gaussian, in voxels, turned by so many
%   degrees about z, then y, then x; by default by none.
if nargin < 3, degrees = [0 0 0]; end
pattern = noise_filter('gabor3', level, sigma, degrees, 0, 0);
end
