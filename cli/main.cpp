#include <CLI/CLI.hpp>

#include "command.hpp"
#include "core/nearest_word.hpp"
#include "help.hpp"
#include "probe.hpp"

namespace cli {
namespace {

struct OptionMaker {
  template <class Value>
  CLI::Option *operator()(Value *value) const {
    return app.add_option(names(), *value, flag.help);
  }
  CLI::Option *operator()(const Flag::Parser &parse) const {
    return app.add_option_function<std::string>(names(), parse, flag.help);
  }
  CLI::Option *operator()(const Flag::Switch &set) const {
    return app.add_flag_callback(names(), set, flag.help);
  }
  [[nodiscard]] std::string names() const {
    return flag.alias.empty() ? flag.name : flag.name + ',' + flag.alias;
  }

  CLI::App &app;
  const Flag &flag;
};

// Declaring the flags of every command would add to the time of each run.
void declare(CLI::App &program, const Command &command, bool with_flags) {
  CLI::App &app = *program.add_subcommand(command.name(), command.summary());
  if (!with_flags) {
    return;
  }
  for (const Flag &flag : command.declared_flags()) {
    CLI::Option *option = std::visit(OptionMaker{app, flag}, flag.target);
    if (flag.is_named()) {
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

// Of the first of `arguments` that looks like a flag, but is none; empty if there is no such one.
std::string complaint_of_unknown_flag(const Command &command, const std::vector<std::string> &arguments) {
  std::vector<std::string> names = {"--help"};
  for (const Flag &flag : command.declared_flags()) {
    for (const std::string &name : flag.names()) {
      names.push_back(name);
    }
  }
  for (const std::string &argument : arguments) {
    if (argument.size() > 1 && argument[0] == '-') {
      const std::string typed = argument.substr(0, argument.find('='));
      const std::string nearest = gpuimg::nearest_word(typed, names);
      return command.name() + " has no flag " + typed +
             (nearest.empty() ? "" : "; did you mean " + nearest + "?");
    }
  }
  return "";
}

Commands make_commands() {
  Commands commands;
  for (const auto make : {make_denoise_command, make_canny_command, make_ocr_command, make_devices_command,
                          make_languages_command, make_tune_command}) {
    commands.push_back(make());
  }
  return commands;
}

// Known even if parsing failed before the flag's value was stored.
std::string report_path(const CLI::App &app) {
  const CLI::Option *report = app.get_option_no_throw("--report");
  return report != nullptr && report->count() > 0 ? report->results().front() : "";
}

int run_program(int argc, char **argv) {
  CLI::App program;
  program.set_version_flag("-V,--version", std::string("gpuimg ") + gpuimg_version());
  program.require_subcommand(0, 1);
  Commands commands = make_commands();
  commands.push_back(make_completions_command(commands));
  commands.push_back(make_help_command(commands));
  for (const std::unique_ptr<Command> &command : commands) {
    declare(program, *command, std::find(argv, argv + argc, command->name()) != argv + argc);
  }
  // Everything after "--" is a file. CLI11 would leave the subcommand there if a file came before it.
  char **const end = argv + argc;
  char **const mark = std::find(argv, end, std::string_view("--"));

  std::string complaint;
  try {
    program.parse(static_cast<int>(mark - argv), argv);
  } catch (const CLI::CallForHelp &) {
    const std::vector<CLI::App *> named = program.get_subcommands();
    Output().write(named.empty() ? help_of(commands)
                                 : help_of(*find_command(commands, named[0]->get_name())));
    return EXIT_SUCCESS;
  } catch (const CLI::Success &request) {
    return program.exit(request);
  } catch (const std::runtime_error &error) {  // CLI11's, or a Failure from a flag's own parser
    complaint = error.what();
  }
  for (const std::unique_ptr<Command> &command : commands) {
    if (const CLI::App &app = *program.get_subcommand(command->name()); app.parsed()) {
      const std::string unknown = complaint_of_unknown_flag(*command, app.remaining());
      complaint = !unknown.empty() ? unknown : !complaint.empty() ? complaint : complaint_of_empty_value(app);
      return complaint.empty() ? command->execute({mark == end ? end : mark + 1, end})
                               : command->refuse(complaint, report_path(app));
    }
  }
  return Run({}).perform([&] { wrong_usage(no_such_command(commands, argc > 1 ? argv[1] : "")); });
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
