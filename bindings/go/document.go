package gpuimg

// #include "bridge.h"
import "C"

import (
	"image"
	"runtime"
)

// A Level is what an Element is.
type Level int

const (
	LevelPage      Level = C.GPUIMG_LEVEL_PAGE
	LevelBlock     Level = C.GPUIMG_LEVEL_BLOCK
	LevelParagraph Level = C.GPUIMG_LEVEL_PARAGRAPH
	LevelLine      Level = C.GPUIMG_LEVEL_LINE
	LevelWord      Level = C.GPUIMG_LEVEL_WORD
)

// A Document is the pages that OCR read.
type Document struct {
	Text  string // all of it, with a form feed between pages
	Pages []*Element

	original *originalDocument // nil if no pages were kept
}

// An originalDocument is the library's document, kept for Format. The garbage collector frees it.
type originalDocument struct {
	handle *C.gpuimg_document
}

// Format gives what was read, in any format but the PDFs and the preview. Its boxes count from the top left pixel,
// whatever the image's bounds.
func (d *Document) Format(format Format) (string, error) { return d.layOut(format, nil) }

// FormatPage is the same for Pages[index] alone. PAGE XML holds no more.
func (d *Document) FormatPage(index int, format Format) (string, error) {
	return d.layOut(format, &index)
}

func (d *Document) layOut(format Format, page *int) (string, error) {
	original := d.original
	if original == nil {
		return "", errorf(ErrArgument, "the Document kept no pages; have OCR write the format as an Output")
	}
	defer runtime.KeepAlive(original)
	var text *C.char
	_, err := new(call).run(func(report *C.gpuimg_report) C.gpuimg_status {
		if page != nil {
			return C.gpuimg_document_format_page(original.handle, C.int64_t(*page), C.int32_t(format), &text, report)
		}
		return C.gpuimg_document_format(original.handle, C.int32_t(format), &text, report)
	})
	return C.GoString(text), err
}

// An Element is a page, block, paragraph, line or word.
type Element struct {
	Level      Level
	Text       string // only a page's ends with a newline
	Box        image.Rectangle
	Confidence float64    // 0 to 100; above a word, the mean of the words
	Page       int        // the place of its page in the call's input, from 0
	XDPI, YDPI float64    // of its page; 0 when unknown
	Shape      *LineShape // for a line
	Source     string     // for a page, the file that it came from
	Failure    string     // for a page, why it failed and is empty
	Children   []*Element // the level below, in reading order

	Regions   []*Region     // for a page, its parts by their roles, in reading order
	Region    *Region       // below a page, the one that holds most of its words
	Role      Role          // that region's
	Cell      *Cell         // for a word in a table
	Direction TextDirection // that of most of its words' lines
	Language  string        // for a word, such as "eng"
}

// A LineShape is a line's baseline and letter heights. The baseline runs from left to right on the upright page, so
// it shows how the page is turned and skewed.
type LineShape struct {
	StartX, StartY, EndX, EndY float64
	XHeight                    float64
	Ascent, Descent            float64 // above the x-height, and below the baseline
}

// Elements lists the elements of a level, in reading order.
func (d *Document) Elements(level Level) []*Element { return appendLevel(nil, d.Pages, level) }

// Elements lists the elements of a level within this one, in reading order.
func (e *Element) Elements(level Level) []*Element { return appendLevel(nil, []*Element{e}, level) }

func appendLevel(found, elements []*Element, level Level) []*Element {
	for _, element := range elements {
		if element.Level == level {
			found = append(found, element)
		} else {
			found = appendLevel(found, element.Children, level)
		}
	}
	return found
}

func copyDocument(raw *C.gpuimg_document, origin image.Point) *Document {
	count := C.gpuimg_document_count(raw, C.GPUIMG_LEVEL_PAGE)
	return &Document{Text: C.GoString(C.gpuimg_document_text(raw)), Pages: newCopier(raw, origin).elements(LevelPage, 0, count)}
}

func adoptDocument(raw *C.gpuimg_document, origin image.Point) *Document {
	document := copyDocument(raw, origin)
	document.original = &originalDocument{raw}
	runtime.SetFinalizer(document.original, func(o *originalDocument) { C.gpuimg_document_destroy(o.handle) })
	return document
}

func (c *copier) elements(level Level, first, count C.int64_t) []*Element {
	var elements []*Element
	for index := first; index < first+count; index++ {
		var raw C.gpuimg_element
		C.gpuimg_document_element(c.document, C.int32_t(level), index, &raw, C.sizeof_gpuimg_element)
		element := &Element{
			Level:      level,
			Text:       C.GoString(raw.text),
			Box:        c.box(raw.left, raw.top, raw.width, raw.height),
			Confidence: float64(raw.confidence),
			Page:       int(raw.page),
			XDPI:       float64(raw.x_dpi),
			YDPI:       float64(raw.y_dpi),
			Children:   c.elements(level+1, raw.first_child, raw.child_count),
			Role:       Role(raw.role),
			Direction:  TextDirection(raw.direction),
			Language:   C.GoString(raw.language),
		}
		if level == LevelLine {
			x, y := float64(c.origin.X), float64(c.origin.Y)
			element.Shape = &LineShape{x + float64(raw.start_x), y + float64(raw.start_y), x + float64(raw.end_x),
				y + float64(raw.end_y), float64(raw.x_height), float64(raw.ascent), float64(raw.descent)}
		}
		if level == LevelPage {
			element.Source, element.Failure = C.GoString(raw.source), C.GoString(raw.error)
			element.Regions = c.byPage[index]
		} else {
			element.Region = c.regions[raw.region]
		}
		if raw.cell >= 0 {
			element.Cell = c.cells[raw.cell]
		}
		elements = append(elements, element)
	}
	return elements
}
