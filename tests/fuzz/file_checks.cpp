#include "file_checks.hpp"

#include <cstring>

#include "io/bilevel.hpp"
#include "io/file_sink.hpp"
#include "io/formats/group4.hpp"
#include "io/metadata/orientation.hpp"
#include "io/no_data_pages.hpp"
#include "runtime/thread_pool.hpp"

namespace fuzz {
namespace {

using namespace gpuimg;

constexpr Limits kLimits{.pixels = 1 << 16, .pages = 64, .memory = 1};

Workers &workers() {
  static Workers *const pool = make_thread_pool(1).release();
  return *pool;
}

void check_other_ways(const FileSource &source, int64_t number, const View &page) {
  require(source.shape(number).same_slice_format(page), "the shape is not the page's");
  View band = page;
  band.height = divide_up(page.height, 2);
  const Image rows(band);
  source.read_into(number, page.height / 3, rows.view());
  require(are_same(rows.view(), rows_of(page, page.height / 3, band)), "a band differs from the page");
  if (const std::optional<Bitmap> bitmap = source.read_bitmap(number)) {
    require(are_same(to_image(*bitmap).view(), page), "the bitmap differs from the page");
    require(decode_group4(encode_group4(*bitmap), kLimits).words == bitmap->words, "Group 4 loses pixels");
  }
  std::optional<StoredImage> stored;
  succeeds([&] {
    stored = source.read_stored(number);
    if (stored && stored->codec == StoredImage::Codec::group4) {
      require(
          are_same(make_upright(to_image(decode_group4(*stored, kLimits)), stored->orientation).view(), page),
          "the stored stream differs from the page");
    }
  });
}

// Row by row, as blocks of a mosaic are written. The copy is decoded as the source was.
void check_copy(const FileSource &source, Decoding decoding, const std::vector<Image> &pages,
                const std::string &name) {
  const std::string path = scratch_path(name);
  Report report;
  const bool is_written = succeeds([&] {
    FileSink sink(path, {.jpeg_quality = 90}, workers());
    sink.expect_same_picture();
    sink.inherit(source);
    for (const Image &page : pages) {
      View band = page.view();
      band.height = 1;
      sink.write_rows(rows_of(page.view(), 0, band), page.view().height, report);
      if (band.height = page.view().height - 1; band.height > 0) {
        sink.write_rows(rows_of(page.view(), 1, band), page.view().height, report);
      }
    }
    sink.finish();
  });
  require(is_written || name != "copy.tif", "TIFF holds any pages");
  if (!is_written || !report.warnings.empty()) {
    return;
  }
  const FileSource copy(FileSource({{path}}, false, {}, workers()),
                        [&](int64_t /*page*/) { return decoding; });
  if (name == "copy.npy" || name == "copy.jpg") {  // one cannot tell narrow pages from channels; one is lossy
    return;
  }
  require(copy.count() == source.count(), "the copy has other pages");
  for (int64_t i = 0; i < copy.count(); ++i) {
    require(are_same(copy.read(i).view(), pages[i].view()), "the copy has other pixels");
  }
  std::ignore = copy.stack();
}

// As edges are written: with the file's tags, but without its thumbnail or profile.
void write_as_another_picture(const FileSource &source, const std::vector<Image> &pages,
                              const std::string &name) {
  FileSink sink(scratch_path(name), {.jpeg_quality = 90}, workers());
  sink.inherit(source);
  Report report;
  for (const Image &page : pages) {
    sink.write(page.view(), report);
  }
  sink.finish();
}

// To its own format, as a result of denoising is written.
void check_rewrite(const FileSource &shown) {
  const FileSource source(shown, [](int64_t /*page*/) { return Decoding::stored; });
  const Format &format = *source.format(0);
  std::vector<Image> pages;
  const bool is_read = succeeds([&] {
    for (int64_t i = 0; i < source.count(); ++i) {
      pages.push_back(source.read(i));
    }
  });
  if (is_read && format.make_encoder != nullptr) {
    check_copy(source, Decoding::stored, pages, join("copy", format.extensions[0]));
    succeeds([&] { write_as_another_picture(source, pages, join("edges", format.extensions[0])); });
  }
  if (is_read && source.has_no_data()) {
    std::ignore = NoDataSource(source).read(0);
  }
}

void check_pages(const FileSource &source) {
  const StackInfo stack = source.stack();
  require(stack.channels * stack.slices * stack.frames == source.count() &&
              stack.page(stack.channels - 1, stack.slices - 1, stack.frames - 1) == source.count() - 1,
          "the axes do not cover the pages");
  require(std::isfinite(stack.x_spacing + stack.y_spacing + stack.z_spacing), "a spacing is not finite");
  std::vector<Image> pages;
  for (int64_t i = 0; i < source.count(); ++i) {
    if (succeeds([&] { pages.push_back(source.read(i)); })) {
      check_other_ways(source, i, pages.back().view());
    } else {
      succeeds([&] { std::ignore = source.read_bitmap(i); });
    }
  }
  if (std::ssize(pages) < source.count()) {
    return;
  }
  for (const char *name : {"copy.tif", "copy.mrc", "copy.npy"}) {
    check_copy(source, Decoding::shown, pages, name);
  }
  for (Image &page : pages) {  // with another type, the metadata has to be edited
    View shape = page.view();
    shape.type = shape.type == SampleType::u8 ? SampleType::f32 : SampleType::u8;
    page = Image(shape);
    std::memset(page.view().at(0, 0), 0, shape.slice_bytes());
  }
  check_copy(source, Decoding::shown, pages, "copy.tif");
}

}  // namespace

std::string_view format_of(std::string_view file) {
  const Format *format = find_format_by_content(file.substr(0, kHeadBytes));
  return format != nullptr ? format->name : "";
}

bool succeeds(const std::function<void()> &call) {
  try {
    call();
    return true;
  } catch (...) {
    const Failure failure = current_failure();
    require(failure.status != GPUIMG_ERROR_INTERNAL && failure.status != GPUIMG_ERROR_MEMORY,
            failure.message);
    return false;
  }
}

bool are_same(const View &a, const View &b) {
  return a.same_slice_format(b) && std::memcmp(a.at(0, 0), b.at(0, 0), a.slice_bytes()) == 0;
}

std::unique_ptr<FileSource> open_file(const std::string &path) {
  std::unique_ptr<FileSource> source;
  succeeds([&] {
    source = std::make_unique<FileSource>(std::vector<ListedFile>{{path}}, false, kLimits, workers());
  });
  return source;
}

std::unique_ptr<FileSource> check_file(std::string_view file) {
  std::unique_ptr<FileSource> source = open_file(save("input", file));
  if (source) {
    check_pages(*source);
    check_rewrite(*source);
  }
  return source;
}

}  // namespace fuzz
