#include "io/metadata/ome.hpp"

#include <array>
#include <pugixml.hpp>
#include <set>

#include "core/header_text.hpp"

namespace gpuimg {
namespace {

using Node = pugi::xml_node;

bool is_named(const Node &node, std::string_view name) {
  const std::string_view full = node.name();
  return node.type() == pugi::node_element && full.substr(full.find(':') + 1) == name;
}

// In any namespace.
std::vector<Node> children(const Node &parent, std::string_view name) {
  std::vector<Node> found;
  std::copy_if(parent.begin(), parent.end(), std::back_inserter(found),
               [&](const Node &child) { return is_named(child, name); });
  return found;
}

std::string_view value_of(const Node &node, const char *attribute) {
  const std::string_view value = node.attribute(attribute).value();
  return value.substr(std::min(value.find_first_not_of(" +"), value.size()));
}

int64_t count_of(const Node &node, const char *attribute, int64_t absent) {
  return leading_count(value_of(node, attribute), absent);
}

class OmeDocument {
 public:
  explicit OmeDocument(std::string_view xml) {
    const pugi::xml_parse_result result = document_.load_buffer(
        xml.data(), xml.size(), pugi::parse_full | pugi::parse_ws_pcdata, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) {
      throw std::bad_alloc();
    }
    if (result && is_named(document_.document_element(), "OME")) {
      root_ = document_.document_element();
    }
  }

  // Empty if the text is not OME-XML.
  [[nodiscard]] const Node &root() const { return root_; }

  // The Pixels element of each image.
  [[nodiscard]] std::vector<Node> images() const {
    std::vector<Node> all;
    for (const Node &image : children(root_, "Image")) {
      const std::vector<Node> pixels = children(image, "Pixels");
      all.insert(all.end(), pixels.begin(), pixels.end());
    }
    return all;
  }

  [[nodiscard]] std::string text() const {
    struct Writer : pugi::xml_writer {
      void write(const void *data, size_t size) override {
        text.append(static_cast<const char *>(data), size);
      }
      std::string text;
    } writer;
    document_.save(writer, "", pugi::format_raw | pugi::format_no_declaration, pugi::encoding_utf8);
    return std::move(writer.text);
  }

