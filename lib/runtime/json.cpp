#include "runtime/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace gpuimg {
namespace {

constexpr size_t kDeepest = 64;
constexpr size_t kIndent = 2;

}  // namespace

class Json::Builder : public nlohmann::json::json_sax_t {
 public:
  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(int64_t value) override { return add(value); }
  bool number_unsigned(uint64_t value) override { return add(static_cast<double>(value)); }
  bool number_float(double value, const std::string & /*text*/) override { return add(value); }
  bool string(std::string &value) override { return add(value); }
  bool binary(binary_t & /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Object{}); }
  bool start_array(size_t /*size*/) override { return open(Array{}); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string &key) override {
    open_.back().members_.emplace_back(key, Json());
    return true;
  }
  bool parse_error(size_t /*place*/, const std::string & /*token*/,
                   const nlohmann::json::exception & /*error*/) override {
    return false;
  }

  Json result;

 private:
  bool add(Json value) {
    if (open_.empty()) {
      result = std::move(value);
    } else if (open_.back().kind_ == Kind::array) {
      open_.back().items_.push_back(std::move(value));
    } else {
      open_.back().members_.back().second = std::move(value);
    }
    return true;
  }

  bool open(Json container) {
    open_.push_back(std::move(container));
    return open_.size() <= kDeepest;
  }

  bool close() {
    Json container = std::move(open_.back());
    open_.pop_back();
    return add(std::move(container));
  }

  std::vector<Json> open_;
};

Json Json::parse(std::string_view text) {
  Builder builder;
  return nlohmann::json::sax_parse(text, &builder) ? std::move(builder.result) : throw Mismatch{};
}

const Json &Json::at(std::string_view key) const {
  const auto found = std::find_if(members().begin(), members().end(),
                                  [&](const Member &member) { return member.first == key; });
  return found != members().end() ? found->second : throw Mismatch{};
}

void Json::set(std::string_view key, Json value) {
  const auto found = std::find_if(members_.begin(), members_.end(),
                                  [&](const Member &member) { return member.first == key; });
  if (found != members_.end()) {
    found->second = std::move(value);
  } else {
    members_.emplace_back(key, std::move(value));
  }
}

std::string Json::dump() const {
  std::string out;
  append_to(out, 0);
  return out;
}

std::string Json::scalar_text() const {
  const nlohmann::json scalar = kind_ == Kind::text      ? nlohmann::json(text_)
                                : kind_ == Kind::real    ? nlohmann::json(real_)
                                : kind_ == Kind::whole   ? nlohmann::json(whole_)
                                : kind_ == Kind::boolean ? nlohmann::json(whole_ != 0)
                                                         : nlohmann::json();
  return scalar.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void Json::append_to(std::string &out, size_t indent) const {
  const bool is_object = kind_ == Kind::object;
  if (!is_object && kind_ != Kind::array) {
    out += scalar_text();
    return;
  }
  const size_t count = is_object ? members_.size() : items_.size();
  out += is_object ? '{' : '[';
  for (size_t i = 0; i < count; ++i) {
    out.append(i == 0 ? "\n" : ",\n").append(indent + kIndent, ' ');
    if (is_object) {
      out.append(Json(members_[i].first).scalar_text()).append(": ");
    }
    (is_object ? members_[i].second : items_[i]).append_to(out, indent + kIndent);
  }
  if (count > 0) {
    out.append("\n").append(indent, ' ');
  }
  out += is_object ? '}' : ']';
}

}  // namespace gpuimg
