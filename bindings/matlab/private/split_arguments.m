function [positional, options] = split_arguments(given, most)
%SPLIT_ARGUMENTS Separates up to MOST positional arguments from the name-value pairs. Absent ones become [].
count = find([cellfun(@(value) ischar(value) || isa(value, 'string'), given), true], 1) - 1;
if count > most
    error('gpuimg:argument', 'there are too many arguments; options come in pairs, as in ''Device'', ''cpu''');
end
positional = [given(1:count), cell(1, most - count)];
options = given(count + 1:end);
end
