#include "y4m.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <map>
#include <system_error>

#include "interrupt.hpp"
#include "library.hpp"

namespace cli {
namespace {

constexpr std::string_view kMagic = "YUV4MPEG2 ";
constexpr size_t kLongestLine = 4096;
constexpr int64_t kMostPixels = int64_t{1} << 28;
constexpr const char *kCure = "make Y4M with 'ffmpeg -i IN -f yuv4mpegpipe -'";

struct ColourSpace {
  std::string_view name;
  std::string_view before_bits;  // in the names of its deep forms; empty if it has none
  int64_t other_planes;
  int64_t x_step;  // luma samples to one of those planes'
  int64_t y_step;
};

constexpr std::array<ColourSpace, 9> kColourSpaces = {{{"420jpeg", "", 2, 2, 2},
                                                       {"420mpeg2", "", 2, 2, 2},
                                                       {"420paldv", "", 2, 2, 2},
                                                       {"420", "420p", 2, 2, 2},
                                                       {"411", "", 2, 4, 1},
                                                       {"422", "422p", 2, 2, 1},
                                                       {"444", "444p", 2, 1, 1},
                                                       {"444alpha", "", 3, 1, 1},
                                                       {"mono", "mono", 0, 1, 1}}};

using Tags = std::map<char, std::string>;

// Each tag's value by its letter. Of the free-form X tags, only the old name of the colour space matters.
Tags split_tags(std::string_view line) {
  constexpr std::string_view kOldColourSpace = "XYSCSS=";
  Tags tags;
  while (!line.empty()) {
    const std::string_view tag = line.substr(0, line.find_first_of(" \n"));
    line.remove_prefix(std::min(tag.size() + 1, line.size()));
    if (tag.starts_with(kOldColourSpace)) {
      std::string name(tag.substr(kOldColourSpace.size()));
      std::transform(name.begin(), name.end(), name.begin(), [](unsigned char c) { return std::tolower(c); });
      tags.emplace('C', name);
    } else if (!tag.empty()) {
      tags[tag[0]] = tag.substr(1);
    }
  }
  return tags;
}

// -1 unless all of `text` is a whole number that a Y4M header may hold.
int64_t whole_number(std::string_view text) {
  int32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && number >= 0 ? number : -1;
}

bool is_ratio(std::string_view text) {
  const size_t colon = text.find(':');
  return colon != std::string_view::npos && whole_number(text.substr(0, colon)) >= 0 &&
         whole_number(text.substr(colon + 1)) >= 0;
}

bool set_colour_space(std::string_view name, VideoFormat &format) {
  for (const ColourSpace &space : kColourSpaces) {
    const bool may_be_deep = !space.before_bits.empty() && name.starts_with(space.before_bits);
    const int64_t bits = may_be_deep ? whole_number(name.substr(space.before_bits.size())) : 0;
    if (name == space.name || (bits >= 9 && bits <= 16)) {
      format.sample_bytes = name == space.name ? 1 : 2;
      format.other_samples = space.other_planes * ((format.width + space.x_step - 1) / space.x_step) *
                             ((format.height + space.y_step - 1) / space.y_step);
      return true;
    }
  }
  return false;
}

// A tag as it is safe to print.
std::string shown(char letter, const std::string &value) {
  constexpr size_t kLongest = 24;
  std::string text = letter + value.substr(0, kLongest);
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return std::isprint(c) == 0; }, '?');
  return "'" + text + "'";
}

// Gives what is wrong with the tags; empty if nothing.
std::string parse_header(Tags tags, VideoFormat &format) {
  if (!tags.contains('W') || !tags.contains('H')) {
    return "lacks the width or the height";
  }
  format.width = whole_number(tags['W']);
  format.height = whole_number(tags['H']);
  if (format.width < 1 || format.height < 1 || format.pixels() > kMostPixels) {
    return "has the size " + shown('W', tags['W']) + " by " + shown('H', tags['H']) +
           ", but a frame must have 1 to " + std::to_string(kMostPixels) + " pixels";
  }
  if (const std::string &name = tags.emplace('C', "420").first->second; !set_colour_space(name, format)) {
    return "has the unknown colour space " + shown('C', name);
  }
  for (const char letter : {'F', 'I', 'A'}) {
    if (const auto tag = tags.find(letter); tag != tags.end()) {
      const std::string &value = tag->second;
      if (!(letter == 'I' ? value.size() == 1 && value.find_first_of("?ptbm") == 0 : is_ratio(value))) {
        return "has the malformed tag " + shown(letter, value);
      }
      format.kept_tags.append({' ', letter}).append(value);
    }
  }
  return "";
}

