//! Infers register types: walks the blocks until the frame at the start of each has settled.

use std::collections::BTreeSet;

use super::frame::Frame;
use super::hierarchy::Classes;
use super::notes::{Cause, Fault, Inference, Note};
use super::structure::{check_operands, require};
use super::transfer::Transfer;
use super::types::{RefId, RegType};
use crate::limits;
use crate::model::well_known::THROWABLE;
use crate::model::{Class, Code, Condition, Insn, Method, Pc, Reg, Type, Width};

const NO_EXCEPTION: &str = "move-exception is reached without an exception";

/// Whether a branch on `instance-of` sharpens the type of the object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Narrowing {
    Off,
    On,
}

/// The instructions from one branch or handler target to the next.
struct Block {
    start: Pc,
    entry: Option<Frame>,
    /// What a `move-exception` at the start receives.
    caught: RefId,
    /// From the latest visit, which saw the most general types.
    notes: Vec<(Pc, Note)>,
}

struct Flow<'a> {
    transfer: Transfer<'a>,
    narrowing: Narrowing,
    blocks: Vec<Block>,
    pending: BTreeSet<usize>,
}

pub(super) fn infer(
    classes: &Classes,
    class: &Class,
    method: &Method,
    code: &Code,
    narrowing: Narrowing,
) -> Result<Inference, Fault> {
    let handlers = code.tries.iter().flat_map(|range| &range.handlers).map(|handler| handler.target);
    let mut starts: Vec<Pc> = code.insns.iter().flat_map(Insn::targets).chain(handlers).chain([0]).collect();
    starts.sort_unstable();
    starts.dedup();
    let blocks = starts.into_iter().map(|start| Block { start, entry: None, caught: RefId::NULL, notes: Vec::new() });
    let transfer = Transfer::new(classes, class, method, code);
    let mut flow = Flow { transfer, narrowing, blocks: blocks.collect(), pending: BTreeSet::new() };
    flow.jump(0).map_err(|cause| Fault { pc: 0, cause })?;
    // The search for a pending block goes on from the last one and wraps around. Starting from the top each time would
    // walk a loop again for each change, instead of once for all of them.
    let mut next = 0;
    while let Some(&index) = flow.pending.range(next..).next().or(flow.pending.first()) {
        flow.pending.remove(&index);
        flow.visit(index).map_err(|cause| Fault { pc: flow.transfer.pc, cause })?;
        next = index + 1;
    }
    let notes = flow.blocks.into_iter().flat_map(|block| block.notes).collect();
    Ok(Inference { references: flow.transfer.references, notes })
}

impl Flow<'_> {
    fn visit(&mut self, index: usize) -> Result<(), Cause> {
        let code = self.transfer.code;
        let Block { start, caught, .. } = self.blocks[index];
        let end = self.blocks.get(index + 1).map_or(code.insns.len() as Pc, |next| next.start);
        self.transfer.frame = self.blocks[index].entry.clone().expect("a pending block has been reached");
        self.transfer.caught = caught;
        for pc in start..end {
            let insn = &code.insns[pc as usize];
            self.transfer.pc = pc;
            self.transfer.steps += 1;
            self.check_budget()?;
            require!(pc == start || !matches!(insn, Insn::MoveException { .. }), "{NO_EXCEPTION}");
            if insn.can_throw() {
                self.throw(pc)?;
            }
            check_operands(insn)?;
            self.transfer.step(insn)?;
            self.branch(insn, &code.insns[start as usize..pc as usize])?;
            if !insn.falls_through() {
                break;
            }
            if pc + 1 == end {
                require!((end as usize) < code.insns.len(), "control falls off the end of the code");
                self.jump(end)?;
            }
        }
        self.blocks[index].notes = std::mem::take(&mut self.transfer.notes);
        Ok(())
    }

    fn check_budget(&self) -> Result<(), Cause> {
        limits::VERIFICATION_WORK.check(self.transfer.steps).map_err(|limit| format!("it is too complex, {limit}"))
    }

    /// Follows the jumps of `insn`, which comes after `before` in its block.
    fn branch(&mut self, insn: &Insn, before: &[Insn]) -> Result<(), Cause> {
        if self.narrowing == Narrowing::On
            && let Insn::If { condition: condition @ (Condition::Eq | Condition::Ne), left, right: None, target } =
                *insn
            && let [earlier @ .., Insn::InstanceOf { dst, object, class }] = before
            && *dst == left
            && dst != object
        {
            let plain = self.transfer.frame.clone();
            self.narrow(*object, class);
            if let Some(&Insn::Move { width: Width::Reference, dst: copy, src: original }) = earlier.last()
                && copy == *object
            {
                self.narrow(original, class);
            }
            let narrowed = std::mem::replace(&mut self.transfer.frame, plain.clone());
            let (taken, untaken) = if condition == Condition::Ne { (narrowed, plain) } else { (plain, narrowed) };
            self.transfer.frame = taken;
            self.jump(target)?;
            self.transfer.frame = untaken;
            return Ok(());
        }
        insn.targets().try_for_each(|target| self.jump(target))
    }

    fn narrow(&mut self, register: Reg, class: &Type) {
        let Transfer { frame, references, classes, .. } = &mut self.transfer;
        if let RegType::Reference(id) = frame.get(register) {
            frame.set(register, RegType::Reference(references.narrow(classes, id, class)));
        }
    }

    fn jump(&mut self, target: Pc) -> Result<(), Cause> {
        require!(!matches!(self.transfer.code.insns[target as usize], Insn::MoveException { .. }), "{NO_EXCEPTION}");
        self.reach(target, RefId::NULL)
    }

    fn throw(&mut self, pc: Pc) -> Result<(), Cause> {
        for handler in self.transfer.code.handlers_at(pc) {
            let Some(class) = &handler.class else {
                let anything = self.transfer.references.single(&Type::new(THROWABLE));
                return self.reach(handler.target, anything);
            };
            let caught = self.transfer.references.single(class);
            self.reach(handler.target, caught)?;
        }
        Ok(())
    }

    /// Merges the current frame into the block at `target`.
    fn reach(&mut self, target: Pc, caught: RefId) -> Result<(), Cause> {
        let Transfer { frame, references, classes, steps, code, .. } = &mut self.transfer;
        let takes_result = matches!(code.insns[target as usize], Insn::MoveResult { .. });
        require!(!takes_result || target > 0, "move-result does not follow a call");
        require!(!takes_result, "a branch or a handler leads to a move-result");
        let index = self.blocks.partition_point(|block| block.start < target);
        let block = &mut self.blocks[index];
        *steps += 1;
        let changed = match &mut block.entry {
            Some(entry) => entry.merge(frame, steps, |old, new| references.merge(classes, old, new)),
            None => {
                // A stored frame counts double, so that the limit on work bounds memory too.
                *steps += 2 * frame.cost();
                block.entry = Some(frame.clone());
                true
            }
        };
        let caught = references.merge_references(classes, block.caught, caught);
        if std::mem::replace(&mut block.caught, caught) != caught || changed {
            self.pending.insert(index);
        }
        self.check_budget()
    }
}
