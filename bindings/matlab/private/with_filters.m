function options = with_filters(given)
%WITH_FILTERS Name-value pairs for arguments that may start with filters.
[positional, options] = split_arguments(given, 1);
options = [{'Filters'}, positional, options];
end
