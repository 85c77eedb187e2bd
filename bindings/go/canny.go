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

	Low, High     float64 // by default the library picks them, and reports "low" and "high"
	HasThresholds bool    // needed only to give 0 for both
	Aperture      int     // 3 (the default), 5, 7 or Scharr
	L2            bool    // the gradient's length is Euclidean, rather than |gx| + |gy|
}

// Canny finds the edges of an 8-bit image, exactly as OpenCV's CPU code does: 255 on an edge, 0 elsewhere.
// The result has the image's bounds. Alpha is ignored.
func Canny(ctx context.Context, img image.Image, options *CannyOptions) (*image.Gray, *Report, error) {
	source, err := FromImage(img)
	if err != nil {
		return nil, nil, err
	}
	edges := image.NewGray(img.Bounds())
	report, err := CannyInto(ctx, &Array[uint8]{edges.Pix, pixLayout(edges.Rect, edges.Stride, 1, true)}, source, options)
	if err != nil {
		return nil, report, err
	}
	return edges, report, nil
}

// CannyInto writes the edges of each frame of src to dst, which has the same size and one 8-bit channel.
// It may be src itself.
func CannyInto(ctx context.Context, dst, src Samples, options *CannyOptions) (*Report, error) {
	c, raw := options.begin(ctx)
	defer c.end()
	in, inData := c.lend(src)
	out, outData := c.lend(dst)
	return c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.bridge_canny(c.context, in, inData, out, outData, raw, report)
	})
}

// CannyFile writes the edges of every page, holding only a few in memory. Finish the Writer afterwards.
func CannyFile(ctx context.Context, dst *Writer, src *Reader, options *CannyOptions) (*Report, error) {
	c, raw := options.begin(ctx)
	defer c.end()
	reader, writer := c.reader(src), c.writer(dst)
	return c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_canny_file(c.context, reader, writer, raw, report)
	})
}

func (o *CannyOptions) begin(ctx context.Context) (*call, *C.gpuimg_canny_options) {
	o = orDefaults(o)
	c := beginCall(o.Context)
	raw := allocate[C.gpuimg_canny_options](c, 1)
	C.gpuimg_canny_options_init(raw, C.sizeof_gpuimg_canny_options)
	raw.device = c.textOrNull("Device", o.Device)
	raw.progress, raw.user_data = c.watch(ctx, o.Progress)
	o.Stream.store(&raw.stream, &raw.use_stream)
	raw.low, raw.high, raw.has_thresholds = C.double(o.Low), C.double(o.High), flag(o.HasThresholds)
	c.setInt(&raw.aperture, "Aperture", o.Aperture)
	raw.l2 = flag(o.L2)
	return c, raw
}
