//! Replaces loads with values that are already at hand.
//!
//! One walk in reverse postorder keeps, for each block, what cells are known to hold. A store kills
//! what may alias it; a call, a lock or a volatile load kills all but constant fields and private
//! objects. An exceptional edge sees the kills of its instruction, but nothing that it would prove.
//!
//! The early form, `load-elimination`, keeps only what all predecessors agree on. The late form, `lse`,
//! also notes that a cell is known *up to a phi*, at merges and at loop headers, irreducible ones too.
//! The phi is made only when a load wants it, and gets its inputs after the walk; a predecessor that
//! does not know the cell then loads it. So no guess can turn out wrong, and one walk is enough. The
//! late form also removes stores of what the cell holds already.

mod clobbers;
mod constructors;
mod knowledge;
mod merge;
mod reach;
mod same_values;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use self::clobbers::Clobbers;
use self::knowledge::{Cell, Content, Knowledge};
use self::merge::Merger;
use self::reach::Reach;
use super::Unit;
use crate::analysis::Cfg;
use crate::analysis::alias::{Address, Aliases, written_cells};
use crate::ir::{Block, Graph, Kind, Location, Math, Op, Transfer, Ty, Value};
use crate::trace::{Event, Trace};

/// A load moves to the paths that lack its value if they run at most this often, against the load.
const MOST_RELOAD_SHARE: f32 = 0.6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Early,
    Late,
    /// As `Late`, once dead stores are gone.
    Last,
}

pub fn early(unit: &mut Unit) -> bool {
    run(unit, Form::Early)
}

pub fn late(unit: &mut Unit) -> bool {
    run(unit, Form::Late)
}

pub fn last(unit: &mut Unit) -> bool {
    unit.may_have_same_value_stores && run(unit, Form::Last)
}

struct Forwarder<'a, 'h> {
    graph: &'a mut Graph<'h>,
    trace: &'a mut Trace,
    cfg: &'a Cfg,
    aliases: Aliases,
    homes: SecondaryMap<Value, Block>,
    /// Only the late form has these, and makes phis.
    frequency: Option<&'a SecondaryMap<Block, f32>>,
    at_end: SecondaryMap<Block, Option<Knowledge>>,
    phis: FxHashMap<(Block, Address), Value>,
    /// Phis that lack their inputs, in the order in which they were made.
    open_phis: Vec<(Block, Cell)>,
    /// Stores, with what their cells held before.
    overwrites: Vec<(Value, Content)>,
    reach: Reach,
    clobbers: Clobbers,
    changed: bool,
}

fn run(unit: &mut Unit, form: Form) -> bool {
    let (cfg, graph) = (unit.cfg(), &unit.graph);
    let could_go = |&inst: &Value| match graph[inst].op {
        Op::InitClass(_) | Op::Load(_) => true,
        Op::Store(_) => form != Form::Early,
        _ => false,
    };
    if !cfg.order.iter().flat_map(|&block| &graph[block].insts).any(could_go) {
        return false;
    }
    let loops = (form != Form::Early).then(|| unit.loops());
    let (graph, trace) = (&mut unit.graph, &mut unit.trace);
    let mut forwarder = Forwarder {
        aliases: Aliases::new(graph, &cfg),
        homes: cfg.homes(graph),
        frequency: loops.as_ref().map(|loops| &loops.frequency),
        graph,
        trace,
        cfg: &cfg,
        at_end: SecondaryMap::new(),
        phis: FxHashMap::default(),
        open_phis: Vec::new(),
        overwrites: Vec::new(),
        reach: Reach::default(),
        clobbers: Clobbers::default(),
        changed: false,
    };
    forwarder.walk();
    forwarder.close_phis();
    for (store, held) in forwarder.same_value_stores() {
        // After a merge, it is better to keep this store if that makes those on the arms dead.
        let is_in_loop = loops.as_ref().is_some_and(|loops| loops.depth(forwarder.homes[store]) > 0);
        if form == Form::Last || is_in_loop || matches!(held, Content::Value(_)) {
            if let Op::Store(location) = forwarder.graph[store].op {
                forwarder.graph.rely_on_constant(location);
            }
            forwarder.graph.remove(store);
            forwarder.fired(Event::LseSameValue);
        } else {
            unit.may_have_same_value_stores = true;
        }
    }
    forwarder.changed
}

impl Forwarder<'_, '_> {
    fn is_late(&self) -> bool {
        self.frequency.is_some()
    }

    fn fired(&mut self, event: Event) {
        self.trace.count(event);
        self.changed = true;
    }

