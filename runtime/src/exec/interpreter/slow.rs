//! The rarer and longer operations, kept out of the main loop.

use std::sync::atomic::{Ordering, fence};

use dexlift_compiler::abi::FailedCheck;
use dexlift_compiler::bytecode::{Insn, Pc, Storage, Width};
use dexlift_compiler::host::{ClassId, Failures};

use super::link::link;
use crate::decoded::{Body, Op};
use crate::exec::frame::Frame;
use crate::exec::{Result, Thread, Thrown};
use crate::memory::Ref;

/// Pops frames until one handles the pending exception, which is then returned with that frame at its handler.
#[cold]
pub(super) fn unwind(t: &mut Thread<'_>, floor: usize) -> Result<u64> {
    while t.stack.depth() > floor {
        // A loop can be made of handlers alone, so this is a safepoint.
        if let Some(frame) = t.stack.top_frame()
            && t.poll().is_ok()
            && let Some(exception) = t.pending()
        {
            frame.body.record_failure(frame.pc(), Failures::THREW);
            if let Some(handler) = find_handler(t, frame.body, frame.pc(), exception) {
                frame.set_pc(handler);
                return t.catch().map(|exception| exception.0.into());
            }
        }
        t.stack.pop();
    }
    Err(Thrown)
}

fn find_handler(t: &Thread<'_>, body: &Body, pc: Pc, exception: Ref) -> Option<Pc> {
    // Only a poll fails at any other instruction, and nothing handles that.
    let handlers = body.code.handlers_at(pc).iter().filter(|_| body.code.insns[pc as usize].can_throw());
    let resolver = t.classes.resolver(t.classes.method(body.method));
    let mut matching = handlers.filter(|handler| match &handler.class {
        Some(name) => resolver.caught(name).is_some_and(|class| t.classes.is_subtype(t.class_of(exception), class)),
        None => true,
    });
    matching.next().map(|handler| handler.target)
}

#[cold]
pub(super) fn initialize(t: &mut Thread<'_>, class: ClassId) -> Result<()> {
    t.initialize(t.classes.class(class))
}

/// Whether an object, which is not null, is an instance of the class that the operation names. It may move.
#[inline(always)]
pub(super) fn is_instance<'vm>(t: &mut Thread<'vm>, frame: Frame<'vm>, op: &Op, object: Ref) -> Result<bool> {
    let class = t.space().class_of(object);
    if op.x() == 0 {
        link(t, frame, op)?;
    }
    op.site().classes.record(class);
    let is_instance = t.classes.is_subtype_id(class, ClassId(op.x()));
    if !is_instance && t.classes.class(class).lacking.is_some() {
        t.note_doubt(t.classes.class(class), t.classes.class(ClassId(op.x())));
    }
    Ok(is_instance)
}

/// Counts the case that a switch takes, and returns its target; `None` if it has no case for the key.
#[inline(never)]
pub(super) fn switch(op: &Op, key: i32) -> Option<Pc> {
    let (table, counts) = op.site().switch.as_ref().expect("a switch is decoded with its table");
    let cases = &table.cases;
    let dense = cases.first().map(|&(first, _)| key.wrapping_sub(first) as u32 as usize);
    let dense = dense.filter(|&index| cases.get(index).is_some_and(|&(found, _)| found == key));
    let case = dense.or_else(|| cases.binary_search_by_key(&key, |&(key, _)| key).ok());
    counts[case.map_or(0, |index| index + 1)].bump();
    case.map(|index| cases[index].1)
}

#[inline(never)]
pub(super) fn filled_new_array(t: &mut Thread<'_>, frame: Frame<'_>, op: &Op) -> Result<u64> {
    let (class, args) = (t.classes.class(ClassId(op.x())), &op.site().args);
    let storage = class.element().unwrap_or(Storage::Reference);
    let array = t.new_array(class, args.len() as i32)?;
    for (&register, index) in args.iter().zip(0..) {
        if storage == Storage::Reference {
            t.space().set_element(array, index, frame.get::<Ref>(register));
        } else {
            t.space().store_bits(array.cell(index, storage), storage, frame.get::<u32>(register).into(), false);
        }
    }
    Ok(array.0.into())
}

#[inline(never)]
pub(super) fn fill_array_data(t: &mut Thread<'_>, frame: Frame<'_>, op: &Op) -> Result<()> {
    let Insn::FillArrayData { data, .. } = frame.insn() else { unreachable!("the opcode says so") };
    let array = t.non_null(frame.get(op.a))?;
    let (elements, length) = (data.bytes.chunks_exact(data.element_size.into()), t.space().length(array));
    if elements.len() > length as usize {
        return Err(t.fail(FailedCheck::Bounds, elements.len() as u32 - 1, length));
    }
    let storage = t.class_of(array).element().unwrap_or(Storage::Byte);
    for (bytes, index) in elements.zip(0..) {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        t.space().store_bits(array.cell(index, storage), storage, bits, false);
    }
    Ok(())
}

/// The object, null for a static field, and the storage of a `GetField` or a `PutField`.
fn locate_field(t: &mut Thread<'_>, frame: Frame<'_>, op: &Op) -> Result<(Ref, Storage)> {
    let (Insn::FieldGet { storage, .. } | Insn::FieldPut { storage, .. }) = *frame.insn() else {
        unreachable!("the opcode says so")
    };
    let object = match op.y.get() {
        0 => t.non_null(frame.get(op.b))?,
        class => t.initialize(t.classes.class(ClassId(class))).map(|()| Ref::NULL)?,
    };
    Ok((object, storage))
}

#[inline(never)]
pub(super) fn get_field(t: &mut Thread<'_>, frame: Frame<'_>, op: &Op) -> Result<()> {
    let (object, storage) = locate_field(t, frame, op)?;
    frame.set_bits(op.a, storage.width(), t.space().load_bits(object.0 + op.x(), storage, op.z.get() != 0));
    Ok(())
}

#[inline(never)]
pub(super) fn put_field(t: &mut Thread<'_>, frame: Frame<'_>, op: &Op) -> Result<()> {
    let (object, storage) = locate_field(t, frame, op)?;
    t.space().store_bits(object.0 + op.x(), storage, frame.bits(op.a, storage.width()), op.z.get() != 0);
    if storage.width() == Width::Reference && !object.is_null() {
        t.space().mark_card(object.0);
    }
    Ok(())
}

/// Comes before each store of a reference, so that no thread sees an object before its header and its final fields.
#[inline(always)]
pub(super) fn publish() {
    fence(Ordering::Release);
}

#[inline(never)]
pub(super) fn monitor_enter(t: &mut Thread<'_>, object: Ref) -> Result<()> {
    let object = t.non_null(object)?;
    t.mutator.lock(object, &mut t.stack).map_err(|_| t.terminated())
}

#[inline(never)]
pub(super) fn monitor_exit(t: &mut Thread<'_>, object: Ref) -> Result<()> {
    let object = t.non_null(object)?;
    t.mutator.unlock(object).map_err(|_| t.not_owner())
}

#[cold]
pub(super) fn throw(t: &mut Thread<'_>, exception: Ref) -> Thrown {
    t.non_null(exception).map_or(Thrown, |exception| t.throw_object(exception))
}
