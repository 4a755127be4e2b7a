//! Tiering with the caller waiting for the compiler, so that every count is the same in each run.

use dexlift_compiler::{Checks, Options};

use super::linkage::{builder, constructor, giving};
use crate::jit::SWEEP_INTERVAL;
use crate::{Builder, Error, Mode, Tiering, Value, Vm};

const THRESHOLD: i32 = 100;

fn tiered(classes: &[impl AsRef<str>]) -> Builder {
    let (call_threshold, loop_threshold) = (THRESHOLD as u32, THRESHOLD as u32);
    builder(classes).tiering(Tiering { call_threshold, loop_threshold, background: false, ..Tiering::default() })
}

fn call(vm: &mut Vm, method: &str, argument: i32) -> i32 {
    match vm.call(method, &[argument.into()]) {
        Ok(Value::Int(result)) => result,
        other => panic!("{other:?}"),
    }
}

/// Sums the numbers below its argument.
const SUM: &str = "LSum;|.method static below(I)I|.locals 2|const v0, 0|const v1, 0\
    |:loop|if-ge v1, p0, :done|add-int/2addr v0, v1|add-int/lit8 v1, v1, 1|goto :loop|:done|return v0|.end method";

#[test]
fn a_method_is_compiled_at_its_threshold() {
    let mut vm = tiered(&[SUM]).build().unwrap();
    (1..THRESHOLD).for_each(|_| assert_eq!(call(&mut vm, "Sum.below", 0), 0));
    assert_eq!(vm.stats().compiled_methods, 0);
    call(&mut vm, "Sum.below", 0);
    assert_eq!(vm.stats().compiled_methods, 1);
}

#[test]
fn a_hot_loop_is_entered_in_mid_run() {
    let mut vm = tiered(&[SUM]).build().unwrap();
    assert_eq!(call(&mut vm, "Sum.below", 10_000), 49_995_000);
    assert_eq!((vm.stats().compiled_methods, vm.stats().osr_entries), (1, 1));
}

#[test]
fn leaving_and_entering_a_loop_again_does_not_grow_the_stack() {
    let mut options = Options::default();
    options.stress_deopt = true;
    // Each round passes the exit of its check for zero.
    let divide = SUM.replace("add-int/2addr v0, v1", "add-int/lit8 v2, v1, 1|rem-int v2, v1, v2|add-int/2addr v0, v2");
    let mut vm =
        tiered(&[divide.replace(".locals 2", ".locals 3")]).options(options).stress_always(true).build().unwrap();
    assert_eq!(call(&mut vm, "Sum.below", 500_000), (0..500_000).fold(0, i32::wrapping_add));
    let stats = vm.stats();
    assert!(stats.osr_entries > 50_000 && stats.compiled_methods <= 2, "{stats:?}");
}

#[test]
fn a_failed_speculation_is_not_made_again() {
    let sign = "LSign;|.method static of(I)I|.locals 0|if-gez p0, :done|const p0, -1|:done|return p0|.end method";
    let mut vm = tiered(&[sign]).build().unwrap();
    (0..2 * THRESHOLD).for_each(|value| assert_eq!(call(&mut vm, "Sign.of", value), value));
    (1..10 * THRESHOLD).for_each(|value| assert_eq!(call(&mut vm, "Sign.of", -value), -1));
    assert_eq!((vm.stats().compiled_methods, vm.stats().deopts), (2, 1));
}

/// `made` and `cloned` give the length of a new array. They write its last element and read its first, which only a known
/// length tells apart.
const ARRAYS: &str = "LArrays;|.field static original:[I\
    |.method static <clinit>()V|.locals 1|const v0, 2|new-array v0, v0, [I|sput-object v0, LArrays;->original:[I\
    |return-void|.end method\
    |.method static measure([I)I|.locals 2|array-length v0, p0|add-int/lit8 v1, v0, -1|aput v0, p0, v1\
    |const v1, 0|aget v1, p0, v1|add-int/2addr v0, v1|return v0|.end method\
    |.method static made(I)I|.locals 0|new-array p0, p0, [I|invoke-static {p0}, LArrays;->measure([I)I|move-result p0\
    |return p0|.end method\
    |.method static cloned(I)I|.locals 0|sget-object p0, LArrays;->original:[I\
    |invoke-virtual {p0}, [I->clone()Ljava/lang/Object;|move-result-object p0|check-cast p0, [I\
    |invoke-static {p0}, LArrays;->measure([I)I|move-result p0|return p0|.end method";

