//! Remarks as text that points into the source, and as JSON.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use serde_json::json;

use super::{Outcome, Remark};
use crate::bytecode::text::one_line;
use crate::report::place::method_name;
use crate::report::runs::Runs;
use crate::report::{Executed, MethodReport, Place, Sources};
use crate::trace::Subject;

/// Rises when a key of the JSON changes its meaning or goes away.
const JSON_VERSION: u32 = 1;
/// Longer lines of source are cut.
const MOST_COLUMNS: usize = 160;

/// Prints the remarks of one method after another. As text, it never says the same of a place twice.
pub struct RemarkPrinter {
    /// What to print remarks on; at first, everything.
    pub subjects: Vec<Subject>,
    /// Whether to print what was removed too; at first, not.
    pub shows_removed: bool,
    sources: Sources,
    said: HashSet<String>,
}

/// The file and the line in full, or else the method and the offset.
fn full_place(place: &Place) -> String {
    match &place.line {
        Some((file, line)) => format!("{file}:{line}"),
        None => format!("{}+{:#x}", place.method, place.offset),
    }
}

impl RemarkPrinter {
    /// It quotes the lines that it finds in `sources`.
    pub fn new(sources: Sources) -> Self {
        Self { subjects: Subject::ALL.into(), shows_removed: false, sources, said: HashSet::new() }
    }

    fn chosen<'r>(&self, report: &'r MethodReport) -> Vec<&'r Remark> {
        let is_shown = |remark: &&Remark| self.shows_removed || matches!(remark.outcome, Outcome::Kept(_));
        let mut seen = HashSet::new();
        let remarks = report.remarks.iter().filter(is_shown).filter(|remark| self.subjects.contains(&remark.subject));
        remarks.filter(|remark| seen.insert((remark.pos, remark.message()))).collect()
    }

    /// One line for a method that was compiled with [`Detail::remarks`](crate::report::Detail).
    pub fn json(&self, report: &MethodReport) -> String {
        let runs = Runs::of(report);
        let (mut remarks, mut counts) = (Vec::new(), HashMap::<_, Executed>::new());
        // Copies of an instruction with the same message are listed once.
        for remark in &report.remarks {
            if let Some(executed) = runs.as_ref().and_then(|runs| runs.of_remark(remark)) {
                *counts.entry((remark.pos, remark.message())).or_default() += executed;
            }
        }
        for remark in self.chosen(report) {
            let line = remarks.push_mut(remark.json());
            if let Some(executed) = counts.get(&(remark.pos, remark.message())) {
                (line["runs"], line["bytes"]) = (executed.instructions.into(), executed.bytes.into());
            }
        }
        one_line(json!({
            "version": JSON_VERSION,
            "method": report.method.to_string(),
            "loop_entry": report.loop_entry.as_ref().map(Place::json),
            "work": report.work(),
            "remarks": remarks,
        }))
    }

    /// The remarks of such a method, each followed by an empty line; nothing if it has none that are new.
    pub fn text(&mut self, report: &MethodReport) -> String {
        let (mut groups, mut group_of) = (Vec::<Vec<&Remark>>::new(), HashMap::new());
        for remark in self.chosen(report) {
            let place = full_place(&remark.place);
            if self.said.insert(format!("{place} {}", remark.message())) {
                let group = *group_of.entry((place, &remark.what)).or_insert_with(|| {
                    groups.push(Vec::new());
                    groups.len() - 1
                });
                groups[group].push(remark);
            }
        }
        let lines = groups.iter().flat_map(|copies| self.lines(copies[0], &copies[1..]));
        lines.fold(String::new(), |mut text, line| {
            let _ = writeln!(text, "{}", one_line(line.trim_end()));
            text
        })
    }

    /// A remark, and what became of other copies of its instruction.
    fn lines(&self, remark: &Remark, copies: &[&Remark]) -> Vec<String> {
        let place = &*remark.place;
        let own = self.quote(place, '^', "", "inlined here");
        let blamed = remark
            .culprit
            .as_ref()
            .and_then(|culprit| self.quote(culprit, '-', "because of this", "because of what is inlined here"));
        let blamed = blamed.filter(|blamed| own.as_ref().is_none_or(|own| own.at.line != blamed.at.line));
        let width = own.iter().chain(&blamed).map(|quote| quote.number.to_string().len()).max().unwrap_or(1);
        let gutter = " ".repeat(width);
        let mut lines = vec![
            format!("remark: {}", remark.message()),
            format!("{gutter}--> {} in `{}`", full_place(place), method_name(&place.method)),
        ];
        let mut file = place.line.as_ref().map(|(file, _)| file);
        for Quote { at, number, text, mark, label } in own.iter().chain(&blamed) {
            let quoted_file = at.line.as_ref().map(|(file, _)| file);
            if std::mem::replace(&mut file, quoted_file) != quoted_file {
                lines.push(format!("{gutter}::: {}", full_place(at)));
            }
            let underline = mark.to_string().repeat(text.chars().count());
            lines.extend([
                format!("{gutter} |"),
                format!("{number:width$} | {text}"),
                format!("{gutter} | {underline} {label}"),
            ]);
        }
        let callers: Vec<_> =
            place.chain().skip(1).map(|call| format!("`{}` at {call}", method_name(&call.method))).collect();
        if !callers.is_empty() {
            lines.push(format!("{gutter} = note: inlined into {}", callers.join(", into ")));
        }
        for copy in copies {
            let mut calls = copy.place.chain().skip(1).map(Place::to_string);
            let call = calls.find(|call| place.chain().all(|own| own.to_string() != *call));
            let which = call.map_or("in another copy".into(), |call| format!("as inlined at {call}"));
            lines.push(format!("{gutter} = note: {which}, {}", copy.message()));
        }
        lines.push(String::new());
        lines
    }

    /// The line of a place, or else that of the nearest call through which it was inlined.
    fn quote<'p>(&self, place: &'p Place, mark: char, own: &'static str, inlined: &'static str) -> Option<Quote<'p>> {
        place.chain().enumerate().find_map(|(depth, at)| {
            let text = self.sources.quote(at)?;
            let (text, number) = (text.chars().take(MOST_COLUMNS).collect(), at.line.as_ref()?.1);
            Some(Quote { at, number, text, mark, label: if depth == 0 { own } else { inlined } })
        })
    }
}

struct Quote<'p> {
    at: &'p Place,
    number: u32,
    text: String,
    mark: char,
    label: &'static str,
}
