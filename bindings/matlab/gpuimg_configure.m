function gpuimg_configure(varargin)
%GPUIMG_CONFIGURE Sets what all later calls share.
%   GPUIMG_CONFIGURE(NAME, VALUE) starts afresh: what it does not name gets its default, and the plans, models
%   and buffers that were kept are freed.
%     Device           'auto', 'cpu', 'cuda:0', ...; by default GPUIMG_DEVICE, or else 'auto'
%     Threads          The most CPU threads to use
%     MemoryLimit      Bytes of working memory for one call
%     CacheDir         For device profiles and compiled kernels
%     PixelLimit, PageLimit, NestingLimit
%                      What a file may ask for: a page's pixels, pages, and a PDF's depth
%     ChildTimeLimit   The seconds that rendering a PDF's page may take
%     Log              A function of (LEVEL, MESSAGE), where LEVEL is 'warning' or 'info'
%     Probe            A function of BACKEND ('cuda', 'opencl') that returns '' to let it load, or else why not
invoke('configure', varargin{:});
end
