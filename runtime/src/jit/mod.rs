//! The runtime's side of the compiler.

mod locals;

use std::ops::ControlFlow;
use std::sync::Arc;

use dexlift_compiler::bytecode::Pc;
use dexlift_compiler::host::MethodId;

pub(crate) use locals::{Locals, Seen};

use crate::classes::Class;
use crate::heap::Visitor;
use crate::interpreter::Body;
use crate::vm::{Config, Frame, Prepared, Result, Runtime, Stats, Thread};

pub(crate) type Filter = Box<dyn Fn(&str) -> bool + Send + Sync>;

pub(crate) struct Jit {
    pub code: Arc<CodeMap>,
}

pub(crate) struct CodeMap;

pub(crate) enum LoopOutcome {
    Returned(u64),
    Interpret(u64),
}

impl CodeMap {
    pub fn visit_frames(&self, _: usize, _: &mut Visitor<'_>) {}

    pub fn trace(&self, _: usize, _: &mut dyn FnMut(MethodId, Pc, Locals<'_>) -> ControlFlow<()>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl Jit {
    pub fn new(_: &mut Config) -> Self {
        Self { code: Arc::new(CodeMap) }
    }

    pub fn stats(&self) -> Stats {
        Stats::default()
    }

    pub fn switch_on(&self) {}

    pub fn shut_down(&self) {}
}

impl Runtime {
    pub fn admit_if_harmless(&self, _: &Class) -> bool {
        true
    }
}

impl Thread<'_> {
    pub fn admit(&mut self, _: &Class) {}

    pub fn start_deopt_stress(&mut self) {}

    pub fn on_hot_call(&mut self, body: &Body) {
        body.calls.ring_after(u32::MAX);
    }

    pub fn on_back_edge(&mut self, frame: Frame) -> Result<LoopOutcome> {
        frame.body(self.vm).loops.ring_after(u32::MAX);
        self.poll().map(|()| LoopOutcome::Interpret(0))
    }

    pub fn call_compiled(&mut self, _: usize, _: MethodId, _: &Prepared, _: &[u64]) -> Result<u64> {
        unreachable!("nothing is compiled")
    }
}
