"""Removes the stripes of a stack of any size, and draws its middle slice before and after."""

import argparse
from pathlib import Path

import gpuimg

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("stack", type=Path)
parser.add_argument("clean", type=Path)
files = parser.parse_args()

report = gpuimg.Report()
picture = files.clean.with_name(f"{files.clean.stem}-preview.png")
gpuimg.denoise_file(files.stack, files.clean, preview=picture, report=report)
with gpuimg.Reader(files.clean) as pages:
    print(f"{len(pages)} pages on {report.device}: {report['summary']}")
print(f"See {picture}")
