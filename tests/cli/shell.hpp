// Runs the command as a user does. Include it last, as testing.hpp.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "io/files.hpp"

namespace testing {

struct Outcome {
  int status = 0;  // -1 if it was killed
  std::string out;
  std::string err;
};

// A shell whose working folder starts empty.
class Shell {
 public:
  std::string program = GPUIMG_COMMAND;
  std::string variables;  // shell text, such as "A=1 B=2"

  std::string operator/(const std::string &name) const { return folder_ / name; }
  [[nodiscard]] bool has(const std::string &name) const { return std::filesystem::exists(folder_ / name); }
  [[nodiscard]] int64_t count(const std::string &name = "") const { return count_entries(folder_ / name); }
  [[nodiscard]] nlohmann::json json(const std::string &name) const {
    return nlohmann::json::parse(read_file(folder_ / name));
  }

  // `arguments` is shell text.
  [[nodiscard]] pid_t start(const std::string &arguments) const {
    const std::string line = "unset GPUIMG_DEVICE; cd '" + folder_.path() + "' && exec >'" +
                             streams_ / "out" + "' 2>'" + streams_ / "err" + "' env " + variables + " '" +
                             program + "' " + arguments;
    const pid_t child = fork();
    if (child == 0) {
      std::signal(SIGINT, SIG_DFL);  // a test run in the background has it ignored
      execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
      _exit(127);
    }
    assert_true(child > 0);
    return child;
  }

  [[nodiscard]] Outcome wait_for(pid_t child) const {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(streams_ / "out"),
            read_file(streams_ / "err")};
  }

  // The exit status must be `wanted`, and standard error must contain `message`.
  Outcome run(const std::string &arguments, int wanted = 0, const std::string &message = "") const {
    Outcome outcome = wait_for(start(arguments));
    if (outcome.status != wanted) {
      fail_msg("gpuimg %s: exit status %d, not %d: %s", arguments.c_str(), outcome.status, wanted,
               outcome.err.c_str());
    }
    expect_contains(outcome.err, message);
    return outcome;
  }

  // Presses Ctrl-C, or sends another signal, once the command has begun a file.
  [[nodiscard]] Outcome interrupt(const std::string &arguments, int signal = SIGINT) const {
    const int64_t before = count();
    const pid_t child = start(arguments);
    for (int tries = 0; count() == before && !has_nameless_file(child) && tries < 60'000; ++tries) {
      usleep(1000);
    }
    kill(child, signal);
    return wait_for(child);
  }

 private:
  // Linux shows one as "FOLDER/#INODE (deleted)".
  [[nodiscard]] bool has_nameless_file(pid_t child) const {
    namespace fs = std::filesystem;
    const std::string start = fs::canonical(folder_.path()) / "#";
    std::error_code error;
    for (fs::directory_iterator link("/proc/" + std::to_string(child) + "/fd", error), end;
         !error && link != end; link.increment(error)) {
      if (fs::read_symlink(*link, error).string().starts_with(start)) {
        return true;
      }
    }
    return false;
  }

  TemporaryFolder folder_;
  TemporaryFolder streams_;
};

}  // namespace testing
