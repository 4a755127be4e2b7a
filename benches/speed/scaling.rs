//! Whether compile time is near linear: generated methods at one size, and at ten times that.

use std::fs;

use crate::Result;
use crate::compiler::compile;
use crate::engine::Machine;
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
    let inputs = [machine.path("Grown.smali"), machine.path("Box.smali")];
    fs::write(&inputs[1], BOX)?;
    let sizes = [SIZE, 10 * SIZE].map(|size| format!("{size} steps, ms"));
    let heads = ["Grown in", &sizes[0], &sizes[1], "Ratio", &format!("At most {NEAR_LINEAR}"), "Ratio with Cranelift"];
    let mut table = Table::new("Compile time outside Cranelift, as a method grows", heads);
    for shape in &SHAPES {
        let at_size = |size| {
            fs::write(&inputs[0], smali(shape, size))?;
            compile(machine, &inputs, runs * REPEATS)
        };
        let (small, large) = (at_size(SIZE)?, at_size(10 * SIZE)?);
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
