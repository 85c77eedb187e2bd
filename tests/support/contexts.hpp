// Contexts and default options. Include it last, as testing.hpp.
#pragma once

#include "support/testing.hpp"

namespace testing {

using Context = Owned<gpuimg_context, gpuimg_context_destroy>;

template <class Options>
Options defaults(void (*init)(Options *, size_t)) {
  Options options;
  init(&options, sizeof options);
  return options;
}

inline Context make_context(const gpuimg_context_options &options) {
  gpuimg_context *context = nullptr;
  const Report report;
  expect_ok(gpuimg_context_create(&options, &context, report), report);
  return Context(context);
}

}  // namespace testing
