#include <optional>

#include "commands.hpp"
#include "files.hpp"
#include "filters.hpp"
#include "images.hpp"

namespace matlab {
namespace {

// The options of all denoising calls, and what they point at.
class DenoiseSettings {
 public:
  explicit DenoiseSettings(Call &call) : filters_(filters_of(call.option("Filters"))) {
    gpuimg_denoise_options_init(&options, sizeof options);
    options.filters = filters_.empty() ? nullptr : filters_.data();
    options.filter_count = filters_.size();
    options.psi = pattern(call.option("Psi"), psi_);
    options.noise_sample = pattern(call.option("NoiseSample"), noise_sample_);
    read_stripe_options(call);
    read_solver_options(call);
    read_scale_options(call);
    call.read_common_options(options);
  }
  DenoiseSettings(const DenoiseSettings &) = delete;
  DenoiseSettings &operator=(const DenoiseSettings &) = delete;

  // A volume of up to four slices would otherwise be taken for a colour image.
  const char *axes(Call &call, size_t dimensions) const {
    const char *given = call.option("Axes").text();
    bool is_volume = options.along == GPUIMG_ALONG_Z || options.volume != 0 || options.spacing_x != 0 ||
                     (options.psi != nullptr && options.psi->depth > 1);
    for (const gpuimg_filter &filter : filters_) {
      is_volume |= filter.kind == GPUIMG_FILTER_GABOR3;
    }
    return given == nullptr && is_volume && dimensions == 3 ? "yxz" : given;
  }

  gpuimg_denoise_options options;

 private:
  static const gpuimg_image *pattern(const Value &array, gpuimg_image &view) {
    if (!array) {
      return nullptr;
    }
    view = view_of(array, shape_of(array, "yxz"));
    return &view;
  }

  void read_stripe_options(Call &call) {
    options.kind = call.option("Kind").choice({{"lines", GPUIMG_FILTER_LINES},
                                               {"shadows", GPUIMG_FILTER_SHADOWS},
                                               {"streaks", GPUIMG_FILTER_STREAKS}},
                                              0);
    const Value along = call.option("Along");
    if (along && !along.is_text()) {
      options.along = GPUIMG_ALONG_DEGREES;
      options.along_degrees = along.number();
    } else {
      options.along = along.choice({{"x", GPUIMG_ALONG_X}, {"y", GPUIMG_ALONG_Y}, {"z", GPUIMG_ALONG_Z}}, 0);
    }
    options.clip = call.option("Clip").flag();
  }

  void read_solver_options(Call &call) {
    options.iterations = call.option("Iterations").integer(options.iterations);
    options.tolerance = call.option("Tolerance").number();
    options.beta = call.option("Beta").number(options.beta);
    options.relaxation = call.option("Relaxation").number(options.relaxation);
    options.boundary =
        call.option("Boundary")
            .choice({{"reflect", GPUIMG_BOUNDARY_REFLECT}, {"periodic", GPUIMG_BOUNDARY_PERIODIC}},
                    options.boundary);
    options.precision =
        call.option("Precision").choice({{"single", GPUIMG_F32}, {"double", GPUIMG_F64}}, options.precision);
    options.volume = call.option("Volume").flag();
    const std::vector<double> spacing = call.option("Spacing").numbers(3, "[x y z]");
    options.spacing_x = spacing[0];
    options.spacing_y = spacing[1];
    options.spacing_z = spacing[2];
  }

  void read_scale_options(Call &call) {
    options.scaling = call.option("Scaling").choice(
        {{"range", GPUIMG_SCALING_RANGE}, {"max", GPUIMG_SCALING_MAX}, {"none", GPUIMG_SCALING_NONE}},
        options.scaling);
    const std::vector<double> range = call.option("Range").numbers(2, "[min max]");
    options.range_min = range[0];
    options.range_max = range[1];
    options.rms = call.option("Rms").number();
    if (const Value log = call.option("Log")) {
      options.noise_kind = log.flag() ? GPUIMG_NOISE_MULTIPLICATIVE : GPUIMG_NOISE_ADDITIVE;
    }
  }

  std::vector<gpuimg_filter> filters_;
  gpuimg_image psi_;
  gpuimg_image noise_sample_;
};

// The files that Noise and Preview name.
class Pictures {
 public:
  explicit Pictures(Call &call) : call_(call), paths_{call.option("Noise"), call.option("Preview")} {}

  void check_against(const Reader &reader) const {
    for (const Value &path : paths_) {
      reader.check_output(path.text());
    }
  }

  void open(gpuimg_denoise_options &options) {
    options.noise = paths_[0] ? writers_[0].emplace(call_, Target{paths_[0].text()}, 0).get() : nullptr;
    options.preview = paths_[1] ? writers_[1].emplace(call_, Target{paths_[1].text()}, 0).get() : nullptr;
  }

  void finish() const {
    for (const std::optional<Writer> &writer : writers_) {
      if (writer) {
        writer->finish(call_);
      }
    }
  }

