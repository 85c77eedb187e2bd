#include <bit>

#include "backends/gpu/network_tables.hpp"
#include "backends/gpu/operations.hpp"
#include "core/report.hpp"

namespace gpuimg::gpu {
namespace {

// Smaller pages are gathered before they are copied, since each copy has a cost of its own.
constexpr int64_t kGatheredBytes = int64_t{1} << 19;
// What the LSTM kernels declare besides.
constexpr int64_t kFixedLocalBytes = 256;

class LineRun {
 public:
  LineRun(Lane &lane, const LineBatch &batch)
      : lane_(lane),
        batch_(batch),
        network_(*batch.network),
        tables_(network_, lane.limits().has_tensor_cores),
        weights_(lane.table(network_.id, [&] { return tables_.pack(); })),
        image_bytes_(std::max(POOL * network_.height, 2 * network_.labels.rows)),
        vector_bytes_(int64_t{FEATURES} * network_.feature_rows()) {
    for (const Lstm &layer : network_.layers) {
      vector_bytes_ = std::max<int64_t>(vector_bytes_, layer.cells);
    }
  }

  double run(Step *steps) {
    upload_pages();
    const int64_t bytes = image_bytes_ + 2 * vector_bytes_ + int64_t{sizeof(Step)};
    const int64_t largest = std::max(image_bytes_, vector_bytes_);
    const int64_t most_steps = lane_.batch_size(lane_.limits().memory / 8 / bytes, bytes, largest, largest);
    double ms = 0;
    for (auto strip = batch_.strips.begin(); strip != batch_.strips.end();) {
      const i32 first_step = strip->first_step;
      std::vector<Strip> share;
      do {
        share.push_back(*strip++);
        share.back().first_step -= first_step;
      } while (strip != batch_.strips.end() && strip->first_step + strip->steps - first_step <= most_steps);
      ms += run_share(share, steps + first_step);
    }
    return ms;
  }

 private:
  // With some room to spare, since the batches of a book differ a little.
  void *reserve(Slot slot, int64_t bytes) {
    const int64_t grain = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(bytes)) / 4) + 1;
    return lane_.scratch(slot,
                         std::max(bytes, std::min(round_up(bytes, grain), lane_.limits().max_allocation)));
  }

  template <class T>
  void *upload(Slot slot, const std::vector<T> &values) {
    const auto bytes = static_cast<int64_t>(values.size() * sizeof(T));
    void *buffer = reserve(slot, bytes);
    lane_.upload(values.data(), slot, 0, bytes);
    return buffer;
  }

  static int64_t bytes_of(const Raster &raster) { return int64_t{raster.row_bytes} * raster.height; }

  void upload_pages() {
    std::vector<Raster> rasters;
    int64_t total = 0;
    for (const PagePixels &page : batch_.pages) {
      rasters.push_back(page.raster);
      rasters.back().offset = std::exchange(total, total + bytes_of(page.raster));
    }
    static_cast<void>(lane_.batch_size(1, total, total, 1));  // fails if they cannot fit
    pixels_ = reserve(Slot::in, total);
    std::vector<uint8_t> gathered;
    const auto flush = [&](int64_t end) {
      if (!gathered.empty()) {
        lane_.upload(gathered.data(), Slot::in, end - std::ssize(gathered), std::ssize(gathered));
        gathered.clear();
      }
    };
    for (size_t page = 0; page < rasters.size(); ++page) {
      const uint8_t *data = batch_.pages[page].data;
      const int64_t bytes = bytes_of(rasters[page]);
      if (std::ssize(gathered) + bytes > kGatheredBytes) {
        flush(rasters[page].offset);
      }
      if (bytes > kGatheredBytes) {
        lane_.upload(data, Slot::in, rasters[page].offset, bytes);
      } else {
        gathered.insert(gathered.end(), data, data + bytes);
      }
    }
    flush(total);
    rasters_ = upload(Slot::mask, rasters);
  }

