// Netpbm's formats, P1 to P7. A file of raw images may hold several, as pdftoppm and scanimage write them.
#include "core/byte_order.hpp"
#include "core/header_text.hpp"
#include "io/bilevel.hpp"
#include "io/colour.hpp"
#include "io/format.hpp"

namespace gpuimg {
namespace {

[[noreturn]] void fail_damaged() {
  fail(GPUIMG_ERROR_FORMAT, "the PNM data is cut short or damaged");
}

void skip_blanks(std::string_view &text) {
  while (!text.empty() && (text[0] == '#' || kSpaces.find(text[0]) != kSpaces.npos)) {
    text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  }
}

int64_t take_number(std::string_view &text, size_t most_digits = SIZE_MAX) {
  skip_blanks(text);
  const std::string_view start = text.substr(0, most_digits);
  const std::string_view digits = start.substr(0, start.find_first_not_of("0123456789"));
  if (digits.empty()) {
    fail_damaged();
  }
  text.remove_prefix(digits.size());
  return leading_count(digits);
}

struct PnmPage {
  View shape;
  char kind = 0;
  int64_t white = 1;
  int64_t offset = 0;  // of the samples

  [[nodiscard]] bool is_text() const { return kind <= '3'; }
  [[nodiscard]] bool is_bilevel() const { return kind == '1' || kind == '4'; }
  [[nodiscard]] int64_t row_bytes() const {
    return kind == '4' ? divide_up(shape.width, 8) : shape.row_bytes();
  }
  [[nodiscard]] int64_t end() const { return offset + row_bytes() * shape.height; }
};

void read_pam_fields(std::string_view &text, PnmPage &page) {
  std::string fields;
  for (std::string_view line; (line = take_line(text)) != "ENDHDR";) {
    if (text.empty()) {
      fail_damaged();
    }
    fields.append("\n").append(line);
  }
  const auto field = [&](const char *name) {
    std::string_view value = text_after(fields, name);
    return take_number(value);
  };
  page.shape = {.width = field("\nWIDTH"), .height = field("\nHEIGHT"), .channels = field("\nDEPTH")};
  page.shape.has_alpha = page.shape.channels > 1 && fields.find("_ALPHA") != fields.npos;
  page.white = field("\nMAXVAL");
}

// Nothing if no image starts at `offset`.
std::optional<PnmPage> read_header(const InputFile &file, int64_t offset) {
  constexpr int64_t kLongestHeader = 1 << 14;
  constexpr int64_t kMostChannels = 4096;
  const std::string head = file.read_some(offset, kLongestHeader);
  std::string_view text = head;
  skip_blanks(text);
  if (!is_pnm(text)) {
    return std::nullopt;
  }
  PnmPage page{.kind = text[1]};
  View &shape = page.shape;
  text.remove_prefix(2);
  if (page.kind == '7') {
    read_pam_fields(text, page);
  } else {
    shape.width = take_number(text);
    shape.height = take_number(text);
    shape.channels = page.kind == '3' || page.kind == '6' ? 3 : 1;
    page.white = page.is_bilevel() ? 1 : take_number(text);
    text.remove_prefix(text.empty() ? 0 : 1);
  }
  if (page.white < 1 || page.white > UINT16_MAX || shape.channels < 1 || shape.channels > kMostChannels) {
    fail_damaged();
  }
  shape.type = page.white > UINT8_MAX ? SampleType::u16 : SampleType::u8;
  file.check_claim(static_cast<double>(page.row_bytes()) * static_cast<double>(shape.height), 1, shape.width,
                   shape.height);
  shape = shape.packed_at(nullptr);
  page.offset = offset + (text.data() - head.data());
  return page;
}

template <class T>
void read_text_samples(const InputFile &file, const PnmPage &page, T *out, int64_t count) {
  const std::vector<uint8_t> bytes = file.read_all();
  std::string_view text = as_text(bytes).substr(page.offset);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t value = std::min(take_number(text, page.is_bilevel() ? 1 : SIZE_MAX), page.white);
    out[i] = static_cast<T>(page.is_bilevel() ? 1 - value : value);
  }
}

class PnmDecoder : public Decoder {
 public:
  explicit PnmDecoder(const InputFile &file) {
    for (int64_t offset = 0; const std::optional<PnmPage> page = read_header(file, offset);) {
      pages_.push_back(*page);
      file.limits().check_pages(std::ssize(pages_));
      offset = page->is_text() ? file.size() : page->end();
    }
    if (pages_.empty()) {
      fail_damaged();
    }
  }

  [[nodiscard]] int64_t page_count() const override { return std::ssize(pages_); }
  [[nodiscard]] View shape(const InputFile & /*file*/, int64_t page) const override {
    return pages_[page].shape;
  }

  [[nodiscard]] Image decode(const InputFile &file, int64_t index, bool /*grey*/) const override {
    const PnmPage &page = pages_[index];
    Image image = allocate_page(file, page.shape);
    const View &view = image.view();
    const int64_t count = view.width * view.height * view.channels;
    if (const std::optional<Bitmap> bitmap = decode_bitmap(file, index)) {
      return to_image(*bitmap);
    }
    if (page.is_text()) {
      view.type == SampleType::u8 ? read_text_samples(file, page, view.at<uint8_t>(0, 0), count)
                                  : read_text_samples(file, page, view.at<uint16_t>(0, 0), count);
    } else {
      file.read_samples(page.offset, view.data, view.slice_bytes());
      swap_bytes(view.data, view.slice_bytes(), kHostIsBigEndian ? 1 : sample_size(view.type));
    }
    if (page.white < UINT8_MAX) {
      auto *samples = view.at<uint8_t>(0, 0);
      std::transform(samples, samples + count, samples, [&](int value) { return spread(value, page.white); });
    }
    return image;
  }

  [[nodiscard]] std::optional<Bitmap> decode_bitmap(const InputFile &file, int64_t index) const override {
    const PnmPage &page = pages_[index];
    if (page.kind != '4') {
      return std::nullopt;
    }
    file.check_memory(bitmap_bytes(page.shape));
    Buffer buffer;
    auto *rows = buffer.reserve<uint8_t>(page.end() - page.offset);
    file.read_samples(page.offset, rows, page.end() - page.offset);
    return bitmap_from_rows(rows, page.row_bytes(), page.shape.width, page.shape.height, true);
  }

 private:
  std::vector<PnmPage> pages_;
};

}  // namespace

bool is_pnm(std::string_view head) {
  if (head.size() < 3 || head[0] != 'P' || head[1] < '1' || head[1] > '7' || is_digit(head[2])) {
    return false;
  }
  std::string_view rest = head.substr(2);
  skip_blanks(rest);
  return rest.empty() || is_digit(rest[0]) || (head[1] == '7' && head[2] == '\n');
}

std::unique_ptr<Decoder> make_pnm_decoder(const InputFile &file) {
  return std::make_unique<PnmDecoder>(file);
}

}  // namespace gpuimg
