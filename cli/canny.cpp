#include <iomanip>
#include <sstream>

#include "command.hpp"
#include "image_batch.hpp"

namespace cli {
namespace {

std::string chosen_thresholds(const gpuimg_report *report) {
  double low = 0;
  double high = 0;
  gpuimg_report_number(report, "low", &low);
  gpuimg_report_number(report, "high", &high);
  std::ostringstream text;
  text << std::setprecision(10) << "--low " << low << " --high " << high;
  return text.str();
}

class CannyCommand : public Command {
 public:
  explicit CannyCommand(CLI::App &program) : Command(program, "canny", "Find edges, exactly as OpenCV does") {
    gpuimg_canny_options_init(&options_, sizeof options_);
    CLI::Option *low =
        app_.add_option("--low", options_.low, "Weaker gradients are never edges")->type_name("L");
    CLI::Option *high =
        app_.add_option("--high", options_.high, "Stronger ones always are; by default both are chosen")
            ->type_name("H");
    low->needs(high);
    high->needs(low);
    add_choice("--aperture", options_.aperture,
               {{"3", 3}, {"5", 5}, {"7", 7}, {"scharr", GPUIMG_APERTURE_SCHARR}},
               "The gradient filter; by default 3");
    app_.add_flag("--l2", l2_, "Measure gradients by Euclidean length, not |gx| + |gy|");
    app_.add_flag("--color", colour_, "Use the strongest channel at each pixel, not grey");
    add_shared_flags("IN OUT, or with --out-dir any number of inputs");
  }

 private:
  void work(Run &run) override {
    options_.has_thresholds = app_.count("--low") > 0 ? 1 : 0;
    options_.l2 = l2_ ? 1 : 0;
    options_.progress = Run::on_progress;
    options_.user_data = &run;
    const auto apply = [&](gpuimg_reader *reader, gpuimg_writer *writer, gpuimg_report *report) {
      const gpuimg_status status = gpuimg_canny_file(run.context(), reader, writer, &options_, report);
      if (status == GPUIMG_OK && options_.has_thresholds == 0) {
        run.note_choice(chosen_thresholds(report));
      }
      return status;
    };
    // JPEG would smear a map of edges.
    run_on_images(run, {.reads_grey = !colour_, .jpeg_becomes_png = true, .apply = apply});
  }

  gpuimg_canny_options options_{};
  bool l2_ = false;
  bool colour_ = false;
};

}  // namespace

std::unique_ptr<Command> make_canny_command(CLI::App &program) {
  return std::make_unique<CannyCommand>(program);
}

}  // namespace cli
