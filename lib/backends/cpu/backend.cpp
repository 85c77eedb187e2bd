#include "interface/backend.hpp"

#include "backends/cpu/canny.hpp"
#include "backends/cpu/denoise.hpp"
#include "backends/cpu/lines.hpp"
#include "backends/cpu/measure.hpp"
#include "backends/cpu/power_spectrum.hpp"
#include "backends/cpu/processor.hpp"
#include "backends/cpu/workbench.hpp"

namespace gpuimg::cpu {
namespace {

class CpuDevice : public HostDevice {
 public:
  explicit CpuDevice(const Host &host)
      : host_(host),
        denoiser_(host),
        benches_(host, denoiser_),
        analyser_(host),
        edge_finder_(host),
        line_reader_(host) {}

  Moments measure(const View &in, const SampleCurve &curve, const Stream & /*stream*/) override {
    return cpu::measure(in, curve, *host_.workers);
  }

  void download(const View &from, const View &to, const Stream & /*stream*/) override {
    copy_samples(from, to);
  }

  int64_t largest_grid(const SolveKind &kind) override { return denoiser_.largest_grid(kind); }

  void denoise(const DenoiseJob &job, const View &in, const View &out, const Stream & /*stream*/,
               SliceTally &tally) override {
    denoiser_.run(job, in, out, tally);
  }

  void treat(const View &in, const View &out, const Stream & /*stream*/, SliceTally &tally,
             const SliceTask &task) override {
    benches_.treat(in, out, tally, task);
  }

  void canny(const CannyJob &job, const View &in, const View &out, const Stream & /*stream*/,
             SliceTally &tally) override {
    edge_finder_.run(job, in, out, tally);
  }

  std::vector<float> sample_magnitudes(const CannyJob &job, const View &frame, const Lattice &lattice,
                                       const Stream & /*stream*/) override {
    return edge_finder_.sample_magnitudes(job, frame, lattice);
  }

  void gradients(const CannyJob &job, const View &frame, float *gx, float *gy) override {
    edge_finder_.gradients(job, frame, gx, gy);
  }

  double read_lines(const LineBatch &batch, Step *steps) override { return line_reader_.read(batch, steps); }

  std::shared_ptr<void> pin(int64_t bytes) override {
    const auto buffer = std::make_shared<Buffer>();
    return {buffer, buffer->reserve(bytes)};
  }

  std::vector<double> power_spectrum(const View &patch, int64_t width, int64_t height,
                                     int64_t depth) override {
    return analyser_.power(patch, width, height, depth);
  }

  std::vector<double> sine_transform(std::span<const double> values) override {
    return analyser_.sines(values);
  }

 private:
  Host host_;
  Denoiser denoiser_;
  Workbenches benches_;
  SpectrumAnalyser analyser_;
  EdgeFinder edge_finder_;
  LineReader line_reader_;
};

class CpuBackend : public Backend {
 public:
  Listing list() override { return {{describe_processor()}, {}}; }
  std::vector<Tunable> tunables(int /*index*/) override { return {}; }
  std::unique_ptr<Device> open(int /*index*/, const Host &host, const Tuning & /*tuning*/) override {
    return std::make_unique<CpuDevice>(host);
  }
  int owner(const View & /*view*/, const Stream & /*stream*/) override { return 0; }
};

}  // namespace
}  // namespace gpuimg::cpu

GPUIMG_DEFINE_MODULE(Backend, gpuimg::cpu::CpuBackend)
