//! Code items: instructions, payloads, handlers and debug information.

use std::sync::Arc;

use super::Dex;
use super::cursor::Cursor;
use crate::error::ReadError;
use crate::limits;
use crate::model::{ArrayData, Code, CodeSource, Handler, MethodRef, Reg, TryRange};
use crate::opcodes::{Argument, Format, Meaning, Opcode, Operands, Pool, Registers, Tail};
use crate::reading::code_units::{Body, DebugEvent, Payload, RawInsn, Signature};
use crate::reading::fault::{Fault, Result, bail};

/// The code of one method, not yet decoded.
pub(super) struct CodeItem {
    pub dex: Arc<Dex>,
    pub offset: u32,
    pub method: Arc<MethodRef>,
    pub is_static: bool,
}

impl CodeSource for CodeItem {
    fn load(&self) -> std::result::Result<Code, ReadError> {
        self.decode().map_err(|fault| self.dex.file.error(fault))
    }
}

impl CodeItem {
    fn decode(&self) -> Result<Code> {
        let dex = &*self.dex;
        let cursor = &mut dex.cursor(self.offset);
        let [registers, ins, _outs, try_count] = [cursor.u16()?, cursor.u16()?, cursor.u16()?, cursor.u16()?];
        let (debug_info, units) = (cursor.u32()?, cursor.u32()? as usize);
        let start = cursor.at;
        limits::METHOD_SIZE.check(units).map_err(|limit| Fault::new(start - 4, limit))?;
        let mut body = Body { registers, ins, ..Body::default() };
        let end = start + 2 * units;
        while cursor.at < end {
            let at = cursor.at;
            dex.item(cursor, ((at - start) / 2) as u32, &mut body)?;
            if cursor.at > end {
                bail!(at, "an instruction runs past the end of its method");
            }
        }
        if try_count > 0 {
            cursor.take(units % 2 * 2)?;
            body.tries = dex.tries(cursor, try_count, units)?;
        }
        // Obfuscators damage debug information, and Android runs such code. What precedes the damage is kept.
        if debug_info != 0 {
            dex.debug_info(&mut dex.cursor(debug_info), &mut body).ok();
        }
        let signature =
            Signature { receiver: (!self.is_static).then_some(&self.method.class), proto: &self.method.proto };
        body.into_code(&signature).map_err(|fault| Fault { at: start + 2 * fault.at, ..fault })
    }
}

impl Dex {
    /// Decodes one instruction or payload.
    fn item(&self, cursor: &mut Cursor<'_>, offset: u32, body: &mut Body) -> Result<()> {
        let at = cursor.at;
        let first = cursor.u16()?;
        let payload = match first {
            0x0100 => packed_switch(cursor)?,
            0x0200 => sparse_switch(cursor)?,
            0x0300 => array_data(cursor)?,
            _ => {
                let Some(opcode) = Opcode::from_byte(first as u8) else {
                    bail!(at, "{:#04x} is not an opcode", first as u8)
                };
                let word = cursor.number(2 * (opcode.format.units() as usize - 1))? << 16 | u128::from(first);
                body.insns.push(RawInsn { offset, opcode, operands: self.operands(opcode, word, offset, at)? });
                return Ok(());
            }
        };
        body.payloads.insert(offset, payload);
        Ok(())
    }

    fn operands(&self, opcode: &Opcode, word: u128, offset: u32, at: usize) -> Result<Operands> {
        let registers = match opcode.format.registers() {
            Registers::Fixed(fields) => fields.iter().map(|field| field.unsigned(word) as Reg).collect(),
            Registers::List => match Format::LIST.1.get(..Format::LIST.0.unsigned(word) as usize) {
                Some(fields) => fields.iter().map(|field| field.unsigned(word) as Reg).collect(),
                None => bail!(at, "{} lists more than five registers", opcode.name),
            },
            Registers::Range => {
                let (count, first) = (Format::RANGE.0.unsigned(word), Format::RANGE.1.unsigned(word));
                if first + count > u64::from(Reg::MAX) {
                    bail!(at, "the registers of {} run past the last one", opcode.name);
                }
                (first as Reg..(first + count) as Reg).collect()
            }
        };
        let argument = match opcode.format.tail() {
            Tail::None => Argument::None,
            Tail::Literal(field, shift) => Argument::Literal(field.signed(word) << shift),
            Tail::Target(field) => Argument::Address(i64::from(offset) + field.signed(word)),
            Tail::Index(field) => {
                let index = field.unsigned(word) as u32;
                match opcode.pool() {
                    Pool::String => Argument::String(self.string(index, at)?),
                    Pool::Type => Argument::Type(self.ty(index, at)?),
                    Pool::Field => Argument::Field(self.field(index, at)?),
                    Pool::Method => Argument::Method(self.method(index, at)?),
                    Pool::MethodAndProto => {
                        let proto = self.proto(Format::PROTO.unsigned(word) as u32, at)?;
                        Argument::MethodAndProto(self.method(index, at)?, proto)
                    }
                    Pool::Proto => Argument::Proto(self.proto(index, at)?),
                    Pool::MethodHandle => Argument::MethodHandle(self.method_handle(index, at)?),
                    Pool::CallSite => Argument::CallSite(self.call_site(index, at)?),
                }
            }
        };
        Ok(Operands { registers, argument })
    }

