#pragma once

#include <filesystem>
#include <map>

#include "inputs.hpp"

namespace cli {

// One spelling for each file: absolute, and with links resolved.
std::filesystem::path place_of(const std::string &path);

// Thrown when --report names another file of the run. It is the one failure that is not written there.
struct ReportClash : Failure {
  using Failure::Failure;
};

// Is told of all outputs before any work, and refuses one that would replace an input or another output.
class OverwriteGuard {
 public:
  // Whether an output may replace the input that it is made from.
  enum class InPlace { no, yes };

  // `report` is the value of --report, or empty.
  OverwriteGuard(Inputs inputs, const std::string &report);

  // A file, or "-". `writer` names it in messages, as "--noise" does. An empty `path` is ignored.
  void add_file(const std::string &writer, const std::string &path, InPlace in_place = InPlace::no);
  // As add_file, or a folder that gets a file for each input or page.
  void add_images(const std::string &writer, const std::string &path, InPlace in_place = InPlace::no);
  // A file in --out-dir.
  void add_result(const std::string &input, const std::string &path);

 private:
  using Place = std::filesystem::path;

  struct Input {
    std::string name;
    bool is_worked_on = false;
  };

  // Filled on first need: only an output that exists can be an input.
  const std::map<Place, Input> &input_places();
  void claim(const std::string &writer, const std::string &path, const Place &place, InPlace in_place);
  void check_folder(const std::string &writer, const Place &folder, InPlace in_place);

  Inputs inputs_;
  Place report_;
  std::map<Place, Input> input_places_;
  std::map<Place, std::string> writers_;
};

}  // namespace cli
