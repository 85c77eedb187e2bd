function [edges, report, points] = gpuimg_canny(image, varargin)
%GPUIMG_CANNY Finds edges.
%   EDGES = GPUIMG_CANNY(IMAGE, LOW, HIGH) is a logical array without the channels' dimension. The thresholds
%   are on the gradient's length, in the samples' units, as OpenCV's are; without them each frame gets its own.
%
%   [EDGES, REPORT, POINTS] = GPUIMG_CANNY(..., NAME, VALUE). POINTS has a row [X Y DEGREES STRENGTH FRAME] for
%   each edge pixel, with the edge's sub-pixel place. The top left pixel's centre is (1, 1).
%     Sigma              Of a Gaussian blur before the gradients
%     Aperture           3, 5, 7 or 'scharr'
%     L2                 true measures gradients by Euclidean length
%     Quantiles          true: LOW and HIGH are shares of each frame's gradient lengths, from 0 to 1
%     Gradients          true: the two channels are gx and gy
%     Mask               Edges lie, and join, only where this logical or uint8 matrix is not 0
%     OnPoints           A function of (FRAME, POINTS)
%     Axes, Alpha        Such as 'yxz' for a stack of up to 4 frames; true if the last channel is opacity
%     Device, Progress   'auto', 'cpu', 'cuda:0', ...; a function of (DONE, TOTAL)
%
%   See also GPUIMG_CANNY_FILE, GPUIMG_CONFIGURE.
[thresholds, options] = split_arguments(varargin, 2);
[report, edges, points] = invoke('canny', image, thresholds{:}, nargout > 2, options{:});
edges = logical(edges);
end
