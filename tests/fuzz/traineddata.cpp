// A language file: parsed, imported, and used to read a line.
#include <array>

#include "call.hpp"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  constexpr int kWidth = 120;
  constexpr int kHeight = 12;
  std::array<uint8_t, size_t{kWidth} * kHeight> pixels{};
  for (size_t i = 0; i < pixels.size(); ++i) {
    pixels[i] = i / kWidth % 9 > 1 && i * i / 7 % 5 == 0 ? 0 : 255;
  }
  gpuimg_image page;
  gpuimg_image_init(&page, sizeof page, pixels.data(), GPUIMG_U8, kWidth, kHeight, 1);

  fuzz::save("own.traineddata", fuzz::as_text(data, size));
  const std::string folder = fuzz::scratch_path("");
  gpuimg_ocr_options options;
  gpuimg_ocr_options_init(&options, sizeof options);
  options.language = "own";
  options.tessdata_dir = folder.c_str();
  options.engine = GPUIMG_ENGINE_FAST;
  options.page_mode = 13;
  gpuimg_document *document = nullptr;
  const fuzz::Call call;  // a context would remember the last file
  call.expect(gpuimg_ocr(call.context, &page, 1, &options, &document, call.report),
              {GPUIMG_OK, GPUIMG_ERROR_MODEL, GPUIMG_ERROR_UNSUPPORTED});
  gpuimg_document_destroy(document);
  return 0;
}
