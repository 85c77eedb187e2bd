function [u, report] = gpuimg_denoise(u0, varargin)
%GPUIMG_DENOISE Removes stripes and other stationary noise.
%   U = GPUIMG_DENOISE(U0) finds the stripes by itself. U has U0's size and class.
%   U = GPUIMG_DENOISE(U0, FILTERS) takes them from GPUIMG_GABOR, GPUIMG_GABOR3, GPUIMG_DIRAC and GPUIMG_TREATMENT.
%
%   U = GPUIMG_DENOISE(U0, PSI, NIT, BETA) is the original VSNR code's call, and gives its result: NIT plain
%   iterations for the kernel PSI, with periodic borders, in U0's precision. That code's two further arguments,
%   the CUDA grid and block sizes, are ignored. A gpuArray is gathered, and U is on the host.
%
%   [U, REPORT] = GPUIMG_DENOISE(..., NAME, VALUE) also tells the device, the times and the filters.
%     Kind               Without FILTERS: there are stripes, and they are 'lines', 'shadows' or 'streaks'
%     Along              Without FILTERS: there are stripes along 'x', 'y' (vertical), 'z', or at so many degrees
%     Clip               true keeps U within U0's range
%     Psi, NoiseSample   The noise as a kernel, or as a picture of the noise alone, instead of FILTERS
%     Iterations         30; with a Tolerance, the most
%     Tolerance          Each slice stops once an iteration changes it by less
%     Beta, Relaxation   10 and 1.8
%     Boundary           'reflect' or 'periodic'
%     Scaling            'range', 'max' or 'none'
%     Range, Rms         [MIN MAX], and the scaled image's root mean square; measured by default
%     Precision          'single' or 'double' arithmetic
%     Log                true for multiplicative stripes
%     Volume, Spacing    true solves in 3-D; so does the size [X Y Z] of a voxel
%     Noise, Preview     Files to write: what was removed, and a picture of it all
%     Origin, WholeSize  U0 is a block of a larger array; see GPUIMG_ESTIMATE
%     Class              Of U
%     Axes, Alpha        Such as 'yxz' for a stack of up to 4 slices; true if the last channel is opacity
%     Device, Progress   'auto', 'cpu', 'cuda:0', ...; a function of (DONE, TOTAL)
%
%   See also GPUIMG_DENOISE_FILE, GPUIMG_ESTIMATE, GPUIMG_CONFIGURE.
[positional, options] = split_arguments(varargin, 5);
if isempty(positional{1}) || isstruct(positional{1})
    options = with_filters(varargin);
else
    if isa(u0, 'gpuArray')
        u0 = gather(u0);
    end
    precision = 'single';
    if isa(u0, 'double')
        precision = 'double';
    end
    options = [{'Psi', positional{1}, 'Iterations', positional{2}, 'Beta', positional{3}, 'Relaxation', 1, ...
                'Boundary', 'periodic', 'Precision', precision}, options];
end
[report, u] = invoke('denoise', u0, options{:});
end
