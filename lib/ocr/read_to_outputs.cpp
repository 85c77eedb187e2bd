#include "ocr/read_to_outputs.hpp"

#include <set>

#include "ocr/output/outputs.hpp"
#include "ocr/output/text_format.hpp"
#include "ocr/page_range.hpp"
#include "ocr/pdf/pdf_pages.hpp"
#include "ocr/structure/structure_finder.hpp"

namespace gpuimg {
namespace {

// A searchable PDF keeps a page's own text as it is.
OwnTextUse use_by(const std::vector<OutputRequest> &outputs) {
  const auto are_all = [&](int32_t format) {
    return std::all_of(outputs.begin(), outputs.end(), [&](const OutputRequest &output) {
      return output.format == format || output.format == GPUIMG_OUTPUT_PDF;
    });
  };
  return are_all(GPUIMG_OUTPUT_TEXT)       ? OwnTextUse::text
         : are_all(GPUIMG_OUTPUT_MARKDOWN) ? OwnTextUse::structure
                                           : OwnTextUse::tree;
}

}  // namespace

void read_to_outputs(Context &context, const PageSource &source, const OcrRequest &request,
                     const std::vector<OutputRequest> &wanted, const PageReceiver &receive, Report &report) {
  const bool only_outputs = !receive;
  const auto is_pdf = [](const OutputRequest &output) { return output.format == GPUIMG_OUTPUT_PDF; };
  const bool only_pdfs = only_outputs && std::all_of(wanted.begin(), wanted.end(), is_pdf);
  const bool needs_structure =
      !only_outputs || std::any_of(wanted.begin(), wanted.end(), [](const OutputRequest &output) {
        return shows_structure(output.format);
      });
  const auto *files = dynamic_cast<const FileSource *>(&source);
  const std::vector<int64_t> pages = select_pages(request.pages.value_or("1-"), source.count());
  Outputs outputs({source, files, context.workers(), request.settings.language, request.redo}, wanted, pages,
                  only_outputs);
  std::optional<PdfPages> pictures;
  if (files != nullptr) {
    pictures.emplace(*files, PdfPages::Settings{.pages = pages,
                                                .threads = context.workers().count(),
                                                .dpi = request.dpi,
                                                .skips_ocr_layers = only_pdfs && !request.redo,
                                                .keeps_invisible_text = !request.redo,
                                                .use = only_outputs ? use_by(wanted) : OwnTextUse::tree,
                                                .needs_artwork = needs_structure});
  }
  std::set<int64_t> first_pages;
  for (const OutputRequest &output : wanted) {
    first_pages.insert(output.first_page);
  }
  StructureFinder finder([&](const std::string &message) { context.log(GPUIMG_LOG_INFO, message); });
  const PageReceiver deliver = [&](const PageOrigin &origin, const TextElement &page) {
    const std::optional<PdfPages::Completed> whole =
        pictures ? pictures->complete(origin, page) : std::nullopt;
    if (request.on_failure && !origin.error.empty()) {
      request.on_failure(origin);
    }
    PageOrigin known = whole ? whole->origin : origin;
    const TextElement &text = whole ? whole->text : page;
    known.structure =
        needs_structure ? finder.find(known, text, first_pages.contains(known.number)) : nullptr;
    if (receive) {
      receive(known, text);
    }
    outputs.add(known, text, whole ? whole->recognised : page);
  };
  try {
    OcrRequest reading = request;
    reading.needs_artwork = needs_structure;
    reading.full_pages = pictures ? pictures->pages_of_pictures() : 0;
    if (pictures && reading.full_pages == 0) {
      reading.needs_no_engine = [&](int64_t page) { return pictures->load_without_engine(page); };
    }
    read_text(context, pictures ? *pictures : source, reading, deliver, report);
    if (pictures) {
      pictures->tell(report);
    }
    outputs.flush();
  } catch (...) {
    outputs.commit();
    outputs.tell(report);
    throw;
  }
  outputs.tell(report);
}

}  // namespace gpuimg
