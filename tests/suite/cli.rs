//! The command line, as a user meets it.

use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::javac::data_classes;
use crate::support::{Finished, Outcome, dexlift, execute, newest_jdk, test_path, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        "cli":
        the_example_needs_no_jdk,
        exit_statuses,
        a_timeout_holds_in_every_mode,
        bad_input_is_refused_with_its_place,
        the_depth_of_a_hierarchy_is_limited,
        several_main_classes_are_listed,
        stats_follow_the_output_on_a_standard_stream,
        a_closed_pipe_ends_the_run_quietly,
        verify_names_the_method_and_the_offset,
        compile_reports_each_method_for_both_targets,
        call_reads_arguments_and_prints_results,
        call_lists_candidates,
        call_makes_an_instance_and_shows_a_caller,
        a_java_stand_in_goes_before_the_app,
        a_batch_keeps_results_and_outlives_limits,
        compare_accepts_a_sound_program,
        compare_traces_a_difference_to_its_method,
        completions_and_the_man_page_cover_every_command,
    ]
}

const SECRETS: &str = "runtime/examples/secrets.smali";
const REJECTED: &str = ".class LBad;\n.super Ljava/lang/Object;\n\
    .method static good()V\n.locals 0\nreturn-void\n.end method\n\
    .method static bad()I\n.locals 2\nconst-wide v0, 1\nreturn v0\n.end method\n";

/// The command for a line of words. `AWKWARD` stands for the classes of `tests/data/Awkward.java`.
fn command(line: &str) -> Outcome<Command> {
    let word = |word| if word == "AWKWARD" { data_classes("Awkward") } else { Ok(PathBuf::from(word)) };
    let mut command = dexlift(line.split(' ').map(word).collect::<Outcome<Vec<_>>>()?);
    command.current_dir(test_path(".."));
    Ok(command)
}

fn run(line: &str) -> Outcome<Finished> {
    execute(&mut command(line)?, "")
}

/// Runs a line in which `FILE` is a file with this name and these contents.
fn run_on(name: &str, contents: impl AsRef<[u8]>, line: &str) -> Outcome<Finished> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join(name), contents)?;
    run(&line.replace("FILE", &folder.path().join(name).to_string_lossy()))
}

#[track_caller]
fn assert_fails(finished: &Finished, status: i32, message: &str) {
    assert!(
        finished.status == Some(status) && finished.stderr.contains(message) && finished.stdout.is_empty(),
        "{finished:?}"
    );
}

