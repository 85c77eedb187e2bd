#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "backends/tesseract/variables.hpp"

namespace gpuimg::tess {

// About a third of Tesseract's variables belong to the process, not to an engine, and both callers and
// language files set them. So all work with Tesseract takes a turn. Turns start in the order in which they
// were asked for; those that want the same values run together, and the last one restores the old values.
class GlobalVariables {
 public:
  class Turn {
   public:
    // Shared with others that want exactly these changes.
    Turn(GlobalVariables &globals, const Variables &changes);
    Turn(const Turn &) = delete;
    Turn &operator=(const Turn &) = delete;
    ~Turn();

   private:
    friend GlobalVariables;
    Turn(GlobalVariables &globals, const Variables *changes);

    GlobalVariables &globals_;
  };

  GlobalVariables();

  // Runs `work` alone, and returns the changes that it made, which are undone.
  Variables run_alone(const std::function<void()> &work);

  // For the names and types of variables. It holds no language.
  [[nodiscard]] const Api &witness() const { return witness_; }

 private:
  Variables undo_changes();

  Api witness_;  // its own variables never change, so any change seen through it is to a process-wide one
  Variables defaults_;
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t next_ticket_ = 0;
  uint64_t now_serving_ = 0;
  int running_ = 0;
  bool alone_ = false;
  Variables applied_;
};

}  // namespace gpuimg::tess
