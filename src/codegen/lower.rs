//! The state of lowering, and its walk over the blocks.

use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, StackSlot};
use cranelift_codegen::isa::TargetIsa;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::convention::{machine_type, method_signature, overflow_slots};
use super::emitter::{Emitter, TRUSTED, context};
use super::exits::Exits;
use super::references::{Arrival, References, SafepointDraft};
use super::slots::Slots;
use super::symbols::{Owner, Symbol, Symbols};
use super::{Counted, Counters, Input, Purpose, parking};
use crate::analysis::{Cfg, Liveness, Loops};
use crate::contract::host::Constant;
use crate::contract::{Budget, CompileError, Options, Work};
use crate::ir::{Block, Graph, Kind, Op, Pos, Transfer, Value};

/// A block is cold if the branch to it is taken with a lower probability than this. Cranelift moves cold blocks out of
/// line, and this mark is all that its register allocator learns about frequencies.
const COLD_CHANCE: f32 = 0.08;

pub struct Lowering<'a> {
    pub graph: &'a Graph<'a>,
    pub options: &'a Options,
    pub isa: &'a dyn TargetIsa,
    pub cfg: &'a Cfg,
    pub loops: &'a Loops,
    pub liveness: &'a Liveness,
    pub out: Emitter<'a>,
    /// The block being lowered.
    pub block: Block,
    pub pos: Pos,
    pub result_kind: Kind,
    /// Where the live references are now.
    pub references: References,
    /// The references whose last use is the instruction being lowered.
    pub dying: Vec<Value>,
    /// Objects that were allocated since the last safepoint, so that stores into them need no write barrier.
    pub young: Vec<Value>,
    /// The last array index that the block has extended to 64 bits. The next access often has the same.
    pub last_index: Option<(Value, clif::Value)>,
    /// The part of the frame that has the `slots`.
    pub spill_area: StackSlot,
    pub slots: Slots,
    /// For each merge that has not been started, the jumps to it.
    pub arrivals: SecondaryMap<Block, Vec<Arrival>>,
    /// For each block that has been started: Cranelift's block, and where the references are on entry to it.
    pub starts: SecondaryMap<Block, Option<(clif::Block, References)>>,
    pub safepoints: Vec<SafepointDraft>,
    pub exits: Exits,
    /// The phis that are held in floating-point registers, whatever their kind.
    pub parked: EntitySet<Value>,
    /// The totals of each vector loop's reductions.
    pub totals: FxHashMap<Value, Vec<clif::Value>>,
    /// Cranelift's value for each of ours that is not a reference.
    numbers: SecondaryMap<Value, PackedOption<clif::Value>>,
    use_counts: SecondaryMap<Value, u32>,
    /// The shared block that returns with a pending exception.
    unwind: Option<clif::Block>,
    counters: Option<Counters>,
    budget: &'a Budget,
    /// How much of the emitted code has been paid for.
    paid: usize,
}

/// Whether a value is a reference that the collector may move. A constant is loaded from its root at each use instead.
pub fn is_movable(graph: &Graph, value: Value) -> bool {
    graph.kind(value) == Kind::Ref && !graph[value].op.floats()
}

/// What lowering gives besides the function. Offsets are still relative to their areas, since Cranelift lays out the
/// frame.
pub struct Lowered {
    pub safepoints: Vec<SafepointDraft>,
    pub spill_area: StackSlot,
    pub exits: Exits,
    pub symbols: Option<Symbols>,
    pub counters: Option<Counters>,
}

