#include "ocr/engines.hpp"

#include <filesystem>
#include <optional>

#include "core/pool.hpp"
#include "core/recent_cache.hpp"
#include "runtime/module_loader.hpp"

namespace gpuimg {
namespace {

constexpr size_t kModelsKept = 16;
constexpr size_t kSpareEngines = 4;  // beyond one a thread, for callers that alternate between settings

struct StartedEngine {
  TextSettings settings;
  std::unique_ptr<TextEngine> engine;
};

TextBackend &tesseract() {
  return *static_cast<TextBackend *>(require_module("tesseract"));
}

// Loading Tesseract takes as long as reading a page, so it is asked only if the build's answer does not hold.
std::string default_folder() {
  const std::filesystem::path known = GPUIMG_TESSDATA;
  std::error_code ignored;
  const bool holds = !known.empty() && std::filesystem::exists(known / "eng.traineddata", ignored);
  return holds ? known.string() : tesseract().default_folder();
}

}  // namespace

class Engines::Store {
 public:
  RecentCache<TextSettings, const TextModel> &models() { return models_; }
  Pool<StartedEngine> &pool() { return *pool_; }

  Store &sized_for(int threads) {
    std::call_once(sized_, [&] { pool_.emplace(threads + kSpareEngines); });
    return *this;
  }

 private:
  RecentCache<TextSettings, const TextModel> models_{kModelsKept};
  std::once_flag sized_;
  std::optional<Pool<StartedEngine>> pool_;
};

// Absolute, so that a change of directory cannot give one key two meanings.
std::string language_folder(const std::string &folder) {
  const char *variable = std::getenv("TESSDATA_PREFIX");
  const std::string named = folder.empty() && variable != nullptr ? variable : folder;
  return std::filesystem::absolute(named.empty() ? default_folder() : named);
}

bool is_tesseracts_default(const std::string &variable, const std::string &value) {
  return tesseract().is_default(variable, value);
}

Engines::Engines(Context &context, TextSettings settings)
    : store_(context.state<Store>().sized_for(context.workers().count())), settings_(std::move(settings)) {}

const TextModel &Engines::model() {
  const std::lock_guard lock(mutex_);
  if (!model_) {
    model_ = store_.models().get(settings_, [&] { return tesseract().prepare(settings_); });
  }
  return *model_;
}

TextElement Engines::read(const View &page, const std::function<void()> &poll) {
  TextElement text;
  with_engine([&](TextEngine &engine) { text = engine.read(page, poll); });
  return text;
}

PageOrientation Engines::find_orientation(const View &page) {
  PageOrientation orientation;
  with_engine([&](TextEngine &engine) { orientation = engine.find_orientation(page); });
  return orientation;
}

void Engines::with_engine(const std::function<void(TextEngine &)> &work) {
  auto lease = store_.pool().lease(
      [&](const StartedEngine &idle) { return idle.settings == settings_; },
      [&] {
        return std::make_unique<StartedEngine>(StartedEngine{settings_, model().start_engine()});
      });
  try {
    work(*lease->engine);
  } catch (...) {
    lease.discard();
    throw;
  }
}

}  // namespace gpuimg
