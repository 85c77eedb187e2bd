#include "io/formats/tiff/pyramid.hpp"

#include "io/metadata/orientation.hpp"
#include "io/no_data.hpp"

namespace gpuimg {
namespace {

// Which of `small` pixels each of `large` ones falls in. A whole factor, rounded either way, keeps its grid.
class Bins {
 public:
  Bins(int64_t large, int64_t small) : large_(large), small_(small) {
    const int64_t factor = std::max<int64_t>((large + small / 2) / small, 1);
    factor_ = large / factor == small || divide_up(large, factor) == small ? factor : 0;
  }

  [[nodiscard]] int64_t of(int64_t index) const {
    return index == large_ ? small_
                           : std::min(factor_ > 0 ? index / factor_ : index * small_ / large_, small_ - 1);
  }

 private:
  int64_t large_;
  int64_t small_;
  int64_t factor_ = 0;
};

// Writes rows to one image, and the means of their pixels to a smaller one. NaN and no-data are left out.
class Reducer : public RowSink {
 public:
  Reducer(std::unique_ptr<RowSink> large, const View &large_shape, std::unique_ptr<RowSink> small,
          const View &small_shape, std::optional<double> no_data)
      : large_(std::move(large)),
        small_(std::move(small)),
        shape_(small_shape),
        no_data_(no_data),
        rows_(large_shape.height, small_shape.height),
        sums_(small_shape.width * small_shape.channels),
        counts_(sums_.size()) {
    const Bins columns(large_shape.width, small_shape.width);
    for (int64_t x = 0; x < large_shape.width; ++x) {
      columns_.push_back(columns.of(x) * shape_.channels);
    }
  }

  void write(const View &rows) override {
    large_->write(rows);
    const int64_t first = done_;
    const View &means = means_.reshape(row_range(shape_, 0, rows_.of(y_ + rows.height) - first));
    visit_sample_type(rows.type, [&](auto zero) {
      using T = decltype(zero);
      const NoData<T> no_data(no_data_);
      for (int64_t y = 0; y < rows.height; ++y) {
        add(rows.at<T>(0, y), no_data);
        for (++y_; done_ < rows_.of(y_); ++done_) {
          take_means(means.at<T>(0, done_ - first), no_data);
        }
      }
    });
    if (means.height > 0) {
      small_->write(means);
    }
  }

 private:
  template <class T>
  void add(const T *row, const NoData<T> &no_data) {
    for (const int64_t column : columns_) {
      for (int64_t c = 0; c < shape_.channels; ++c, ++row) {
        if (const auto value = static_cast<double>(*row); !std::isnan(value) && !no_data.matches(*row)) {
          sums_[column + c] += value;
          ++counts_[column + c];
        }
      }
    }
  }

  template <class T>
  void take_means(T *row, const NoData<T> &no_data) {
    for (size_t i = 0; i < sums_.size(); ++i) {
      row[i] = counts_[i] > 0 ? no_data.avoiding(to_sample<T>(sums_[i] / counts_[i]), sums_[i] / counts_[i])
                              : no_data.value_or(to_sample<T>(NAN));
    }
    std::fill(sums_.begin(), sums_.end(), 0);
    std::fill(counts_.begin(), counts_.end(), 0);
  }

  std::unique_ptr<RowSink> large_;
  std::unique_ptr<RowSink> small_;
  View shape_;
  std::optional<double> no_data_;
  Bins rows_;
  std::vector<int64_t> columns_;  // for each large pixel, the first sample of its small one
  std::vector<double> sums_;
  std::vector<double> counts_;
  int64_t y_ = 0;     // of the large image
  int64_t done_ = 0;  // rows of the small one
  Image means_;
};

}  // namespace

PageRowsEncoder::PageRowsEncoder(const EncoderTarget &target) : target_(target) {}

Losses PageRowsEncoder::encode(const View &samples) {
  Losses losses;
  for (int64_t z = 0; z < samples.depth; ++z) {
    if (row_ == 0) {
      const Losses more = start(target_.pages.shape_of(page_).slice(0));
      losses.insert(losses.end(), more.begin(), more.end());
    }
    write(samples.slice(z));
  }
  return losses;
}

// Each level is made from the one before it.
Losses PageRowsEncoder::start(const View &shape) {
  Page page = start_page(page_, shape);
  const Original *original = target_.original;
  const auto no_data =
      original != nullptr && original->shows_same_picture ? original->decoder->no_data() : std::nullopt;
  sink_ = std::move(page.levels.back().sink);
  for (size_t i = page.levels.size() - 1; i > 0; --i) {
    Level &large = page.levels[i - 1];
    sink_ = std::make_unique<Reducer>(std::move(large.sink), large.shape, std::move(sink_),
                                      page.levels[i].shape, no_data);
  }
  shape_ = shape;
  orientation_ = page.orientation;
  if (!is_upright(orientation_)) {
    turned_.reshape(page.levels.front().shape);
  }
  return std::move(page.losses);
}

void PageRowsEncoder::write(const View &rows) {
  if (is_upright(orientation_)) {
    sink_->write(rows);
  } else {
    copy_samples(rows, row_range(upright_view(turned_.view(), orientation_), row_, rows.height));
  }
  row_ = (row_ + rows.height) % shape_.height;
  if (row_ == 0) {
    if (!is_upright(orientation_)) {
      sink_->write(turned_.view());
    }
    ++page_;
  }
}

}  // namespace gpuimg
