#include "ocr/output/pdf_plan.hpp"

#include "io/file_source.hpp"
#include "io/pdf/reader.hpp"

namespace gpuimg {
namespace {

using Kind = PdfPlan::Kind;

PdfTraits traits_of(const FileSource &files, int64_t page) {
  const std::shared_ptr<PdfFile> pdf = open_pdf(files, page);
  return naming(files.path(page), [&] { return pdf->traits(); });
}

void check_mergeable(const PdfTraits &traits, const std::string &path) {
  const char *obstacle = traits.is_signed      ? "is signed, and would lose its signature"
                         : traits.is_encrypted ? "is encrypted, and would lose its encryption and permissions"
                         : traits.has_xfa      ? "has an XFA form, and would lose it"
                         : traits.is_portfolio ? "is a portfolio, and would no longer be one"
                                               : nullptr;
  if (obstacle != nullptr) {
    fail(GPUIMG_ERROR_UNSUPPORTED, path, ' ', obstacle,
         " in a PDF of several files; give it a PDF of its own");
  }
}

// A page that cannot be examined will fail, and so stay as it is.
bool may_change(PdfFile &pdf, int64_t page, bool redo) {
  try {
    const PdfPage found = pdf.page(page);
    return (redo && found.has_invisible_text) ||
           (!found.has_ocr_layer && (!found.pictures.empty() || !found.doubts.empty()));
  } catch (...) {
    if (const gpuimg_status status = current_failure().status;
        status != GPUIMG_ERROR_FORMAT && status != GPUIMG_ERROR_LIMIT) {
      throw;
    }
    return false;
  }
}

bool any_page_may_change(PdfFile &pdf, bool redo) {
  for (int64_t page = 0; page < pdf.page_count(); ++page) {
    if (may_change(pdf, page, redo)) {
      return true;
    }
  }
  return false;
}

PdfPlan plan_for_one_file(const OutputRequest &request, const Reading &reading) {
  const std::string path = reading.source.path(request.first_page);
  const std::shared_ptr<PdfFile> pdf = open_pdf(*reading.files, request.first_page);
  const PdfTraits traits = traits_of(*reading.files, request.first_page);
  const bool is_whole = request.end_page - request.first_page == pdf->page_count();
  if (is_whole && traits.index && !naming(path, [&] { return any_page_may_change(*pdf, reading.redo); })) {
    return {Kind::update, traits};
  }
  if (!traits.is_signed) {
    return {Kind::copy, traits};
  }
  const char *obstacle = traits.is_certified ? "its signature forbids changes to the pages"
                         : !is_whole         ? "the signature does not hold for only some of its pages"
                         : !traits.index
                             ? "its index is damaged, so text cannot be added without breaking the signature"
                             : nullptr;
  if (obstacle != nullptr) {
    fail(GPUIMG_ERROR_UNSUPPORTED, path, " is signed, and ", obstacle,
         "; ask for another format, or make an unsigned copy first: qpdf --empty --pages IN -- OUT");
  }
  return {Kind::update, traits};
}

}  // namespace

PdfPlan plan_pdf(const OutputRequest &request, const Reading &reading) {
  if (reading.files == nullptr || request.format != GPUIMG_OUTPUT_PDF) {
    return {};
  }
  const FileSource &files = *reading.files;
  const int64_t first = files.locate(request.first_page).file;
  const int64_t last = files.locate(request.end_page - 1).file;
  if (first == last) {
    return is_pdf_page(files, request.first_page) ? plan_for_one_file(request, reading) : PdfPlan();
  }
  PdfPlan plan;
  for (int64_t file = first; file <= last; ++file) {
    if (const int64_t page = files.first_pages().at(file); is_pdf_page(files, page)) {
      check_mergeable(traits_of(files, page), files.path(page));
      plan.kind = Kind::merge;
    }
  }
  return plan;
}

}  // namespace gpuimg
