//! The compiler's own speed.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::engine::Machine;
use crate::program::Program;
use crate::samples::Samples;
use crate::table::{Cell, Table};
use crate::{Result, Settings};

/// By the end of these rounds, a program's hot methods are compiled.
const WARMING_ROUNDS: u32 = 2;

/// The totals of some compilations, with the times of several runs in seconds.
#[derive(Default)]
pub struct Compiled {
    methods: usize,
    code_bytes: f64,
    /// All but Cranelift: building SSA, the passes and lowering.
    pub ours: Samples,
    /// Building SSA and the passes.
    passes: Samples,
    pub total: Samples,
}

impl Compiled {
    /// Takes in one run.
    pub fn add(&mut self, methods: &[Value]) -> Result<()> {
        let sum = |key| {
            let value = |method: &Value| method[key].as_f64().ok_or_else(|| format!("no {key} in {method}"));
            methods.iter().map(value).sum::<std::result::Result<f64, String>>()
        };
        let total = sum("compile_us")? * 1e-6;
        self.total.0.push(total);
        let ours = total - sum("cranelift_us")? * 1e-6;
        self.ours.0.push(ours);
        self.passes.0.push(ours - sum("lowering_us")? * 1e-6);
        (self.methods, self.code_bytes) = (methods.len(), sum("code_bytes")?);
        Ok(())
    }

    fn cells(&self) -> [Cell; 6] {
        [
            Cell::number(self.methods as f64, 0),
            Cell::number(self.code_bytes / 1024.0, 0),
            Cell::samples(&self.total, 1e-3),
            Cell::number(self.methods as f64 / self.total.median(), 0),
            Cell::ratio(&self.passes, &self.total),
            Cell::ratio(&self.ours, &self.total),
        ]
    }
}

/// Reads the lines of `--emit json`.
pub fn reports(lines: &str) -> serde_json::Result<Vec<Value>> {
    lines.lines().map(str::parse).collect()
}

/// Compiles every method, with no profile.
fn compile(machine: &Machine, inputs: &[PathBuf], runs: u32) -> Result<Compiled> {
    let mut compiled = Compiled::default();
    for _ in 0..runs {
        let finished = machine.execute(machine.dexlift("compile").args(inputs).args(["--emit", "json"]))?;
        compiled.add(&reports(&finished.stdout)?)?;
    }
    Ok(compiled)
}

/// Runs a program, and takes what the JIT compiles meanwhile.
fn compile_by_running(machine: &Machine, program: &Program, runs: u32) -> Result<Compiled> {
    let (mut compiled, report) = (Compiled::default(), machine.path("methods.json"));
    for _ in 0..runs {
        let mut command = machine.dexlift("run");
        command.args(&program.class_path).args(["--main", &program.main, "--emit", "json", "-o"]).arg(&report);
        machine.execute(command.arg("--").args(program.arguments(WARMING_ROUNDS)))?;
        compiled.add(&reports(&fs::read_to_string(&report)?)?)?;
    }
    Ok(compiled)
}

pub fn measure(machine: &Machine, programs: &[Program], settings: &Settings) -> Result<String> {
    let heads =
        ["Input", "Methods", "Code, KiB", "Time, ms", "Methods a second", "Share of our passes", "With lowering"];
    let mut running = Table::new("The compiler, as programs run", heads);
    for program in programs {
        running.add("all", &program.name, compile_by_running(machine, program, settings.runs)?.cells());
    }

    let (name, mut inputs): (_, Vec<_>) = match &settings.compile {
        Some(input) => (input.file_name().unwrap_or_default().to_string_lossy(), vec![input.clone()]),
        None => ("The programs".into(), programs.iter().flat_map(|program| program.class_path.clone()).collect()),
    };
    inputs.dedup();
    let mut alone = Table::new("The compiler, on every method and with no profile", heads);
    alone.add("", &name, compile(machine, &inputs, settings.runs)?.cells());
    Ok(if programs.is_empty() { alone.to_string() } else { format!("{running}{alone}") })
}
