#include "io/format.hpp"

#include <array>

namespace gpuimg {
namespace {

const std::array<Format, 3> &formats() {
  using namespace std::string_view_literals;
  static const std::array<Format, 3> table = {{
      {"TIFF",
       {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
       {".tif", ".tiff"},
       {.many_pages = true, .any_samples = true, .sixteen_bits = true, .alpha = true},
       make_tiff_decoder,
       make_tiff_encoder},
      {"PNG",
       {"\x89PNG"},
       {".png"},
       {.sixteen_bits = true, .alpha = true},
       make_png_decoder,
       make_png_encoder},
      {"JPEG", {"\xff\xd8\xff"}, {".jpg", ".jpeg"}, {}, make_jpeg_decoder, make_jpeg_encoder},
  }};
  return table;
}

}  // namespace

const Format &format_by_content(const InputFile &file) {
  std::array<char, 8> bytes{};
  const std::string_view head(bytes.data(), file.read_at(0, bytes.data(), bytes.size()));
  for (const Format &format : formats()) {
    for (const std::string_view signature : format.signatures) {
      if (head.starts_with(signature)) {
        return format;
      }
    }
  }
  fail(GPUIMG_ERROR_FORMAT,
       head.empty() ? "the file is empty" : "is not a TIFF, PNG or JPEG file; convert it to one of these");
}

const Format &format_by_extension(const std::string &path) {
  std::string lower = path;
  for (char &letter : lower) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  for (const Format &format : formats()) {
    for (const std::string_view extension : format.extensions) {
      if (lower.ends_with(extension)) {
        return format;
      }
    }
  }
  fail(GPUIMG_ERROR_ARGUMENT, "the extension names no format that can be written; use .tif, .png or .jpg");
}

}  // namespace gpuimg
