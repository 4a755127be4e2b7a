//! dexlift as a process: signals, pipes, and limits that must hold whatever a program is waiting for.
//!
//! No test measures time. Where a fault would make dexlift wait for ever, the test waits for it until its patience ends.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dexlift::{Capture, Error, Mode, Vm};
use libtest_mimic::Trial;

use crate::javac::data_classes;
use crate::support::{Outcome, Problem, await_exit, dexlift, execute, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        "process":
        a_signal_runs_the_hooks_and_sets_the_status,
        a_signal_ends_a_program_whose_output_is_blocked,
        an_ignored_signal_stays_ignored,
        a_signal_ends_a_batch_and_keeps_its_answers,
        available_counts_the_bytes_of_a_file_and_of_a_pipe,
        standard_input_can_be_marked_and_shared,
        a_failed_write_is_reported_to_the_program,
        a_timeout_ends_a_blocked_read_or_write,
        a_timeout_ends_a_wait_for_the_embedders_streams,
        a_timeout_ends_a_wait_for_the_compiler,
        without_executable_memory_a_program_is_interpreted,
        pools_outlive_the_calls_that_are_stopped,
        a_small_stack_limit_changes_nothing,
        an_embedders_tiny_thread_gets_a_stack_overflow_error,
    ]
}

/// `dexlift COMMAND Piped REST`
fn piped(command: &str, rest: &str) -> Outcome<Command> {
    let mut piped = dexlift([command]);
    piped.arg(data_classes("Piped")?).args(rest.split(' '));
    Ok(piped)
}

/// The same command, run by a shell after `prelude`.
fn after_shell(prelude: &str, inner: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{prelude}; exec \"$@\""), "sh"]).arg(inner.get_program()).args(inner.get_args());
    shell.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell
}

/// A child whose three streams are pipes that stay open.
struct Running {
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Running {
    fn start(mut command: Command) -> Outcome<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        Ok(Self { stdout: BufReader::new(child.stdout.take().unwrap()), child })
    }

    fn type_in(&mut self, text: &str) -> Outcome {
        Ok(self.child.stdin.as_mut().unwrap().write_all(text.as_bytes())?)
    }

    fn line(&mut self) -> Outcome<String> {
        let mut line = String::new();
        self.stdout.read_line(&mut line)?;
        Ok(line)
    }

    fn send(&self, signal: &str) -> Outcome {
        let kill = format!("kill -s {signal} {}", self.child.id());
        execute(Command::new("sh").args(["-c", &kill]), "")?.success().map(drop)
    }

    /// The exit status and standard error. Nothing more is read from standard output.
    fn end(mut self) -> Outcome<(Option<i32>, String)> {
        Ok((await_exit(&mut self.child)?, io::read_to_string(self.child.stderr.take().unwrap())?))
    }
}

/// A shell's background job inherits an ignored SIGINT, which only `env` can undo.
fn with_default_signals(command: &Command) -> Command {
    after_shell("set -- env --default-signal \"$@\"", command)
}

fn a_signal_runs_the_hooks_and_sets_the_status() -> Outcome {
    for (signal, program, status) in [("INT", "hang", 130), ("TERM", "leave", 143), ("HUP", "hang", 129)] {
        let stats = tempfile::NamedTempFile::new()?;
        let command = piped("run", &format!("--stats {} -- {program}", stats.path().display()))?;
        let mut running = Running::start(with_default_signals(&command))?;
        assert_eq!(running.line()?, "started\n");
        running.send(signal)?;
        assert_eq!(running.end()?, (Some(status), "hook ran\n".to_owned()), "{signal}");
        assert!(fs::read_to_string(stats)?.contains("\"bailouts\":0"));
    }
    Ok(())
}

fn a_signal_ends_a_program_whose_output_is_blocked() -> Outcome {
    let mut running = Running::start(piped("run", "-- flood")?)?;
    assert_eq!(running.line()?, "started\n");
    running.send("TERM")?;
    assert_eq!(running.end()?, (Some(143), "hook ran\n".to_owned()));
    Ok(())
}

