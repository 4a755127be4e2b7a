//! Comparisons and type tests, as values and as branches.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self as clif, InstBuilder};

use super::emitter::Emitter;
use super::lower::Lowering;
use crate::contract::abi::{CLASS_OFFSET, ClassRecord, PRIMARY_SUPERS, RuntimeCall};
use crate::ir::{Op, Relation, Value};

const SUPERS: usize = offset_of!(ClassRecord, supers);

/// Compares two numbers, or two vectors lane by lane.
pub fn compare(out: &mut Emitter, relation: Relation, a: clif::Value, b: clif::Value) -> clif::Value {
    let (integer, float) = match relation {
        Relation::Equal => (IntCC::Equal, FloatCC::Equal),
        Relation::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
        Relation::LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        Relation::Below => (IntCC::UnsignedLessThan, FloatCC::LessThan),
    };
    if out.type_of(a).lane_type().is_float() { out.ins().fcmp(float, a, b) } else { out.ins().icmp(integer, a, b) }
}

impl Lowering<'_> {
    /// The value of a test.
    pub fn test(&mut self, test: Value) -> clif::Value {
        if let Some(outcome) = self.straight_test(test) {
            return outcome;
        }
        let (arms, done) = ([self.out.block(), self.out.block()], self.out.block());
        self.branch_on(test, true, arms[1], arms[0], true);
        for (arm, outcome) in arms.into_iter().zip(0..) {
            self.out.switch_to(arm);
            let outcome = self.out.int(outcome);
            self.out.jump(done, &[outcome]);
        }
        self.out.switch_to(done);
        self.out.param(done, I32)
    }

    /// Branches on an int. With `is_fused`, that is a test whose only use is this branch, and it is lowered here, as
    /// control flow.
    pub fn branch_on(&mut self, test: Value, is_fused: bool, yes: clif::Block, no: clif::Block, is_likely: bool) {
        let outcome = if is_fused { self.straight_test(test) } else { Some(self.get_test(test)) };
        if let Some(outcome) = outcome {
            return self.out.branch(outcome, yes, no, is_likely);
        }
        let inst = &self.graph[test];
        let operands: Vec<_> = inst.args.iter().map(|&arg| self.get(arg)).collect();
        let last = operands.len() - 1;
        if !self.graph[inst.args[last]].ty.is_non_null() {
            let is_null = self.out.equals(operands[last], 0);
            self.out.leave_if(is_null, if let Op::InstanceOf(_) = inst.op { no } else { yes });
        }
        let class = self.out.load_address(operands[last], CLASS_OFFSET as usize);
        let (target, entry) = match inst.op {
            Op::InstanceOf(target) | Op::CanCast(target) => {
                let info = self.graph.host.class(target);
                let (slot, record) = (info.super_slot as usize, self.out.class(target));
                let entry = if info.is_final {
                    self.out.ins().ireduce(I32, class)
                } else {
                    self.out.load(I32, class, SUPERS + 4 * slot)
                };
                if info.is_final || slot < PRIMARY_SUPERS {
                    let fits = self.out.equals(entry, record);
                    return self.out.branch(fits, yes, no, is_likely);
                }
                (self.out.int(record), entry)
            }
            op => {
                assert_eq!(op, Op::CanStore, "every other test needs no branch");
                let array_class = self.out.load_address(operands[0], CLASS_OFFSET as usize);
                let target = self.out.load(I32, array_class, offset_of!(ClassRecord, component));
                let record = self.out.widen(target);
                let slot = self.out.load_address(record, offset_of!(ClassRecord, super_slot));
                let distance = self.out.ins().ishl_imm_u(slot, 2);
                let address = self.out.ins().iadd(class, distance);
                (target, self.out.load(I32, address, SUPERS))
            }
        };
        self.branch_on_cache(class, target, entry, yes, no);
    }

    /// Decides by an entry of [`ClassRecord::supers`], or else asks the runtime.
    fn branch_on_cache(
        &mut self,
        class: clif::Value,
        target: clif::Value,
        entry: clif::Value,
        yes: clif::Block,
        no: clif::Block,
    ) {
        let (other, unknown) = (self.out.block_like(no), self.out.cold_block());
        let fits = self.out.ins().icmp(IntCC::Equal, entry, target);
        self.out.branch(fits, yes, other, true);
        self.out.switch_to(other);
        let denial = self.out.ins().bor_imm_u(target, 1);
        let is_denied = self.out.ins().icmp(IntCC::Equal, entry, denial);
        self.out.branch(is_denied, no, unknown, true);
        self.out.switch_to(unknown);
        let (_, answer) = self.call_runtime(RuntimeCall::IsSubtype, &[class, target]);
        self.out.branch(answer, yes, no, false);
    }

    /// A test that needs no branch.
    fn straight_test(&mut self, test: Value) -> Option<clif::Value> {
        let inst = &self.graph[test];
        Some(match inst.op {
            Op::Test(relation) => {
                let (a, b) = (self.get(inst.args[0]), self.get(inst.args[1]));
                compare(&mut self.out, relation, a, b)
            }
            Op::HasClass(class) => {
                let (word, record) = (self.class_word(inst.args[0]), self.out.class(class));
                self.out.equals(word, record)
            }
            Op::SameClass => {
                let (a, b) = (self.class_word(inst.args[0]), self.class_word(inst.args[1]));
                self.out.ins().icmp(IntCC::Equal, a, b)
            }
            _ => return None,
        })
    }

    fn class_word(&mut self, object: Value) -> clif::Value {
        let object = self.get(object);
        self.out.load(I32, object, CLASS_OFFSET as usize)
    }
}
