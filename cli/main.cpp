#include <array>

#include "command.hpp"
#include "probe.hpp"

namespace cli {
namespace {

int run_program(int argc, char **argv) {
  CLI::App program("Removes stripes, finds edges and reads text on the fastest device present.", "gpuimg");
  program.set_version_flag("--version", std::string("gpuimg ") + gpuimg_version());
  program.require_subcommand(0, 1);
  const std::array commands = {make_denoise_command(program), make_canny_command(program),
                               make_ocr_command(program), make_devices_command(program),
                               make_tune_command(program)};
  // All after "--" is a file. CLI11 would go back to the main program there if a file came before it.
  char **const end = argv + argc;
  char **const mark = std::find(argv, end, std::string_view("--"));

  std::string complaint;
  try {
    program.parse(static_cast<int>(mark - argv), argv);
  } catch (const CLI::Success &request) {
    return program.exit(request);
  } catch (const CLI::ParseError &error) {
    complaint = error.what();
  }
  for (const std::unique_ptr<Command> &command : commands) {
    if (command->was_chosen()) {
      return complaint.empty() ? command->execute({mark == end ? end : mark + 1, end})
                               : command->refuse(complaint);
    }
  }
  return Run({}).perform([&] {
    wrong_usage((argc > 1 ? "'" + std::string(argv[1]) + "' is no command; use" : "name a command:") +
                " denoise, canny, ocr, devices or tune (see 'gpuimg --help')");
  });
}

}  // namespace
}  // namespace cli

int main(int argc, char **argv) {
  if (argc == 3 && argv[1] == cli::kProbeArgument) {
    cli::list_driver_and_exit(argv[2]);
  }
  cli::hold_closed_streams();
  try {
    return cli::run_program(argc, argv);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "gpuimg: error: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
