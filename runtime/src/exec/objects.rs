//! Making objects from Rust. Whatever allocates is a safepoint, and throws if the heap is full.

use dexlift_compiler::abi::{Address, FailedCheck};
use dexlift_compiler::bytecode::JavaString;

use super::{Result, Thread};
use crate::classes::{Class, Known};
use crate::memory::{Ref, Scalar};
use crate::objects::{mirrors, strings};

/// A Rust type that stands for the elements of a primitive array.
pub(crate) trait Element: Scalar {
    const ARRAY: Known;
}

macro_rules! elements {
    ($($ty:ty: $array:ident),*) => {$(
        impl Element for $ty {
            const ARRAY: Known = Known::$array;
        }
    )*};
}
elements!(
    i8: ByteArray, u8: ByteArray, u16: CharArray, i16: ShortArray, i32: IntArray, i64: LongArray, f32: FloatArray,
    f64: DoubleArray
);

impl<'vm> Thread<'vm> {
    pub fn mirror(&mut self, class: &Class) -> Result<Ref> {
        mirrors::get(self.classes, &mut self.mutator, &mut self.stack, class).map_err(|_| self.out_of_memory())
    }

    pub fn class_of_mirror(&self, mirror: Ref) -> &'vm Class {
        mirrors::class_of(self.classes, mirror)
    }

    /// Initializes a class and allocates an instance, but runs no constructor.
    pub fn new_instance(&mut self, class: &'vm Class) -> Result<Ref> {
        class.require_instantiable().map_err(|error| self.raise(&error))?;
        self.initialize(class)?;
        self.mutator.new_instance(class.id, &mut self.stack).map_err(|_| self.out_of_memory())
    }

    pub fn new_array(&mut self, array_class: &Class, length: i32) -> Result<Ref> {
        if let Some(error) = &array_class.broken {
            return Err(self.raise(error));
        }
        let Ok(length) = u32::try_from(length) else {
            return Err(self.fail(FailedCheck::NegativeSize, length as u32, 0));
        };
        self.mutator.new_array(array_class.id, length, &mut self.stack).map_err(|_| self.out_of_memory())
    }

    pub fn new_array_of<T: Element>(&mut self, values: &[T]) -> Result<Ref> {
        let array = self.new_array(self.classes.core(T::ARRAY), values.len().try_into().unwrap_or(i32::MAX))?;
        self.space().write_elements(array, 0, values);
        Ok(array)
    }

    /// An array of this class, with an object of its component type for each item.
    pub fn new_object_array<T>(
        &mut self,
        array_class: Known,
        items: &[T],
        mut make: impl FnMut(&mut Self, &T) -> Result<Ref>,
    ) -> Result<Ref> {
        self.scoped(|t| {
            let array = t.new_array(t.classes.core(array_class), items.len().try_into().unwrap_or(i32::MAX))?;
            let array = t.root(array);
            for (item, index) in items.iter().zip(0..) {
                let element = t.scoped(|t| make(t, item))?;
                t.space().set_element(t.get(array), index, element);
            }
            Ok(t.get(array))
        })
    }

    pub fn new_string(&mut self, text: &str) -> Result<Ref> {
        if !text.is_ascii() {
            return self.new_string_utf16(&text.encode_utf16().collect::<Vec<_>>());
        }
        let string = strings::from_bytes(self.classes, &mut self.mutator, &mut self.stack, text.as_bytes(), false);
        string.map_err(|_| self.out_of_memory())
    }

    pub fn new_string_utf16(&mut self, text: &[u16]) -> Result<Ref> {
        strings::make(self.classes, &mut self.mutator, &mut self.stack, text).map_err(|_| self.out_of_memory())
    }

    /// The address of the root that holds a string literal of a class.
    pub(super) fn literal(&mut self, class: &Class, text: &JavaString) -> Result<Address> {
        let root =
            self.vm.interned.literal(self.classes, &mut self.mutator, &mut self.stack, (class.loader.group(), text));
        root.map_err(|_| self.out_of_memory())
    }

    pub fn intern(&mut self, string: Ref) -> Result<Ref> {
        self.vm.interned.intern(self.classes, &self.mutator, string).map_err(|_| self.out_of_memory())
    }

    /// Lone surrogates become replacement characters.
    pub fn string(&self, string: Ref) -> String {
        strings::to_rust(self.classes, string)
    }
}