  double run_share(const std::vector<Strip> &share, Step *results) {
    const i32 steps = share.back().first_step + share.back().steps;
    const int64_t result_bytes = steps * int64_t{sizeof(Step)};
    lane_.check_fits(steps * image_bytes_, steps * std::max(image_bytes_, vector_bytes_));
    void *strips = upload(Slot::ocr_strips, share);
    void *images = reserve(Slot::ocr_images, steps * image_bytes_);  // and later the logits
    void *inputs = reserve(Slot::ocr_inputs, steps * vector_bytes_);
    void *outputs = reserve(Slot::ocr_outputs, steps * vector_bytes_);
    void *picked = reserve(Slot::out, result_bytes);

    const Stopwatch stopwatch;
    lane_.expect(int64_t{steps} * POOL * network_.height);
    const int64_t lines = std::ssize(share);
    lane_.launch({.kernel = Kernel::scale_strips, .tiles = lines}, pixels_, rasters_, strips, network_.height,
                 images);
    lane_.launch({.kernel = Kernel::find_features, .tiles = lines}, images, strips, network_.height, weights_,
                 inputs);
    for (size_t index = 0; index < network_.layers.size(); ++index) {
      const Lstm &lstm = network_.layers[index];
      LstmLayer layer{.inputs = lstm.inputs,
                      .cells = lstm.cells,
                      .depth = tables_.depth(lstm),
                      .sequences = index == 0 ? steps : static_cast<i32>(lines),
                      .column_rows = index == 0 ? network_.feature_rows() : 0,
                      .reversed = lstm.reversed ? 1 : 0};
      const Launch launch =
          lane_.limits().has_tensor_cores ? fit_tensor_layer(layer) : fit_plain_layer(layer);
      lane_.launch(launch, layer, weights_, tables_.layer_place(index), strips, inputs, outputs);
      std::swap(inputs, outputs);
    }
    lane_.launch({.kernel = Kernel::pick_labels, .threads = steps}, inputs, network_.labels.columns, weights_,
                 tables_.labels_place(), network_.labels.rows, network_.blank, steps, images, picked);
    lane_.queue().wait();
    const double ms = stopwatch.ms();
    lane_.download(Slot::out, results, result_bytes);
    return ms;
  }

  // Rows that are an odd multiple of 32 bytes apart are read without bank conflicts.
  Launch fit_tensor_layer(LstmLayer &layer) const {
    constexpr int kMostThreads = 1024;
    layer.row_stride = layer.depth | TENSOR_DEPTH;
    const int64_t vector_bytes = int64_t{2} * TENSOR_SEQUENCES * layer.row_stride;
    const int64_t cell_bytes = int64_t{GATES} * layer.depth;
    const int64_t room = lane_.limits().local_bytes - kFixedLocalBytes - vector_bytes;
    layer.resident_cells =
        static_cast<i32>(std::min<int64_t>(layer.cells, room / cell_bytes / TENSOR_CELLS * TENSOR_CELLS));
    const int threads = layer.cells / TENSOR_CELLS * 32;
    return {.kernel = Kernel::run_lstm,
            .tiles = divide_up(layer.sequences, TENSOR_SEQUENCES),
            .tile_threads = threads > kMostThreads ? threads / 2 : threads,
            .local_bytes = vector_bytes + layer.resident_cells * cell_bytes};
  }

  [[nodiscard]] Launch fit_plain_layer(const LstmLayer &layer) const {
    const int64_t bytes = PLAIN_SEQUENCES * (2 * int64_t{layer.depth} + layer.cells * int64_t{sizeof(float)});
    if (bytes + kFixedLocalBytes > lane_.limits().local_bytes) {
      fail(GPUIMG_ERROR_UNSUPPORTED, "this language's network needs ", bytes + kFixedLocalBytes,
           " bytes of local memory, but the device has ", lane_.limits().local_bytes, "; use another device");
    }
    return {.kernel = Kernel::run_lstm,
            .tiles = divide_up(layer.sequences, PLAIN_SEQUENCES),
            .tile_threads = layer.cells,
            .local_bytes = bytes};
  }

  Lane &lane_;
  const LineBatch &batch_;
  const Network &network_;
  NetworkTables tables_;
  void *weights_;
  int64_t image_bytes_;   // a step
  int64_t vector_bytes_;  // a step, into or out of any layer
  void *pixels_ = nullptr;
  void *rasters_ = nullptr;
};

}  // namespace

double read_lines(Lane &lane, const LineBatch &batch, Step *steps) {
  return LineRun(lane, batch).run(steps);
}

}  // namespace gpuimg::gpu
