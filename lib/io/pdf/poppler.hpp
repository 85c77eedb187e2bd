#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <set>

#include "interface/pdf_file.hpp"
#include "io/files/child_process.hpp"
#include "runtime/fork_guard.hpp"

namespace gpuimg {

// What one of Poppler's programs is to do for one page.
struct PopplerTask {
  std::vector<std::string> arguments;  // the program and its options, without the file
  std::vector<PdfView> views;
  View shape;             // of each drawing; without a size for text
  bool is_plain = false;  // text without boxes

  [[nodiscard]] int64_t page() const { return views.front().page; }
  [[nodiscard]] bool draws() const { return shape.width > 0; }
  bool operator==(const PopplerTask &other) const {
    return arguments == other.arguments && views == other.views;
  }
};

// Runs pdftoppm or pdftotext on the pages of one file. A process costs as much as several pages of text, so
// each is also given the pages that will probably be asked for next, as an excerpt on its standard input. It
// works only a little ahead of the reading of its output. Safe to use from many threads.
class Poppler {
 public:
  using Pieces =
      std::vector<std::vector<uint8_t>>;  // for each view: a PNM file, a <page> element or plain text
  // The task that a later page will bring, if any.
  using Forecast = std::function<std::optional<PopplerTask>(int64_t page)>;

  // So many threads will call at once. If more do, that number counts.
  explicit Poppler(int64_t threads = 1) : threads_(threads) {}

  Pieces run(PdfFile &pdf, const Limits &limits, const PopplerTask &task, const Forecast &forecast);

  // Of the file's images that could not be decoded. See take_or_draw_image().
  std::atomic<int64_t> damaged_images = 0;

 private:
  struct Process {
    explicit Process(Child child) : output(std::move(child)) {}

    std::mutex reading;
    ChildOutput output;
    std::list<PopplerTask> tasks;  // not yet read; under Poppler's mutex
    bool is_for_one_page = false;
  };

  std::optional<Pieces> read_up_to(const std::shared_ptr<Process> &process, const PopplerTask &task);

  // These need the mutex.
  std::optional<Pieces> take_early(const PopplerTask &task);
  std::shared_ptr<Process> find(const PopplerTask &task);
  std::shared_ptr<Process> start(PdfFile &pdf, const Limits &limits, const PopplerTask &task,
                                 const Forecast &forecast);
  std::list<PopplerTask> plan(int64_t page_count, const PopplerTask &task, const Forecast &forecast);
  void forget(const std::shared_ptr<Process> &process);

  std::mutex mutex_;
  int64_t threads_;
  std::atomic<int64_t> callers_ = 0;
  int generation_ = fork_generation();
  std::list<std::shared_ptr<Process>> processes_;
  std::list<std::pair<PopplerTask, Pieces>> early_;  // read on the way to a later page
  std::set<int64_t> planned_;                        // pages that are or were in a process
  bool has_planned_ = false;
};

}  // namespace gpuimg
