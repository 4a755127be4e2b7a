//! A class's *mirror* is its `java.lang.Class`. It is made on first use, and kept by a root in the class's record.

use std::sync::atomic::Ordering;

use dexlift_compiler::abi::{Address, ClassRecord};
use dexlift_compiler::host::ClassId;

use crate::classes::{Class, Classes, Known, KnownField};
use crate::memory::{Mutator, OutOfMemory, Ref, Roots};

/// The address of the root that holds the mirror.
pub fn root(class: &Class) -> Address {
    class.id.0 + std::mem::offset_of!(ClassRecord, mirror) as Address
}

pub fn get(
    classes: &Classes,
    mutator: &mut Mutator,
    roots: &mut impl Roots,
    class: &Class,
) -> Result<Ref, OutOfMemory> {
    let root = &classes.space().class_record(class.id).mirror;
    if root.load(Ordering::Acquire) == 0 {
        let mirror = mutator.new_instance(classes.core(Known::Class).id, roots)?;
        classes.space().set_field(mirror, classes.offset(KnownField::ClassId), class.id.0);
        classes.space().set_field(
            mirror,
            classes.offset(KnownField::MirrorLoader),
            classes.loader_object(class.loader),
        );
        // If another thread was first, its object stays.
        let _ = root.compare_exchange(0, mirror.0, Ordering::AcqRel, Ordering::Acquire);
    }
    Ok(Ref(root.load(Ordering::Acquire)))
}

/// The class that a mirror stands for.
#[inline]
pub fn class_of(classes: &Classes, mirror: Ref) -> &Class {
    classes.class(ClassId(classes.space().field(mirror, classes.offset(KnownField::ClassId))))
}
