#include "io/files/text_file.hpp"

#include <iconv.h>

#include <memory>

#include "core/header_text.hpp"
#include "io/files/descriptor.hpp"

namespace gpuimg {
namespace {

// Half a surrogate pair becomes '?'. A character that is cut off at the end is dropped.
std::string utf16_as_utf8(std::string bytes) {
  std::string text(bytes.size() / 2 * 3, '\0');
  const iconv_t opened = ::iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(opened) == -1) {
    fail(GPUIMG_ERROR_FILE, "is UTF-16, which cannot be converted (", errno_text(), "); save it as UTF-8");
  }
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened, ::iconv_close);
  char *source = bytes.data();
  char *target = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  while (::iconv(opened, &source, &unread, &target, &room) == SIZE_MAX && errno == EILSEQ) {
    source[0] = bytes[0] == '\xFF' ? '?' : '\0';
    source[1] = bytes[0] == '\xFF' ? '\0' : '?';
  }
  text.resize(text.size() - room);
  return text;
}

// Without the byte order mark.
std::string as_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xFF\xFE")) {
    return utf16_as_utf8(std::string(bytes));
  }
  return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

}  // namespace

bool is_plain_text(std::string_view bytes) {
  const std::string text = as_utf8(bytes);
  return std::none_of(text.begin(), text.end(), [](char letter) {
    return static_cast<uint8_t>(letter) < ' ' && kSpaces.find(letter) == std::string_view::npos;
  });
}

std::vector<std::string> text_lines(std::string_view bytes, int64_t most) {
  std::string text = as_utf8(bytes);
  std::replace(text.begin(), text.end(), '\r', '\n');
  std::vector<std::string> lines;
  for (std::string_view rest = text; !rest.empty() && std::ssize(lines) < most;) {
    if (const std::string_view line = take_line(rest); line.find_first_not_of(kSpaces) != line.npos) {
      lines.emplace_back(line);
    }
  }
  return lines;
}

}  // namespace gpuimg
