// MATLAB's arrays as C values, and back. Only for the interpreter's thread.
#pragma once

#include <gpuimg.h>
#include <mex.h>

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace matlab {

struct Failure : std::runtime_error {
  Failure(gpuimg_status code, const std::string &message) : std::runtime_error(message), status(code) {}
  gpuimg_status status;
};

[[noreturn]] void refuse(const std::string &message);

// An argument, and the name by which errors call it. Empty ones count as absent.
class Value {
 public:
  Value(std::string name, const mxArray *array) : name_(std::move(name)), array_(array) {}

  explicit operator bool() const { return array_ != nullptr && !mxIsEmpty(array_); }
  const mxArray *array() const { return array_; }
  const std::string &name() const { return name_; }
  bool is_text() const { return array_ != nullptr && mxIsChar(array_); }
  bool is_function() const { return array_ != nullptr && mxGetClassID(array_) == mxFUNCTION_CLASS; }
  [[noreturn]] void must_be(const std::string &what) const { refuse(name_ + " must be " + what); }

  // The fallback is for an absent value.
  double number(double fallback = 0) const;
  int32_t integer(int32_t fallback = 0) const;
  int64_t long_integer(int64_t fallback = 0) const;
  bool flag(bool fallback = false) const { return number(fallback) != 0; }
  int32_t choice(std::initializer_list<std::pair<const char *, int32_t>> choices, int32_t fallback) const;

  std::vector<double> numbers() const;
  // Zeros if absent.
  std::vector<double> numbers(size_t count, const char *meanings) const;
  std::vector<int64_t> integers() const;
  // Null if absent. It lasts until the MEX function returns.
  const char *text() const;
  std::vector<const char *> texts() const;
  // A cell array's cells, or else the value alone.
  std::vector<Value> cells() const;
  size_t struct_count() const;
  Value field(size_t index, const char *name) const;

 private:
  std::string name_;
  const mxArray *array_;
};

mxArray *make_text(const char *text);
mxArray *make_texts(const std::vector<std::string> &texts);  // a column of cells
mxArray *make_bytes(const void *bytes, size_t count);        // a row of uint8
mxArray *make_number(double number);
mxArray *make_row(const std::vector<double> &numbers);
mxArray *make_rows(const std::vector<double> &numbers, size_t columns);  // given row by row

using Fields = std::vector<std::pair<const char *, mxArray *>>;
mxArray *make_struct(const Fields &fields);
// A column of structs with the same fields; [] if there are none.
mxArray *make_structs(const std::vector<Fields> &structs);

}  // namespace matlab
