#include <algorithm>
#include <cmath>
#include <map>

#include "command.hpp"
#include "flag_values.hpp"
#include "image_batch.hpp"

namespace cli {
namespace {

constexpr const char *kGaborForm = "LEVEL,SIGMA_X,SIGMA_Y,DEGREES";
constexpr const char *kWavyGaborForm = "LEVEL,SIGMA_X,SIGMA_Y,DEGREES,LAMBDA,PHI";
constexpr const char *kGabor3Form = "LEVEL,SX,SY,SZ,RX,RY,RZ";
constexpr const char *kAlongForm = "x|y|z|DEGREES";
constexpr const char *kRangeForm = "MIN,MAX";
constexpr const char *kSpacingForm = "X,Y,Z";

// The image that a flag names, with its pages as slices.
class PatternFile {
 public:
  PatternFile(gpuimg_context *context, const std::string &flag, const std::string &path, bool grey) {
    if (path.empty()) {
      return;
    }
    const Reader reader = open_reader(context, {path}, grey);
    const int64_t pages = gpuimg_reader_page_count(reader.get());
    const Report report;
    for (int64_t z = 0; z < pages; ++z) {
      gpuimg_image page;
      report.check(gpuimg_reader_read(reader.get(), z, &page, sizeof page, report));
      if (z == 0) {
        image_ = page;
      } else if (page.width != image_.width || page.height != image_.height || page.type != image_.type ||
                 page.channels != image_.channels) {
        wrong_usage(std::string(path).append(" has pages of different sizes or types; ").append(flag) +
                    " takes one image or one volume");
      }
      const std::byte *samples = static_cast<const std::byte *>(page.data) + page.offset;
      samples_.insert(samples_.end(), samples, samples + page.z_stride);
    }
    image_.data = samples_.data();
    image_.offset = 0;
    image_.depth = pages;
  }

  [[nodiscard]] const gpuimg_image *image() const { return samples_.empty() ? nullptr : &image_; }

 private:
  gpuimg_image image_{};
  std::vector<std::byte> samples_;
};

Writer open_writer_if_named(gpuimg_context *context, const std::string &path) {
  gpuimg_writer *writer = nullptr;
  if (!path.empty()) {
    const Report report;
    report.check(gpuimg_writer_open(context, path.c_str(), nullptr, &writer, report));
  }
  return Writer(writer);
}

void finish(const Writer &writer) {
  if (writer) {
    const Report report;
    report.check(gpuimg_writer_finish(writer.get(), report));
  }
}

class DenoiseCommand : public Command {
 public:
  explicit DenoiseCommand(CLI::App &program) : Command(program, "denoise", "Remove stripes") {
    gpuimg_denoise_options_init(&options_, sizeof options_);
    add_automatic_flags();
    add_noise_flags();
    add_solver_flags();
    app_.option_defaults()->group("Outputs");
    app_.add_flag_callback(
        "--clip", [this] { options_.clip = 1; }, "Keep the result within the input's range");
    add_writing_flags();
    CLI::Option *noise = app_.add_option("--noise", noise_, "Also write what was removed, as 32-bit floats");
    CLI::Option *preview =
        app_.add_option("--preview", preview_, "Also draw the middle slice: before, after, noise, spectrum");
    add_shared_flags("IN OUT, or with --out-dir any number of inputs");
    noise->type_name("FILE")->excludes("--out-dir");
    preview->type_name("FILE")->excludes("--out-dir");
  }

 private:
  void add_automatic_flags() {
    app_.option_defaults()->group("The stripes (found in the image if no flag describes them)");
    add_choice("--kind", options_.kind,
               {{"lines", GPUIMG_FILTER_LINES},
                {"shadows", GPUIMG_FILTER_SHADOWS},
                {"streaks", GPUIMG_FILTER_STREAKS}},
               "Each line's gain and offset, stripes that only darken, or any others");
    app_.add_option("--along", along_, "There are stripes, and they run this way; y is vertical")
        ->type_name(kAlongForm);
  }

