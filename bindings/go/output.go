package gpuimg

// #include "bridge.h"
import "C"

import (
	"io"
	"unsafe"
)

// A Format is a kind of Output. The first four are laid out as Tesseract's.
type Format int32

const (
	FormatText        Format = C.GPUIMG_OUTPUT_TEXT
	FormatHOCR        Format = C.GPUIMG_OUTPUT_HOCR
	FormatTSV         Format = C.GPUIMG_OUTPUT_TSV
	FormatALTO        Format = C.GPUIMG_OUTPUT_ALTO
	FormatPDF         Format = C.GPUIMG_OUTPUT_PDF           // the pages as they came, with invisible text on the words
	FormatTextOnlyPDF Format = C.GPUIMG_OUTPUT_TEXT_ONLY_PDF // the invisible text alone
	FormatPreview     Format = C.GPUIMG_OUTPUT_PREVIEW       // an image file, with lines, roles and cells drawn
	FormatMarkdown    Format = C.GPUIMG_OUTPUT_MARKDOWN      // headings, paragraphs, lists and tables
	FormatJSON        Format = C.GPUIMG_OUTPUT_JSON          // the whole document, with boxes and confidences
	FormatPageXML     Format = C.GPUIMG_OUTPUT_PAGE_XML      // holds one page; a Path gets a number for each of several
)

// An Output is something for OCR to write while it reads. Give either Path or Writer.
type Output struct {
	Format    Format
	Path      string    // a file that appears whole, or not at all
	Writer    io.Writer // is called on any goroutine. An error cancels the call, whose error wraps it.
	FirstPage int       // it takes the pages of the call's input from this one on, counting from 0
	PageCount int       // by default all of those
}

// outputs converts Outputs to C structs. watch is the call's user_data.
func (c *call) outputs(outputs []Output, watch unsafe.Pointer) (*C.gpuimg_ocr_output, C.size_t) {
	first := allocate[C.gpuimg_ocr_output](c, len(outputs))
	for i, output := range outputs {
		raw := &unsafe.Slice(first, len(outputs))[i]
		path := c.textOrNull("an Output's Path", output.Path)
		C.gpuimg_ocr_output_init(raw, C.sizeof_gpuimg_ocr_output, C.int32_t(output.Format), path)
		raw.first_page, raw.page_count = C.int64_t(output.FirstPage), C.int64_t(output.PageCount)
		if output.Writer != nil {
			sink := allocate[C.bridge_sink](c, 1)
			sink.watch, sink.index = (*C.bridge_watch)(watch), C.size_t(len(c.watcher.writers))
			c.watcher.writers = append(c.watcher.writers, output.Writer)
			raw.write, raw.user_data = C.gpuimg_write_callback(C.bridge_bytes), unsafe.Pointer(sink)
		}
	}
	return first, C.size_t(len(outputs))
}
