function gpuimg_build(prefix)
%GPUIMG_BUILD Compiles the MEX function, once, against an installed gpuimg.
%   GPUIMG_BUILD() asks pkg-config where that is. GPUIMG_BUILD(PREFIX) takes PREFIX/include and PREFIX/lib.
if nargin > 0
    entries = dir(char(prefix));
    if ~isempty(entries)
        prefix = entries(1).folder;  % absolute
    end
    headers = fullfile(char(prefix), 'include');
    libraries = fullfile(char(prefix), 'lib');
else
    headers = installed('includedir');
    libraries = installed('libdir');
end
if ~exist(fullfile(headers, 'gpuimg.h'), 'file')
    error('gpuimg:file', '%s has no gpuimg.h; install the library, and give its prefix', headers);
end

here = fileparts(mfilename('fullpath'));
listing = dir(fullfile(here, 'src', '*.cpp'));
sources = fullfile(here, 'src', {listing.name});
target = fullfile(here, 'private', ['gpuimg_mex.' mexext]);
common = [sources, {['-I' headers], ['-L' libraries], '-lgpuimg'}];
if exist('OCTAVE_VERSION', 'builtin')
    built = [tempname() '.mex'];  % mkoctfile cannot write to a path with spaces
    [output, status] = mkoctfile('--mex', '-std=c++17', ['-Wl,-rpath,' libraries], '-o', built, common{:});
    if status ~= 0
        error('gpuimg:internal', 'the MEX function did not compile\n%s', output);
    end
    movefile(built, target);
else
    mex('CXXFLAGS=$CXXFLAGS -std=c++17', ['LDFLAGS=$LDFLAGS -Wl,-rpath,"' libraries '"'], ...
        '-output', target, common{:});
end
end

function folder = installed(variable)
[status, answer] = system(['pkg-config --variable=' variable ' gpuimg']);
if status ~= 0
    error('gpuimg:file', 'pkg-config does not find gpuimg; install it, and call gpuimg_build(PREFIX)');
end
folder = strrep(strtrim(answer), '\ ', ' ');
end
