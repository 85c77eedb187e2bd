function varargout = gpuimg_canny_file(source, target, varargin)
%GPUIMG_CANNY_FILE Finds edges in all pages of files, holding only a few of them in memory.
%   [REPORT, POINTS] = GPUIMG_CANNY_FILE(SOURCE, TARGET, LOW, HIGH, NAME, VALUE). SOURCE is a file, a folder or
%   cells of them. After any error TARGET is as it was.
%
%   The options are GPUIMG_CANNY's from Sigma to OnPoints, Device, Progress, FollowLists, JpegQuality, and
%   Color, without which colour is read as grey.
[thresholds, options] = split_arguments(varargin, 2);
[report, points] = invoke('canny_file', source, target, thresholds{:}, nargout > 1, options{:});
results = {report, points};
varargout = results(1:nargout);
end
