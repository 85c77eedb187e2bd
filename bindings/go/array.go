package gpuimg

// #include "bridge.h"
import "C"

import "unsafe"

// A Sample is a number that images can hold.
type Sample interface {
	uint8 | int8 | uint16 | int16 | uint32 | int32 | float32 | float64
}

// Samples is an *Array or a *DeviceArray, of any type of Sample.
type Samples interface {
	// describe fills in a view. It returns the pointer to Go memory and does not store it in the view.
	describe(view *C.gpuimg_image) (lent unsafe.Pointer, err error)
	// describeCopy fills in a view that holds no Go memory.
	describeCopy(c *call, view *C.gpuimg_image) error
}

// An Array is an image or a stack in Go memory. Calls use it in place, whatever its strides.
type Array[T Sample] struct {
	Pix []T
	Layout
}

// NewArray makes a packed Array of zeros. The layout's Strides and Offset are not used.
func NewArray[T Sample](layout Layout) (*Array[T], error) {
	count, err := layout.sampleCount()
	if err != nil {
		return nil, err
	}
	return &Array[T]{make([]T, count), layout.packed()}, nil
}

var errNilImage = errorf(ErrArgument, "an image is nil")

func (a *Array[T]) describe(view *C.gpuimg_image) (unsafe.Pointer, error) {
	if a == nil {
		return nil, errNilImage
	}
	if _, _, err := a.reach(len(a.Pix)); err != nil {
		return nil, err
	}
	a.Layout.describe(view, typeCode[T](), unsafe.Sizeof(a.Pix[0]))
	return unsafe.Pointer(&a.Pix[0]), nil
}

func (a *Array[T]) describeCopy(c *call, view *C.gpuimg_image) error {
	if _, err := a.describe(view); err != nil {
		return err
	}
	first, last, _ := a.reach(len(a.Pix))
	used := a.Pix[first : last+1]
	data := allocate[T](c, len(used))
	if c.err == nil {
		copy(unsafe.Slice(data, len(used)), used)
		view.data = unsafe.Pointer(data)
		view.offset -= C.int64_t(first) * C.int64_t(unsafe.Sizeof(*data))
	}
	return nil
}

// Memory is a kind of memory on a GPU.
type Memory int

const (
	CUDA   Memory = C.GPUIMG_MEMORY_CUDA   // Address is a device pointer of the primary context
	OpenCL Memory = C.GPUIMG_MEMORY_OPENCL // Address is a cl_mem buffer
)

// A DeviceArray is an image or a stack on a GPU. Its memory must hold all that the layout reaches.
type DeviceArray[T Sample] struct {
	Memory  Memory
	Address uintptr
	Layout
}

// A Stream is a cudaStream_t or a cl_command_queue, on which work on a DeviceArray is only enqueued.
type Stream struct {
	Address uintptr
}

func (s *Stream) store(stream *unsafe.Pointer, useStream *C.int32_t) {
	if s != nil {
		C.bridge_store(stream, C.uintptr_t(s.Address))
		*useStream = 1
	}
}

func (a *DeviceArray[T]) describe(view *C.gpuimg_image) (unsafe.Pointer, error) {
	if a == nil {
		return nil, errNilImage
	}
	if a.Memory != CUDA && a.Memory != OpenCL {
		return nil, errorf(ErrArgument, "a DeviceArray's Memory is %d; use CUDA or OpenCL", a.Memory)
	}
	if _, err := a.sampleCount(); err != nil {
		return nil, err
	}
	var sample T
	a.Layout.describe(view, typeCode[T](), unsafe.Sizeof(sample))
	view.memory = C.int32_t(a.Memory)
	C.bridge_store(&view.data, C.uintptr_t(a.Address))
	return nil, nil
}

func (a *DeviceArray[T]) describeCopy(_ *call, view *C.gpuimg_image) error {
	_, err := a.describe(view)
	return err
}

// lend gives a view and, separately, its Go memory. A bridge function joins the two on the C stack.
func (c *call) lend(samples Samples) (*C.gpuimg_image, *C.char) {
	view := allocate[C.gpuimg_image](c, 1)
	if samples == nil {
		c.fail(errNilImage)
		return view, nil
	}
	data, err := samples.describe(view)
	c.fail(err)
	return view, (*C.char)(data)
}

// copies gives views of copies in C memory, because cgo forbids Go pointers inside the structs that C reads.
func (c *call) copies(all ...Samples) *C.gpuimg_image {
	views := allocate[C.gpuimg_image](c, len(all))
	for i, samples := range all {
		if samples == nil {
			c.fail(errNilImage)
		} else {
			c.fail(samples.describeCopy(c, &unsafe.Slice(views, len(all))[i]))
		}
	}
	return views
}

func typeCode[T Sample]() C.int32_t {
	switch any(T(0)).(type) {
	case uint8:
		return C.GPUIMG_U8
	case int8:
		return C.GPUIMG_I8
	case uint16:
		return C.GPUIMG_U16
	case int16:
		return C.GPUIMG_I16
	case uint32:
		return C.GPUIMG_U32
	case int32:
		return C.GPUIMG_I32
	case float32:
		return C.GPUIMG_F32
	default:
		return C.GPUIMG_F64
	}
}

var pageCopiers = map[C.int32_t]func(*C.gpuimg_image) Samples{
	C.GPUIMG_U8: copyPage[uint8], C.GPUIMG_I8: copyPage[int8],
	C.GPUIMG_U16: copyPage[uint16], C.GPUIMG_I16: copyPage[int16],
	C.GPUIMG_U32: copyPage[uint32], C.GPUIMG_I32: copyPage[int32],
	C.GPUIMG_F32: copyPage[float32], C.GPUIMG_F64: copyPage[float64],
}

// copyPage copies one slice of the library's host memory to a packed Array.
func copyPage[T Sample](page *C.gpuimg_image) Samples {
	layout := Layout{Width: int(page.width), Height: int(page.height), Channels: int(page.channels),
		Alpha: page.has_alpha != 0, XDPI: float64(page.x_dpi), YDPI: float64(page.y_dpi)}.packed()
	pix := make([]T, 0, layout.Strides.Z)
	size := C.int64_t(unsafe.Sizeof(pix[0]))
	columns, channels, run := page.width, C.int64_t(page.channels), 1
	if page.channel_stride == size && page.x_stride == size*channels {
		columns, channels, run = 1, 1, layout.Strides.Y
	}
	for y := C.int64_t(0); y < page.height; y++ {
		for x := C.int64_t(0); x < columns; x++ {
			for channel := C.int64_t(0); channel < channels; channel++ {
				at := page.offset + y*page.y_stride + x*page.x_stride + channel*page.channel_stride
				pix = append(pix, unsafe.Slice((*T)(unsafe.Add(page.data, at)), run)...)
			}
		}
	}
	return &Array[T]{pix, layout}
}
