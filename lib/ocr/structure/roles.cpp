#include "ocr/structure/roles.hpp"

#include "core/quantile.hpp"
#include "ocr/structure/role_rules.hpp"

namespace gpuimg::structure {
namespace {

constexpr size_t kRememberedPages = 4;
constexpr size_t kMostStyles = 32;
constexpr int kDeepestLevel = 6;
constexpr double kTitle = 1.35;  // its size over the text's

// Of the running text, which a table or a figure in small print may outweigh. A PDF's sizes are exact, so
// there the earlier pages count too.
double text_size(const LevelPage &page, const std::vector<Passage> &passages, EarlierPages &earlier) {
  constexpr double kLeastText = 150;  // bytes
  constexpr size_t kMostSizes = 1000;
  std::vector<std::pair<double, double>> sizes;
  double text = 0;
  double own_text = 0;
  for (const Passage &passage : passages) {
    const auto bytes = static_cast<double>(passage.text.size());
    sizes.emplace_back(passage.em, bytes);
    text += bytes;
    if (passage.lines[0].is_own && passage.lines.size() > 1 && earlier.own_sizes.size() < kMostSizes) {
      earlier.own_sizes[std::round(4 * passage.em) / 4] += bytes;
      own_text += bytes;
    }
  }
  const double usual = text < kLeastText ? page.em : std::max(weighted_median(std::move(sizes)), page.em);
  const auto most = std::max_element(earlier.own_sizes.begin(), earlier.own_sizes.end(),
                                     [](const auto &a, const auto &b) { return a.second < b.second; });
  return own_text < kLeastText ? usual : std::max(usual, most->first);
}

// As the number in "Total 450" is.
bool is_value(const LevelPage &page, int index) {
  const Word &word = page.words[index];
  const Word *before = nullptr;
  for (const Word &other : page.words) {
    if (std::abs(other.y - word.y) < word.em / 2 && other.ink.x.from < word.ink.x.from &&
        (before == nullptr || other.ink.x.from > before->ink.x.from)) {
      before = &other;
    }
  }
  return before != nullptr && names_value(before->text());
}

// Alone or set off at an end of the line, or as in "Page 3 of 7".
bool has_page_number(const LevelPage &page, const Passage &passage, Edge edge) {
  constexpr double kSetOff = 0.9;  // ems
  const std::vector<int> &words = passage.lines[0].words;
  const auto is_page = [&](size_t at) {
    const std::string &text = page.words[words[at]].text();
    return page_number(text) && !is_year(text) && !is_value(page, words[at]);
  };
  const auto is_set_off = [&](size_t at, size_t beside) {
    const Word &other = page.words[words[beside]];
    return is_page(at) &&
           (-other.ink.x.overlap(page.words[words[at]].ink.x) > kSetOff * passage.em || other.text() == "|");
  };
  if (page_number(passage.text) || words.size() == 1) {
    const size_t dash = passage.text.find('-');  // as in "A-12"
    return (page_number(passage.text) && !is_year(passage.text) && !is_value(page, words[0])) ||
           (dash <= 2 && page_number(passage.text.substr(dash + 1)));
  }
  if (words.size() > 2 && count_letters(passage.text) == 0) {
    return false;  // such as the numbers of a table's columns
  }
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string name = is_page(i) ? lower_case_letters(page.words[words[i - 1]].text()) : "";
    if ((name == "page" || name == "seite") &&
        (i + 1 == words.size() || i + 3 == words.size() || is_set_off(i, i + 1))) {
      return !starts_with_small_letter(page.words[words[i - 1]].text()) || words.size() <= 4 ||
             (i > 1 && page.words[words[i - 2]].text().ends_with(','));
    }
  }
  const double first_gap = -page.words[words[0]].ink.x.overlap(page.words[words[1]].ink.x) / passage.em;
  // A section's or a footnote's number stands closer to its text, and a heading is bold or large.
  const bool is_quiet = edge == Edge::top && !passage.is_bold && passage.em < 1.12 * page.em &&
                        !has_small_letter(passage.text) && page.words[words[0]].text().size() > 1;
  return is_set_off(words.size() - 1, words.size() - 2) ||
         (is_set_off(0, 1) && (first_gap > 2 * kSetOff || is_quiet));
}

// Small print in the margin may hold the page's number anywhere, also as in "p.3" or "3/7".
EdgeText edge_text(const LevelPage &page, const Passage &passage, const PassageMeasures &found) {
  constexpr int kMostPages = 999;
  const bool is_in_margin = found.size < 0.97 && found.margin < 0.1;
  EdgeText edge;
  for (const Line &line : passage.lines) {
    for (const int word : line.words) {
      const std::string &text = page.words[word].text();
      const size_t from = std::min(text.find_first_of("0123456789"), text.size());
      const size_t to = std::max(text.find_last_not_of(",;") + 1, from);
      const std::string digits = text.substr(from, to - from);
      const std::string own = digits.substr(0, digits.rfind('/'));
      const int number = page_number(own).value_or(kMostPages + 1);
      if (is_in_margin && number <= kMostPages && !is_value(page, word)) {
        edge.numbers.push_back(number);
        edge.text += letters_and_digits(text.substr(0, from) + digits.substr(own.size()));
      } else {
        edge.text += letters_and_digits(text);
      }
    }
  }
  return edge;
}

// One number may count on, by up to two for each page. Rows whose numbers change otherwise, such as the
// dates and totals of invoices, are text.
bool is_repeated(const EdgeText &edge, const EarlierPages &earlier) {
  int64_t pages_back = std::ssize(earlier.edge_texts);
  const auto is_same = [&](const EdgeText &old) {
    if (old.text != edge.text || old.numbers.size() != edge.numbers.size()) {
      return false;
    }
    const auto [before, now] = std::ranges::mismatch(old.numbers, edge.numbers);
    return now == edge.numbers.end() || (*now > *before && *now - *before <= 2 * pages_back &&
                                         std::equal(now + 1, edge.numbers.end(), before + 1));
  };
  for (const std::vector<EdgeText> &texts : earlier.edge_texts) {
    if (std::ranges::any_of(texts, is_same)) {
      return true;
    }
    --pages_back;
  }
  return false;
}

// Fills in the measures of the passages in the page's first or last row, but for those that have an edge
// already.
void measure_edge(const LevelPage &page, const std::vector<Passage> &passages,
                  const std::vector<Area> &tables, Edge edge, const EarlierPages &earlier,
                  std::vector<PassageMeasures> &measures) {
  constexpr double kLowestPage = 25;  // ems; less is a cutting, which has no margins
  const auto inward = [&](const Span &y) { return edge == Edge::top ? y : Span{-y.to, -y.from}; };
  const auto is_level = [&](size_t i) {
    return !page.words[passages[i].lines[0].words[0]].is_turned && measures[i].edge == Edge::none;
  };
  Span row;
  for (size_t i = 0; i < passages.size(); ++i) {
    const Span y = inward(passages[i].area.y);
    row = is_level(i) && y.from < row.from ? y : row;
  }
  double rest = HUGE_VAL;
  const Passage *next = nullptr;
  const Passage *nearest = nullptr;
  std::vector<size_t> members;
  for (size_t i = 0; i < passages.size(); ++i) {
    const Span y = inward(passages[i].area.y);
    if (is_level(i) && y.overlap(row) > 0 && passages[i].lines.size() <= 2) {
      members.push_back(i);
    } else if (is_level(i)) {
      nearest = y.from < rest ? &passages[i] : nearest;
      rest = std::min(rest, y.from);
      next = next != nullptr ? next : &passages[i];
    }
  }
  for (const Area &table : tables) {
    rest = std::min(rest, inward(table.y).from);
  }
  if (rest == HUGE_VAL || page.paper.y.length() < kLowestPage * page.em) {
    return;
  }
  // As the first of some numbered items is, or of the entries of a contents page.
  const auto is_in_list = [&](const Passage &passage) {
    constexpr double kWidestGap = 2;  // ems
    return nearest != nullptr && count_letters(passage.text) > 0 && count_letters(nearest->text) > 0 &&
           rest - row.to < kWidestGap * page.em && has_page_number(page, *nearest, edge);
  };
  const bool has_number = std::any_of(members.begin(), members.end(), [&](size_t i) {
    return passages[i].lines.size() == 1 && has_page_number(page, passages[i], edge) &&
           !is_in_list(passages[i]);
  });
  for (const size_t i : members) {
    PassageMeasures &found = measures[i];
    found.edge = edge;
    found.margin = (inward(passages[i].area.y).from - inward(page.paper.y).from) / page.paper.y.length();
    found.clearance = (rest - inward(passages[i].area.y).to) / page.em;
    found.row_has_page_number = has_number;
    found.interrupts = edge == Edge::top && (found.is_centred || found.is_capitals) && next != nullptr &&
                       next->lines.size() > 1 && next->marker == Marker::none &&
                       starts_with_small_letter(next->text) && ends_sentence(next->text);
    found.is_repeated = found.letters > 2 && is_repeated(edge_text(page, passages[i], found), earlier);
  }
}

// A header may have a second row, which repeats or is a lone page number. Its texts are added to `texts`.
void measure_second_row(const LevelPage &page, const std::vector<Passage> &passages,
                        const std::vector<Area> &tables, Edge edge, const EarlierPages &earlier,
                        std::vector<PassageMeasures> &measures, std::vector<EdgeText> &texts) {
  constexpr double kMargin = 0.2;  // of the page's height
  const bool has_first = std::any_of(measures.begin(), measures.end(), [&](const PassageMeasures &found) {
    return found.edge == edge && margin_rule(found) != RoleRule::plain;
  });
  std::vector<PassageMeasures> inner = measures;
  measure_edge(page, passages, tables, edge, earlier, inner);
  for (size_t i = 0; i < inner.size(); ++i) {
    if (inner[i].edge != measures[i].edge && inner[i].margin < kMargin && inner[i].lines == 1) {
      texts.push_back(edge_text(page, passages[i], inner[i]));
      const bool is_number = inner[i].words == 1 && inner[i].row_has_page_number && inner[i].is_centred &&
                             inner[i].clearance > 0.4;
      if (is_number || (has_first && inner[i].is_repeated && !inner[i].is_bold && !inner[i].is_sentence &&
                        inner[i].size < 1.05)) {
        measures[i] = inner[i];
      }
    }
  }
}

PassageMeasures measure_passage(const LevelPage &page, const Passage &passage, const Passage *before,
                                const std::vector<Area> &pictures, const Span &text_width) {
  constexpr double kApart = 0.7;  // ems
  constexpr double kUnder = 3;
  constexpr double kTab = 2.5;
  const std::string &text = passage.text;
  const Area &area = passage.area;
  PassageMeasures found{
      .lines = static_cast<int>(passage.lines.size()),
      .letters = count_letters(text),
      .is_bold = passage.is_bold,
      .is_centred = std::abs(area.x.middle() - text_width.middle()) < 2 * passage.em &&
                    area.x.from > text_width.from + passage.em,
      .stands_apart = before == nullptr || -before->area.y.overlap(area.y) > kApart * passage.em,
      .marker = passage.marker,
      .section_depth = section_depth(page.words[passage.lines[0].words[0]].text()),
      .names_figure = starts_caption(text)};
  found.is_wordy = 2 * found.letters >
                       static_cast<int>(std::count_if(text.begin(), text.end(),
                                                      [](char byte) { return byte > ' ' && byte <= '~'; })) &&
                   (text.find(' ') != std::string::npos || text.find_first_of("_@/") == std::string::npos);
  found.is_capitals = !has_small_letter(text) && has_small_letter(lower_case_letters(text));
  found.is_sentence = (starts_with_small_letter(text) && passage.marker == Marker::none) ||
                      starts_note(text) || text.ends_with(',') || text.ends_with(';') ||
                      (ends_sentence(text) && !text.ends_with('?') && !found.is_capitals);
  double bytes = 0;
  for (const Line &line : passage.lines) {
    for (const int word : line.words) {
      // Not after a section's number.
      found.has_tab =
          found.has_tab || (word > line.words[0] + 1 &&
                            -page.words[word].ink.x.overlap(page.words[word - 1].ink.x) > kTab * line.em);
      const TextElement &source = *page.words[word].source;
      bytes += static_cast<double>(source.text.size());
      found.confidence += (source.confidence - found.confidence) * static_cast<double>(source.text.size()) /
                          std::max(bytes, 1.0);
      ++found.words;
    }
  }
  for (const Area &picture : pictures) {
    found.is_in_picture = found.is_in_picture || 2 * picture.shared(area) > area.size();
    if (Span{picture.y.to - passage.em, picture.y.to + kUnder * passage.em}.holds(area.y.from) &&
        picture.x.overlap(area.x) > 0.7 * area.x.length()) {
      found.is_under_picture = true;
      found.is_centred = std::abs(area.x.middle() - picture.x.middle()) < 2 * passage.em &&
                         area.x.from > picture.x.from + passage.em;
    }
  }
  return found;
}

// Positive if `a` heads larger parts than `b` does, and 0 if they are alike.
int compare(const EarlierPages::HeadingStyle &a, const EarlierPages::HeadingStyle &b) {
  constexpr double kOtherSize = 1.12;
  if (std::max(a.size, b.size) > kOtherSize * std::min(a.size, b.size)) {
    return a.size > b.size ? 1 : -1;
  }
  return a.size > kOtherSize ? 0 : int{a.is_capitals} - int{b.is_capitals};
}

// So many headings with nothing between them are the labels of a figure, or a list in bold.
void demote_labels(std::vector<Region> &regions) {
  constexpr int kMostInRow = 4;
  const auto is_heading = [](const Region &region) { return region.role == GPUIMG_ROLE_HEADING; };
  for (auto first = regions.begin(); first != regions.end();) {
    const auto end = std::find_if_not(first, regions.end(), is_heading);
    for (auto label = first + 1; end - first > kMostInRow && label != end; ++label) {
      label->role = GPUIMG_ROLE_PARAGRAPH;
    }
    first = std::find_if(end, regions.end(), is_heading);
  }
}

// A star or a dash is a bullet only in a list. Alone, it marks a note or a speech, and must stay in the text.
void demote_lone_items(const LevelPage &page, const std::vector<Passage> &passages,
                       std::vector<Region> &regions) {
  const auto is_item = [&](size_t i) {
    return i < regions.size() && regions[i].role == GPUIMG_ROLE_LIST_ITEM;
  };
  for (size_t i = 0; i < regions.size(); ++i) {
    if (is_item(i) && !is_item(i - 1) && !is_item(i + 1) &&
        is_nil(page.words[passages[i].lines[0].words[0]].text())) {
      regions[i].role = GPUIMG_ROLE_PARAGRAPH;
    }
  }
}

// Text goes on with a small letter, or else without an indent at the top of a column.
void mark_flow(const LevelPage &page, const std::vector<Passage> &passages,
               const std::vector<PassageMeasures> &measures, std::vector<Region> &regions) {
  constexpr double kFoot = 0.25;  // of the page
  constexpr double kSmallPrint = 0.92;
  const Passage *before = nullptr;
  for (size_t i = 0; i < regions.size(); ++i) {
    const Passage &passage = passages[i];
    Region &region = regions[i];
    if (region.role == GPUIMG_ROLE_HEADER || region.role == GPUIMG_ROLE_FOOTER) {
      continue;
    }
    const std::string &first = page.words[passage.lines[0].words[0]].text();
    const bool is_note = starts_note(passage.text) || first.starts_with('*') || first.starts_with("†") ||
                         (section_depth(first) == 1 && measures[i].stands_apart && !passage.is_cut &&
                          passage.area.y.from > page.paper.y.to - kFoot * page.paper.y.length());
    region.is_aside = (is_note && region.role != GPUIMG_ROLE_HEADING) || region.role == GPUIMG_ROLE_CAPTION ||
                      measures[i].is_in_picture ||
                      (measures[i].size < kSmallPrint && region.role != GPUIMG_ROLE_HEADING);
    const bool is_flush = passage.lines.size() > 1 && !passage.is_bold &&
                          std::abs(passage.lines[0].x.from - passage.lines[1].x.from) < passage.em / 3;
    const bool starts_column = before == nullptr || passage.area.y.to < before->area.y.to;
    region.may_go_on = region.role == GPUIMG_ROLE_PARAGRAPH &&
                       (starts_with_small_letter(passage.text) ||
                        (is_flush && starts_column && measures[i].is_sentence && !region.is_aside));
    before = region.is_aside ? before : &passage;
  }
}

// A heading's level is the rank of its style in the file so far. Only large print makes a title.
void set_heading_levels(const std::vector<PassageMeasures> &measures, std::vector<Region> &regions,
                        EarlierPages &earlier) {
  std::vector<EarlierPages::HeadingStyle> &styles = earlier.heading_styles;
  const auto style_of = [&](size_t i) {
    return EarlierPages::HeadingStyle{std::max(measures[i].size, 1.0), measures[i].is_capitals};
  };
  for (size_t i = 0; i < regions.size(); ++i) {
    if (regions[i].role == GPUIMG_ROLE_HEADING && styles.size() < kMostStyles &&
        std::all_of(styles.begin(), styles.end(),
                    [&](const auto &style) { return compare(style, style_of(i)) != 0; })) {
      styles.push_back(style_of(i));
    }
  }
  const bool has_title =
      std::any_of(styles.begin(), styles.end(), [](const auto &style) { return style.size > kTitle; });
  for (size_t i = 0; i < regions.size(); ++i) {
    if (regions[i].role == GPUIMG_ROLE_HEADING) {
      const auto above = std::count_if(styles.begin(), styles.end(),
                                       [&](const auto &style) { return compare(style, style_of(i)) > 0; });
      const int depth = measures[i].section_depth;
      const int rank = static_cast<int>(above) + (has_title ? 1 : 2);
      earlier.section_level = depth == 1 ? rank : earlier.section_level;
      regions[i].level =
          std::min(std::max(rank, depth > 1 ? earlier.section_level + depth - 1 : 1), kDeepestLevel);
    }
  }
}

void set_list_depths(const std::vector<Passage> &passages, std::vector<Region> &regions) {
  std::vector<double> indents;
  for (size_t i = 0; i < regions.size(); ++i) {
    const Passage &item = passages[i];
    if (regions[i].role != GPUIMG_ROLE_LIST_ITEM ||
        (i > 0 && item.area.y.from < passages[i - 1].area.y.from)) {
      indents.clear();
    }
    if (regions[i].role != GPUIMG_ROLE_LIST_ITEM) {
      continue;
    }
    const Line &line = item.lines[0];
    const double indent = line.direction == TextDirection::right_to_left ? -line.x.to : line.x.from;
    while (!indents.empty() && indent < indents.back() + 0.9 * item.em) {
      indents.pop_back();
    }
    indents.push_back(indent);
    regions[i].level = std::min(static_cast<int>(indents.size()), kDeepestLevel);
  }
}

}  // namespace

