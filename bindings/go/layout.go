package gpuimg

// #include "bridge.h"
import "C"

import "math"

// Strides are the steps along each axis, in samples. Any may be negative.
type Strides struct {
	Channel, X, Y, Z int
}

// A Layout is an image's size, and where its samples lie: channel c of pixel (x, y) in slice z is at index
//
//	Offset + c*Strides.Channel + x*Strides.X + y*Strides.Y + z*Strides.Z
type Layout struct {
	Width, Height int
	Depth         int     // slices or frames; by default 1
	Channels      int     // where colour matters, 1 (the default) is grey and 3 is RGB; one more with alpha
	Strides       Strides // by default packed and interleaved
	Offset        int
	Alpha         bool    // the last channel is opacity, not premultiplied
	XDPI, YDPI    float64 // 0 when unknown
}

// Below this bound, sizes in bytes and sums of a few of them cannot overflow an int.
const maxSamples = math.MaxInt >> 3

func (l Layout) withDefaults() Layout {
	if l.Depth == 0 {
		l.Depth = 1
	}
	if l.Channels == 0 {
		l.Channels = 1
	}
	if l.Strides == (Strides{}) {
		l.Strides = Strides{1, l.Channels, l.Channels * l.Width, l.Channels * l.Width * l.Height}
	}
	return l
}

func (l Layout) packed() Layout {
	l.Strides, l.Offset = Strides{}, 0
	return l.withDefaults()
}

// Index is the place of a sample.
func (l Layout) Index(x, y, z, channel int) int {
	step := l.withDefaults().Strides
	return l.Offset + channel*step.Channel + x*step.X + y*step.Y + z*step.Z
}

func (l Layout) sampleCount() (int, error) {
	l = l.withDefaults()
	count := 1
	for _, length := range [...]int{l.Channels, l.Width, l.Height, l.Depth} {
		if length < 1 || length > maxSamples/count {
			return 0, errorf(ErrArgument, "the image is %d x %d x %d with %d channels, which is empty or too large",
				l.Width, l.Height, l.Depth, l.Channels)
		}
		count *= length
	}
	return count, nil
}

// reach gives the least and the greatest index, having checked that both are from 0 to below length.
// The library does not know a buffer's length, so the safety of an Array rests on this.
func (l Layout) reach(length int) (first, last int, err error) {
	if _, err := l.sampleCount(); err != nil {
		return 0, 0, err
	}
	l = l.withDefaults()
	first, last = l.Offset, l.Offset
	fits := first >= 0 && last < length
	for _, axis := range [...]struct{ steps, stride int }{
		{l.Channels - 1, l.Strides.Channel}, {l.Width - 1, l.Strides.X},
		{l.Height - 1, l.Strides.Y}, {l.Depth - 1, l.Strides.Z},
	} {
		if !fits || axis.steps == 0 {
			continue
		}
		fits = axis.stride >= -(first/axis.steps) && axis.stride <= (length-1-last)/axis.steps
		if axis.stride < 0 {
			first += axis.steps * axis.stride
		} else {
			last += axis.steps * axis.stride
		}
	}
	if !fits {
		return 0, 0, errorf(ErrArgument, "the layout reaches outside its %d samples; check the size, strides and offset in %+v",
			length, l)
	}
	return first, last, nil
}

func (l Layout) describe(image *C.gpuimg_image, sampleType C.int32_t, sampleSize uintptr) {
	l = l.withDefaults()
	bytes := func(samples int) C.int64_t { return C.int64_t(samples) * C.int64_t(sampleSize) }
	*image = C.gpuimg_image{
		struct_size:    C.sizeof_gpuimg_image,
		offset:         bytes(l.Offset),
		width:          C.int64_t(l.Width),
		height:         C.int64_t(l.Height),
		depth:          C.int64_t(l.Depth),
		channel_stride: bytes(l.Strides.Channel),
		x_stride:       bytes(l.Strides.X),
		y_stride:       bytes(l.Strides.Y),
		z_stride:       bytes(l.Strides.Z),
		_type:          sampleType,
		has_alpha:      flag(l.Alpha),
		x_dpi:          C.double(l.XDPI),
		y_dpi:          C.double(l.YDPI),
	}
	if l.Channels <= math.MaxInt32 { // else 0, which the library refuses
		image.channels = C.int32_t(l.Channels)
	}
}
