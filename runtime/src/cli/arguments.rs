//! The grammar of the command line. Doc comments here are its help text.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand, ValueEnum};

use super::reports::ReportOptions;
use super::watch::WatchOptions;
use crate::compiler::pass_names;

const EXAMPLES: &str = "\
Examples:
  dexlift run app.dex --main com.example.Main -- first second
  dexlift -cp 'lib/*:classes' --dir . -Dkey=value com.example.Main first second
  dexlift strings app.apk
  dexlift call app.apk --method com.example.Strings.decrypt -- 3 'x7Fq'
  dexlift compile app.apk --method 'com.example.Strings.*' --emit asm
  dexlift run Main.java --emit html -o report.html
  dexlift verify app.apk
  dexlift compare Main.java

Exit status:
  0    success; a program's own System.exit passes through
  1    an uncaught exception, a rejected method, or a difference
  2    wrong usage, or an input that cannot be read
  124  --timeout ran out";

const CALL_EXAMPLES: &str = r#"Examples:
  dexlift call app.apk --method a.b.C.decrypt -- '[1, -2, 3]' '"key\u0000"'
  dexlift call app.apk --method 'La/b/C;->get(I)I' --constructor 'La/b/C;-><init>(J)V' --constructor-arg 7 -- 1
  echo '{"method": "a.b.C.f", "args": [1]}' | dexlift call StandIn.java app.apk --batch -"#;

const STRINGS_NOTES: &str = "\
--timeout holds for each call into the app, and is 5 seconds by default.

Examples:
  dexlift strings app.apk
  dexlift strings app.apk --method a.b.C.decrypt --json
  dexlift strings app.apk --patch plain";

/// Runs Android's DEX bytecode without a device, on an optimizing JIT
#[derive(Parser)]
#[command(name = "dexlift", bin_name = "dexlift", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a program's main method
    Run(Run),
    /// Call one method, or a batch of them, and print the results
    #[command(after_help = CALL_EXAMPLES)]
    Call(Call),
    /// Recover the strings that an app decrypts as it runs
    #[command(after_help = STRINGS_NOTES)]
    Strings(Strings),
    /// Compile each method alone, and show the result; nothing runs
    Compile(Compile),
    /// Verify every method
    Verify(Inputs),
    /// Run a program in every mode, and trace a difference to a method and a pass
    Compare(Compare),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

