// Scripts that complete commands, flags and their values in bash, zsh and fish.
#include <map>
#include <string_view>

#include "command.hpp"

namespace cli {
namespace {

constexpr const char *kListLanguages = "gpuimg languages 2>/dev/null";

// What may follow a flag.
enum class Value { none, file, folder, language, offered, command, other };

Value value_of(const Flag &flag) {
  static const std::map<std::string, Value> kByName = {
      {"FILE", Value::file},  {"FILES", Value::file},    {"NAME", Value::file},
      {"DIR", Value::folder}, {"LANG", Value::language}, {"COMMAND", Value::command}};
  if (std::holds_alternative<Flag::Switch>(flag.target)) {
    return Value::none;
  }
  const auto known = kByName.find(flag.is_named() ? flag.value_name : flag.name);
  return !flag.offers.empty() ? Value::offered : known != kByName.end() ? known->second : Value::other;
}

std::string command_names(const Commands &all) {
  std::string names;
  for (const std::unique_ptr<Command> &command : all) {
    names += (names.empty() ? "" : " ") + command->name();
  }
  return names;
}

// The words that a flag's value may be, or nothing.
std::string words_for(const Flag &flag, const Commands &all) {
  return value_of(flag) == Value::command ? command_names(all) : flag.offers;
}

std::string with_backslashes(const std::string &text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    escaped += special.find(letter) != special.npos ? std::string{'\\', letter} : std::string{letter};
  }
  return escaped;
}

std::string in_quotes(const std::string &text) {
  return '"' + with_backslashes(text, "\"\\$`") + '"';
}

std::string bash_action(const Flag &flag, const Commands &all) {
  switch (value_of(flag)) {
    case Value::file:
    case Value::folder:
      return "return";  // and bash offers files
    case Value::language:
      return std::string("words=$(") + kListLanguages + ")";
    default:
      return "words=" + in_quotes(words_for(flag, all));
  }
}

std::string bash_script(const Commands &all) {
  std::string cases;
  for (const std::unique_ptr<Command> &command : all) {
    std::string flags = "--help";
    std::string otherwise = "words=";
    for (const Flag &flag : command->declared_flags()) {
      if (!flag.is_named()) {
        otherwise = bash_action(flag, all);
        continue;
      }
      for (const std::string &name : flag.names()) {
        flags += ' ' + name;
        cases += value_of(flag) == Value::none
                     ? ""
                     : "    " + command->name() + ':' + name + ":*) " + bash_action(flag, all) + " ;;\n";
      }
    }
    cases += "    " + command->name() + ":*:-*) words=" + in_quotes(flags) + " ;;\n";
    cases += "    " + command->name() + ":*) " + otherwise + " ;;\n";
  }
  return "_gpuimg() {\n  local words=\n  case ${COMP_WORDS[1]}:$3:$2 in\n    \"$2:$1:$2\") words=" +
         in_quotes(command_names(all) + " --help --version") + " ;;\n" + cases +
         "  esac\n  compopt +o default 2>/dev/null\n  COMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n}\n"
         "complete -o default -F _gpuimg gpuimg\n";
}

std::string zsh_action(const Flag &flag, const Commands &all) {
  switch (value_of(flag)) {
    case Value::none:
      return "";
    case Value::file:
      return ":file:_files";
    case Value::folder:
      return ":folder:_files -/";
    case Value::language:
      return std::string(":language:{compadd -- $(") + kListLanguages + ")}";
    case Value::other:
      return ':' + flag.value_name + ": ";
    default:
      return ":value:(" + words_for(flag, all) + ')';
  }
}

std::string zsh_script(const Commands &all) {
  std::string names;
  std::string cases;
  for (const std::unique_ptr<Command> &command : all) {
    names += "\n      " + in_quotes(command->name() + ':' + command->summary());
    cases += "    " + command->name() + ") _arguments \"--help[Print the help]\"";
    for (const Flag &flag : command->declared_flags()) {
      const std::string repeats = std::holds_alternative<std::vector<std::string> *>(flag.target) ? "*" : "";
      for (const std::string &name : flag.names()) {
        const std::string option =
            flag.is_named() ? name + '[' + with_backslashes(flag.help, "[]:") + ']' : "";
        cases += " \\\n      " + in_quotes(repeats + option + zsh_action(flag, all));
      }
    }
    cases += " ;;\n";
  }
  return "#compdef gpuimg\n_gpuimg() {\n  if ((CURRENT == 2)); then\n    local -a names=(" + names +
         ")\n    _describe command names\n    return\n  fi\n  shift words\n  ((CURRENT--))\n  case $words[1] "
         "in\n" +
         cases +
         "  esac\n}\nif [[ $funcstack[1] == _gpuimg ]]; then _gpuimg \"$@\"; else compdef _gpuimg gpuimg; "
         "fi\n";
}

std::string fish_action(const Flag &flag, const Commands &all) {
  switch (value_of(flag)) {
    case Value::none:
      return "";
    case Value::file:
    case Value::folder:
      return " -r -F";
    case Value::language:
      return std::string(" -x -a '(") + kListLanguages + ")'";
    default:
      return " -x -a " + in_quotes(words_for(flag, all));
  }
}

std::string fish_script(const Commands &all) {
  std::string script = "complete -c gpuimg -f\n";
  for (const std::unique_ptr<Command> &command : all) {
    script += "complete -c gpuimg -n __fish_use_subcommand -a " + command->name() + " -d " +
              in_quotes(command->summary()) + '\n';
    for (const Flag &flag : command->declared_flags()) {
      script += "complete -c gpuimg -n 'contains -- " + command->name() + " (commandline -opc)[2]'";
      for (const std::string &name : flag.is_named() ? flag.names() : std::vector<std::string>()) {
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      }
      script += fish_action(flag, all) + (flag.is_named() ? " -d " + in_quotes(flag.help) : "") + '\n';
    }
  }
  return script;
}

class CompletionsCommand : public Command {
 public:
  explicit CompletionsCommand(const Commands &all)
      : Command("completions", "Print a script that completes flags in a shell"), all_(all) {
    add_example("Complete flags in this bash", "source <(gpuimg completions bash)");
    add_flag("SHELL", "", &shell_, "bash, zsh or fish").offers = "bash zsh fish";
  }

 private:
  void work(Run & /*run*/) override {
    if (shell_ != "bash" && shell_ != "zsh" && shell_ != "fish") {
      wrong_usage("name a shell: bash, zsh or fish");
    }
    Output().write(shell_ == "bash"  ? bash_script(all_)
                   : shell_ == "zsh" ? zsh_script(all_)
                                     : fish_script(all_));
  }

  const Commands &all_;
  std::string shell_;
};

}  // namespace

std::unique_ptr<Command> make_completions_command(const Commands &all) {
  return std::make_unique<CompletionsCommand>(all);
}

}  // namespace cli
