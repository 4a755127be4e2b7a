//! Checks, throwing instructions, and the paths to their handlers.
//!
//! A check is a guard at first. If it fails, the interpreter runs the instruction again and throws. Once that has
//! happened at a site, or with `Checks::Throw`, the check is a branch to a real throw:
//!
//! ```text
//! v2 = guard-not null-check v1, v0        b0: if v1 then b2 else b1
//!                                         b1: v2 = narrow v0
//!                                         b2: fail null-pointer
//! ```
//!
//! If the method itself catches that exception and never looks at it, the branch goes straight to the handler.
//!
//! Likewise, the handlers of a call that has never thrown are left out, and an exception there deoptimizes.

use super::builder::Builder;
use crate::analysis::bytecode_blocks::live_handlers;
use crate::bytecode::{Insn, Pc, Type};
use crate::contract::abi::FailedCheck;
use crate::contract::host::{Constant, Failures};
use crate::contract::{Checks, Reason};
use crate::ir::{Block, FrameState, Graph, Kind, OnThrow, Op, Pos, Relation, Terminator, Transfer, Value};

/// Where an exception goes that the method being built does not catch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Uncaught {
    Unwind,
    /// A caller has handlers that were left out.
    Deopt,
    /// To this block of a caller, as its parameter.
    Handler(Block),
}

/// Ends `block`, whose last instruction can throw, with a normal and an exceptional edge. Returns the normal successor,
/// the landing pad, and the exception that the landing pad has caught.
pub fn append_landing_pad(graph: &mut Graph, block: Block, thrower: Value) -> (Block, Block, Value) {
    let (normal, landing, pos) = (graph.add_block(), graph.add_block(), graph[thrower].pos);
    graph[thrower].on_throw = OnThrow::Catch;
    graph[block].end = Terminator::new(Transfer::Try, &[], &[normal, landing], pos);
    let exception = graph.append(landing, Op::Catch, &[], pos);
    let state = graph[thrower].state.as_deref().expect("what can throw has a state").clone();
    append_throwing_checkpoint(graph, landing, state, exception, pos);
    (normal, landing, exception)
}

/// Turns a landing pad's `catch` into a phi, so that jumps can pass it their exceptions.
pub fn make_handler_a_merge(graph: &mut Graph, landing: Block) {
    let exception = graph[landing].insts.remove(0);
    graph[exception].op = Op::Phi;
    graph[landing].params.push(exception);
}

fn append_throwing_checkpoint(graph: &mut Graph, block: Block, state: FrameState, exception: Value, pos: Pos) {
    let checkpoint = graph.append(block, Op::Checkpoint, &[], pos);
    graph[checkpoint].state = Some(Box::new(FrameState { throwing: Some(exception), ..state }));
}

impl Builder<'_, '_> {
    /// Makes sure that `test` gives `expect`, and returns the name that `subject` has from then on.
    pub fn check(
        &mut self,
        test: Value,
        expect: bool,
        subject: Value,
        check: FailedCheck,
        operands: &[Value],
    ) -> Value {
        let is_call = matches!(self.body.code.insns[self.pc as usize], Insn::Invoke { .. } | Insn::Throw { .. });
        let failed = if is_call { Failures::CHECK } else { Failures::CHECK | Failures::THREW };
        let checked = if self.options.checks == Checks::Deopt && !self.failures().intersects(failed) {
            let reason = match check {
                FailedCheck::NullPointer => Reason::NullCheck,
                FailedCheck::Bounds | FailedCheck::NegativeSize => Reason::BoundsCheck,
                FailedCheck::DivisionByZero => Reason::ZeroCheck,
                FailedCheck::Cast | FailedCheck::ArrayStore => Reason::CastCheck,
            };
            self.emit(Op::Guard { expect, reason }, &[test, subject])
        } else {
            let (passed, failed) = (self.graph.add_block(), self.graph.add_block());
            let (targets, chance) =
                if expect { ([passed, failed], 1.0 - Terminator::RARE) } else { ([failed, passed], Terminator::RARE) };
            self.graph[self.block].end = Terminator::branch(test, targets, chance, self.pos);
            self.build_side_path(failed, |builder| match builder.blind_handler(check) {
                Some(handler) => builder.jump(handler),
                None => {
                    builder.emit_throwing(Op::Fail(check), operands);
                    builder.end(Transfer::Unreachable, &[], &[]);
                }
            });
            self.block = passed;
            self.emit(Op::Narrow, &[subject])
        };
        if let Some((_, proven)) =
            self.graph.implied_type(test, expect).filter(|_| self.graph.kind(subject) == Kind::Ref)
        {
            self.graph.sharpen(checked, proven);
        }
        checked
    }

