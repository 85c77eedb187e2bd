#include <strings.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <optional>

#include "commands.hpp"
#include "documents.hpp"
#include "files.hpp"
#include "images.hpp"

namespace matlab {
namespace {

int32_t format_of(const Value &name) {
  return name.choice({{"txt", GPUIMG_OUTPUT_TEXT},
                      {"hocr", GPUIMG_OUTPUT_HOCR},
                      {"tsv", GPUIMG_OUTPUT_TSV},
                      {"alto", GPUIMG_OUTPUT_ALTO},
                      {"pdf", GPUIMG_OUTPUT_PDF},
                      {"text-only-pdf", GPUIMG_OUTPUT_TEXT_ONLY_PDF},
                      {"preview", GPUIMG_OUTPUT_PREVIEW},
                      {"md", GPUIMG_OUTPUT_MARKDOWN},
                      {"json", GPUIMG_OUTPUT_JSON},
                      {"page", GPUIMG_OUTPUT_PAGE_XML}},
                     GPUIMG_OUTPUT_TEXT);
}

// By GPUIMG_OUTPUT_...; null for a format that Output cannot name, or that a document cannot give.
constexpr const char *kExtensions[] = {".txt",  ".hocr", ".tsv", ".xml",  ".pdf",
                                       nullptr, nullptr, ".md",  ".json", ".page.xml"};
constexpr const char *kFormatFields[] = {"txt",   "hocr",  "tsv", "alto", nullptr,
                                         nullptr, nullptr, "md",  "json", "page"};

std::optional<int32_t> format_of_extension(const std::string &path) {
  for (int32_t format = GPUIMG_OUTPUT_PAGE_XML; format >= 0; --format) {
    const char *extension = kExtensions[format];
    if (extension != nullptr &&
        strcasecmp(&path[path.size() - std::min(std::strlen(extension), path.size())], extension) == 0) {
      return format;
    }
  }
  return std::nullopt;
}

// PAGE XML comes as cells, with one for each page.
mxArray *make_formatted(Call &call, const gpuimg_document *document, int32_t format) {
  const char *text = nullptr;
  if (format != GPUIMG_OUTPUT_PAGE_XML) {
    call.run([&](gpuimg_report *report) { return gpuimg_document_format(document, format, &text, report); });
    return make_text(text);
  }
  std::vector<std::string> pages;
  for (int64_t i = 0; i < gpuimg_document_count(document, GPUIMG_LEVEL_PAGE); ++i) {
    call.run([&](gpuimg_report *report) {
      return gpuimg_document_format_page(document, i, format, &text, report);
    });
    pages.emplace_back(text);
  }
  return make_texts(pages);
}

// What is written while pages are read.
class Outputs {
 public:
  explicit Outputs(Call &call) : call_(call) {}

  // Output and Format, which stand for the command line's -o and --format. A `base` that ends in the
  // extension of one of the formats names that file, and the others go beside it.
  void add_named(const std::string &base, const std::vector<Value> &names) {
    const std::optional<int32_t> named = format_of_extension(base);
    std::vector<int32_t> formats;
    for (const Value &name : names) {
      if (kExtensions[formats.emplace_back(format_of(name))] == nullptr) {
        name.must_be("'txt', 'md', 'json', 'hocr', 'tsv', 'alto', 'page' or 'pdf'; Outputs takes the others");
      }
    }
    if (formats.empty()) {
      formats.push_back(named.value_or(GPUIMG_OUTPUT_TEXT));
    }
    const bool names_a_file = std::find(formats.begin(), formats.end(), named) != formats.end();
    const std::string stem =
        names_a_file ? base.substr(0, base.size() - std::strlen(kExtensions[*named])) : base;
    for (const int32_t format : formats) {
      add(format, paths_.emplace_back(format == named ? base : stem + kExtensions[format]).c_str());
    }
  }

