#include "command.hpp"

#include <algorithm>
#include <iterator>

#include "flag_values.hpp"
#include "interrupt.hpp"

namespace cli {

Flag &Command::add_flag(const char *name, const std::string &value_name, Flag::Target target,
                        const std::string &help) {
  return declared_.emplace_back(Flag{name, value_name, std::move(target), help, group_});
}

Flag &Command::add_number(const char *name, const char *value_name, double &number, const std::string &help) {
  const auto parse = [=, &number](const std::string &text) {
    number = parse_numbers(name, value_name, text)[0];
  };
  return add_flag(name, value_name, parse, help);
}

Flag &Command::add_choice(const char *name, int32_t &value, const Choices &choices, const char *help) {
  std::string words;
  for (const auto &choice : choices) {
    words += (words.empty() ? "" : "|") + choice.first;
  }
  const auto choose = [=, &value](const std::string &word) {
    for (const auto &choice : choices) {
      if (choice.first == word) {
        value = choice.second;
        return;
      }
    }
    wrong_usage(std::string(name) + " is '" + word + "'; it takes " + words);
  };
  Flag &flag = add_flag(name, words, choose, help);
  std::replace_copy(words.begin(), words.end(), std::back_inserter(flag.offers), '|', ' ');
  return flag;
}

void Command::add_shared_flags(const char *files_help) {
  takes_files_ = true;
  add_flag("FILES", "", &flags_.files, files_help);
  start_group("Many files");
  add_flag("--out-dir", "DIR", &flags_.out_dir, "Write a result for each input into DIR");
  add_switch("--skip-existing", flags_.skip_existing, "Leave out inputs whose result is complete").needs = {
      "--out-dir"};
  add_flag("--shard", "I/N", &flags_.shard, "Take every Nth input, starting at the Ith from 0").needs = {
      "--out-dir"};
  add_limit_flags();
  add_running_flags();
}

void Command::add_writing_flags() {
  add_flag("-o", "FILE", &flags_.output, "The result, in place of OUT").excludes = {"--out-dir"};
  const auto parse = [this](const std::string &text) { flags_.jpeg_quality = parse_jpeg_quality(text); };
  add_flag("--jpeg-quality", "Q", parse, "Of a JPEG result, from 1 to 100; by default 95");
}

void Command::add_limit_flags() {
  start_group("Limits on files");
  add_flag("--pixel-limit", "N", &flags_.pixel_limit, "The most pixels of one page; by default 4294967296");
  add_flag("--page-limit", "N", &flags_.page_limit, "The most pages; by default 1000000");
  add_flag("--nesting-limit", "N", &flags_.nesting_limit,
           "How deep a PDF's objects may nest; by default 100");
  add_number("--child-time-limit", "SECONDS", flags_.child_time_limit,
             "To render one PDF page; by default 120");
}

void Command::add_running_flags() {
  has_closing_line_ = true;
  start_group("Running");
  add_flag("--device", "D", &flags_.device,
           "auto (the default), cpu, gpu, or ids from 'gpuimg devices' with commas")
      .offers = "auto cpu gpu cuda opencl";
  add_flag("--threads", "N", &flags_.threads, "The most CPU threads to use; by default every core");
  add_flag("--memory-limit", "SIZE", &flags_.memory_limit, "Working memory, such as 500M or 2G");
  add_flag("--report", "FILE", &flags_.report, "Write what was done as JSON; - is standard output");
  add_switch("--quiet", flags_.quiet, "Print only errors and warnings").alias = "-q";
}

int Command::execute(const std::vector<std::string> &more_files) {
  flags_.files.insert(flags_.files.end(), more_files.begin(), more_files.end());
  if (flags_.files.empty() == takes_files_) {
    return refuse(takes_files_ ? "no input is named" : "this command takes no files", flags_.report);
  }
  if (!flags_.output.empty()) {
    flags_.files.push_back(flags_.output);
  }
  flags_.quiet = flags_.quiet || !has_closing_line_;
  catch_interrupts();
  Run run(flags_);
  return run.perform([&] { work(run); });
}

int Command::refuse(const std::string &message, const std::string &report) const {
  return Run({.report = report}).perform([&] {
    wrong_usage(message + " (see 'gpuimg " + name_ + " --help')");
  });
}

}  // namespace cli
