# frozen_string_literal: true

# NVIDIA's toolkit, which Homebrew does not carry.
class CudaToolkitRequirement < Requirement
  fatal true

  def self.nvcc
    which("nvcc", ORIGINAL_PATHS) || which("nvcc", ["/usr/local/cuda/bin", "/opt/cuda/bin"])
  end

  satisfy(build_env: false) { OS.linux? && !self.class.nvcc.nil? }

  def message
    return "--with-cuda works only on Linux. On macOS, use --with-opencl.\n" unless OS.linux?

    <<~EOS
      --with-cuda needs the CUDA toolkit, 11.8 or later, but there is no nvcc on the PATH or in /usr/local/cuda.
      Install the toolkit, or put its bin folder on the PATH.
    EOS
  end
end

# This repository is its own tap, so the source is the commit that the tap has checked out.
class Gpuimg < Formula
  repository = Pathname(__dir__).parent
  header = repository/"include/gpuimg.h"
  # Each commit is a revision, so that `brew upgrade` delivers it. A keg's copy of this file has only the keg's name.
  release, commits = if header.exist?
    [header.read.scan(/^#define GPUIMG_VERSION_\w+ (\d+)/).join("."),
     Utils.popen_read("git", "-C", repository.to_s, "rev-list", "--count", "HEAD")]
  else
    repository.basename.to_s.split("_")
  end

  desc "Stripe removal, Canny edges and OCR on CPU and GPU"
  url "file://#{repository}", using: :git, revision: Utils.git_head(repository, safe: false)
  version release
  license all_of: ["MIT", "Apache-2.0"]
  revision commits.to_i
  head Tap.from_path(__FILE__)&.remote || "file://#{repository}",
       using: :git, branch: Utils.git_branch(repository, safe: false)

  option "with-opencl", "Build the OpenCL module, for GPUs of any make"
  option "with-cuda", "Build the CUDA module (Linux, with the CUDA toolkit installed)"
  option "with-all-languages", "Install all of Tesseract's languages"

  depends_on "cli11" => :build
  depends_on "cmake" => :build
  depends_on "nlohmann-json" => :build
  depends_on "pkgconf" => [:build, :test]
  depends_on "fftw"
  depends_on "fribidi"
  depends_on "giflib"
  depends_on "highway"
  depends_on "jpeg-turbo"
  depends_on "leptonica"
  depends_on "libdeflate"
  depends_on "libheif"
  depends_on "libpng"
  depends_on "libtiff"
  depends_on "openjpeg"
  depends_on "poppler"
  depends_on "pugixml"
  depends_on "qpdf"
  depends_on "tbb"
  depends_on "tesseract"
  depends_on "tesseract-lang" if build.with? "all-languages"
  depends_on "utf8proc"
  depends_on "webp"
  depends_on CudaToolkitRequirement if build.with? "cuda"

  on_macos do
    depends_on macos: :ventura # 13.3 brought to_chars for floats
  end

  # `brew upgrade` reads this file before it recalls the options, so what only the build needs is unconditional.
  on_linux do
    depends_on "opencl-headers" => :build
    depends_on "opencl-icd-loader" if build.with? "opencl"
    depends_on "zlib-ng-compat"
  end

  resource "vkfft" do
    url "https://raw.githubusercontent.com/DTolm/VkFFT/v1.2.26/vkFFT/vkFFT.h"
    version "1.2.26"
    sha256 "134b4259eb0a00ddff661f7e9149596fc311812924504c6cf89ab317ee8f3057"
  end

  def install
    # Homebrew would lower the build's -O3, and add -march=native to code that picks its instructions at run time.
    ENV.O3
    ENV.runtime_cpu_detection
    ENV["HOMEBREW_OPTFLAGS"] = ""

    system "cmake", "-S", ".", "-B", "build", *opencl_args, *cuda_args, *std_cmake_args
    system "cmake", "--build", "build"
    system "cmake", "--install", "build"
    (pkgshare/"test").install Dir["tests/packaging/formula/{check_installation.sh,three_calls.c}"]
  end

  def caveats
    [tesseract_caveats, opencl_caveats, licence_caveats].compact.join("\n")
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/gpuimg --version") unless head?
    modules = %w[cuda opencl].select { |name| build.with? name }
    system "bash", pkgshare/"test/check_installation.sh", bin, lib, *modules
  end

  private

  def opencl_args
    return ["-DGPUIMG_WITH_OPENCL=OFF"] if build.without? "opencl"

    resource("vkfft").stage buildpath/"vkfft"
    args = ["-DGPUIMG_WITH_OPENCL=ON", "-DVKFFT_INCLUDE_DIR=#{buildpath}/vkfft"]
    return args if OS.linux?

    # CMake would prefer any loader that Homebrew has linked, and none of those sees Apple's GPUs.
    framework = "#{MacOS.sdk_path}/System/Library/Frameworks/OpenCL.framework"
    [*args, "-DOpenCL_INCLUDE_DIR=#{framework}", "-DOpenCL_LIBRARY=#{framework}"]
  end

  # Homebrew's compiler wrappers drop -I and -L for folders outside Homebrew, such as the toolkit's.
  def cuda_args
    return ["-DGPUIMG_WITH_CUDA=OFF"] if build.without? "cuda"

    nvcc = CudaToolkitRequirement.nvcc.realpath
    toolkit = nvcc.parent.parent
    %w[HOMEBREW_LIBRARY_PATHS HOMEBREW_RPATH_PATHS].each { |paths| ENV.append_path paths, toolkit/"lib64" }
    ["-DGPUIMG_WITH_CUDA=ON", "-DCUDAToolkit_ROOT=#{toolkit}", "-DCMAKE_CUDA_COMPILER=#{nvcc}",
     "-DCMAKE_CUDA_HOST_COMPILER=#{DevelopmentTools.locate(ENV.cxx)}"]
  end

  def tesseract_caveats
    training = "Homebrew's tesseract includes the training tools, so no option is needed for them.\n"
    return training if build.with? "all-languages"

    "#{training}It reads English. For other languages, run `brew install tesseract-lang`.\n"
  end

  def opencl_caveats
    return if build.without?("opencl") || OS.mac?

    <<~EOS
      Homebrew's OpenCL loader looks for drivers in its own folder. To give it the system's:
        mkdir -p #{etc}/OpenCL/vendors
        ln -s /etc/OpenCL/vendors/*.icd #{etc}/OpenCL/vendors/
      `gpuimg devices` lists what it finds.
    EOS
  end

  def licence_caveats
    "The CPU module links FFTW, so a distribution that includes it falls under the GPL.\n"
  end
end
