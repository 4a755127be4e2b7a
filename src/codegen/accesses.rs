//! Loads, stores, atomic updates and the write barrier.

use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{self as clif, AtomicRmwOp, InstBuilder, MemFlagsData};

use super::Symbol;
use super::convention::machine_type;
use super::emitter::TRUSTED;
use super::leaf_functions::{FILLS, copy_bytes, copy_references};
use super::lower::Lowering;
use crate::bytecode::Storage;
use crate::contract::abi::{CARD_SHIFT, DIRTY_CARD, elements_offset};
use crate::ir::{Kind, Location, Op, Value};

/// Raw accesses may be unaligned.
const PLAIN: MemFlagsData = MemFlagsData::new().with_notrap();

/// A constant index up to this becomes part of an access's displacement.
const MOST_FOLDED_INDEX: i32 = 1 << 20;

/// A memory operand: a computed address in the space, and a constant displacement.
#[derive(Clone, Copy)]
struct Cell {
    address: clif::Value,
    offset: u32,
    storage: Storage,
}

fn integer_type(storage: Storage) -> clif::Type {
    [I8, I16, I32, I64][storage.size().ilog2() as usize]
}

impl Lowering<'_> {
    fn cell(&mut self, location: Location, operands: &[Value]) -> Cell {
        let storage = self.graph.storage(location);
        match location {
            Location::Static(field) => {
                let address = self.out.address(Symbol::Static(field), self.graph[field].info.offset);
                Cell { address: self.out.word(address), offset: 0, storage }
            }
            Location::Field(field) => {
                Cell { address: self.get(operands[0]), offset: self.graph[field].info.offset, storage }
            }
            Location::Element(_) if let Some(index @ 0..=MOST_FOLDED_INDEX) = self.graph.as_int(operands[1]) => {
                let offset = elements_offset(storage) + index as u32 * storage.size();
                Cell { address: self.get(operands[0]), offset, storage }
            }
            Location::Element(_) => {
                let (array, index) = (self.get(operands[0]), self.wide_index(operands[1]));
                let distance = self.out.bytes_of(index, storage);
                Cell { address: self.out.ins().iadd(array, distance), offset: elements_offset(storage), storage }
            }
        }
    }

    fn wide_index(&mut self, index: Value) -> clif::Value {
        if let Some((_, wide)) = self.last_index.filter(|&(last, _)| last == index) {
            return wide;
        }
        let narrow = self.get(index);
        self.last_index.insert((index, self.out.widen(narrow))).1
    }

    fn raw_cell(&mut self, storage: Storage, operands: &[Value]) -> Cell {
        let (object, distance) = (self.get(operands[0]), self.get(operands[1]));
        Cell { address: self.out.ins().iadd(object, distance), offset: 0, storage }
    }

    fn exact_address(&mut self, cell: Cell) -> clif::Value {
        self.out.offset(cell.address, cell.offset.into())
    }

    fn exact_pointer(&mut self, cell: Cell) -> clif::Value {
        let address = self.exact_address(cell);
        self.out.pointer(address)
    }

    /// From the bits in memory to the value in a register.
    fn unpack(&mut self, bits: clif::Value, storage: Storage) -> clif::Value {
        let ty = machine_type(storage.into());
        match storage {
            _ if self.out.type_of(bits) == ty => bits,
            Storage::Byte | Storage::Short => self.out.ins().sextend(ty, bits),
            Storage::Float | Storage::Double => self.out.ins().bitcast(ty, MemFlagsData::new(), bits),
            _ => self.out.ins().uextend(ty, bits),
        }
    }

    fn pack(&mut self, value: Value, storage: Storage) -> clif::Value {
        let (value, ty) = (self.get(value), integer_type(storage));
        match storage {
            Storage::Int | Storage::Long => value,
            Storage::Float | Storage::Double => self.out.ins().bitcast(ty, MemFlagsData::new(), value),
            _ => self.out.truncate(value, ty),
        }
    }

    fn read(&mut self, cell: Cell, is_volatile: bool) -> clif::Value {
        if is_volatile {
            let pointer = self.exact_pointer(cell);
            let bits = self.out.ins().atomic_load(integer_type(cell.storage), TRUSTED, pointer);
            return self.unpack(bits, cell.storage);
        }
        // Cranelift fuses a load with its extension only if nothing else uses the load, so say both at once.
        let (pointer, offset) = (self.out.pointer(cell.address), cell.offset as i32);
        let ins = self.out.ins();
        match cell.storage {
            Storage::Boolean => ins.uload8(I32, PLAIN, pointer, offset),
            Storage::Byte => ins.sload8(I32, PLAIN, pointer, offset),
            Storage::Char => ins.uload16(I32, PLAIN, pointer, offset),
            Storage::Short => ins.sload16(I32, PLAIN, pointer, offset),
            Storage::Reference => ins.uload32(PLAIN, pointer, offset),
            whole => ins.load(machine_type(whole.into()), PLAIN, pointer, offset),
        }
    }

    fn write(&mut self, cell: Cell, value: Value, is_volatile: bool) {
        if !is_volatile {
            let bits =
                if Kind::from(cell.storage).is_float() { self.get(value) } else { self.pack(value, cell.storage) };
            let pointer = self.out.pointer(cell.address);
            self.out.ins().store(PLAIN, bits, pointer, cell.offset as i32);
            return;
        }
        let (bits, pointer) = (self.pack(value, cell.storage), self.exact_pointer(cell));
        if self.has_strong_memory_order() {
            // An exchange is a full fence, and quicker than the one that would follow a store.
            self.out.ins().atomic_rmw(integer_type(cell.storage), TRUSTED, AtomicRmwOp::Xchg, pointer, bits);
        } else {
            self.out.ins().atomic_store(TRUSTED, bits, pointer);
        }
    }

    fn needs_barrier(&self, object: Value, value: Value) -> bool {
        self.graph.kind(value) == Kind::Ref && !self.graph[value].ty.is_null() && !self.young.contains(&object)
    }

    fn mark_card(&mut self, address: clif::Value) {
        let card = self.out.ins().ushr_imm_u(address, i64::from(CARD_SHIFT));
        let dirty = self.out.ins().iconst(I8, i64::from(DIRTY_CARD));
        let table = self.out.address(Symbol::Cards, self.graph.host.space().card_table);
        self.out.store(dirty, card, table as usize);
    }

    pub fn load(&mut self, location: Location, operands: &[Value]) -> clif::Value {
        let cell = self.cell(location, operands);
        self.read(cell, self.graph.is_volatile(location))
    }

    /// No other thread can see the object of a store that `is_setup`, so that needs no fence.
    pub fn store(&mut self, location: Location, operands: &[Value], is_setup: bool) {
        let (cell, value) = (self.cell(location, operands), operands[operands.len() - 1]);
        self.write(cell, value, self.graph.is_volatile(location) && !is_setup);
        match location {
            Location::Field(_) if self.needs_barrier(operands[0], value) => self.mark_card(cell.address),
            Location::Element(_) if self.needs_barrier(operands[0], value) => {
                let address = self.exact_address(cell);
                self.mark_card(address);
            }
            _ => {}
        }
    }

    pub fn raw_load(&mut self, storage: Storage, is_volatile: bool, operands: &[Value]) -> clif::Value {
        let cell = self.raw_cell(storage, operands);
        self.read(cell, is_volatile)
    }

    pub fn raw_store(&mut self, storage: Storage, is_volatile: bool, operands: &[Value]) {
        let cell = self.raw_cell(storage, operands);
        self.write(cell, operands[2], is_volatile);
        self.raw_barrier(cell, operands);
    }

    /// The write barrier of a raw store. The object may be an instance or an array, so the cards of both its start and
    /// the slot are marked.
    fn raw_barrier(&mut self, cell: Cell, operands: &[Value]) {
        if self.needs_barrier(operands[0], operands[operands.len() - 1]) {
            let object = self.get(operands[0]);
            self.mark_card(object);
            self.mark_card(cell.address);
        }
    }

    pub fn atomic_update(&mut self, op: Op, storage: Storage, operands: &[Value]) -> clif::Value {
        let cell = self.raw_cell(storage, operands);
        let (pointer, first) = (self.exact_pointer(cell), self.pack(operands[2], storage));
        let found = if let Op::CompareExchange(_) = op {
            let new = self.pack(operands[3], storage);
            self.out.ins().atomic_cas(TRUSTED, pointer, first, new)
        } else {
            let update = if let Op::FetchAdd(_) = op { AtomicRmwOp::Add } else { AtomicRmwOp::Xchg };
            self.out.ins().atomic_rmw(integer_type(storage), TRUSTED, update, pointer, first)
        };
        self.raw_barrier(cell, operands);
        self.unpack(found, storage)
    }

    pub fn fill_elements(&mut self, storage: Storage, operands: &[Value]) {
        let first = self.cell(Location::Element(storage), &[operands[2], operands[1]]);
        let args = [self.exact_pointer(first), self.pack(operands[0], storage), self.get(operands[3])];
        let args = args.map(|arg| self.out.widen(arg));
        self.call_leaf(FILLS[storage.size().ilog2() as usize] as usize, &args, None);
    }

    pub fn copy_elements(&mut self, storage: Storage, operands: &[Value]) {
        let [from, to] = [0, 2].map(|start| self.cell(Location::Element(storage), &operands[start..]));
        let (source, destination, count) = (self.exact_pointer(from), self.exact_pointer(to), self.get(operands[4]));
        let count = self.out.widen(count);
        if storage == Storage::Reference {
            let table = self.out.address(Symbol::Cards, self.graph.host.space().card_table);
            let (cards, address) = (self.out.fixed_pointer(table), self.exact_address(to));
            self.call_leaf(copy_references as *const () as usize, &[destination, source, count, cards, address], None);
        } else {
            let bytes = self.out.bytes_of(count, storage);
            self.call_leaf(copy_bytes as *const () as usize, &[destination, source, bytes], None);
        }
    }
}
