function [names, folder] = gpuimg_languages(varargin)
%GPUIMG_LANGUAGES The names that GPUIMG_OCR's Language takes.
%   [NAMES, FOLDER] = GPUIMG_LANGUAGES('TessdataDir', FOLDER). By default it looks where GPUIMG_OCR would.
report = invoke('languages', varargin{:});
names = regexp(report.languages, '[^+]+', 'match');
folder = report.tessdata_dir;
end
