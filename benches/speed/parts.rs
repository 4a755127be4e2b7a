//! The measurements that run whole programs.

use std::fs;

use crate::engine::{Engine, Machine};
use crate::program::Program;
use crate::samples::{Measured, Samples, interleave};
use crate::table::{Cell, Table};
use crate::{Result, Settings, chart};

const MILLISECOND: f64 = 1e-3;
const MEGABYTE: f64 = (1 << 20) as f64;
/// Hello world is so short that it can be run many more times than the others.
const STARTUP_REPEATS: u32 = 7;
/// An interpreter needs no warming up, and its rounds are long.
const INTERPRETED_ROUNDS: u32 = 1;

/// Programs measured on engines, of which the first is dexlift.
struct Comparison<'a> {
    engines: Vec<Engine>,
    results: Vec<(&'a Program, Vec<Measured>)>,
}

impl<'a> Comparison<'a> {
    /// Leaves out HotSpot where there is no JDK.
    fn run(
        machine: &Machine,
        programs: &'a [Program],
        mut engines: Vec<Engine>,
        runs: u32,
        rounds: u32,
    ) -> Result<Self> {
        engines.retain(|engine| engine.is_dexlift || machine.jdk.is_some());
        let measure = |program| Ok((program, interleave(machine, program, &engines, runs, rounds)?));
        Ok(Self { results: programs.iter().map(measure).collect::<Result<_>>()?, engines })
    }

    /// One quantity on each engine, and then ours over each other's.
    fn table(&self, title: &str, unit: f64, quantity: impl Fn(&Measured) -> &Samples) -> String {
        let names = || self.engines.iter().map(|engine| engine.name.clone());
        let ratios = names().skip(1).map(|name| format!("dexlift / {name}"));
        let mut table = Table::new(title, ["Program".to_owned()].into_iter().chain(names()).chain(ratios));
        for (program, measured) in &self.results {
            let measured = &measured[..self.engines.len()];
            let values = measured.iter().map(|each| Cell::samples(quantity(each), unit));
            let ratios = measured[1..].iter().map(|peer| Cell::ratio(quantity(&measured[0]), quantity(peer)));
            table.add(program.group, &program.name, values.chain(ratios));
        }
        table.to_string()
    }
}

pub fn startup(machine: &Machine, settings: &Settings) -> Result<String> {
    let hello = [Program::compiled(machine, "Hello", "Hello, world!\n".to_owned())];
    let engines = vec![Engine::dexlift("dexlift", &[]), Engine::hotspot("java", &[])];
    let comparison = Comparison::run(machine, &hello, engines, settings.runs * STARTUP_REPEATS, 1)?;
    Ok(comparison.table("Start-up, ms", MILLISECOND, |measured| &measured.process)
        + &comparison.table("Peak memory at start-up, MiB", MEGABYTE, |measured| &measured.peak_bytes))
}

pub fn steady(machine: &Machine, programs: &[Program], settings: &Settings) -> Result<String> {
    let c1 = Engine::hotspot("C1", &["-XX:TieredStopAtLevel=1"]);
    let mut engines = vec![Engine::dexlift("dexlift", &[]), Engine::hotspot("C2", &[]), c1];
    engines.extend(settings.graal.as_deref().map(Engine::graal).transpose()?);
    let mut comparison = Comparison::run(machine, programs, engines, settings.runs, settings.rounds)?;
    if let Some(path) = &settings.chart {
        let times = |measured: &[Measured]| {
            measured.iter().take(3).map(|each| each.steady.median()).collect::<Vec<_>>().try_into()
        };
        let rows = comparison.results.iter().map(|(program, measured)| Some((&*program.name, times(measured).ok()?)));
        fs::write(path, chart::draw(&rows.collect::<Option<Vec<_>>>().ok_or("the chart needs a JDK")?))?;
    }
    let times = comparison.table("Steady state, ms a round", MILLISECOND, |measured| &measured.steady)
        + &comparison.table("Whole process, ms", MILLISECOND, |measured| &measured.process);

    // Memory is compared with C2 alone.
    comparison.engines.truncate(2);
    for (program, measured) in &mut comparison.results {
        if let Some(c2) = measured.get_mut(1) {
            c2.allocated_bytes.0.push(machine.allocated_on_hotspot(program, settings.rounds)?);
        }
    }
    Ok(times
        + &comparison.table("Allocated, MiB", MEGABYTE, |measured| &measured.allocated_bytes)
        + &comparison.table("Peak memory, MiB", MEGABYTE, |measured| &measured.peak_bytes))
}

pub fn tools(machine: &Machine, settings: &Settings) -> Result<String> {
    let (tools, engines) = (Program::tools(), vec![Engine::dexlift("dexlift", &[]), Engine::hotspot("java", &[])]);
    let comparison = Comparison::run(machine, &tools, engines, settings.runs, 1)?;
    Ok(comparison.table("Real programs, ms", MILLISECOND, |measured| &measured.process)
        + &comparison.table("Peak memory of real programs, MiB", MEGABYTE, |measured| &measured.peak_bytes))
}

pub fn interpreter(machine: &Machine, programs: &[Program], settings: &Settings) -> Result<String> {
    let engines = vec![Engine::dexlift("dexlift", &["--mode", "interpret"]), Engine::hotspot("-Xint", &["-Xint"])];
    let comparison = Comparison::run(machine, programs, engines, settings.runs, INTERPRETED_ROUNDS)?;
    Ok(comparison.table("Interpreters, ms a round", MILLISECOND, |measured| &measured.steady))
}

pub fn passes(machine: &Machine, programs: &[Program], settings: &Settings) -> Result<String> {
    let passes = settings.passes();
    let without = passes.iter().map(|pass| Engine::without(pass, &[]));
    let engines = [Engine::dexlift("dexlift", &[])].into_iter().chain(without).collect();
    let comparison = Comparison::run(machine, programs, engines, settings.runs, settings.rounds)?;

    let table = |title, quantity: fn(&Measured) -> &Samples| {
        let mut table = Table::new(title, ["Program"].iter().chain(&passes).copied());
        for (program, measured) in &comparison.results {
            let ratios = measured[1..].iter().map(|without| Cell::ratio(quantity(without), quantity(&measured[0])));
            table.add(program.group, &program.name, ratios);
        }
        table.to_string()
    };
    Ok(table("Steady-state time without a pass, over the time with it", |measured| &measured.steady)
        + &table("Bytes allocated without a pass, over the bytes with it", |measured| &measured.allocated_bytes))
}