#[derive(Args)]
pub struct Inputs {
    /// A .dex, .apk, .jar, .zip, .class, .smali or .java file, or a folder; where two define a class, the earlier wins
    #[arg(required = true, value_name = "INPUT")]
    pub paths: Vec<PathBuf>,
    /// The JDK for classes outside the core library, or `none` [default: JAVA_HOME, else the java on PATH]
    #[arg(long, value_name = "DIR")]
    pub jdk: Option<PathBuf>,
    /// Whose answers the program gets [default: android if an input holds DEX or smali, else java]
    #[arg(long)]
    pub platform: Option<Platform>,
    /// Android's classes, for where the built-in ones end
    #[arg(long, value_name = "JAR")]
    pub framework: Vec<PathBuf>,
    /// The inputs come from `-cp`, so a folder holds only class files
    #[arg(long, hide = true)]
    pub as_class_path: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Platform {
    /// ART and libcore, as on Android 14
    Android,
    /// HotSpot and the JDK
    Java,
}

#[derive(Args)]
#[command(next_help_heading = "What the program sees")]
pub struct Surroundings {
    /// Let it read and write below a folder
    #[arg(long, value_name = "PATH")]
    pub dir: Vec<PathBuf>,
    /// Let it read below a folder; it can always read its inputs and the JDK
    #[arg(long, value_name = "PATH")]
    pub read_dir: Vec<PathBuf>,
    /// Set a system property
    #[arg(short = 'D', value_name = "KEY=VALUE")]
    pub properties: Vec<String>,
    /// Set a variable of its environment, which is otherwise empty; a bare NAME passes this process's value on
    #[arg(long, value_name = "NAME=VALUE")]
    pub env: Vec<String>,
    /// Run its assert statements; also spelled -ea
    #[arg(long)]
    pub enable_assertions: bool,
    /// Save each DEX file that it loads in FOLDER
    #[arg(long, value_name = "FOLDER")]
    pub save_dex: Option<PathBuf>,
}

#[derive(Args)]
pub struct Launch {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The class to start [default: the manifest's Main-Class, else the only class with a main method]
    #[arg(long, value_name = "CLASS")]
    pub main: Option<String>,
    /// The program's arguments
    #[arg(last = true, value_name = "ARG")]
    pub arguments: Vec<String>,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub launch: Launch,
    #[command(flatten)]
    pub execution: Execution,
    #[command(flatten)]
    pub watch: WatchOptions,
}

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    pub launch: Launch,
    /// What the program reads from standard input in each run [default: nothing]
    #[arg(long, value_name = "FILE")]
    pub stdin: Option<PathBuf>,
    #[command(flatten)]
    pub execution: Execution,
}

#[derive(Args)]
pub struct Call {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The method: `La/b/C;->f(I)I`, or `a.b.C.f` where that names just one
    #[arg(long, required_unless_present = "batch")]
    pub method: Option<String>,
    /// Print the result or the exception as one line of JSON
    #[arg(long)]
    pub json: bool,
    /// Read one call from each line of JSON in FILE (`-` for standard input), and answer each with a line
    #[arg(long, value_name = "FILE", conflicts_with = "arguments")]
    pub batch: Option<PathBuf>,
    /// For an instance method, the constructor of its object [default: the one that takes the given arguments]
    #[arg(long, value_name = "METHOD")]
    pub constructor: Option<String>,
    /// An argument of that constructor; repeat it for each
    #[arg(long = "constructor-arg", value_name = "ARG", allow_hyphen_values = true)]
    pub constructor_arguments: Vec<String>,
    /// A method that stack traces show as the caller, as `a.b.C.f`; it need not exist. Repeat it for that one's caller
    #[arg(long = "caller", value_name = "METHOD")]
    pub callers: Vec<String>,
    /// Have a method of the app or the library, native or not, give VALUE and do nothing else
    #[arg(long = "replace", value_name = "METHOD=VALUE")]
    pub replacements: Vec<String>,
    /// Print to standard error each call of a method whose name contains PATTERN, with its arguments and its result
    #[arg(long = "trace", value_name = "PATTERN")]
    pub traces: Vec<String>,
    /// Give an exception's stack and causes in JSON
    #[arg(long)]
    pub stacks: bool,
    /// Print arrays of bytes as hexadecimal digits
    #[arg(long)]
    pub hex: bool,
    /// In a batch, start the app over before each call
    #[arg(long, requires = "batch")]
    pub fresh: bool,
    /// The arguments: numbers as Java spells them, true, null, a JSON array, a JSON string, bare text, hex:00ff or context
    #[arg(last = true, value_name = "ARG")]
    pub arguments: Vec<String>,
    #[command(flatten)]
    pub execution: Execution,
}

#[derive(Args)]
pub struct Strings {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The decryptors: methods whose name contains PATTERN, where `*` stands for any text [default: find them]
    #[arg(long = "method", value_name = "PATTERN")]
    pub methods: Vec<String>,
    /// Print one line of JSON for each site
    #[arg(long)]
    pub json: bool,
    /// Write the app's classes to FOLDER as smali, with the strings in place; no file is overwritten
    #[arg(long, value_name = "FOLDER")]
    pub patch: Option<PathBuf>,
    #[command(flatten)]
    pub execution: Execution,
}

#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    pub inputs: Inputs,
    /// Only methods whose name, as `La/b/C;->f(I)I` or `a.b.C.f`, contains PATTERN; `*` stands for any text
    #[arg(long, value_name = "PATTERN")]
    pub method: Option<String>,
    /// What to print
    #[arg(long, value_name = "KIND", default_value = "summary")]
    pub emit: Emit,
    /// The CPU to compile for [default: this machine's]
    #[arg(long, value_name = "ARCH")]
    pub target: Option<Arch>,
    /// Write to FILE instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub reports: ReportOptions,
    #[command(flatten)]
    pub execution: Execution,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// Totals, and each method that did not compile
    Summary,
    /// One line of counts for each method
    Json,
    /// The optimized IR
    Ir,
    /// Cranelift's IR
    Clif,
    /// Machine code, with the bytecode that it comes from
    Asm,
    /// Why each allocation, call, load and store is still there, and each loop not vectorized
    Remarks,
    /// The same, as one line of JSON for each method
    RemarksJson,
    /// One page that shows every pass
    Html,
    /// The graph around each pass, for c1visualizer
    Cfg,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Arch {
    #[value(name = "x86_64")]
    X86_64,
    Aarch64,
}

#[derive(Args)]
#[command(next_help_heading = "Execution")]
pub struct Execution {
    /// When methods are compiled [default: tiered]
    #[arg(long)]
    pub mode: Option<Mode>,
    /// The most memory for objects, such as 64M; more than 3G counts as 3G [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_heap: Option<u64>,
    /// Stop after this long, such as 2.5; in a batch, it holds for each call
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,
    /// Deoptimize or collect at the first chance, then on a seeded schedule
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub stress: Vec<Stress>,
    /// Picks the stress schedule
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// On exit, write counters to FILE as JSON
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// Name compiled code for perf, in /tmp/perf-PID.map
    #[arg(long)]
    pub perf_map: bool,
    /// Compile only the methods that FILE lists, one `La/b/C;->f(I)I` a line
    #[arg(long, value_name = "FILE")]
    pub compile_only: Option<PathBuf>,
    /// Write the name of each method to FILE before it is compiled
    #[arg(long, value_name = "FILE")]
    pub log_compiled: Option<PathBuf>,
    #[command(flatten)]
    pub surroundings: Surroundings,
    #[command(flatten)]
    pub optimizer: Optimizer,
}

#[derive(Args)]
#[command(next_help_heading = "Optimizer")]
pub struct Optimizer {
    /// Switch passes off
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = PossibleValuesParser::new(pass_names()))]
    pub disable: Vec<String>,
    /// What may be inlined
    #[arg(long, value_name = "WHAT", default_value = "all")]
    pub inline: Inline,
    /// Never inline methods whose name, as `La/b/C;->f(I)I`, contains PATTERN
    #[arg(long, value_name = "PATTERN")]
    pub never_inline: Vec<String>,
    /// What a failed null, bounds, division or cast check does at first
    #[arg(long, value_name = "HOW", default_value = "deopt")]
    pub checks: Checks,
    /// Keep every local variable recoverable, and show them in an uncaught exception's trace
    #[arg(long)]
    pub debuggable: bool,
    /// Check the IR after every pass
    #[arg(long)]
    pub self_check: bool,
    /// Try to prove each compilation right, and end with how many were proved, refuted and unknown
    #[arg(long)]
    pub validate: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// Interpret, then compile what is hot
    Tiered,
    /// Never compile
    Interpret,
    /// Compile every method before its first call
    Compile,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Stress {
    Deopt,
    Gc,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Inline {
    All,
    Constructors,
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Checks {
    Deopt,
    Throw,
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let shift = match &*text[digits.len()..].to_ascii_uppercase() {
        "" | "B" => Some(0),
        "K" | "KB" | "KIB" => Some(10),
        "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        _ => None,
    };
    let size = digits.parse::<u64>().ok().zip(shift).and_then(|(number, shift)| number.checked_mul(1 << shift));
    size.filter(|&size| size > 0).ok_or("expected a size such as 64M, in bytes or with K, M or G")
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds, such as 2.5")
}
