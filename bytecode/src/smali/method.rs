//! Methods: their directives, instructions and payloads.

use std::collections::HashMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Parser;
use super::assemble::{Catch, Item, Label, Listing, Statement};
use super::scanner::{clip, is_name_byte};
use crate::model::{AccessFlags, ArrayData, EncodedValue, Method, Reg, Type};
use crate::opcodes::{Argument, Meaning, Opcode, Operands, Pool, Registers, Tail};
use crate::reading::code_units::{DebugEvent, Payload, Signature};
use crate::reading::declarations::finish_method;
use crate::reading::fault::{Fault, Result, bail};

impl Parser<'_> {
    /// What follows `.method`.
    pub(super) fn method(&mut self, start: usize, class: &Type) -> Result<Method> {
        let (flags, name, proto) = (self.modifiers(), self.name()?, self.proto()?);
        let receiver = (!flags.contains(AccessFlags::STATIC)).then_some(class);
        let Ok(ins) = u16::try_from(proto.register_count() + usize::from(receiver.is_some())) else {
            bail!(start, "the method has too many parameters")
        };
        let listing = Listing { ins, parameter_names: vec![None; proto.params.len()], ..Listing::default() };
        let parameter_annotations = vec![Vec::new(); proto.params.len()];
        let method = Method { name, proto, flags, code: None, annotations: Vec::new(), parameter_annotations };
        let mut body = BodyParser { parser: self, method, listing, labels: HashMap::new(), is_unbounded: false };
        body.statements()?;
        let BodyParser { mut method, listing, .. } = body;
        if !listing.statements.is_empty() {
            method.code = Some(listing.assemble(self.source, &Signature { receiver, proto: &method.proto })?);
        }
        finish_method(&mut method).map_err(|message| Fault::new(start, message))?;
        Ok(method)
    }
}

struct BodyParser<'p, 'a> {
    parser: &'p mut Parser<'a>,
    method: Method,
    listing: Listing<'a>,
    labels: HashMap<&'a str, usize>,
    is_unbounded: bool,
}

impl BodyParser<'_, '_> {
    fn statements(&mut self) -> Result<()> {
        loop {
            let at = self.parser.scan.start();
            if self.parser.scan.rest().starts_with(':') {
                self.define_label(at)?;
                continue;
            }
            let line = self.parser.scan.line();
            let item = match self.parser.scan.word() {
                ".end" if self.parser.scan.eat_words(&["method"]) => return Ok(()),
                ".array-data" => Item::Payload(self.array_data()?),
                ".packed-switch" => Item::Payload(self.packed_switch()?),
                ".sparse-switch" => Item::Payload(self.sparse_switch()?),
                word if word.is_empty() || word.starts_with('.') => {
                    self.directive(word, at)?;
                    continue;
                }
                word => self.instruction(word, at)?,
            };
            self.listing.statements.push(Statement { at, line, item });
        }
    }

    fn directive(&mut self, word: &str, at: usize) -> Result<()> {
        let event = match word {
            ".line" => DebugEvent::Line(self.int()? as u32),
            ".local" => self.local()?,
            ".end" if self.parser.scan.eat_words(&["local"]) => DebugEvent::End(self.register()?),
            ".restart" if self.parser.scan.eat_words(&["local"]) => DebugEvent::Restart(self.register()?),
            _ => return self.declaration(word, at),
        };
        self.listing.debug.push((self.listing.statements.len(), event));
        Ok(())
    }

    fn declaration(&mut self, word: &str, at: usize) -> Result<()> {
        match word {
            ".registers" | ".locals" => self.frame_size(word == ".locals", at)?,
            ".catch" | ".catchall" => self.catch(word == ".catch", at)?,
            ".param" => self.parameter()?,
            ".annotation" => self.method.annotations.push(self.parser.annotation()?),
            ".unbounded" => self.is_unbounded = true,
            ".source" if self.parser.scan.peek() == Some(b'"') => drop(self.parser.text()?),
            ".source" | ".prologue" | ".epilogue" => {}
            _ => {
                self.parser.scan.at = at;
                return Err(self.parser.scan.expected("an instruction, a directive or `.end method`"));
            }
        }
        Ok(())
    }

    fn frame_size(&mut self, counts_locals: bool, at: usize) -> Result<()> {
        let ins = self.listing.ins;
        let size = i64::from(self.int()?) + if counts_locals { i64::from(ins) } else { 0 };
        if self.listing.registers.is_some() {
            bail!(at, "the method already has `.registers` or `.locals`");
        }
        match u16::try_from(size) {
            Ok(size) if size >= ins => self.listing.registers = Some(size),
            _ => bail!(at, "the method needs between {ins} and 65535 registers, its parameters included"),
        }
        Ok(())
    }

    fn catch(&mut self, has_class: bool, at: usize) -> Result<()> {
        let class = if has_class { Some(self.parser.ty()?) } else { None };
        self.parser.scan.expect("{")?;
        let start = self.label()?;
        self.parser.scan.expect("..")?;
        let end = self.label()?;
        self.parser.scan.expect("}")?;
        let handler = self.label()?;
        self.listing.catches.push(Catch { at, class, start, end, handler });
        Ok(())
    }

