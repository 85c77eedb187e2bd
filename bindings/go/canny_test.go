package gpuimg_test

import (
	"errors"
	"image"
	"testing"

	"gpuimg"
)

func TestStepGivesOneColumnOfEdges(t *testing.T) {
	step, want := image.NewGray(image.Rect(0, 0, 16, 8)), image.NewGray(image.Rect(0, 0, 16, 8))
	for i := range step.Pix {
		step.Pix[i] = uint8(i % 16 / 8 * 200)
		want.Pix[i/16*16+7] = 255
	}
	onEveryDevice(t, func(t *testing.T, device string) {
		edges, report, err := gpuimg.Canny(background, step, &gpuimg.CannyOptions{Low: 50, High: 150, Device: device})
		equal(t, must(edges, err), want)
		equal(t, report.Device, device)
	})
}

func TestEachCannyOptionChangesTheEdges(t *testing.T) {
	seen := map[string]int{}
	for i, options := range []*gpuimg.CannyOptions{
		{Low: 300, High: 600},
		{Low: 300, High: 600, L2: true},
		{Low: 300, High: 600, Aperture: 5},
		{Low: 300, High: 600, Aperture: gpuimg.Scharr},
		{Low: 300, High: 600, Sigma: 0.6},
		{Low: 0.7, High: 0.9},
		{Low: 0.7, High: 0.9, Quantiles: true},
	} {
		edges := string(result(gpuimg.Canny(background, noisyGray(64, 64), options)).Pix)
		if earlier, isSeen := seen[edges]; isSeen {
			t.Errorf("options %d and %d give the same edges", earlier, i)
		}
		seen[edges] = i
	}
}

func TestZeroThresholdsAreUsedOnlyIfMeant(t *testing.T) {
	for _, isMeant := range []bool{false, true} {
		stack := noisyStack(8, 8, 1)
		high, _ := must(gpuimg.CannyInto(background, stack, stack, &gpuimg.CannyOptions{HasThresholds: isMeant})).Number("high")
		equal(t, high == 0, isMeant)
	}
}

func TestFlippedStackInPlaceEqualsItsFrames(t *testing.T) {
	options := &gpuimg.CannyOptions{Low: 200, High: 500}
	stack := noisyStack(16, 8, 3)
	stack.Strides, stack.Offset = gpuimg.Strides{X: 1, Y: -16, Z: 128}, 112
	frame := must(gpuimg.ToImage(stack, 2))
	equal(t, frame.(*image.Gray).Pix[:16], stack.Pix[368:])
	must(gpuimg.CannyInto(background, stack, stack, options))
	equal(t, must(gpuimg.ToImage(stack, 2)), result(gpuimg.Canny(background, frame, options)))
}

func TestPickedThresholdsAreReportedAndGiveTheSameEdges(t *testing.T) {
	edges, report, err := gpuimg.Canny(background, noisyGray(40, 30), nil)
	low, _ := must(report, err).Number("low")
	high, _ := report.Number("high")
	equal(t, result(gpuimg.Canny(background, noisyGray(40, 30), &gpuimg.CannyOptions{Low: low, High: high})), edges)
}

func TestGray16OfSmallValuesGivesThe8BitEdges(t *testing.T) {
	narrow, wide := noisyGray(40, 30), image.NewGray16(image.Rect(0, 0, 40, 30))
	for i, sample := range narrow.Pix {
		wide.Pix[2*i+1] = sample
	}
	options := &gpuimg.CannyOptions{Low: 200, High: 500}
	equal(t, result(gpuimg.Canny(background, wide, options)), result(gpuimg.Canny(background, narrow, options)))
}

func TestRidgeOfGradientsIsAnEdgeInsideTheMask(t *testing.T) {
	plane := func() *gpuimg.Array[uint8] { return must(gpuimg.NewArray[uint8](gpuimg.Layout{Width: 16, Height: 8})) }
	gradients := must(gpuimg.NewArray[int16](gpuimg.Layout{Width: 16, Height: 8, Channels: 2}))
	mask, edges, want := plane(), plane(), plane()
	for y := 0; y < 8; y++ {
		gradients.Pix[gradients.Index(5, y, 0, 0)] = -300
	}
	for y := 0; y < 4; y++ {
		mask.Pix[16*y+5], want.Pix[16*y+5] = 1, 255
	}
	must(gpuimg.CannyInto(background, edges, gradients, &gpuimg.CannyOptions{Low: 50, High: 150, Gradients: true, Mask: mask}))
	equal(t, edges, want)
}

func TestPointsLieBetweenPixelsInTheImagesCoordinates(t *testing.T) {
	step := image.NewGray(image.Rect(10, -20, 12, -12))
	for i := 2 * 4; i < len(step.Pix); i++ {
		step.Pix[i] = 50
	}
	var points []gpuimg.EdgePoint
	keep := func(_ int, ofFrame []gpuimg.EdgePoint) error {
		points = ofFrame
		return nil
	}
	result(gpuimg.Canny(background, step, &gpuimg.CannyOptions{Low: 50, High: 150, OnPoints: keep}))
	equal(t, points, []gpuimg.EdgePoint{
		{X: 10, Y: -16.5, Degrees: 90, Strength: 200}, {X: 11, Y: -16.5, Degrees: 90, Strength: 200},
	})
}

func TestErrorOfOnPointsCancelsTheCall(t *testing.T) {
	stack, mine := noisyStack(8, 8, 3), errors.New("mine")
	var frames []int
	stopAtSecond := func(frame int, _ []gpuimg.EdgePoint) error {
		if frames = append(frames, frame); frame == 1 {
			return mine
		}
		return nil
	}
	err := errorOf(gpuimg.CannyInto(background, stack, stack, &gpuimg.CannyOptions{OnPoints: stopAtSecond}))
	equal(t, errors.Is(err, gpuimg.ErrCancelled) && errors.Is(err, mine), true)
	equal(t, frames, []int{0, 1})
}

func TestCannyRefusesWhatItCannotTake(t *testing.T) {
	fails(t, callError(gpuimg.Canny(background, noisyGray(8, 8), &gpuimg.CannyOptions{Sigma: -1})), gpuimg.ErrArgument, "sigma")
	short := &gpuimg.CannyOptions{Mask: &gpuimg.Array[uint8]{Pix: noise(63), Layout: gpuimg.Layout{Width: 8, Height: 8}}}
	fails(t, callError(gpuimg.Canny(background, noisyGray(8, 8), short)), gpuimg.ErrArgument, "outside")
	fails(t, errorOf(gpuimg.CannyInto(background, noisyStack(8, 7, 1), noisyStack(8, 8, 1), nil)), gpuimg.ErrArgument, "8 x 7")
	fails(t, errorOf(gpuimg.CannyInto(background, nil, (*gpuimg.Array[uint8])(nil), nil)), gpuimg.ErrArgument, "nil")
}
