//! Making objects from Rust, and the classes that the VM knows by name.

use std::sync::atomic::Ordering;

use dexlift_compiler::abi::{Address, ClassRecord, FailedCheck};
use dexlift_compiler::bytecode::Type;
use dexlift_compiler::host::ClassId;

use super::{Result, Runtime, Thread};
use crate::classes::Class;
use crate::heap::{Ref, Roots, Scalar};
use crate::threads::{Mutator, OutOfMemory};

/// The classes and the offsets of the fields that strings are made of.
pub(super) struct Known {
    pub string: ClassId,
    pub bytes: ClassId,
    pub value: u32,
    pub coder: u32,
}

/// A Rust type that stands for the elements of a primitive array.
pub(crate) trait Element: Scalar {
    const ARRAY: &str;
}

macro_rules! elements {
    ($($ty:ty: $array:literal),*) => {$(
        impl Element for $ty {
            const ARRAY: &str = $array;
        }
    )*};
}
elements!(i8: "[B", u8: "[B", u16: "[C", i16: "[S", i32: "[I", i64: "[J", f32: "[F", f64: "[D");

impl Class {
    /// The address of the root that holds its `java.lang.Class`.
    pub fn mirror_root(&self) -> Address {
        self.id.0 + std::mem::offset_of!(ClassRecord, mirror) as Address
    }
}

impl Runtime {
    /// A class without which the core library would be broken.
    pub(super) fn core_class(&self, descriptor: &str) -> &Class {
        self.load(&Type::new(descriptor)).unwrap_or_else(|error| panic!("the core library is broken: {error}"))
    }

    /// The offset of a field that the VM knows by name.
    pub fn core_field(&self, class: &Class, name: &str) -> u32 {
        let field = self.find_field(class, name, None);
        field.unwrap_or_else(|| panic!("the core library is broken: {} has no field {name}", class.name)).offset
    }

    pub(super) fn known(&self) -> &Known {
        self.known.get_or_init(|| {
            let string = self.core_class("Ljava/lang/String;");
            let [value, coder] = ["value", "coder"].map(|name| self.core_field(string, name));
            Known { string: string.id, bytes: self.core_class("[B").id, value, coder }
        })
    }

    /// The class `java.lang.Class`, and the offset of its field that holds a [`ClassId`].
    fn mirror_layout(&self) -> (ClassId, u32) {
        *self.mirrors.get_or_init(|| {
            let class = self.core_class("Ljava/lang/Class;");
            (class.id, self.core_field(class, "id"))
        })
    }

    /// The `java.lang.Class` of a class, made by any thread.
    pub fn make_mirror(
        &self,
        mutator: &mut Mutator,
        roots: &mut impl Roots,
        class: &Class,
    ) -> std::result::Result<Ref, OutOfMemory> {
        let root = &self.space().class_record(class.id).mirror;
        if root.load(Ordering::Acquire) == 0 {
            let (mirror_class, id) = self.mirror_layout();
            let mirror = mutator.new_instance(mirror_class, roots)?;
            self.space().set_field(mirror, id, class.id.0);
            // If another thread was first, its object stays.
            let _ = root.compare_exchange(0, mirror.0, Ordering::AcqRel, Ordering::Acquire);
        }
        Ok(Ref(root.load(Ordering::Acquire)))
    }
}

impl<'vm> Thread<'vm> {
    /// Loads a class, an array type or a primitive type, with no access check.
    pub fn class(&mut self, descriptor: &str) -> Result<&'vm Class> {
        self.vm.load(&Type::new(descriptor)).map_err(|error| self.raise(&error))
    }

    pub fn mirror(&mut self, class: &Class) -> Result<Ref> {
        self.vm.make_mirror(&mut self.mutator, &mut self.stack, class).map_err(|_| self.out_of_memory())
    }

    pub fn class_of_mirror(&self, mirror: Ref) -> &'vm Class {
        self.vm.class(ClassId(self.space().field(mirror, self.vm.mirror_layout().1)))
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
        let class = self.class(T::ARRAY)?;
        let array = self.new_array(class, values.len().try_into().unwrap_or(i32::MAX))?;
        self.space().write_elements(array, 0, values);
        Ok(array)
    }

    /// An array of this type, with an object of its component type for each item.
    pub fn new_object_array<T>(
        &mut self,
        descriptor: &str,
        items: &[T],
        mut make: impl FnMut(&mut Self, &T) -> Result<Ref>,
    ) -> Result<Ref> {
        let class = self.class(descriptor)?;
        self.scoped(|t| {
            let array = t.new_array(class, items.len().try_into().unwrap_or(i32::MAX))?;
            let array = t.root(array);
            for (item, index) in items.iter().zip(0..) {
                let element = t.scoped(|t| make(t, item))?;
                t.space().set_element(t.get(array), index, element);
            }
            Ok(t.get(array))
        })
    }
}
