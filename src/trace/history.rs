//! Finds out which stage removed an allocation, a call, a load or a store, by comparing the graph after each.

use std::cmp::Reverse;

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::causes::{Refusals, Search};
use super::{Fate, Finding, Mention, Stage, Subject};
use crate::analysis::{Cfg, Loops};
use crate::contract::host::ClassId;
use crate::contract::{Options, Pass};
use crate::ir::{Graph, Location, Op, Pos, Value};

/// An allocation counts as sunk if escape analysis leaves at most this share of its runs.
const MAX_SUNK_SHARE: f32 = 0.9;

/// Identifies an instruction across stages: passes copy and move instructions, but keep their positions.
type Key = (Subject, Pos, Option<Location>);

/// All copies of one instruction, after one stage.
struct Copies {
    first: Value,
    inst: Mention,
    frequency: f32,
    /// The class of a new object that flows into a phi or into another new object. Escape analysis may merge it with
    /// objects from other places, and then allocates all of them at the position of one.
    mergeable_class: Option<ClassId>,
}

#[derive(Default)]
pub struct History {
    present: FxHashMap<Key, Copies>,
    removed: FxHashMap<Key, (Copies, Stage)>,
    /// Allocations that escape analysis took off some paths.
    sunk: FxHashSet<Pos>,
    /// Allocations that may stand in for others, with which escape analysis has merged them.
    stand_ins: FxHashSet<Pos>,
    pub refusals: Refusals,
    pub loops: Vec<Finding>,
}

fn key(graph: &Graph, inst: Value) -> Option<Key> {
    let op = graph[inst].op;
    Some((Subject::of(op)?, graph[inst].pos, op.location()))
}

/// The values that are passed to a phi, or stored in a new object.
fn mergeable_values(graph: &Graph, cfg: &Cfg) -> EntitySet<Value> {
    let mut mergeable = EntitySet::new();
    for &block in &cfg.order {
        let fills_new_object = |&&inst: &&Value| {
            matches!(graph[inst].op, Op::Store(Location::Field(_) | Location::Element(_)))
                && graph.def(graph[inst].args[0]).op.is_allocation()
        };
        let stores = graph[block].insts.iter().filter(fills_new_object);
        let passed = graph[block].end.args.iter().filter(|_| graph[block].end.is_jump());
        mergeable
            .extend(stores.filter_map(|&store| graph[store].args.last()).chain(passed).map(|&arg| graph.root(arg)));
    }
    mergeable
}

fn take_inventory(graph: &Graph) -> FxHashMap<Key, Copies> {
    let cfg = Cfg::new(graph);
    let (frequency, mergeable) = (Loops::new(graph, &cfg).frequency, mergeable_values(graph, &cfg));
    let mut found = FxHashMap::default();
    for &block in &cfg.order {
        for (value, key) in graph[block].insts.iter().filter_map(|&inst| Some((inst, key(graph, inst)?))) {
            let copies = found.entry(key).or_insert_with(|| {
                let is_mergeable = key.0 == Subject::Allocation && mergeable.contains(value);
                let mergeable_class = graph[value].ty.class.filter(|_| is_mergeable);
                Copies { first: value, inst: Mention::of(graph, value), frequency: 0.0, mergeable_class }
            });
            copies.frequency += frequency[block];
        }
    }
    found
}

impl History {
    pub fn after_stage(&mut self, stage: Stage, graph: &Graph) {
        let earlier = std::mem::replace(&mut self.present, take_inventory(graph));
        if stage.pass() == Some(Pass::Escape) {
            for (key, after) in self.present.iter().filter(|(key, _)| key.0 == Subject::Allocation) {
                let before = earlier.get(key);
                if before.is_none_or(|before| before.mergeable_class.is_some()) {
                    self.stand_ins.insert(key.1);
                }
                if before.is_some_and(|before| after.frequency <= MAX_SUNK_SHARE * before.frequency) {
                    self.sunk.insert(key.1);
                }
            }
        }
        let gone = earlier.into_iter().filter(|(key, _)| !self.present.contains_key(key));
        self.removed.extend(gone.map(|(key, copies)| (key, (copies, stage))));
    }

    /// The findings for the graph of the last stage: by subject, and the most frequent first.
    pub fn into_findings(self, graph: &Graph, options: &Options) -> Vec<Finding> {
        let search = Search::new(graph, options, &self.refusals);
        let (mut findings, mut stand_in_for_class) = (self.loops, FxHashMap::default());
        for &block in &search.cfg.order {
            for &value in &graph[block].insts {
                let Some((subject, pos, _)) = key(graph, value) else { continue };
                let is_allocation = subject == Subject::Allocation;
                if let Some(class) = graph[value].ty.class.filter(|_| is_allocation && self.stand_ins.contains(&pos)) {
                    stand_in_for_class.entry(class).or_insert(pos);
                }
                let (cause, culprit) = search.explain(subject, value);
                let fate = Fate::Kept { cause, culprit, is_sunk: is_allocation && self.sunk.contains(&pos) };
                let (inst, frequency) = (Mention::of(graph, value), search.loops.frequency[block]);
                findings.push(Finding { subject, value, inst, frequency, fate });
            }
        }
        for ((subject, ..), (copies, by)) in self.removed.into_iter().filter(|(key, _)| !self.present.contains_key(key))
        {
            let Copies { first: value, inst, frequency, mergeable_class } = copies;
            let merged_class = mergeable_class.filter(|_| by.pass() == Some(Pass::Escape));
            let stand_in = merged_class.and_then(|class| stand_in_for_class.get(&class).copied());
            findings.push(Finding { subject, value, inst, frequency, fate: Fate::Removed { by, stand_in } });
        }
        findings.sort_by_key(|finding| {
            let is_removed = matches!(finding.fate, Fate::Removed { .. });
            (finding.subject, is_removed, Reverse(finding.frequency.to_bits()), finding.inst.pos, finding.value)
        });
        findings
    }
}
