function entries = noted(varargin)
%NOTED As a callback, notes its arguments. Without any, returns the notes, a row for each call, and forgets them.
persistent notes
if nargin > 0
    notes = [notes; varargin];
else
    entries = notes;
    notes = {};
end
end
