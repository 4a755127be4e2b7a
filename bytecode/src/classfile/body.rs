//! A decoded method as the translator sees it: its instructions, its handlers, and the layout of its registers.

use std::ops::Range;

use noak::reader::attributes::Code as CodeAttribute;

use super::decode::{Op, Ops};
use super::fault::{Fault, Result};
use super::frame::slots;
use crate::model::{AccessFlags, Proto, Reg, Type, Width};

/// All that the translator needs to know of a method.
pub(super) struct Body<'m> {
    pub(super) class: Type,
    pub(super) proto: &'m Proto,
    pub(super) flags: AccessFlags,
    pub(super) ops: Ops,
    /// Where the instructions start in the file.
    pub(super) start: usize,
    pub(super) registers: Registers,
    /// Disjoint, in ascending order, and covering all instructions.
    pub(super) regions: Vec<Region>,
}

/// Instructions that have the same handlers.
pub(super) struct Region {
    pub(super) ops: Range<usize>,
    /// What each catches, and its first instruction.
    pub(super) handlers: Vec<(Option<Type>, usize)>,
}

/// The registers of a frame, in this order: the operand stack with some scratch registers, the lock of a synchronized method,
/// the locals that are not arguments, and the arguments.
pub(super) struct Registers {
    pub(super) stack: u16,
    pub(super) lock: Option<Reg>,
    pub(super) locals: u16,
    pub(super) arguments: u16,
    /// How many locals use the registers in which the arguments arrive. It is `arguments`, or 0 if the method starts
    /// by copying its arguments to registers next to the other locals.
    pub(super) in_place: u16,
    pub(super) count: u16,
}

impl Registers {
    pub(super) fn new(proto: &Proto, flags: AccessFlags, code: &CodeAttribute<'_>, ops: &Ops) -> Result<Self> {
        let arguments = proto.register_count() as u16 + u16::from(!flags.contains(AccessFlags::STATIC));
        let locals = code.max_locals();
        if locals < arguments {
            return Err(Fault::new("the arguments do not fit in the locals"));
        }
        // A long stored in the last argument's slot also takes the next slot, so those registers must be adjacent.
        let straddles = |op: &Op| matches!(*op, Op::Store(Width::Wide, slot) if Some(slot) == arguments.checked_sub(1));
        let in_place = if ops.list.iter().any(straddles) { 0 } else { arguments };
        let spare = ops.list.iter().map(|op| match *op {
            Op::Swap => 1,
            Op::NewArray(_, dimensions @ 2..) => 2 * u32::from(dimensions),
            _ => 0,
        });
        let is_synchronized = flags.contains(AccessFlags::DECLARED_SYNCHRONIZED);
        let stack = u32::from(code.max_stack()).max(is_synchronized.into()) + spare.max().unwrap_or(0);
        let count = stack + u32::from(is_synchronized) + u32::from(locals - in_place) + u32::from(arguments);
        let count = u16::try_from(count).map_err(|_| Fault::new("the frame needs more than 65535 registers"))?;
        let stack = stack as u16;
        Ok(Self { stack, lock: is_synchronized.then_some(stack), locals, arguments, in_place, count })
    }

    /// The register of the local in `slot`.
    pub(super) fn local(&self, slot: u16, width: Width) -> Result<Reg> {
        let end = u32::from(slot) + u32::from(slots(width));
        if end > self.locals.into() || (slot < self.in_place && end > self.in_place.into()) {
            return Err(Fault::new(format!("there is no such local as {slot}")));
        }
        let first_argument = self.count - self.arguments;
        Ok(if slot < self.in_place { first_argument + slot } else { first_argument - (self.locals - slot) })
    }
}
