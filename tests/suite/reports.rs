//! Remarks, listings, c1visualizer's text and the log.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use libtest_mimic::Trial;
use serde_json::Value;

use crate::javac::{JavaProgram, compile_all, data_classes};
use crate::support::{Finished, Outcome, dexlift, execute, test_path, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        "reports":
        remarks_name_their_causes,
        a_switch_is_named_as_the_cause,
        loops_say_whether_they_are_vectorized,
        the_allocations_of_a_benchmark_have_their_true_causes,
        remarks_quote_java_and_smali,
        a_place_is_shown_once,
        the_search_for_a_cause_has_a_budget,
        assembly_is_annotated_for_both_targets,
        output_does_not_depend_on_what_else_is_compiled,
        c1visualizer_text_pairs_its_passes,
        hostile_names_stay_text,
        a_run_reports_its_hottest_code_first,
        a_run_counts_what_it_executes,
        a_run_keeps_a_log,
        the_validator_counts_each_compilation,
        the_validator_visits_a_shared_value_once,
        the_validator_lets_an_exit_repeat_a_volatile_read,
        bad_options_are_refused_before_the_run,
    ]
}

/// A class whose names would end a script, a quoted name or a section, steer a terminal, or start a line.
pub const HOSTILE: &str = "
.class public L`</script><img src=x onerror=alert(1)><!--`;
.super Ljava/lang/Object;
.field static `\x1b[2J\u{9b}\u{202e}`:Ljava/lang/Object;
.method static `\"\r end_cfg remark: <|@`()V
    .locals 1
    const-string v0, \"\\u001b[31m\\n</script>\"
    sput-object v0, L`</script><img src=x onerror=alert(1)><!--`;->`\x1b[2J\u{9b}\u{202e}`:Ljava/lang/Object;
    return-void
.end method
";

/// Runs a command on an input, from the root of the project.
pub fn run(command: &str, input: &Path, options: &str) -> Outcome<Finished> {
    let mut command = dexlift([command]);
    execute(command.arg(input).args(options.split(' ')).current_dir(test_path("..")), "")
}

pub fn compile(input: &Path, options: &str) -> Outcome<String> {
    run("compile", input, options)?.success()
}

fn causes(options: &str) -> Outcome<String> {
    compile(&data_classes("Causes")?, &format!("--never-inline opaque {options}"))
}

fn remarks_in(json: &str) -> Vec<Value> {
    let methods =
        json.lines().filter(|line| line.starts_with('{')).map(|line| serde_json::from_str::<Value>(line).unwrap());
    let methods = methods.inspect(|method| assert_eq!(method["version"], 1));
    methods.flat_map(|method| method["remarks"].as_array().unwrap().clone()).collect()
}

fn remarks_name_their_causes() -> Outcome {
    let remarks = remarks_in(&causes("--emit remarks-json --remarks removed")?);
    let mut checked = 0;
    for (line, number) in fs::read_to_string(test_path("data/Causes.java"))?.lines().zip(1..) {
        let Some((kind, template)) = line.split_once("; // ").and_then(|(_, comment)| comment.split_once(": ")) else {
            continue;
        };
        let wanted = (-9..=9).fold(template.to_owned(), |text, distance: i32| {
            text.replace(&format!("{{{distance}}}"), &format!("Causes.java:{}", number + distance))
        });
        let here = remarks
            .iter()
            .filter(|remark| remark["place"]["line"] == number && remark["place"]["file"] == "Causes.java");
        let messages: Vec<_> = here.map(|remark| remark["message"].as_str().unwrap()).collect();
        let is_said = messages.iter().any(|message| message.contains(&wanted));
        assert!(
            is_said == (kind == "remark") && !messages.is_empty(),
            "line {number}: {kind}: {wanted}\n{messages:#?}"
        );
        checked += 1;
    }
    assert!(checked > 25);
    Ok(())
}

fn loops_say_whether_they_are_vectorized() -> Outcome {
    let source = test_path("programs/optimizer/VectorLoops.java");
    let program = JavaProgram::new(source.clone(), 17);
    compile_all([&program].into_iter())?;
    let classes = program.compiled()?.0;
    for target in ["x86_64", "aarch64"] {
        let options = format!("--emit remarks-json --remarks loop,removed --self-check --target {target}");
        let (remarks, mut checked) = (remarks_in(&compile(&classes, &options)?), 0);
        for (line, number) in fs::read_to_string(&source)?.lines().zip(1..) {
            let Some((_, wanted)) = line.split_once(" // ").filter(|_| line.contains("for (")) else { continue };
            let wanted = if wanted == "vectorized" { "is vectorized" } else { wanted };
            let here =
                remarks.iter().filter(|it| it["place"]["line"] == number && it["place"]["inlined_at"][0].is_null());
            let messages: Vec<_> = here.map(|remark| remark["message"].as_str().unwrap()).collect();
            let is_said = !messages.is_empty() && messages.iter().all(|message| message.contains(wanted));
            assert!(is_said, "line {number}: {wanted}\n{messages:#?}");
            checked += 1;
        }
        assert!(checked > 20);
    }
    Ok(())
}

