#include "ocr/ocr.hpp"

#include <atomic>

#include "ocr/engines.hpp"
#include "ocr/memory_budget.hpp"
#include "ocr/page_image.hpp"
#include "ocr/page_range.hpp"
#include "runtime/device_list.hpp"

namespace gpuimg {
namespace {

// A page that waits for its turn holds only its text, so one very slow page need not idle the other threads.
constexpr int64_t kWindowPerThread = 64;
constexpr double kPollIntervalMs = 50;

struct PageResult {
  PageOrigin origin;
  TextElement text;
  gpuimg_status status = GPUIMG_OK;
};

class OcrRun {
 public:
  OcrRun(Context &context, const PageSource &source, const OcrRequest &request, const PageReceiver &receive,
         Report &report)
      : workers_(context.workers()),
        source_(source),
        dpi_(request.dpi),
        receive_(receive),
        report_(report),
        pages_(select_pages(request.pages.value_or("1-"), source.count())),
        engines_(context, request.settings),
        budget_(context.host().memory_limit),
        progress_(request.progress, std::ssize(pages_)) {}

  void run() {
    const Stopwatch stopwatch;
    progress_.advance(0);
    workers_.in_order(std::ssize(pages_), kWindowPerThread * workers_.count(), [&](int64_t index) {
      return Workers::Delivery([this, result = read_page(pages_[index])] { deliver(result); });
    });
    report_.numbers["compute_ms"] = stopwatch.ms();
    report_.numbers["pages"] = static_cast<double>(pages_.size());
    report_failures();
  }

 private:
  PageResult read_page(int64_t page) {
    PageResult result{{page, source_.path(page), {}}, {}};
    std::string prefix;  // the source's own errors name the page already
    try {
      throw_if_stopped();
      Image image = source_.read(page);
      check_page_channels(image.view(), source_.describe(page));
      prefix = source_.describe(page) + ": ";
      result.text = recognise(std::move(image));
    } catch (...) {
      const Failure failure = current_failure();
      if (failure.status == GPUIMG_ERROR_CANCELLED || failure.status == GPUIMG_ERROR_MODEL) {
        stop(failure);
      }
      result.status = failure.status;
      result.origin.error = prefix + failure.message;
    }
    return result;
  }

  TextElement recognise(Image decoded) {
    const MemoryBudget::Share share(
        budget_, decoded.view().slice_bytes() + engines_.model().working_bytes(decoded.view()));
    const Image image = to_8_bit_on_white(std::move(decoded));
    View page = image.view();
    if (dpi_ != 0) {
      page.x_dpi = dpi_;
      page.y_dpi = dpi_;
    }
    std::optional<Stopwatch> since_asked;
    return engines_.read(page, [&] {
      throw_if_stopped();
      if (!since_asked || since_asked->ms() >= kPollIntervalMs) {
        since_asked.emplace();
        ask_whether_to_go_on();
      }
    });
  }

  // A slow page callback must not hold up the threads that are reading.
  void ask_whether_to_go_on() {
    const std::unique_lock lock(callbacks_mutex_, std::try_to_lock);
    if (lock.owns_lock()) {
      call_back([&] { progress_.advance(0); });
    }
  }

  void deliver(const PageResult &result) {
    const std::lock_guard lock(callbacks_mutex_);
    call_back([&] {
      if (result.status != GPUIMG_OK) {
        first_status_ = report_.failed_pages.empty() ? result.status : first_status_;
        report_.failed_pages.push_back({result.origin.number, result.origin.error});
      }
      receive_(result.origin, result.text);
      progress_.advance(1);
    });
  }

  // Once a callback has asked to stop, none is called again, and pages under way are abandoned.
  void call_back(const std::function<void()> &callbacks) {
    try {
      throw_if_stopped();
      callbacks();
    } catch (...) {
      stop(current_failure());
      throw;
    }
  }

  void stop(const Failure &cause) {
    std::call_once(stop_once_, [&] {
      stop_cause_ = cause;
      stopped_ = true;
    });
  }

  void throw_if_stopped() const {
    if (stopped_) {
      fail(stop_cause_.status, stop_cause_.message);
    }
  }

  void report_failures() {
    const std::vector<FailedPage> &failed = report_.failed_pages;
    if (failed.size() == pages_.size()) {
      fail(first_status_, failed.front().message);
    }
    if (!failed.empty()) {
      report_.outcome = {GPUIMG_ERROR_PARTIAL, join(failed.size(), " of ", pages_.size(),
                                                    " pages failed; the first: ", failed.front().message)};
    }
  }

  Workers &workers_;
  const PageSource &source_;
  double dpi_;
  const PageReceiver &receive_;
  Report &report_;
  std::vector<int64_t> pages_;
  Engines engines_;
  MemoryBudget budget_;
  Progress progress_;
  gpuimg_status first_status_ = GPUIMG_OK;
  std::mutex callbacks_mutex_;
  std::once_flag stop_once_;
  std::atomic<bool> stopped_ = false;
  Failure stop_cause_;
};

void choose_engine_and_device(const Context &context, const OcrRequest &request, Report &report) {
  if (request.engine == GPUIMG_ENGINE_FAST) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "gpuimg ", gpuimg_version(),
         " has no fast OCR engine; use the engine auto or tesseract");
  }
  const std::vector<DeviceName> devices = context.requested_devices(request.device);
  for (const DeviceName &device : devices) {
    if (!device.is_cpu()) {
      fail(GPUIMG_ERROR_UNSUPPORTED, device.id(),
           " cannot read text: Tesseract runs only on the CPU; use the device auto or cpu");
    }
  }
  const std::vector<DeviceInfo> &cpus = list_backend("cpu").devices;
  report.texts["engine"] = "tesseract";
  report.texts["device"] = "cpu";
  report.texts["device_name"] = cpus.empty() ? "CPU" : cpus.front().name;
  report.texts["reason"] = devices.empty() ? "Tesseract runs only on the CPU" : "it was asked for";
}

}  // namespace

void read_text(Context &context, const PageSource &source, const OcrRequest &request,
               const PageReceiver &receive, Report &report) {
  choose_engine_and_device(context, request, report);
  OcrRun(context, source, request, receive, report).run();
}

}  // namespace gpuimg
