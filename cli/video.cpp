#include "video.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <condition_variable>

#include "flag_values.hpp"
#include "interrupt.hpp"

namespace cli {
namespace {

using Buffer = Owned<gpuimg_buffer, gpuimg_buffer_destroy>;

constexpr int64_t kBlocks = 3;  // one each to read, to work on and to write
constexpr int64_t kBlockBytes = int64_t{32} << 20;
constexpr int64_t kMostBlockFrames = 64;

// The usual 64 KiB would cost many switches between programs for each frame.
void widen_if_pipe([[maybe_unused]] int descriptor) {
#ifdef F_SETPIPE_SZ
  fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#endif
}

// The first id in a list that is not the CPU's, or else that.
std::string first_gpu(const std::string &devices) {
  const size_t start = devices.starts_with("cpu,") ? 4 : 0;
  const std::string id = devices.substr(start, devices.find(',', start) - start);
  return id.empty() || id == "auto" ? "cpu" : id;
}

std::string named_gpu(const Flags &flags) {
  const char *usual = std::getenv("GPUIMG_DEVICE");
  return first_gpu(flags.device.empty() && usual != nullptr ? usual : flags.device);
}

int64_t frames_a_block(const Flags &flags, const VideoFormat &format) {
  const int64_t bytes =
      flags.memory_limit.empty()
          ? kBlockBytes
          : std::min(kBlockBytes, parse_size("--memory-limit", flags.memory_limit) / kBlocks);
  return std::clamp<int64_t>(bytes / (format.luma_bytes() + format.pixels()), 1, kMostBlockFrames);
}

// Near enough for a progress bar; 0 for a pipe.
int64_t expected_frames(int descriptor, const VideoFormat &format) {
  struct stat facts {};
  return fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode)
             ? facts.st_size / (format.luma_bytes() + format.other_samples * format.sample_bytes)
             : 0;
}

// Room for frames that follow each other, so that any run of them can go in one call.
struct Block {
  std::string device;  // what it is pinned for
  Buffer memory;       // all the luma planes, then all the results
  std::array<std::string, kMostBlockFrames> frame_lines;
};

// Frames go round a ring of blocks, and through three stages, each on a thread of its own. A stage takes
// whatever the one before has finished, so none waits for a block to fill.
class Pipeline {
 public:
  Pipeline(Run &run, Y4mReader &input, VideoFormat format, Output &output)
      : run_(run),
        context_(run.context()),
        input_(input),
        output_(output),
        format_(std::move(format)),
        block_frames_(frames_a_block(run.flags(), format_)),
        device_(named_gpu(run.flags())) {}

  int64_t run(const FrameCall &call, const Report &report) {
    IoThread reading([&] { perform(read_, [&] { read_frames(); }); });
    IoThread writing([&] { perform(written_, [&] { write_frames(); }); });
    try {
      perform(computed_, [&] { compute_frames(call, report); });
    } catch (...) {
      writing.finish();
      throw;
    }
    writing.finish();
    reading.finish();
    return written_.frames;
  }

 private:
  struct Stage {
    int64_t frames = 0;
    bool has_ended = false;
  };

