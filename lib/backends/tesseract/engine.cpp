#include "backends/tesseract/engine.hpp"

#include <tesseract/ocrclass.h>

#include <exception>
#include <optional>

#include "backends/tesseract/language_files.hpp"
#include "backends/tesseract/page_pix.hpp"
#include "backends/tesseract/page_text.hpp"
#include "backends/tesseract/serial_openmp.hpp"
#include "core/headroom.hpp"

namespace gpuimg::tess {
namespace {

// ETEXT_DESC is in this namespace only from version 5.
using namespace tesseract;

// Carries what a poll throws around Tesseract, which is not written to be unwound.
struct Poller {
  const std::function<void()> &poll;
  std::exception_ptr thrown;

  static bool wants_to_stop(void *self, int /*words*/) {
    auto &poller = *static_cast<Poller *>(self);
    try {
      poller.poll();
    } catch (...) {
      poller.thrown = std::current_exception();
    }
    return poller.thrown != nullptr;
  }
};

void check_size(const View &page) {
  if (std::max(page.width, page.height) > kMaxEngineSide) {
    fail(GPUIMG_ERROR_LIMIT, "it is ", page.width, " x ", page.height,
         " pixels, but Tesseract reads at most ", kMaxEngineSide, " a side; cut it or scale it down");
  }
  constexpr int64_t kMostColourPixels = INT32_MAX / 4;  // Leptonica counts an image's bytes in 31 bits
  if (page.channels > 1 && page.width * page.height > kMostColourPixels) {
    fail(GPUIMG_ERROR_LIMIT, "it is ", page.width, " x ", page.height,
         " pixels, but Tesseract reads at most ", kMostColourPixels, " in colour; make it grey, or cut it");
  }
}

}  // namespace

// Layout analysis holds several copies of the page.
int64_t analysis_bytes(const View &page) {
  return kEngineBytes + page.width * page.height * (page.colour_channels() == 1 ? 4 : 12);
}

Engine::Engine(const TextSettings &settings, GlobalVariables &globals, Variables changes)
    : globals_(globals), changes_(std::move(changes)) {
  load_languages(api_, settings);
  // As in the tesseract command, a mode that the language file sets (for vertical text) comes first.
  if (api_.GetPageSegMode() == PSM_SINGLE_BLOCK) {
    api_.SetPageSegMode(static_cast<PageSegMode>(settings.page_mode));
  }
}

TextElement Engine::read(const View &page, const std::function<void()> &poll) {
  check_size(page);
  poll();
  std::optional<GlobalVariables::Turn> turn(std::in_place, globals_, changes_);
  const SerialOpenMp serial;
  set_image(page);
  // The caller's callback may read text itself, with other variables, so it runs outside the turn.
  recognise([&] {
    turn.reset();
    try {
      poll();
    } catch (...) {
      turn.emplace(globals_, changes_);  // Tesseract still has to wind up
      throw;
    }
    turn.emplace(globals_, changes_);
  });
  TextElement text = collect_page(api_);
  text.box = {0, 0, page.width, page.height};
  api_.Clear();
  api_.ClearAdaptiveClassifier();  // the legacy recogniser learns shapes and words from each page
  return text;
}

PageOrientation Engine::find_orientation(const View &page) {
  check_size(page);
  const GlobalVariables::Turn turn(globals_, changes_);
  const SerialOpenMp serial;
  set_image(page);
  int clockwise_degrees = 0;
  float confidence = 0;
  const char *script = nullptr;
  float script_confidence = 0;
  PageOrientation found;
  if (api_.DetectOrientationScript(&clockwise_degrees, &confidence, &script, &script_confidence)) {
    found = {(4 - clockwise_degrees / 90) % 4, confidence, script != nullptr ? script : "",
             script_confidence};
  }
  api_.Clear();
  return found;
}

// Leptonica answers a lack of memory with null images, which Tesseract goes on to use.
void Engine::set_image(const View &page) {
  require_headroom(analysis_bytes(page));
  api_.SetImage(to_pix(page).get());
}

void Engine::recognise(const std::function<void()> &poll) {
  Poller poller{poll, nullptr};
  ETEXT_DESC monitor;
  monitor.cancel = Poller::wants_to_stop;
  monitor.cancel_this = &poller;
  const int status = api_.Recognize(&monitor);
  if (poller.thrown) {
    std::rethrow_exception(poller.thrown);
  }
  if (status != 0) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "Tesseract cannot analyse it; try another page mode");
  }
}

}  // namespace gpuimg::tess
