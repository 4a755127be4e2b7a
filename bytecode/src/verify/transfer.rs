//! What each instruction needs in its registers, and what it leaves there.

use super::frame::Frame;
use super::hierarchy::Classes;
use super::notes::{Cause, Note, Role};
use super::structure::require;
use super::types::{RefId, References, RegType};
use crate::model::well_known::{CLASS, CONSTRUCTOR, METHOD_HANDLE, METHOD_TYPE, STRING, THROWABLE};
use crate::model::{
    AccessFlags, Class, Code, Condition, Insn, Method, Numeric, Operand, Pc, Reg, Storage, Type, Width,
};

const INT: RegType = RegType::Number(Numeric::Int);

/// What a note counts against the limit on work. Notes are stored, so this makes the limit bound memory too.
const NOTE_STEPS: usize = 16;

/// The state of a walk through one block. Registers are known to be in range.
pub(super) struct Transfer<'a> {
    pub classes: &'a Classes<'a>,
    pub class: &'a Class,
    pub method: &'a Method,
    pub code: &'a Code,
    pub references: References,
    pub pc: Pc,
    pub frame: Frame,
    pub caught: RefId,
    pub notes: Vec<(Pc, Note)>,
    pub steps: usize,
}

/// The type in which a register holds a value of `ty`; `None` for references.
fn numeric(ty: &Type) -> Option<Numeric> {
    ty.storage().filter(|_| !ty.is_reference()).map(Storage::numeric)
}

impl<'a> Transfer<'a> {
    /// The state on entry to the method.
    pub fn new(classes: &'a Classes, class: &'a Class, method: &'a Method, code: &'a Code) -> Self {
        let (references, frame, notes) = (References::new(), Frame::new(code.registers), Vec::new());
        let mut this =
            Self { classes, class, method, code, references, pc: 0, frame, caught: RefId::NULL, notes, steps: 0 };
        let mut register = code.registers - code.ins;
        if !method.flags.contains(AccessFlags::STATIC) {
            if &*method.name == CONSTRUCTOR && class.superclass.is_some() {
                this.frame.set(register, RegType::UnconstructedThis);
                this.frame.owes_constructor_call = true;
            } else {
                this.write_as(register, &class.name);
            }
            register += 1;
        }
        for param in method.proto.params.iter() {
            this.write_as(register, param);
            register += param.register_count() as Reg;
        }
        this
    }

