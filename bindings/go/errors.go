package gpuimg

// #include "bridge.h"
import "C"

import "fmt"

// A Status is a kind of error, for errors.Is.
type Status int32

const (
	ErrArgument    Status = C.GPUIMG_ERROR_ARGUMENT    // an argument is wrong in itself
	ErrUnsupported Status = C.GPUIMG_ERROR_UNSUPPORTED // a valid request that this library or device does not serve
	ErrNoDevice    Status = C.GPUIMG_ERROR_NO_DEVICE   // the device, its driver or its module is missing
	ErrDevice      Status = C.GPUIMG_ERROR_DEVICE      // the device or its driver failed
	ErrMemory      Status = C.GPUIMG_ERROR_MEMORY      // out of host or device memory
	ErrFile        Status = C.GPUIMG_ERROR_FILE        // a file cannot be opened, read or written
	ErrFormat      Status = C.GPUIMG_ERROR_FORMAT      // a file is damaged, or of an unknown format
	ErrModel       Status = C.GPUIMG_ERROR_MODEL       // an OCR language is missing or damaged
	ErrLimit       Status = C.GPUIMG_ERROR_LIMIT       // the job exceeds one of the Context's limits
	ErrCancelled   Status = C.GPUIMG_ERROR_CANCELLED   // the context.Context is done, or a callback returned an error
	ErrPartial     Status = C.GPUIMG_ERROR_PARTIAL     // some pages failed; the others are delivered
	ErrInternal    Status = C.GPUIMG_ERROR_INTERNAL    // a fault in gpuimg
)

func (s Status) Error() string {
	return C.GoString(C.gpuimg_status_text(C.gpuimg_status(s)))
}

// Error is the type of every error of this package.
type Error struct {
	Status  Status
	Message string  // the cause and the cure
	Report  *Report // nil when the call did not reach the library
	cause   error
}

func (e *Error) Error() string { return "gpuimg: " + e.Message }

// Is matches the error's Status.
func (e *Error) Is(target error) bool { return target == error(e.Status) }

// Unwrap gives what cancelled the call: the context's error, or a callback's.
func (e *Error) Unwrap() error { return e.cause }

func errorf(status Status, format string, arguments ...any) error {
	return &Error{Status: status, Message: fmt.Sprintf(format, arguments...)}
}

func cancelledBy(cause error, report *Report) error {
	return &Error{Status: ErrCancelled, Message: "cancelled: " + cause.Error(), Report: report, cause: cause}
}
