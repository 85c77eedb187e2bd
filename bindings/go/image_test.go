package gpuimg_test

import (
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"math"
	"testing"

	"gpuimg"
)

// foreign hides an image's type.
type foreign struct{ image.Image }

type subImager interface {
	SubImage(image.Rectangle) image.Image
}

// noisyImages has every type of the standard library, opaque and not, as sub-images at odd places.
func noisyImages() (images []image.Image) {
	whole := image.Rect(-4, 2, 30, 28)
	ycc := image.NewNYCbCrA(whole, image.YCbCrSubsampleRatio420)
	for i, plane := range [][]uint8{ycc.Y, ycc.Cb, ycc.Cr, ycc.A} {
		copy(plane, noise(len(plane) + i)[i:])
	}
	parents := []image.Image{ycc, &ycc.YCbCr}
	faint := color.Palette{color.NRGBA{200, 100, 50, 3}, color.NRGBA{1, 2, 3, 255}}
	colours := &image.NRGBA64{Pix: noise(8 * whole.Dx() * whole.Dy()), Stride: 8 * whole.Dx(), Rect: whole}
	for _, isOpaque := range []bool{false, true} {
		for _, img := range []draw.Image{
			image.NewGray(whole), image.NewGray16(whole), image.NewRGBA(whole), image.NewRGBA64(whole),
			image.NewNRGBA(whole), image.NewNRGBA64(whole), image.NewCMYK(whole), image.NewAlpha(whole),
			image.NewAlpha16(whole), image.NewPaletted(whole, palette.Plan9), image.NewPaletted(whole, faint),
		} {
			if isOpaque {
				draw.Draw(img, whole, image.White, image.Point{}, draw.Src)
			}
			draw.Draw(img, whole, colours, whole.Min, draw.Over)
			parents = append(parents, img)
		}
	}
	for _, parent := range parents {
		sub := parent.(subImager).SubImage(image.Rect(-1, 5, 22, 21))
		images = append(images, sub, foreign{sub})
	}
	return images
}

func TestEveryImageKeepsItsStraightColours(t *testing.T) {
	for i, img := range noisyImages() {
		back := must(gpuimg.ToImage(must(gpuimg.FromImage(img)), 0))
		bounds, model := img.Bounds(), color.NRGBAModel
		switch img.ColorModel() {
		case color.Gray16Model, color.RGBA64Model, color.NRGBA64Model, color.Alpha16Model:
			model = color.NRGBA64Model
		}
		equal(t, back.Bounds().Size(), bounds.Size())
		for n := 0; n < bounds.Dx()*bounds.Dy(); n++ {
			x, y := n%bounds.Dx(), n/bounds.Dx()
			got, want := model.Convert(back.At(x, y)), model.Convert(img.At(bounds.Min.X+x, bounds.Min.Y+y))
			if got != want {
				t.Fatalf("image %d, a %T, at (%d, %d): got %v, want %v", i, img, x, y, got, want)
			}
		}
	}
}

func TestSixteenBitsAreBigEndianAndAlphaIsUndone(t *testing.T) {
	pixel := image.Rect(0, 0, 1, 1)
	wide := func(img image.Image) []uint16 { return must(gpuimg.FromImage(img)).(*gpuimg.Array[uint16]).Pix }
	equal(t, wide(&image.Gray16{Pix: []byte{1, 2}, Stride: 2, Rect: pixel}), []uint16{0x0102})
	equal(t, wide(&image.RGBA64{Pix: []byte{0x11, 0x11, 0, 0, 0, 1, 0x33, 0x33}, Stride: 8, Rect: pixel}),
		[]uint16{0x5555, 0, 5, 0x3333})
	narrow := must(gpuimg.FromImage(&image.RGBA{Pix: []byte{17, 0, 51, 51}, Stride: 4, Rect: pixel}))
	equal(t, narrow.(*gpuimg.Array[uint8]).Pix, []uint8{85, 0, 255, 51})
}

