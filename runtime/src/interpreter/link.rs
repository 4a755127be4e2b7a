//! Resolves an operation when it first runs.

use dexlift_compiler::bytecode::{FieldRef, Insn, InvokeKind};
use dexlift_compiler::host::{ClassId, Dispatch};

use super::decode::by_storage;
use super::ops::Opcode::*;
use super::ops::{Op, Opcode};
use crate::classes::{Call, LinkError, Method};
use crate::vm::{Frame, Result, Runtime, Thread};

/// Rewrites the frame's current operation so that it holds what it names, or throws the linkage error.
#[cold]
pub(super) fn link(t: &mut Thread<'_>, frame: Frame) -> Result<()> {
    let (vm, op, body) = (t.vm, frame.cursor(), frame.body(t.vm));
    let (from, insn) = (vm.method(body.method), body.insn(op));
    let with_class = |opcode, class: ClassId| op.resolve(opcode, class.0, 0);
    if matches!(insn, Insn::Invoke { method, .. } if method.is_constructor()) {
        t.distrust_reconstructed_fields(from);
    }
    let outcome = match insn {
        Insn::ConstString { text, .. } => return t.literal(text).map(|root| op.resolve(ConstObject, root, 0)),
        Insn::ConstClass { class, .. } => match vm.resolve_literal(from, class) {
            Ok(class) => return t.mirror(class).map(|_| op.resolve(ConstObject, class.mirror_root(), 0)),
            Err(error) => Err(error),
        },
        Insn::NewInstance { class, .. } => vm.resolve_new(from, class).map(|class| with_class(NewInstance, class.id)),
        Insn::NewArray { class, .. } => vm.resolve_class(from, class).map(|class| with_class(NewArray, class.id)),
        Insn::FilledNewArray { class, .. } => {
            vm.resolve_class(from, class).map(|class| with_class(FilledNewArray, class.id))
        }
        Insn::CheckCast { class, .. } | Insn::InstanceOf { class, .. } => {
            vm.resolve_class(from, class).map(|class| with_class(op.opcode(), class.id))
        }
        Insn::FieldGet { object, field, .. } => link_field(vm, from, &op, field, object.is_none(), false),
        Insn::FieldPut { object, field, .. } => link_field(vm, from, &op, field, object.is_none(), true),
        Insn::Invoke { kind, method, .. } => vm.resolve_call(from, *kind, method).map(|Call { method, dispatch }| {
            let (opcode, operand) = match dispatch {
                Dispatch::Direct if *kind == InvokeKind::Static => (InvokeStatic, method.holder.0),
                Dispatch::Direct => (InvokeDirect, 0),
                Dispatch::Virtual(slot) => (InvokeVirtual, slot),
                Dispatch::Interface(slot) => (InvokeInterface, slot),
            };
            op.resolve(opcode, method.id.0, operand);
        }),
        _ => Err(vm.link_error(from, insn).expect("all other operations that wait to be linked are unsupported")),
    };
    outcome.map_err(|error| t.raise(&error))
}

fn link_field(
    vm: &Runtime,
    from: &Method,
    op: &Op,
    reference: &FieldRef,
    is_static: bool,
    is_write: bool,
) -> std::result::Result<(), LinkError> {
    let field = vm.resolve_field(from, reference, is_static, is_write)?;
    let general = if is_write { PutField } else { GetField };
    let opcodes: [Opcode; 7] = match (is_static, is_write) {
        _ if field.is_volatile() => [general; 7],
        (false, false) => [IgetBoolean, IgetByte, IgetChar, IgetShort, Iget32, Iget64, IgetRef],
        (false, true) => [Iput8, Iput8, Iput16, Iput16, Iput32, Iput64, IputRef],
        (true, false) => [general, general, general, general, Sget32, Sget64, SgetRef],
        (true, true) => [general, general, general, general, Sput32, Sput64, SputRef],
    };
    op.z.set(field.is_volatile().into());
    op.resolve(by_storage(field.storage, opcodes), field.offset, if is_static { field.holder.0 } else { 0 });
    Ok(())
}