fn a_run_counts_what_it_executes() -> Outcome {
    let folder = tempfile::tempdir()?;
    let smali = ".class public LMain;\n.super Ljava/lang/Object;\n.field static kept:[I\n\
        .method public static main([Ljava/lang/String;)V\n.locals 2\nconst v0, 1000\n:again\n\
        new-array v1, v0, [I\nsput-object v1, LMain;->kept:[I\nmonitor-enter v1\nmonitor-exit v1\n\
        add-int/lit8 v0, v0, -100\nif-gtz v0, :again\nreturn-void\n.end method\n";
    fs::write(folder.path().join("Main.smali"), smali)?;
    let report = |emit| -> Outcome<Value> {
        let options = format!("--mode compile --jdk none --method Main.main --emit {emit}");
        Ok(serde_json::from_str(&run("run", folder.path(), &options)?.stderr)?)
    };
    let (executed, bytes) = (&report("json")?["executed"], 4 * 5500 + 10 * 16);
    let counts = ["allocations", "stores", "locks", "branches", "loads", "bytes"].map(|name| executed[name].as_u64());
    assert_eq!(counts, [10, 10, 10, 10, 0, bytes].map(Some), "{executed}");
    let allocation = &report("remarks-json")?["remarks"][0];
    assert_eq!([&allocation["runs"], &allocation["bytes"]], [10, bytes], "{allocation}");
    Ok(())
}

fn a_switch_is_named_as_the_cause() -> Outcome {
    for (options, wanted) in [
        ("Causes.rarely --disable escape", "`Causes$Box` stays: the pass `escape` is switched off"),
        ("Causes.rarely --debuggable", "`Causes$Box` stays: debuggable code keeps every object"),
        ("Causes.overwritten --disable lse", "`Causes$Box.value` stays: the pass `lse` is switched off"),
        ("Causes.inlinedAway --inline none", "`Causes.returned` is not inlined: inlining is switched off"),
    ] {
        let text = causes(&format!("--emit remarks --method {options}"))?;
        assert!(text.contains(wanted), "{options}: {text}");
    }
    Ok(())
}

/// Only a miss of the cache allocates: an entry, its key, and the key's route.
fn the_allocations_of_a_benchmark_have_their_true_causes() -> Outcome {
    let source = test_path("../benches/programs/EscapeQuoteCache.java");
    let program = JavaProgram::new(source.clone(), 17);
    compile_all([&program].into_iter())?;
    let finished =
        run("run", &program.compiled()?.0, "--emit remarks-json --remarks allocation --method priceBatch -- 1")?;
    let (source, mut classes) = (fs::read_to_string(source)?, HashSet::new());
    for remark in remarks_in(&finished.stderr) {
        let line = |key: &str| source.lines().nth(remark[key]["line"].as_u64().unwrap() as usize - 1).unwrap();
        let class = remark["message"].as_str().unwrap().split(['$', '`']).nth(2).unwrap().to_owned();
        assert!(line("place").contains(&format!("new {class}(")), "{remark}");
        assert!(line("culprit").contains("buckets[index] = new Entry("), "{remark}");
        assert_eq!(remark["cause"], if class == "Entry" { "stored" } else { "held" }, "{remark}");
        classes.insert(class);
    }
    assert_eq!(classes, ["Entry", "Key", "Route"].map(String::from).into());
    Ok(())
}

const TWICE: &str = ".class LTwice;\n.super Ljava/lang/Object;\n.field static sink:[I\n\
    .method static leak(I)V\n.locals 0\nnew-array p0, p0, [I\nsput-object p0, LTwice;->sink:[I\nreturn-void\n.end method\n\
    .method static both(I)V\n.locals 0\ninvoke-static {p0}, LTwice;->leak(I)V\n\
    invoke-static {}, Ljava/lang/System;->gc()V\ninvoke-static {p0}, LTwice;->leak(I)V\nreturn-void\n.end method\n";

pub fn compile_smali(smali: &str, options: &str) -> Outcome<String> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("Input.smali"), smali)?;
    compile(&folder.path().join("Input.smali"), options)
}

