//! Replaces calls with the code of their targets.
//!
//! Each run takes one level of calls, hottest first, so that the passes in between can find exact
//! receivers and dead paths before the budget is spent on the next level. Tiny callees go at once.

mod devirtualize;
mod policy;

use cranelift_entity::{EntityRef, SecondaryMap};

use self::policy::Policy;
use super::Unit;
use crate::host::Dispatch;
use crate::ir::{Block, Cfg, Graph, Loops, Op, Value};
use crate::{Inlining, ssa};

pub const MOST_ROUNDS: usize = 10;

/// A call, and how often it runs for one entry of the method.
#[derive(Clone, Copy)]
struct Site {
    call: Value,
    frequency: f32,
    /// It was found in this run's own work, so its frequency is only its caller's.
    is_nested: bool,
}

struct Inliner<'a, 'h> {
    unit: &'a mut Unit<'h>,
    policy: Policy,
    homes: SecondaryMap<Value, Block>,
    /// The next is last.
    sites: Vec<Site>,
}

pub fn run(unit: &mut Unit) -> bool {
    let graph = &unit.graph;
    let cfg = Cfg::new(graph);
    let frequency = Loops::new(graph, &cfg).frequency;
    let mut sites = Vec::new();
    for &block in &cfg.order {
        sites.extend(calls_in(graph, block).map(|call| Site { call, frequency: frequency[block], is_nested: false }));
    }
    sites.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));
    let mut inliner = Inliner { policy: Policy::new(graph, &cfg), homes: cfg.homes(graph), sites, unit };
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
            Dispatch::Direct => self.policy.admit(self.unit, site, callee.method).map(|body| self.inline(site, &body)),
            _ if site.is_nested => return false,
            _ if self.unit.options.inlining != Inlining::All => Err("inlining of virtual calls is switched off"),
            _ => self.devirtualize(site, callee),
        };
        // The next round judges a nested call again, with its own frequency.
        if let (Err(refusal), false) = (outcome, site.is_nested) {
            self.unit.recorder.refused_inline(pos, callee, refusal);
        }
        outcome.is_ok()
    }

    fn place_of(&self, call: Value) -> (Block, usize) {
        let block = self.homes[call];
        (block, self.unit.graph[block].insts.iter().rposition(|&inst| inst == call).expect("a call is in its home"))
    }

    /// Notes where the calls in the blocks from `first` on are now.
    fn rehome_from(&mut self, first: usize) -> Vec<Value> {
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
        self.unit.recorder.fired("inline.call");
        let nested = self.rehome_from(first_block).into_iter().filter(|call| call.index() >= first_value);
        self.sites.extend(nested.map(|call| Site { call, is_nested: true, ..site }));
    }
}
