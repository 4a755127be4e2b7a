//! Whether loading, verifying and compiling are near linear: generated inputs at one size, and at ten times that.

use std::fs::{self, File};
use std::io::{BufWriter, Write};

use crate::Result;
use crate::compiler::compile;
use crate::engine::Machine;
use crate::samples::Samples;
use crate::table::{Cell, Table};

const SIZE: usize = 200;
/// How many times as long our passes may take for ten times the size.
const NEAR_LINEAR: f64 = 15.0;
/// A compilation is short, so it is repeated more often than a program.
const REPEATS: u32 = 3;

/// A loop whose body is made of numbered steps. In a step `#` stands for its number, `v0` is a sum, `v1` the loop's
/// counter, `v2` a temporary, `v3` an object that is carried along, and `p0` an object from outside.
struct Shape {
    name: &'static str,
    step: &'static str,
}

const SHAPES: [Shape; 3] = [
    Shape {
        name: "Blocks",
        step: "and-int/lit16 v2, v0, #
               if-eqz v2, :else_#
               mul-int/2addr v0, v1
               goto :join_#
               :else_#
               xor-int/lit16 v0, v0, #
               :join_#",
    },
    Shape {
        name: "Heap locations",
        step: "iget v2, p0, LGrown;->field#:I
               add-int/2addr v0, v2
               if-ltz v0, :join_#
               iput v0, p0, LGrown;->field#:I
               :join_#
               iget v2, p0, LGrown;->field#:I
               xor-int/2addr v0, v2",
    },
    Shape {
        name: "Virtual objects",
        step: "iget v2, v3, LBox;->value:I
               add-int/2addr v0, v2
               if-ltz v0, :join_#
               new-instance v3, LBox;
               invoke-direct {v3}, LBox;-><init>()V
               iput v0, v3, LBox;->value:I
               :join_#",
    },
];

const BOX: &str = "
.class final LBox;
.super Ljava/lang/Object;
.field value:I
.method constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
";

fn smali(shape: &Shape, size: usize) -> String {
    let repeated =
        |text: &str| (1..=size).map(|number| text.replace('#', &number.to_string()) + "\n").collect::<String>();
    format!(
        ".class final LGrown;
        .super Ljava/lang/Object;
        {fields}
        .method run(I)I
            .locals 4
            move v0, p1
            move v1, p1
            new-instance v3, LBox;
            invoke-direct {{v3}}, LBox;-><init>()V
            :loop
            {steps}
            add-int/lit8 v1, v1, -1
            if-lez v1, :done
            goto/32 :loop
            :done
            return v0
        .end method\n",
        fields = repeated(".field field#:I"),
        steps = repeated(shape.step),
    )
}

pub fn measure(machine: &Machine, runs: u32) -> Result<String> {
    let verifying = whole_process(machine, "verify", "Loading and verifying", 1, runs)?;
    let compiling = whole_process(machine, "compile", "Loading, verifying and compiling", COMPILED_SHARE, runs)?;
    Ok(verifying + &compiling + &passes(machine, runs)?)
}

fn passes(machine: &Machine, runs: u32) -> Result<String> {
    let files = ["Small.smali", "Box.smali", "Large.smali"].map(|name| machine.path(name));
    fs::write(&files[1], BOX)?;
    let sizes = [SIZE, 10 * SIZE].map(|size| format!("{size} steps, ms"));
    let heads = ["Grown in", &sizes[0], &sizes[1], "Ratio", &format!("At most {NEAR_LINEAR}"), "Ratio with Cranelift"];
    let mut table = Table::new("Compile time outside Cranelift, as a method grows", heads);
    for shape in &SHAPES {
        fs::write(&files[0], smali(shape, SIZE))?;
        fs::write(&files[2], smali(shape, 10 * SIZE))?;
        let [small, large] = compile(machine, [&files[..2], &files[1..]], runs * REPEATS)?;
        let is_near_linear = large.ours.median() <= NEAR_LINEAR * small.ours.median();
        let cells = [
            Cell::samples(&small.ours, 1e-3),
            Cell::samples(&large.ours, 1e-3),
            Cell::ratio(&large.ours, &small.ours),
            Cell::Text(if is_near_linear { "yes" } else { "NO" }.to_owned()),
            Cell::ratio(&large.total, &small.total),
        ];
        table.add("", shape.name, cells);
    }
    Ok(table.to_string())
}

/// Compiling is slower than verifying, so its inputs are this many times smaller.
const COMPILED_SHARE: usize = 10;

/// A smali file that grows. Its parts take turns: the first is written once, the second `size` times with its
/// number for `#`, and so on. `@` stands for one more than `size`.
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
    /// It is not built in memory, because a child's peak memory starts at that of this process.
    fn write(&self, file: File, size: usize) -> Result<()> {
        let mut out = BufWriter::new(file);
        for (index, part) in self.parts.iter().enumerate() {
            let part = part.replace('@', &(size + 1).to_string());
            let copies = if index % 2 == 0 { 1 } else { size };
            for number in 1..=copies {
                writeln!(out, "{}", part.replace('#', &number.to_string()))?;
            }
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
