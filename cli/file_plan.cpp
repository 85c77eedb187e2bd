#include "file_plan.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "flag_values.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

// One spelling for each place.
fs::path place_of(const std::string &path) {
  std::error_code error;
  const fs::path place = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? fs::path(path) : place;
}

// Over all inputs, not only this shard's: shards must not overwrite each other either.
void check_no_clash(const Flags &flags, const std::vector<Task> &tasks) {
  std::map<fs::path, const Task *> writers;
  for (const Task &task : tasks) {
    const auto [earlier, is_new] = writers.emplace(place_of(task.output), &task);
    if (!is_new) {
      wrong_usage(earlier->second->input + " and " + task.input + " would both be written to " + task.output +
                  "; rename one, or give each its own --out-dir");
    }
    check_apart_from_report(flags, task.output);
  }
  for (const Task &task : tasks) {
    if (writers.contains(place_of(task.input))) {
      wrong_usage("an output would replace the input " + task.input + "; choose another --out-dir");
    }
  }
}

std::vector<Task> tasks_for(const Flags &flags, const std::vector<std::string> &inputs,
                            const Renaming &rename) {
  std::vector<Task> tasks;
  tasks.reserve(inputs.size());
  for (const std::string &input : inputs) {
    tasks.push_back({input, (flags.out_dir / rename(input).filename()).string()});
  }
  return tasks;
}

// Where outputs go beside their inputs, a second run finds those of the first among its inputs.
std::vector<std::string> without_earlier_results(const Flags &flags, const std::vector<Renaming> &renamings) {
  std::set<fs::path> results;
  for (const Renaming &rename : renamings) {
    for (const Task &task : tasks_for(flags, flags.files, rename)) {
      if (const fs::path name = fs::path(task.output).filename(); name != fs::path(task.input).filename()) {
        results.insert(name);
      }
    }
  }
  std::vector<std::string> inputs = flags.files;
  std::erase_if(inputs, [&](const fs::path &input) {
    return results.contains(input.filename()) &&
           place_of(input) == place_of(flags.out_dir / input.filename());
  });
  return inputs;
}

}  // namespace

void check_apart_from_report(const Flags &flags, const std::string &output) {
  if (!flags.report.empty() && place_of(flags.report) == place_of(output_path(output))) {
    throw ReportClash(GPUIMG_ERROR_ARGUMENT,
                      "--report names the output " + output + "; give it a file of its own");
  }
}

void check_second_output(const Flags &flags, const std::string &flag, const std::string &name,
                         const std::string &other_input) {
  check_apart_from_report(flags, name);
  const std::string &input = flags.files.front();
  for (const std::string &other :
       {input == "-" ? "/dev/stdin" : input, output_path(flags.files.back()), other_input}) {
    if (!other.empty() && place_of(other) == place_of(output_path(name))) {
      wrong_usage(std::string(flag).append(" would replace ").append(other) + "; give it a file of its own");
    }
  }
}

std::string output_path(const std::string &name) {
  return name == "-" ? "/dev/stdout" : name;
}

std::string lower_extension(const fs::path &path) {
  std::string extension = path.extension().string();
  std::transform(extension.begin(), extension.end(), extension.begin(),
                 [](unsigned char c) { return std::tolower(c); });
  return extension;
}

std::vector<FilePlan> plan_folder(const Flags &flags, const std::vector<Renaming> &renamings) {
  const Shard shard = parse_shard(flags.shard);
  if (std::count(flags.files.begin(), flags.files.end(), "-") > 0) {
    wrong_usage("standard input has no name to give its output in --out-dir; name the output instead");
  }
  const std::vector<std::string> inputs =
      flags.skip_existing ? without_earlier_results(flags, renamings) : flags.files;
  std::vector<FilePlan> plans;
  for (const Renaming &rename : renamings) {
    const std::vector<Task> all = tasks_for(flags, inputs, rename);
    check_no_clash(flags, all);
    FilePlan &plan = plans.emplace_back();
    for (size_t i = 0; i < all.size(); ++i) {
      if (i % shard.count != shard.index) {
        continue;
      }
      if (std::error_code ignored; flags.skip_existing && fs::is_regular_file(all[i].output, ignored)) {
        ++plan.skipped;
      } else {
        plan.tasks.push_back(all[i]);
      }
    }
  }
  std::error_code error;
  fs::create_directories(flags.out_dir, error);
  if (error) {
    throw Failure(GPUIMG_ERROR_FILE, flags.out_dir + ": the folder cannot be made: " + error.message());
  }
  return plans;
}

}  // namespace cli
