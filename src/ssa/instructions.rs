//! The IR for each DEX instruction.

use std::ops::ControlFlow;

use super::builder::Builder;
use super::intrinsics::is_arithmetic;
use crate::bytecode::{
    BinaryOp, Condition, FieldRef, Insn, InvokeKind, MethodRef, Numeric, Operand, Pc, Reg, Type, UnaryOp,
};
use crate::contract::Reason;
use crate::contract::abi::FailedCheck;
use crate::contract::host::{ClassId, ClassKind, Constant, Dispatch, ObjectId};
use crate::ir::{Arith, Kind, KnownMethod, Location, Math, Op, Relation, Terminator, Transfer, Value};

impl Builder<'_, '_> {
    /// Builds one instruction. Gives `Break` if it has ended the block.
    pub fn translate(&mut self, insn: &Insn) -> ControlFlow<()> {
        match *insn {
            Insn::ReturnVoid => self.emit_return(None),
            Insn::Return { src, .. } => {
                let result = self.read(src, Kind::of(&self.body.info.reference.proto.result));
                self.emit_return(Some(result));
            }
            Insn::Throw { exception } => {
                let exception = self.object(exception);
                self.throw(exception);
            }
            Insn::Goto { target } => self.jump(target),
            Insn::Switch { key, ref table } => {
                let key = self.read(key, Kind::Int);
                self.switch(key, table);
            }
            Insn::If { condition, left, right, target } => self.compare_and_branch(condition, left, right, target),
            _ => {
                let value = self.evaluate(insn).unwrap_or_else(|| self.unresolved(insn));
                match insn.destination() {
                    Some(dst) => self.write(dst, value),
                    None => self.set_result(Some(value)),
                }
                return ControlFlow::Continue(());
            }
        }
        ControlFlow::Break(())
    }

    /// The value of an instruction that falls through; `None`, with nothing built, if it does not link.
    fn evaluate(&mut self, insn: &Insn) -> Option<Value> {
        let host = self.graph.host;
        Some(match *insn {
            Insn::Nop => self.graph.int(0),
            Insn::Move { src, .. } => self.peek(src),
            Insn::MoveException { .. } if !self.reads_exception(self.pc) => self.graph.constant(Constant::Null),
            Insn::MoveResult { .. } | Insn::MoveException { .. } => self.result()?,
            Insn::Const { bits, .. } => self.graph.int(bits),
            Insn::ConstWide { bits, .. } => self.graph.constant(Constant::Long(bits)),
            Insn::ConstString { ref text, .. } => self.object_constant(host.string(text)),
            Insn::ConstClass { ref class, .. } => {
                if class.is_reference() && !host.resolves_literal(self.body.id, class) {
                    return None;
                }
                self.object_constant(host.mirror_for(self.body.info.holder, class))
            }
            Insn::MonitorEnter { object } => self.apply_to_object(Op::Lock, object),
            Insn::MonitorExit { object } => self.apply_to_object(Op::Unlock, object),
            Insn::ArrayLength { array, .. } => self.apply_to_object(Op::Length, array),
            Insn::CheckCast { object, ref class } => self.cast(object, class),
            Insn::InstanceOf { object, ref class, .. } => {
                let object = self.read(object, Kind::Ref);
                match self.resolve(class) {
                    Some(class) => self.emit(Op::InstanceOf(class), &[object]),
                    None => self.unresolved_unless_null(object),
                }
            }
            Insn::NewInstance { ref class, .. } => {
                let is_instantiable = |&class: &ClassId| {
                    let info = host.class(class);
                    info.kind == ClassKind::Instance && !info.is_abstract
                };
                let class = self.resolve(class).filter(is_instantiable)?;
                self.initialize(class);
                self.emit(Op::New(class), &[])
            }
            Insn::NewArray { length, ref class, .. } => self.new_array(class, length)?,
            Insn::FilledNewArray { ref class, ref args } => self.filled_array(class, args)?,
            Insn::FillArrayData { array, ref data } => self.fill_array(array, data),
            Insn::Compare { kind, left, right, .. } => {
                let operands = kind.operand_type().into();
                let args = [self.read(left, operands), self.read(right, operands)];
                self.emit(Op::Compare(kind), &args)
            }
            Insn::ArrayGet { storage, array, index, .. } => {
                let cell = self.element(array, index);
                self.emit(Op::Load(Location::Element(storage)), &cell)
            }
            Insn::ArrayPut { storage, src, array, index } => {
                let ([array, index], value) = (self.element(array, index), self.read(src, storage.into()));
                self.store_element(storage, array, index, value)
            }
            Insn::FieldGet { object, ref field, .. } => {
                let (location, object) = self.field(object, field, false)?;
                self.emit(Op::Load(location), object.as_slice())
            }
            Insn::FieldPut { src, object, ref field, .. } => {
                let (location, object) = self.field(object, field, true)?;
                let args: Vec<_> = object.into_iter().chain([self.read(src, Kind::of(&field.ty))]).collect();
                self.emit(Op::Store(location), &args)
            }
            Insn::Invoke { kind, ref method, ref args } => self.invoke(kind, method, args)?,
            Insn::Unary { op, src, .. } => self.unary(op, src),
            Insn::Binary { op, ty, left, right, .. } => self.binary(op, ty, left, right),
            // Lowering has turned all that are well formed into plain calls.
            Insn::InvokePolymorphic { .. }
            | Insn::InvokeCustom { .. }
            | Insn::ConstMethodHandle { .. }
            | Insn::ConstMethodType { .. } => return None,
            Insn::ReturnVoid
            | Insn::Return { .. }
            | Insn::Throw { .. }
            | Insn::Goto { .. }
            | Insn::Switch { .. }
            | Insn::If { .. } => unreachable!("`translate` takes what ends a block"),
        })
    }

