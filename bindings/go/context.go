package gpuimg

// #include "bridge.h"
import "C"

import (
	"runtime"
	"runtime/cgo"
	"sync"
	"time"
)

// A LogLevel tells how much a message matters.
type LogLevel int

const (
	LogWarning LogLevel = C.GPUIMG_LOG_WARNING
	LogInfo    LogLevel = C.GPUIMG_LOG_INFO
)

// ContextOptions are the options of NewContext.
type ContextOptions struct {
	Device      string // for calls that name none; by default GPUIMG_DEVICE, or else "auto"
	CacheDir    string // for profiles and compiled kernels; by default GPUIMG_CACHE_DIR, or else the user's cache
	Threads     int    // the most CPU threads to use; by default every core
	MemoryLimit int64  // bytes of working memory for one call; by default no limit

	// Limits on files. A file that exceeds one gives ErrLimit.
	PixelLimit     int64         // of one page
	PageLimit      int64         // of one Reader
	NestingLimit   int           // how deep a PDF's objects may lie within each other
	ChildTimeLimit time.Duration // for another program to render one page of a PDF

	// Log receives messages, on any goroutine. If it panics, only that message is lost.
	Log func(level LogLevel, message string)
	// Probe is asked once before the backend "cuda" or "opencl" is loaded. An error or a panic refuses it.
	Probe func(backend string) error
}

// A Context keeps plans, models and buffers between calls. A nil one is the process-wide default.
type Context struct {
	mutex     sync.Mutex
	handle    *C.gpuimg_context
	callbacks cgo.Handle
	users     int // calls, readers and writers
	closed    bool
}

// NewContext makes a Context.
func NewContext(options *ContextOptions) (*Context, error) {
	options = orDefaults(options)
	c := beginCall(nil)
	defer c.end()
	raw := allocate[C.gpuimg_context_options](c, 1)
	C.gpuimg_context_options_init(raw, C.sizeof_gpuimg_context_options)
	raw.device = c.textOrNull("Device", options.Device)
	raw.cache_dir = c.textOrNull("CacheDir", options.CacheDir)
	raw.memory_limit = C.int64_t(options.MemoryLimit)
	c.setInt(&raw.threads, "Threads", options.Threads)
	raw.pixel_limit, raw.page_limit = C.int64_t(options.PixelLimit), C.int64_t(options.PageLimit)
	c.setInt(&raw.nesting_limit, "NestingLimit", options.NestingLimit)
	raw.child_time_limit = C.double(options.ChildTimeLimit.Seconds())
	context := &Context{callbacks: cgo.NewHandle(&contextCallbacks{log: options.Log, probe: options.Probe})}
	C.bridge_store(&raw.user_data, C.uintptr_t(context.callbacks))
	if options.Log != nil {
		raw.log = C.gpuimg_log_callback(C.bridge_log)
	}
	if options.Probe != nil {
		raw.probe = C.gpuimg_probe_callback(C.bridge_probe)
	}
	var handle *C.gpuimg_context
	_, err := c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_context_create(raw, &handle, report)
	})
	if err != nil {
		context.Close()
		return nil, err
	}
	context.handle = handle
	runtime.SetFinalizer(context, (*Context).Close)
	return context, nil
}

// Close frees the Context, once the calls, readers and writers that use it have ended. Its error is always nil.
func (c *Context) Close() error {
	if c != nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.closed = true
		c.freeIfUnused()
	}
	return nil
}

// acquire gives nil if the Context is closed.
func (c *Context) acquire() *C.gpuimg_context {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.closed || c.handle == nil {
		return nil
	}
	c.users++
	return c.handle
}

func (c *Context) release() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.users--
	c.freeIfUnused()
}

func (c *Context) freeIfUnused() {
	if !c.closed || c.users > 0 {
		return
	}
	C.gpuimg_context_destroy(c.handle)
	if c.callbacks != 0 {
		freeContextCallbacks(c.callbacks)
	}
	c.handle, c.callbacks = nil, 0
}