void make_native(void *samples, int64_t bytes) {
  if constexpr (std::endian::native == std::endian::big) {
    auto *first = static_cast<uint8_t *>(samples);
    for (int64_t i = 0; i < bytes; i += 2) {
      std::swap(first[i], first[i + 1]);
    }
  }
}

int leave_open(std::FILE * /*file*/) {
  return 0;
}

}  // namespace

bool is_y4m_file(const std::string &path) {
  struct stat facts {};
  if (stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) {
    return false;
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string start(kMagic.size(), '\0');
  return file && pread(fileno(file.get()), start.data(), start.size(), 0) > 0 && start == kMagic;
}

std::string grey_y4m_header(const VideoFormat &format) {
  return std::string(kMagic) + "W" + std::to_string(format.width) + " H" + std::to_string(format.height) +
         format.kept_tags + " Cmono XCOLORRANGE=FULL\n";
}

Y4mReader::Y4mReader(const std::string &path) : name_("standard input"), file_(stdin, leave_open) {
  if (path != "-") {
    name_ = path;
    file_ = {std::fopen(path.c_str(), "rb"), std::fclose};
  }
  if (!file_) {
    throw Failure(GPUIMG_ERROR_FILE, name_ + ": cannot be opened: " + std::generic_category().message(errno));
  }
  if (isatty(descriptor()) != 0) {
    wrong_usage(name_ + " is a terminal; pipe in an image, or " + kCure);
  }
}

void Y4mReader::refuse(const std::string &cause) const {
  throw Failure(GPUIMG_ERROR_FORMAT, name_ + ": " + cause + "; " + kCure);
}

void Y4mReader::refuse_frame(const std::string &cause) const {
  throw Failure(GPUIMG_ERROR_FORMAT, name_ + ", frame " + std::to_string(frames_ + 1) + ": " + cause +
                                         "; check the program that wrote it");
}

int64_t Y4mReader::read(void *target, int64_t count) {
  int64_t done = 0;
  for (;;) {
    done += static_cast<int64_t>(
        std::fread(static_cast<char *>(target) + done, 1, static_cast<size_t>(count - done), file_.get()));
    if (std::ferror(file_.get()) == 0) {
      return done;
    }
    if (!may_try_again(descriptor(), POLLIN)) {
      throw Failure(GPUIMG_ERROR_FILE, name_ + ": cannot be read: " + std::generic_category().message(errno));
    }
    std::clearerr(file_.get());
  }
}

bool Y4mReader::skip(int64_t count) {
  std::array<char, 1 << 16> waste;
  while (count > 0) {
    const int64_t step = std::min<int64_t>(count, waste.size());
    if (read(waste.data(), step) < step) {
      return false;
    }
    count -= step;
  }
  return true;
}

std::string Y4mReader::read_line() {
  std::string line;
  for (char next = 0; next != '\n' && line.size() < kLongestLine && read(&next, 1) == 1;) {
    line += next;
  }
  return line;
}

bool Y4mReader::starts_as_video() {
  unsigned char first = 0;
  return read(&first, 1) == 0 || std::ungetc(first, file_.get()) == kMagic[0];
}

std::string Y4mReader::read_to_end() {
  std::string content;
  std::array<char, 1 << 16> chunk;
  while (const int64_t count = read(chunk.data(), chunk.size())) {
    content.append(chunk.data(), count);
    stop_if_interrupted();
  }
  return content;
}

const VideoFormat &Y4mReader::read_header() {
  const std::string line = read_line();
  if (!line.starts_with(kMagic)) {
    refuse(line.empty() ? "is empty" : "is not Y4M video");
  }
  if (line.back() != '\n') {
    refuse("the Y4M header does not end");
  }
  if (const std::string fault = parse_header(split_tags(line.substr(kMagic.size())), format_);
      !fault.empty()) {
    refuse("the Y4M header " + fault);
  }
  return format_;
}

std::optional<std::string> Y4mReader::read_frame(void *luma) {
  const std::string line = read_line();
  if (line.empty()) {
    return std::nullopt;
  }
  const bool is_cut = std::feof(file_.get()) != 0;
  if (!is_cut && !(line == "FRAME\n" || (line.starts_with("FRAME ") && line.back() == '\n'))) {
    refuse_frame("there is no FRAME line, so the header does not fit the data");
  }
  if (is_cut || read(luma, format_.luma_bytes()) < format_.luma_bytes() ||
      !skip(format_.other_samples * format_.sample_bytes)) {
    refuse_frame("the video ends inside the frame");
  }
  if (format_.sample_bytes == 2) {
    make_native(luma, format_.luma_bytes());
  }
  ++frames_;
  // With mixed interlacing, each frame has its own I tag.
  Tags tags = split_tags(line);
  return tags.contains('I') ? "FRAME I" + tags['I'] + "\n" : "FRAME\n";
}

}  // namespace cli
