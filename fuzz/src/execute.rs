//! Runs an input in a fresh VM, and compares all that can be seen of it with the reference.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dexlift::{Builder, Capture, Error, Event, JdkChoice, Method, Mode, Tiering, Value, Vm};
use dexlift_compiler::bytecode::{Program, Storage};
use dexlift_compiler::report::{Detail, MethodReport};
use dexlift_compiler::{Compiler, Target};

use crate::generator::LATE_BITS;
use crate::verdict::add;
use crate::{Outcome, Schedule, Totals, Verdict};

/// The first rounds, in which *late* is zero: enough for a profile to be trusted. Then each bit of *late* is set for
/// one
/// round, followed by two with zero for recompiling. The rounds in `WILD_ROUNDS` come last.
const CALM_ROUNDS: usize = 32;
const WILD_ROUNDS: [i32; 4] = [0x0a5, 0, 0x5a2, 0xfff];
const MAX_HEAP: u64 = 16 << 20;
/// A call takes milliseconds, but includes compiling, perhaps under an emulator on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(90);
/// For the reference of a program that reduction may have made endless.
const HASTY_TIMEOUT: Duration = Duration::from_millis(200);
/// Damaged programs often loop, and only need to do no harm.
const DAMAGED_TIMEOUT: Duration = Duration::from_millis(100);
const MAX_DAMAGED_CALLS: usize = 12;

/// A VM that is set up by a schedule, with what its compiler has reported.
struct Run {
    vm: Vm,
    events: Arc<Mutex<Log>>,
    /// A VM that occupies address 0, so that the one under test must add a base to its references.
    _neighbour: Option<Vm>,
}

impl Run {
    fn new(builder: Builder, schedule: &Schedule) -> Result<Self, Error> {
        let neighbour = schedule.has("shifted").then(|| Vm::builder().jdk(JdkChoice::None).build()).transpose()?;
        let mode = match (schedule.has("interpret"), schedule.has("compile")) {
            (true, _) => Mode::Interpret,
            (_, true) => Mode::Compile,
            _ => Mode::Tiered,
        };
        let mut tiering = Tiering::default();
        tiering.call_threshold = schedule.setting("calls").unwrap_or(tiering.call_threshold);
        tiering.loop_threshold = schedule.setting("trips").unwrap_or(tiering.loop_threshold);
        tiering.max_recompilations = schedule.setting("recompiles").unwrap_or(tiering.max_recompilations);
        tiering.background = false;
        let (events, traces) = (Arc::<Mutex<Log>>::default(), schedule.has("trace"));
        let (log, mut detail) = (Arc::clone(&events), Detail::default());
        detail.passes = traces;
        // Compiling the library would repeat the same work for every program. Its methods are still inlined.
        let compiles_library = schedule.has("library");
        let vm = builder
            .mode(mode)
            .tiering(tiering)
            .options(schedule.options())
            .compile_filter(move |method| compiles_library || !method.starts_with("Lj"))
            .report(detail)
            .observer(move |event| log.lock().expect("nothing panics with the lock").record(event, traces))
            .stress_gc(schedule.has("gc"))
            .stress_always(schedule.has("always"))
            .seed(schedule.setting("seed").unwrap_or(0).into())
            .max_heap(MAX_HEAP)
            .stdin(io::empty())
            .build()?;
        Ok(Self { vm, events, _neighbour: neighbour })
    }

    /// Adds the log to a verdict. If the compiler gave up on a method, that is the verdict.
    fn finish(mut self, verdict: Verdict) -> Verdict {
        let Log { mut totals, bailout, trace } =
            std::mem::take(&mut *self.events.lock().expect("nothing panics with the lock"));
        add(&mut totals, [("vm.osr-entries", self.vm.stats().osr_entries)]);
        let Verdict { outcome, detail, .. } = bailout.map_or(verdict, |reason| Verdict::new(Outcome::Bailout, reason));
        Verdict { outcome, detail: detail + &trace, totals }
    }
}