    fn walk(&mut self) {
        let cfg = self.cfg;
        let mut opens_cycle = EntitySet::new();
        opens_cycle.extend(cfg.headers().filter_map(|header| cfg.idom(header)));
        for &block in &cfg.order {
            self.visit_block(block);
            // Only phis look back, so the early form lets go of what all successors have taken.
            for &pred in cfg.preds(block) {
                let is_passed = |&target: &Block| cfg.rank(target) <= cfg.rank(block);
                if !self.is_late()
                    && !opens_cycle.contains(pred)
                    && self.graph[pred].end.targets.iter().rev().all(is_passed)
                {
                    self.at_end[pred] = None;
                }
            }
        }
    }

    fn visit_block(&mut self, block: Block) {
        self.reach.enter(block);
        if self.cfg.closes_cycle(block) {
            self.clobbers.pass();
        }
        let merger = Merger {
            graph: self.graph,
            cfg: self.cfg,
            aliases: &self.aliases,
            homes: &self.homes,
            frequency: self.frequency,
            block,
        };
        let mut known = merger.knowledge_at_start(&self.at_end).unwrap_or_default();
        if let &[pred] = self.cfg.preds(block)
            && let (Transfer::Try, Some(&thrower)) = (&self.graph[pred].end.transfer, self.graph[pred].insts.last())
            && self.graph[pred].end.targets[0] == block
        {
            self.learn_from_return(&mut known, thrower);
        }
        let insts = std::mem::take(&mut self.graph[block].insts);
        let thrower = insts.last().copied().filter(|_| self.graph[block].end.transfer == Transfer::Try);
        for inst in insts {
            self.graph.resolve_args(inst);
            self.visit(&mut known, block, inst);
            self.clobbers.define(inst);
            if Some(inst) != thrower {
                self.learn_from_return(&mut known, inst);
            }
            self.graph[block].insts.push(inst);
        }
        self.at_end[block] = Some(known);
    }

    fn visit(&mut self, known: &mut Knowledge, block: Block, inst: Value) {
        let effects = self.graph.effects(inst);
        self.reach.pass(self.graph, inst, effects.can_collect);
        match self.graph[inst].op {
            Op::Load(location) if !effects.acquires => self.load(known, block, inst, location),
            Op::Store(_) if effects.releases => {}
            Op::Store(_) => self.store(known, inst),
            Op::New(_) | Op::NewArray(_) | Op::NewArrayLike => self.allocate(known, inst),
            Op::InitClass(class) if known.initialized.get(class.0.into()).is_some() => {
                self.graph.remove(inst);
                self.fired(if self.is_late() { Event::LseInitCheck } else { Event::LoadEliminationInitCheck });
            }
            _ => {
                let (clobbers, written) = match constructors::summary(self.graph, inst) {
                    Some(summary) => (summary.clobbers, summary.written),
                    None => (effects.clobbers_all(), written_cells(self.graph, inst, effects.writes)),
                };
                if clobbers {
                    known.mutable.0.clear();
                    self.clobbers.pass();
                }
                written.into_iter().for_each(|address| known.forget(self.graph, &self.aliases, address));
            }
        }
    }

    /// What holds once an instruction has completed without throwing.
    fn learn_from_return(&mut self, known: &mut Knowledge, inst: Value) {
        if let Op::InitClass(class) = self.graph[inst].op {
            known.initialized.insert(class.0.into(), ());
        } else if let Some(summary) = constructors::summary(self.graph, inst) {
            summary.known.into_iter().for_each(|cell| known.learn(self.graph, &self.aliases, cell));
        }
    }

    fn allocate(&mut self, known: &mut Knowledge, object: Value) {
        let graph = &mut *self.graph;
        let locations: Vec<_> = if let Op::New(class) = graph[object].op {
            let class = graph.host.class(class);
            let fields = class.fields.iter().filter(|field| !field.is_volatile);
            fields.filter_map(|field| graph.known_field(field)).map(Location::Field).collect()
        } else {
            graph[object].ty.element_storage(graph.host).map(Location::Element).into_iter().collect()
        };
        for location in locations {
            let content = Content::Value(graph.constant(Kind::from(graph.storage(location)).zero()));
            let address = Address { location, object: Some(object), index: None };
            known.learn(graph, &self.aliases, Cell { address, operands: [object][..].into(), content });
        }
    }

