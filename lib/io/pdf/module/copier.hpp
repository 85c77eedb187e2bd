#pragma once

#include <deque>

#include "io/pdf/module/parsed_file.hpp"

namespace gpuimg::pdf {

std::string reference_to(int64_t number);

// Turns a file's objects into text for a target, and copies the objects that this text refers to. Pages are
// not followed. qpdf's own writer needs the whole document first; this one can write each page when it is
// read.
//
// flush() takes the file's lock, and all other methods need it. A copier holds none of qpdf's objects, so it
// can be destroyed without the lock.
class Copier {
 public:
  using Keys = std::initializer_list<std::string_view>;
  // May give the text to write for an entry of `owner`, key and all, in place of a plain copy.
  using Rewrite = std::function<std::optional<std::string>(const Object &owner, const std::string &key,
                                                           const Object &value)>;

  // As `tree`: the target continues the file, so references stay as they are and nothing is copied.
  static constexpr int64_t kInPlace = 0;

  Copier(ParsedFile &file, PdfTarget &target, int64_t tree) : file_(file), target_(target), tree_(tree) {}

  void set_rewrite(Rewrite rewrite) { rewrite_ = std::move(rewrite); }
  // From now on, images become null.
  void leave_out_images() { has_images_ = false; }

  // A reference, or the value of a direct object.
  std::string text_of(const Object &object, int64_t depth = 0);
  // Of a dictionary or a stream, without the brackets.
  std::string entries_of(const Object &owner, Keys left_out = {}, int64_t depth = 0);
  // The key and its value; nothing for null.
  std::string entry_text(const std::string &key, const Object &value);
  // An array's items, without the brackets.
  std::string items_of(const Object &array, int64_t depth = 0);

  // The target's number for an indirect object.
  int64_t number_for(const Object &object);
  // The caller will put this object itself, under a number that it has reserved.
  void take_over(const Object &object, int64_t number) { numbers_[object.getObjGen()] = number; }

  int64_t reserve() { return target_.reserve(); }
  void put(PdfObjectId id, std::string text) { ready_.push_back({id, std::move(text)}); }
  void put_stream(PdfObjectId id, std::string entries, std::string_view data, bool deflate);

  // Writes all that was put or referred to.
  void flush();

 private:
  struct Ready {
    PdfObjectId id;
    std::string text;  // of a stream, its dictionary's entries
    std::optional<std::vector<uint8_t>> stream;
    bool deflate = false;
  };

  std::string value_of(Object object, int64_t depth);
  Ready fetch(QPDFObjGen id);

  ParsedFile &file_;
  PdfTarget &target_;
  int64_t tree_;
  Rewrite rewrite_;
  bool has_images_ = true;
  std::map<QPDFObjGen, int64_t> numbers_;  // in the target
  std::deque<QPDFObjGen> waiting_;         // numbered, and not yet fetched
  std::deque<Ready> ready_;
};

}  // namespace gpuimg::pdf