#[derive(Default)]
struct Log {
    totals: Totals,
    bailout: Option<String>,
    trace: String,
}

impl Log {
    fn take_in(&mut self, report: &MethodReport) {
        add(&mut self.totals, report.events.iter().map(|(&name, &count)| (name, count.into())));
        add(&mut self.totals, report.verdict.iter().map(|verdict| (format!("validate.{}", verdict.name()), 1)));
        for (pass, ir) in report.passes.iter().filter_map(|pass| Some((pass.name, pass.ir.as_ref()?))) {
            self.trace += &format!("\n== {} after {pass}\n{ir}", report.method);
        }
    }

    fn record(&mut self, event: Event<'_>, traces: bool) {
        let counter = match event {
            Event::Compiled { report, .. } => {
                report.into_iter().for_each(|report| self.take_in(report));
                "vm.compiled-methods"
            }
            Event::Bailout { method, reason, report, .. } => {
                report.into_iter().for_each(|report| self.take_in(report));
                self.bailout.get_or_insert_with(|| format!("{method}: {reason}"));
                "vm.bailouts"
            }
            Event::Deoptimized { place, reason, is_forced, .. } => {
                self.trace.extend(traces.then(|| format!("\n== {reason:?} at {} of {}", place.pc, place.method)));
                add(&mut self.totals, (!is_forced).then(|| (format!("vm.deopts.{}", reason.name()), 1)));
                if is_forced { "vm.deopts-forced" } else { "vm.deopts" }
            }
            Event::Invalidated { .. } => "vm.invalidations",
            Event::Collected(_) => "vm.collections",
            _ => return,
        };
        add(&mut self.totals, [(counter, 1)]);
    }
}

/// Keeps the reference of the last program, which is usually asked about again.
#[derive(Default)]
pub struct Judge(Option<Reference>);

struct Reference {
    text: Vec<u8>,
    /// Its traces show each frame's locals.
    debuggable: bool,
    program: Program,
    instructions: u64,
    /// What was seen after each call.
    steps: Vec<String>,
}

impl Judge {
    /// Runs the `run*(II)J` methods of a program's `Main` under `schedule`, against the interpreter.
    pub fn compare(&mut self, text: &[u8], schedule: &Schedule) -> Verdict {
        let debuggable = schedule.has("debuggable");
        let known = self.0.take().filter(|reference| reference.text == text && reference.debuggable == debuggable);
        match known.map_or_else(
            || Reference::new(text, debuggable, if schedule.has("hasty") { HASTY_TIMEOUT } else { TIMEOUT }),
            Ok,
        ) {
            Ok(reference) => self.0.insert(reference).compare(schedule),
            Err(error) => Verdict::new(Outcome::Invalid, error),
        }
    }
}

fn without_jdk(program: &Program, timeout: Duration) -> Builder {
    Vm::builder()
        .program(program.clone())
        .platform(dexlift::Platform::Java)
        .jdk(JdkChoice::None)
        .stdout(io::sink())
        .stderr(io::sink())
        .timeout(timeout)
}

/// Each call to make, in order.
fn calls(vm: &Vm) -> Vec<(Method, [i32; 2])> {
    let is_entry = |method: &Method| method.to_string().starts_with("LMain;->run");
    let entries: Vec<Method> = vm.inspector().methods().flatten().filter(is_entry).collect();
    let lates = [0; CALM_ROUNDS].into_iter().chain((0..LATE_BITS).flat_map(|bit| [1 << bit, 0, 0])).chain(WILD_ROUNDS);
    let input = |round: i32| if round % 3 == 2 { round.wrapping_mul(0x61c8_8647) } else { round * 5 - 11 };
    (0..)
        .zip(lates)
        .flat_map(|(round, late)| entries.iter().map(move |entry| (entry.clone(), [late, input(round)])))
        .collect()
}

