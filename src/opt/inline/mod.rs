//! Inlining: replaces calls with the code of their targets. `ssa` builds that code into the graph; this pass chooses
//! the calls.
//!
//! Calls are taken hottest first, from a queue that the calls inside an inlined callee join too. A virtual call is
//! first made direct, if `devirtualize` can. A nested call with several receivers waits for the next round, since the
//! passes in between may find its exact receiver.

mod clones;
mod devirtualize;
mod policy;

use std::collections::BinaryHeap;

use cranelift_entity::{EntityRef, SecondaryMap};

use self::policy::Policy;
use super::Unit;
use crate::contract::Inlining;
use crate::contract::host::Dispatch;
use crate::ir::{Block, Graph, Op, Value};
use crate::ssa;
use crate::trace::{Event, Refusal};

/// A call, and how often it runs for one entry of the method.
#[derive(Clone, Copy)]
struct Site {
    call: Value,
    frequency: f32,
    /// It is inside a callee that this round has inlined.
    is_nested: bool,
    /// The callee around it has no profile, so its frequency is only that of the outer call.
    is_guessed: bool,
}

/// The calls that wait, the hottest on top.
#[derive(Default)]
struct Queue {
    sites: Vec<Site>,
    /// Frequencies are not negative, so their bits sort as they do.
    order: BinaryHeap<(u32, usize)>,
}

impl Queue {
    fn push(&mut self, site: Site) {
        self.order.push((site.frequency.to_bits(), self.sites.len()));
        self.sites.push(site);
    }

    fn pop(&mut self) -> Option<Site> {
        self.order.pop().map(|(_, index)| self.sites[index])
    }
}

struct Inliner<'a, 'h> {
    unit: &'a mut Unit<'h>,
    policy: Policy,
    homes: SecondaryMap<Value, Block>,
    sites: Queue,
}

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, graph) = (unit.cfg(), &unit.graph);
    if cfg.order.iter().all(|&block| calls_in(graph, block).next().is_none()) {
        return false;
    }
    let frequency = &unit.loops().frequency;
    let mut sites = Queue::default();
    for &block in &cfg.order {
        let site = |call| Site { call, frequency: frequency[block], is_nested: false, is_guessed: false };
        calls_in(graph, block).for_each(|call| sites.push(site(call)));
    }
    let mut inliner = Inliner { policy: Policy::new(graph, &cfg, frequency), homes: cfg.homes(graph), sites, unit };
    let mut changed = false;
    while let Some(site) = inliner.sites.pop() {
        changed |= inliner.visit(site);
    }
    changed
}

fn calls_in<'a>(graph: &'a Graph, block: Block) -> impl Iterator<Item = Value> + 'a {
    graph[block].insts.iter().copied().filter(|&inst| matches!(graph[inst].op, Op::Call(_)))
}

impl Inliner<'_, '_> {
    fn visit(&mut self, site: Site) -> bool {
        let Op::Call(callee) = self.unit.graph[site.call].op else { return false };
        let pos = self.unit.graph[site.call].pos;
        let outcome = match callee.dispatch {
            Dispatch::Direct if let Some(class) = self.cloned_class(site, callee) => {
                self.expand_clone(site, class);
                return true;
            }
            Dispatch::Direct => self.policy.admit(self.unit, site, callee.method).map(|body| self.inline(site, &body)),
            _ if site.is_guessed => return false,
            _ if self.unit.options.inlining != Inlining::All => Err(Refusal::VirtualCallsSwitchedOff),
            _ => self.devirtualize(site, callee),
        };
        // The next round judges a nested call again, with its own frequency.
        if let (Err(refusal), false) = (outcome, site.is_nested) {
            self.unit.trace.refuse_inline(pos, callee, refusal);
        }
        outcome.is_ok()
    }

    fn place_of(&self, call: Value) -> (Block, usize) {
        let block = self.homes[call];
        (block, self.unit.graph[block].insts.iter().rposition(|&inst| inst == call).expect("a call is in its home"))
    }

    /// Notes the block of each call in the blocks from `first` on, which are new, and returns those calls.
    fn locate_new_calls(&mut self, first: usize) -> Vec<Value> {
        let (graph, mut calls) = (&self.unit.graph, Vec::new());
        for block in (first..graph.block_count()).map(Block::new) {
            calls.extend(calls_in(graph, block).inspect(|&call| self.homes[call] = block));
        }
        calls
    }

    fn inline(&mut self, site: Site, body: &ssa::Body) {
        let (block, index) = self.place_of(site.call);
        let (first_block, first_value) = (self.unit.graph.block_count(), self.unit.graph.value_count());
        ssa::inline(&mut self.unit.graph, self.unit.options, body, block, index);
        self.unit.trace.count(Event::InlineCall);
        let nested = self.locate_new_calls(first_block).into_iter().filter(|call| call.index() >= first_value);
        for call in nested {
            let pc = self.unit.graph.position(self.unit.graph[call].pos).pc;
            let runs = body.profile.site(pc).and_then(|seen| seen.counts.first()).filter(|_| !site.is_guessed);
            let share = runs.map_or(1.0, |&runs| runs as f32 / body.profile.invocations.max(1) as f32);
            self.sites.push(Site {
                call,
                frequency: site.frequency * share,
                is_nested: true,
                is_guessed: runs.is_none(),
            });
        }
    }
}
