package gpuimg

// #include "bridge.h"
import "C"

// A Spacing is the distance from one voxel to the next along each axis; 0 when unknown.
type Spacing struct {
	X, Y, Z float64
}

// A Stack is how a Reader's pages belong together, by ImageJ, OME or MRC metadata. Without any, each is a slice.
type Stack struct {
	Channels, Slices, Frames int // channels count only if they are pages of their own
	Spacing                  Spacing
	InMicrometres            bool // else only the spacings' ratios mean something
	steps                    [3]int
}

// Page gives the page that holds a channel of a slice of a frame, all counted from 0.
func (s Stack) Page(channel, slice, frame int) int {
	return channel*s.steps[0] + slice*s.steps[1] + frame*s.steps[2]
}

func copyStack(reader *C.gpuimg_reader) Stack {
	var raw C.gpuimg_stack_info
	C.gpuimg_reader_stack_info(reader, &raw, C.sizeof_gpuimg_stack_info)
	return Stack{
		Channels:      int(raw.channels),
		Slices:        int(raw.slices),
		Frames:        int(raw.frames),
		Spacing:       Spacing{float64(raw.x_spacing), float64(raw.y_spacing), float64(raw.z_spacing)},
		InMicrometres: raw.has_unit != 0,
		steps:         [3]int{int(raw.channel_step), int(raw.slice_step), int(raw.frame_step)},
	}
}
