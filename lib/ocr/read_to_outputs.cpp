#include "ocr/read_to_outputs.hpp"

#include "ocr/output/outputs.hpp"
#include "ocr/output/pages_without_text.hpp"
#include "ocr/page_range.hpp"

namespace gpuimg {

void read_to_outputs(Context &context, const PageSource &source, const OcrRequest &request,
                     const std::vector<OutputRequest> &wanted, const PageReceiver &receive, Report &report) {
  const bool only_outputs = !receive;
  const auto *files = dynamic_cast<const FileSource *>(&source);
  Outputs outputs({source, files, context.workers(), request.settings.language}, wanted,
                  select_pages(request.pages.value_or("1-"), source.count()), only_outputs);
  const PageReceiver deliver = [&](const PageOrigin &origin, const TextElement &page) {
    if (receive) {
      receive(origin, page);
    }
    outputs.add(origin, page);
  };
  const auto is_pdf = [](const OutputRequest &output) { return output.format == GPUIMG_OUTPUT_PDF; };
  try {
    if (files != nullptr && only_outputs && std::all_of(wanted.begin(), wanted.end(), is_pdf)) {
      read_text(context, PagesWithoutText(*files), request, deliver, report);
    } else {
      read_text(context, source, request, deliver, report);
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
