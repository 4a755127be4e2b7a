//! Proves that a cell holds a value: where a load was replaced or hoisted, and where a store was removed as needless.
//!
//! A *goal* says that two things are equal at a point. It is carried backward, through phis, until a store, a load or an
//! allocation settles it. A goal that comes up again stands for an earlier iteration, and holds by induction.

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{Flow, Point, on_edge};
use super::memory::{Cell, Objects, as_stored, barrier, released};
use super::{Checked, Rewrite, refuted, require, unknown};
use crate::bytecode::Storage;
use crate::contract::Options;
use crate::contract::host::{ClassId, Constant};
use crate::ir::{Block, FrameState, Graph, Kind, Location, Math, Op, Pos, Transfer, Value};
use crate::ssa::{self, Bodies};

/// How many times the constructors that are in a proof's way are replaced with their code.
const MOST_EXPANSIONS: usize = 12;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Goal {
    /// The cell holds the value, unless it is one of the listed ones, which get that value later.
    Holds(Cell, Value, Vec<Cell>),
    /// As far as a cell of this storage can tell.
    Equal(Storage, Value, Value),
    /// Nothing has got hold of the new object yet.
    Unseen(Value),
    Initialized(ClassId),
}

struct Prover<'a> {
    rewrite: &'a Rewrite<'a>,
    graph: &'a Graph<'a>,
    objects: Objects<'a>,
    /// The instruction whose removal is being proved.
    pos: Pos,
    work: Vec<(Point, Goal)>,
    /// The calls of constructors that a goal has met. It is not proved until their code has been looked at.
    constructors: Vec<Value>,
    /// Whether each store writes what its cell holds already.
    is_needless: FxHashMap<Value, bool>,
}

pub fn prove(rewrite: &Rewrite, options: &Options) -> Checked {
    let mut constructors = Prover::run(rewrite)?;
    let (mut expanded, mut bodies) = (None, Bodies::without_speculation());
    for _ in 0..MOST_EXPANSIONS {
        if constructors.is_empty() {
            return Ok(());
        }
        let graph = expanded.get_or_insert_with(|| rewrite.after.clone());
        constructors.iter().try_for_each(|&call| expand(graph, &mut bodies, options, call))?;
        replace_trivial_phis(graph, rewrite.after.block_count());
        constructors = Prover::run(&Rewrite::new(rewrite.before, graph, rewrite.witness))?;
    }
    unknown(Pos::default(), "it depends on a long chain of constructors")
}

fn expand(graph: &mut Graph, bodies: &mut Bodies, options: &Options, call: Value) -> Checked {
    let (Op::Call(callee), pos) = (graph[call].op, graph[call].pos) else { unreachable!("only calls are listed") };
    let Some(Point { block, index }) = Flow::new(graph).definition(call) else { return Ok(()) };
    let Ok(body) = bodies.get(graph.host, callee.method) else {
        return unknown(pos, "it depends on a constructor whose code cannot be built");
    };
    if graph[call].state.is_none() {
        // No exit of this copy is ever taken, so any state will do.
        graph[call].state = Some(Box::new(FrameState::empty(graph.method)));
    }
    ssa::inline(graph, options, &body, block, index - 1);
    Ok(())
}

/// An inlined body has phis that only merge several names of one value. Its blocks start at `first_block`.
fn replace_trivial_phis(graph: &mut Graph, first_block: usize) {
    let flow = Flow::new(graph);
    for &block in flow.order.iter().filter(|block| block.as_u32() as usize >= first_block) {
        for phi in graph[block].params.clone() {
            let inputs: Vec<_> = flow.preds[block].iter().map(|&pred| on_edge(graph, phi, pred, block)).collect();
            if graph[phi].op == Op::Phi && inputs.iter().all(|&input| input == inputs[0]) {
                graph.replace(phi, inputs[0]);
            }
        }
    }
}

