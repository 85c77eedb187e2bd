# What the wheel holds besides an installation, and the packages that CPack makes.

if(SKBUILD)
  file(GLOB folders /usr/share/tesseract-ocr/*/tessdata /usr/share/tessdata /opt/homebrew/share/tessdata
    /usr/local/share/tessdata)
  find_file(GPUIMG_ENGLISH eng.traineddata HINTS ENV TESSDATA_PREFIX PATHS ${folders} REQUIRED
    DOC "The English that the wheel brings")
  file(REAL_PATH ${GPUIMG_ENGLISH} english)
  install(FILES ${english} DESTINATION ${CMAKE_INSTALL_DATADIR}/gpuimg/tessdata RENAME eng.traineddata)
  foreach(command gpuimg gpuimg-tesseract)
    install(PROGRAMS cli/start_from_wheel.sh DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME ${command})
  endforeach()
  return()
endif()

install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME gpuimg-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The gpuimg authors" CACHE STRING "The maintainer that the .deb names")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A library with a C ABI, and its commands. They run on the fastest device present.")
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_NAME gpuimg)
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_DEPENDS "poppler-utils, tesseract-ocr-eng")
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_SUGGESTS "gpuimg-cuda, opencl-icd")
# CPack would make these too, but with a warning for each module.
set(control ${PROJECT_BINARY_DIR}/debian)
file(WRITE ${control}/shlibs "libgpuimg ${PROJECT_VERSION_MAJOR} gpuimg (>= ${PROJECT_VERSION})\n")
file(WRITE ${control}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_CONTROL_EXTRA ${control}/shlibs ${control}/triggers)

# cuFFT is in Debian's packages, in NVIDIA's or in none, so it is only recommended.
if(TARGET gpuimg_cuda)
  find_package(CUDAToolkit)
  file(REAL_PATH ${CUDA_cufft_LIBRARY} cufft)
  string(REGEX REPLACE ".*\\.so\\.([0-9]+).*" "libcufft\\1" cufft ${cufft})
  set(CPACK_DEBIAN_CUDA_DESCRIPTION "The module for NVIDIA cards. It needs their driver and cuFFT.")
  set(CPACK_DEBIAN_CUDA_PACKAGE_DEPENDS "gpuimg (= ${PROJECT_VERSION})")
  set(CPACK_DEBIAN_CUDA_PACKAGE_RECOMMENDS "libcufft-${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR} | ${cufft}")
endif()
include(CPack)
