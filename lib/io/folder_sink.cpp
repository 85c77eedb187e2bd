#include "io/folder_sink.hpp"

#include <cstdio>
#include <deque>
#include <filesystem>
#include <map>

#include "core/header_text.hpp"
#include "io/files/folder_entries.hpp"
#include "io/no_data_pages.hpp"

namespace gpuimg {
namespace {

namespace fs = std::filesystem;

void check_written(const std::string &path, const std::error_code &error) {
  if (error) {
    fail(GPUIMG_ERROR_FILE, path, ": cannot be written: ",
         error == std::errc::no_such_file_or_directory ? "its folder does not exist" : error.message());
  }
}

// The input's own name, if its format can be written and loses nothing.
std::string output_name(const std::string &input) {
  fs::path name = fs::path(input).filename();
  const Format *format = find_format_by_extension(input);
  if (format != nullptr && format->make_encoder == make_jpeg_encoder) {
    return name.replace_extension(".png").string();
  }
  return name.string() + (format != nullptr && format->make_encoder != nullptr ? "" : ".tif");
}

class FolderSink : public OutputSink {
 public:
  FolderSink(const std::string &path, const EncoderSettings &settings, Workers &workers)
      : OutputSink(path), settings_(settings), workers_(workers) {
    std::error_code error;
    target_ = fs::absolute(path.substr(0, path.find_last_not_of('/') + 1) + "/", error).parent_path();
    check_written(path, error);
    is_new_ = !fs::exists(target_, error);
    // Inside an existing folder, which may be a file system of its own.
    do {
      hidden_ = (is_new_ ? target_.parent_path() : target_) / temporary_name();
    } while (!fs::create_directory(hidden_, error) && (!error || error == std::errc::file_exists));
    check_written(path, error);
  }
  FolderSink(const FolderSink &) = delete;
  FolderSink &operator=(const FolderSink &) = delete;
  ~FolderSink() override { FolderSink::discard(); }

  void expect(int64_t page_count) override {
    check_usable();
    check_argument(files_.empty() || page_count <= files_.back().end - written(), path(),
                   ": there are more pages than in the reader whose metadata was copied");
  }

  void inherit(const PageSource &source) override {
    check_nothing_written();
    files_.clear();
    slices_warning_.clear();
    const FileSource *files = files_of(source);
    prefix_ =
        files != nullptr && !files->listed(0).content ? fs::path(files->path(0)).stem().string() + "_" : "";
    prefix_.erase(0, prefix_.find_first_not_of('.'));
    digits_ = std::max(digits_, static_cast<int>(join(source.count() - 1).size()));
    if (files != nullptr && !is_cut_into_slices(*files)) {
      mirror(*files);
      return;
    }
    const StackInfo stack = source.stack();
    of_each_slice_ = stack.carried ? stack.carried->as_slices(1) : FileMetadata();
    if (files != nullptr) {
      slices_warning_ = inherit_from(*files, 0, heir_of(*files, 0)).warning;
    }
  }

  [[nodiscard]] FileSource samples_of(const FileSource &source) const override {
    return {source, [&](int64_t page) { return decoding_for(source, page, heir_of(source, page)); }};
  }

 private:
  struct File {
    std::string name;
    int64_t first = 0;
    int64_t end = 0;  // the page after its last
  };

  // The pages of one call that go to one file.
  struct Part {
    File file;
    View pages;
    std::unique_ptr<FileSink> sink;
    Report report;
  };

  static bool is_cut_into_slices(const FileSource &source) {
    return source.file_count() == 1 && source.count() > 1;
  }

  [[nodiscard]] std::string slice_name(int64_t page) const {
    return join(prefix_, std::setfill('0'), std::setw(digits_), page, ".tif");
  }

  // Of the output for the file that holds a page.
  [[nodiscard]] std::string name_for(const FileSource &source, int64_t page) const {
    return source.file_count() > 1 ? output_name(source.path(page)) : slice_name(page);
  }

  [[nodiscard]] Heir heir_of(const FileSource &source, int64_t page) const {
    const std::string name = name_for(source, page);
    const bool is_cut = is_cut_into_slices(source);
    return {format_by_extension(name), is_cut ? path() : shown(name), target_ / name, shows_same_picture(),
            !is_cut};
  }

  void mirror(const FileSource &source) {
    const std::vector<int64_t> &first_pages = source.first_pages();
    std::vector<File> files(source.file_count());
    workers_.for_each(std::ssize(files), [&](int64_t i) {
      files[i] = {name_for(source, first_pages[i]), first_pages[i], first_pages[i + 1]};
      if (const Heir heir = heir_of(source, first_pages[i]);
          replaces(heir.destination, source, first_pages[i])) {
        inherit_from(source, first_pages[i], heir);  // so that a loss is refused before any work
      }
    });
    std::map<std::string, int64_t> takers;
    for (size_t i = 0; i < files.size(); ++i) {
      if (const auto [earlier, is_new] = takers.emplace(files[i].name, first_pages[i]); !is_new) {
        fail(GPUIMG_ERROR_ARGUMENT, source.path(earlier->second), " and ", source.path(first_pages[i]),
             " would both be written to ", shown(files[i].name), "; rename one");
      }
    }
    source_ = std::make_unique<FileSource>(source);
    files_ = std::move(files);
  }

