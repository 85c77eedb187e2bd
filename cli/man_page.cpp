#include <utility>

#include "help.hpp"

namespace cli {
namespace {

constexpr const char *kExitStatus =
    ".SH EXIT STATUS\n.TP\n0\nDone\n.TP\n1\nFailed, wholly or for some inputs or pages, or interrupted\n"
    ".TP\n2\nWrong usage\n";

// As one line of roff, which no first character turns into a request.
std::string roff(const std::string &text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '-'    ? "\\-"
               : letter == '\\' ? "\\e"
               : letter == '\'' ? "\\(aq"
                                : std::string(1, letter);
  }
  return escaped + '\n';
}

std::string opening(const std::string &name, const std::string &summary, const std::string &usage) {
  return ".TH " + name + " 1 \"\" \"gpuimg " + gpuimg_version() + "\"\n.nh\n.ad l\n.SH NAME\n" + name +
         " \\- " + summary + "\n.SH SYNOPSIS\n" + roff(usage);
}

std::string entry(const std::string &heading, const std::string &text) {
  return ".TP\n.B " + roff(heading) + roff(text);
}

std::string sentence(const char *start, const std::vector<std::string> &flags) {
  std::string text;
  for (const std::string &flag : flags) {
    text += (text.empty() ? start : ", ") + flag;
  }
  return text.empty() ? "" : text + '.';
}

}  // namespace

std::string man_page_of(const Commands &all) {
  std::string commands;
  std::string examples;
  for (const std::unique_ptr<Command> &command : all) {
    commands += entry(command->name(), command->summary() + "; see gpuimg-" + command->name() + "(1).");
    examples += entry(command->examples().front().line, command->examples().front().purpose + '.');
  }
  return opening("gpuimg", kProgramSummary, "gpuimg COMMAND [FILES] [FLAGS]") + ".SH EXAMPLES\n" + examples +
         ".SH COMMANDS\n" + commands + ".SH OPTIONS\n" +
         entry("-h, --help", "Print the help, also after a command.") +
         entry("-V, --version", "Print the version.") + ".SH ENVIRONMENT\n" +
         entry("GPUIMG_DEVICE", "The device to use without --device.") +
         entry("GPUIMG_CACHE_DIR", "Where the devices' profiles and compiled kernels are kept.") +
         entry("TESSDATA_PREFIX", "The folder of languages to use without --tessdata-dir.") + kExitStatus;
}

std::string man_page_of(const Command &command) {
  std::string page = opening("gpuimg-" + command.name(), command.summary(), usage_of(command));
  std::string flags;
  std::string group = "Options";
  for (const Flag &flag : command.declared_flags()) {
    if (flag.is_named() && std::exchange(group, flag.group) != flag.group) {
      flags += ".SS " + group + '\n';
    }
    (flag.is_named() ? flags : page) +=
        entry(heading_of(flag),
              flag.help + '.' + sentence(" Needs ", flag.needs) + sentence(" Not with ", flag.excludes));
  }
  page += ".SH EXAMPLES\n";
  for (const Example &example : command.examples()) {
    page += entry(example.line, example.purpose + '.');
  }
  return page + (flags.empty() ? "" : ".SH OPTIONS\n" + flags) + kExitStatus + ".SH SEE ALSO\ngpuimg(1)\n";
}

}  // namespace cli
