#include "ocr/ocr.hpp"

#include <cmath>
#include <filesystem>

#include "core/recent_cache.hpp"
#include "ocr/fast_page.hpp"
#include "ocr/layout/layout.hpp"
#include "ocr/page_range.hpp"
#include "ocr/pipeline.hpp"
#include "ocr/recognition/language.hpp"
#include "ocr/tesseract_page.hpp"
#include "runtime/device_list.hpp"

namespace gpuimg {
namespace {

constexpr std::array kFastPageModes = {3, 4, 6, 7, 8, 10, 13};
// Of a usual book page, and of one of its lines.
constexpr int64_t kStepsAPage = 12000;
constexpr int64_t kStepsALine = 300;

struct Languages {
  RecentCache<std::pair<std::string, std::string>, const Language> recent{4};
};

struct EngineChoice {
  std::shared_ptr<const Language> language;  // null for Tesseract
  std::string reason;
};

EngineChoice try_fast_engine(Context &context, const TextSettings &settings) {
  if (std::find(kFastPageModes.begin(), kFastPageModes.end(), settings.page_mode) == kFastPageModes.end()) {
    return {nullptr, join("only Tesseract has the page mode ", settings.page_mode)};
  }
  if (!settings.variables.empty()) {
    return {nullptr, join("only Tesseract has the variable ", settings.variables[0].first)};
  }
  check_argument(!settings.language.empty(), "language is '', which names none; give one such as eng");
  if (settings.language.find_first_of("+~") != std::string::npos) {
    return {nullptr, "only Tesseract reads several languages at once"};
  }
  const auto language = context.state<Languages>().recent.get({settings.folder, settings.language}, [&] {
    return std::make_shared<Language>(settings.folder, settings.language);
  });
  if (!language->obstacle().empty()) {
    return {nullptr, language->obstacle() + ", which only Tesseract reads"};
  }
  return {language, "it reads this language and page mode as well as Tesseract does"};
}

EngineChoice choose_engine(Context &context, int32_t engine, const TextSettings &settings) {
  if (engine == GPUIMG_ENGINE_TESSERACT) {
    return {nullptr, "it was asked for"};
  }
  EngineChoice choice = try_fast_engine(context, settings);
  if (engine == GPUIMG_ENGINE_AUTO) {
    return choice;
  }
  if (!choice.language) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "the fast engine cannot do this: ", choice.reason,
         "; use the engine auto or tesseract");
  }
  return {choice.language, "it was asked for"};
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

// Gives the status of the first page that failed.
gpuimg_status read_with_engine(Context &context, const PageSource &source, const OcrRequest &request,
                               const std::vector<int64_t> &pages, Callbacks &callbacks, Report &report) {
  const std::vector<DeviceName> devices = context.requested_devices(request.device);
  TextSettings settings = request.settings;
  settings.folder = language_folder(settings.folder);
  const EngineChoice choice = choose_engine(context, request.engine, settings);
  report.texts["engine"] = choice.language ? "fast" : "tesseract";
  report.texts["engine_reason"] = choice.reason;

  // The fast engine needs Tesseract only for pages that are set vertically.
  const std::string vertical = settings.language + "_vert";
  std::error_code ignored;
  const bool reads_vertical =
      choice.language &&
      std::filesystem::exists(std::filesystem::path(settings.folder) / (vertical + ".traineddata"), ignored);
  settings.language += reads_vertical ? "+" + vertical : "";
  Engines tesseract(context, settings);
  if (!choice.language) {
    place_tesseract(devices, request, choice.reason, report);
    static_cast<void>(tesseract.model());  // wrong settings fail the call, not each page
  }
  MemoryBudget budget(context.host().memory_limit);
  const PageTools tools{
      source, request.dpi, tesseract, budget, [&] { callbacks.poll(); }, request.needs_artwork};
  const auto make_work = [&]() -> std::unique_ptr<PageWork> {
    return choice.language ? make_fast_page(tools, *choice.language, settings.page_mode, reads_vertical)
                           : std::make_unique<TesseractPage>(tools);
  };
  const double share = request.full_pages > 0 ? request.full_pages / static_cast<double>(pages.size()) : 1;
  const int64_t steps = std::max<int64_t>(std::llround(kStepsAPage * share), kStepsALine);
  const PipelineJob job{source,         pages,
                        make_work,      choice.language ? choice.language->network() : nullptr,
                        request.device, settings.page_mode < kFirstLineMode ? steps : kStepsALine};
  callbacks.start();
  return run_pipeline(context, job, callbacks, report);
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
