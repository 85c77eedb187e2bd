#include "help.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "core/nearest_word.hpp"

namespace cli {
namespace {

constexpr size_t kWidth = 100;
constexpr size_t kFlagColumn = 28;
constexpr size_t kCommandColumn = 16;

// The text starts at `column`, on the next line if the heading reaches that far.
std::string row(const std::string &heading, size_t column, const std::string &text) {
  std::string done;
  std::string line = "  " + heading;
  const auto end_line = [&] { done += std::exchange(line, "") + '\n'; };
  if (line.size() + 2 > column) {
    end_line();
  }
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() + 1 + word.size() > kWidth) {
      end_line();
    }
    line.resize(std::max(line.size() + 1, column), ' ');
    line += word;
  }
  return done + line + '\n';
}

std::string text_of(const Example &example) {
  return "  # " + example.purpose + "\n  " + example.line + '\n';
}

class HelpCommand : public Command {
 public:
  explicit HelpCommand(const Commands &all) : Command("help", "Explain a command and its flags"), all_(all) {
    add_example("See the flags of a command", "gpuimg help ocr");
    add_flag("COMMAND", "", &topic_, "By default, all commands are listed");
    add_switch("--man", as_man_page_, "Print a man page");
  }

 private:
  void work(Run & /*run*/) override {
    if (topic_.empty()) {
      Output().write(as_man_page_ ? man_page_of(all_) : help_of(all_));
    } else if (const Command *command = find_command(all_, topic_)) {
      Output().write(as_man_page_ ? man_page_of(*command) : help_of(*command));
    } else {
      wrong_usage(no_such_command(all_, topic_));
    }
  }

  const Commands &all_;
  std::string topic_;
  bool as_man_page_ = false;
};

}  // namespace

std::string heading_of(const Flag &flag) {
  std::string heading;
  for (const std::string &name : flag.names()) {
    heading += (heading.empty() ? "" : ", ") + name;
  }
  return flag.value_name.empty() ? heading : heading + ' ' + flag.value_name;
}

std::string usage_of(const Command &command) {
  std::string usage = "gpuimg " + command.name();
  bool has_flags = false;
  for (const Flag &flag : command.declared_flags()) {
    usage += flag.is_named() ? "" : ' ' + flag.name;
    has_flags = has_flags || flag.is_named();
  }
  return has_flags ? usage + " [FLAGS]" : usage;
}

const Command *find_command(const Commands &all, const std::string &name) {
  const auto found =
      std::find_if(all.begin(), all.end(), [&](const auto &each) { return each->name() == name; });
  return found != all.end() ? found->get() : nullptr;
}

std::string no_such_command(const Commands &all, const std::string &name) {
  std::vector<std::string> names;
  std::string list;
  for (const std::unique_ptr<Command> &command : all) {
    names.push_back(command->name());
    list += (list.empty() ? "" : &command == &all.back() ? " or " : ", ") + command->name();
  }
  if (name.empty()) {
    return "name a command: " + list + " (see 'gpuimg --help')";
  }
  names.insert(names.end(), {"--help", "--version"});
  const std::string nearest = gpuimg::nearest_word(name, names);
  return "'" + name + "' is not a command; " +
         (nearest.empty() ? "start with " + list + " (see 'gpuimg --help')"
                          : "did you mean " + nearest + "?");
}

std::string help_of(const Commands &all) {
  constexpr size_t kOperations = 3;  // the commands that come first
  std::string examples;
  std::string commands;
  for (size_t i = 0; i < all.size(); ++i) {
    examples += i < kOperations ? text_of(all[i]->examples().front()) : "";
    commands += row(all[i]->name(), kCommandColumn, all[i]->summary());
  }
  return kProgramSummary + (".\n\nExamples:\n" + examples) +
         "\nUsage: gpuimg COMMAND [FILES] [FLAGS]\n\nCommands:\n" + commands +
         "\n'gpuimg help COMMAND' lists its flags. -V or --version prints the version.\n";
}

std::string help_of(const Command &command) {
  std::string text = command.summary() + ".\n\nExamples:\n";
  for (const Example &example : command.examples()) {
    text += text_of(example);
  }
  text += "\nUsage: " + usage_of(command) + '\n';
  std::string flags;
  std::string group;
  for (const Flag &flag : command.declared_flags()) {
    if (flag.is_named() && std::exchange(group, flag.group) != flag.group) {
      flags += '\n' + group + ":\n";
    }
    (flag.is_named() ? flags : text) += row(heading_of(flag), kFlagColumn, flag.help);
  }
  return text + flags;
}

std::unique_ptr<Command> make_help_command(const Commands &all) {
  return std::make_unique<HelpCommand>(all);
}

}  // namespace cli
