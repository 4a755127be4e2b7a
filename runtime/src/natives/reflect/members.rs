//! Lists, reads, writes and calls members. A member is its class's mirror with its place in that class.

use std::sync::atomic::Ordering;

use dexlift_compiler::bytecode::{AccessFlags, Storage};

use super::strings;
use crate::classes::{Field, KnownField};
use crate::exec::{Native, Result, Thread, Value, natives};
use crate::memory::{Local, Ref};

pub(crate) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/reflect/Members.cached(Ljava/lang/Class;Ljava/lang/Object;)Ljava/lang/Object;" => cached,
    "jdk/internal/core/reflect/Declaration.offset(Ljava/lang/Class;I)J" => offset,
    "jdk/internal/core/reflect/Members.names(Ljava/lang/Class;Z)[Ljava/lang/String;" => names,
    "jdk/internal/core/reflect/Members.modifiers(Ljava/lang/Class;Z)[I" => modifiers,
    "jdk/internal/core/reflect/Declaration.getBits(Ljava/lang/Class;ILjava/lang/Object;)J" => get_bits,
    "jdk/internal/core/reflect/Declaration.getReference(Ljava/lang/Class;ILjava/lang/Object;)Ljava/lang/Object;" =>
        get_reference,
    "jdk/internal/core/reflect/Declaration.set(Ljava/lang/Class;ILjava/lang/Object;JLjava/lang/Object;)V" => set,
    "jdk/internal/core/reflect/Declaration.allocate(Ljava/lang/Class;)Ljava/lang/Object;" => allocate,
    "jdk/internal/core/reflect/Declaration.invoke(Ljava/lang/Class;IZLjava/lang/Object;[J[Ljava/lang/Object;)Ljava/lang/Object;" =>
        invoke,
};

fn cached(t: &mut Thread, mirror: Ref, fresh: Ref) -> Ref {
    let slot = t.space().atomic_u32(mirror.0 + t.classes.offset(KnownField::ClassMembers));
    t.space().mark_card(mirror.0);
    slot.compare_exchange(Ref::NULL.0, fresh.0, Ordering::SeqCst, Ordering::SeqCst).map_or_else(Ref, |_| fresh)
}

fn names(t: &mut Thread, mirror: Ref, of_methods: bool) -> Result<Ref> {
    let class = t.class_of_mirror(mirror);
    let texts: Vec<_> = if of_methods {
        class.methods.iter().flat_map(|method| [method.name.to_string(), method.proto.to_string()]).map(Some).collect()
    } else {
        class.fields.iter().flat_map(|field| [field.name.to_string(), field.ty.to_string()]).map(Some).collect()
    };
    strings(t, &texts)
}

fn modifiers(t: &mut Thread, mirror: Ref, of_methods: bool) -> Result<Ref> {
    let class = t.class_of_mirror(mirror);
    let java_bits = |mut flags: AccessFlags| {
        if flags.contains(AccessFlags::DECLARED_SYNCHRONIZED) {
            flags |= AccessFlags::SYNCHRONIZED;
        }
        flags.bits() as i32 & 0xffff
    };
    let all: Vec<_> = if of_methods {
        class.methods.iter().map(|method| java_bits(method.flags)).collect()
    } else {
        class.fields.iter().map(|field| java_bits(field.flags)).collect()
    };
    t.new_array_of(&all)
}

fn locate<'vm>(t: &Thread<'vm>, mirror: Ref, index: i32, receiver: Ref) -> (&'vm Field, u32) {
    let field = &t.class_of_mirror(mirror).fields[index as usize];
    (field, if field.is_static() { field.offset } else { receiver.0 + field.offset })
}

/// Integers and the bits of a float cross to Java extended to a long.
fn extended(bits: u64, storage: Storage) -> i64 {
    if storage.size() == 8 { bits as i64 } else { i64::from(bits as i32) }
}

fn get_bits(t: &mut Thread, mirror: Ref, index: i32, receiver: Ref) -> i64 {
    let (field, address) = locate(t, mirror, index, receiver);
    extended(t.space().load_bits(address, field.storage, field.is_volatile()), field.storage)
}

fn get_reference(t: &mut Thread, mirror: Ref, index: i32, receiver: Ref) -> Ref {
    t.space().load_volatile(locate(t, mirror, index, receiver).1)
}

/// Whoever knows a field's offset can write it unseen.
fn offset(t: &mut Thread, mirror: Ref, index: i32) -> i64 {
    let (field, offset) = locate(t, mirror, index, Ref::NULL);
    t.distrust(field);
    offset.into()
}

fn set(t: &mut Thread, mirror: Ref, index: i32, receiver: Local, bits: i64, reference: Local) {
    let (field, offset) = locate(t, mirror, index, Ref::NULL);
    t.distrust(field);
    let (receiver, reference) = (t.get(receiver), t.get(reference));
    let address = if field.is_static() { offset } else { receiver.0 + offset };
    let bits = if field.storage == Storage::Reference { Value::Ref(reference).bits() } else { bits as u64 };
    t.space().store_bits(address, field.storage, bits, field.is_volatile());
    if field.storage == Storage::Reference && !field.is_static() {
        t.space().mark_card(receiver.0);
    }
}

fn allocate(t: &mut Thread, mirror: Ref) -> Result<Ref> {
    t.new_instance(t.class_of_mirror(mirror))
}

/// Each argument is in `bits` or in `references`. A primitive result goes to the last element of `bits`.
fn invoke(
    t: &mut Thread,
    mirror: Ref,
    index: i32,
    dispatches: bool,
    receiver: Ref,
    bits: Local,
    references: Ref,
) -> Result<Ref> {
    let method = &t.class_of_mirror(mirror).methods[index as usize];
    let arguments = (0..).zip(method.proto.params.iter()).map(|(position, ty)| match ty.storage() {
        Some(Storage::Reference) => Value::Ref(t.space().element(references, position)),
        storage => Value::from_bits(storage, t.space().element::<i64>(t.get(bits), position) as u64),
    });
    let arguments: Vec<_> =
        (!method.is_static()).then_some(Value::Ref(receiver)).into_iter().chain(arguments).collect();
    let result = if dispatches && method.is_virtual() {
        t.invoke_virtual(method, &arguments)
    } else {
        t.invoke(method, &arguments)
    }?;
    match method.proto.result.storage() {
        Some(Storage::Reference) => return Ok(result.object()),
        Some(storage) => {
            t.space().set_element(t.get(bits), method.proto.params.len() as u32, extended(result.bits(), storage));
        }
        None => {}
    }
    Ok(Ref::NULL)
}
