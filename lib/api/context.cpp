#include "api/boundary.hpp"

using namespace gpuimg;

void gpuimg_context_options_init(gpuimg_context_options *options, size_t struct_size) {
  write_struct({}, options, struct_size);
}

gpuimg_status gpuimg_context_create(const gpuimg_context_options *options, gpuimg_context **context,
                                    gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    check_argument(context != nullptr, "context is null; pass the address of a pointer to receive it");
    *context = nullptr;
    const gpuimg_context_options given = read_options(options, gpuimg_context_options_init);
    check_argument(given.threads >= 0, "threads is ", given.threads, "; use 0 for every core");
    check_argument(given.memory_limit >= 0, "memory_limit is ", given.memory_limit, "; use 0 for none");
    *context = new gpuimg_context(ContextSettings{.device = text_or_empty(given.device),
                                                  .threads = given.threads,
                                                  .memory_limit = given.memory_limit,
                                                  .log = given.log,
                                                  .probe = given.probe,
                                                  .user_data = given.user_data,
                                                  .cache_dir = text_or_empty(given.cache_dir)});
  });
}

void gpuimg_context_destroy(gpuimg_context *context) {
  if (context != nullptr && !context->is_inherited()) {
    delete context;
  }
}
