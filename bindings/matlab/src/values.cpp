#include "values.hpp"

#include <strings.h>

#include <algorithm>
#include <cmath>

namespace matlab {

void refuse(const std::string &message) {
  throw Failure(GPUIMG_ERROR_ARGUMENT, message);
}

double Value::number(double fallback) const {
  if (!*this) {
    return fallback;
  }
  if (!(mxIsNumeric(array_) || mxIsLogical(array_)) || mxIsComplex(array_) ||
      mxGetNumberOfElements(array_) != 1) {
    must_be("one real number");
  }
  return mxGetScalar(array_);
}

namespace {

int64_t whole(const Value &value, double number, int bits) {
  if (number != std::floor(number) || std::abs(number) >= std::ldexp(1, bits - 1)) {
    value.must_be("a whole number that fits in " + std::to_string(bits) + " bits");
  }
  return static_cast<int64_t>(number);
}

}  // namespace

int32_t Value::integer(int32_t fallback) const {
  return static_cast<int32_t>(whole(*this, number(fallback), 32));
}

int64_t Value::long_integer(int64_t fallback) const {
  return *this ? whole(*this, number(), 64) : fallback;
}

int32_t Value::choice(std::initializer_list<std::pair<const char *, int32_t>> choices,
                      int32_t fallback) const {
  if (!*this) {
    return fallback;
  }
  std::string names;
  for (const auto &[name, value] : choices) {
    if (is_text() && strcasecmp(text(), name) == 0) {
      return value;
    }
    names.append(names.empty() ? "'" : ", '").append(name).append("'");
  }
  must_be("one of " + names);
}

std::vector<double> Value::numbers() const {
  if (!*this) {
    return {};
  }
  if (!mxIsNumeric(array_) || mxIsComplex(array_) || mxIsSparse(array_)) {
    must_be("real numbers");
  }
  auto *given = const_cast<mxArray *>(array_);
  mxArray *doubles = nullptr;
  mexCallMATLAB(1, &doubles, 1, &given, "double");
  const auto *first = static_cast<const double *>(mxGetData(doubles));
  return {first, first + mxGetNumberOfElements(doubles)};
}

std::vector<double> Value::numbers(size_t count, const char *meanings) const {
  std::vector<double> all = *this ? numbers() : std::vector<double>(count);
  if (all.size() != count) {
    must_be(meanings);
  }
  return all;
}

std::vector<int64_t> Value::integers() const {
  std::vector<int64_t> all;
  for (const double number : numbers()) {
    all.push_back(whole(*this, number, 64));
  }
  return all;
}

const char *Value::text() const {
  if (!*this) {
    return nullptr;
  }
  if (!is_text() || mxGetM(array_) != 1) {
    must_be("text");
  }
  const mxChar *first = mxGetChars(array_);
  if (std::count(first, first + mxGetN(array_), 0) > 0) {
    must_be("text without a null character");
  }
  return mxArrayToString(array_);
}

std::vector<const char *> Value::texts() const {
  std::vector<const char *> all;
  for (const Value &cell : cells()) {
    all.push_back(cell ? cell.text() : "");
  }
  return all;
}

std::vector<Value> Value::cells() const {
  if (!*this) {
    return {};
  }
  if (!mxIsCell(array_)) {
    return {*this};
  }
  std::vector<Value> all;
  for (size_t i = 0; i < mxGetNumberOfElements(array_); ++i) {
    all.emplace_back(name_ + "{" + std::to_string(i + 1) + "}", mxGetCell(array_, static_cast<mwIndex>(i)));
  }
  return all;
}

size_t Value::struct_count() const {
  if (*this && !mxIsStruct(array_)) {
    must_be("a struct array");
  }
  return *this ? mxGetNumberOfElements(array_) : 0;
}

Value Value::field(size_t index, const char *name) const {
  return {name_ + "(" + std::to_string(index + 1) + ")." + name,
          mxGetField(array_, static_cast<mwIndex>(index), name)};
}

mxArray *make_text(const char *text) {
  return mxCreateString(text != nullptr ? text : "");
}

mxArray *make_texts(const std::vector<std::string> &texts) {
  mxArray *cells = mxCreateCellMatrix(static_cast<mwSize>(texts.size()), 1);
  mwIndex index = 0;
  for (const std::string &text : texts) {
    mxSetCell(cells, index++, make_text(text.c_str()));
  }
  return cells;
}

mxArray *make_bytes(const void *bytes, size_t count) {
  mxArray *row = mxCreateNumericMatrix(1, static_cast<mwSize>(count), mxUINT8_CLASS, mxREAL);
  std::copy_n(static_cast<const char *>(bytes), count, static_cast<char *>(mxGetData(row)));
  return row;
}

mxArray *make_number(double number) {
  return mxCreateDoubleScalar(number);
}

mxArray *make_row(const std::vector<double> &numbers) {
  return make_rows(numbers, numbers.size());
}

mxArray *make_rows(const std::vector<double> &numbers, size_t columns) {
  const size_t rows = columns == 0 ? 0 : numbers.size() / columns;
  mxArray *matrix = mxCreateDoubleMatrix(static_cast<mwSize>(rows), static_cast<mwSize>(columns), mxREAL);
  auto *out = static_cast<double *>(mxGetData(matrix));
  for (size_t column = 0; column < columns; ++column) {
    for (size_t row = 0; row < rows; ++row) {
      *out++ = numbers[row * columns + column];
    }
  }
  return matrix;
}

mxArray *make_struct(const Fields &fields) {
  return make_structs({fields});
}

mxArray *make_structs(const std::vector<Fields> &structs) {
  if (structs.empty()) {
    return make_row({});
  }
  std::vector<const char *> names;
  for (const auto &field : structs.front()) {
    names.push_back(field.first);
  }
  mxArray *column = mxCreateStructMatrix(static_cast<mwSize>(structs.size()), 1,
                                         static_cast<int>(names.size()), names.data());
  mwIndex index = 0;
  for (const Fields &fields : structs) {
    for (const auto &[name, value] : fields) {
      mxSetField(column, index, name, value);
    }
    ++index;
  }
  return column;
}

}  // namespace matlab
