#pragma once

#include "backends/tesseract/global_variables.hpp"
#include "interface/text_engine.hpp"

namespace gpuimg::tess {

// An estimate of the memory that an engine needs for a page, its model included.
int64_t analysis_bytes(const View &page);

class Engine : public TextEngine {
 public:
  // Make it during a turn. `changes` are the process-wide variables that these settings need.
  Engine(const TextSettings &settings, GlobalVariables &globals, Variables changes);

  TextElement read(const View &page, const std::function<void()> &poll) override;
  PageOrientation find_orientation(const View &page) override;

 private:
  void set_image(const View &page);
  void recognise(const std::function<void()> &poll);

  GlobalVariables &globals_;
  Variables changes_;
  Api api_;
};

}  // namespace gpuimg::tess
