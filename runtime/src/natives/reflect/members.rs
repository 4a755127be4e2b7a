//! Lists, locates and calls members. A member is its class's mirror with its place in that class.

use dexlift_compiler::bytecode::{AccessFlags, Storage};

use super::strings;
use crate::exec::{Native, Result, Thread, Value, natives};
use crate::memory::{Local, Ref};

pub(crate) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/reflect/Members.names(Ljava/lang/Class;Z)[Ljava/lang/String;" => names,
    "jdk/internal/core/reflect/Members.modifiers(Ljava/lang/Class;Z)[I" => modifiers,
    "jdk/internal/core/reflect/Declaration.offset(Ljava/lang/Class;IZ)J" => offset,
    "jdk/internal/core/reflect/Declaration.allocate(Ljava/lang/Class;)Ljava/lang/Object;" => allocate,
    "jdk/internal/core/reflect/Declaration.invoke(Ljava/lang/Class;IZLjava/lang/Object;[J[Ljava/lang/Object;)Ljava/lang/Object;" =>
        invoke,
};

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

/// Integers and the bits of a float cross to Java extended to a long.
fn extended(bits: u64, storage: Storage) -> i64 {
    if storage.size() == 8 { bits as i64 } else { i64::from(bits as i32) }
}

/// Whoever knows a field's offset can write it unseen, so it must say whether it will.
fn offset(t: &mut Thread, mirror: Ref, index: i32, is_for_writing: bool) -> i64 {
    let field = &t.class_of_mirror(mirror).fields[index as usize];
    if is_for_writing {
        t.distrust(field);
    }
    field.offset.into()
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
