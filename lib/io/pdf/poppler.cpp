#include "io/pdf/poppler.hpp"

#include <utility>
#include "core/header_text.hpp"
#include "io/pdf/object_writer.hpp"

namespace gpuimg {
namespace {

// In plain text a form feed ends a page, but a font may also give one for a glyph. So each page is followed
// by a page with only this word.
constexpr std::string_view kFeedAndEndMark = "\fEndOfPage7c1e94b0d35f";

// pdftoppm writes "P5\nWIDTH HEIGHT\n255\n", or P6 for colour, and then the samples.
size_t size_of_drawing(std::string_view bytes) {
  constexpr size_t kLongestHeader = 32;
  constexpr std::string_view kEnd = "\n255\n";
  const size_t end = bytes.substr(0, kLongestHeader).find(kEnd, 3);
  if (end == bytes.npos || !bytes.starts_with('P')) {
    return 0;
  }
  const std::vector<int64_t> sides = leading_counts(bytes.substr(3, end - 3));
  return end + kEnd.size() + static_cast<size_t>(product_of(sides)) * (bytes[1] == '6' ? 3 : 1);
}

std::vector<uint8_t> read_text(ChildOutput &output, bool is_plain) {
  constexpr int64_t kMostBytes = int64_t{32} << 20;
  const std::string_view end = is_plain ? kFeedAndEndMark : "</page>";
  const auto size = [&](std::string_view bytes) -> size_t {
    const size_t found = bytes.find(end);
    return found == bytes.npos ? 0 : found + end.size();
  };
  std::vector<uint8_t> text = output.next(size, kMostBytes);
  text.resize(text.size() - (is_plain ? end.size() : 0));
  return text;
}

Poppler::Pieces read_pieces(ChildOutput &output, const PopplerTask &task) {
  constexpr int64_t kHeaderBytes = 4096;
  const View &shape = task.shape;
  // Poppler may round a side the other way.
  const int64_t most = (shape.width + 1) * (shape.height + 1) * shape.channels + kHeaderBytes;
  Poppler::Pieces pieces;
  while (pieces.size() < task.views.size()) {
    pieces.push_back(task.draws() ? output.next(size_of_drawing, most) : read_text(output, task.is_plain));
  }
  return pieces;
}

// The text of a page that shows the end mark.
std::string end_mark_page(PdfObjects &objects, int64_t tree) {
  const std::string content = join("BT/F 10 Tf 10 10 Td(", kFeedAndEndMark.substr(1), ")Tj ET");
  return join("<</Type/Page/Parent ", tree, " 0 R/MediaBox[0 0 300 30]/Resources<</Font<</F ",
              objects.add("<</Type/Font/Subtype/Type1/BaseFont/Courier>>"), " 0 R>>>>/Contents ",
              objects.add_stream("", std::vector<uint8_t>(content.begin(), content.end())), " 0 R>>");
}

// Drops the tasks that no longer fit in it.
std::string write_excerpt(PdfFile &pdf, std::list<PopplerTask> &tasks, const Limits &limits) {
  constexpr int64_t kUsualBytes = int64_t{16} << 20;
  const int64_t enough = limits.memory > 0 ? std::min(kUsualBytes, limits.memory / 16) : kUsualBytes;
  std::string bytes;
  const auto append = [](void *target, const void *more, size_t count) -> int32_t {
    static_cast<std::string *>(target)->append(static_cast<const char *>(more), count);
    return 0;
  };
  PdfObjects objects({.write = append, .user_data = &bytes});
  const int64_t tree = objects.reserve();
  const std::unique_ptr<PdfExcerpt> excerpt = pdf.start_excerpt(objects, tree);
  const std::string end_mark = tasks.front().is_plain ? end_mark_page(objects, tree) : "";
  std::string kids;
  int64_t count = 0;
  auto task = tasks.begin();
  for (; task != tasks.end() && (count == 0 || objects.size() < enough); ++task) {
    for (const PdfView &view : task->views) {
      kids += join(excerpt->add_view(view), " 0 R\n");
      ++count;
      if (task->is_plain) {
        kids += join(objects.add(end_mark), " 0 R\n");
        ++count;
      }
    }
  }
  tasks.erase(task, tasks.end());
  objects.finish_document(tree, kids, count, {.catalog = excerpt->finish()});
  return bytes;
}

// A page that cannot be examined will fail when its own turn comes.
std::optional<PopplerTask> foresee(const Poppler::Forecast &forecast, int64_t page) {
  try {
    return forecast(page);
  } catch (...) {
    return std::nullopt;
  }
}

bool is_about_the_page(const Failure &failure) {
  return failure.status == GPUIMG_ERROR_FORMAT || failure.status == GPUIMG_ERROR_LIMIT;
}

}  // namespace

Poppler::Pieces Poppler::run(PdfFile &pdf, const Limits &limits, const PopplerTask &task,
                             const Forecast &forecast) {
  ++callers_;
  const std::unique_ptr<Poppler, void (*)(Poppler *)> leave(this, [](Poppler *self) { --self->callers_; });
  for (bool is_alone = false;;) {
    std::shared_ptr<Process> process;
    try {
      std::unique_lock lock(mutex_);
      threads_ = std::max<int64_t>(threads_, callers_);
      if (std::exchange(generation_, fork_generation()) != fork_generation()) {
        processes_.clear();  // they are the parent's
        planned_.clear();
      }
      if (std::optional<Pieces> pieces = take_early(task)) {
        return std::move(*pieces);
      }
      process = is_alone ? nullptr : find(task);
      process = process ? process : start(pdf, limits, task, is_alone ? nullptr : forecast);
      lock.unlock();
      if (std::optional<Pieces> pieces = read_up_to(process, task)) {
        return std::move(*pieces);
      }
    } catch (...) {
      // Another page of the process may be to blame, so this one gets a process of its own.
      if (!is_about_the_page(current_failure()) || (process && process->is_for_one_page) ||
          std::exchange(is_alone, true)) {
        throw;
      }
    }
  }
}

// Nothing if the process has failed for another caller.
std::optional<Poppler::Pieces> Poppler::read_up_to(const std::shared_ptr<Process> &process,
                                                   const PopplerTask &task) {
  const std::lock_guard reading(process->reading);
  std::unique_lock lock(mutex_);
  std::list<PopplerTask> &tasks = process->tasks;
  while (std::find(tasks.begin(), tasks.end(), task) != tasks.end()) {
    lock.unlock();
    Pieces pieces;
    try {
      pieces = read_pieces(process->output, tasks.front());
    } catch (...) {
      lock.lock();
      forget(process);
      tasks.clear();
      throw;
    }
    lock.lock();
    PopplerTask done = std::move(tasks.front());
    tasks.pop_front();
    if (tasks.empty()) {
      forget(process);
    }
    if (done == task) {
      return pieces;
    }
    early_.emplace_back(std::move(done), std::move(pieces));
    if (std::ssize(early_) > 2 * threads_) {
      early_.pop_front();
    }
  }
  return take_early(task);
}

std::optional<Poppler::Pieces> Poppler::take_early(const PopplerTask &task) {
  const auto found =
      std::find_if(early_.begin(), early_.end(), [&](const auto &each) { return each.first == task; });
  if (found == early_.end()) {
    return std::nullopt;
  }
  Pieces pieces = std::move(found->second);
  early_.erase(found);
  return pieces;
}

// A caller who jumps far ahead in a drawing process is served sooner by a new one.
std::shared_ptr<Poppler::Process> Poppler::find(const PopplerTask &task) {
  for (const std::shared_ptr<Process> &process : processes_) {
    const std::list<PopplerTask> &tasks = process->tasks;
    const auto found = std::find(tasks.begin(), tasks.end(), task);
    if (found != tasks.end() && (!task.draws() || std::distance(tasks.begin(), found) <= 2 * threads_)) {
      return process;
    }
  }
  return nullptr;
}

// Text is quick enough for one process. Drawing is dealt out in turn, so that all threads' processes work at
// the same time.
std::list<PopplerTask> Poppler::plan(int64_t page_count, const PopplerTask &task, const Forecast &forecast) {
  constexpr int64_t kFarthest = 512;  // pages ahead
  constexpr int64_t kFewestPagesEach = 4;
  const int64_t stride = task.draws() ? std::clamp<int64_t>(page_count / kFewestPagesEach, 1, threads_) : 1;
  if (planned_.contains(task.page()) && processes_.empty() && forecast) {
    planned_.clear();  // the caller goes through the pages again
  }
  std::list<PopplerTask> tasks = {task};
  // The first thread to ask need not be the one with the first page.
  const bool looks_back = !std::exchange(has_planned_, true) && !task.draws();
  const int64_t begin = looks_back ? std::max<int64_t>(task.page() - 2 * threads_, 0) : task.page();
  const int64_t end = forecast ? std::min(page_count, task.page() + kFarthest) : 0;
  for (int64_t page = begin, alike = 0; page < end; ++page) {
    std::optional<PopplerTask> next = page != task.page() ? foresee(forecast, page) : std::nullopt;
    if (next && next->arguments == task.arguments && ++alike % stride == 0 && !planned_.contains(page)) {
      tasks.push_back(std::move(*next));
    }
  }
  return tasks;
}

std::shared_ptr<Poppler::Process> Poppler::start(PdfFile &pdf, const Limits &limits, const PopplerTask &task,
                                                 const Forecast &forecast) {
  std::list<PopplerTask> tasks = plan(pdf.page_count(), task, forecast);
  Child child{.arguments = task.arguments,
              .input = write_excerpt(pdf, tasks, limits),
              .seconds = limits.child_seconds,
              .if_missing = join("the page is not a plain scan, and ", task.arguments[0],
                                 task.draws() ? ", which draws such pages," : ", which takes their text,",
                                 " is not installed; install poppler-utils (poppler in Homebrew)")};
  child.arguments.insert(child.arguments.end(), task.draws() ? 1 : 2, "-");
  auto process = std::make_shared<Process>(std::move(child));
  for (const PopplerTask &each : tasks) {
    planned_.insert(each.page());
  }
  process->is_for_one_page = tasks.size() == 1;
  process->tasks = std::move(tasks);
  processes_.push_back(process);
  if (std::ssize(processes_) > 4 * threads_) {
    forget(std::shared_ptr(processes_.front()));
  }
  return process;
}

// The process ends when no caller is reading from it.
void Poppler::forget(const std::shared_ptr<Process> &process) {
  for (const PopplerTask &task : process->tasks) {
    planned_.erase(task.page());
  }
  processes_.remove(process);
}

}  // namespace gpuimg
