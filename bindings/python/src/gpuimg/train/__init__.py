"""The command gpuimg-train, which tunes the network of a .traineddata file with PyTorch."""
