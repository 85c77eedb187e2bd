#include "session.hpp"

#include "commands.hpp"

namespace matlab {
namespace {

// Never destroyed: no driver may be called while the process exits.
Context &shared_context() {
  static auto *context = new Context;
  return *context;
}

Owned<mxArray> keep(const mxArray *function) {
  mxArray *copy = function != nullptr ? mxDuplicateArray(function) : nullptr;
  if (copy != nullptr) {
    mexMakeArrayPersistent(copy);
  }
  return {copy, mxDestroyArray};
}

struct ContextCallbacks {
  Owned<mxArray> log;
  Owned<mxArray> probe;
};

void on_log(void *callbacks, int32_t level, const char *message) {
  Call::within_innermost([&](Call &call) {
    call.tell(static_cast<ContextCallbacks *>(callbacks)->log.get(),
              {make_text(level == GPUIMG_LOG_WARNING ? "warning" : "info"), make_text(message)});
  });
}

const char *on_probe(void *callbacks, const char *backend) {
  const char *objection = "the Probe function failed";
  Call::within_innermost([&](Call &call) {
    const auto answer =
        call.ask(static_cast<ContextCallbacks *>(callbacks)->probe.get(), {make_text(backend)});
    objection = Value("what Probe returns", answer.get()).text();
  });
  return objection;
}

}  // namespace

Context current_context() {
  return shared_context();
}

Results configure(Call &call) {
  const auto callbacks = std::make_shared<ContextCallbacks>(
      ContextCallbacks{keep(call.function_option("Log")), keep(call.function_option("Probe"))});
  gpuimg_context_options options;
  gpuimg_context_options_init(&options, sizeof options);
  options.log = callbacks->log ? on_log : nullptr;
  options.probe = callbacks->probe ? on_probe : nullptr;
  options.user_data = callbacks.get();
  options.device = call.option("Device").text();
  options.cache_dir = call.option("CacheDir").text();
  options.threads = call.option("Threads").integer();
  options.memory_limit = call.option("MemoryLimit").long_integer();
  options.pixel_limit = call.option("PixelLimit").long_integer();
  options.page_limit = call.option("PageLimit").long_integer();
  options.nesting_limit = call.option("NestingLimit").integer();
  options.child_time_limit = call.option("ChildTimeLimit").number();
  gpuimg_context *context = nullptr;
  call.run([&](gpuimg_report *report) { return gpuimg_context_create(&options, &context, report); });
  shared_context().reset(context, [callbacks](gpuimg_context *old) { gpuimg_context_destroy(old); });
  return {};
}

Results devices(Call &call) {
  const Context context = current_context();
  Receiver<gpuimg_device_list> list(gpuimg_device_list_destroy);
  call.run(
      [&](gpuimg_report *report) { return gpuimg_device_list_create(context.get(), &list.object, report); });
  return {make_text(gpuimg_device_list_json(list.object))};
}

Results tune(Call &call) {
  const Context context = current_context();
  gpuimg_tune_options options;
  gpuimg_tune_options_init(&options, sizeof options);
  call.read_common_options(options);
  call.run_reported([&](gpuimg_report *report) { return gpuimg_tune(context.get(), &options, report); });
  return {};
}

Results version(Call &) {
  return {make_text(gpuimg_version())};
}

}  // namespace matlab