func TestCallsOnSubImagesKeepTheBoundsAndTheInput(t *testing.T) {
	denoise := &gpuimg.DenoiseOptions{Filters: []gpuimg.Filter{gpuimg.Dirac{Level: 1}}, Iterations: 2, Device: "cpu"}
	canny := &gpuimg.CannyOptions{Low: 100, High: 300}
	for _, img := range noisyImages() {
		before := fmt.Sprint(img.At(3, 9), img.At(21, 20))
		samples := must(gpuimg.FromImage(img))
		packed := must(gpuimg.ToImage(samples, 0))
		clean := result(gpuimg.Denoise(background, img, denoise))
		equal(t, clean.Bounds(), img.Bounds())
		equal(t, must(gpuimg.ToImage(must(gpuimg.FromImage(clean)), 0)), result(gpuimg.Denoise(background, packed, denoise)))
		if _, isNarrow := samples.(*gpuimg.Array[uint8]); isNarrow {
			edges := result(gpuimg.Canny(background, img, canny))
			equal(t, edges.Rect, img.Bounds())
			equal(t, edges.Pix, result(gpuimg.Canny(background, packed, canny)).Pix)
		}
		equal(t, fmt.Sprint(img.At(3, 9), img.At(21, 20)), before)
	}
}

func TestImagesThatCannotBeConvertedAreRefused(t *testing.T) {
	fails(t, errorOf(gpuimg.FromImage(nil)), gpuimg.ErrArgument, "nil")
	fails(t, errorOf(gpuimg.FromImage(image.White)), gpuimg.ErrArgument, "too large")
	fails(t, errorOf(gpuimg.FromImage(&image.Gray{})), gpuimg.ErrArgument, "empty")
	layout := gpuimg.Layout{Width: 2, Height: 2, Channels: 5}
	fails(t, errorOf(gpuimg.ToImage(must(gpuimg.NewArray[float32](layout)), 0)), gpuimg.ErrUnsupported, "float32")
	fails(t, errorOf(gpuimg.ToImage(must(gpuimg.NewArray[uint8](layout)), 0)), gpuimg.ErrUnsupported, "5 channels")
	fails(t, errorOf(gpuimg.ToImage(noisyStack(2, 2, 2), 2)), gpuimg.ErrArgument, "slice 2")
}

func TestLayoutOutsideItsSamplesIsRefused(t *testing.T) {
	for words, layouts := range map[string][]gpuimg.Layout{
		"outside its 64 samples": {
			{Width: 8, Height: 9},
			{Width: 8, Height: 8, Offset: 1},
			{Width: 8, Height: 8, Offset: -1},
			{Width: 8, Height: 8, Offset: math.MaxInt},
			{Width: 8, Height: 8, Strides: gpuimg.Strides{X: 1, Y: -8}, Offset: 55},
			{Width: 8, Height: 8, Strides: gpuimg.Strides{X: 1, Y: math.MaxInt}},
			{Width: 8, Height: 3, Strides: gpuimg.Strides{X: 1, Y: math.MinInt}},
		},
		"empty or too large": {{}, {Width: -8, Height: -8}, {Width: math.MaxInt, Height: math.MaxInt}},
	} {
		for _, layout := range layouts {
			array := &gpuimg.Array[uint8]{Pix: make([]uint8, 64), Layout: layout}
			fails(t, errorOf(gpuimg.CannyInto(background, array, noisyStack(8, 8, 1), nil)), gpuimg.ErrArgument, words)
			fails(t, errorOf(gpuimg.ToImage(array, 0)), gpuimg.ErrArgument, words)
		}
	}
}

func TestDeviceArraysAndStreamsReachTheLibrary(t *testing.T) {
	host := noisyStack(8, 8, 1)
	onCard := &gpuimg.DeviceArray[uint8]{Memory: gpuimg.CUDA, Address: 1 << 20, Layout: host.Layout}
	fails(t, errorOf(gpuimg.CannyInto(background, host, onCard, nil)), gpuimg.ErrArgument, "kinds of memory")
	streamed := &gpuimg.CannyOptions{Stream: &gpuimg.Stream{Address: 1}}
	fails(t, errorOf(gpuimg.CannyInto(background, host, host, streamed)), gpuimg.ErrArgument, "stream")
	onCard.Memory = 0
	fails(t, errorOf(gpuimg.CannyInto(background, host, onCard, nil)), gpuimg.ErrArgument, "Memory")
}

func TestSamplesMayLieInAStructBesidePointers(t *testing.T) {
	frame := &struct {
		neighbour *image.Gray
		pix       [16 * 16]uint8
	}{neighbour: noisyGray(16, 16)}
	copy(frame.pix[:], frame.neighbour.Pix)
	array := &gpuimg.Array[uint8]{Pix: frame.pix[:], Layout: gpuimg.Layout{Width: 16, Height: 16}}
	must(gpuimg.CannyInto(background, array, array, nil))
	equal(t, array.Pix, result(gpuimg.Canny(background, frame.neighbour, nil)).Pix)
}
