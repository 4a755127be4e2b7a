//! Why a load or a store stays: what lies between it and the accesses to the same cell before or after it.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Cause;
use super::witness::Witness;
use crate::ir::{Block, Heap, Location, Op, Value};
use crate::opt::alias::{Address, written_cells};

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

fn too_far() -> Cause {
    Cause::new("unknown", format!("the cause was not found within {MOST_STEPS} instructions"))
}

impl Witness<'_> {
    fn address(&self, access: Value) -> Option<Address> {
        let (Op::Load(location) | Op::Store(location)) = self.graph[access].op else { return None };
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

    /// Follows each path until it meets a partner, or the cell's object or index becomes another. `None` if that
    /// takes too long.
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

    fn volatile(&self, location: Location) -> Option<Cause> {
        self.graph.field_at(location)?.is_volatile.then(|| Cause::new("volatile", "the field is volatile"))
    }

    fn may_change(&self, inst: Value, address: Address) -> bool {
        let (graph, effects) = (self.graph, self.graph.effects(inst));
        let is_stable = graph.field_at(address.location).is_some_and(|field| field.is_constant)
            || address.object.is_some_and(|object| self.aliases.is_private(graph, object));
        let overlaps = |written| self.aliases.may_overlap(graph, written, address);
        (effects.clobbers_all() && !is_stable) || written_cells(graph, inst, effects.writes).into_iter().any(overlaps)
    }

    pub(super) fn why_loaded(&self, load: Value) -> Cause {
        let (graph, address) = (self.graph, self.address(load).expect("a load has an address"));
        if let Some(cause) = self.volatile(address.location) {
            return cause;
        }
        let paths = self.search(load, address, Direction::Backward, |inst| {
            let makes_it = address.object == Some(inst) && graph[inst].op.is_allocation();
            if makes_it || self.address(inst) == Some(address) {
                return Meaning::Partner;
            }
            if self.may_change(inst, address) { Meaning::Obstacle } else { Meaning::Nothing }
        });
        let Some(paths) = paths else { return too_far() };
        if let Some((obstacle, partner)) = paths.blocked {
            let effect = match graph.effects(obstacle).writes {
                Heap::Nothing => "lets another thread's store show",
                Heap::Cell(_) | Heap::Family(_) => "may write the same cell",
                Heap::Everything => "may change it",
            };
            let since = if partner == load {
                "between two iterations".into()
            } else {
                format!("after {}", self.mention(partner))
            };
            return Cause::new("clobbered", format!("{} {effect} {since}", self.mention(obstacle)))
                .at(graph[obstacle].pos);
        }
        let Some(partner) = paths.clear else {
            let varies = |value: Value| self.loops.depth(self.homes[value]) > 0;
            let text = match (address.object.is_some_and(varies), address.index.is_some_and(varies)) {
                (_, true) => "its index is computed in a loop, and no access since is known to touch the same cell",
                (true, _) => "its object is found in a loop, and no access since is known to touch the same cell",
                _ => "no access before it is known to touch the same cell",
            };
            return Cause::new("first-access", text);
        };
        if let Some(cause) = self.switched_off("lse") {
            return cause;
        }
        if partner == load {
            let text = "it gives the same in each iteration, but runs too rarely to leave the loop, \
                        or needs a check in it";
            return self.switched_off("hoist").unwrap_or_else(|| Cause::new("conditional", text));
        }
        let earlier = self.mention(partner);
        let cause = match paths.has_open_end {
            true => Cause::new("some-paths", format!("{earlier} comes before it on some paths only")),
            false => Cause::new("missed", format!("no pass took its value from {earlier}")),
        };
        cause.at(graph[partner].pos)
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

    pub(super) fn why_stored(&self, store: Value) -> Cause {
        let (graph, address) = (self.graph, self.address(store).expect("a store has an address"));
        if let Some(cause) = self.volatile(address.location) {
            return cause;
        }
        let search = |is_obstacle: &dyn Fn(Value) -> bool| {
            self.search(store, address, Direction::Forward, |inst| match graph[inst].op {
                Op::Store(_) if self.address(inst) == Some(address) => Meaning::Partner,
                _ if is_obstacle(inst) => Meaning::Obstacle,
                _ => Meaning::Nothing,
            })
        };
        let overwriter = |partner: Value| match partner == store {
            true => "the next iteration".into(),
            false => format!("the store at {}", self.places[graph[partner].pos]),
        };
        let Some(paths) = search(&|inst| self.may_read(inst, address)) else { return too_far() };
        if let Some((obstacle, partner)) = paths.blocked {
            let effects = graph.effects(obstacle);
            let effect = if effects.reads != Heap::Nothing { "may read it" } else { "may let other code see it" };
            let text = format!("{} {effect} before {} overwrites it", self.mention(obstacle), overwriter(partner));
            return Cause::new("observed", text).at(graph[obstacle].pos);
        }
        let Some(partner) = paths.clear else {
            let is_new = address.object.is_some_and(|object| graph[object].op.is_allocation());
            return match is_new {
                true => {
                    Cause::new("initializes", "it fills a new object that stays, and no store is known to overwrite it")
                }
                false => Cause::new("last-store", "no store after it is known to overwrite the same cell"),
            };
        };
        let cause = self.switched_off("lse").unwrap_or_else(|| {
            if paths.has_open_end {
                return Cause::new("some-paths", format!("{} overwrites it on some paths only", overwriter(partner)));
            }
            let Some(to_exits) = search(&|inst| graph[inst].state.is_some()) else { return too_far() };
            match to_exits.blocked {
                Some((exit, _)) => {
                    let text = format!("it is needed by {}, which can deoptimize", self.mention(exit));
                    Cause::new("deoptimization", text).at(graph[exit].pos)
                }
                None => Cause::new("missed", format!("no pass found that {} overwrites it", overwriter(partner))),
            }
        });
        Cause { culprit: cause.culprit.or((partner != store).then_some(graph[partner].pos)), ..cause }
    }
}
