function paths = gpuimg_files(source, varargin)
%GPUIMG_FILES The files that GPUIMG_READER would open, in its order.
%   PATHS = GPUIMG_FILES(SOURCE, 'FollowLists', false) replaces folders and lists by what they hold.
[~, paths] = invoke('list_files', source, varargin{:});
end
