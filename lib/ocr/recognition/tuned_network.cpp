#include "ocr/recognition/tuned_network.hpp"

#include <libdeflate.h>

#include <filesystem>

#include "runtime/module_loader.hpp"
#include "traineddata/language_folder.hpp"

namespace gpuimg {

// As models/recipe/make.py names them: the language, and the CRC-32 of the parts that it was tuned from.
std::optional<std::string> tuned_network_path(const std::string &name,
                                              const traineddata::LanguageFile &file) {
  uint32_t checksum = 0;
  for (const std::span<const char> part : file.recogniser_parts) {
    checksum = libdeflate_crc32(checksum, part.data(), part.size());
  }
  const std::filesystem::path path =
      library_folder() / "gpuimg-networks" / join(name, '-', checksum, ".lstm");
  std::error_code ignored;
  return file.network && std::filesystem::exists(path, ignored) ? std::optional(path.string()) : std::nullopt;
}

std::optional<TunedNetwork> find_tuned_network(const std::string &name,
                                               const traineddata::LanguageFile &file) {
  const std::optional<std::string> path = tuned_network_path(name, file);
  if (!path) {
    return std::nullopt;
  }
  TunedNetwork tuned{*path, traineddata::read_bytes(*path), {}};
  try {
    traineddata::Cursor cursor(tuned.bytes);
    tuned.network = traineddata::read_network(cursor);
    traineddata::require(tuned.network.top.outputs == file.network->top.outputs,
                         "it has other labels than its language");
  } catch (const std::system_error &fault) {
    fail(GPUIMG_ERROR_MODEL, tuned.path, " is damaged: ", fault.what(),
         "; install gpuimg again, or read with --stock-model");
  }
  return tuned;
}

}  // namespace gpuimg
