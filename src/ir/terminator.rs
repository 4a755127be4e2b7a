//! How a block ends.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::{Block, Pos, Value, Values};

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub enum Transfer {
    /// To the only target, whose parameters get the operands.
    Jump,
    /// `(test)`: to the first target if it is true, else to the second.
    Branch {
        /// It stands for an `if` of the program, not for a check or a dispatch.
        is_source: bool,
    },
    /// `(key)`: to the target whose index is paired with the key, else to the first. Keys ascend.
    Switch(Rc<[(i32, u32)]>),
    /// To the second target if the block's last instruction threw, else to the first.
    Try,
    /// `()` or `(result)`
    Return,
    /// `(exception)`: out of the compiled method.
    Throw,
    /// The block's last instruction does not complete.
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, Default)]
pub struct Terminator {
    pub transfer: Transfer,
    pub args: Values,
    pub targets: SmallVec<[Block; 2]>,
    /// How often each target was taken, in any unit; empty if that is unknown.
    pub weights: SmallVec<[f32; 2]>,
    pub pos: Pos,
}

impl Hash for Terminator {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.transfer, &self.args, &self.targets, self.pos).hash(hasher);
        self.weights.iter().for_each(|weight| weight.to_bits().hash(hasher));
    }
}

impl Terminator {
    /// The weight of an edge that is thought never to be taken, beside one of weight 1.
    pub const RARE: f32 = 1e-4;

    pub fn new(transfer: Transfer, args: &[Value], targets: &[Block], pos: Pos) -> Self {
        Self {
            transfer,
            args: Values::from_slice(args),
            targets: SmallVec::from_slice(targets),
            weights: SmallVec::new(),
            pos,
        }
    }

    pub fn jump(target: Block, args: &[Value], pos: Pos) -> Self {
        Self::new(Transfer::Jump, args, &[target], pos)
    }

    /// A branch that the compiler adds, whose test is true with the given probability.
    pub fn branch(test: Value, targets: [Block; 2], probability: f32, pos: Pos) -> Self {
        let weights = smallvec![probability, 1.0 - probability];
        Self { weights, ..Self::new(Transfer::Branch { is_source: false }, &[test], &targets, pos) }
    }

    pub fn is_jump(&self) -> bool {
        self.transfer == Transfer::Jump
    }

    pub fn is_branch(&self) -> bool {
        matches!(self.transfer, Transfer::Branch { .. })
    }

    /// Where a branch or a switch goes when its operand has this value.
    pub fn target_for(&self, operand: i32) -> Option<Block> {
        match &self.transfer {
            Transfer::Branch { .. } => Some(self.targets[usize::from(operand == 0)]),
            Transfer::Switch(cases) => {
                let index = cases.binary_search_by_key(&operand, |&(key, _)| key).map_or(0, |case| cases[case].1);
                Some(self.targets[index as usize])
            }
            _ => None,
        }
    }
}
