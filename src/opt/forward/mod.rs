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

mod constructors;
mod knowledge;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use self::knowledge::{Cell, Content, Knowledge, Merger};
use super::Unit;
use super::alias::{Address, Aliases, written_cells};
use crate::host::ClassId;
use crate::ir::{Block, Cfg, Graph, Kind, Location, Loops, Math, OnThrow, Op, Ty, Value};
use crate::report::Recorder;

/// A load moves to the paths that lack its value if they run at most this often, against the load.
const MOST_RELOAD_SHARE: f32 = 0.6;

pub fn early(unit: &mut Unit) -> bool {
    run(unit, false)
}

pub fn late(unit: &mut Unit) -> bool {
    run(unit, true)
}

struct Forwarder<'a, 'h> {
    graph: &'a mut Graph<'h>,
    recorder: &'a mut Recorder,
    cfg: &'a Cfg,
    aliases: Aliases,
    homes: SecondaryMap<Value, Block>,
    /// Only the late form has these, and makes phis.
    frequency: Option<SecondaryMap<Block, f32>>,
    at_end: SecondaryMap<Block, Option<Knowledge>>,
    phis: FxHashMap<(Block, Address), Value>,
    /// Phis that lack their inputs, in the order in which they were made.
    open_phis: Vec<(Block, Cell)>,
    class_keys: FxHashMap<ClassId, usize>,
    changed: bool,
}

fn run(unit: &mut Unit, is_late: bool) -> bool {
    let (graph, recorder) = (&mut unit.graph, &mut unit.recorder);
    let cfg = Cfg::new(graph);
    let mut class_keys = FxHashMap::default();
    for &inst in cfg.order.iter().flat_map(|&block| &graph[block].insts) {
        if let Op::InitClass(class) = graph[inst].op {
            let next = class_keys.len();
            class_keys.entry(class).or_insert(next);
        }
    }
    let mut forwarder = Forwarder {
        aliases: Aliases::new(graph, &cfg),
        homes: cfg.homes(graph),
        frequency: is_late.then(|| Loops::new(graph, &cfg).frequency),
        graph,
        recorder,
        cfg: &cfg,
        at_end: SecondaryMap::new(),
        phis: FxHashMap::default(),
        open_phis: Vec::new(),
        class_keys,
        changed: false,
    };
    cfg.order.iter().for_each(|&block| forwarder.visit_block(block));
    forwarder.close_phis();
    forwarder.changed
}

impl Forwarder<'_, '_> {
    fn visit_block(&mut self, block: Block) {
        let merger = Merger {
            graph: self.graph,
            cfg: self.cfg,
            aliases: &self.aliases,
            homes: &self.homes,
            frequency: self.frequency.as_ref(),
            block,
        };
        let mut known = merger
            .knowledge_at_start(&self.at_end)
            .unwrap_or_else(|| Knowledge::new(self.graph, self.class_keys.len()));
        if let &[pred] = self.cfg.preds(block)
            && let Some(&last) = self.graph[pred].insts.last()
            && self.graph[last].on_throw == OnThrow::Catch
            && self.graph[pred].end.targets[0] == block
        {
            self.learn_from_return(&mut known, last);
        }
        for inst in std::mem::take(&mut self.graph[block].insts) {
            self.graph.resolve_args(inst);
            self.visit(&mut known, block, inst);
            self.graph[block].insts.push(inst);
        }
        self.at_end[block] = Some(known);
    }

    fn fired(&mut self, early: &'static str, late: &'static str) {
        self.recorder.fired(if self.frequency.is_some() { late } else { early });
        self.changed = true;
    }

    fn visit(&mut self, known: &mut Knowledge, block: Block, inst: Value) {
        let effects = self.graph.effects(inst);
        match self.graph[inst].op {
            Op::Load(_) if effects.acquires => {}
            Op::Store(_) if effects.releases => return,
            Op::Load(location) => return self.load(known, block, inst, location),
            Op::Store(location) => return self.store(known, inst, location),
            Op::New(_) | Op::NewArray(_) | Op::NewArrayLike => return self.allocate(known, inst),
            Op::InitClass(class) if known.is_initialized(self.class_keys[&class]) => {
                self.graph.remove(inst);
                return self.fired("load-elimination.init-check", "lse.init-check");
            }
            _ => {}
        }
        match constructors::summary(self.graph, inst) {
            Some(stores) => stores.iter().for_each(|&(address, _)| known.forget(self.graph, &self.aliases, address)),
            None => {
                if effects.clobbers_all() {
                    known.forget_mutable();
                }
                written_cells(self.graph, inst, effects.writes)
                    .into_iter()
                    .for_each(|address| known.forget(self.graph, &self.aliases, address));
            }
        }
        if self.graph[inst].on_throw != OnThrow::Catch {
            self.learn_from_return(known, inst);
        }
    }

