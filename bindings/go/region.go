package gpuimg

// #include "bridge.h"
import "C"

import "image"

// A Role is what a Region is for.
type Role int

const (
	RoleNone      Role = C.GPUIMG_ROLE_NONE // of a page
	RoleParagraph Role = C.GPUIMG_ROLE_PARAGRAPH
	RoleHeading   Role = C.GPUIMG_ROLE_HEADING
	RoleListItem  Role = C.GPUIMG_ROLE_LIST_ITEM
	RoleTable     Role = C.GPUIMG_ROLE_TABLE
	RoleCaption   Role = C.GPUIMG_ROLE_CAPTION
	RoleHeader    Role = C.GPUIMG_ROLE_HEADER // a running header or page number above the page's text
	RoleFooter    Role = C.GPUIMG_ROLE_FOOTER
	RolePicture   Role = C.GPUIMG_ROLE_PICTURE
)

// A TextDirection is the way that a line is read.
type TextDirection int

const (
	LeftToRight TextDirection = C.GPUIMG_DIRECTION_LEFT_TO_RIGHT
	RightToLeft TextDirection = C.GPUIMG_DIRECTION_RIGHT_TO_LEFT
	TopToBottom TextDirection = C.GPUIMG_DIRECTION_TOP_TO_BOTTOM
)

// A Region is a part of a page that has one role. Each word is in one region.
type Region struct {
	Role       Role
	Level      int    // of a heading, from 1 to 6; of a list item, its depth from 1; else 0
	Text       string // on one line, with broken words joined; a table has a line a row, and tabs between columns
	Box        image.Rectangle
	Confidence float64
	Table      *Table // for RoleTable
}

// A Table is rows and columns of cells.
type Table struct {
	RowCount, ColumnCount int
	HeaderRowCount        int     // the first rows, which name the columns
	Cells                 []*Cell // they cover each place once, row by row
}

// A Cell is one of a Table's.
type Cell struct {
	Text                string
	Box                 image.Rectangle
	Confidence          float64
	Row, Column         int // the first that it covers, from 0
	RowSpan, ColumnSpan int
}

// Rows gives the texts, as encoding/csv takes them. A cell that spans has its text in the first place that it covers.
func (t *Table) Rows() [][]string {
	rows := make([][]string, t.RowCount)
	for i := range rows {
		rows[i] = make([]string, t.ColumnCount)
	}
	for _, cell := range t.Cells {
		rows[cell.Row][cell.Column] = cell.Text
	}
	return rows
}

// Tables lists those of all pages, in reading order.
func (d *Document) Tables() []*Table {
	var tables []*Table
	for _, page := range d.Pages {
		for _, region := range page.Regions {
			if region.Table != nil {
				tables = append(tables, region.Table)
			}
		}
	}
	return tables
}

// A copier turns the library's document into Go's. Boxes are moved to origin.
type copier struct {
	document *C.gpuimg_document
	origin   image.Point
	regions  []*Region // through the whole document
	cells    []*Cell
	byPage   map[C.int64_t][]*Region
}

func newCopier(document *C.gpuimg_document, origin image.Point) *copier {
	c := &copier{document: document, origin: origin, byPage: map[C.int64_t][]*Region{}}
	for index := C.int64_t(0); index < C.gpuimg_document_region_count(document); index++ {
		var raw C.gpuimg_region
		C.gpuimg_document_region(document, index, &raw, C.sizeof_gpuimg_region)
		region := &Region{Role(raw.role), int(raw.level), C.GoString(raw.text),
			c.box(raw.left, raw.top, raw.width, raw.height), float64(raw.confidence), nil}
		if raw.cell_count > 0 {
			region.Table = &Table{int(raw.row_count), int(raw.column_count), int(raw.header_row_count),
				c.copyCells(raw.first_cell, raw.cell_count)}
		}
		c.regions = append(c.regions, region)
		c.byPage[raw.parent] = append(c.byPage[raw.parent], region)
	}
	return c
}

func (c *copier) copyCells(first, count C.int64_t) []*Cell {
	var cells []*Cell
	for index := first; index < first+count; index++ {
		var raw C.gpuimg_cell
		C.gpuimg_document_cell(c.document, index, &raw, C.sizeof_gpuimg_cell)
		cells = append(cells, &Cell{C.GoString(raw.text), c.box(raw.left, raw.top, raw.width, raw.height),
			float64(raw.confidence), int(raw.row), int(raw.column), int(raw.row_span), int(raw.column_span)})
	}
	c.cells = append(c.cells, cells...)
	return cells
}

func (c *copier) box(left, top, width, height C.int64_t) image.Rectangle {
	return image.Rect(int(left), int(top), int(left+width), int(top+height)).Add(c.origin)
}