    /// The handler in this method that catches the exception of a failed check, if it never reads that.
    fn blind_handler(&self, check: FailedCheck) -> Option<Pc> {
        // The runtime must see a failed cast: it may be the fault of a supertype that the runtime lacks.
        if check == FailedCheck::Cast {
            return None;
        }
        let (host, body) = (self.graph.host, self.body);
        let handlers = Some(live_handlers(&body.code, self.pc)).filter(|handlers| !handlers.is_empty())?;
        let thrown = host.find_class(&Type::new(check.exception()))?;
        let catches = |name| host.resolve_caught(body.id, name).is_some_and(|class| host.is_subtype(thrown, class));
        let handler = handlers.iter().find(|handler| handler.class.as_ref().is_none_or(catches))?;
        (!self.options.debuggable && !self.reads_exception(handler.target)).then_some(handler.target)
    }

    /// Whether the code at `pc` takes the exception that was caught, and has a use for it.
    pub fn reads_exception(&self, pc: Pc) -> bool {
        let Insn::MoveException { dst } = self.body.code.insns[pc as usize] else { return false };
        self.options.debuggable || self.body.live.is_live(pc + 1, dst.into())
    }

    pub fn is_null(&mut self, reference: Value) -> Value {
        let null = self.graph.constant(Constant::Null);
        self.emit(Op::Test(Relation::Equal), &[reference, null])
    }

    pub fn check_null(&mut self, reference: Value) -> Value {
        if self.graph[reference].ty.is_non_null() {
            return reference;
        }
        let is_null = self.is_null(reference);
        self.check(is_null, false, reference, FailedCheck::NullPointer, &[])
    }

    pub fn check_bounds(&mut self, array: Value, index: Value) -> Value {
        let length = self.emit(Op::Length, &[array]);
        let is_inside = self.emit(Op::Test(Relation::Below), &[index, length]);
        self.check(is_inside, true, index, FailedCheck::Bounds, &[index, length])
    }

    pub fn emit_throwing(&mut self, op: Op, args: &[Value]) -> Value {
        let state = if matches!(op, Op::Call(_)) { self.state_in_call() } else { self.state_before(self.pc) };
        let thrower = self.emit(op, args);
        self.graph[thrower].state = Some(state);
        let has_handlers = !live_handlers(&self.body.code, self.pc).is_empty();
        let is_profiled = self.body.profile.invocations > 0 && !matches!(op, Op::Fail(_) | Op::Unresolved(_));
        let never_threw = is_profiled && !self.failures().contains(Failures::THREW);
        self.graph[thrower].on_throw = match (self.outer(), has_handlers) {
            (Uncaught::Unwind, false) => OnThrow::Unwind,
            (Uncaught::Deopt, false) => OnThrow::Deopt,
            _ if never_threw => OnThrow::Deopt,
            _ => {
                let (normal, landing, exception) = append_landing_pad(self.graph, self.block, thrower);
                self.build_side_path(landing, |builder| builder.throw(exception));
                self.block = normal;
                OnThrow::Catch
            }
        };
        thrower
    }

    fn outer(&self) -> Uncaught {
        self.caller.as_ref().map_or(Uncaught::Unwind, |caller| caller.outer)
    }

    /// Ends the current block by taking an exception, which is not null, to its handler.
    pub fn throw(&mut self, exception: Value) {
        let body = self.body;
        self.set_result(Some(exception));
        for handler in live_handlers(&body.code, self.pc) {
            let Some(name) = &handler.class else {
                return self.jump(handler.target);
            };
            let Some(class) = self.graph.host.resolve_caught(body.id, name) else { continue };
            let is_caught = self.emit(Op::InstanceOf(class), &[exception]);
            let (caught, missed) = (self.graph.add_block(), self.graph.add_block());
            self.graph[self.block].end = Terminator::branch(is_caught, [caught, missed], 0.75, self.pos);
            self.build_side_path(caught, |builder| builder.jump(handler.target));
            self.block = missed;
        }
        match self.caller.as_ref().map(|caller| (caller, caller.outer)) {
            None | Some((_, Uncaught::Unwind)) => self.end(Transfer::Throw, &[exception], &[]),
            Some((_, Uncaught::Handler(handler))) => self.end(Transfer::Jump, &[exception], &[handler]),
            Some((caller, Uncaught::Deopt)) => {
                append_throwing_checkpoint(self.graph, self.block, caller.state.clone(), exception, caller.pos);
                let own = std::mem::replace(&mut self.pos, caller.pos);
                self.deoptimize(Reason::CallReturn);
                self.pos = own;
            }
        }
    }
}
