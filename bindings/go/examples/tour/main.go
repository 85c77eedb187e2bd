// Command tour writes edges.png and clean.png for the image that it is given, and prints that image's text.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"gpuimg"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name an 8-bit image")
	}
	ctx := context.Background()
	img, err := gpuimg.ReadFile(os.Args[1], &gpuimg.ReaderOptions{Gray: true})
	check(err)

	edges, report, err := gpuimg.Canny(ctx, img, &gpuimg.CannyOptions{Low: 50, High: 150})
	check(err)
	_, err = gpuimg.WriteFile("edges.png", edges, nil)
	check(err)
	fmt.Println("edges found on", report.Device)

	stripes := []gpuimg.Filter{gpuimg.Gabor{Level: 20, SigmaX: 3, SigmaY: 40}}
	clean, _, err := gpuimg.Denoise(ctx, img, &gpuimg.DenoiseOptions{Filters: stripes})
	check(err)
	_, err = gpuimg.WriteFile("clean.png", clean, nil)
	check(err)

	document, _, err := gpuimg.OCR(ctx, img, &gpuimg.OCROptions{Language: "eng"})
	check(err)
	fmt.Print(document.Text)
}
