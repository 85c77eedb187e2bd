// Readers and writers that keep their context alive.
#pragma once

#include "call.hpp"
#include "session.hpp"

namespace matlab {

// Whether a source is a file's content: a vector of uint8, as fread gives.
bool is_content(const Value &source);

class Reader {
 public:
  // `source` is a path, cells of paths, or a file's content.
  Reader(Call &call, const Value &source, bool grey, bool follow_lists);
  gpuimg_reader *get() const { return reader_.object; }
  int64_t page_count() const { return gpuimg_reader_page_count(get()); }
  // Refuses an output that would replace a file of this reader, or with `may_be_in_place` one of several.
  // `path` may be null.
  void check_output(const char *path, bool may_be_in_place = false) const;

 private:
  Context context_ = current_context();
  Receiver<gpuimg_reader> reader_{gpuimg_reader_close};
};

// Where a writer's file goes: to a path, or else into memory in the format of an extension.
struct Target {
  const char *path = nullptr;
  const char *extension = nullptr;
  int32_t jpeg_quality = 0;  // 0 for the default
};

// Reads the options Format and JpegQuality.
Target target_of(Call &call, const Value &path);

class Writer {
 public:
  // `page_count` is 0 if unknown.
  Writer(Call &call, const Target &target, int64_t page_count);
  gpuimg_writer *get() const { return writer_.object; }
  // Returns the content of a file in memory; empty for a path.
  mxArray *finish(Call &call) const;

 private:
  Context context_ = current_context();
  Receiver<gpuimg_writer> writer_{gpuimg_writer_close};
};

}  // namespace matlab