  template <class Change>
  void announce(Change change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  template <class Condition>
  std::unique_lock<std::mutex> lock_when(Condition condition) {
    std::unique_lock lock(mutex_);
    do {
      stop_if_interrupted();
    } while (!changed_.wait_for(lock, kInterruptPoll, condition));
    return lock;
  }

  void perform(Stage &stage, const std::function<void()> &work) {
    try {
      work();
    } catch (...) {
      announce([&] { stage.has_ended = true; });
      throw;
    }
    announce([&] { stage.has_ended = true; });
  }

  // How many frames from `first` on `stage` has finished; 0 once no more will come, or none can be written.
  int64_t wait_for_frames(const Stage &stage, int64_t first) {
    const auto lock =
        lock_when([&] { return stage.frames > first || stage.has_ended || written_.has_ended; });
    return written_.has_ended ? 0 : stage.frames - first;
  }

  Block &block_of(int64_t frame) { return blocks_[frame / block_frames_ % kBlocks]; }
  std::string &line_of(int64_t frame) { return block_of(frame).frame_lines[frame % block_frames_]; }
  char *memory_of(int64_t frame) {
    return static_cast<char *>(gpuimg_buffer_data(block_of(frame).memory.get()));
  }
  char *luma_of(int64_t frame) { return memory_of(frame) + frame % block_frames_ * format_.luma_bytes(); }
  char *result_of(int64_t frame) {
    return memory_of(frame) + block_frames_ * format_.luma_bytes() + frame % block_frames_ * format_.pixels();
  }

  Buffer allocate(const std::string &device) {
    const int64_t bytes = block_frames_ * (format_.luma_bytes() + format_.pixels());
    const Report report;
    gpuimg_buffer *buffer = nullptr;
    gpuimg_status status = gpuimg_buffer_create(context_, device.c_str(), bytes, &buffer, report);
    // A failure to pin is ignored, since pinning only adds speed. A broken device is reported by the next
    // call.
    if (status != GPUIMG_OK && device != "cpu") {
      status = gpuimg_buffer_create(context_, "cpu", bytes, &buffer, report);
    }
    report.check(status);
    return Buffer(buffer);
  }

  // Waits until the block's earlier frames are written.
  void claim_block(int64_t first) {
    auto lock = lock_when([&] { return written_.frames >= first - (kBlocks - 1) * block_frames_; });
    const std::string device = device_;
    lock.unlock();
    if (Block &block = block_of(first); block.device != device) {
      block.memory.reset();
      block.memory = allocate(device);
      block.device = device;
    }
  }

  void read_frames() {
    for (int64_t frame = 0;; ++frame) {
      if (frame % block_frames_ == 0) {
        claim_block(frame);
      }
      std::optional<std::string> line = input_.read_frame(luma_of(frame));
      if (!line) {
        return;
      }
      line_of(frame) = std::move(*line);
      announce([&] { ++read_.frames; });
    }
  }

  gpuimg_image describe(char *data, int32_t type, int64_t count) const {
    gpuimg_image image;
    gpuimg_image_init(&image, sizeof image, data, type, format_.width, format_.height, 1);
    image.depth = count;
    return image;
  }

  void compute_frames(const FrameCall &call, const Report &first_report) {
    const int32_t type = format_.sample_bytes == 1 ? GPUIMG_U8 : GPUIMG_U16;
    const int64_t expected = expected_frames(input_.descriptor(), format_);
    const Report later_report;
    for (int64_t first = 0, count = 0; (count = wait_for_frames(read_, first)) > 0; first += count) {
      count = std::min(count, block_frames_ - first % block_frames_);
      const Report &report = first == 0 ? first_report : later_report;
      call(describe(luma_of(first), type, count), describe(result_of(first), GPUIMG_U8, count), first,
           report);
      announce([&] {
        computed_.frames += count;
        // Pinning wakes a GPU, so under "auto" it waits until one has run.
        device_ = device_ == "cpu" ? first_gpu(gpuimg_report_device(report)) : device_;
      });
      run_.note_frames(report, count);
      if (expected > 0) {
        Run::on_progress(&run_, first + count, expected);
      }
    }
  }

  void write_frames() {
    output_.write(grey_y4m_header(format_));
    for (int64_t frame = 0; wait_for_frames(computed_, frame) > 0; ++frame) {
      output_.write(line_of(frame));
      output_.write({result_of(frame), static_cast<size_t>(format_.pixels())});
      announce([&] { ++written_.frames; });
    }
  }

  Run &run_;
  gpuimg_context *context_;
  Y4mReader &input_;
  Output &output_;
  VideoFormat format_;
  int64_t block_frames_;
  std::array<Block, kBlocks> blocks_;

  std::mutex mutex_;  // for all below
  std::condition_variable changed_;
  std::string device_;  // to pin blocks for
  Stage read_;
  Stage computed_;
  Stage written_;
};

}  // namespace

bool has_video_extension(const std::filesystem::path &path) {
  return lower_extension(path) == ".y4m";
}

bool names_video_output(const std::string &path) {
  std::error_code ignored;
  return path == "-" || has_video_extension(path) ||
         (!std::filesystem::path(path).has_extension() &&
          (path.starts_with("/dev/") || std::filesystem::is_other(path, ignored)));
}

int64_t convert_video(Run &run, Y4mReader &input, const std::string &path, const FrameCall &call,
                      const std::function<void()> &finish_others, const Report &report) {
  if (!names_video_output(path)) {
    wrong_usage(path + ": video is written as Y4M; name a .y4m file, or - for standard output");
  }
  std::optional<Output> output;
  VideoFormat format;
  IoThread([&] {
    output.emplace(path);
    if (isatty(output->stream()) != 0) {
      wrong_usage(output->name() + " is a terminal, which cannot show Y4M; name a .y4m file, or add a pipe");
    }
    widen_if_pipe(input.descriptor());
    widen_if_pipe(output->stream());
    format = input.read_header();
  }).finish();
  if (const int64_t limit = run.flags().pixel_limit; limit > 0 && format.pixels() > limit) {
    throw Failure(GPUIMG_ERROR_LIMIT, input.name() + ": a frame has " + std::to_string(format.pixels()) +
                                          " pixels, but the pixel limit is " + std::to_string(limit));
  }
  const int64_t frames = Pipeline(run, input, format, *output).run(call, report);
  stop_if_interrupted();
  finish_others();
  output->commit();
  return frames;
}

}  // namespace cli
