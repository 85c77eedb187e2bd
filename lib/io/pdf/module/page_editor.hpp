#pragma once

#include "io/pdf/module/copier.hpp"
#include "io/pdf/module/survey.hpp"

namespace gpuimg::pdf {

// Gives the parts of a page's dictionary, with some of the page's text left out. Forms that lose text become
// new objects, so other pages that use them do not change. The caller holds the file's lock.
class PageEditor {
 public:
  PageEditor(Copier &copier, const Page &page) : copier_(copier), page_(page) {}

  // Where visible text goes on from the end of a run, that run must stay for its width. With `hide_the_rest`
  // it is then hidden from Poppler's drawing and text; without, it is left as it is.
  void cut(const Survey &survey, const std::function<bool(const TextRun &)> &is_cut, bool hide_the_rest);

  // The items of /Contents.
  std::string contents();
  // The entries of /Resources, but for /Font. Of the XObjects, only those `named`, unless that is null.
  std::string resources(const std::set<std::string> *named = nullptr);
  // An item of /Annots.
  std::string annotation(const Object &object, const Object &form, const Limits &limits);

 private:
  struct Cut {
    size_t end = 0;
    std::string before;
    std::string after;  // empty if the operator goes; else it stays between the two
  };
  using Cuts = std::map<size_t, Cut>;  // by where they begin

  std::string edited_content(const Object &contents, QPDFObjGen form) const;
  std::string resources_of(const Object &resources, const std::set<std::string> *named);
  std::string form_reference(const Object &form);

  Copier &copier_;
  const Page &page_;
  std::map<QPDFObjGen, Cuts> cuts_;
  std::map<QPDFObjGen, int64_t> edited_forms_;  // their numbers in the target; 0 until they are written
  std::set<std::string> edited_annotations_;    // their references, or the text of direct ones
};

}  // namespace gpuimg::pdf
