//! A `Code` attribute: its registers, its handlers and its debug tables.

use std::ops::Range;

use noak::reader::AttributeContent;
use noak::reader::attributes::{self, Code as CodeAttribute};
use noak::reader::cpool::Index;

use super::decode::{Op, Ops};
use super::frame::slots;
use super::pool::Pool;
use super::subroutines;
use super::translate::Translator;
use super::{Fault, LazyCode, Result, each_attribute};
use crate::limits::METHOD_TABLES;
use crate::{AccessFlags, Code, LineEntry, LocalVariable, Pc, Proto, Reg, Type, Width};

/// Where the instructions start in the attribute, after the two maxima and their length.
const HEADER_SIZE: usize = 8;

/// All that the translator needs to know of a method.
pub(super) struct Body<'m> {
    pub(super) class: Type,
    pub(super) proto: &'m Proto,
    pub(super) flags: AccessFlags,
    pub(super) ops: Ops,
    /// Where the instructions start in the file.
    pub(super) start: usize,
    pub(super) registers: Registers,
    /// Disjoint, in ascending order, and covering all instructions.
    pub(super) regions: Vec<Region>,
}

/// Instructions that have the same handlers.
pub(super) struct Region {
    pub(super) ops: Range<usize>,
    /// What each catches, and its first instruction.
    pub(super) handlers: Vec<(Option<Type>, usize)>,
}

/// The registers of a frame, in this order: the stack with some to spare, the lock of a synchronized method,
/// the locals that are not arguments, and the arguments.
pub(super) struct Registers {
    pub(super) stack: u16,
    pub(super) lock: Option<Reg>,
    pub(super) locals: u16,
    pub(super) arguments: u16,
    /// How many locals stay in the registers that the arguments arrive in: all of those, or none.
    pub(super) in_place: u16,
    pub(super) count: u16,
}

impl Registers {
    fn new(method: &LazyCode, code: &CodeAttribute<'_>, ops: &Ops) -> Result<Self> {
        let arguments = method.proto.register_count() as u16 + u16::from(!method.flags.contains(AccessFlags::STATIC));
        let locals = code.max_locals();
        if locals < arguments {
            return Err(Fault::new("the arguments do not fit in the locals"));
        }
        // A long that lies half in the last argument needs the locals in one piece.
        let straddles = |op: &Op| matches!(*op, Op::Store(Width::Wide, slot) if Some(slot) == arguments.checked_sub(1));
        let in_place = if ops.list.iter().any(straddles) { 0 } else { arguments };
        let spare = ops.list.iter().map(|op| match *op {
            Op::Swap => 1,
            Op::NewArray(_, dimensions @ 2..) => 2 * u32::from(dimensions),
            _ => 0,
        });
        let is_synchronized = method.flags.contains(AccessFlags::DECLARED_SYNCHRONIZED);
        let stack = u32::from(code.max_stack()).max(is_synchronized.into()) + spare.max().unwrap_or(0);
        let count = stack + u32::from(is_synchronized) + u32::from(locals - in_place) + u32::from(arguments);
        let count = u16::try_from(count).map_err(|_| Fault::new("the frame needs more than 65535 registers"))?;
        let stack = stack as u16;
        Ok(Self { stack, lock: is_synchronized.then_some(stack), locals, arguments, in_place, count })
    }

    /// The register of the local in `slot`.
    pub(super) fn local(&self, slot: u16, width: Width) -> Result<Reg> {
        let end = u32::from(slot) + u32::from(slots(width));
        if end > self.locals.into() || (slot < self.in_place && end > self.in_place.into()) {
            return Err(Fault::new(format!("there is no such local as {slot}")));
        }
        let first_argument = self.count - self.arguments;
        Ok(if slot < self.in_place { first_argument + slot } else { first_argument - (self.locals - slot) })
    }
}

