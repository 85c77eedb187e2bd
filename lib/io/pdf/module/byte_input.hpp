#pragma once

#include <charconv>

#include <cstdio>

#include "interface/pdf_file.hpp"
#include "io/pdf/module/library.hpp"

namespace gpuimg::pdf {

// A file as qpdf reads it: in many small pieces, so through a buffer.
class ByteInput : public InputSource {
 public:
  // `fault` gets what a read throws.
  ByteInput(PdfBytes bytes, std::exception_ptr &fault) : bytes_(std::move(bytes)), fault_(fault) {}

  [[nodiscard]] const std::string &getName() const override { return name_; }
  qpdf_offset_t tell() override { return position_; }
  void rewind() override { position_ = 0; }
  void unreadCh(char /*last*/) override { position_ = std::max<int64_t>(position_ - 1, 0); }

  void seek(qpdf_offset_t offset, int whence) override {
    const int64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position_ : bytes_.size;
    int64_t position = 0;
    if (__builtin_add_overflow(base, offset, &position) || position < 0) {
      throw std::runtime_error("an offset lies outside the file");
    }
    position_ = position;
  }

  size_t read(char *target, size_t wanted) override {
    last_offset = std::min(position_, bytes_.size);
    size_t done = 0;
    while (done < wanted && fill()) {
      const auto count = std::min(wanted - done, static_cast<size_t>(start_ + filled_ - position_));
      std::copy_n(piece_.begin() + (position_ - start_), count, target + done);
      position_ += static_cast<int64_t>(count);
      done += count;
    }
    return done;
  }

  qpdf_offset_t findAndSkipNextEOL() override {
    skip_while(false);
    const int64_t found = position_;
    skip_while(true);
    return found;
  }

 private:
  static constexpr int64_t kShortPiece = 2048;
  static constexpr int64_t kLongPiece = int64_t{1} << 17;

  // qpdf unpacks the streams of a file's index before we can look at them, and clears as many bytes for a
  // predictor's rows as they claim. It seeks to each, so its entries lie at the start of a piece.
  static void check_columns(std::string_view text) {
    constexpr std::string_view kKey = "/Columns ";
    constexpr int64_t kMost = int64_t{1} << 24;
    for (size_t at = text.find(kKey); at != text.npos; at = text.find(kKey, at + 1)) {
      int64_t columns = 0;
      std::from_chars(text.data() + at + kKey.size(), text.data() + text.size(), columns);
      if (columns > kMost) {
        fail(GPUIMG_ERROR_FORMAT, "the PDF is damaged: a stream claims rows of ", columns, " samples");
      }
    }
  }

  // Makes the byte at the position available. Pieces grow while reading goes straight on.
  bool fill() {
    if (position_ < start_ || position_ >= start_ + filled_) {
      const int64_t size =
          position_ == start_ + filled_ ? std::clamp(4 * filled_, kShortPiece, kLongPiece) : kShortPiece;
      piece_.resize(std::max(std::ssize(piece_), static_cast<ptrdiff_t>(size)));
      start_ = std::min(position_, bytes_.size);
      filled_ = 0;
      try {
        filled_ = bytes_.read_at(start_, piece_.data(), size);
        check_columns({piece_.data(), static_cast<size_t>(std::min(filled_, kShortPiece))});
      } catch (...) {
        fault_ = std::current_exception();
        throw;
      }
    }
    return position_ < start_ + filled_;
  }

  void skip_while(bool at_line_end) {
    while (fill() &&
           (piece_[position_ - start_] == '\r' || piece_[position_ - start_] == '\n') == at_line_end) {
      ++position_;
    }
  }

  PdfBytes bytes_;
  std::exception_ptr &fault_;
  std::string name_ = "PDF";
  int64_t position_ = 0;
  std::vector<char> piece_;
  int64_t start_ = 0;  // of the piece
  int64_t filled_ = 0;
};

}  // namespace gpuimg::pdf