 private:
  Call &call_;
  Value paths_[2];
  std::optional<Writer> writers_[2];
};

std::optional<gpuimg_block> block_of(Call &call, const Shape &shape) {
  const std::vector<int64_t> origin = call.option("Origin").integers();
  const std::vector<int64_t> whole = call.option("WholeSize").integers();
  if (origin.empty() && whole.empty()) {
    return std::nullopt;
  }
  if (origin.size() != shape.axes.size() || whole.size() != shape.axes.size()) {
    refuse("a block needs both Origin and WholeSize, with a number for each of the axes '" + shape.axes +
           "'");
  }
  const auto along = [&](const std::vector<int64_t> &numbers, char axis) {
    const size_t place = shape.axes.find(axis);
    return place == std::string::npos ? 1 : numbers[place];
  };
  gpuimg_block block;
  gpuimg_block_init(&block, sizeof block, along(whole, 'x'), along(whole, 'y'), along(whole, 'z'));
  block.x = along(origin, 'x') - 1;
  block.y = along(origin, 'y') - 1;
  block.z = along(origin, 'z') - 1;
  return block;
}

Shape shape_to_denoise(Call &call, const DenoiseSettings &settings, const Value &image) {
  return shape_of(image, settings.axes(call, image ? mxGetNumberOfDimensions(image.array()) : 0));
}

// An array that is not in memory, and the user's function that reads parts of it.
struct Source {
  const mxArray *read;
  Shape shape;
  mxClassID type;

  void fill(Call &call, int64_t x, int64_t y, int64_t z, const gpuimg_image &part) const {
    Shape wanted = shape;
    std::vector<double> start;
    std::vector<double> count;
    for (size_t i = 0; i < shape.axes.size(); ++i) {
      const char axis = shape.axes[i];
      start.push_back(1 + static_cast<double>(axis == 'x' ? x : axis == 'y' ? y : axis == 'z' ? z : 0));
      wanted.sizes[i] = static_cast<mwSize>(axis == 'x'   ? part.width
                                            : axis == 'y' ? part.height
                                            : axis == 'z' ? part.depth
                                                          : part.channels);
      count.push_back(static_cast<double>(wanted.sizes[i]));
    }
    const Owned<mxArray> answer = call.ask(read, {make_row(start), make_row(count)});
    const Value samples("what the function reads", answer.get());
    if (shape_of(samples, shape.axes.c_str()).sizes != wanted.sizes || mxGetClassID(answer.get()) != type) {
      samples.must_be("of the size that it was asked for, and of the class that Class names");
    }
    copy_samples(view_of(samples, wanted), part);
  }
};

int32_t read_part(void *user_data, int64_t x, int64_t y, int64_t z, const gpuimg_image *part) {
  Call &call = *static_cast<Call *>(user_data);
  return call.on_interpreter([&] { static_cast<Source *>(call.callback_data)->fill(call, x, y, z, *part); });
}

Source source_of(Call &call, const DenoiseSettings &settings, const Value &image) {
  if (!image.is_function()) {
    Shape shape = shape_to_denoise(call, settings, image);
    return {nullptr, std::move(shape), mxGetClassID(image.array())};
  }
  const Value size = call.option("Size");
  std::vector<mwSize> sizes;
  for (const int64_t length : size.integers()) {
    sizes.push_back(static_cast<mwSize>(std::max<int64_t>(length, 0)));
  }
  if (sizes.size() < 2) {
    size.must_be("the size of the array that the function reads");
  }
  const char *axes = settings.axes(call, sizes.size());
  return {image.array(), shape_from(sizes, axes), class_named(call.option("Class"), mxDOUBLE_CLASS)};
}

}  // namespace

Results denoise(Call &call) {
  const Context context = current_context();
  const Value image = call.next("the image");
  DenoiseSettings settings(call);
  const Shape shape = shape_to_denoise(call, settings, image);
  gpuimg_image in = view_of(image, shape);
  mxArray *clean = make_array(shape, class_named(call.option("Class"), mxGetClassID(image.array())));
  gpuimg_image out = view_of({"the result", clean}, shape);
  in.has_alpha = out.has_alpha = call.option("Alpha").flag();
  const std::optional<gpuimg_block> block = block_of(call, shape);
  settings.options.block = block ? &*block : nullptr;
  Pictures pictures(call);
  pictures.open(settings.options);
  call.run_reported([&](gpuimg_report *report) {
    return gpuimg_denoise(context.get(), &in, &out, &settings.options, report);
  });
  pictures.finish();
  return {clean};
}

Results denoise_file(Call &call) {
  const Context context = current_context();
  const Value source = call.next("source");
  const Target target = target_of(call, call.next("target"));
  DenoiseSettings settings(call);
  Pictures pictures(call);
  const Reader reader(call, source, false, call.option("FollowLists").flag());
  reader.check_output(target.path, true);
  pictures.check_against(reader);
  const Writer writer(call, target, reader.page_count());
  pictures.open(settings.options);
  call.run_reported([&](gpuimg_report *report) {
    return gpuimg_denoise_file(context.get(), reader.get(), writer.get(), &settings.options, report);
  });
  mxArray *content = writer.finish(call);
  pictures.finish();
  return {content};
}

Results estimate(Call &call) {
  const Context context = current_context();
  const Value image = call.next("the image");
  const DenoiseSettings settings(call);
  Source source = source_of(call, settings, image);
  call.callback_data = &source;
  gpuimg_image in = source.read ? describe(nullptr, source.type, source.shape) : view_of(image, source.shape);
  in.has_alpha = call.option("Alpha").flag();
  call.run_reported([&](gpuimg_report *report) {
    return gpuimg_denoise_estimate(context.get(), &in, source.read ? read_part : nullptr, &settings.options,
                                   report);
  });
  std::vector<double> overlap;
  for (const char axis : source.shape.axes) {
    gpuimg_report_number(call.report(), std::string("overlap_").append(1, axis).c_str(),
                         &overlap.emplace_back());
  }
  return {make_row(overlap)};
}

}  // namespace matlab
