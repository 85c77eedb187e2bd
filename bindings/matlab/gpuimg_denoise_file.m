function varargout = gpuimg_denoise_file(source, target, varargin)
%GPUIMG_DENOISE_FILE Removes stripes from all pages of files, holding only a few of them in memory.
%   REPORT = GPUIMG_DENOISE_FILE(SOURCE, TARGET, FILTERS, NAME, VALUE). SOURCE is as for GPUIMG_READER, and
%   FILTERS may be left out. After any error TARGET is as it was.
%   [REPORT, BYTES] = GPUIMG_DENOISE_FILE(SOURCE, [], 'Format', 'tif') gives the file's content instead.
%
%   The options are GPUIMG_DENOISE's from Kind to Preview, Device, Progress, FollowLists and JpegQuality.
options = with_filters(varargin);
[report, bytes] = invoke('denoise_file', source, target, options{:});
results = {report, bytes};
varargout = results(1:nargout);
end
