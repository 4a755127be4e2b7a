//! Follows the instructions that get remarks from step to step.

use std::cmp::Reverse;

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::witness::{Refusals, Witness, describe};
use super::{Outcome, Remark, Subject};
use crate::Options;
use crate::host::ClassId;
use crate::ir::{Cfg, Graph, Location, Loops, Op, Pos, Value};
use crate::report::Places;

/// An allocation counts as moved to some of its paths if it runs at most this often, against before.
const MOST_MOVED_SHARE: f32 = 0.9;

/// Passes copy and move instructions, but keep their positions.
type Key = (Subject, Pos, Option<Location>);

/// All copies of an instruction after one step.
struct Sighting {
    value: Value,
    what: String,
    frequency: f32,
    /// The class of a new object that reaches a merge or another new object, and so may take another's position.
    mingles_as: Option<ClassId>,
}

#[derive(Default)]
pub struct Ledger {
    present: FxHashMap<Key, Sighting>,
    removed: FxHashMap<Key, (Sighting, &'static str)>,
    /// Allocations that escape analysis took off some paths.
    moved: FxHashSet<Pos>,
    /// Allocations that escape analysis may have made for objects from other places too.
    heirs: FxHashSet<Pos>,
    pub refusals: Refusals,
}

fn key(graph: &Graph, inst: Value) -> Option<Key> {
    let location = match graph[inst].op {
        Op::Load(location) | Op::Store(location) => Some(location),
        _ => None,
    };
    Some((Subject::of(graph[inst].op)?, graph[inst].pos, location))
}

fn sightings(graph: &Graph) -> FxHashMap<Key, Sighting> {
    let cfg = Cfg::new(graph);
    let (frequency, mut mingling) = (Loops::new(graph, &cfg).frequency, EntitySet::new());
    for &block in &cfg.order {
        let is_held = |&&inst: &&Value| {
            matches!(graph[inst].op, Op::Store(Location::Field(_) | Location::Element(_)))
                && graph.def(graph[inst].args[0]).op.is_allocation()
        };
        let stores = graph[block].insts.iter().filter(is_held);
        let passed = graph[block].end.args.iter().filter(|_| graph[block].end.is_jump());
        mingling.extend(stores.filter_map(|&store| graph[store].args.last()).chain(passed).map(|&arg| graph.root(arg)));
    }
    let mut found = FxHashMap::default();
    for &block in &cfg.order {
        for (value, key) in graph[block].insts.iter().filter_map(|&inst| Some((inst, key(graph, inst)?))) {
            let sighting = found.entry(key).or_insert_with(|| {
                let mingles = key.0 == Subject::Allocation && mingling.contains(value);
                let mingles_as = graph[value].ty.class.filter(|_| mingles);
                Sighting { value, what: describe(graph, value), frequency: 0.0, mingles_as }
            });
            sighting.frequency += frequency[block];
        }
    }
    found
}

impl Ledger {
    /// Notes what a step has left.
    pub fn step(&mut self, pass: &'static str, graph: &Graph) {
        let earlier = std::mem::replace(&mut self.present, sightings(graph));
        if pass == "escape" {
            let allocations = self.present.keys().filter(|key| key.0 == Subject::Allocation);
            let heirs = allocations.filter(|key| earlier.get(key).is_none_or(|before| before.mingles_as.is_some()));
            self.heirs.extend(heirs.map(|key| key.1));
        }
        for (key, before) in earlier {
            match self.present.get(&key) {
                None => drop(self.removed.insert(key, (before, pass))),
                Some(after) => {
                    let is_rarer = after.frequency <= MOST_MOVED_SHARE * before.frequency;
                    self.moved.extend((is_rarer && key.0 == Subject::Allocation && pass == "escape").then_some(key.1));
                }
            }
        }
    }

    /// The remarks on the graph of the last step: by subject, and the most frequent first.
    pub fn close(self, graph: &Graph, options: &Options) -> Vec<Remark> {
        let places = Places::new(graph);
        let witness = Witness::new(graph, options, &places, &self.refusals);
        let (mut remarks, mut heirs) = (Vec::new(), FxHashMap::default());
        let remark = |subject, pos, value, what, frequency, outcome, reason, culprit_pos: Option<Pos>| {
            let (place, culprit) = (places[pos].clone(), culprit_pos.map(|pos| places[pos].clone()));
            Remark { subject, what, place, outcome, reason, culprit, frequency, value, pos, culprit_pos }
        };
        for &block in &witness.cfg.order {
            for (inst, (subject, pos, _)) in
                graph[block].insts.iter().filter_map(|&inst| Some((inst, key(graph, inst)?)))
            {
                let mut cause = witness.cause(subject, inst);
                if subject == Subject::Allocation {
                    if self.heirs.contains(&pos) {
                        heirs.entry(graph[inst].ty.class).or_insert(pos);
                    }
                    if self.moved.contains(&pos) {
                        cause.text += "; it is made only on the paths that need it";
                    }
                }
                let (what, frequency) = (describe(graph, inst), witness.loops.frequency[block]);
                let outcome = Outcome::Kept(cause.name);
                remarks.push(remark(subject, pos, inst, what, frequency, outcome, cause.text, cause.culprit));
            }
        }
        for (key, (seen, pass)) in self.removed.into_iter().filter(|(key, _)| !self.present.contains_key(key)) {
            let heir = heirs.get(&seen.mingles_as).filter(|_| pass == "escape" && seen.mingles_as.is_some());
            let reason =
                heir.map(|&heir| format!("where paths merge, the one at {} may stand in for it", places[heir]));
            let (outcome, reason) = (Outcome::Removed(pass), reason.unwrap_or_default());
            remarks.push(remark(key.0, key.1, seen.value, seen.what, seen.frequency, outcome, reason, None));
        }
        remarks.sort_by_key(|remark| {
            let is_removed = matches!(remark.outcome, Outcome::Removed(_));
            (remark.subject, is_removed, Reverse(remark.frequency.to_bits()), remark.pos, remark.value)
        });
        remarks
    }
}
