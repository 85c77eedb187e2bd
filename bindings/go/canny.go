package gpuimg

// #include "bridge.h"
import "C"

import (
	"context"
	"image"
)

// Scharr is an Aperture.
const Scharr int = C.GPUIMG_APERTURE_SCHARR

// CannyOptions are the options of Canny, CannyInto and CannyFile.
type CannyOptions struct {
	Context  *Context
	Device   string // "auto", "cpu", "cuda", "cuda:N", "opencl:N", or a list with commas; by default the Context's
	Progress ProgressFunc
	Stream   *Stream

	// Thresholds on the gradient's length, in the samples' units. By default each frame gets its own, and the
	// Report has the first frame's as "low" and "high".
	Low, High     float64
	HasThresholds bool // needed only to give 0 for both
	Quantiles     bool // Low and High are from 0 to 1: shares of each frame's gradient lengths

	Sigma     float64 // of a Gaussian blur before the gradients, in pixels, up to 128; by default none
	Aperture  int     // 3 (the default), 5, 7 or Scharr
	L2        bool    // the gradient's length is Euclidean, rather than |gx| + |gy|
	Gradients bool    // the input has two channels, gx and gy; there is then no Aperture and no Sigma

	// Edges lie, and join, only where Mask is not 0: one uint8 plane of a frame's size, in the input's memory.
	Mask Samples

	// OnPoints receives each frame in order, on any goroutine, with a point for each of its edge pixels, row by
	// row. It may keep them. An error cancels the call, whose error wraps it. The input must be in host memory.
	OnPoints func(frame int, points []EdgePoint) error
}

// Canny finds the edges of an image: 255 on an edge, 0 elsewhere. For 8-bit samples without Sigma they are exactly
// those of OpenCV's CPU code. The result has the image's bounds, and points its coordinates. Alpha is ignored.
func Canny(ctx context.Context, img image.Image, options *CannyOptions) (*image.Gray, *Report, error) {
	source, err := FromImage(img)
	if err != nil {
		return nil, nil, err
	}
	edges := image.NewGray(img.Bounds())
	target := &Array[uint8]{edges.Pix, pixLayout(edges.Rect, edges.Stride, 1, true)}
	report, err := findEdges(ctx, target, source, edges.Rect.Min, options)
	if err != nil {
		return nil, report, err
	}
	return edges, report, nil
}

// CannyInto writes the edges of each frame of src to dst, which has the same size and one 8-bit channel.
// It may be src itself.
func CannyInto(ctx context.Context, dst, src Samples, options *CannyOptions) (*Report, error) {
	return findEdges(ctx, dst, src, image.Point{}, options)
}

// CannyFile writes the edges of every page, holding only a few in memory. Finish the Writer afterwards.
func CannyFile(ctx context.Context, dst *Writer, src *Reader, options *CannyOptions) (*Report, error) {
	c := options.begin(ctx, image.Point{})
	defer c.end()
	reader, writer := c.reader(src), c.writer(dst)
	return c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.bridge_canny_file(c.context, reader, writer, c.options, c.maskData, report)
	})
}

func findEdges(ctx context.Context, dst, src Samples, origin image.Point, options *CannyOptions) (*Report, error) {
	c := options.begin(ctx, origin)
	defer c.end()
	in, inData := c.lend(src)
	out, outData := c.lend(dst)
	return c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.bridge_canny(c.context, in, inData, out, outData, c.options, c.maskData, report)
	})
}

type cannyCall struct {
	*call
	options  *C.gpuimg_canny_options
	maskData *C.char
}

func (o *CannyOptions) begin(ctx context.Context, origin image.Point) cannyCall {
	o = orDefaults(o)
	c := beginCall(o.Context)
	raw := allocate[C.gpuimg_canny_options](c, 1)
	C.gpuimg_canny_options_init(raw, C.sizeof_gpuimg_canny_options)
	raw.device = c.textOrNull("Device", o.Device)
	raw.progress, raw.user_data = c.watch(ctx, o.Progress)
	o.Stream.store(&raw.stream, &raw.use_stream)
	raw.low, raw.high, raw.has_thresholds = C.double(o.Low), C.double(o.High), flag(o.HasThresholds)
	c.setInt(&raw.aperture, "Aperture", o.Aperture)
	raw.sigma, raw.l2, raw.quantiles, raw.gradients = C.double(o.Sigma), flag(o.L2), flag(o.Quantiles), flag(o.Gradients)
	var maskData *C.char
	if o.Mask != nil {
		raw.mask, maskData = c.lend(o.Mask)
	}
	if onPoints := o.OnPoints; onPoints != nil {
		raw.on_points = C.gpuimg_points_callback(C.bridge_points)
		c.watcher.onPoints = func(frame int, first *C.gpuimg_edge_point, count int) error {
			return onPoints(frame, copyPoints(first, count, origin))
		}
	}
	return cannyCall{c, raw, maskData}
}
