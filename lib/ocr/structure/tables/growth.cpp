#include <utility>

#include "ocr/structure/tables/areas.hpp"
#include "ocr/structure/tables/grid.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

// In ems, from the middle of a line to that of the next.
constexpr double kWidestStep = 3.3;
constexpr double kStepUnderHeader = 5.5;
constexpr double kLeading = 1.5;
constexpr double kWidestWrap = 1.35;
constexpr double kSpannerStep = 2.4;
constexpr double kBesideRule = 1.6;  // from a closing rule

constexpr double kOverUsualStep = 1.4;
constexpr int kMostLoneLines = 5;  // between two rows: titles of sections, and the rest of long cells

class Growth {
 public:
  Growth(const LevelPage &page, const std::vector<Phrase> &phrases, const TableArea &seed)
      : page_(page), phrases_(phrases), area_(seed.area), outline_(seed.outline) {
    const std::vector<PhraseLine> lines = lines_in(phrases, area_);
    for (const PhraseLine &line : lines) {
      if (line.size() > 1 && heights_.length() >= 0) {
        note_step(line.front().y - heights_.to, page.em);
      }
      for (const Phrase &phrase : line) {
        heights_.include({phrase.y, phrase.y});
        em_ = phrase.em;
      }
    }
    em_ = std::clamp(em_, page.em / 2, 2 * page.em);
    is_closed_ = outline_ != Outline::none && lines.size() > 2;
    gutters_ = find_gutters(lines);
  }

  Area run() && {
    if (!gutters_.empty() && (outline_ != Outline::grid || heights_.length() > 0)) {
      if (!is_closed_ || outline_ != Outline::grid) {
        grow(1);
      }
      is_closed_ = outline_ != Outline::none;
      grow(-1);
    }
    return area_;
  }

 private:
  using Indices = std::vector<int>;

  // A shorter one leads to a row from the first line of a taller cell in it.
  void note_step(double step, double em) { step_ = step > em && (step_ == 0 || step < step_) ? step : step_; }

  [[nodiscard]] bool is_free(int index) const {
    return !phrases_[index].is_prose && !phrases_[index].is_taken;
  }

  // Whether the area may be widened to take in a phrase.
  [[nodiscard]] bool has_room_for(int index) const {
    if (index < 0 || outline_ != Outline::none || !is_free(index)) {
      return false;
    }
    const Phrase &phrase = phrases_[index];
    const Span added =
        phrase.x.from < area_.x.from ? Span{phrase.x.from, area_.x.from} : Span{area_.x.to, phrase.x.to};
    for (auto [i, end] = phrases_at(phrases_, heights_); i < end; ++i) {
      if (!is_free(i) && phrases_[i].x.overlap(added) > 0) {
        return false;
      }
    }
    return true;
  }

  // The nearest line beyond `y`, from left to right. `way` is 1 for down and -1 for up.
  [[nodiscard]] Indices next_line(double y, int way) const {
    const bool is_under_rule =
        way < 0 && ruled_share(page_.level_rules, {y - kWidestStep * em_, y}, area_.x) > 0.9;
    const double reach =
        std::max((is_under_rule ? kStepUnderHeader : kWidestStep) * em_, kOverUsualStep * step_);
    const double near = y + way * em_ / 100;
    const auto [first, end] = phrases_at(phrases_, way > 0 ? Span{near, y + reach} : Span{y - reach, near});
    Indices line;
    for (int i = way > 0 ? first : end - 1; i >= first && i < end; i += way) {
      if (!line.empty() && std::abs(phrases_[i].y - phrases_[line[0]].y) > kSameLine * em_) {
        break;
      }
      if (phrases_[i].x.overlap(area_.x) > 0) {
        line.push_back(i);
      }
    }
    std::sort(line.begin(), line.end(),
              [&](int a, int b) { return phrases_[a].x.from < phrases_[b].x.from; });
    while (!line.empty() && has_room_for(phrases_[line.back()].right)) {
      line.push_back(phrases_[line.back()].right);
    }
    while (!line.empty() && has_room_for(phrases_[line.front()].left)) {
      line.insert(line.begin(), phrases_[line.front()].left);
    }
    return line;
  }

