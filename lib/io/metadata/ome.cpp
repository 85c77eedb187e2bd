#include "io/metadata/ome.hpp"

#include <array>

#include "core/byte_order.hpp"
#include "core/header_text.hpp"

namespace gpuimg {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// Removes all up to the end of the next start tag of that name, in any namespace, and returns the tag.
std::string_view take_tag(std::string_view &xml, std::string_view name) {
  for (size_t open = xml.find('<'); open != kNowhere; open = xml.find('<', open + 1)) {
    std::string_view found = xml.substr(open + 1, xml.find_first_of(" \t\r\n/><", open + 1) - open - 1);
    found.remove_prefix(found.find(':') + 1);
    if (found == name) {
      const std::string_view tag = xml.substr(open, std::min(xml.find('>', open), xml.size() - 1) + 1 - open);
      xml.remove_prefix(open + tag.size());
      return tag;
    }
  }
  xml.remove_prefix(xml.size());
  return {};
}

// A part of `tag`; with null data if there is no such attribute.
std::string_view attribute(std::string_view tag, std::string_view name) {
  for (size_t at = tag.find(name, 1); at != kNowhere; at = tag.find(name, at + 1)) {
    const std::string_view rest = tag.substr(at + name.size());
    if (kSpaces.find(tag[at - 1]) != kNowhere && (rest.starts_with("=\"") || rest.starts_with("='"))) {
      return rest.substr(2, rest.find(rest[1], 2) - 2);
    }
  }
  return {};
}

// Whether the planes that the TiffData elements place by hand are where `stack` would have them.
bool agrees_with_planes(const StackInfo &stack, std::string_view rest) {
  for (std::string_view tag; !(tag = take_tag(rest, "TiffData")).empty();) {
    const auto number = [&](const char *name) { return leading_count(attribute(tag, name)); };
    const int64_t channel = number("FirstC");
    const int64_t slice = number("FirstZ");
    const int64_t frame = number("FirstT");
    if (channel < stack.channels && slice < stack.slices && frame < stack.frames &&
        stack.page(channel, slice, frame) != number("IFD")) {
      return false;
    }
  }
  return true;
}

// Of one image. `rest` is what follows its Pixels tag.
bool read_axes(std::string_view pixels, std::string_view rest, int64_t samples_per_pixel, StackInfo &stack) {
  const auto size = [&](const char *name) { return leading_count(attribute(pixels, name), 1); };
  const auto set_order = [&](std::string_view order) {
    return set_axes(stack, std::max<int64_t>(size("SizeC") / samples_per_pixel, 1), size("SizeZ"),
                    size("SizeT"), order);
  };
  rest = rest.substr(0, rest.find("Pixels>"));
  const std::string_view stated = text_after(attribute(pixels, "DimensionOrder"), "XY");
  for (const std::string_view order : {stated, {"CZT"}, {"ZCT"}, {"CTZ"}, {"ZTC"}, {"TCZ"}, {"TZC"}}) {
    if (set_order(order) && agrees_with_planes(stack, rest)) {
      return true;
    }
  }
  return set_order(stated);
}

double read_spacing(std::string_view pixels, const std::string &name) {
  const std::string_view unit = attribute(pixels, name + "Unit");
  return leading_length(attribute(pixels, name)) * (unit.empty() ? 1 : micrometres_in(unit));
}

const char *type_name(SampleType type) {
  constexpr std::array<std::pair<SampleType, const char *>, 8> kNames = {{{SampleType::u8, "uint8"},
                                                                          {SampleType::u16, "uint16"},
                                                                          {SampleType::u32, "uint32"},
                                                                          {SampleType::i8, "int8"},
                                                                          {SampleType::i16, "int16"},
                                                                          {SampleType::i32, "int32"},
                                                                          {SampleType::f32, "float"},
                                                                          {SampleType::f64, "double"}}};
  return std::find_if(kNames.begin(), kNames.end(), [&](const auto &name) { return name.first == type; })
      ->second;
}

std::string mended_pixels(std::string tag, const View &page) {
  const auto replace = [&](std::string_view name, const std::string &value) {
    if (const std::string_view old = attribute(tag, name); old.data() != nullptr) {
      tag.replace(old.data() - tag.data(), old.size(), value);
    }
  };
  if (attribute(tag, "Type") != type_name(page.type)) {
    replace("Type", type_name(page.type));
    replace("SignificantBits", join(8 * sample_size(page.type)));
  }
  replace("BigEndian", kHostIsBigEndian ? "true" : "false");
  if (page.channels > 1) {
    replace("Interleaved", "true");
  }
  return tag;
}

// A UUID element names the file that holds a plane, which would lead readers back to the input.
std::string without_file_names(std::string_view rest) {
  std::string xml;
  for (const char *from = rest.data();; from = rest.data()) {
    const std::string_view tag = take_tag(rest, "UUID");
    xml.append(from, tag.empty() ? rest.data() : tag.data());
    if (tag.empty()) {
      return xml;
    }
    rest.remove_prefix(tag.ends_with("/>") ? 0 : rest.find('>') + 1);
  }
}

}  // namespace

