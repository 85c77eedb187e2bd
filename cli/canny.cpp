#include "command.hpp"
#include "flag_values.hpp"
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
      points_.emplace(points_path);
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

  void find_in_video(Y4mReader &input, const std::string &output, const Report &first_report) {
    options_.progress = [](void *, int64_t, int64_t) -> int32_t { return interrupted() ? 1 : 0; };
    const auto call = [&](const gpuimg_image &in, const gpuimg_image &out, int64_t first,
                          const Report &report) {
      first_frame_ = first;
      report.check(unless_stopped(gpuimg_canny(run_.context(), &in, &out, &options_, report)));
    };
    const auto finish_others = [&] { commit_points(); };
    note_thresholds(first_report, convert_video(run_, input, output, call, finish_others, first_report));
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
  CannyCommand() : Command("canny", "Find edges, exactly as OpenCV does") {
    gpuimg_canny_options_init(&options_, sizeof options_);
    add_example("Find edges, with thresholds chosen from the image", "gpuimg canny photo.jpg edges.png");
    add_example("Blur first, and give the thresholds",
                "gpuimg canny photo.jpg edges.png --sigma 1.4 --low 50 --high 150");
    add_example("Find the edges of a video",
                "ffmpeg -i in.mp4 -f yuv4mpegpipe - | gpuimg canny - - | ffmpeg -i - out.mp4");
    add_threshold_flags();
    add_gradient_flags();
    add_flag("--mask", "FILE", &mask_, "Find edges only where this 8-bit image is not 0");
    add_flag("--points", "FILE", &points_, "Also write sub-pixel edge points, as CSV").excludes = {
        "--out-dir"};
    add_writing_flags();
    add_shared_flags("IN OUT: images, Y4M video, or - for a pipe; with --out-dir any number of inputs");
  }

 private:
  void add_threshold_flags() {
    const auto set_low = [this](const std::string &text) {
      options_.low = parse_numbers("--low", "L", text)[0];
      options_.has_thresholds = 1;
    };
    add_flag("--low", "L", set_low, "Weaker gradients are never edges").needs = {"--high"};
    add_number("--high", "H", options_.high, "Stronger ones always are; by default both are chosen").needs = {
        "--low"};
    add_switch("--quantiles", options_.quantiles, "L and H are shares of each frame's gradients, from 0 to 1")
        .needs = {"--low", "--high"};
  }

  void add_gradient_flags() {
    add_number("--sigma", "S", options_.sigma, "Blur first, by a Gaussian of so many pixels");
    add_choice("--aperture", options_.aperture,
               {{"3", 3}, {"5", 5}, {"7", 7}, {"scharr", GPUIMG_APERTURE_SCHARR}},
               "The gradient filter; by default 3");
    add_switch("--l2", options_.l2, "Measure gradients by Euclidean length, not |gx| + |gy|");
    add_switch("--color", colour_, "Use the strongest channel at each pixel, not grey");
    add_switch("--gradients", options_.gradients, "The input's two channels are gx and gy").excludes = {
        "--sigma", "--aperture", "--color"};
  }

  void work(Run &run) override {
    const FlagImage mask(run.context(), "--mask", mask_, true);
    if (mask.image() != nullptr && mask.image()->depth > 1) {
      wrong_usage(mask_ + " has several pages; --mask takes a single image");
    }
    options_.mask = mask.image();
    const bool reads_grey = !colour_ && options_.gradients == 0;
    std::optional<EdgeFinder> finder;
    const auto apply = [&](gpuimg_reader *reader, gpuimg_writer *writer, gpuimg_report *report) {
      return finder->find_in_pages(reader, writer, report);
    };
    const auto apply_to_video = [&](Y4mReader &input, const std::string &output, const Report &report) {
      if (!reads_grey) {
        wrong_usage(std::string(colour_ ? "--color" : "--gradients") +
                    " does not go with video, of which only the luma is read; leave it out");
      }
      finder->find_in_video(input, output, report);
    };
    run_on_images(run, {.reads_grey = reads_grey,
                        .jpeg_becomes_png = true,  // JPEG would smear a map of edges
                        .extra_inputs = {mask_},
                        .other_outputs = {{"--points", points_}},
                        .start = [&] { finder.emplace(run, options_, points_); },
                        .apply = apply,
                        .finish_others = [&] { finder->commit_points(); },
                        .apply_to_video = apply_to_video});
  }

  gpuimg_canny_options options_{};
  bool colour_ = false;
  std::string mask_;
  std::string points_;
};

}  // namespace

std::unique_ptr<Command> make_canny_command() {
  return std::make_unique<CannyCommand>();
}

}  // namespace cli
