package gpuimg_test

import (
	"fmt"
	"io"
	"math"
	"strings"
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
		{Filters: vertical, Tolerance: 0.01},
		{Filters: vertical, NoiseKind: gpuimg.NoiseMultiplicative},
		{NoiseSample: noisyStack(16, 16, 1)},
		{Filters: []gpuimg.Filter{gpuimg.Gabor{Level: 100, SigmaX: 0.5, SigmaY: 100, Frequency: 1}}},
		{Filters: vertical, Boundary: gpuimg.BoundaryPeriodic, Volume: true},
		{Filters: vertical, Boundary: gpuimg.BoundaryPeriodic, Volume: true, Spacing: gpuimg.Spacing{X: 1, Y: 1, Z: 3}},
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

func TestGivenFiltersAreReportedAsTheyWere(t *testing.T) {
	options := &gpuimg.DenoiseOptions{Boundary: gpuimg.BoundaryPeriodic, Filters: []gpuimg.Filter{
		gpuimg.Gabor{Level: 3, SigmaX: 1, SigmaY: 5, Degrees: 10, Frequency: 0.5, PhaseDegrees: 20},
		gpuimg.Gabor3{Level: 7, SigmaX: 1, SigmaY: 2, SigmaZ: 3, XDegrees: 4, YDegrees: 5, ZDegrees: 6},
		gpuimg.Dirac{Level: 0.1},
	}}
	volume := noisyStack(16, 12, 6)
	equal(t, must(gpuimg.DenoiseInto(background, volume, volume, options)).Filters, options.Filters)
}

func TestEstimateRepeatsTheRunAndCanBeReadInParts(t *testing.T) {
	stack, clean, again, options := stripes(), stripes(), stripes(), &gpuimg.DenoiseOptions{Device: "cpu"}
	report := must(gpuimg.DenoiseInto(background, clean, stack, options))
	equal(t, roughness(clean) < 0.3*roughness(stack), true)
	estimate := result(gpuimg.EstimateNoise(background, stack, nil))
	equal(t, []any{estimate.Filters, estimate.Samples}, []any{report.Filters, int64(len(stack.Pix))})
	options.Use(estimate)
	must(gpuimg.DenoiseInto(background, again, stack, options))
	equal(t, again, clean)

	read := func(corner gpuimg.Voxel, part *gpuimg.Array[float32]) error {
		for row := 0; row < part.Height*part.Depth; row++ {
			first := stack.Index(corner.X, corner.Y+row%part.Height, corner.Z+row/part.Height, 0)
			copy(part.Pix[row*part.Width:][:part.Width], stack.Pix[first:])
		}
		return nil
	}
	equal(t, result(gpuimg.EstimateNoiseInParts(background, stack.Layout, read, nil)), estimate)
	refuse := func(gpuimg.Voxel, *gpuimg.Array[uint8]) error { return io.EOF }
	fails(t, callError(gpuimg.EstimateNoiseInParts(background, stack.Layout, refuse, nil)), gpuimg.ErrCancelled, "EOF")
}

func TestKindAndDirectionChooseATreatmentThatRepeatsTheRun(t *testing.T) {
	for start, options := range map[string]*gpuimg.DenoiseOptions{
		"lines":              {Kind: gpuimg.KindLines, Along: gpuimg.AlongY},
		"shadows,degrees=90": {Kind: gpuimg.KindShadows, Along: gpuimg.AlongX},
		"streaks,degrees=30": {Kind: gpuimg.KindStreaks, Along: gpuimg.AlongDegrees(30)},
	} {
		options.Device = "cpu"
		clean, again := stripes(), stripes()
		filters := must(gpuimg.DenoiseInto(background, clean, clean, options)).Filters
		if !strings.Contains(fmt.Sprint(filters), start) {
			t.Errorf("got %v, want %s", filters, start)
		}
		options.Use(result(gpuimg.EstimateNoise(background, again, options)))
		must(gpuimg.DenoiseInto(background, again, again, options))
		equal(t, again, clean)
	}
}

func TestClipKeepsTheResultWithinTheRange(t *testing.T) {
	stack, options := stripes(), &gpuimg.DenoiseOptions{Filters: vertical, RangeMin: 1500, RangeMax: 2000, Clip: true}
	must(gpuimg.DenoiseInto(background, stack, stack, options))
	for _, sample := range stack.Pix {
		if sample < 1500 || sample > 2000 {
			t.Fatalf("a sample is %g", sample)
		}
	}
}

func TestBlockIsAsThatPartOfTheWhole(t *testing.T) {
	source, whole := noisyStack(1024, 16, 1), noisyStack(1024, 16, 1)
	options := &gpuimg.DenoiseOptions{Filters: []gpuimg.Filter{gpuimg.Gabor{Level: 10, SigmaX: 0.5, SigmaY: 4}}}
	estimate := result(gpuimg.EstimateNoise(background, source, options))
	must(gpuimg.DenoiseInto(background, whole, source, options))

	options.Use(estimate)
	first := 512 - estimate.Overlap.X
	options.Block = &gpuimg.Block{Origin: gpuimg.Voxel{X: first}, Whole: gpuimg.Voxel{X: 1024, Y: 16, Z: 1}}
	source.Layout = gpuimg.Layout{Width: 2*estimate.Overlap.X + 1, Height: 16, Offset: first, Strides: gpuimg.Strides{X: 1, Y: 1024}}
	must(gpuimg.DenoiseInto(background, source, source, options))
	for i := 512; i < len(whole.Pix); i += 1024 {
		equal(t, math.Abs(float64(source.Pix[i])-float64(whole.Pix[i])) <= 3, true)
	}
	options.Block.Whole.X = 0
	fails(t, errorOf(gpuimg.DenoiseInto(background, source, source, options)), gpuimg.ErrArgument, "block")
}

func TestNoiseAndPreviewAreWritten(t *testing.T) {
	stack, clean := stripes(), stripes()
	denoise := func(noise, preview *gpuimg.Writer) (*gpuimg.Report, error) {
		return gpuimg.DenoiseInto(background, clean, stack, &gpuimg.DenoiseOptions{Filters: vertical, Noise: noise, Preview: preview})
	}
	removed := must(written(t, func(w *gpuimg.Writer) (*gpuimg.Report, error) { return denoise(w, nil) }).Read(0))
	for i, sample := range removed.(*gpuimg.Array[float32]).Pix {
		equal(t, math.Abs(float64(stack.Pix[i]-clean.Pix[i]-sample)) < 0.01, true)
	}
	preview := written(t, func(w *gpuimg.Writer) (*gpuimg.Report, error) {
		fails(t, errorOf(denoise(w, w)), gpuimg.ErrArgument, "two outputs")
		return denoise(nil, w)
	})
	equal(t, must(preview.Read(0)).(*gpuimg.Array[uint8]).Width > side, true)
}

func TestWrongDenoiseOptionsAreNamed(t *testing.T) {
	for words, options := range map[string]*gpuimg.DenoiseOptions{
		"relaxation":     {Relaxation: 2.5},
		"Filters[0]":     {Filters: []gpuimg.Filter{nil}},
		"angle":          {Filters: []gpuimg.Filter{gpuimg.Treatment("lines,angle=3")}},
		"psi":            {Filters: vertical, Psi: stripes()},
		"null character": {Device: "cpu\x00"},
	} {
		fails(t, callError(gpuimg.Denoise(background, noisyGray(8, 8), options)), gpuimg.ErrArgument, words)
	}
}
