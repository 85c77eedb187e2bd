#include "backends/gpu/relay.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>
#include <utility>
#include <vector>

namespace gpuimg::gpu {
namespace {

constexpr int64_t kLeastBytes = 1 << 19;
constexpr int64_t kMostBytes = 128 << 20;
constexpr int64_t kPieceBytes = 1 << 14;
// A smaller copy would take the bus less time than its call takes.
constexpr int64_t kLeastSendBytes = 1 << 18;
// How long threads wait for a result. A card needs a fifth of this for a 1080p frame.
constexpr auto kLongestWait = std::chrono::microseconds(500);

// A copy that threads make together, a piece at a time and in order.
class SharedCopy {
 public:
  SharedCopy(const void *from, void *to, int64_t bytes)
      : from_(static_cast<const std::byte *>(from)),
        to_(static_cast<std::byte *>(to)),
        bytes_(bytes),
        is_copied_(divide_up(bytes, kPieceBytes)) {}

  // False if every piece has been taken.
  bool copy_a_piece() {
    const int64_t piece = taken_++;
    const int64_t begin = piece * kPieceBytes;
    if (begin >= bytes_) {
      return false;
    }
    std::memcpy(to_ + begin, from_ + begin, std::min(kPieceBytes, bytes_ - begin));
    is_copied_[piece].store(true, std::memory_order_release);
    return true;
  }

  // How far the copy is complete. For one thread only.
  int64_t complete_bytes() {
    while (complete_ < std::ssize(is_copied_) && is_copied_[complete_].load(std::memory_order_acquire)) {
      ++complete_;
    }
    return std::min(complete_ * kPieceBytes, bytes_);
  }

 private:
  const std::byte *from_;
  std::byte *to_;
  int64_t bytes_;
  std::vector<std::atomic<bool>> is_copied_;
  std::atomic<int64_t> taken_ = 0;
  int64_t complete_ = 0;
};

// An upload through pinned memory. Only the thread that made this may use the queue, so it alone sends.
class StagedUpload {
 public:
  StagedUpload(Queue &queue, const Relay::Upload &upload, void *staging)
      : queue_(queue),
        upload_(upload),
        staging_(static_cast<std::byte *>(staging)),
        copy_(upload.from, staging, upload.bytes) {}

  void help() {
    while (copy_.copy_a_piece()) {
    }
  }

  void stage_and_send() {
    for (int64_t sent = 0; sent < upload_.bytes;) {
      const int64_t ready = copy_.complete_bytes() - sent;
      if (ready >= std::min(kLeastSendBytes, upload_.bytes - sent)) {
        queue_.start_upload(staging_ + sent, upload_.to, sent, ready);
        sent += ready;
      } else if (!copy_.copy_a_piece()) {
        std::this_thread::yield();  // to the threads that have the last pieces
      }
    }
  }

 private:
  Queue &queue_;
  const Relay::Upload &upload_;
  std::byte *staging_;
  SharedCopy copy_;
};

// Runs work(true) once on the calling thread, and meanwhile work(false) on the others that are free.
template <class Work>
void lead_threads(Workers &workers, const Work &work) {
  const std::thread::id leader = std::this_thread::get_id();
  bool has_led = false;
  workers.for_each(workers.count(), [&](int64_t /*thread*/) {
    work(std::this_thread::get_id() == leader && !std::exchange(has_led, true));
  });
  if (!has_led) {
    work(true);
  }
}

// The rows of a round trip's output, in a part for each thread.
class OutputParts {
 public:
  OutputParts(const Relay::RoundTrip &trip, int64_t count) : trip_(trip), is_written_(count) {}

  [[nodiscard]] int64_t count() const { return std::ssize(is_written_); }
  [[nodiscard]] bool are_written() const {
    return std::find(is_written_.begin(), is_written_.end(), 0) == is_written_.end();
  }

