function [path_of, keeper] = scratch_folder()
%SCRATCH_FOLDER PATH_OF(NAME) is a path in a new folder, which is removed when KEEPER goes.
folder = tempname();
mkdir(folder);
path_of = @(name) [folder '/' name];
keeper = onCleanup(@() remove(folder));
end

function remove(folder)
confirm_recursive_rmdir(false, 'local');
rmdir(folder, 's');
end
