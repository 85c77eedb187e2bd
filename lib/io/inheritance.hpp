// What one output file takes over from the input file that its pages are made from.
#pragma once

#include "io/file_source.hpp"

namespace gpuimg {

// An output file, or a folder of slices.
struct Heir {
  const Format &format;
  std::string name;         // for messages
  std::string destination;  // where it will be; empty for memory
  bool shows_same_picture = false;
  bool has_same_pages = true;  // it gets all of the input file's pages, and no others
};

struct Inheritance {
  std::optional<Original> original;  // only for a rewrite: an output with the input's format and pages
  std::string warning;               // names what is lost, if anything is
  bool is_in_place = false;
};

// Whether `destination` is the file that holds the page.
bool replaces(const std::string &destination, const FileSource &source, int64_t page);

// From the file that holds `page`. Refuses an heir that would replace that file and lose a part of it.
Inheritance inherit_from(const FileSource &source, int64_t page, const Heir &heir);

// For an heir that merges several files. Its warning names what any of them loses.
Inheritance inherit_from_all(const FileSource &source, const Heir &heir, Workers &workers);

// Whether the samples of all files are shown alike: by the same colour table, inverted, or as they are.
bool have_one_colour_table(const FileSource &source, Workers &workers);

// How to decode a page's file for a result that shows the same picture, so that the heir loses least.
Decoding decoding_for(const FileSource &source, int64_t page, const Heir &heir);

}  // namespace gpuimg
