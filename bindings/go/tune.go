package gpuimg

// #include "bridge.h"
import "C"

import "context"

// TuneOptions are the options of Tune.
type TuneOptions struct {
	Context  *Context
	Device   string // the devices to measure; by default all
	Progress ProgressFunc
}

// Tune checks and measures devices, and saves the profiles by which "auto" chooses. The report's "summary" has a
// line for each. A device that fails gets no profile: that is a warning, or an error if it was named.
func Tune(ctx context.Context, options *TuneOptions) (*Report, error) {
	options = orDefaults(options)
	c := beginCall(options.Context)
	defer c.end()
	raw := allocate[C.gpuimg_tune_options](c, 1)
	C.gpuimg_tune_options_init(raw, C.sizeof_gpuimg_tune_options)
	raw.device = c.textOrNull("Device", options.Device)
	raw.progress, raw.user_data = c.watch(ctx, options.Progress)
	return c.run(func(report *C.gpuimg_report) C.gpuimg_status { return C.gpuimg_tune(c.context, raw, report) })
}
