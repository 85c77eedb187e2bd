package gpuimg_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"gpuimg"
)

func TestCPUIsListedAndMissingBackendsSayWhy(t *testing.T) {
	devices, missing, err := gpuimg.Devices()
	hasCPU := false
	for _, device := range must(devices, err) {
		hasCPU = hasCPU || device.ID == "cpu" && device.Name != "" && device.HasFloat64 && !device.IsGPU
	}
	equal(t, hasCPU, true)
	for _, backend := range missing {
		equal(t, backend.Backend != "" && backend.Why != "", true)
	}
	equal(t, must(fmt.Sscanf(gpuimg.LibraryVersion(), "%d.%d.%d", new(int), new(int), new(int))), 3)
}

func TestReportTellsOfTheCall(t *testing.T) {
	report := must(gpuimg.CannyInto(background, noisyStack(8, 8, 1), noisyStack(8, 8, 1), nil))
	total, hasTotal := report.Number("total_ms")
	_, hasAbsent := report.Number("absent")
	equal(t, []bool{total > 0, hasTotal, !hasAbsent, report.Reason != ""}, []bool{true, true, true, true})
	equal(t, []string{report.Text("reason"), report.Text("absent")}, []string{report.Reason, ""})
}

func TestWrappedErrorKeepsItsStatusAndReport(t *testing.T) {
	err := fmt.Errorf("mine: %w", callError(gpuimg.Canny(background, noisyGray(8, 8), &gpuimg.CannyOptions{Device: "cuda:99"})))
	fails(t, err, gpuimg.ErrNoDevice, "cuda")
	var ours *gpuimg.Error
	if !errors.As(err, &ours) || errors.Is(err, gpuimg.ErrDevice) {
		t.Fatalf("%v is of the wrong kind", err)
	}
	equal(t, ours.Report.Text("message"), ours.Message)
}

