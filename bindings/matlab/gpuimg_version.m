function text = gpuimg_version()
%GPUIMG_VERSION The version of the library that is loaded, as 'MAJOR.MINOR.PATCH'.
[~, text] = invoke('version');
end
