//! Code for a listing, which must show names and no addresses.
//!
//! Addresses depend on the run, and on the order in which classes were loaded. So for a listing the graph is lowered
//! once more, with a *stand-in* for each address: a recognizable number that depends on the graph alone. The report
//! finds those numbers in the disassembly, and replaces them with names.

use std::ops::Range;

use cranelift_codegen::ir::{Inst, SourceLoc};

use rustc_hash::FxHashMap;

use super::leaf_functions::{FILLS, copy_bytes, copy_references, double_remainder, float_remainder};
use super::{Function, Input, Purpose, assemble};
use crate::contract::abi::RuntimeCall;
use crate::contract::host::{Callee, ClassId, MethodId, ObjectId};
use crate::contract::{Budget, CompileError, Exit, MOST_STEPS};
use crate::ir::{Block, FieldId, Graph, Pos, Value};

/// Bits 16 to 31 of the first stand-in. Each further symbol counts up from there.
const FIRST_HIGH_HALF: u16 = 0x5a01;
/// The low 16 bits of a stand-in, and of the addresses of the fields in its record.
const LOW_HALVES: Range<u16> = 0x4d00..0x5100;
/// Makes a stand-in as wide as a machine address.
const MACHINE_PREFIX: u64 = 0x7f5a << 32;

/// What a number in the code stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Class(ClassId),
    Method(MethodId),
    Static(FieldId),
    Root(ObjectId),
    Cards,
    InvalidationFlag,
    /// A C function, by its machine address.
    Function(usize),
    /// The number of an exit.
    Exit(u32),
}

/// Where a call instruction leads.
#[derive(Clone, Copy, Debug)]
pub enum CallTarget {
    Method(Callee),
    Runtime(RuntimeCall),
}

/// The line of IR that machine instructions were made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Inst(Value),
    End(Block),
}

impl Owner {
    pub fn pos(self, graph: &Graph) -> Pos {
        match self {
            Self::Inst(inst) => graph[inst].pos,
            Self::End(block) => graph[block].end.pos,
        }
    }
}

#[derive(Default)]
pub struct Symbols {
    list: Vec<Symbol>,
    indexes: FxHashMap<Symbol, u16>,
    pub(super) calls: FxHashMap<Inst, CallTarget>,
    /// Cranelift numbers its instructions as they are made. This has the first number of each owner.
    pub(super) owners: Vec<(usize, Owner)>,
}

impl Symbols {
    /// The stand-in for a symbol. It is as wide as the real number usually is, so it takes the same instructions to
    /// load.
    pub(super) fn stand_in(&mut self, symbol: Symbol) -> u64 {
        let index = *self.indexes.entry(symbol).or_insert_with(|| {
            self.list.push(symbol);
            (self.list.len() - 1) as u16
        });
        u64::from(FIRST_HIGH_HALF.wrapping_add(index)) << 16 | Self::other_bits(symbol)
    }

    fn other_bits(symbol: Symbol) -> u64 {
        match symbol {
            Symbol::Exit(_) => 0,
            Symbol::Function(_) => MACHINE_PREFIX | u64::from(LOW_HALVES.start),
            _ => u64::from(LOW_HALVES.start),
        }
    }

    fn owner_of(&self, inst: Inst) -> Option<Owner> {
        let started = self.owners.partition_point(|&(first, _)| first <= inst.as_u32() as usize);
        self.owners[..started].last().map(|&(_, owner)| owner)
    }

    /// The symbol that a number stands for, and how far behind it the number lies.
    pub fn find(&self, number: u64) -> Option<(Symbol, u64)> {
        let symbol = *self.list.get(usize::from(((number >> 16) as u16).wrapping_sub(FIRST_HIGH_HALF)))?;
        let offset = (number & !0xffff_0000).checked_sub(Self::other_bits(symbol))?;
        let size = if matches!(symbol, Symbol::Class(_) | Symbol::Method(_)) { LOW_HALVES.len() } else { 1 };
        (offset < size as u64).then_some((symbol, offset))
    }
}

/// The name of a function that compiled code calls directly.
pub fn function_name(address: usize) -> &'static str {
    let known = [
        (copy_bytes as *const (), "copy_bytes"),
        (copy_references as *const (), "copy_references"),
        (float_remainder as *const (), "float_remainder"),
        (double_remainder as *const (), "double_remainder"),
    ];
    let fills = FILLS.map(|function| (function as *const (), "fill"));
    known
        .into_iter()
        .chain(fills)
        .find(|&(function, _)| function as usize == address)
        .map_or("foreign_math", |(_, name)| name)
}

/// A range of machine instructions that come from one position. None spans two blocks.
pub struct Stretch {
    pub range: Range<u32>,
    /// `None` for what only sets up the frame or moves registers between blocks.
    pub owner: Option<Owner>,
    pub call: Option<CallTarget>,
}

/// A method's code with stand-ins for its addresses. It cannot run.
pub struct Listing {
    pub clif: String,
    pub bytes: Vec<u8>,
    /// In ascending order. Constants follow the last.
    pub stretches: Vec<Stretch>,
    pub exits: Vec<Exit>,
    pub symbols: Symbols,
}

impl Listing {
    pub fn new(input: Input) -> Result<Self, CompileError> {
        // The same code has just been made within the budget.
        let Function { mut context, lowered } = Function::new(input, Purpose::Show, &Budget::new(MOST_STEPS))?;
        let (clif, symbols) = (context.func.display().to_string(), lowered.symbols.unwrap_or_default());
        for number in 0..context.func.dfg.num_insts() as u32 {
            context.func.set_srcloc(Inst::from_u32(number), SourceLoc::new(number));
        }
        let buffer = &assemble(&mut context, input.isa)?.buffer;
        let stretches = buffer.get_srclocs_sorted().iter().map(|located| {
            let inst = (!located.loc.is_default()).then(|| Inst::from_u32(located.loc.bits()));
            let call = inst.and_then(|inst| symbols.calls.get(&inst).copied());
            Stretch { range: located.start..located.end, owner: inst.and_then(|inst| symbols.owner_of(inst)), call }
        });
        let (bytes, exits) = (buffer.data().to_vec(), lowered.exits.records);
        Ok(Self { clif, bytes, stretches: stretches.collect(), exits, symbols })
    }
}
