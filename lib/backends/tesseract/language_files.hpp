#pragma once

#include "backends/tesseract/variables.hpp"
#include "interface/text_engine.hpp"

namespace gpuimg::tess {

// About what an engine with one language takes.
constexpr int64_t kEngineBytes = int64_t{32} << 20;

// The folder that Tesseract searches when it is given none.
std::string ask_for_default_folder();

// Refuses a language that is missing, which Tesseract would skip if it could load another one, or damaged.
void check_languages(const TextSettings &settings);

// Gives `api` the languages and variables of `settings`. Files are checked before Tesseract parses them.
void load_languages(Api &api, const TextSettings &settings);

}  // namespace gpuimg::tess
