#include "io/file_sink.hpp"

#include <filesystem>

#include "io/narrowing.hpp"
#include "io/no_data_pages.hpp"

namespace gpuimg {
namespace {

// "640 x 480, 16-bit, 3 channels"
std::string format_text(const View &page) {
  return join(page.width, " x ", page.height, ", ", sample_name(page.type),
              page.channels > 1 ? join(", ", page.channels, " channels") : "");
}

}  // namespace

void OutputSink::check_usable() const {
  if (failure_.status != GPUIMG_OK) {
    fail(failure_.status, failure_.message);
  }
  check_argument(!is_finished_, path_, ": the writer is already finished");
}

void OutputSink::check_nothing_written() const {
  check_usable();
  check_argument(written_ == 0 && next_row_ == 0, path_, ": metadata must be copied before the first page");
}

void OutputSink::attempt(const std::function<void()> &step) {
  try {
    step();
  } catch (...) {
    failure_.status = GPUIMG_ERROR_MEMORY;  // in case there is no room for the message
    discard();
    failure_ = current_failure();
    throw;
  }
}

void OutputSink::write(const View &pages, Report &report) {
  expect(pages.depth);
  check_argument(next_row_ == 0, path_, ": the page before lacks some rows");
  attempt([&] { put(pages, report); });
  written_ += pages.depth;
}

void OutputSink::write_rows(const View &rows, int64_t page_height, Report &report) {
  expect(1);
  if (next_row_ == 0) {
    begun_ = rows;
    begun_.height = page_height;
    begun_ = begun_.packed_at(nullptr);
  }
  check_argument(rows.depth == 1 && page_height == begun_.height && has_rows(begun_, next_row_, rows), path_,
                 ": the rows do not continue the page");
  attempt([&] { put_rows(rows, next_row_, begun_, report); });
  next_row_ = (next_row_ + rows.height) % page_height;
  written_ += next_row_ == 0 ? 1 : 0;
}

void OutputSink::finish() {
  check_usable();
  check_argument(next_row_ == 0, path_, ": the last page lacks some rows");
  check_argument(written_ > 0, path_, ": no page has been written");
  attempt([&] { commit(); });
  is_finished_ = true;
}

void OutputSink::keep_originals(Report &report) {
  check_usable();
  attempt([&] { copy_originals(report); });
}

FileSink::FileSink(const std::string &name, const Format &format, const EncoderSettings &settings,
                   Workers &workers)
    : OutputSink(name), format_(format), settings_(settings), workers_(workers) {}

FileSink::FileSink(const std::string &path, const EncoderSettings &settings, Workers &workers,
                   const Staging &staging)
    : FileSink(path, *naming(path, [&] { return &format_by_extension(path); }), settings, workers) {
  std::error_code error;
  const std::string absolute = std::filesystem::absolute(path, error);
  staging_ = !staging.place.empty() ? staging : error ? Staging{path, path} : Staging{absolute, absolute};
  naming(path, [&] { start_file(); });
}

void FileSink::start_file() {
  file_ = staging_.place.empty() ? std::make_unique<EncodedBytes>()
                                 : std::make_unique<EncodedBytes>(staging_.place, staging_.destination);
}

std::unique_ptr<FileSink> FileSink::in_memory(const std::string &extension, const EncoderSettings &settings,
                                              Workers &workers) {
  const std::string name = join("<memory>", extension.starts_with('.') ? "" : ".", extension);
  const Format *format = find_format_by_extension(name);
  check_argument(format != nullptr && format->make_encoder != nullptr, "the extension '", extension,
                 "' names no format that can be written; use tif, png, jpg, npy or mrc");
  std::unique_ptr<FileSink> sink(new FileSink(name, *format, settings, workers));
  sink->start_file();
  return sink;
}

void FileSink::expect(int64_t page_count) {
  check_usable();
  check_argument(file_ != nullptr && (encoder_ != nullptr || written() == 0), path(),
                 ": the file is already whole");
  if (page_count > 1 - written() && !format_.capacity.many_pages) {
    fail(GPUIMG_ERROR_UNSUPPORTED, path(), ": ", format_.name, " holds one page, not ",
         static_cast<uint64_t>(page_count) + written(), "; write a .tif file, or name a folder");
  }
}

Heir FileSink::heir(const FileSource &source) const {
  return {format_, path(), staging_.destination, shows_same_picture(), source.file_count() == 1};
}

// The stored values of several files can be merged only if they mean the same in each.
FileSource FileSink::samples_of(const FileSource &shown) const {
  const FileSource samples(shown, [&](int64_t page) { return decoding_for(shown, page, heir(shown)); });
  if (shown.file_count() == 1 || have_one_colour_table(samples, workers_)) {
    return samples;
  }
  return {shown, [](int64_t /*page*/) { return Decoding::microscopy; }};
}

void FileSink::inherit(const PageSource &source) {
  check_nothing_written();
  expect(source.count());
  Inheritance inheritance;
  if (const FileSource *files = files_of(source)) {
    inheritance = files->file_count() == 1 ? inherit_from(*files, 0, heir(*files))
                                           : inherit_from_all(*files, heir(*files), workers_);
  }
  const StackInfo stack = source.stack();
  inherit(stack.carried ? *stack.carried : FileMetadata::plain(source.count()), std::move(inheritance));
}

void FileSink::inherit(FileMetadata metadata, Inheritance inheritance) {
  check_nothing_written();
  expect(metadata.page_count());
  inherited_ = std::move(metadata);
  inherited_.keeps_levels = shows_same_picture();
  inheritance_ = std::move(inheritance);
}

bool FileSink::copy_original(Report &report) {
  const std::optional<Original> &original = inheritance_.original;
  if (!original || !original->shows_same_picture ||
      (names_bigtiff(path()) && original->file.read_some(2, 2).find('+') == std::string::npos)) {
    return false;
  }
  std::erase(report.warnings, inheritance_.warning);
  discard();
  if (!inheritance_.is_in_place || staging_.place != staging_.destination) {
    naming(path(), [&] {
      start_file();
      file_->copy_at(0, original->file, {0, original->file.size()});
    });
  }
  return true;
}

void FileSink::note(const View &pages) {
  if (pages_.count() > 0 && !format_.capacity.mixed_pages && !pages.same_slice_format(pages_.shape_of(0))) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "all pages of ", format_.name, " must be alike, but page ",
         pages_.count() + 1, " is ", format_text(pages), " and the first is ",
         format_text(pages_.shape_of(0)), "; write a .tif file");
  }
  pages_.add(pages);
}

