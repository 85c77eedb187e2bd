#include "commands.hpp"
#include "files.hpp"
#include "images.hpp"

namespace matlab {
namespace {

// The options of both Canny calls, and what they point at.
class CannySettings {
 public:
  explicit CannySettings(Call &call) : call_(call) {
    gpuimg_canny_options_init(&options_, sizeof options_);
    const Value low = call.next("low");
    const Value high = call.next("high");
    keeps_points_ = call.next("whether points are wanted").flag();
    if (static_cast<bool>(low) != static_cast<bool>(high)) {
      refuse("give both thresholds, low and high, or neither");
    }
    options_.has_thresholds = static_cast<bool>(low);
    options_.low = low.number();
    options_.high = high.number();
    options_.sigma = call.option("Sigma").number();
    const Value aperture = call.option("Aperture");
    options_.aperture = aperture.is_text() ? aperture.choice({{"scharr", GPUIMG_APERTURE_SCHARR}}, 0)
                                           : aperture.integer(options_.aperture);
    options_.l2 = call.option("L2").flag();
    options_.quantiles = call.option("Quantiles").flag();
    options_.gradients = call.option("Gradients").flag();
    if (const Value mask = call.option("Mask")) {
      mask_ = view_of(mask, shape_of(mask, "yx"));
      options_.mask = &mask_;
    }
    on_points_ = call.function_option("OnPoints");
    options_.on_points = keeps_points_ || on_points_ != nullptr ? receive : nullptr;
    call.read_common_options(options_);
    call.callback_data = this;
  }
  CannySettings(const CannySettings &) = delete;
  CannySettings &operator=(const CannySettings &) = delete;

  const gpuimg_canny_options *options() const { return &options_; }
  mxArray *points() const { return make_rows(points_, kColumns); }

 private:
  static constexpr size_t kColumns = 5;

  static int32_t receive(void *call, int64_t frame, const gpuimg_edge_point *points, size_t count) {
    auto &self = *static_cast<CannySettings *>(static_cast<Call *>(call)->callback_data);
    return self.call_.on_interpreter([&] { self.take(static_cast<double>(frame + 1), points, count); });
  }

  void take(double frame, const gpuimg_edge_point *first, size_t count) {
    std::vector<double> rows;
    rows.reserve(count * kColumns);
    for (size_t i = 0; i < count; ++i) {
      const auto &point = *reinterpret_cast<const gpuimg_edge_point *>(reinterpret_cast<const char *>(first) +
                                                                       i * first->struct_size);
      rows.insert(rows.end(), {point.x + 1, point.y + 1, point.degrees, point.strength, frame});
    }
    if (keeps_points_) {
      points_.insert(points_.end(), rows.begin(), rows.end());
    }
    if (on_points_ != nullptr) {
      call_.tell(on_points_, {make_number(frame), make_rows(rows, kColumns)});
    }
  }

  Call &call_;
  gpuimg_canny_options options_;
  gpuimg_image mask_;
  const mxArray *on_points_;
  bool keeps_points_;
  std::vector<double> points_;
};

}  // namespace

Results canny(Call &call) {
  const Context context = current_context();
  const Value image = call.next("the image");
  CannySettings settings(call);
  const Shape shape = shape_of(image, call.option("Axes").text());
  gpuimg_image in = view_of(image, shape);
  in.has_alpha = call.option("Alpha").flag();
  mxArray *edges = make_array(shape.without('c'), mxUINT8_CLASS);
  const gpuimg_image out = view_of({"the edges", edges}, shape.without('c'));
  call.run_reported([&](gpuimg_report *report) {
    return gpuimg_canny(context.get(), &in, &out, settings.options(), report);
  });
  return {edges, settings.points()};
}

Results canny_file(Call &call) {
  const Context context = current_context();
  const Value source = call.next("source");
  const Value path = call.next("target");
  CannySettings settings(call);
  const Target target = target_of(call, path);
  const bool grey = !call.option("Color").flag() && settings.options()->gradients == 0;
  const Reader reader(call, source, grey, call.option("FollowLists").flag());
  reader.check_output(target.path, true);
  const Writer writer(call, target, reader.page_count());
  call.run_reported([&](gpuimg_report *report) {
    return gpuimg_canny_file(context.get(), reader.get(), writer.get(), settings.options(), report);
  });
  return {settings.points(), writer.finish(call)};
}

}  // namespace matlab
