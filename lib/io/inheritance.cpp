#include "io/inheritance.hpp"

#include <filesystem>

namespace gpuimg {
namespace {

Losses losses_of(const Original &original, const OutputKind &output) {
  Losses losses = original.decoder->losses(original, output);
  if (!output.capacity.spacing && original.decoder->metadata(original.file).has_spacing()) {
    add_loss(losses, "the voxel spacing");
  }
  return losses;
}

bool loses_colour(const FileSource &source, const Original &original) {
  int64_t channels = 1;
  if (source.is_grey()) {
    unless_damaged([&] { channels = original.decoder->shape(original.file, 0).channels; });
  }
  return channels > 1;
}

}  // namespace

bool replaces(const std::string &destination, const FileSource &source, int64_t page) {
  std::error_code ignored;
  return std::filesystem::equivalent(destination, source.absolute_path(page), ignored);
}

Inheritance inherit_from(const FileSource &source, int64_t page, const Heir &heir) {
  if (source.format(page) == nullptr) {
    return {};  // reading its page will say why
  }
  Original original = source.original(page);
  original.shows_same_picture = heir.shows_same_picture && !loses_colour(source, original);
  const OutputKind output{heir.format.capacity, std::filesystem::path(heir.name).filename(),
                          heir.has_same_pages && source.format(page) == &heir.format};
  Inheritance inheritance{.is_in_place = replaces(heir.destination, source, page)};
  Losses losses;
  // Nobody expects a photo's Exif in a PNG of its edges.
  if (output.is_rewrite || original.shows_same_picture || inheritance.is_in_place) {
    naming(source.path(page), [&] { unless_damaged([&] { losses = losses_of(original, output); }); });
  }
  if (!losses.empty() && inheritance.is_in_place) {
    fail(GPUIMG_ERROR_UNSUPPORTED, heir.name, ": replacing it would lose ", list_text(losses),
         "; write to another file");
  }
  if (!losses.empty()) {
    inheritance.warning =
        join(heir.name, ": does not keep these parts of ", source.path(page), ": ", list_text(losses));
  }
  if (output.is_rewrite) {
    inheritance.original = std::move(original);
  }
  return inheritance;
}

Decoding decoding_for(const FileSource &source, int64_t page, const Heir &heir) {
  if (source.is_grey()) {
    return Decoding::microscopy;
  }
  if (heir.has_same_pages && source.format(page) == &heir.format) {
    return Decoding::stored;
  }
  return heir.format.capacity.any_samples ? Decoding::grey_samples : Decoding::microscopy;
}

}  // namespace gpuimg
