//! The graph of one compilation: its blocks, its instructions, and the ways to edit them.

use std::ops::{Index, IndexMut};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::kernel::{Kernel, KernelId};
use super::{FrameState, Kind, Location, Op, Terminator, Ty};
use crate::bytecode::Storage;
use crate::contract::Position;
use crate::contract::host::{Assumption, Constant, FieldInfo, Host, MethodId};

/// An instruction, and the value that it gives.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "b");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId(u32);
entity_impl!(FieldId, "f");

/// An index into [`Graph::positions`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pos(pub u32);

/// Most lists are short, so they are kept inline.
pub type Values = SmallVec<[Value; 4]>;

/// Where the exception of an instruction goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OnThrow {
    /// To the caller of the compiled method.
    Unwind,
    /// To the interpreter, which looks for the handler.
    Deopt,
    /// To the second target of the block, which the instruction ends.
    Catch,
}

/// An instruction or a phi.
#[derive(Clone, Debug, Hash)]
pub struct Inst {
    pub op: Op,
    pub args: Values,
    pub ty: Ty,
    /// What the interpreter needs if this deoptimizes.
    pub state: Option<Box<FrameState>>,
    /// The bytecode that it comes from.
    pub pos: Pos,
    pub on_throw: OnThrow,
    /// It is a store or a lock that initializes an object which nothing else has seen. The interpreter may do that
    /// again, so it needs no new checkpoint.
    pub is_setup: bool,
    /// It is the virtual call that remains after tests for the likely classes. The inliner must not test again.
    pub is_fallback: bool,
    /// It allocates an object that the collector must see, such as one with a finalizer.
    pub is_tracked: bool,
    /// Set by [`Graph::replace`].
    replacement: PackedOption<Value>,
}

impl Inst {
    /// Its operands, and the values in its frame state.
    pub fn uses(&self) -> impl Iterator<Item = Value> + '_ {
        self.args.iter().copied().chain(self.state.iter().flat_map(|state| state.values()))
    }

    pub fn update_uses(&mut self, mut update: impl FnMut(Value) -> Value) {
        self.args.iter_mut().for_each(|arg| *arg = update(*arg));
        if let Some(state) = &mut self.state {
            state.update_values(update);
        }
    }

    /// The value that this one is another name for: the subject of a guard or a `narrow`, or its replacement.
    pub fn renames(&self) -> Option<Value> {
        match self.op {
            Op::Narrow => Some(self.args[0]),
            Op::Guard { .. } => self.args.get(1).copied(),
            _ => self.replacement.expand(),
        }
    }
}

#[derive(Clone, Debug, Default, Hash)]
pub struct BlockData {
    /// Its phis.
    pub params: Values,
    pub insts: Values,
    pub end: Terminator,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub info: FieldInfo,
    pub storage: Storage,
    pub ty: Ty,
    /// It is constant only on an assumption, which nothing has made yet.
    needs_assumption: bool,
}

#[derive(Clone)]
pub struct Graph<'h> {
    pub host: &'h dyn Host,
    pub method: MethodId,
    /// Its parameters are those of the compiled code.
    pub entry: Block,
    pub positions: Vec<Position>,
    pub assumptions: Vec<Assumption>,
    /// Running frames must leave when an assumption breaks. It is decided when frame states are attached.
    pub can_be_invalidated: bool,
    /// Each copy of an instruction with its original, so that a report can follow the one to the other.
    pub copies: Vec<(Value, Value)>,
    pub kernels: PrimaryMap<KernelId, Kernel>,
    may_assume: bool,
    insts: PrimaryMap<Value, Inst>,
    blocks: PrimaryMap<Block, BlockData>,
    fields: PrimaryMap<FieldId, Field>,
    field_ids: FxHashMap<(u32, u32), FieldId>,
    /// The values that belong to no block. Each exists once.
    floating: FxHashMap<Op, Value>,
}

impl<'h> Graph<'h> {
    pub fn new(host: &'h dyn Host, method: MethodId) -> Self {
        let mut blocks = PrimaryMap::new();
        Self {
            host,
            method,
            entry: blocks.push(BlockData::default()),
            positions: vec![Position { method, pc: 0, caller: None }],
            assumptions: Vec::new(),
            can_be_invalidated: false,
            copies: Vec::new(),
            kernels: PrimaryMap::new(),
            may_assume: true,
            insts: PrimaryMap::with_capacity(256),
            blocks,
            fields: PrimaryMap::new(),
            field_ids: FxHashMap::default(),
            floating: FxHashMap::default(),
        }
    }