  [[nodiscard]] static bool crosses(const Phrase &phrase, const Span &gutter) {
    return phrase.x.from < gutter.from + phrase.em / 8 && phrase.x.to > gutter.to - phrase.em / 8;
  }

  [[nodiscard]] int crossings(const Phrase &phrase) const {
    return static_cast<int>(std::count_if(gutters_.begin(), gutters_.end(),
                                          [&](const Span &gutter) { return crosses(phrase, gutter); }));
  }

  // A heading that spans columns crosses gutters, but not the one after the rows' names.
  [[nodiscard]] bool is_row(const Indices &line) const {
    int crossed = 0;
    bool is_parted = false;
    for (size_t i = 0; i < line.size(); ++i) {
      const Phrase &phrase = phrases_[line[i]];
      crossed += crossings(phrase);
      const Span gap{i > 0 ? phrases_[line[i - 1]].x.to : HUGE_VAL, phrase.x.from};
      is_parted = is_parted || !area_.x.holds(phrase.x.middle()) ||
                  std::any_of(gutters_.begin(), gutters_.end(),
                              [&](const Span &one) { return one.overlap(gap) > 0; });
    }
    const auto entries = static_cast<int>(line.size());
    const bool has_names = !crosses(phrases_[line[0]], gutters_[0]);
    return line.size() > 1 && is_parted && (has_names ? crossed <= 3 * entries : 3 * crossed < entries);
  }

  void take(const Indices &line, bool narrows_gutters) {
    for (const int index : line) {
      const Phrase &phrase = phrases_[index];
      for (Span &gutter : narrows_gutters ? gutters_ : std::span<Span>()) {
        if (phrase.x.overlap(gutter) > 0 && !crosses(phrase, gutter)) {
          const bool has_more_on_left = phrase.x.from - gutter.from > gutter.to - phrase.x.to;
          gutter = has_more_on_left ? Span{gutter.from, phrase.x.from} : Span{phrase.x.to, gutter.to};
        }
      }
      heights_.include({phrase.y, phrase.y});
      area_.include({phrase.x, Span{phrase.y, phrase.y}.grown(em_ / 100)});
    }
  }

  // Whether a line of one entry belongs to the table although no row lies beyond it.
  [[nodiscard]] bool ends_table(const Phrase &phrase, double step, int way) const {
    if (step < kLeastLeading * em_ && crossings(phrase) == 0 && !is_closed_) {
      return true;
    }
    const bool is_past_names = phrase.x.from > gutters_[0].from;
    if (way > 0) {
      return step < kLeading * em_ && crossings(phrase) == 0 &&
             ruled_share(page_.level_rules, {phrase.y - step, phrase.y}, area_.x) < 0.5 &&
             (is_past_names || starts_with_small_letter(phrase.text) || phrase.text.starts_with('('));
    }
    const bool is_title = std::abs(phrase.x.middle() - area_.x.middle()) < em_ && crossings(phrase) > 0;
    const bool is_above_rule = ruled_share(page_.level_rules, {phrase.y, phrase.y + step}, area_.x) > 0.9;
    // Above a rule there may also be a note on the units, which stands at the right.
    const bool is_note =
        is_above_rule && (phrase.x.to > area_.x.to - em_ / 2 || starts_with_small_letter(phrase.text) ||
                          phrase.text.starts_with('(') ||
                          std::abs(phrase.x.middle() - area_.x.middle()) < em_ || outline_ == Outline::grid);
    return is_past_names && !is_title && !is_note && step < kSpannerStep * em_ && !ends_sentence(phrase.text);
  }