/// Makes one call, and describes its result or exception, and the heap after it.
fn step(vm: &mut Vm, method: &Method, arguments: [i32; 2]) -> Result<String, Error> {
    let result = match vm.invoke(method, &arguments.map(Value::Int)) {
        Ok(value) => format!("returns {value:?}\n"),
        Err(Error::Exception(exception)) => format!("throws {}", exception.trace()),
        Err(other) => return Err(other),
    };
    Ok(result + &vm.describe_heap()?)
}

impl Reference {
    fn new(text: &[u8], debuggable: bool, timeout: Duration) -> Result<Self, Box<dyn std::error::Error>> {
        let mut program = Program::default();
        program.add_bytes("input.smali", text.to_vec())?;
        let schedule = if debuggable { "interpret,debuggable" } else { "interpret" }.parse()?;
        let mut vm = Run::new(without_jdk(&program, timeout), &schedule)?.vm;
        let classes = program.class_names().filter_map(|name| program.class(name)).collect::<Result<Vec<_>, _>>()?;
        let bodies =
            classes.iter().flat_map(|class| &class.methods).filter_map(|method| method.code.as_ref()?.load().ok());
        let instructions = bodies.map(|code| code.insns.len() as u64).sum();
        let steps: Vec<String> =
            calls(&vm).iter().map(|(method, arguments)| step(&mut vm, method, *arguments)).collect::<Result<_, _>>()?;
        // Verifying loads classes, so it must wait until the rounds that need them unloaded are over.
        let inspector = vm.inspector();
        inspector.methods().flatten().try_for_each(|method| inspector.verify(&method))?;
        // Where these errors are thrown differs between modes, so such a program cannot be compared.
        if let Some(error) = ["StackOverflowError", "OutOfMemoryError"]
            .iter()
            .find(|&error| steps.iter().any(|step| step.contains(error)))
        {
            return Err(format!("the program meets a {error}").into());
        }
        Ok(Self { text: text.to_vec(), debuggable, program, instructions, steps })
    }

    fn compare(&self, schedule: &Schedule) -> Verdict {
        let mut run = Run::new(without_jdk(&self.program, TIMEOUT), schedule).expect("the reference has run");
        let failure = calls(&run.vm).iter().zip(&self.steps).find_map(|((method, arguments), expected)| {
            let (outcome, detail) = match step(&mut run.vm, method, *arguments) {
                Ok(actual) => (Outcome::Differs, first_difference(&actual, expected)?),
                Err(Error::Timeout) => (Outcome::Hang, "it does not return".to_owned()),
                Err(error) => (Outcome::Differs, error.to_string()),
            };
            Some(Verdict::new(outcome, format!("{method} with {arguments:?}: {detail}")))
        });
        let mut verdict = run.finish(failure.unwrap_or_else(|| Verdict::new(Outcome::Agrees, "")));
        verdict.totals.extend(Totals::from([("instructions".to_owned(), self.instructions)]));
        verdict
    }
}

fn first_difference(actual: &str, expected: &str) -> Option<String> {
    let lines = |text| <str>::lines(text).chain(["(the end)"]);
    let (actual, expected) = lines(actual).zip(lines(expected)).find(|(actual, expected)| actual != expected)?;
    Some(format!("\n  expected {expected:.300}\n  but got  {actual:.300}"))
}