    pub fn resolve(&self, class: &Type) -> Option<ClassId> {
        self.graph.host.resolve_class(self.body.id, class)
    }

    fn unresolved(&mut self, insn: &Insn) -> Value {
        let kind = match insn {
            Insn::FieldGet { field, .. } => Kind::of(&field.ty),
            Insn::Invoke { method, .. } => Kind::of(&method.proto.result),
            Insn::InvokePolymorphic { proto, .. } => Kind::of(&proto.result),
            Insn::InvokeCustom { site, .. } => Kind::of(&site.proto.result),
            Insn::FieldPut { .. } => Kind::Void,
            _ => Kind::Ref,
        };
        if self.leave_to_link() {
            return self.graph.constant(kind.zero());
        }
        let mut args = Vec::new();
        insn.for_each_source(|reg| args.extend(self.registers[usize::from(reg)]));
        self.emit_throwing(Op::Unresolved(kind), &args)
    }

    /// Deoptimizes, if only the interpreter can tell whether this instruction links.
    fn leave_to_link(&mut self) -> bool {
        let may_link = self.graph.host.may_link_later(self.body.id, self.pc);
        if may_link {
            let never = self.graph.int(0);
            self.emit(Op::Guard { expect: true, reason: Reason::Unlinked }, &[never]);
        }
        may_link
    }

    /// A test against a missing class: 0 for null, which needs no class, and else a linkage error.
    fn unresolved_unless_null(&mut self, object: Value) -> Value {
        let is_null = self.is_null(object);
        let (passed, failed) = (self.graph.add_block(), self.graph.add_block());
        self.graph[self.block].end = Terminator::branch(is_null, [passed, failed], 0.5, self.pos);
        self.build_side_path(failed, |builder| {
            if !builder.leave_to_link() {
                builder.emit_throwing(Op::Unresolved(Kind::Void), &[object]);
            }
            builder.end(Transfer::Unreachable, &[], &[]);
        });
        self.block = passed;
        self.graph.int(0)
    }

    /// With no memory for the constant, the interpreter tries again and throws.
    fn object_constant(&mut self, object: Option<ObjectId>) -> Value {
        if object.is_none() {
            let never = self.graph.int(0);
            self.emit(Op::Guard { expect: true, reason: Reason::Safepoint }, &[never]);
        }
        self.graph.constant(object.map_or(Constant::Null, Constant::Object))
    }

    pub fn object(&mut self, reg: Reg) -> Value {
        let reference = self.read(reg, Kind::Ref);
        self.check_null(reference)
    }

    fn apply_to_object(&mut self, op: Op, reg: Reg) -> Value {
        let object = self.object(reg);
        self.emit(op, &[object])
    }

    fn cast(&mut self, reg: Reg, name: &Type) -> Value {
        let object = self.read(reg, Kind::Ref);
        let Some(class) = self.resolve(name) else {
            return self.unresolved_unless_null(object);
        };
        let (fits, class) = (self.emit(Op::CanCast(class), &[object]), self.graph.int(class.0 as i32));
        let cast = self.check(fits, true, object, FailedCheck::Cast, &[object, class]);
        // If the register holds a constant 0, it keeps that: later code may still use it as an int.
        if self.registers[usize::from(reg)] == Some(object) {
            self.write(reg, cast);
        }
        cast
    }

    fn initialize(&mut self, class: ClassId) {
        // Whoever ran a static method or allocated an object has waited for that class's initialization. A subclass
        // can be initialized while its superclass is not yet, so only the constructor of a final class knows as much.
        let info = &self.body.info;
        let is_allocated = info.reference.is_constructor() && self.graph.host.class(class).is_final;
        let is_own = class == info.holder && (info.is_static || is_allocated);
        if !is_own && !self.graph.host.is_initialized(class) {
            self.emit_throwing(Op::InitClass(class), &[]);
            self.checkpoint(self.pc);
        }
    }

