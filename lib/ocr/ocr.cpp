#include "ocr/ocr.hpp"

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

}  // namespace

void read_text(Context &context, const PageSource &source, const OcrRequest &request,
               const PageReceiver &receive, Report &report) {
  const std::vector<DeviceName> devices = context.requested_devices(request.device);
  const std::vector<int64_t> pages = select_pages(request.pages.value_or("1-"), source.count());
  TextSettings settings = request.settings;
  settings.folder = language_folder(settings.folder);
  const EngineChoice choice = choose_engine(context, request.engine, settings);
  report.texts["engine"] = choice.language ? "fast" : "tesseract";
  report.texts["engine_reason"] = choice.reason;

  Engines tesseract(context, settings);
  if (!choice.language) {
    place_tesseract(devices, request, choice.reason, report);
    static_cast<void>(tesseract.model());  // wrong settings fail the call, not each page
  }
  MemoryBudget budget(context.host().memory_limit);
  Callbacks callbacks(receive, request.progress, std::ssize(pages));
  const PageTools tools{source, request.dpi, tesseract, budget, [&] { callbacks.poll(); }};
  const auto make_work = [&]() -> std::unique_ptr<PageWork> {
    return choice.language ? make_fast_page(tools, *choice.language, settings.page_mode)
                           : std::make_unique<TesseractPage>(tools);
  };
  const PipelineJob job{source,         pages,
                        make_work,      choice.language ? choice.language->network() : nullptr,
                        request.device, settings.page_mode < kFirstLineMode ? kStepsAPage : kStepsALine};
  report_failures(run_pipeline(context, job, callbacks, report), pages.size(), report);
}

}  // namespace gpuimg
