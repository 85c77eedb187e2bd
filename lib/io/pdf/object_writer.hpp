#pragma once

#include "interface/pdf_file.hpp"
#include "io/byte_sink.hpp"
#include "io/files/input_file.hpp"

namespace gpuimg {

// A PDF file that is written from front to back, so that only its objects' places are remembered.
class PdfObjects : public PdfTarget {
 public:
  explicit PdfObjects(const ByteTarget &target) : sink_(target) {}

  // These two come before any object. An update is `original`'s bytes, and then the objects, if there are
  // any.
  void update(InputFile original, const PdfIndex &index);
  void encrypt(std::unique_ptr<PdfCipher> cipher) { cipher_ = std::move(cipher); }

  int64_t reserve() override { return next_number_++; }
  void put(PdfObjectId id, std::string_view object) override;
  void put_stream(PdfObjectId id, std::string_view entries, std::span<const uint8_t> data) override;
  void put_deflated(PdfObjectId id, std::string_view entries, std::string_view data) override;

  // These give the new object's number.
  int64_t add(std::string_view object);
  int64_t add_stream(std::string_view entries, std::span<const uint8_t> data);

  [[nodiscard]] int64_t size() const { return size_; }

  // Objects that were reserved and never put are null.
  void finish(std::string trailer_entries);
  // Puts the page tree and the catalog, and then finishes. `kids` has a reference for each page.
  void finish_document(int64_t tree, const std::string &kids, int64_t page_count,
                       const PdfDocumentEntries &entries);
  void commit() { sink_.commit(); }

 private:
  struct Place {
    PdfObjectId id;
    int64_t offset = 0;
  };

  void write(std::string_view bytes);
  void write_beginning();
  void begin_object(PdfObjectId id);
  void put_missing_objects();
  void sort_places();
  void write_index_table(const std::string &trailer_entries);
  void write_index_stream(const std::string &trailer_entries);

  ByteSink sink_;
  std::optional<InputFile> original_;
  PdfIndex original_index_;
  std::unique_ptr<PdfCipher> cipher_;
  std::string unwritten_;
  int64_t size_ = 0;
  int64_t next_number_ = 1;
  std::vector<Place> places_;
};

constexpr const char *kDeflated = "/Filter/FlateDecode";

// For a stream with kDeflated. `only_runs` is much faster, and as good on the differences between pixels.
std::vector<uint8_t> deflate_bytes(std::string_view bytes, bool only_runs = false);

}  // namespace gpuimg
