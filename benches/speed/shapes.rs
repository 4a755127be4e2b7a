//! Generated methods that grow in blocks, heap locations or virtual objects. The benchmark times their compilation,
//! and the tests run them.

use serde_json::Value;

/// The options with which `Box.risk` stays a call.
pub const OPTIONS: [&str; 2] = ["--never-inline", "risk"];

/// The body of a loop in `Grown.run`. `v0` is a sum, `v1` the loop's counter, `v2` and `v4` are temporaries, and
/// `v3` is a new object. `v5` is an object from outside, and `v6` an array.
pub struct Shape {
    pub grown_in: &'static str,
    pub name: &'static str,
    /// As for [`expand`], with `; ` between instructions. `NEW` puts a new object in `v3`, `VALUE` is its field, and
    /// `FIELD` is the step's own field of `v5`.
    parts: &'static [&'static str],
    /// How many loads, stores and allocations the passes may leave of each step.
    left: [usize; 3],
}

const BLOCKS: &str = "Blocks";
const LOCATIONS: &str = "Heap locations";
const OBJECTS: &str = "Virtual objects";

pub const SHAPES: [Shape; 17] = [
    Shape {
        grown_in: BLOCKS,
        name: "diamonds",
        parts: &[
            "",
            "and-int/lit16 v2, v0, #; if-eqz v2, :else_#; mul-int/2addr v0, v1; goto :join_#
             :else_#; xor-int/lit16 v0, v0, #; :join_#",
        ],
        left: [0, 0, 0],
    },
    Shape {
        grown_in: BLOCKS,
        name: "split merges, whose loads are used at the end",
        parts: &[
            "",
            "and-int/lit16 v2, v0, #; if-eqz v2, :else_#; const v4, 1; goto :flag_#; :else_#; const v4, 0
             :flag_#; iget v2, v5, FIELD; if-eqz v4, :join_#; add-int/2addr v0, v1; :join_#",
            "",
            "iget v2, v5, FIELD; xor-int/2addr v0, v2",
        ],
        left: [2, 0, 0],
    },
    Shape {
        grown_in: BLOCKS,
        name: "loops in a row",
        parts: &[
            "",
            "move v4, v1; :loop_#; iget v2, v5, FIELD; add-int/2addr v2, v4; iput v2, v5, FIELD
             add-int/lit8 v4, v4, -1; if-gtz v4, :loop_#",
        ],
        left: [1, 1, 0],
    },
    Shape {
        grown_in: BLOCKS,
        name: "loops, each inside the last",
        parts: &[
            "",
            ":loop_#; add-int/lit8 v0, v0, 1",
            "",
            "add-int/lit16 v2, v0, #; and-int/lit16 v2, v2, 0x7fff; if-nez v2, :done_#; goto/32 :loop_%; :done_#",
        ],
        left: [0, 0, 0],
    },
    Shape {
        grown_in: BLOCKS,
        name: "irreducible loops",
        parts: &[
            "",
            "move v4, v1; if-ltz v0, :store_#; :load_#; iget v2, v5, FIELD; add-int/2addr v0, v2
             :store_#; iput v0, v5, FIELD; add-int/lit8 v4, v4, -1; if-gtz v4, :load_#",
        ],
        left: [1, 1, 0],
    },
    Shape {
        grown_in: BLOCKS,
        name: "calls with one handler",
        parts: &[
            ":try",
            "invoke-static {v0}, LBox;->risk(I)V; iget v2, v3, VALUE; add-int/2addr v0, v1; add-int/2addr v2, v0
             iput v2, v3, VALUE",
            ":catch; iget v0, v3, VALUE; .catchall {:try .. :catch} :catch",
        ],
        left: [0, 0, 0],
    },
    Shape {
        grown_in: BLOCKS,
        name: "switch cases",
        parts: &[
            "and-int/lit8 v2, v0, 63; packed-switch v2, :table; goto/32 :join; :table; .packed-switch 1",
            ":case_#",
            ".end packed-switch",
            ":case_#; NEW; add-int/lit16 v2, v0, #; iput v2, v3, VALUE; goto/32 :join",
            ":join; iget v2, v3, VALUE; add-int/2addr v0, v2",
        ],
        left: [0, 0, 0],
    },
    Shape {
        grown_in: LOCATIONS,
        name: "fields, each with a merge",
        parts: &[
            "",
            "iget v2, v5, FIELD; add-int/2addr v0, v2; if-ltz v0, :join_#; iput v0, v5, FIELD
             :join_#; iget v2, v5, FIELD; xor-int/2addr v0, v2",
        ],
        left: [1, 1, 0],
    },
    Shape {
        grown_in: LOCATIONS,
        name: "elements, each with a merge",
        parts: &[
            "",
            "const v4, #; aget v2, v6, v4; add-int/2addr v0, v2; if-ltz v0, :join_#; aput v0, v6, v4
             :join_#; aget v2, v6, v4; xor-int/2addr v0, v2",
        ],
        left: [1, 1, 0],
    },
    Shape {
        grown_in: LOCATIONS,
        name: "elements, all stored and then loaded",
        parts: &[
            "",
            "const v4, #; aput v0, v6, v4; add-int/2addr v0, v1",
            "",
            "const v4, #; aget v2, v6, v4; xor-int/2addr v0, v2",
        ],
        left: [0, 1, 0],
    },
    Shape {
        grown_in: LOCATIONS,
        name: "fields, all stored twice",
        parts: &[
            "",
            "iput v0, v5, FIELD; if-ltz v0, :join_#; mul-int/2addr v0, v0; :join_#",
            "",
            "iput v0, v5, FIELD; add-int/2addr v0, v1",
        ],
        left: [0, 1, 0],
    },
    Shape {
        grown_in: OBJECTS,
        name: "merged",
        parts: &["", "iget v2, v3, VALUE; add-int/2addr v0, v2; if-ltz v0, :join_#; NEW; iput v0, v3, VALUE; :join_#"],
        left: [0, 0, 0],
    },
    Shape {
        grown_in: OBJECTS,
        name: "carried around loops",
        parts: &[
            "",
            "move v4, v1; :loop_#; iget v2, v3, VALUE; NEW; add-int/2addr v2, v4; iput v2, v3, VALUE
             add-int/lit8 v4, v4, -1; if-gtz v4, :loop_#",
            "iget v0, v3, VALUE",
        ],
        left: [0, 0, 0],
    },
    Shape {
        grown_in: OBJECTS,
        name: "locked, in handlers",
        parts: &[
            "",
            "NEW; monitor-enter v3; iput v0, v3, VALUE; :try_#; invoke-static {v0}, LBox;->risk(I)V; goto :join_#
             :catch_#; iput v1, v3, VALUE; .catchall {:try_# .. :catch_#} :catch_#
             :join_#; iget v0, v3, VALUE; monitor-exit v3; add-int/2addr v0, v1",
        ],
        left: [0, 0, 0],
    },
    Shape {
        grown_in: OBJECTS,
        name: "escaping on one arm",
        parts: &[
            "",
            "NEW; iput v0, v3, VALUE; if-nez v0, :join_#; sput-object v3, LBox;->kept:LBox;
             :join_#; iget v2, v3, VALUE; add-int/2addr v0, v2; xor-int/2addr v0, v1",
        ],
        left: [1, 2, 1],
    },
    Shape {
        grown_in: OBJECTS,
        name: "small arrays",
        parts: &[
            "",
            "const v4, 2; new-array v6, v4, [I; const v4, 1; aput v0, v6, v4; if-ltz v0, :join_#; aput v1, v6, v4
             :join_#; aget v2, v6, v4; add-int/2addr v0, v2",
        ],
        left: [0, 0, 0],
    },
    Shape {
        grown_in: OBJECTS,
        name: "all live at once",
        parts: &[
            "",
            "NEW; iput v0, v3, VALUE; move-object/16 v$, v3; add-int/2addr v0, v1",
            "",
            "move-object/from16 v3, v$; iget v2, v3, VALUE; xor-int/2addr v0, v2",
        ],
        left: [0, 0, 0],
    },
];

