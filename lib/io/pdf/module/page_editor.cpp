#include "io/pdf/module/page_editor.hpp"

#include "io/pdf/module/annotations.hpp"
#include "io/pdf/module/content.hpp"

namespace gpuimg::pdf {

void PageEditor::cut(const Survey &survey, const std::function<bool(const TextRun &)> &is_cut,
                     bool hide_the_rest) {
  const std::vector<TextRun> &runs = survey.runs;
  bool is_followed = false;  // by a run that stays, and starts where this one ends
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const bool has_operator = run->end > run->begin;
    const bool goes = is_cut(*run) && !is_followed;
    if (has_operator && goes) {
      cuts_[run->form][run->begin] = {run->end, ' ' + run->line_move + ' '};
    } else if (has_operator && is_cut(*run) && hide_the_rest) {
      cuts_[run->form][run->begin] = {run->end, " 3 Tr/Span<</ActualText()>>BDC ",
                                      join(" EMC ", run->mode, " Tr ")};
    }
    is_followed = run->continues && !goes;
  }
  const auto loses_text = [&](const Drawn &drawn) {
    const auto own = std::span(runs).subspan(drawn.first_run, drawn.end_run - drawn.first_run);
    return std::any_of(own.begin(), own.end(), is_cut);
  };
  for (const Drawn &form : survey.forms) {
    if (loses_text(form)) {
      edited_forms_[form.object.getObjGen()] = 0;
    }
  }
  for (const Drawn &annotation : survey.annotations) {
    if (loses_text(annotation)) {
      edited_annotations_.insert(Object(annotation.object).unparse());
    }
  }
}

std::string PageEditor::edited_content(const Object &contents, QPDFObjGen form) const {
  std::string content = read_content(contents, INT64_MAX).value_or("");
  const auto cuts = cuts_.find(form);
  if (cuts == cuts_.end()) {
    return content;
  }
  std::string edited;
  size_t done = 0;
  for (const auto &[begin, cut] : cuts->second) {
    edited.append(content, done, begin - done).append(cut.before);
    edited.append(content, begin, cut.after.empty() ? 0 : cut.end - begin).append(cut.after);
    done = cut.end;
  }
  return edited.append(content, done);
}

std::string PageEditor::contents() {
  if (!cuts_.contains({})) {
    return copier_.items_of(page_.get("/Contents"));
  }
  const int64_t number = copier_.reserve();
  copier_.put_stream({number}, "", edited_content(page_.get("/Contents"), {}), true);
  return reference_to(number);
}

std::string PageEditor::resources(const std::set<std::string> *named) {
  return resources_of(page_.get("/Resources"), named);
}

std::string PageEditor::resources_of(const Object &resources, const std::set<std::string> *named) {
  if (named == nullptr && edited_forms_.empty()) {
    return copier_.entries_of(resources, {"/Font"});
  }
  std::string text = copier_.entries_of(resources, {"/Font", "/XObject"}) + "/XObject<<";
  for (const auto &[name, drawn] : entries(entry(resources, "/XObject"))) {
    if (edited_forms_.contains(drawn.getObjGen())) {
      text += Object::newName(name).unparse() + form_reference(drawn);
    } else if (named == nullptr || named->contains(name)) {
      text += copier_.entry_text(name, drawn);
    }
  }
  return text + ">>";
}

std::string PageEditor::form_reference(const Object &form) {
  int64_t &number = edited_forms_[form.getObjGen()];
  if (number == 0) {
    number = copier_.reserve();
    std::string text = copier_.entries_of(form, {"/Length", "/Filter", "/DecodeParms", "/DL", "/Resources"});
    if (Object own = entry(form, "/Resources"); own.isDictionary()) {
      text += "/Resources<<" + resources_of(own, nullptr) + copier_.entry_text("/Font", entry(own, "/Font")) +
              ">>";
    }
    copier_.put_stream({number}, std::move(text), edited_content(form, form.getObjGen()), true);
  }
  return reference_to(number);
}

// One that loses text becomes a stamp, or a rectangle in the colour that was behind its text.
std::string PageEditor::annotation(const Object &object, const Object &form, const Limits &limits) {
  const std::optional<Annotation> shown = shown_annotation(object, form, limits);
  if (!shown) {
    return {};
  }
  if (!edited_annotations_.contains(Object(object).unparse())) {
    return copier_.text_of(object);
  }
  std::string text = "<</Type/Annot";
  for (const char *key : {"/Rect", "/F", "/OC"}) {
    text += copier_.entry_text(key, entry(object, key));
  }
  if (Object(shown->appearance).isStream()) {
    return text + "/Subtype/Stamp/AP<</N" + form_reference(shown->appearance) + ">>>>";
  }
  const std::string colour = copier_.items_of(shown->background);
  return colour.empty() ? "" : join(text, "/Subtype/Square/C[", colour, "]/IC[", colour, "]>>");
}

}  // namespace gpuimg::pdf
