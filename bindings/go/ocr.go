package gpuimg

// #include "bridge.h"
import "C"

import (
	"context"
	"image"
	"sort"
	"strings"
)

// An Engine recognises text.
type Engine int32

const (
	EngineAuto      Engine = C.GPUIMG_ENGINE_AUTO
	EngineTesseract Engine = C.GPUIMG_ENGINE_TESSERACT
	EngineFast      Engine = C.GPUIMG_ENGINE_FAST
)

// OCROptions are the options of OCR, OCRSamples and OCRFile.
type OCROptions struct {
	Context  *Context
	Device   string // as in CannyOptions
	Progress ProgressFunc

	Language    string            // as Tesseract's -l; by default "eng"
	TessdataDir string            // by default TESSDATA_PREFIX, or else Tesseract's own folder
	Pages       string            // such as "1-5,8,11-", counting from 1; by default all
	Variables   map[string]string // as Tesseract's -c
	Engine      Engine
	PageMode    int     // as Tesseract's --psm; by default 3
	DPI         float64 // overrides the pages' own resolution, which an image.Image does not have
	StockModel  bool    // reads with the language's own network, not gpuimg's tuned one
	Redo        bool    // replaces the invisible text that an earlier OCR left in a PDF

	// OnFailure hears of each page that fails, at once. It runs and cancels as OnPage does.
	OnFailure func(FailedPage) error

	// OnPage receives each page in order, on any goroutine. An error cancels the call, whose error wraps it.
	OnPage       func(page *Element) error
	Outputs      []Output
	DiscardPages bool // pages go only to OnPage and the Outputs, and the Document is empty
}

// OCR reads the text of an image. Boxes are in the image's own coordinates.
func OCR(ctx context.Context, img image.Image, options *OCROptions) (*Document, *Report, error) {
	page, err := FromImage(img)
	if err != nil {
		return nil, nil, err
	}
	return readSamples(ctx, []Samples{page}, img.Bounds().Min, options)
}

// OCRSamples reads grey or RGB Arrays as one document; each slice is a page. With ErrPartial it gives the
// Document too. One Array is used in place, but several are copied.
func OCRSamples(ctx context.Context, pages []Samples, options *OCROptions) (*Document, *Report, error) {
	return readSamples(ctx, pages, image.Point{}, options)
}

// OCRFile reads the pages of files, holding only a few in memory. With ErrPartial it gives the Document too.
func OCRFile(ctx context.Context, src *Reader, options *OCROptions) (*Document, *Report, error) {
	c := options.begin(ctx, image.Point{})
	defer c.end()
	reader := c.reader(src)
	return c.read(func(document **C.gpuimg_document, report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_ocr_file(c.context, reader, c.options, document, report)
	})
}

// Languages gives the names that Language takes. Of the options it uses Context and TessdataDir. The report's
// "tessdata_dir" tells where they are.
func Languages(options *OCROptions) ([]string, *Report, error) {
	options = orDefaults(options)
	c := beginCall(options.Context)
	defer c.end()
	folder := c.textOrNull("TessdataDir", options.TessdataDir)
	report, err := c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_ocr_languages(c.context, folder, report)
	})
	if err != nil || report.Text("languages") == "" {
		return nil, report, err
	}
	return strings.Split(report.Text("languages"), "+"), report, nil
}

func readSamples(ctx context.Context, pages []Samples, origin image.Point, options *OCROptions) (*Document, *Report, error) {
	c := options.begin(ctx, origin)
	defer c.end()
	if len(pages) == 1 {
		view, data := c.lend(pages[0])
		return c.read(func(document **C.gpuimg_document, report *C.gpuimg_report) C.gpuimg_status {
			return C.bridge_ocr_image(c.context, view, data, c.options, document, report)
		})
	}
	views := c.copies(pages...)
	return c.read(func(document **C.gpuimg_document, report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_ocr(c.context, views, C.size_t(len(pages)), c.options, document, report)
	})
}

type ocrCall struct {
	*call
	options  *C.gpuimg_ocr_options
	origin   image.Point
	discards bool
}

func (o *OCROptions) begin(ctx context.Context, origin image.Point) ocrCall {
	o = orDefaults(o)
	c := beginCall(o.Context)
	raw := allocate[C.gpuimg_ocr_options](c, 1)
	C.gpuimg_ocr_options_init(raw, C.sizeof_gpuimg_ocr_options)
	raw.device = c.textOrNull("Device", o.Device)
	raw.progress, raw.user_data = c.watch(ctx, o.Progress)
	raw.language = c.textOrNull("Language", o.Language)
	raw.tessdata_dir = c.textOrNull("TessdataDir", o.TessdataDir)
	raw.pages = c.textOrNull("Pages", o.Pages)
	raw.variables, raw.variable_count = c.texts("a variable", assignments(o.Variables))
	raw.engine, raw.dpi, raw.redo = C.int32_t(o.Engine), C.double(o.DPI), flag(o.Redo)
	raw.stock_model = flag(o.StockModel)
	c.setInt(&raw.page_mode, "PageMode", o.PageMode)
	raw.outputs, raw.output_count = c.outputs(o.Outputs, raw.user_data)
	if o.OnFailure != nil {
		raw.on_failure, c.watcher.onFailure = C.gpuimg_failure_callback(C.bridge_failure), o.OnFailure
	}
	if onPage := o.OnPage; onPage != nil {
		raw.on_page = C.gpuimg_page_callback(C.bridge_page)
		c.watcher.onPage = func(page *C.gpuimg_document) error { return onPage(copyDocument(page, origin).Pages[0]) }
	} else if o.DiscardPages && len(o.Outputs) == 0 {
		c.fail(errorf(ErrArgument, "DiscardPages is set, so the text would be lost; set OnPage or Outputs"))
	}
	return ocrCall{c, raw, origin, o.DiscardPages}
}

// assignments are sorted, since the library keeps its engines by their settings.
func assignments(variables map[string]string) (list []string) {
	for name, value := range variables {
		list = append(list, name+"="+value)
	}
	sort.Strings(list)
	return list
}

func (c ocrCall) read(function func(**C.gpuimg_document, *C.gpuimg_report) C.gpuimg_status) (*Document, *Report, error) {
	var raw *C.gpuimg_document
	defer func() { C.gpuimg_document_destroy(raw) }() // null, unless a callback's panic is passing
	receiver := &raw
	if c.discards {
		receiver = nil
	}
	report, err := c.run(func(report *C.gpuimg_report) C.gpuimg_status { return function(receiver, report) })
	switch {
	case raw != nil:
		document := adoptDocument(raw, c.origin)
		raw = nil
		return document, report, err
	case err == nil || err.(*Error).Status == ErrPartial:
		return new(Document), report, err
	}
	return nil, report, err
}
