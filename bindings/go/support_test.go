package gpuimg_test

import (
	"context"
	"errors"
	"image"
	"math/rand"
	"reflect"
	"strings"
	"testing"

	"gpuimg"
)

const (
	pagePath  = "../testdata/page.png"
	stackPath = "../testdata/stack.tif"
	pageText  = "The quick brown fox\njumps over the dog\n"
)

var background = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// result is must for calls that also give a report.
func result[T any](value T, _ *gpuimg.Report, err error) T { return must(value, err) }

func errorOf[T any](_ T, err error) error { return err }

func callError[T any](_ T, _ *gpuimg.Report, err error) error { return err }

func noise(count int) []uint8 {
	bytes := make([]uint8, count)
	rand.New(rand.NewSource(1)).Read(bytes)
	return bytes
}

func noisyGray(width, height int) *image.Gray {
	return &image.Gray{Pix: noise(width * height), Stride: width, Rect: image.Rect(0, 0, width, height)}
}

func noisyStack(width, height, depth int) *gpuimg.Array[uint8] {
	layout := gpuimg.Layout{Width: width, Height: height, Depth: depth}
	return &gpuimg.Array[uint8]{Pix: noise(width * height * depth), Layout: layout}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %.300v, want %.300v", got, want)
	}
}

func fails(t *testing.T, err error, status gpuimg.Status, words string) {
	t.Helper()
	if !errors.Is(err, status) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %q with %q", err, status, words)
	}
}

func onEveryDevice(t *testing.T, test func(t *testing.T, device string)) {
	devices, _, err := gpuimg.Devices()
	for _, device := range must(devices, err) {
		t.Run(device.ID, func(t *testing.T) { test(t, device.ID) })
	}
}
