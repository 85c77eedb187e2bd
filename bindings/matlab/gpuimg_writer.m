classdef gpuimg_writer < handle
    %GPUIMG_WRITER A file that is written a page at a time, in the format of its extension.
    %   WRITER = GPUIMG_WRITER(PATH, NAME, VALUE). A folder, or a path that ends with /, gets a file for each page.
    %     Format        With [] as PATH: the extension, such as 'tif', of a file in memory
    %     JpegQuality   1 to 100; 95
    %     PageCount     If it is known: a format that cannot hold so many is refused at once
    %
    %   WRITER.copy_metadata(READER), before the first page, keeps that file's axes and spacing.
    %   WRITER.write(IMAGE, NAME, VALUE) adds each slice as a page, and takes Axes, Alpha and Dpi.
    %   WRITER.finish() makes the file appear. Without it, PATH stays as it was.
    %   BYTES = WRITER.finish() gives the content of a file in memory.

    properties (Access = private, Transient)
        id
    end

    methods
        function self = gpuimg_writer(path, varargin)
            [~, self.id] = invoke('open_writer', path, varargin{:});
        end

        function copy_metadata(self, reader)
            invoke('copy_metadata', self.id, reader.id);
        end

        function write(self, image, varargin)
            invoke('write_pages', self.id, image, varargin{:});
        end

        function varargout = finish(self)
            [~, bytes] = invoke('finish_writer', self.id);
            varargout = repmat({bytes}, 1, nargout);
        end

        function delete(self)
            invoke('close_file', self.id);
        end
    end
end
