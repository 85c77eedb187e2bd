//! `gpuimg.h` in Rust. The header is the manual; the `gpuimg` crate is the safe way to call it.
//!
//! The tests have the C compiler check every declaration against the installed header.

#![allow(non_camel_case_types)]

use std::os::raw::{c_char, c_void};

#[macro_use]
mod declare;
#[cfg(test)]
mod tests;

pub type gpuimg_status = i32;

constants! {
    GPUIMG_VERSION_MAJOR = 1,
    GPUIMG_VERSION_MINOR = 1,
    GPUIMG_VERSION_PATCH = 0,

    GPUIMG_OK = 0,
    GPUIMG_ERROR_ARGUMENT = 1,
    GPUIMG_ERROR_UNSUPPORTED = 2,
    GPUIMG_ERROR_NO_DEVICE = 3,
    GPUIMG_ERROR_DEVICE = 4,
    GPUIMG_ERROR_MEMORY = 5,
    GPUIMG_ERROR_FILE = 6,
    GPUIMG_ERROR_FORMAT = 7,
    GPUIMG_ERROR_MODEL = 8,
    GPUIMG_ERROR_LIMIT = 9,
    GPUIMG_ERROR_CANCELLED = 10,
    GPUIMG_ERROR_PARTIAL = 11,
    GPUIMG_ERROR_INTERNAL = 12,

    GPUIMG_U8 = 1,
    GPUIMG_U16 = 2,
    GPUIMG_F32 = 3,
    GPUIMG_F64 = 4,
    GPUIMG_I8 = 5,
    GPUIMG_I16 = 6,
    GPUIMG_U32 = 7,
    GPUIMG_I32 = 8,

    GPUIMG_MEMORY_HOST = 0,
    GPUIMG_MEMORY_CUDA = 1,
    GPUIMG_MEMORY_OPENCL = 2,

    GPUIMG_APERTURE_SCHARR = -1,

    GPUIMG_FILTER_GABOR = 0,
    GPUIMG_FILTER_DIRAC = 1,
    GPUIMG_FILTER_GABOR3 = 2,
    GPUIMG_FILTER_LINES = 3,
    GPUIMG_FILTER_SHADOWS = 4,
    GPUIMG_FILTER_STREAKS = 5,
    GPUIMG_FILTER_MEND = 6,

    GPUIMG_ALONG_UNKNOWN = 0,
    GPUIMG_ALONG_X = 1,
    GPUIMG_ALONG_Y = 2,
    GPUIMG_ALONG_Z = 3,
    GPUIMG_ALONG_DEGREES = 4,

    GPUIMG_BOUNDARY_REFLECT = 0,
    GPUIMG_BOUNDARY_PERIODIC = 1,

    GPUIMG_SCALING_DEFAULT = 0,
    GPUIMG_SCALING_RANGE = 1,
    GPUIMG_SCALING_MAX = 2,
    GPUIMG_SCALING_NONE = 3,

    GPUIMG_NOISE_DEFAULT = 0,
    GPUIMG_NOISE_ADDITIVE = 1,
    GPUIMG_NOISE_MULTIPLICATIVE = 2,

    GPUIMG_ENGINE_AUTO = 0,
    GPUIMG_ENGINE_TESSERACT = 1,
    GPUIMG_ENGINE_FAST = 2,

    GPUIMG_OUTPUT_TEXT = 0,
    GPUIMG_OUTPUT_HOCR = 1,
    GPUIMG_OUTPUT_TSV = 2,
    GPUIMG_OUTPUT_ALTO = 3,
    GPUIMG_OUTPUT_PDF = 4,
    GPUIMG_OUTPUT_TEXT_ONLY_PDF = 5,
    GPUIMG_OUTPUT_PREVIEW = 6,
    GPUIMG_OUTPUT_MARKDOWN = 7,
    GPUIMG_OUTPUT_JSON = 8,
    GPUIMG_OUTPUT_PAGE_XML = 9,

    GPUIMG_LEVEL_PAGE = 0,
    GPUIMG_LEVEL_BLOCK = 1,
    GPUIMG_LEVEL_PARAGRAPH = 2,
    GPUIMG_LEVEL_LINE = 3,
    GPUIMG_LEVEL_WORD = 4,

    GPUIMG_ROLE_NONE = 0,
    GPUIMG_ROLE_PARAGRAPH = 1,
    GPUIMG_ROLE_HEADING = 2,
    GPUIMG_ROLE_LIST_ITEM = 3,
    GPUIMG_ROLE_TABLE = 4,
    GPUIMG_ROLE_CAPTION = 5,
    GPUIMG_ROLE_HEADER = 6,
    GPUIMG_ROLE_FOOTER = 7,
    GPUIMG_ROLE_PICTURE = 8,

    GPUIMG_DIRECTION_LEFT_TO_RIGHT = 0,
    GPUIMG_DIRECTION_RIGHT_TO_LEFT = 1,
    GPUIMG_DIRECTION_TOP_TO_BOTTOM = 2,

    GPUIMG_LOG_WARNING = 1,
    GPUIMG_LOG_INFO = 2,
}

