// CommonMark, with GitHub's tables.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "ocr/output/append.hpp"
#include "ocr/output/characters.hpp"
#include "ocr/output/text_format.hpp"
#include "ocr/structure/structure.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg {
namespace {

constexpr std::string_view kDigits = "0123456789";

// For text within a line. An ampersand counts only where it could start an entity.
std::string escape_inline(std::string_view text) {
  static constexpr auto kIsPlain = [] {
    std::array<bool, 256> is_plain{};
    std::fill(is_plain.begin() + ' ', is_plain.begin() + '~', true);
    for (const char special : std::string_view("\\`*_[]<|#&")) {
      is_plain.at(special) = false;
    }
    return is_plain;
  }();
  const auto is_plain = [](char byte) { return kIsPlain[static_cast<uint8_t>(byte)]; };
  const auto is_other = [](char byte) {
    return static_cast<uint8_t>(byte) < ' ' || static_cast<uint8_t>(byte) > '~';
  };
  std::string escaped;
  while (!text.empty()) {
    size_t count = 1;
    if (is_plain(text[0])) {
      count = std::find_if_not(text.begin(), text.end(), is_plain) - text.begin();
      escaped += text.substr(0, count);
    } else if (is_other(text[0])) {
      count = std::find_if_not(text.begin(), text.end(), is_other) - text.begin();
      escaped += escape_cell(text.substr(0, count));
    } else {
      append(escaped, text[0] != '&' || text.substr(0, text.find(' ')).find(';') != text.npos ? "\\" : "",
             text[0]);
    }
    text.remove_prefix(count);
  }
  return escaped;
}

// For text that starts a line or an item, where more characters have a meaning.
std::string escape_block(std::string_view raw) {
  std::string text = escape_inline(raw.substr(std::min(raw.find_first_not_of(" \t"), raw.size())));
  const size_t end = text.find_first_not_of(kDigits);
  if (end == std::string::npos) {
    return text;
  }
  const bool ends_word = end + 1 == text.size() || text[end + 1] == ' ';
  if (end == 0 ? std::string_view("-+=>").find(text[0]) != std::string_view::npos
               : (text[end] == '.' || text[end] == ')') && ends_word) {
    text.insert(end, 1, '\\');
  }
  return text;
}

// The first row is the heading, since a pipe table must have one and can have no more.
std::string table_text(const Table &table) {
  const std::vector<std::string_view> texts = table.texts();
  std::vector<int> numbers(table.columns);  // less the other entries
  for (size_t i = static_cast<size_t>(table.header_rows) * table.columns; i < texts.size(); ++i) {
    const bool is_number = structure::is_number(texts[i]);
    numbers[i % table.columns] += texts[i].empty() || structure::is_nil(texts[i]) ? 0 : is_number ? 1 : -1;
  }
  std::string text;
  for (int row = 0; row < table.rows; ++row) {
    text += row == 0 ? "|" : "\n|";
    for (int column = 0; column < table.columns; ++column) {
      append(text, ' ', escape_inline(texts[static_cast<size_t>(row) * table.columns + column]), " |");
    }
    for (int column = 0; row == 0 && column < table.columns; ++column) {
      append(text, column == 0 ? "\n|" : "", column > 0 && numbers[column] > 0 ? " ---: |" : " --- |");
    }
  }
  return text;
}

// The fence is longer than any row of backticks in the text, which so cannot end it.
std::string fenced(const std::string &text) {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) {
    fence += '`';
  }
  return fence + '\n' + printable(text) + '\n' + fence;
}

// Writes regions one after the other.
class Blocks {
 public:
  [[nodiscard]] std::string ending() const { return open_text() + (has_text_ ? "\n" : ""); }
  [[nodiscard]] bool is_cut() const { return open_.is_cut; }

  void add(std::string &text, const Region &region) {
    text += open_text();
    open_ = {};
    add_region(text, region);
    has_text_ = true;
  }

  void go_on(const Region &region) {
    structure::append_line(open_.text, region.text);
    open_.is_cut = region.is_cut;
  }

 private:
  // A paragraph or an item that may go on in the next column or page.
  struct Open {
    std::string start;  // in Markdown
    std::string text;   // not yet escaped
    bool is_cut = false;
  };

  struct Item {
    size_t indent = 0;        // of its text
    int64_t next_number = 0;  // 0 after a bullet
    char delimiter = '.';
  };

  [[nodiscard]] std::string open_text() const { return open_.start + escape_block(open_.text); }

