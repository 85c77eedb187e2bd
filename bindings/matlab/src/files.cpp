#include "files.hpp"

#include <filesystem>
#include <map>
#include <set>

#include "commands.hpp"
#include "images.hpp"

namespace matlab {
namespace {

gpuimg_reader_options reader_options(bool grey, bool follow_lists) {
  gpuimg_reader_options options;
  gpuimg_reader_options_init(&options, sizeof options);
  options.grey = grey;
  options.follow_lists = follow_lists;
  return options;
}

// The files behind gpuimg_reader and gpuimg_writer objects, by their ids. An id is never reused.
std::map<int64_t, std::shared_ptr<Reader>> readers;
std::map<int64_t, std::shared_ptr<Writer>> writers;
int64_t last_number = 0;

template <class File>
std::shared_ptr<File> find(const std::map<int64_t, std::shared_ptr<File>> &files, const Value &number) {
  const auto found = files.find(number.long_integer());
  if (found == files.end()) {
    refuse(number.name() + " is closed; open a new one");
  }
  return found->second;
}

gpuimg_image pages_to_write(Call &call, const Value &array) {
  const char *axes = call.option("Axes").text();
  gpuimg_image image = page_of(array, axes, call.option("Alpha"));
  const Value dpi = call.option("Dpi");
  const std::vector<double> both = dpi.numbers(dpi.numbers().size() == 1 ? 1 : 2, "one number, or [x y]");
  image.x_dpi = both.front();
  image.y_dpi = both.back();
  return image;
}

mxArray *make_stack(const gpuimg_reader *reader) {
  gpuimg_stack_info info{};
  gpuimg_reader_stack_info(reader, &info, sizeof info);
  const auto real = [](int64_t count) { return static_cast<double>(count); };
  return make_struct(
      {{"channels", make_number(real(info.channels))},
       {"slices", make_number(real(info.slices))},
       {"frames", make_number(real(info.frames))},
       {"steps", make_row({real(info.channel_step), real(info.slice_step), real(info.frame_step)})},
       {"spacing", make_row({info.x_spacing, info.y_spacing, info.z_spacing})},
       {"in_micrometres", mxCreateLogicalScalar(info.has_unit != 0)}});
}

}  // namespace

bool is_content(const Value &source) {
  return source && mxIsUint8(source.array()) && mxGetNumberOfDimensions(source.array()) == 2 &&
         (mxGetM(source.array()) == 1 || mxGetN(source.array()) == 1);
}

Reader::Reader(Call &call, const Value &source, bool grey, bool follow_lists) {
  const gpuimg_reader_options options = reader_options(grey, follow_lists);
  if (is_content(source)) {
    const void *bytes = mxGetData(source.array());
    const size_t count = mxGetNumberOfElements(source.array());
    call.run([&](gpuimg_report *report) {
      return gpuimg_reader_open_memory(context_.get(), bytes, count, nullptr, &options, &reader_.object,
                                       report);
    });
    return;
  }
  const std::vector<const char *> names = source.texts();
  call.run([&](gpuimg_report *report) {
    return gpuimg_reader_open(context_.get(), names.data(), names.size(), &options, &reader_.object, report);
  });
}

void Reader::check_output(const char *path, bool may_be_in_place) const {
  std::error_code error;
  if (path == nullptr || !std::filesystem::exists(path, error)) {
    return;
  }
  std::set<std::filesystem::path> files;
  for (int64_t page = 0; page < page_count(); ++page) {
    files.insert(gpuimg_reader_page_path(get(), page));
  }
  for (const std::filesystem::path &file : files) {
    const bool is_file = std::filesystem::equivalent(path, file, error);
    const bool is_folder =
        std::filesystem::equivalent(path, std::filesystem::absolute(file, error).parent_path(), error);
    if (may_be_in_place ? is_file && files.size() > 1 : is_file || is_folder) {
      refuse(std::string(path) + " would replace the input " + file.string() + "; give it another name");
    }
  }
}

Target target_of(Call &call, const Value &path) {
  const Target target{path.text(), call.option("Format").text(), call.option("JpegQuality").integer()};
  if ((target.path == nullptr) == (target.extension == nullptr)) {
    path.must_be("a file's name, or else [] with a Format such as 'png' for a file in memory");
  }
  return target;
}

Writer::Writer(Call &call, const Target &target, int64_t page_count) {
  gpuimg_writer_options options;
  gpuimg_writer_options_init(&options, sizeof options);
  options.jpeg_quality = target.jpeg_quality != 0 ? target.jpeg_quality : options.jpeg_quality;
  options.page_count = page_count;
  call.run([&](gpuimg_report *report) {
    return target.path != nullptr
               ? gpuimg_writer_open(context_.get(), target.path, &options, &writer_.object, report)
               : gpuimg_writer_open_memory(context_.get(), target.extension, &options, &writer_.object,
                                           report);
  });
}

mxArray *Writer::finish(Call &call) const {
  call.run([&](gpuimg_report *report) { return gpuimg_writer_finish(get(), report); });
  size_t count = 0;
  const void *bytes = gpuimg_writer_bytes(get(), &count);
  return make_bytes(bytes, count);
}

Results list_files(Call &call) {
  const Context context = current_context();
  const std::vector<const char *> names = call.next("paths").texts();
  const gpuimg_reader_options options = reader_options(false, call.option("FollowLists").flag());
  Receiver<gpuimg_file_list> list(gpuimg_file_list_destroy);
  call.run([&](gpuimg_report *report) {
    return gpuimg_file_list_create(context.get(), names.data(), names.size(), &options, &list.object, report);
  });
  std::vector<std::string> paths;
  for (int64_t i = 0; i < gpuimg_file_list_count(list.object); ++i) {
    paths.emplace_back(gpuimg_file_list_path(list.object, i));
  }
  return {make_texts(paths)};
}

Results open_reader(Call &call) {
  const Value source = call.next("source");
  const bool grey = call.option("Grey").flag();
  const auto reader = std::make_shared<Reader>(call, source, grey, call.option("FollowLists").flag());
  readers[++last_number] = reader;
  return {make_number(static_cast<double>(last_number)),
          make_number(static_cast<double>(reader->page_count())), make_stack(reader->get())};
}

Results read_page(Call &call) {
  const auto reader = find(readers, call.next("the reader"));
  const Value number = call.next("the page");
  const int64_t page = number.long_integer() - 1;
  if (page < 0 || page >= reader->page_count()) {
    number.must_be("from 1 to " + std::to_string(reader->page_count()));
  }
  gpuimg_image image;
  call.run([&](gpuimg_report *report) {
    return gpuimg_reader_read(reader->get(), page, &image, sizeof image, report);
  });
  const auto source = static_cast<double>(gpuimg_reader_page_file(reader->get(), page) + 1);
  return {make_page(image), make_struct({{"path", make_text(gpuimg_reader_page_path(reader->get(), page))},
                                         {"source", make_number(source)},
                                         {"dpi", make_row({image.x_dpi, image.y_dpi})},
                                         {"alpha", mxCreateLogicalScalar(image.has_alpha != 0)}})};
}

Results open_writer(Call &call) {
  const Target target = target_of(call, call.next("path"));
  const auto writer = std::make_shared<Writer>(call, target, call.option("PageCount").long_integer());
  writers[++last_number] = writer;
  return {make_number(static_cast<double>(last_number))};
}

Results copy_metadata(Call &call) {
  const auto writer = find(writers, call.next("the writer"));
  const auto reader = find(readers, call.next("the reader"));
  call.run([&](gpuimg_report *report) {
    return gpuimg_writer_copy_metadata(writer->get(), reader->get(), report);
  });
  return {};
}

Results write_pages(Call &call) {
  const auto writer = find(writers, call.next("the writer"));
  const gpuimg_image image = pages_to_write(call, call.next("the image"));
  call.run([&](gpuimg_report *report) { return gpuimg_writer_write(writer->get(), &image, report); });
  return {};
}

Results write_file(Call &call) {
  const Value path = call.next("path");
  const gpuimg_image image = pages_to_write(call, call.next("the image"));
  const Writer writer(call, target_of(call, path), image.depth);
  call.run([&](gpuimg_report *report) { return gpuimg_writer_write(writer.get(), &image, report); });
  return {writer.finish(call)};
}

Results finish_writer(Call &call) {
  const Value number = call.next("the writer");
  const auto writer = find(writers, number);
  writers.erase(number.long_integer());
  return {writer->finish(call)};
}

Results close_file(Call &call) {
  const int64_t number = call.next("the file").long_integer();
  readers.erase(number);
  writers.erase(number);
  return {};
}

void close_all_files() {
  readers.clear();
  writers.clear();
}

}  // namespace matlab
