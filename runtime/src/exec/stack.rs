//! A thread's stack of calls: interpreted frames, and marks for natives and for runs of compiled frames.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;

use dexlift_compiler::bytecode::Pc;
use dexlift_compiler::host::MethodId;

use super::Runtime;
use super::frame::{Frame, WINDOW};
use super::locals::Locals;
use crate::classes::Classes;
use crate::decoded::Body;
use crate::jit::{CodeMap, ExitFrame};
use crate::memory::{Group, Ref, Roots, Visitor, ZeroedWords};

/// How many slots calls may fill: enough for some tens of thousands of frames.
const DEPTH_SLOTS: usize = 1 << 19;
/// Beyond that, room to rebuild the frames of compiled code and to make a `StackOverflowError`.
const RESERVE_SLOTS: usize = 1 << 19;
/// What a frame takes besides its registers: a slot for its pc, and some more that pay for its [`Activation`].
const FRAME_OVERHEAD: usize = 4;

/// An entry of the stack.
pub(super) enum Activation<'vm> {
    Interpreted(Frame<'vm>),
    /// An interpreted frame whose work has been taken over by code compiled for one of its loops.
    Replaced(Frame<'vm>),
    Native(MethodId),
    /// Compiled code has called the runtime. Its frames are on the machine's stack.
    Compiled(ExitFrame),
}

pub(crate) struct Stack<'vm> {
    /// Outermost first.
    activations: Vec<Activation<'vm>>,
    slots: &'vm [AtomicU64],
    /// How many slots the frames take, and how many they may.
    used: usize,
    limit: usize,
    code: &'vm CodeMap,
    classes: &'vm Classes,
    /// References that no instruction will read stay alive, to be shown in stack traces.
    is_debuggable: bool,
}

/// The slots for a stack. `wanted_bytes` is the size that the program asked for, or 0.
pub(super) fn new_slots(wanted_bytes: usize) -> std::io::Result<ZeroedWords> {
    // A frame here is about twice the size of one on HotSpot, which programs reckon with.
    ZeroedWords::new(DEPTH_SLOTS.max(2 * wanted_bytes / size_of::<u64>()) + RESERVE_SLOTS + WINDOW)
}

#[inline(always)]
fn slots_for(body: &Body) -> usize {
    FRAME_OVERHEAD + usize::from(body.registers)
}

impl<'vm> Stack<'vm> {
    pub(super) fn new(slots: &'vm [AtomicU64], Runtime { jit, classes, .. }: &'vm Runtime) -> Self {
        let (limit, is_debuggable) = (slots.len() - WINDOW - RESERVE_SLOTS, jit.options.debuggable);
        Self { activations: Vec::new(), slots, used: 0, limit, code: &jit.code, classes, is_debuggable }
    }

    /// How many entries there are.
    #[inline(always)]
    pub(super) fn depth(&self) -> usize {
        self.activations.len()
    }

    /// The top entry, if that is an interpreted frame.
    #[inline(always)]
    pub(super) fn top_frame(&self) -> Option<Frame<'vm>> {
        if let Some(&Activation::Interpreted(frame)) = self.activations.last() { Some(frame) } else { None }
    }

    /// Whether frames reach into the reserve, as rebuilt ones may.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.used > self.limit
    }

    /// Lets calls fill the reserve, or no longer. Returns whether they could.
    pub(super) fn use_reserve(&mut self, is_open: bool) -> bool {
        let closed = self.slots.len() - WINDOW - RESERVE_SLOTS;
        std::mem::replace(&mut self.limit, closed + if is_open { RESERVE_SLOTS } else { 0 }) != closed
    }

    /// Pushes a new frame; `None` if the stack is full.
    #[inline(always)]
    pub(super) fn push_frame(&mut self, body: &'vm Body) -> Option<Frame<'vm>> {
        let end = Some(self.used + slots_for(body)).filter(|&end| end <= self.limit)?;
        let frame = Frame::new(body, self.slots.get(self.used..)?.first_chunk()?);
        self.used = end;
        self.activations.push(Activation::Interpreted(frame));
        Some(frame)
    }

    #[inline(always)]
    pub(super) fn push_native(&mut self, method: MethodId) {
        self.activations.push(Activation::Native(method));
    }

    #[inline(always)]
    pub(super) fn push_compiled(&mut self, exit_frame: ExitFrame) {
        self.activations.push(Activation::Compiled(exit_frame));
    }

    /// Marks the top frame as taken over by compiled code.
    pub(super) fn replace_top_frame(&mut self) {
        if let Some((frame, top)) = self.top_frame().zip(self.activations.last_mut()) {
            *top = Activation::Replaced(frame);
        }
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        if let Some(Activation::Interpreted(frame) | Activation::Replaced(frame)) = self.activations.pop() {
            self.used -= slots_for(frame.body);
        }
    }

    /// Shows each running method, innermost first, whichever tier runs it. A native method has no pc.
    pub(super) fn walk(&self, mut visit: impl FnMut(MethodId, Option<Pc>, Locals<'_>) -> ControlFlow<()>) {
        let _ = self.activations.iter().rev().try_for_each(|activation| match *activation {
            Activation::Interpreted(frame) => visit(frame.body.method, Some(frame.pc()), Locals::Interpreted(frame)),
            Activation::Native(method) => visit(method, None, Locals::None),
            Activation::Compiled(ref exit_frame) => self.code.trace(exit_frame, |method, pc, state| {
                visit(
                    method,
                    Some(pc),
                    state.map_or(Locals::None, |(snapshot, frame)| Locals::Compiled(snapshot, frame)),
                )
            }),
            Activation::Replaced(_) => ControlFlow::Continue(()),
        });
    }
}

fn visit_registers(frame: Frame<'_>, keeps_dead: bool, visitor: &mut Visitor<'_>) {
    for register in (0..frame.body.registers).filter(|&register| frame.holds_reference(register)) {
        let mut object = Ref::NULL;
        if keeps_dead || frame.body.is_live(frame.pc(), register.into()) {
            object = frame.get(register);
            visitor(&mut object.0);
        }
        frame.set(register, object);
    }
}

impl Roots for Stack<'_> {
    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        for activation in self.activations.iter_mut().rev() {
            match activation {
                Activation::Interpreted(frame) => visit_registers(*frame, self.is_debuggable, visitor),
                Activation::Compiled(exit_frame) => self.code.visit_frames(exit_frame, visitor),
                Activation::Replaced(_) | Activation::Native(_) => {}
            }
        }
    }

    fn frame_bytes(&self) -> usize {
        self.used * size_of::<u64>() + size_of_val(&self.activations[..])
    }

    fn visit_groups(&self, visit: &mut dyn FnMut(Group)) {
        let group_of = |method| self.classes.space().group_of(self.classes.method(method).holder);
        for activation in &self.activations {
            match *activation {
                Activation::Interpreted(frame) | Activation::Replaced(frame) => visit(group_of(frame.body.method)),
                Activation::Native(method) => visit(group_of(method)),
                Activation::Compiled(ref exit_frame) => self.code.visit_groups(exit_frame, visit),
            }
        }
    }

    fn visit_calls(&self, visit: &mut dyn FnMut(MethodId, Option<Pc>) -> ControlFlow<()>) {
        self.walk(|method, pc, _| visit(method, pc));
    }
}