opaque_types! {
    gpuimg_context,
    gpuimg_report,
    gpuimg_document,
    gpuimg_reader,
    gpuimg_file_list,
    gpuimg_writer,
    gpuimg_buffer,
    gpuimg_device_list,
}

callbacks! {
    fn gpuimg_progress_callback(user_data: *mut c_void, done: i64, total: i64) -> i32;
    fn gpuimg_points_callback(
        user_data: *mut c_void, frame: i64, points: *const gpuimg_edge_point, count: usize
    ) -> i32;
    fn gpuimg_read_callback(user_data: *mut c_void, x: i64, y: i64, z: i64, part: *const gpuimg_image) -> i32;
    fn gpuimg_write_callback(user_data: *mut c_void, bytes: *const c_void, count: usize) -> i32;
    fn gpuimg_page_callback(user_data: *mut c_void, page: i64, document: *const gpuimg_document) -> i32;
    fn gpuimg_failure_callback(user_data: *mut c_void, page: i64, message: *const c_char) -> i32;
    fn gpuimg_log_callback(user_data: *mut c_void, level: i32, message: *const c_char);
    fn gpuimg_probe_callback(user_data: *mut c_void, backend: *const c_char) -> *const c_char;
}

structs! {
    struct gpuimg_image {
        struct_size: usize,
        data: *mut c_void,
        offset: i64,
        width: i64,
        height: i64,
        depth: i64,
        channel_stride: i64,
        x_stride: i64,
        y_stride: i64,
        z_stride: i64,
        channels: i32,
        r#type: i32,
        memory: i32,
        has_alpha: i32,
        x_dpi: f64,
        y_dpi: f64,
    }

    struct gpuimg_edge_point {
        struct_size: u32,
        reserved: i32,
        x: f64,
        y: f64,
        degrees: f64,
        strength: f64,
    }

    struct gpuimg_canny_options {
        struct_size: usize,
        device: *const c_char,
        progress: gpuimg_progress_callback,
        user_data: *mut c_void,
        stream: *mut c_void,
        mask: *const gpuimg_image,
        on_points: gpuimg_points_callback,
        reserved: *mut c_void,
        use_stream: i32,
        has_thresholds: i32,
        low: f64,
        high: f64,
        aperture: i32,
        l2: i32,
        quantiles: i32,
        gradients: i32,
        sigma: f64,
    }

    struct gpuimg_filter {
        struct_size: u32,
        kind: i32,
        level: f64,
        sigma_x: f64,
        sigma_y: f64,
        degrees: f64,
        frequency: f64,
        phase_degrees: f64,
        sigma_z: f64,
        x_degrees: f64,
        y_degrees: f64,
    }

    struct gpuimg_block {
        struct_size: u32,
        reserved: i32,
        x: i64,
        y: i64,
        z: i64,
        whole_width: i64,
        whole_height: i64,
        whole_depth: i64,
    }

    struct gpuimg_denoise_options {
        struct_size: usize,
        device: *const c_char,
        progress: gpuimg_progress_callback,
        user_data: *mut c_void,
        stream: *mut c_void,
        psi: *const gpuimg_image,
        filters: *const gpuimg_filter,
        filter_count: usize,
        noise_sample: *const gpuimg_image,
        block: *const gpuimg_block,
        noise: *mut gpuimg_writer,
        preview: *mut gpuimg_writer,
        use_stream: i32,
        iterations: i32,
        boundary: i32,
        scaling: i32,
        precision: i32,
        noise_kind: i32,
        volume: i32,
        reserved: i32,
        beta: f64,
        relaxation: f64,
        range_min: f64,
        range_max: f64,
        rms: f64,
        tolerance: f64,
        spacing_x: f64,
        spacing_y: f64,
        spacing_z: f64,
        kind: i32,
        along: i32,
        along_degrees: f64,
        clip: i32,
        reserved_2: i32,
    }

    struct gpuimg_ocr_output {
        struct_size: usize,
        path: *const c_char,
        write: gpuimg_write_callback,
        user_data: *mut c_void,
        first_page: i64,
        page_count: i64,
        format: i32,
        reserved: i32,
    }

    struct gpuimg_ocr_options {
        struct_size: usize,
        device: *const c_char,
        progress: gpuimg_progress_callback,
        user_data: *mut c_void,
        on_page: gpuimg_page_callback,
        language: *const c_char,
        tessdata_dir: *const c_char,
        pages: *const c_char,
        variables: *const *const c_char,
        variable_count: usize,
        engine: i32,
        page_mode: i32,
        dpi: f64,
        outputs: *const gpuimg_ocr_output,
        output_count: usize,
        redo: i32,
        stock_model: i32,
        on_failure: gpuimg_failure_callback,
    }

    struct gpuimg_element {
        struct_size: usize,
        text: *const c_char,
        error: *const c_char,
        source: *const c_char,
        page: i64,
        parent: i64,
        first_child: i64,
        child_count: i64,
        left: i64,
        top: i64,
        width: i64,
        height: i64,
        confidence: f64,
        x_dpi: f64,
        y_dpi: f64,
        start_x: f64,
        start_y: f64,
        end_x: f64,
        end_y: f64,
        x_height: f64,
        ascent: f64,
        descent: f64,
        region: i64,
        role: i32,
        direction: i32,
        cell: i64,
        language: *const c_char,
    }

    struct gpuimg_region {
        struct_size: usize,
        text: *const c_char,
        parent: i64,
        left: i64,
        top: i64,
        width: i64,
        height: i64,
        confidence: f64,
        role: i32,
        level: i32,
        first_cell: i64,
        cell_count: i64,
        row_count: i64,
        column_count: i64,
        header_row_count: i64,
    }

    struct gpuimg_cell {
        struct_size: usize,
        text: *const c_char,
        region: i64,
        left: i64,
        top: i64,
        width: i64,
        height: i64,
        confidence: f64,
        row: i64,
        column: i64,
        row_span: i64,
        column_span: i64,
    }

    struct gpuimg_reader_options {
        struct_size: u32,
        grey: i32,
        follow_lists: i32,
        reserved: i32,
    }

    struct gpuimg_stack_info {
        struct_size: u32,
        has_unit: i32,
        channels: i64,
        slices: i64,
        frames: i64,
        channel_step: i64,
        slice_step: i64,
        frame_step: i64,
        x_spacing: f64,
        y_spacing: f64,
        z_spacing: f64,
    }

    struct gpuimg_writer_options {
        struct_size: u32,
        jpeg_quality: i32,
        page_count: i64,
    }

    struct gpuimg_context_options {
        struct_size: usize,
        device: *const c_char,
        cache_dir: *const c_char,
        log: gpuimg_log_callback,
        probe: gpuimg_probe_callback,
        user_data: *mut c_void,
        memory_limit: i64,
        threads: i32,
        nesting_limit: i32,
        pixel_limit: i64,
        page_limit: i64,
        child_time_limit: f64,
    }

    struct gpuimg_device_info {
        struct_size: usize,
        id: *const c_char,
        name: *const c_char,
        backend: *const c_char,
        driver: *const c_char,
        note: *const c_char,
        memory_bytes: i64,
        is_gpu: i32,
        has_f64: i32,
    }

    struct gpuimg_unavailable_info {
        struct_size: usize,
        backend: *const c_char,
        why: *const c_char,
        cure: *const c_char,
    }

    struct gpuimg_tune_options {
        struct_size: usize,
        device: *const c_char,
        progress: gpuimg_progress_callback,
        user_data: *mut c_void,
    }
}

