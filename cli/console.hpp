#pragma once

#include <chrono>
#include <mutex>
#include <set>
#include <string>

namespace cli {

// Standard error: messages, and on a terminal a progress bar below them. Safe to use from any thread.
// Control characters in messages are escaped.
class Console {
 public:
  explicit Console(bool quiet);

  void error(const std::string &message);
  // Each warning is printed once.
  void warn(const std::string &message);
  // Not printed when quiet.
  void tell(const std::string &message);
  // `fraction` is from 0 to 1. Short runs never show the bar.
  void show_progress(double fraction);
  void hide_progress();

  [[nodiscard]] double elapsed_ms() const;

 private:
  void print(const std::string &message);

  bool quiet_;
  bool has_bar_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::recursive_mutex mutex_;
  std::set<std::string> warnings_;
  double drawn_at_ms_ = 0;
  bool bar_is_shown_ = false;
};

// "12 ms", "3.4 s", "2 min 5 s"
std::string duration_text(double ms);

}  // namespace cli
