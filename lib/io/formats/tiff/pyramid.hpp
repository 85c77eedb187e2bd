// Takes a page's rows to its image in a TIFF file, and to the smaller levels of its pyramid.
#pragma once

#include "io/formats/tiff/blocks.hpp"

namespace gpuimg {

// An encoder that takes each page apart into rows.
class PageRowsEncoder : public Encoder {
 public:
  Losses encode(const View &samples) final;

 protected:
  struct Level {
    std::unique_ptr<RowSink> sink;
    View shape;
  };
  struct Page {
    std::vector<Level> levels;  // from large to small, as they are stored; the first is the page itself
    int orientation = 1;
    Losses losses;
  };

  explicit PageRowsEncoder(const EncoderTarget &target);
  [[nodiscard]] const EncoderTarget &target() const { return target_; }

 private:
  // `shape` is upright.
  virtual Page start_page(int64_t number, const View &shape) = 0;
  Losses start(const View &shape);
  void write(const View &rows);

  EncoderTarget target_;
  int64_t page_ = 0;
  int64_t row_ = 0;
  View shape_;
  int orientation_ = 1;
  Image turned_;  // gathers a page that is not stored upright
  std::unique_ptr<RowSink> sink_;
};

}  // namespace gpuimg
