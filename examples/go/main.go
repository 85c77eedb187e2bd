// Command scangrep prints the lines of scans that hold a word: scangrep WORD SCAN...
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"

	"gpuimg"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: scangrep WORD SCAN...")
	}
	word := strings.ToLower(os.Args[1])
	scans, err := gpuimg.Open(os.Args[2:], nil)
	if err != nil {
		log.Fatal(err)
	}
	defer scans.Close()

	// Each page is searched as soon as it is read, and then dropped.
	number := 0
	search := func(page *gpuimg.Element) error {
		number++
		for index, line := range strings.Split(page.Text, "\n") {
			if strings.Contains(strings.ToLower(line), word) {
				fmt.Printf("%s, page %d, line %d: %s\n", page.Source, number, index+1, line)
			}
		}
		return nil
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if _, _, err := gpuimg.OCRFile(ctx, scans, &gpuimg.OCROptions{OnPage: search, DiscardPages: true}); err != nil {
		log.Fatal(err)
	}
}
