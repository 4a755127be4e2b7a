//! Small helpers for writing Cranelift's IR.

use std::mem::offset_of;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{
    Block, BlockArg, InsertBuilder, Inst, InstBuilder, InstructionData, MemFlagsData, SigRef, Signature, SourceLoc,
    StackSlot, StackSlotData, StackSlotKind, Type, Value,
};
use rustc_hash::FxHashMap;

use super::symbols::{CallTarget, Owner, Symbol, Symbols};
use crate::bytecode::Storage;
use crate::contract::abi::{Address, ThreadContext};
use crate::contract::host::{ClassId, MethodId};

pub const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// The offset of a field of the thread's context.
macro_rules! context {
    ($field:ident) => {
        std::mem::offset_of!($crate::contract::abi::ThreadContext, $field)
    };
}
pub(super) use context;

pub struct Emitter<'f> {
    pub cursor: FuncCursor<'f>,
    /// Present only while code is made for a listing.
    pub symbols: Option<Symbols>,
    /// The machine address of the space, unless that is 0.
    base: Option<Value>,
    area_addresses: Vec<Value>,
    jump_arguments: usize,
    signatures: FxHashMap<Signature, SigRef>,
}

impl<'f> Emitter<'f> {
    pub fn new(cursor: FuncCursor<'f>) -> Self {
        let (area_addresses, signatures) = Default::default();
        Self { cursor, symbols: None, base: None, area_addresses, jump_arguments: 0, signatures }
    }

    /// The address of a symbol; in a listing, its stand-in.
    pub fn address(&mut self, symbol: Symbol, address: Address) -> Address {
        self.symbols.as_mut().map_or(address, |symbols| symbols.stand_in(symbol) as Address)
    }

    pub fn class(&mut self, class: ClassId) -> Address {
        self.address(Symbol::Class(class), class.0)
    }

    pub fn method(&mut self, method: MethodId) -> Address {
        self.address(Symbol::Method(method), method.0)
    }

    pub fn name_call(&mut self, call: Inst, target: CallTarget) {
        if let Some(symbols) = &mut self.symbols {
            symbols.calls.insert(call, target);
        }
    }

    /// The instructions so far. An argument of a jump counts as one, since it may become a move.
    pub fn size(&self) -> usize {
        self.cursor.func.dfg.num_insts() + self.jump_arguments
    }

    pub fn ins(&mut self) -> InsertBuilder<'_, &mut FuncCursor<'f>> {
        self.cursor.ins()
    }

    pub fn locate(&mut self, location: u32) {
        self.cursor.set_srcloc(SourceLoc::new(location));
    }

    /// For a listing, says whose instructions are made from here on.
    pub fn attribute_to(&mut self, owner: Owner) {
        if let Some(symbols) = &mut self.symbols {
            symbols.owners.push((self.cursor.func.dfg.num_insts(), owner));
        }
    }

    pub fn load_base(&mut self) {
        self.base = Some(self.load_context(I64, offset_of!(ThreadContext, space)));
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.cursor.func.dfg.value_type(value)
    }

    pub fn current(&self) -> Block {
        self.cursor.current_block().expect("the cursor is in a block")
    }

    /// A new block, as cold as the current one.
    pub fn block(&mut self) -> Block {
        self.block_like(self.current())
    }

    pub fn block_like(&mut self, other: Block) -> Block {
        self.block_with_heat(self.cursor.func.layout.is_cold(other))
    }

    pub fn cold_block(&mut self) -> Block {
        self.block_with_heat(true)
    }

    pub fn block_with_heat(&mut self, is_cold: bool) -> Block {
        let block = self.cursor.func.dfg.make_block();
        self.cursor.func.layout.append_block(block);
        if is_cold {
            self.cursor.func.layout.set_cold(block);
        }
        block
    }

    pub fn param(&mut self, block: Block, ty: Type) -> Value {
        self.cursor.func.dfg.append_block_param(block, ty)
    }

    pub fn switch_to(&mut self, block: Block) {
        self.cursor.goto_bottom(block);
    }

    pub fn jump(&mut self, target: Block, args: &[Value]) {
        let args: Vec<_> = args.iter().copied().map(BlockArg::from).collect();
        self.jump_arguments += args.len();
        self.ins().jump(target, &args);
    }

    /// Branches on a test, with the likely target as the fall-through. Cranelift lays out the second target first.
    pub fn branch(&mut self, test: Value, yes: Block, no: Block, is_likely: bool) {
        if is_likely {
            let opposite = self.negate(test);
            self.ins().brif(opposite, no, &[], yes, &[]);
        } else {
            self.ins().brif(test, yes, &[], no, &[]);
        }
    }

    /// Goes to `target` if the test holds, which is unlikely, and else goes on in a new block.
    pub fn leave_if(&mut self, test: Value, target: Block) {
        let next = self.block();
        self.branch(test, target, next, false);
        self.switch_to(next);
    }

    pub fn negate(&mut self, test: Value) -> Value {
        match self.definition(test) {
            Some(InstructionData::IntCompare { cond, args: [a, b], .. }) => self.ins().icmp(cond.complement(), a, b),
            Some(InstructionData::FloatCompare { cond, args: [a, b], .. }) => self.ins().fcmp(cond.complement(), a, b),
            _ => self.equals(test, 0),
        }
    }

