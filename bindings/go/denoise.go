package gpuimg

// #include "bridge.h"
import "C"

import (
	"context"
	"image"
)

// A Boundary is how the image goes on past its edges.
type Boundary int32

const (
	BoundaryReflect  Boundary = C.GPUIMG_BOUNDARY_REFLECT
	BoundaryPeriodic Boundary = C.GPUIMG_BOUNDARY_PERIODIC
)

// A Scaling is how samples are scaled for the solver.
type Scaling int32

const (
	ScalingDefault Scaling = C.GPUIMG_SCALING_DEFAULT // ScalingNone for Psi, else ScalingRange
	ScalingRange   Scaling = C.GPUIMG_SCALING_RANGE   // RangeMin to RangeMax is mapped to 0 to 1
	ScalingMax     Scaling = C.GPUIMG_SCALING_MAX     // samples are divided by RangeMax
	ScalingNone    Scaling = C.GPUIMG_SCALING_NONE
)

// A NoiseKind is how the noise came into the image.
type NoiseKind int32

const (
	NoiseDefault        NoiseKind = C.GPUIMG_NOISE_DEFAULT // estimated along with the filters; else NoiseAdditive
	NoiseAdditive       NoiseKind = C.GPUIMG_NOISE_ADDITIVE
	NoiseMultiplicative NoiseKind = C.GPUIMG_NOISE_MULTIPLICATIVE // the solve is on the logarithm
)

// A StripeKind is the kind of stripes that an image has.
type StripeKind int32

const (
	KindAuto    StripeKind = 0
	KindLines   StripeKind = C.GPUIMG_FILTER_LINES   // each line has its own gain and offset
	KindShadows StripeKind = C.GPUIMG_FILTER_SHADOWS // stripes that only darken
	KindStreaks StripeKind = C.GPUIMG_FILTER_STREAKS // stripes of any length and sign
)

// A Direction is the way that stripes run. The zero value leaves it to be found.
type Direction struct {
	along   C.int32_t
	degrees float64
}

var (
	AlongX = Direction{along: C.GPUIMG_ALONG_X} // horizontal
	AlongY = Direction{along: C.GPUIMG_ALONG_Y} // vertical
	AlongZ = Direction{along: C.GPUIMG_ALONG_Z} // through the slices, as in a stack of projections
)

// AlongDegrees is vertical, turned as a Gabor is by its Degrees.
func AlongDegrees(degrees float64) Direction { return Direction{C.GPUIMG_ALONG_DEGREES, degrees} }

// DenoiseOptions are the options of Denoise, DenoiseInto, DenoiseFile and EstimateNoise.
type DenoiseOptions struct {
	Context  *Context
	Device   string // as in CannyOptions
	Progress ProgressFunc
	Stream   *Stream

	// The noise is given by filters, by a kernel, or by a picture of it alone in the input's units; the last two
	// have one channel. With none of them, stripes are looked for, and the report's Filters are the Treatments
	// that were chosen.
	Filters     []Filter
	Psi         Samples
	NoiseSample Samples
	NoiseKind   NoiseKind

	// Where no noise is given, each of these says that there are stripes; the rest is fitted.
	Kind  StripeKind
	Along Direction

	Clip bool // the result stays within the input's range, or within RangeMin to RangeMax

	Volume  bool    // all slices are solved together, in 3-D
	Spacing Spacing // implies Volume; by default the file's, or else cubes
	Block   *Block  // the input is a part of a larger image

	// Noise gets what was removed from each slice. Preview gets one picture: the middle slice before, after, its
	// noise and its spectrum. Finish them afterwards.
	Noise, Preview *Writer

	Iterations         int     // by default 30; with a Tolerance, the most
	Tolerance          float64 // each slice stops once an iteration changes it by less than this
	Beta               float64 // by default 10
	Relaxation         float64 // between 0 and 2; by default 1.8. 1 is the published method.
	Boundary           Boundary
	Scaling            Scaling
	Float64            bool    // the arithmetic has double precision
	RangeMin, RangeMax float64 // by default measured on the whole input, and reported
	RMS                float64 // of the scaled input, to weigh the filters; by default measured, and reported
}

// Denoise removes stripes, or other stationary noise, from each channel, and leaves alpha as it is. The result has
// the image's bounds and depth, in the type that ToImage gives.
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
	if o.NoiseSample != nil {
		raw.noise_sample = c.copies(o.NoiseSample)
	}
	if o.Noise != nil {
		raw.noise = c.writer(o.Noise)
	}
	if o.Preview != nil {
		raw.preview = c.writer(o.Preview)
	}
	raw.noise_kind, raw.volume, raw.block = C.int32_t(o.NoiseKind), flag(o.Volume), c.block(o.Block)
	raw.spacing_x, raw.spacing_y, raw.spacing_z = C.double(o.Spacing.X), C.double(o.Spacing.Y), C.double(o.Spacing.Z)
	raw.kind, raw.clip = C.int32_t(o.Kind), flag(o.Clip)
	raw.along, raw.along_degrees = o.Along.along, C.double(o.Along.degrees)
	raw.tolerance = C.double(o.Tolerance)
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
