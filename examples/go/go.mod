module scangrep

go 1.19

require gpuimg v1.1.0

replace gpuimg => ../../bindings/go
