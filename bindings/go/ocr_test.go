package gpuimg_test

import (
	"errors"
	"image"
	"image/draw"
	"io"
	"math"
	"path/filepath"
	"runtime"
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
	line := document.Elements(gpuimg.LevelLine)[0]
	equal(t, []float64{line.XDPI, line.YDPI}, []float64{300, 300})
	equal(t, math.Abs(line.Shape.EndX-float64(line.Box.Max.X)) < 10, true)
	equal(t, line.Shape.StartY > float64(line.Box.Min.Y)+line.Shape.XHeight && line.Shape.XHeight > line.Shape.Descent, true)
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
	var heard []gpuimg.FailedPage
	document, report, err := gpuimg.OCRFile(background, reader, &gpuimg.OCROptions{OnFailure: func(failed gpuimg.FailedPage) error {
		heard = append(heard, failed)
		return nil
	}})
	fails(t, err, gpuimg.ErrPartial, "")
	equal(t, heard, report.FailedPages)
	equal(t, report.FailedPages, []gpuimg.FailedPage{{Page: 0, Message: document.Pages[0].Failure}})
	equal(t, []string{document.Pages[1].Text, document.Pages[1].Source}, []string{pageText, pagePath})
}

func TestOutputsGoToFilesAndWriters(t *testing.T) {
	var text, hocr strings.Builder
	samples, path := must(gpuimg.FromImage(page())), filepath.Join(t.TempDir(), "a.pdf")
	result(gpuimg.OCRSamples(background, []gpuimg.Samples{samples, samples}, &gpuimg.OCROptions{DiscardPages: true, Outputs: []gpuimg.Output{
		{Format: gpuimg.FormatPDF, Path: path},
		{Format: gpuimg.FormatText, Writer: &text, FirstPage: 1, PageCount: 1},
		{Format: gpuimg.FormatHOCR, Writer: &hocr},
	}}))
	equal(t, strings.Fields(text.String()), strings.Fields(pageText))
	equal(t, strings.Count(hocr.String(), ">quick<"), 2)
	pdf := must(gpuimg.Open([]string{path}, nil))
	defer pdf.Close()
	equal(t, pdf.PageCount(), 2)

	_, closed := io.Pipe()
	closed.Close()
	err := callError(gpuimg.OCR(background, page(), &gpuimg.OCROptions{Outputs: []gpuimg.Output{{Writer: closed}}}))
	equal(t, errors.Is(err, io.ErrClosedPipe), true)
}

func TestKeptDocumentIsLaidOutAsAnOutputIs(t *testing.T) {
	var tsv strings.Builder
	options := &gpuimg.OCROptions{Outputs: []gpuimg.Output{{Format: gpuimg.FormatTSV, Writer: &tsv}}}
	copied := *result(gpuimg.OCR(background, page(), options))
	runtime.GC()
	equal(t, must(copied.Format(gpuimg.FormatTSV)), tsv.String())
	fails(t, errorOf(copied.Format(gpuimg.FormatPDF)), gpuimg.ErrArgument, "format")
	fails(t, errorOf(new(gpuimg.Document).Format(gpuimg.FormatTSV)), gpuimg.ErrArgument, "Output")
}

func TestLanguagesAreListed(t *testing.T) {
	equal(t, strings.Contains(strings.Join(result(gpuimg.Languages(nil)), " "), "eng"), true)
	equal(t, len(result(gpuimg.Languages(&gpuimg.OCROptions{TessdataDir: t.TempDir()}))), 0)
}

func TestOCROptionsReachTheLibrary(t *testing.T) {
	withoutQ := &gpuimg.OCROptions{Engine: gpuimg.EngineTesseract, Variables: map[string]string{"tessedit_char_blacklist": "q"}}
	if text := result(gpuimg.OCR(background, page(), withoutQ)).Text; strings.Contains(text, "q") || !strings.Contains(text, "brown") {
		t.Errorf("read %q", text)
	}
	if _, report, err := gpuimg.OCR(background, page(), &gpuimg.OCROptions{StockModel: true}); err != nil || report.Text("model") != "eng" {
		t.Errorf("the stock model gave %v, %v", report, err)
	}
	with := func(options gpuimg.OCROptions) error { return callError(gpuimg.OCR(background, page(), &options)) }
	fails(t, with(gpuimg.OCROptions{Language: "absent"}), gpuimg.ErrModel, "absent")
	fails(t, with(gpuimg.OCROptions{TessdataDir: t.TempDir()}), gpuimg.ErrModel, t.Name())
	fails(t, with(gpuimg.OCROptions{PageMode: 2}), gpuimg.ErrArgument, "page mode")
	fails(t, with(gpuimg.OCROptions{DPI: -5}), gpuimg.ErrArgument, "dpi")
	fails(t, with(gpuimg.OCROptions{DiscardPages: true}), gpuimg.ErrArgument, "OnPage")
	fails(t, callError(gpuimg.OCRSamples(background, nil, nil)), gpuimg.ErrArgument, "at least one page")
}

func TestTablesHaveRowsAndWordsKnowTheirCells(t *testing.T) {
	whole := must(gpuimg.ReadFile(filepath.Join(filepath.Dir(pagePath), "table.png"), nil)).(*image.Gray)
	document := result(gpuimg.OCR(background, whole.SubImage(whole.Rect.Inset(20)), nil))
	regions := document.Pages[0].Regions
	equal(t, []gpuimg.Role{regions[0].Role, regions[1].Role}, []gpuimg.Role{gpuimg.RoleHeading, gpuimg.RoleTable})
	equal(t, document.Tables()[0].Rows()[2], []string{"Pears", "", "4.25"})
	words := document.Elements(gpuimg.LevelWord)
	last := words[len(words)-1]
	equal(t, []any{last.Region, last.Cell.Text, last.Language}, []any{regions[1], last.Text, "eng"})
	equal(t, last.Box.In(last.Cell.Box) && last.Direction == gpuimg.LeftToRight, true)
	equal(t, strings.HasPrefix(must(document.Format(gpuimg.FormatMarkdown)), "# Harvest report"), true)
	equal(t, strings.Contains(must(document.FormatPage(0, gpuimg.FormatPageXML)), "<TableRegion"), true)
	fails(t, errorOf(document.FormatPage(1, gpuimg.FormatJSON)), gpuimg.ErrArgument, "pages are 0 to 0")
}
