//! Resolves an operation when it first runs.

use dexlift_compiler::bytecode::{Insn, InvokeKind, MethodRef};
use dexlift_compiler::host::Dispatch;

use crate::classes::{Call, Class, Field};
use crate::decoded::Opcode::*;
use crate::decoded::{Op, Opcode, by_storage};
use crate::exec::frame::Frame;
use crate::exec::{Result, Thread};
use crate::objects::mirrors;

/// Rewrites the frame's current operation so that it holds what it names, or throws the linkage error.
#[cold]
pub(super) fn link<'vm>(t: &mut Thread<'vm>, frame: Frame<'vm>, op: &Op) -> Result<()> {
    let (from, insn) = (t.classes.method(frame.body.method), frame.insn());
    let resolver = t.classes.resolver(from);
    let with_class = |opcode| move |class: &Class| op.resolve(opcode, class.id.0, 0);
    if let Insn::ConstString { text, .. } = insn {
        return t.literal(t.classes.class(from.holder), text).map(|root| op.resolve(ConstObject, root, 0));
    }
    if let Insn::ConstClass { class, .. } = insn {
        let class = t.linking(|| resolver.literal(class))?;
        return t.mirror(class).map(|_| op.resolve(ConstObject, mirrors::root(class), 0));
    }
    if let Insn::Invoke { kind, method, .. } = insn {
        let call = t.linking(|| resolver.call(*kind, method))?;
        if method.is_constructor() {
            t.vm.jit.distrust_reconstructed_fields(&mut t.mutator, &mut t.stack, from);
        }
        link_call(op, *kind, method, call);
        return Ok(());
    }
    t.linking(|| match insn {
        Insn::NewInstance { class, .. } => resolver.instantiable(class).map(with_class(NewInstance)),
        Insn::NewArray { class, .. } => resolver.class(class).map(with_class(NewArray)),
        Insn::FilledNewArray { class, .. } => resolver.class(class).map(with_class(FilledNewArray)),
        Insn::CheckCast { class, .. } => resolver.class(class).map(with_class(CheckCast)),
        Insn::InstanceOf { class, .. } => resolver.class(class).map(with_class(InstanceOf)),
        Insn::FieldGet { object, field, .. } => {
            resolver.field(field, object.is_none(), false).map(|field| link_field(op, field, false))
        }
        Insn::FieldPut { object, field, .. } => {
            resolver.field(field, object.is_none(), true).map(|field| link_field(op, field, true))
        }
        _ => Err(resolver.link_error(insn).expect("all other operations that wait to be linked are malformed")),
    })
}

fn link_call(op: &Op, kind: InvokeKind, named: &MethodRef, Call { method, dispatch }: Call<'_>) {
    let (opcode, operand) = match dispatch {
        _ if kind == InvokeKind::Virtual && named.class.is_array() && &*named.name == "clone" => (CloneArray, 0),
        Dispatch::Direct if kind == InvokeKind::Static => (InvokeStatic, method.holder.0),
        Dispatch::Direct => (InvokeDirect, 0),
        Dispatch::Virtual(slot) => (InvokeVirtual, slot),
        Dispatch::Interface(slot) => (InvokeInterface, slot),
    };
    op.resolve(opcode, method.id.0, operand);
}

fn link_field(op: &Op, field: &Field, is_write: bool) {
    let general = if is_write { PutField } else { GetField };
    let opcodes: [Opcode; 7] = match (field.is_static(), is_write) {
        _ if field.is_volatile() => [general; 7],
        (false, false) => [IgetBoolean, IgetByte, IgetChar, IgetShort, Iget32, Iget64, IgetRef],
        (false, true) => [Iput8, Iput8, Iput16, Iput16, Iput32, Iput64, IputRef],
        (true, false) => [general, general, general, general, Sget32, Sget64, SgetRef],
        (true, true) => [general, general, general, general, Sput32, Sput64, SputRef],
    };
    op.z.set(field.is_volatile().into());
    op.resolve(by_storage(field.storage, opcodes), field.offset, if field.is_static() { field.holder.0 } else { 0 });
}