fn json_lines(text: &str) -> Outcome<Vec<Value>> {
    Ok(text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

fn the_example_needs_no_jdk() -> Outcome {
    assert_eq!(run("run examples/particles.smali --jdk none")?.success()?, "The particle ends at distance 60000001\n");
    Ok(())
}

fn exit_statuses() -> Outcome {
    let exited = run("run AWKWARD -- exit")?;
    assert_eq!((exited.status, &*exited.stdout, &*exited.stderr), (Some(7), "", ""));
    let trace = "Exception in thread \"main\" java.lang.IllegalStateException: --why\n\tat Awkward.main(Awkward.java:";
    assert_fails(&run("run AWKWARD -- throw --why")?, 1, trace);
    assert_fails(&run("run AWKWARD --main Absent")?, 2, "there is no class Absent");
    assert_fails(&run("run AWKWARD --max-heap lots")?, 2, "such as 64M");
    assert_fails(&run("run AWKWARD --disable everything")?, 2, "load-elimination");
    assert_fails(&run("run AWKWARD --jdk /absent")?, 2, "/absent");
    assert_eq!(execute(&mut command("run AWKWARD -- echo")?, "x")?.success()?, "x\n");
    Ok(())
}

fn a_timeout_holds_in_every_mode() -> Outcome {
    for mode in ["interpret", "tiered", "compile"] {
        assert_fails(&run(&format!("run AWKWARD --mode {mode} --timeout 0.2 -- spin"))?, 124, "timeout");
    }
    Ok(())
}

fn bad_input_is_refused_with_its_place() -> Outcome {
    let dex = fs::read(test_path("data/rare-syntax.dex"))?;
    assert_fails(&run("run absent.dex")?, 2, "absent.dex: No such file");
    assert_fails(&run_on("a.dex", "", "run FILE")?, 2, "a.dex: this is not a DEX");
    assert_fails(&run_on("a.bin", &dex[..200], "verify FILE")?, 2, "a.bin: at byte 0x20: ");
    assert_fails(&run_on("a.apk", "PK\x03\x04", "compile FILE")?, 2, "a.apk: the archive is damaged");
    let typo = REJECTED.replace("return v0", "retrun v0");
    assert_fails(
        &run_on("a.smali", typo, "run FILE")?,
        2,
        "a.smali:10:1: `retrun` is not an instruction\n  retrun v0\n  ^",
    );
    Ok(())
}

fn the_depth_of_a_hierarchy_is_limited() -> Outcome {
    let chain: String = (1..300).map(|level| format!(".class LC{level};\n.super LC{};\n", level - 1)).collect();
    let method = ".method static f()I\n.locals 1\nconst/4 v0, 1\nreturn v0\n.end method";
    let deep = format!(".class LC0;\n.super Ljava/lang/Object;\n{method}\n{chain}");
    assert_eq!(run_on("a.smali", &deep, "call FILE --method C255.f")?.success()?, "1\n");
    for class in ["C256", "C299"] {
        let finished = run_on("a.smali", &deep, &format!("call FILE --method {class}.f"))?;
        assert_fails(&finished, 2, "limit on the depth of a class hierarchy");
    }
    Ok(())
}

fn several_main_classes_are_listed() -> Outcome {
    let finished = run("run tests/programs/optimizer/Heap.d8.dex examples/particles.smali")?;
    assert_fails(&finished, 2, "candidates:\n  Heap\n  Particles\n");
    Ok(())
}

fn stats_follow_the_output_on_a_standard_stream() -> Outcome {
    let output = run("run examples/particles.smali --stats /dev/stdout")?.success()?;
    let stats = output.strip_prefix("The particle ends at distance 60000001\n").expect(&output);
    let [stats] = &json_lines(stats)?[..] else { panic!("{output}") };
    assert!(stats["bailouts"] == 0 && stats["compiled_methods"].as_u64() > Some(0), "{stats}");
    Ok(())
}

fn a_closed_pipe_ends_the_run_quietly() -> Outcome {
    let mut child =
        command("run AWKWARD --timeout 300 -- chatter")?.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    child.stdout.take().unwrap().read_exact(&mut [0; 5])?;
    let output = child.wait_with_output()?;
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    Ok(())
}

fn verify_names_the_method_and_the_offset() -> Outcome {
    let finished = run_on("Bad.smali", REJECTED, "verify FILE")?;
    assert_eq!(finished.status, Some(1));
    assert!(finished.stdout.starts_with("LBad;->bad()I: at offset 0x5 (line 10): "), "{finished:?}");
    assert!(finished.stdout.ends_with("\n1 methods verified, 1 rejected\n"), "{finished:?}");
    assert_fails(&run_on("Bad.smali", REJECTED, "call FILE --method Bad.bad")?, 1, "java.lang.VerifyError");
    run_on("Bad.smali", REJECTED, "call FILE --method Bad.good")?.success().map(drop)
}

fn compile_reports_each_method_for_both_targets() -> Outcome {
    for (target, instruction) in [("x86_64", "rbp"), ("aarch64", "x29")] {
        let lines = json_lines(
            &run_on("Bad.smali", REJECTED, &format!("compile FILE --emit json --target {target}"))?.success()?,
        )?;
        assert_eq!(lines.iter().map(|line| &line["status"]).collect::<Vec<_>>(), ["compiled", "rejected"]);
        let listing =
            run(&format!("compile {SECRETS} --method app.*.decrypt --emit asm --target {target}"))?.success()?;
        assert!(listing.starts_with("; Lapp/Secrets;->decrypt(") && listing.contains(instruction), "{listing}");
    }
    assert!(run(&format!("compile {SECRETS}"))?.success()?.starts_with("5 methods compiled, 0 bailouts, 0 rejected"));
    assert_fails(&run(&format!("compile {SECRETS} --method absent"))?, 2, "no method with code matches");
    Ok(())
}

fn call_reads_arguments_and_prints_results() -> Outcome {
    assert_eq!(run("call AWKWARD --method LAwkward;->twice(J)J -- -0x10")?.success()?, "-32\n");
    assert_eq!(run("call AWKWARD --method Awkward.flip --json -- [0,-128]")?.success()?, "{\"result\": [-1, 127]}\n");
    assert_eq!(
        run(r#"call AWKWARD --method Awkward.last --json -- "a\ud800""#)?.success()?,
        "{\"result\": \"\\ud800\"}\n"
    );
    let thrown = run("call AWKWARD --method Awkward.last --json -- null")?;
    assert_eq!(thrown.status, Some(1));
    let message = r#"Cannot invoke "String.length()" because "<parameter1>" is null"#;
    assert_eq!(
        json_lines(&thrown.stdout)?,
        [json!({"exception": "java.lang.NullPointerException", "message": message})]
    );
    assert_fails(&run("call AWKWARD --method Awkward.twice(I)I -- x")?, 2, "is not a value of type int");
    Ok(())
}

fn call_lists_candidates() -> Outcome {
    assert_fails(
        &run("call AWKWARD --method Awkward.twice -- 1")?,
        2,
        "\n  LAwkward;->twice(I)I\n  LAwkward;->twice(J)J",
    );
    assert_fails(&run("call AWKWARD --method Awkward.flop")?, 2, "LAwkward;->flip([B)[B");
    assert_fails(&run(&format!("call {SECRETS} --method Secrets.reveal"))?, 2, "candidates:\n  app.Secrets");
    Ok(())
}

fn call_makes_an_instance_and_shows_a_caller() -> Outcome {
    assert_eq!(run(&format!("call {SECRETS} --method app.Counter.add --constructor-arg -5 -- 7"))?.success()?, "2\n");
    assert_fails(&run(&format!("call {SECRETS} --method app.Counter.add -- 7"))?, 2, "Lapp/Counter;-><init>(I)V");
    let revealed =
        run(&format!("call {SECRETS} --method app.Secrets.reveal --caller app.Login.onCreate -- xhyx{{b|k"))?;
    assert_eq!(revealed.success()?, "password\n");
    Ok(())
}

fn a_java_stand_in_goes_before_the_app() -> Outcome {
    newest_jdk()?;
    let call = format!("{SECRETS} --method app.Secrets.revealNatively -- xhyx{{b|k");
    assert_fails(&run(&format!("call {call}"))?, 1, "UnsatisfiedLinkError");
    let source = "package app; public class Jni { public static int key() { return 8; } }";
    assert_eq!(run_on("Jni.java", source, &format!("call FILE {call}"))?.success()?, "password\n");
    assert_fails(&run_on("Jni.java", "class Jni {", "run FILE")?, 2, "Jni.java:1: error");
    Ok(())
}

fn a_batch_keeps_results_and_outlives_limits() -> Outcome {
    let counter = json!({"ref": "counter"});
    let steps = [
        (
            json!({"method": "app.Counter.<init>", "args": [40], "keep": "counter"}),
            "/result/class",
            json!("app.Counter"),
        ),
        (json!({"method": "app.Counter.add", "this": counter, "args": [1]}), "/result", json!(41)),
        (json!({"method": "Awkward.spin"}), "/exception", json!("dexlift.Timeout")),
        (json!({"method": "Awkward$Stuck.get"}), "/exception", json!("dexlift.Timeout")),
        (json!({"method": "Awkward.hoard"}), "/exception", json!("java.lang.OutOfMemoryError")),
        (json!({"method": "Awkward.main", "args": [["exit"]]}), "/exception", json!("dexlift.Exit")),
        (json!({"method": "Awkward.flip", "args": [[1]], "keep": "bytes"}), "/result", json!([-2])),
        (json!({"method": "Awkward.flip", "args": [{"ref": "bytes"}]}), "/result", json!([1])),
        (json!({"method": "Awkward.last", "args": [counter]}), "/exception", json!("dexlift.BadRequest")),
        (json!({"method": "app.Secrets.reveal", "args": ["`"], "caller": "a.B.c"}), "/result", json!("a")),
        (json!({"method": "app.Counter.add", "this": counter, "args": [1]}), "/result", json!(42)),
    ];
    let input: String = steps.iter().map(|(line, ..)| format!("{line}\r\n")).collect();
    let finished =
        execute(&mut command(&format!("call AWKWARD {SECRETS} --batch - --timeout 3 --max-heap 16M"))?, &input)?;
    let answers = json_lines(&finished.stdout)?;
    assert!(
        finished.status == Some(2) && finished.stderr.contains("-:9: ") && answers.len() == steps.len(),
        "{finished:?}"
    );
    for ((line, path, expected), answer) in steps.iter().zip(answers) {
        assert_eq!(answer.pointer(path), Some(expected), "{line} gave {answer}");
    }
    Ok(())
}

fn compare_accepts_a_sound_program() -> Outcome {
    assert_eq!(run("compare AWKWARD -- throw it")?.success()?.matches("agrees").count(), 5);
    assert_fails(&run("compare AWKWARD -- clock")?, 2, "does not repeat itself");
    Ok(())
}

fn compare_traces_a_difference_to_its_method() -> Outcome {
    let finished = run("compare AWKWARD --inline none -- depth")?;
    assert!(finished.status == Some(1) && finished.stdout.contains("is compiled:\n  LAwkward;->"), "{finished:?}");
    Ok(())
}

fn completions_and_the_man_page_cover_every_command() -> Outcome {
    let (completions, page) = (run("completions bash")?.success()?, run("man")?.success()?);
    for (command, option) in
        [("run", "main"), ("call", "caller"), ("compile", "emit"), ("compare", "stdin"), ("verify", "jdk")]
    {
        let mut cases = completions.lines().zip(completions.lines().skip(1));
        let (label, word) = (format!("_{command})"), format!(" --{option} "));
        assert!(cases.any(|(case, words)| case.ends_with(&label) && words.contains(&word)), "{command} --{option}");
        assert!(
            page.contains(&format!("DEXLIFT {}", command.to_uppercase())) && page.contains(&format!("\\-\\-{option}"))
        );
    }
    assert_eq!(run("--version")?.success()?, concat!("dexlift ", env!("CARGO_PKG_VERSION"), "\n"));
    Ok(())
}