impl<'a> Prover<'a> {
    /// Gives the constructors that are in the way.
    fn run(rewrite: &'a Rewrite<'a>) -> Checked<Vec<Value>> {
        let (work, constructors, is_needless) = Default::default();
        let (graph, objects) = (rewrite.after, Objects::new(rewrite));
        let mut prover = Self { rewrite, graph, objects, pos: Pos::default(), work, constructors, is_needless };
        for (point, inst) in rewrite.insts().filter(|&(_, inst)| rewrite.is_removed(inst)) {
            prover.removed(point, inst)?;
        }
        let is_old = |block: &Block| !rewrite.is_added_block(*block);
        for block in rewrite.flow.order.iter().copied().filter(is_old) {
            let mut point = Point { block, index: 0 };
            for &inst in &rewrite.before[block].insts {
                match rewrite.flow.definition(inst) {
                    // The block may have been split, to expand a constructor.
                    Some(after) if after.block == block || !is_old(&after.block) => point = after,
                    Some(_) if matches!(graph[inst].op, Op::Load(_)) => prover.hoisted(point, inst)?,
                    _ => {}
                }
            }
        }
        prover.constructors.sort_unstable();
        prover.constructors.dedup();
        Ok(prover.constructors)
    }

    fn removed(&mut self, point: Point, value: Value) -> Checked {
        let (graph, inst) = (self.graph, self.rewrite.inst(value));
        self.pos = inst.pos;
        let goal = match (inst.op, Cell::of(graph, inst)) {
            (Op::InitClass(class), _) => Goal::Initialized(class),
            (Op::Load(location), Some(cell)) => {
                let narrowing = Op::Math(Math::Truncate(graph.storage(location)));
                let is_narrowed = graph.storage(location).size() >= 4 || graph.def(value).op == narrowing;
                require(is_narrowed, inst.pos, "the value that replaces this load may not fit in its cell")?;
                self.holds(cell, value)
            }
            (Op::Store(location), Some(cell)) => self.holds(cell, inst.args[location.operand_count()]),
            _ => return refuted(inst.pos, "this instruction is gone"),
        };
        let order = barrier(graph, inst);
        require(
            inst.op.location().is_none() || !(order.changes || order.shows),
            inst.pos,
            "a volatile access is gone",
        )?;
        self.prove(point, goal)
    }

    /// A load that stood at `point` now runs earlier, perhaps where it did not run at all.
    fn hoisted(&mut self, point: Point, load: Value) -> Checked {
        let (graph, inst) = (self.graph, &self.graph[load]);
        self.pos = inst.pos;
        let is_object = inst.args.first().is_none_or(|&object| self.is_non_null_at(load, object));
        let is_in_bounds = |&index: &Value| {
            let length = match graph.def(inst.args[0]) {
                array if let Op::Const(Constant::Object(constant)) = array.op => graph.host.array_length(constant),
                array => {
                    array.args.first().and_then(|&length| graph.as_int(length)).filter(|_| array.op.is_allocation())
                }
            };
            graph[index].renames().is_some()
                || graph.as_int(index).zip(length).is_some_and(|(it, end)| (0..end).contains(&it))
        };
        require(
            is_object && inst.args.get(1).is_none_or(is_in_bounds),
            inst.pos,
            "this load has moved above its checks",
        )?;
        let is_defined = inst.args.iter().all(|&arg| self.rewrite.flow.is_newer(load, graph.resolve(arg)));
        require(is_defined, inst.pos, "this load has moved above its operands")?;
        let cell = Cell::of(graph, inst).expect("it is a load");
        self.prove(point, Goal::Holds(cell, load, Vec::new()))
    }

    /// A value that has moved up may have lost its type, which still holds below the block where it stood.
    fn is_non_null_at(&self, load: Value, object: Value) -> bool {
        let Rewrite { before, flow, .. } = self.rewrite;
        let above = std::iter::successors(flow.definition(load).map(|point| point.block), |&it| flow.dominator(it));
        let mut old_blocks = above.filter(|&block| !self.rewrite.is_added_block(block));
        self.graph[object].ty.is_non_null()
            || (old_blocks.any(|block| before[block].insts.contains(&object)) && before[object].ty.is_non_null())
    }

    fn holds(&self, cell: Cell, value: Value) -> Goal {
        Goal::Holds(cell, as_stored(self.graph, self.graph.storage(cell.location), value), Vec::new())
    }

    fn prove(&mut self, point: Point, goal: Goal) -> Checked {
        let mut seen = FxHashSet::default();
        self.work.push((point, goal));
        while let Some((point, goal)) = self.work.pop() {
            if !matches!(goal, Goal::Equal(_, a, b) if a == b) && seen.insert((point, goal.clone())) {
                self.carry(point, goal)?;
            }
        }
        Ok(())
    }

