#include "file_plan.hpp"

#include <algorithm>
#include <set>

#include "core/header_text.hpp"
#include "flag_values.hpp"
#include "inputs.hpp"
#include "output.hpp"
#include "overwrite_guard.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

fs::path incomplete_mark(fs::path output) {
  return output.replace_filename(std::string(".").append(output.filename()).append(".incomplete"));
}

bool is_complete(const std::string &output) {
  std::error_code ignored;
  return fs::is_regular_file(output, ignored) && !fs::exists(incomplete_mark(output), ignored);
}

// Where outputs go beside their inputs, a second run finds the results of the first among its inputs.
void drop_earlier_results(std::vector<std::string> &inputs, const fs::path &out_dir,
                          const std::vector<Renaming> &renamings) {
  std::set<fs::path> results;
  for (const Renaming &rename : renamings) {
    for (const std::string &input : inputs) {
      if (const fs::path name = rename(input).filename(); name != fs::path(input).filename()) {
        results.insert(name);
      }
    }
  }
  std::erase_if(inputs, [&](const fs::path &input) {
    return results.contains(input.filename()) && place_of(input) == place_of(out_dir / input.filename());
  });
}

}  // namespace

std::vector<FilePlan> plan_folder(gpuimg_context *context, const Flags &flags,
                                  const std::vector<std::string> &extras,
                                  const std::vector<Renaming> &renamings) {
  const Shard shard = parse_shard(flags.shard);
  if (std::count(flags.files.begin(), flags.files.end(), "-") > 0) {
    wrong_usage("standard input has no name to give its output in --out-dir; name the output instead");
  }
  Inputs inputs = list_inputs(context, flags.files, extras);
  if (flags.skip_existing) {
    drop_earlier_results(inputs.files, flags.out_dir, renamings);
  }
  OverwriteGuard guard(inputs, flags.report);
  std::vector<FilePlan> plans;
  for (const Renaming &rename : renamings) {
    FilePlan &plan = plans.emplace_back();
    for (size_t i = 0; i < inputs.files.size(); ++i) {
      const Task task{inputs.files[i], (flags.out_dir / rename(inputs.files[i]).filename()).string()};
      guard.add_result(task.input, task.output);  // of every shard, so that they spare each other's files
      if (i % shard.count != shard.index) {
        continue;
      }
      if (flags.skip_existing && is_complete(task.output)) {
        ++plan.skipped;
      } else {
        plan.tasks.push_back(task);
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

void mark_incomplete(const std::string &output, const std::string &cause) {
  Output mark(incomplete_mark(output));
  mark.write(cause + "\n");
  mark.commit();
}

void remove_incomplete_mark(const std::string &output) {
  std::error_code ignored;
  fs::remove(incomplete_mark(output), ignored);
}

std::string lower_extension(const fs::path &path) {
  return gpuimg::lower_case(path.extension().string());
}

}  // namespace cli
