#include "io/pdf/module/annotations.hpp"

namespace gpuimg::pdf {
namespace {

constexpr int64_t kHidden = 2;
constexpr int64_t kNotOnScreen = 32;

Object appearance_of(const Object &annotation) {
  Object normal = entry(entry(annotation, "/AP"), "/N");
  if (normal.isStream()) {
    return normal;
  }
  const std::string state = name_of(entry(annotation, "/AS"));
  Object chosen = entry(normal, state.empty() ? "/Off" : state);
  return chosen.isStream() ? chosen : Object::newNull();
}

bool holds_text(Object value) {
  return value.isStream() || value.isArray() || !string_of(value).empty();
}

void describe_made_up_field(Annotation &field, const Limits &limits) {
  const Object looks = entry(field.object, "/MK");
  field.has_text = holds_text(field_entry(field.object, "/V", limits)) || holds_text(entry(looks, "/CA"));
  field.background = entry(looks, "/BG");
}

}  // namespace

Object field_entry(Object field, const std::string &key, const Limits &limits) {
  for (int64_t depth = 0; depth < limits.nesting && field.isDictionary() && !field.hasKey(key); ++depth) {
    field = entry(field, "/Parent");
  }
  return entry(field, key);
}

std::optional<Annotation> shown_annotation(const Object &object, const Object &form, const Limits &limits) {
  const std::string kind = name_of(entry(object, "/Subtype"));
  const bool has_appearances = !entry(object, "/AP").isNull();
  if (kind == "/Popup" || (kind == "/Link" && !has_appearances) ||
      (integer_of(entry(object, "/F"), 0) & (kHidden | kNotOnScreen)) != 0) {
    return std::nullopt;
  }
  Annotation annotation{.object = object,
                        .box = rectangle_of(entry(object, "/Rect")).value_or(PdfRectangle())};
  if (annotation.box.is_empty()) {
    return std::nullopt;
  }
  const bool is_field = kind == "/Widget";
  const bool is_made_anew = is_field && is_true(entry(form, "/NeedAppearances")) &&
                            name_of(field_entry(object, "/FT", limits)) != "/Sig";
  if (has_appearances && !is_made_anew) {
    annotation.appearance = appearance_of(object);
  }
  if (annotation.appearance.isStream()) {
    return annotation;
  }
  if (is_field) {
    describe_made_up_field(annotation, limits);
  } else if (kind == "/FreeText") {
    annotation.has_text = holds_text(entry(object, "/Contents"));
    annotation.background = entry(object, "/C");
  } else {
    annotation.has_shapes = true;
  }
  return annotation;
}

}  // namespace gpuimg::pdf
