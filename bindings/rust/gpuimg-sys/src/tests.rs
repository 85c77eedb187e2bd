//! The C compiler checks the declarations against the header that pkg-config finds.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use super::*;

pub struct Signature {
    pub name: &'static str,
    pub parameters: &'static [&'static str],
    pub result: &'static str,
}

pub struct Field {
    pub name: &'static str,
    pub kind: &'static str,
    pub offset: usize,
    pub size: usize,
}

pub struct Struct {
    pub name: &'static str,
    pub size: usize,
    pub fields: Vec<Field>,
}

fn header_path() -> String {
    let answer = Command::new("pkg-config").args(["--variable=includedir", "gpuimg"]).output().unwrap();
    String::from_utf8(answer.stdout).unwrap().trim().replace("\\ ", " ") + "/gpuimg.h"
}

/// The header's names that start with `prefix` and are followed by `suffix`.
fn names_in_header(prefix: &str, suffix: &str) -> BTreeSet<String> {
    let header = std::fs::read_to_string(header_path()).unwrap();
    let ends_name = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    header
        .match_indices(prefix)
        .map(|(start, _)| header[start..].split_at(header[start..].find(ends_name).unwrap()))
        .filter(|(_, rest)| rest.starts_with(suffix))
        .map(|(name, _)| name.to_owned())
        .collect()
}

fn set(names: impl IntoIterator<Item = &'static str>) -> BTreeSet<String> {
    names.into_iter().map(str::to_owned).collect()
}

fn c_type(rust: &str) -> String {
    let rust = rust.trim();
    if let Some(target) = rust.strip_prefix('*').map(str::trim_start) {
        return match target.strip_prefix("const") {
            Some(target) => c_type(target) + " const *",
            None => c_type(target.strip_prefix("mut").unwrap()) + " *",
        };
    }
    match rust {
        "" | "c_void" => "void",
        "c_char" => "char",
        "usize" => "size_t",
        "i32" => "int32_t",
        "u32" => "uint32_t",
        "i64" => "int64_t",
        "f64" => "double",
        named => named,
    }
    .to_owned()
}

fn c_function_pointer(signature: &Signature) -> String {
    let parameters: Vec<_> = signature.parameters.iter().map(|kind| c_type(kind)).collect();
    let parameters = if parameters.is_empty() { c_type("") } else { parameters.join(", ") };
    format!("{} (*)({parameters})", c_type(signature.result))
}

fn has_type(expression: &str, kind: &str) -> String {
    format!("_Generic({expression}, {kind}: 1, default: 0)")
}

fn check_in_c(claims: impl IntoIterator<Item = String>) -> Result<(), String> {
    let mut compiler = Command::new(std::env::var("CC").unwrap_or_else(|_| "cc".to_owned()))
        .args(["-std=c11", "-fsyntax-only", "-include", &header_path(), "-x", "c", "-"])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let lines: Vec<_> =
        claims.into_iter().map(|claim| format!("_Static_assert({claim}, \"{claim}\");\n")).collect();
    compiler.stdin.take().unwrap().write_all(lines.concat().as_bytes()).unwrap();
    let done = compiler.wait_with_output().unwrap();
    done.status.success().then_some(()).ok_or_else(|| String::from_utf8_lossy(&done.stderr).into_owned())
}

#[test]
fn constants_are_the_headers() {
    let mut expected = names_in_header("GPUIMG_", " = ");
    expected.extend(names_in_header("GPUIMG_VERSION_", " "));
    assert_eq!(set(CONSTANTS.iter().map(|(name, _)| *name)), expected);
    check_in_c(CONSTANTS.iter().map(|(name, value)| format!("{name} == {value}"))).unwrap();
}

#[test]
fn structs_have_the_headers_sizes_offsets_and_types() {
    assert_eq!(set(structs().iter().map(|declared| declared.name)), names_in_header("gpuimg_", " {"));
    let mut claims = Vec::new();
    for Struct { name, size, fields } in structs() {
        assert_eq!(fields.iter().map(|field| field.size).sum::<usize>(), size, "{name} has padding");
        claims.push(format!("sizeof({name}) == {size}"));
        for field in fields {
            let member = field.name.trim_start_matches("r#");
            claims.push(format!("offsetof({name}, {member}) == {}", field.offset));
            claims.push(has_type(&format!("(({name} *)0)->{member}"), &c_type(field.kind)));
        }
    }
    check_in_c(claims).unwrap();
}

#[test]
fn functions_have_the_headers_signatures() {
    assert_eq!(set(FUNCTIONS.iter().map(|function| function.name)), names_in_header("gpuimg_", "("));
    check_in_c(FUNCTIONS.iter().map(|function| has_type(function.name, &c_function_pointer(function))))
        .unwrap();
}

#[test]
fn callbacks_have_the_headers_signatures() {
    assert_eq!(set(CALLBACKS.iter().map(|callback| callback.name)), names_in_header("gpuimg_", ")("));
    let claim =
        |callback: &Signature| has_type(&format!("({})0", callback.name), &c_function_pointer(callback));
    check_in_c(CALLBACKS.iter().map(claim)).unwrap();
}

#[test]
fn wrong_signature_is_noticed() {
    let wrong = Signature { name: "gpuimg_version", parameters: &[], result: "*mut c_char" };
    assert!(check_in_c([has_type(wrong.name, &c_function_pointer(&wrong))]).is_err());
}
