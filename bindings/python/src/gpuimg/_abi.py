"""gpuimg.h in ctypes. tests/test_abi.py has the C compiler check all of it against the header."""

from ctypes import CFUNCTYPE, Structure, c_char_p, c_double, c_int32, c_int64, c_size_t, c_uint32, c_void_p
from typing import Any

MEMORY_HOST, MEMORY_CUDA, MEMORY_OPENCL = range(3)
FILTER_GABOR, FILTER_DIRAC, FILTER_GABOR3 = range(3)
ALONG_DEGREES = 4
LEVEL_PAGE, LEVEL_BLOCK, LEVEL_PARAGRAPH, LEVEL_LINE, LEVEL_WORD = range(5)

SAMPLE_TYPES = {
    "uint8": 1,
    "uint16": 2,
    "float32": 3,
    "float64": 4,
    "int8": 5,
    "int16": 6,
    "uint32": 7,
    "int32": 8,
}
APERTURES = {3: 3, 5: 5, 7: 7, "scharr": -1}
KINDS = {"lines": 3, "shadows": 4, "streaks": 5}
DIRECTIONS = {"x": 1, "y": 2, "z": 3}
BOUNDARIES = {"reflect": 0, "periodic": 1}
SCALINGS = {"range": 1, "max": 2, "none": 3}
PRECISIONS = {"f32": 3, "f64": 4}
NOISE_KINDS = {False: 1, True: 2}  # by the keyword `log`
OUTPUTS = {"txt": 0, "hocr": 1, "tsv": 2, "alto": 3, "pdf": 4, "text-only-pdf": 5, "preview": 6}
OUTPUTS |= {"md": 7, "json": 8, "page": 9}
ROLES = ("none", "paragraph", "heading", "list_item", "table", "caption", "header", "footer", "picture")
LINE_DIRECTIONS = ("ltr", "rtl", "ttb")
ENGINES = {"auto": 0, "tesseract": 1, "fast": 2}
LOG_LEVELS = {1: "warning", 2: "info"}

ProgressCallback = CFUNCTYPE(c_int32, c_void_p, c_int64, c_int64)
PointsCallback = CFUNCTYPE(c_int32, c_void_p, c_int64, c_void_p, c_size_t)
ReadCallback = CFUNCTYPE(c_int32, c_void_p, c_int64, c_int64, c_int64, c_void_p)
WriteCallback = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_size_t)
PageCallback = CFUNCTYPE(c_int32, c_void_p, c_int64, c_void_p)
FailureCallback = CFUNCTYPE(c_int32, c_void_p, c_int64, c_char_p)
LogCallback = CFUNCTYPE(None, c_void_p, c_int32, c_char_p)
ProbeCallback = CFUNCTYPE(c_void_p, c_void_p, c_char_p)


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


_OPTIONS_START: list[tuple[str, Any]] = [
    ("struct_size", c_size_t),
    ("device", c_char_p),
    *_fields(c_void_p, "progress user_data"),
]


class Image(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("data", c_void_p),
        *_fields(c_int64, "offset width height depth channel_stride x_stride y_stride z_stride"),
        *_fields(c_int32, "channels type memory has_alpha"),
        *_fields(c_double, "x_dpi y_dpi"),
    )


class EdgePoint(Structure):
    _fields_ = (("struct_size", c_uint32), ("reserved", c_int32), *_fields(c_double, "x y degrees strength"))


class CannyOptions(Structure):
    _fields_ = (
        *_OPTIONS_START,
        ("stream", c_void_p),
        ("mask", c_char_p),  # a packed struct, which a char pointer keeps alive
        *_fields(c_void_p, "on_points reserved"),
        *_fields(c_int32, "use_stream has_thresholds"),
        *_fields(c_double, "low high"),
        *_fields(c_int32, "aperture l2 quantiles gradients"),
        ("sigma", c_double),
    )


class Filter(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("kind", c_int32),
        *_fields(
            c_double, "level sigma_x sigma_y degrees frequency phase_degrees sigma_z x_degrees y_degrees"
        ),
    )


