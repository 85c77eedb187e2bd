#include "io/inheritance.hpp"

#include <atomic>
#include <filesystem>

namespace gpuimg {
namespace {

// A spacing of 1 without a unit is what writers put when they know none.
bool states_spacing(const StackInfo &stack) {
  const auto is_stated = [&](double spacing) { return spacing > 0 && (stack.has_unit || spacing != 1); };
  return is_stated(stack.x_spacing) || is_stated(stack.y_spacing) || is_stated(stack.z_spacing);
}

Losses losses_of(const Original &original, const OutputKind &output) {
  Losses losses = original.decoder->losses(original, output);
  if (!output.capacity.spacing && states_spacing(original.decoder->metadata(original.file).stack)) {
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

// Finds what the heir loses of the page's file, and refuses the loss if the heir would replace that file.
Inheritance examine(const FileSource &source, int64_t page, const Heir &heir, Losses &losses) {
  if (source.format(page) == nullptr) {
    return {};  // reading its page will say why
  }
  Original original = source.original(page);
  original.shows_same_picture = heir.shows_same_picture && !loses_colour(source, original);
  const OutputKind output{heir.format.capacity, std::filesystem::path(heir.name).filename(),
                          heir.has_same_pages && source.format(page) == &heir.format};
  Inheritance inheritance{.is_in_place = replaces(heir.destination, source, page)};
  // Nobody expects a photo's Exif in a PNG of its edges.
  if (output.is_rewrite || original.shows_same_picture || inheritance.is_in_place) {
    naming(source.path(page), [&] { unless_damaged([&] { losses = losses_of(original, output); }); });
  }
  if (!losses.empty() && inheritance.is_in_place) {
    fail(GPUIMG_ERROR_UNSUPPORTED, heir.name, ": replacing it would lose ", list_text(losses),
         "; write to another file");
  }
  if (output.is_rewrite) {
    inheritance.original = std::move(original);
  }
  return inheritance;
}

std::string warning_of(const Heir &heir, const std::string &inputs, const Losses &losses) {
  return losses.empty() ? ""
                        : join(heir.name, ": does not keep these parts of ", inputs, ": ", list_text(losses));
}

}  // namespace

bool replaces(const std::string &destination, const FileSource &source, int64_t page) {
  std::error_code ignored;
  return std::filesystem::equivalent(destination, source.absolute_path(page), ignored);
}

Inheritance inherit_from(const FileSource &source, int64_t page, const Heir &heir) {
  Losses losses;
  Inheritance inheritance = examine(source, page, heir, losses);
  inheritance.warning = warning_of(heir, source.path(page), losses);
  return inheritance;
}

Inheritance inherit_from_all(const FileSource &source, const Heir &heir, Workers &workers) {
  std::vector<Losses> of_each(source.file_count());
  workers.for_each(source.file_count(),
                   [&](int64_t file) { examine(source, source.first_pages()[file], heir, of_each[file]); });
  Losses losses;
  std::string first;
  int64_t others = -1;
  for (int64_t file = 0; file < source.file_count(); ++file) {
    if (!of_each[file].empty() && ++others == 0) {
      first = source.path(source.first_pages()[file]);
    }
    for (const std::string &loss : of_each[file]) {
      add_loss(losses, loss);
    }
  }
  std::string inputs = others > 0 ? join(first, " and ", others, " more") : first;
  if (heir.shows_same_picture && !have_one_colour_table(source, workers)) {
    add_loss(losses, "the colour tables, which differ");
    inputs = "its inputs";
  }
  return {.warning = warning_of(heir, inputs, losses)};
}

bool have_one_colour_table(const FileSource &source, Workers &workers) {
  const FileMetadata first = source.metadata(0);
  std::atomic<bool> is_same{true};
  workers.for_each(source.file_count(), [&](int64_t file) {
    const FileMetadata other = source.metadata(source.first_pages()[file]);
    if (other.colour_table != first.colour_table || other.is_inverted != first.is_inverted) {
      is_same = false;
    }
  });
  return is_same;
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
