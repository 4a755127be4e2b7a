//! Machine code as text, with names for its addresses and notes on where it comes from.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::Places;
use super::decode::{Decoded, Decoder, Flow, TARGET};
use super::phrase::{Phrase, phrase};
use super::place::{class_name, field_name, method_name};
use crate::bytecode::smali::print_insn;
use crate::bytecode::text::one_line;
use crate::codegen::{CallTarget, Listing, Owner, Stretch, Symbol, function_name};
use crate::contract::host::Dispatch;
use crate::ir::{Graph, Pos};

/// One line of a listing.
#[derive(Clone, Debug)]
pub enum Row {
    Label(String),
    /// The bytecode that the next instructions stand for.
    Origin(Pos, String),
    Inst {
        offset: u32,
        text: InstText,
        note: Option<Phrase>,
        owner: Option<Owner>,
    },
}

/// An instruction, around the label that it names.
#[derive(Clone, Debug)]
pub struct InstText {
    pub start: String,
    pub label: Option<String>,
    pub end: String,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = match self {
            Self::Label(name) => format!("{name}:"),
            Self::Origin(_, text) => format!("        ; {text}"),
            Self::Inst { offset, text: InstText { start, label, end }, note, .. } => {
                let text = format!("{start}{}{end}", label.as_deref().unwrap_or_default());
                match note {
                    None => format!("{offset:6x}  {text}"),
                    Some(note) => format!("{offset:6x}  {text:40} ; {note}"),
                }
            }
        };
        f.write_str(&one_line(line))
    }
}

pub struct Annotator<'a> {
    pub graph: &'a Graph<'a>,
    pub places: &'a Places,
    pub listing: &'a Listing,
}

