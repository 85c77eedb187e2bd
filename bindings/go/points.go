package gpuimg

// #include "bridge.h"
import "C"

import (
	"image"
	"unsafe"
)

// An EdgePoint is where an edge crosses one of its pixels. Whole numbers are the centres of pixels.
type EdgePoint struct {
	X, Y     float64
	Degrees  float64 // of the gradient, towards the brighter side: 0 is right, 90 is down; -180 to 180
	Strength float64 // the gradient's Euclidean length
}

func copyPoints(first *C.gpuimg_edge_point, count int, origin image.Point) []EdgePoint {
	points := make([]EdgePoint, count)
	for i := range points {
		raw := (*C.gpuimg_edge_point)(unsafe.Add(unsafe.Pointer(first), i*int(first.struct_size)))
		points[i] = EdgePoint{X: float64(origin.X) + float64(raw.x), Y: float64(origin.Y) + float64(raw.y),
			Degrees: float64(raw.degrees), Strength: float64(raw.strength)}
	}
	return points
}