    pub fn step(&mut self, insn: &Insn) -> Result<(), Cause> {
        match *insn {
            Insn::Nop | Insn::Goto { .. } => {}
            Insn::Move { width, dst, src } => self.copy(width, dst, src)?,
            Insn::MoveResult { width, dst } => self.move_result(width, dst)?,
            Insn::MoveException { dst } => self.write(dst, RegType::Reference(self.caught)),
            Insn::ReturnVoid => self.leave(None)?,
            Insn::Return { width, src } => {
                self.leave(Some(width))?;
                self.read_as(src, &self.method.proto.result)?;
            }
            Insn::Const { dst, bits } => self.write(dst, if bits == 0 { RegType::Zero } else { RegType::Constant }),
            Insn::ConstWide { dst, .. } => self.write(dst, RegType::WideConstant),
            Insn::ConstString { dst, .. } => self.write_as(dst, &Type::new(STRING)),
            Insn::ConstClass { dst, .. } => self.write_as(dst, &Type::new(CLASS)),
            Insn::ConstMethodHandle { dst, .. } => self.write_as(dst, &Type::new(METHOD_HANDLE)),
            Insn::ConstMethodType { dst, .. } => self.write_as(dst, &Type::new(METHOD_TYPE)),
            Insn::MonitorEnter { object } | Insn::MonitorExit { object } => self.read_any_reference(object)?,
            Insn::CheckCast { object, ref class } => {
                self.read_reference(object)?;
                self.write_as(object, class);
            }
            Insn::InstanceOf { dst, object, .. } => {
                self.read_reference(object)?;
                self.write(dst, INT);
            }
            Insn::ArrayLength { dst, array } => {
                self.read_array(array)?;
                self.write(dst, INT);
            }
            Insn::NewInstance { dst, .. } => self.write(dst, RegType::Allocated(self.pc)),
            Insn::NewArray { dst, length, ref class } => {
                self.read_number(length, Numeric::Int)?;
                self.write_as(dst, class);
            }
            Insn::FilledNewArray { ref class, ref args } => {
                let component = class.component().expect("the structure has been checked");
                self.steps += args.len();
                args.iter().try_for_each(|&arg| self.read_as(arg, &component))?;
            }
            Insn::FillArrayData { array, ref data } => self.fill_array(array, data)?,
            Insn::Throw { exception } => self.read_as(exception, &Type::new(THROWABLE))?,
            Insn::Switch { key, .. } => self.read_number(key, Numeric::Int)?,
            Insn::Compare { kind, dst, left, right } => {
                self.read_number(left, kind.operand_type())?;
                self.read_number(right, kind.operand_type())?;
                self.write(dst, INT);
            }
            Insn::If { condition, left, right, .. } => self.test(condition, [left, right.unwrap_or(left)])?,
            Insn::ArrayGet { storage, dst, array, index } => self.array_get(storage, dst, array, index)?,
            Insn::ArrayPut { storage, src, array, index } => self.array_put(storage, src, array, index)?,
            Insn::FieldGet { storage, dst, object, ref field } => {
                self.access_field(storage, object, field)?;
                self.write_as(dst, &field.ty);
            }
            Insn::FieldPut { storage, src, object, ref field } => {
                self.access_field(storage, object, field)?;
                self.read_as(src, &field.ty)?;
            }
            Insn::Invoke { kind, ref method, ref args } => self.invoke(kind, method, args)?,
            Insn::InvokePolymorphic { ref method, ref proto, ref args } => {
                self.read_as(args[0], &method.class)?;
                self.read_arguments(proto, &args[1..])?;
            }
            Insn::InvokeCustom { ref site, ref args } => self.read_arguments(&site.proto, args)?,
            Insn::Unary { op, dst, src } => {
                let (from, to) = op.types();
                self.read_number(src, from)?;
                self.write(dst, RegType::Number(to));
            }
            Insn::Binary { op, ty, dst, left, right } => {
                self.read_number(left, ty)?;
                if let Operand::Reg(right) = right {
                    self.read_number(right, op.right_type(ty))?;
                }
                self.write(dst, RegType::Number(ty));
            }
        }
        Ok(())
    }

