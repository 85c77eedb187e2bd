#include "api/files.hpp"

#include "api/boundary.hpp"
#include "api/image.hpp"
#include "io/file_source.hpp"
#include "io/folder_sink.hpp"
#include "runtime/fork_guard.hpp"

struct gpuimg_reader {
  gpuimg_reader(std::vector<gpuimg::ListedFile> files, bool grey, const gpuimg::Context &context)
      : shown(std::move(files), grey, context.limits(), context.workers()),
        source(shown, [](int64_t /*page*/) { return gpuimg::Decoding::microscopy; }) {}

  gpuimg::FileSource shown;
  gpuimg::FileSource source;  // what gpuimg_reader_read gives
  gpuimg::Image page;
};

struct gpuimg_writer {
  std::unique_ptr<gpuimg::OutputSink> sink;
  int fork_generation = gpuimg::fork_generation();
};

struct gpuimg_file_list {
  std::vector<gpuimg::ListedFile> files;
};

namespace gpuimg {
namespace {

gpuimg_reader_options read_reader_options(const gpuimg_reader_options *options) {
  const auto given =
      read_options(options, gpuimg_reader_options_init, offsetof(gpuimg_reader_options, follow_lists));
  check_argument(given.reserved == 0, "reserved is ", given.reserved, "; it must be 0");
  return given;
}

std::vector<ListedFile> list_paths(Context &context, const char *const *paths, size_t path_count,
                                   const gpuimg_reader_options &options, bool read_pipes, Report &report) {
  check_argument(paths != nullptr && path_count > 0, "paths is null or empty; name at least one file");
  std::vector<std::string> names;
  for (size_t i = 0; i < path_count; ++i) {
    check_argument(paths[i] != nullptr, "paths[", i, "] is null");
    names.emplace_back(paths[i]);
  }
  return list_files(names, {options.follow_lists != 0, read_pipes, context.limits()}, context.workers(),
                    report);
}

void log_warnings(const Context &context, const Report &report) {
  for (const std::string &warning : report.warnings) {
    context.log(GPUIMG_LOG_WARNING, warning);
  }
}

gpuimg_reader *open_reader(const Context &context, std::vector<ListedFile> files, bool grey, Report &report) {
  auto reader = std::make_unique<gpuimg_reader>(std::move(files), grey, context);
  for (std::string &warning : reader->shown.warnings()) {
    report.warnings.push_back(std::move(warning));
  }
  log_warnings(context, report);
  return reader.release();
}

// `make` gives the sink, for the encoder's settings and the context's threads.
template <class Make>
void open_writer(gpuimg_context *context, const gpuimg_writer_options *options, gpuimg_writer **writer,
                 const Make &make) {
  check_argument(writer != nullptr, "writer is null");
  *writer = nullptr;
  const gpuimg_writer_options given = read_options(options, gpuimg_writer_options_init);
  check_argument(given.jpeg_quality >= 1 && given.jpeg_quality <= 100, "jpeg_quality is ", given.jpeg_quality,
                 "; it must be from 1 to 100");
  check_argument(given.page_count >= 0, "page_count is ", given.page_count, "; use 0 if unknown");
  std::unique_ptr<OutputSink> sink =
      make(EncoderSettings{.jpeg_quality = given.jpeg_quality}, context_of(context).workers());
  sink->expect(given.page_count);
  *writer = new gpuimg_writer{std::move(sink)};
}

bool has_page(const gpuimg_reader *reader, int64_t page) {
  return page >= 0 && page < gpuimg_reader_page_count(reader);
}

}  // namespace

const FileSource &source_of(const gpuimg_reader *reader) {
  check_argument(reader != nullptr, "reader is null");
  return reader->shown;
}

const FileSource &samples_of(const gpuimg_reader *reader) {
  check_argument(reader != nullptr, "reader is null");
  return reader->source;
}

OutputSink &sink_of(gpuimg_writer *writer) {
  check_argument(writer != nullptr, "writer is null");
  return *writer->sink;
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
  return guarded(report, [&](Report &result) {
    check_argument(reader != nullptr, "reader is null");
    *reader = nullptr;
    const gpuimg_reader_options given = gpuimg::read_reader_options(options);
    gpuimg::Context &owner = gpuimg::context_of(context);
    *reader = gpuimg::open_reader(owner, gpuimg::list_paths(owner, paths, path_count, given, true, result),
                                  given.grey != 0, result);
  });
}

gpuimg_status gpuimg_reader_open_memory(gpuimg_context *context, const void *bytes, size_t count,
                                        const char *name, const gpuimg_reader_options *options,
                                        gpuimg_reader **reader, gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    check_argument(reader != nullptr, "reader is null");
    *reader = nullptr;
    check_argument(bytes != nullptr || count == 0, "bytes is null");
    check_argument(count <= PTRDIFF_MAX, "count is ", count, ", which is more than memory holds");
    const gpuimg_reader_options given = gpuimg::read_reader_options(options);
    gpuimg::Context &owner = gpuimg::context_of(context);
    const gpuimg::ListedFile file = gpuimg::list_content(
        name != nullptr ? name : "<memory>", {static_cast<const char *>(bytes), count}, owner.limits());
    *reader = gpuimg::open_reader(owner, {file}, given.grey != 0, result);
  });
}

int64_t gpuimg_reader_page_count(const gpuimg_reader *reader) {
  return reader != nullptr ? reader->source.count() : 0;
}