 private:
  pugi::xml_document document_;
  Node root_;
};

// The place of an image's first plane in the chain of directories.
int64_t first_directory(const Node &pixels) {
  const std::vector<Node> planes = children(pixels, "TiffData");
  return planes.empty() ? 0 : count_of(planes.front(), "IFD", 0);
}

// Whether the planes that TiffData elements place are where `stack` would have them.
bool agrees_with_planes(const StackInfo &stack, const Node &pixels, const std::vector<int64_t> &skipped) {
  const std::vector<Node> planes = children(pixels, "TiffData");
  return std::all_of(planes.begin(), planes.end(), [&](const Node &plane) {
    const int64_t channel = count_of(plane, "FirstC", 0);
    const int64_t slice = count_of(plane, "FirstZ", 0);
    const int64_t frame = count_of(plane, "FirstT", 0);
    const int64_t directory = count_of(plane, "IFD", 0);
    const int64_t page =
        directory - (std::lower_bound(skipped.begin(), skipped.end(), directory) - skipped.begin());
    return channel >= stack.channels || slice >= stack.slices || frame >= stack.frames ||
           stack.page(channel, slice, frame) == page;
  });
}

// Of one image, with its axes in `order`; nothing if the sizes or the order are absurd.
std::optional<StackInfo> stack_of(const Node &pixels, int64_t samples_per_pixel, std::string_view order) {
  StackInfo stack;
  const int64_t channels = std::max<int64_t>(count_of(pixels, "SizeC", 1) / samples_per_pixel, 1);
  return set_axes(stack, channels, count_of(pixels, "SizeZ", 1), count_of(pixels, "SizeT", 1), order)
             ? std::optional(stack)
             : std::nullopt;
}

// The stated order, unless the planes are placed in another.
std::optional<StackInfo> read_axes(const Node &pixels, int64_t samples_per_pixel,
                                   const std::vector<int64_t> &skipped) {
  const std::string_view stated = text_after(value_of(pixels, "DimensionOrder"), "XY");
  for (const std::string_view order : {stated, {"CZT"}, {"ZCT"}, {"CTZ"}, {"ZTC"}, {"TCZ"}, {"TZC"}}) {
    std::optional<StackInfo> stack = stack_of(pixels, samples_per_pixel, order);
    if (stack && agrees_with_planes(*stack, pixels, skipped)) {
      return stack;
    }
  }
  return stack_of(pixels, samples_per_pixel, stated);
}

double read_spacing(const Node &pixels, const std::string &name) {
  const std::string_view unit = value_of(pixels, (name + "Unit").c_str());
  return leading_length(value_of(pixels, name.c_str())) * (unit.empty() ? 1 : micrometres_in(unit));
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

void set_if_present(const Node &node, const char *name, const std::string &value) {
  if (pugi::xml_attribute attribute = node.attribute(name);
      !attribute.empty() && !attribute.set_value(value.c_str())) {
    throw std::bad_alloc();
  }
}

}  // namespace

bool is_ome(std::string_view description) {
  return description.find("OME") != std::string_view::npos && !OmeDocument(description).root().empty();
}

std::vector<int64_t> ome_thumbnails(std::string_view description) {
  const OmeDocument document(description);
  const std::vector<Node> images = document.images();
  std::vector<int64_t> places;
  for (const Node &pixels : images) {
    const std::string name = lower_case(pixels.parent().attribute("Name").value());
    const auto is_named_so = [&](std::string_view word) {
      return name == word || name == join(word, " image");
    };
    constexpr std::array kWords = {"thumbnail", "label", "macro", "overview", "preview"};
    const std::vector<Node> planes = children(pixels, "TiffData");
    if (std::any_of(kWords.begin(), kWords.end(), is_named_so) && planes.size() == 1 &&
        count_of(planes[0], "PlaneCount", 1) == 1 && first_directory(pixels) > 0 &&
        count_of(pixels, "SizeX", 0) < count_of(images[0], "SizeX", 0)) {
      places.push_back(first_directory(pixels));
    }
  }
  std::sort(places.begin(), places.end());
  return places;
}

void read_ome(std::string xml, const std::vector<int64_t> &skipped, FileMetadata &metadata) {
  const OmeDocument document(xml);
  metadata.ome = std::move(xml);
  std::vector<Node> images = document.images();
  std::erase_if(images, [&](const Node &pixels) {
    return std::binary_search(skipped.begin(), skipped.end(), first_directory(pixels));
  });
  if (images.empty()) {
    return;
  }
  const int64_t samples = metadata.shape.channels;
  const FileMetadata first{.stack = read_axes(images[0], samples, skipped).value_or(StackInfo{.slices = 0}),
                           .has_axes = true};
  const auto is_like_first = [&](const Node &pixels) {
    const std::optional<StackInfo> stack = stack_of(pixels, samples, "CZT");
    return stack && stack->channels * stack->slices * stack->frames == first.page_count();
  };
  // Several images of one kind, such as positions of the stage, count as frames.
  if (std::ssize(images) * first.page_count() == metadata.page_count() &&
      std::all_of(images.begin(), images.end(), is_like_first)) {
    const FileMetadata all = images.size() == 1 ? first : first.repeated(std::ssize(images));
    metadata.stack = all.stack;
    metadata.has_axes = all.has_axes;
  }
  StackInfo &stack = metadata.stack;
  stack.x_spacing = read_spacing(images[0], "PhysicalSizeX");
  stack.y_spacing = read_spacing(images[0], "PhysicalSizeY");
  stack.z_spacing = read_spacing(images[0], "PhysicalSizeZ");
  stack.has_unit = metadata.has_spacing();
}

std::string ome_under_another_name(const std::string &xml) {
  const OmeDocument document(xml);
  std::set<std::pair<std::string, std::string>> files;
  for (const Node &pixels : document.images()) {
    for (Node plane : children(pixels, "TiffData")) {
      for (const Node &link : children(plane, "UUID")) {
        files.emplace(value_of(link, "FileName"), link.child_value());
        plane.remove_child(link);
      }
    }
  }
  if (files.size() > 1 || !children(document.root(), "BinaryOnly").empty()) {
    return {};
  }
  return files.empty() ? xml : document.text();
}

std::string ome_with_types(std::string xml, const std::vector<std::optional<SampleType>> &types) {
  const OmeDocument document(xml);
  bool is_changed = false;
  for (const Node &pixels : document.images()) {
    const int64_t directory = first_directory(pixels);
    const std::optional<SampleType> type = types.at(directory < std::ssize(types) ? directory : 0);
    if (type && value_of(pixels, "Type") != type_name(*type)) {
      set_if_present(pixels, "Type", type_name(*type));
      set_if_present(pixels, "SignificantBits", join(8 * sample_size(*type)));
      is_changed = true;
    }
  }
  return is_changed ? document.text() : std::move(xml);
}

}  // namespace gpuimg
