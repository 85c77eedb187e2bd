#include "io/byte_sink.hpp"

#include "io/format.hpp"

namespace gpuimg {

ByteSink::ByteSink(ByteTarget target) : target_(std::move(target)) {
  if (target_.write == nullptr) {
    file_ = naming(target_.path, [&] { return std::make_unique<OutputFile>(target_.path); });
  }
}

ByteSink::~ByteSink() = default;

void ByteSink::write(std::string_view bytes) {
  if (file_) {
    naming(target_.path, [&] { file_->append(bytes.data(), std::ssize(bytes)); });
  } else if (!bytes.empty() && target_.write(target_.user_data, bytes.data(), bytes.size()) != 0) {
    fail(GPUIMG_ERROR_CANCELLED, "cancelled by the write callback");
  }
}

void ByteSink::commit() {
  if (file_) {
    naming(target_.path, [&] { file_->commit(); });
  }
}

}  // namespace gpuimg
