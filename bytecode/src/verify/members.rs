//! The rules for the instructions that use arrays, fields and methods.

use super::notes::{Cause, Note, Role};
use super::structure::require;
use super::transfer::Transfer;
use super::types::RegType;
use crate::model::{ArrayData, FieldRef, Insn, InvokeKind, MethodRef, Numeric, Proto, Reg, Storage, Type, Width};

impl Transfer<'_> {
    /// The type of the elements of an array; `None` if it is null. Of several reference types, any one.
    pub fn read_array(&self, array: Reg) -> Result<Option<Type>, Cause> {
        let mut components = self.references.types(self.read_reference(array)?).iter().map(Type::component);
        match components.next() {
            None => Ok(None),
            Some(Some(first)) if components.all(|other| other.and_then(|ty| ty.storage()) == first.storage()) => {
                Ok(Some(first))
            }
            Some(_) => Err(self.mismatch(array, "an array of one kind")),
        }
    }

    /// As `read_array`, for an instruction that touches elements. If the array is always null, no element type is
    /// known, so the instruction is replaced by the `throw` of that null.
    fn read_elements(&mut self, array: Reg) -> Result<Option<Type>, Cause> {
        let component = self.read_array(array)?;
        if component.is_none() {
            self.note(Note::Replace(Insn::Throw { exception: array }));
        }
        Ok(component)
    }

    fn access_element(&mut self, storage: Storage, array: Reg, index: Reg) -> Result<Option<Type>, Cause> {
        self.read_number(index, Numeric::Int)?;
        let component = self.read_elements(array)?;
        match &component {
            // Class files have one pair of opcodes for bytes and booleans.
            Some(ty) if storage == Storage::Byte && ty.storage() == Some(Storage::Boolean) => {
                self.note(Note::Storage(Storage::Boolean));
            }
            Some(ty) => require!(self.settle_storage(storage, ty), "this opcode cannot access an array of {ty}"),
            None => {}
        }
        Ok(component)
    }

    /// Whether an opcode for `given` suits a value of type `ty`. DEX uses the opcodes of ints and longs for floats and
    /// doubles too, so the true type is noted.
    fn settle_storage(&mut self, given: Storage, ty: &Type) -> bool {
        match (given, ty.storage()) {
            (Storage::Int, Some(real @ Storage::Float)) | (Storage::Long, Some(real @ Storage::Double)) => {
                self.note(Note::Storage(real));
                true
            }
            (_, real) => real == Some(given),
        }
    }

    pub fn array_get(&mut self, storage: Storage, dst: Reg, array: Reg, index: Reg) -> Result<(), Cause> {
        match (self.access_element(storage, array, index)?, storage.width()) {
            (_, Width::Reference) => {
                let arrays = self.references.types(self.read_reference(array)?);
                let element = self.references.any_of(arrays.iter().filter_map(Type::component).collect());
                self.write(dst, RegType::Reference(element));
            }
            (Some(component), _) => self.write_as(dst, &component),
            (None, Width::Single) => self.write(dst, RegType::Constant),
            (None, Width::Wide) => self.write(dst, RegType::WideConstant),
        }
        Ok(())
    }

    pub fn array_put(&mut self, storage: Storage, src: Reg, array: Reg, index: Reg) -> Result<(), Cause> {
        match (self.access_element(storage, array, index)?, storage.width()) {
            // The store itself checks the class.
            (_, Width::Reference) => self.read_reference(src).map(drop),
            (Some(component), _) => self.read_as(src, &component),
            (None, width) => self.read_width(src, width),
        }
    }

    pub fn fill_array(&mut self, array: Reg, data: &ArrayData) -> Result<(), Cause> {
        let element_size = data.element_size;
        if let Some(ty) = self.read_elements(array)? {
            require!(
                !ty.is_reference() && ty.storage().map(Storage::size) == Some(element_size.into()),
                "data of {element_size} bytes an element cannot fill an array of {ty}"
            );
            require!(data.bytes.len().is_multiple_of(element_size.into()), "the array data is malformed");
        }
        Ok(())
    }

    pub fn access_field(&mut self, storage: Storage, object: Option<Reg>, field: &FieldRef) -> Result<(), Cause> {
        require!(self.settle_storage(storage, &field.ty), "this opcode cannot access {field}");
        let Some(object) = object else { return Ok(()) };
        if self.frame.get(object) == RegType::UnconstructedThis && field.class == self.class.name {
            self.steps += self.class.fields.len() / 16;
            if self.class.fields.iter().any(|own| own.name == field.name && own.ty == field.ty) {
                return Ok(());
            }
        }
        self.read_object(object, &field.class, Role::Receiver)
    }

    pub fn invoke(&mut self, kind: InvokeKind, method: &MethodRef, args: &[Reg]) -> Result<(), Cause> {
        self.read_arguments(&method.proto, &args[usize::from(kind != InvokeKind::Static)..])?;
        match kind {
            InvokeKind::Static => Ok(()),
            InvokeKind::Direct if method.is_constructor() => self.construct(args[0], &method.class),
            InvokeKind::Direct => self.read_as(args[0], &method.class),
            InvokeKind::Virtual => self.read_object(args[0], &method.class, Role::Receiver),
            InvokeKind::Interface => self.read_reference(args[0]).map(drop),
            // The target comes from the superclass, which may be known where this class is not.
            InvokeKind::Super => [&self.class.name, &method.class]
                .into_iter()
                .chain(&self.class.superclass)
                .try_for_each(|class| self.read_as(args[0], class)),
        }
    }

    pub fn read_arguments(&mut self, proto: &Proto, mut args: &[Reg]) -> Result<(), Cause> {
        self.steps += args.len();
        for param in proto.params.iter() {
            let (registers, rest) = args.split_at(param.register_count());
            if let [low, high] = *registers {
                require!(
                    low + 1 == high,
                    "v{low} and v{high} are passed as one {}, but are no pair",
                    param.java_name()
                );
            }
            self.read_as(registers[0], param)?;
            args = rest;
        }
        Ok(())
    }

    /// Runs a constructor of `owner`, which may be any superclass: R8 removes a constructor that only calls `super`.
    fn construct(&mut self, receiver: Reg, owner: &Type) -> Result<(), Cause> {
        let unconstructed = self.frame.get(receiver);
        let (class, expected_owner) = match unconstructed {
            RegType::Allocated(pc) => {
                let Insn::NewInstance { class, .. } = &self.code.insns[pc as usize] else {
                    unreachable!("only new-instance allocates")
                };
                (class, class)
            }
            RegType::UnconstructedThis => (&self.class.name, self.class.superclass.as_ref().unwrap_or(owner)),
            _ => return Err(self.mismatch(receiver, "an uninitialized object")),
        };
        if owner != class && owner != expected_owner {
            self.note(Note::SkipsConstructors { from: expected_owner.clone(), owner: owner.clone() });
        }
        let constructed = self.references.single(class);
        self.steps += self.frame.cost() / 4;
        self.frame.construct(unconstructed, RegType::Reference(constructed));
        Ok(())
    }
}