  [[nodiscard]] std::string shown(const std::string &name) const {
    return (fs::path(path()) / name).string();
  }

  [[nodiscard]] File file_of(int64_t page) const {
    if (files_.empty()) {
      return {slice_name(page), page, page + 1};
    }
    return *std::partition_point(files_.begin(), files_.end(),
                                 [&](const File &file) { return file.end <= page; });
  }

  [[nodiscard]] std::unique_ptr<FileSink> open(const File &file) const {
    auto sink = std::make_unique<FileSink>(shown(file.name), settings_, workers_,
                                           FileSink::Staging{hidden_ / file.name, target_ / file.name});
    if (shows_same_picture()) {
      sink->expect_same_picture();
    }
    if (files_.empty()) {
      sink->inherit(of_each_slice_);
    } else {
      sink->inherit(source_->metadata(file.first),
                    inherit_from(*source_, file.first, heir_of(*source_, file.first)));
    }
    return sink;
  }

  void open_unless_open(const File &file, std::unique_ptr<FileSink> &sink) const {
    if (!sink) {
      sink = open(file);
    }
  }

  void warn_of_slices(Report &report) {
    if (!slices_warning_.empty()) {
      report.warn_once(std::exchange(slices_warning_, {}));
    }
  }

  void put(const View &pages, Report &report) override {
    warn_of_slices(report);
    const int64_t end = written() + pages.depth;
    std::vector<Part> parts;
    for (int64_t page = written(); page < end; page = parts.back().file.end) {
      File file = file_of(page);
      const View share = pages.slices(page - written(), std::min(file.end, end) - page);
      parts.push_back({std::move(file), share, std::exchange(open_, nullptr), {}});
    }
    workers_.for_each(std::ssize(parts), [&](int64_t i) {
      Part &part = parts[i];
      open_unless_open(part.file, part.sink);
      part.sink->write(part.pages, part.report);
      if (part.file.end <= end) {
        std::exchange(part.sink, nullptr)->finish();
      }
    });
    open_ = std::move(parts.back().sink);
    for (const Part &part : parts) {
      report.warnings.insert(report.warnings.end(), part.report.warnings.begin(), part.report.warnings.end());
    }
  }

  void put_rows(const View &rows, int64_t first_row, const View &page, Report &report) override {
    warn_of_slices(report);
    const File file = file_of(written());
    open_unless_open(file, open_);
    open_->write_rows(rows, page.height, report);
    if (first_row + rows.height == page.height && written() + 1 == file.end) {
      std::exchange(open_, nullptr)->finish();
    }
  }

  void copy_originals(Report &report) override {
    for (const File &file : files_) {
      if (const std::unique_ptr<FileSink> sink = open(file); sink->copy_original(report)) {
        sink->commit();
      }
    }
  }

  void commit() override {
    if (open_) {
      std::exchange(open_, nullptr)->finish();
    }
    std::error_code error;
    if (is_new_) {
      fs::rename(hidden_, target_, error);
      if (!error) {
        return;
      }
    }
    move_one_by_one();
    discard();
  }

  // New names come first: only they need room on the disk, and they can be taken back. Nothing is allocated
  // once a file has moved.
  void move_one_by_one() const {
    struct Move {
      std::string from;
      std::string to;
      bool is_new = false;
    };
    std::deque<Move> moves;
    for (int64_t page = 0; page < written();) {
      const File file = file_of(page);
      Move move{hidden_ / file.name, target_ / file.name};
      std::error_code missing;
      move.is_new = !fs::exists(fs::symlink_status(move.to, missing));
      moves.insert(move.is_new ? moves.begin() : moves.end(), std::move(move));
      page = file.end;
    }
    for (auto move = moves.begin(); move != moves.end(); ++move) {
      if (std::rename(move->from.c_str(), move->to.c_str()) != 0) {
        const std::error_code error(errno, std::generic_category());
        for (auto done = moves.begin(); done != move && done->is_new; ++done) {
          ::unlink(done->to.c_str());
        }
        check_written(shown(fs::path(move->to).filename()), error);
      }
    }
  }

  void discard() override {
    open_.reset();
    for_each_entry(hidden_.c_str(),
                   [](int folder, const dirent &file) { ::unlinkat(folder, file.d_name, 0); });
    ::rmdir(hidden_.c_str());
  }

  EncoderSettings settings_;
  Workers &workers_;
  fs::path target_;
  fs::path hidden_;
  bool is_new_ = false;
  std::vector<File> files_;  // none if each page gets a numbered file
  std::string prefix_;
  int digits_ = 4;
  std::unique_ptr<FileSource> source_;  // of `files_`; a copy, since the reader may be closed first
  FileMetadata of_each_slice_;
  std::string slices_warning_;
  std::unique_ptr<FileSink> open_;  // a file that lacks pages or rows
};

}  // namespace

bool names_folder(const std::string &path) {
  std::error_code ignored;
  return path.ends_with('/') ||
         (find_format_by_extension(path) == nullptr && fs::is_directory(path, ignored));
}

std::unique_ptr<OutputSink> make_folder_sink(const std::string &path, const EncoderSettings &settings,
                                             Workers &workers) {
  return std::make_unique<FolderSink>(path, settings, workers);
}

}  // namespace gpuimg
