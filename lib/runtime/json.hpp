#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gpuimg {

// A JSON value. nlohmann's arrays and objects allocate in their destructors, and so end the process when
// memory is short; this uses only its parser and its scalars.
class Json {
 public:
  using Array = std::vector<Json>;
  using Member = std::pair<std::string, Json>;
  using Object = std::vector<Member>;

  // Implicit, so that a document can be written as nested braces.
  Json() = default;
  Json(bool value) : kind_(Kind::boolean), whole_(value ? 1 : 0) {}
  Json(int value) : Json(int64_t{value}) {}
  Json(int64_t value) : kind_(Kind::whole), whole_(value) {}
  Json(double value) : kind_(Kind::real), real_(value) {}
  Json(const char *value) : Json(std::string(value)) {}
  Json(std::string value) : kind_(Kind::text), text_(std::move(value)) {}
  Json(Array items) : kind_(Kind::array), items_(std::move(items)) {}
  Json(Object members) : kind_(Kind::object), members_(std::move(members)) {}

  // This and the getters throw Mismatch where the text is not what they take.
  struct Mismatch {};
  static Json parse(std::string_view text);

  [[nodiscard]] double number() const {
    return kind_ == Kind::whole ? static_cast<double>(whole_) : as(Kind::real).real_;
  }
  [[nodiscard]] const std::string &text() const { return as(Kind::text).text_; }
  [[nodiscard]] const Array &items() const { return as(Kind::array).items_; }
  [[nodiscard]] const Object &members() const { return as(Kind::object).members_; }
  [[nodiscard]] const Json &at(std::string_view key) const;

  // Adds a member to an object, or replaces it.
  void set(std::string_view key, Json value);

  // File names and drivers' messages need not be UTF-8; bytes that are not become U+FFFD.
  [[nodiscard]] std::string dump() const;

 private:
  class Builder;
  enum class Kind : uint8_t { null, boolean, whole, real, text, array, object };

  [[nodiscard]] const Json &as(Kind kind) const { return kind_ == kind ? *this : throw Mismatch{}; }
  [[nodiscard]] std::string scalar_text() const;
  void append_to(std::string &out, size_t indent) const;

  // No std::variant: that of GCC 12 crashes when copying it throws.
  Kind kind_ = Kind::null;
  int64_t whole_ = 0;
  double real_ = 0;
  std::string text_;
  Array items_;
  Object members_;
};

}  // namespace gpuimg
