// Readers and writers that keep their context alive.
#pragma once

#include "call.hpp"
#include "session.hpp"

namespace matlab {

class Reader {
 public:
  // `paths` is text or cells of text.
  Reader(Call &call, const Value &paths, bool grey, bool follow_lists);
  gpuimg_reader *get() const { return reader_.object; }
  int64_t page_count() const { return gpuimg_reader_page_count(get()); }

 private:
  Context context_ = current_context();
  Receiver<gpuimg_reader> reader_{gpuimg_reader_close};
};

class Writer {
 public:
  // `jpeg_quality` and `page_count` may be 0.
  Writer(Call &call, const Value &path, int32_t jpeg_quality, int64_t page_count);
  gpuimg_writer *get() const { return writer_.object; }
  void finish(Call &call) const;

 private:
  Context context_ = current_context();
  Receiver<gpuimg_writer> writer_{gpuimg_writer_close};
};

}  // namespace matlab
