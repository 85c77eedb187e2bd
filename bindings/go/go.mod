module gpuimg

go 1.19
