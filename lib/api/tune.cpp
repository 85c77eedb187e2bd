#include "runtime/choice/tune.hpp"

#include "api/boundary.hpp"

using namespace gpuimg;

void gpuimg_tune_options_init(gpuimg_tune_options *options, size_t struct_size) {
  write_struct({}, options, struct_size);
}

gpuimg_status gpuimg_tune(gpuimg_context *context, const gpuimg_tune_options *options,
                          gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    const gpuimg_tune_options given = read_options(options, gpuimg_tune_options_init);
    tune(context_of(context),
         context_of(context).requested_devices(given.device != nullptr ? given.device : "auto"),
         {given.progress, given.user_data}, result);
  });
}
