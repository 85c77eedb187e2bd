// What tells a panel from a large letter or a patch in a photo, and its letters from their shadows.
#pragma once

#include <vector>

#include "ocr/layout/blobs.hpp"
#include "ocr/layout/ink/zones.hpp"

namespace gpuimg::layout {

constexpr int kRim = 2;  // of a panel, in pixels: its edge, and the blur around that

double area_of(const std::vector<Run> &runs);

// A panel runs round what is written on it. The white between the strokes of a large Chinese character is
// open to the sides.
bool is_convex(const Zone &zone, const std::vector<Run> &hull);

// A panel goes on below its text. The letters of Devanagari only hang from a line.
bool has_ground_below(const Zone &zone);

// A bold round letter, as in Telugu, may fill its box as well as a key does, but has none.
bool has_straight_edges(const Zone &zone);

// A panel encloses its letters, but most of the white within a bold word is open to the paper around it.
// `light` is what lies on the hull, from the corner of the box.
bool is_open(const Bitmap &light, const std::vector<Run> &hull, const Rect &box);

// Those of a heading may have strokes of any width, and many are as plain as an I.
bool are_heavy_letters(const std::vector<Blob> &blobs);

// Most of a shadow or an outline touches its letters, and there is not much more of it than of them.
bool is_shadow(const Bitmap &dark, const Bitmap &light);

// A round or oval badge, whose few letters keep well clear of its edge. The holes of a large letter do not.
bool is_badge(const Zone &zone, double hull_area, const std::vector<Blob> &blobs);

// The edge of a patch in a photo cuts through the letters that are written across it.
bool cuts_letters(const std::vector<Run> &hull, const Rect &box, const std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
