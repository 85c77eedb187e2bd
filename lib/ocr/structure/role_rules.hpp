// What a passage is for.
#pragma once

#include "gpuimg.h"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {

enum class Edge { none, top, bottom };

struct PassageMeasures {
  int lines = 0;
  int words = 0;
  int letters = 0;
  double confidence = 0;
  double size = 0;  // over that of the page's text
  bool is_bold = false;
  bool is_capitals = false;
  bool is_centred = false;
  bool is_sentence = false;   // it starts or ends as running text does
  bool is_wordy = false;      // most of its characters are letters
  bool has_tab = false;       // a gap of several ems
  bool stands_apart = false;  // with extra space above it
  Marker marker = Marker::none;
  int section_depth = 0;
  bool names_figure = false;  // as "Table 3:" does
  bool is_under_picture = false;
  bool is_in_picture = false;
  bool is_label = false;  // in a picture amid a PDF's own text
  // The rest is for the first and the last row of a page that has more text.
  Edge edge = Edge::none;
  double margin = 0;     // from it to that edge, as a share of the page's height
  double clearance = 0;  // ems from it to the page's other text
  bool row_has_page_number = false;
  bool is_repeated = false;  // at the edges of the pages before
  // It stands in the middle or in capitals, and the text below starts within a sentence.
  bool interrupts = false;
};

enum class RoleRule {
  page_number,
  repeated,
  interrupts,
  named_figure,
  under_picture,
  large,
  bold,
  numbered_section,
  capitals,
  marked,
  plain,
};

// Markdown leaves out headers and footers, so a passage is one only on good evidence.
constexpr RoleRule margin_rule(const PassageMeasures &found) {
  constexpr double kLargest = 1.3;
  constexpr double kWidestMargin = 0.22;
  if (found.edge == Edge::none || found.lines > 2 || found.names_figure || found.margin > kWidestMargin) {
    return RoleRule::plain;
  }
  if (found.row_has_page_number && found.clearance > (found.words == 1 ? 0.1 : 0.4) && found.lines == 1 &&
      (found.size < kLargest || found.letters == 0)) {
    return RoleRule::page_number;
  }
  if (found.is_repeated && found.size < kLargest && found.clearance > 0.4) {
    return RoleRule::repeated;
  }
  if (found.interrupts && found.size < kLargest && found.lines == 1 && found.margin < 0.15 &&
      found.clearance > 0.6 && !found.is_sentence) {
    return RoleRule::interrupts;
  }
  return RoleRule::plain;
}

constexpr RoleRule role_rule(const PassageMeasures &found) {
  constexpr double kLarger = 1.17;
  constexpr double kMuchLarger = 1.5;
  constexpr double kSureEnough = 70;
  if (const RoleRule rule = margin_rule(found); rule != RoleRule::plain) {
    return rule;
  }
  if (found.names_figure && found.lines <= 8) {
    return RoleRule::named_figure;
  }
  if (found.is_under_picture && found.lines <= 3 && found.letters > 2 && found.size < kLarger &&
      (found.is_centred || found.size < 0.9) && !found.is_bold) {
    return RoleRule::under_picture;
  }
  const bool may_head = found.lines <= 5 && found.words <= 24 && found.letters > 2 && found.is_wordy &&
                        !found.has_tab && !found.is_label && found.edge != Edge::bottom &&
                        found.marker != Marker::bullet && found.confidence > kSureEnough;
  if (may_head &&
      found.size > (found.is_sentence || found.is_in_picture || (found.words > 14 && !found.is_bold)
                        ? kMuchLarger
                        : kLarger)) {
    return RoleRule::large;
  }
  if (may_head && !found.is_sentence && !found.is_in_picture && found.size > 0.85) {
    if (found.is_bold && (found.lines <= 3 || found.stands_apart)) {
      return RoleRule::bold;
    }
    if (found.section_depth > 1 && found.lines == 1 && found.stands_apart) {
      return RoleRule::numbered_section;
    }
    if (found.is_capitals && found.lines <= 2 && found.stands_apart &&
        (found.is_centred || found.words <= 6)) {
      return RoleRule::capitals;
    }
  }
  return found.marker != Marker::none && !found.is_label ? RoleRule::marked : RoleRule::plain;
}

constexpr int32_t role_of(const PassageMeasures &found) {
  const RoleRule rule = role_rule(found);
  if (rule <= RoleRule::interrupts) {
    return found.edge == Edge::top ? GPUIMG_ROLE_HEADER : GPUIMG_ROLE_FOOTER;
  }
  return rule <= RoleRule::under_picture ? GPUIMG_ROLE_CAPTION
         : rule <= RoleRule::capitals    ? GPUIMG_ROLE_HEADING
         : rule == RoleRule::marked      ? GPUIMG_ROLE_LIST_ITEM
                                         : GPUIMG_ROLE_PARAGRAPH;
}

}  // namespace gpuimg::structure
