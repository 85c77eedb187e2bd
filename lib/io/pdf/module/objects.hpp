// Asks qpdf's objects without trusting their types, on which it would throw or print.
#pragma once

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
bool is_true(Object object);
int64_t integer_of(Object object, int64_t otherwise);
double number_of(Object object);
std::vector<double> numbers_of(const std::vector<Object> &objects);
std::optional<PdfRectangle> rectangle_of(const Object &array);

// The largest /DecodeParms that an image could need. qpdf allocates a predictor's rows unseen.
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

// qpdf keeps only the text of what it catches.
bool tells_of_memory(const std::exception &error);

// Gives the exception being handled, if it is qpdf's, a status.
[[noreturn]] void rethrow_with_status();

}  // namespace gpuimg::pdf
