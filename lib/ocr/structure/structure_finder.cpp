#include "ocr/structure/structure_finder.hpp"

#include <utility>

#include "core/error.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/structure/line_numbers.hpp"
#include "ocr/structure/listings.hpp"
#include "ocr/structure/tables/tables.hpp"

namespace gpuimg {
namespace structure {
namespace {

// Parts that touch are one picture. What is small, or lies behind much text, is none.
std::vector<Area> settle_pictures(const LevelPage &page, const std::vector<Area> &tables) {
  constexpr size_t kMostParts = 500;
  constexpr double kSmallest = 3;     // ems
  constexpr double kMostText = 0.12;  // of its area
  constexpr int kLeastOwnLines = 10;  // beside which all that is read from an image belongs to that picture
  const bool is_typed = std::count_if(page.lines.begin(), page.lines.end(),
                                      [](const Line &line) { return line.is_own; }) >= kLeastOwnLines;
  const auto is_ground = [&](const Area &area) {
    double text = 0;
    for (const Word &word : page.words) {
      text += !is_typed || page.lines[word.line].is_own ? area.shared(word.ink) : 0;
    }
    return text > kMostText * area.size() ||
           std::any_of(tables.begin(), tables.end(), [&](const Area &table) {
             return 2 * table.shared(area) > (is_typed ? area.size() : std::min(area.size(), table.size()));
           });
  };
  std::vector<Area> pictures;
  for (size_t i = 0; i < std::min(page.pictures.size(), kMostParts); ++i) {
    Area whole = page.pictures[i];
    if (is_ground(whole)) {
      continue;
    }
    for (size_t count = 0; std::exchange(count, pictures.size()) != pictures.size();) {
      std::erase_if(pictures, [&](const Area &other) {
        const bool touches =
            other.x.overlap(whole.x) > -page.em / 2 && other.y.overlap(whole.y) > -page.em / 2;
        whole.include(touches ? other : whole);
        return touches;
      });
    }
    pictures.push_back(whole);
  }
  std::erase_if(pictures, [&](const Area &area) {
    return std::min(area.x.length(), area.y.length()) < kSmallest * page.em || is_ground(area);
  });
  std::sort(pictures.begin(), pictures.end(),
            [](const Area &a, const Area &b) { return a.y.from < b.y.from; });
  return pictures;
}

double mean_confidence(const LevelPage &page, const std::vector<int> &words) {
  double sum = 0;
  for (const int word : words) {
    sum += page.words[word].source->confidence;
  }
  return words.empty() ? 0 : sum / static_cast<double>(words.size());
}

Region table_region(const LevelPage &page, FoundTable found) {
  Region region{.role = GPUIMG_ROLE_TABLE, .is_aside = true, .table = std::move(found.table)};
  for (Cell &cell : region.table.cells) {
    cell.text = text_of(page, cell.words);
    if (cell.text.ends_with("....")) {  // a leader that touches its word
      cell.text.resize(cell.text.find_last_not_of(". ") + 1);
    }
    cell.confidence = mean_confidence(page, cell.words);
    region.words.insert(region.words.end(), cell.words.begin(), cell.words.end());
  }
  region.words.insert(region.words.end(), found.marks.begin(), found.marks.end());
  for (int place = 0; const std::string_view text : region.table.texts()) {
    region.text.append(place == 0 ? "" : place % region.table.columns == 0 ? "\n" : "\t").append(text);
    ++place;
  }
  region.box = page.box_of(found.area);
  return region;
}

Box box_around(const LevelPage &page, const std::vector<int> &words) {
  layout::Rect box = layout::rect_of(page.words[words[0]].source->box);
  for (const int word : words) {
    box.include(layout::rect_of(page.words[word].source->box));
  }
  return layout::box_of(box);
}

void fill_in(const LevelPage &page, const Passage &passage, Region &region) {
  for (const Line &line : passage.lines) {
    region.words.insert(region.words.end(), line.words.begin(), line.words.end());
  }
  region.box = box_around(page, region.words);
  region.text = passage.text;
  // A lone line of small print has no margin to reach.
  region.is_cut = passage.is_cut && (passage.lines.size() > 1 || !region.is_aside);
  if (region.role == GPUIMG_ROLE_LIST_ITEM && passage.marker == Marker::bullet) {
    region.bullet_bytes = page.words[region.words[0]].text().size();
  }
}

// After the last region above it in its column, or else before the first one that is below it.
size_t place_for(const Area &area, const std::vector<Area> &areas) {
  size_t nearest = areas.size();
  for (size_t i = 0; i < areas.size(); ++i) {
    if (areas[i].x.overlap(area.x) > 0 && areas[i].y.middle() < area.y.from &&
        (nearest == areas.size() || areas[i].y.to >= areas[nearest].y.to)) {
      nearest = i;
    }
  }
  const auto below = std::find_if(areas.begin(), areas.end(), [&](const Area &other) {
    return other.x.overlap(area.x) > 0 && other.y.middle() > area.y.from;
  });
  const auto next = static_cast<size_t>(below - areas.begin());
  // What is above may run across several columns, and what is below then tells which one this is in.
  const bool is_across =
      nearest < next && next < areas.size() && areas[nearest].x.length() > 1.5 * areas[next].x.length();
  return nearest == areas.size() || is_across ? next : nearest + 1;
}

// Like a running header, they are no part of the text.
Region line_numbers_region(const LevelPage &page, std::vector<int> words) {
  Region region{{.text = text_of(page, words), .box = box_around(page, words)}, GPUIMG_ROLE_HEADER};
  region.words = std::move(words);
  return region;
}

Region listing_region(const LevelPage &page, const Listing &listing) {
  Region region{{.box = box_around(page, listing.words), .words = listing.words}};
  region.listing = listing.text;
  for (const int word : listing.words) {
    region.text.append(region.text.empty() ? "" : " ").append(page.words[word].text());
  }
  return region;
}

using Insets = std::vector<std::pair<Area, Region>>;

Insets take_tables_and_listings(LevelPage &page, std::vector<bool> &is_taken,
                                const StructureFinder::Log &log) {
  const std::vector<Listing> listings = find_listings(page, is_taken);
  for (const Listing &listing : listings) {
    for (const int word : listing.words) {
      page.words[word].is_set_aside = !listing.may_be_table;
    }
  }
  Insets insets;
  const auto take = [&](const Area &area, Region region) {
    for (const int word : insets.emplace_back(area, std::move(region)).second.words) {
      is_taken[word] = true;
    }
  };
  for (FoundTable &found : find_tables(page, log)) {
    const Area area = found.area;
    take(area, table_region(page, std::move(found)));
  }
  for (const Listing &listing : listings) {
    if (std::none_of(listing.words.begin(), listing.words.end(), [&](int word) { return is_taken[word]; })) {
      take(listing.area, listing_region(page, listing));
    }
  }
  return insets;
}

PageStructure find_structure(LevelPage page, EarlierPages &earlier, const StructureFinder::Log &log) {
  std::vector<bool> is_taken(page.words.size());
  const std::vector<std::vector<int>> line_numbers = find_line_numbers(page);
  for (const std::vector<int> &column : line_numbers) {
    for (const int word : column) {
      page.words[word].is_set_aside = is_taken[word] = true;
    }
  }
  Insets insets = take_tables_and_listings(page, is_taken, log);
  std::vector<Area> tables;  // with the listings
  for (const auto &inset : insets) {
    tables.push_back(inset.first);
  }
  const std::vector<Area> pictures = settle_pictures(page, tables);
  for (const Area &picture : pictures) {
    insets.emplace_back(picture, Region{{.box = page.box_of(picture)}, GPUIMG_ROLE_PICTURE});
  }
  const std::vector<Passage> passages = find_passages(page, is_taken);
  PageStructure structure{.regions = give_roles(page, passages, tables, pictures, earlier)};
  std::vector<Area> areas;
  for (size_t i = 0; i < passages.size(); ++i) {
    fill_in(page, passages[i], structure.regions[i]);
    areas.push_back(passages[i].area);
  }
  std::stable_sort(insets.begin(), insets.end(),
                   [](const auto &a, const auto &b) { return a.first.y.from < b.first.y.from; });
  for (auto &[area, region] : insets) {
    const auto place = static_cast<ptrdiff_t>(place_for(area, areas));
    areas.insert(areas.begin() + place, area);
    structure.regions.insert(structure.regions.begin() + place, std::move(region));
  }
  for (auto column = line_numbers.rbegin(); column != line_numbers.rend(); ++column) {
    structure.regions.insert(structure.regions.begin(), line_numbers_region(page, *column));
  }
  structure.places.resize(page.words.size());
  for (int index = 0; Region & region : structure.regions) {
    region.confidence = mean_confidence(page, region.words);
    for (const int word : region.words) {
      structure.places[word].region = index;
    }
    for (int cell = 0; cell < std::ssize(region.table.cells); ++cell) {
      for (const int word : region.table.cells[cell].words) {
        structure.places[word].cell = cell;
      }
    }
    ++index;
  }
  return structure;
}

}  // namespace
}  // namespace structure

std::shared_ptr<const PageStructure> StructureFinder::find(const PageOrigin &origin, const TextElement &text,
                                                           bool starts_output) {
  if (std::exchange(path_, origin.path) != origin.path) {
    earlier_ = {.edge_texts =
                    starts_output ? decltype(earlier_.edge_texts)() : std::move(earlier_.edge_texts)};
  }
  const Artwork none;
  const auto log = [&](const std::string &message) { log_(join("page ", origin.number + 1, ": ", message)); };
  return std::make_shared<PageStructure>(structure::find_structure(
      structure::level_page(text, origin.artwork ? *origin.artwork : none), earlier_, log));
}

}  // namespace gpuimg