    fn previous(&self) -> Option<&'a Insn> {
        self.pc.checked_sub(1).map(|pc| &self.code.insns[pc as usize])
    }

    fn copy(&mut self, width: Width, dst: Reg, src: Reg) -> Result<(), Cause> {
        let ty = self.frame.get(src);
        match width {
            // A conflict may be copied but never used, so the move can go.
            Width::Single | Width::Reference if ty == RegType::Conflict => self.note(Note::Replace(Insn::Nop)),
            _ => self.read_width(src, width)?,
        }
        self.write(dst, ty);
        Ok(())
    }

    fn move_result(&mut self, width: Width, dst: Reg) -> Result<(), Cause> {
        let result = self.previous().and_then(Insn::result_type).ok_or("move-result does not follow a call")?;
        require!(width_of(result) == Some(width), "this kind of move-result cannot take a result of type {result}");
        self.write_as(dst, result);
        Ok(())
    }

    fn leave(&self, width: Option<Width>) -> Result<(), Cause> {
        let result = &self.method.proto.result;
        require!(width_of(result) == width, "this kind of return does not suit the result type {result}");
        require!(!self.frame.owes_constructor_call, "the constructor returns without calling another constructor");
        Ok(())
    }

    fn test(&self, condition: Condition, operands: [Reg; 2]) -> Result<(), Cause> {
        let is_object = |ty: RegType| ty != RegType::Zero && ty.is_reference();
        let on_objects = operands.iter().any(|&operand| is_object(self.frame.get(operand)));
        operands.into_iter().try_for_each(|operand| match condition {
            Condition::Eq | Condition::Ne if on_objects => self.read_any_reference(operand),
            _ => self.read_number(operand, Numeric::Int),
        })
    }

    pub fn note(&mut self, note: Note) {
        self.steps += NOTE_STEPS;
        self.notes.push((self.pc, note));
    }

    pub fn write(&mut self, register: Reg, ty: RegType) {
        self.frame.set(register, ty);
        if ty.is_wide() {
            self.frame.set(register + 1, RegType::High);
        }
    }

    pub fn write_as(&mut self, register: Reg, ty: &Type) {
        let ty = numeric(ty).map_or_else(|| RegType::Reference(self.references.single(ty)), RegType::Number);
        self.write(register, ty);
    }

    pub fn mismatch(&self, register: Reg, needed: &str) -> Cause {
        format!("v{register} holds {}, but {needed} is needed", self.references.describe(self.frame.get(register)))
    }

    pub fn read_width(&self, register: Reg, width: Width) -> Result<(), Cause> {
        let ty = self.frame.get(register);
        match width {
            Width::Single if ty.serves_as(Numeric::Int) || ty.serves_as(Numeric::Float) => Ok(()),
            Width::Single => Err(self.mismatch(register, "an int or a float")),
            Width::Wide if ty.is_wide() => self.read_high_half(register),
            Width::Wide => Err(self.mismatch(register, "a long or a double")),
            Width::Reference => self.read_any_reference(register),
        }
    }

    /// Checks that the register after `low` is still a high half. A later write to it would have changed its type.
    fn read_high_half(&self, low: Reg) -> Result<(), Cause> {
        require!(self.frame.get(low + 1) == RegType::High, "the high half of the pair in v{low} has been overwritten");
        Ok(())
    }

    pub fn read_number(&self, register: Reg, number: Numeric) -> Result<(), Cause> {
        match self.frame.get(register) {
            ty if !ty.serves_as(number) => {
                Err(self.mismatch(register, &self.references.describe(RegType::Number(number))))
            }
            ty if ty.is_wide() => self.read_high_half(register),
            _ => Ok(()),
        }
    }

    /// Reads a reference that need not be constructed.
    fn read_any_reference(&self, register: Reg) -> Result<(), Cause> {
        if self.frame.get(register).is_reference() { Ok(()) } else { Err(self.mismatch(register, "a reference")) }
    }

    pub fn read_reference(&self, register: Reg) -> Result<RefId, Cause> {
        match self.frame.get(register) {
            RegType::Zero => Ok(RefId::NULL),
            RegType::Reference(id) => Ok(id),
            ty if ty.is_unconstructed() => Err(self.mismatch(register, "an initialized object")),
            _ => Err(self.mismatch(register, "a reference")),
        }
    }

    pub fn read_as(&mut self, register: Reg, target: &Type) -> Result<(), Cause> {
        match numeric(target) {
            Some(number) => self.read_number(register, number),
            None => self.read_object(register, target, Role::Value),
        }
    }

    /// Reads a reference that must be a `target`. Unless the names alone show that, a note leaves the check for later.
    pub fn read_object(&mut self, register: Reg, target: &Type, role: Role) -> Result<(), Cause> {
        let value = self.read_reference(register)?;
        if !target.is_object() && self.references.types(value).iter().any(|ty| ty != target) {
            self.note(Note::Use { register, value, target: target.clone(), role });
        }
        Ok(())
    }
}

fn width_of(ty: &Type) -> Option<Width> {
    ty.storage().map(|storage| storage.width())
}
