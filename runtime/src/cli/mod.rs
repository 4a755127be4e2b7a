//! The `dexlift` command. It uses nothing but this crate's public API.

mod arguments;
mod call;
mod compare;
mod compile;
mod execution;
mod inputs;
mod java_style;
mod output;
mod parallel;
mod reports;
mod run;
mod signals;
mod strings;
mod surroundings;
mod verify;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use arguments::{Cli, Command};
use clap::{CommandFactory, Parser};

use crate::Error;

/// A command runs on a stack of this size, whatever `ulimit -s` says.
const STACK_BYTES: usize = 8 << 20;
/// How long the news of a timeout waits for standard error, which may be the very stream that is blocked.
const LAST_WORDS: Duration = Duration::from_millis(300);

/// The exit statuses.
mod status {
    pub const SUCCESS: u8 = 0;
    /// An uncaught exception, a rejected method or a difference.
    pub const FOUND: u8 = 1;
    pub const BAD_INPUT: u8 = 2;
    pub const TIMEOUT: u8 = 124;
}

/// Why a command stopped early.
struct Failure {
    status: u8,
    message: String,
}

type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    fn new(message: impl ToString) -> Self {
        Self { status: status::BAD_INPUT, message: message.to_string() }
    }

    fn about(path: &std::path::Path, error: impl std::fmt::Display) -> Self {
        Self::new(format_args!("{}: {error}", path.display()))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Exception(_) => status::FOUND,
            Error::Timeout => status::TIMEOUT,
            Error::Exit(status) => status as u8,
            _ => status::BAD_INPUT,
        };
        Self { status, message: error.to_string() }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}

/// Runs the command that the process's arguments give.
pub fn main() -> ExitCode {
    let on_own_stack = || {
        let stack = corosensei::stack::DefaultStack::new(STACK_BYTES)?;
        let arguments = java_style::rewrite(std::env::args_os().skip(1).collect())?;
        corosensei::on_stack(stack, || {
            dispatch(Cli::parse_from(["dexlift".into()].into_iter().chain(arguments)).command)
        })
    };
    let outcome = on_own_stack();
    ExitCode::from(signals::exit_status().unwrap_or_else(|| outcome.unwrap_or_else(report)))
}

fn report(Failure { status, message }: Failure) -> u8 {
    if status == status::TIMEOUT {
        let (done, is_done) = mpsc::channel();
        let _ = std::thread::Builder::new().spawn(move || {
            output::complain(&message);
            done.send(())
        });
        let _ = is_done.recv_timeout(LAST_WORDS);
    } else {
        output::complain(&message);
    }
    status
}

fn dispatch(command: Command) -> Result<u8> {
    let mut text = Vec::new();
    match command {
        Command::Run(arguments) => return run::run(&arguments),
        Command::Call(arguments) => return call::call(&arguments),
        Command::Strings(arguments) => return strings::strings(&arguments),
        Command::Compile(arguments) => return compile::compile(&arguments),
        Command::Verify(inputs) => return verify::verify(&inputs),
        Command::Compare(arguments) => return compare::compare(&arguments),
        Command::Completions { shell } => clap_complete::generate(shell, &mut Cli::command(), "dexlift", &mut text),
        Command::Man => write_man_page(&mut text)?,
    }
    output::Stdout.write_all(&text)?;
    Ok(status::SUCCESS)
}

/// One page, with a section for each command.
fn write_man_page(out: &mut Vec<u8>) -> io::Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let page = clap_mangen::Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    for subcommand in command.get_subcommands() {
        let (page, mut body) = (clap_mangen::Man::new(subcommand.clone()), Vec::new());
        page.render_synopsis_section(&mut body)?;
        page.render_description_section(&mut body)?;
        page.render_options_section(&mut body)?;
        let body = String::from_utf8_lossy(&body).replace("\n.SH ", "\n.SS ");
        write!(out, ".SH \"DEXLIFT {}\"\n{body}", subcommand.get_name().to_uppercase())?;
    }
    page.render_extra_section(out)?;
    page.render_version_section(out)
}
