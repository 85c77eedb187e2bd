function path = test_file(name)
%TEST_FILE A file that all the bindings' tests share.
path = fullfile(fileparts(mfilename('fullpath')), '..', '..', 'testdata', name);
end
