//! The DEX instructions that each JVM instruction becomes.

use std::sync::Arc;

use smallvec::SmallVec;

use super::decode::Op;
use super::fault::{Fault, Result};
use super::frame::{Entry, Fact, Location, slots};
use super::translate::Translator;
use crate::model::Width::{Reference, Single};
use crate::model::var_handle::Access;
use crate::model::well_known::{METHOD_HANDLE, OBJECT, OBJECT_ARRAY, VAR_HANDLE};
use crate::model::{
    BinaryOp, EncodedValue, FieldRef, Insn, InvokeKind, MethodRef, Numeric, Operand, Pc, Proto, Reg, Storage,
    SwitchTable, Type, UnaryOp, Width,
};

fn storage_of(field: &FieldRef) -> Storage {
    field.ty.storage().unwrap_or(Storage::Int)
}

fn literal(entry: Entry) -> Option<i16> {
    match entry.location {
        Location::Constant(bits) => i16::try_from(bits).ok(),
        Location::Register(_) => None,
    }
}

/// The declaration of a signature-polymorphic method, if `method` is one.
fn polymorphic_declaration(method: &MethodRef) -> Option<MethodRef> {
    let name = &*method.name;
    let result = match method.class.descriptor() {
        METHOD_HANDLE if matches!(name, "invoke" | "invokeExact") => OBJECT,
        VAR_HANDLE => Access::of_method(name)?.declared_result(),
        _ => return None,
    };
    let proto = Proto { params: [Type::new(OBJECT_ARRAY)].into(), result: Type::new(result) };
    Some(MethodRef { proto, ..method.clone() })
}