  void add_noise_flags() {
    app_.option_defaults()->group("The noise, given exactly");
    CLI::Option *treat =
        app_.add_option("--treat", treatments_, "A treatment, as a run's closing line gives it; repeatable")
            ->type_name("TEXT")
            ->allow_extra_args(false);
    CLI::Option *gabor =
        app_.add_option("--gabor", gabors_,
                        "A pattern of stripes, such as 10,0.5,100,0 for vertical ones; repeatable")
            ->type_name(std::string(kGaborForm).append("[,LAMBDA,PHI]"))
            ->allow_extra_args(false);
    CLI::Option *gabor3 =
        app_.add_option("--gabor3", gabors3_, "A pattern through the slices of a volume; repeatable")
            ->type_name(kGabor3Form)
            ->allow_extra_args(false);
    CLI::Option *dirac = app_.add_option("--dirac", dirac_, "White noise")->type_name("LEVEL");
    CLI::Option *psi = app_.add_option("--psi", psi_, "An image of the pattern, used as given")
                           ->type_name("FILE")
                           ->excludes(treat, gabor, gabor3, dirac);
    app_.add_option("--noise-sample", sample_, "An image of the noise alone, in the input's units")
        ->type_name("FILE")
        ->excludes(treat, gabor, gabor3, dirac, psi);
    app_.option_defaults()->group("The model");
    app_.add_flag_callback(
        "--log", [this] { options_.noise_kind = GPUIMG_NOISE_MULTIPLICATIVE; },
        "The stripes multiply the image: solve on its logarithm");
    app_.add_flag_callback(
            "--no-log", [this] { options_.noise_kind = GPUIMG_NOISE_ADDITIVE; },
            "They add to it, whatever automatic filters would find")
        ->excludes("--log");
    app_.add_flag_callback(
        "--volume", [this] { options_.volume = 1; }, "Solve all slices together, in 3-D");
    app_.add_option("--spacing", spacing_, "The size of a voxel, by default the file's; implies --volume")
        ->type_name(kSpacingForm);
  }

  void add_solver_flags() {
    app_.option_defaults()->group("The solver");
    app_.add_option("--iterations", options_.iterations, "How many steps to take")
        ->type_name("N")
        ->capture_default_str();
    app_.add_option("--tolerance", options_.tolerance,
                    "Stop each slice once a step changes it by less than this share of the range")
        ->type_name("T");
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

  void check_more_outputs(const Flags &flags) const {
    const std::string &pattern = psi_.empty() ? sample_ : psi_;
    if (!noise_.empty()) {
      check_second_output(flags, "--noise", noise_, pattern);
    }
    if (!preview_.empty()) {
      check_second_output(flags, "--preview", preview_, pattern);
      check_second_output(flags, "--preview", preview_, noise_);
    }
  }

  void work(Run &run) override {
    gpuimg_denoise_options options = options_;
    parse_along(options);
    parse_range(options);
    parse_spacing(options);
    const std::vector<gpuimg_filter> filters = parse_filters();
    options.filters = filters.data();
    options.filter_count = filters.size();
    check_more_outputs(run.flags());
    const PatternFile psi(run.context(), "--psi", psi_, false);
    const PatternFile sample(run.context(), "--noise-sample", sample_, true);
    options.psi = psi.image();
    options.noise_sample = sample.image();
    const Writer noise = open_writer_if_named(run.context(), noise_);
    const Writer preview = open_writer_if_named(run.context(), preview_);
    options.noise = noise.get();
    options.preview = preview.get();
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
    run_on_images(run, {.apply = apply, .finish_others = [&] {
                          finish(noise);
                          finish(preview);
                        }});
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

std::unique_ptr<Command> make_denoise_command(CLI::App &program) {
  return std::make_unique<DenoiseCommand>(program);
}

}  // namespace cli
