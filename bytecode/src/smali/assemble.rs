//! Gives a method's statements the offsets that an assembler would, and resolves its labels.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::Source;
use super::scanner::clip;
use crate::error::ReadError;
use crate::limits;
use crate::model::{Code, CodeSource, Handler, Name, TryRange, Type};
use crate::opcodes::{Argument, Meaning, Opcode, Operands};
use crate::reading::code_units::{Body, DebugEvent, Payload, RawInsn, Signature};
use crate::reading::fault::{Fault, Result, bail};

/// A method body as it is written. Every target in it is the number of a label.
#[derive(Default)]
pub(super) struct Listing<'a> {
    pub registers: Option<u16>,
    pub ins: u16,
    pub statements: Vec<Statement>,
    pub labels: Vec<Label<'a>>,
    pub catches: Vec<Catch>,
    /// Each event with the statement that follows it.
    pub debug: Vec<(usize, DebugEvent)>,
    pub parameter_names: Vec<Option<Name>>,
}

pub(super) struct Statement {
    pub at: usize,
    pub line: u32,
    pub item: Item,
}

pub(super) enum Item {
    Insn(&'static Opcode, Operands),
    Payload(Payload),
}

pub(super) struct Label<'a> {
    /// Its first mention.
    pub at: usize,
    pub name: &'a str,
    /// The statement that follows its definition.
    pub statement: Option<usize>,
}

pub(super) struct Catch {
    pub at: usize,
    pub class: Option<Type>,
    pub start: usize,
    pub end: usize,
    pub handler: usize,
}

/// A method that assembles but that no VM could run, such as one that jumps into a table. Loading it gives the error.
struct Unloadable(Arc<Source>, Fault);

impl CodeSource for Unloadable {
    fn load(&self) -> std::result::Result<Code, ReadError> {
        Err(self.0.error(&self.1))
    }
}

impl Listing<'_> {
    /// There must be a statement.
    pub fn assemble(self, source: &Arc<Source>, signature: &Signature<'_>) -> Result<Arc<dyn CodeSource>> {
        let undefined = |label: &Label<'_>| Fault::new(label.at, format!("there is no label `:{}`", clip(label.name)));
        let targets = self.labels.iter().map(|label| label.statement.ok_or_else(|| undefined(label)));
        let targets = targets.collect::<Result<Vec<_>>>()?;
        let offsets = offsets(&self.statements, &targets)?;
        let address = |label: usize| offsets[targets[label]];
        let positions: Vec<usize> = self.statements.iter().map(|statement| statement.at).collect();
        let mut body = Body {
            registers: self.registers.unwrap_or(self.ins),
            ins: self.ins,
            tries: tries(&self.catches, address)?,
            debug: self.debug.into_iter().map(|(statement, event)| (offsets[statement], event)).collect(),
            parameter_names: self.parameter_names,
            ..Body::default()
        };
        let mut smali_lines = Vec::with_capacity(self.statements.len());
        let resolve = |target: &mut i64| *target = address(*target as usize).into();
        for (statement, &offset) in self.statements.into_iter().zip(&offsets) {
            match statement.item {
                Item::Insn(opcode, mut operands) => {
                    if let Argument::Address(target) = &mut operands.argument {
                        resolve(target);
                    }
                    body.insns.push(RawInsn { offset, opcode, operands });
                    smali_lines.push(statement.line);
                }
                Item::Payload(mut payload) => {
                    if let Payload::Switch { cases, .. } = &mut payload {
                        cases.iter_mut().for_each(|(_, target)| resolve(target));
                    }
                    body.payloads.insert(offset, payload);
                }
            }
        }
        Ok(match body.into_code(signature) {
            Ok(code) => Arc::new(Code { smali_lines, ..code }),
            Err(fault) => {
                let statement = offsets.partition_point(|&offset| (offset as usize) < fault.at);
                Arc::new(Unloadable(
                    source.clone(),
                    Fault { at: positions[statement.min(positions.len() - 1)], ..fault },
                ))
            }
        })
    }
}

fn units(item: &Item) -> usize {
    match item {
        Item::Insn(opcode, _) => opcode.format.units() as usize,
        Item::Payload(Payload::Array(data)) => 4 + data.bytes.len().div_ceil(2),
        Item::Payload(Payload::Switch { meaning: Meaning::PackedSwitch, cases, .. }) => 4 + 2 * cases.len(),
        Item::Payload(Payload::Switch { cases, .. }) => 2 + 4 * cases.len(),
    }
}

/// The offset of each statement, and of the end. A `goto` that does not reach its target grows.
fn offsets(statements: &[Statement], targets: &[usize]) -> Result<Vec<u32>> {
    // Offsets serve only messages, so it does no harm if a contrived chain of jumps has not settled by then.
    const ROUNDS: usize = 8;
    let mut sizes: Vec<usize> = statements.iter().map(|statement| units(&statement.item)).collect();
    let mut offsets = Vec::with_capacity(statements.len() + 1);
    for _ in 0..ROUNDS {
        offsets.clear();
        let mut next = 0usize;
        for (statement, size) in statements.iter().zip(&sizes) {
            if matches!(statement.item, Item::Payload(_)) {
                next = next.next_multiple_of(2);
            }
            offsets.push(next as u32);
            next += size;
            limits::METHOD_SIZE.check(next).map_err(|limit| Fault::new(statement.at, limit))?;
        }
        offsets.push(next as u32);
        let mut has_grown = false;
        for (index, statement) in statements.iter().enumerate() {
            if let Item::Insn(Opcode { meaning: Meaning::Goto, .. }, operands) = &statement.item
                && let Argument::Address(label) = operands.argument
            {
                let needed = match i64::from(offsets[targets[label as usize]]) - i64::from(offsets[index]) {
                    -0x80..0x80 => 1,
                    -0x8000..0x8000 => 2,
                    _ => 3,
                };
                has_grown |= needed > sizes[index];
                sizes[index] = sizes[index].max(needed);
            }
        }
        if !has_grown {
            break;
        }
    }
    Ok(offsets)
}

/// Cuts ranges that may overlap into disjoint ones. Where several cover an instruction, the one written first wins.
fn tries(catches: &[Catch], address: impl Fn(usize) -> u32) -> Result<Vec<TryRange>> {
    let mut boundaries: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for (index, catch) in catches.iter().enumerate() {
        if address(catch.start) > address(catch.end) {
            bail!(catch.at, "the range ends before it starts");
        }
        for label in [catch.start, catch.end] {
            boundaries.entry(address(label)).or_default().push(index);
        }
    }
    let (mut tries, mut open, mut handler_count) = (Vec::new(), BTreeSet::new(), 0);
    for ((&start, toggled), &end) in boundaries.iter().zip(boundaries.keys().skip(1)) {
        for &index in toggled {
            if !open.remove(&index) {
                open.insert(index);
            }
        }
        let (mut handlers, mut caught) = (Vec::new(), HashSet::new());
        for catch in open.iter().map(|&index| &catches[index]) {
            handler_count += 1;
            limits::METHOD_TABLES.check(handler_count).map_err(|limit| Fault::new(catch.at, limit))?;
            if caught.insert(&catch.class) {
                handlers.push(Handler { class: catch.class.clone(), target: address(catch.handler) });
            }
            if catch.class.is_none() {
                break;
            }
        }
        tries.push(TryRange { start, end, handlers });
    }
    Ok(tries)
}
