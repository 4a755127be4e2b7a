//! Allocation and locking.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};

use super::emitter::{TRUSTED, context};
use super::lower::Lowering;
use super::{Counted, Owner};
use crate::bytecode::Storage;
use crate::contract::Reason;
use crate::contract::abi::{
    ALWAYS_YOUNG_SIZE, CLASS_OFFSET, ClassRecord, FURTHER_HOLDS, LENGTH_OFFSET, LOCK_OFFSET, OBJECT_ALIGNMENT,
    ONE_HOLD, RuntimeCall, elements_offset,
};
use crate::contract::host::ClassId;
use crate::ir::{Op, Value};

impl Lowering<'_> {
    /// The address of an object's class record.
    pub fn class_of(&mut self, object: Value) -> clif::Value {
        let object = self.get(object);
        self.out.load_address(object, CLASS_OFFSET as usize)
    }

    pub fn mirror(&mut self, object: Value) -> clif::Value {
        let class = self.class_of(object);
        self.out.load_address(class, offset_of!(ClassRecord, mirror))
    }

    pub fn length(&mut self, array: Value) -> clif::Value {
        let array = self.get(array);
        self.out.load(I32, array, LENGTH_OFFSET as usize)
    }

    /// A store-store barrier. x86-64 orders stores by itself.
    pub fn publish(&mut self) {
        if !self.has_strong_memory_order() {
            self.out.ins().fence();
        }
    }

    pub fn class_constant(&mut self, class: ClassId) -> clif::Value {
        let record = self.out.class(class);
        self.out.int(record)
    }

    /// Takes memory from the thread's buffer, which is zeroed already, or goes to `refill`.
    fn bump(&mut self, size: clif::Value, refill: clif::Block) -> clif::Value {
        let context = self.out.ins().get_pinned_reg(I64);
        let start = self.out.ins().load(I64, TRUSTED, context, context!(alloc_top) as i32);
        let top = self.out.ins().iadd(start, size);
        let end = self.out.ins().load(I64, TRUSTED, context, context!(alloc_end) as i32);
        let is_full = self.out.ins().icmp(IntCC::UnsignedGreaterThan, top, end);
        self.out.leave_if(is_full, refill);
        self.out.ins().store(TRUSTED, top, context, context!(alloc_top) as i32);
        start
    }

    /// Allocates consecutive instances with one bump of the buffer. The slow path allocates them one by one.
    pub fn new_instances(&mut self, group: &[Value]) {
        let graph = self.graph;
        let class_of = |inst: Value| graph[inst].ty.class.expect("a new object has a class");
        let size_of = |inst: Value| graph.host.class(class_of(inst)).instance_size;
        let (refill, join) = (self.out.cold_block(), self.join());
        let total = self.out.word(group.iter().map(|&inst| i64::from(size_of(inst))).sum::<i64>());
        let (start, mut offset, mut objects) = (self.bump(total, refill), 0, Vec::new());
        for &inst in group {
            self.move_to(Owner::Inst(inst));
            let (object, class) = (self.out.offset(start, offset), self.class_constant(class_of(inst)));
            self.out.store(class, object, CLASS_OFFSET as usize);
            offset += i64::from(size_of(inst));
            objects.push(object);
        }
        self.jump_to_join(&join, &objects);
        self.out.switch_to(refill);
        for &inst in group {
            self.move_to(Owner::Inst(inst));
            let class = self.class_constant(class_of(inst));
            let object = self.allocate_in_runtime(inst, class, None);
            self.define(inst, object);
        }
        let objects: Vec<_> = group.iter().map(|&inst| self.get(inst)).collect();
        self.jump_to_join(&join, &objects);
        let objects = self.continue_at(join, group.len());
        group.iter().zip(objects).for_each(|(&inst, object)| self.define(inst, object));
        // Even a thread that gets an object through a race must see its header.
        self.publish();
        // A collection on the slow path may have promoted all but the last.
        self.young.extend(group.last().filter(|&&last| size_of(last) <= ALWAYS_YOUNG_SIZE));
    }

    pub fn new_array(&mut self, inst: Value) -> clif::Value {
        let (graph, length) = (self.graph, self.get(self.graph[inst].args[0]));
        let (class, element) = if let Op::NewArray(class) = graph[inst].op {
            (self.class_constant(class), graph[inst].ty.element_storage(graph.host))
        } else {
            let class = self.class_of(graph[inst].args[1]);
            (self.out.ins().ireduce(I32, class), None)
        };
        let element = element.unwrap_or(Storage::Reference);
        let size = self.array_size(graph[inst].args[0], element);
        self.count(Counted::Bytes(inst), Some(size));
        let (refill, join) = (self.out.cold_block(), self.join());
        let array = self.bump(size, refill);
        self.out.store(class, array, CLASS_OFFSET as usize);
        self.out.store(length, array, LENGTH_OFFSET as usize);
        self.jump_to_join(&join, &[array]);
        self.out.switch_to(refill);
        let array = self.allocate_in_runtime(inst, class, Some(length));
        self.jump_to_join(&join, &[array]);
        let array = self.continue_at(join, 1)[0];
        self.publish();
        let most_young = (ALWAYS_YOUNG_SIZE - elements_offset(element)) / element.size();
        self.young
            .extend(graph.as_int(graph[inst].args[0]).filter(|&length| length as u32 <= most_young).map(|_| inst));
        array
    }

    fn array_size(&mut self, length: Value, element: Storage) -> clif::Value {
        let (overhead, mask) =
            (i64::from(elements_offset(element) + OBJECT_ALIGNMENT - 1), -i64::from(OBJECT_ALIGNMENT));
        if let Some(length) = self.graph.as_integer(length) {
            return self.out.word((length * i64::from(element.size()) + overhead) & mask);
        }
        let length = self.get(length);
        let count = self.out.widen(length);
        let bytes = self.out.bytes_of(count, element);
        let padded = self.out.offset(bytes, overhead);
        self.out.ins().band_imm_s(padded, mask)
    }

    /// The slow path of an allocation. If memory has run out, it deoptimizes: the interpreter tries again, and throws.
    pub fn allocate_in_runtime(&mut self, inst: Value, class: clif::Value, length: Option<clif::Value>) -> clif::Value {
        let object = match length {
            Some(length) => self.call_runtime_at_safepoint(inst, RuntimeCall::NewArray, &[class, length]),
            None => self.call_runtime_at_safepoint(inst, RuntimeCall::NewInstance, &[class]),
        };
        self.leave_if_refused(inst, object);
        self.leave_if_invalidated(inst);
        object
    }

    fn leave_if_refused(&mut self, inst: Value, answer: clif::Value) {
        let (is_refused, exit) = (self.out.equals(answer, 0), self.exit(inst, Reason::Safepoint, None));
        self.out.leave_if(is_refused, exit);
    }

    /// Swaps an object's lock word between free and held once, or else counts a further hold up or down. If neither
    /// works, it runs `slow`.
    fn swap_lock_word(&mut self, object: Value, locks: bool, slow: impl FnOnce(&mut Self)) {
        let object = self.get(object);
        let word = self.out.pointer(object);
        let word = self.out.ins().iadd_imm_u(word, i64::from(LOCK_OFFSET));
        let (free, held) = (self.out.int(0), self.out.load_context(I32, context!(lock_word)));
        let (expected, new) = if locks { (free, held) } else { (held, free) };
        let [further, runtime] = [(); 2].map(|()| self.out.cold_block());
        let join = self.join();
        // A swap that fails costs as much as one that works, so the word is read first.
        let found = self.out.ins().load(I32, TRUSTED, word, 0);
        let is_other = self.out.ins().icmp(IntCC::NotEqual, found, expected);
        self.out.leave_if(is_other, further);
        self.swap_or_leave(word, expected, new, runtime);
        self.jump_to_join(&join, &[]);

        self.out.switch_to(further);
        if self.graph.host.counts_holds() {
            let counted = self.out.ins().iadd_imm_s(found, i64::from(ONE_HOLD) * if locks { 1 } else { -1 });
            // Both words are this thread's if they differ from `held` in the count alone.
            let [before, after] = [found, counted].map(|word| self.out.ins().bxor(word, held));
            let either = self.out.ins().bor(before, after);
            let is_foreign = self.out.ins().band_imm_u(either, i64::from(!FURTHER_HOLDS));
            self.out.leave_if(is_foreign, runtime);
            self.swap_or_leave(word, found, counted, runtime);
            self.jump_to_join(&join, &[]);
        } else {
            self.out.jump(runtime, &[]);
        }
        self.out.switch_to(runtime);
        slow(self);
        self.jump_to_join(&join, &[]);
        self.continue_at(join, 0);
    }

    fn swap_or_leave(&mut self, word: clif::Value, expected: clif::Value, new: clif::Value, failed: clif::Block) {
        let found = self.out.ins().atomic_cas(TRUSTED, word, expected, new);
        let has_failed = self.out.ins().icmp(IntCC::NotEqual, found, expected);
        self.out.leave_if(has_failed, failed);
    }

    pub fn lock(&mut self, inst: Value) {
        let object = self.graph[inst].args[0];
        self.swap_lock_word(object, true, |lowering| {
            let operand = lowering.get(object);
            let is_held = lowering.call_runtime_at_safepoint(inst, RuntimeCall::Lock, &[operand]);
            lowering.leave_if_refused(inst, is_held);
            if let Some(is_invalid) = lowering.invalidation() {
                // The interpreter will run the `monitor-enter` again, so the lock is released first.
                let (operand, undo) = (lowering.get(object), lowering.out.cold_block());
                let exit = lowering.exit(inst, Reason::Safepoint, None);
                lowering.out.leave_if(is_invalid, undo);
                let next = lowering.out.current();
                lowering.out.switch_to(undo);
                lowering.call_runtime(RuntimeCall::Unlock, &[operand]);
                lowering.out.jump(exit, &[]);
                lowering.out.switch_to(next);
            }
        });
    }

    pub fn unlock(&mut self, inst: Value) {
        let object = self.graph[inst].args[0];
        self.swap_lock_word(object, false, |lowering| {
            let operand = lowering.get(object);
            let (_, was_held) = lowering.call_runtime(RuntimeCall::Unlock, &[operand]);
            if lowering.graph[inst].state.is_some() {
                lowering.leave_if_refused(inst, was_held);
            }
        });
    }
}