bool is_ome(std::string_view description) {
  return !take_tag(description, "OME").empty();
}

void read_ome(std::string xml, FileMetadata &metadata) {
  const int64_t count = metadata.page_count();
  std::string_view rest = xml;
  const std::string_view pixels = take_tag(rest, "Pixels");
  FileMetadata image{.has_axes = true};
  const bool has_axes = !pixels.empty() && read_axes(pixels, rest, metadata.shape.channels, image.stack);
  const auto planes_of = [&](std::string_view tag) {
    StackInfo stack;
    return read_axes(tag, {}, metadata.shape.channels, stack) ? stack.channels * stack.slices * stack.frames
                                                              : 0;
  };
  int64_t images = 1;
  int64_t planes = planes_of(pixels);
  for (std::string_view tag; !(tag = take_tag(rest, "Pixels")).empty(); ++images) {
    planes += planes_of(tag);
  }
  // Several images of one kind, such as positions of the stage, count as frames.
  if (has_axes && planes == count && images * image.page_count() == count) {
    const FileMetadata all = images == 1 ? image : image.repeated(images);
    metadata.stack = all.stack;
    metadata.has_axes = all.has_axes;
  }
  StackInfo &stack = metadata.stack;
  stack.x_spacing = read_spacing(pixels, "PhysicalSizeX");
  stack.y_spacing = read_spacing(pixels, "PhysicalSizeY");
  stack.z_spacing = read_spacing(pixels, "PhysicalSizeZ");
  stack.has_unit = stack.x_spacing + stack.y_spacing + stack.z_spacing > 0;
  metadata.ome_spans_files = planes != count;
  metadata.ome = std::move(xml);
}

std::string mended_ome(const FileMetadata &metadata, const PageRuns &pages, const std::string &name) {
  const View &page = pages.shape_of(0);
  if (page.width != metadata.shape.width || page.height != metadata.shape.height ||
      page.channels != metadata.shape.channels ||
      (metadata.ome_spans_files && metadata.ome.find(join("FileName=\"", name, "\"")) == kNowhere)) {
    return {};
  }
  const bool has_one_type = std::all_of(pages.runs().begin(), pages.runs().end(),
                                        [&](const View &run) { return run.type == page.type; });
  std::string xml;
  std::string_view rest = metadata.ome;
  for (const char *from = rest.data();; from = rest.data()) {
    const std::string_view tag = take_tag(rest, "Pixels");
    xml.append(from, tag.empty() ? rest.data() : tag.data());
    if (tag.empty()) {
      return metadata.ome_spans_files ? xml : without_file_names(xml);
    }
    // Pages of several types can only have kept them.
    xml += has_one_type ? mended_pixels(std::string(tag), page) : std::string(tag);
  }
}

}  // namespace gpuimg
