"""One module a workload, each with `measure(run)`."""
