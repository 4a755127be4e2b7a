//! The main section of a JAR's `META-INF/MANIFEST.MF`.

use super::archive::Archive;
use crate::error::ReadError;
use crate::model::Type;

pub(super) const PATH: &str = "META-INF/MANIFEST.MF";

#[derive(Default)]
pub(super) struct Manifest {
    pub main_class: Option<Type>,
    /// The URLs of further JARs and folders.
    pub class_path: Vec<String>,
    /// Whether `META-INF/versions` has classes and resources for later releases of Java.
    pub is_multi_release: bool,
}

impl Manifest {
    /// The manifest of an archive, whose name may be in any letter case.
    pub fn of(archive: &Archive) -> Result<Option<Self>, ReadError> {
        let path = archive.paths().filter(|path| path.eq_ignore_ascii_case(PATH)).min();
        path.map(|path| Ok(Self::parse(&archive.read(path)?))).transpose()
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let headers = main_headers(bytes);
        let value = |name: &str| {
            let mut pairs = headers.iter().rev().filter_map(|header| header.split_once(':'));
            pairs.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
        };
        // Spring Boot's `Main-Class` only opens the JARs inside this one, and then calls `Start-Class`.
        let main_class = value("Start-Class").or_else(|| value("Main-Class"));
        Self {
            main_class: main_class.and_then(|name| Type::of_class(&name.replace('.', "/"))),
            class_path: value("Class-Path").unwrap_or_default().split_ascii_whitespace().map(str::to_owned).collect(),
            is_multi_release: value("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true")),
        }
    }
}

/// The headers before the first empty line. A line that starts with a space continues the one before, which may end
/// in the middle of a character.
fn main_headers(bytes: &[u8]) -> Vec<String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let lines = bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let mut headers: Vec<Vec<u8>> = Vec::new();
    for line in lines.flat_map(|line| line.split(|&byte| byte == b'\r')).take_while(|line| !line.is_empty()) {
        match (line.strip_prefix(b" "), headers.last_mut()) {
            (Some(rest), Some(header)) => header.extend(rest),
            _ => headers.push(line.to_vec()),
        }
    }
    headers.iter().map(|header| String::from_utf8_lossy(header).into_owned()).collect()
}
