#include "command.hpp"
#include "image_batch.hpp"
#include "points_file.hpp"
#include "video.hpp"

namespace cli {
namespace {

// The library's calls for one run, and where their progress, points and choices go.
class EdgeFinder {
 public:
  EdgeFinder(Run &run, const gpuimg_canny_options &options, const std::string &points_path)
      : run_(run), options_(options) {
    options_.user_data = this;
    if (!points_path.empty()) {
      points_.emplace(output_path(points_path));
      options_.on_points = on_points;
    }
  }

  gpuimg_status find_in_pages(gpuimg_reader *reader, gpuimg_writer *writer, gpuimg_report *report) {
    options_.progress = [](void *self, int64_t done, int64_t total) {
      return Run::on_progress(&static_cast<EdgeFinder *>(self)->run_, done, total);
    };
    const gpuimg_status status =
        unless_stopped(gpuimg_canny_file(run_.context(), reader, writer, &options_, report));
    if (status == GPUIMG_OK) {
      note_thresholds(report, gpuimg_reader_page_count(reader));
    }
    return status;
  }

  void find_in_video(const Task &task, const Report &first_report) {
    options_.progress = [](void *, int64_t, int64_t) -> int32_t { return interrupted() ? 1 : 0; };
    const auto call = [&](const gpuimg_image &in, const gpuimg_image &out, int64_t first,
                          const Report &report) {
      first_frame_ = first;
      report.check(unless_stopped(gpuimg_canny(run_.context(), &in, &out, &options_, report)));
    };
    note_thresholds(first_report, convert_video(
                                      run_, task, call, [&] { commit_points(); }, first_report));
  }

  void commit_points() {
    if (points_) {
      points_->commit();
    }
  }

 private:
  static int32_t on_points(void *user_data, int64_t frame, const gpuimg_edge_point *points, size_t count) {
    auto &self = *static_cast<EdgeFinder *>(user_data);
    try {
      self.points_->add(self.first_frame_ + frame, {points, count});
      return 0;
    } catch (...) {
      self.stop_cause_ = std::current_exception();
      return 1;
    }
  }

  [[nodiscard]] gpuimg_status unless_stopped(gpuimg_status status) const {
    if (stop_cause_) {
      std::rethrow_exception(stop_cause_);
    }
    return status;
  }

  void note_thresholds(const gpuimg_report *report, int64_t frames) {
    if (frames == 0 || (options_.has_thresholds != 0 && options_.quantiles == 0)) {
      return;
    }
    std::string text = frames > 1 ? "thresholds for each frame, for the first" : "";
    for (const char *key : {"low", "high"}) {
      double threshold = 0;
      gpuimg_report_number(report, key, &threshold);
      text.append(text.empty() ? "--" : " --").append(key).append(" ");
      append_number(text, threshold);
    }
    run_.note_choice({.flags = text});
  }

  Run &run_;
  gpuimg_canny_options options_;
  std::optional<PointsFile> points_;
  int64_t first_frame_ = 0;  // of the call under way
  std::exception_ptr stop_cause_;
};

class CannyCommand : public Command {
 public:
  explicit CannyCommand(CLI::App &program) : Command(program, "canny", "Find edges, exactly as OpenCV does") {
    gpuimg_canny_options_init(&options_, sizeof options_);
    add_threshold_flags();
    add_gradient_flags();
    app_.add_option("--mask", mask_, "Find edges only where this 8-bit image is not 0")->type_name("FILE");
    CLI::Option *points = app_.add_option("--points", points_, "Also write sub-pixel edge points, as CSV");
    add_writing_flags();
    add_shared_flags(
        "IN OUT: images, Y4M video, or - for a pipe of Y4M; with --out-dir any number of inputs");
    points->type_name("FILE")->excludes("--out-dir");
  }

 private:
  void add_threshold_flags() {
    CLI::Option *low =
        app_.add_option("--low", options_.low, "Weaker gradients are never edges")->type_name("L");
    CLI::Option *high =
        app_.add_option("--high", options_.high, "Stronger ones always are; by default both are chosen")
            ->type_name("H");
    low->needs(high);
    high->needs(low);
    app_.add_flag("--quantiles", quantiles_, "L and H are shares of each frame's gradients, from 0 to 1")
        ->needs(low, high);
  }

  void add_gradient_flags() {
    app_.add_option("--sigma", options_.sigma, "Blur first, by a Gaussian of so many pixels")->type_name("S");
    add_choice("--aperture", options_.aperture,
               {{"3", 3}, {"5", 5}, {"7", 7}, {"scharr", GPUIMG_APERTURE_SCHARR}},
               "The gradient filter; by default 3");
    app_.add_flag("--l2", l2_, "Measure gradients by Euclidean length, not |gx| + |gy|");
    app_.add_flag("--color", colour_, "Use the strongest channel at each pixel, not grey");
    app_.add_flag("--gradients", gradients_, "The input's two channels are gx and gy")
        ->excludes("--sigma", "--aperture", "--color");
  }

  [[nodiscard]] gpuimg_canny_options given_options() const {
    gpuimg_canny_options options = options_;
    if (app_.count("--low") > 0) {
      // CLI11 rounds twice, by way of long double, and so can miss a threshold that was printed exactly.
      options.low = std::strtod(app_["--low"]->results().front().c_str(), nullptr);
      options.high = std::strtod(app_["--high"]->results().front().c_str(), nullptr);
      options.has_thresholds = 1;
    }
    options.l2 = l2_ ? 1 : 0;
    options.quantiles = quantiles_ ? 1 : 0;
    options.gradients = gradients_ ? 1 : 0;
    return options;
  }

  void work(Run &run) override {
    if (!points_.empty()) {
      check_second_output(run.flags(), "--points", points_, mask_);
    }
    gpuimg_canny_options options = given_options();
    gpuimg_image mask{};
    const Reader mask_owner =
        mask_.empty() ? Reader() : read_single_image(run.context(), "--mask", mask_, true, mask);
    options.mask = mask_owner ? &mask : nullptr;
    EdgeFinder finder(run, options, points_);
    const auto apply_to_video = [&](const Task &task, const Report &report) {
      if (colour_ || gradients_) {
        wrong_usage(std::string(colour_ ? "--color" : "--gradients") +
                    " does not go with video, of which only the luma is read; leave it out");
      }
      finder.find_in_video(task, report);
    };
    // JPEG would smear a map of edges.
    run_on_images(run, {.reads_grey = !colour_ && !gradients_,
                        .jpeg_becomes_png = true,
                        .apply = std::bind_front(&EdgeFinder::find_in_pages, &finder),
                        .finish_others = [&] { finder.commit_points(); },
                        .apply_to_video = apply_to_video});
  }

  gpuimg_canny_options options_{};
  bool quantiles_ = false;
  bool l2_ = false;
  bool colour_ = false;
  bool gradients_ = false;
  std::string mask_;
  std::string points_;
};

}  // namespace

std::unique_ptr<Command> make_canny_command(CLI::App &program) {
  return std::make_unique<CannyCommand>(program);
}

}  // namespace cli
