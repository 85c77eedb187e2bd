#include "command.hpp"

namespace cli {
namespace {

class TuneCommand : public Command {
 public:
  TuneCommand() : Command("tune", "Measure the devices now and save their profiles") {
    add_example("Time every device, so that auto chooses well", "gpuimg tune");
    add_running_flags();
  }

 private:
  void work(Run &run) override {
    gpuimg_tune_options options;
    gpuimg_tune_options_init(&options, sizeof options);
    options.device = run.flags().device.empty() ? nullptr : run.flags().device.c_str();
    options.progress = Run::on_progress;
    options.user_data = &run;
    run.attempt({}, [&](const Report &report) {
      report.check(gpuimg_tune(run.context(), &options, report));
      run.console().hide_progress();
      if (!is_standard_output(run.flags().report)) {  // which holds the summary too
        Output().write(gpuimg_report_text(report, "summary"));
      }
    });
  }
};

}  // namespace

std::unique_ptr<Command> make_tune_command() {
  return std::make_unique<TuneCommand>();
}

}  // namespace cli
