#include "command.hpp"
#include "flag_values.hpp"
#include "image_batch.hpp"

namespace cli {
namespace {

constexpr const char *kGaborForm = "LEVEL,SIGMA_X,SIGMA_Y,DEGREES";
constexpr const char *kRangeForm = "MIN,MAX";

class DenoiseCommand : public Command {
 public:
  explicit DenoiseCommand(CLI::App &program) : Command(program, "denoise", "Remove stripes (VSNR)") {
    gpuimg_denoise_options_init(&options_, sizeof options_);
    add_noise_flags();
    add_solver_flags();
    add_shared_flags("IN OUT, or with --out-dir any number of inputs");
  }

 private:
  void add_noise_flags() {
    app_.option_defaults()->group("The noise (chosen from the image if none of these is given)");
    CLI::Option *gabor =
        app_.add_option("--gabor", gabors_,
                        "A pattern of stripes, such as 10,0.5,100,0 for vertical ones; repeatable")
            ->type_name(kGaborForm)
            ->allow_extra_args(false);
    CLI::Option *dirac = app_.add_option("--dirac", dirac_, "White noise")->type_name("LEVEL");
    app_.add_option("--psi", psi_, "An image of the pattern, used as given")
        ->type_name("FILE")
        ->excludes(gabor, dirac);
  }

  void add_solver_flags() {
    app_.option_defaults()->group("The solver");
    app_.add_option("--iterations", options_.iterations, "How many steps to take")
        ->type_name("N")
        ->capture_default_str();
    app_.add_option("--beta", options_.beta, "The ADMM penalty")->type_name("B")->capture_default_str();
    app_.add_option("--relaxation", options_.relaxation, "Between 0 and 2; 1 is the published method")
        ->type_name("A")
        ->capture_default_str();
    add_choice("--boundary", options_.boundary,
               {{"reflect", GPUIMG_BOUNDARY_REFLECT}, {"periodic", GPUIMG_BOUNDARY_PERIODIC}},
               "What lies beyond the edges; by default reflect");
    add_choice("--scaling", options_.scaling,
               {{"range", GPUIMG_SCALING_RANGE}, {"max", GPUIMG_SCALING_MAX}, {"none", GPUIMG_SCALING_NONE}},
               "How samples are scaled for the solve; by default range, but none with --psi");
    app_.add_option("--range", range_, "The samples' range; by default measured")->type_name(kRangeForm);
    app_.add_option("--rms", options_.rms, "Of the scaled samples; by default measured")->type_name("R");
    add_choice("--precision", options_.precision, {{"f32", GPUIMG_F32}, {"f64", GPUIMG_F64}},
               "Of the arithmetic; by default f32");
  }

  [[nodiscard]] std::vector<gpuimg_filter> parse_filters() const {
    std::vector<gpuimg_filter> filters;
    for (const std::string &text : gabors_) {
      const std::vector<double> n = parse_numbers("--gabor", kGaborForm, text);
      gpuimg_filter_init_gabor(&filters.emplace_back(), sizeof(gpuimg_filter), n[0], n[1], n[2], n[3]);
    }
    if (!dirac_.empty()) {
      gpuimg_filter_init_dirac(&filters.emplace_back(), sizeof(gpuimg_filter),
                               parse_numbers("--dirac", "LEVEL", dirac_)[0]);
    }
    return filters;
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

  void work(Run &run) override {
    gpuimg_denoise_options options = options_;
    parse_range(options);
    const std::vector<gpuimg_filter> filters = parse_filters();
    options.filters = filters.data();
    options.filter_count = filters.size();
    gpuimg_image kernel{};
    const Reader kernel_owner =
        psi_.empty() ? Reader() : read_single_image(run.context(), "--psi", psi_, false, kernel);
    options.psi = kernel_owner ? &kernel : nullptr;
    options.progress = Run::on_progress;
    options.user_data = &run;
    const auto apply = [&](gpuimg_reader *reader, gpuimg_writer *writer, gpuimg_report *report) {
      const gpuimg_status status = gpuimg_denoise_file(run.context(), reader, writer, &options, report);
      if (status == GPUIMG_OK && filters.empty() && psi_.empty()) {
        const std::string chosen = gpuimg_report_text(report, "filters");
        run.note_choice(chosen.empty() ? "no filter" : chosen);
      }
      return status;
    };
    run_on_images(run, {.apply = apply});
  }

  gpuimg_denoise_options options_{};
  std::vector<std::string> gabors_;
  std::string dirac_;
  std::string psi_;
  std::string range_;
};

}  // namespace

std::unique_ptr<Command> make_denoise_command(CLI::App &program) {
  return std::make_unique<DenoiseCommand>(program);
}

}  // namespace cli
