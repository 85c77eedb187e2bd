#include "ocr/output/searchable_pdf.hpp"

#include <filesystem>

#include "io/file_source.hpp"
#include "io/pdf/blank_font.hpp"
#include "io/pdf/raster.hpp"
#include "io/pdf/reader.hpp"
#include "ocr/output/append.hpp"
#include "ocr/output/characters.hpp"
#include "ocr/output/embedded_image.hpp"
#include "ocr/output/pdf_plan.hpp"
#include "ocr/output/text_layer.hpp"

namespace gpuimg {
namespace {

using Kind = PdfPlan::Kind;

// As in Tesseract's PDFs, since OCRmyPDF looks for this name.
constexpr const char *kTextFontName = "/f-0-0";
constexpr double kAssumedDpi = 300;
constexpr double kLongestSide = 14400;  // of a PDF page, in points
constexpr PdfRectangle kA4 = {0, 0, 595, 842};

// A page that is made here, and not copied from a PDF.
struct Sheet {
  PdfRectangle box = kA4;
  int quarter_turns = 0;
  double units_per_inch = kPointsPerInch;
  std::optional<EmbeddedImage> image;
  std::vector<uint8_t> content;
};

// What a copied page gets.
struct Layer {
  std::vector<uint8_t> content;  // empty for none
  bool drops_old_one = false;
};

PdfRectangle paper_for(const View &page) {
  const auto side = [](int64_t pixels, double dpi) {
    return static_cast<double>(pixels) * kPointsPerInch / (dpi > 0 ? dpi : kAssumedDpi);
  };
  const double width = side(page.width, page.x_dpi);
  const double height = side(page.height, page.y_dpi);
  const double scale = std::min(kLongestSide / std::max(width, height), 1.0);
  return {0, 0, width * scale, height * scale};
}

// From an upright page of `width` by `height`, counted from its top left corner.
Affine onto(const PdfRectangle &paper, int64_t width, int64_t height) {
  return {.xx = paper.right / static_cast<double>(width),
          .yy = -paper.top / static_cast<double>(height),
          .y0 = paper.top};
}

class SearchablePdf : public PageWriter {
 public:
  SearchablePdf(const OutputRequest &request, const Reading &reading, Report &report)
      : request_(request),
        reading_(reading),
        report_(report),
        has_images_(request.format == GPUIMG_OUTPUT_PDF),
        plan_(plan_pdf(request, reading)),
        objects_(request.target),
        next_page_(request.first_page) {
    const int64_t page = request.first_page;
    if (plan_.kind == Kind::update) {
      objects_.update(naming(reading.source.path(page), [&] { return reading.files->open(page); }),
                      plan_.traits.index.value());
    } else {
      tree_ = objects_.reserve();
    }
    if (plan_.traits.is_encrypted) {
      objects_.encrypt(open_pdf(*reading.files, page)->cipher());
    }
    if (plan_.kind == Kind::merge) {
      merge_ = pdf_backend().make_merge(objects_, tree_);
    }
  }

  [[nodiscard]] bool takes_only_recognised() const override { return true; }

  Workers::Delivery prepare(const PageOrigin &origin, const TextElement &page) override {
    const int64_t number = origin.number;
    if (!has_images_ || !is_from_pdf(number)) {
      return [this, number, sheet = std::make_shared<Sheet>(make_sheet(origin, page))] {
        copy_unread_pages(number);
        add_sheet(*sheet, number);
      };
    }
    const std::optional<PdfPage> original = origin.error.empty() ? pdf_page(number) : std::nullopt;
    const bool keeps_old_layer = original && original->has_ocr_layer && !reading_.redo;
    Layer layer;
    if (original && !keeps_old_layer && !plan_.traits.is_certified) {
      layer.drops_old_one = original->has_invisible_text && reading_.redo;
      if (!page.children.empty()) {
        layer.content = deflate_bytes(text_layer(page, raster_of(*original).to_paper, kLayerFontName));
      }
    }
    return [this, number, keeps_old_layer, layer = std::move(layer)] {
      copy_unread_pages(number);
      copy_page(number, layer);
      kept_layers_ += keeps_old_layer ? 1 : 0;
    };
  }