    fn parameter(&mut self) -> Result<()> {
        let at = self.parser.scan.start();
        // Abstract methods have parameters but no frame.
        let frame = self.listing.registers.unwrap_or(self.listing.ins);
        let wanted = usize::from(self.register_in(frame)?);
        let mut next = usize::from(frame) - self.method.proto.register_count();
        let index = self.method.proto.params.iter().position(|param| {
            next += param.register_count();
            next - param.register_count() == wanted
        });
        let Some(index) = index else { bail!(at, "no declared parameter starts at this register") };
        if self.parser.scan.eat(",") {
            self.listing.parameter_names[index] = Some(self.parser.text()?);
        }
        self.method.parameter_annotations[index] =
            self.parser.own_annotations("param", &mut self.method.annotations)?;
        Ok(())
    }

    fn local(&mut self) -> Result<DebugEvent> {
        let register = self.register()?;
        if !self.parser.scan.eat(",") {
            return Ok(DebugEvent::Start(register, None));
        }
        let name = if self.parser.scan.eat("null") { None } else { Some(self.parser.text()?) };
        self.parser.scan.expect(":")?;
        let ty = self.parser.ty()?;
        if self.parser.scan.eat(",") {
            let _generic_signature = self.parser.text()?;
        }
        Ok(DebugEvent::Start(register, name.map(|name| (name, ty))))
    }

    /// The number of the label that comes next.
    fn label(&mut self) -> Result<usize> {
        let scan = &mut self.parser.scan;
        if !scan.eat(":") {
            return Err(scan.expected("a label"));
        }
        let at = scan.at - 1;
        scan.take_while(|byte| matches!(byte, b' ' | b'\t'));
        let name = scan.take_while(is_name_byte);
        if name.is_empty() {
            return Err(scan.expected("the name of a label"));
        }
        Ok(*self.labels.entry(name).or_insert_with(|| {
            self.listing.labels.push(Label { at, name, statement: None });
            self.listing.labels.len() - 1
        }))
    }

