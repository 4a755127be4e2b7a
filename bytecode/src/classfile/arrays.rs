//! The translation of `newarray` and its kin.

use std::sync::Arc;

use super::decode::Op;
use super::fault::{Fault, Result};
use super::frame::{Fact, Location};
use super::translate::Translator;
use crate::model::{ArrayData, BinaryOp, Condition, Insn, Numeric, Operand, Pc, Reg, Storage, Type, Width};

/// A shorter initializer stays a list of stores, which the optimizer can see through.
const MIN_FILLED_ELEMENTS: usize = 9;

impl Translator<'_> {
    pub(super) fn new_array(&mut self, class: &Type) -> Result<()> {
        let length = self.frame.pop(Width::Single)?;
        let data = match (length.location, class.component().and_then(|element| element.storage())) {
            (Location::Constant(length), Some(element)) => self.take_initializer(element, length),
            _ => None,
        };
        let length = self.register(length);
        let dst = self.result(Width::Reference, Fact::of_type(class))?;
        self.emit(Insn::NewArray { dst, length, class: class.clone() });
        if let Some(data) = data {
            self.emit(Insn::FillArrayData { array: dst, data: Arc::new(data) });
        }
        Ok(())
    }

    /// Folds the code that javac emits for `{1, 2, 3}`, stores of constants to the elements in order, into array data.
    fn take_initializer(&mut self, element: Storage, length: i64) -> Option<ArrayData> {
        let stored_as = if element == Storage::Boolean { Storage::Byte } else { element };
        let size = element.size() as usize;
        let mut bytes = Vec::new();
        let mut count = 0;
        while element != Storage::Reference
            && (count as i64) < length
            && let Some(ops) = self.upcoming(4 * count, 4)
            && let [Op::Dup { slots: 1, under: 0 }, Op::Const(Width::Single, index), value, store] = ops
            && let (&Op::Const(width, bits), &Op::ArrayStore(storage)) = (value, store)
            && (*index, width, storage) == (count as i64, element.width(), stored_as)
        {
            let bits = if element == Storage::Boolean { bits & 1 } else { bits };
            bytes.extend_from_slice(&bits.to_le_bytes()[..size]);
            count += 1;
        }
        (count >= MIN_FILLED_ELEMENTS).then(|| {
            self.next += 4 * count;
            ArrayData { element_size: size as u8, bytes }
        })
    }

    /// Expands `multianewarray` into nested loops, so that it needs no library and adds no frame to a trace.
    pub(super) fn new_nested_array(&mut self, class: &Type, dimensions: u8) -> Result<()> {
        let classes = std::iter::successors(Some(class.clone()), Type::component).take_while(Type::is_array);
        let classes: Vec<_> = classes.take(dimensions.into()).collect();
        if dimensions == 0 || classes.len() < dimensions.into() {
            return Err(Fault::new(format!("{} cannot be made with {dimensions} lengths", class.java_name())));
        }
        let spare = self.frame.depth();
        if u32::from(spare) + 2 * u32::from(dimensions) > self.body.registers.stack.into() {
            return Err(Fault::new("the stack grows beyond its declared size"));
        }
        let mut levels = Vec::new();
        for class in classes.into_iter().rev() {
            let length = self.frame.pop(Width::Single)?;
            levels.push((class, self.register(length)));
        }
        levels.reverse();
        // A negative length throws even where an empty outer array leaves it unused.
        for (class, length) in &levels {
            self.emit(Insn::If { condition: Condition::Ge, left: *length, right: None, target: self.pc() + 2 });
            self.emit(Insn::NewArray { dst: spare, length: *length, class: class.clone() });
        }
        self.nested_loops(&levels, spare);
        let dst = self.result(Width::Reference, Fact::of_type(class))?;
        self.emit(Insn::Move { width: Width::Reference, dst, src: spare });
        Ok(())
    }

    /// Emits loops that make an array of the first level in the register `array`, and fill it with arrays of the later
    /// levels. The registers above `array` are scratch.
    fn nested_loops(&mut self, levels: &[(Type, Reg)], array: Reg) {
        let [(class, length), inner @ ..] = levels else { return };
        self.emit(Insn::NewArray { dst: array, length: *length, class: class.clone() });
        if inner.is_empty() {
            return;
        }
        let (index, element) = (array + 1, array + 2);
        let test = |target: Pc| Insn::If { condition: Condition::Ge, left: index, right: Some(*length), target };
        self.emit(Insn::Const { dst: index, bits: 0 });
        let header = self.pc();
        self.emit(test(header));
        self.nested_loops(inner, element);
        self.emit(Insn::ArrayPut { storage: Storage::Reference, src: element, array, index });
        let right = Operand::Literal(1);
        self.emit(Insn::Binary { op: BinaryOp::Add, ty: Numeric::Int, dst: index, left: index, right });
        self.emit(Insn::Goto { target: header });
        self.code.insns[header as usize] = test(self.pc());
    }
}
