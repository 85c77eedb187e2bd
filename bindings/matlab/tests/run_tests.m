function run_tests(varargin)
%RUN_TESTS Runs the named test files of this folder, or all, in Octave. Fails if any test does.
here = fileparts(mfilename('fullpath'));
files = varargin;
if isempty(files)
    files = {dir(fullfile(here, '*.tst')).name};
end
totals = [0 0 0];
for file = files
    [passed, count, ~, ~, skipped, skipped_now] = test(fullfile(here, file{1}), 'quiet', stdout);
    totals += [passed, max(count, 1) - passed, skipped + skipped_now];
end
printf('octave: %d passed, %d failed, %d skipped\n', totals);
exit(totals(2) > 0);
end
