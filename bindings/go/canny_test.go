package gpuimg_test

import (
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

func TestCannyRefusesWhatItCannotTake(t *testing.T) {
	fails(t, callError(gpuimg.Canny(background, image.NewGray16(image.Rect(0, 0, 8, 8)), nil)), gpuimg.ErrUnsupported, "8-bit")
	fails(t, errorOf(gpuimg.CannyInto(background, noisyStack(8, 7, 1), noisyStack(8, 8, 1), nil)), gpuimg.ErrArgument, "8 x 7")
	fails(t, errorOf(gpuimg.CannyInto(background, nil, (*gpuimg.Array[uint8])(nil), nil)), gpuimg.ErrArgument, "nil")
}
