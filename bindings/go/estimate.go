package gpuimg

// #include "bridge.h"
import "C"

import (
	"context"
	"unsafe"
)

// A Voxel is a place or a size along the three axes.
type Voxel struct {
	X, Y, Z int
}

// A Block is where an image lies in a larger one. The image includes the Overlap of the whole's Estimate, which
// goes on at the opposite edge where it passes one.
type Block struct {
	Origin Voxel // of its first pixel; may be negative
	Whole  Voxel // the larger one's width, height and depth
}

// An Estimate is what denoising would measure and estimate. Pass it to DenoiseOptions.Use to treat any part of an
// image as the whole would be treated.
type Estimate struct {
	Filters            []Filter // none if the image has no stripes, or if the noise was given as a picture
	RangeMin, RangeMax float64
	RMS                float64
	NoiseKind          NoiseKind
	Overlap            Voxel // what a Block needs on each side; all of an axis that must not be cut
	Samples            int64 // how many were measured
}

// Use sets the filters, the range, the rms and the NoiseKind, in place of Kind and Along. An Estimate without
// filters means that there are no stripes, and no call is needed.
func (o *DenoiseOptions) Use(e *Estimate) {
	o.Kind, o.Along = KindAuto, Direction{}
	o.Filters, o.RangeMin, o.RangeMax, o.RMS, o.NoiseKind = e.Filters, e.RangeMin, e.RangeMax, e.RMS, e.NoiseKind
}

// EstimateNoise finds the filters, scale and overlap that DenoiseInto would use.
func EstimateNoise(ctx context.Context, src Samples, options *DenoiseOptions) (*Estimate, *Report, error) {
	c, raw := options.begin(ctx)
	defer c.end()
	in, data := c.lend(src)
	return withEstimate(c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.bridge_estimate(c.context, in, data, raw, report)
	}))
}

// EstimateNoiseInParts does the same for an image that is not in memory. On any goroutine, read fills a packed
// part with the samples from corner on, and must not keep it. Given the range and rms, few parts are read.
func EstimateNoiseInParts[T Sample](ctx context.Context, whole Layout, read func(corner Voxel, part *Array[T]) error,
	options *DenoiseOptions) (*Estimate, *Report, error) {
	c, raw := options.begin(ctx)
	defer c.end()
	_, err := whole.sampleCount()
	c.fail(err)
	var shape C.gpuimg_image
	whole.packed().describe(&shape, typeCode[T](), unsafe.Sizeof(T(0)))
	c.watcher.onRead = func(corner Voxel, part *C.gpuimg_image) error {
		layout := whole
		layout.Width, layout.Height, layout.Depth = int(part.width), int(part.height), int(part.depth)
		layout = layout.packed()
		pix := unsafe.Slice((*T)(unsafe.Add(part.data, part.offset)), layout.Strides.Z*layout.Depth)
		return read(corner, &Array[T]{pix, layout})
	}
	return withEstimate(c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_denoise_estimate(c.context, &shape, C.gpuimg_read_callback(C.bridge_read), raw, report)
	}))
}

func withEstimate(report *Report, err error) (*Estimate, *Report, error) {
	if err != nil {
		return nil, report, err
	}
	number := func(key string) float64 {
		value, _ := report.Number(key)
		return value
	}
	estimate := &Estimate{
		Filters:   report.Filters,
		RangeMin:  number("range_min"),
		RangeMax:  number("range_max"),
		RMS:       number("rms"),
		NoiseKind: NoiseAdditive,
		Overlap:   Voxel{int(number("overlap_x")), int(number("overlap_y")), int(number("overlap_z"))},
		Samples:   int64(number("samples")),
	}
	if number("log") != 0 {
		estimate.NoiseKind = NoiseMultiplicative
	}
	return estimate, report, nil
}

func (c *call) block(b *Block) *C.gpuimg_block {
	if b == nil {
		return nil
	}
	raw := allocate[C.gpuimg_block](c, 1)
	C.gpuimg_block_init(raw, C.sizeof_gpuimg_block, C.int64_t(b.Whole.X), C.int64_t(b.Whole.Y), C.int64_t(b.Whole.Z))
	raw.x, raw.y, raw.z = C.int64_t(b.Origin.X), C.int64_t(b.Origin.Y), C.int64_t(b.Origin.Z)
	return raw
}
