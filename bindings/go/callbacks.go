package gpuimg

// #include "bridge.h"
import "C"

import (
	"context"
	"fmt"
	"io"
	"runtime/cgo"
	"sync"
	"unsafe"
)

// A ProgressFunc is told, on any goroutine but never two at once, that done of total units are finished.
// To stop the call, cancel its context.
type ProgressFunc func(done, total int64)

// A watcher relays one call's callbacks, and remembers why they stopped it.
type watcher struct {
	ctx       context.Context
	progress  ProgressFunc
	onPoints  func(frame int, first *C.gpuimg_edge_point, count int) error
	onRead    func(corner Voxel, part *C.gpuimg_image) error
	onPage    func(*C.gpuimg_document) error
	onFailure func(FailedPage) error
	writers   []io.Writer

	mutex    sync.Mutex
	cause    error
	panicked bool
	payload  any
}

// watch makes the call stop when ctx is done, and gives the options' progress and user_data.
func (c *call) watch(ctx context.Context, progress ProgressFunc) (C.gpuimg_progress_callback, unsafe.Pointer) {
	if err := ctx.Err(); err != nil {
		c.fail(cancelledBy(err, nil))
	}
	c.watcher = &watcher{ctx: ctx, progress: progress}
	handle := cgo.NewHandle(c.watcher)
	c.atEnd(handle.Delete)
	state := allocate[C.bridge_watch](c, 1)
	state.callbacks, state.has_progress = C.uintptr_t(handle), flag(progress != nil)
	if ctx.Done() != nil {
		ended := make(chan struct{})
		go func() {
			select {
			case <-ctx.Done():
				C.bridge_cancel(state)
				<-ended
			case <-ended:
			}
		}()
		c.atEnd(func() { ended <- struct{}{} }) // unbuffered, so that state is freed only after its last use
	} else if progress == nil {
		return nil, unsafe.Pointer(state)
	}
	return C.gpuimg_progress_callback(C.bridge_progress), unsafe.Pointer(state)
}

// relay runs a callback, and gives non-zero if the call should stop. No panic may unwind through the library.
func (w *watcher) relay(callback func() error) (stop C.int32_t) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.panicked || w.cause != nil {
		return 1
	}
	defer func() {
		w.payload = recover()
		stop = flag(w.panicked || w.cause != nil || w.ctx.Err() != nil)
	}()
	w.panicked = true
	w.cause = callback()
	w.panicked = false
	return
}

// outcome panics again if a callback did. Otherwise it gives the error that cancelled the call, if any.
func (w *watcher) outcome(status Status) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.panicked {
		panic(w.payload)
	}
	if w.cause == nil && status == ErrCancelled {
		return w.ctx.Err()
	}
	return w.cause
}

//export gpuimgGoProgress
func gpuimgGoProgress(handle C.uintptr_t, done, total C.int64_t) C.int32_t {
	w := cgo.Handle(handle).Value().(*watcher)
	return w.relay(func() error {
		w.progress(int64(done), int64(total))
		return nil
	})
}

//export gpuimgGoPoints
func gpuimgGoPoints(handle C.uintptr_t, frame C.int64_t, first *C.gpuimg_edge_point, count C.size_t) C.int32_t {
	w := cgo.Handle(handle).Value().(*watcher)
	return w.relay(func() error { return w.onPoints(int(frame), first, int(count)) })
}

//export gpuimgGoRead
func gpuimgGoRead(handle C.uintptr_t, x, y, z C.int64_t, part *C.gpuimg_image) C.int32_t {
	w := cgo.Handle(handle).Value().(*watcher)
	return w.relay(func() error { return w.onRead(Voxel{int(x), int(y), int(z)}, part) })
}

//export gpuimgGoBytes
func gpuimgGoBytes(handle C.uintptr_t, index C.size_t, bytes unsafe.Pointer, count C.size_t) C.int32_t {
	w := cgo.Handle(handle).Value().(*watcher)
	return w.relay(func() error {
		_, err := w.writers[index].Write(unsafe.Slice((*byte)(bytes), count))
		return err
	})
}

//export gpuimgGoPage
func gpuimgGoPage(handle C.uintptr_t, page *C.gpuimg_document) C.int32_t {
	w := cgo.Handle(handle).Value().(*watcher)
	return w.relay(func() error { return w.onPage(page) })
}

//export gpuimgGoFailure
func gpuimgGoFailure(handle C.uintptr_t, page C.int64_t, message *C.char) C.int32_t {
	w := cgo.Handle(handle).Value().(*watcher)
	return w.relay(func() error { return w.onFailure(FailedPage{Page: int(page), Message: C.GoString(message)}) })
}

//export gpuimgGoLog
func gpuimgGoLog(handle C.uintptr_t, level C.int32_t, message *C.char) {
	defer func() { _ = recover() }() // logging has no caller to pass a panic on to
	cgo.Handle(handle).Value().(*contextCallbacks).log(LogLevel(level), C.GoString(message))
}

//export gpuimgGoProbe
func gpuimgGoProbe(handle C.uintptr_t, backend *C.char) *C.char {
	callbacks := cgo.Handle(handle).Value().(*contextCallbacks)
	err := callbacks.ask(C.GoString(backend))
	if err == nil {
		return nil
	}
	objection := C.CString(err.Error())
	callbacks.objections.Store(unsafe.Pointer(objection), nil)
	return objection
}

// contextCallbacks are those that belong to a Context rather than to a call.
type contextCallbacks struct {
	log        func(LogLevel, string)
	probe      func(string) error
	objections sync.Map // C strings, which the library reads after the probe has returned
}

func (c *contextCallbacks) ask(backend string) (err error) {
	defer func() {
		if payload := recover(); payload != nil {
			err = fmt.Errorf("the probe panicked: %v", payload)
		}
	}()
	return c.probe(backend)
}

func freeContextCallbacks(handle cgo.Handle) {
	handle.Value().(*contextCallbacks).objections.Range(func(objection, _ any) bool {
		C.free(objection.(unsafe.Pointer))
		return true
	})
	handle.Delete()
}
