package gpuimg

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
)

// FromImage gives an image's samples: an *Array[uint16] if its colour model has 16 bits, else an *Array[uint8].
// It has one channel if that model is grey; else three, and alpha unless the image is opaque.
// The Array shares the memory of a Gray, an NRGBA or an opaque RGBA; any other image is converted.
func FromImage(img image.Image) (Samples, error) {
	if img == nil {
		return nil, errNilImage
	}
	bounds := img.Bounds()
	if side := bounds.Size(); side.X < 1 || side.Y < 1 || int64(side.Y) > maxImagePixels/int64(side.X) {
		return nil, errorf(ErrArgument, "the image's bounds are %v, which is empty or too large", bounds)
	}
	switch img := img.(type) {
	case *image.Gray:
		return &Array[uint8]{img.Pix, pixLayout(bounds, img.Stride, 1, true)}, nil
	case *image.NRGBA:
		return &Array[uint8]{img.Pix, pixLayout(bounds, img.Stride, 4, img.Opaque())}, nil
	case *image.Gray16:
		return fromBigEndian(img.Pix, img.Stride, bounds, 1, true), nil
	case *image.NRGBA64:
		return fromBigEndian(img.Pix, img.Stride, bounds, 4, img.Opaque()), nil
	case *image.RGBA:
		if img.Opaque() {
			return &Array[uint8]{img.Pix, pixLayout(bounds, img.Stride, 4, true)}, nil
		}
	case *image.RGBA64:
		if img.Opaque() {
			return fromBigEndian(img.Pix, img.Stride, bounds, 4, true), nil
		}
	}
	return FromImage(converted(img))
}

// Refuses unbounded images, such as image.Uniform, before allocating memory for them.
const maxImagePixels = int64(maxSamples>>2) & (1<<40 - 1)

// pixLayout describes pixels of 1 or 4 samples, and leaves out the alpha of opaque ones.
func pixLayout(bounds image.Rectangle, rowStride, pixelStride int, opaque bool) Layout {
	layout := Layout{Width: bounds.Dx(), Height: bounds.Dy(), Depth: 1, Channels: pixelStride, Alpha: !opaque,
		Strides: Strides{Channel: 1, X: pixelStride, Y: rowStride}}
	if opaque && pixelStride == 4 {
		layout.Channels = 3
	}
	return layout
}

func fromBigEndian(bytes []byte, stride int, bounds image.Rectangle, pixelStride int, opaque bool) Samples {
	rowLength := bounds.Dx() * pixelStride
	pix := make([]uint16, rowLength*bounds.Dy())
	for y := 0; y < bounds.Dy(); y++ {
		from, to := bytes[y*stride:], pix[y*rowLength:][:rowLength]
		for i := range to {
			to[i] = binary.BigEndian.Uint16(from[2*i:])
		}
	}
	return &Array[uint16]{pix, pixLayout(bounds, rowLength, pixelStride, opaque)}
}

// converted copies an image to one that FromImage takes as it is.
func converted(img image.Image) image.Image {
	bounds := img.Bounds()
	var target draw.Image
	switch img.ColorModel() {
	case color.GrayModel:
		target = image.NewGray(bounds)
	case color.Gray16Model:
		target = image.NewGray16(bounds)
	case color.RGBA64Model, color.NRGBA64Model, color.Alpha16Model:
		target = image.NewNRGBA64(bounds)
	default:
		if known, ok := img.(interface{ Opaque() bool }); ok && known.Opaque() {
			rgba := image.NewRGBA(bounds)
			draw.Draw(rgba, bounds, img, bounds.Min, draw.Src)
			return rgba
		}
		target = image.NewNRGBA(bounds)
	}
	// draw.Draw would premultiply on the way, and lose the colours of faint pixels.
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			target.Set(x, y, img.At(x, y))
		}
	}
	return target
}