/// Whether a method of [`ARRAYS`] allocates, once it has been hot with these lengths in turn.
fn allocates_when_hot(vm: &mut Vm, method: &str, lengths: &[i32]) -> bool {
    let mut allocated_after_calls = || {
        let calls = lengths.iter().cycle().take(2 * THRESHOLD as usize);
        calls.for_each(|&length| assert_eq!(call(vm, method, length), length));
        vm.stats().allocated_bytes
    };
    allocated_after_calls() < allocated_after_calls()
}

#[test]
fn an_array_of_one_small_length_is_removed_until_it_has_another() {
    let mut vm = tiered(&[ARRAYS]).build().unwrap();
    assert!(!allocates_when_hot(&mut vm, "Arrays.cloned", &[2]));
    assert!(!allocates_when_hot(&mut vm, "Arrays.made", &[3]));
    assert!(allocates_when_hot(&mut vm, "Arrays.made", &[4, 3]));
    assert_eq!(vm.stats().deopts, 1);
}

#[test]
fn a_length_that_varies_or_is_large_is_not_guarded() {
    for lengths in [&[2, 3][..], &[9]] {
        let mut vm = tiered(&[ARRAYS]).build().unwrap();
        assert!(allocates_when_hot(&mut vm, "Arrays.made", lengths));
        assert_eq!((call(&mut vm, "Arrays.made", 5), vm.stats().deopts), (5, 0));
    }
}

#[test]
fn a_way_that_surprised_does_not_stay_cold() {
    let phases = "LPhases;|.method static late(I)I|.locals 0|if-eqz p0, :early\
        |invoke-static {p0}, LArrays;->made(I)I|move-result p0|:early|return p0|.end method";
    let tiering = Tiering { call_threshold: 20_000, background: false, ..Tiering::default() };
    let mut vm = builder(&[ARRAYS, phases]).tiering(tiering).build().unwrap();
    let mut calls =
        |argument, count| (0..count).for_each(|_| assert_eq!(call(&mut vm, "Phases.late", argument), argument));
    calls(0, 20_000);
    calls(2, 40);
    calls(0, 5_000);
    assert!(!allocates_when_hot(&mut vm, "Phases.late", &[2]));
}

#[test]
fn a_method_that_keeps_surprising_stops_being_recompiled() {
    let cases: String = (1..100)
        .map(|key| format!("const v0, {key}|if-ne p0, v0, :n{key}|neg-int p0, p0|return p0|:n{key}|"))
        .collect();
    let mut vm =
        tiered(&[format!("LMany;|.method static of(I)I|.locals 1|{cases}return p0|.end method")]).build().unwrap();
    for key in 0..100 {
        (0..THRESHOLD).for_each(|_| assert_eq!(call(&mut vm, "Many.of", key), -key));
    }
    assert!((10..=32).contains(&vm.stats().deopts), "{:?}", vm.stats());
}

/// Classes `Base0` and so on, each with a late subclass, and a `run` that makes that subclass's first instance
/// between two calls, if its argument is not zero.
fn late_subclasses(count: usize) -> Vec<String> {
    let make = |class: &str| format!("new-instance v0, {class}|invoke-direct {{v0}}, {class}-><init>()V");
    let family = |index| {
        let (base, late) = (format!("LBase{index};"), format!("LLate{index};"));
        let ask = format!("sget-object v0, {base}->it:{base}|invoke-virtual {{v0}}, {base}->f()I");
        let store = format!("sput-object v0, {base}->it:{base}");
        let members = [
            format!(".field static it:{base}|{}|{}", constructor("Ljava/lang/Object;"), giving("f", 1)),
            format!(".method static <clinit>()V|.locals 1|{}|{store}|return-void|.end method", make(&base)),
            format!(
                ".method static run(I)I|.locals 2|{ask}|move-result v1|if-eqz p0, :again|sget v0, {late}->unused:I"
            ),
            format!(":again|{ask}|move-result v0|mul-int/lit8 v1, v1, 10|add-int/2addr v0, v1|return v0|.end method"),
        ];
        let swap = format!(".method static <clinit>()V|.locals 1|{}|{store}|return-void|.end method", make(&late));
        [
            format!("{base}|{}", members.join("|")),
            format!("{late}|.super {base}|.field static unused:I|{}|{}|{swap}", constructor(&base), giving("f", 2)),
        ]
    };
    (0..count).flat_map(family).collect()
}

#[test]
fn a_new_class_invalidates_the_frame_that_initializes_it() {
    let mut vm = builder(&late_subclasses(1)).mode(Mode::Compile).build().unwrap();
    assert_eq!(call(&mut vm, "Base0.run", 0), 11);
    assert_eq!(vm.stats().deopts, 0);
    assert_eq!(call(&mut vm, "Base0.run", 1), 12);
    assert_eq!(call(&mut vm, "Base0.run", 0), 22);
    assert_eq!(vm.stats().deopts, 1);
}

