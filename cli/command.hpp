#pragma once

#include <CLI/CLI.hpp>

#include "run.hpp"

namespace cli {

using Choices = std::vector<std::pair<std::string, int32_t>>;

// A subcommand. Its constructor declares its flags.
class Command {
 public:
  Command(CLI::App &program, const char *name, const char *summary)
      : app_(*program.add_subcommand(name, summary)) {}
  virtual ~Command() = default;

  [[nodiscard]] bool was_chosen() const { return app_.parsed(); }
  // `more_files` are the arguments after "--". Returns the exit status.
  int execute(const std::vector<std::string> &more_files);
  // Tells of flags that could not be parsed, in --report too. Returns the exit status.
  int refuse(const std::string &message);

 protected:
  virtual void work(Run &run) = 0;

  // The file names, and the flags that denoise, canny and ocr share.
  void add_shared_flags(const char *files_help);
  // Of those, the ones that are not about files.
  void add_running_flags();
  // For the commands that write images.
  void add_writing_flags();
  // A flag whose value is one of some words.
  void add_choice(const char *name, int32_t &value, const Choices &choices, const char *help);

  CLI::App &app_;

 private:
  void add_limit_flags();

  Flags flags_;
  bool takes_files_ = false;
  bool has_closing_line_ = false;
};

std::unique_ptr<Command> make_canny_command(CLI::App &program);
std::unique_ptr<Command> make_denoise_command(CLI::App &program);
std::unique_ptr<Command> make_devices_command(CLI::App &program);
std::unique_ptr<Command> make_ocr_command(CLI::App &program);
std::unique_ptr<Command> make_tune_command(CLI::App &program);

}  // namespace cli
