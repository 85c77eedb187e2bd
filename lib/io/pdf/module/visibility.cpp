// Boxes can show that text is surely visible. Where they cannot, the text is a doubt, which the caller
// settles by having the page drawn with it and without it.
#include "io/pdf/module/visibility.hpp"

namespace gpuimg::pdf {
namespace {

using Role = TextRun::Role;

// Comparisons of a run with an area; with more, the whole page is a doubt.
constexpr size_t kMostComparisons = 50'000'000;

// A letter's edge may touch a neighbouring box without harm.
bool touches(const TextRun &run, const PdfRectangle &area) {
  constexpr double kLeastOverlap = 0.15;  // of an em
  return overlap(run.core, area).shorter_side() >=
         std::min(kLeastOverlap * run.em, run.core.shorter_side() / 2);
}

std::span<const Paint> paints_over(const TextRun &run, const Survey &survey) {
  return std::span(survey.paints).subspan(run.paints_before);
}

bool is_painted_over(const TextRun &run, const Survey &survey) {
  const std::span<const Paint> later = paints_over(run, survey);
  return std::any_of(later.begin(), later.end(), [&](const Paint &paint) { return touches(run, paint.box); });
}

bool lies_under_an_image(const TextRun &run, const Survey &survey) {
  const std::span<const Paint> later = paints_over(run, survey);
  return std::any_of(later.begin(), later.end(), [&](const Paint &paint) {
    return paint.solid_image.grown(survey.units_per_point).contains(run.core);
  });
}

bool has_the_shade_of_its_background(const TextRun &run, const Survey &survey) {
  constexpr double kLeastContrast = 1 - kLightestInk;
  constexpr double kThickestBar = 2;  // in ems
  if (run.shade == kUnknownShade) {
    return false;
  }
  for (size_t i = run.paints_before; i-- > 0;) {
    const Paint &paint = survey.paints[i];
    if (!touches(run, paint.box)) {
      continue;
    }
    // An image may be a scan's white paper under white text, or a black bar under one line.
    if (paint.shade == kUnknownShade
            ? run.shade > kLightestInk || paint.box.shorter_side() < kThickestBar * run.em
            : std::abs(paint.shade - run.shade) < kLeastContrast) {
      return true;
    }
    if (paint.box.grown(run.em / 2).contains(run.core)) {
      return false;
    }
  }
  return run.shade > kLightestInk;
}

// A form that is drawn twice has one content for both places, so its runs cannot differ in role.
std::set<QPDFObjGen> repeated_forms(const Survey &survey) {
  std::set<QPDFObjGen> seen;
  std::set<QPDFObjGen> repeated;
  for (const Drawn &form : survey.forms) {
    if (!seen.insert(form.object.getObjGen()).second) {
      repeated.insert(form.object.getObjGen());
    }
  }
  return repeated;
}

// Part of a run that something was painted over.
struct CoveredText {
  PdfRectangle box;
  size_t paint = 0;
};

class TextJudge {
 public:
  TextJudge(Survey &survey, PdfPage &page)
      : survey_(survey), page_(page), repeated_(repeated_forms(survey)) {}

  void judge(TextRun &run) {
    if (run.clips()) {
      run.role =
          run.mode == TextRun::kOnlyClips && !is_painted_over(run, survey_) ? Role::invisible : run.role;
      return;  // what is painted over such text is its colour
    }
    const bool is_single = !repeated_.contains(run.form);
    if (is_single && lies_under_an_image(run, survey_)) {
      run.role = Role::invisible;
    }
    if (run.role != Role::own) {
      return;
    }
    const bool is_on_covered_text = lies_on_covered_text(run);
    if (note_covers(run) || run.is_masked || has_the_shade_of_its_background(run, survey_)) {
      add_doubt(run);
    } else if (is_single && is_on_covered_text) {
      run.role = Role::on_top;
    }
  }

