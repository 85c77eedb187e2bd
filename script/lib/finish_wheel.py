"""Adds what auditwheel does not: finish_wheel.py WHEEL FOLDER

That is the licence of each library that it has copied in, and the places where pip puts cuFFT.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CUFFT_FOLDERS = "$ORIGIN/../../../nvidia/cu13/lib:$ORIGIN/../../../nvidia/cufft/lib"
# Their code is compiled in, or they are data.
BUILT_IN = (
    "libcli11-dev",
    "libhwy-dev",
    "libvkfft-dev",
    "nlohmann-json3-dev",
    "tesseract-ocr-eng",
)
OTHERS = "LicenseRef-Bundled-Libraries"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def package_of(library: Path) -> str:
    """auditwheel has put a digest into its name."""
    name = re.sub(r"-[0-9a-f]{8}(?=\.)", "", library.name, count=1)
    return output_of("dpkg-query", "--search", f"*/{name}").partition(":")[0]


def add_licences(root: Path) -> None:
    (info,) = root.glob("*.dist-info")
    packages = sorted({*BUILT_IN, *map(package_of, root.glob("gpuimg.libs/*"))})
    texts = {f"bundled/{name}": Path("/usr/share/doc", name, "copyright") for name in packages}
    texts |= {f"common/{path.name}": path for path in Path("/usr/share/common-licenses").iterdir()}
    for name, path in texts.items():
        (info / "licenses" / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, info / "licenses" / name)
    sources = output_of(
        "dpkg-query", "--show", "--showformat", "${source:Package}=${source:Version}\n", *packages
    )
    (info / "licenses/SOURCES").write_text(
        "The bundled libraries are unchanged. `apt-get source` gives their source:\n\n"
        + "\n".join(sorted(set(sources.split())))
        + "\n"
    )
    listed = "".join(f"\nLicense-File: {name}" for name in ["SOURCES", *texts])
    metadata = (info / "METADATA").read_text()
    (info / "METADATA").write_text(
        re.sub(
            r"^License-Expression: .*", rf"\g<0> AND {OTHERS}{listed}", metadata, count=1, flags=re.MULTILINE
        )
    )


def main(wheel: str, folder: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        output_of(sys.executable, "-m", "wheel", "unpack", "--dest", scratch, wheel)
        (root,) = Path(scratch).iterdir()
        add_licences(root)
        for module in root.glob("gpuimg/native/lib/libgpuimg_cuda.so"):
            output_of("patchelf", "--set-rpath", CUFFT_FOLDERS, module)
        output_of(sys.executable, "-m", "wheel", "pack", "--dest-dir", folder, root)


if __name__ == "__main__":
    main(*sys.argv[1:])