  void add_described(const Value &structs, size_t index) {
    const Value target = structs.field(index, "target");
    gpuimg_ocr_output &output =
        add(format_of(structs.field(index, "format")), target.is_function() ? nullptr : target.text());
    if (target.is_function()) {
      output.write = write;
      output.user_data = &sinks_.emplace_back(Sink{&call_, target.array()});
    }
    const Value pages = structs.field(index, "pages");
    for (const int64_t page : pages.integers()) {
      output.first_page = output.page_count == 0 ? page - 1 : output.first_page;
      if (page - 1 != output.first_page + output.page_count++) {
        pages.must_be("a run of pages, such as 1:10");
      }
    }
  }

  gpuimg_ocr_output &add(int32_t format, const char *path) {
    gpuimg_ocr_output &output = all.emplace_back();
    gpuimg_ocr_output_init(&output, sizeof output, format, path);
    return output;
  }

  std::vector<gpuimg_ocr_output> all;

 private:
  struct Sink {
    Call *call;
    const mxArray *function;
  };

  static int32_t write(void *user_data, const void *bytes, size_t count) {
    const Sink &sink = *static_cast<Sink *>(user_data);
    return sink.call->on_interpreter([&] { sink.call->tell(sink.function, {make_bytes(bytes, count)}); });
  }

  Call &call_;
  std::deque<std::string> paths_;
  std::deque<Sink> sinks_;
};

std::string page_ranges(const Value &pages) {
  if (pages && pages.is_text()) {
    return pages.text();
  }
  std::string list;
  for (const int64_t page : pages.integers()) {
    list.append(list.empty() ? "" : ",").append(std::to_string(page));
  }
  return list;
}

struct PageFunctions {
  const mxArray *on_page = nullptr;
  const mxArray *on_failure = nullptr;
};

const PageFunctions &functions_of(const Call &call) {
  return *static_cast<const PageFunctions *>(call.callback_data);
}

int32_t on_page(void *user_data, int64_t, const gpuimg_document *page) {
  Call &call = *static_cast<Call *>(user_data);
  return call.on_interpreter(
      [&] { call.tell(functions_of(call).on_page, {make_struct(document_fields(page))}); });
}

int32_t on_failure(void *user_data, int64_t page, const char *message) {
  Call &call = *static_cast<Call *>(user_data);
  return call.on_interpreter([&] {
    call.tell(functions_of(call).on_failure,
              {make_number(static_cast<double>(page + 1)), make_text(message)});
  });
}

// The options of OCR, and what they point at.
struct OcrSettings {
  explicit OcrSettings(Call &call)
      : pages(page_ranges(call.option("Pages"))),
        variables(call.option("Variables").texts()),
        formats(call.option("Format").cells()),
        outputs(call) {
    gpuimg_ocr_options_init(&options, sizeof options);
    options.language = call.option("Language").text();
    options.tessdata_dir = call.option("TessdataDir").text();
    options.pages = pages.empty() ? nullptr : pages.c_str();
    options.variables = variables.data();
    options.variable_count = variables.size();
    options.engine = call.option("Engine").choice(
        {{"auto", GPUIMG_ENGINE_AUTO}, {"fast", GPUIMG_ENGINE_FAST}, {"tesseract", GPUIMG_ENGINE_TESSERACT}},
        options.engine);
    options.page_mode = call.option("Psm").integer(options.page_mode);
    options.dpi = call.option("Dpi").number();
    options.stock_model = call.option("StockModel").flag();
    options.redo = call.option("Redo").flag();
    functions = {call.function_option("OnPage"), call.function_option("OnFailure")};
    call.callback_data = &functions;
    options.on_page = functions.on_page != nullptr ? on_page : nullptr;
    options.on_failure = functions.on_failure != nullptr ? on_failure : nullptr;
    call.read_common_options(options);
    read_outputs(call);
  }
  OcrSettings(const OcrSettings &) = delete;
  OcrSettings &operator=(const OcrSettings &) = delete;