fn an_ignored_signal_stays_ignored() -> Outcome {
    let mut running = Running::start(after_shell("trap '' HUP", &piped("run", "-- hang")?))?;
    assert_eq!(running.line()?, "started\n");
    running.send("HUP")?;
    running.send("TERM")?;
    assert_eq!(running.end()?.0, Some(143));
    Ok(())
}

fn a_signal_ends_a_batch_and_keeps_its_answers() -> Outcome {
    // The signal comes during a call, and while the batch waits for a line.
    for next in ["{\"method\": \"Piped.hang\"}\n", ""] {
        let mut running = Running::start(piped("call", "--batch -")?)?;
        running.type_in(&format!("{{\"method\": \"Piped.one\"}}\n{next}"))?;
        assert_eq!(running.line()?, "{\"result\": 1}\n");
        running.send("TERM")?;
        assert_eq!((running.line()?, running.end()?.0), (String::new(), Some(143)));
    }
    Ok(())
}

fn available_counts_the_bytes_of_a_file_and_of_a_pipe() -> Outcome {
    let text = "line\n".repeat(10_000);
    assert_eq!(execute(&mut piped("run", "-- ready")?, &text)?.success()?, "50000\n10000\n");

    let (reader, mut writer) = io::pipe()?;
    writer.write_all(text.as_bytes())?;
    assert_eq!(piped("run", "-- ready")?.stdin(reader).output()?.stdout, b"50000\n10000\n");

    let out = Capture::default();
    let builder = Vm::builder().path(data_classes("Piped")?).stdin(&b"a\nb\n"[..]).stdout(out.clone());
    assert_eq!((builder.build()?.run(None, &["ready".to_owned()])?, &*out.take()), (0, "4\n2\n"));
    Ok(())
}

fn standard_input_can_be_marked_and_shared() -> Outcome {
    let text = "abc".repeat(10_000);
    assert_eq!(execute(&mut piped("run", "--jdk none -- mark")?, &text)?.success()?, "20000 a\na 29999\n");
    assert_eq!(execute(&mut piped("run", "-- descriptors")?, &text)?.success()?, "abc");
    Ok(())
}

fn a_failed_write_is_reported_to_the_program() -> Outcome {
    assert_eq!(piped("run", "-- check")?.stdout(File::create("/dev/full")?).output()?.stderr, b"true\n");
    assert_eq!(piped("run", "-- check")?.output()?.stderr, b"false\n");
    Ok(())
}

fn a_timeout_ends_a_blocked_read_or_write() -> Outcome {
    for program in ["read", "flood", "overfill"] {
        let running = Running::start(piped("run", &format!("--timeout 1 -- {program}"))?)?;
        assert_eq!(running.end()?, (Some(124), "dexlift: the timeout ran out\n".to_owned()), "{program}");
    }
    // The news of the timeout has nowhere to go either.
    let running = Running::start(after_shell("exec 2>&1", &piped("run", "--timeout 1 -- flood")?))?;
    assert_eq!(running.end()?.0, Some(124));
    Ok(())
}

fn a_timeout_ends_a_wait_for_the_embedders_streams() -> Outcome {
    let ((stdin, _silent), (_unread, stdout)) = (io::pipe()?, io::pipe()?);
    let builder = Vm::builder().path(data_classes("Piped")?).stdin(stdin).stdout(stdout);
    let mut vm = builder.timeout(Duration::from_millis(500)).build()?;
    assert_eq!(vm.run(None, &["read".to_owned()]), Err(Error::Timeout));
    assert_eq!(vm.call("Piped.flood", &[(-1).into()]), Err(Error::Timeout));
    vm.set_timeout(None);
    assert_eq!(vm.call("Piped.one", &[])?, 1.into());
    Ok(())
}

