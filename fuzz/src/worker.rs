//! Runs cases in a second process, so that a crash or a hang is one more verdict.
//!
//! A request is one line of JSON with a target, a schedule and a path; the answer is one line with a verdict.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use clap::ValueEnum;
use tempfile::TempDir;

use crate::execute::Judge;
use crate::{Outcome, Schedule, Target, Verdict};

/// The VM's own timeout ends most runs long before; this is for a compiler or a reader that never returns.
const PATIENCE: Duration = Duration::from_secs(150);
const MAX_RESIDENT_KB: u64 = 1 << 20;
/// qemu's own heap grows by up to a megabyte with each run, which must not pass for a leak of ours.
const MAX_EMULATED_RUNS: usize = 300;

/// Answers requests on standard input until it ends.
pub fn serve() -> io::Result<()> {
    let mut judge = Judge::default();
    for request in io::stdin().lines() {
        let [target, schedule, path]: [String; 3] = serde_json::from_str(&request?)?;
        let target = Target::from_str(&target, true).map_err(io::Error::other)?;
        let verdict = target.judge_file(&mut judge, Path::new(&path), &schedule.parse().map_err(io::Error::other)?)?;
        let peak = peak_resident_kb().unwrap_or(0);
        assert!(peak <= MAX_RESIDENT_KB, "the process grew to {peak} kB");
        writeln!(io::stdout(), "{}", verdict.to_line())?;
    }
    Ok(())
}

fn peak_resident_kb() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok())
}

/// A process that [`serve`]s, and is started again when it dies.
pub struct Worker {
    command: Vec<PathBuf>,
    folder: TempDir,
    process: Option<Process>,
}

struct Process {
    child: Child,
    answers: Receiver<String>,
    runs: usize,
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Drop for Worker {
    /// An idle process ends with its input. It is not killed, so that it can write its coverage.
    fn drop(&mut self) {
        self.process.iter_mut().for_each(|process| _ = process.child.wait());
    }
}

impl Worker {
    /// `command` starts the `campaign` program, through an emulator if need be.
    pub fn new(command: Vec<PathBuf>) -> io::Result<Self> {
        Ok(Self { command, folder: tempfile::tempdir()?, process: None })
    }

    fn start(&self) -> io::Result<Process> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).arg("--serve").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(File::create(self.folder.path().join("stderr"))?).spawn()?;
        let (lines, (sender, answers)) = (BufReader::new(child.stdout.take().expect("it is piped")).lines(), channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Ok(Process { child, answers, runs: 0 })
    }

    /// Judges an input.
    pub fn judge(&mut self, target: Target, input: &[u8], schedule: &Schedule) -> io::Result<Verdict> {
        let path = self.folder.path().join("input");
        fs::write(&path, input)?;
        self.judge_file(target, &path, schedule)
    }

    /// Judges the input in a file.
    pub fn judge_file(&mut self, target: Target, path: &Path, schedule: &Schedule) -> io::Result<Verdict> {
        let mut process = self.process.take().map_or_else(|| self.start(), Ok)?;
        let request = serde_json::json!([target.to_string(), schedule.to_string(), path.to_string_lossy()]);
        // If the process is gone, its status tells more than the broken pipe.
        _ = process.child.stdin.as_mut().expect("it is piped").write_all(format!("{request}\n").as_bytes());
        match process.answers.recv_timeout(PATIENCE) {
            Ok(answer) => {
                let is_emulated = self.command.len() > 1;
                process.runs += 1;
                self.process = Some(process).filter(|process| !is_emulated || process.runs < MAX_EMULATED_RUNS);
                Verdict::from_line(&answer).ok_or_else(|| io::Error::other(format!("a worker answered {answer:?}")))
            }
            Err(RecvTimeoutError::Timeout) => Ok(Verdict::new(Outcome::Hang, format!("no answer in {PATIENCE:?}"))),
            Err(RecvTimeoutError::Disconnected) => {
                let (status, stderr) = (process.child.wait()?, fs::read(self.folder.path().join("stderr"))?);
                Ok(Verdict::new(Outcome::Crash, format!("{status} {}", String::from_utf8_lossy(&stderr).trim())))
            }
        }
    }
}