    /// What holds once an instruction has completed without throwing.
    fn learn_from_return(&mut self, known: &mut Knowledge, inst: Value) {
        if let Op::InitClass(class) = self.graph[inst].op {
            known.set_initialized(self.class_keys[&class]);
        }
        for (address, value) in constructors::summary(self.graph, inst).unwrap_or_default() {
            known.forget(self.graph, &self.aliases, address);
            known.learn(
                self.graph,
                &self.aliases,
                Cell { address, operands: self.graph[inst].args[..1].into(), content: Content::Value(value) },
            );
        }
    }

    fn cell(&self, location: Location, operands: &[Value], value: Value) -> Cell {
        let operands = &operands[..location.operand_count()];
        Cell {
            address: Address::new(self.graph, location, operands),
            operands: operands.into(),
            content: Content::Value(value),
        }
    }

    fn allocate(&mut self, known: &mut Knowledge, object: Value) {
        let (host, ty) = (self.graph.host, self.graph[object].ty);
        let locations: Vec<_> = match self.graph[object].op {
            Op::New(class) => {
                let class = host.class(class);
                class
                    .fields
                    .iter()
                    .filter(|field| !field.is_volatile)
                    .filter_map(|field| self.graph.known_field(field))
                    .map(Location::Field)
                    .collect()
            }
            _ => ty.element_storage(host).map(Location::Element).into_iter().collect(),
        };
        for location in locations {
            let zero = self.graph.constant(Kind::from(self.graph.storage(location)).zero());
            let address = Address { location, object: Some(object), index: None };
            known.learn(
                self.graph,
                &self.aliases,
                Cell { address, operands: [object][..].into(), content: Content::Value(zero) },
            );
        }
    }

    fn load(&mut self, known: &mut Knowledge, block: Block, load: Value, location: Location) {
        let (mut cell, pos) = (self.cell(location, &self.graph[load].args, load), self.graph[load].pos);
        let found = known.find(self.graph, &self.aliases, cell.address).filter(|found| {
            match (found.content, &self.frequency) {
                (Content::Merged { missing: Some(missing), .. }, Some(frequency)) => {
                    missing <= MOST_RELOAD_SHARE * frequency[block]
                }
                _ => true,
            }
        });
        if let Some(found) = found {
            let mut value = self.value_of(found);
            let storage = self.graph.storage(location);
            let (given, wanted) = (self.graph[value].ty, self.graph[load].ty);
            if storage.size() < 4 {
                value = self.graph.append(block, Op::Math(Math::Truncate(storage)), &[value], pos);
                self.homes[value] = block;
            } else if given.meet(wanted, self.graph.host) != given {
                value = self.graph.append_narrow(block, value, wanted, pos);
                self.homes[value] = block;
            }
            self.graph.replace(load, value);
            cell.content = Content::Value(value);
            self.fired("load-elimination.load", "lse.load");
        }
        known.learn(self.graph, &self.aliases, cell);
    }

    fn store(&mut self, known: &mut Knowledge, store: Value, location: Location) {
        let value = self.graph[store].args[location.operand_count()];
        let cell = self.cell(location, &self.graph[store].args, value);
        let holds_value = |found: Cell| matches!(found.content, Content::Value(held) if self.graph.root(held) == self.graph.root(value));
        if self.frequency.is_some() && known.find(self.graph, &self.aliases, cell.address).is_some_and(holds_value) {
            self.graph.remove(store);
            self.changed = true;
            return self.recorder.fired("lse.same-value");
        }
        known.forget(self.graph, &self.aliases, cell.address);
        known.learn(self.graph, &self.aliases, cell);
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
            self.recorder.fired("lse.phi");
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
        let pos = self.graph[block].end.pos;
        let mut operands: Vec<_> = cell.address.values().collect();
        for (operand, &name) in operands.iter_mut().zip(&cell.operands) {
            let name = self.graph.resolve(name);
            if self.cfg.dominates(self.homes[name], block) {
                *operand = name;
            }
        }
        self.recorder.fired("lse.moved-load");
        self.graph.append(block, Op::Load(cell.address.location), &operands, pos)
    }
}
