function [settings, overlap, report] = gpuimg_estimate(u0, varargin)
%GPUIMG_ESTIMATE Finds what GPUIMG_DENOISE would use for an array, and solves nothing.
%   [SETTINGS, OVERLAP, REPORT] = GPUIMG_ESTIMATE(U0, FILTERS, NAME, VALUE). FILTERS may be left out, and the
%   options are GPUIMG_DENOISE's from Kind to Spacing, Axes, Alpha, Device and Progress.
%
%   GPUIMG_DENOISE(PART, SETTINGS{:}) then treats any slices as it would the whole. REPORT.filters is empty if
%   there are no stripes. A block needs OVERLAP more pixels on each side along each dimension, taken
%   periodically, and its Origin and WholeSize. Where OVERLAP is the whole length, do not cut.
%
%   GPUIMG_ESTIMATE(READ, 'Size', SIZE, 'Class', CLASS) is for an array that is not in memory.
%   READ(START, COUNT) returns a part of it, as H5READ does.
options = with_filters(varargin);
[report, overlap] = invoke('estimate', u0, options{:});
settings = {'Filters', report.filters, 'Range', [report.range_min, report.range_max], 'Rms', report.rms, ...
            'Log', logical(report.log)};
end
