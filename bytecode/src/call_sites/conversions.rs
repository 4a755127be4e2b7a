//! Casts, boxing and widening between the type that a site has and the one that its target wants.

use super::builder::{Builder, Value, method};
use crate::model::well_known::OBJECT;
use crate::model::{Insn, InvokeKind, Storage, Type, UnaryOp, Width};

/// Each primitive with its box.
const BOXES: [(&str, &str); 8] = [
    ("Z", "Ljava/lang/Boolean;"),
    ("B", "Ljava/lang/Byte;"),
    ("C", "Ljava/lang/Character;"),
    ("S", "Ljava/lang/Short;"),
    ("I", "Ljava/lang/Integer;"),
    ("J", "Ljava/lang/Long;"),
    ("F", "Ljava/lang/Float;"),
    ("D", "Ljava/lang/Double;"),
];

fn object() -> Type {
    Type::new(OBJECT)
}

pub(super) fn box_of(primitive: &Type) -> Option<&'static str> {
    BOXES.iter().find(|pair| pair.0 == primitive.descriptor()).map(|pair| pair.1)
}

fn primitive_in(class: &Type) -> Option<Type> {
    BOXES.iter().find(|pair| pair.1 == class.descriptor()).map(|pair| Type::new(pair.0))
}

impl Builder {
    /// Converts `value` as a method call or a cast would, using `temporary`. `None` if Java has no such conversion.
    pub(super) fn convert(&mut self, temporary: usize, value: &Value, to: &Type) -> Option<Value> {
        if value.ty == *to || to.storage().is_none() {
            return Some(value.typed(to));
        }
        match (value.ty.storage()? == Storage::Reference, to.is_reference()) {
            (true, true) => Some(self.cast(temporary, value, to)),
            (false, false) => self.widen(temporary, value, to),
            (false, true) => {
                let value = self.widen(temporary, value, &primitive_in(to).unwrap_or_else(|| value.ty.clone()))?;
                let class = box_of(&value.ty)?;
                let value_of = method(class, "valueOf", &[value.ty.descriptor()], class);
                Some(self.evaluate(temporary, InvokeKind::Static, &value_of, &[value]).typed(to))
            }
            (true, false) => {
                let (class, primitive) = match (primitive_in(&value.ty), to.storage()?) {
                    (Some(primitive), _) => (value.ty.descriptor(), primitive),
                    (None, Storage::Boolean | Storage::Char) => (box_of(to)?, to.clone()),
                    (None, _) => ("Ljava/lang/Number;", to.clone()),
                };
                let boxed = self.cast(temporary, value, &Type::new(class));
                let unbox = method(class, &format!("{}Value", primitive.java_name()), &[], primitive.descriptor());
                let unboxed = self.evaluate(temporary, InvokeKind::Virtual, &unbox, &[boxed]);
                self.widen(temporary, &unboxed, to)
            }
        }
    }

    /// An `Object[]` of these values, in the first temporary. It uses two more.
    pub(super) fn box_all(&mut self, operands: &[Value]) -> Option<Value> {
        let array = self.int(0, operands.len() as i32).typed(&object().array());
        self.emit(Insn::NewArray { dst: array.register, length: array.register, class: array.ty.clone() });
        for (position, operand) in (0..).zip(operands) {
            let (src, index) = (self.convert(1, operand, &object())?.register, self.int(2, position).register);
            self.emit(Insn::ArrayPut { storage: Storage::Reference, src, array: array.register, index });
        }
        Some(array)
    }

    pub(super) fn cast(&mut self, temporary: usize, value: &Value, to: &Type) -> Value {
        if value.ty == *to || to.is_object() {
            return value.typed(to);
        }
        let cast = Self::temporary(temporary, to);
        if cast.register != value.register {
            self.emit(Insn::Move { width: Width::Reference, dst: cast.register, src: value.register });
        }
        self.emit(Insn::CheckCast { object: cast.register, class: to.clone() });
        cast
    }

    fn widen(&mut self, temporary: usize, value: &Value, to: &Type) -> Option<Value> {
        let (from, wider) = (value.storage(), to.storage()?);
        let widens = match (from, wider) {
            _ if from == wider => true,
            (Storage::Boolean, _) | (_, Storage::Char) | (Storage::Char, Storage::Short) => false,
            _ => from < wider,
        };
        widens.then(|| self.change_number(temporary, value, to))
    }

    /// Converts between int, long, float and double, in either direction.
    pub(super) fn change_number(&mut self, temporary: usize, value: &Value, to: &Type) -> Value {
        let changed = Self::temporary(temporary, to);
        let (from, into) = (value.storage().numeric(), changed.storage().numeric());
        if from == into {
            return value.typed(to);
        }
        self.emit(Insn::Unary { op: UnaryOp::Convert(from, into), dst: changed.register, src: value.register });
        changed
    }
}