std::vector<Region> give_roles(const LevelPage &page, const std::vector<Passage> &passages,
                               const std::vector<Area> &tables, const std::vector<Area> &pictures,
                               EarlierPages &earlier) {
  Span width;
  for (const Line &line : page.lines) {
    width.include(line.x);
  }
  const double size = text_size(page, passages, earlier);
  const bool has_own_text = !earlier.own_sizes.empty();
  std::vector<PassageMeasures> measures;
  for (size_t i = 0; i < passages.size(); ++i) {
    measures.push_back(
        measure_passage(page, passages[i], i > 0 ? &passages[i - 1] : nullptr, pictures, width));
    measures.back().size = passages[i].em / size;
    measures.back().is_label = measures.back().is_in_picture && has_own_text && !passages[i].lines[0].is_own;
  }
  for (const Edge edge : {Edge::top, Edge::bottom}) {
    measure_edge(page, passages, tables, edge, earlier, measures);
  }
  std::vector<EdgeText> edge_texts;
  for (const Edge edge : {Edge::top, Edge::bottom}) {
    measure_second_row(page, passages, tables, edge, earlier, measures, edge_texts);
  }
  std::vector<Region> regions(passages.size());
  for (size_t i = 0; i < passages.size(); ++i) {
    regions[i].role = role_of(measures[i]);
    if (measures[i].edge != Edge::none) {
      edge_texts.push_back(edge_text(page, passages[i], measures[i]));
    }
  }
  earlier.edge_texts.push_back(std::move(edge_texts));
  if (earlier.edge_texts.size() > kRememberedPages) {
    earlier.edge_texts.pop_front();
  }
  demote_labels(regions);
  demote_lone_items(page, passages, regions);
  mark_flow(page, passages, measures, regions);
  set_heading_levels(measures, regions, earlier);
  set_list_depths(passages, regions);
  return regions;
}

}  // namespace gpuimg::structure
