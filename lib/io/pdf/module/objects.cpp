#include "io/pdf/module/objects.hpp"

#include <set>

#include "interface/pdf_decimal.hpp"
#include "io/pdf/module/tokens.hpp"

namespace gpuimg::pdf {
namespace {

class Collector : public Pipeline {
 public:
  using Byte = std::conditional_t<(QPDF_MAJOR_VERSION < 11), unsigned char, const unsigned char>;

  Collector(std::vector<uint8_t> &bytes, int64_t most)
      : Pipeline("stream", nullptr), bytes_(bytes), most_(most) {}

  void write(Byte *data, size_t count) override {
    const int64_t taken = std::min(static_cast<int64_t>(count), most_ - std::ssize(bytes_));
    try {
      bytes_.insert(bytes_.end(), data, data + taken);
    } catch (const std::bad_alloc &) {
      lacked_memory_ = true;
    }
    if (lacked_memory_ || taken < static_cast<int64_t>(count)) {
      throw std::runtime_error("the stream is too long");
    }
  }

  void finish() override {}

  // qpdf takes any exception for damage.
  [[nodiscard]] bool lacked_memory() const { return lacked_memory_; }

 private:
  std::vector<uint8_t> &bytes_;
  int64_t most_;
  bool lacked_memory_ = false;
};

void walk_nodes(Object nodes, int64_t depth, std::set<QPDFObjGen> &seen, const Limits &limits,
                const std::function<bool(const Object &)> &visit) {
  check_nesting(depth, limits);
  const auto is_new = [&](Object &object) {
    return !object.isIndirect() || seen.insert(object.getObjGen()).second;
  };
  if (nodes.isArray() && !is_new(nodes)) {
    return;
  }
  for (Object &node : items(nodes)) {
    if (is_new(node) && visit(node)) {
      walk_nodes(entry(node, "/Kids"), depth + 1, seen, limits, visit);
    }
  }
}

void append_resolved(std::string &text, Object object, int64_t depth, const Limits &limits) {
  constexpr size_t kLongest = size_t{1} << 20;
  check_nesting(depth, limits);
  if (text.size() > kLongest || object.isStream()) {
    fail(GPUIMG_ERROR_FORMAT, "the PDF is damaged: its trailer holds something that does not belong there");
  }
  if (object.isDictionary()) {
    text += "<<";
    for (const auto &[key, value] : entries(object)) {
      append_resolved(text += Object::newName(key).unparse(), value, depth + 1, limits);
    }
    text += ">>";
  } else if (object.isArray()) {
    text += '[';
    for (const Object &item : items(object)) {
      append_resolved(text, item, depth + 1, limits);
    }
    text += ']';
  } else {
    text += ' ' + (object.isString() ? hex_string(object.getStringValue()) : object.unparseResolved());
  }
}

}  // namespace

Object entry(Object owner, const std::string &key) {
  Object dictionary = owner.isStream() ? owner.getDict() : owner;
  return dictionary.isDictionary() && dictionary.hasKey(key) ? dictionary.getKey(key) : Object::newNull();
}

std::vector<Object> items(Object object) {
  if (object.isArray()) {
    return object.getArrayAsVector();
  }
  return object.isNull() ? std::vector<Object>() : std::vector<Object>{object};
}

std::string name_of(Object object) {
  return object.isName() ? object.getName() : "";
}

std::string string_of(Object object) {
  return object.isString() ? object.getStringValue() : "";
}

std::map<std::string, Object> entries(Object owner) {
  Object dictionary = owner.isStream() ? owner.getDict() : owner;
  return dictionary.isDictionary() ? dictionary.getDictAsMap() : std::map<std::string, Object>();
}

bool is_true(Object object) {
  return object.isBool() && object.getBoolValue();
}

int64_t integer_of(Object object, int64_t otherwise) {
  return object.isInteger() ? object.getIntValue() : otherwise;
}

// qpdf's own conversion goes by the program's locale.
double number_of(Object object) {
  return object.isReal() ? leading_decimal(object.getRealValue())
                         : static_cast<double>(integer_of(object, 0));
}

std::vector<double> numbers_of(const std::vector<Object> &objects) {
  std::vector<double> numbers(objects.size());
  std::transform(objects.begin(), objects.end(), numbers.begin(), number_of);
  return numbers;
}

std::optional<PdfRectangle> rectangle_of(const Object &array) {
  const std::vector<double> ends = numbers_of(items(array));
  if (ends.size() != 4) {
    return std::nullopt;
  }
  return PdfRectangle{std::min(ends[0], ends[2]), std::min(ends[1], ends[3]), std::max(ends[0], ends[2]),
                      std::max(ends[1], ends[3])};
}

bool are_modest(const Object &parameters) {
  return std::all_of(kLargestParameters.begin(), kLargestParameters.end(), [&](const auto &largest) {
    return integer_of(entry(parameters, largest.first), 0) <= largest.second;
  });
}

StreamData read_stream(Object stream, bool unpack, int64_t most) {
  constexpr int64_t kMostTrusted = int64_t{4} << 20;
  StreamData data;
  if (const std::vector<Object> parameters = items(entry(stream, "/DecodeParms"));
      unpack && !std::all_of(parameters.begin(), parameters.end(), are_modest)) {
    return data;
  }
  data.bytes.reserve(std::clamp<int64_t>(integer_of(entry(stream, "/Length"), 0), 0, kMostTrusted));
  Collector collector(data.bytes, most);
  try {
    bool was_unpacked = false;
    data.is_whole =
        stream.isStream() &&
        stream.pipeStreamData(&collector, &was_unpacked, 0, unpack ? qpdf_dl_specialized : qpdf_dl_none) &&
        was_unpacked == unpack;
  } catch (const std::runtime_error &error) {
    if (tells_of_memory(error)) {
      throw std::bad_alloc();
    }
  }
  if (collector.lacked_memory()) {
    throw std::bad_alloc();
  }
  return data;
}

void check_nesting(int64_t depth, const Limits &limits) {
  if (depth > limits.nesting) {
    fail(GPUIMG_ERROR_LIMIT, "the PDF's objects lie deeper within each other than the nesting limit of ",
         limits.nesting, "; raise the limit if the file is sound");
  }
}

void walk_tree(const Object &roots, const Limits &limits, const std::function<bool(const Object &)> &visit) {
  std::set<QPDFObjGen> seen;
  walk_nodes(roots, 0, seen, limits, visit);
}

void for_each_pair(const Object &root, const char *pairs, const Limits &limits,
                   const std::function<void(const Object &, const Object &)> &visit) {
  walk_tree(root, limits, [&](const Object &node) {
    const std::vector<Object> list = items(entry(node, pairs));
    for (size_t i = 0; i + 1 < list.size(); i += 2) {
      visit(list[i], list[i + 1]);
    }
    return true;
  });
}

std::string resolved_text(const Object &object, const Limits &limits) {
  std::string text;
  append_resolved(text, object, 0, limits);
  return text;
}

bool tells_of_memory(const std::exception &error) {
  const std::string_view text = error.what();
  return text.find(std::bad_alloc().what()) != text.npos || text.find("zlib memory error") != text.npos ||
         text.find("error in memory allocation") != text.npos;  // from GnuTLS, which decrypts
}

void rethrow_with_status() {
  std::string cause;
  try {
    throw;
  } catch (const QPDFExc &error) {
    if (error.getErrorCode() == qpdf_e_password) {
      fail(GPUIMG_ERROR_UNSUPPORTED,
           "the PDF needs a password; make a copy without one: qpdf --decrypt --password=PASSWORD IN OUT");
    }
    cause = error.getMessageDetail();
  } catch (const std::system_error &) {
    throw;
  } catch (const std::exception &error) {
    if (tells_of_memory(error)) {
      throw std::bad_alloc();
    }
    cause = error.what();
  }
  fail(GPUIMG_ERROR_FORMAT, "the PDF is damaged or cut short: ", cause);
}

}  // namespace gpuimg::pdf
