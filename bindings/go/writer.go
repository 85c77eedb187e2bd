package gpuimg

// #include "bridge.h"
import "C"

import (
	"image"
	"runtime"
	"sync"
)

// WriterOptions are the options of Create and WriteFile.
type WriterOptions struct {
	Context     *Context
	JPEGQuality int // 1 to 100; by default 95
	PageCount   int // how many pages will come, one at a time: a TIFF over 4 GB must start as BigTIFF
}

// A Writer is a file that appears, whole, at Finish. Calls on it take turns.
type Writer struct {
	mutex   sync.Mutex
	handle  *C.gpuimg_writer
	opening *call // holds the Context
}

// Create starts a file in the format of the path's extension.
func Create(path string, options *WriterOptions) (*Writer, error) {
	options = orDefaults(options)
	c := beginCall(options.Context)
	var raw C.gpuimg_writer_options
	C.gpuimg_writer_options_init(&raw, C.sizeof_gpuimg_writer_options)
	c.setInt(&raw.jpeg_quality, "JPEGQuality", options.JPEGQuality)
	raw.page_count = C.int64_t(options.PageCount)
	name := c.text("the path", path)
	var handle *C.gpuimg_writer
	_, err := c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_writer_open(c.context, name, &raw, &handle, report)
	})
	if err != nil {
		c.end()
		return nil, err
	}
	w := &Writer{handle: handle, opening: c}
	runtime.SetFinalizer(w, (*Writer).Close)
	return w, nil
}

// WriteFile writes an image in the format of the path's extension. The report warns of any conversion.
func WriteFile(path string, img image.Image, options *WriterOptions) (*Report, error) {
	page, err := FromImage(img)
	if err != nil {
		return nil, err
	}
	w, err := Create(path, options)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	report, err := w.Write(page)
	if err != nil {
		return report, err
	}
	return report, w.Finish()
}

// Write adds each slice of an Array as a page.
func (w *Writer) Write(pages Samples) (*Report, error) {
	c := beginCall(nil)
	defer c.end()
	handle := c.writer(w)
	view, data := c.lend(pages)
	return c.run(func(report *C.gpuimg_report) C.gpuimg_status { return C.bridge_write(handle, view, data, report) })
}

// Finish puts the file in its place, and closes the Writer.
func (w *Writer) Finish() error {
	c := beginCall(nil)
	defer c.end()
	handle := c.writer(w)
	_, err := c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		defer w.free()
		return C.gpuimg_writer_finish(handle, report)
	})
	return err
}

// Close frees the Writer. Before Finish, that leaves the path as it was. Its error is always nil.
func (w *Writer) Close() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.free()
	return nil
}

func (w *Writer) free() {
	if w.handle != nil {
		C.gpuimg_writer_close(w.handle)
		w.handle = nil
		w.opening.end()
	}
}

// writer holds w until the call ends.
func (c *call) writer(w *Writer) *C.gpuimg_writer {
	if w == nil {
		w = new(Writer)
	}
	w.mutex.Lock()
	c.atEnd(w.mutex.Unlock)
	if w.handle == nil {
		c.fail(errorf(ErrArgument, "the Writer is nil or closed; make one with Create"))
	}
	return w.handle
}