  // Brings the part into this thread's cache, if it fits.
  void prefetch(int64_t part) const {
    constexpr int64_t kMostBytesInCache = 1 << 19;
    constexpr int64_t kLine = 64;
    const View &out = trip_.out;
    if (out.slice_bytes() * out.depth <= count() * kMostBytesInCache) {
      for_rows(part, [&](int64_t y, int64_t z) {
        for (int64_t x = 0; x < out.row_bytes(); x += kLine) {
          __builtin_prefetch(out.at(0, y, z) + x, 1, 2);
        }
      });
    }
  }

  void write(int64_t part) {
    if (std::exchange(is_written_[part], 1) == 0) {
      for_rows(part, trip_.write_row);
    }
  }

 private:
  template <class Visit>
  void for_rows(int64_t part, const Visit &visit) const {
    const int64_t height = trip_.out.height;
    const int64_t rows = height * trip_.out.depth;
    for (int64_t row = rows * part / count(); row < rows * (part + 1) / count(); ++row) {
      visit(row % height, row / height);
    }
  }

  const Relay::RoundTrip &trip_;
  std::vector<char> is_written_;
};

// False if it is still clear after kLongestWait.
bool await_flag(const std::atomic<bool> &flag) {
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (!flag && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::yield();
  }
  return flag;
}

}  // namespace

bool Relay::suits(const void *host, int64_t bytes) const {
  return is_allowed_ && workers_.count() > 1 && bytes >= kLeastBytes && bytes <= kMostBytes &&
         queue_.is_pageable(host);
}

void *Relay::reserve(Pinned &pinned, int64_t bytes) {
  if (bytes > pinned.bytes) {
    pinned = {queue_.pin(bytes), bytes};
  }
  return pinned.memory.get();
}

void *Relay::try_reserve(Pinned &pinned, int64_t bytes) {
  try {
    return reserve(pinned, bytes);
  } catch (...) {
    return nullptr;  // it only saves time
  }
}

void *Relay::staging_for(const Upload &upload) {
  if (!suits(upload.from, upload.bytes)) {
    return nullptr;
  }
  if (std::exchange(is_sending_, true)) {
    queue_.wait();
  }
  return try_reserve(staging_, upload.bytes);
}

void Relay::upload(const Upload &upload) {
  void *staging = staging_for(upload);
  if (staging == nullptr) {
    queue_.upload(upload.from, upload.to, 0, upload.bytes);
    return;
  }
  StagedUpload staged(queue_, upload, staging);
  lead_threads(workers_, [&](bool leads) { leads ? staged.stage_and_send() : staged.help(); });
}

void Relay::run(const RoundTrip &trip, bool threads_may_wait) {
  OutputParts parts(trip, workers_.count());
  if (void *staging = threads_may_wait ? staging_for(trip.input) : nullptr) {
    StagedUpload staged(queue_, trip.input, staging);
    std::atomic<int64_t> taken = 0;
    std::atomic<bool> has_result = false;
    lead_threads(workers_, [&](bool leads) {
      if (leads) {
        staged.stage_and_send();
        trip.launch();
      } else {
        staged.help();
      }
      int64_t part = taken++;
      if (part < parts.count() && !has_result) {
        parts.prefetch(part);
      }
      if (leads) {
        trip.await_result();
        has_result = true;
      }
      for (; part < parts.count() && await_flag(has_result); part = taken++) {
        parts.write(part);
      }
    });
  } else {
    upload(trip.input);
    trip.launch();
    trip.await_result();
  }
  is_sending_ = false;
  if (!parts.are_written()) {
    workers_.for_each(parts.count(), [&](int64_t part) { parts.write(part); });
  }
}

void Relay::download(const DeviceBuffer &from, void *to, int64_t bytes) {
  void *landed = suits(to, bytes) ? try_landing(bytes) : nullptr;
  queue_.download(from, landed != nullptr ? landed : to, bytes);
  is_sending_ = false;
  if (landed == nullptr) {
    return;
  }
  SharedCopy copy(landed, to, bytes);
  workers_.for_each(workers_.count(), [&](int64_t /*thread*/) {
    while (copy.copy_a_piece()) {
    }
  });
}

}  // namespace gpuimg::gpu
