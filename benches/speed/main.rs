//! Measures dexlift beside HotSpot, and prints the results as Markdown.

mod chart;
mod compiler;
mod counts;
mod engine;
mod parts;
mod program;
mod samples;
mod scaling;
mod shapes;
mod strings;
mod table;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use crate::engine::Machine;
use crate::program::Program;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const EXAMPLES: &str = "\
Examples:
  cargo bench --bench speed -- --parts steady,startup --runs 1
  cargo bench --bench speed -- --parts passes --only Escape --passes escape,lse
  cargo bench --bench speed -- --program 'Parser=app.jar a.b.Main 20' --round-after 'took '";

/// Measures dexlift beside HotSpot, and prints the results as Markdown
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench speed --", after_help = EXAMPLES)]
struct Settings {
    /// What to measure [default: all]
    #[arg(long, value_delimiter = ',')]
    parts: Vec<Part>,
    /// Only the programs whose name contains one of these
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
    /// How often each process runs; the spread is over these runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The rounds of a bundled program in one run; the later half counts as steady state
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// The passes to switch off, one at a time; `a+b` switches off both [default: all]
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    passes: Vec<String>,
    /// Measure this compiled program and not the bundled ones; may be repeated
    #[arg(long = "program", value_name = "NAME=CLASSPATH MAIN ARG...")]
    programs: Vec<String>,
    /// The text that such a program prints before each round's time, such as 12ms [default: lines `round N NANOSECONDS`]
    #[arg(long, value_name = "TEXT")]
    round_after: Option<String>,
    /// The input whose methods the compiler's speed is measured on [default: the programs]
    #[arg(long, value_name = "INPUT")]
    compile: Option<PathBuf>,
    /// The dexlift binary [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    dexlift: Option<PathBuf>,
    /// The JDK, for HotSpot, javac and dexlift's class library [default: JAVA_HOME, else the java on PATH]
    #[arg(long, value_name = "DIR")]
    jdk: Option<PathBuf>,
    /// Add Graal as a peer, from a folder with the JARs of its compiler
    #[arg(long, value_name = "DIR")]
    graal: Option<PathBuf>,
    /// Write the tables to FILE too
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Draw the steady-state times in FILE, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

impl Settings {
    fn passes(&self) -> Vec<&str> {
        match &self.passes[..] {
            [] => dexlift_compiler::pass_names().into_iter().collect(),
            named => named.iter().map(String::as_str).collect(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Time and peak memory of hello world
    Startup,
    /// Steady state, whole process, allocation and peak memory, against C2 and C1
    Steady,
    /// Real programs from start to end, against `java`
    Tools,
    /// The interpreter against -Xint
    Interpreter,
    /// What each pass is worth
    Passes,
    /// The loads, stores, branches and more that run, with each pass and without it
    Counts,
    /// The compiler's speed, and our passes' share of its time
    Compiler,
    /// Loading, verifying and compiling, as generated inputs grow tenfold
    Scaling,
    /// `dexlift strings` on an app of 50,000 methods and 10,000 sites
    Strings,
}

fn main() -> ExitCode {
    match measure(&Settings::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn measure(settings: &Settings) -> Result<()> {
    let machine = Machine::prepare(settings)?;
    let mut programs = if settings.programs.is_empty() {
        Program::bundled(&machine)
    } else {
        settings.programs.iter().map(|text| Program::parse(text, settings.round_after.as_deref())).collect()
    }?;
    if !settings.only.is_empty() {
        programs.retain(|program| settings.only.iter().any(|text| program.name.contains(text)));
        if programs.is_empty() {
            return Err("no program's name contains a text of --only".into());
        }
    }

    let mut document = String::new();
    for part in Part::value_variants().iter().filter(|part| settings.parts.is_empty() || settings.parts.contains(part))
    {
        let tables = match part {
            Part::Scaling => scaling::measure(&machine, settings.runs)?,
            Part::Strings => strings::measure(&machine, settings.runs)?,
            Part::Compiler if !programs.is_empty() || settings.compile.is_some() => {
                compiler::measure(&machine, &programs, settings)?
            }
            Part::Startup if machine.jdk.is_some() => parts::startup(&machine, settings)?,
            Part::Steady if !programs.is_empty() => parts::steady(&machine, &programs, settings)?,
            Part::Tools if machine.jdk.is_some() => parts::tools(&machine, settings)?,
            Part::Counts if !programs.is_empty() => counts::measure(&machine, &programs, settings)?,
            Part::Interpreter if !programs.is_empty() => parts::interpreter(&machine, &programs, settings)?,
            Part::Passes if !programs.is_empty() => parts::passes(&machine, &programs, settings)?,
            _ => continue,
        };
        print!("{tables}");
        document += &tables;
        if let Some(path) = &settings.markdown {
            fs::write(path, &document)?;
        }
    }
    Ok(())
}
