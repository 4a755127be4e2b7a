//! What compiled code executes, with each pass and without it. Unlike times, counts do not depend on the machine's load.

use std::fs;

use serde_json::Value;

use crate::engine::{Engine, Machine};
use crate::program::Program;
use crate::table::{Cell, Table};
use crate::{Result, Settings};

/// As `executed` names them in `run --emit json`.
const KINDS: [&str; 9] =
    ["instructions", "loads", "stores", "branches", "checks", "locks", "calls", "allocations", "bytes"];

pub fn measure(machine: &Machine, programs: &[Program], settings: &Settings) -> Result<String> {
    let report = machine.path("executed.json");
    let options = ["--emit", "json", "--output", report.to_str().ok_or("the scratch folder's path is not UTF-8")?];
    let count = |engine: &Engine, program: &Program| -> Result<[f64; KINDS.len()]> {
        machine.run(engine, program, settings.rounds)?;
        let methods =
            fs::read_to_string(&report)?.lines().map(str::parse).collect::<serde_json::Result<Vec<Value>>>()?;
        Ok(KINDS.map(|kind| methods.iter().filter_map(|method| method["executed"][kind].as_f64()).sum()))
    };
    let new_table = |title: &str| Table::new(title, ["Program"].into_iter().chain(KINDS));

    let (mut table, mut with_all) = (new_table("Executed by compiled code, millions"), Vec::new());
    for program in programs {
        let counts = *with_all.push_mut(count(&Engine::dexlift("dexlift", &options), program)?);
        table.add(program.group, &program.name, counts.map(|count| Cell::number(count / 1e6, 1)));
    }
    let mut text = table.to_string();
    for pass in settings.passes() {
        let mut table = new_table(&format!("Executed without {pass}, over the count with it"));
        for (program, with) in programs.iter().zip(&with_all) {
            let without = count(&Engine::without(pass, &options), program)?;
            // One more on each side gives a ratio of 1 where nothing of a kind runs.
            let ratios = without.iter().zip(with).map(|(without, with)| Cell::Ratio((without + 1.0) / (with + 1.0)));
            table.add(program.group, &program.name, ratios);
        }
        text += &table.to_string();
    }
    Ok(text)
}
