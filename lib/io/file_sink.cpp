#include "io/file_sink.hpp"

#include "io/narrowing.hpp"

namespace gpuimg {

FileSink::FileSink(const std::string &path, const EncoderSettings &settings)
    : path_(path),
      format_(*naming(path, [&] { return &format_by_extension(path); })),
      settings_(settings),
      file_(naming(path, [&] { return std::make_unique<OutputFile>(path); })) {}

void FileSink::check_usable() const {
  if (failure_.status != GPUIMG_OK) {
    fail(failure_.status, failure_.message);
  }
  check_argument(file_ != nullptr, path_, ": the writer is already finished");
}

void FileSink::expect(int64_t page_count) {
  check_usable();
  const int64_t total = written_ + page_count;
  if (total > 1 && !format_.capacity.many_pages) {
    fail(GPUIMG_ERROR_UNSUPPORTED, path_, ": ", format_.name, " holds one page, not ", total,
         "; write a .tif file");
  }
  settings_.page_count = std::max(settings_.page_count, total);
}

void FileSink::encode(const View &page, Report &report) {
  if (!encoder_) {
    encoder_ = format_.make_encoder(*file_, settings_);
  }
  if (!page.is_packed()) {
    copy_samples(page, packed_.reshape(page));
  }
  const View &packed = page.is_packed() ? page : packed_.view();
  if (fits(packed, format_.capacity)) {
    encoder_->encode(packed);
    return;
  }
  const Narrowed narrowed = narrow(packed, format_);
  encoder_->encode(narrowed.image.view());
  for (const std::string &loss : narrowed.losses) {
    report.warn_once(join(path_, ": ", loss));
  }
}

void FileSink::write(const View &page, Report &report) {
  expect(page.depth);
  try {
    for (int64_t z = 0; z < page.depth; ++z) {
      naming(path_, [&] { encode(page.slice(z), report); });
      ++written_;
    }
  } catch (...) {
    // A file that lacks a page must never appear.
    encoder_.reset();
    file_.reset();
    failure_ = current_failure();
    throw;
  }
}

void FileSink::write_rows(const View &rows, int64_t page_height, Report &report) {
  if (gathered_rows_ == 0) {
    View page = rows;
    page.height = page_height;
    gathered_.reshape(page);
  }
  copy_samples(rows, rows_of(gathered_.view(), gathered_rows_, rows));
  gathered_rows_ = (gathered_rows_ + rows.height) % page_height;
  if (gathered_rows_ == 0) {
    write(gathered_.view(), report);
  }
}

void FileSink::finish() {
  check_usable();
  check_argument(written_ > 0, path_, ": no page has been written");
  encoder_.reset();
  const std::unique_ptr<OutputFile> file = std::move(file_);
  try {
    naming(path_, [&] { file->commit(); });
  } catch (...) {
    failure_ = current_failure();
    throw;
  }
}

}  // namespace gpuimg
