package gpuimg_test

import (
	"fmt"
	"math"
	"testing"

	"gpuimg"
)

const side = 64

var vertical = []gpuimg.Filter{gpuimg.Gabor{Level: 100, SigmaX: 0.5, SigmaY: 100}}

func stripes() *gpuimg.Array[float32] {
	array, columns := must(gpuimg.NewArray[float32](gpuimg.Layout{Width: side, Height: side, Depth: 2})), noise(side)
	for i := range array.Pix {
		array.Pix[i] = float32(1000+i/side*20) + float32(columns[i%side])
	}
	return array
}

func roughness(array *gpuimg.Array[float32]) (sum float64) {
	for i := range array.Pix {
		if i%side > 0 {
			sum += math.Abs(float64(array.Pix[i] - array.Pix[i-1]))
		}
	}
	return sum
}

func TestStripesGoFromAFloatStack(t *testing.T) {
	onEveryDevice(t, func(t *testing.T, device string) {
		options := &gpuimg.DenoiseOptions{Filters: vertical, Device: device}
		stack := stripes()
		rounded := must(gpuimg.NewArray[uint16](stack.Layout))
		must(gpuimg.DenoiseInto(background, rounded, stack, options))
		must(gpuimg.DenoiseInto(background, stack, stack, options))
		if after, before := roughness(stack), roughness(stripes()); after > 0.1*before {
			t.Errorf("the roughness went from %g to %g", before, after)
		}
		for i, exact := range stack.Pix {
			if math.Abs(float64(exact)-float64(rounded.Pix[i])) > 0.5 {
				t.Fatalf("%g became %d", exact, rounded.Pix[i])
			}
		}
	})
}

func TestEachDenoiseOptionChangesTheResult(t *testing.T) {
	kernel := &gpuimg.Array[float64]{Pix: []float64{9, 0.1, 0.2, 0.1}, Layout: gpuimg.Layout{Width: 1, Height: 3, Offset: 1}}
	seen := map[string]int{}
	for i, options := range []*gpuimg.DenoiseOptions{
		nil,
		{Psi: kernel},
		{Filters: vertical},
		{Filters: []gpuimg.Filter{vertical[0], gpuimg.Dirac{Level: 5}}},
		{Filters: []gpuimg.Filter{gpuimg.Gabor{Level: 100, SigmaX: 0.5, SigmaY: 100, Degrees: 30}}},
		{Filters: vertical, Iterations: 3},
		{Filters: vertical, Beta: 3},
		{Filters: vertical, Relaxation: 1},
		{Filters: vertical, Boundary: gpuimg.BoundaryPeriodic},
		{Filters: vertical, Scaling: gpuimg.ScalingMax},
		{Filters: vertical, Scaling: gpuimg.ScalingNone},
		{Filters: vertical, Float64: true},
		{Filters: vertical, RangeMax: 9000},
		{Filters: vertical, RangeMin: -500, RangeMax: 9000},
		{Filters: vertical, RMS: 0.01},
	} {
		stack := stripes()
		must(gpuimg.DenoiseInto(background, stack, stack, options))
		clean := fmt.Sprint(stack.Pix)
		if earlier, isSeen := seen[clean]; isSeen {
			t.Errorf("options %d and %d give the same result", earlier, i)
		}
		seen[clean] = i
	}
}

func TestWrongDenoiseOptionsAreNamed(t *testing.T) {
	for words, options := range map[string]*gpuimg.DenoiseOptions{
		"relaxation":     {Relaxation: 2.5},
		"Filters[0]":     {Filters: []gpuimg.Filter{nil}},
		"psi":            {Filters: vertical, Psi: stripes()},
		"null character": {Device: "cpu\x00"},
	} {
		fails(t, callError(gpuimg.Denoise(background, noisyGray(8, 8), options)), gpuimg.ErrArgument, words)
	}
}
