// Pages that lie one behind the other, uncompressed, as in MRC and NumPy files.
#pragma once

#include "io/format.hpp"

namespace gpuimg {

// How a sample is stored, if not as it is delivered.
enum class Stored { as_delivered, half, boolean, int64, uint64 };

struct RawLayout {
  View shape;  // of one page, as delivered
  int64_t count = 1;
  int64_t offset = 0;
  bool is_big_endian = false;
  Stored stored = Stored::as_delivered;
};

class RawDecoder : public Decoder {
 public:
  // Refuses a file that is too short for the layout.
  RawDecoder(const InputFile &file, const RawLayout &layout);

  [[nodiscard]] int64_t page_count() const override { return layout_.count; }
  [[nodiscard]] Image decode(const InputFile &file, int64_t page, bool grey) const override;
  [[nodiscard]] View shape(const InputFile & /*file*/, int64_t /*page*/) const override {
    return layout_.shape;
  }
  [[nodiscard]] bool decode_rows(const InputFile &file, int64_t page, int64_t first_row,
                                 const View &rows) const override;

 protected:
  [[nodiscard]] const RawLayout &layout() const { return layout_; }
  // `first` and `count` are in samples.
  void read(const InputFile &file, int64_t first, int64_t count, void *target) const;

 private:
  RawLayout layout_;
};

}  // namespace gpuimg
