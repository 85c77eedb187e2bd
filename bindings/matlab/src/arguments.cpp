#include "arguments.hpp"

#include <algorithm>

namespace matlab {
namespace {

std::string folded(const std::string &name) {
  std::string letters;
  for (const char letter : name) {
    if (letter != '_') {
      letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
  }
  return letters;
}

std::string name_at(const mxArray **pair, const mxArray **last) {
  const Value name("an option's name", *pair);
  if (!name || !name.is_text()) {
    name.must_be("text; options come in pairs, as in 'Device', 'cpu'");
  }
  if (pair + 1 == last) {
    refuse(std::string("the option ").append(name.text()).append(" has no value"));
  }
  return name.text();
}

}  // namespace

Value Arguments::next(const char *name) {
  return {name, next_ != last_ ? *next_++ : nullptr};
}

Value Arguments::option(const char *name) {
  known_.emplace_back(name);
  const mxArray *value = nullptr;
  for (const mxArray **pair = next_; pair != last_; pair += 2) {
    if (folded(name_at(pair, last_)) == folded(name)) {
      value = pair[1];
    }
  }
  return {name, value};
}

void Arguments::finish() const {
  for (const mxArray **pair = next_; pair != last_; pair += 2) {
    const std::string given = name_at(pair, last_);
    const auto is_given = [&](const std::string &name) { return folded(name) == folded(given); };
    if (std::none_of(known_.begin(), known_.end(), is_given)) {
      std::string message = "there is no option " + given + "; the options are:";
      for (const std::string &name : known_) {
        message.append(" ").append(name);
      }
      refuse(known_.empty() ? message + " none" : message);
    }
  }
}

}  // namespace matlab
