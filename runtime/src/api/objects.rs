//! Single instructions on objects and arrays, for code of this crate that follows a method step by step.

use dexlift_compiler::bytecode::{MethodRef, Storage, Type};

use super::convert::{Trouble, held, to_guest};
use super::copier::Copier;
use super::names::resolve;
use super::{Error, Method, Object, Value, Vm};
use crate::classes::{Class, Loader};
use crate::exec::traces::Caller;
use crate::exec::{Thread, Thrown, Value as Guest};
use crate::memory::Ref;

impl Vm {
    fn make(
        &mut self,
        class: &Type,
        make: impl for<'vm> FnOnce(&mut Thread<'vm>, &'vm Class) -> Result<Ref, Thrown>,
    ) -> Result<Value, Error> {
        self.enter(|t| {
            let class = t.load(Loader::APP, class)?;
            let object = make(t, class)?;
            Ok(Copier::holding(t).object(object)?)
        })
    }

    /// As [`Vm::set_callers`], for names that may hold any character.
    pub(crate) fn set_callers_exactly(&mut self, callers: Vec<Caller>) {
        self.callers = callers;
    }

    /// Does `work`, and then pretends the same callers as before.
    pub(crate) fn keeping_callers<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (callers, outcome) = (self.callers.clone(), work(self));
        self.callers = callers;
        outcome
    }

    /// Finds a method as a call in the app does, so a class that is missing can be a gap.
    pub(crate) fn link(&mut self, method: &MethodRef) -> Result<Method, Error> {
        self.enter(|t| {
            let class = t.load(Loader::APP, &method.class)?;
            let found = resolve(t.classes, class, &method.name, &method.proto);
            let found = found.ok_or_else(|| Trouble::Mismatch("there is no such method".to_owned()))?;
            Ok(Method { reference: method.clone(), is_static: found.is_static() })
        })
    }

    pub(crate) fn class_object(&mut self, class: &Type) -> Result<Value, Error> {
        self.make(class, |t, class| t.mirror(class))
    }

    /// An instance of a class of the program, on which no constructor has run.
    pub(crate) fn blank_instance(&mut self, class: &Type) -> Result<Value, Error> {
        self.make(class, |t, class| t.new_instance(class))
    }

    pub(crate) fn new_array(&mut self, class: &Type, length: i32) -> Result<Value, Error> {
        self.make(class, |t, class| t.new_array(class, length))
    }

    pub(crate) fn is_instance(&mut self, value: &Value, class: &Type) -> Result<bool, Error> {
        self.enter(|t| match to_guest(t, value, (Loader::APP, class)) {
            Err(Trouble::Mismatch(_)) => Ok(false),
            outcome => outcome.map(|_| true),
        })
    }

    pub(crate) fn clone_array(&mut self, array: &Object) -> Result<Value, Error> {
        self.enter(|t| {
            let (original, _) = cells(t, array, 0, 0)?;
            let copy = t.mutator.clone_object(original, &mut t.stack).map_err(|_| t.out_of_memory())?;
            Ok(Copier::holding(t).object(copy)?)
        })
    }

    pub(crate) fn array_length(&mut self, array: &Object) -> Result<i32, Error> {
        self.enter(|t| Ok(t.space().length(cells(t, array, 0, 0)?.0) as i32))
    }

    pub(crate) fn element(&mut self, array: &Object, index: u32) -> Result<Value, Error> {
        self.enter(|t| {
            let (array, storage) = cells(t, array, index, 1)?;
            let bits = t.space().load_bits(array.cell(index, storage), storage, false);
            Ok(Copier::holding(t).value(Guest::from_bits(Some(storage), bits), Some(storage))?)
        })
    }

    /// Stores the low bits of each number in an array of primitives.
    pub(crate) fn set_bits(&mut self, array: &Object, start: u32, numbers: &[u64]) -> Result<(), Error> {
        self.enter(|t| {
            let (array, storage) = cells(t, array, start, numbers.len())?;
            if storage == Storage::Reference {
                return Err(Trouble::Mismatch("a number is stored among references".to_owned()));
            }
            for (&bits, index) in numbers.iter().zip(start..) {
                t.space().store_bits(array.cell(index, storage), storage, bits, false);
            }
            Ok(())
        })
    }
}

/// An array and the kind of its elements, if it has `count` of them from `start` on.
fn cells(t: &Thread<'_>, array: &Object, start: u32, count: usize) -> Result<(Ref, Storage), Trouble> {
    let object = held(t, array)?;
    let storage = t.class_of(object).element().ok_or_else(|| Trouble::Mismatch(format!("{array:?} is no array")))?;
    match start as usize + count <= t.space().length(object) as usize {
        true => Ok((object, storage)),
        false => Err(Trouble::Mismatch("an index is out of bounds".to_owned())),
    }
}
