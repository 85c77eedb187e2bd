function samples = noise(varargin)
%NOISE Seeded whole numbers from 0 to 255.
rand('state', 1);
samples = floor(256 * rand(varargin{:}));
end
