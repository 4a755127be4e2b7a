//! What a program is given from the command line, and the report of what it asked for in vain.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::arguments::Surroundings;
use super::output::complain;
use super::{Failure, Result};
use crate::Builder;
use crate::compiler::report::one_line;

const SHOWN_GAPS: usize = 10;

impl Surroundings {
    pub fn configure(&self, mut builder: Builder) -> Result<Builder> {
        builder = self.read_dir.iter().fold(self.dir.iter().fold(builder, Builder::dir), Builder::read_dir);
        for property in &self.properties {
            let (key, value) = property.split_once('=').unwrap_or((property, ""));
            builder = builder.property(key, value);
        }
        for variable in &self.env {
            builder = match (variable.split_once('='), std::env::var(variable)) {
                (Some((name, value)), _) => builder.env(name, value),
                (None, Ok(value)) => builder.env(variable, value),
                (None, Err(error)) => return Err(Failure::new(format_args!("--env {variable}: {error}"))),
            };
        }
        if let Some(folder) = self.save_dex.clone() {
            fs::create_dir_all(&folder).map_err(|error| Failure::about(&folder, error))?;
            builder = builder.on_dex(move |bytes| save_dex(&folder, bytes));
        }
        Ok(builder.assertions(self.enable_assertions))
    }

    /// The options that give another process the same.
    pub fn to_options(&self) -> Vec<OsString> {
        let paths =
            self.dir.iter().map(|path| ("--dir", path)).chain(self.read_dir.iter().map(|path| ("--read-dir", path)));
        let mut options: Vec<_> = paths.flat_map(|(option, path)| [option.into(), path.into()]).collect();
        options.extend(self.properties.iter().map(|property| format!("-D{property}").into()));
        options.extend(self.env.iter().map(|variable| format!("--env={variable}").into()));
        options.extend(self.enable_assertions.then(|| "-ea".into()));
        options
    }
}

/// Takes the first free name, unless an earlier one has these bytes.
pub fn save_dex(folder: &Path, bytes: &[u8]) {
    let extension = if bytes.starts_with(b"PK") { "zip" } else { "dex" };
    for path in (1u64..).map(|number| folder.join(format!("loaded-{number}.{extension}"))) {
        match File::create_new(&path).and_then(|mut file| file.write_all(bytes)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                if fs::read(&path).is_ok_and(|saved| saved == bytes) {
                    return;
                }
            }
            Err(error) => return complain(&format!("{}: {error}", path.display())),
            Ok(()) => return complain(&format!("saved {}", path.display())),
        }
    }
}

pub fn report_gaps(gaps: &[String]) {
    gaps.iter().take(SHOWN_GAPS).for_each(|gap| complain(&format!("gap: {}", one_line(gap))));
    if gaps.len() > SHOWN_GAPS {
        complain(&format!("and {} more gaps", gaps.len() - SHOWN_GAPS));
    }
}
