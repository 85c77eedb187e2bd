#include "io/pdf/module/copier.hpp"

namespace gpuimg::pdf {

std::string reference_to(int64_t number) {
  return ' ' + std::to_string(number) + " 0 R";
}

std::string Copier::text_of(const Object &object, int64_t depth) {
  if (!Object(object).isIndirect()) {
    return value_of(object, depth);
  }
  return tree_ == kInPlace ? join(' ', object.getObjectID(), ' ', object.getGeneration(), " R")
                           : reference_to(number_for(object));
}

std::string Copier::entries_of(const Object &owner, Keys left_out, int64_t depth) {
  std::string text;
  for (const auto &[key, value] : entries(owner)) {
    if (std::find(left_out.begin(), left_out.end(), key) != left_out.end()) {
      continue;
    }
    const std::optional<std::string> other = rewrite_ ? rewrite_(owner, key, value) : std::nullopt;
    text += other ? *other : Object::newName(key).unparse() + text_of(value, depth + 1);
  }
  return text;
}

std::string Copier::entry_text(const std::string &key, const Object &value) {
  return Object(value).isNull() ? "" : Object::newName(key).unparse() + text_of(value);
}

std::string Copier::items_of(const Object &array, int64_t depth) {
  std::string text;
  for (const Object &item : items(array)) {
    text += text_of(item, depth + 1);
  }
  return text;
}

std::string Copier::value_of(Object object, int64_t depth) {
  check_nesting(depth, file_.limits);
  if (object.isDictionary()) {
    return "<<" + entries_of(object, {}, depth) + ">>";
  }
  return object.isArray() ? '[' + items_of(object, depth) + ']' : ' ' + object.unparseResolved();
}

int64_t Copier::number_for(const Object &object) {
  const QPDFObjGen id = object.getObjGen();
  if (const auto known = numbers_.find(id); known != numbers_.end()) {
    return known->second;
  }
  const bool is_page = file_.page_ids.contains(id);
  if (!is_page && name_of(entry(object, "/Type")) == "/Pages") {
    return tree_;
  }
  if (!is_page) {
    waiting_.push_back(id);
  }
  return numbers_[id] = target_.reserve();
}

void Copier::put_stream(PdfObjectId id, std::string entries, std::string_view data, bool deflate) {
  ready_.push_back({id, std::move(entries), std::vector<uint8_t>(data.begin(), data.end()), deflate});
}

// Writes without the lock, which the threads that decode later pages need.
void Copier::flush() {
  while (!ready_.empty() || !waiting_.empty()) {
    if (ready_.empty()) {
      ready_.push_back(file_.locked_result([&] { return fetch(waiting_.front()); }));
      waiting_.pop_front();
    }
    const Ready &next = ready_.front();
    if (!next.stream) {
      target_.put(next.id, next.text);
    } else if (next.deflate) {
      target_.put_deflated(next.id, next.text,
                           {reinterpret_cast<const char *>(next.stream->data()), next.stream->size()});
    } else {
      target_.put_stream(next.id, next.text, *next.stream);
    }
    ready_.pop_front();
  }
}

Copier::Ready Copier::fetch(QPDFObjGen id) {
  Object object = file_.qpdf.getObjectByObjGen(id);
  if (!object.isStream()) {
    return {{numbers_.at(id)}, value_of(object, 0)};
  }
  if (!has_images_ && name_of(entry(object, "/Subtype")) == "/Image") {
    return {{numbers_.at(id)}, "null"};
  }
  // Reading may mend the dictionary, so it comes first. A damaged stream is kept as far as it goes.
  StreamData data = read_stream(object, false);
  return {{numbers_.at(id)}, entries_of(object, {"/Length"}), std::move(data.bytes)};
}

}  // namespace gpuimg::pdf
