#pragma once

#include "io/pdf/module/objects.hpp"

namespace gpuimg::pdf {

// How an annotation appears on a screen.
struct Annotation {
  Object object;
  PdfRectangle box;
  Object appearance = Object::newNull();  // its form; null if the viewer makes one up from the rest:
  bool has_text = false;                  // a field's value or a note's text
  bool has_shapes = false;                // other than a frame and a background
  Object background = Object::newNull();  // the colour behind that text
};

// Nothing if it does not appear. `form` is the catalog's /AcroForm.
std::optional<Annotation> shown_annotation(const Object &object, const Object &form, const Limits &limits);

// An entry of a form field, which may be one of its ancestors'.
Object field_entry(Object field, const std::string &key, const Limits &limits);

}  // namespace gpuimg::pdf