fn a_timeout_ends_a_wait_for_the_compiler() -> Outcome {
    // The filter runs as part of a compilation, and holds this one up.
    let gate = Arc::new(Mutex::new(()));
    let (filters_gate, closed) = (Arc::clone(&gate), gate.lock().unwrap());
    let builder = Vm::builder().path(data_classes("Piped")?).mode(Mode::Compile).timeout(Duration::from_millis(100));
    let mut vm = builder.stdout(io::sink()).compile_filter(move |_| filters_gate.lock().is_ok()).build()?;
    let outcome = vm.call("Piped.flood", &[(-1).into()]);
    drop(closed);
    assert_eq!(outcome, Err(Error::Timeout));
    vm.set_timeout(None);
    assert_eq!(vm.call("Piped.one", &[])?, 1.into());
    Ok(())
}

fn without_executable_memory_a_program_is_interpreted() -> Outcome {
    // What systemd's `MemoryDenyWriteExecute` asks of Linux: PR_SET_MDWE, with PR_MDWE_REFUSE_EXEC_GAIN.
    #[cfg(target_os = "linux")]
    // SAFETY: the call takes no pointers, and may be made between `fork` and `exec`.
    let deny = || {
        if unsafe { libc::prctl(65, 1u64, 0u64, 0u64, 0u64) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    #[cfg(not(target_os = "linux"))]
    let deny = || Err(io::ErrorKind::Unsupported.into());
    let mut command = piped("run", "--mode compile --stats /dev/stdout -- descend")?;
    // SAFETY: as above.
    let output = unsafe { command.pre_exec(deny) }.output().map_err(|_| Problem::Missing("Linux 6.3".to_owned()))?;
    let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    assert!(stdout.starts_with("true\n{\"compiled_methods\":0,\"bailouts\":0,"), "{stdout}");
    assert!(stderr.starts_with("dexlift: all code is interpreted") && stderr.lines().count() == 1, "{stderr}");
    Ok(())
}

fn pools_outlive_the_calls_that_are_stopped() -> Outcome {
    let stops = [
        ("spin", Error::Timeout),
        ("spinLocked", Error::Timeout),
        ("spinInPool", Error::Timeout),
        ("spinStubbornly", Error::Timeout),
        ("exit", Error::Exit(3)),
        ("exitInPool", Error::Exit(3)),
    ];
    for mode in [Mode::Interpret, Mode::Tiered] {
        let errors = Capture::default();
        let mut vm = Vm::builder().path(data_classes("Pools")?).mode(mode).stderr(errors.clone()).build()?;
        let [short, patient] = [500, 120_000].map(|millis| Some(Duration::from_millis(millis)));
        assert_eq!(vm.call("Pools.useAll", &[])?, 6.into());
        for (method, error) in &stops {
            vm.set_timeout(if *error == Error::Timeout { short } else { patient });
            assert_eq!(vm.call(&format!("Pools.{method}"), &[]).as_ref(), Err(error), "{method}");
            vm.set_timeout(patient);
            assert_eq!(vm.call("Pools.useAll", &[]), Ok(6.into()), "after {method} in {mode:?}");
        }
        assert_eq!((vm.call("Pools.joinStubborn", &[])?, &*errors.take()), (false.into(), ""));
    }
    Ok(())
}

fn a_small_stack_limit_changes_nothing() -> Outcome {
    for mode in ["interpret", "compile"] {
        let mut command = after_shell("ulimit -s 128", &piped("run", &format!("--mode {mode} -- descend"))?);
        assert_eq!(execute(&mut command, "")?.success()?, "true\n");
    }
    Ok(())
}

fn an_embedders_tiny_thread_gets_a_stack_overflow_error() -> Outcome {
    for mode in [Mode::Interpret, Mode::Compile] {
        let mut vm = Vm::builder().path(data_classes("Piped")?).mode(mode).build()?;
        let descend = move || vm.call("Piped.descend", &[0.into()]);
        let depth = std::thread::Builder::new().stack_size(64 << 10).spawn(descend)?.join().unwrap()?;
        assert!(depth.as_integer().unwrap() > 10_000, "{depth:?}");
    }
    Ok(())
}
