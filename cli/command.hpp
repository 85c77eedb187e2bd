#pragma once

#include <deque>

#include "flag.hpp"
#include "run.hpp"

namespace cli {

using Choices = std::vector<std::pair<std::string, int32_t>>;

struct Example {
  std::string purpose;
  std::string line;
};

// A subcommand. Its constructor declares its flags.
class Command {
 public:
  Command(const char *name, const char *summary) : name_(name), summary_(summary) {}
  virtual ~Command() = default;

  [[nodiscard]] const std::string &name() const { return name_; }
  [[nodiscard]] const std::string &summary() const { return summary_; }
  [[nodiscard]] const std::vector<Example> &examples() const { return examples_; }
  [[nodiscard]] const std::deque<Flag> &declared_flags() const { return declared_; }

  // Once the flags are parsed. `more_files` are the arguments after "--". Returns the exit status.
  int execute(const std::vector<std::string> &more_files);
  // Reports wrong usage, also in the file `report` unless that is empty. Returns the exit status.
  [[nodiscard]] int refuse(const std::string &message, const std::string &report) const;

 protected:
  virtual void work(Run &run) = 0;

  // The first also stands in the program's help.
  void add_example(const char *purpose, const char *line) { examples_.push_back({purpose, line}); }
  // The heading in the help of the flags that follow.
  void start_group(const char *heading) { group_ = heading; }
  Flag &add_flag(const char *name, const std::string &value_name, Flag::Target target,
                 const std::string &help);
  // A flag whose value is a real number.
  Flag &add_number(const char *name, const char *value_name, double &number, const std::string &help);
  // A flag whose value is one of some words.
  Flag &add_choice(const char *name, int32_t &value, const Choices &choices, const char *help);
  // A flag without a value, which sets `field` to `value`.
  template <class Field>
  Flag &add_switch(const char *name, Field &field, const char *help, int32_t value = 1) {
    return add_flag(
        name, "", [&field, value] { field = static_cast<Field>(value); }, help);
  }

  // The file names, and the flags that denoise, canny and ocr share.
  void add_shared_flags(const char *files_help);
  // Of those, the ones that are not about files.
  void add_running_flags();
  // For the commands that write images.
  void add_writing_flags();

 private:
  void add_limit_flags();

  std::string name_;
  std::string summary_;
  std::string group_ = "Options";
  std::vector<Example> examples_;
  std::deque<Flag> declared_;
  Flags flags_;
  bool takes_files_ = false;
  bool has_closing_line_ = false;
};

using Commands = std::vector<std::unique_ptr<Command>>;

std::unique_ptr<Command> make_canny_command();
std::unique_ptr<Command> make_denoise_command();
std::unique_ptr<Command> make_devices_command();
std::unique_ptr<Command> make_languages_command();
std::unique_ptr<Command> make_ocr_command();
std::unique_ptr<Command> make_tune_command();
// These describe `all`, which they may be among.
std::unique_ptr<Command> make_completions_command(const Commands &all);
std::unique_ptr<Command> make_help_command(const Commands &all);

}  // namespace cli
