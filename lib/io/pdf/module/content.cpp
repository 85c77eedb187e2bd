#include "io/pdf/module/content.hpp"

#include <set>

namespace gpuimg::pdf {
namespace {

// Beyond this much drawing a page is left to the renderer, and taken to have no text.
constexpr int64_t kMostContentBytes = int64_t{16} << 20;
constexpr int64_t kBytesPerStream = 1024;  // so that a tree of empty forms ends too
constexpr size_t kMostOperands = 8;
constexpr int64_t kInvisible = 3;
constexpr PdfRectangle kNowhere = {HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

PdfRectangle overlap(const PdfRectangle &a, const PdfRectangle &b) {
  return {std::max(a.left, b.left), std::max(a.bottom, b.bottom), std::min(a.right, b.right),
          std::min(a.top, b.top)};
}

double area(const PdfRectangle &box) {
  return std::max(box.right - box.left, 0.0) * std::max(box.top - box.bottom, 0.0);
}

void include_point(PdfRectangle &box, const Affine &map, double x, double y) {
  box = {std::min(box.left, map.x(x, y)), std::min(box.bottom, map.y(x, y)), std::max(box.right, map.x(x, y)),
         std::max(box.top, map.y(x, y))};
}

PdfRectangle including(PdfRectangle box, const Affine &map, const PdfRectangle &more) {
  for (const double x : {more.left, more.right}) {
    for (const double y : {more.bottom, more.top}) {
      include_point(box, map, x, y);
    }
  }
  return box;
}

Affine matrix_of(const std::vector<double> &m) {
  return m.size() == 6 ? Affine{.xx = m[0], .xy = m[2], .x0 = m[4], .yx = m[1], .yy = m[3], .y0 = m[5]}
                       : Affine();
}

bool is_one_of(const std::string &word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool has_characters(const Object &shown) {
  std::vector<Object> pieces = items(shown);
  return std::any_of(pieces.begin(), pieces.end(),
                     [](Object &piece) { return piece.isString() && !piece.getStringValue().empty(); });
}

struct GraphicsState {
  Affine to_page;
  PdfRectangle clip;  // around the real one
  bool fills_white = false;
  int64_t text_mode = 0;
};

// What has been seen of a page so far.
struct Survey {
  const Limits &limits;
  int64_t file_bytes = 0;
  ExaminedPage found;
  int64_t images = 0;
  bool shows_more = false;  // than one whole image
  bool is_over = false;
  int64_t bytes_left = kMostContentBytes;
  std::set<QPDFObjGen> open_forms;
};

// Reads the operators of a page or of one form.
class Walker : public Object::ParserCallbacks {
 public:
  Walker(Survey &survey, const Object &resources, const GraphicsState &state)
      : survey_(survey), resources_(resources), state_(state) {}

  void walk(const Object &contents) {
    for (const Object &stream : items(contents)) {
      const StreamData data = read_stream(stream, true, std::max<int64_t>(survey_.bytes_left, 0));
      survey_.bytes_left -= kBytesPerStream + std::ssize(data.bytes);
      if (!data.is_whole || survey_.bytes_left < 0) {
        survey_.shows_more = survey_.is_over = true;
        return;
      }
    }
    Object::parseContentStream(contents, this);
  }

  void handleObject(Object object, size_t /*offset*/, size_t /*length*/) override {
    if (object.isOperator()) {
      perform(object.getOperatorValue());
      operands_.clear();
    } else if (operands_.size() < kMostOperands) {
      operands_.push_back(object);
    }
    if (survey_.is_over) {
      terminateParsing();
    }
  }

  void handleEOF() override {}

 private:
  void perform(const std::string &word) {
    const Object last = operands_.empty() ? Object::newNull() : operands_.back();
    if (word == "q") {
      saved_.push_back(state_);
      survey_.bytes_left -= sizeof state_;
      survey_.shows_more |= survey_.is_over = survey_.bytes_left < 0;
    } else if (word == "Q" && !saved_.empty()) {
      state_ = saved_.back();
      saved_.pop_back();
    } else if (word == "cm") {
      state_.to_page = state_.to_page * matrix_of(numbers_of(operands_));
    } else if (word == "Do") {
      draw(entry(entry(resources_, "/XObject"), name_of(last)));
    } else if (word == "Tr") {
      state_.text_mode = integer_of(last, 0);
    } else if (is_one_of(word, {"Tj", "TJ", "'", "\""}) && has_characters(last)) {
      survey_.found.page.has_text = true;
      survey_.shows_more |= survey_.is_over = state_.text_mode != kInvisible;
    } else if (!survey_.shows_more) {
      follow_paint(word);
    }
  }

  // White that is painted before the image is only the paper.
  void follow_paint(const std::string &word) {
    if (is_one_of(word, {"re", "m", "l", "c", "v", "y"})) {
      extend_path(word, numbers_of(operands_));
    } else if (is_one_of(word, {"W", "W*"})) {
      state_.clip = overlap(state_.clip, path_);
    } else if (is_one_of(word, {"g", "rg", "k", "cs", "sc", "scn"})) {
      const std::vector<double> colour = numbers_of(operands_);
      const double white = colour.size() == 4 ? 0 : 1;
      state_.fills_white = std::count(colour.begin(), colour.end(), white) == std::ssize(colour);
    } else if (is_one_of(word, {"n", "f", "F", "f*"})) {
      survey_.shows_more = word != "n" && area(path_) > 0 && (!state_.fills_white || survey_.images > 0);
      path_ = kNowhere;
    } else {
      survey_.shows_more = is_one_of(word, {"S", "s", "B", "B*", "b", "b*", "sh", "BI"});
    }
  }

  void extend_path(const std::string &word, const std::vector<double> &n) {
    if (word == "re" && n.size() == 4) {
      path_ = including(path_, state_.to_page, {n[0], n[1], n[0] + n[2], n[1] + n[3]});
      return;
    }
    for (size_t i = 0; i + 1 < n.size(); i += 2) {
      include_point(path_, state_.to_page, n[i], n[i + 1]);
    }
  }

  void draw(const Object &drawn) {
    const std::string kind = name_of(entry(drawn, "/Subtype"));
    if (kind == "/Image") {
      check_claim(drawn);
      draw_image(drawn);
    } else if (kind == "/Form") {
      draw_form(drawn);
    } else {
      fail(GPUIMG_ERROR_FORMAT, "the page draws an image that is missing; the PDF is damaged or cut short");
    }
  }

  // Also for the images that go to the renderer, which would fill in what is missing.
  void check_claim(const Object &stream) const {
    constexpr int64_t kMostPixelsPerDeflatedByte = int64_t{8} * 1032;
    const int64_t width = integer_of(entry(stream, "/Width"), 0);
    const int64_t height = integer_of(entry(stream, "/Height"), 0);
    const std::vector<Object> filters = items(entry(stream, "/Filter"));
    const bool is_bounded = filters.empty() || (filters.size() == 1 && name_of(filters[0]) == "/FlateDecode");
    if (is_bounded && height > 0 && width > survey_.file_bytes * kMostPixelsPerDeflatedByte / height) {
      fail(GPUIMG_ERROR_FORMAT, "an image claims ", width, " x ", height, " pixels, which ",
           survey_.file_bytes, " bytes cannot hold; the PDF is damaged or cut short");
    }
    survey_.limits.check_pixels(width, height);
  }

  void draw_image(const Object &stream) {
    constexpr double kWhole = 0.97;  // scans often reach a little past their page
    constexpr double kMuch = 0.25;
    PdfPage &page = survey_.found.page;
    const Affine &map = state_.to_page;
    const PdfRectangle place = including(kNowhere, map, {0, 0, 1, 1});
    const double shown = area(overlap(place, state_.clip));
    if (shown > kMuch * area(page.box)) {
      const double columns = number_of(entry(stream, "/Width"));
      page.scan_dpi = std::max(page.scan_dpi, columns * kPointsPerInch / std::hypot(map.xx, map.yx));
    }
    const bool is_white_ink = state_.fills_white && is_true(entry(stream, "/ImageMask"));
    const bool is_whole = shown > kWhole * area(place) && std::isnormal(map.xx * map.yy - map.xy * map.yx);
    survey_.shows_more |= ++survey_.images > 1 || !is_whole || is_white_ink;
    if (!survey_.shows_more) {
      survey_.found.image = examine_image(stream);
      if (survey_.found.image) {
        survey_.found.image->image.placement = map;
      }
    }
  }

  void draw_form(const Object &form) {
    if (!survey_.open_forms.insert(form.getObjGen()).second) {
      return;  // within itself, which renderers leave out
    }
    check_nesting(std::ssize(survey_.open_forms), survey_.limits);
    GraphicsState state = state_;
    state.to_page = state.to_page * matrix_of(numbers_of(items(entry(form, "/Matrix"))));
    if (const std::optional<PdfRectangle> box = rectangle_of(entry(form, "/BBox"))) {
      state.clip = overlap(state.clip, including(kNowhere, state.to_page, *box));
    }
    Object own = entry(form, "/Resources");
    Walker(survey_, own.isNull() ? resources_ : own, state).walk(form);
    survey_.open_forms.erase(form.getObjGen());
  }

  Survey &survey_;
  Object resources_;
  GraphicsState state_;
  std::vector<GraphicsState> saved_;
  std::vector<Object> operands_;
  PdfRectangle path_ = kNowhere;
};

// As renderers have it.
PdfRectangle shown_box(const Page &page) {
  constexpr PdfRectangle kLetter = {0, 0, 612, 792};
  PdfRectangle media = rectangle_of(page.get("/MediaBox")).value_or(kLetter);
  media = std::isnormal(area(media)) ? media : kLetter;
  const PdfRectangle cropped = overlap(rectangle_of(page.get("/CropBox")).value_or(media), media);
  return area(cropped) > 0 ? cropped : media;
}

}  // namespace

ExaminedPage examine_page(const Page &page, const Limits &limits, int64_t file_bytes) {
  if (!Object(page.object).isDictionary()) {
    fail(GPUIMG_ERROR_FORMAT, "the page is missing; the PDF is damaged or cut short");
  }
  Survey survey{.limits = limits, .file_bytes = file_bytes};
  PdfPage &found = survey.found.page;
  found.box = shown_box(page);
  found.quarter_turns = static_cast<int>(integer_of(page.get("/Rotate"), 0) / 90 & 3);
  if (Object contents = page.get("/Contents"); !contents.isNull()) {
    Walker(survey, page.get("/Resources"), {.clip = found.box}).walk(contents);
  }
  if (survey.shows_more || !survey.found.image) {
    return {.page = found};
  }
  found.image = survey.found.image->image;
  return survey.found;
}

}  // namespace gpuimg::pdf
