#include "ocr/line_batches.hpp"

#include <algorithm>
#include <array>

namespace gpuimg {
namespace {

using Lines = LineQueue::Lines;

// The CPU sorts this many lines at a time, so that those of a group are about equally long.
constexpr int64_t kSortedLines = int64_t{4} * LineBatch::kCpuGroup;
// Of pages that wait for a full batch. More of them cost more in fresh memory than a full batch saves.
constexpr int64_t kWaitingBytesAThread = int64_t{4} << 20;
// About as many as a large card works on at once.
constexpr int64_t kCardLines = 2048;
constexpr int64_t kCardSteps = int64_t{1} << 20;
constexpr int64_t kIntegratedSteps = int64_t{1} << 17;
// One batch is copied while another is computed.
constexpr int kBatchesOnAGpu = 2;

}  // namespace

LineBatches::LineBatches(Context &context, int64_t window, Receiver receive, Report &report)
    : context_(context), window_(window), receive_(std::move(receive)), report_(report) {}

Workers::Job LineBatches::open(const Workload &workload, const std::string &device,
                               std::function<void()> when_open) {
  return [this, workload, device, when_open = std::move(when_open)]() -> Workers::Delivery {
    placement_.emplace(context_, workload, CallSettings{device}, View{}, report_);
    return [this, devices = placement_->open_devices(), when_open] {
      devices_ = devices;
      running_.resize(devices.size());
      when_open();
    };
  };
}

void LineBatches::add(int64_t page, PageWork &work) {
  for (WantedLine &line : work.wanted) {
    const bool is_last = &line == &work.wanted.back() || (&line)[1].network != line.network;
    queues_[line.network->id].add({page, &work, &line, is_last ? work.held_bytes : 0});
  }
}

// Hold a partial batch while other pages may still add lines. The page that has waited longest goes first.
LineQueue *LineBatches::due_queue(const LineQueue::Size &full, bool more_can_come) {
  LineQueue *due = nullptr;
  for (auto &[id, queue] : queues_) {
    if (queue.size().lines > 0 && (queue.size().reaches(full) || !more_can_come) &&
        (due == nullptr || queue.oldest_page() < due->oldest_page())) {
      due = &queue;
    }
  }
  return due;
}

Workers::Job LineBatches::feed_gpu(const Outlook &outlook) {
  for (size_t device = 0; device < devices_.size(); ++device) {
    if (devices_[device]->backend == "cpu" || running_[device] == kBatchesOnAGpu) {
      continue;
    }
    const bool is_card = devices_[device]->is_gpu && !devices_[device]->shares_host_memory;
    const LineQueue::Size full{kCardLines, is_card ? kCardSteps : kIntegratedSteps, window_ / kBatchesOnAGpu};
    // Beside other devices, a GPU that waited for a full batch might never get one.
    if (LineQueue *queue =
            due_queue({devices_.size() > 1 ? kSortedLines : full.lines, full.steps, full.page_bytes},
                      outlook.pages_can_start || (running_[device] > 0 && outlook.pages_are_at_work))) {
      return read({device, queue->take(full)});
    }
  }
  return {};
}

Workers::Job LineBatches::feed_cpu(const Outlook &outlook) {
  const auto cpu = std::find_if(devices_.begin(), devices_.end(),
                                [](const DeviceInfo *device) { return device->backend == "cpu"; });
  const LineQueue::Size full{kSortedLines, kCardSteps,
                             std::min(window_ / 4, context_.workers().count() * kWaitingBytesAThread)};
  if (LineQueue *queue =
          sealed_.empty() && cpu != devices_.end() ? due_queue(full, outlook.pages_can_start) : nullptr) {
    constexpr int64_t kSmallestGroup = 6;
    const Lines lines = queue->take(full);
    const int64_t count = std::ssize(lines);
    // The last lines are spread over the threads.
    const int64_t size =
        outlook.pages_can_start
            ? LineBatch::kCpuGroup
            : std::clamp<int64_t>(round_up(divide_up(count, context_.workers().count()), kSmallestGroup),
                                  kSmallestGroup, LineBatch::kCpuGroup);
    for (int64_t first = 0; first < count; first += size) {
      sealed_.push_back({static_cast<size_t>(cpu - devices_.begin()),
                         {lines.begin() + first, lines.begin() + std::min(first + size, count)}});
    }
  }
  if (sealed_.empty()) {
    return {};
  }
  Workers::Job job = read(std::move(sealed_.front()));
  sealed_.pop_front();
  return job;
}

Workers::Job LineBatches::read(Batch batch) {
  ++running_[batch.device];
  return [this, batch = std::move(batch)]() -> Workers::Delivery {
    Failures failures;
    const double ms = read_lines(batch.device, batch.lines, failures);
    return [this, batch, failures, ms] {
      --running_[batch.device];
      network_ms_ += ms;
      for (const LineQueue::Entry &entry : batch.lines) {
        ++lines_read_;
        steps_read_ += entry.line->strip.steps;
      }
      receive_(batch.lines, failures);
    };
  };
}

// Lines that do not fit on the device are split by their pages; a page that does not fit alone fails.
double LineBatches::read_lines(size_t device, const Lines &lines, Failures &failures) {
  try {
    const LineBatch batch = batch_of(lines);
    const auto memory = std::make_shared<Buffer>();
    auto *steps = memory->reserve<Step>(batch.steps());
    double ms = 0;
    placement_->run_share(device, std::ssize(lines),
                          [&](Device &reader) { ms = reader.read_lines(batch, steps); });
    for (size_t i = 0; i < lines.size(); ++i) {
      lines[i].line->steps = {memory, steps + batch.strips[i].first_step};
    }
    return ms;
  } catch (...) {
    const Failure failure = current_failure();
    if (failure.status != GPUIMG_ERROR_MEMORY && failure.status != GPUIMG_ERROR_LIMIT) {
      throw;
    }
    const auto [least, most] = std::minmax_element(
        lines.begin(), lines.end(), [](const auto &a, const auto &b) { return a.page < b.page; });
    if (least->page == most->page) {
      failures[least->page] = failure;
      return 0;
    }
    std::array<Lines, 2> halves;
    for (const LineQueue::Entry &entry : lines) {
      halves.at(entry.page <= (least->page + most->page) / 2 ? 0 : 1).push_back(entry);
    }
    return read_lines(device, halves[0], failures) + read_lines(device, halves[1], failures);
  }
}

void LineBatches::finish_report(double ms) {
  if (placement_) {
    placement_->finish_shares(ms, "line");
  }
  report_.numbers["network_ms"] = network_ms_;
  report_.numbers["lines"] = static_cast<double>(lines_read_);
  report_.numbers["steps"] = static_cast<double>(steps_read_);
}

}  // namespace gpuimg
