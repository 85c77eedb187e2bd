# Installs the man pages and the shells' completions, as the commands print them.

# install_text(FOLDER NAME TEXT)
function(install_text folder name text)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  string(RANDOM run) # two installations may run at once
  file(WRITE "${scratch_dir}/${run}/${name}" "${text}")
  file(INSTALL "${scratch_dir}/${run}/${name}" DESTINATION "${folder}")
  file(REMOVE_RECURSE "${scratch_dir}/${run}")
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()

# install_output(FOLDER NAME ARGUMENT...)
macro(install_output folder name)
  execute_process(COMMAND "${gpuimg}" ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  install_text("${folder}" "${name}" "${text}")
endmacro()

install_output("${data_dir}/bash-completion/completions" gpuimg completions bash)
install_output("${data_dir}/zsh/site-functions" _gpuimg completions zsh)
install_output("${data_dir}/fish/vendor_completions.d" gpuimg.fish completions fish)

install_output("${man_dir}/man1" gpuimg.1 help --man)
string(REGEX MATCHALL "gpuimg\\\\-[a-z]+\\(1\\)" pages "${text}")
foreach(page IN LISTS pages)
  string(REGEX REPLACE ".*-([a-z]+).*" "\\1" command "${page}")
  install_output("${man_dir}/man1" gpuimg-${command}.1 help ${command} --man)
endforeach()

execute_process(COMMAND "${gpuimg_tesseract}" --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\\" "\\e" text "${text}")
string(REPLACE "-" "\\-" text "${text}")
string(REPLACE "\n" "\n\\&" text "${text}")
install_text("${man_dir}/man1" gpuimg-tesseract.1 ".TH gpuimg-tesseract 1\n.SH NAME
gpuimg-tesseract \\- Stand in for the tesseract command\n.SH DESCRIPTION\n.nf\n${text}\n.fi\n.SH SEE ALSO\ngpuimg-ocr(1)\n")
