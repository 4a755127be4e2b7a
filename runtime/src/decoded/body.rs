//! A method as the interpreter holds it.

use std::sync::{Arc, OnceLock};

use dexlift_compiler::LiveRegisters;
use dexlift_compiler::bytecode::{Code, Pc};
use dexlift_compiler::host::MethodId;

use super::decode::decode;
use super::ops::Op;
use super::profile::Counter;

/// How many more calls and backward branches make a method hot.
#[derive(Clone, Copy)]
pub(crate) struct Thresholds {
    pub calls: u32,
    pub loops: u32,
}

impl Thresholds {
    pub const NEVER: Self = Self { calls: u32::MAX, loops: u32::MAX };
}

/// Counts events, and says when tiering wants another look.
#[derive(Default)]
pub(crate) struct Alarm {
    pub count: Counter,
    pub limit: Counter,
}

impl Alarm {
    /// Counts one event, and tells whether the limit is reached.
    #[inline(always)]
    pub fn tick(&self) -> bool {
        self.count.bump() >= self.limit.get()
    }

    pub fn is_ringing(&self) -> bool {
        self.count.get() >= self.limit.get()
    }

    /// Sets the limit this many events ahead.
    pub fn ring_after(&self, events: u32) {
        // A count that stood at its maximum would be at every limit.
        self.count.set(self.count.get().min(u32::MAX / 2));
        self.limit.set(self.count.get().saturating_add(events));
    }
}

pub(crate) struct Body {
    pub method: MethodId,
    /// The size of the frame.
    pub registers: u16,
    /// The first register that holds an argument.
    pub first_argument: u16,
    pub calls: Alarm,
    /// Counts backward branches.
    pub loops: Alarm,
    pub code: Arc<Code>,
    pub ops: Box<[Op]>,
    liveness: OnceLock<Option<LiveRegisters>>,
}

impl Body {
    /// `code` must be verified.
    pub fn new(method: MethodId, code: Arc<Code>) -> Self {
        Self {
            method,
            registers: code.registers,
            first_argument: code.registers - code.ins,
            calls: Alarm::default(),
            loops: Alarm::default(),
            ops: code.insns.iter().map(decode).collect(),
            code,
            liveness: OnceLock::new(),
        }
    }

    pub fn ring_after(&self, Thresholds { calls, loops }: Thresholds) {
        self.calls.ring_after(calls);
        self.loops.ring_after(loops);
    }

    /// The calls and the backward branches that have been interpreted.
    pub fn heat(&self) -> u64 {
        u64::from(self.calls.count.get()) + u64::from(self.loops.count.get())
    }

    /// Whether the instruction at `pc`, or a later one, may read what a register holds now. The collector clears the
    /// other registers, so that an object dies at the same point as in compiled code.
    pub fn is_live(&self, pc: Pc, register: usize) -> bool {
        self.liveness
            .get_or_init(|| LiveRegisters::within_budget(&self.code))
            .as_ref()
            .is_none_or(|live| live.is_live(pc, register))
    }
}
