//! The fuzzer's command line.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use dexlift_fuzz::{Campaign, Dice, Outcome, Worker, generate, serve};

/// With the system's allocator, a sixth of a campaign's time goes to allocation.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Compares dexlift's compiler with its interpreter on generated programs. Exits 0 only if nothing failed.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    campaign: Campaign,
    /// Judge this one file.
    #[arg(long, value_name = "FILE", requires = "schedule")]
    replay: Option<PathBuf>,
    /// Print the program of the seed.
    #[arg(long)]
    print: bool,
    /// Start the workers through this emulator, such as `qemu-aarch64`.
    #[arg(long, value_name = "PROGRAM")]
    emulator: Option<PathBuf>,
    /// Serve the requests of a campaign on standard input.
    #[arg(long, hide = true)]
    serve: bool,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("campaign: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(Arguments { campaign, replay, print, emulator, serve: is_worker }: Arguments) -> io::Result<bool> {
    let command: Vec<PathBuf> = emulator.into_iter().chain([std::env::current_exe()?]).collect();
    if is_worker {
        serve().map(|()| true)
    } else if print {
        io::Write::write_all(&mut io::stdout(), generate(&Dice::seeded(campaign.seed)).as_bytes()).map(|()| true)
    } else if let Some((path, schedule)) = replay.zip(campaign.schedule.as_ref()) {
        let input = std::fs::read(&path).map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
        let verdict = Worker::new(command)?.judge(campaign.target, &input, schedule)?;
        println!("{verdict}");
        Ok(verdict.outcome == Outcome::Agrees)
    } else {
        let summary = campaign.run(&command)?;
        summary.totals.iter().for_each(|(name, count)| println!("{count:>12} {name}"));
        println!("{summary}");
        Ok(summary.failures == 0)
    }
}