    fn load(&mut self, known: &mut Knowledge, block: Block, load: Value, location: Location) {
        let mut cell = Cell::accessed(self.graph, location, &self.graph[load].args, load);
        let is_cheap = |found: &Cell| match (found.content.missing(), self.frequency) {
            (Some(missing), Some(frequency)) => missing <= MOST_RELOAD_SHARE * frequency[block],
            _ => true,
        };
        let is_in_reach = |found: &Cell| {
            self.graph.kind(load) != Kind::Ref || self.reach.extend(self.graph, &self.homes, found.content)
        };
        let Some(found) = known.find(self.graph, &self.aliases, cell.address).filter(is_cheap).filter(is_in_reach)
        else {
            return known.learn(self.graph, &self.aliases, cell);
        };
        if self.clobbers.may_have_outlived_one(self.graph, &found) {
            self.graph.rely_on_constant(location);
        }
        let is_merged = matches!(found.content, Content::Merged { .. });
        let value = self.value_of(found);
        if is_merged {
            cell.content = Content::Value(value);
            known.learn(self.graph, &self.aliases, cell);
        }
        let loaded = self.as_loaded(block, value, load, location);
        self.graph.replace(load, loaded);
        self.fired(if self.is_late() { Event::LseLoad } else { Event::LoadEliminationLoad });
    }

    /// A cell's content with the width and the type that a load would give it.
    fn as_loaded(&mut self, block: Block, value: Value, load: Value, location: Location) -> Value {
        let (storage, pos) = (self.graph.storage(location), self.graph[load].pos);
        let (given, wanted) = (self.graph[value].ty, self.graph[load].ty);
        let loaded = if storage.size() < 4 {
            self.graph.append(block, Op::Math(Math::Truncate(storage)), &[value], pos)
        } else if given.meet(wanted, self.graph.host) != given {
            self.graph.append_narrow(block, value, wanted, pos)
        } else {
            return value;
        };
        self.homes[loaded] = block;
        loaded
    }

    fn store(&mut self, known: &mut Knowledge, store: Value) {
        let cell = Cell::stored_by(self.graph, store).expect("the instruction is a store");
        let held = known.find(self.graph, &self.aliases, cell.address).map(|found| found.content);
        if let Some(held) = held.filter(|_| self.is_late()) {
            self.overwrites.push((store, held));
        }
        if !held.is_some_and(|held| held.is_same_value(cell.content, self.graph)) {
            known.write(self.graph, &self.aliases, cell);
        }
    }

    /// Such a store changes no memory, so all that the walk has found stays true without it.
    fn same_value_stores(&self) -> Vec<(Value, Content)> {
        let is_same = |&(store, held): &(Value, Content)| {
            Cell::stored_by(self.graph, store).is_some_and(|cell| self.are_equal(cell.address, held, cell.content))
        };
        self.overwrites.iter().copied().filter(is_same).collect()
    }

    fn value_of(&mut self, cell: Cell) -> Value {
        let block = match cell.content {
            Content::Value(value) => return self.graph.resolve(value),
            Content::Merged { block, .. } => block,
        };
        *self.phis.entry((block, cell.address)).or_insert_with(|| {
            let ty = match cell.address.location {
                Location::Static(field) | Location::Field(field) => self.graph[field].ty,
                Location::Element(storage) => Ty::from(Kind::from(storage)),
            };
            let phi = self.graph.add_param(block, ty, self.graph[block].end.pos);
            self.homes[phi] = block;
            self.open_phis.push((block, cell));
            self.trace.count(Event::LsePhi);
            phi
        })
    }

    fn close_phis(&mut self) {
        let mut next = 0;
        while let Some((block, cell)) = self.open_phis.get(next).cloned() {
            for &pred in self.cfg.preds(block) {
                let known = self.at_end[pred].as_ref().expect("the walk is over");
                let input = match known.find(self.graph, &self.aliases, cell.address) {
                    Some(found) => self.value_of(found),
                    None => self.reload(pred, &cell),
                };
                self.graph[pred].end.args.push(input);
            }
            next += 1;
        }
    }

    /// The cell was accessed on every path here, or its operands make that safe anywhere.
    fn reload(&mut self, block: Block, cell: &Cell) -> Value {
        assert!(cell.is_checked(), "each predecessor knows a cell that may not exist");
        let mut operands: Vec<_> = cell.address.values().collect();
        for (operand, &name) in operands.iter_mut().zip(&cell.operands) {
            let name = self.graph.resolve(name);
            if self.cfg.dominates(self.homes[name], block) {
                *operand = name;
            }
        }
        let load = self.graph.append(block, Op::Load(cell.address.location), &operands, self.graph[block].end.pos);
        self.homes[load] = block;
        self.trace.count(Event::LseMovedLoad);
        load
    }
}
