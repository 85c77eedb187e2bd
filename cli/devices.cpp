#include <iomanip>
#include <sstream>

#include "command.hpp"

namespace cli {
namespace {

constexpr int kIdWidth = 11;

void describe(std::ostream &text, const gpuimg_device_info &device) {
  text << std::setw(kIdWidth) << std::string(device.id) + " " << device.name;
  if (device.memory_bytes > 0) {
    text << ", " << std::fixed << std::setprecision(1) << static_cast<double>(device.memory_bytes) / 0x1p30
         << " GiB";
  }
  text << (*device.driver != '\0' ? ", " : "") << device.driver
       << (device.has_f64 != 0 ? "\n" : ", no f64\n");
  if (*device.note != '\0') {
    text << std::setw(kIdWidth) << "" << device.note << '\n';
  }
}

void describe(std::ostream &text, const gpuimg_unavailable_info &missing) {
  text << std::setw(kIdWidth) << std::string(missing.backend) + " "
       << "unavailable: " << missing.why << '\n';
  if (*missing.cure != '\0') {
    text << std::setw(kIdWidth) << "" << missing.cure << '\n';
  }
}

std::string table_of(const gpuimg_device_list *list) {
  std::ostringstream text;
  text << std::left;
  gpuimg_device_info device;
  for (int64_t i = 0; gpuimg_device_list_get(list, i, &device, sizeof device) == GPUIMG_OK; ++i) {
    describe(text, device);
  }
  gpuimg_unavailable_info missing;
  for (int64_t i = 0; gpuimg_device_list_unavailable(list, i, &missing, sizeof missing) == GPUIMG_OK; ++i) {
    describe(text, missing);
  }
  return text.str();
}

class DevicesCommand : public Command {
 public:
  DevicesCommand() : Command("devices", "List the devices, and the backends that are missing") {
    add_example("See which GPUs can be used", "gpuimg devices");
    add_switch("--json", json_, "Print JSON");
  }

 private:
  void work(Run &run) override {
    const Report report;
    gpuimg_device_list *created = nullptr;
    report.check(gpuimg_device_list_create(run.context(), &created, report));
    const Owned<gpuimg_device_list, gpuimg_device_list_destroy> list(created);
    Output().write(json_ ? gpuimg_device_list_json(list.get()) + std::string("\n") : table_of(list.get()));
  }

  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_devices_command() {
  return std::make_unique<DevicesCommand>();
}

}  // namespace cli
