//! Holds each crate to its layers: a module may name only those that come before it.

use std::fs;
use std::path::Path;

use dexlift_compiler::bytecode::files_below;
use libtest_mimic::Trial;

use crate::support::{Outcome, Problem, test_path, trial, trials};

/// The folder of each crate's sources, and its top-level modules from the lowest up.
const CRATES: [(&str, &str); 3] = [
    ("bytecode/src", "limits text error model call_sites opcodes verify reading classfile dex smali input jdk"),
    ("src", "contract ir analysis trace ssa validate opt outline codegen report compiler"),
    ("runtime/src", "random math gaps streams files memory decoded classes objects jit exec natives api strings cli"),
];

pub fn trials() -> Vec<Trial> {
    let each = CRATES.map(|(folder, order)| trial(format!("layers::{folder}"), move || check(folder, order)));
    each.into_iter().chain(trials!["layers": a_back_arrow_is_found, the_validator_shares_no_analysis]).collect()
}

fn the_validator_shares_no_analysis() -> Outcome {
    for file in files_below(&test_path("../src/validate"))? {
        let text = fs::read_to_string(&file)?;
        assert!(!text.contains("analysis::") && !text.contains(".effects("), "{}", file.display());
    }
    Ok(())
}

fn check(folder: &str, order: &str) -> Outcome {
    let (top, order) = (test_path("..").join(folder), order.split(' ').collect::<Vec<_>>());
    let mut faults = Vec::new();
    for file in files_below(&top)?.iter().filter(|file| file.extension().is_some_and(|it| it == "rs")) {
        let path = file.strip_prefix(&top)?;
        // A unit test may put several layers together.
        let is_test = path.iter().any(|part| part.to_string_lossy().contains("tests"));
        if !is_test && !["lib.rs", "main.rs"].map(Path::new).contains(&path) {
            faults.extend(back_arrows(&order, path, &fs::read_to_string(file)?));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(Problem::Failed(faults.join("\n"))) }
}

/// What is wrong with the imports of the file at `path`, which is relative to its crate's sources.
fn back_arrows(order: &[&str], path: &Path, text: &str) -> Vec<String> {
    let own = Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_string_lossy();
    let Some(rank) = order.iter().position(|&layer| layer == own) else {
        return vec![format!("{}: `{own}` has no place in the order of layers", path.display())];
    };
    let lines = text.lines().take_while(|&line| line != "mod tests {");
    let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ");
    let levels = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let mut faults = Vec::new();
    for root in ["crate::".to_owned(), "super::".repeat(levels)] {
        for rest in code.split(&root).skip(1) {
            let named = rest.strip_prefix('{').map_or_else(|| vec![first_word(rest)], first_words);
            let later = named.into_iter().filter(|name| order[rank + 1..].contains(name));
            faults.extend(later.map(|name| format!("{}: `{own}` may not use `{name}`", path.display())));
        }
    }
    faults
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The first word of each path in a list such as `a::B, c::{D, E}}`.
fn first_words(list: &str) -> Vec<&str> {
    let (mut words, mut depth) = (vec![first_word(list)], 0);
    for (index, character) in list.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => words.push(first_word(&list[index + 1..])),
            _ => {}
        }
    }
    words
}

fn a_back_arrow_is_found() -> Outcome {
    let count = |path, text| back_arrows(&["ir", "opt"], Path::new(path), text).len();
    for text in ["use crate::opt::Unit;", "use crate::{ir::{A, B}, opt};", "let x = super::super::opt::run();"] {
        assert_eq!(count("ir/graph.rs", text), 1, "{text}");
        assert_eq!(count("opt/hoist.rs", text), 0, "{text}");
    }
    assert_eq!(count("ir/graph.rs", "use crate::{ir::{opt}}; use super::opt;\n/// [`crate::opt`]"), 0);
    assert_eq!(count("new/mod.rs", ""), 1);
    Ok(())
}