fn remarks_quote_java_and_smali() -> Outcome {
    let text = causes("--emit remarks --remarks allocation --method Causes.returned --source-path tests/data")?;
    let lines: Vec<_> = text.lines().map(str::trim_start).collect();
    assert_eq!(lines[3], "--> Causes.java:43 in `Causes.returned`", "{text}");
    assert!(lines[5].starts_with("43 | Box box = new Box();") && lines[6].starts_with("| ^^^"), "{text}");
    assert_eq!(lines[8..10], ["45 | return box;", "| ----------- because of this"], "{text}");
    let text = compile_smali(TWICE, "--emit remarks --method leak")?;
    assert!(text.contains("Input.smali:6 in `Twice.leak`\n  |\n6 | new-array p0, p0, [I\n"), "{text}");
    Ok(())
}

fn a_place_is_shown_once() -> Outcome {
    let copies = remarks_in(&compile_smali(TWICE, "--emit remarks-json --remarks allocation")?);
    let mut callers: Vec<_> = copies.iter().map(|remark| remark["place"]["inlined_at"][0]["line"].as_u64()).collect();
    callers.sort_unstable();
    assert_eq!(callers, [None, Some(12), Some(14)]);
    let text = compile_smali(TWICE, "--emit remarks")?;
    assert_eq!((text.matches("remark: the allocation").count(), text.matches("removed").count()), (1, 0), "{text}");
    Ok(())
}

fn the_search_for_a_cause_has_a_budget() -> Outcome {
    let cause_after = |steps| -> Outcome<Value> {
        let arithmetic = "mul-int/2addr p0, p0\n".repeat(steps);
        let smali = format!(
            ".class LFar;\n.super Ljava/lang/Object;\n.field static x:I\n.method static f(I)I\n.locals 1\n\
            {arithmetic}sget v0, LFar;->x:I\nadd-int/2addr v0, p0\nreturn v0\n.end method\n"
        );
        Ok(remarks_in(&compile_smali(&smali, "--emit remarks-json")?)[0]["cause"].take())
    };
    assert_eq!(cause_after(100)?, "first-access");
    assert_eq!(cause_after(5000)?, "unknown");
    Ok(())
}

fn assembly_is_annotated_for_both_targets() -> Outcome {
    for target in ["x86_64", "aarch64"] {
        let text = causes(&format!("--emit asm --target {target} --method Causes.argument"))?;
        for wanted in [
            "; Causes.java:33: new-instance",
            "<class Causes$Box>",
            "<method Causes.opaque>",
            "; LCauses;->opaque(ILjava/lang/Object;)V",
            "; runtime: NewInstance",
        ] {
            assert!(text.contains(wanted), "{wanted}\n{text}");
        }
        let text = causes(&format!("--emit asm --target {target} --method Causes.manyExits"))?;
        let branches = text
            .lines()
            .filter(|line| line.contains(" exit") && line.contains("; deoptimize: bounds-check at Causes.java"));
        assert_eq!(branches.count(), 5, "{text}");
    }
    Ok(())
}

/// What is compiled first moves the addresses of all that comes later.
fn output_does_not_depend_on_what_else_is_compiled() -> Outcome {
    let classes = data_classes("Causes")?;
    for options in ["ir", "clif", "asm --target x86_64", "asm --target aarch64", "remarks-json"] {
        let alone = compile(&classes, &format!("--emit {options}"))?;
        let behind_others = compile(&data_classes("Surprise")?, &format!("{} --emit {options}", classes.display()))?;
        assert!(alone.len() > 1000 && behind_others.ends_with(&alone), "--emit {options}");
    }
    assert!(compile(&classes, "--emit html")? == compile(&classes, "--emit html")?);
    Ok(())
}

fn c1visualizer_text_pairs_its_passes() -> Outcome {
    let text = causes("--emit cfg --method Causes.merged")?;
    let (mut open, mut names) = (Vec::new(), Vec::new());
    for line in text.lines().map(str::trim) {
        if let Some(section) = line.strip_prefix("begin_") {
            open.push(section);
        } else if let Some(section) = line.strip_prefix("end_") {
            assert_eq!(open.pop(), Some(section));
        } else if let (Some(name), [_]) = (line.strip_prefix("name "), &open[..]) {
            names.push(name.trim_matches('"'));
        } else if open.last() == Some(&"HIR") {
            assert!(
                line.ends_with(" <|@") && line.split(' ').take(2).all(|word| word.parse::<u32>().is_ok()),
                "{line}"
            );
        }
    }
    assert!(open.is_empty() && names[0].starts_with("dexlift "));
    assert_eq!(names[1..3], ["LCauses;->merged(ZI)I", "ssa (after)"]);
    assert!(names.contains(&"escape (before)"));
    for pair in names[3..].chunks(2) {
        assert_eq!(pair[0].strip_suffix(" (before)").unwrap(), pair[1].strip_suffix(" (after)").unwrap());
    }
    Ok(())
}

