package gpuimg_test

import (
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gpuimg"
)

func written(t *testing.T, write func(*gpuimg.Writer) (*gpuimg.Report, error)) *gpuimg.Reader {
	path := filepath.Join(t.TempDir(), "pages.tif")
	writer := must(gpuimg.Create(path, nil))
	must(write(writer))
	equal(t, writer.Finish(), nil)
	reader := must(gpuimg.Open([]string{path}, nil))
	t.Cleanup(func() { reader.Close() })
	equal(t, []string{reader.Path(0), reader.Path(reader.PageCount())}, []string{path, ""})
	return reader
}

func roundTrip[T gpuimg.Sample](t *testing.T) {
	array := must(gpuimg.NewArray[T](gpuimg.Layout{Width: 5, Height: 3, Channels: 4, Alpha: true, XDPI: 300, YDPI: 150}))
	for i, sample := range noise(len(array.Pix)) {
		array.Pix[i] = T(sample)
	}
	equal(t, must(written(t, func(w *gpuimg.Writer) (*gpuimg.Report, error) { return w.Write(array) }).Read(0)), array)
}

func TestEveryTypeComesBackWithAlphaAndResolution(t *testing.T) {
	for _, test := range []func(*testing.T){
		roundTrip[uint8], roundTrip[int8], roundTrip[uint16], roundTrip[int16],
		roundTrip[uint32], roundTrip[int32], roundTrip[float32], roundTrip[float64],
	} {
		test(t)
	}
}

func TestGoDecodesWhatTheLibraryWritesAsTheLibraryDoes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "image.png")
	for _, img := range noisyImages() {
		must(gpuimg.WriteFile(path, img, nil))
		file := must(os.Open(path))
		decoded := must(png.Decode(file))
		file.Close()
		equal(t, decoded, must(gpuimg.ToImage(must(gpuimg.FromImage(img)), 0)))
		equal(t, must(gpuimg.ReadFile(path, nil)), decoded)
	}
	_, isGray := must(gpuimg.ReadFile(path, &gpuimg.ReaderOptions{Gray: true})).(*image.Gray)
	equal(t, isGray, true)
}

func TestFileCallsEqualTheCallsInMemory(t *testing.T) {
	stack, want := noisyStack(32, 24, 3), noisyStack(32, 24, 3)
	source := written(t, func(w *gpuimg.Writer) (*gpuimg.Report, error) { return w.Write(stack) })
	lastPage := func(reader *gpuimg.Reader) image.Image { return must(gpuimg.ToImage(must(reader.Read(2)), 0)) }

	var points [][]gpuimg.EdgePoint
	canny := &gpuimg.CannyOptions{Sigma: 1, Mask: noisyStack(32, 24, 1), OnPoints: func(_ int, ofFrame []gpuimg.EdgePoint) error {
		points = append(points, ofFrame)
		return nil
	}}
	copy(canny.Mask.(*gpuimg.Array[uint8]).Pix, make([]uint8, 32*12))
	edges := written(t, func(w *gpuimg.Writer) (*gpuimg.Report, error) { return gpuimg.CannyFile(background, w, source, canny) })
	must(gpuimg.CannyInto(background, want, stack, canny))
	equal(t, lastPage(edges), must(gpuimg.ToImage(want, 2)))
	equal(t, len(points[0]) > 0, true)
	equal(t, points[:3], points[3:])

	denoise := &gpuimg.DenoiseOptions{Filters: vertical, Device: "cpu"}
	clean := written(t, func(w *gpuimg.Writer) (*gpuimg.Report, error) {
		return gpuimg.DenoiseFile(background, w, source, denoise)
	})
	must(gpuimg.DenoiseInto(background, want, stack, denoise))
	equal(t, lastPage(clean), must(gpuimg.ToImage(want, 2)))

	fails(t, errorOf(gpuimg.ReadFile(source.Path(0), nil)), gpuimg.ErrUnsupported, "3 pages")
}

func TestFoldersAndListsStandForTheirFiles(t *testing.T) {
	folder, list := t.TempDir(), filepath.Join(t.TempDir(), "list.txt")
	writer := must(gpuimg.Create(folder, nil))
	must(writer.Write(noisyStack(4, 4, 3)))
	equal(t, writer.Finish(), nil)
	files, reader := must(gpuimg.ListFiles([]string{folder}, nil)), must(gpuimg.Open([]string{folder}, nil))
	defer reader.Close()
	equal(t, files, []string{reader.Path(0), reader.Path(1), reader.Path(2)})
	equal(t, []int{reader.Source(2), reader.Source(3)}, []int{0, -1})
	equal(t, os.WriteFile(list, []byte(files[2]), 0o600), nil)
	equal(t, must(gpuimg.ReadFile(list, &gpuimg.ReaderOptions{FollowLists: true})), must(gpuimg.ReadFile(files[2], nil)))
	fails(t, errorOf(gpuimg.ReadFile(list, nil)), gpuimg.ErrFormat, "list.txt")
}