void FileSink::encode(const View &samples, Report &report) {
  if (!encoder_) {
    encoder_ =
        format_.make_encoder({*file_, path(), settings_, inherited_,
                              inheritance_.original ? &*inheritance_.original : nullptr, pages_, workers_});
    if (!inheritance_.warning.empty()) {
      report.warn_once(inheritance_.warning);
    }
  }
  // A packed stack goes as a whole, and any other slice by slice.
  const int64_t step = samples.is_packed() ? samples.depth : 1;
  for (int64_t z = 0; z < samples.depth; z += step) {
    View part = samples.slices(z, step);
    if (!part.is_packed()) {
      copy_samples(part, packed_.reshape(part));
      part = packed_.view();
    }
    Narrowed narrowed;
    if (!fits(part, format_.capacity)) {
      narrowed = narrow(part, format_, shows_same_picture() ? inherited_.no_data : std::nullopt);
      part = narrowed.image.view();
    }
    for (const Losses &losses : {run_codec([&] { return encoder_->encode(part); }), narrowed.losses}) {
      for (const std::string &loss : losses) {
        report.warn_once(join(path(), ": ", loss));
      }
    }
  }
}

void FileSink::put(const View &pages, Report &report) {
  naming(path(), [&] {
    note(pages);
    encode(pages, report);
  });
}

void FileSink::put_rows(const View &rows, int64_t first_row, const View &page, Report &report) {
  naming(path(), [&] {
    if (first_row == 0) {
      note(page);
    }
    if (format_.capacity.many_pages) {
      encode(rows, report);
      return;
    }
    const View &gathered = first_row == 0 ? packed_.reshape(page) : packed_.view();
    copy_samples(rows, rows_of(gathered, first_row, rows));
    if (first_row + rows.height == page.height) {
      encode(gathered, report);
    }
  });
}

void FileSink::commit() {
  naming(path(), [&] {
    if (encoder_) {
      run_codec([&] { encoder_->finish(pages_, inherited_.fitted_to(pages_)); });
      encoder_.reset();
    }
    if (file_) {  // else it would have replaced its original by a copy
      file_->commit();
    }
  });
}

void FileSink::discard() {
  encoder_.reset();
  file_.reset();
}

}  // namespace gpuimg
