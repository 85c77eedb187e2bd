// Where tables may be.
#pragma once

#include "ocr/structure/tables/phrases.hpp"

namespace gpuimg::structure {

enum class Outline { grid, level_rules, none };

struct TableArea {
  Area area;
  Outline outline = Outline::none;
};

// Rules that cross each other and part words, smallest first.
std::vector<TableArea> find_grid_areas(const LevelPage &page, const std::vector<Phrase> &phrases);

// Rules of one length with rows between them, widest first.
std::vector<TableArea> find_ruled_areas(const LevelPage &page, const std::vector<Phrase> &phrases);

// Whether a caption such as "Table 3" stands right above or below it.
bool has_caption(const LevelPage &page, const std::vector<Phrase> &phrases, const Area &area);

// Adds the lines above and below that keep to the area's columns. Gives the area without its caption and
// notes.
Area grown(const LevelPage &page, const std::vector<Phrase> &phrases, const TableArea &seed);

}  // namespace gpuimg::structure
