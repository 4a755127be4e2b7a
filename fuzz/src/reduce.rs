//! Shrinks a failing smali program, by deleting what the failure does not need.

use std::collections::HashSet;
use std::ops::Range;
use std::time::Instant;

/// The smallest text found before `deadline` for which `fails` still holds. It must hold for `text`.
pub fn reduce(text: &str, deadline: Instant, fails: impl FnMut(&str) -> bool) -> String {
    let mut reducer = Reducer { lines: text.lines().map(str::to_owned).collect(), deadline, fails };
    loop {
        let before = reducer.lines.len();
        reducer.delete_each(|lines, start| enclosed(lines, start, ".method", ".end method"));
        reducer.delete_each(class);
        for statements in [8, 3, 1] {
            reducer.delete_each(|lines, start| until_line_marker(lines, start, statements));
        }
        for count in [12, 5, 3, 2, 1] {
            reducer.delete_each(|lines, start| {
                lines.get(start..start + count)?.iter().all(|line| is_detail(line)).then_some(start..start + count)
            });
        }
        reducer.delete_unused_labels();
        if reducer.lines.len() == before {
            return reducer.lines.join("\n") + "\n";
        }
    }
}

struct Reducer<F> {
    lines: Vec<String>,
    deadline: Instant,
    fails: F,
}

impl<F: FnMut(&str) -> bool> Reducer<F> {
    /// Tries to delete the range that `part` gives for each line. It goes backward, so that uses go before definitions.
    fn delete_each(&mut self, part: impl Fn(&[String], usize) -> Option<Range<usize>>) {
        for start in (0..self.lines.len()).rev() {
            if Instant::now() >= self.deadline {
                return;
            }
            let Some(part) = (start < self.lines.len()).then(|| part(&self.lines, start)).flatten() else { continue };
            // Labels stay unless their method goes, as code outside the part may jump to them.
            let is_whole = !is_detail(&self.lines[start]);
            let stays = |&(index, line): &(usize, &String)| !part.contains(&index) || !is_whole && is_label(line);
            let rest: Vec<String> = self.lines.iter().enumerate().filter(stays).map(|(_, line)| line.clone()).collect();
            self.attempt(rest);
        }
    }

    fn attempt(&mut self, lines: Vec<String>) {
        if lines.len() < self.lines.len() && (self.fails)(&lines.join("\n")) {
            self.lines = lines;
        }
    }

    fn delete_unused_labels(&mut self) {
        let mut kept = Vec::new();
        for method in self.lines.split_inclusive(|line| line.trim() == ".end method") {
            let uses = method.iter().filter(|line| !is_label(line));
            let used: HashSet<&str> = uses.flat_map(|line| line.split([' ', '{', '}'])).collect();
            kept.extend(method.iter().filter(|line| !is_label(line) || used.contains(line.trim())).cloned());
        }
        self.attempt(kept);
    }
}

fn is_label(line: &str) -> bool {
    line.trim_start().starts_with(':')
}

/// Whether the line can be deleted alone, unlike one that opens or closes a class or a method.
fn is_detail(line: &str) -> bool {
    ![".class", ".super", ".method", ".locals", ".end method"].iter().any(|word| line.trim_start().starts_with(word))
}

fn enclosed(lines: &[String], start: usize, first: &str, last: &str) -> Option<Range<usize>> {
    lines[start].starts_with(first).then_some(())?;
    Some(start..start + lines[start..].iter().position(|line| line.starts_with(last))? + 1)
}

fn class(lines: &[String], start: usize) -> Option<Range<usize>> {
    let length = lines[start + 1..].iter().take_while(|line| !line.starts_with(".class")).count();
    lines[start].starts_with(".class").then_some(start..start + 1 + length)
}

/// The lines of the next `statements` statements. The generator starts each with a `.line`.
fn until_line_marker(lines: &[String], start: usize, statements: usize) -> Option<Range<usize>> {
    let is_marker = |line: &String| line.trim_start().starts_with(".line");
    is_marker(&lines[start]).then_some(())?;
    let in_method = lines[start..].iter().take_while(|line| is_detail(line));
    let (length, _) = in_method.enumerate().filter(|(_, line)| is_marker(line)).nth(statements)?;
    Some(start..start + length)
}