/// Translates the code of `method`, which is in the file `bytes`.
pub(super) fn translate<'a>(method: &LazyCode, bytes: &[u8], pool: &Pool<'a>) -> Result<Code> {
    let attributes = pool.declared_methods()?[method.index].attributes();
    let code = attributes.find_attribute::<CodeAttribute<'a>>(pool.entries())?;
    let code = code.ok_or_else(|| Fault::new("the code is missing"))?;
    let instructions = bytes[method.content.clone()].split_first_chunk::<HEADER_SIZE>().and_then(|(header, rest)| {
        let [.., 0, 0, high, low] = *header else { return None };
        rest.get(..u16::from_be_bytes([high, low]).into())
    });
    let instructions = instructions.ok_or_else(|| Fault::new("the code is longer than 65535 bytes"))?;

    let class = pool.class(pool.file.this_class())?;
    let start = method.content.start + HEADER_SIZE;
    let ops = Ops::decode(pool, &class, &code, (instructions, start))?;
    let (registers, regions) = (Registers::new(method, &code, &ops)?, regions(pool, &code, &ops)?);
    let has_subroutines = ops.list.iter().any(|op| matches!(op, Op::Jsr(_) | Op::Ret(_)));
    let (ops, regions) = if has_subroutines { subroutines::inline(&ops, &regions)? } else { (ops, regions) };
    let body = Body { class, proto: &method.proto, flags: method.flags, ops, start, registers, regions };
    let (mut translated, starts) = Translator::run(&body)?;
    let op_at = |offset: u32| body.ops.offsets.partition_point(|&start| start < offset).min(body.ops.list.len());
    let mut lines = Vec::new();
    each_attribute(bytes, pool, &code.attributes(), |name, attribute| {
        if name == b"LineNumberTable" {
            // noak reads the offsets in this table as four bytes, where the format has two.
            let (entries, _) = attribute.content().get(2..).unwrap_or_default().as_chunks();
            let number = |high, low| u32::from(u16::from_be_bytes([high, low]));
            lines.extend(entries.iter().map(|&[a, b, c, d]| (number(a, b), number(c, d))));
        } else if name == b"LocalVariableTable"
            // The scope of a variable is no longer one range once subroutines are copied.
            && !has_subroutines
            && let AttributeContent::LocalVariableTable(table) = attribute.read_content(pool.entries())?
        {
            let entries = table.locals().into_iter().map_while(|entry| entry.ok());
            let pc_at = |offset| starts[op_at(offset)];
            translated.locals.extend(entries.filter_map(|entry| local_variable(pool, &body, &entry, pc_at)));
        }
        Ok(())
    })?;
    add_lines(&mut translated, lines, &body.ops, &starts);
    translated.jvm_locals =
        (0..body.registers.locals).map(|slot| body.registers.local(slot, Width::Single).ok()).collect();
    Ok(translated)
}

/// Splits the JVM's handler ranges, which may overlap, into disjoint ones.
fn regions<'a>(pool: &Pool<'a>, code: &CodeAttribute<'a>, ops: &Ops) -> Result<Vec<Region>> {
    let count = ops.list.len();
    let mut bounds = vec![0, count];
    let mut table = Vec::new();
    for entry in code.exception_handlers() {
        match [entry.start(), entry.end(), entry.handler()].map(|offset| ops.index_at(offset.as_u32())) {
            [Some(start), Some(end), Some(target)] if start < end && target < count => {
                bounds.extend([start, end]);
                table.push((start..end, entry.catch_type().map(|index| pool.class(index)).transpose()?, target));
            }
            _ => return Err(Fault::new("a handler or its range does not lie on instructions")),
        }
    }
    bounds.sort_unstable();
    bounds.dedup();
    let mut regions: Vec<_> =
        bounds.windows(2).map(|pair| Region { ops: pair[0]..pair[1], handlers: Vec::new() }).collect();
    let mut uses = 0;
    for (range, class, target) in table {
        let [first, last] = [range.start, range.end].map(|op| bounds.partition_point(|&bound| bound < op));
        uses += last - first;
        METHOD_TABLES.check(uses)?;
        for Region { handlers, .. } in &mut regions[first..last] {
            if !matches!(handlers.last(), Some((None, _))) {
                handlers.push((class.clone(), target));
            }
        }
    }
    Ok(regions)
}

/// An entry of the table of locals, unless it is damaged, names no register or covers no instruction.
fn local_variable(
    pool: &Pool<'_>,
    body: &Body<'_>,
    entry: &attributes::LocalVariable,
    pc_at: impl Fn(u32) -> Pc,
) -> Option<LocalVariable> {
    let name = pool.name(Index::new(entry.name().as_u16()).ok()?).ok()?;
    let ty = pool.value_type(Index::new(entry.descriptor().as_u16()).ok()?).ok()?;
    let [start, end] = [entry.range().start, entry.range().end].map(|offset| pc_at(offset.as_u32()));
    let register = ty.storage().and_then(|storage| body.registers.local(entry.index(), storage.width()).ok());
    register.filter(|_| start < end).map(|register| LocalVariable { register, start, end, name, ty })
}

/// Adds the lines of a table of offsets and line numbers. What precedes the first JVM instruction gets its line.
fn add_lines(code: &mut Code, mut table: Vec<(u32, u32)>, ops: &Ops, starts: &[Pc]) {
    table.sort_by_key(|&(offset, _)| offset);
    let mut current = None;
    for (op, &offset) in ops.offsets[..ops.list.len()].iter().enumerate() {
        let entry = table.partition_point(|&(start, _)| start <= offset).checked_sub(1);
        if let Some(entry) = entry.filter(|&entry| current.replace(entry) != Some(entry)) {
            let pc = if op == 0 { 0 } else { starts[op] };
            code.lines.pop_if(|last| last.pc == pc);
            code.lines.extend(((pc as usize) < code.insns.len()).then_some(LineEntry { pc, line: table[entry].1 }));
        }
    }
}
