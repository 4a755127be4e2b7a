//! Calls to methods and to the runtime, and what is tested when they return.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};

use super::convention::{machine_type, method_signature, overflow_slots, runtime_signature, signature};
use super::emitter::{TRUSTED, context};
use super::lower::Lowering;
use super::{CallTarget, Symbol};
use crate::contract::Reason;
use crate::contract::abi::{ClassRecord, FailedCheck, INITIALIZED, MethodRecord, RuntimeCall, TERMINATION};
use crate::contract::host::{Callee, ClassId, Dispatch};
use crate::ir::{Kind, OnThrow, Op, Value};

impl Lowering<'_> {
    /// Calls the runtime through its stub, and gives the call instruction and the result. It is not marked as a
    /// safepoint.
    pub fn call_runtime(&mut self, request: RuntimeCall, operands: &[clif::Value]) -> (clif::Inst, clif::Value) {
        let number = self.out.int(request as u32);
        self.out.store_context(number, context!(overflow_args));
        for (&operand, slot) in operands.iter().zip(1..) {
            let operand = self.out.widen(operand);
            self.out.store_context(operand, context!(overflow_args) + 8 * slot);
        }
        let stub = self.out.load_context(I64, context!(runtime_stub));
        let (call, _) = self.out.call(runtime_signature(), stub, &[]);
        self.out.name_call(call, CallTarget::Runtime(request));
        (call, self.out.load_context(I64, context!(result)))
    }

    pub fn call_runtime_at_safepoint(
        &mut self,
        inst: Value,
        request: RuntimeCall,
        operands: &[clif::Value],
    ) -> clif::Value {
        self.safepoint(inst, |lowering| lowering.call_runtime(request, operands))
    }

    /// Calls a C function that cannot collect or throw.
    pub fn call_leaf(
        &mut self,
        function: usize,
        args: &[clif::Value],
        result: Option<clif::Type>,
    ) -> Option<clif::Value> {
        let params: Vec<_> = args.iter().map(|&arg| self.out.type_of(arg)).collect();
        let stand_in = self.out.symbols.as_mut().map(|symbols| symbols.stand_in(Symbol::Function(function)));
        let target = self.out.word(stand_in.unwrap_or(function as u64) as i64);
        self.out.call(signature(self.isa.default_call_conv(), &params, result.as_slice()), target, args).1
    }

    /// Loads the flag that is set when this code is invalidated; `None` if its frames never need to leave for that.
    pub fn invalidation(&mut self) -> Option<clif::Value> {
        self.graph.can_be_invalidated.then(|| {
            let flag = self.out.address(Symbol::InvalidationFlag, self.graph.host.invalidation_flag());
            let flag = self.out.word(flag);
            self.out.load(I32, flag, 0)
        })
    }

    /// After a safepoint that did nothing observable: starts the instruction again in the interpreter if
    /// the code has been invalidated.
    pub fn leave_if_invalidated(&mut self, inst: Value) {
        if let Some(is_invalid) = self.invalidation() {
            let exit = self.exit(inst, Reason::Safepoint, None);
            self.out.leave_if(is_invalid, exit);
        }
    }

    /// A block that takes the pending exception of `inst` where it belongs.
    fn exception_path(&mut self, inst: Value) -> clif::Block {
        match self.graph[inst].on_throw {
            OnThrow::Unwind => self.unwind_block(),
            OnThrow::Deopt => self.exit(inst, Reason::CallReturn, None),
            OnThrow::Catch => {
                let (current, path, unwind) = (self.out.current(), self.out.cold_block(), self.unwind_block());
                self.out.switch_to(path);
                let exception = self.out.load_context(I32, context!(exception));
                let must_stop = self.out.equals(exception, TERMINATION);
                self.out.leave_if(must_stop, unwind);
                self.leave_if_invalidated(inst);
                self.start_with_current_references(self.graph[self.block].end.targets[1], self.out.current());
                self.out.switch_to(current);
                path
            }
        }
    }

    /// After a call: tests for a pending exception and for invalidation, with one branch on the hot path.
    fn check_status(&mut self, inst: Value, thrown: clif::Block, returned: Option<Option<clif::Value>>) {
        let exception = self.out.load_context(I32, context!(exception));
        let Some(is_invalid) = self.invalidation() else {
            return self.out.leave_if(exception, thrown);
        };
        let (exit, sorting) = (self.exit(inst, Reason::CallReturn, returned), self.out.cold_block());
        let status = self.out.ins().bor(exception, is_invalid);
        self.out.leave_if(status, sorting);
        let next = self.out.current();
        self.out.switch_to(sorting);
        let exception = self.out.load_context(I32, context!(exception));
        self.out.branch(exception, thrown, exit, false);
        self.out.switch_to(next);
        self.stress(exit);
    }

    /// Stores the references that outlive a call, and builds the path that its exception takes. Gives both.
    fn prepare_call(&mut self, inst: Value) -> (Vec<Value>, clif::Block) {
        let mut survivors = self.references.values();
        let state = self.graph[inst].state.as_deref();
        survivors.retain(|value| {
            !self.dying.contains(value) || state.is_some_and(|state| state.values().any(|kept| kept == *value))
        });
        survivors.iter().for_each(|&value| self.store_reference(value));
        let before = self.references.clone();
        self.references.retain(|value| survivors.binary_search(&value).is_ok());
        self.references.invalidate_registers();
        let thrown = self.exception_path(inst);
        self.references = before;
        (survivors, thrown)
    }

    pub fn call(&mut self, call: Value, callee: Callee) {
        let (graph, (survivors, thrown)) = (self.graph, self.prepare_call(call));
        let method = self.find_target(call, callee, thrown);
        let kinds: Vec<_> = graph[call].args.iter().map(|&arg| graph.kind(arg)).collect();
        let mut args = vec![method];
        for (&arg, slot) in graph[call].args.iter().zip(overflow_slots(&kinds)) {
            let machine = self.get(arg);
            match slot {
                None => args.push(machine),
                Some(slot) => self.out.store_context(machine, context!(overflow_args) + 8 * slot),
            }
        }
        self.references.retain(|value| survivors.binary_search(&value).is_ok());
        let result = self.safepoint(call, |lowering| {
            let entry = lowering.out.load(I64, method, offset_of!(MethodRecord, entry));
            let (inst, result) =
                lowering.out.call(method_signature(lowering.isa, &kinds, graph.kind(call)), entry, &args);
            lowering.out.name_call(inst, CallTarget::Method(callee));
            (inst, result)
        });
        self.check_status(call, thrown, Some(result));
        if let Some(result) = result {
            self.define(call, result);
        }
    }

    /// The address of the record of the method that runs.
    fn find_target(&mut self, call: Value, callee: Callee, thrown: clif::Block) -> clif::Value {
        let record = self.out.method(callee.method);
        let (slot, is_interface) = match callee.dispatch {
            Dispatch::Direct => return self.out.word(record),
            Dispatch::Virtual(slot) => (slot as usize, false),
            Dispatch::Interface(slot) => (slot as usize, true),
        };
        let class = self.class_of(self.graph[call].args[0]);
        if !is_interface {
            return self.out.load_address(class, size_of::<ClassRecord>() + 4 * slot);
        }
        // A cache entry is `method << 32 | target`. After an xor with the expected method, the high half is 0 on a hit,
        // and what is left is the target.
        let entry = self.out.load(I64, class, offset_of!(ClassRecord, interface_cache) + 8 * slot);
        let target = self.out.ins().bxor_imm_s(entry, i64::from(record) << 32);
        let other_method = self.out.ins().ushr_imm_u(target, 32);
        let (missed, join) = (self.out.cold_block(), self.join());
        self.out.leave_if(other_method, missed);
        self.jump_to_join(&join, &[target]);
        self.out.switch_to(missed);
        let method = self.out.word(record);
        let found = self.call_runtime_at_safepoint(call, RuntimeCall::FindInterfaceTarget, &[class, method]);
        let exception = self.out.load_context(I32, context!(exception));
        self.out.leave_if(exception, thrown);
        self.jump_to_join(&join, &[found]);
        self.continue_at(join, 1)[0]
    }

    pub fn throw_failed_check(&mut self, inst: Value, check: FailedCheck) {
        let mut operands = vec![self.out.int(check as u32)];
        operands.extend(self.graph[inst].args.iter().map(|&arg| self.get(arg)));
        self.throw_from_runtime(inst, RuntimeCall::ThrowFailedCheck, &operands);
    }

    pub fn throw_unresolved(&mut self, inst: Value) {
        let position = self.graph.position(self.graph[inst].pos);
        let method = self.out.method(position.method);
        let operands = [self.out.int(method), self.out.int(position.pc)];
        self.throw_from_runtime(inst, RuntimeCall::ThrowUnresolved, &operands);
    }

    fn throw_from_runtime(&mut self, inst: Value, request: RuntimeCall, operands: &[clif::Value]) {
        let (graph, (survivors, thrown)) = (self.graph, self.prepare_call(inst));
        self.references.retain(|value| survivors.binary_search(&value).is_ok());
        self.call_runtime_at_safepoint(inst, request, operands);
        let exception = self.out.load_context(I32, context!(exception));
        self.out.leave_if(exception, thrown);
        if graph.kind(inst) != Kind::Void {
            let result = self.out.load_context(machine_type(graph.kind(inst)), context!(result));
            self.define(inst, result);
        }
    }

    /// Runs `slow` out of line if the test holds, and rejoins.
    pub fn slow_path_if(&mut self, test: clif::Value, slow: impl FnOnce(&mut Self)) {
        let (path, join) = (self.out.cold_block(), self.join());
        self.out.leave_if(test, path);
        self.jump_to_join(&join, &[]);
        self.out.switch_to(path);
        slow(self);
        self.jump_to_join(&join, &[]);
        self.continue_at(join, 0);
    }

    pub fn initialize_class(&mut self, inst: Value, class: ClassId) {
        let record = self.out.class(class);
        let state = self.out.fixed_pointer(record + offset_of!(ClassRecord, init_state) as u32);
        let state = self.out.ins().atomic_load(I32, TRUSTED, state);
        let is_pending = self.out.ins().icmp_imm_u(IntCC::NotEqual, state, i64::from(INITIALIZED));
        self.slow_path_if(is_pending, |lowering| {
            let class = lowering.out.word(record);
            lowering.call_runtime_at_safepoint(inst, RuntimeCall::InitializeClass, &[class]);
            let thrown = lowering.exception_path(inst);
            lowering.check_status(inst, thrown, None);
        });
    }

    pub fn poll(&mut self, inst: Value) {
        if self.options.stress_deopt && self.graph.can_be_invalidated {
            let exit = self.exit(inst, Reason::Safepoint, None);
            self.stress(exit);
        }
        let (request, is_asked) = if self.graph[inst].op == Op::Poll {
            (RuntimeCall::Poll, self.out.load_context(I32, context!(poll)))
        } else {
            let (stack, limit) =
                (self.out.ins().get_stack_pointer(I64), self.out.load_context(I64, context!(stack_limit)));
            (RuntimeCall::StackCheck, self.out.ins().icmp(IntCC::UnsignedLessThan, stack, limit))
        };
        self.slow_path_if(is_asked, |lowering| {
            lowering.call_runtime_at_safepoint(inst, request, &[]);
            let (exception, unwind) = (lowering.out.load_context(I32, context!(exception)), lowering.unwind_block());
            lowering.out.leave_if(exception, unwind);
            lowering.leave_if_invalidated(inst);
        });
    }
}
