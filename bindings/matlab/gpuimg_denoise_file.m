function varargout = gpuimg_denoise_file(source, target, varargin)
%GPUIMG_DENOISE_FILE Removes stripes from all pages of files, holding only a few of them in memory.
%   REPORT = GPUIMG_DENOISE_FILE(SOURCE, TARGET, FILTERS, NAME, VALUE). SOURCE is a file, a folder or cells of
%   them, and FILTERS may be left out. After any error TARGET is as it was.
%
%   The options are GPUIMG_DENOISE's from Psi to Preview, Device, Progress, FollowLists and JpegQuality.
options = with_filters(varargin);
report = invoke('denoise_file', source, target, options{:});
varargout = repmat({report}, 1, nargout);
end
