function report = gpuimg_tune(varargin)
%GPUIMG_TUNE Measures devices, and saves the profiles by which 'auto' chooses.
%   REPORT = GPUIMG_TUNE(NAME, VALUE) takes Device, by default all, and Progress. REPORT.summary has a line for
%   each device.
report = invoke('tune', varargin{:});
end
