"""The C compiler checks the package's idea of the ABI against the installed header."""

import ctypes
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import gpuimg
from gpuimg import _abi, _library

C_TYPES = {
    ctypes.c_size_t: "size_t",
    ctypes.c_int32: "int32_t",
    ctypes.c_uint32: "uint32_t",
    ctypes.c_int64: "int64_t",
    ctypes.c_double: "double",
}
NOISE_KINDS = {"additive": False, "multiplicative": True}
POINTER_CLASS = "__builtin_classify_type((void *)0)"


@pytest.fixture(scope="module")
def header():
    library = Path(_library._load()._name)
    for folder in [*library.parents, Path("/usr/local"), Path("/usr")]:
        if (folder / "include/gpuimg.h").exists():
            return folder / "include/gpuimg.h"
    pytest.skip(f"there is no gpuimg.h near {library}")


@pytest.fixture
def check_in_c(header):
    compiler = shutil.which(os.environ.get("CC", "cc")) or pytest.skip("there is no C compiler")

    def check(claims):
        source = "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
        command = [compiler, "-std=gnu11", "-fsyntax-only", "-include", header, "-x", "c", "-"]
        done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr

    return check


def structures():
    for name, value in vars(_abi).items():
        if isinstance(value, type) and ctypes.Structure in value.__bases__:
            yield "gpuimg" + re.sub("[A-Z]", r"_\g<0>", name).lower(), value


def test_every_struct_of_the_header_is_declared(header):
    assert set(re.findall(r"typedef struct (\w+) \{", header.read_text())) == dict(structures()).keys()


@pytest.mark.parametrize(("name", "structure"), list(structures()))
def test_struct_has_the_headers_size_offsets_and_types(check_in_c, name, structure):
    claims = [f"sizeof({name}) == {sum(ctypes.sizeof(kind) for _, kind in structure._fields_)}"]
    for field, kind in structure._fields_:
        member = f"(({name} *)0)->{field}"
        claims.append(f"offsetof({name}, {field}) == {getattr(structure, field).offset}")
        if kind in C_TYPES:
            claims.append(f"_Generic({member}, {C_TYPES[kind]}: 1, default: 0)")
        else:
            claims.append(f"__builtin_classify_type({member}) == {POINTER_CLASS}")
    check_in_c(claims)


def test_constants_have_the_headers_values(check_in_c):
    constants = {n: v for n, v in vars(_abi).items() if n.isupper() and isinstance(v, int)}
    constants |= {f"{n[0]}{re.sub('[a-z]', '', n)}": v for n, v in _abi.SAMPLE_TYPES.items()}
    constants |= {f"BOUNDARY_{n}": v for n, v in _abi.BOUNDARIES.items()}
    constants |= {f"SCALING_{n}": v for n, v in _abi.SCALINGS.items()}
    constants |= {f"FILTER_{n}": v for n, v in _abi.KINDS.items()}
    constants |= {f"ALONG_{n}": v for n, v in _abi.DIRECTIONS.items()}
    constants |= {f"ENGINE_{n}": v for n, v in _abi.ENGINES.items()}
    constants |= {f"NOISE_{n}": _abi.NOISE_KINDS[log] for n, log in NOISE_KINDS.items()}
    outputs = {"txt": "text", "md": "markdown", "page": "page_xml"}
    constants |= {f"OUTPUT_{outputs.get(n, n).replace('-', '_')}": v for n, v in _abi.OUTPUTS.items()}
    constants |= {f"ROLE_{n}": v for v, n in enumerate(_abi.ROLES)}
    directions = {"ltr": "left_to_right", "rtl": "right_to_left", "ttb": "top_to_bottom"}
    constants |= {f"DIRECTION_{directions[n]}": v for v, n in enumerate(_abi.LINE_DIRECTIONS)}
    constants |= {f"LOG_{n}": v for v, n in _abi.LOG_LEVELS.items()}
    constants["APERTURE_SCHARR"] = _abi.APERTURES["scharr"]
    pairs = [*constants.items(), *_abi.PRECISIONS.items()]
    check_in_c(f"GPUIMG_{name.upper()} == {value}" for name, value in pairs)


def test_each_status_has_its_exception(header):
    statuses = re.findall(r"GPUIMG_ERROR_(\w+) = (\d+)", header.read_text())
    assert len(statuses) == len(gpuimg.Error.__subclasses__())
    for name, value in statuses:
        words = "OUT_OF_MEMORY" if name == "MEMORY" else name
        assert getattr(gpuimg, words.title().replace("_", "") + "Error").status == int(value)


def test_functions_have_the_headers_signatures(header):
    scalars = {"gpuimg_status": ctypes.c_int32, "void": None}
    scalars |= {name: getattr(ctypes, f"c_{name[:-2]}") for name in ("int32_t", "int64_t")}
    scalars |= {"size_t": ctypes.c_size_t, "gpuimg_read_callback": "pointer"}
    declared = {}
    for result, name, parameters in re.findall(
        r"GPUIMG_API ([\w *]+?)gpuimg_(\w+)\((.*?)\);", header.read_text(), re.DOTALL
    ):
        declared[name] = [result] + ([] if parameters == "void" else parameters.split(","))
    for name, signature in _abi.FUNCTIONS.items():
        ours = ["pointer" if kind in (ctypes.c_void_p, ctypes.c_char_p) else kind for kind in signature]
        assert ours == ["pointer" if "*" in c else scalars[c.split()[0]] for c in declared[name]], name
