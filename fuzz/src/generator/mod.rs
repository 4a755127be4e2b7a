//! Generates valid, terminating programs as smali.
//!
//! A program is a few classes around `Main`, whose `run*(II)J` methods are called in rounds. The first
//! argument, *late*, is zero while profiles are gathered; afterwards each of its bits turns on some
//! untaken branches, faults and new classes. Loops have bounded counters and calls form no cycle, so every
//! round ends. Each program draws its own few fields and its own odds for each kind of statement, which
//! makes accesses collide and lets rare kinds meet.

mod calls;
mod control;
mod finals;
mod immutable;
mod loops;
mod memory;
mod method;
mod numbers;
mod objects;
mod palette;
mod roles;
mod values;
mod vectors;

use std::fmt::Write;

use crate::Dice;
use method::{Callee, Method, Signature};
use palette::Palette;
use values::{NODE, OBJECT, Ty};

/// How many bits of *late* a program looks at.
pub(crate) const LATE_BITS: usize = 12;

/// The text of one program: its classes, one after another.
pub fn generate(dice: &Dice) -> String {
    let mut program = Program { dice, palette: Palette::new(dice), callees: Vec::new(), text: String::new() };
    program.nodes();
    program.initializers();
    program.main();
    let arrays = vectors::class(&program.text);
    program.text + &arrays
}

struct Program<'a> {
    dice: &'a Dice,
    palette: Palette,
    /// What the methods still to be made may call.
    callees: Vec<Callee>,
    text: String,
}

impl Program<'_> {
    fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    fn class(&mut self, name: &str, superclass: &str) {
        self.line(format_args!(".class public {name}\n.super {superclass}\n.source \"Fuzz.java\""));
    }

    /// Adds a method of about `size` statements, and returns the most instructions that a call of it runs.
    fn method(&mut self, signature: &Signature, size: i32) -> usize {
        let (text, cost) = Method::new(self.dice, &self.palette, &self.callees, signature).generate(size);
        self.text += &text;
        cost
    }

    /// Generates the classes of objects. Most are an `A`. Its subclass `B` is used from the start, and `C` only in late
    /// rounds. `D` is no subclass, but implements the same interface.
    fn nodes(&mut self) {
        self.text += include_str!("support.smali");
        self.text += include_str!("immutable.smali");
        self.text += &finals::classes(self.dice);
        let get = Signature::instance("get", &[Ty::Int, Ty::Int], Ty::Int);
        let with = Signature::instance("with", &[Ty::Int, Ty::Node], Ty::Node);
        let mut costs = [0; 2];
        for class in [NODE, "LB;", "LC;"] {
            self.class(class, if class == NODE { OBJECT } else { NODE });
            if class == NODE {
                self.node_members();
            } else {
                self.text += include_str!("subclass.smali");
            }
            for (signature, cost) in [&get, &with].into_iter().zip(&mut costs) {
                if class == NODE || self.dice.one_in(if class == "LB;" { 3 } else { 1 }) {
                    *cost = self.method(signature, self.dice.between(0, 2)).max(*cost);
                }
            }
        }
        self.callees.extend([get, with].into_iter().zip(costs).map(|(signature, cost)| Callee { signature, cost }));
    }

    fn node_members(&mut self) {
        self.line(".implements LI;\n.implements Ljava/lang/Cloneable;\n.field public final fixed:I\n.field public final inner:LA;");
        for field in self.palette.fields.clone() {
            self.line(format_args!(".field public {field}"));
        }
        self.text += include_str!("node.smali");
        self.line(".method public constructor <init>(ILA;)V\n.locals 1");
        self.line("invoke-direct {p0}, Ljava/lang/Object;-><init>()V\nconst/16 v0, 300");
        for step in 0..self.dice.between(1, 4) {
            if self.dice.one_in(5) {
                self.line(format_args!("if-lez p1, :after{step}"));
            }
            self.line(self.dice.pick(&[
                "iget v0, p0, LA;->f0:I",
                "iput p1, p0, LA;->f0:I",
                "iput p1, p0, LA;->f0:I",
                "iput v0, p0, LA;->f0:I",
                "iput p1, p0, LA;->fixed:I",
                "iput v0, p0, LA;->fixed:I",
                "iput p1, p0, LA;->fixed:I",
                "iput-object p2, p0, LA;->inner:LA;",
                "iput-object p2, p0, LA;->inner:LA;",
                "iput-object p2, p0, LA;->inner:LA;",
                "iput-object p2, p0, LA;->f1:LA;",
                "iput-object p2, p0, LA;->f1:LA;",
                "iput-object p0, p0, LA;->f1:LA;",
                "iget v0, p2, LA;->f0:I",
                "iput p1, p2, LA;->f0:I",
                "add-int/2addr p1, v0",
                "sput-object p0, LMain;->s1:LA;",
            ]));
            self.line(format_args!(":after{step}"));
        }
        self.line("return-void\n.end method");
    }

    /// Classes whose initializers change the heap, and may throw, when they are first used.
    fn initializers(&mut self) {
        for class in self.palette.lazy_classes.clone() {
            self.class(class, OBJECT);
            self.line(".field public static value:I\n.field public static final FIXED:I = 7");
            self.text += ".method public static touch()V\n.locals 0\nreturn-void\n.end method\n";
            self.text += ".method public constructor <init>()V\n.locals 0\n";
            self.text += "invoke-direct {p0}, Ljava/lang/Object;-><init>()V\nreturn-void\n.end method\n";
            self.method(&Signature::initializer(class), self.dice.between(0, 2));
        }
    }

    fn main(&mut self) {
        self.class("LMain;", OBJECT);
        self.line(".field public static final ROOT:LA;\n.field public static kept:Ljava/lang/Object;");
        for field in self.palette.statics.clone() {
            self.line(format_args!(".field public static {field}"));
        }
        let mut fills = String::new();
        for (index, array) in self.palette.arrays.clone().into_iter().enumerate() {
            self.line(format_args!(".field public static final ARRAY{index}:{array}"));
            let length = self.dice.pick(&[4, 5, 8, 19, 37]);
            fills += &format!("const/16 v0, {length}\nnew-array v0, v0, {array}\n");
            fills += &format!("sput-object v0, LMain;->ARRAY{index}:{array}\n");
        }
        self.line(".method static constructor <clinit>()V\n.locals 1\nnew-instance v0, LA;");
        self.line("invoke-direct {v0}, LA;-><init>()V\nsput-object v0, LMain;->ROOT:LA;");
        self.line(format_args!("sput-object v0, LMain;->s1:LA;\n{fills}return-void\n.end method"));
        for index in 0..self.dice.pick(&[1, 1, 2, 3]) {
            let count = if self.dice.one_in(8) { self.dice.between(6, 14) } else { self.dice.between(0, 3) };
            let params = (0..count).map(|_| self.palette.any_type(self.dice));
            let params: Vec<Ty> = [Ty::Int].into_iter().chain(params).collect();
            let signature = Signature::of_main(format!("help{index}"), params, self.palette.any_type(self.dice));
            let cost = self.method(&signature, self.dice.between(0, 4));
            self.callees.push(Callee { signature, cost });
        }
        for index in 0..self.dice.between(1, 2) {
            let signature = Signature::of_main(format!("run{index}"), vec![Ty::Int, Ty::Int], Ty::Long);
            self.method(&signature, self.dice.between(4, 15));
        }
    }
}
