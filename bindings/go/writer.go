package gpuimg

// #include "bridge.h"
import "C"

import (
	"image"
	"runtime"
	"sync"
	"unsafe"
)

// WriterOptions are the options of Create, CreateInMemory, WriteFile and Encode.
type WriterOptions struct {
	Context     *Context
	JPEGQuality int // 1 to 100; by default 95
	PageCount   int // how many pages will come, so that a format that cannot hold them is refused at once
}

// A Writer is a file that appears, whole, at Finish. Calls on it take turns.
type Writer struct {
	mutex   sync.Mutex
	handle  *C.gpuimg_writer
	opening *call  // holds the Context
	content []byte // of a finished file in memory
}

// Create starts a file in the format of the path's extension. A folder, or a path that ends with "/", gets a file
// for each page.
func Create(path string, options *WriterOptions) (*Writer, error) {
	return create(path, false, options)
}

// CreateInMemory starts a file whose content Bytes gives after Finish. The extension, such as "png", names its format.
func CreateInMemory(extension string, options *WriterOptions) (*Writer, error) {
	return create(extension, true, options)
}

func create(target string, inMemory bool, options *WriterOptions) (*Writer, error) {
	options = orDefaults(options)
	c := beginCall(options.Context)
	var raw C.gpuimg_writer_options
	C.gpuimg_writer_options_init(&raw, C.sizeof_gpuimg_writer_options)
	c.setInt(&raw.jpeg_quality, "JPEGQuality", options.JPEGQuality)
	raw.page_count = C.int64_t(options.PageCount)
	name := c.text("the file's name", target)
	var handle *C.gpuimg_writer
	_, err := c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		if inMemory {
			return C.gpuimg_writer_open_memory(c.context, name, &raw, &handle, report)
		}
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
	w, err := Create(path, options)
	if err != nil {
		return nil, err
	}
	return w.writeOnly(img)
}

// Encode gives the content that WriteFile would write to a path with this extension, such as "png".
func Encode(extension string, img image.Image, options *WriterOptions) ([]byte, *Report, error) {
	w, err := CreateInMemory(extension, options)
	if err != nil {
		return nil, nil, err
	}
	report, err := w.writeOnly(img)
	return w.Bytes(), report, err
}

// writeOnly finishes w with one image, or closes it.
func (w *Writer) writeOnly(img image.Image) (*Report, error) {
	defer w.Close()
	page, err := FromImage(img)
	if err != nil {
		return nil, err
	}
	report, err := w.Write(page)
	if err != nil {
		return report, err
	}
	return report, w.Finish()
}

// CopyMetadata comes before the first page: those to come are made from the Reader's, one for one, and keep its
// axes, spacing and other metadata. CannyFile and DenoiseFile do this themselves.
func (w *Writer) CopyMetadata(r *Reader) (*Report, error) {
	c := beginCall(nil)
	defer c.end()
	reader, writer := c.reader(r), c.writer(w)
	return c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_writer_copy_metadata(writer, reader, report)
	})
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
		status := C.gpuimg_writer_finish(handle, report)
		var count C.size_t
		first := (*byte)(C.gpuimg_writer_bytes(handle, &count))
		w.content = append([]byte(nil), unsafe.Slice(first, count)...)
		return status
	})
	return err
}

// Bytes is the content of a file in memory, once Finish has succeeded; otherwise nil.
func (w *Writer) Bytes() []byte {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.content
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

// writer locks w until the call ends.
func (c *call) writer(w *Writer) *C.gpuimg_writer {
	if w == nil {
		w = new(Writer)
	}
	for _, held := range c.writers {
		if held == w {
			c.fail(errorf(ErrArgument, "one Writer is given for two outputs; Create one for each"))
			return nil
		}
	}
	c.writers = append(c.writers, w)
	w.mutex.Lock()
	c.atEnd(w.mutex.Unlock)
	if w.handle == nil {
		c.fail(errorf(ErrArgument, "the Writer is nil or closed; make one with Create"))
	}
	return w.handle
}
