//! Assembles the body of a generated method.

use std::sync::Arc;

use crate::model::well_known::STRING;
use crate::model::{
    BinaryOp, Code, Condition, FieldRef, Insn, InvokeKind, JavaString, MethodRef, Numeric, Operand, Pc, Proto, Reg,
    Storage, Type,
};

/// A register with the type of what it holds.
#[derive(Clone)]
pub(super) struct Value {
    pub(super) register: Reg,
    pub(super) ty: Type,
}

impl Value {
    pub(super) fn storage(&self) -> Storage {
        self.ty.storage().unwrap_or(Storage::Int)
    }

    /// The same register, seen as another type.
    pub(super) fn typed(&self, ty: &Type) -> Self {
        Self { register: self.register, ty: ty.clone() }
    }
}

pub(super) struct Builder {
    code: Code,
}

impl Builder {
    /// Starts a method, and gives its arguments. Its `temporaries` can each hold a value of any type.
    pub(super) fn new(receiver: Option<&Type>, params: &[Type], temporaries: usize) -> (Self, Vec<Value>) {
        let first = 2 * temporaries as Reg;
        let mut registers = first;
        let arguments = receiver.into_iter().chain(params).map(|ty| {
            let register = registers;
            registers += ty.register_count() as Reg;
            Value { register, ty: ty.clone() }
        });
        let arguments = arguments.collect();
        (Self { code: Code { registers, ins: registers - first, ..Code::default() } }, arguments)
    }

    /// The temporary with this number.
    pub(super) fn temporary(number: usize, ty: &Type) -> Value {
        Value { register: 2 * number as Reg, ty: ty.clone() }
    }

    pub(super) fn pc(&self) -> Pc {
        self.code.insns.len() as Pc
    }

    pub(super) fn emit(&mut self, insn: Insn) {
        self.code.offsets.push(self.pc());
        self.code.insns.push(insn);
    }

    pub(super) fn int(&mut self, temporary: usize, bits: i32) -> Value {
        let value = Self::temporary(temporary, &Type::new("I"));
        self.emit(Insn::Const { dst: value.register, bits });
        value
    }

    pub(super) fn add(&mut self, temporary: usize, value: &Value, literal: i16) -> Value {
        let (sum, right) = (Self::temporary(temporary, &value.ty), Operand::Literal(literal));
        self.emit(Insn::Binary { op: BinaryOp::Add, ty: Numeric::Int, dst: sum.register, left: value.register, right });
        sum
    }

    pub(super) fn string(&mut self, temporary: usize, text: JavaString) -> Value {
        let value = Self::temporary(temporary, &Type::new(STRING));
        self.emit(Insn::ConstString { dst: value.register, text });
        value
    }

    /// Reads a field, which is static if there is no `object`.
    pub(super) fn get(&mut self, temporary: usize, object: Option<&Value>, field: &Arc<FieldRef>) -> Value {
        let value = Self::temporary(temporary, &field.ty);
        let object = object.map(|object| object.register);
        self.emit(Insn::FieldGet { storage: value.storage(), dst: value.register, object, field: field.clone() });
        value
    }

    pub(super) fn put(&mut self, value: &Value, object: Option<&Value>, field: &Arc<FieldRef>) {
        let object = object.map(|object| object.register);
        self.emit(Insn::FieldPut { storage: value.storage(), src: value.register, object, field: field.clone() });
    }

    /// Calls a method, and drops its result.
    pub(super) fn call(&mut self, kind: InvokeKind, method: &Arc<MethodRef>, arguments: &[Value]) {
        let registers = |value: &Value| value.register..value.register + value.ty.register_count() as Reg;
        self.emit(Insn::Invoke { kind, method: method.clone(), args: arguments.iter().flat_map(registers).collect() });
    }

    /// Calls a method, and keeps its result, if any.
    pub(super) fn evaluate(
        &mut self,
        temporary: usize,
        kind: InvokeKind,
        method: &Arc<MethodRef>,
        arguments: &[Value],
    ) -> Value {
        self.call(kind, method, arguments);
        let result = Self::temporary(temporary, &method.proto.result);
        self.take_result(&result);
        result
    }

    /// Keeps the result of the call just made, unless it is void.
    pub(super) fn take_result(&mut self, result: &Value) {
        if let Some(storage) = result.ty.storage() {
            self.emit(Insn::MoveResult { width: storage.width(), dst: result.register });
        }
    }

    pub(super) fn construct(&mut self, temporary: usize, constructor: &Arc<MethodRef>, arguments: &[Value]) -> Value {
        let object = Self::temporary(temporary, &constructor.class);
        self.emit(Insn::NewInstance { dst: object.register, class: object.ty.clone() });
        self.call(InvokeKind::Direct, constructor, &[std::slice::from_ref(&object), arguments].concat());
        object
    }

    /// Emits a branch whose target is given later, by [`Self::land`].
    pub(super) fn branch(&mut self, condition: Condition, left: &Value, right: Option<&Value>) -> Pc {
        let (pc, right) = (self.pc(), right.map(|right| right.register));
        self.emit(Insn::If { condition, left: left.register, right, target: pc });
        pc
    }

    /// Branches if `object` is no instance of `class`.
    pub(super) fn branch_unless_instance(&mut self, temporary: usize, object: &Value, class: &Type) -> Pc {
        let test = Self::temporary(temporary, &Type::new("Z"));
        self.emit(Insn::InstanceOf { dst: test.register, object: object.register, class: class.clone() });
        self.branch(Condition::Eq, &test, None)
    }

    /// Makes the next instruction the target of these branches.
    pub(super) fn land(&mut self, branches: impl IntoIterator<Item = Pc>) {
        let here = self.pc();
        for branch in branches {
            if let Insn::If { target, .. } = &mut self.code.insns[branch as usize] {
                *target = here;
            }
        }
    }

    /// Returns `value`, which may be void.
    pub(super) fn leave(&mut self, value: &Value) {
        self.emit(match value.ty.storage() {
            Some(storage) => Insn::Return { width: storage.width(), src: value.register },
            None => Insn::ReturnVoid,
        });
    }

    pub(super) fn leave_with_int(&mut self, bits: i32) {
        let value = self.int(0, bits);
        self.leave(&value);
    }

    pub(super) fn finish(self) -> Code {
        self.code
    }
}

/// A method of the library, from descriptors that are known to be well formed.
pub(super) fn method(class: &str, name: &str, params: &[&str], result: &str) -> Arc<MethodRef> {
    let proto = Proto { params: params.iter().copied().map(Type::new).collect(), result: Type::new(result) };
    Arc::new(MethodRef { class: Type::new(class), name: name.into(), proto })
}