  void read_outputs(Call &call) {
    if (const char *base = call.option("Output").text()) {
      outputs.add_named(base, std::exchange(formats, {}));
    }
    for (const Value &format : formats) {
      if (!format || kFormatFields[format_of(format)] == nullptr) {
        format.must_be("'txt', 'md', 'json', 'hocr', 'tsv', 'alto' or 'page', unless Output is given");
      }
    }
    if (const char *path = call.option("Preview").text()) {
      outputs.add(GPUIMG_OUTPUT_PREVIEW, path);
    }
    const Value described = call.option("Outputs");
    for (size_t i = 0; i < described.struct_count(); ++i) {
      outputs.add_described(described, i);
    }
    options.outputs = outputs.all.data();
    options.output_count = outputs.all.size();
  }

  PageFunctions functions;
  gpuimg_ocr_options options;
  std::string pages;
  std::vector<const char *> variables;
  std::vector<Value> formats;  // to be fields of the document
  Outputs outputs;
};

void read_pages(Call &call, const Value &source, const gpuimg_ocr_options &options,
                gpuimg_document **document) {
  const Context context = current_context();
  const std::vector<Value> cells = source.cells();
  if (cells.empty()) {
    source.must_be("an image, a path, or cells of either");
  }
  if (cells.size() > 1 && std::any_of(cells.begin(), cells.end(), is_content)) {
    source.must_be("the content of one file, or cells of images or paths");
  }
  if (cells.front().is_text() || is_content(cells.front())) {
    const Reader reader(call, cells.size() == 1 ? cells.front() : source, false,
                        call.option("FollowLists").flag());
    for (size_t i = 0; i < options.output_count; ++i) {
      reader.check_output(options.outputs[i].path, options.outputs[i].format == GPUIMG_OUTPUT_PDF);
    }
    call.run_reported(
        [&](gpuimg_report *report) {
          return gpuimg_ocr_file(context.get(), reader.get(), &options, document, report);
        },
        true);
    return;
  }
  const char *axes = call.option("Axes").text();
  const Value alpha = call.option("Alpha");
  std::vector<gpuimg_image> pages;
  pages.reserve(cells.size());
  for (const Value &cell : cells) {
    pages.push_back(page_of(cell, axes, alpha));
  }
  call.run_reported(
      [&](gpuimg_report *report) {
        return gpuimg_ocr(context.get(), pages.data(), pages.size(), &options, document, report);
      },
      true);
}

}  // namespace

Results ocr(Call &call) {
  const Value source = call.next("the source");
  const int32_t wanted = call.next("the count of results").integer();
  const OcrSettings settings(call);
  // Pages are not kept if they only go to files or to a function.
  const bool keeps_pages =
      wanted > 0 || (settings.options.on_page == nullptr && settings.options.output_count == 0);
  Receiver<gpuimg_document> document(gpuimg_document_destroy);
  read_pages(call, source, settings.options, keeps_pages ? &document.object : nullptr);
  if (!keeps_pages) {
    return {};
  }
  if (wanted < 2) {
    return {make_text(gpuimg_document_text(document.object))};
  }
  mxArray *result = make_struct(document_fields(document.object));
  for (const Value &name : settings.formats) {
    const int32_t format = format_of(name);
    if (mxGetFieldNumber(result, kFormatFields[format]) < 0) {
      mxSetFieldByNumber(result, 0, mxAddField(result, kFormatFields[format]),
                         make_formatted(call, document.object, format));
    }
  }
  return {make_text(gpuimg_document_text(document.object)), result};
}

Results languages(Call &call) {
  const Context context = current_context();
  const char *folder = call.option("TessdataDir").text();
  call.run_reported(
      [&](gpuimg_report *report) { return gpuimg_ocr_languages(context.get(), folder, report); });
  return {};
}

}  // namespace matlab
