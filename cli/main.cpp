#include <CLI/CLI.hpp>
#include <array>

#include "command.hpp"
#include "probe.hpp"

namespace cli {
namespace {

struct OptionMaker {
  template <class Value>
  CLI::Option *operator()(Value *value) const {
    return app.add_option(flag.name, *value, flag.help);
  }
  CLI::Option *operator()(const Flag::Parser &parse) const {
    return app.add_option_function<std::string>(flag.name, parse, flag.help);
  }
  CLI::Option *operator()(const Flag::Switch &set) const {
    return app.add_flag_callback(flag.name, set, flag.help);
  }

  CLI::App &app;
  const Flag &flag;
};

void declare(CLI::App &program, const Command &command) {
  CLI::App &app = *program.add_subcommand(command.name(), command.summary());
  for (const Flag &flag : command.declared_flags()) {
    CLI::Option *option = std::visit(OptionMaker{app, flag}, flag.target);
    option->type_name(flag.value_name)->group(flag.group);
    if (flag.name.starts_with('-')) {
      option->allow_extra_args(false);  // or a repeatable flag would take the file names after it
    }
  }
  for (const Flag &flag : command.declared_flags()) {
    for (const std::string &other : flag.needs) {
      app.get_option(flag.name)->needs(other);
    }
    for (const std::string &other : flag.excludes) {
      app.get_option(flag.name)->excludes(other);
    }
  }
}

// An unset shell variable must not count as a flag that was left out.
std::string complaint_of_empty_value(const CLI::App &app) {
  for (const CLI::Option *option : app.get_options()) {
    const auto &values = option->results();
    if (option->get_expected_min() > 0 && std::count(values.begin(), values.end(), "") > 0) {
      return option->get_name() + " is given an empty value";
    }
  }
  return "";
}

// Known even if parsing failed before the flag's value was stored.
std::string report_path(const CLI::App &app) {
  const CLI::Option *report = app.get_option_no_throw("--report");
  return report != nullptr && report->count() > 0 ? report->results().front() : "";
}

int run_program(int argc, char **argv) {
  CLI::App program("Removes stripes, finds edges and reads text on the fastest device present.", "gpuimg");
  program.set_version_flag("--version", std::string("gpuimg ") + gpuimg_version());
  program.require_subcommand(0, 1);
  const std::array commands = {make_denoise_command(), make_canny_command(), make_ocr_command(),
                               make_devices_command(), make_tune_command()};
  for (const std::unique_ptr<Command> &command : commands) {
    declare(program, *command);
  }
  // Everything after "--" is a file. CLI11 would leave the subcommand there if a file came before it.
  char **const end = argv + argc;
  char **const mark = std::find(argv, end, std::string_view("--"));

  std::string complaint;
  try {
    program.parse(static_cast<int>(mark - argv), argv);
  } catch (const CLI::Success &request) {
    return program.exit(request);
  } catch (const std::runtime_error &error) {  // CLI11's, or a Failure from a flag's own parser
    complaint = error.what();
  }
  for (const std::unique_ptr<Command> &command : commands) {
    if (const CLI::App &app = *program.get_subcommand(command->name()); app.parsed()) {
      complaint = complaint.empty() ? complaint_of_empty_value(app) : complaint;
      return complaint.empty() ? command->execute({mark == end ? end : mark + 1, end})
                               : command->refuse(complaint, report_path(app));
    }
  }
  return Run({}).perform([&] {
    wrong_usage((argc > 1 ? "'" + std::string(argv[1]) + "' is not a command; use" : "name a command:") +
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
    cli::Console(false).error(error.what());
    return EXIT_FAILURE;
  }
}
