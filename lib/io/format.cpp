#include "io/format.hpp"

#include "core/header_text.hpp"

namespace gpuimg {
namespace {

const std::vector<Format> &formats() {
  using namespace std::string_view_literals;
  constexpr Capacity kStack = {.many_pages = true, .any_samples = true};
  static const std::vector<Format> table = {
      {"TIFF",
       {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
       {".tif", ".tiff", ".btf", ".tf8"},
       {.many_pages = true, .mixed_pages = true, .any_samples = true},
       make_tiff_decoder,
       make_tiff_encoder},
      {"PNG",
       {"\x89PNG"},
       {".png"},
       {.sixteen_bits = true, .alpha = true},
       make_png_decoder,
       make_png_encoder},
      {"JPEG", {"\xff\xd8\xff"}, {".jpg", ".jpeg"}, {}, make_jpeg_decoder, make_jpeg_encoder},
      {"JPEG 2000",
       {"\0\0\0\x0cjP  "sv, "\xff\x4f\xff\x51"},
       {".jp2", ".j2k", ".jpx"},
       {},
       make_jpeg2000_decoder},
      {"WebP", {}, {".webp"}, {}, make_webp_decoder, nullptr, is_webp},
      {"BMP", {}, {".bmp"}, {}, make_bmp_decoder, nullptr, is_bmp},
      {"PNM", {}, {".pbm", ".pgm", ".ppm", ".pnm", ".pam"}, {}, make_pnm_decoder, nullptr, is_pnm},
      {"NumPy", {"\x93NUMPY"}, {".npy"}, kStack, make_npy_decoder, make_npy_encoder},
      {"MRC", {}, {".mrc", ".mrcs"}, kStack, make_mrc_decoder, make_mrc_encoder, is_mrc},
      {"PDF", {}, {".pdf"}, {}, make_pdf_decoder, nullptr, is_pdf},
  };
  return table;
}

}  // namespace

const Format *find_format_by_content(std::string_view head) {
  for (const Format &format : formats()) {
    const auto starts_it = [&](std::string_view signature) { return head.starts_with(signature); };
    if (std::any_of(format.signatures.begin(), format.signatures.end(), starts_it) ||
        (format.recognises != nullptr && format.recognises(head))) {
      return &format;
    }
  }
  return nullptr;
}

const Format *find_format_by_extension(const std::string &path) {
  const std::string lower = lower_case(path);
  for (const Format &format : formats()) {
    const auto ends_it = [&](std::string_view extension) { return lower.ends_with(extension); };
    if (std::any_of(format.extensions.begin(), format.extensions.end(), ends_it)) {
      return &format;
    }
  }
  return nullptr;
}

const Format &format_by_content(const InputFile &file) {
  if (const Format *format = find_format_by_content(file.read_some(0, kHeadBytes))) {
    return *format;
  }
  if (file.read_some(0, 9) == "YUV4MPEG2") {
    fail(GPUIMG_ERROR_FORMAT,
         "is Y4M video, not an image; video is written as Y4M, and only by 'gpuimg canny'");
  }
  std::string names;
  for (const Format &format : formats()) {
    names.append(names.empty() ? "" : &format == &formats().back() ? " or " : ", ").append(format.name);
  }
  fail(GPUIMG_ERROR_FORMAT,
       file.size() == 0 ? "the file is empty" : "is not a " + names + " file; convert it to one of these");
}

const Format &format_by_extension(const std::string &path) {
  const Format *format = find_format_by_extension(path);
  check_argument(format != nullptr && format->make_encoder != nullptr,
                 "the extension names no format that can be written; use .tif, .png, .jpg, .npy or .mrc, or "
                 "end a folder's name with /");
  return *format;
}

}  // namespace gpuimg
