#include "api/boundary.hpp"

using namespace gpuimg;

namespace {

template <class T>
void take_limit(const char *name, T given, T &limit) {
  check_argument(given >= 0, name, " is ", given, "; use 0 for the default");
  limit = given > 0 ? given : limit;
}

Limits limits_of(const gpuimg_context_options &given) {
  check_argument(given.memory_limit >= 0, "memory_limit is ", given.memory_limit, "; use 0 for none");
  Limits limits{.memory = given.memory_limit};
  take_limit("pixel_limit", given.pixel_limit, limits.pixels);
  take_limit("page_limit", given.page_limit, limits.pages);
  take_limit<int64_t>("nesting_limit", given.nesting_limit, limits.nesting);
  take_limit("child_time_limit", given.child_time_limit, limits.child_seconds);
  return limits;
}

}  // namespace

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
    *context = new gpuimg_context(ContextSettings{.device = text_or_empty(given.device),
                                                  .threads = given.threads,
                                                  .limits = limits_of(given),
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
