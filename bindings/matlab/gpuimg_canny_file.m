function varargout = gpuimg_canny_file(source, target, varargin)
%GPUIMG_CANNY_FILE Finds edges in all pages of files, holding only a few of them in memory.
%   [REPORT, POINTS] = GPUIMG_CANNY_FILE(SOURCE, TARGET, LOW, HIGH, NAME, VALUE). SOURCE is as for
%   GPUIMG_READER. After any error TARGET is as it was.
%   [REPORT, POINTS, BYTES] = GPUIMG_CANNY_FILE(SOURCE, [], 'Format', 'png') gives the file's content instead.
%
%   The options are GPUIMG_CANNY's from Sigma to OnPoints, Device, Progress, FollowLists, JpegQuality, and
%   Color, without which colour is read as grey.
[thresholds, options] = split_arguments(varargin, 2);
[report, points, bytes] = invoke('canny_file', source, target, thresholds{:}, nargout > 1, options{:});
results = {report, points, bytes};
varargout = results(1:nargout);
end
