#include "io/pdf/module/content.hpp"

#include <utility>
#include "interface/pdf_decimal.hpp"
#include "io/pdf/module/annotations.hpp"
#include "io/pdf/module/image.hpp"
#include "io/pdf/module/shapes.hpp"
#include "io/pdf/module/text_runs.hpp"

namespace gpuimg::pdf {
namespace {

// A page with more operators than this is drawn and read as a picture.
constexpr int64_t kMostContentBytes = int64_t{16} << 20;
constexpr int64_t kBytesPerForm = 256;  // so that a tree of empty forms ends too
constexpr size_t kMostMarks = 400'000;
constexpr size_t kMostSavedStates = 10'000;
constexpr size_t kMostOperands = 1 << 16;
constexpr double kFewestPixels = 8;  // of an image's longer side; fewer make a rule or a patch of colour
constexpr Ink kUnknownInk{.shade = kUnknownShade};

// What the walkers of one page share.
struct Walk {
  ParsedFile &file;
  Survey &survey;
  Shapes shapes{survey};
  int64_t bytes_left = kMostContentBytes;
  std::set<QPDFObjGen> open_forms;
  std::vector<Object> resources;  // the page's, then those of the open forms

  // Renderers look in the outer resources for what a form's own lack.
  [[nodiscard]] Object resource(const char *kind, const std::string &name) const {
    for (auto each = resources.rbegin(); each != resources.rend(); ++each) {
      if (Object found = entry(entry(*each, kind), name); !found.isNull()) {
        return found;
      }
    }
    return Object::newNull();
  }

  [[nodiscard]] Ink::Space colour_space(const std::string &name) const {
    const Object space = resource("/ColorSpace", name);
    if (name.starts_with("/Device") || channels_of(space) > 0) {
      return Ink::Space::plain;
    }
    const std::vector<Object> parts = items(space);
    const std::string family = parts.empty() ? "" : name_of(parts[0]);
    return family == "/Separation" || family == "/DeviceN" ? Ink::Space::tints : Ink::Space::other;
  }
};

// Also for the images that go to the renderer, which would fill in what is missing.
void check_claim(const Object &image, const ParsedFile &file) {
  constexpr int64_t kMostPixelsPerDeflatedByte = int64_t{8} * 1032;
  const int64_t width = integer_of(entry(image, "/Width"), 0);
  const int64_t height = integer_of(entry(image, "/Height"), 0);
  const std::vector<Object> filters = items(entry(image, "/Filter"));
  const bool is_bounded = filters.empty() || (filters.size() == 1 && name_of(filters[0]) == "/FlateDecode");
  if (is_bounded && height > 0 && width > file.bytes.size * kMostPixelsPerDeflatedByte / height) {
    fail(GPUIMG_ERROR_FORMAT, "an image claims ", width, " x ", height, " pixels, which ", file.bytes.size,
         " bytes cannot hold; the PDF is damaged or cut short");
  }
  file.limits.check_pixels(width, height);
}

void note_image(Walk &walk, const Object &image, const GraphicsState &state) {
  constexpr double kWhole = 0.97;  // scans often reach a little past their page
  constexpr double kMuch = 0.25;
  Survey &survey = walk.survey;
  const Affine &map = state.to_page;
  const PdfRectangle place = mapped(map, {0, 0, 1, 1});
  const PdfRectangle shown = overlap(place, state.clip);
  const double columns = number_of(entry(image, "/Width"));
  const double rows = number_of(entry(image, "/Height"));
  const bool is_large = shown.area() > kMuch * survey.box.area();
  if (!is_large && std::max(columns, rows) < kFewestPixels) {
    walk.shapes.paint(place, kUnknownInk, state);
    return;
  }
  if (shown.is_empty()) {
    return;
  }
  if (is_large) {
    survey.finest_scan = std::max(survey.finest_scan, columns / std::hypot(map.xx, map.yx));
  }
  const bool is_stencil = is_true(entry(image, "/ImageMask"));
  const bool is_opaque = state.paints_plainly() && !state.multiplies && !is_masked(image);
  if (state.hides({.shade = is_stencil ? state.fill.shade : 1, .alpha = state.fill.alpha})) {
    // Of an image that lies askew, the upright rectangle within it.
    const PdfRectangle inner = place.grown(-std::min(std::abs(map.xx), std::abs(map.xy)),
                                           -std::min(std::abs(map.yx), std::abs(map.yy)));
    const auto is_under = [&](const PdfRectangle &picture) { return picture.contains(shown); };
    const bool is_patch =
        state.is_in_annotation ||
        (!is_large && std::any_of(survey.pictures.begin(), survey.pictures.end(), is_under));
    const bool may_be_scan = is_opaque && !is_stencil && !is_patch;
    survey.paints.push_back({shown, kUnknownShade, may_be_scan ? overlap(inner, shown) : PdfRectangle()});
  }
  const bool is_whole =
      shown.area() > kWhole * place.area() && std::isnormal(map.xx * map.yy - map.xy * map.yx);
  const bool has_plain_ink =
      !is_stencil || (state.fill.shade >= 0 && state.fill.shade < kLightestInk && !survey.has_shapes);
  survey.last_image = {image, map, is_opaque && is_whole && has_plain_ink};
  add_box(survey.pictures, shown);
  add_to_key(survey.pictures_key, image.getObjectID(), map, shown, state.fill.alpha * state.group_alpha,
             is_stencil ? state.fill.shade : 0);
  survey.has_unkeyed_picture =
      survey.has_unkeyed_picture || state.is_optional || state.has_soft_mask || state.has_shaped_clip;
}

void draw_form(Walk &walk, const Object &form, GraphicsState state);

// Reads the operators of a page or of one form.
class Walker {
 public:
  Walker(Walk &walk, QPDFObjGen form, GraphicsState state)
      : walk_(walk), survey_(walk.survey), text_(walk.survey, form), state_(std::move(state)) {}