    /// Whether the method has run. If not, all frequencies are guesses.
    pub fn is_profiled(&self) -> bool {
        let profile = self.host.profile(self.method);
        profile
            .is_some_and(|profile| profile.invocations > 0 || profile.sites.iter().any(|site| !site.counts.is_empty()))
    }

    /// How many values were ever made; a bound for side tables.
    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// A side table for values, at its full size.
    pub fn value_table<T: Clone>(&self, default: T) -> SecondaryMap<Value, T> {
        let mut table = SecondaryMap::with_default(default);
        table.resize(self.value_count());
        table
    }

    pub fn block_table<T: Clone>(&self, default: T) -> SecondaryMap<Block, T> {
        let mut table = SecondaryMap::with_default(default);
        table.resize(self.block_count());
        table
    }

    pub fn position(&self, pos: Pos) -> Position {
        self.positions[pos.0 as usize]
    }

    pub fn add_position(&mut self, position: Position) -> Pos {
        self.positions.push(position);
        Pos(self.positions.len() as u32 - 1)
    }

    pub fn field_id(&mut self, info: &FieldInfo) -> FieldId {
        *self.field_ids.entry((info.holder.0, info.offset)).or_insert_with(|| {
            let ty = Ty::declared(info.holder, &info.reference.ty, self.host);
            let storage = info.reference.ty.storage().unwrap_or(Storage::Int);
            let needs_assumption = self.may_assume && !info.is_constant && self.host.is_constant_so_far(info);
            let info = FieldInfo { is_constant: info.is_constant || needs_assumption, ..info.clone() };
            self.fields.push(Field { info, storage, ty, needs_assumption })
        })
    }

    /// Every rewrite that is right only because a field is constant must call this.
    pub fn rely_on_constant(&mut self, location: Location) {
        if let Location::Static(field) | Location::Field(field) = location
            && std::mem::take(&mut self.fields[field].needs_assumption)
        {
            let FieldInfo { holder, offset, .. } = self.fields[field].info;
            self.assumptions.push(Assumption::ConstantField { holder, offset });
        }
    }

    /// Whether a field counts as constant, but the code would not hear of a write to it.
    pub fn lacks_assumption(&self, location: Location) -> bool {
        matches!(location, Location::Static(field) | Location::Field(field) if self[field].needs_assumption)
    }

    /// From now on, a field that would need a new assumption is mutable.
    pub fn stop_assuming(&mut self) {
        self.may_assume = false;
        for field in self.fields.values_mut() {
            field.info.is_constant &= !std::mem::take(&mut field.needs_assumption);
        }
    }

    /// The id of a field, if any instruction has named it.
    pub fn known_field(&self, info: &FieldInfo) -> Option<FieldId> {
        self.field_ids.get(&(info.holder.0, info.offset)).copied()
    }

    pub fn storage(&self, location: Location) -> Storage {
        match location {
            Location::Static(field) | Location::Field(field) => self[field].storage,
            Location::Element(storage) => storage,
        }
    }

    pub fn field_at(&self, location: Location) -> Option<&FieldInfo> {
        match location {
            Location::Static(field) | Location::Field(field) => Some(&self[field].info),
            Location::Element(_) => None,
        }
    }

    pub fn is_volatile(&self, location: Location) -> bool {
        self.field_at(location).is_some_and(|field| field.is_volatile)
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        self.floating(Op::Const(constant))
    }

    /// The value of a constant, if anything has used it.
    pub fn known_constant(&self, constant: Constant) -> Option<Value> {
        self.floating.get(&Op::Const(constant)).copied()
    }

    pub fn int(&mut self, number: i32) -> Value {
        self.constant(Constant::Int(number))
    }

    /// The value of an operation that belongs to no block.
    pub fn floating(&mut self, op: Op) -> Value {
        if let Some(&value) = self.floating.get(&op) {
            return value;
        }
        let value = self.create(op, &[], Pos::default());
        self.floating.insert(op, value);
        value
    }

    /// Makes an instruction that is in no block yet.
    pub fn create(&mut self, op: Op, args: &[Value], pos: Pos) -> Value {
        let ty = self.result_type(op, args);
        let (on_throw, replacement) = (OnThrow::Unwind, None.into());
        self.insts.push(Inst {
            op,
            args: Values::from_slice(args),
            ty,
            state: None,
            pos,
            on_throw,
            is_setup: false,
            is_fallback: false,
            is_tracked: matches!(op, Op::New(class) if self.host.class(class).is_tracked),
            replacement,
        })
    }