    /// Takes a goal to the start of its block, and from there into the predecessors.
    fn carry(&mut self, Point { block, index }: Point, mut goal: Goal) -> Checked {
        let graph = self.graph;
        let listed = if let Goal::Holds(.., others) = &goal { others.len() } else { 0 };
        self.rewrite.spend(1 + index + listed, self.pos)?;
        for (index, &inst) in graph[block].insts[..index].iter().enumerate().rev() {
            match self.across(Point { block, index }, inst, goal)? {
                Some(earlier) => goal = earlier,
                None => return Ok(()),
            }
        }
        require(
            block != graph.entry,
            self.pos,
            "on some path from the entry, nothing shows what is taken for known here",
        )?;
        for &pred in &self.rewrite.flow.preds[block] {
            let (end, passed) = (&graph[pred].end, |value| on_edge(graph, value, pred, block));
            let mut point = Point::end_of(graph, pred);
            let earlier = match goal {
                Goal::Holds(cell, value, ref others) => {
                    let is_stable = cell.object.is_none_or(|object| !graph[block].params.contains(&object));
                    require(is_stable, self.pos, "the object is another one on the way here")?;
                    let is_indexed = |cell: &Cell| graph[block].params.iter().any(|&phi| cell.is_indexed_by(phi));
                    let others = others.iter().copied().filter(|other| !is_indexed(other)).collect();
                    let value = as_stored(graph, graph.storage(cell.location), passed(value));
                    Goal::Holds(Cell { index: cell.index.filter(|_| !is_indexed(&cell)), ..cell }, value, others)
                }
                Goal::Equal(storage, a, b) => {
                    Goal::Equal(storage, as_stored(graph, storage, passed(a)), as_stored(graph, storage, passed(b)))
                }
                Goal::Unseen(object) => {
                    let is_passed =
                        graph[block].params.iter().any(|&phi| passed(phi) == object && graph.root(phi) != object);
                    require(!is_passed, self.pos, "an object that others may change is taken for private")?;
                    goal.clone()
                }
                // An initializer that has thrown shows nothing.
                Goal::Initialized(_) => {
                    point.index -= usize::from(end.transfer == Transfer::Try && end.targets[1] == block);
                    goal.clone()
                }
            };
            self.work.push((point, earlier));
        }
        Ok(())
    }

    /// What must hold before an instruction for a goal to hold after it; `None` if nothing need.
    fn across(&mut self, before: Point, value: Value, goal: Goal) -> Checked<Option<Goal>> {
        let (graph, inst) = (self.graph, self.rewrite.inst(value));
        match goal {
            Goal::Holds(cell, held, others) => return self.cell_across(before, value, cell, held, others),
            Goal::Equal(storage, a, b) if value == a || value == b => {
                let is_plain_load = matches!(inst.op, Op::Load(_)) && !barrier(graph, inst).changes;
                return match Cell::of(graph, inst).filter(|it| graph.storage(it.location).size() >= storage.size()) {
                    Some(cell) if is_plain_load => Ok(Some(self.holds(cell, if value == a { b } else { a }))),
                    _ => refuted(self.pos, "on some path the cell holds another value"),
                };
            }
            Goal::Equal(..) => {}
            Goal::Initialized(class) if inst.op == Op::InitClass(class) => return Ok(None),
            Goal::Initialized(_) => {}
            Goal::Unseen(object) if value == object => return Ok(None),
            Goal::Unseen(object) if released(inst).iter().any(|&operand| graph.root(operand) == object) => {
                require(self.defer_to_constructor(value), self.pos, "a call or another thread may change the cell")?;
                return Ok(None);
            }
            Goal::Unseen(_) => {}
        }
        Ok(Some(goal))
    }

