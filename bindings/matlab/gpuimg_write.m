function varargout = gpuimg_write(path, image, varargin)
%GPUIMG_WRITE Writes each slice of an array as a page, in the format of the path's extension.
%   GPUIMG_WRITE(PATH, IMAGE, NAME, VALUE) takes Axes, Alpha, Dpi and JpegQuality. By default the last of 2 or 4
%   channels is opacity. The file appears whole or not at all.
%   BYTES = GPUIMG_WRITE([], IMAGE, 'Format', 'png') gives the file's content instead, as a row of uint8.
[~, bytes] = invoke('write_file', path, image, varargin{:});
varargout = repmat({bytes}, 1, nargout);
end
