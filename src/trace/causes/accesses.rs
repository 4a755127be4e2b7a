//! Why a load or a store stays.
//!
//! A search follows the control flow from the access, backward for a load and forward for a store. It looks for a
//! *partner*, another access to the same cell that would make this one redundant, and for an *obstacle* between the
//! two.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::search::Search;
use super::{Cause, Clobber, Explanation};
use crate::analysis::alias::{Address, written_cells};
use crate::contract::Pass;
use crate::ir::{Block, Heap, Op, Value};

/// How many instructions and blocks one search looks at.
const MOST_STEPS: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Backward,
    Forward,
}

/// What an instruction means to a search.
enum Meaning {
    Nothing,
    /// It would make the access redundant.
    Partner,
    Obstacle,
}

/// What the paths from an access lead to.
#[derive(Default)]
struct Paths {
    /// The nearest obstacle on the way to a partner, and that partner.
    blocked: Option<(Value, Value)>,
    /// A partner with nothing in the way.
    clear: Option<Value>,
    /// Some path has no partner.
    has_open_end: bool,
}

const TOO_FAR: Explanation = (Cause::Unknown { steps: MOST_STEPS }, None);

impl Search<'_> {
    fn address(&self, access: Value) -> Option<Address> {
        let location = self.graph[access].op.location()?;
        Some(Address::new(self.graph, location, &self.graph[access].args))
    }

    /// The values of a block in the order of a search, from the one past `start` if there is one.
    fn walk(&self, block: Block, start: Option<Value>, direction: Direction) -> impl Iterator<Item = Value> {
        let (params, insts) = (&self.graph[block].params, &self.graph[block].insts);
        let count = params.len() + insts.len();
        let rank_at = move |step: usize| if direction == Direction::Backward { count - 1 - step } else { step };
        let first = start.map_or(0, |start| rank_at(self.ranks[start]) + 1);
        (first..count).map(rank_at).map(|rank| params.get(rank).copied().unwrap_or_else(|| insts[rank - params.len()]))
    }

    /// Follows each path until it meets a partner, or the definition of the cell's object or index, beyond which the
    /// address means another cell. `None` if that takes too many steps.
    fn search(
        &self,
        access: Value,
        address: Address,
        direction: Direction,
        meaning: impl Fn(Value) -> Meaning,
    ) -> Option<Paths> {
        let (graph, mut paths, mut seen) = (self.graph, Paths::default(), FxHashSet::default());
        let is_operand = |value: &Value| address.values().any(|operand| operand == *value);
        let mut work = VecDeque::from([(self.homes[access], Some(access), None)]);
        let mut steps_left = MOST_STEPS;
        'paths: while let Some((block, start, mut obstacle)) = work.pop_front() {
            for value in self.walk(block, start, direction) {
                steps_left = steps_left.checked_sub(1)?;
                match (meaning(value), obstacle) {
                    // It does nothing that the scalar loop behind it does not.
                    _ if matches!(graph[value].op, Op::Vectors(_)) => continue,
                    (Meaning::Partner, Some(obstacle)) => {
                        return Some(Paths { blocked: Some((obstacle, value)), ..paths });
                    }
                    (Meaning::Partner, None) => paths.clear = paths.clear.or(Some(value)),
                    _ if is_operand(&value) => paths.has_open_end = true,
                    (Meaning::Obstacle, None) => {
                        obstacle = Some(value);
                        continue;
                    }
                    _ => continue,
                }
                continue 'paths;
            }
            let next = if direction == Direction::Backward { self.cfg.preds(block) } else { &graph[block].end.targets };
            steps_left = steps_left.checked_sub(next.len())?;
            paths.has_open_end |= next.is_empty();
            let unseen = next.iter().filter(|&&next| seen.insert((next, obstacle.is_some())));
            work.extend(unseen.map(|&next| (next, None, obstacle)));
        }
        Some(paths)
    }

    fn may_change(&self, inst: Value, address: Address) -> bool {
        let (graph, effects) = (self.graph, self.graph.effects(inst));
        let overlaps = |written| self.aliases.may_overlap(graph, written, address);
        (effects.clobbers_all() && !self.aliases.is_stable(graph, address))
            || written_cells(graph, inst, effects.writes).into_iter().any(overlaps)
    }

    pub(super) fn why_loaded(&self, load: Value) -> Explanation {
        let (graph, address) = (self.graph, self.address(load).expect("a load has an address"));
        if self.graph.is_volatile(address.location) {
            return (Cause::Volatile, None);
        }
        let paths = self.search(load, address, Direction::Backward, |inst| {
            let allocates_it = address.object == Some(inst) && graph[inst].op.is_allocation();
            if allocates_it || self.address(inst) == Some(address) {
                return Meaning::Partner;
            }
            if self.may_change(inst, address) { Meaning::Obstacle } else { Meaning::Nothing }
        });
        let Some(paths) = paths else { return TOO_FAR };
        if let Some((obstacle, partner)) = paths.blocked {
            let how = match graph.effects(obstacle).writes {
                Heap::Nothing => Clobber::Acquires,
                Heap::Cell(_) | Heap::Family(_) => Clobber::MayAlias,
                Heap::Everything => Clobber::WritesAnything,
            };
            let (by, since) = (self.mention(obstacle), (partner != load).then(|| self.mention(partner)));
            return (Cause::Clobbered { by, how, since }, Some(by.pos));
        }
        let Some(partner) = paths.clear else {
            let varies = |value: Value| self.loops.depth(self.homes[value]) > 0;
            let (object_varies, index_varies) = (address.object.is_some_and(varies), address.index.is_some_and(varies));
            return (Cause::FirstAccess { object_varies, index_varies }, None);
        };
        let earlier = self.mention(partner);
        self.switched_off(Pass::Lse).unwrap_or_else(|| match paths.has_open_end {
            _ if partner == load => self.switched_off(Pass::Hoist).unwrap_or((Cause::NotHoisted, None)),
            true => (Cause::LoadedOnSomePaths { earlier }, Some(earlier.pos)),
            false => (Cause::MissedLoad { earlier }, Some(earlier.pos)),
        })
    }

    fn may_read(&self, inst: Value, address: Address) -> bool {
        let (graph, effects) = (self.graph, self.graph.effects(inst));
        effects.observes_all()
            || match effects.reads {
                Heap::Cell(location) => {
                    self.aliases.may_overlap(graph, Address::new(graph, location, &graph[inst].args), address)
                }
                Heap::Family(location) => location == address.location,
                Heap::Nothing | Heap::Everything => false,
            }
    }

    pub(super) fn why_stored(&self, store: Value) -> Explanation {
        let (graph, address) = (self.graph, self.address(store).expect("a store has an address"));
        if self.graph.is_volatile(address.location) {
            return (Cause::Volatile, None);
        }
        let search = |is_obstacle: &dyn Fn(Value) -> bool| {
            self.search(store, address, Direction::Forward, |inst| match graph[inst].op {
                Op::Store(_) if self.address(inst) == Some(address) => Meaning::Partner,
                _ if is_obstacle(inst) => Meaning::Obstacle,
                _ => Meaning::Nothing,
            })
        };
        let overwriter = |partner: Value| (partner != store).then_some(graph[partner].pos);
        let Some(paths) = search(&|inst| self.may_read(inst, address)) else { return TOO_FAR };
        if let Some((obstacle, partner)) = paths.blocked {
            let (by, reads) = (self.mention(obstacle), graph.effects(obstacle).reads != Heap::Nothing);
            return (Cause::Observed { by, reads, overwriter: overwriter(partner) }, Some(by.pos));
        }
        let Some(overwriter) = paths.clear.map(overwriter) else {
            let is_new = address.object.is_some_and(|object| graph[object].op.is_allocation());
            return (if is_new { Cause::Initializes } else { Cause::LastStore }, None);
        };
        let (cause, culprit) = self.switched_off(Pass::Lse).unwrap_or_else(|| {
            if paths.has_open_end {
                return (Cause::OverwrittenOnSomePaths { overwriter }, None);
            }
            let Some(to_exits) = search(&|inst| graph[inst].state.is_some()) else { return TOO_FAR };
            match to_exits.blocked {
                Some((exit, _)) => (Cause::NeededByExit(self.mention(exit)), Some(graph[exit].pos)),
                None => (Cause::MissedStore { overwriter }, None),
            }
        });
        (cause, culprit.or(overwriter))
    }
}
