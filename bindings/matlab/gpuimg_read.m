function [image, info] = gpuimg_read(source, varargin)
%GPUIMG_READ Reads all pages of files, in their own class.
%   [IMAGE, INFO] = GPUIMG_READ(SOURCE, NAME, VALUE) takes GPUIMG_READER's arguments. Pages are joined along the
%   dimension after their last. INFO has the first page's path, dpi and alpha, the file's stack, and IMAGE's axes.
reader = gpuimg_reader(source, varargin{:});
[first, info] = reader.read(1);
image = repmat(first(:), 1, reader.page_count);
for k = 2:reader.page_count
    page = reader.read(k);
    if ~isequal(size(page), size(first)) || ~isa(page, class(first))
        error('gpuimg:unsupported', ...
              'page %d differs from page 1 in size or class; read such pages one by one with gpuimg_reader', k);
    end
    image(:, k) = page(:);
end
image = reshape(image, [size(first), reader.page_count]);
names = 'yxcz';
info.axes = names([true, true, ndims(first) > 2, reader.page_count > 1]);
info.stack = reader.stack;
end
