//! Whether loading, verifying and compiling are near linear: generated inputs at one size, and at ten times that.

use std::fs::{self, File};
use std::io::{BufWriter, Write};

use crate::Result;
use crate::compiler::{Compiled, reports};
use crate::engine::Machine;
use crate::samples::Samples;
use crate::shapes::{self, BOX, SHAPES, expand};
use crate::table::{Cell, Table};

const SIZE: usize = 200;
/// How many times as long our passes may take for ten times the size.
const NEAR_LINEAR: f64 = 15.0;
/// A compilation is short, so it is repeated more often than a program.
const REPEATS: u32 = 3;

pub fn measure(machine: &Machine, runs: u32) -> Result<String> {
    let verifying = whole_process(machine, "verify", "Loading and verifying", 1, runs)?;
    let compiling = whole_process(machine, "compile", "Loading, verifying and compiling", COMPILED_SHARE, runs)?;
    Ok(verifying + &compiling + &passes(machine, runs)?)
}

fn passes(machine: &Machine, runs: u32) -> Result<String> {
    let (sizes, helper) = ([SIZE, 10 * SIZE], machine.path("Box.smali"));
    fs::write(&helper, BOX)?;
    let times = sizes.map(|size| format!("{size} steps, ms"));
    let heads = ["Grown in", &times[0], &times[1], "Ratio", &format!("At most {NEAR_LINEAR}"), "Ratio with Cranelift"];
    let mut table = Table::new("Compile time outside Cranelift, as a method grows", heads);
    for shape in &SHAPES {
        let file = |size: usize| machine.path(&format!("Grown{size}.smali"));
        sizes.iter().try_for_each(|&size| fs::write(file(size), shape.smali(size)))?;
        let mut results = sizes.map(|_| Compiled::default());
        // The sizes take turns, so that noise falls on both.
        for _ in 0..runs * REPEATS {
            for (size, compiled) in sizes.into_iter().zip(&mut results) {
                let mut command = machine.dexlift("compile");
                command.args([&file(size), &helper]).args(shapes::OPTIONS).args(["--method", "run", "--emit", "json"]);
                let methods = reports(&machine.execute(&mut command)?.stdout)?;
                methods.iter().try_for_each(|method| shape.check(size, method))?;
                compiled.add(&methods)?;
            }
        }
        let [small, large] = results;
        let ratio = large.ours.paired_ratio(&small.ours);
        let cells = [
            Cell::samples(&small.ours, 1e-3),
            Cell::samples(&large.ours, 1e-3),
            Cell::Ratio(ratio),
            Cell::Text(if ratio <= NEAR_LINEAR { "yes" } else { "NO" }.to_owned()),
            Cell::Ratio(large.total.paired_ratio(&small.total)),
        ];
        table.add("", &format!("{}: {}", shape.grown_in, shape.name), cells);
    }
    Ok(table.to_string())
}

/// Compiling is slower than verifying, so its inputs are this many times smaller.
const COMPILED_SHARE: usize = 10;

/// A smali file that grows. Its parts are as for [`expand`], and `@` stands for one more than `size`.
struct Input {
    name: &'static str,
    size: usize,
    parts: &'static [&'static str],
}

const CLASS: &str = ".class LGrown;\n.super Ljava/lang/Object;";
/// Opens a method whose `v0` and `v1` hold its argument.
const METHOD: &str = ".class LGrown;\n.super Ljava/lang/Object;\n.method static run(I)I\n.locals 2
    move v0, p0\nmove v1, p0";
const END: &str = ":end\nreturn v0\n.end method";

const INPUTS: [Input; 6] = [
    Input {
        name: "Classes",
        size: 4000,
        parts: &[
            "",
            ".class LC#;\n.super Ljava/lang/Object;\n.method static run(I)I\n.locals 0\nreturn p0\n.end method",
        ],
    },
    Input {
        name: "Methods of a class",
        size: 4000,
        parts: &[CLASS, ".method static run#(I)I\n.locals 0\nmul-int/2addr p0, p0\nreturn p0\n.end method"],
    },
    Input {
        name: "Blocks of a method",
        size: 10_000,
        parts: &[METHOD, "const v1, #\nand-int/2addr v1, v0\nif-eqz v1, :join_#\nmul-int/2addr v0, v0\n:join_#", END],
    },
    Input {
        name: "Handlers",
        size: 5000,
        parts: &[
            METHOD,
            ":try_#\ndiv-int v0, v1, v0\ngoto :join_#\n:catch_#\nconst v0, #\n:join_#
            .catch Ljava/lang/ArithmeticException; {:try_# .. :catch_#} :catch_#",
            END,
        ],
    },
    Input {
        name: "Switch cases",
        size: 6000,
        parts: &[
            METHOD,
            "",
            "packed-switch v0, :table\nreturn v0\n:table\n.packed-switch 1",
            ":case_#",
            ".end packed-switch",
            ":case_#\nconst v1, #\nmul-int/2addr v0, v1\ngoto/32 :end",
            END,
        ],
    },
    Input {
        name: "Registers, each live in as many blocks",
        size: 1000,
        parts: &[
            CLASS,
            "",
            ".method static run(I)I\n.locals @\nmove/from16 v0, p0",
            "move/16 v#, v0\nif-eqz v0, :join_#\nadd-int/lit8 v0, v0, 3\n:join_#",
            ".unbounded",
            "xor-int v0, v0, v#",
            END,
        ],
    },
];

impl Input {
    /// Streams the text to the file. A child's peak memory starts at that of this process, which must so stay small.
    fn write(&self, file: File, size: usize) -> Result<()> {
        let mut out = BufWriter::new(file);
        for line in expand(self.parts, size) {
            out.write_all(line.replace('@', &(size + 1).to_string()).as_bytes())?;
        }
        Ok(out.flush()?)
    }
}

/// The time and the peak memory of a command on each input, whose size is divided by `share`.
fn whole_process(machine: &Machine, command: &str, title: &str, share: usize, runs: u32) -> Result<String> {
    let heads = ["Grown in", "Size", "ms", "Tenfold, ms", "Ratio", "MiB", "Tenfold, MiB"];
    let mut table = Table::new(title, heads);
    let path = machine.path("Input.smali");
    for input in &INPUTS {
        let at_size = |size| -> Result<(Samples, Samples)> {
            input.write(File::create(&path)?, size)?;
            let (mut seconds, mut peak_bytes) = (Samples::default(), Samples::default());
            for _ in 0..runs {
                let finished = machine.execute(machine.dexlift(command).arg(&path))?;
                seconds.0.push(finished.seconds);
                peak_bytes.0.push(finished.peak_bytes);
            }
            Ok((seconds, peak_bytes))
        };
        let size = input.size / share;
        let ((small_time, small_peak), (large_time, large_peak)) = (at_size(size)?, at_size(10 * size)?);
        let mebibytes = |peak: Samples| Cell::number(peak.median() / f64::from(1 << 20), 0);
        let cells = [
            Cell::number(size as f64, 0),
            Cell::samples(&small_time, 1e-3),
            Cell::samples(&large_time, 1e-3),
            Cell::ratio(&large_time, &small_time),
            mebibytes(small_peak),
            mebibytes(large_peak),
        ];
        table.add("", input.name, cells);
    }
    Ok(table.to_string())
}
