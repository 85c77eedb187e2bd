#include "documents/byte_sink.hpp"

#include "io/format.hpp"

namespace gpuimg {

ByteSink::ByteSink(OutputRequest request) : request_(std::move(request)) {
  if (request_.write == nullptr) {
    file_ = naming(request_.path, [&] { return std::make_unique<OutputFile>(request_.path); });
  }
}

ByteSink::~ByteSink() = default;

void ByteSink::write(std::string_view bytes) {
  if (file_) {
    naming(request_.path, [&] { file_->append(bytes.data(), std::ssize(bytes)); });
  } else if (!bytes.empty() && request_.write(request_.user_data, bytes.data(), bytes.size()) != 0) {
    fail(GPUIMG_ERROR_CANCELLED, "cancelled by the write callback");
  }
}

void ByteSink::commit() {
  if (file_) {
    naming(request_.path, [&] { file_->commit(); });
  }
}

}  // namespace gpuimg