impl Annotator<'_> {
    pub fn clif(&self) -> String {
        self.listing.clif.lines().map(|line| one_line(self.with_names(line, &mut None)) + "\n").collect()
    }

    fn name(&self, symbol: Symbol) -> String {
        let host = self.graph.host;
        match symbol {
            Symbol::Class(class) => format!("<class {}>", class_name(&host.class(class).name)),
            Symbol::Method(method) => format!("<method {}>", method_name(&host.method(method).reference)),
            Symbol::Static(field) => format!("<static {}>", field_name(&self.graph[field].info.reference)),
            Symbol::Root(object) => format!("<constant {}>", class_name(&host.class(host.class_of(object)).name)),
            Symbol::Cards => "<cards>".into(),
            Symbol::InvalidationFlag => "<invalidated>".into(),
            Symbol::Function(address) => format!("<function {}>", function_name(address)),
            Symbol::Exit(number) => format!("<exit {number}>"),
        }
    }

    /// The name of a number that is a stand-in. That of an exit is also left in `exit`.
    fn name_of(&self, number: u64, exit: &mut Option<u32>) -> Option<String> {
        let (number, shift) = if number as u32 == 0 { (number >> 32, " << 32") } else { (number, "") };
        let (symbol, offset) = self.listing.symbols.find(number)?;
        if let Symbol::Exit(number) = symbol {
            *exit = Some(number);
        }
        Some(if offset == 0 { self.name(symbol) + shift } else { format!("{}+{offset:#x}", self.name(symbol)) })
    }

    /// Replaces the stand-ins among the hexadecimal numbers of a line.
    fn with_names(&self, line: &str, exit: &mut Option<u32>) -> String {
        let mut pieces = line.split("0x");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|letter: char| letter.is_ascii_hexdigit() || letter == '_');
            let digits = &piece[..piece.len() - rest.len()];
            let number = u64::from_str_radix(&digits.replace('_', ""), 16).ok();
            let _ = match number.and_then(|number| self.name_of(number, exit)) {
                Some(name) => write!(text, "{name}{rest}"),
                None => write!(text, "0x{piece}"),
            };
        }
        text
    }

    fn stretch_at(&self, offset: u32) -> Option<&Stretch> {
        let stretches = &self.listing.stretches;
        let after = stretches.partition_point(|stretch| stretch.range.end <= offset);
        stretches.get(after).filter(|stretch| stretch.range.contains(&offset))
    }

    /// The instructions, the tables of jumps among them, and the constants behind them.
    fn decode(&self, decode: Decoder) -> Vec<(u32, Decoded)> {
        let (code, mut insts) = (&self.listing.bytes[..], Vec::new());

        let code_end = self.listing.stretches.last().map_or(0, |last| last.range.end);
        let (mut offset, mut table, mut is_data) = (0, 0..0, false);
        while let Some(rest) = code.get(offset as usize..).filter(|rest| !rest.is_empty()) {
            let mut inst = decode(code, offset);
            is_data |= offset >= code_end && inst.flow != Flow::Trap;
            if is_data || table.contains(&offset) {
                let word = rest.first_chunk().map(|&bytes| u32::from_le_bytes(bytes));
                let word = word.filter(|_| !is_data || offset % 4 == 0);
                let (size, text) = match word {
                    Some(word) if is_data => (4, format!(".long {word:#010x}")),
                    Some(_) => (4, format!(".long {TARGET}")),
                    None => (1, format!(".byte {:#04x}", rest[0])),
                };
                let target = word.filter(|_| !is_data).map(|distance| table.start.wrapping_add(distance));
                inst = Decoded { size, text, flow: Flow::Next, target, part_of: None };
            } else if inst.flow == Flow::TableJump {
                table = offset + inst.size..self.stretch_at(offset).map_or(0, |stretch| stretch.range.end);
            }
            let next = offset + inst.size;
            insts.push((offset, inst));
            offset = next;
        }
        insts
    }

    /// Puts names into an instruction's text, and tells if it loads the number of an exit.
    fn name_operands(&self, inst: &mut Decoded) -> Option<u32> {
        let mut exit = None;
        let part = inst.part_of.and_then(|(number, part)| Some((self.name_of(number, &mut exit)?, part)));
        inst.text = match (part, inst.text.split_once('#')) {
            (Some((name, _)), Some((head, _))) if exit.is_some() => format!("{head}#{name}"),
            (Some((name, part)), Some((head, _))) => format!("{head}#:abs_g{part}:{name}"),
            _ => self.with_names(&inst.text, &mut exit),
        };
        exit
    }

    fn exit_note(&self, number: u32) -> Phrase {
        let exit = &self.listing.exits[number as usize];
        phrase![format!("deoptimize: {} at {}", exit.reason.name(), self.places[Pos(exit.position)])]
    }

    fn call_note(&self, target: CallTarget) -> Phrase {
        match target {
            CallTarget::Runtime(request) => phrase![format!("runtime: {request:?}")],
            CallTarget::Method(callee) => {
                let kind = match callee.dispatch {
                    Dispatch::Direct => "",
                    Dispatch::Virtual(_) => "virtual ",
                    Dispatch::Interface(_) => "interface ",
                };
                phrase![kind, &self.graph.host.method(callee.method).reference]
            }
        }
    }

    fn origin(&self, pos: Pos) -> String {
        let (place, position) = (&self.places[pos], self.graph.position(pos));
        let code = self.graph.host.code(position.method).unwrap_or_default();
        let bytecode = code.insns.get(position.pc as usize).map(print_insn).unwrap_or_default();
        let callers: String = place.chain().skip(1).map(|call| format!(" < {call}")).collect();
        format!("{place}{callers}: {bytecode}")
    }

    pub fn rows(&self, decoder: Decoder) -> Vec<Row> {
        let mut insts = self.decode(decoder);
        let mut labels: BTreeMap<u32, Option<u32>> =
            insts.iter().filter_map(|(_, inst)| Some((inst.target?, None))).collect();
        // A label leads to an exit if the exit's number is loaded before control goes elsewhere.
        let (mut open_label, mut exits) = (None, Vec::new());
        for (offset, inst) in &mut insts {
            open_label = labels.contains_key(offset).then_some(*offset).or(open_label);
            let exit = self.name_operands(inst);
            exits.push(exit);
            if let Some((label, exit)) = open_label.zip(exit) {
                labels.insert(label, Some(exit));
            }
            open_label = open_label.filter(|_| inst.flow == Flow::Next);
        }
        let label = |offset: u32| labels[&offset].map_or(format!("L{offset:x}"), |exit| format!("exit{exit}"));
        let (mut rows, mut shown) = (Vec::new(), None);
        for ((offset, inst), exit) in insts.into_iter().zip(exits) {
            rows.extend(labels.contains_key(&offset).then(|| Row::Label(label(offset))));
            let stretch = self.stretch_at(offset);
            let owner = stretch.and_then(|stretch| stretch.owner);
            // What no bytecode stands for, such as a trap, has the default position.
            let pos = owner.map(|owner| owner.pos(self.graph)).filter(|&pos| pos != Pos::default());
            if let Some(pos) = pos.filter(|&pos| shown.replace(&self.places[pos]) != Some(&self.places[pos])) {
                rows.push(Row::Origin(pos, self.origin(pos)));
            }
            let call = stretch.and_then(|stretch| stretch.call).filter(|_| inst.flow == Flow::Call);
            let exit = exit.or_else(|| labels[&inst.target?]);
            let note = call.map(|call| self.call_note(call)).or(exit.map(|exit| self.exit_note(exit)));
            let (start, end) = inst.target.and(inst.text.split_once(TARGET)).unwrap_or((&inst.text, ""));
            let text = InstText { start: start.into(), label: inst.target.map(label), end: end.into() };
            rows.push(Row::Inst { offset, text, note, owner });
        }
        rows
    }
}