  void finish() override {
    copy_unread_pages(request_.end_page);
    end_copy();
    if (kept_layers_ > 0) {
      warn(join(kept_layers_,
                " of its pages had text already from an earlier OCR, which was kept; --redo replaces it"));
    }
    if (plan_.traits.is_signed && font_ != 0) {
      warn(
          "the signed bytes are kept and the text follows them, so viewers will say that it changed after "
          "signing");
    }
    if (plan_.kind == Kind::update) {
      objects_.finish(document_.trailer);
      return;
    }
    if (plan_.kind == Kind::images) {
      document_.trailer =
          join("/Info ", objects_.add(join("<</Producer(gpuimg ", gpuimg_version(), ")>>")), " 0 R");
    }
    document_.catalog += merge_ ? merge_->finish(page_count_) : "";
    objects_.finish_document(tree_, kids_, page_count_, document_);
  }

  void commit() override { objects_.commit(); }

 private:
  [[nodiscard]] bool is_from_pdf(int64_t page) const {
    return reading_.files != nullptr && is_pdf_page(*reading_.files, page);
  }

  [[nodiscard]] std::optional<PdfPage> pdf_page(int64_t page) const {
    return is_from_pdf(page) ? std::optional(describe_pdf_page(*reading_.files, page)) : std::nullopt;
  }

  void warn(const std::string &warning) {
    report_.warnings.push_back(
        join(request_.target.path.empty() ? "the PDF" : request_.target.path, ": ", warning));
  }

  // A page that failed keeps its place, and its pixels if they can be had.
  [[nodiscard]] Sheet make_sheet(const PageOrigin &origin, const TextElement &page) const {
    try {
      return has_images_ ? sheet_with_image(origin, page) : sheet_of_text(origin, page);
    } catch (...) {
      if (origin.error.empty()) {
        throw;
      }
      return {.content = deflate_bytes("")};
    }
  }

  [[nodiscard]] Sheet sheet_with_image(const PageOrigin &origin, const TextElement &page) const {
    EmbeddedImage image = embed_image(reading_.source, origin.number, origin.error.empty());
    View upright = image.upright;
    upright.x_dpi = origin.x_dpi > 0 ? origin.x_dpi : upright.x_dpi;
    upright.y_dpi = origin.y_dpi > 0 ? origin.y_dpi : upright.y_dpi;
    const PdfRectangle box = paper_for(upright);
    const Affine placement = onto(box, 1, 1) * upright_square(image.orientation) * kFlippedSquare;
    const std::string content =
        join(text_layer(page, onto(box, upright.width, upright.height), kTextFontName), "q ",
             transform_operator(placement), "/Scan Do Q\n");
    return {.box = box, .image = std::move(image), .content = deflate_bytes(content)};
  }

  [[nodiscard]] Sheet sheet_of_text(const PageOrigin &origin, const TextElement &page) const {
    if (const std::optional<PdfPage> original = pdf_page(origin.number)) {
      return {.box = original->box,
              .quarter_turns = original->quarter_turns,
              .units_per_inch = original->units_per_inch,
              .content = deflate_bytes(text_layer(page, raster_of(*original).to_paper, kTextFontName))};
    }
    const View shape = origin.error.empty() ? View{.width = page.box.width,
                                                   .height = page.box.height,
                                                   .x_dpi = origin.x_dpi,
                                                   .y_dpi = origin.y_dpi}
                                            : reading_.source.shape(origin.number);
    const PdfRectangle box = paper_for(shape);
    return {.box = box,
            .content = deflate_bytes(text_layer(page, onto(box, shape.width, shape.height), kTextFontName))};
  }

  // It is added on first need, so that a file without changes stays the same bytes.
  int64_t font() { return font_ = font_ != 0 ? font_ : add_blank_font(objects_); }

  int64_t add_image(const EmbeddedImage &image, int64_t page) {
    if (image.has_lost_depth) {
      warn(
          join("the samples of ", reading_.source.describe(page), " became 16-bit, the most that PDF holds"));
    }
    const std::string mask =
        image.opacity
            ? join("/SMask ", objects_.add_stream(image.opacity->entries, image.opacity->data), " 0 R")
            : "";
    return objects_.add_stream(image.colour.entries + mask, image.colour.data);
  }