  void walk(const Object &contents) {
    const std::optional<std::string> content = read_content(contents, walk_.bytes_left);
    walk_.bytes_left -= kBytesPerForm + (content ? std::ssize(*content) : 0);
    survey_.is_complete = survey_.is_complete && content && walk_.bytes_left >= 0;
    if (!content) {
      return;
    }
    Tokens tokens(*content);
    for (Operation operation; survey_.is_complete && read_operation(tokens, operation);) {
      perform(operation);
      if (operation.word == "ID") {
        tokens.skip_inline_image();
      }
      survey_.is_complete = survey_.is_complete && saved_.size() < kMostSavedStates &&
                            survey_.runs.size() + survey_.paints.size() < kMostMarks;
    }
  }

 private:
  static bool read_operation(Tokens &tokens, Operation &operation) {
    operation.operands.clear();
    operation.numbers.clear();
    Token token = tokens.next();
    operation.begin = tokens.offset_of(token);
    for (; token.kind != Token::Kind::word && token.kind != Token::Kind::end; token = tokens.next()) {
      if (token.kind != Token::Kind::bracket && operation.operands.size() < kMostOperands) {
        operation.operands.push_back(token);
      }
    }
    operation.word = token.text;
    operation.end = tokens.offset_of(token) + token.text.size();
    for (const Token &operand : operation.operands) {
      if (operand.kind == Token::Kind::number && operation.word != "TJ") {
        operation.numbers.push_back(leading_decimal(operand.text));
      }
    }
    return token.kind == Token::Kind::word;
  }

  void perform(const Operation &operation) {
    const std::string_view word = operation.word;
    if (word == "Tf") {
      set_font(operation.value(0), operation.number());
    } else if (word[0] == 'T' || word == "BT" || word == "'" || word == "\"") {
      text_.perform(operation, state_);
    } else if (word == "q") {
      saved_.push_back(state_);
    } else if (word == "Q") {
      restore();
    } else if (word == "cm") {
      state_.to_page = state_.to_page * matrix_of(operation.numbers);
    } else if (word == "Do") {
      draw(operation.value(0));
    } else if (word == "ID") {
      draw_inline_image(operation);
    } else if (word == "sh") {
      walk_.shapes.paint(state_.clip, {.shade = kUnknownShade, .alpha = state_.fill.alpha}, state_);
    } else if (word == "gs") {
      set_parameters(walk_.resource("/ExtGState", operation.value(0)));
    } else if (word == "w") {
      state_.line_width = operation.number();
    } else if (word == "BDC" || word == "BMC" || word == "EMC") {
      mark_content(operation);
    } else if (!set_colour(operation)) {
      walk_.shapes.perform(word, operation.numbers, state_);
    }
  }

  // Marked content nests apart from the saved states.
  void restore() {
    if (!saved_.empty()) {
      saved_.back().is_optional = state_.is_optional;
      state_ = std::move(saved_.back());
      saved_.pop_back();
    }
  }

  [[nodiscard]] bool has_actual_text(const Operation &operation) const {
    return operation.operands.size() == 2
               ? !entry(walk_.resource("/Properties", operation.value(1)), "/ActualText").isNull()
               : std::any_of(operation.operands.begin(), operation.operands.end(),
                             [](const Token &operand) { return operand.text == "/ActualText"; });
  }

  void mark_content(const Operation &operation) {
    if (operation.word != "EMC") {
      was_optional_.push_back(state_.is_optional);
      state_.is_optional = state_.is_optional || operation.value(0) == "/OC";
      survey_.has_actual_text = survey_.has_actual_text || has_actual_text(operation);
    } else if (!was_optional_.empty()) {
      state_.is_optional = was_optional_.back();
      was_optional_.pop_back();
    }
  }

