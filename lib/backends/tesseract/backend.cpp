#include <cstdlib>

#include "backends/tesseract/engine.hpp"
#include "backends/tesseract/language_files.hpp"
#include "backends/tesseract/page_pix.hpp"
#include "interface/module.hpp"

namespace gpuimg::tess {
namespace {

// The process-wide variables that these settings change. Only the languages' configurations are loaded.
Variables global_changes(GlobalVariables &globals, TextSettings settings) {
  settings.variables.emplace_back("tessedit_init_config_only", "1");
  return globals.run_alone([&] {
    Api probe;
    load_languages(probe, settings);
  });
}

class Model : public TextModel {
 public:
  Model(TextSettings settings, GlobalVariables &globals) : settings_(std::move(settings)), globals_(globals) {
    changes_ = global_changes(globals, {settings_.language, settings_.folder, {}, settings_.page_mode});
    // A starting engine sets each language's variables and then the caller's. Others may run meanwhile only
    // if that cannot take a variable through a second value.
    const bool several_sources =
        !settings_.variables.empty() || settings_.language.find('+') != std::string::npos;
    starts_alone_ = !changes_.empty() && several_sources;
    if (!settings_.variables.empty()) {
      changes_ = global_changes(globals, settings_);
    }
  }

  [[nodiscard]] std::unique_ptr<TextEngine> start_engine() const override {
    std::unique_ptr<TextEngine> engine;
    const auto start = [&] { engine = std::make_unique<Engine>(settings_, globals_, changes_); };
    if (starts_alone_) {
      globals_.run_alone(start);
    } else {
      const GlobalVariables::Turn turn(globals_, changes_);
      start();
    }
    return engine;
  }

  [[nodiscard]] int64_t working_bytes(const View &page) const override { return analysis_bytes(page); }

 private:
  TextSettings settings_;
  GlobalVariables &globals_;
  Variables changes_;
  bool starts_alone_ = false;
};

class TesseractBackend : public TextBackend {
 public:
  std::string default_folder() override {
    std::call_once(folder_asked_, [&] {
      const GlobalVariables::Turn turn(globals(), Variables());
      own_folder_ = ask_for_default_folder();
    });
    return own_folder_;
  }

  bool is_default(const std::string &variable, const std::string &value) override {
    const GlobalVariables::Turn turn(globals(), Variables());
    check_variable(globals().witness(), variable, value);
    return tess::is_default(globals().witness(), variable, value);
  }

  std::unique_ptr<TextModel> prepare(const TextSettings &settings) override {
    {
      const GlobalVariables::Turn turn(globals(), Variables());
      for (const auto &[name, value] : settings.variables) {
        check_variable(globals().witness(), name, value);
      }
    }
    check_languages(settings);
    return std::make_unique<Model>(settings, globals());
  }

 private:
  // Made on first use, so that listing the devices leaves Tesseract and Leptonica as they were.
  GlobalVariables &globals() {
    std::call_once(started_, [&] {
      silence_leptonica();
      globals_ = std::make_unique<GlobalVariables>();
    });
    return *globals_;
  }

  std::once_flag started_;
  std::unique_ptr<GlobalVariables> globals_;
  std::once_flag folder_asked_;
  std::string own_folder_;
};

}  // namespace
}  // namespace gpuimg::tess

GPUIMG_DEFINE_MODULE(TextBackend, gpuimg::tess::TesseractBackend)