class Block(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("reserved", c_int32),
        *_fields(c_int64, "x y z whole_width whole_height whole_depth"),
    )


class DenoiseOptions(Structure):
    _fields_ = (
        *_OPTIONS_START,
        ("stream", c_void_p),
        *_fields(c_char_p, "psi filters"),  # packed structs, which a char pointer keeps alive
        ("filter_count", c_size_t),
        *_fields(c_char_p, "noise_sample block"),  # likewise
        *_fields(c_void_p, "noise preview"),
        *_fields(c_int32, "use_stream iterations boundary scaling precision noise_kind volume reserved"),
        *_fields(c_double, "beta relaxation range_min range_max rms tolerance spacing_x spacing_y spacing_z"),
        *_fields(c_int32, "kind along"),
        ("along_degrees", c_double),
        *_fields(c_int32, "clip reserved_2"),
    )


class OcrOutput(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("path", c_char_p),
        *_fields(c_void_p, "write user_data"),
        *_fields(c_int64, "first_page page_count"),
        *_fields(c_int32, "format reserved"),
    )


class OcrOptions(Structure):
    _fields_ = (
        *_OPTIONS_START,
        ("on_page", c_void_p),
        *_fields(c_char_p, "language tessdata_dir pages"),
        ("variables", c_void_p),
        ("variable_count", c_size_t),
        *_fields(c_int32, "engine page_mode"),
        ("dpi", c_double),
        ("outputs", c_char_p),  # packed structs, which a char pointer keeps alive
        ("output_count", c_size_t),
        *_fields(c_int32, "redo stock_model"),
        ("on_failure", c_void_p),
    )


class Element(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        *_fields(c_char_p, "text error source"),
        *_fields(c_int64, "page parent first_child child_count left top width height"),
        *_fields(c_double, "confidence x_dpi y_dpi start_x start_y end_x end_y x_height ascent descent"),
        ("region", c_int64),
        *_fields(c_int32, "role direction"),
        ("cell", c_int64),
        ("language", c_char_p),
    )


class Region(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("text", c_char_p),
        *_fields(c_int64, "parent left top width height"),
        ("confidence", c_double),
        *_fields(c_int32, "role level"),
        *_fields(c_int64, "first_cell cell_count row_count column_count header_row_count"),
    )


class Cell(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("text", c_char_p),
        *_fields(c_int64, "region left top width height"),
        ("confidence", c_double),
        *_fields(c_int64, "row column row_span column_span"),
    )


class ReaderOptions(Structure):
    _fields_ = (("struct_size", c_uint32), *_fields(c_int32, "grey follow_lists reserved"))


class StackInfo(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("has_unit", c_int32),
        *_fields(c_int64, "channels slices frames channel_step slice_step frame_step"),
        *_fields(c_double, "x_spacing y_spacing z_spacing"),
    )


class WriterOptions(Structure):
    _fields_ = (("struct_size", c_uint32), ("jpeg_quality", c_int32), ("page_count", c_int64))


class ContextOptions(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        *_fields(c_char_p, "device cache_dir"),
        ("log", LogCallback),
        ("probe", ProbeCallback),
        ("user_data", c_void_p),
        ("memory_limit", c_int64),
        *_fields(c_int32, "threads nesting_limit"),
        *_fields(c_int64, "pixel_limit page_limit"),
        ("child_time_limit", c_double),
    )


class DeviceInfo(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        *_fields(c_char_p, "id name backend driver note"),
        ("memory_bytes", c_int64),
        *_fields(c_int32, "is_gpu has_f64"),
    )


class UnavailableInfo(Structure):
    _fields_ = (("struct_size", c_size_t), *_fields(c_char_p, "backend why cure"))


class TuneOptions(Structure):
    _fields_ = tuple(_OPTIONS_START)


_STATUS = c_int32
_POINTER = c_void_p

