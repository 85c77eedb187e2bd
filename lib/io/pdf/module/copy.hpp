#pragma once

#include "io/pdf/module/copier.hpp"

namespace gpuimg::pdf {

// A file's pages and catalog, written anew.
class Copy : public PdfCopy {
 public:
  Copy(ParsedFile &file, PdfTarget &target, int64_t tree)
      : file_(file), copier_(file, target, tree), tree_(tree) {}

  int64_t add_page(int64_t index, const PdfPageChange &change) override;
  PdfDocumentEntries finish() override;

 protected:
  // Runs under the file's lock.
  virtual PdfDocumentEntries document_entries() { return own_entries({"/Type", "/Pages", "/Metadata"}); }
  // `left_out` are keys of the catalog, and include those three.
  PdfDocumentEntries own_entries(Copier::Keys left_out);

  ParsedFile &file_;
  Copier copier_;

 private:
  std::string page_text(const Page &page, const PdfPageChange &change);

  int64_t tree_;
  std::set<QPDFObjGen> added_;
  std::map<QPDFObjGen, int64_t> shared_resources_;  // their copies that have the layer's font
};

// Writes only the pages that change, under their own numbers.
std::unique_ptr<PdfCopy> make_update(ParsedFile &file, PdfTarget &target);

}  // namespace gpuimg::pdf