  void set_font(const std::string &name, double size) {
    std::shared_ptr<const Font> &font = fonts_[name];
    font = font ? font : walk_.file.fonts.get(walk_.resource("/Font", name), survey_.glyphs.has_value());
    state_.font = font;
    state_.font_size = size;
  }

  void set_parameters(const Object &parameters) {
    for (const auto &[key, value] :
         {std::pair{"/ca", &state_.fill.alpha}, std::pair{"/CA", &state_.stroke.alpha},
          std::pair{"/LW", &state_.line_width}}) {
      if (Object number = entry(parameters, key); number.isNumber()) {
        *value = number_of(number);
      }
    }
    if (const std::vector<Object> modes = items(entry(parameters, "/BM")); !modes.empty()) {
      state_.multiplies = name_of(modes[0]) != "/Normal" && name_of(modes[0]) != "/Compatible";
    }
    if (Object mask = entry(parameters, "/SMask"); !mask.isNull()) {
      state_.has_soft_mask = mask.isDictionary();
    }
    if (const std::vector<Object> font = items(entry(parameters, "/Font")); font.size() == 2) {
      state_.font = walk_.file.fonts.get(font[0], survey_.glyphs.has_value());
      state_.font_size = number_of(font[1]);
    }
  }

  // False if it is no operator of colours. Those for strokes are in capitals.
  bool set_colour(const Operation &operation) {
    const std::string word = lower_case(std::string(operation.word));
    Ink &ink = word == operation.word ? state_.fill : state_.stroke;
    if (word == "g" || word == "rg" || word == "k") {
      ink = {.shade = shade_of(operation.numbers), .alpha = ink.alpha};
    } else if (word == "cs") {
      const Ink::Space space = walk_.colour_space(operation.value(0));
      ink = {.shade = space == Ink::Space::other ? kUnknownShade : 0, .alpha = ink.alpha, .space = space};
    } else if (word == "sc" || word == "scn") {
      ink.shade = shade_of(operation.numbers, ink.space);
      ink.is_tiled = operation.operands.size() > operation.numbers.size() &&
                     walk_.resource("/Pattern", operation.operands.back().value()).isStream();
    } else {
      return false;
    }
    return true;
  }

  void draw(const std::string &name) {
    Object drawn = walk_.resource("/XObject", name);
    const std::string kind = drawn.isStream() ? name_of(entry(drawn, "/Subtype")) : "";
    GraphicsState state = state_;
    state.is_optional = state.is_optional || !entry(drawn, "/OC").isNull();
    survey_.drawn_names.insert(name);
    if (kind == "/Image") {
      check_claim(drawn, walk_.file);
      note_image(walk_, drawn, state);
    } else if (kind == "/Form") {
      draw_form(walk_, drawn, state);
    } else {
      survey_.damage = "the page draws an image that is missing; the PDF is damaged or cut short";
    }
  }

  // TeX draws its rules as such images, and printer drivers cut a scan into many thin ones.
  void draw_inline_image(const Operation &operation) {
    constexpr double kThinnestPicture = 3;  // in points
    const bool has_many_pixels = std::any_of(operation.numbers.begin(), operation.numbers.end(),
                                             [](double number) { return number > kFewestPixels; });
    const PdfRectangle shown = overlap(mapped(state_.to_page, {0, 0, 1, 1}), state_.clip);
    walk_.shapes.paint(shown, {.shade = kUnknownShade, .alpha = state_.fill.alpha}, state_);
    if (!has_many_pixels) {
      survey_.artwork.add_rectangle(shown, kUnknownShade, survey_.units_per_point);
    }
    if (shown.shorter_side() >= kThinnestPicture * survey_.units_per_point ||
        (has_many_pixels && !shown.is_empty())) {
      survey_.add_unkeyed_picture(shown);
    }
  }

