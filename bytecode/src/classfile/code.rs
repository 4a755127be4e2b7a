//! Reads a `Code` attribute, has it translated, and adds its debug tables.

use std::ops::Range;

use noak::reader::AttributeContent;
use noak::reader::attributes::{self, Code as CodeAttribute};
use noak::reader::cpool::Index;

use super::attributes::{Kind, each_attribute};
use super::body::{Body, Region, Registers};
use super::decode::{Op, Ops};
use super::fault::{Fault, Result};
use super::pool::Pool;
use super::subroutines;
use super::translate::Translator;
use crate::limits::METHOD_TABLES;
use crate::model::{AccessFlags, Code, LineEntry, LocalVariable, Name, Pc, Proto, Width};

/// Where the instructions start in the attribute, after `max_stack`, `max_locals` and `code_length`.
const HEADER_SIZE: usize = 8;

/// A method with code, and where that is.
pub(super) struct Declaration {
    /// Its place among the class's methods.
    pub index: usize,
    /// Where the content of its `Code` attribute lies in the file.
    pub content: Range<usize>,
    pub name: Name,
    pub proto: Proto,
    pub flags: AccessFlags,
}

/// Translates the code of `method`, which is in the file `bytes`.
pub(super) fn translate<'a>(method: &Declaration, bytes: &[u8], pool: &Pool<'a>) -> Result<Code> {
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
    let (registers, regions) = (Registers::new(&method.proto, method.flags, &code, &ops)?, regions(pool, &code, &ops)?);
    let has_subroutines = ops.list.iter().any(|op| matches!(op, Op::Jsr(_) | Op::Ret(_)));
    let (ops, regions) = if has_subroutines { subroutines::inline(&ops, &regions)? } else { (ops, regions) };
    let body = Body { class, proto: &method.proto, flags: method.flags, ops, start, registers, regions };
    let (mut translated, starts) = Translator::run(&body)?;
    let op_at = |offset: u32| body.ops.offsets.partition_point(|&start| start < offset).min(body.ops.list.len());
    let mut lines = Vec::new();
    each_attribute(bytes, pool, &code.attributes(), |kind, attribute| {
        if kind == Kind::LineNumberTable {
            // noak reads the offsets in this table as four bytes, where the format has two.
            let (entries, _) = attribute.content().get(2..).unwrap_or_default().as_chunks();
            let number = |high, low| u32::from(u16::from_be_bytes([high, low]));
            lines.extend(entries.iter().map(|&[a, b, c, d]| (number(a, b), number(c, d))));
        } else if kind == Kind::LocalVariableTable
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
