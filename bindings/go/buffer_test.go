package gpuimg_test

import (
	"image"
	"math"
	"testing"

	"gpuimg"
)

func TestBuffersOutliveTheirContextAndServeAsArrays(t *testing.T) {
	onEveryDevice(t, func(t *testing.T, device string) {
		img, layout := noisyGray(40, 30), gpuimg.Layout{Width: 40, Height: 30}
		owner := must(gpuimg.NewContext(&gpuimg.ContextOptions{Device: device}))
		in, report, err := gpuimg.NewBuffer[float32](len(img.Pix), &gpuimg.BufferOptions{Context: owner})
		defer must(in, err).Close()
		owner.Close()
		equal(t, report.Device, device)
		equal(t, in.Pix, make([]float32, len(img.Pix)))
		out := result(gpuimg.NewBuffer[uint8](len(img.Pix), &gpuimg.BufferOptions{Device: device}))
		defer out.Close()

		for i, sample := range img.Pix {
			in.Pix[i] = float32(sample)
		}
		options := &gpuimg.CannyOptions{Low: 200, High: 500, Device: device}
		must(gpuimg.CannyInto(background, &gpuimg.Array[uint8]{Pix: out.Pix, Layout: layout},
			&gpuimg.Array[float32]{Pix: in.Pix, Layout: layout}, options))
		equal(t, &image.Gray{Pix: out.Pix, Stride: 40, Rect: img.Rect}, result(gpuimg.Canny(background, img, options)))
	})
}

func TestBufferMayBeEmptyAndClosedTwice(t *testing.T) {
	equal(t, result(gpuimg.NewBuffer[uint16](0, nil)).Close(), nil)
	buffer := result(gpuimg.NewBuffer[uint16](8, nil))
	buffer.Close()
	buffer.Close()
	equal(t, len(buffer.Pix), 0)
}

func TestBufferRefusesWrongSizesAndMissingDevices(t *testing.T) {
	fails(t, callError(gpuimg.NewBuffer[uint8](-1, nil)), gpuimg.ErrArgument, "-1 samples")
	fails(t, callError(gpuimg.NewBuffer[float64](math.MaxInt, nil)), gpuimg.ErrArgument, "samples")
	fails(t, callError(gpuimg.NewBuffer[uint8](8, &gpuimg.BufferOptions{Device: "cuda:99"})), gpuimg.ErrNoDevice, "cuda")
}