  Walk &walk_;
  Survey &survey_;
  TextRuns text_;
  GraphicsState state_;
  std::vector<GraphicsState> saved_;
  std::vector<bool> was_optional_;  // outside each open piece of marked content
  std::map<std::string, std::shared_ptr<const Font>> fonts_;
};

void draw_form(Walk &walk, const Object &form, GraphicsState state) {
  if (!walk.open_forms.insert(form.getObjGen()).second) {
    return;  // within itself, which renderers leave out
  }
  check_nesting(std::ssize(walk.open_forms), walk.file.limits);
  state.to_page = state.to_page * matrix_of(numbers_of(items(entry(form, "/Matrix"))));
  if (const std::optional<PdfRectangle> box = rectangle_of(entry(form, "/BBox"))) {
    state.clip = overlap(state.clip, mapped(state.to_page, *box));
  }
  if (!entry(form, "/Group").isNull()) {
    state.group_alpha *= std::exchange(state.fill.alpha, 1);
    state.stroke.alpha = 1;
  }
  const size_t first_run = walk.survey.runs.size();
  walk.resources.push_back(entry(form, "/Resources"));
  Walker(walk, form.getObjGen(), std::move(state)).walk(form);
  walk.resources.pop_back();
  walk.survey.forms.push_back({form, first_run, walk.survey.runs.size()});
  walk.open_forms.erase(form.getObjGen());
}

// The form is stretched to the annotation's box.
void draw_appearance(Walk &walk, const Annotation &annotation, GraphicsState state) {
  const Object &form = annotation.appearance;
  const PdfRectangle from = mapped(matrix_of(numbers_of(items(entry(form, "/Matrix")))),
                                   rectangle_of(entry(form, "/BBox")).value_or(PdfRectangle{0, 0, 0, 0}));
  if (from.is_empty()) {
    return;
  }
  const PdfRectangle &to = annotation.box;
  state.to_page = Affine{.xx = to.width() / from.width(),
                         .x0 = to.left,
                         .yy = to.height() / from.height(),
                         .y0 = to.bottom} *
                  Affine{.x0 = -from.left, .y0 = -from.bottom};
  draw_form(walk, form, std::move(state));
}

void note_made_up_appearance(Walk &walk, const Annotation &annotation, const GraphicsState &state) {
  constexpr double kUsualEm = 10;  // in points
  Survey &survey = walk.survey;
  const double background = shade_of(numbers_of(items(annotation.background)));
  if (annotation.has_shapes || background != kUnknownShade) {
    walk.shapes.paint(annotation.box, {.shade = background}, state);
  }
  if (annotation.has_text) {
    survey.runs.push_back({.core = overlap(annotation.box, survey.box),
                           .em = kUsualEm * survey.units_per_point,
                           .paints_before = survey.paints.size()});
  }
}

void draw_annotations(Walk &walk, const Page &page) {
  const Object form = entry(walk.file.qpdf.getRoot(), "/AcroForm");
  for (const Object &object : items(page.get("/Annots"))) {
    const std::optional<Annotation> annotation = shown_annotation(object, form, walk.file.limits);
    if (!annotation || !walk.survey.is_complete) {
      continue;
    }
    const GraphicsState state{
        .clip = walk.survey.box, .is_optional = !entry(object, "/OC").isNull(), .is_in_annotation = true};
    const size_t first_run = walk.survey.runs.size();
    if (Object(annotation->appearance).isStream()) {
      draw_appearance(walk, *annotation, state);
    } else {
      note_made_up_appearance(walk, *annotation, state);
    }
    walk.survey.annotations.push_back({object, first_run, walk.survey.runs.size()});
  }
}

// With the defaults that renderers have.
PdfRectangle shown_box(const Page &page) {
  constexpr PdfRectangle kLetter = {0, 0, 612, 792};
  PdfRectangle media = rectangle_of(page.get("/MediaBox")).value_or(kLetter);
  media = std::isnormal(media.area()) ? media : kLetter;
  const PdfRectangle cropped = overlap(rectangle_of(page.get("/CropBox")).value_or(media), media);
  return cropped.is_empty() ? media : cropped;
}

double points_per_unit(const Page &page) {
  constexpr double kLargest = 75'000;  // as in Acrobat
  const double unit = number_of(page.get("/UserUnit"));
  return unit >= 1 / kLargest && unit <= kLargest ? unit : 1;
}

}  // namespace

std::optional<std::string> read_content(const Object &contents, int64_t most) {
  std::string content;
  for (const Object &stream : items(contents)) {
    const int64_t room = most - std::ssize(content);
    const StreamData data = read_stream(stream, true, std::max<int64_t>(room, 0));
    if (std::ssize(data.bytes) >= room ||
        (!data.is_whole && data.bytes.empty() && integer_of(entry(stream, "/Length"), 1) > 0)) {
      return std::nullopt;
    }
    content.append(data.bytes.begin(), data.bytes.end()).append("\n");
  }
  return content;
}

Survey survey_page(ParsedFile &file, const Page &page, bool lists_glyphs) {
  if (!Object(page.object).isDictionary()) {
    fail(GPUIMG_ERROR_FORMAT, "the page is missing; the PDF is damaged or cut short");
  }
  Survey survey{.box = shown_box(page), .units_per_point = 1 / points_per_unit(page)};
  if (lists_glyphs) {
    survey.glyphs.emplace();
  }
  Walk walk{.file = file, .survey = survey, .resources = {page.get("/Resources")}};
  Walker(walk, {}, {.clip = survey.box}).walk(page.get("/Contents"));
  draw_annotations(walk, page);
  return survey;
}

}  // namespace gpuimg::pdf
