// One pass over the runs with union-find. Only two rows of runs are kept, so the work stays in the cache.
#include "ocr/layout/blobs.hpp"

#include <climits>

#include "core/quantile.hpp"
#include "ocr/layout/bit_rows.hpp"

namespace gpuimg::layout {
namespace {

struct RowOfRuns {
  std::vector<int> edges;  // begins and ends, then a run at infinity
  std::vector<int> labels;

  explicit RowOfRuns(size_t width) : edges(width + 3, INT_MAX), labels(width / 2 + 1) {}
};

class Labeller {
 public:
  Labeller() {
    constexpr size_t kLabelsOfABookPage = 6144;  // more would be mapped afresh for each call
    blobs_.reserve(kLabelsOfABookPage);
    parents_.reserve(kLabelsOfABookPage);
  }

  void label_row(int y, size_t runs, const RowOfRuns &above, RowOfRuns &row) {
    const int *edge_above = above.edges.data();
    const int *label_above = above.labels.data();
    for (size_t run = 0; run < runs; ++run) {
      const int begin = row.edges[2 * run];
      const int end = row.edges[2 * run + 1];
      for (; edge_above[1] < begin; edge_above += 2) {
        ++label_above;
      }
      if (edge_above[0] > end) {
        row.labels[run] = start({begin, y, end, y + 1});
        continue;
      }
      int label = root(*label_above);
      for (; edge_above[2] <= end; edge_above += 2) {
        label = join(label, root(*++label_above));
      }
      Blob &blob = blobs_[label];
      blob.box = {std::min(blob.box.left, begin), blob.box.top, std::max(blob.box.right, end), y + 1};
      blob.pixels += end - begin;
      ++blob.runs;
      row.labels[run] = label;
    }
  }

  std::vector<Blob> finish() && {
    std::erase_if(blobs_, [](const Blob &blob) { return blob.runs == 0; });
    return std::move(blobs_);
  }

 private:
  int start(const Rect &run) {
    parents_.push_back(static_cast<int>(parents_.size()));
    blobs_.push_back({run, run.width(), 1});
    return parents_.back();
  }

  int root(int label) {
    while (parents_[label] != label) {
      parents_[label] = parents_[parents_[label]];
      label = parents_[label];
    }
    return label;
  }

  int join(int a, int b) {
    const auto [kept, gone] = std::minmax(a, b);
    if (kept != gone) {
      parents_[gone] = kept;
      blobs_[kept].box.include(blobs_[gone].box);
      blobs_[kept].pixels += blobs_[gone].pixels;
      blobs_[kept].runs += std::exchange(blobs_[gone].runs, 0);
    }
    return kept;
  }

  std::vector<Blob> blobs_;
  std::vector<int> parents_;
};

}  // namespace

std::vector<Blob> find_blobs(const Bitmap &page) {
  Labeller labeller;
  RowOfRuns above(page.width);
  RowOfRuns row(page.width);
  for (int y = 0; y < page.height; ++y) {
    const int edges = find_runs(page, y, row.edges.data());
    row.edges[edges] = INT_MAX;
    row.edges[edges + 1] = INT_MAX;
    labeller.label_row(y, edges / 2, above, row);
    std::swap(above, row);
  }
  return std::move(labeller).finish();
}

double typical_height(const std::vector<Blob> &blobs, double share) {
  std::vector<int> heights;
  for (const Blob &blob : blobs) {
    if (blob.has_strokes() && !blob.is_amid_specks) {
      heights.push_back(blob.box.height());
    }
  }
  return quantile(heights, share);
}

}  // namespace gpuimg::layout