    fn cell_across(
        &mut self,
        before: Point,
        value: Value,
        mut cell: Cell,
        held: Value,
        mut others: Vec<Cell>,
    ) -> Checked<Option<Goal>> {
        let (graph, inst, storage) = (self.graph, self.rewrite.inst(value), self.graph.storage(cell.location));
        let accessed = Cell::of(graph, inst);
        match (inst.op, accessed) {
            (Op::Load(_), Some(loaded)) if loaded.is(cell) && as_stored(graph, storage, value) == held => {
                return Ok(None);
            }
            (Op::Store(location), Some(written))
                if self.objects.may_overlap(written, cell) && !others.contains(&written) =>
            {
                let stored = as_stored(graph, storage, inst.args[location.operand_count()]);
                if written.is(cell) || stored == held || !self.is_needless(before, value, written, stored) {
                    self.work.push((before, Goal::Equal(storage, stored, held)));
                    others.extend(
                        cell.object
                            .filter(|&it| written.object == Some(it) && graph[it].op.is_allocation())
                            .map(|_| written),
                    );
                }
                if written.is(cell) {
                    return Ok(None);
                }
            }
            (Op::CopyElements(storage) | Op::FillElements(storage), _) => {
                let overlaps = self.objects.may_overlap(Cell::within(graph, storage, inst.args[2]), cell);
                require(!overlaps, self.pos, "a copy or a fill may change the cell")?;
            }
            _ if cell.object == Some(value) => {
                require(inst.op.is_allocation(), self.pos, "nothing shows what the object's cell holds")?;
                self.prove_zero(before, storage, held)?;
                return Ok(None);
            }
            _ if barrier(graph, &graph[value]).changes && !self.survives(before, value, cell)? => return Ok(None),
            _ => {}
        }
        require(value != held, self.pos, "nothing shows that the cell holds this value")?;
        cell.index = cell.index.filter(|_| !cell.is_indexed_by(value));
        others.retain(|other| !other.is_indexed_by(value));
        Ok(Some(Goal::Holds(cell, held, others)))
    }

    /// Tries to prove, on the side, that a store changes nothing.
    fn is_needless(&mut self, before: Point, store: Value, cell: Cell, stored: Value) -> bool {
        if let Some(&known) = self.is_needless.get(&store) {
            return known;
        }
        self.is_needless.insert(store, false);
        let (main_work, constructors) = (std::mem::take(&mut self.work), self.constructors.len());
        let is_proved = self.prove(before, self.holds(cell, stored)).is_ok();
        self.work = main_work;
        if !is_proved {
            self.constructors.truncate(constructors);
        }
        self.is_needless.insert(store, is_proved);
        is_proved
    }

    fn prove_zero(&mut self, point: Point, storage: Storage, value: Value) -> Checked {
        let Some(zero) = self.graph.known_constant(Kind::from(storage).zero()) else {
            return refuted(self.pos, "the cell of a new object holds zero");
        };
        self.work.push((point, Goal::Equal(storage, zero, value)));
        Ok(())
    }

    /// Shows that a call or a synchronization leaves a cell alone. Gives false if that is put off.
    fn survives(&mut self, before: Point, inst: Value, cell: Cell) -> Checked<bool> {
        let graph = self.graph;
        if self.objects.is_private(cell.object) {
            return Ok(true);
        }
        let field =
            graph.field_at(cell.location).filter(|field| field.is_constant && !graph.lacks_assumption(cell.location));
        let may_construct = |holder: ClassId| {
            let Op::Call(callee) = graph[inst].op else { return false };
            let method = graph.host.method(callee.method);
            method.reference.is_constructor()
                && matches!(cell.location, Location::Field(_))
                && graph.host.is_subtype(method.holder, holder)
                && self.objects.may_overlap(Cell::new(graph, cell.location, &graph[inst].args), cell)
        };
        if field.is_some_and(|field| !may_construct(field.holder)) {
            return Ok(true);
        }
        let new = cell.object.filter(|&object| graph[object].op.is_allocation());
        // Within a constructor, only `this(...)` and `super(...)` are followed, unless there is no other way.
        let is_on_old_object = graph[inst].args.first().is_some_and(|&it| !self.rewrite.is_added(graph.root(it)));
        if (is_on_old_object || new.is_none()) && self.defer_to_constructor(inst) {
            return Ok(false);
        }
        let Some(object) = new else { return refuted(self.pos, "a call or another thread may change the cell") };
        self.work.push((Point { index: before.index + 1, ..before }, Goal::Unseen(object)));
        Ok(true)
    }

    /// Tells whether the instruction calls a constructor, whose code is then looked at in the next round.
    fn defer_to_constructor(&mut self, inst: Value) -> bool {
        let graph = self.graph;
        let is_constructor =
            matches!(graph[inst].op, Op::Call(callee) if graph.host.method(callee.method).reference.is_constructor());
        self.constructors.extend(is_constructor.then_some(inst));
        is_constructor
    }
}
