#include "io/pdf/module/excerpt.hpp"

#include <iomanip>

#include "io/pdf/module/content.hpp"
#include "io/pdf/module/page_editor.hpp"
#include "io/pdf/module/visibility.hpp"

namespace gpuimg::pdf {
namespace {

using Parts = PdfView::Parts;
using Role = TextRun::Role;

// Text that clips what is painted after it cannot be left out of a drawing.
bool is_left_out(const TextRun &run, Parts parts) {
  switch (parts) {
    case Parts::text:
      return run.role != Role::own;
    case Parts::text_on_top:
      return run.role != Role::on_top;
    case Parts::all_but_text:
      return !run.clips() && (run.role == Role::own || run.role == Role::on_top);
    case Parts::all_but_text_on_top:
      return !run.clips() && run.role == Role::on_top;
    default:
      return false;
  }
}

bool needs_cuts(const ExaminedPage &examined, Parts parts) {
  const PdfPage &page = examined.page;
  return (parts == Parts::text && !examined.has_only_own_text) || parts == Parts::text_on_top ||
         (parts == Parts::all_but_text && page.has_text) ||
         (parts == Parts::all_but_text_on_top && page.has_text_on_top);
}

// The pages have no /UserUnit, which Poppler ignores: the caller allows for it in the resolution.
class Excerpt : public PdfExcerpt {
 public:
  Excerpt(ParsedFile &file, ExaminedPages &examined, PdfTarget &target, int64_t tree)
      : file_(file), examined_(examined), tree_(tree), copier_(file, target, tree) {}

  int64_t add_view(const PdfView &view) override {
    const int64_t number = copier_.reserve();
    if (view.parts == Parts::text || view.parts == Parts::text_on_top) {
      copier_.leave_out_images();
    }
    file_.locked([&] { copier_.put({number}, page_text(view)); });
    copier_.flush();
    return number;
  }

  std::string finish() override {
    std::string catalog = file_.locked_result([&] {
      const Object root = file_.qpdf.getRoot();
      const std::string form =
          has_fields_ ? "/AcroForm<<" + copier_.entries_of(entry(root, "/AcroForm"), {"/XFA"}) + ">>" : "";
      return form + copier_.entry_text("/OCProperties", entry(root, "/OCProperties"));
    });
    copier_.flush();
    return catalog;
  }

 private:
  std::string page_text(const PdfView &view) {
    const Page &page = file_.pages.at(view.page);
    const ExaminedPage &examined = examined_.at(view.page);
    PageEditor editor(copier_, page);
    if (needs_cuts(examined, view.parts)) {
      Survey survey = survey_page(file_, page);
      judge_page(survey);
      editor.cut(
          survey, [&](const TextRun &run) { return is_left_out(run, view.parts); }, true);
    }
    const PdfRectangle &box = view.box;
    std::string text = join("<</Type/Page/Parent", reference_to(tree_), std::fixed, std::setprecision(8),
                            "/MediaBox[", box.left, ' ', box.bottom, ' ', box.right, ' ', box.top,
                            "]/Rotate ", 90 * examined.page.quarter_turns);
    text += copier_.entry_text("/Group", page.get("/Group"));
    text += "/Contents[" + editor.contents() + "]/Resources<<";
    text += editor.resources(examined.drawn_names ? &*examined.drawn_names : nullptr);
    text += copier_.entry_text("/Font", entry(page.get("/Resources"), "/Font"));
    return text + ">>/Annots[" + annotations(page, editor) + "]>>";
  }

  std::string annotations(const Page &page, PageEditor &editor) {
    const Object form = entry(file_.qpdf.getRoot(), "/AcroForm");
    std::string text;
    for (const Object &annotation : items(page.get("/Annots"))) {
      has_fields_ = has_fields_ || name_of(entry(annotation, "/Subtype")) == "/Widget";
      text += editor.annotation(annotation, form, file_.limits);
    }
    return text;
  }

  ParsedFile &file_;
  ExaminedPages &examined_;
  int64_t tree_;
  Copier copier_;
  bool has_fields_ = false;
};

}  // namespace

std::unique_ptr<PdfExcerpt> make_excerpt(ParsedFile &file, ExaminedPages &examined, PdfTarget &target,
                                         int64_t tree) {
  return std::make_unique<Excerpt>(file, examined, target, tree);
}

}  // namespace gpuimg::pdf