  void add_sheet(const Sheet &sheet, int64_t page) {
    const std::string image =
        sheet.image ? join("/XObject<</Scan ", add_image(*sheet.image, page), " 0 R>>") : "";
    const int64_t content = objects_.add_stream(kDeflated, sheet.content);
    const PdfRectangle &box = sheet.box;
    std::string text;
    append(text, "<</Type/Page/Parent ", tree_, " 0 R/MediaBox[", Decimal{box.left, 6}, ' ',
           Decimal{box.bottom, 6}, ' ', Decimal{box.right, 6}, ' ', Decimal{box.top, 6}, "]/Rotate ",
           90 * sheet.quarter_turns, "/Resources<</Font<<", kTextFontName, ' ', font(), " 0 R>>", image,
           ">>/Contents ", content, " 0 R");
    if (sheet.units_per_inch != kPointsPerInch) {
      append(text, "/UserUnit ", Decimal{kPointsPerInch / sheet.units_per_inch, 6});
    }
    list_page(objects_.add(text + ">>"), page);
  }

  void list_page(int64_t object, int64_t page) {
    kids_ += join(object, " 0 R\n");
    ++page_count_;
    next_page_ = page + 1;
  }

  // A PDF keeps also the pages that were not chosen for reading.
  void copy_unread_pages(int64_t end) {
    for (int64_t page = next_page_; has_images_ && page < end; ++page) {
      if (is_from_pdf(page)) {
        copy_page(page, {});
      }
    }
  }

  void copy_page(int64_t page, const Layer &layer) {
    const FileSource::Place place = reading_.files->locate(page);
    if (copy_ && place.file != copied_file_) {
      end_copy();
    }
    if (!copy_) {
      start_copy(page);
    }
    PdfPageChange change{.drops_ocr_layer = layer.drops_old_one};
    change.font = layer.drops_old_one || !layer.content.empty() ? font() : 0;
    change.layer = layer.content.empty() ? 0 : objects_.add_stream(kDeflated, layer.content);
    list_page(naming(reading_.source.describe(page), [&] { return copy_->add_page(place.page, change); }),
              page);
  }

  void start_copy(int64_t page) {
    copied_ = open_pdf(*reading_.files, page);
    copied_file_ = reading_.files->locate(page).file;
    copied_path_ = reading_.source.path(page);
    copy_ = naming(copied_path_, [&] {
      if (merge_) {
        const std::string title = printable(std::filesystem::path(copied_path_).filename().string());
        return copied_->start_merging(*merge_, page_count_, title);
      }
      return plan_.kind == Kind::update ? copied_->start_update(objects_)
                                        : copied_->start_copy(objects_, tree_);
    });
  }

  // Of the files of a merge, only the first gives any entries.
  void end_copy() {
    if (!copy_) {
      return;
    }
    const PdfDocumentEntries entries = naming(copied_path_, [&] { return copy_->finish(); });
    document_.catalog += entries.catalog;
    document_.trailer += entries.trailer;
    for (const std::string &warning : entries.warnings) {
      warn(merge_ ? join("of ", copied_path_, ", ", warning) : warning);
    }
    copy_.reset();
    copied_.reset();
  }

  OutputRequest request_;
  const Reading &reading_;
  Report &report_;
  bool has_images_;
  PdfPlan plan_;
  PdfObjects objects_;
  int64_t tree_ = 0;
  int64_t font_ = 0;
  int64_t next_page_;
  int64_t page_count_ = 0;
  int64_t kept_layers_ = 0;
  std::string kids_;
  PdfDocumentEntries document_;
  std::unique_ptr<PdfMerge> merge_;
  // The PDF that pages are being copied from.
  std::shared_ptr<PdfFile> copied_;
  std::unique_ptr<PdfCopy> copy_;
  int64_t copied_file_ = 0;
  std::string copied_path_;
};

}  // namespace

std::unique_ptr<PageWriter> make_searchable_pdf(const OutputRequest &request, const Reading &reading,
                                                Report &report) {
  return std::make_unique<SearchablePdf>(request, reading, report);
}

}  // namespace gpuimg
