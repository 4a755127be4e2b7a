//! Captures the live registers in frame states and checkpoints.

use std::rc::Rc;

use super::builder::Builder;
use crate::analysis::bytecode_blocks::live_handlers;
use crate::analysis::live_registers::RegisterSet;
use crate::bytecode::{Pc, Reg};
use crate::ir::{Frame, FrameState, Op};

/// A frame with more live registers than this shares them, in chunks, with other frame states.
const MOST_OWN_REGISTERS: usize = 32;

impl Builder<'_, '_> {
    /// The registers that are live before any of `pcs`; all of them for a debugger.
    pub fn live_before(&self, pcs: impl IntoIterator<Item = Pc>) -> RegisterSet {
        if self.options.debuggable {
            return RegisterSet::all(self.body.code.registers);
        }
        self.body.live.before(pcs)
    }

    /// The frames of the callers, if the method is inlined, and its own with the wanted registers.
    fn state(&mut self, pc: Pc, wanted: RegisterSet) -> Box<FrameState> {
        let outer = self.caller.as_ref().map(|caller| &caller.state);
        let mut registers = outer.map(|outer| outer.registers.clone()).unwrap_or_default();
        let (inherited, is_shared) = (registers.len(), wanted.len() > MOST_OWN_REGISTERS);
        for group in wanted.groups() {
            let held = group.members().filter_map(|reg| Some((reg as Reg, self.registers[reg]?)));
            if is_shared {
                self.chunks[group.index].take_if(|(known, _)| *known != group);
                let (_, chunk) = self.chunks[group.index].get_or_insert_with(|| (group, held.collect()));
                registers.push_chunk(Rc::clone(chunk));
            } else {
                registers.own.extend(held);
            }
        }
        let (live, caller) = (registers.len() - inherited, outer.map(|outer| outer.frame.clone()));
        Box::new(FrameState {
            frame: Rc::new(Frame { method: self.body.id, pc, live, caller }),
            registers,
            throwing: None,
            objects: outer.map_or_else(Vec::new, |outer| outer.objects.clone()),
            pending: Vec::new(),
            holds: Vec::new(),
        })
    }

    /// The state in which the interpreter runs the instruction at `pc`, or throws from it.
    pub fn state_before(&mut self, pc: Pc) -> Box<FrameState> {
        self.state(pc, self.live_before([pc]))
    }

    /// The state in which the current instruction, a call, returns or throws.
    pub fn state_in_call(&mut self) -> Box<FrameState> {
        let handlers = live_handlers(&self.body.code, self.pc).iter().map(|handler| handler.target);
        self.state(self.pc, self.live_before(handlers.chain([self.pc + 1])))
    }

    pub fn checkpoint(&mut self, pc: Pc) {
        let checkpoint = self.emit(Op::Checkpoint, &[]);
        self.graph[checkpoint].state = Some(self.state_before(pc));
        self.needs_checkpoint = false;
    }
}
