//! The standard streams, and files for results. Names and strings from an app must not be able to steer a terminal.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::path::Path;

use super::{Failure, Result};
pub use crate::compiler::report::is_control;

/// Standard output. Once nobody reads it, the process ends quietly.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut out = io::stdout().lock();
        match out.write_all(bytes).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => super::signals::exit(0),
            result => result.map(|()| bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Standard error, for an app's own output. On a terminal, control characters are escaped.
pub struct AppOutput;

impl Write for AppOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match io::stderr().is_terminal() {
            true => io::stderr().write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())?,
            false => io::stderr().write_all(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The text with its control characters escaped, except for newlines and tabs.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match is_control(character) && !matches!(character, '\n' | '\t') {
            true => shown += &format!("\\u{:04x}", u32::from(character)),
            false => shown.push(character),
        }
    }
    shown
}

/// Prints a line to standard error, which may be closed.
pub fn note(message: &str) {
    writeln!(io::stderr(), "{}", printable(message.trim_end())).ok();
}

pub fn complain(message: &str) {
    note(&format!("dexlift: {message}"));
}

pub fn create(path: &Path) -> Result<File> {
    // Opening a standard stream anew would empty the file that it is redirected to.
    let file = match path.to_str() {
        Some("/dev/stdout") => io::stdout().as_fd().try_clone_to_owned().map(File::from),
        Some("/dev/stderr") => io::stderr().as_fd().try_clone_to_owned().map(File::from),
        _ => File::create(path),
    };
    file.map_err(|error| Failure::about(path, error))
}
