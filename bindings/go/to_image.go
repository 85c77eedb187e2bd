package gpuimg

import (
	"encoding/binary"
	"image"
)

// ToImage copies slice z of an *Array[uint8] or an *Array[uint16] to an image whose bounds start at (0, 0).
// Grey becomes a Gray or Gray16, RGB an RGBA or RGBA64, and either with alpha an NRGBA or NRGBA64.
func ToImage(samples Samples, z int) (image.Image, error) {
	return toImageAt(samples, z, image.Point{})
}

func toImageAt(samples Samples, z int, origin image.Point) (image.Image, error) {
	switch array := samples.(type) {
	case *Array[uint8]:
		pix, pixelStride, err := pixelsOf(array, z)
		if err != nil {
			return nil, err
		}
		stride, bounds := pixelStride*array.Width, image.Rect(0, 0, array.Width, array.Height).Add(origin)
		switch {
		case pixelStride == 1:
			return &image.Gray{Pix: pix, Stride: stride, Rect: bounds}, nil
		case array.Alpha:
			return &image.NRGBA{Pix: pix, Stride: stride, Rect: bounds}, nil
		}
		return &image.RGBA{Pix: pix, Stride: stride, Rect: bounds}, nil
	case *Array[uint16]:
		pix, pixelStride, err := pixelsOf(array, z)
		if err != nil {
			return nil, err
		}
		stride, bounds := 2*pixelStride*array.Width, image.Rect(0, 0, array.Width, array.Height).Add(origin)
		switch {
		case pixelStride == 1:
			return &image.Gray16{Pix: bigEndian(pix), Stride: stride, Rect: bounds}, nil
		case array.Alpha:
			return &image.NRGBA64{Pix: bigEndian(pix), Stride: stride, Rect: bounds}, nil
		}
		return &image.RGBA64{Pix: bigEndian(pix), Stride: stride, Rect: bounds}, nil
	}
	return nil, errorf(ErrUnsupported, "no image.Image holds a %T; use its samples, as Reader.Read gives them", samples)
}

// pixelsOf gives a slice as packed pixels of 1 or 4 samples.
func pixelsOf[T uint8 | uint16](array *Array[T], z int) (pix []T, pixelStride int, err error) {
	if array == nil {
		return nil, 0, errNilImage
	}
	if _, _, err := array.reach(len(array.Pix)); err != nil {
		return nil, 0, err
	}
	layout := array.withDefaults()
	if z < 0 || z >= layout.Depth {
		return nil, 0, errorf(ErrArgument, "there is no slice %d; there are %d, counted from 0", z, layout.Depth)
	}
	channels := sourceChannels(layout)
	if channels == nil {
		return nil, 0, errorf(ErrUnsupported, "no image.Image holds %d channels with Alpha %t; use the Array itself",
			layout.Channels, layout.Alpha)
	}
	pix = make([]T, layout.Width*layout.Height*len(channels))
	for y := 0; y < layout.Height; y++ {
		row := pix[y*layout.Width*len(channels):][:layout.Width*len(channels)]
		for place, channel := range channels {
			from := layout.Index(0, y, z, channel)
			for to := place; to < len(row); to, from = to+len(channels), from+layout.Strides.X {
				if channel == fullOpacity {
					row[to] = ^T(0)
				} else {
					row[to] = array.Pix[from]
				}
			}
		}
	}
	return pix, len(channels), nil
}

const fullOpacity = -1

// sourceChannels tells where each sample of a pixel comes from.
func sourceChannels(layout Layout) []int {
	switch {
	case layout.Channels == 1 && !layout.Alpha:
		return []int{0}
	case layout.Channels == 2 && layout.Alpha:
		return []int{0, 0, 0, 1}
	case layout.Channels == 3 && !layout.Alpha:
		return []int{0, 1, 2, fullOpacity}
	case layout.Channels == 4 && layout.Alpha:
		return []int{0, 1, 2, 3}
	}
	return nil
}

func bigEndian(samples []uint16) []byte {
	bytes := make([]byte, 2*len(samples))
	for i, sample := range samples {
		binary.BigEndian.PutUint16(bytes[2*i:], sample)
	}
	return bytes
}
