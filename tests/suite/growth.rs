//! Large generated methods: the passes still do their job, the result is the interpreter's, and a method past a limit
//! is interpreted. `budget.rs` has the methods that grow in two ways at once.

use std::fs;

use dexlift_compiler::bytecode::limits::{COMPILATION_AREA, COMPILATION_SIZE, LIVE_REGISTERS};
use libtest_mimic::Trial;

use crate::shapes::{BOX, OPTIONS, SHAPES, Shape, expand};
use crate::support::{Outcome, Problem, dexlift, execute, trial, trials};

/// More than any budget of cells or objects, and too large for the usual budget of inlining.
const SIZE: usize = 450;

pub fn trials() -> Vec<Trial> {
    let name = |shape: &Shape| format!("growth::{}: {}", shape.grown_in, shape.name);
    let mut trials: Vec<_> = SHAPES.iter().map(|shape| trial(name(shape), || is_optimized_rightly(shape))).collect();
    trials.extend(trials![
        "growth":
        forwarded_references_keep_code_small,
        an_element_is_not_loaded_on_a_path_that_never_checked_it,
        a_method_past_a_limit_is_interpreted,
    ]);
    trials
}

/// Runs a command on classes in smali.
fn run(classes: &str, command: &str, options: &[&str]) -> Outcome<String> {
    let file = tempfile::NamedTempFile::with_suffix(".smali")?;
    fs::write(&file, classes)?;
    execute(dexlift([command, "--jdk", "none"]).arg(file.path()).args(options), "")?.success()
}

/// `Driver.digest` calls `Grown.run` a few times, and mixes its results with all that it may have stored.
fn driver() -> String {
    let parts = [
        ".class LDriver;\n.super Ljava/lang/Object;\n.method static digest()I\n.locals 5
        new-instance v1, LGrown;\ninvoke-direct {v1}, Ljava/lang/Object;-><init>()V
        const v0, 1000\nnew-array v2, v0, [I\nconst v3, 3
        :call\ninvoke-virtual {v1, v3, v2}, LGrown;->run(I[I)I\nmove-result v4\nadd-int/2addr v0, v4",
        "mul-int/lit8 v0, v0, 31\niget v4, v1, LGrown;->f#:I\nadd-int/2addr v0, v4
        const v4, #\naget v4, v2, v4\nxor-int/2addr v0, v4",
        "add-int/lit8 v3, v3, -1\nif-gtz v3, :call\nreturn v0\n.end method",
    ];
    expand(&parts, SIZE).collect()
}

fn is_optimized_rightly(shape: &Shape) -> Outcome {
    let classes = shape.smali(SIZE) + BOX + &driver();
    let report =
        run(&classes, "compile", &[&OPTIONS[..], &["--method", "run", "--emit", "json", "--validate"]].concat())?;
    let report: serde_json::Value = report.parse()?;
    assert_eq!(report["effort"], "full", "{report}");
    shape.check(SIZE, &report).map_err(Problem::Failed)?;
    let digest = |mode: &[&str]| run(&classes, "call", &[&OPTIONS, &["--method", "Driver.digest"], mode].concat());
    let expected = digest(&["--mode", "interpret"])?;
    for stress in [&[][..], &["--stress", "deopt"]] {
        let output = digest(&[&["--mode", "compile", "--stats", "/dev/stdout"], stress].concat())?;
        let stats: serde_json::Value = output.strip_prefix(&expected).expect(&output).parse()?;
        assert!(stats["bailouts"] == 0 && stats["compiled_methods"].as_u64() >= Some(2), "{stats}");
    }
    Ok(())
}

/// A class `C` whose method `f` has these registers and instructions, and returns 1.
fn class_with_code(registers: usize, parts: &[&str], size: usize) -> String {
    let header = format!(".class LC;\n.super Ljava/lang/Object;\n.method static f()I\n.locals {registers}");
    format!("{header}\n{}const/4 v0, 1\nreturn v0\n.end method\n", expand(parts, size).collect::<String>())
}

fn forwarded_references_keep_code_small() -> Outcome {
    let parts = [
        "const v0, 2000\nnew-array v1, v0, [[I",
        "const v0, #\nnew-array v2, v0, [I\naput-object v2, v1, v0",
        "",
        "const v0, #\naget-object v2, v1, v0\ninvoke-static {v2}, Ljava/lang/System;->identityHashCode(Ljava/lang/Object;)I",
    ];
    let bytes = |size| -> Outcome<u64> {
        let report = run(&class_with_code(3, &parts, size), "compile", &["--inline", "none", "--emit", "json"])?;
        Ok(report.parse::<serde_json::Value>()?["code_bytes"].as_u64().expect(&report))
    };
    // Both sizes use the budget up, so each further load costs the same.
    let (small, large) = (bytes(600)?, bytes(1500)?);
    assert!(large * 600 <= 1500 * small, "{small} bytes grow to {large}");
    Ok(())
}

/// One arm knows too many cells to find that a new array holds zero, and another has stored to it.
fn an_element_is_not_loaded_on_a_path_that_never_checked_it() -> Outcome {
    let parts = [
        ".class LC;\n.super Ljava/lang/Object;\n.field static kept:[I\n.method static f(III)I\n.locals 4
        const v3, 400\nnew-array v1, v3, [I\nsput-object v1, LC;->kept:[I
        invoke-static {}, Ljava/lang/Thread;->yield()V
        new-array v0, p2, [I\nsget-object v1, LC;->kept:[I\nsput-object v0, LC;->kept:[I
        packed-switch p0, :table",
        "const v2, #\naget v2, v1, v2\nadd-int/2addr v3, v2",
        "goto/16 :merge\n:first\nadd-int/lit8 v3, p0, 7\ngoto :merge\n:second\naput v3, v0, p1
        :merge\nif-ge p1, p2, :done\naget v2, v0, p1\nadd-int/2addr v3, v2\n:done\nreturn v3
        :table\n.packed-switch 1\n:first\n:second\n.end packed-switch\n.end method",
    ];
    let class: String = expand(&parts, 300).collect();
    let options = ["--method", "C.f", "--mode", "compile", "--", "0", "2000000000", "10"];
    assert_eq!(run(&class, "call", &options)?, "400\n");
    Ok(())
}

fn a_method_past_a_limit_is_interpreted() -> Outcome {
    let cases = [
        (COMPILATION_SIZE, class_with_code(1, &["", "nop"], COMPILATION_SIZE.most - 1)),
        (COMPILATION_AREA, class_with_code(1 << 15, &["", "nop"], COMPILATION_AREA.most >> 15)),
        (LIVE_REGISTERS, class_with_code(5000, &["const v0, 0", "move/16 v$, v0", "", "move/16 v0, v$"], 4200)),
    ];
    for (limit, class) in cases {
        let summary = run(&class, "compile", &[])?;
        assert!(summary.contains(&limit.to_string()), "{summary}");
        assert_eq!(run(&class, "call", &["--method", "C.f", "--mode", "compile"])?, "1\n");
    }
    Ok(())
}
