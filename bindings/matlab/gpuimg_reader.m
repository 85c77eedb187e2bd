classdef gpuimg_reader < handle
    %GPUIMG_READER The pages of files and folders as one sequence, decoded on demand.
    %   READER = GPUIMG_READER(SOURCE, NAME, VALUE) opens a file, a folder, cells of them, or a file's content as a
    %   vector of uint8.
    %     Grey          true: colour becomes luma
    %     FollowLists   true: a text file stands for the files that it names, which may be any that you can read
    %
    %   [IMAGE, INFO] = READER.read(K) gives page K, and its path, dpi, alpha and source: its place among the cells.

    properties (SetAccess = private)
        page_count
        % By ImageJ, OME or MRC metadata: channels, slices, frames, spacing and in_micrometres. Channel C of
        % slice Z in frame T is page 1 + dot(steps, [C Z T] - 1).
        stack
    end
    properties (SetAccess = private, Hidden, Transient)
        id
    end

    methods
        function self = gpuimg_reader(source, varargin)
            [~, self.id, self.page_count, self.stack] = invoke('open_reader', source, varargin{:});
        end

        function [image, info] = read(self, page)
            [~, image, info] = invoke('read_page', self.id, page);
        end

        function delete(self)
            invoke('close_file', self.id);
        end
    end
end
