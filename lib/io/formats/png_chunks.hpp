// What a PNG file holds beside its pixels.
#pragma once

#include "io/format.hpp"
#include "io/formats/png_bytes.hpp"

namespace gpuimg {

class PngChunks {
 public:
  enum class Reach { up_to_pixels, whole_file };

  // The file must outlive this.
  PngChunks(const InputFile &file, Reach reach);

  // Of an animation; else 1.
  [[nodiscard]] int64_t frame_count() const;
  // As FileMetadata::colour_table, if the pixels are 8-bit indices of opaque colours; else empty.
  [[nodiscard]] std::vector<uint16_t> colour_table() const;
  // If the pixels are indices of opaque greys.
  [[nodiscard]] std::optional<GreyPalette> grey_palette() const;
  [[nodiscard]] int orientation() const;

  // Decoder::losses. `gives_indices` tells that the palette was not applied.
  [[nodiscard]] Losses losses(const Original &original, const OutputKind &output, bool gives_indices) const;

  // A new file, whose chunks differ by what its pixels are.
  struct Copy {
    EncodedBytes &file;
    std::string_view header;  // its IHDR's bit depth and colour type
    bool shows_same_picture;
    bool has_resolution;
  };
  // Appends the chunks that are true of the copy, and belong before its palette or else after it.
  void append_to(const Copy &copy, bool before_palette) const;
  // Appends what follows the last chunk.
  void append_trailer(EncodedBytes &file) const;

 private:
  struct Chunk {
    std::string type;
    Extent extent;  // with its length, type and checksum
  };

  // Of the first chunk of that type; empty without one.
  [[nodiscard]] std::string data(std::string_view type) const;
  [[nodiscard]] bool has(std::string_view type) const;
  [[nodiscard]] std::string name_of(const Chunk &chunk) const;
  [[nodiscard]] bool is_true_of(const Copy &copy, const std::string &type) const;

  const InputFile &file_;
  std::string header_;         // as in Copy
  std::vector<Chunk> chunks_;  // but for those with pixels
  int64_t end_ = 0;
};

}  // namespace gpuimg
