#include "overwrite_guard.hpp"

#include <set>

#include "output.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

fs::path place_of_output(const std::string &path) {
  return place_of(is_standard_output(path) ? "/dev/stdout" : path);
}

std::string shown_output(const std::string &path) {
  return is_standard_output(path) ? "standard output" : path;
}

std::string replaces_input(const std::string &writer, const std::string &input) {
  return writer + " would replace " + input + ", which is an input; write it somewhere else";
}

// "cells_0012.tif" is a slice of "cells.mrc", and "0012.tif" one of any input.
bool is_slice_name(const fs::path &name, const fs::path &input) {
  const std::string stem = name.stem().string();
  const std::string prefix = stem.substr(0, stem.find_last_not_of("0123456789") + 1);
  return name.extension() == ".tif" && stem.size() >= prefix.size() + 4 &&
         (prefix.empty() || prefix == input.stem().string() + "_");
}

}  // namespace

fs::path place_of(const std::string &path) {
  std::error_code error;
  const fs::path place = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? fs::path(path) : place.has_filename() ? place : place.parent_path();
}

OverwriteGuard::OverwriteGuard(Inputs inputs, const std::string &report)
    : inputs_(std::move(inputs)), report_(report.empty() ? Place() : place_of_output(report)) {
  if (std::error_code ignored; fs::is_regular_file(report_, ignored) && input_places().contains(report_)) {
    throw ReportClash(GPUIMG_ERROR_ARGUMENT, replaces_input("--report", input_places().at(report_).name));
  }
}

const std::map<fs::path, OverwriteGuard::Input> &OverwriteGuard::input_places() {
  if (input_places_.empty()) {
    for (const std::vector<std::string> *paths : {&inputs_.files, &inputs_.others}) {
      for (const std::string &path : *paths) {
        const Input input{path == "-" ? "standard input" : path, paths == &inputs_.files};
        input_places_.emplace(place_of(path == "-" ? "/dev/stdin" : path), input);
      }
    }
  }
  return input_places_;
}

void OverwriteGuard::claim(const std::string &writer, const std::string &path, const Place &place,
                           InPlace in_place) {
  if (place == report_) {
    throw ReportClash(GPUIMG_ERROR_ARGUMENT, "--report and " + writer + " would both be written to " +
                                                 shown_output(path) + "; give one a file of its own");
  }
  if (const auto [earlier, is_new] = writers_.emplace(place, writer); !is_new) {
    wrong_usage(writer + " would replace " + shown_output(path) + ", which is for " + earlier->second +
                "; give it a file of its own");
  }
  if (std::error_code ignored; !fs::is_regular_file(place, ignored) || !input_places().contains(place)) {
    return;
  }
  // One file made from several is the result of none of them.
  const Input &input = input_places().at(place);
  if (in_place == InPlace::no || !input.is_worked_on || inputs_.files.size() > 1 ||
      is_standard_output(path)) {
    wrong_usage(replaces_input(writer, input.name));
  }
}

void OverwriteGuard::add_file(const std::string &writer, const std::string &path, InPlace in_place) {
  if (!path.empty()) {
    claim(writer, path, place_of_output(path), in_place);
  }
}

void OverwriteGuard::add_images(const std::string &writer, const std::string &path, InPlace in_place) {
  add_file(writer, path, in_place);
  if (std::error_code ignored; path != "-" && fs::is_directory(path, ignored)) {
    check_folder(writer, place_of(path), in_place);
  }
}

// The library names a folder's files after the inputs if there are several, and otherwise numbers them.
void OverwriteGuard::check_folder(const std::string &writer, const Place &folder, InPlace in_place) {
  std::set<fs::path> names;
  for (const std::string &file : inputs_.files) {
    const fs::path name = fs::path(file).filename();
    names.insert({name, fs::path(name).concat(".tif"), fs::path(name).replace_extension(".png")});
  }
  for (const auto &[place, input] : input_places()) {
    const bool is_written = (inputs_.files.size() > 1 && names.contains(place.filename())) ||
                            is_slice_name(place.filename(), inputs_.files.front());
    if (place.parent_path() == folder && is_written && (!input.is_worked_on || in_place == InPlace::no)) {
      wrong_usage(replaces_input(writer, input.name));
    }
  }
}

void OverwriteGuard::add_result(const std::string &input, const std::string &path) {
  const std::string writer = "the result of " + input;
  const Place place = place_of(path);
  if (const auto earlier = writers_.find(place); earlier != writers_.end()) {
    wrong_usage(earlier->second + " and " + writer + " would both be written to " + path +
                "; rename one, or give each its own --out-dir");
  }
  claim(writer, path, place, InPlace::no);
}

}  // namespace cli