# The result, then the parameters, of each function that the package calls, without its gpuimg_ prefix.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "canny": (_STATUS, *[_POINTER] * 5),
    "denoise": (_STATUS, *[_POINTER] * 5),
    "ocr": (_STATUS, _POINTER, _POINTER, c_size_t, _POINTER, _POINTER, _POINTER),
    "denoise_estimate": (_STATUS, *[_POINTER] * 5),
    "ocr_languages": (_STATUS, _POINTER, c_char_p, _POINTER),
    "canny_file": (_STATUS, *[_POINTER] * 5),
    "denoise_file": (_STATUS, *[_POINTER] * 5),
    "ocr_file": (_STATUS, *[_POINTER] * 5),
    "denoise_options_init": (None, _POINTER, c_size_t),
    "filter_init_treatment": (_STATUS, _POINTER, c_size_t, c_char_p, _POINTER),
    "document_text": (c_char_p, _POINTER),
    "document_format": (_STATUS, _POINTER, c_int32, _POINTER, _POINTER),
    "document_format_page": (_STATUS, _POINTER, c_int64, c_int32, _POINTER, _POINTER),
    "document_region_count": (c_int64, _POINTER),
    "document_region": (_STATUS, _POINTER, c_int64, _POINTER, c_size_t),
    "document_cell": (_STATUS, _POINTER, c_int64, _POINTER, c_size_t),
    "document_count": (c_int64, _POINTER, c_int32),
    "document_element": (_STATUS, _POINTER, c_int32, c_int64, _POINTER, c_size_t),
    "document_destroy": (None, _POINTER),
    "report_create": (_POINTER,),
    "report_warning_count": (c_int64, _POINTER),
    "report_filter_count": (c_int64, _POINTER),
    "report_filter": (_STATUS, _POINTER, c_int64, _POINTER, c_size_t),
    "report_treatment": (c_char_p, _POINTER, c_int64),
    "report_json": (c_char_p, _POINTER),
    "reader_open": (_STATUS, _POINTER, _POINTER, c_size_t, _POINTER, _POINTER, _POINTER),
    "reader_open_memory": (_STATUS, _POINTER, c_char_p, c_size_t, c_char_p, *[_POINTER] * 3),
    "reader_page_count": (c_int64, _POINTER),
    "reader_page_file": (c_int64, _POINTER, c_int64),
    "reader_page_path": (c_char_p, _POINTER, c_int64),
    "reader_stack_info": (_STATUS, _POINTER, _POINTER, c_size_t),
    "reader_read": (_STATUS, _POINTER, c_int64, _POINTER, c_size_t, _POINTER),
    "reader_close": (None, _POINTER),
    "file_list_create": (_STATUS, _POINTER, _POINTER, c_size_t, _POINTER, _POINTER, _POINTER),
    "file_list_count": (c_int64, _POINTER),
    "file_list_path": (c_char_p, _POINTER, c_int64),
    "file_list_destroy": (None, _POINTER),
    "writer_open": (_STATUS, *[_POINTER] * 5),
    "writer_open_memory": (_STATUS, *[_POINTER] * 5),
    "writer_bytes": (_POINTER, _POINTER, _POINTER),
    "writer_copy_metadata": (_STATUS, *[_POINTER] * 3),
    "writer_write": (_STATUS, *[_POINTER] * 3),
    "writer_finish": (_STATUS, _POINTER, _POINTER),
    "writer_close": (None, _POINTER),
    "context_create": (_STATUS, *[_POINTER] * 3),
    "context_destroy": (None, _POINTER),
    "buffer_create": (_STATUS, _POINTER, c_char_p, c_int64, _POINTER, _POINTER),
    "buffer_data": (_POINTER, _POINTER),
    "buffer_destroy": (None, _POINTER),
    "device_list_create": (_STATUS, *[_POINTER] * 3),
    "device_list_count": (c_int64, _POINTER),
    "device_list_get": (_STATUS, _POINTER, c_int64, _POINTER, c_size_t),
    "device_list_unavailable_count": (c_int64, _POINTER),
    "device_list_unavailable": (_STATUS, _POINTER, c_int64, _POINTER, c_size_t),
    "device_list_destroy": (None, _POINTER),
    "tune": (_STATUS, *[_POINTER] * 3),
}