pub fn lower(
    input: Input,
    purpose: Purpose,
    budget: &Budget,
    function: &mut clif::Function,
) -> Result<Lowered, CompileError> {
    let Input { graph, cfg, loops, options, isa } = input;
    let liveness = Liveness::new(graph, cfg, |value| is_movable(graph, value).then_some(value));
    let mut use_counts = graph.value_table(0);
    for &block in &cfg.order {
        let uses = graph[block].insts.iter().flat_map(|&inst| graph[inst].uses());
        uses.chain(graph[block].end.args.iter().copied()).for_each(|used| use_counts[used] += 1);
    }
    let mut out = Emitter::new(FuncCursor::new(function));
    out.symbols = (purpose == Purpose::Show).then(Symbols::default);
    let mut lowering = Lowering {
        graph,
        options,
        isa,
        cfg,
        loops,
        liveness: &liveness,
        spill_area: out.frame_area(),
        exits: Exits::new(&mut out),
        out,
        block: graph.entry,
        pos: Pos::default(),
        result_kind: Kind::of(&graph.host.method(graph.method).reference.proto.result),
        references: References::default(),
        dying: Vec::new(),
        young: Vec::new(),
        last_index: None,
        slots: Slots::new(graph, cfg, &liveness),
        arrivals: graph.block_table(Vec::new()),
        starts: graph.block_table(None),
        safepoints: Vec::new(),
        parked: parking::choose(graph, cfg, loops),
        numbers: graph.value_table(None.into()),
        totals: FxHashMap::default(),
        use_counts,
        unwind: None,
        counters: (purpose == Purpose::Count).then(Counters::default),
        budget,
        paid: 0,
    };
    lowering.prologue();
    cfg.order.iter().try_for_each(|&block| lowering.lower_block(block))?;
    let Lowering { safepoints, spill_area, exits, out, counters, .. } = lowering;
    Ok(Lowered { safepoints, spill_area, exits, symbols: out.symbols, counters })
}

