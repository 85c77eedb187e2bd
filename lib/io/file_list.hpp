// From the names that a user gives to the files that they stand for.
#pragma once

#include <optional>

#include "core/report.hpp"
#include "core/workers.hpp"
#include "io/files/input_file.hpp"

namespace gpuimg {

struct ListedFile {
  std::string path;
  int64_t argument = 0;              // which of the given names it came from
  std::optional<InputFile> content;  // of a pipe, or given in memory; the path is then only a name
  Failure failure;                   // of a folder, list or pipe that gave no files
};

struct ListSettings {
  bool follow_lists = false;
  bool read_pipes = false;
  Limits limits;
};

// Replaces folders by their images, in natural order, and lists by what they name. Warns of subfolders.
std::vector<ListedFile> list_files(const std::vector<std::string> &names, const ListSettings &settings,
                                   Workers &workers, Report &report);

// A copy of one file's content, which is never taken for a list. `name` stands for it in messages.
ListedFile list_content(const std::string &name, std::string_view bytes, const Limits &limits);

}  // namespace gpuimg
