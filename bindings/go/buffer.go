package gpuimg

// #include "bridge.h"
import "C"

import (
	"sync"
	"unsafe"
)

// BufferOptions are the options of NewBuffer.
type BufferOptions struct {
	Context *Context
	Device  string // as in CannyOptions; for "auto" it is the first GPU, and for "cpu" the memory is ordinary
}

// A Buffer is host memory that a device copies at the bus's speed. Use Pix as that of an Array or an image.
// It may outlive its Context. The collector does not see the slices that point into it, so only Close frees it.
type Buffer[T Sample] struct {
	Pix []T

	mutex  sync.Mutex
	handle *C.gpuimg_buffer
}

// NewBuffer makes a Buffer of count zeros. Pinning is slow, so reuse it. The Report names the device.
func NewBuffer[T Sample](count int, options *BufferOptions) (*Buffer[T], *Report, error) {
	if count < 0 || count > maxSamples {
		return nil, nil, errorf(ErrArgument, "a Buffer cannot have %d samples; ask for 0 to %d", count, maxSamples)
	}
	handle, report, err := createBuffer(count*int(unsafe.Sizeof(T(0))), orDefaults(options))
	if err != nil {
		return nil, report, err
	}
	pix := unsafe.Slice((*T)(C.gpuimg_buffer_data(handle)), count)
	for i := range pix {
		pix[i] = 0
	}
	return &Buffer[T]{Pix: pix, handle: handle}, report, nil
}

func createBuffer(bytes int, options *BufferOptions) (*C.gpuimg_buffer, *Report, error) {
	if bytes == 0 {
		bytes = 1
	}
	c := beginCall(options.Context)
	defer c.end()
	device := c.textOrNull("Device", options.Device)
	var handle *C.gpuimg_buffer
	report, err := c.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_buffer_create(c.context, device, C.int64_t(bytes), &handle, report)
	})
	return handle, report, err
}

// Close frees the memory; no slice of it may be used afterwards. Its error is always nil.
func (b *Buffer[T]) Close() error {
	if b != nil {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		C.gpuimg_buffer_destroy(b.handle)
		b.Pix, b.handle = nil, nil
	}
	return nil
}