    fn field(&mut self, object: Option<Reg>, field: &FieldRef, is_write: bool) -> Option<(Location, Option<Value>)> {
        let info = self.graph.host.resolve_field(self.body.id, field, object.is_none(), is_write)?;
        let field = self.graph.field_id(&info);
        Some(match object {
            Some(object) => (Location::Field(field), Some(self.object(object))),
            None => {
                self.initialize(info.holder);
                (Location::Static(field), None)
            }
        })
    }

    fn invoke(&mut self, kind: InvokeKind, method: &MethodRef, regs: &[Reg]) -> Option<Value> {
        let host = self.graph.host;
        let callee = host.resolve_call(self.body.id, kind, method)?;
        let target = host.method(callee.method);
        let mut args = Vec::new();
        if !target.is_static {
            args.push(self.object(regs[0]));
        } else if !target.intrinsic.is_some_and(is_arithmetic) {
            self.initialize(target.holder);
        }
        let mut next = args.len();
        for param in method.proto.params.iter() {
            args.push(self.read(regs[next], Kind::of(param)));
            next += param.register_count();
        }
        let intrinsic = target.intrinsic.filter(|_| callee.dispatch == Dispatch::Direct);
        let expanded = match intrinsic {
            _ if method.class.is_array() && KnownMethod::of(method) == Some(KnownMethod::Clone) => {
                self.array_clone(args[0])
            }
            Some(intrinsic) => self.intrinsic(intrinsic, &args),
            None => None,
        };
        Some(expanded.unwrap_or_else(|| self.emit_throwing(Op::Call(callee), &args)))
    }

    fn compare_and_branch(&mut self, condition: Condition, left: Reg, right: Option<Reg>, target: Pc) {
        let holds_reference =
            |reg: Reg| self.registers[usize::from(reg)].is_some_and(|value| self.graph.kind(value) == Kind::Ref);
        let kind = if holds_reference(left) || right.is_some_and(holds_reference) { Kind::Ref } else { Kind::Int };
        let a = self.read(left, kind);
        let b = match right {
            Some(right) => self.read(right, kind),
            None => self.graph.constant(kind.zero()),
        };
        let (relation, args, jumps_if) = match condition {
            Condition::Eq => (Relation::Equal, [a, b], true),
            Condition::Ne => (Relation::Equal, [a, b], false),
            Condition::Lt => (Relation::Less, [a, b], true),
            Condition::Ge => (Relation::Less, [a, b], false),
            Condition::Gt => (Relation::Less, [b, a], true),
            Condition::Le => (Relation::Less, [b, a], false),
        };
        let test = self.emit(Op::Test(relation), &args);
        self.branch(test, jumps_if, target);
    }

    fn unary(&mut self, op: UnaryOp, src: Reg) -> Value {
        let (math, from) = match op {
            UnaryOp::Neg(ty) => (Math::Neg, ty),
            UnaryOp::Convert(from, to) => (Math::Convert(to.into()), from),
            UnaryOp::Truncate(storage) => (Math::Truncate(storage), Numeric::Int),
            UnaryOp::Not(ty) => {
                let ones = if ty == Numeric::Long { Constant::Long(-1) } else { Constant::Int(-1) };
                let args = [self.read(src, ty.into()), self.graph.constant(ones)];
                return self.emit(Op::Arith(Arith::Xor), &args);
            }
        };
        let operand = self.read(src, from.into());
        self.emit(Op::Math(math), &[operand])
    }

    fn binary(&mut self, op: BinaryOp, ty: Numeric, left: Reg, right: Operand) -> Value {
        let kind = Kind::from(ty);
        let a = self.read(left, kind);
        let mut b = match right {
            Operand::Reg(right) => self.read(right, op.right_type(ty).into()),
            Operand::Literal(literal) => self.graph.int(literal.into()),
        };
        let divides = matches!(op, BinaryOp::Div | BinaryOp::Rem) && !kind.is_float();
        if divides && self.graph.as_integer(b).is_none_or(|divisor| divisor == 0) {
            let zero = self.graph.constant(kind.zero());
            let is_zero = self.emit(Op::Test(Relation::Equal), &[b, zero]);
            b = self.check(is_zero, false, b, FailedCheck::DivisionByZero, &[]);
        }
        let arith = match op {
            BinaryOp::ReverseSub => return self.emit(Op::Arith(Arith::Sub), &[b, a]),
            BinaryOp::Add => Arith::Add,
            BinaryOp::Sub => Arith::Sub,
            BinaryOp::Mul => Arith::Mul,
            BinaryOp::Div => Arith::Div,
            BinaryOp::Rem => Arith::Rem,
            BinaryOp::And => Arith::And,
            BinaryOp::Or => Arith::Or,
            BinaryOp::Xor => Arith::Xor,
            BinaryOp::Shl => Arith::Shl,
            BinaryOp::Shr => Arith::Shr,
            BinaryOp::Ushr => Arith::Ushr,
        };
        self.emit(Op::Arith(arith), &[a, b])
    }
}