    fn define_label(&mut self, at: usize) -> Result<()> {
        let number = self.label()?;
        let label = &mut self.listing.labels[number];
        if label.statement.replace(self.listing.statements.len()).is_some() {
            bail!(at, "the label `:{}` is defined twice", clip(label.name));
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<u16> {
        self.listing
            .registers
            .ok_or_else(|| Fault::new(self.parser.scan.at, "`.registers` or `.locals` must come first"))
    }

    fn register(&mut self) -> Result<Reg> {
        let frame = self.frame()?;
        self.register_in(frame)
    }

    fn register_in(&mut self, frame: u16) -> Result<Reg> {
        let scan = &mut self.parser.scan;
        let before = scan.at;
        scan.start();
        let register = match scan.take_while(is_name_byte).split_at_checked(1) {
            Some(("v", number)) => number.parse().ok(),
            Some(("p", number)) => {
                number.parse().ok().and_then(|number| (frame - self.listing.ins).checked_add(number))
            }
            _ => None,
        };
        register.ok_or_else(|| {
            scan.at = before;
            scan.expected("a register")
        })
    }

    /// The bits of a literal, as a field of `width` bits takes them.
    fn literal(&mut self, width: u32) -> Result<i64> {
        let value = self.parser.scalar("a number within the range of its type")?;
        match value {
            EncodedValue::Float(value) => Ok((value.to_bits() as i32).into()),
            EncodedValue::Double(value) if width == 64 => Ok(value.to_bits() as i64),
            EncodedValue::Double(_) => {
                bail!(self.parser.scan.at - 1, "a double does not fit here; a float ends in `f`")
            }
            _ => value.integer().ok_or_else(|| Fault::new(self.parser.scan.at - "null".len(), "expected a number")),
        }
    }

    /// A literal that fits in `width` bits, as a signed or an unsigned number.
    fn sized_literal(&mut self, width: u32) -> Result<i64> {
        let value = self.literal(width)?;
        if !(-(1 << (width - 1))..1 << width).contains(&i128::from(value)) {
            bail!(self.parser.scan.at - 1, "{value} does not fit in {width} bits");
        }
        Ok(value << (64 - width) >> (64 - width))
    }

    fn int(&mut self) -> Result<i32> {
        Ok(self.sized_literal(32)? as i32)
    }

    fn instruction(&mut self, name: &str, at: usize) -> Result<Item> {
        let Some(opcode) = Opcode::from_name(name).filter(|opcode| opcode.byte.is_some() || self.is_unbounded) else {
            bail!(at, "`{}` is not an instruction", clip(name))
        };
        if self.listing.registers.is_none() {
            bail!(at, "`.registers` or `.locals` must come before the first instruction");
        }
        let registers = self.registers(opcode)?;
        if opcode.format.tail() != Tail::None && opcode.format.registers() != Registers::Fixed(&[]) {
            self.parser.scan.expect(",")?;
        }
        let argument = match opcode.format.tail() {
            Tail::None => Argument::None,
            Tail::Literal(field, 0) if field.width >= 16 => Argument::Literal(self.sized_literal(field.width)?),
            Tail::Literal(field, shift) => {
                let value = self.literal(field.width + shift)?;
                if !self.is_unbounded && !opcode.format.holds_literal(value) {
                    bail!(self.parser.scan.at - 1, "{name} cannot hold the literal {value}");
                }
                Argument::Literal(value)
            }
            Tail::Target(_) => Argument::Address(self.label()? as i64),
            Tail::Index(_) => self.reference(opcode.pool())?,
        };
        Ok(Item::Insn(opcode, Operands { registers, argument }))
    }

    fn registers(&mut self, opcode: &Opcode) -> Result<SmallVec<[Reg; 8]>> {
        let at = self.parser.scan.at;
        let mut registers = SmallVec::new();
        match opcode.format.registers() {
            Registers::Fixed(fields) => {
                for field in fields {
                    if !registers.is_empty() {
                        self.parser.scan.expect(",")?;
                    }
                    registers.push(self.narrow_register(opcode, field.width)?);
                }
            }
            Registers::List => {
                self.parser.scan.expect("{")?;
                while !self.parser.scan.eat("}") {
                    if !registers.is_empty() {
                        self.parser.scan.expect(",")?;
                    }
                    registers.push(self.narrow_register(opcode, 4)?);
                }
                if registers.len() > 5 && !self.is_unbounded {
                    bail!(at + 1, "{0} takes at most five registers; {0}/range takes more", opcode.name);
                }
            }
            Registers::Range => {
                self.parser.scan.expect("{")?;
                if !self.parser.scan.eat("}") {
                    let first = self.register()?;
                    let last = if self.parser.scan.eat("..") { self.register()? } else { first };
                    if !matches!(last.checked_sub(first), Some(0..255)) {
                        bail!(at + 1, "a range ascends, and holds at most 255 registers");
                    }
                    registers.extend(first..=last);
                    self.parser.scan.expect("}")?;
                }
            }
        }
        Ok(registers)
    }

    fn narrow_register(&mut self, opcode: &Opcode, width: u32) -> Result<Reg> {
        let register = self.register()?;
        if u32::from(register) >> width != 0 && !self.is_unbounded {
            let highest = (1 << width) - 1;
            bail!(self.parser.scan.at - 1, "{} reaches only v0 to v{highest} here, not v{register}", opcode.name);
        }
        Ok(register)
    }

    fn reference(&mut self, pool: Pool) -> Result<Argument> {
        let parser = &mut *self.parser;
        Ok(match pool {
            Pool::String => Argument::String(parser.scan.quoted(b'"')?.into()),
            Pool::Type => Argument::Type(parser.ty()?),
            Pool::Field => Argument::Field(parser.field_ref()?),
            Pool::Method => Argument::Method(parser.method_ref()?),
            Pool::MethodAndProto => {
                let method = parser.method_ref()?;
                parser.scan.expect(",")?;
                Argument::MethodAndProto(method, Arc::new(parser.proto()?))
            }
            Pool::Proto => Argument::Proto(Arc::new(parser.proto()?)),
            Pool::MethodHandle => Argument::MethodHandle(parser.method_handle()?),
            Pool::CallSite => Argument::CallSite(parser.call_site()?),
        })
    }

    fn array_data(&mut self) -> Result<Payload> {
        let at = self.parser.scan.start();
        let size @ (1 | 2 | 4 | 8) = self.int()? else { bail!(at, "an element has 1, 2, 4 or 8 bytes") };
        let mut bytes: Vec<u8> = Vec::new();
        while !self.parser.scan.eat_words(&[".end", "array-data"]) {
            bytes.extend(&self.sized_literal(8 * size as u32)?.to_le_bytes()[..size as usize]);
        }
        Ok(Payload::Array(Arc::new(ArrayData { element_size: size as u8, bytes })))
    }

    fn packed_switch(&mut self) -> Result<Payload> {
        let first = self.int()?;
        let mut cases = Vec::new();
        while !self.parser.scan.eat_words(&[".end", "packed-switch"]) {
            cases.push((first.wrapping_add(cases.len() as i32), self.label()? as i64));
        }
        Ok(Payload::Switch { meaning: Meaning::PackedSwitch, relative: false, cases })
    }

    fn sparse_switch(&mut self) -> Result<Payload> {
        let mut cases = Vec::new();
        while !self.parser.scan.eat_words(&[".end", "sparse-switch"]) {
            let key = self.int()?;
            self.parser.scan.expect("->")?;
            cases.push((key, self.label()? as i64));
        }
        cases.sort_by_key(|&(key, _)| key);
        Ok(Payload::Switch { meaning: Meaning::SparseSwitch, relative: false, cases })
    }
}