    fn tries(&self, cursor: &mut Cursor<'_>, count: u16, units: usize) -> Result<Vec<TryRange>> {
        let lists = cursor.at + 8 * usize::from(count);
        let mut tries: Vec<TryRange> = Vec::new();
        let mut handler_count = 0;
        for _ in 0..count {
            let at = cursor.at;
            let start = cursor.u32()?;
            let end = start.saturating_add(cursor.u16()?.into());
            if end as usize > units || tries.last().is_some_and(|last| last.end > start) {
                bail!(at, "a try block overlaps the one before it, or runs past the end of its method");
            }
            let mut list = Cursor::new(&self.file.bytes, lists + usize::from(cursor.u16()?));
            let size = list.sleb()?;
            handler_count += size.unsigned_abs() as usize;
            limits::METHOD_TABLES.check(handler_count).map_err(|limit| Fault::new(at, limit))?;
            let mut handlers = Vec::new();
            for _ in 0..size.unsigned_abs() {
                let at = list.at;
                handlers.push(Handler { class: Some(self.ty(list.uleb()?, at)?), target: list.uleb()? });
            }
            if size <= 0 {
                handlers.push(Handler { class: None, target: list.uleb()? });
            }
            tries.push(TryRange { start, end, handlers });
        }
        Ok(tries)
    }

    fn debug_info(&self, cursor: &mut Cursor<'_>, body: &mut Body) -> Result<()> {
        let at = cursor.at;
        let name = |cursor: &mut Cursor<'_>| cursor.optional_index()?.map(|index| self.name(index, at)).transpose();
        let register = |cursor: &mut Cursor<'_>| Ok(Reg::try_from(cursor.uleb()?).unwrap_or(Reg::MAX));
        let (mut offset, mut line) = (0u32, cursor.uleb()?);
        for _ in 0..cursor.uleb()?.min(Reg::MAX.into()) {
            body.parameter_names.push(name(cursor)?);
        }
        // R8 lets many methods share one long table, so reading stops at the end of this method.
        let last = body.insns.last().map_or(0, |insn| insn.offset);
        while offset <= last && cursor.at - at < limits::METHOD_SIZE.most {
            match cursor.u8()? {
                0 => break,
                1 => offset = offset.saturating_add(cursor.uleb()?),
                2 => line = line.wrapping_add_signed(cursor.sleb()?),
                opcode @ (3 | 4) => {
                    let (register, name) = (register(cursor)?, name(cursor)?);
                    let ty = cursor.optional_index()?.map(|index| self.ty(index, at)).transpose()?;
                    if opcode == 4 {
                        let _generic_signature = cursor.uleb()?;
                    }
                    body.debug.push((offset, DebugEvent::Start(register, name.zip(ty))));
                }
                5 => body.debug.push((offset, DebugEvent::End(register(cursor)?))),
                6 => body.debug.push((offset, DebugEvent::Restart(register(cursor)?))),
                7 | 8 => {}
                9 => drop(cursor.uleb()?),
                special => {
                    let step = special - 10;
                    offset += u32::from(step / 15);
                    line = line.wrapping_add_signed(i32::from(step % 15) - 4);
                    body.debug.push((offset, DebugEvent::Line(line)));
                }
            }
        }
        Ok(())
    }
}

fn signed_words(cursor: &mut Cursor<'_>, count: u16) -> Result<Vec<i32>> {
    Ok(cursor.take(4 * usize::from(count))?.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect())
}

fn packed_switch(cursor: &mut Cursor<'_>) -> Result<Payload> {
    let (count, first) = (cursor.u16()?, cursor.u32()? as i32);
    let targets = signed_words(cursor, count)?;
    let cases = (0..).zip(targets).map(|(index, target)| (first.wrapping_add(index), target.into())).collect();
    Ok(Payload::Switch { meaning: Meaning::PackedSwitch, relative: true, cases })
}

fn sparse_switch(cursor: &mut Cursor<'_>) -> Result<Payload> {
    let count = cursor.u16()?;
    let (keys, targets) = (signed_words(cursor, count)?, signed_words(cursor, count)?);
    let cases = keys.into_iter().zip(targets.into_iter().map(i64::from)).collect();
    Ok(Payload::Switch { meaning: Meaning::SparseSwitch, relative: true, cases })
}

fn array_data(cursor: &mut Cursor<'_>) -> Result<Payload> {
    let (element_size, count) = (cursor.u16()?, cursor.u32()?);
    // Any size is read: obfuscators hide junk in data that no instruction uses, and ART looks only at what is used.
    let length = usize::from(element_size) * count as usize;
    let bytes = cursor.take(length.next_multiple_of(2))?[..length].to_vec();
    Ok(Payload::Array(Arc::new(ArrayData { element_size: element_size.try_into().unwrap_or(u8::MAX), bytes })))
}
