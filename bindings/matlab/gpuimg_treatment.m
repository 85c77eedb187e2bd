function treatment = gpuimg_treatment(text)
%GPUIMG_TREATMENT One step of an automatic call, as a filter for GPUIMG_DENOISE.
%   F = GPUIMG_TREATMENT('lines,degrees=90,channel=2') takes the text of the flag --treat, and keeps it as F.kind.
%   After an automatic call, REPORT.filters are such treatments.
treatment = noise_filter(char(text), [], [], [], [], []);
end
