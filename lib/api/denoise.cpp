#include "denoise/denoise.hpp"

#include "api/call_settings.hpp"
#include "api/denoise_settings.hpp"
#include "api/files.hpp"
#include "api/image.hpp"
#include "denoise/treatment.hpp"
#include "io/no_data_pages.hpp"

using namespace gpuimg;
using namespace gpuimg::vsnr;

void gpuimg_filter_init_gabor(gpuimg_filter *filter, size_t struct_size, double level, double sigma_x,
                              double sigma_y, double degrees) {
  write_struct({0, GPUIMG_FILTER_GABOR, level, sigma_x, sigma_y, degrees}, filter, struct_size);
}

void gpuimg_filter_init_gabor3(gpuimg_filter *filter, size_t struct_size, double level, double sigma_x,
                               double sigma_y, double sigma_z, double x_degrees, double y_degrees,
                               double z_degrees) {
  write_struct({.kind = GPUIMG_FILTER_GABOR3,
                .level = level,
                .sigma_x = sigma_x,
                .sigma_y = sigma_y,
                .degrees = z_degrees,
                .sigma_z = sigma_z,
                .x_degrees = x_degrees,
                .y_degrees = y_degrees},
               filter, struct_size);
}

void gpuimg_filter_init_dirac(gpuimg_filter *filter, size_t struct_size, double level) {
  write_struct({.kind = GPUIMG_FILTER_DIRAC, .level = level}, filter, struct_size);
}

gpuimg_status gpuimg_filter_init_treatment(gpuimg_filter *filter, size_t struct_size, const char *text,
                                           gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    check_argument(filter != nullptr && text != nullptr, "the filter or its text is null");
    write_struct(public_filter(parse_treatment(text)), filter, struct_size);
  });
}

void gpuimg_block_init(gpuimg_block *block, size_t struct_size, int64_t whole_width, int64_t whole_height,
                       int64_t whole_depth) {
  write_struct({.whole_width = whole_width, .whole_height = whole_height, .whole_depth = whole_depth}, block,
               struct_size);
}

void gpuimg_denoise_options_init(gpuimg_denoise_options *options, size_t struct_size) {
  const DenoiseSettings defaults;
  write_struct({.iterations = defaults.iterations,
                .precision = static_cast<int32_t>(defaults.precision),
                .beta = defaults.beta,
                .relaxation = defaults.relaxation},
               options, struct_size);
}

gpuimg_status gpuimg_denoise(gpuimg_context *context, const gpuimg_image *in, const gpuimg_image *out,
                             const gpuimg_denoise_options *options, gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    const gpuimg_denoise_options given = read_options(options, gpuimg_denoise_options_init);
    const View from = read_image(in, "in");
    const View to = read_image(out, "out");
    check_output(from, to);
    denoise(context_of(context), from, to, read_settings(given), read_call_settings(given, from.memory),
            result);
  });
}

gpuimg_status gpuimg_denoise_estimate(gpuimg_context *context, const gpuimg_image *in,
                                      gpuimg_read_callback read, const gpuimg_denoise_options *options,
                                      gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    const gpuimg_denoise_options given = read_options(options, gpuimg_denoise_options_init);
    const View image = read != nullptr ? read_shape(in, "in") : read_image(in, "in");
    const DenoiseSettings settings = read_settings(given);
    check_argument(!settings.block, "an estimate is of the whole image, not of a block");
    const CallSettings call = read_call_settings(given, image.memory);
    Context &own = context_of(context);
    if (read == nullptr) {
      estimate_denoising(own, image, settings, call, result);
      return;
    }
    const CallbackStack input(own, image, [&](const vsnr::Point &first, const View &part) {
      gpuimg_image described;
      write_image(part, &described, sizeof described);
      if (read(given.user_data, first[0], first[1], first[2], &described) != 0) {
        fail(GPUIMG_ERROR_CANCELLED, "cancelled by the read callback");
      }
    });
    estimate_denoising(own, input, settings, call, result);
  });
}

gpuimg_status gpuimg_denoise_file(gpuimg_context *context, gpuimg_reader *reader, gpuimg_writer *writer,
                                  const gpuimg_denoise_options *options, gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    const gpuimg_denoise_options given = read_options(options, gpuimg_denoise_options_init);
    const FileSource &files = source_of(reader);
    OutputSink &sink = sink_of(writer);
    const auto run = [&](const PageSource &from, PageSink &to) {
      denoise(context_of(context), from, to, read_settings(given), read_call_settings(given, Memory::host),
              result);
    };
    check_argument(given.noise != writer && given.preview != writer,
                   "the noise or the preview has the result's writer; give each its own");
    sink.expect_same_picture();
    const FileSource samples = sink.samples_of(files);
    if (samples.has_no_data()) {
      NoDataSink restoring(samples, sink);
      run(NoDataSource(samples), restoring);
    } else {
      run(samples, sink);
    }
    if (const auto changed = result.numbers.find("changed");
        changed != result.numbers.end() && changed->second == 0) {
      sink.keep_originals(result);
    }
  });
}
