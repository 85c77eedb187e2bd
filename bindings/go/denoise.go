package gpuimg

// #include "bridge.h"
import "C"

import (
	"context"
	"image"
	"unsafe"
)

// A Filter is one pattern of noise: a Gabor or a Dirac.
type Filter interface {
	describe(*C.gpuimg_filter)
}

// Gabor is noise in the shape of an elongated Gaussian.
type Gabor struct {
	Level          float64 // how much of it to remove; 1 to 100 is usual
	SigmaX, SigmaY float64 // in pixels; vertical stripes have a small SigmaX and a large SigmaY
	Degrees        float64 // turns it from the x axis towards the y axis, which points down
}

// Dirac is white noise.
type Dirac struct {
	Level float64
}

func (g Gabor) describe(raw *C.gpuimg_filter) {
	C.gpuimg_filter_init_gabor(raw, C.sizeof_gpuimg_filter,
		C.double(g.Level), C.double(g.SigmaX), C.double(g.SigmaY), C.double(g.Degrees))
}

func (d Dirac) describe(raw *C.gpuimg_filter) {
	C.gpuimg_filter_init_dirac(raw, C.sizeof_gpuimg_filter, C.double(d.Level))
}

// A Boundary is how the image goes on past its edges.
type Boundary int32

const (
	BoundaryReflect  Boundary = C.GPUIMG_BOUNDARY_REFLECT
	BoundaryPeriodic Boundary = C.GPUIMG_BOUNDARY_PERIODIC
)

// A Scaling is how samples are scaled for the solver.
type Scaling int32

const (
	ScalingDefault Scaling = C.GPUIMG_SCALING_DEFAULT // ScalingRange for Filters, ScalingNone for Psi
	ScalingRange   Scaling = C.GPUIMG_SCALING_RANGE   // RangeMin to RangeMax is mapped to 0 to 1
	ScalingMax     Scaling = C.GPUIMG_SCALING_MAX     // samples are divided by RangeMax
	ScalingNone    Scaling = C.GPUIMG_SCALING_NONE
)

// DenoiseOptions are the options of Denoise, DenoiseInto and DenoiseFile.
type DenoiseOptions struct {
	Context  *Context
	Device   string // as in CannyOptions
	Progress ProgressFunc
	Stream   *Stream

	// The noise is given by filters, or by a kernel of one channel. With neither, stripes along both axes go.
	Filters []Filter
	Psi     Samples

	Iterations         int     // by default 30
	Beta               float64 // by default 10
	Relaxation         float64 // between 0 and 2; by default 1.8. 1 is the published method.
	Boundary           Boundary
	Scaling            Scaling
	Float64            bool    // the arithmetic has double precision
	RangeMin, RangeMax float64 // by default measured on the whole input, and reported
	RMS                float64 // of the scaled input, to weigh the filters; by default measured, and reported
}

// Denoise removes stationary noise from each channel (VSNR), and leaves alpha as it is. The result has the image's
// bounds and depth, in the type that ToImage gives.
func Denoise(ctx context.Context, img image.Image, options *DenoiseOptions) (image.Image, *Report, error) {
	source, err := FromImage(img)
	if err != nil {
		return nil, nil, err
	}
	var clean Samples
	switch source := source.(type) {
	case *Array[uint8]:
		clean, err = NewArray[uint8](source.Layout)
	case *Array[uint16]:
		clean = source // it is a copy already
	}
	if err != nil {
		return nil, nil, err
	}
	report, err := DenoiseInto(ctx, clean, source, options)
	if err != nil {
		return nil, report, err
	}
	result, err := toImageAt(clean, 0, img.Bounds().Min)
	return result, report, err
}

// DenoiseInto denoises each slice of src. dst has the same size and channels, and any type; it may be src itself.
func DenoiseInto(ctx context.Context, dst, src Samples, options *DenoiseOptions) (*Report, error) {
	c, raw := options.begin(ctx)
	defer c.end()
	in, inData := c.lend(src)
	out, outData := c.lend(dst)
	return c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.bridge_denoise(c.context, in, inData, out, outData, raw, report)
	})
}

// DenoiseFile denoises every page, scaled as one stack, holding only a few in memory. Finish the Writer afterwards.
func DenoiseFile(ctx context.Context, dst *Writer, src *Reader, options *DenoiseOptions) (*Report, error) {
	c, raw := options.begin(ctx)
	defer c.end()
	reader, writer := c.reader(src), c.writer(dst)
	return c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_denoise_file(c.context, reader, writer, raw, report)
	})
}

func (o *DenoiseOptions) begin(ctx context.Context) (*call, *C.gpuimg_denoise_options) {
	o = orDefaults(o)
	c := beginCall(o.Context)
	raw := allocate[C.gpuimg_denoise_options](c, 1)
	C.gpuimg_denoise_options_init(raw, C.sizeof_gpuimg_denoise_options)
	raw.device = c.textOrNull("Device", o.Device)
	raw.progress, raw.user_data = c.watch(ctx, o.Progress)
	o.Stream.store(&raw.stream, &raw.use_stream)
	raw.filters, raw.filter_count = c.filters(o.Filters), C.size_t(len(o.Filters))
	if o.Psi != nil {
		raw.psi = c.copies(o.Psi)
	}
	c.setInt(&raw.iterations, "Iterations", o.Iterations)
	setFloat(&raw.beta, o.Beta)
	setFloat(&raw.relaxation, o.Relaxation)
	raw.boundary, raw.scaling = C.int32_t(o.Boundary), C.int32_t(o.Scaling)
	if o.Float64 {
		raw.precision = C.GPUIMG_F64
	}
	raw.range_min, raw.range_max, raw.rms = C.double(o.RangeMin), C.double(o.RangeMax), C.double(o.RMS)
	return c, raw
}

func (c *call) filters(filters []Filter) *C.gpuimg_filter {
	first := allocate[C.gpuimg_filter](c, len(filters))
	for i, filter := range filters {
		if filter == nil {
			c.fail(errorf(ErrArgument, "Filters[%d] is nil", i))
		} else {
			filter.describe(&unsafe.Slice(first, len(filters))[i])
		}
	}
	return first
}