pub const BOX: &str = "
.class final LBox;
.super Ljava/lang/Object;
.field value:I
.field static kept:LBox;
.method constructor <init>()V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method static risk(I)V
    .locals 0
    rem-int/lit8 p0, p0, 37
    div-int/2addr p0, p0
    return-void
.end method
";

/// How many registers a shape uses, besides one for each step.
const REGISTERS: usize = 7;

/// Expands a template. Parts 0, 2, 4 and so on are written once, and the others `size` times. In a repeated part, `#`
/// counts up from 1, `%` down to 1, and `$` is the number of a register for this step alone.
pub fn expand(parts: &[impl AsRef<str>], size: usize) -> impl Iterator<Item = String> {
    parts.iter().enumerate().flat_map(move |(index, part)| {
        (1..=if index % 2 == 0 { 1 } else { size }).map(move |step| {
            let numbers = [('#', step), ('%', size + 1 - step), ('$', REGISTERS + step - 1)];
            let line = format!("{}\n", part.as_ref());
            numbers.iter().fold(line, |line, (mark, number)| line.replace(*mark, &number.to_string()))
        })
    })
}

impl Shape {
    /// The class `Grown`, with the fields `f1`, `f2` and so on.
    pub fn smali(&self, size: usize) -> String {
        let spelled_out = |part: &&str| {
            part.replace("; ", "\n")
                .replace("NEW", "new-instance v3, LBox;\ninvoke-direct {v3}, LBox;-><init>()V")
                .replace("FIELD", "LGrown;->f#:I")
                .replace("VALUE", "LBox;->value:I")
        };
        let start = "move/from16 v0, p1; move/from16 v1, p1; move-object/from16 v5, p0; move-object/from16 v6, p2; NEW";
        let parts: Vec<_> = self.parts.iter().map(spelled_out).collect();
        let steps: String = expand(&parts, size).collect();
        let fields: String = expand(&["", ".field f#:I"], size).collect();
        format!(
            ".class final LGrown;\n.super Ljava/lang/Object;\n{fields}.method run(I[I)I\n.locals {locals}\n{start}
            :loop\n{steps}add-int/lit8 v1, v1, -1\nif-lez v1, :done\ngoto/32 :loop\n:done\nreturn v0\n.end method\n",
            locals = REGISTERS + if parts.concat().contains('$') { size } else { 0 },
            start = spelled_out(&start),
        )
    }

    /// Checks by a line of `--emit json` that the passes removed what they should. If they gave up, their time says
    /// little.
    pub fn check(&self, size: usize, report: &Value) -> Result<(), String> {
        ["loads", "stores", "allocations"].into_iter().zip(self.left).try_for_each(|(kind, per_step)| {
            match report["after"][kind].as_u64() {
                Some(count) if count <= (per_step * size) as u64 => Ok(()),
                _ => Err(format!("{}: more than {per_step} {kind} are left of each step in {report}", self.name)),
            }
        })
    }
}
