//! The deliberate faults of `faults.txt`, which show that the campaign finds bugs.

use std::path::Path;
use std::{fs, io};

/// Names the fault that is switched on in a tree with faults.
pub const FAULT_VARIABLE: &str = "DEXLIFT_FAULT";

/// One wrong expression in the compiler or the runtime.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    /// What it is called.
    pub name: &'static str,
    /// What goes wrong.
    pub description: &'static str,
    /// Its file, from the root of the workspace.
    pub file: &'static str,
    pattern: &'static str,
    wrong: &'static str,
}

impl Fault {
    /// Every fault.
    pub fn all() -> Vec<Self> {
        let parse = |entry: &'static str| {
            let [title, file, pattern, wrong] = entry.lines().collect::<Vec<_>>()[..] else { return None };
            let (name, description) = title.split_once(": ")?;
            Some(Self { name, description, file, pattern, wrong })
        };
        let entries = include_str!("../faults.txt").split("\n\n").skip(1);
        entries.map(|entry| parse(entry).unwrap_or_else(|| panic!("malformed fault: {entry}"))).collect()
    }

    /// The fault's file in the tree at `root`, with a switch between the right and the wrong expression.
    pub fn planted(&self, root: &Path) -> io::Result<String> {
        let source = fs::read_to_string(root.join(self.file))?;
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        let parts: Vec<String> = self.pattern.split(['«', '»']).map(squeeze).collect();
        let (squeezed, pattern) = (squeeze(&source), parts.concat());
        let [(start, _)] = squeezed.match_indices(&pattern).collect::<Vec<_>>()[..] else {
            let Self { name, file, pattern, .. } = self;
            return Err(io::Error::other(format!("{name} in fuzz/faults.txt: {file} must hold `{pattern}` just once")));
        };
        let visible = source.char_indices().filter(|(_, c)| !c.is_whitespace());
        let places: Vec<usize> = visible.flat_map(|(at, c)| at..at + c.len_utf8()).collect();
        let first = start + parts[0].len();
        let (from, to) = (places[first], places[first + parts[1].len() - 1] + 1);
        let is_on = format!("std::env::var({FAULT_VARIABLE:?}).is_ok_and(|fault| fault == {:?})", self.name);
        let switch =
            format!("**{{ static ON: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {is_on}); &ON }}");

        Ok(format!(
            "{}std::convert::identity(if {switch} {{ {} }} else {{ {} }}){}",
            &source[..from],
            self.wrong,
            &source[from..to],
            &source[to..]
        ))
    }
}