 private:
  [[nodiscard]] bool lies_on_covered_text(const TextRun &run) const {
    return std::any_of(covered_.begin(), covered_.end(), [&](const CoveredText &covered) {
      return covered.paint < run.paints_before && touches(run, covered.box);
    });
  }

  bool note_covers(const TextRun &run) {
    constexpr size_t kMostNoted = 2000;
    bool is_covered = false;
    for (size_t i = run.paints_before; i < survey_.paints.size(); ++i) {
      const PdfRectangle &cover = survey_.paints[i].box;
      if (touches(run, cover)) {
        is_covered = true;
        if (covered_.size() < kMostNoted) {
          covered_.push_back({overlap(run.core.grown(run.em / 2), cover), i});
        }
      }
    }
    return is_covered;
  }

  // A run may be one letter of a word.
  void add_doubt(const TextRun &run) {
    constexpr double kLongestWord = 12;  // in ems
    const bool is_level = run.core.height() < run.em && run.core.width() >= run.core.height();
    page_.doubts.push_back(run.core);
    page_.doubted_words = around(
        page_.doubted_words, run.core.grown(kLongestWord * run.em, (is_level ? 1.5 : kLongestWord) * run.em));
  }

  Survey &survey_;
  PdfPage &page_;
  std::set<QPDFObjGen> repeated_;
  std::vector<CoveredText> covered_;
};

void judge_text(Survey &survey, PdfPage &page) {
  if (survey.runs.size() * survey.paints.size() > kMostComparisons) {
    page.doubts = {page.doubted_words = survey.box};
    return;
  }
  TextJudge judge(survey, page);
  for (TextRun &run : survey.runs) {
    if (!run.core.is_empty()) {
      judge.judge(run);
    }
  }
  page.doubted_words = overlap(page.doubted_words, survey.box);
}

bool has_run(const Survey &survey, Role role, std::span<const PdfRectangle> within) {
  return std::any_of(survey.runs.begin(), survey.runs.end(),
                     [&](const TextRun &run) { return run.role == role && meets_any(run.core, within); });
}

// Whether the glyphs tell all of the page's text.
bool is_spelled(const Survey &survey) {
  return survey.code_count < kMostGlyphs / 3 && !survey.has_actual_text &&
         std::all_of(survey.runs.begin(), survey.runs.end(), [](const TextRun &run) {
           return run.role == Role::invisible || (run.role == Role::own && run.is_simple);
         });
}

// Short runs are the cells of a table or the parts of a formula, whose order pdftotext changes most.
bool has_simple_text(const Survey &survey) {
  constexpr int64_t kShortestRuns = 20;  // codes, on average
  return survey.code_count >= kShortestRuns * std::ssize(survey.runs) && is_spelled(survey);
}

// A few invisible words may be a mark or a number, with the scan still unread. A page of text covers about a
// third of its paper.
bool is_ocr_layer(const Survey &survey, std::span<const PdfRectangle> pictures) {
  constexpr double kLeastShare = 0.05;
  constexpr double kLargestEm = 14;  // in points; a large watermark counts for no more
  double covered = 0;
  for (const TextRun &run : survey.runs) {
    if (run.role != Role::invisible || !meets_any(run.core, pictures)) {
      continue;
    }
    if (run.has_ocr_font) {
      return true;
    }
    covered += run.core.longer_side() * std::min(run.em, kLargestEm * survey.units_per_point);
  }
  return covered > kLeastShare * around(pictures).area();
}

// Beside the page's own text, a few rows of shapes are a logo or a heading. Otherwise the page's writing is
// shapes, and its short words count too. With neither text nor images, any shapes may be writing.
void add_drawn_writing(Survey &survey, bool has_text) {
  constexpr int64_t kMostLettersOfHeadings = 40;
  for (const TextRun &run : survey.runs) {
    if (run.role == Role::unreadable && !run.core.is_empty()) {
      survey.add_unkeyed_picture(run.core.grown(run.em));
    }
  }
  if (survey.has_shapes && !has_text && survey.pictures.empty()) {
    survey.add_unkeyed_picture(survey.box);
  } else if (survey.letters_in_rows > (has_text ? kMostLettersOfHeadings : 0)) {
    survey.add_unkeyed_picture(survey.small_shapes);
  } else {
    for (const PdfRectangle &row : survey.lettering) {
      add_box(survey.pictures, row);
    }
  }
}

void describe_pictures(const Survey &survey, PdfPage &page) {
  constexpr double kLightestDark = 0.5;
  for (const PdfRectangle &picture : survey.pictures) {
    if (const PdfRectangle shown = overlap(picture, page.box); !shown.is_empty()) {
      page.pictures.push_back(shown);
    }
  }
  uint64_t key = survey.pictures_key;
  const PdfRectangle drawn = around(around(page.pictures), page.doubted_words);
  for (const Paint &paint : survey.paints) {
    if (meets_any(paint.box, page.pictures)) {
      add_to_key(key, paint.box, paint.shade);
    }
    // An l or an I that is drawn as a shape is solid too.
    const bool may_cover =
        (survey.last_image || !page.doubts.empty()) && !meets_any(paint.box, survey.lettering);
    if (may_cover && paint.shade < kLightestDark && !overlap(paint.box, drawn).is_empty()) {
      add_box(page.dark_areas, paint.box);
    }
  }
  add_to_key(key, page.box, page.units_per_inch);
  const bool has_key =
      page.has_text && page.doubts.empty() && !page.pictures.empty() && !survey.has_unkeyed_picture;
  page.pictures_key = has_key ? key : 0;
}

}  // namespace

PdfPage judge_page(Survey &survey) {
  PdfPage page{.box = survey.box, .units_per_inch = kPointsPerInch * survey.units_per_point};
  page.scan_dpi = survey.finest_scan * page.units_per_inch;
  page.damage = survey.damage;
  const std::vector<PdfRectangle> anywhere = {page.box};
  if (!survey.is_complete) {
    page.pictures = anywhere;
    return page;
  }
  judge_text(survey, page);
  page.has_text = has_run(survey, Role::own, anywhere);
  page.has_text_on_top = has_run(survey, Role::on_top, anywhere);
  page.has_simple_text = page.has_text && has_simple_text(survey);
  add_drawn_writing(survey, page.has_text);
  describe_pictures(survey, page);
  const std::vector<PdfRectangle> &scanned = page.has_text ? page.pictures : anywhere;
  page.has_invisible_text = has_run(survey, Role::invisible, scanned);
  page.has_ocr_layer = page.has_invisible_text && is_ocr_layer(survey, scanned);
  return page;
}

std::vector<PdfGlyph> take_glyphs(Survey &survey, Role role) {
  if (role == Role::own && !is_spelled(survey)) {
    return {};
  }
  std::vector<PdfGlyph> &glyphs = survey.glyphs.value();
  size_t kept = 0;
  size_t next = 0;
  for (const TextRun &run : survey.runs) {
    const size_t count = std::max(run.glyphs_end, next) - next;
    if (run.role == role && kept < next) {
      std::copy_n(glyphs.data() + next, count, glyphs.data() + kept);
    }
    kept += run.role == role ? count : 0;
    next += count;
  }
  glyphs.resize(kept);
  return std::move(glyphs);
}

std::optional<ImageStream> sole_image(const Survey &survey) {
  if (!survey.is_complete || survey.pictures.size() != 1 || !survey.last_image ||
      !survey.last_image->is_plain) {
    return std::nullopt;
  }
  std::optional<ImageStream> found = examine_image(survey.last_image->stream);
  if (found) {
    found->image.placement = survey.last_image->placement;
  }
  return found;
}

}  // namespace gpuimg::pdf
