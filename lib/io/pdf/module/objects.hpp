// Accessors for qpdf's objects that accept any type. qpdf's own throw or print when the type is wrong.
#pragma once

#include <map>

#include "interface/pdf_file.hpp"
#include "io/pdf/module/library.hpp"

namespace gpuimg::pdf {

using Object = QPDFObjectHandle;

// Of a dictionary or a stream; null otherwise.
Object entry(Object owner, const std::string &key);
// An array's items; none for null; any other object alone.
std::vector<Object> items(Object object);
// With its slash; empty for what is no name.
std::string name_of(Object object);
// Empty for what is no string.
std::string string_of(Object object);
// Of a dictionary or a stream, in the order of their keys; none otherwise.
std::map<std::string, Object> entries(Object owner);
bool is_true(Object object);
int64_t integer_of(Object object, int64_t otherwise);
double number_of(Object object);
std::vector<double> numbers_of(const std::vector<Object> &objects);
std::optional<PdfRectangle> rectangle_of(const Object &array);

// The largest /DecodeParms that an image could need. qpdf allocates whatever a predictor claims.
constexpr std::array<std::pair<const char *, int64_t>, 5> kLargestParameters = {{{"/Predictor", 15},
                                                                                 {"/Colors", 4},
                                                                                 {"/BitsPerComponent", 16},
                                                                                 {"/Columns", 1 << 20},
                                                                                 {"/EarlyChange", 1}}};
bool are_modest(const Object &parameters);

struct StreamData {
  std::vector<uint8_t> bytes;
  bool is_whole = false;  // neither damaged nor cut off
};

// At most `most` bytes of a stream, decrypted, and with `unpack` through its filters too.
StreamData read_stream(Object stream, bool unpack, int64_t most = INT64_MAX);

// A leaf of the page tree, with what it inherits.
struct Page {
  Object object;
  std::map<std::string, Object> inherited;

  [[nodiscard]] Object get(const std::string &key) const {
    const auto found = inherited.find(key);
    return found != inherited.end() ? found->second : entry(object, key);
  }
};

void check_nesting(int64_t depth, const Limits &limits);

// Visits each node once: those of `roots`, and the /Kids of those for which `visit` returns true.
void walk_tree(const Object &roots, const Limits &limits, const std::function<bool(const Object &)> &visit);

// Calls `visit` with each key and value of a name tree or a number tree. `pairs` is /Names or /Nums.
void for_each_pair(const Object &root, const char *pairs, const Limits &limits,
                   const std::function<void(const Object &, const Object &)> &visit);

// A small object as PDF text, with the objects that it refers to written out in it.
std::string resolved_text(const Object &object, const Limits &limits);

// Whether memory ran out. It goes by the message, since qpdf keeps only the text of what it catches.
bool tells_of_memory(const std::exception &error);

// Gives the exception being handled, if it is qpdf's, a status.
[[noreturn]] void rethrow_with_status();

}  // namespace gpuimg::pdf