/// Runs the class that `path` is named after, which lies beside it, and compares what it prints.
pub fn compare_output(path: &Path, expected: &[u8], schedule: &Schedule) -> Verdict {
    let errors = Capture::default();
    let (output, class) = (Capture::default(), path.file_stem().unwrap_or_default().to_string_lossy());
    let is_needed = |name: &str| {
        name.ends_with(".class") && [&*class, "Support"].contains(&name.split(['.', '$']).next().unwrap_or(name))
    };
    let files = path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let classes = files.filter(|file| is_needed(&file.file_name().to_string_lossy()));
    let builder = classes.fold(Vm::builder(), |builder, file| builder.path(file.path()));
    match Run::new(builder.stdout(output.clone()).stderr(errors.clone()).timeout(TIMEOUT), schedule) {
        Err(error) => Verdict::new(Outcome::Invalid, error),
        Ok(mut run) => {
            let status = run.vm.run(Some(&class), &[]);
            let verdict = match (first_difference(&output.take(), &String::from_utf8_lossy(expected)), status) {
                (None, Ok(0)) => Verdict::new(Outcome::Agrees, ""),
                (difference, status) => Verdict::new(
                    Outcome::Differs,
                    format!("{status:?} {:.500}{}", errors.take(), difference.unwrap_or_default()),
                ),
            };
            run.finish(verdict)
        }
    }
}

/// Compiles each method of a program under the validator, and runs nothing.
pub fn validate(text: &[u8], schedule: &Schedule) -> Verdict {
    let mut program = Program::default();
    let vm = program.add_bytes("input.smali", text.to_vec()).map_err(Error::from);
    let vm = match vm.and_then(|()| without_jdk(&program, TIMEOUT).mode(Mode::Interpret).build()) {
        Ok(vm) => vm,
        Err(error) => return Verdict::new(Outcome::Invalid, error),
    };
    let mut options = schedule.options();
    (options.validate, options.self_check) = (true, false);
    let compiler = Compiler::new(Target::Native, options).expect("a schedule names only passes that exist");
    let (inspector, mut log) = (vm.inspector(), Log::default());
    for method in inspector.methods().flatten() {
        let Ok((code, report)) = inspector.compile(&compiler, &method, Detail::default()) else { continue };
        log.take_in(&report);
        log.bailout = log.bailout.or(code.err().map(|error| format!("{method}: {error}")));
    }
    let verdict =
        log.bailout.map_or(Verdict::new(Outcome::Agrees, ""), |reason| Verdict::new(Outcome::Bailout, reason));
    Verdict { totals: log.totals, ..verdict }
}

/// Reads and verifies a damaged input, and calls some of its static methods. Any error will do, but no crash.
pub fn survive(name: &str, input: &[u8], schedule: &Schedule) -> Verdict {
    let mut program = Program::default();
    let run = program.add_bytes(name, input.to_vec()).map_err(Error::from);
    let mut run = match run.and_then(|()| Run::new(without_jdk(&program, DAMAGED_TIMEOUT), schedule)) {
        Ok(run) => run,
        Err(error) => return Verdict::new(Outcome::Invalid, error),
    };
    let inspector = run.vm.inspector();
    let methods: Vec<_> =
        inspector.methods().map(|method| method.ok().filter(|method| inspector.verify(method).is_ok())).collect();
    let outcome = if methods.iter().all(Option::is_some) { Outcome::Agrees } else { Outcome::Invalid };
    let callable = methods.into_iter().rev().flatten().filter(|method| !method.has_receiver());
    for method in callable.take(MAX_DAMAGED_CALLS) {
        let timed_out = [0, -1].into_iter().any(|int| {
            let arguments: Vec<Value> = method.parameters().iter().map(|ty| sample(ty.storage(), int)).collect();
            run.vm.invoke(&method, &arguments) == Err(Error::Timeout)
        });
        if timed_out {
            break;
        }
    }
    // Both look at every object that the calls have left.
    _ = (run.vm.call("java.lang.System.gc", &[]), run.vm.describe_heap());
    run.finish(Verdict::new(outcome, ""))
}

fn sample(storage: Option<Storage>, int: i32) -> Value {
    match storage {
        Some(Storage::Boolean) => Value::Boolean(int != 0),
        Some(Storage::Char) => Value::Char(int as u16),
        Some(Storage::Float) => Value::Float(int as f32),
        Some(Storage::Double) => Value::Double(int.into()),
        Some(Storage::Reference) | None => Value::Null,
        Some(_) => Value::Int(int),
    }
}
