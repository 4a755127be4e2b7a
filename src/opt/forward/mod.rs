//! Load elimination: replaces a load with the value that its cell is known to hold.
//!
//! One walk in reverse postorder keeps, for each block, what cells hold. A load or a store adds a cell. A store kills
//! the cells that it may alias. A call, a lock or a volatile load kills all but constant fields and the cells of
//! private objects. An exceptional edge sees the kills of its instruction, but not what a normal return would prove.
//!
//! The early form, `load-elimination`, keeps at a merge only what all predecessors agree on. The late form, `lse`, also
//! makes phis, at merges and at loop headers, irreducible ones too:
//!
//! ```text
//! b1: store p.x, 1; jump b3            b1: store p.x, 1; jump b3(1)
//! b2: call f(); jump b3          =>    b2: call f(); t = load p.x; jump b3(t)
//! b3: y = load p.x                     b3(y):
//! ```
//!
//! At the merge it only notes that a phi *would* hold the cell. The phi is made when a load wants it, and gets its
//! inputs after the walk. A predecessor that does not know the cell then loads it, as `b2` does. That is partial
//! redundancy elimination, and it also means that no guess about a back edge can turn out wrong: one walk is enough.
//!
//! The late form also removes stores of the value that the cell holds already.

mod clobbers;
mod constructors;
mod knowledge;
mod live_ranges;
mod merge;
mod phis;
mod recurrences;
mod same_values;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use self::clobbers::Clobbers;
use self::knowledge::{Cell, Content, Knowledge};
use self::live_ranges::LiveRangeBudget;
use self::merge::Merger;
pub use self::recurrences::run as recurrences;
use super::Unit;
use crate::analysis::Cfg;
use crate::analysis::alias::{Address, Aliases, written_cells};
use crate::ir::{Block, Graph, Kind, Location, Math, Op, Transfer, Value};
use crate::trace::{Event, Trace};

/// A load is moved to the predecessor that lacks its value if that runs at most this often, relative to the load.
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
    /// Block frequencies. Only the late form has them.
    frequency: Option<&'a SecondaryMap<Block, f32>>,
    /// What is known at the end of each block that has been visited.
    at_end: SecondaryMap<Block, Option<Knowledge>>,
    /// The phis that have been made for cells.
    phis: FxHashMap<(Block, Address), Value>,
    /// The same phis, which still lack their inputs, in the order in which they were made.
    open_phis: Vec<(Block, Cell)>,
    /// Stores, with what their cells held before.
    overwrites: Vec<(Value, Content)>,
    live_ranges: LiveRangeBudget,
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
        live_ranges: LiveRangeBudget::default(),
        clobbers: Clobbers::default(),
        changed: false,
    };
    forwarder.walk();
    forwarder.close_phis();
    for (store, held) in forwarder.same_value_stores() {
        // In `if (c) x = 1; else x = 1; x = 1;` it is better to keep the last store, and let the other two die. So a
        // store after a merge waits for the last form.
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
            // To save memory, the early form drops a block's state once all its successors have used it. The late form
            // needs it for the inputs of phis.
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
        self.live_ranges.enter(block);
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
        self.live_ranges.pass(self.graph, inst, effects.can_collect);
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
        let is_cheap = |found: &Cell| match (found.content.reload_frequency(), self.frequency) {
            (Some(reload_frequency), Some(frequency)) => reload_frequency <= MOST_RELOAD_SHARE * frequency[block],
            _ => true,
        };
        let is_affordable = |found: &Cell| {
            self.graph.kind(load) != Kind::Ref || self.live_ranges.extend(self.graph, &self.homes, found.content)
        };
        let Some(found) = known.find(self.graph, &self.aliases, cell.address).filter(is_cheap).filter(is_affordable)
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

    /// The stores of what their cells hold already. They change no memory, so what the walk has found stays true
    /// without them.
    fn same_value_stores(&self) -> Vec<(Value, Content)> {
        let is_same = |&(store, held): &(Value, Content)| {
            Cell::stored_by(self.graph, store).is_some_and(|cell| self.are_equal(cell.address, held, cell.content))
        };
        self.overwrites.iter().copied().filter(is_same).collect()
    }
}
