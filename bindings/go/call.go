package gpuimg

// #cgo pkg-config: gpuimg
// #include "bridge.h"
import "C"

import (
	"math"
	"strings"
	"unsafe"
)

// LibraryVersion is the version of the library that is loaded, as "MAJOR.MINOR.PATCH".
func LibraryVersion() string { return C.GoString(C.gpuimg_version()) }

// A call owns what one call into the library needs. It keeps the first error in the arguments, for run to return.
type call struct {
	context  *C.gpuimg_context
	watcher  *watcher
	writers  []*Writer // those that it has locked
	err      error
	releases []func()
}

func beginCall(context *Context) *call {
	c := new(call)
	if context != nil {
		if c.context = context.acquire(); c.context == nil {
			c.fail(errorf(ErrArgument, "the Context is closed; make one with NewContext"))
		} else {
			c.atEnd(context.release)
		}
	}
	return c
}

func (c *call) atEnd(release func()) { c.releases = append(c.releases, release) }

func (c *call) end() {
	for i := len(c.releases) - 1; i >= 0; i-- {
		c.releases[i]()
	}
}

func (c *call) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// run gives the function a report, and turns its status into an error.
func (c *call) run(function func(*C.gpuimg_report) C.gpuimg_status) (*Report, error) {
	if c.err != nil {
		return nil, c.err
	}
	raw := C.gpuimg_report_create()
	if raw == nil {
		return nil, errorf(ErrMemory, "there is no memory for a report")
	}
	defer C.gpuimg_report_destroy(raw)
	status := Status(function(raw))
	report := copyReport(raw)
	if c.watcher != nil {
		if cause := c.watcher.outcome(status); cause != nil {
			return report, cancelledBy(cause, report)
		}
	}
	if status != C.GPUIMG_OK {
		return report, &Error{Status: status, Message: C.GoString(C.gpuimg_report_message(raw)), Report: report}
	}
	return report, nil
}

// allocate gives count zeros in C memory, until the call ends.
func allocate[T any](c *call, count int) *T {
	var zero T
	memory := C.calloc(C.size_t(count+1), C.size_t(unsafe.Sizeof(zero))) // never of no bytes, which may be null
	if memory == nil {
		c.fail(errorf(ErrMemory, "there is no memory for the call's arguments"))
		return &make([]T, count+1)[0]
	}
	c.atEnd(func() { C.free(memory) })
	return (*T)(memory)
}

func (c *call) text(name, text string) *C.char {
	if strings.ContainsRune(text, 0) {
		c.fail(errorf(ErrArgument, "%s is %q, which holds a null character", name, text))
	}
	memory := C.CString(text)
	c.atEnd(func() { C.free(unsafe.Pointer(memory)) })
	return memory
}

func (c *call) textOrNull(name, text string) *C.char {
	if text == "" {
		return nil
	}
	return c.text(name, text)
}

func (c *call) texts(name string, texts []string) (**C.char, C.size_t) {
	first := allocate[*C.char](c, len(texts))
	for i, text := range texts {
		unsafe.Slice(first, len(texts))[i] = c.text(name, text)
	}
	return first, C.size_t(len(texts))
}

// setInt leaves the library's default in place of 0.
func (c *call) setInt(field *C.int32_t, name string, value int) {
	if value < math.MinInt32 || value > math.MaxInt32 {
		c.fail(errorf(ErrArgument, "%s is %d, which does not fit in 32 bits", name, value))
	} else if value != 0 {
		*field = C.int32_t(value)
	}
}

// setFloat leaves the library's default in place of 0.
func setFloat(field *C.double, value float64) {
	if value != 0 {
		*field = C.double(value)
	}
}

func flag(value bool) C.int32_t {
	if value {
		return 1
	}
	return 0
}

func orDefaults[Options any](options *Options) *Options {
	if options == nil {
		return new(Options)
	}
	return options
}