#[test]
fn retired_code_is_freed() {
    let mut vm = builder(&late_subclasses(70)).mode(Mode::Compile).build().unwrap();
    (0..70).for_each(|index| assert_eq!(call(&mut vm, &format!("Base{index}.run"), 1), 12));
    let kept = vm.machine.vm.jit.code.count() as u64;
    // Each `run` was retired once, and only those since the last sweep are left.
    assert!(kept + 70 - SWEEP_INTERVAL as u64 <= vm.stats().compiled_methods, "{kept} of {:?}", vm.stats());
}

#[test]
fn a_switch_without_cases_compiles() {
    let class = "LBare;|.method static of(I)I|.locals 0|packed-switch p0, :cases|const p0, 5|return p0\
        |:cases|.packed-switch 0|.end packed-switch|.end method";
    let mut vm = builder(&[class]).mode(Mode::Compile).build().unwrap();
    assert_eq!((call(&mut vm, "Bare.of", 0), vm.stats().compiled_methods), (5, 1));
}

#[test]
fn a_final_field_that_is_written_late_is_no_constant() {
    let class = "LLoose;|.field static final x:I = 1\
        |.method static get(I)I|.locals 0|sget p0, LLoose;->x:I|return p0|.end method\
        |.method static set(I)I|.locals 0|sput p0, LLoose;->x:I|return p0|.end method";
    let mut vm = builder(&[class]).mode(Mode::Compile).build().unwrap();
    assert_eq!(
        [call(&mut vm, "Loose.get", 0), call(&mut vm, "Loose.set", 5), call(&mut vm, "Loose.get", 0)],
        [1, 5, 5]
    );
}

#[test]
fn a_debuggable_trace_shows_the_same_locals_in_every_mode() {
    let class = "LShow;|.method static outer(I)I|.locals 3|const-string v0, \"text\"|.local v0, \"s\":Ljava/lang/String;\
        |const v1, 2|new-array v1, v1, [J|.local v1, \"longs\":[J|invoke-static {p0}, LShow;->inner(I)I|return p0|.end method\
        |.method static inner(I)I|.locals 2|.param p0, \"divisor\"|const-wide v0, 0x4004000000000000L|.local v0, \"d\":D\
        |div-int/2addr p0, p0|return p0|.end method";
    for (mode, checks) in
        [(Mode::Interpret, Checks::Deopt), (Mode::Compile, Checks::Deopt), (Mode::Compile, Checks::Throw)]
    {
        let mut options = Options::default();
        (options.debuggable, options.checks) = (true, checks);
        let mut vm = builder(&[class]).mode(mode).options(options).build().unwrap();
        let Err(Error::Exception(exception)) = vm.call("Show.outer", &[0.into()]) else { panic!("it must throw") };
        let lines: Vec<_> = exception.trace().lines().map(str::trim).filter(|line| line.contains(" = ")).collect();
        assert_eq!(lines, ["divisor = 0", "d = 2.5", "s = \"text\"", "longs = long[2]"], "{mode:?} {checks:?}");
    }
}

#[test]
fn an_allocation_that_was_moved_still_reports_a_full_heap() {
    // The link is allocated where it is returned, which is outside the handler's range.
    let class = format!(
        "LLink;|.field next:LLink;|.field a:J|.field b:J|{}\
        |.method static before(LLink;)LLink;|.locals 1|:try|new-instance v0, LLink;|invoke-direct {{v0}}, LLink;-><init>()V|:end\
        |iput-object p0, v0, LLink;->next:LLink;|return-object v0\
        |.catch Ljava/lang/OutOfMemoryError; {{:try .. :end}} :full|:full|const v0, 0|return-object v0|.end method\
        |.method static fill(I)I|.locals 1|const v0, 0|:more|add-int/lit8 p0, p0, 1\
        |invoke-static {{v0}}, LLink;->before(LLink;)LLink;|move-result-object v0|if-nez v0, :more|return p0|.end method",
        constructor("Ljava/lang/Object;")
    );
    for mode in [Mode::Interpret, Mode::Tiered, Mode::Compile] {
        let mut vm = tiered(&[&class]).mode(mode).max_heap(1 << 20).build().unwrap();
        let links = call(&mut vm, "Link.fill", 0);
        assert!((30_000..=(1 << 20) / 32).contains(&links), "{mode:?}: {links} links, {:?}", vm.stats());
    }
}
