//! The source files that reports quote.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Place;
use crate::bytecode::text::one_line;
use crate::bytecode::{ReadError, files_below};

/// Smali, Java and Kotlin files. Only those that were added are ever read, whatever a class calls its source.
#[derive(Debug, Default)]
pub struct Sources {
    /// Smali files by path, and others by name.
    files: HashMap<String, Vec<File>>,
}

#[derive(Debug)]
struct File {
    path: PathBuf,
    lines: OnceLock<Vec<String>>,
}

impl File {
    fn lines(&self) -> &[String] {
        self.lines.get_or_init(|| {
            let bytes = fs::read(&self.path).unwrap_or_default();
            // Java and smali both take a carriage return alone for the end of a line.
            let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
            text.split_terminator(['\n', '\r']).map(str::to_owned).collect()
        })
    }

    fn package(&self) -> &str {
        let declared = self.lines().iter().find_map(|line| line.trim_start().strip_prefix("package "));
        declared.and_then(|rest| rest.split([';', '/']).next()).unwrap_or_default().trim()
    }
}

impl Sources {
    /// Adds a source file, or those below a folder. Other files are passed over.
    pub fn add_path(&mut self, path: &Path) -> Result<(), ReadError> {
        for path in if path.is_dir() { files_below(path)? } else { vec![path.to_owned()] } {
            let key = match path.extension().and_then(|extension| extension.to_str()) {
                Some("smali") => path.as_os_str(),
                Some("java" | "kt") => path.file_name().unwrap_or_default(),
                _ => continue,
            };
            let key = key.to_string_lossy().into_owned();
            self.files.entry(key).or_default().push(File { path, lines: OnceLock::new() });
        }
        Ok(())
    }

    /// The line that a place points at, trimmed and safe to show.
    pub(super) fn quote(&self, place: &Place) -> Option<String> {
        let ((name, line), class) = (place.line.as_ref()?, place.method.class.java_name());
        let package = class.rsplit_once('.').map_or("", |(package, _)| package);
        let file =
            self.files.get(&**name)?.iter().find(|file| name.ends_with(".smali") || file.package() == package)?;
        let text = file.lines().get(line.checked_sub(1)? as usize)?;
        Some(one_line(text.trim().replace('\t', " ")))
    }
}
