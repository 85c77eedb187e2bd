"""The programs that gpuimg is timed and checked against."""
