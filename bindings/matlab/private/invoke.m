function [report, varargout] = invoke(command, varargin)
%INVOKE Runs a command of the MEX function, and raises its warnings and its error.
inputs = cellfun(@plain, varargin, 'UniformOutput', false);
varargout = cell(1, max(nargout - 1, 0));
[outcome, varargout{:}] = gpuimg_mex(@guard, command, inputs{:});
for k = 1:numel(outcome.warnings)
    warning('gpuimg:warning', '%s', outcome.warnings{k});
end
if ~isempty(outcome.exception)
    rethrow(outcome.exception);
elseif outcome.status ~= 0
    names = {'argument', 'unsupported', 'noDevice', 'device', 'memory', 'file', 'format', 'model', 'limit', ...
             'cancelled', 'partial', 'internal'};
    error(['gpuimg:' names{min(outcome.status, end)}], '%s', outcome.message);
end
for k = 1:numel(outcome.failures)
    warning('gpuimg:partial', '%s', outcome.failures{k});
end
report = jsondecode(outcome.json);
if strncmp(command, 'denoise', 7) || strcmp(command, 'estimate')
    report.filters = outcome.filters.';
end
if isfield(report, 'failed_pages')
    for k = 1:numel(report.failed_pages)
        report.failed_pages(k).page = report.failed_pages(k).page + 1;
    end
end
end

function value = plain(value)
% Converts a value to host memory, and to a class that the MEX function reads.
if isa(value, 'gpuArray')
    value = gather(value);
end
if isa(value, 'string')
    value = convertStringsToChars(value);
elseif iscell(value)
    value = cellfun(@plain, value, 'UniformOutput', false);
elseif isstruct(value)
    for name = fieldnames(value).'
        for k = 1:numel(value)
            value(k).(name{1}) = plain(value(k).(name{1}));
        end
    end
elseif islogical(value)
    value = 255 * uint8(full(value));
elseif issparse(value)
    value = full(value);
end
end

function [exception, result] = guard(result_count, callback, varargin)
% Calls a user's function for the MEX function. Without one, it only lets the interpreter notice Ctrl-C.
exception = [];
result = [];
try
    if nargin > 1 && result_count > 0
        result = plain(callback(varargin{:}));
    elseif nargin > 1
        callback(varargin{:});
    end
catch caught
    exception = struct('message', caught.message, 'identifier', caught.identifier, 'stack', {caught.stack});
end
end
