#include "io/file_list.hpp"

#include <atomic>
#include <filesystem>
#include <mutex>
#include <set>

#include "core/byte_order.hpp"
#include "io/files/folder_entries.hpp"
#include "io/files/natural_order.hpp"
#include "io/files/pipe_input.hpp"
#include "io/files/text_file.hpp"
#include "io/format.hpp"

namespace gpuimg {
namespace {

namespace fs = std::filesystem;

fs::file_type type_of(const fs::path &path) {
  std::error_code ignored;
  return fs::status(path, ignored).type();
}

class Lister {
 public:
  explicit Lister(const ListSettings &settings) : settings_(settings) {}

  [[nodiscard]] const std::set<std::string> &warnings() const { return warnings_; }

  // Nothing for a pipe.
  std::vector<ListedFile> list_unless_pipe(const std::string &name) {
    const fs::file_type type = name == "-" ? fs::file_type::fifo : type_of(name);
    if (type == fs::file_type::fifo) {
      return {};
    }
    if (type == fs::file_type::directory) {
      return list_folder(name);
    }
    if (type != fs::file_type::regular || !settings_.follow_lists ||
        find_format_by_extension(name) != nullptr) {
      return {{name}};
    }
    return or_failure(name, [&] { return list_or_itself({name}, InputFile(name, settings_.limits)); });
  }

  std::vector<ListedFile> list_pipe(const std::string &name) {
    if (!settings_.read_pipes) {
      return {{name}};
    }
    const std::string shown = name == "-" ? "standard input" : name;
    return or_failure(shown, [&] {
      const InputFile copy = read_pipe(name, settings_.limits, [&](std::string_view head) {
        return find_format_by_content(head) != nullptr || is_list(head, shown);
      });
      return list_or_itself({.path = shown, .content = copy}, copy);
    });
  }

 private:
  // A name that cannot be opened becomes one failed file, and the others are still listed.
  template <class Call>
  static std::vector<ListedFile> or_failure(const std::string &name, const Call &call) {
    try {
      return call();
    } catch (...) {
      const Failure failure = current_failure();
      if (failure.status != GPUIMG_ERROR_FILE) {
        fail(failure.status, name, ": ", failure.message);
      }
      return {{.path = name, .failure = failure}};
    }
  }

  void count_file() { settings_.limits.check_pages(++count_); }

  // A file with an image's extension counts whatever it holds: a damaged slice must not go unnoticed. So does
  // an image in a format that cannot be read.
  [[nodiscard]] bool is_image(const std::string &path, fs::file_type type) const {
    return names_image(path) || (type == fs::file_type::regular && ::access(path.c_str(), R_OK) == 0 &&
                                 starts_image(InputFile(path, settings_.limits).read_some(0, kHeadBytes)));
  }

  void note_subfolders(const std::string &folder, std::vector<std::string> names) {
    std::sort(names.begin(), names.end());
    const std::lock_guard lock(mutex_);
    warnings_.insert(
        join(folder, ": the folders within it are left out: ", list_text(names), "; name them to read them"));
  }

  std::vector<ListedFile> list_folder(const std::string &folder) {
    return or_failure(folder, [&] {
      std::vector<std::pair<std::string, std::string>> keyed;
      std::vector<std::string> subfolders;
      const std::error_code error = for_each_entry(folder.c_str(), [&](int /*folder*/, const dirent &entry) {
        if (entry.d_name[0] == '.') {
          return;
        }
        std::string path = fs::path(folder) / entry.d_name;
        const fs::file_type type = entry.d_type == DT_REG ? fs::file_type::regular : type_of(path);
        if (type == fs::file_type::directory) {
          subfolders.emplace_back(entry.d_name);
        } else if (is_image(path, type)) {
          count_file();
          keyed.emplace_back(natural_key(entry.d_name), std::move(path));
        }
      });
      if (error || keyed.empty()) {
        fail(GPUIMG_ERROR_FILE, error
                                    ? "the folder cannot be read: " + error.message()
                                    : "the folder holds no images; those in folders within it do not count");
      }
      if (!subfolders.empty()) {
        note_subfolders(folder, std::move(subfolders));
      }
      std::sort(keyed.begin(), keyed.end());
      std::vector<ListedFile> files;
      files.reserve(keyed.size());
      for (auto &[key, path] : keyed) {
        files.push_back({std::move(path)});
      }
      return files;
    });
  }