  [[nodiscard]] bool is_foreign(const Indices &line) const {
    const Phrase &first = phrases_[line.front()];
    const Phrase &last = phrases_[line.back()];
    const bool sticks_out = first.x.from < area_.x.from - 2 * em_ || last.x.to > area_.x.to + 2 * em_;
    const bool is_sentence = line.size() == 1 && crossings(first) > 0 &&
                             (ends_sentence(first.text) || first.x.length() > 0.8 * area_.x.length());
    return !std::all_of(line.begin(), line.end(), [&](int index) { return is_free(index); }) ||
           starts_caption(first.text) || (starts_note(first.text) && line.size() <= 2) || is_sentence ||
           (sticks_out && (outline_ != Outline::none || (line.size() == 1 && crossings(first) > 0)));
  }

  void grow(int way) {
    std::vector<Indices> lone;
    double y = way > 0 ? heights_.to : heights_.from;
    for (Indices line; !(line = next_line(y, way)).empty() && !is_foreign(line);) {
      const Phrase &first = phrases_[line.front()];
      const double step = std::abs(first.y - y);
      // Beyond a closing rule there is only a row that follows at once, such as an unshaded one.
      const double from_rule = std::abs(first.y - (way > 0 ? area_.y.to : area_.y.from));
      if (is_closed_ &&
          (lone.empty() ? from_rule > kBesideRule * em_ || (line.size() == 1 && crossings(first) > 0 &&
                                                            !(way < 0 && ends_table(first, step, way)))
                        : step > kWidestWrap * em_)) {
        return;
      }
      for (const int index : line) {
        y = way > 0 ? std::max(y, phrases_[index].y) : std::min(y, phrases_[index].y);
      }
      if (is_row(line)) {
        for (const Indices &earlier : std::exchange(lone, {})) {
          take(earlier, false);
        }
        take(line, true);
        is_closed_ = false;
        note_step(step, em_);
      } else if (lone.empty() && line.size() == 1 && ends_table(first, step, way)) {
        take(line, false);
      } else if (std::ssize(lone) < kMostLoneLines && (line.size() == 1 || crossings(first) == 0)) {
        lone.push_back(line);
      } else {
        return;
      }
    }
  }

  const LevelPage &page_;
  const std::vector<Phrase> &phrases_;
  Area area_;
  Outline outline_;
  Span heights_;  // of the lines' middles
  double em_ = 0;
  double step_ = 0;         // the least from row to row; 0 while there is one
  bool is_closed_ = false;  // by a rule at the end that is growing
  std::vector<Span> gutters_;
};

// A frame may hold them with the table.
Area without_caption_and_notes(const LevelPage &page, const std::vector<Phrase> &phrases, Area area) {
  const std::vector<PhraseLine> lines = lines_in(phrases, area);
  const auto is_row = [](const PhraseLine &line) { return line.size() > 1; };
  const auto first_row = std::find_if(lines.begin() + (lines.empty() ? 0 : 1), lines.end(), is_row);
  if (first_row == lines.end()) {
    return area;
  }
  if (starts_caption(lines[0][0].text) && lines[0].size() <= 2) {
    const Span between{lines[0][0].y + page.em / 2, first_row->front().y};
    const auto rules = rules_at(page.level_rules, between);
    const auto rule = std::find_if(rules.begin(), rules.end(), [&](const Rule &one) {
      return one.along.overlap(area.x) > 0.9 * area.x.length();
    });
    area.y.from = rule != rules.end() ? rule->at : between.to - page.em * 0.7;
  }
  const auto has_number = [](const PhraseLine &line) {
    return std::any_of(line.begin() + 1, line.end(), [](const Phrase &phrase) { return phrase.is_number; });
  };
  for (auto line = lines.end() - 1; line > first_row && !has_number(*line); --line) {
    const Phrase &phrase = line->front();
    if ((starts_note(phrase.text) || starts_caption(phrase.text)) &&
        (!is_row(*line) || 2 * phrase.x.length() > area.x.length() || phrase.text.ends_with(':'))) {
      area.y.to = (line[-1][0].y + phrase.y) / 2;
    } else if (is_row(*line)) {
      break;
    }
  }
  return area;
}

}  // namespace

Area grown(const LevelPage &page, const std::vector<Phrase> &phrases, const TableArea &seed) {
  return without_caption_and_notes(page, phrases, Growth(page, phrases, seed).run());
}

}  // namespace gpuimg::structure
