#include <algorithm>
#include <cmath>
#include <map>

#include "command.hpp"
#include "flag_values.hpp"
#include "image_batch.hpp"
#include "image_output.hpp"
#include "number_text.hpp"

namespace cli {
namespace {

constexpr const char *kGaborForm = "LEVEL,SIGMA_X,SIGMA_Y,DEGREES";
constexpr const char *kWavyGaborForm = "LEVEL,SIGMA_X,SIGMA_Y,DEGREES,LAMBDA,PHI";
constexpr const char *kGabor3Form = "LEVEL,SX,SY,SZ,RX,RY,RZ";
constexpr const char *kAlongForm = "x|y|z|DEGREES";
constexpr const char *kRangeForm = "MIN,MAX";
constexpr const char *kSpacingForm = "X,Y,Z";

std::string with_default(std::string help, double value) {
  append_number(help.append("; by default "), value);
  return help;
}

class DenoiseCommand : public Command {
 public:
  DenoiseCommand() : Command("denoise", "Remove stripes") {
    gpuimg_denoise_options_init(&options_, sizeof options_);
    add_example("Find stripes and remove them", "gpuimg denoise stack.tif clean.tif");
    add_example("Remove horizontal shadows, and draw what changed",
                "gpuimg denoise stack.tif clean.tif --kind shadows --along x --preview check.png");
    add_example("Clean every image in a folder", "gpuimg denoise raw/ --out-dir clean");
    add_automatic_flags();
    add_noise_flags();
    add_model_flags();
    add_solver_flags();
    add_output_flags();
    add_shared_flags("IN OUT, where - is a pipe; with --out-dir any number of inputs");
  }

 private:
  void add_automatic_flags() {
    start_group("The stripes (found in the image if no flag describes them)");
    add_choice("--kind", options_.kind,
               {{"lines", GPUIMG_FILTER_LINES},
                {"shadows", GPUIMG_FILTER_SHADOWS},
                {"streaks", GPUIMG_FILTER_STREAKS}},
               "Each line's gain and offset, stripes that only darken, or any others");
    add_flag("--along", kAlongForm, &along_, "There are stripes, and they run this way; y is vertical");
  }

  void add_noise_flags() {
    start_group("The noise, given exactly");
    add_flag("--treat", "TEXT", &treatments_, "A treatment, as a run's closing line gives it; repeatable");
    add_flag("--gabor", std::string(kGaborForm).append("[,LAMBDA,PHI]"), &gabors_,
             "A pattern of stripes, such as 10,0.5,100,0 for vertical ones; repeatable");
    add_flag("--gabor3", kGabor3Form, &gabors3_, "A pattern through the slices of a volume; repeatable");
    add_flag("--dirac", "LEVEL", &dirac_, "White noise");
    add_flag("--psi", "FILE", &psi_, "An image of the pattern, used as given").excludes = {
        "--treat", "--gabor", "--gabor3", "--dirac"};
    add_flag("--noise-sample", "FILE", &sample_, "An image of the noise alone, in the input's units")
        .excludes = {"--treat", "--gabor", "--gabor3", "--dirac", "--psi"};
  }

  void add_model_flags() {
    start_group("The model");
    add_switch("--log", options_.noise_kind, "The stripes multiply the image: solve on its logarithm",
               GPUIMG_NOISE_MULTIPLICATIVE);
    add_switch("--no-log", options_.noise_kind, "The stripes add to the image", GPUIMG_NOISE_ADDITIVE)
        .excludes = {"--log"};
    add_switch("--volume", options_.volume, "Solve all slices together, in 3-D");
    add_flag("--spacing", kSpacingForm, &spacing_,
             "The size of a voxel, by default the file's; implies --volume");
  }

  void add_solver_flags() {
    start_group("The solver");
    add_flag("--iterations", "N", &options_.iterations,
             with_default("How many steps to take", options_.iterations));
    add_number("--tolerance", "T", options_.tolerance,
               "Stop each slice once a step changes it by less than this share of the range");
    add_number("--beta", "B", options_.beta, with_default("The ADMM penalty", options_.beta));
    add_number("--relaxation", "A", options_.relaxation,
               with_default("Between 0 and 2, where 1 is the published method", options_.relaxation));
    add_choice("--boundary", options_.boundary,
               {{"reflect", GPUIMG_BOUNDARY_REFLECT}, {"periodic", GPUIMG_BOUNDARY_PERIODIC}},
               "What lies beyond the edges; by default reflect");
    add_choice("--scaling", options_.scaling,
               {{"range", GPUIMG_SCALING_RANGE}, {"max", GPUIMG_SCALING_MAX}, {"none", GPUIMG_SCALING_NONE}},
               "How samples are scaled for the solve; by default range, but none with --psi");
    add_flag("--range", kRangeForm, &range_, "The samples' range; by default measured");
    add_number("--rms", "R", options_.rms, "Of the scaled samples; by default measured");
    add_choice("--precision", options_.precision, {{"f32", GPUIMG_F32}, {"f64", GPUIMG_F64}},
               "Of the arithmetic; by default f32");
  }

  void add_output_flags() {
    start_group("Outputs");
    add_switch("--clip", options_.clip, "Keep the result within the input's range");
    add_writing_flags();
    add_flag("--noise", "FILE", &noise_, "Also write what was removed, as 32-bit floats").excludes = {
        "--out-dir"};
    add_flag("--preview", "FILE", &preview_, "Also draw the middle slice: before, after, noise, spectrum")
        .excludes = {"--out-dir"};
  }

