// [outcome, result...] = gpuimg_mex(guard, command, argument...), for private/invoke.m.
// It raises no error itself, so that every destructor runs: the outcome has the status and the message.

#include <cstring>

#include "commands.hpp"

namespace matlab {
namespace {

constexpr std::pair<const char *, Results (*)(Call &)> kCommands[] = {
    {"canny", canny},
    {"canny_file", canny_file},
    {"close_file", close_file},
    {"configure", configure},
    {"copy_metadata", copy_metadata},
    {"denoise", denoise},
    {"denoise_file", denoise_file},
    {"devices", devices},
    {"estimate", estimate},
    {"finish_writer", finish_writer},
    {"languages", languages},
    {"list_files", list_files},
    {"ocr", ocr},
    {"open_reader", open_reader},
    {"open_writer", open_writer},
    {"read_page", read_page},
    {"tune", tune},
    {"version", version},
    {"write_file", write_file},
    {"write_pages", write_pages},
};

Results dispatch(Call &call) {
  const Value command = call.next("the command");
  for (const auto &[name, function] : kCommands) {
    if (command && std::strcmp(name, command.text()) == 0) {
      return function(call);
    }
  }
  throw Failure(GPUIMG_ERROR_INTERNAL, "the MEX function is older than the M files; run gpuimg_build");
}

// Locks the MEX function, so that `clear all` keeps the context's plans and models.
void stay_loaded() {
  if (!mexIsLocked()) {
    mexLock();
    mexAtExit(close_all_files);
  }
}

}  // namespace
}  // namespace matlab

void mexFunction(int output_count, mxArray *outputs[], int input_count, const mxArray *inputs[]) {
  using namespace matlab;
  if (output_count < 1 || input_count < 2) {
    mexErrMsgIdAndTxt("gpuimg:argument", "call this through the gpuimg_ functions");
  }
  stay_loaded();
  Call call(inputs[0], inputs + 1, inputs + input_count);
  Results results;
  Failure failure(GPUIMG_OK, "");
  mxArray *exception = nullptr;
  try {
    results = dispatch(call);
  } catch (const Failure &caught) {
    failure = caught;
  } catch (const UserError &caught) {
    exception = caught.exception;
  } catch (const std::bad_alloc &) {
    failure = Failure(GPUIMG_ERROR_MEMORY, gpuimg_status_text(GPUIMG_ERROR_MEMORY));
  }
  Fields outcome = call.outcome();
  outcome.emplace_back("status", make_number(failure.status));
  outcome.emplace_back("message", make_text(failure.what()));
  outcome.emplace_back("exception", exception != nullptr ? exception : make_row({}));
  outputs[0] = make_struct(outcome);
  for (int i = 1; i < output_count; ++i) {
    outputs[i] = static_cast<size_t>(i) <= results.size() ? results[i - 1] : make_row({});
  }
}
