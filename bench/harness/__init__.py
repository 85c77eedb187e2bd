"""Settings, timing, memory and results: what every workload shares."""
