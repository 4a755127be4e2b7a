//! What one program is made of: its fields, its arrays, and its odds for each kind of statement.

use std::fmt;

use super::method::Method;
use super::values::{NODE, OBJECT, Ty};
use super::{calls, control, finals, immutable, loops, memory, numbers, objects, roles, vectors};
use crate::Dice;

/// A kind of statement, with its usual weight.
pub type Statement = (usize, fn(&mut Method));

/// Statements that contain no others. They come first in the list of weights, so that nesting can be cut off.
const SIMPLE: [&[Statement]; 5] =
    [numbers::STATEMENTS, memory::STATEMENTS, objects::STATEMENTS, calls::STATEMENTS, finals::STATEMENTS];
const COMPOUND: [&[Statement]; 7] = [
    control::STATEMENTS,
    loops::STATEMENTS,
    memory::COMPOUND,
    objects::COMPOUND,
    immutable::STATEMENTS,
    roles::STATEMENTS,
    vectors::STATEMENTS,
];

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub descriptor: &'static str,
    is_volatile: bool,
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}:{}", if self.is_volatile { "volatile " } else { "" }, self.name, self.descriptor)
    }
}

pub struct Palette {
    /// The instance fields of `A`. The first is always the int `f0`, and the second the node `f1`.
    pub fields: Vec<Field>,
    /// The static fields of `Main`. The first is always the int `s0`, and the second the node `s1`.
    pub statics: Vec<Field>,
    pub arrays: Vec<&'static str>,
    pub lazy_classes: Vec<&'static str>,
    /// One in this many operations that can throw gets operands that sometimes make it throw.
    pub calm: usize,
    /// One in this many objects comes from the heap or is stored there, and so cannot be virtual.
    pub privacy: usize,
    statements: Vec<fn(&mut Method)>,
    weights: Vec<usize>,
    simple_count: usize,
}

impl Palette {
    pub fn new(dice: &Dice) -> Self {
        let kinds = ["[I", "[I", "[I", "[B", "[Z", "[C", "[S", "[J", "[F", "[D", "[LA;", "[LA;", "[Ljava/lang/Object;"];
        let arrays: Vec<_> = (0..dice.between(1, 2)).map(|_| dice.pick(&kinds)).collect();
        let fields = |prefix: &str| {
            let kinds = ["I", "I", "Z", "B", "C", "S", "J", "F", "D", NODE, OBJECT, OBJECT, arrays[0]];
            let extra = (0..dice.between(0, 3)).map(|_| (dice.pick(&kinds), dice.one_in(8)));
            let all = [("I", false), (NODE, false)].into_iter().chain(extra).enumerate();
            all.map(|(index, (descriptor, is_volatile))| Field {
                name: format!("{prefix}{index}"),
                descriptor,
                is_volatile,
            })
            .collect()
        };
        let (mut statements, mut weights) = (Vec::new(), Vec::new());
        for group in SIMPLE.iter().chain(&COMPOUND) {
            let emphasis = dice.pick(&[1, 2, 2, 5]);
            for &(weight, statement) in *group {
                statements.push(statement);
                weights.push(weight * emphasis * dice.pick(&[0, 0, 1, 1, 1, 2, 6]));
            }
        }
        weights[0] += 1;
        Self {
            fields: fields("f"),
            statics: fields("s"),
            lazy_classes: ["LLazy0;", "LLazy1;"][..dice.pick(&[0, 0, 1, 2])].to_vec(),
            arrays,
            calm: dice.pick(&[4, 8, 16, 60]),
            privacy: dice.pick(&[2, 3, 6, 20]),
            statements,
            weights,
            simple_count: SIMPLE.iter().map(|group| group.len()).sum(),
        }
    }

    pub fn statement(&self, dice: &Dice, may_nest: bool) -> fn(&mut Method) {
        self.statements[dice.weighted(if may_nest { &self.weights } else { &self.weights[..self.simple_count] })]
    }

    pub fn array_type(&self, dice: &Dice) -> Ty {
        Ty::Array(dice.pick(&self.arrays))
    }

    pub fn any_type(&self, dice: &Dice) -> Ty {
        match dice.below(3) {
            0 => dice.pick(&Ty::NUMBERS),
            1 => dice.pick(&[Ty::Int, Ty::Node, Ty::Node]),
            _ => self.reference_type(dice),
        }
    }

    pub fn reference_type(&self, dice: &Dice) -> Ty {
        dice.pick(&[Ty::Node, Ty::Node, Ty::MaybeNode, Ty::Object, Ty::Boxed, self.array_type(dice)])
    }
}
