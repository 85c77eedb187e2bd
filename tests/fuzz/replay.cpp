// Stands in for libFuzzer: runs a target on the files in some folders, and on a few seeded changes of each.
#include <algorithm>
#include <iterator>
#include <random>
#include <vector>

#include "fuzz.hpp"

int main(int argc, char **argv) {
  namespace fs = std::filesystem;
  constexpr int kChanges = 40;
  int count = 0;
  for (int i = 1; i < argc; ++i) {
    if (argv[i][0] == '-') {
      continue;
    }
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(argv[i])) {
      if (!entry.is_regular_file()) {
        continue;
      }
      std::fprintf(stderr, "%s\n", entry.path().c_str());
      std::ifstream file(entry.path(), std::ios::binary);
      const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
      LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
      std::mt19937 random(bytes.size());
      for (int change = 0; change < kChanges && !bytes.empty(); ++change) {
        std::vector<uint8_t> changed = bytes;
        const size_t place = random() % bytes.size();
        changed[place] = static_cast<uint8_t>(random());
        LLVMFuzzerTestOneInput(changed.data(), change % 8 == 0 ? place : changed.size());
      }
      ++count;
    }
  }
  fuzz::require(count > 0, "the corpus is empty");
  return 0;
}