int64_t gpuimg_reader_page_file(const gpuimg_reader *reader, int64_t page) {
  return gpuimg::has_page(reader, page) ? reader->source.listed(page).argument : -1;
}

const char *gpuimg_reader_page_path(const gpuimg_reader *reader, int64_t page) {
  return gpuimg::has_page(reader, page) ? reader->source.listed(page).path.c_str() : nullptr;
}

gpuimg_status gpuimg_reader_read(gpuimg_reader *reader, int64_t page, gpuimg_image *image, size_t struct_size,
                                 gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    const gpuimg::PageSource &source = gpuimg::samples_of(reader);
    check_argument(image != nullptr, "image is null");
    check_argument(struct_size >= gpuimg::kFirstSize<gpuimg_image>, "struct_size is ", struct_size,
                   "; pass sizeof *image");
    reader->page = {};  // first, so that two pages are never held
    reader->page = source.read(page);
    gpuimg::write_image(reader->page.view(), image, struct_size);
  });
}

void gpuimg_reader_close(gpuimg_reader *reader) {
  delete reader;
}

gpuimg_status gpuimg_reader_stack_info(const gpuimg_reader *reader, gpuimg_stack_info *info,
                                       size_t struct_size) {
  return guarded(nullptr, [&](Report &) {
    check_argument(info != nullptr && struct_size >= gpuimg::kFirstSize<gpuimg_stack_info>,
                   "info is null or too short");
    const gpuimg::StackInfo stack = gpuimg::samples_of(reader).stack();
    gpuimg::write_struct({.has_unit = stack.has_unit ? 1 : 0,
                          .channels = stack.channels,
                          .slices = stack.slices,
                          .frames = stack.frames,
                          .channel_step = stack.channel_step,
                          .slice_step = stack.slice_step,
                          .frame_step = stack.frame_step,
                          .x_spacing = stack.x_spacing,
                          .y_spacing = stack.y_spacing,
                          .z_spacing = stack.z_spacing},
                         info, struct_size);
  });
}

gpuimg_status gpuimg_file_list_create(gpuimg_context *context, const char *const *paths, size_t path_count,
                                      const gpuimg_reader_options *options, gpuimg_file_list **list,
                                      gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    check_argument(list != nullptr, "list is null");
    *list = nullptr;
    auto files = gpuimg::list_paths(gpuimg::context_of(context), paths, path_count,
                                    gpuimg::read_reader_options(options), false, result);
    gpuimg::log_warnings(gpuimg::context_of(context), result);
    *list = new gpuimg_file_list{std::move(files)};
  });
}

int64_t gpuimg_file_list_count(const gpuimg_file_list *list) {
  return list != nullptr ? std::ssize(list->files) : 0;
}

const char *gpuimg_file_list_path(const gpuimg_file_list *list, int64_t index) {
  return index >= 0 && index < gpuimg_file_list_count(list) ? list->files[index].path.c_str() : nullptr;
}

void gpuimg_file_list_destroy(gpuimg_file_list *list) {
  delete list;
}

void gpuimg_writer_options_init(gpuimg_writer_options *options, size_t struct_size) {
  gpuimg::write_struct({.jpeg_quality = 95}, options, struct_size);
}

gpuimg_status gpuimg_writer_open(gpuimg_context *context, const char *path,
                                 const gpuimg_writer_options *options, gpuimg_writer **writer,
                                 gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    gpuimg::open_writer(context, options, writer, [&](const auto &settings, gpuimg::Workers &workers) {
      check_argument(path != nullptr, "path is null");
      return gpuimg::make_sink(path, settings, workers);
    });
  });
}

gpuimg_status gpuimg_writer_open_memory(gpuimg_context *context, const char *extension,
                                        const gpuimg_writer_options *options, gpuimg_writer **writer,
                                        gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    gpuimg::open_writer(context, options, writer, [&](const auto &settings, gpuimg::Workers &workers) {
      check_argument(extension != nullptr, "extension is null");
      return gpuimg::FileSink::in_memory(extension, settings, workers);
    });
  });
}

const void *gpuimg_writer_bytes(const gpuimg_writer *writer, size_t *count) {
  const std::string_view bytes = writer != nullptr ? writer->sink->bytes() : "";
  if (count != nullptr) {
    *count = bytes.size();
  }
  return bytes.empty() ? nullptr : bytes.data();
}

gpuimg_status gpuimg_writer_copy_metadata(gpuimg_writer *writer, const gpuimg_reader *reader,
                                          gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    gpuimg::OutputSink &sink = gpuimg::sink_of(writer);
    sink.expect_same_picture();
    sink.inherit(gpuimg::samples_of(reader));
  });
}

gpuimg_status gpuimg_writer_write(gpuimg_writer *writer, const gpuimg_image *image, gpuimg_report *report) {
  return guarded(report, [&](Report &target) {
    gpuimg::PageSink &sink = gpuimg::sink_of(writer);
    sink.write(gpuimg::read_host_image(image, "image"), target);
  });
}

gpuimg_status gpuimg_writer_finish(gpuimg_writer *writer, gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    check_argument(writer != nullptr, "writer is null");
    writer->sink->finish();
  });
}

void gpuimg_writer_close(gpuimg_writer *writer) {
  // A forked child would else remove what its parent is still writing.
  if (writer != nullptr && writer->fork_generation == gpuimg::fork_generation()) {
    delete writer;
  }
}
