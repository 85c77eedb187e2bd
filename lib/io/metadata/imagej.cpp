#include "io/metadata/imagej.hpp"

#include <tiff.h>

#include "core/byte_order.hpp"
#include "core/header_text.hpp"

namespace gpuimg {
namespace {

constexpr uint32_t kind_of(std::string_view name) {
  return name[0] << 24 | name[1] << 16 | name[2] << 8 | name[3];
}

// The bytes start with a list of kinds and their counts. The first size is that list's. Nothing if damaged.
std::vector<ImageJEntry> read_entries(const TiffDirectory &first) {
  constexpr size_t kMostEntries = 1 << 20;
  const std::string sizes = first.bytes(kImageJSizesTag);
  const std::string bytes = first.bytes(kImageJBytesTag);
  const auto word = [&](const std::string &words, uint64_t index) {
    return static_cast<uint32_t>(number_at(words, 4 * index, 4, first.is_big_endian()));
  };
  const uint64_t list_bytes = word(sizes, 0);
  if (word(bytes, 0) != kind_of("IJIJ") || list_bytes > bytes.size()) {
    return {};
  }
  std::vector<ImageJEntry> entries;
  uint64_t place = list_bytes;
  for (uint64_t i = 1; 4 * (i + 2) <= list_bytes; i += 2) {
    for (uint32_t left = word(bytes, i + 1); left > 0; --left) {
      const size_t index = entries.size() + 1;
      const uint64_t size = word(sizes, index);
      if (index >= std::min(sizes.size() / 4, kMostEntries) || place + size > bytes.size()) {
        return {};
      }
      entries.push_back({word(bytes, i), bytes.substr(place, size)});
      place += size;
    }
  }
  return entries;
}

void write_entries(const std::vector<ImageJEntry> &entries, bool keep_ranges, bool is_big_endian,
                   ImageJTags &tags) {
  const auto word = [&](uint64_t value) { return stored_number(value, 4, is_big_endian); };
  std::string list = word(kind_of("IJIJ"));
  std::string values;
  std::vector<uint32_t> sizes(1);
  for (auto entry = entries.begin(); entry != entries.end();) {
    const uint32_t kind = entry->kind;
    const auto end = std::find_if(entry, entries.end(), [&](const auto &next) { return next.kind != kind; });
    if (keep_ranges || kind != kind_of("rang")) {
      list += word(kind) + word(end - entry);
      for (; entry != end; ++entry) {
        sizes.push_back(entry->bytes.size());
        values += entry->bytes;
      }
    }
    entry = end;
  }
  if (sizes.size() > 1) {
    sizes[0] = list.size();
    tags.sizes = std::move(sizes);
    tags.bytes = list + values;
  }
}

// Micrometres in the unit that `key` names for one axis, or else in the common one. 1 if that is no length.
double scale_of(std::string_view description, std::string_view key) {
  const double common = micrometres_in(imagej_value(description, "unit"));
  const double own = micrometres_in(imagej_value(description, key));
  return common == 0 ? 1 : own > 0 ? own : common;
}

std::string new_description(const FileMetadata &metadata) {
  const StackInfo &stack = metadata.stack;
  std::string text = join("ImageJ=1.54\nimages=", metadata.page_count(), "\n");
  const auto add = [&](const char *key, int64_t size) { text += size > 1 ? join(key, "=", size, "\n") : ""; };
  if (axis_order(stack) == "CZT") {  // ImageJ has no other
    add("channels", stack.channels);
    add("slices", stack.slices);
    add("frames", stack.frames);
    text += stack.slices < metadata.page_count() ? "hyperstack=true\n" : "";
  }
  text += stack.has_unit ? "unit=micron\n" : "";
  text += stack.z_spacing > 0 ? join("spacing=", length_text(stack.z_spacing), "\n") : "";
  return text;
}

// Without the display range and the calibration of values.
std::string without_levels(std::string_view description) {
  std::string text;
  while (!description.empty()) {
    const std::string_view line = take_line(description);
    const std::string_view key = line.substr(0, line.find('='));
    const bool is_coefficient = key.size() == 2 && key[0] == 'c' && (key[1] == 'f' || is_digit(key[1]));
    if (key != "min" && key != "max" && key != "vunit" && !is_coefficient) {
      text.append(line).append("\n");
    }
  }
  return text;
}

}  // namespace

std::string_view imagej_value(std::string_view description, std::string_view key) {
  std::string_view rest = text_after(description, join("\n", key, "="));
  return take_line(rest);
}

void read_imagej(const TiffDirectory &first, std::string description, FileMetadata &metadata) {
  const auto size = [&](const char *key) { return leading_count(imagej_value(description, key), 1); };
  const int64_t count = metadata.page_count();
  StackInfo &stack = metadata.stack;
  if (StackInfo stated; set_axes(stated, size("channels"), size("slices"), size("frames"), "CZT") &&
                        stated.channels * stated.slices * stated.frames == count) {
    stack = stated;
    metadata.has_axes = true;
  }
  const auto spacing = [&](uint16_t tag, const char *key) {
    const double resolution = first.number(tag, 0);
    return resolution > 0 ? scale_of(description, key) / resolution : 0;
  };
  stack.has_unit = micrometres_in(imagej_value(description, "unit")) > 0;
  const std::string_view depth = imagej_value(description, "spacing");
  if (!imagej_value(description, "unit").empty() || !depth.empty() ||
      first.number(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH) == RESUNIT_NONE) {
    stack.x_spacing = spacing(TIFFTAG_XRESOLUTION, "unit");
    stack.y_spacing = spacing(TIFFTAG_YRESOLUTION, "yunit");
    // ImageJ leaves out a spacing of 1.
    const double unstated = stack.has_unit && stack.slices > 1 ? 1 : 0;
    stack.z_spacing = (depth.empty() ? unstated : leading_length(depth)) * scale_of(description, "zunit");
  }
  // A page that was cut out of a stack may still have the stack's description.
  if (size("images") == count) {
    metadata.imagej = std::move(description);
    metadata.imagej_entries = read_entries(first);
  }
}

ImageJTags imagej_tags(const FileMetadata &metadata, const View &page, bool is_big_endian) {
  ImageJTags tags;
  tags.description = metadata.imagej.empty() ? new_description(metadata)
                     : metadata.keeps_levels ? metadata.imagej
                                             : without_levels(metadata.imagej);
  if (page.channels == metadata.shape.channels) {
    write_entries(metadata.imagej_entries, metadata.keeps_levels, is_big_endian, tags);
  }
  if (const StackInfo &stack = metadata.stack; stack.x_spacing > 0 && stack.y_spacing > 0) {
    tags.x_resolution = scale_of(tags.description, "unit") / stack.x_spacing;
    tags.y_resolution = scale_of(tags.description, "yunit") / stack.y_spacing;
  }
  return tags;
}

}  // namespace gpuimg
