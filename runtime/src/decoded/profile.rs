//! What the interpreter records for the compiler. Threads may race, and lose counts.

use std::sync::atomic::{AtomicU32, Ordering};

use dexlift_compiler::host::{ClassId, Failures, MethodProfile, SiteProfile};

use super::Body;
use super::ops::{Op, Opcode};
use dexlift_compiler::bytecode::{Insn, Pc};

/// How many classes a site tells apart.
const CLASSES: usize = 4;
/// What is left of a branch's count once it has gone the other way. That way then seems rare, but worth inlining in.
const COUNT_AFTER_SURPRISE: u32 = 128;
/// No array is this long.
const MIXED_LENGTHS: u32 = u32::MAX;

/// A number that stops at its maximum.
#[derive(Default)]
pub(crate) struct Counter(AtomicU32);

impl Counter {
    #[inline(always)]
    pub fn get(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub fn set(&self, value: u32) {
        self.0.store(value, Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn bump(&self) -> u32 {
        let value = self.get().saturating_add(1);
        self.set(value);
        value
    }
}

#[derive(Default)]
pub(crate) struct ClassProfile {
    classes: [Counter; CLASSES],
    counts: [Counter; CLASSES],
    others: Counter,
}

impl ClassProfile {
    #[inline(always)]
    pub fn record(&self, class: ClassId) {
        if self.classes[0].get() == class.0 {
            self.counts[0].bump();
        } else {
            self.record_rarer(class);
        }
    }

    fn record_rarer(&self, class: ClassId) {
        for (row, count) in self.classes.iter().zip(&self.counts) {
            if row.get() == 0 {
                row.set(class.0);
            }
            if row.get() == class.0 {
                count.bump();
                return;
            }
        }
        self.others.bump();
    }
}

impl Op {
    /// Notes the length of a new array. `z` counts them, and `y` holds their length while they all have the same.
    #[inline(always)]
    pub fn record_length(&self, length: u32) {
        let is_same = self.z.bump() == 1 || self.y.get() == length;
        self.y.set(if is_same { length } else { MIXED_LENGTHS });
    }
}

impl Body {
    pub fn record_failure(&self, pc: Pc, failure: Failures) {
        let op = &self.ops[pc as usize];
        op.failures.fetch_or(failure.bits(), Ordering::Relaxed);
        // The program may have entered a new phase, in which the new way is the usual one.
        if failure == Failures::BRANCH && matches!(self.code.insns[pc as usize], Insn::If { .. }) {
            [&op.y, &op.z].into_iter().for_each(|count| count.set(count.get().min(COUNT_AFTER_SURPRISE)));
        }
    }

    /// Drops the classes that are about to be unloaded. Their counts go to the others.
    pub fn forget_classes(&self, is_dead: impl Fn(ClassId) -> bool) {
        for seen in self.ops.iter().filter_map(|op| Some(&op.site.as_ref()?.classes)) {
            for (class, count) in
                seen.classes.iter().zip(&seen.counts).filter(|(class, _)| is_dead(ClassId(class.get())))
            {
                seen.others.set(seen.others.get().saturating_add(count.get()));
                class.set(0);
                count.set(0);
            }
        }
    }

    /// What has failed at each instruction, and nothing else.
    pub fn failures(&self) -> MethodProfile {
        let site = |op: &Op| SiteProfile {
            failures: Failures::from_bits_retain(op.failures.load(Ordering::Relaxed)),
            ..SiteProfile::default()
        };
        MethodProfile { invocations: 0, sites: self.ops.iter().map(site).collect() }
    }

    pub fn profile(&self) -> MethodProfile {
        let mut profile = MethodProfile { invocations: self.calls.count.get(), ..self.failures() };
        for ((site, op), insn) in profile.sites.iter_mut().zip(&self.ops).zip(&self.code.insns) {
            site.counts = match insn {
                Insn::If { .. } => vec![op.y.get(), op.z.get()],
                Insn::Invoke { .. } | Insn::NewArray { .. } => vec![op.z.get()],
                _ if op.opcode() == Opcode::Switch => {
                    op.site().switch.iter().flat_map(|(_, counts)| counts).map(Counter::get).collect()
                }
                _ => Vec::new(),
            };
            if matches!(op.opcode(), Opcode::NewArray | Opcode::CloneArray) {
                site.length = i32::try_from(op.y.get()).ok();
            }
            if let Some(seen) = op.site.as_ref().map(|site| &site.classes) {
                let rows =
                    seen.classes.iter().zip(&seen.counts).map(|(class, count)| (ClassId(class.get()), count.get()));
                site.classes = rows.filter(|&(class, count)| class.0 != 0 && count != 0).collect();
                site.other_classes = seen.others.get();
            }
        }
        profile
    }
}