  // A relative name counts from the current folder, as with Tesseract, or else from the list's. Spaces and
  // quotes around it count only if a file has them.
  static std::string find_listed(const std::string &line, const std::string &list) {
    constexpr const char *kAround = " \t\"";
    std::string bare = line.substr(0, line.find_last_not_of(kAround) + 1);
    bare.erase(0, bare.find_first_not_of(kAround));
    const fs::path folder = fs::path(list).parent_path();
    for (const fs::path &path : {fs::path(line), folder / line, fs::path(bare), folder / bare}) {
      if (std::error_code ignored; !bare.empty() && fs::exists(path, ignored)) {
        return path.string();
      }
    }
    return bare.empty() ? line : bare;
  }

  // Other text, such as an error page saved by a download, is refused once, not line by line.
  [[nodiscard]] bool is_list(std::string_view head, const std::string &list) const {
    if (!settings_.follow_lists || find_format_by_content(head) != nullptr || !is_plain_text(head)) {
      return false;
    }
    const std::vector<std::string> lines = text_lines(head, kHeadBytes);
    return std::any_of(lines.begin(), lines.end(), [&](const std::string &line) {
      const std::string path = find_listed(line, list);
      std::error_code ignored;
      return find_format_by_extension(path) != nullptr || fs::exists(path, ignored);
    });
  }

  std::vector<ListedFile> list_or_itself(const ListedFile &itself, const InputFile &file) {
    if (!is_list(file.read_some(0, kHeadBytes), itself.path)) {
      return {itself};
    }
    const int64_t most = std::min(settings_.limits.pages, file.size()) + 1;
    const std::vector<std::string> lines = text_lines(as_text(file.read_all()), most);
    settings_.limits.check_pages(std::ssize(lines));
    std::vector<ListedFile> files;
    for (const std::string &line : lines) {
      const std::string path = find_listed(line, itself.path);
      if (type_of(path) == fs::file_type::directory) {
        const std::vector<ListedFile> inside = list_folder(path);
        files.insert(files.end(), inside.begin(), inside.end());
      } else {
        count_file();
        files.push_back({path == "-" ? "./-" : path});
      }
    }
    return files;
  }

  const ListSettings &settings_;
  std::atomic<int64_t> count_{0};  // in folders and lists
  std::mutex mutex_;
  std::set<std::string> warnings_;
};

}  // namespace

std::vector<ListedFile> list_files(const std::vector<std::string> &names, const ListSettings &settings,
                                   Workers &workers, Report &report) {
  check_argument(std::count(names.begin(), names.end(), "-") <= 1,
                 "standard input can be read only once; name '-' only once");
  Lister lister(settings);
  std::vector<std::vector<ListedFile>> listed(names.size());
  workers.for_each(std::ssize(names), [&](int64_t i) { listed[i] = lister.list_unless_pipe(names[i]); });
  std::vector<ListedFile> files;
  for (int64_t i = 0; i < std::ssize(names); ++i) {
    // Pipes are read on the caller's thread, where its signals arrive.
    for (ListedFile &file : listed[i].empty() ? lister.list_pipe(names[i]) : std::move(listed[i])) {
      file.argument = i;
      files.push_back(std::move(file));
    }
  }
  settings.limits.check_pages(std::ssize(files));
  report.warnings.insert(report.warnings.end(), lister.warnings().begin(), lister.warnings().end());
  return files;
}

ListedFile list_content(const std::string &name, std::string_view bytes, const Limits &limits) {
  return {.path = name, .content = InputFile(std::vector<uint8_t>(bytes.begin(), bytes.end()), limits)};
}

}  // namespace gpuimg
