package gpuimg

// #include "bridge.h"
import "C"

// A Device is something that calls can run on.
type Device struct {
	ID          string // what Device options take: "cpu", "cuda:0"
	Name        string
	Backend     string
	Driver      string
	Note        string // "" or something to know about this device
	MemoryBytes int64
	IsGPU       bool
	HasFloat64  bool
}

// An Unavailable is a backend, or a part of one, that cannot be used.
type Unavailable struct {
	Backend string
	Why     string
	Cure    string
}

// Devices loads every backend, and asks its driver for devices.
func Devices() ([]Device, []Unavailable, error) { return (*Context)(nil).Devices() }

// Devices is the function of that name, through this Context.
func (c *Context) Devices() (devices []Device, missing []Unavailable, err error) {
	listing := beginCall(c)
	defer listing.end()
	var list *C.gpuimg_device_list
	_, err = listing.run(func(report *C.gpuimg_report) C.gpuimg_status {
		return C.gpuimg_device_list_create(listing.context, &list, report)
	})
	if err != nil {
		return nil, nil, err
	}
	defer C.gpuimg_device_list_destroy(list)
	for i := C.int64_t(0); i < C.gpuimg_device_list_count(list); i++ {
		var info C.gpuimg_device_info
		C.gpuimg_device_list_get(list, i, &info, C.sizeof_gpuimg_device_info)
		devices = append(devices, Device{
			ID:          C.GoString(info.id),
			Name:        C.GoString(info.name),
			Backend:     C.GoString(info.backend),
			Driver:      C.GoString(info.driver),
			Note:        C.GoString(info.note),
			MemoryBytes: int64(info.memory_bytes),
			IsGPU:       info.is_gpu != 0,
			HasFloat64:  info.has_f64 != 0,
		})
	}
	for i := C.int64_t(0); i < C.gpuimg_device_list_unavailable_count(list); i++ {
		var info C.gpuimg_unavailable_info
		C.gpuimg_device_list_unavailable(list, i, &info, C.sizeof_gpuimg_unavailable_info)
		missing = append(missing, Unavailable{C.GoString(info.backend), C.GoString(info.why), C.GoString(info.cure)})
	}
	return devices, missing, nil
}