// In a process of its own, because a backend that is loaded is not probed again.
func TestProbeKeepsABackendOut(t *testing.T) {
	if os.Getenv("GPUIMG_TEST_CHILD") == "" {
		child := exec.Command(os.Args[0], "-test.run="+t.Name())
		child.Env = append(os.Environ(), "GPUIMG_TEST_CHILD=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return
	}
	for words, probe := range map[string]func(string) error{
		"no opencl today": func(backend string) error { return fmt.Errorf("no %s today", backend) },
		"panicked: ours":  func(string) error { panic("ours") },
	} {
		options := &gpuimg.CannyOptions{Device: "opencl:0", Context: must(gpuimg.NewContext(&gpuimg.ContextOptions{Probe: probe}))}
		fails(t, callError(gpuimg.Canny(background, noisyGray(8, 8), options)), gpuimg.ErrNoDevice, words)
		options.Context.Close()
	}
}

func TestContextOptionsReachTheLibrary(t *testing.T) {
	fails(t, errorOf(gpuimg.NewContext(&gpuimg.ContextOptions{Device: "?"})), gpuimg.ErrArgument, "?")
	fails(t, errorOf(gpuimg.NewContext(&gpuimg.ContextOptions{Threads: -1})), gpuimg.ErrArgument, "threads")
	small := must(gpuimg.NewContext(&gpuimg.ContextOptions{MemoryLimit: 1000}))
	defer small.Close()
	fails(t, callError(gpuimg.Denoise(background, noisyGray(512, 512), &gpuimg.DenoiseOptions{Context: small})), gpuimg.ErrLimit, "limit")
}

func TestClosedContextServesWhatHadBegunAndNothingElse(t *testing.T) {
	shared := must(gpuimg.NewContext(&gpuimg.ContextOptions{Device: "cpu"}))
	reader := must(gpuimg.Open([]string{pagePath}, &gpuimg.ReaderOptions{Context: shared}))
	defer reader.Close()
	options := &gpuimg.DenoiseOptions{Context: shared, Progress: func(_, _ int64) { shared.Close() }}
	equal(t, result(gpuimg.Denoise(background, noisyGray(32, 32), options)),
		result(gpuimg.Denoise(background, noisyGray(32, 32), &gpuimg.DenoiseOptions{Device: "cpu"})))
	must(reader.Read(0))
	fails(t, callError(gpuimg.Denoise(background, noisyGray(32, 32), options)), gpuimg.ErrArgument, "closed")
}

func TestGoroutinesShareAContextWhileTheCollectorRuns(t *testing.T) {
	shared := must(gpuimg.NewContext(&gpuimg.ContextOptions{Threads: 2}))
	defer shared.Close()
	var group sync.WaitGroup
	for i := 0; i < 8; i++ {
		img := noisyGray(100, 100+i)
		want := result(gpuimg.Canny(background, img, nil))
		group.Add(1)
		go func() {
			defer group.Done()
			options := &gpuimg.CannyOptions{Context: shared, Progress: func(_, _ int64) { runtime.GC() }}
			equal(t, result(gpuimg.Canny(background, img, options)), want)
		}()
	}
	group.Wait()
}

func TestProgressRisesToTheTotal(t *testing.T) {
	var last, end int64
	stack := noisyStack(32, 32, 8)
	must(gpuimg.DenoiseInto(background, stack, stack, &gpuimg.DenoiseOptions{Progress: func(done, total int64) {
		equal(t, done >= last, true)
		last, end = done, total
	}}))
	equal(t, last == end && end > 0, true)
}

func TestDoneContextStopsTheCall(t *testing.T) {
	stack := noisyStack(256, 256, 4)
	stops := func(ctx context.Context, progress gpuimg.ProgressFunc, cause error) {
		t.Helper()
		endless := &gpuimg.DenoiseOptions{Filters: vertical, Iterations: 100000, Progress: progress, Device: "cpu"}
		_, err := gpuimg.DenoiseInto(ctx, stack, stack, endless)
		fails(t, err, gpuimg.ErrCancelled, cause.Error())
		equal(t, errors.Is(err, cause), true)
	}
	ctx, cancel := context.WithCancel(background)
	stops(ctx, func(_, _ int64) { cancel() }, context.Canceled)
	stops(ctx, func(_, _ int64) { t.Error("the call began") }, context.Canceled)
	ctx, cancel = context.WithTimeout(background, 20*time.Millisecond)
	defer cancel()
	stops(ctx, nil, context.DeadlineExceeded)
}

func TestPanicInACallbackReachesTheCaller(t *testing.T) {
	for _, options := range []*gpuimg.OCROptions{
		{Progress: func(_, _ int64) { panic("ours") }},
		{OnPage: func(*gpuimg.Element) error { panic("ours") }},
	} {
		func() {
			defer func() { equal(t, recover(), "ours") }()
			gpuimg.OCR(background, page(), options)
		}()
	}
	equal(t, result(gpuimg.OCR(background, page(), nil)).Text, pageText)
}

func TestFirstUseOfAGPUIsLoggedAndSavedInTheCache(t *testing.T) {
	onEveryDevice(t, func(t *testing.T, device string) {
		if device == "cpu" {
			t.Skip("the CPU needs no check")
		}
		folder, heard := t.TempDir(), ""
		shared := must(gpuimg.NewContext(&gpuimg.ContextOptions{Device: device, CacheDir: folder,
			Log: func(_ gpuimg.LogLevel, message string) {
				heard += message
				panic("ours")
			}}))
		defer shared.Close()
		result(gpuimg.Canny(background, noisyGray(8, 8), &gpuimg.CannyOptions{Context: shared}))
		equal(t, []bool{strings.Contains(heard, device), len(must(os.ReadDir(folder))) > 0}, []bool{true, true})
	})
}

func TestTuningTakesADeviceAndCanBeCancelled(t *testing.T) {
	fails(t, errorOf(gpuimg.Tune(background, &gpuimg.TuneOptions{Device: "cuda:99"})), gpuimg.ErrNoDevice, "cuda")
	ctx, cancel := context.WithCancel(background)
	defer cancel()
	options := &gpuimg.TuneOptions{Device: "cpu", Progress: func(_, _ int64) { cancel() }}
	fails(t, errorOf(gpuimg.Tune(ctx, options)), gpuimg.ErrCancelled, "canceled")
}