impl Translator<'_> {
    pub(super) fn translate(&mut self, op: &Op) -> Result<()> {
        let insn = match *op {
            Op::Nop => return Ok(()),
            Op::Const(width, bits) => {
                return self.push(width, Fact::of_constant(width, bits), Some(Location::Constant(bits))).map(drop);
            }
            Op::Load(width, slot) => {
                let location = Location::Register(self.body.registers.local(slot, width)?);
                return self.push(width, self.frame.locals[usize::from(slot)], Some(location)).map(drop);
            }
            Op::Store(width, slot) => {
                let value = self.frame.pop(width)?;
                let dst = self.overwrite(slot, width, value.fact)?;
                self.copy(value, dst);
                return Ok(());
            }
            Op::Pop(count) => return self.frame.top_slots(count).map(|first| self.frame.stack.truncate(first)),
            Op::Dup { slots, under } => return self.duplicate(slots, under),
            Op::Swap => return self.duplicate(1, 1).and_then(|()| self.translate(&Op::Pop(1))),
            Op::IfZero(condition, width, target) => {
                let left = self.pop(width)?;
                return self.jump(Insn::If { condition, left, right: None, target: target as Pc });
            }
            Op::IfPair(condition, width, target) => {
                let right = self.frame.pop(width)?;
                let left = self.pop(width)?;
                let right = (literal(right) != Some(0)).then(|| self.register(right));
                return self.jump(Insn::If { condition, left, right, target: target as Pc });
            }
            Op::Goto(target) => return self.go_to(target),
            Op::Jsr(_) | Op::Ret(_) => unreachable!("subroutines have been inlined"),
            Op::Switch { ref cases, default } => {
                let key = self.pop(Single)?;
                let cases = cases.iter().map(|&(key, target)| (key, target as Pc)).collect();
                self.jump(Insn::Switch { key, table: Arc::new(SwitchTable { cases }) })?;
                return self.go_to(default);
            }
            Op::Invoke(kind, ref method) => return self.invoke(kind, method),
            Op::InvokeDynamic(ref site) => {
                return self.call(&site.proto, false, |args| Insn::InvokeCustom { site: site.clone(), args });
            }
            Op::NewArray(ref class, 1) => return self.new_array(class),
            Op::NewArray(ref class, dimensions) => return self.new_nested_array(class, dimensions),
            Op::ConstObject(ref value) => self.constant(value)?,
            Op::Increment(slot, step) => {
                let dst = self.overwrite(slot, Single, Fact::Unknown)?;
                Insn::Binary { op: BinaryOp::Add, ty: Numeric::Int, dst, left: dst, right: Operand::Literal(step) }
            }
            Op::ArrayLoad(storage) => {
                let index = self.pop(Single)?;
                let (array, fact, storage) = self.pop_array(storage)?;
                let fact = if storage == Storage::Reference { fact.element() } else { Fact::of_storage(storage) };
                Insn::ArrayGet { storage, dst: self.result(storage.width(), fact)?, array, index }
            }
            Op::ArrayStore(storage) => {
                let value = self.frame.pop(storage.width())?;
                let index = self.pop(Single)?;
                let (array, _, storage) = self.pop_array(storage)?;
                Insn::ArrayPut { storage, src: self.stored(value, storage), array, index }
            }
            Op::Binary(op, ty) => self.binary(op, ty)?,
            Op::Unary(op) => {
                let (from, to) = op.types();
                let fact = if let UnaryOp::Truncate(storage) = op { Fact::of_storage(storage) } else { Fact::Unknown };
                let src = self.pop(from.width())?;
                Insn::Unary { op, dst: self.result(to.width(), fact)?, src }
            }
            Op::Compare(kind) => {
                let width = kind.operand_type().width();
                let (right, left) = (self.pop(width)?, self.pop(width)?);
                Insn::Compare { kind, dst: self.result(Single, Fact::Unknown)?, left, right }
            }
            Op::Return(width) => self.leave(width)?,
            Op::GetField { ref field, is_static } => {
                let storage = storage_of(field);
                let object = (!is_static).then(|| self.pop(Reference)).transpose()?;
                let dst = self.result(storage.width(), Fact::of_type(&field.ty))?;
                Insn::FieldGet { storage, dst, object, field: field.clone() }
            }
            Op::PutField { ref field, is_static } => {
                let storage = storage_of(field);
                let value = self.frame.pop(storage.width())?;
                let object = (!is_static).then(|| self.pop(Reference)).transpose()?;
                Insn::FieldPut { storage, src: self.stored(value, storage), object, field: field.clone() }
            }
            Op::New(ref class) => {
                Insn::NewInstance { dst: self.result(Reference, Fact::Unknown)?, class: class.clone() }
            }
            Op::ArrayLength => {
                let array = self.pop(Reference)?;
                Insn::ArrayLength { dst: self.result(Single, Fact::Unknown)?, array }
            }
            Op::Throw => Insn::Throw { exception: self.pop(Reference)? },
            Op::CheckCast(ref class) => {
                // DEX's cast changes the type of its register, so a local must not be cast in place.
                let value = self.frame.pop(Reference)?;
                let object = self.push(Reference, Fact::of_type(class), None)?;
                Insn::CheckCast { object: self.copy(value, object), class: class.clone() }
            }
            Op::InstanceOf(ref class) => {
                let object = self.pop(Reference)?;
                let dst = self.result(Single, Fact::of_storage(Storage::Boolean))?;
                Insn::InstanceOf { dst, object, class: class.clone() }
            }
            Op::MonitorEnter => Insn::MonitorEnter { object: self.pop(Reference)? },
            Op::MonitorExit => Insn::MonitorExit { object: self.pop(Reference)? },
        };
        self.emit(insn);
        Ok(())
    }

    fn constant(&mut self, value: &EncodedValue) -> Result<Insn> {
        let dst = self.result(Reference, Fact::Unknown)?;
        Ok(match value.clone() {
            EncodedValue::String(text) => Insn::ConstString { dst, text },
            EncodedValue::Type(class) => Insn::ConstClass { dst, class },
            EncodedValue::MethodType(proto) => Insn::ConstMethodType { dst, proto: Arc::new(proto) },
            EncodedValue::MethodHandle(handle) => Insn::ConstMethodHandle { dst, handle },
            _ => return Err(Fault::new("the constant cannot be loaded")),
        })
    }

    /// Copies the top `count` slots to beneath `under` more.
    fn duplicate(&mut self, count: u16, under: u16) -> Result<()> {
        let (first_copied, first_moved) = (self.frame.top_slots(count)?, self.frame.top_slots(count + under)?);
        let old: SmallVec<[Entry; 4]> = self.frame.stack[first_moved..].into();
        let copied = &old[first_copied - first_moved..];
        if under == 0 {
            return copied
                .iter()
                .try_for_each(|entry| self.push(entry.width, entry.fact, Some(entry.location)).map(drop));
        }
        self.frame.stack.truncate(first_moved);
        for entry in copied.iter().chain(&old) {
            self.push(entry.width, entry.fact, Some(entry.location))?;
        }
        // The entries have new homes, and a value that sits in one of the old ones must move. The highest moves first, so
        // that none is overwritten. The inserted copies are then read from the moved originals.
        let homes = old[0].home..self.body.registers.stack;
        for position in (first_moved..self.frame.stack.len()).rev() {
            let mut entry = self.frame.stack[position];
            if matches!(entry.location, Location::Register(register) if homes.contains(&register)) {
                if position < first_moved + copied.len() {
                    entry.location = self.frame.stack[position + old.len()].location;
                }
                entry.location = Location::Register(self.copy(entry, entry.home));
                self.frame.stack[position] = entry;
            }
        }
        Ok(())
    }

    /// Pops an array, and tells which of the types that share `baload` and `bastore` it holds.
    fn pop_array(&mut self, storage: Storage) -> Result<(Reg, Fact, Storage)> {
        let array = self.frame.pop(Reference)?;
        let holds_booleans = storage == Storage::Byte && array.fact == Fact::Booleans(1);
        Ok((self.register(array), array.fact, if holds_booleans { Storage::Boolean } else { storage }))
    }

    /// A register with `value`, ready to be stored. A boolean is masked to one bit; for other small types the store
    /// itself drops the high bytes.
    fn stored(&mut self, value: Entry, storage: Storage) -> Reg {
        if storage == Storage::Boolean { self.narrowed(value, storage) } else { self.register(value) }
    }

    fn narrowed(&mut self, value: Entry, storage: Storage) -> Reg {
        let src = self.register(value);
        if value.fact.fits(storage) {
            return src;
        }
        let dst = value.home;
        self.emit(match storage {
            Storage::Boolean => {
                Insn::Binary { op: BinaryOp::And, ty: Numeric::Int, dst, left: src, right: Operand::Literal(1) }
            }
            _ => Insn::Unary { op: UnaryOp::Truncate(storage), dst, src },
        });
        dst
    }

    fn binary(&mut self, op: BinaryOp, ty: Numeric) -> Result<Insn> {
        use BinaryOp::{Add, And, Mul, Or, ReverseSub, Shl, Shr, Sub, Ushr, Xor};
        let width = ty.width();
        let is_shift = matches!(op, Shl | Shr | Ushr);
        let (right, left) = (self.frame.pop(if is_shift { Single } else { width })?, self.frame.pop(width)?);
        let fact = if matches!(op, And | Or | Xor) { left.fact.or(right.fact) } else { Fact::Unknown };
        let with_literal = match (op, literal(left), literal(right)) {
            _ if ty != Numeric::Int => None,
            (Sub, _, Some(value)) => value.checked_neg().map(|negated| (Add, left, negated)),
            (_, _, Some(value)) => Some((op, left, if is_shift { value & 31 } else { value })),
            (Sub, Some(value), _) => Some((ReverseSub, right, value)),
            (Add | Mul | And | Or | Xor, Some(value), _) => Some((op, right, value)),
            _ => None,
        };
        let (op, left, right) = match with_literal {
            Some((op, operand, value)) => (op, self.register(operand), Operand::Literal(value)),
            None => (op, self.register(left), Operand::Reg(self.register(right))),
        };
        Ok(Insn::Binary { op, ty, dst: self.result(width, fact)?, left, right })
    }

    fn leave(&mut self, width: Option<Width>) -> Result<Insn> {
        let insn = match (width, self.body.proto.result.storage()) {
            (None, None) => Insn::ReturnVoid,
            (Some(width), Some(storage)) if storage.width() == width => {
                let value = self.frame.pop(width)?;
                Insn::Return { width, src: self.narrowed(value, storage) }
            }
            _ => return Err(Fault::new("the return does not fit the method's result")),
        };
        if let Some(object) = self.body.registers.lock {
            self.emit(Insn::MonitorExit { object });
        }
        Ok(insn)
    }

    fn invoke(&mut self, kind: InvokeKind, method: &Arc<MethodRef>) -> Result<()> {
        let declaration = (kind == InvokeKind::Virtual).then(|| polymorphic_declaration(method)).flatten();
        self.call(&method.proto, kind != InvokeKind::Static, |args| match declaration {
            Some(declared) => {
                Insn::InvokePolymorphic { method: Arc::new(declared), proto: Arc::new(method.proto.clone()), args }
            }
            None => Insn::Invoke { kind, method: method.clone(), args },
        })
    }

    fn call(&mut self, proto: &Proto, has_receiver: bool, insn: impl FnOnce(Arc<[Reg]>) -> Insn) -> Result<()> {
        let mut args = SmallVec::<[Reg; 16]>::new();
        let widths = proto.params.iter().rev().filter_map(Type::storage).map(Storage::width);
        for width in widths.chain(has_receiver.then_some(Reference)) {
            let register = self.pop(width)?;
            args.extend((register..register + slots(width)).rev());
        }
        args.reverse();
        let call = insn(args.as_slice().into());
        let Some(width) = proto.result.storage().map(Storage::width) else {
            self.emit(call);
            return Ok(());
        };
        if matches!(self.upcoming(0, 1), Some(&[Op::Pop(count)]) if count == slots(width)) {
            self.next += 1;
            self.emit(call);
            return Ok(());
        }
        // Finding the destination may emit moves, and nothing may come between a call and its `move-result`.
        let dst = self.result(width, Fact::of_type(&proto.result))?;
        self.emit(call);
        self.emit(Insn::MoveResult { width, dst });
        Ok(())
    }
}
