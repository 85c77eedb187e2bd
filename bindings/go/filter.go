package gpuimg

// #include "bridge.h"
import "C"

import "unsafe"

// A Filter is what denoising removes: a Gabor, a Gabor3, a Dirac or a Treatment.
type Filter interface {
	describe(*call, *C.gpuimg_filter)
}

// Gabor is noise in the shape of an elongated Gaussian.
type Gabor struct {
	Level                   float64 // how much of it to remove; 1 to 100 is usual
	SigmaX, SigmaY          float64 // in pixels; vertical stripes have a small SigmaX and a large SigmaY
	Degrees                 float64 // turns it from the x axis towards the y axis, which points down
	Frequency, PhaseDegrees float64 // multiply it by cos(Frequency * x / SigmaX + phase)
}

// Gabor3 is a Gaussian that extends through the slices, such as a curtain. It makes the solve 3-D.
type Gabor3 struct {
	Level                        float64
	SigmaX, SigmaY, SigmaZ       float64
	XDegrees, YDegrees, ZDegrees float64 // about each axis; z is applied first
}

// Dirac is white noise.
type Dirac struct {
	Level float64
}

// A Treatment is one step of an automatic call, as the flag --treat takes it: "lines,degrees=90,channel=2".
type Treatment string

func (t Treatment) describe(c *call, raw *C.gpuimg_filter) {
	text := c.text("a Treatment", string(t))
	_, err := c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_filter_init_treatment(raw, C.sizeof_gpuimg_filter, text, report)
	})
	c.fail(err)
}

func (g Gabor) describe(_ *call, raw *C.gpuimg_filter) {
	C.gpuimg_filter_init_gabor(raw, C.sizeof_gpuimg_filter,
		C.double(g.Level), C.double(g.SigmaX), C.double(g.SigmaY), C.double(g.Degrees))
	raw.frequency, raw.phase_degrees = C.double(g.Frequency), C.double(g.PhaseDegrees)
}

func (g Gabor3) describe(_ *call, raw *C.gpuimg_filter) {
	C.gpuimg_filter_init_gabor3(raw, C.sizeof_gpuimg_filter,
		C.double(g.Level), C.double(g.SigmaX), C.double(g.SigmaY), C.double(g.SigmaZ),
		C.double(g.XDegrees), C.double(g.YDegrees), C.double(g.ZDegrees))
}

func (d Dirac) describe(_ *call, raw *C.gpuimg_filter) {
	C.gpuimg_filter_init_dirac(raw, C.sizeof_gpuimg_filter, C.double(d.Level))
}

func (c *call) filters(filters []Filter) *C.gpuimg_filter {
	first := allocate[C.gpuimg_filter](c, len(filters))
	for i, filter := range filters {
		if filter == nil {
			c.fail(errorf(ErrArgument, "Filters[%d] is nil", i))
		} else {
			filter.describe(c, &unsafe.Slice(first, len(filters))[i])
		}
	}
	return first
}

func copyFilter(report *C.gpuimg_report, index C.int64_t) Filter {
	if text := C.GoString(C.gpuimg_report_treatment(report, index)); text != "" {
		return Treatment(text)
	}
	var raw C.gpuimg_filter
	C.gpuimg_report_filter(report, index, &raw, C.sizeof_gpuimg_filter)
	level, x, y, degrees := float64(raw.level), float64(raw.sigma_x), float64(raw.sigma_y), float64(raw.degrees)
	switch raw.kind {
	case C.GPUIMG_FILTER_GABOR:
		return Gabor{level, x, y, degrees, float64(raw.frequency), float64(raw.phase_degrees)}
	case C.GPUIMG_FILTER_GABOR3:
		return Gabor3{level, x, y, float64(raw.sigma_z), float64(raw.x_degrees), float64(raw.y_degrees), degrees}
	}
	return Dirac{level}
}
