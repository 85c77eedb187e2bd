#include "io/no_data_pages.hpp"

#include "io/no_data.hpp"

namespace gpuimg {
namespace {

// The float type that holds every value of T.
template <class T>
using Real = std::conditional_t<sizeof(T) <= 2 || std::is_same_v<T, float>, float, double>;

View as_real(View shape) {
  const bool is_double =
      visit_sample_type(shape.type, [](auto zero) { return sizeof(Real<decltype(zero)>) == 8; });
  shape.type = is_double ? SampleType::f64 : SampleType::f32;
  return shape.packed_at(nullptr);
}

// Calls `visit` with each sample of the packed `stored`, its twin in `real`, and the no-data value.
template <class Visit>
void for_each_pair(const View &stored, const View &real, std::optional<double> stated, const Visit &visit) {
  visit_sample_type(stored.type, [&](auto zero) {
    using T = decltype(zero);
    const NoData<T> no_data(stated);
    T *sample = stored.at<T>(0, 0);
    for (int64_t y = 0; y < stored.height; ++y) {
      for (int64_t x = 0; x < stored.width; ++x) {
        for (int64_t c = 0; c < stored.channels; ++c) {
          visit(*sample++, *real.at<Real<T>>(x, y, 0, c), no_data);
        }
      }
    }
  });
}

void mark_no_data(const View &stored, const View &real, std::optional<double> stated) {
  for_each_pair(stored, real, stated, []<class R>(auto sample, R &value, const auto &no_data) {
    value = no_data.matches(sample) ? std::numeric_limits<R>::quiet_NaN() : static_cast<R>(sample);
  });
}

// The files' own samples for rows that are wanted as floats.
const View &read_own_rows(const FileSource &files, int64_t page, int64_t first_row, const View &real,
                          Image &stored) {
  View shape = real;
  shape.type = files.shape(page).type;
  check_argument(as_real(shape).type == real.type, files.describe(page), ": the rows are of another type");
  files.read_into(page, first_row, stored.reshape(shape));
  return stored.view();
}

}  // namespace

Image NoDataSource::read(int64_t page) const {
  const Image stored = files_.read(page);
  Image real(as_real(stored.view()));
  mark_no_data(stored.view(), real.view(), files_.no_data(page));
  return real;
}

View NoDataSource::shape(int64_t page) const {
  return as_real(files_.shape(page));
}

void NoDataSource::read_into(int64_t page, int64_t first_row, const View &rows) const {
  Image stored;
  mark_no_data(read_own_rows(files_, page, first_row, rows, stored), rows, files_.no_data(page));
}

// The input is read again, since a NaN does not tell whether it was one in the file.
const View &NoDataSink::restore(const View &rows) {
  const View &stored = read_own_rows(files_, page_, row_, rows, restored_);
  for_each_pair(stored, rows, files_.no_data(page_),
                []<class T>(T &sample, auto result, const auto &no_data) {
                  if (!no_data.matches(sample)) {
                    sample = no_data.avoiding(to_sample<T>(result), static_cast<double>(sample));
                  }
                });
  return stored;
}

void NoDataSink::write(const View &pages, Report &report) {
  for (int64_t z = 0; z < pages.depth; ++z, ++page_) {
    sink_.write(restore(pages.slice(z)), report);
  }
}

void NoDataSink::write_rows(const View &rows, int64_t page_height, Report &report) {
  sink_.write_rows(restore(rows), page_height, report);
  row_ = (row_ + rows.height) % page_height;
  page_ += row_ == 0 ? 1 : 0;
}

const FileSource *files_of(const PageSource &source) {
  const auto *marked = dynamic_cast<const NoDataSource *>(&source);
  return marked != nullptr ? &marked->files() : dynamic_cast<const FileSource *>(&source);
}

}  // namespace gpuimg
