// A broken driver can crash while its devices are listed, so a child process tries that first.
#pragma once

#include <string_view>

namespace cli {

// The child is this program, started with this argument and the backend's name.
constexpr std::string_view kProbeArgument = "--probe-driver";

// A gpuimg_probe_callback.
const char *probe_driver(void *user_data, const char *backend);

// The child's part: lists the backend's devices, and ends the process.
[[noreturn]] void list_driver_and_exit(const char *backend);

}  // namespace cli