    /// Makes a copy that is in no block yet.
    pub fn duplicate(&mut self, value: Value) -> Value {
        let copy = self.insts.push(self.insts[value].clone());
        self.copies.push((copy, value));
        copy
    }

    /// Makes an instruction at the end of a block, ahead of its terminator.
    pub fn append(&mut self, block: Block, op: Op, args: &[Value], pos: Pos) -> Value {
        let value = self.create(op, args, pos);
        self[block].insts.push(value);
        value
    }

    /// Appends a name for `value` that also has the type `proven`.
    pub fn append_narrow(&mut self, block: Block, value: Value, proven: Ty, pos: Pos) -> Value {
        let narrow = self.append(block, Op::Narrow, &[value], pos);
        self.sharpen(narrow, proven);
        narrow
    }

    /// Adds what has been proven to a value's type. It must hold wherever the value is defined.
    pub fn sharpen(&mut self, value: Value, proven: Ty) {
        self[value].ty = self[value].ty.meet(proven, self.host);
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// Adds a phi. The caller must add an argument to each jump to the block.
    pub fn add_param(&mut self, block: Block, ty: Ty, pos: Pos) -> Value {
        let param = self.create(Op::Phi, &[], pos);
        self[param].ty = ty;
        self[block].params.push(param);
        param
    }

    /// Moves the instructions from `index` on, and the terminator, to a new block.
    pub fn split_block(&mut self, block: Block, index: usize) -> Block {
        let insts = self[block].insts.drain(index..).collect();
        let end = std::mem::take(&mut self[block].end);
        self.blocks.push(BlockData { params: Values::new(), insts, end })
    }

    /// Removes an instruction whose value is not used. The next clean-up takes it out of its block.
    pub fn remove(&mut self, value: Value) {
        let inst = &mut self[value];
        (inst.op, inst.state, inst.on_throw) = (Op::Removed, None, OnThrow::Unwind);
        inst.args.clear();
    }

    /// Removes an instruction. Until the next clean-up its uses find `new` through [`Graph::resolve`].
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        debug_assert_ne!(old, new);
        self.remove(old);
        self[old].replacement = new.into();
    }

    /// The value that has replaced this one, or else itself.
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(replacement) = self[value].replacement.expand() {
            value = replacement;
        }
        value
    }

    /// Points an instruction's operands at the replacements of removed values.
    pub fn resolve_args(&mut self, value: Value) {
        for index in 0..self[value].args.len() {
            self[value].args[index] = self.resolve(self[value].args[index]);
        }
    }

    /// The value behind all replacements, guards and `narrow`s. Two operands are the same value if their roots are.
    pub fn root(&self, mut value: Value) -> Value {
        while let Some(original) = self[value].renames() {
            value = original;
        }
        value
    }

    /// The instruction of a value's [root](Graph::root).
    pub fn def(&self, value: Value) -> &Inst {
        &self[self.root(value)]
    }

    pub fn kind(&self, value: Value) -> Kind {
        self[value].ty.kind
    }

    pub fn as_constant(&self, value: Value) -> Option<Constant> {
        match self.def(value).op {
            Op::Const(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn as_int(&self, value: Value) -> Option<i32> {
        match self.as_constant(value)? {
            Constant::Int(number) => Some(number),
            _ => None,
        }
    }

    /// The value of an int or a long constant.
    pub fn as_integer(&self, value: Value) -> Option<i64> {
        match self.as_constant(value)? {
            Constant::Int(number) => Some(number.into()),
            Constant::Long(number) => Some(number),
            _ => None,
        }
    }

    /// Whether the instruction always throws or deoptimizes, so that what follows it is unreachable.
    pub fn never_completes(&self, value: Value) -> bool {
        match self[value].op {
            Op::Guard { expect, .. } => self.as_int(self[value].args[0]).is_some_and(|test| (test != 0) != expect),
            op => matches!(op, Op::Fail(_)),
        }
    }
}

macro_rules! index_by {
    ($($key:ty => $table:ident: $item:ty),*) => {$(
        impl Index<$key> for Graph<'_> {
            type Output = $item;

            fn index(&self, key: $key) -> &$item {
                &self.$table[key]
            }
        }

        impl IndexMut<$key> for Graph<'_> {
            fn index_mut(&mut self, key: $key) -> &mut $item {
                &mut self.$table[key]
            }
        }
    )*};
}
index_by!(Value => insts: Inst, Block => blocks: BlockData, FieldId => fields: Field);
