#include <set>

#include "api/boundary.hpp"
#include "api/document.hpp"
#include "api/files.hpp"
#include "api/image.hpp"
#include "core/page_path.hpp"
#include "core/printable.hpp"
#include "ocr/memory_pages.hpp"
#include "ocr/page_image.hpp"
#include "ocr/read_to_outputs.hpp"

using namespace gpuimg;

namespace {

constexpr int32_t kDefaultPageMode = 3;
constexpr int32_t kLastPageMode = 13;
constexpr double kLowestDpi = 1;
constexpr int32_t kHighestDpi = INT32_MAX;

std::vector<std::pair<std::string, std::string>> read_variables(const gpuimg_ocr_options &options) {
  check_argument(options.variables != nullptr || options.variable_count == 0,
                 "variables is null, but variable_count is ", options.variable_count);
  std::vector<std::pair<std::string, std::string>> variables;
  for (size_t i = 0; i < options.variable_count; ++i) {
    check_argument(options.variables[i] != nullptr, "variables[", i, "] is null");
    const std::string text = options.variables[i];
    const size_t equals = text.find('=');
    check_argument(equals != std::string::npos && equals > 0, "the variable '", text,
                   "' is not of the form NAME=VALUE");
    variables.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

std::function<void(const PageOrigin &)> read_failure_callback(const gpuimg_ocr_options &options) {
  if (options.on_failure == nullptr) {
    return nullptr;
  }
  return [callback = options.on_failure, user_data = options.user_data](const PageOrigin &origin) {
    std::string message = origin.error;
    escape_controls(message);
    if (callback(user_data, origin.number, message.c_str()) != 0) {
      fail(GPUIMG_ERROR_CANCELLED, "cancelled by the failure callback");
    }
  };
}

OcrRequest read_request(const gpuimg_ocr_options &options) {
  check_argument(options.engine >= GPUIMG_ENGINE_AUTO && options.engine <= GPUIMG_ENGINE_FAST, "engine is ",
                 options.engine, ", which is no GPUIMG_ENGINE_ value");
  check_argument(options.page_mode >= 0 && options.page_mode <= kLastPageMode, "the page mode is ",
                 options.page_mode, "; Tesseract's go up to ", kLastPageMode, ", and ", kDefaultPageMode,
                 " reads a whole page");
  check_argument(
      (options.page_mode != 0 || text_or_empty(options.language) == "osd") && options.page_mode != 2,
      "the page mode is ", options.page_mode, ", which reads no text; use ", kDefaultPageMode,
      ", or 1 to detect the orientation as well");
  check_argument(options.dpi == 0 || (options.dpi >= kLowestDpi && options.dpi <= kHighestDpi), "dpi is ",
                 options.dpi, "; it must be from ", kLowestDpi, " to ", kHighestDpi,
                 ", or 0 to keep the pages' own");
  return {.device = text_or_empty(options.device),
          .engine = options.engine,
          .settings = {.language = options.language != nullptr ? options.language : "eng",
                       .folder = text_or_empty(options.tessdata_dir),
                       .variables = read_variables(options),
                       .page_mode = options.page_mode,
                       .stock_model = options.stock_model != 0},
          .pages = options.pages != nullptr ? std::optional<std::string>(options.pages) : std::nullopt,
          .dpi = options.dpi,
          .redo = options.redo != 0,
          .progress = {options.progress, options.user_data},
          .on_failure = read_failure_callback(options)};
}

OutputRequest read_output(const gpuimg_ocr_output &output, const std::string &name, int64_t page_count) {
  check_argument(output.format >= GPUIMG_OUTPUT_TEXT && output.format <= GPUIMG_OUTPUT_PAGE_XML, name,
                 " has the format ", output.format, ", which is no GPUIMG_OUTPUT_ value");
  check_argument(output.reserved == 0, name, ".reserved must be 0");
  const std::string path = text_or_empty(output.path);
  check_argument(path.empty() != (output.write == nullptr), name, " needs either a path or a write callback");
  check_argument(output.format != GPUIMG_OUTPUT_PREVIEW || !path.empty(), name,
                 " is a preview, which needs a path");
  check_argument(output.first_page >= 0 && output.first_page < page_count && output.page_count >= 0 &&
                     output.page_count <= page_count - output.first_page,
                 name, " has first_page ", output.first_page, " and page_count ", output.page_count,
                 ", but the pages are 0 to ", page_count - 1);
  return {.format = output.format,
          .target = {path, output.write, output.user_data},
          .first_page = output.first_page,
          .end_page = output.page_count == 0 ? page_count : output.first_page + output.page_count};
}

void add_request(const OutputRequest &request, std::vector<OutputRequest> &requests) {
  if (request.format != GPUIMG_OUTPUT_PAGE_XML || request.target.path.empty() ||
      request.end_page == request.first_page + 1) {
    requests.push_back(request);
    return;
  }
  for (int64_t page = request.first_page; page < request.end_page; ++page) {
    requests.push_back(
        {request.format, {path_of_page(request.target.path, page - request.first_page)}, page, page + 1});
  }
}

std::vector<OutputRequest> read_outputs(const gpuimg_ocr_options &options, int64_t page_count) {
  std::vector<OutputRequest> requests;
  size_t index = 0;
  for (const gpuimg_ocr_output &output : read_array(options.outputs, options.output_count, "outputs")) {
    add_request(read_output(output, join("outputs[", index++, "]"), page_count), requests);
  }
  std::set<std::string> paths;
  for (const OutputRequest &request : requests) {
    const std::string &path = request.target.path;
    check_argument(path.empty() || paths.insert(path).second, "two outputs would both be written to ", path,
                   "; give each a file of its own");
  }
  return requests;
}

void hand_to_callback(const gpuimg_ocr_options &options, const std::string &language,
                      const PageOrigin &origin, const TextElement &page) {
  gpuimg_document single(language);
  single.add_page(origin, page);
  if (options.on_page(options.user_data, origin.number, &single) != 0) {
    fail(GPUIMG_ERROR_CANCELLED, "cancelled by the page callback");
  }
}

void read_document(Context &context, const PageSource &source, const gpuimg_ocr_options *given,
                   gpuimg_document **document, Report &report) {
  const gpuimg_ocr_options options = read_options(given, gpuimg_ocr_options_init);
  const bool only_outputs = document == nullptr && options.on_page == nullptr;
  check_argument(!only_outputs || options.output_count > 0,
                 "document is null; pass the address of a pointer to receive it, or set on_page or outputs");
  const OcrRequest request = read_request(options);
  const std::string &language = request.settings.language;
  const std::vector<OutputRequest> wanted = read_outputs(options, source.count());
  auto whole = std::make_unique<gpuimg_document>(language);
  const PageReceiver receive = [&](const PageOrigin &origin, const TextElement &page) {
    if (options.on_page != nullptr) {
      hand_to_callback(options, language, origin, page);
    }
    if (document != nullptr) {
      whole->add_page(origin, page);
    }
  };
  read_to_outputs(context, source, request, wanted, only_outputs ? nullptr : receive, report);
  if (document != nullptr) {
    *document = whole.release();
  }
}

MemoryPages read_pages(const gpuimg_image *pages, size_t page_count) {
  check_argument(page_count > 0, "page_count is 0; give at least one page");
  MemoryPages source;
  size_t index = 0;
  for (gpuimg_image &image : read_array(pages, page_count, "pages")) {
    const std::string name = join("pages[", index++, "]");
    image.struct_size = sizeof image;  // it is in our layout now
    const View view = read_host_image(&image, name.c_str());
    check_page_channels(view, name);
    source.add(view);
  }
  return source;
}

void clear(gpuimg_document **document) {
  if (document != nullptr) {
    *document = nullptr;
  }
}

}  // namespace

void gpuimg_ocr_output_init(gpuimg_ocr_output *output, size_t struct_size, int32_t format, const char *path) {
  write_struct({.path = path, .format = format}, output, struct_size);
}

void gpuimg_ocr_options_init(gpuimg_ocr_options *options, size_t struct_size) {
  gpuimg_ocr_options defaults{};
  defaults.page_mode = kDefaultPageMode;
  write_struct(defaults, options, struct_size);
}

gpuimg_status gpuimg_ocr(gpuimg_context *context, const gpuimg_image *pages, size_t page_count,
                         const gpuimg_ocr_options *options, gpuimg_document **document,
                         gpuimg_report *report) {
  clear(document);
  return guarded(report, [&](Report &result) {
    read_document(context_of(context), read_pages(pages, page_count), options, document, result);
  });
}

gpuimg_status gpuimg_ocr_file(gpuimg_context *context, gpuimg_reader *reader,
                              const gpuimg_ocr_options *options, gpuimg_document **document,
                              gpuimg_report *report) {
  clear(document);
  return guarded(report, [&](Report &result) {
    read_document(context_of(context), source_of(reader), options, document, result);
  });
}
