package gpuimg

// #include "bridge.h"
import "C"

import "encoding/json"

// A Report tells what a call did.
type Report struct {
	Device      string       // what ran, such as "cuda:0"
	Reason      string       // why it ran there
	Filters     []Filter     // those that denoising used, given or estimated
	Warnings    []string     // things to know although the call went on, such as depth lost to a file format
	FailedPages []FailedPage // the pages behind ErrPartial
	JSON        string       // the whole report
}

// A FailedPage is a page that could not be processed.
type FailedPage struct {
	Page    int // its place in the input, from 0
	Message string
}

// Number gives a number of the JSON form, such as "compute_ms", and whether there is one.
func (r *Report) Number(key string) (float64, bool) {
	number, ok := r.entry(key).(float64)
	return number, ok
}

// Text gives a text of the JSON form, such as "engine", or "".
func (r *Report) Text(key string) string {
	text, _ := r.entry(key).(string)
	return text
}

func (r *Report) entry(key string) any {
	var entries map[string]any
	if json.Unmarshal([]byte(r.JSON), &entries) != nil {
		return nil
	}
	return entries[key]
}

func copyReport(raw *C.gpuimg_report) *Report {
	report := &Report{
		Device: C.GoString(C.gpuimg_report_device(raw)),
		Reason: C.GoString(C.gpuimg_report_reason(raw)),
		JSON:   C.GoString(C.gpuimg_report_json(raw)),
	}
	for i := C.int64_t(0); i < C.gpuimg_report_filter_count(raw); i++ {
		report.Filters = append(report.Filters, copyFilter(raw, i))
	}
	for i := C.int64_t(0); i < C.gpuimg_report_warning_count(raw); i++ {
		report.Warnings = append(report.Warnings, C.GoString(C.gpuimg_report_warning(raw, i)))
	}
	for i := C.int64_t(0); i < C.gpuimg_report_failure_count(raw); i++ {
		var page C.int64_t
		message := C.GoString(C.gpuimg_report_failure(raw, i, &page))
		report.FailedPages = append(report.FailedPages, FailedPage{int(page), message})
	}
	return report
}
