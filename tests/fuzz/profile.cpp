// A saved profile: as a whole file of the cache, and as the value within one.
#include "runtime/choice/profile.hpp"

#include <cmath>

#include "fuzz.hpp"
#include "runtime/disk_cache.hpp"

namespace {

using namespace gpuimg;

struct OneEntry : Cache {
  std::string entry;

  std::optional<std::string> load(std::string_view /*kind*/, std::string_view /*key*/) override {
    return entry;
  }
  bool store(std::string_view /*kind*/, std::string_view /*key*/, std::string_view value) override {
    entry = value;
    return true;
  }
};

void read_as_file(const uint8_t *data, size_t size) {
  DiskCache cache(fuzz::scratch_path(""));
  cache.store("profiles", "key", "value");
  fuzz::save("profiles" / std::filesystem::directory_iterator(cache.folder() / "profiles")->path().filename(),
             fuzz::as_text(data, size));
  fuzz::require(cache.load("profiles", "key").value_or("").size() <= size,
                "the value is longer than its file");
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  read_as_file(data, size);
  OneEntry cache;
  cache.entry.assign(data, data + size);
  const Host host{.cache = &cache};
  const std::optional<Profile> profile = load_profile(host, {}, Operation::canny);
  if (!profile) {
    return 0;
  }
  const Tuning tuning =
      complete_tuning({{"canny_group_size", Operation::canny, {"256", "64"}}}, profile->tuning);
  fuzz::require(tuning.size() == 1 && tuning.begin()->second.size() > 1, "a choice is none of those offered");
  for (const int64_t pixels : {int64_t{1}, int64_t{600}, int64_t{1} << 40}) {
    const double ms =
        profile->timings.empty() ? 0 : profile->predict_ms({Operation::denoise, 1, pixels, pixels, 30});
    fuzz::require(ms >= 0 && std::isfinite(ms), "a prediction is no time");
  }
  save_profile(host, {}, Operation::canny, *profile);
  fuzz::require(load_profile(host, {}, Operation::canny).has_value(), "a saved profile does not open");
  return 0;
}
