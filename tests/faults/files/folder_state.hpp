// The files of the current folder before and after a job, and inputs for such jobs. Include it last, as
// testing.hpp.
#pragma once

#include <functional>
#include <iomanip>
#include <map>

#include "samples/typeset_page.hpp"

#include "io/files.hpp"

namespace testing {

namespace fs = std::filesystem;

// By their paths from the current folder. A folder's ends with "/".
using Files = std::map<std::string, std::string>;

inline Files files_here() {
  Files files;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(".")) {
    const std::string path = entry.path().string().substr(2);
    files[entry.is_directory() ? path + "/" : path] = entry.is_directory() ? "" : read_file(path);
  }
  return files;
}

inline void restore(const Files &files) {
  for (const fs::directory_entry &entry : fs::directory_iterator(".")) {
    fs::remove_all(entry);
  }
  for (const auto &[path, contents] : files) {
    path.ends_with('/') ? static_cast<void>(fs::create_directory(path)) : write_file(path, contents);
  }
}

// The first file that is lost, or is neither as before nor as after nor excused; empty if there is none.
inline std::string wrong_file(const Files &before, const Files &after,
                              const std::function<bool(const std::string &path)> &is_excused) {
  const Files found = files_here();
  for (const Files::value_type &file : found) {
    const auto is_in = [&](const Files &files) {
      return files.contains(file.first) && files.at(file.first) == file.second;
    };
    if (!is_in(before) && !is_in(after) && !is_excused(file.first)) {
      return file.first;
    }
  }
  for (const Files::value_type &file : before) {
    if (!found.contains(file.first)) {
      return file.first;
    }
  }
  return {};
}

inline Page words() {
  const samples::Page page = samples::typeset("Crate 66\n", 450);
  return {GPUIMG_U8, page.width, page.height, 1, page.pixels, false, 300, 300};
}

constexpr const char *kWholeScan = "108 0 0 64.8 0 0 cm /A Do";

// Two pages that show one scan, `content` being the second's.
inline std::string scanned_pdf(const Page &scan, const std::string &content) {
  const auto stream = [](const std::string &entries, const std::string &data) {
    return (std::ostringstream() << "<<" << entries << "/Length " << data.size() << ">>stream\n"
                                 << data << "\nendstream")
        .str();
  };
  std::ostringstream image;
  image << "/Subtype/Image/ColorSpace/DeviceGray/BitsPerComponent 8/Width " << scan.width << "/Height "
        << scan.height;
  const std::array<std::string, 7> objects = {
      "<</Type/Catalog/Pages 2 0 R>>",
      "<</Type/Pages/Count 2/Kids[3 0 R 4 0 R]/MediaBox[0 0 108 64.8]/Resources<</XObject<</A 5 0 R>>>>>>",
      "<</Type/Page/Parent 2 0 R/Contents 6 0 R>>",
      "<</Type/Page/Parent 2 0 R/Contents 7 0 R>>",
      stream(image.str(), {scan.bytes.begin(), scan.bytes.end()}),
      stream("", kWholeScan),
      stream("", content)};
  std::ostringstream file;
  std::ostringstream table;
  file << "%PDF-1.4\n";
  for (size_t i = 0; i < objects.size(); ++i) {
    table << std::setfill('0') << std::setw(10) << file.tellp() << " 00000 n \n";
    file << i + 1 << " 0 obj\n" << objects[i] << "\nendobj\n";
  }
  const std::streamoff start = file.tellp();
  file << "xref\n0 8\n0000000000 65535 f \n"
       << table.str() << "trailer<</Size 8/Root 1 0 R>>\nstartxref\n"
       << start << "\n%%EOF\n";
  return file.str();
}

}  // namespace testing
