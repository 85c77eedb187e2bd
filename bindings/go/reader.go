package gpuimg

// #include "bridge.h"
import "C"

import (
	"image"
	"runtime"
	"sync"
	"unsafe"
)

// ReaderOptions are the options of Open, OpenBytes, ReadFile, Decode and ListFiles.
type ReaderOptions struct {
	Context *Context
	Gray    bool // deliver one channel: colour becomes luma, and alpha is dropped

	// FollowLists makes a text file stand for the files that it names, which may be any that the program can read.
	FollowLists bool
}

func (o *ReaderOptions) begin() (*call, *C.gpuimg_reader_options) {
	o = orDefaults(o)
	raw := new(C.gpuimg_reader_options)
	C.gpuimg_reader_options_init(raw, C.sizeof_gpuimg_reader_options)
	raw.grey, raw.follow_lists = flag(o.Gray), flag(o.FollowLists)
	return beginCall(o.Context), raw
}

// A Reader is the pages of one or more files, as one sequence. Calls on it take turns.
type Reader struct {
	mutex   sync.Mutex
	handle  *C.gpuimg_reader
	opening *call    // holds the Context
	paths   []string // of each page
	sources []int
	stack   Stack
}

// Open opens files, whose formats are told by their content. A folder stands for its images, in natural order.
// Among several files, one that cannot be opened counts as one page, whose reading fails.
func Open(paths []string, options *ReaderOptions) (*Reader, error) {
	c, raw := options.begin()
	names, count := c.texts("a path", paths)
	return c.openReader(func(handle **C.gpuimg_reader, report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_reader_open(c.context, names, count, raw, handle, report)
	})
}

// OpenBytes opens a copy of one file's content, which is never taken for a list. The name stands for it in
// messages, and may be empty.
func OpenBytes(content []byte, name string, options *ReaderOptions) (*Reader, error) {
	c, raw := options.begin()
	label := c.textOrNull("the name", name)
	var first *C.char
	if len(content) > 0 {
		first = (*C.char)(unsafe.Pointer(&content[0]))
	}
	return c.openReader(func(handle **C.gpuimg_reader, report *C.gpuimg_report) C.gpuimg_status {
		return C.bridge_open_bytes(c.context, first, C.size_t(len(content)), label, raw, handle, report)
	})
}

// openReader ends c on an error, and otherwise leaves that to the Reader's Close.
func (c *call) openReader(open func(**C.gpuimg_reader, *C.gpuimg_report) C.gpuimg_status) (*Reader, error) {
	var handle *C.gpuimg_reader
	_, err := c.run(func(report *C.gpuimg_report) C.gpuimg_status { return open(&handle, report) })
	if err != nil {
		c.end()
		return nil, err
	}
	r := &Reader{handle: handle, opening: c, stack: copyStack(handle), paths: make([]string, C.gpuimg_reader_page_count(handle))}
	for page := range r.paths {
		r.paths[page] = C.GoString(C.gpuimg_reader_page_path(handle, C.int64_t(page)))
		r.sources = append(r.sources, int(C.gpuimg_reader_page_file(handle, C.int64_t(page))))
	}
	runtime.SetFinalizer(r, (*Reader).Close)
	return r, nil
}

// ListFiles gives the files that Open would read, in its order.
func ListFiles(paths []string, options *ReaderOptions) ([]string, error) {
	c, raw := options.begin()
	defer c.end()
	names, count := c.texts("a path", paths)
	var list *C.gpuimg_file_list
	_, err := c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_file_list_create(c.context, names, count, raw, &list, report)
	})
	if err != nil {
		return nil, err
	}
	defer C.gpuimg_file_list_destroy(list)
	files := make([]string, C.gpuimg_file_list_count(list))
	for i := range files {
		files[i] = C.GoString(C.gpuimg_file_list_path(list, C.int64_t(i)))
	}
	return files, nil
}

// ReadFile reads a file of one page, in the type that ToImage gives.
func ReadFile(path string, options *ReaderOptions) (image.Image, error) {
	r, err := Open([]string{path}, options)
	if err != nil {
		return nil, err
	}
	return r.onlyImage(path, "Open")
}

// Decode reads the content of a file of one page, in the type that ToImage gives.
func Decode(content []byte, options *ReaderOptions) (image.Image, error) {
	r, err := OpenBytes(content, "", options)
	if err != nil {
		return nil, err
	}
	return r.onlyImage("the content", "OpenBytes")
}

// onlyImage closes r. The arguments are for the error if it has several pages.
func (r *Reader) onlyImage(name, opener string) (image.Image, error) {
	defer r.Close()
	if r.PageCount() > 1 {
		return nil, errorf(ErrUnsupported, "%s has %d pages; read them with %s", name, r.PageCount(), opener)
	}
	page, err := r.Read(0)
	if err != nil {
		return nil, err
	}
	return ToImage(page, 0)
}

// PageCount is the number of pages in all the files.
func (r *Reader) PageCount() int { return len(r.paths) }

// Stack tells how the pages make up a stack.
func (r *Reader) Stack() Stack { return r.stack }

// Source is the index in Open's paths of the file, folder or list that holds a page; -1 if there is no such page.
func (r *Reader) Source(page int) int {
	if page < 0 || page >= len(r.sources) {
		return -1
	}
	return r.sources[page]
}

// Path is the file that holds a page, or "" if there is no such page.
func (r *Reader) Path(page int) string {
	if page < 0 || page >= len(r.paths) {
		return ""
	}
	return r.paths[page]
}

// Read decodes a page, counted from 0, to a packed *Array of the page's own type.
func (r *Reader) Read(page int) (Samples, error) {
	c := beginCall(nil)
	defer c.end()
	handle := c.reader(r)
	var view C.gpuimg_image
	_, err := c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_reader_read(handle, C.int64_t(page), &view, C.sizeof_gpuimg_image, report)
	})
	if err != nil {
		return nil, err
	}
	copier, isKnown := pageCopiers[view._type]
	if !isKnown {
		return nil, errorf(ErrUnsupported, "sample type %d is unknown; upgrade this module", view._type)
	}
	return copier(&view), nil
}

// Close frees the Reader, after any call that is using it. Its error is always nil.
func (r *Reader) Close() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.handle != nil {
		C.gpuimg_reader_close(r.handle)
		r.handle = nil
		r.opening.end()
	}
	return nil
}

// reader locks r until the call ends.
func (c *call) reader(r *Reader) *C.gpuimg_reader {
	if r == nil {
		r = new(Reader)
	}
	r.mutex.Lock()
	c.atEnd(r.mutex.Unlock)
	if r.handle == nil {
		c.fail(errorf(ErrArgument, "the Reader is nil or closed; make one with Open"))
	}
	return r.handle
}
