#pragma once

namespace gpuimg::cpu {

// Of FFTW's functions only the execution of a plan is thread-safe, and its planner belongs to the process.
// While this lives, no other thread makes or destroys a plan, not even one of the program around us.
class PlannerLock {
 public:
  PlannerLock();
  PlannerLock(const PlannerLock &) = delete;
  PlannerLock &operator=(const PlannerLock &) = delete;
  ~PlannerLock();
};

}  // namespace gpuimg::cpu
