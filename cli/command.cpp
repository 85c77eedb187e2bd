#include "command.hpp"

#include "interrupt.hpp"

namespace cli {

void Command::add_shared_flags(const char *files_help) {
  takes_files_ = true;
  app_.add_option("FILES", flags_.files, files_help)->type_name("");

  app_.option_defaults()->group("Many files");
  CLI::Option *out_dir =
      app_.add_option("--out-dir", flags_.out_dir, "Write a result for each input into DIR");
  out_dir->type_name("DIR");
  app_.add_flag("--skip-existing", flags_.skip_existing, "Leave out inputs whose result exists")
      ->needs(out_dir);
  app_.add_option("--shard", flags_.shard, "Take every Nth input, starting at the Ith from 0")
      ->type_name("I/N")
      ->needs(out_dir);
  add_limit_flags();
  add_running_flags();
}

void Command::add_writing_flags() {
  app_.add_option("--jpeg-quality", flags_.jpeg_quality, "Of a JPEG result, from 1 to 100; by default 95")
      ->type_name("Q")
      ->check(CLI::Range(1, 100).description(""));
}

void Command::add_limit_flags() {
  app_.option_defaults()->group("Limits on files");
  app_.add_option("--pixel-limit", flags_.pixel_limit, "The most pixels of one page; by default 4294967296")
      ->type_name("N");
  app_.add_option("--page-limit", flags_.page_limit, "The most pages; by default 1000000")->type_name("N");
  app_.add_option("--nesting-limit", flags_.nesting_limit, "How deep a PDF's objects may lie; by default 100")
      ->type_name("N");
  app_.add_option("--child-time-limit", flags_.child_time_limit, "To render one PDF page; by default 120")
      ->type_name("SECONDS");
}

void Command::add_running_flags() {
  has_closing_line_ = true;
  app_.option_defaults()->group("Running");
  app_.add_option("--device", flags_.device, "auto (the default), or ids from 'gpuimg devices', with commas")
      ->type_name("D");
  app_.add_option("--threads", flags_.threads, "The most CPU threads to use; by default every core")
      ->type_name("N");
  app_.add_option("--memory-limit", flags_.memory_limit, "Working memory, such as 500M or 2G")
      ->type_name("SIZE");
  app_.add_option("--report", flags_.report, "Write what was done as JSON")->type_name("FILE");
  app_.add_flag("--quiet", flags_.quiet, "Print only errors and warnings");
}

void Command::add_choice(const char *name, int32_t &value, const Choices &choices, const char *help) {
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
    throw CLI::ValidationError(std::string(name) + " is '" + word + "'; it takes " + words);
  };
  app_.add_option_function<std::string>(name, choose, help)->type_name(words);
}

int Command::execute(const std::vector<std::string> &more_files) {
  // An unset shell variable must not pass for a flag that was left out.
  for (const CLI::Option *option : app_.get_options()) {
    if (std::count(option->results().begin(), option->results().end(), "") > 0 &&
        option->get_expected_min() > 0) {
      return refuse(option->get_name() + " is given an empty value");
    }
  }
  flags_.files.insert(flags_.files.end(), more_files.begin(), more_files.end());
  if (flags_.files.empty() == takes_files_) {
    return refuse(takes_files_ ? "no input is named" : "this command takes no files");
  }
  flags_.quiet = flags_.quiet || !has_closing_line_;
  catch_interrupts();
  Run run(flags_);
  return run.perform([&] {
    if (!flags_.out_dir.empty()) {
      run.expand_files();
    }
    work(run);
  });
}

int Command::refuse(const std::string &message) {
  Flags flags;
  if (const CLI::Option *report = app_.get_option_no_throw("--report");
      report != nullptr && report->count() > 0) {
    flags.report = report->results().front();
  }
  return Run(flags).perform([&] { wrong_usage(message + " (see 'gpuimg " + app_.get_name() + " --help')"); });
}

}  // namespace cli
