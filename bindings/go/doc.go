// Package gpuimg removes stripes, finds Canny edges and reads text, on the fastest device present.
//
//	edges, report, err := gpuimg.Canny(ctx, img, &gpuimg.CannyOptions{Low: 50, High: 150})
//
// Canny, Denoise and OCR take any image.Image. CannyInto, DenoiseInto and OCRSamples take an Array, which holds
// floats and stacks too. CannyFile, DenoiseFile and OCRFile stream files of any length.
//
// Nil options, and the zero value of each option, are the defaults. A call stops soon after its
// context.Context is done. Everything may be used from many goroutines at once.
package gpuimg
