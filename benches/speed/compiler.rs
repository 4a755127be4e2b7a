//! The compiler's own speed.

use std::path::PathBuf;

use serde_json::Value;

use crate::engine::Machine;
use crate::program::Program;
use crate::samples::Samples;
use crate::table::{Cell, Table};
use crate::{Result, Settings};

/// The totals of `dexlift compile`, with the times of several runs in seconds.
#[derive(Default)]
pub struct Compiled {
    methods: usize,
    code_bytes: f64,
    /// All but Cranelift: building SSA, the passes and lowering.
    pub ours: Samples,
    pub total: Samples,
}

pub fn compile(machine: &Machine, inputs: &[PathBuf], runs: u32) -> Result<Compiled> {
    let mut compiled = Compiled::default();
    for _ in 0..runs {
        let output = machine.execute(machine.dexlift("compile").args(inputs).args(["--emit", "json"]))?.stdout;
        let methods: Vec<Value> = output.lines().map(str::parse).collect::<serde_json::Result<_>>()?;
        let sum = |key| {
            let value = |method: &Value| method[key].as_f64().ok_or_else(|| format!("no {key} in {method}"));
            methods.iter().map(value).sum::<std::result::Result<f64, String>>()
        };
        let total = sum("compile_us")? * 1e-6;
        compiled.total.0.push(total);
        compiled.ours.0.push(total - sum("cranelift_us")? * 1e-6);
        (compiled.methods, compiled.code_bytes) = (methods.len(), sum("code_bytes")?);
    }
    Ok(compiled)
}

pub fn measure(machine: &Machine, programs: &[Program], settings: &Settings) -> Result<String> {
    let (name, mut inputs): (_, Vec<_>) = match &settings.compile {
        Some(input) => (input.file_name().unwrap_or_default().to_string_lossy(), vec![input.clone()]),
        None => ("The programs".into(), programs.iter().flat_map(|program| program.class_path.clone()).collect()),
    };
    inputs.dedup();
    let Compiled { methods, code_bytes, ours, total } = compile(machine, &inputs, settings.runs)?;

    let heads = ["Input", "Methods", "Code, KiB", "Time, ms", "Methods a second", "Share outside Cranelift"];
    let mut table = Table::new("The compiler, on one thread", heads);
    let cells = [
        Cell::number(methods as f64, 0),
        Cell::number(code_bytes / 1024.0, 0),
        Cell::samples(&total, 1e-3),
        Cell::number(methods as f64 / total.median(), 0),
        Cell::ratio(&ours, &total),
    ];
    table.add("", &name, cells);
    Ok(table.to_string())
}
