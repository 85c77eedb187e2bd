#include "io/format.hpp"

#include <array>

#include "core/header_text.hpp"

namespace gpuimg {
namespace {

const std::vector<Format> &formats() {
  using namespace std::string_view_literals;
  static const std::vector<Format> table = {
      {"TIFF",
       {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
       {".tif", ".tiff", ".btf", ".tf8"},
       {.many_pages = true, .mixed_pages = true, .any_samples = true, .spacing = true, .colour_table = true},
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
      {"HEIC, AVIF", {}, {".heic", ".heif", ".hif", ".avif"}, {}, make_heif_decoder, nullptr, is_heif},
      {"GIF", {"GIF87a", "GIF89a"}, {".gif"}, {}, make_gif_decoder},
      {"BMP", {}, {".bmp"}, {}, make_bmp_decoder, nullptr, is_bmp},
      {"PNM", {}, {".pbm", ".pgm", ".ppm", ".pnm", ".pam"}, {}, make_pnm_decoder, nullptr, is_pnm},
      {"NumPy",
       {"\x93NUMPY"},
       {".npy"},
       {.many_pages = true, .any_samples = true},
       make_npy_decoder,
       make_npy_encoder},
      {"MRC",
       {},
       {".mrc", ".mrcs"},
       {.many_pages = true, .any_samples = true, .spacing = true},
       make_mrc_decoder,
       make_mrc_encoder,
       is_mrc},
      {"PDF", {}, {".pdf"}, {}, make_pdf_decoder, nullptr, is_pdf},
  };
  return table;
}

// Images that cannot be read, and the rarer extensions of some that can. In a folder these are pages.
constexpr std::array kOtherImageExtensions = {
    ".3fr",   ".apng", ".arw", ".avifs", ".bpg", ".cr2", ".cr3",  ".crw",   ".czi",  ".dcm", ".dds",  ".dib",
    ".djv",   ".djvu", ".dm3", ".dm4",   ".dng", ".emd", ".emf",  ".eps",   ".exr",  ".fit", ".fits", ".fts",
    ".heics", ".icns", ".ico", ".ims",   ".j2c", ".jb2", ".jbg",  ".jbig2", ".jfif", ".jls", ".jng",  ".jpe",
    ".jpf",   ".jph",  ".jxl", ".jxr",   ".lif", ".lsm", ".mng",  ".nd2",   ".ndpi", ".nef", ".nii",  ".nrrd",
    ".oib",   ".oir",  ".orf", ".pcx",   ".pef", ".pfm", ".pict", ".ps",    ".psb",  ".psd", ".qoi",  ".raf",
    ".ras",   ".raw",  ".rw2", ".scn",   ".ser", ".sgi", ".srw",  ".stk",   ".svg",  ".svs", ".tga",  ".vsi",
    ".wbmp",  ".wdp",  ".wmf", ".x3f",   ".xbm", ".xcf", ".xpm",  ".xps"};

// Empty unless a file starts as an image in a well-known format that cannot be read.
std::string_view unreadable_format(std::string_view head) {
  using namespace std::string_view_literals;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kSignatures = {
      {{"\xff\x0a", "JPEG XL"},
       {"\0\0\0\x0cJXL "sv, "JPEG XL"},
       {"II\xbc\x01", "JPEG XR"},
       {"8BPS", "Photoshop"},
       {"AT&TFORM", "DjVu"},
       {"\x76\x2f\x31\x01", "OpenEXR"},
       {"SIMPLE  =", "FITS"},
       {"gimp xcf", "GIMP"}}};
  constexpr size_t kDicomPreamble = 128;
  for (const auto &[signature, name] : kSignatures) {
    if (head.starts_with(signature)) {
      return name;
    }
  }
  return head.size() > kDicomPreamble && head.substr(kDicomPreamble).starts_with("DICM") ? "DICOM" : "";
}

// MP4, QuickTime, Matroska, WebM, AVI, FLV or MPEG.
bool starts_video(std::string_view head) {
  using namespace std::string_view_literals;
  const auto has = [&](size_t at, std::string_view text) {
    return head.size() >= at && head.substr(at).starts_with(text);
  };
  const std::array brands = {"iso", "mp4", "avc", "qt", "M4V", "3g", "dash"};
  return (has(4, "ftyp") &&
          std::any_of(brands.begin(), brands.end(), [&](const char *brand) { return has(8, brand); })) ||
         has(0, "\x1a\x45\xdf\xa3") || (has(0, "RIFF") && has(8, "AVI ")) || has(0, "FLV\x01") ||
         has(0, "\0\0\x01\xba"sv);
}

}  // namespace

bool names_image(const std::string &path) {
  const std::string lower = lower_case(path);
  return find_format_by_extension(path) != nullptr ||
         std::any_of(kOtherImageExtensions.begin(), kOtherImageExtensions.end(),
                     [&](const char *extension) { return lower.ends_with(extension); });
}

bool starts_image(std::string_view head) {
  return find_format_by_content(head) != nullptr || !unreadable_format(head).empty();
}

bool names_bigtiff(const std::string &path) {
  const std::string lower = lower_case(path);
  return lower.ends_with(".btf") || lower.ends_with(".tf8");
}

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
  if (starts_video(file.read_some(0, kHeadBytes))) {
    fail(GPUIMG_ERROR_FORMAT,
         "is a video. For its edges, run: ffmpeg -i IN -f yuv4mpegpipe - | gpuimg canny - - | ffmpeg -i - "
         "OUT. "
         "For its frames as images: ffmpeg -i IN frame%06d.png");
  }
  if (const std::string_view name = unreadable_format(file.read_some(0, kHeadBytes)); !name.empty()) {
    fail(GPUIMG_ERROR_FORMAT, name, " files cannot be read; convert it to TIFF or PNG");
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