fn hostile_names_stay_text() -> Outcome {
    for kind in ["ir", "clif", "asm", "json", "remarks", "remarks-json", "cfg", "html"] {
        let text = compile_smali(HOSTILE, &format!("--emit {kind}"))?;
        assert!(!text.contains(['\r', '\x1b', '\u{9b}', '\u{202e}']), "{kind}: {text}");
        // A page's data is packed. The tests of the viewer read it.
        assert!(kind == "html" || text.contains("u000d end") || text.contains("\\r end"), "{kind}: {text}");
        match kind {
            "cfg" => assert_eq!(text.matches("end_cfg").count(), text.matches("begin_cfg").count()),
            "html" => assert!(!text.contains("<img") && !text.contains("<!--")),
            "remarks" | "remarks-json" | "ir" => assert!(text.contains("\\u001b[2J\\u009b\\u202e"), "{kind}: {text}"),
            _ => {}
        }
    }
    Ok(())
}

fn a_run_reports_its_hottest_code_first() -> Outcome {
    let finished = run("run", &data_classes("Surprise")?, "--emit summary --method Surprise")?;
    assert_eq!(finished.stdout, "56396507\n");
    let methods: Vec<_> = finished.stderr.lines().skip(1).filter_map(|line| line.split_whitespace().nth(4)).collect();
    // `warm` was compiled first.
    assert_eq!((methods[0], methods.contains(&"LSurprise;->warm(I)I")), ("LSurprise;->hot(I)I", true));
    let ir = run("run", &data_classes("Surprise")?, "--emit ir --method hot")?.stderr;
    assert!(ir.contains("untaken-branch") && !ir.contains("warm"), "{ir}");
    Ok(())
}

fn a_run_keeps_a_log() -> Outcome {
    let log = run("run", &data_classes("Surprise")?, "--log - --max-heap 4M")?.stderr;
    let exit = "untaken-branch at Surprise.java:10 in LSurprise;->hot(I)I\n";
    for wanted in [
        "compiled    LSurprise;->hot(I)I\n",
        "collected   young, ",
        &format!("deoptimized {exit}"),
        &format!("total       1 x {exit}"),
    ] {
        assert!(log.contains(wanted), "{wanted}\n{log}");
    }
    Ok(())
}

fn the_validator_counts_each_compilation() -> Outcome {
    for command in ["compile", "run"] {
        let stats = tempfile::NamedTempFile::new()?;
        let finished =
            run(command, &data_classes("Surprise")?, &format!("--validate --stats {}", stats.path().display()))?;
        let compiled = serde_json::from_slice::<Value>(&fs::read(stats.path())?)?["compiled_methods"].as_u64().unwrap();
        assert!(compiled > 0 && finished.status == Some(0), "{finished:?}");
        assert_eq!(finished.stderr, format!("{compiled} proved, 0 refuted, 0 unknown\n"));
    }
    Ok(())
}

fn the_validator_visits_a_shared_value_once() -> Outcome {
    let finished = run("compile", &data_classes("Tangle")?, "--method Tangle.shuffle --validate --emit ir")?;
    assert_eq!(finished.stderr, "1 proved, 0 refuted, 0 unknown\n");
    assert!(finished.stdout.contains("select") && !finished.stdout.contains("new"), "{finished:?}");
    Ok(())
}

fn the_validator_lets_an_exit_repeat_a_volatile_read() -> Outcome {
    let finished = run("run", &data_classes("Rereads")?, "--validate --emit json --method Rereads.sum")?;
    assert!(finished.stderr.contains(r#""verdict":"proved""#), "{finished:?}");
    assert!(finished.stderr.ends_with(" 0 refuted, 0 unknown\n"), "{finished:?}");
    Ok(())
}

fn bad_options_are_refused_before_the_run() -> Outcome {
    for (options, wanted) in [
        ("--emit html", "--output"),
        ("--emit remarks --source-path no/such/folder", "no/such/folder"),
        ("--log no/such/file", "no/such/file"),
    ] {
        let finished = run("run", &data_classes("Surprise")?, options)?;
        assert!(
            finished.status == Some(2) && finished.stdout.is_empty() && finished.stderr.contains(wanted),
            "{finished:?}"
        );
    }
    Ok(())
}