  void add_region(std::string &text, const Region &region) {
    if (region.role == GPUIMG_ROLE_LIST_ITEM) {
      open_item(region);
      return;
    }
    text += has_text_ ? "\n\n" : "";
    items_.clear();
    if (region.role == GPUIMG_ROLE_TABLE) {
      text += table_text(region.table);
    } else if (!region.listing.empty()) {
      text += fenced(region.listing);
    } else if (region.role == GPUIMG_ROLE_HEADING) {
      append(text, std::string(region.level, '#'), ' ', escape_inline(region.text));
    } else {
      open_ = {.text = region.text, .is_cut = region.is_cut && region.role == GPUIMG_ROLE_PARAGRAPH};
    }
  }

  // A viewer counts on from a list's first number. So one that is out of turn starts a new list, which
  // another delimiter does. A label such as "(a)" stays in the text.
  void open_item(const Region &region) {
    const size_t space = std::min(region.text.find(' '), region.text.size());
    const std::string_view word = std::string_view(region.text).substr(0, space);
    const bool is_numbered = structure::marker_of(word) == structure::Marker::number;
    const int64_t number = is_numbered ? structure::page_number(word).value_or(0) : -1;
    const size_t depth = std::min<size_t>(region.level - 1, items_.size());
    const bool has_sibling = depth < items_.size();
    const bool is_in_turn = has_sibling && items_[depth].next_number == number + 1 - (is_numbered ? 1 : 0);
    const char last = has_sibling ? items_[depth].delimiter : ')';
    const char delimiter = !is_numbered ? ')' : is_in_turn ? last : last == '.' ? ')' : '.';
    // Only a bullet or a 1 can start a list right under a line of text.
    const bool is_tight = is_in_turn || (!has_sibling && depth > 0 && std::abs(number) == 1);
    open_.start.assign(!has_text_ ? 0 : is_tight ? 1 : 2, '\n');
    const size_t indent = depth > 0 ? items_[depth - 1].indent : 0;
    const std::string marker = is_numbered ? std::to_string(number) + delimiter + ' ' : "- ";
    append(open_.start, std::string(indent, ' '), marker);
    open_.text = region.text.substr(is_numbered ? space : region.bullet_bytes);
    open_.is_cut = region.is_cut;
    items_.resize(depth);
    items_.push_back({indent + marker.size(), number + 1, delimiter});
  }

  bool has_text_ = false;
  Open open_;
  std::vector<Item> items_;  // the last one at each depth of the open list
};

// A paragraph that is cut goes on past footnotes, tables and captions, which then come after it.
class MarkdownFormat : public TextFormat {
 public:
  [[nodiscard]] std::string ending() const override {
    MarkdownFormat rest = *this;
    std::string text;
    rest.add_asides(text);
    return text + rest.blocks_.ending();
  }

 private:
  void add_page(std::string &text, const PageOrigin &origin, const TextElement & /*page*/,
                int64_t /*number*/) override {
    // Words on either side of a page that failed or was left out are no sentence.
    is_open_ = is_open_ && origin.number == next_page_ && origin.error.empty();
    next_page_ = origin.number + 1;
    for (const Region &region : origin.structure->regions) {
      if (region.role != GPUIMG_ROLE_HEADER && region.role != GPUIMG_ROLE_FOOTER &&
          region.role != GPUIMG_ROLE_PICTURE) {
        add(text, region);
      }
    }
  }

  void add(std::string &text, const Region &region) {
    constexpr size_t kMostAsides = 40;
    if (is_open_ && region.is_aside && !is_aside_ && asides_.size() < kMostAsides &&
        !(region.may_go_on && asides_.empty())) {
      asides_.push_back(region);
      return;
    }
    if (is_open_ && region.may_go_on) {
      blocks_.go_on(region);
    } else {
      add_asides(text);
      blocks_.add(text, region);
      is_aside_ = region.is_aside;
    }
    is_open_ = blocks_.is_cut();
  }

  void add_asides(std::string &text) {
    for (const Region &aside : std::exchange(asides_, {})) {
      blocks_.add(text, aside);
    }
  }

  Blocks blocks_;
  std::vector<Region> asides_;
  bool is_open_ = false;   // the last block, which may go on
  bool is_aside_ = false;  // that block itself
  int64_t next_page_ = 0;
};

}  // namespace

std::unique_ptr<TextFormat> make_markdown_format() {
  return std::make_unique<MarkdownFormat>();
}

}  // namespace gpuimg
