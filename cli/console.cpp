#include "console.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "core/printable.hpp"

namespace cli {
namespace {

constexpr double kRedrawMs = 200;
constexpr int kBarWidth = 30;
constexpr const char *kClearLine = "\r\033[K";

bool is_terminal() {
  const char *kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string(kind) != "dumb");
}

}  // namespace

std::string duration_text(double ms) {
  if (ms < 999.5) {
    return std::to_string(std::lround(ms)) + " ms";
  }
  if (const int64_t tenths = std::llround(ms / 100); tenths < 600) {
    return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + " s";
  }
  const int64_t seconds = std::llround(ms / 1000);
  return std::to_string(seconds / 60) + " min " + std::to_string(seconds % 60) + " s";
}

Console::Console(bool quiet) : quiet_(quiet), has_bar_(!quiet && is_terminal()) {}

double Console::elapsed_ms() const {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
}

void Console::print(const std::string &message) {
  const std::lock_guard lock(mutex_);
  hide_progress();
  std::fprintf(stderr, "gpuimg: %s\n", gpuimg::printable(message).c_str());
}

void Console::error(const std::string &message) {
  print("error: " + message);
}

void Console::warn(const std::string &message) {
  const std::lock_guard lock(mutex_);
  if (warnings_.insert(message).second) {
    print("warning: " + message);
  }
}

void Console::tell(const std::string &message) {
  if (!quiet_) {
    print(message);
  }
}

void Console::show_progress(double fraction) {
  const std::lock_guard lock(mutex_);
  const double now = elapsed_ms();
  if (!has_bar_ || now - drawn_at_ms_ < kRedrawMs) {
    return;
  }
  fraction = std::clamp(fraction, 0.0, 1.0);
  std::string bar(static_cast<size_t>(fraction * kBarWidth), '#');
  bar.resize(kBarWidth, '.');
  const std::string left = fraction > 0 ? ", " + duration_text(now / fraction - now) + " left" : "";
  std::fprintf(stderr, "%s[%s] %d%%%s", kClearLine, bar.c_str(), static_cast<int>(fraction * 100),
               left.c_str());
  drawn_at_ms_ = now;
  bar_is_shown_ = true;
}

void Console::hide_progress() {
  const std::lock_guard lock(mutex_);
  if (bar_is_shown_) {
    std::fputs(kClearLine, stderr);
    bar_is_shown_ = false;
  }
}

}  // namespace cli