  [[nodiscard]] std::vector<gpuimg_filter> parse_filters() const {
    std::vector<gpuimg_filter> filters;
    for (const std::string &text : treatments_) {
      const Report report;
      report.check(
          gpuimg_filter_init_treatment(&filters.emplace_back(), sizeof(gpuimg_filter), text.c_str(), report));
    }
    for (const std::string &text : gabors_) {
      const bool is_wavy = std::count(text.begin(), text.end(), ',') > 3;
      const std::vector<double> n = parse_numbers("--gabor", is_wavy ? kWavyGaborForm : kGaborForm, text);
      gpuimg_filter &filter = filters.emplace_back();
      gpuimg_filter_init_gabor(&filter, sizeof filter, n[0], n[1], n[2], n[3]);
      filter.frequency = is_wavy ? n[4] : 0;
      filter.phase_degrees = is_wavy ? n[5] : 0;
    }
    for (const std::string &text : gabors3_) {
      const std::vector<double> n = parse_numbers("--gabor3", kGabor3Form, text);
      gpuimg_filter_init_gabor3(&filters.emplace_back(), sizeof(gpuimg_filter), n[0], n[1], n[2], n[3], n[4],
                                n[5], n[6]);
    }
    if (!dirac_.empty()) {
      gpuimg_filter_init_dirac(&filters.emplace_back(), sizeof(gpuimg_filter),
                               parse_numbers("--dirac", "LEVEL", dirac_)[0]);
    }
    return filters;
  }

  void parse_along(gpuimg_denoise_options &options) const {
    static const std::map<std::string, int32_t> kAxes = {
        {"", GPUIMG_ALONG_UNKNOWN}, {"x", GPUIMG_ALONG_X}, {"y", GPUIMG_ALONG_Y}, {"z", GPUIMG_ALONG_Z}};
    if (kAxes.contains(along_)) {
      options.along = kAxes.at(along_);
      return;
    }
    char *end = nullptr;
    options.along = GPUIMG_ALONG_DEGREES;
    options.along_degrees = std::strtod(along_.c_str(), &end);
    if (*end != '\0' || !std::isfinite(options.along_degrees)) {
      wrong_usage("--along is '" + along_ + "'; it takes " + kAlongForm);
    }
  }

  void parse_range(gpuimg_denoise_options &options) const {
    if (range_.empty()) {
      return;
    }
    const std::vector<double> range = parse_numbers("--range", kRangeForm, range_);
    if (range[0] == 0 && range[1] == 0) {
      wrong_usage("--range is '" + range_ + "'; MIN must be below MAX");
    }
    options.range_min = range[0];
    options.range_max = range[1];
  }

  void parse_spacing(gpuimg_denoise_options &options) const {
    if (spacing_.empty()) {
      return;
    }
    const std::vector<double> spacing = parse_numbers("--spacing", kSpacingForm, spacing_);
    if (*std::min_element(spacing.begin(), spacing.end()) <= 0) {
      wrong_usage("--spacing is '" + spacing_ + "'; each of X, Y and Z must be positive");
    }
    options.spacing_x = spacing[0];
    options.spacing_y = spacing[1];
    options.spacing_z = spacing[2];
  }

  void work(Run &run) override {
    gpuimg_denoise_options options = options_;
    parse_along(options);
    parse_range(options);
    parse_spacing(options);
    const std::vector<gpuimg_filter> filters = parse_filters();
    options.filters = filters.data();
    options.filter_count = filters.size();
    const FlagImage psi(run.context(), "--psi", psi_, false);
    const FlagImage sample(run.context(), "--noise-sample", sample_, true);
    options.psi = psi.image();
    options.noise_sample = sample.image();
    std::optional<ImageOutput> noise;
    std::optional<ImageOutput> preview;
    const auto start = [&] {
      options.noise = noise.emplace(run.context(), noise_, "tif").get();
      options.preview = preview.emplace(run.context(), preview_, "png").get();
    };
    const auto finish_others = [&] {
      noise->finish();
      preview->finish();
    };
    options.progress = Run::on_progress;
    options.user_data = &run;
    const auto apply = [&](gpuimg_reader *reader, gpuimg_writer *writer, gpuimg_report *report) {
      const gpuimg_status status = gpuimg_denoise_file(run.context(), reader, writer, &options, report);
      const bool estimates = filters.empty() && psi_.empty() && sample_.empty();
      if (status == GPUIMG_OK && (estimates || !treatments_.empty())) {
        run.note_choice({gpuimg_report_text(report, "summary"), gpuimg_report_text(report, "filters")});
      }
      return status;
    };
    run_on_images(run, {.extra_inputs = {psi_, sample_},
                        .other_outputs = {{"--noise", noise_}, {"--preview", preview_}},
                        .start = start,
                        .apply = apply,
                        .finish_others = finish_others});
  }

  gpuimg_denoise_options options_{};
  std::string along_;
  std::vector<std::string> treatments_;
  std::vector<std::string> gabors_;
  std::vector<std::string> gabors3_;
  std::string dirac_;
  std::string psi_;
  std::string sample_;
  std::string range_;
  std::string spacing_;
  std::string noise_;
  std::string preview_;
};

}  // namespace

std::unique_ptr<Command> make_denoise_command() {
  return std::make_unique<DenoiseCommand>();
}

}  // namespace cli