functions! {
    fn gpuimg_version() -> *const c_char;
    fn gpuimg_status_text(status: gpuimg_status) -> *const c_char;
    fn gpuimg_image_init(
        image: *mut gpuimg_image, struct_size: usize, data: *mut c_void, r#type: i32, width: i64, height: i64,
        channels: i32
    );
    fn gpuimg_canny_options_init(options: *mut gpuimg_canny_options, struct_size: usize);
    fn gpuimg_canny(
        context: *mut gpuimg_context, input: *const gpuimg_image, output: *const gpuimg_image,
        options: *const gpuimg_canny_options, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_filter_init_gabor(
        filter: *mut gpuimg_filter, struct_size: usize, level: f64, sigma_x: f64, sigma_y: f64, degrees: f64
    );
    fn gpuimg_filter_init_gabor3(
        filter: *mut gpuimg_filter, struct_size: usize, level: f64, sigma_x: f64, sigma_y: f64, sigma_z: f64,
        x_degrees: f64, y_degrees: f64, z_degrees: f64
    );
    fn gpuimg_filter_init_dirac(filter: *mut gpuimg_filter, struct_size: usize, level: f64);
    fn gpuimg_filter_init_treatment(
        filter: *mut gpuimg_filter, struct_size: usize, text: *const c_char, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_block_init(
        block: *mut gpuimg_block, struct_size: usize, whole_width: i64, whole_height: i64, whole_depth: i64
    );
    fn gpuimg_denoise_options_init(options: *mut gpuimg_denoise_options, struct_size: usize);
    fn gpuimg_denoise(
        context: *mut gpuimg_context, input: *const gpuimg_image, output: *const gpuimg_image,
        options: *const gpuimg_denoise_options, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_denoise_estimate(
        context: *mut gpuimg_context, input: *const gpuimg_image, read: gpuimg_read_callback,
        options: *const gpuimg_denoise_options, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_ocr_output_init(output: *mut gpuimg_ocr_output, struct_size: usize, format: i32, path: *const c_char);
    fn gpuimg_ocr_options_init(options: *mut gpuimg_ocr_options, struct_size: usize);
    fn gpuimg_ocr(
        context: *mut gpuimg_context, pages: *const gpuimg_image, page_count: usize,
        options: *const gpuimg_ocr_options, document: *mut *mut gpuimg_document, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_ocr_languages(
        context: *mut gpuimg_context, tessdata_dir: *const c_char, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_document_text(document: *const gpuimg_document) -> *const c_char;
    fn gpuimg_document_format(
        document: *const gpuimg_document, format: i32, text: *mut *const c_char, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_document_format_page(
        document: *const gpuimg_document, index: i64, format: i32, text: *mut *const c_char,
        report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_document_count(document: *const gpuimg_document, level: i32) -> i64;
    fn gpuimg_document_element(
        document: *const gpuimg_document, level: i32, index: i64, element: *mut gpuimg_element,
        struct_size: usize
    ) -> gpuimg_status;
    fn gpuimg_document_region_count(document: *const gpuimg_document) -> i64;
    fn gpuimg_document_region(
        document: *const gpuimg_document, index: i64, region: *mut gpuimg_region, struct_size: usize
    ) -> gpuimg_status;
    fn gpuimg_document_cell(
        document: *const gpuimg_document, index: i64, cell: *mut gpuimg_cell, struct_size: usize
    ) -> gpuimg_status;
    fn gpuimg_document_destroy(document: *mut gpuimg_document);
    fn gpuimg_report_create() -> *mut gpuimg_report;
    fn gpuimg_report_destroy(report: *mut gpuimg_report);
    fn gpuimg_report_message(report: *const gpuimg_report) -> *const c_char;
    fn gpuimg_report_device(report: *const gpuimg_report) -> *const c_char;
    fn gpuimg_report_reason(report: *const gpuimg_report) -> *const c_char;
    fn gpuimg_report_text(report: *const gpuimg_report, key: *const c_char) -> *const c_char;
    fn gpuimg_report_number(report: *const gpuimg_report, key: *const c_char, value: *mut f64) -> i32;
    fn gpuimg_report_warning_count(report: *const gpuimg_report) -> i64;
    fn gpuimg_report_warning(report: *const gpuimg_report, index: i64) -> *const c_char;
    fn gpuimg_report_failure_count(report: *const gpuimg_report) -> i64;
    fn gpuimg_report_failure(report: *const gpuimg_report, index: i64, page: *mut i64) -> *const c_char;
    fn gpuimg_report_filter_count(report: *const gpuimg_report) -> i64;
    fn gpuimg_report_filter(
        report: *const gpuimg_report, index: i64, filter: *mut gpuimg_filter, struct_size: usize
    ) -> gpuimg_status;
    fn gpuimg_report_treatment(report: *const gpuimg_report, index: i64) -> *const c_char;
    fn gpuimg_report_json(report: *mut gpuimg_report) -> *const c_char;
    fn gpuimg_reader_options_init(options: *mut gpuimg_reader_options, struct_size: usize);
    fn gpuimg_reader_open(
        context: *mut gpuimg_context, paths: *const *const c_char, path_count: usize,
        options: *const gpuimg_reader_options, reader: *mut *mut gpuimg_reader, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_reader_open_memory(
        context: *mut gpuimg_context, bytes: *const c_void, count: usize, name: *const c_char,
        options: *const gpuimg_reader_options, reader: *mut *mut gpuimg_reader, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_reader_page_count(reader: *const gpuimg_reader) -> i64;
    fn gpuimg_reader_page_file(reader: *const gpuimg_reader, page: i64) -> i64;
    fn gpuimg_reader_page_path(reader: *const gpuimg_reader, page: i64) -> *const c_char;
    fn gpuimg_reader_read(
        reader: *mut gpuimg_reader, page: i64, image: *mut gpuimg_image, struct_size: usize,
        report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_reader_close(reader: *mut gpuimg_reader);
    fn gpuimg_reader_stack_info(
        reader: *const gpuimg_reader, info: *mut gpuimg_stack_info, struct_size: usize
    ) -> gpuimg_status;
    fn gpuimg_file_list_create(
        context: *mut gpuimg_context, paths: *const *const c_char, path_count: usize,
        options: *const gpuimg_reader_options, list: *mut *mut gpuimg_file_list, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_file_list_count(list: *const gpuimg_file_list) -> i64;
    fn gpuimg_file_list_path(list: *const gpuimg_file_list, index: i64) -> *const c_char;
    fn gpuimg_file_list_destroy(list: *mut gpuimg_file_list);
    fn gpuimg_writer_options_init(options: *mut gpuimg_writer_options, struct_size: usize);
    fn gpuimg_writer_open(
        context: *mut gpuimg_context, path: *const c_char, options: *const gpuimg_writer_options,
        writer: *mut *mut gpuimg_writer, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_writer_open_memory(
        context: *mut gpuimg_context, extension: *const c_char, options: *const gpuimg_writer_options,
        writer: *mut *mut gpuimg_writer, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_writer_bytes(writer: *const gpuimg_writer, count: *mut usize) -> *const c_void;
    fn gpuimg_writer_copy_metadata(
        writer: *mut gpuimg_writer, reader: *const gpuimg_reader, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_writer_write(
        writer: *mut gpuimg_writer, image: *const gpuimg_image, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_writer_finish(writer: *mut gpuimg_writer, report: *mut gpuimg_report) -> gpuimg_status;
    fn gpuimg_writer_close(writer: *mut gpuimg_writer);
    fn gpuimg_denoise_file(
        context: *mut gpuimg_context, reader: *mut gpuimg_reader, writer: *mut gpuimg_writer,
        options: *const gpuimg_denoise_options, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_canny_file(
        context: *mut gpuimg_context, reader: *mut gpuimg_reader, writer: *mut gpuimg_writer,
        options: *const gpuimg_canny_options, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_ocr_file(
        context: *mut gpuimg_context, reader: *mut gpuimg_reader, options: *const gpuimg_ocr_options,
        document: *mut *mut gpuimg_document, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_context_options_init(options: *mut gpuimg_context_options, struct_size: usize);
    fn gpuimg_context_create(
        options: *const gpuimg_context_options, context: *mut *mut gpuimg_context, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_context_destroy(context: *mut gpuimg_context);
    fn gpuimg_buffer_create(
        context: *mut gpuimg_context, device: *const c_char, bytes: i64, buffer: *mut *mut gpuimg_buffer,
        report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_buffer_data(buffer: *const gpuimg_buffer) -> *mut c_void;
    fn gpuimg_buffer_destroy(buffer: *mut gpuimg_buffer);
    fn gpuimg_device_list_create(
        context: *mut gpuimg_context, list: *mut *mut gpuimg_device_list, report: *mut gpuimg_report
    ) -> gpuimg_status;
    fn gpuimg_device_list_count(list: *const gpuimg_device_list) -> i64;
    fn gpuimg_device_list_get(
        list: *const gpuimg_device_list, index: i64, info: *mut gpuimg_device_info, struct_size: usize
    ) -> gpuimg_status;
    fn gpuimg_device_list_unavailable_count(list: *const gpuimg_device_list) -> i64;
    fn gpuimg_device_list_unavailable(
        list: *const gpuimg_device_list, index: i64, info: *mut gpuimg_unavailable_info, struct_size: usize
    ) -> gpuimg_status;
    fn gpuimg_device_list_json(list: *const gpuimg_device_list) -> *const c_char;
    fn gpuimg_device_list_destroy(list: *mut gpuimg_device_list);
    fn gpuimg_tune_options_init(options: *mut gpuimg_tune_options, struct_size: usize);
    fn gpuimg_tune(
        context: *mut gpuimg_context, options: *const gpuimg_tune_options, report: *mut gpuimg_report
    ) -> gpuimg_status;
}
