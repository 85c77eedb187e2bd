package gpuimg

// #include "bridge.h"
import "C"

import (
	"runtime"
	"runtime/cgo"
	"sync"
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
	MemoryLimit int64  // bytes of working memory for one call; by default what there is

	// Log receives messages, on any goroutine. If it panics, only that message is lost.
	Log func(level LogLevel, message string)
}

// A Context keeps plans, models and buffers between calls. A nil one is the process-wide default.
type Context struct {
	mutex  sync.Mutex
	handle *C.gpuimg_context
	log    cgo.Handle
	users  int // calls, readers and writers
	closed bool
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
	context := new(Context)
	if options.Log != nil {
		context.log = cgo.NewHandle(options.Log)
		C.bridge_set_log(raw, C.uintptr_t(context.log))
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
	if c.log != 0 {
		c.log.Delete()
	}
	c.handle, c.log = nil, 0
}