func TestAStacksAxesAndSpacingAreReadAndCanBeKept(t *testing.T) {
	reader := must(gpuimg.Open([]string{stackPath}, nil))
	defer reader.Close()
	stack := reader.Stack()
	equal(t, []int{stack.Channels, stack.Slices, stack.Frames, stack.Page(1, 2, 3)}, []int{2, 3, 4, 23})
	equal(t, []any{stack.Spacing, stack.InMicrometres}, []any{gpuimg.Spacing{X: 0.25, Y: 0.5, Z: 2}, true})
	kept := written(t, func(w *gpuimg.Writer) (*gpuimg.Report, error) {
		must(w.CopyMetadata(reader))
		return w.Write(noisyStack(3, 2, 24))
	})
	equal(t, kept.Stack(), stack)
}

func TestFileBeyondALimitIsRefused(t *testing.T) {
	for path, limits := range map[string]*gpuimg.ContextOptions{pagePath: {PixelLimit: 99}, stackPath: {PageLimit: 23}} {
		context := must(gpuimg.NewContext(limits))
		fails(t, errorOf(gpuimg.ReadFile(path, &gpuimg.ReaderOptions{Context: context})), gpuimg.ErrLimit, "limit")
		context.Close()
	}
	fails(t, errorOf(gpuimg.NewContext(&gpuimg.ContextOptions{NestingLimit: -1})), gpuimg.ErrArgument, "nesting")
	fails(t, errorOf(gpuimg.NewContext(&gpuimg.ContextOptions{ChildTimeLimit: -time.Second})), gpuimg.ErrArgument, "time")
}

func TestClosedFilesLeaveNothingAndRefuseUse(t *testing.T) {
	folder := t.TempDir()
	writer, reader := must(gpuimg.Create(filepath.Join(folder, "a.tif"), nil)), must(gpuimg.Open([]string{pagePath}, nil))
	must(writer.Write(noisyStack(4, 4, 1)))
	writer.Close()
	equal(t, len(must(os.ReadDir(folder))), 0)
	fails(t, writer.Finish(), gpuimg.ErrArgument, "closed")
	fails(t, errorOf(gpuimg.CannyFile(background, nil, reader, nil)), gpuimg.ErrArgument, "Writer is nil")
	reader.Close()
	reader.Close()
	fails(t, errorOf(reader.Read(0)), gpuimg.ErrArgument, "closed")
}

func TestLossesAreWarningsAndBadFilesAreErrors(t *testing.T) {
	path, deep := filepath.Join(t.TempDir(), "a.jpg"), image.NewGray16(image.Rect(0, 0, 4, 4))
	fails(t, errorOf(gpuimg.ReadFile(path, nil)), gpuimg.ErrFile, "a.jpg")
	equal(t, len(must(gpuimg.WriteFile(path, deep, nil)).Warnings), 1)
	equal(t, os.WriteFile(path, []byte("this is not an image"), 0o600), nil)
	fails(t, errorOf(gpuimg.ReadFile(path, nil)), gpuimg.ErrFormat, "a.jpg")
	fails(t, errorOf(gpuimg.WriteFile(path, deep, &gpuimg.WriterOptions{JPEGQuality: 101})), gpuimg.ErrArgument, "101")
	fails(t, errorOf(gpuimg.Create(path, &gpuimg.WriterOptions{PageCount: -1})), gpuimg.ErrArgument, "-1")
}

func TestMemoryHoldsWhatAFileWould(t *testing.T) {
	path, img := filepath.Join(t.TempDir(), "image.png"), noisyGray(9, 7)
	must(gpuimg.WriteFile(path, img, nil))
	content := result(gpuimg.Encode("png", img, nil))
	equal(t, content, must(os.ReadFile(path)))
	equal(t, must(gpuimg.Decode(content, nil)), img)

	reader := must(gpuimg.OpenBytes(must(os.ReadFile(stackPath)), "", nil))
	writer := must(gpuimg.CreateInMemory("tif", nil))
	must(gpuimg.CannyFile(background, writer, reader, nil))
	equal(t, writer.Bytes() == nil, true)
	equal(t, writer.Finish(), nil)
	equal(t, must(gpuimg.OpenBytes(writer.Bytes(), "", nil)).Stack(), reader.Stack())
	fails(t, errorOf(gpuimg.Decode(writer.Bytes(), nil)), gpuimg.ErrUnsupported, "24 pages")
	fails(t, callError(gpuimg.Encode("doc", img, nil)), gpuimg.ErrArgument, "doc")
}

func TestContentIsNeverAList(t *testing.T) {
	options := &gpuimg.ReaderOptions{FollowLists: true}
	fails(t, errorOf(gpuimg.OpenBytes([]byte(pagePath), "upload", options)), gpuimg.ErrFormat, "upload")
	fails(t, errorOf(gpuimg.OpenBytes(nil, "nothing", options)), gpuimg.ErrFormat, "nothing")
}
