# `brew bundle` installs all of these; script/setup installs them by group.

# group: build
brew "cli11"
brew "cmake"
brew "fftw"
brew "fribidi"
brew "giflib"
brew "highway"
brew "jpeg-turbo"
brew "leptonica"
brew "libdeflate"
brew "libheif"
brew "libpng"
brew "libtiff"
brew "ninja"
brew "nlohmann-json"
brew "openjpeg"
brew "pkgconf"
brew "poppler"
brew "pugixml"
brew "qpdf"
brew "tbb"
brew "tesseract"
brew "utf8proc"
brew "webp"

# group: test
brew "cmocka"
brew "python"

# group: bindings
brew "ffmpeg"
brew "go"
brew "octave"
brew "python"
brew "rust"

# group: lint
brew "llvm"
brew "python"
brew "shellcheck"
