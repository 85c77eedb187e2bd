#include "ocr/ocr.hpp"

#include <cmath>

#include "ocr/fast_page.hpp"
#include "ocr/layout/layout.hpp"
#include "ocr/page_range.hpp"
#include "ocr/pipeline.hpp"
#include "ocr/tesseract_page.hpp"
#include "runtime/device_list.hpp"

namespace gpuimg {
namespace {

// Of a usual book page, and of one of its lines.
constexpr int64_t kStepsAPage = 12000;
constexpr int64_t kStepsALine = 300;

struct EngineChoice {
  std::optional<FastSettings> fast;  // none for Tesseract
  std::string reason;
};

EngineChoice choose_engine(Context &context, int32_t engine, const TextSettings &settings) {
  if (engine == GPUIMG_ENGINE_TESSERACT) {
    return {std::nullopt, "it was asked for"};
  }
  FastSettings fast = fast_settings(context, settings);
  if (fast.obstacle.empty()) {
    return {std::move(fast), engine == GPUIMG_ENGINE_FAST
                                 ? "it was asked for"
                                 : "it reads this language and page mode as well as Tesseract does"};
  }
  if (engine == GPUIMG_ENGINE_FAST) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "the fast engine cannot do this: ", fast.obstacle,
         "; use the engine auto or tesseract");
  }
  return {std::nullopt, fast.obstacle};
}

void place_tesseract(const std::vector<DeviceName> &devices, const OcrRequest &request,
                     const std::string &reason, Report &report) {
  const std::string why =
      join(request.engine == GPUIMG_ENGINE_AUTO ? reason + ", and " : "", "Tesseract runs only on the CPU");
  for (const DeviceName &device : devices) {
    if (!device.is_cpu()) {
      fail(GPUIMG_ERROR_UNSUPPORTED, device.id(), " cannot read this text: ", why,
           "; use the device auto or cpu");
    }
  }
  const std::vector<DeviceInfo> &cpus = list_backend("cpu").devices;
  report.texts["device"] = "cpu";
  report.texts["device_name"] = cpus.empty() ? "CPU" : cpus.front().name;
  report.texts["reason"] = devices.empty() ? why : "it was asked for";
}

void report_failures(gpuimg_status first_status, size_t pages, Report &report) {
  const std::vector<FailedPage> &failed = report.failed_pages;
  if (failed.size() == pages) {
    fail(first_status, failed.front().message);
  }
  if (!failed.empty()) {
    report.outcome = {GPUIMG_ERROR_PARTIAL, join(failed.size(), " of ", pages,
                                                 " pages failed; the first: ", failed.front().message)};
  }
}

// Starting an engine costs more than the own text of dozens of pages. Removes the delivered pages from
// `pages`.
void deliver_without_engine(Workers &workers, const PageSource &source, const OcrRequest &request,
                            Callbacks &callbacks, std::vector<int64_t> &pages) {
  std::atomic<bool> needs_engine = false;
  int64_t delivered = 0;
  callbacks.start();
  workers.in_order(std::ssize(pages), 2 * int64_t{workers.count()}, [&](int64_t index) -> Workers::Delivery {
    callbacks.poll();
    const bool is_done = !needs_engine && request.needs_no_engine(pages[index]);
    return [&, index, is_done] {
      needs_engine = needs_engine || !is_done;
      if (!needs_engine) {
        callbacks.deliver({pages[index], source.path(pages[index])}, {});
        ++delivered;
      }
    };
  });
  pages.erase(pages.begin(), pages.begin() + delivered);
}

void report_no_engine(Report &report) {
  const std::string why = "no page has anything to be read from pixels";
  report.texts["engine"] = "none";
  report.texts["engine_reason"] = why;
  report.texts["device"] = "cpu";
  report.texts["device_name"] = "CPU";
  report.texts["reason"] = why;
}