    pub fn equals(&mut self, value: Value, number: u32) -> Value {
        self.ins().icmp_imm_u(IntCC::Equal, value, i64::from(number))
    }

    pub fn int(&mut self, number: u32) -> Value {
        self.ins().iconst(I32, i64::from(number))
    }

    pub fn word(&mut self, number: impl Into<i64>) -> Value {
        self.ins().iconst(I64, number.into())
    }

    /// Zero-extends an integer to 64 bits.
    pub fn widen(&mut self, value: Value) -> Value {
        match self.as_constant(value) {
            _ if self.type_of(value) == I64 => value,
            Some(bits) => self.word(bits),
            None => self.ins().uextend(I64, value),
        }
    }

    /// The low bits of an integer. A constant stays one, so that it can be an immediate.
    pub fn truncate(&mut self, value: Value, ty: Type) -> Value {
        match self.as_constant(value) {
            Some(bits) => self.ins().iconst(ty, bits & ((1 << ty.bits()) - 1)),
            None => self.ins().ireduce(ty, value),
        }
    }

    /// The size in bytes of `count` elements.
    pub fn bytes_of(&mut self, count: Value, element: Storage) -> Value {
        if element.size() == 1 { count } else { self.ins().ishl_imm_u(count, i64::from(element.size().ilog2())) }
    }

    pub fn offset(&mut self, address: Value, distance: i64) -> Value {
        if distance == 0 { address } else { self.ins().iadd_imm_u(address, distance) }
    }

    fn definition(&self, value: Value) -> Option<InstructionData> {
        let dfg = &self.cursor.func.dfg;
        dfg.value_def(value).inst().map(|inst| dfg.insts[inst])
    }

    /// The bits of an integer constant, zero-extended.
    fn as_constant(&self, value: Value) -> Option<i64> {
        let InstructionData::UnaryImm { imm, .. } = self.definition(value)? else { return None };
        Some(imm.bits())
    }

    /// The same bits in a register of another class. A test becomes an int first.
    pub fn retype(&mut self, mut value: Value, ty: Type) -> Value {
        if self.type_of(value) == I8 {
            value = self.ins().uextend(I32, value);
        }
        if self.type_of(value) == ty { value } else { self.ins().bitcast(ty, MemFlagsData::new(), value) }
    }

    /// Moves a parked value back to an integer register. Any other stays as it is.
    pub fn as_integer(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        if ty.is_float() { self.retype(value, ty.as_int()) } else { value }
    }

    /// The machine address of an address in the space.
    pub fn pointer(&mut self, address: Value) -> Value {
        self.base.map_or(address, |base| self.ins().iadd(base, address))
    }

    pub fn fixed_pointer(&mut self, address: Address) -> Value {
        let address = self.word(address);
        self.pointer(address)
    }

    pub fn load(&mut self, ty: Type, address: Value, offset: usize) -> Value {
        let pointer = self.pointer(address);
        self.ins().load(ty, TRUSTED, pointer, offset as i32)
    }

    /// Loads a reference, or the address of a record.
    pub fn load_address(&mut self, address: Value, offset: usize) -> Value {
        let pointer = self.pointer(address);
        self.ins().uload32(TRUSTED, pointer, offset as i32)
    }

    pub fn store(&mut self, value: Value, address: Value, offset: usize) {
        let pointer = self.pointer(address);
        self.ins().store(TRUSTED, value, pointer, offset as i32);
    }

    pub fn load_context(&mut self, ty: Type, offset: usize) -> Value {
        let context = self.ins().get_pinned_reg(I64);
        self.ins().load(ty, TRUSTED, context, offset as i32)
    }

    pub fn store_context(&mut self, value: Value, offset: usize) {
        let context = self.ins().get_pinned_reg(I64);
        self.ins().store(TRUSTED, value, context, offset as i32);
    }

    /// An area of the frame that grows to hold whatever is stored in it.
    pub fn frame_area(&mut self) -> StackSlot {
        self.cursor.func.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 0, 3))
    }

    /// Comes first in the entry block, once all areas of the frame exist.
    pub fn start_function(&mut self) {
        let areas: Vec<_> = self.cursor.func.sized_stack_slots.keys().collect();
        self.area_addresses = areas.into_iter().map(|area| self.ins().stack_addr(I64, area, 0)).collect();
    }

    /// For a load or a store, into which Cranelift folds it. Any other use would keep it in a register throughout.
    pub fn area_address(&self, area: StackSlot) -> Value {
        self.area_addresses[area.as_u32() as usize]
    }

    pub fn store_frame(&mut self, value: Value, area: StackSlot, offset: u32) {
        let end = offset + self.type_of(value).bytes();
        let size = &mut self.cursor.func.sized_stack_slots[area].size;
        *size = end.next_multiple_of(8).max(*size);
        let start = self.area_address(area);
        self.ins().store(TRUSTED, value, start, offset as i32);
    }

    pub fn call(&mut self, signature: Signature, target: Value, args: &[Value]) -> (Inst, Option<Value>) {
        let function = &mut *self.cursor.func;
        let signature =
            *self.signatures.entry(signature).or_insert_with_key(|key| function.import_signature(key.clone()));
        let call = self.ins().call_indirect(signature, target, args);
        (call, self.cursor.func.dfg.inst_results(call).first().copied())
    }
}
