#include "api/files.hpp"

#include "api/boundary.hpp"
#include "api/image.hpp"
#include "io/file_sink.hpp"
#include "io/file_source.hpp"

struct gpuimg_reader {
  gpuimg::FileSource source;
  gpuimg::Image page;
};

struct gpuimg_writer {
  gpuimg::FileSink sink;
};

namespace gpuimg {

const PageSource &source_of(const gpuimg_reader *reader) {
  check_argument(reader != nullptr, "reader is null");
  return reader->source;
}

PageSink &sink_of(gpuimg_writer *writer) {
  check_argument(writer != nullptr, "writer is null");
  return writer->sink;
}

}  // namespace gpuimg

using gpuimg::check_argument;
using gpuimg::guarded;
using gpuimg::Report;

void gpuimg_reader_options_init(gpuimg_reader_options *options, size_t struct_size) {
  gpuimg::write_struct({}, options, struct_size);
}

gpuimg_status gpuimg_reader_open(gpuimg_context *context, const char *const *paths, size_t path_count,
                                 const gpuimg_reader_options *options, gpuimg_reader **reader,
                                 gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    check_argument(reader != nullptr, "reader is null");
    *reader = nullptr;
    check_argument(paths != nullptr && path_count > 0, "paths is null or empty; name at least one file");
    const gpuimg_reader_options given = gpuimg::read_options(options, gpuimg_reader_options_init);
    std::vector<std::string> names;
    for (size_t i = 0; i < path_count; ++i) {
      check_argument(paths[i] != nullptr, "paths[", i, "] is null");
      names.emplace_back(paths[i]);
    }
    *reader = new gpuimg_reader{{names, given.grey != 0, gpuimg::context_of(context).workers()}, {}};
  });
}

int64_t gpuimg_reader_page_count(const gpuimg_reader *reader) {
  return reader != nullptr ? reader->source.count() : 0;
}

int64_t gpuimg_reader_page_file(const gpuimg_reader *reader, int64_t page) {
  return page >= 0 && page < gpuimg_reader_page_count(reader) ? reader->source.file_index(page) : -1;
}

gpuimg_status gpuimg_reader_read(gpuimg_reader *reader, int64_t page, gpuimg_image *image, size_t struct_size,
                                 gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    const gpuimg::PageSource &source = gpuimg::source_of(reader);
    check_argument(image != nullptr, "image is null");
    check_argument(struct_size >= sizeof(gpuimg_image), "struct_size is ", struct_size,
                   "; pass sizeof *image");
    reader->page = {};  // first, so that two pages are never held
    reader->page = source.read(page);
    gpuimg::write_image(reader->page.view(), image, struct_size);
  });
}

void gpuimg_reader_close(gpuimg_reader *reader) {
  delete reader;
}

void gpuimg_writer_options_init(gpuimg_writer_options *options, size_t struct_size) {
  gpuimg::write_struct({.jpeg_quality = 95}, options, struct_size);
}

gpuimg_status gpuimg_writer_open(gpuimg_context * /*context*/, const char *path,
                                 const gpuimg_writer_options *options, gpuimg_writer **writer,
                                 gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    check_argument(writer != nullptr, "writer is null");
    *writer = nullptr;
    check_argument(path != nullptr, "path is null");
    const gpuimg_writer_options given = gpuimg::read_options(options, gpuimg_writer_options_init);
    check_argument(given.jpeg_quality >= 1 && given.jpeg_quality <= 100, "jpeg_quality is ",
                   given.jpeg_quality, "; it must be from 1 to 100");
    check_argument(given.page_count >= 0, "page_count is ", given.page_count, "; use 0 if unknown");
    std::unique_ptr<gpuimg_writer> opened(new gpuimg_writer{{path, {.jpeg_quality = given.jpeg_quality}}});
    opened->sink.expect(given.page_count);
    *writer = opened.release();
  });
}

gpuimg_status gpuimg_writer_write(gpuimg_writer *writer, const gpuimg_image *image, gpuimg_report *report) {
  return guarded(report, [&](Report &target) {
    gpuimg::PageSink &sink = gpuimg::sink_of(writer);
    const gpuimg::View view = gpuimg::read_host_image(image, "image");
    sink.expect(view.depth);
    for (int64_t z = 0; z < view.depth; ++z) {
      sink.write(view.slice(z), target);
    }
  });
}

gpuimg_status gpuimg_writer_finish(gpuimg_writer *writer, gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    check_argument(writer != nullptr, "writer is null");
    writer->sink.finish();
  });
}

void gpuimg_writer_close(gpuimg_writer *writer) {
  delete writer;
}
