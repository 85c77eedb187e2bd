#include "backends/tesseract/global_variables.hpp"

namespace gpuimg::tess {

GlobalVariables::GlobalVariables() {
  // Tesseract has no other way to be silent.
  witness_.SetVariable("debug_file", "/dev/null");
  defaults_ = read_all_variables(witness_);
}

GlobalVariables::Turn::Turn(GlobalVariables &globals, const Variables &changes) : Turn(globals, &changes) {}

// Null changes ask for a turn alone.
GlobalVariables::Turn::Turn(GlobalVariables &globals, const Variables *changes) : globals_(globals) {
  Variables wanted = changes != nullptr ? *changes : Variables();
  std::unique_lock lock(globals.mutex_);
  const uint64_t ticket = globals.next_ticket_++;
  globals.changed_.wait(lock, [&] {
    const bool may_join = changes != nullptr && !globals.alone_ && globals.applied_ == wanted;
    return globals.now_serving_ == ticket && (globals.running_ == 0 || may_join);
  });
  ++globals.now_serving_;
  globals.changed_.notify_all();
  if (globals.running_ == 0) {
    globals.alone_ = changes == nullptr;
    globals.applied_ = std::move(wanted);
    for (const auto &[name, value] : globals.applied_) {
      globals.witness_.SetVariable(name.c_str(), value.c_str());
    }
  }
  ++globals.running_;
}

GlobalVariables::Turn::~Turn() {
  const std::lock_guard lock(globals_.mutex_);
  if (--globals_.running_ == 0) {
    for (const auto &[name, value] : globals_.applied_) {
      globals_.witness_.SetVariable(name.c_str(), globals_.defaults_[name].c_str());
    }
    globals_.changed_.notify_all();
  }
}

Variables GlobalVariables::run_alone(const std::function<void()> &work) {
  const Turn turn(*this, nullptr);
  try {
    work();
  } catch (...) {
    undo_changes();
    throw;
  }
  return undo_changes();
}

Variables GlobalVariables::undo_changes() {
  Variables changes;
  for (const auto &[name, value] : read_all_variables(witness_)) {
    if (value != defaults_[name]) {
      witness_.SetVariable(name.c_str(), defaults_[name].c_str());
      changes.emplace(name, value);
    }
  }
  return changes;
}

}  // namespace gpuimg::tess