void report_models(const FastSettings &fast, Report &report) {
  std::string names;
  for (const auto &language : fast.languages) {
    names +=
        join(names.empty() ? "" : "+", language->name(), language->tuned_network().empty() ? "" : " (tuned)");
  }
  report.texts["model"] = names;
  if (const std::string &path = fast.languages.front()->tuned_network(); !path.empty()) {
    report.texts["tuned_network"] = path;
  }
}

void report_orientation(const PageOrientation &orientation, Report &report) {
  report.numbers["orientation"] = 90.0 * orientation.quarter_turns;
  report.numbers["orientation_confidence"] = orientation.confidence;
  report.texts["script"] = orientation.script;
  report.numbers["script_confidence"] = orientation.script_confidence;
}

// Gives the status of the first page that failed.
gpuimg_status read_with_engine(Context &context, const PageSource &source, const OcrRequest &request,
                               const std::vector<int64_t> &pages, Callbacks &callbacks, Report &report) {
  const std::vector<DeviceName> devices = context.requested_devices(request.device);
  TextSettings settings = request.settings;
  settings.folder = language_folder(settings.folder);
  const EngineChoice choice = choose_engine(context, request.engine, settings);
  report.texts["engine"] = choice.fast ? "fast" : "tesseract";
  report.texts["engine_reason"] = choice.reason;

  Engines tesseract(context, settings);
  if (choice.fast) {
    report_models(*choice.fast, report);
  } else {
    report.texts["model"] = settings.language;
    place_tesseract(devices, request, choice.reason, report);
    static_cast<void>(tesseract.model());  // wrong settings fail the call, not each page
  }
  MemoryBudget budget(context.host().memory_limit);
  const PageTools tools{source, request.dpi, budget, [&] { callbacks.poll(); }, request.needs_artwork};
  const bool finds_orientation = settings.page_mode == kOrientationMode;
  check_argument(!finds_orientation || pages.size() == 1,
                 "the page mode 0 tells the orientation of one page, but there are ", pages.size(),
                 "; choose one with --pages");
  PageOrientation orientation;
  const auto make_work = [&]() -> std::unique_ptr<PageWork> {
    return choice.fast ? make_fast_page(tools, *choice.fast)
                       : std::make_unique<TesseractPage>(tools, tesseract,
                                                         finds_orientation ? &orientation : nullptr);
  };
  const double share = request.full_pages > 0 ? request.full_pages / static_cast<double>(pages.size()) : 1;
  const int64_t steps = std::max<int64_t>(std::llround(kStepsAPage * share), kStepsALine);
  const PipelineJob job{source,         pages,
                        make_work,      choice.fast ? choice.fast->languages.front()->network() : nullptr,
                        request.device, is_line_mode(settings.page_mode) ? kStepsALine : steps};
  callbacks.start();
  const gpuimg_status status = run_pipeline(context, job, callbacks, report);
  if (finds_orientation) {
    report_orientation(orientation, report);
  }
  return status;
}

}  // namespace

void read_text(Context &context, const PageSource &source, const OcrRequest &request,
               const PageReceiver &receive, Report &report) {
  std::vector<int64_t> pages = select_pages(request.pages.value_or("1-"), source.count());
  const size_t count = pages.size();
  const Stopwatch stopwatch;
  static_cast<void>(
      context.requested_devices(request.device));  // a wrong name fails the call even if none is used
  Callbacks callbacks(receive, request.progress, std::ssize(pages));
  if (request.needs_no_engine) {
    deliver_without_engine(context.workers(), source, request, callbacks, pages);
  }
  gpuimg_status status = GPUIMG_OK;
  if (pages.empty()) {
    report_no_engine(report);
    report.numbers["compute_ms"] = stopwatch.ms();
  } else {
    status = read_with_engine(context, source, request, pages, callbacks, report);
  }
  report.numbers["pages"] = static_cast<double>(count);
  report_failures(status, count, report);
}

}  // namespace gpuimg