impl Lowering<'_> {
    fn prologue(&mut self) {
        let params = &self.graph[self.graph.entry].params;
        let kinds: Vec<_> = params.iter().map(|&param| self.graph.kind(param)).collect();
        self.out.cursor.func.signature = method_signature(self.isa, &kinds, self.result_kind);
        let entry = self.out.block_with_heat(false);
        self.out.switch_to(entry);
        self.out.locate(0);
        self.out.start_function();
        self.out.param(entry, I64);
        for (&param, slot) in params.iter().zip(overflow_slots(&kinds)) {
            let ty = machine_type(self.graph.kind(param));
            let value = match slot {
                None => self.out.param(entry, ty),
                Some(slot) if is_movable(self.graph, param) => {
                    let address = self.out.load_context(I32, context!(overflow_args) + 8 * slot);
                    self.out.widen(address)
                }
                Some(slot) => self.out.load_context(ty, context!(overflow_args) + 8 * slot),
            };
            self.define(param, value);
        }
        if !self.graph.host.space().zero_based {
            self.out.load_base();
        }
    }

    pub fn has_strong_memory_order(&self) -> bool {
        self.isa.triple().architecture == target_lexicon::Architecture::X86_64
    }

    pub fn define(&mut self, value: Value, machine: clif::Value) {
        if is_movable(self.graph, value) {
            self.references.define(value, machine);
        } else {
            self.numbers[value] = machine.into();
        }
    }

    /// A value in its machine type.
    pub fn get(&mut self, value: Value) -> clif::Value {
        let held = self.held(value);
        self.out.retype(held, machine_type(self.graph.kind(value)))
    }

    /// As `get`, but the result of a comparison is not extended to an int, so Cranelift can fuse it with a branch.
    pub fn get_test(&mut self, value: Value) -> clif::Value {
        let held = self.held(value);
        if self.graph.kind(value).is_float() { held } else { self.out.as_integer(held) }
    }

    /// A value in whatever register it is in. For a parked integer, that is a floating-point one.
    pub fn held(&mut self, value: Value) -> clif::Value {
        match self.graph[value].op {
            Op::Const(constant) => self.constant(constant),
            _ if is_movable(self.graph, value) => self.reference_in_register(value),
            _ => self.numbers[value].expect("a value is lowered before its uses"),
        }
    }

    pub fn constant(&mut self, constant: Constant) -> clif::Value {
        match constant {
            Constant::Int(number) => self.out.int(number as u32),
            Constant::Long(number) => self.out.word(number),
            Constant::Float(bits) => self.out.ins().f32const(clif::immediates::Ieee32::with_bits(bits)),
            Constant::Double(bits) => self.out.ins().f64const(clif::immediates::Ieee64::with_bits(bits)),
            Constant::Null => self.out.word(0),
            Constant::Object(root) => {
                let root = self.out.address(Symbol::Root(root), root.0);
                let root = self.out.word(root);
                self.out.load_address(root, 0)
            }
        }
    }

    /// Says whose code comes next.
    pub fn move_to(&mut self, owner: Owner) {
        self.pos = owner.pos(self.graph);
        self.out.locate(self.pos.0);
        self.out.attribute_to(owner);
    }

    /// Pays for the code that has been emitted since the last call, and for so many entries of records.
    fn pay(&mut self, records: usize) -> Result<(), CompileError> {
        let paid = std::mem::replace(&mut self.paid, self.out.size());
        self.budget.spend(Work::Instruction, self.paid - paid)?;
        self.budget.spend(Work::Record, records)
    }

    fn lower_block(&mut self, block: Block) -> Result<(), CompileError> {
        let graph = self.graph;
        self.block = block;
        self.young.clear();
        self.last_index = None;
        if block != graph.entry {
            self.enter(block);
        }
        self.count(Counted::Block(block), None);
        let mut last_uses = self.last_uses(block);
        let insts = &graph[block].insts;
        let (mut fused_test, mut group) = (None, Vec::new());
        for (index, &inst) in insts.iter().enumerate() {
            self.move_to(Owner::Inst(inst));
            while let Some((_, value)) = last_uses.pop_if(|(last, _)| *last == index) {
                self.dying.push(value);
            }
            let decides = match insts.get(index + 1) {
                Some(&next) => matches!(graph[next].op, Op::Guard { .. }) && graph[next].args[0] == inst,
                None => graph[block].end.is_branch() && graph[block].end.args[0] == inst,
            };
            if decides && graph[inst].op.is_test() && self.use_counts[inst] == 1 {
                fused_test = Some(inst);
                continue;
            }
            match graph[inst].op {
                Op::Guard { expect, reason } => self.guard(inst, expect, reason, fused_test.take().is_some()),
                Op::New(_) if !graph[inst].is_tracked => {
                    let is_plain_new =
                        |&&next: &&Value| matches!(graph[next].op, Op::New(_)) && !graph[next].is_tracked;
                    group.push(inst);
                    if insts.get(index + 1).filter(is_plain_new).is_some() {
                        continue;
                    }
                    self.new_instances(&std::mem::take(&mut group));
                }
                _ => self.lower_inst(inst),
            }
            self.dying.drain(..).for_each(|value| self.references.forget(value));
            self.spill_surplus_references();
            let listed = if graph.effects(inst).can_collect { self.references.len() } else { 0 };
            self.pay(listed + graph[inst].uses().count())?;
        }
        self.pay(graph[block].end.targets.len() * self.references.len())?;
        self.move_to(Owner::End(block));
        self.lower_end(block, fused_test.is_some());
        self.dying.clear();
        self.pay(0)
    }

    /// Adds an amount, or else one, to a new counter, if the code is to count.
    pub fn count(&mut self, counted: Counted, amount: Option<clif::Value>) {
        if let Some(counters) = &mut self.counters {
            let address = self.out.word(counters.add(counted) as i64);
            let before = self.out.ins().load(I64, TRUSTED, address, 0);
            let amount = amount.unwrap_or_else(|| self.out.word(1));
            let after = self.out.ins().iadd(before, amount);
            self.out.ins().store(TRUSTED, after, address, 0);
        }
    }

    /// For each reference that dies in the block, the index of its last use, in descending order. It also drops the
    /// references that are dead on entry.
    fn last_uses(&mut self, block: Block) -> Vec<(usize, Value)> {
        let graph = self.graph;
        let live_out = graph[block].end.targets.iter().flat_map(|&target| self.liveness.live_in(target));
        let mut live: FxHashSet<Value> = live_out.chain(&graph[block].end.args).copied().collect();
        let mut deaths = Vec::new();
        for (index, &inst) in graph[block].insts.iter().enumerate().rev() {
            let touched = graph[inst].uses().chain([inst]).filter(|&value| is_movable(graph, value));
            deaths.extend(touched.filter(|&value| live.insert(value)).map(|value| (index, value)));
        }
        self.references.retain(|value| live.contains(&value));
        deaths
    }

    fn lower_end(&mut self, block: Block, is_fused: bool) {
        let end = &self.graph[block].end;
        match &end.transfer {
            Transfer::Jump => self.jump(block),
            Transfer::Branch { .. } => {
                let chances = self.loops.probabilities(self.graph, block);
                let [yes, no] = [0, 1].map(|index| self.machine_block(end.targets[index], chances[index]));
                self.branch_on(end.args[0], is_fused, yes, no, self.goes_first(block, chances[0]));
                self.start_with_current_references(end.targets[0], yes);
                self.start_with_current_references(end.targets[1], no);
            }
            Transfer::Switch(cases) => {
                let (key, chances) = (self.get(end.args[0]), self.loops.probabilities(self.graph, block));
                let evenly = chances.len() as f32;
                let targets: Vec<_> = end
                    .targets
                    .iter()
                    .zip(&chances)
                    .map(|(&target, chance)| self.machine_block(target, chance * evenly))
                    .collect();
                super::switch::lower(&mut self.out, key, cases, &targets, &chances);
                end.targets
                    .iter()
                    .zip(targets)
                    .for_each(|(&target, machine)| self.start_with_current_references(target, machine));
            }
            Transfer::Try => self.start_with_current_references(end.targets[0], self.out.current()),
            Transfer::Return => {
                let result = end.args.first().map(|&result| self.get(result));
                self.out.ins().return_(result.as_slice());
            }
            Transfer::Throw => {
                self.set_exception(end.args[0]);
                let unwind = self.unwind_block();
                self.out.jump(unwind, &[]);
            }
            Transfer::Unreachable => {
                self.out.ins().trap(clif::TrapCode::unwrap_user(1));
            }
        }
    }

    /// Whether a branch's first target should be the fall-through. A loop's exit never is.
    fn goes_first(&self, block: Block, chance: f32) -> bool {
        let [first, second] = [0, 1].map(|index| self.loops.depth(self.graph[block].end.targets[index]));
        if first == second { chance >= 0.5 } else { first > second }
    }

    fn machine_block(&mut self, target: Block, chance: f32) -> clif::Block {
        let leaves_loop = self.loops.depth(target) < self.loops.depth(self.block);
        let is_cold = if leaves_loop { self.loops.frequency[target] < COLD_CHANCE } else { chance < COLD_CHANCE };
        if is_cold { self.out.cold_block() } else { self.out.block() }
    }

    /// Whether a merge of cold paths is cold itself. It need not be: the paths may add up, or lead into a long loop.
    pub fn is_rare(&self, block: Block) -> bool {
        let frequency = &self.loops.frequency;
        let share_of_loop = self.loops.header(block).map_or(1.0, |header| frequency[block] / frequency[header]);
        frequency[block] < 1.0 || share_of_loop < COLD_CHANCE
    }

    pub fn set_exception(&mut self, exception: Value) {
        let exception = self.get(exception);
        let exception = self.out.ins().ireduce(I32, exception);
        self.out.store_context(exception, context!(exception));
    }

    /// A block that returns to the caller with the pending exception.
    pub fn unwind_block(&mut self) -> clif::Block {
        if let Some(block) = self.unwind {
            return block;
        }
        let (current, block) = (self.out.current(), self.out.cold_block());
        self.out.switch_to(block);
        let ignored = (self.result_kind != Kind::Void).then(|| self.constant(self.result_kind.zero()));
        self.out.ins().return_(ignored.as_slice());
        self.out.switch_to(current);
        *self.unwind.insert(block)
    }

    fn lower_inst(&mut self, value: Value) {
        let inst = &self.graph[value];
        let args = &inst.args[..];
        let result = match inst.op {
            Op::Arith(op) => self.arithmetic(op, args[0], args[1]),
            Op::Math(op) => self.math(op, args[0]),
            Op::Foreign(function) => self.foreign_math(function, args),
            Op::Compare(kind) => self.three_way(kind, args[0], args[1]),
            Op::Test(_) | Op::InstanceOf(_) | Op::CanCast(_) | Op::CanStore | Op::HasClass(_) | Op::SameClass => {
                self.test(value)
            }
            Op::Select => {
                let (test, a, b) = (self.get_test(args[0]), self.get(args[1]), self.get(args[2]));
                self.out.ins().select(test, a, b)
            }
            Op::Mirror => self.mirror(args[0]),
            Op::Length => self.length(args[0]),
            Op::CurrentThread => self.load_context_reference(context!(current_thread)),
            Op::FrameSlot(index, kind) => self.frame_slot(args[0], index, kind),
            Op::Vectors(kernel) => self.vectors(value, &self.graph.kernels[kernel]),
            Op::Reduced(index, _) => self.totals[&args[0]][index as usize],
            Op::Load(location) => self.load(location, args),
            Op::RawLoad { storage, is_volatile } => self.raw_load(storage, is_volatile, args),
            Op::CompareExchange(storage) | Op::Exchange(storage) | Op::FetchAdd(storage) => {
                self.atomic_update(inst.op, storage, args)
            }
            Op::New(class) => {
                let class = self.class_constant(class);
                self.allocate_in_runtime(value, class, None)
            }
            Op::NewArray(_) | Op::NewArrayLike => self.new_array(value),
            Op::Catch => {
                let (exception, none) = (self.load_context_reference(context!(exception)), self.out.int(0));
                self.out.store_context(none, context!(exception));
                exception
            }
            Op::Store(location) => return self.store(location, args, self.graph[value].is_setup),
            Op::RawStore { storage, is_volatile } => return self.raw_store(storage, is_volatile, args),
            Op::FillElements(storage) => return self.fill_elements(storage, args),
            Op::CopyElements(storage) => return self.copy_elements(storage, args),
            Op::Publish => return self.publish(),
            Op::Fence => {
                self.out.ins().fence();
                return;
            }
            Op::Poll | Op::StackCheck => return self.poll(value),
            Op::Lock => return self.lock(value),
            Op::Unlock => return self.unlock(value),
            Op::Call(callee) => return self.call(value, callee),
            Op::InitClass(class) => return self.initialize_class(value, class),
            Op::Unresolved(_) => return self.throw_unresolved(value),
            Op::Fail(check) => return self.throw_failed_check(value, check),
            Op::KeepAlive => return,
            Op::Removed | Op::Const(_) | Op::Virtual(_) | Op::Phi | Op::Narrow | Op::Guard { .. } | Op::Checkpoint => {
                unreachable!("{:?} does not reach lowering", inst.op)
            }
        };
        self.define(value, result);
    }

    fn load_context_reference(&mut self, offset: usize) -> clif::Value {
        let address = self.out.load_context(I32, offset);
        self.out.widen(address)
    }

    fn frame_slot(&mut self, frame: Value, index: u32, kind: Kind) -> clif::Value {
        let (frame, ty) = (self.get(frame), if kind == Kind::Ref { I32 } else { machine_type(kind) });
        let slot = self.out.ins().load(ty, clif::MemFlagsData::new().with_notrap(), frame, 4 * index as i32);
        if kind == Kind::Ref { self.out.widen(slot) } else { slot }
    }
}
