package gpuimg_test

import (
	"errors"
	"image"
	"image/draw"
	"io"
	"strings"
	"testing"

	"gpuimg"
)

func page() *image.Gray { return must(gpuimg.ReadFile(pagePath, nil)).(*image.Gray) }

func TestBoxesOfASubImageCoverItsInk(t *testing.T) {
	whole := page()
	sub := whole.SubImage(whole.Rect.Inset(35))
	document := result(gpuimg.OCR(background, sub, &gpuimg.OCROptions{DPI: 300}))
	equal(t, document.Text, pageText)
	equal(t, document.Pages[0].Box, sub.Bounds())
	equal(t, len(document.Pages[0].Elements(gpuimg.LevelLine)), 2)
	var words []string
	for _, word := range document.Elements(gpuimg.LevelWord) {
		words = append(words, word.Text)
		equal(t, word.Confidence > 50, true)
		draw.Draw(whole, word.Box, image.White, image.Point{}, draw.Src)
	}
	equal(t, words, strings.Fields(pageText))
	equal(t, strings.Trim(string(whole.Pix), "\xff"), "")
}

func TestChosenPagesArriveInOrderAndNeedNotBeKept(t *testing.T) {
	samples := must(gpuimg.FromImage(page()))
	var numbers []int
	options := &gpuimg.OCROptions{Pages: "1,3", DiscardPages: true, OnPage: func(page *gpuimg.Element) error {
		equal(t, page.Text, pageText)
		numbers = append(numbers, page.Page)
		return nil
	}}
	equal(t, result(gpuimg.OCRSamples(background, []gpuimg.Samples{samples, samples, samples}, options)), &gpuimg.Document{})
	equal(t, numbers, []int{0, 2})
}

func TestErrorOfOnPageCancelsAndIsWrapped(t *testing.T) {
	err := callError(gpuimg.OCR(background, page(), &gpuimg.OCROptions{OnPage: func(*gpuimg.Element) error { return io.EOF }}))
	fails(t, err, gpuimg.ErrCancelled, "EOF")
	equal(t, errors.Is(err, io.EOF), true)
}

func TestFailedPageLeavesTheOthers(t *testing.T) {
	reader := must(gpuimg.Open([]string{"absent.png", pagePath}, nil))
	defer reader.Close()
	document, report, err := gpuimg.OCRFile(background, reader, nil)
	fails(t, err, gpuimg.ErrPartial, "")
	equal(t, report.FailedPages, []gpuimg.FailedPage{{Page: 0, Message: document.Pages[0].Failure}})
	equal(t, []string{document.Pages[1].Text, document.Pages[1].Source}, []string{pageText, pagePath})
}

func TestOCROptionsReachTheLibrary(t *testing.T) {
	withoutQ := &gpuimg.OCROptions{Engine: gpuimg.EngineTesseract, Variables: map[string]string{"tessedit_char_blacklist": "q"}}
	if text := result(gpuimg.OCR(background, page(), withoutQ)).Text; strings.Contains(text, "q") || !strings.Contains(text, "brown") {
		t.Errorf("read %q", text)
	}
	with := func(options gpuimg.OCROptions) error { return callError(gpuimg.OCR(background, page(), &options)) }
	fails(t, with(gpuimg.OCROptions{Language: "absent"}), gpuimg.ErrModel, "absent")
	fails(t, with(gpuimg.OCROptions{TessdataDir: t.TempDir()}), gpuimg.ErrModel, t.Name())
	fails(t, with(gpuimg.OCROptions{PageMode: 2}), gpuimg.ErrArgument, "page mode")
	fails(t, with(gpuimg.OCROptions{DPI: 5}), gpuimg.ErrArgument, "dpi")
	fails(t, with(gpuimg.OCROptions{DiscardPages: true}), gpuimg.ErrArgument, "OnPage")
	fails(t, callError(gpuimg.OCRSamples(background, nil, nil)), gpuimg.ErrArgument, "at least one page")
}
