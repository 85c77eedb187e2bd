#include "io/pdf/module/traits.hpp"

#include "interface/pdf_decimal.hpp"
#include "io/pdf/module/tokens.hpp"

namespace gpuimg::pdf {
namespace {

// DocMDP allows at most filling in forms and adding annotations, and so does a field's /Lock with a /P.
void note_signature(const Object &field, PdfTraits &traits) {
  const Object value = entry(field, "/V");
  if (entry(value, "/ByteRange").isNull()) {
    return;
  }
  traits.is_signed = true;
  traits.is_certified = traits.is_certified || entry(entry(field, "/Lock"), "/P").isInteger();
  for (const Object &reference : items(entry(value, "/Reference"))) {
    traits.is_certified = traits.is_certified || name_of(entry(reference, "/TransformMethod")) == "/DocMDP";
  }
}

std::string read_text(const PdfBytes &bytes, int64_t offset, int64_t count) {
  std::string text(count, '\0');
  text.resize(bytes.read_at(offset, text.data(), count));
  return text;
}

// Offsets count from the header, so an update needs that at the very start.
std::optional<PdfIndex> find_index(ParsedFile &file) {
  constexpr int64_t kTailBytes = 1100;
  constexpr int64_t kMostObjects = 8'388'607;  // as in the standard
  const PdfBytes &bytes = file.bytes;
  const std::string tail = read_text(bytes, std::max<int64_t>(bytes.size - kTailBytes, 0), kTailBytes);
  const size_t mark = tail.rfind("startxref");
  if (file.was_repaired || mark == tail.npos || read_text(bytes, 0, 5) != "%PDF-") {
    return std::nullopt;
  }
  Tokens tokens(std::string_view(tail).substr(mark));
  tokens.next();
  const double offset = leading_decimal(tokens.next().text);
  const std::map<QPDFObjGen, QPDFXRefEntry> table = file.qpdf.getXRefTable();
  const int64_t first_unused =
      std::max<int64_t>(integer_of(entry(file.qpdf.getTrailer(), "/Size"), 1),
                        table.empty() ? 1 : int64_t{table.rbegin()->first.getObj()} + 1);
  if (offset <= 0 || offset >= static_cast<double>(bytes.size) || first_unused > kMostObjects) {
    return std::nullopt;
  }
  return PdfIndex{.offset = static_cast<int64_t>(offset),
                  .is_stream = name_of(entry(file.qpdf.getTrailer(), "/Type")) == "/XRef",
                  .first_unused = first_unused};
}

}  // namespace

PdfTraits traits_of(ParsedFile &file) {
  const Object root = file.qpdf.getRoot();
  const Object form = entry(root, "/AcroForm");
  const Object permissions = entry(root, "/Perms");
  PdfTraits traits{.is_signed = !entries(permissions).empty(),
                   .is_certified = !entry(permissions, "/DocMDP").isNull(),
                   .is_encrypted = file.qpdf.isEncrypted(),
                   .has_xfa = !entry(form, "/XFA").isNull(),
                   .is_portfolio = !entry(root, "/Collection").isNull()};
  walk_tree(entry(form, "/Fields"), file.limits, [&](const Object &field) {
    note_signature(field, traits);
    return true;
  });
  // Poppler also finds a signature that the form does not list.
  for (const Page &page : file.pages) {
    for (const Object &annotation : items(page.get("/Annots"))) {
      note_signature(annotation, traits);
    }
  }
  traits.index = find_index(file);
  return traits;
}

}  // namespace gpuimg::pdf
