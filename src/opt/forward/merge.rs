//! What stays known about cells at merges and at loop headers.
//!
//! A header starts from what its dominator knows, less what the loop may write. A cell that the loop itself updates
//! stays known as a phi, which keeps it in a register:
//!
//! ```text
//! loop: s = load p.sum                      s0 = load p.sum; jump loop(s0)
//!       store p.sum, s + i          =>      loop(s): store p.sum, s + i
//!       jump loop                                    jump loop(s + i)
//! ```

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::knowledge::{Cell, Cells, Content, Knowledge};
use crate::analysis::Cfg;
use crate::analysis::alias::{Address, Aliases};
use crate::analysis::cell_map::Key;
use crate::analysis::speculation::is_safe_access;
use crate::analysis::writes::{Write, Writes};
use crate::ir::{Block, Graph, Op, Value};

/// A cell stays known in a loop if it must be loaded again less often than this for each iteration.
const RARE_RELOADS: f32 = 0.1;
/// A cell that more instructions than this may kill is not worth following through a loop.
const MOST_KILLS: usize = 64;
/// How many cells are loaded ahead of one cycle, to be carried around it in registers.
const MOST_CARRIED: usize = 6;
/// How many differences one merge looks at before it forgets all cells, and how many more for each predecessor.
const MOST_DIFFERENCES: usize = 1 << 16;
const DIFFERENCES_PER_EDGE: usize = 32;

/// Finds what is known when one block starts.
pub struct Merger<'a> {
    pub graph: &'a Graph<'a>,
    pub cfg: &'a Cfg,
    pub aliases: &'a Aliases,
    pub homes: &'a SecondaryMap<Value, Block>,
    /// Without frequencies, no phis are planned.
    pub frequency: Option<&'a SecondaryMap<Block, f32>>,
    pub block: Block,
}

/// An edge into the block, which is merged into the result for the `earlier` ones.
struct Edge<'a> {
    pred: Block,
    earlier: &'a [Block],
    at_end: &'a SecondaryMap<Block, Option<Knowledge>>,
}

impl Merger<'_> {
    /// `None` if nothing is known.
    pub fn knowledge_at_start(&self, at_end: &SecondaryMap<Block, Option<Knowledge>>) -> Option<Knowledge> {
        if self.cfg.closes_cycle(self.block) {
            return Some(
                self.enter_cycle(at_end[self.cfg.idom(self.block)?].as_ref()?, self.cfg.cycle_at(self.block)?),
            );
        }
        let preds = self.cfg.preds(self.block);
        let (&first, rest) = preds.split_first()?;
        let (mut known, mut differences) = (at_end[first].clone()?, 0);
        for (index, &pred) in rest.iter().enumerate() {
            let incoming = at_end[pred].as_ref()?;
            known.initialized = known.initialized.merge(&incoming.initialized, |[a, b]| a.and(b).copied());
            if differences > MOST_DIFFERENCES + DIFFERENCES_PER_EDGE * rest.len() {
                (known.mutable, known.stable) = Default::default();
                continue;
            }
            let edge = Edge { at_end, earlier: &preds[..=index], pred };
            known.mutable = self.merge_cells([&known.mutable, &incoming.mutable], &edge, &mut differences);
            known.stable = self.merge_cells([&known.stable, &incoming.stable], &edge, &mut differences);
        }
        Some(known)
    }

    /// Merges two `sides`: what the earlier predecessors know together, and what the edge's own predecessor knows.
    fn merge_cells(&self, sides: [&Cells; 2], edge: &Edge, differences: &mut usize) -> Cells {
        let (graph, aliases) = (self.graph, self.aliases);
        let heat = |pred: Block| self.frequency.map_or(0.0, |frequency| frequency[pred]);
        // How often a load would run that supplied a cell which one side lacks. For the first side that is allowed only
        // if it is a single predecessor.
        let reload_costs = [if let [first] = *edge.earlier { Some(heat(first)) } else { None }, Some(heat(edge.pred))];
        let mut incomplete = Vec::new();
        let mut merged = Cells(sides[0].0.merge(&sides[1].0, |listed| {
            *differences += 1;
            let mut cell = listed[0].or(listed[1])?.clone();
            let mut found = sides.map(|side| side.find(graph, aliases, cell.address));
            // The first side knows the cell only by an array's default. A phi will ask each predecessor by itself, so
            // each must find that default too.
            if listed[0].is_none() && found[0].is_some() {
                *differences += edge.earlier.len();
                let find = |&pred: &Block| edge.at_end[pred].as_ref()?.find(graph, aliases, cell.address);
                found[0].take_if(|_| edge.earlier.iter().map(find).any(|own| own.is_none()));
            }
            if let Some(unchecked) = found.iter().flatten().find(|found| !found.is_checked()) {
                cell.operands.truncate(unchecked.operands.len());
            }
            let content = self.merge_contents(&cell, found.map(|found| Some(found?.content)), reload_costs);
            let content = content.filter(|content| content.reload_frequency().is_none() || cell.is_checked());
            incomplete
                .extend(content.is_none_or(|content| content.reload_frequency().is_some()).then_some(cell.address));
            Some(Cell { content: content?, ..cell })
        }));
        incomplete.into_iter().for_each(|element| merged.drop_default(graph, aliases, element));
        merged
    }

    /// The content of a cell after the merge. At most one predecessor may have to load it, at the cost that
    /// `reload_costs` gives for its side.
    fn merge_contents(
        &self,
        cell: &Cell,
        contents: [Option<Content>; 2],
        reload_costs: [Option<f32>; 2],
    ) -> Option<Content> {
        match contents {
            [Some(a), Some(b)] if a == b => return Some(a),
            [Some(a @ Content::Value(value)), Some(b)] if a.is_same_value(b, self.graph) => {
                return Some(Content::Value(self.graph.root(value)));
            }
            _ => {}
        }
        let has_address = !cell.is_default() && cell.address.values().all(|value| self.is_available(value));
        if self.frequency.is_none() || !has_address {
            return None;
        }
        let reload_frequency = match contents {
            [Some(a), Some(b)] if a.reload_frequency().is_none() || b.reload_frequency().is_none() => {
                a.reload_frequency().or(b.reload_frequency())
            }
            [Some(known), None] if known.reload_frequency().is_none() && self.can_load_anywhere(cell) => {
                Some(reload_costs[1]?)
            }
            [None, Some(known)] if known.reload_frequency().is_none() && self.can_load_anywhere(cell) => {
                Some(reload_costs[0]?)
            }
            _ => return None,
        };
        Some(Content::Merged { block: self.block, reload_frequency })
    }

    fn is_available(&self, value: Value) -> bool {
        let home = self.homes[self.graph.resolve(value)];
        home != self.block && self.cfg.dominates(home, self.block)
    }

    /// Whether the cell may be loaded on a path that did not access it. A constant field may not: its constructor may
    /// not have run there yet, and the early value would be kept.
    fn can_load_anywhere(&self, cell: &Cell) -> bool {
        let location = cell.address.location;
        cell.is_checked()
            && cell.operands.iter().all(|&operand| self.is_available(operand))
            && !self.graph.field_at(location).is_some_and(|field| field.is_constant)
            && is_safe_access(self.graph, location, &cell.operands)
    }

    /// The state at a header: what its dominator knows, corrected for all that `blocks` may write.
    fn enter_cycle(&self, before: &Knowledge, blocks: &[Block]) -> Knowledge {
        let (graph, aliases) = (self.graph, self.aliases);
        let writes = Writes::in_blocks(graph, aliases, blocks);
        let insts = blocks.iter().flat_map(|&block| &self.graph[block].insts).map(|&inst| &self.graph[inst]);
        let loaded: FxHashSet<_> = insts
            .filter_map(|inst| match inst.op {
                Op::Load(location) => Some(Address::new(self.graph, location, &inst.args)),
                _ => None,
            })
            .collect();
        let written = writes.groups.iter().map(|group| group[0].address);
        let mut known = before.clone();
        let mut seen = FxHashSet::default();
        let mut allow_for_writes = |cells: &mut Cells| {
            for address in written.clone() {
                cells.revise(graph, aliases, address, |cell| match seen.insert(cell.address) {
                    true => self.content_in_cycle(cell, &writes, &[]),
                    false => Some(cell.content),
                });
            }
        };
        allow_for_writes(&mut known.stable);
        if writes.clobbers.is_empty() {
            allow_for_writes(&mut known.mutable);
        } else {
            // Only what the cycle accesses is worth following past its calls.
            known.mutable.0.clear();
            let accessed = loaded.iter().copied().chain(written);
            for cell in accessed.filter_map(|address| before.mutable.0.get(Key::new(graph, aliases, address))) {
                if let Some(content) = self.content_in_cycle(cell, &writes, &writes.clobbers) {
                    known.mutable.insert(graph, aliases, Cell { content, ..cell.clone() });
                }
            }
        }
        self.carry_updated_cells(&mut known, &writes, &loaded);
        known
    }

    /// Plans phis for the hottest cells that the cycle both loads and stores, and that nothing has accessed yet.
    fn carry_updated_cells(&self, known: &mut Knowledge, writes: &Writes, loaded: &FxHashSet<Address>) {
        let Some(frequency) = self.frequency else { return };
        let updates = writes.groups.iter().flatten().filter(|write| loaded.contains(&write.address));
        let mut updates: Vec<_> = updates.filter(|write| !self.graph.effects(write.inst).releases).collect();
        updates.sort_by(|a, b| frequency[b.block].total_cmp(&frequency[a.block]).then(a.inst.cmp(&b.inst)));
        let cells = updates.iter().filter_map(|write| Cell::stored_by(self.graph, write.inst));
        for mut cell in cells.filter(|cell| self.can_load_anywhere(cell)).take(MOST_CARRIED) {
            cell.content = Content::Merged { block: self.block, reload_frequency: None };
            if known.find(self.graph, self.aliases, cell.address).is_none()
                && self.content_in_cycle(&cell, writes, &writes.clobbers).is_some()
            {
                known.learn(self.graph, self.aliases, cell);
            }
        }
    }

    /// A cell's content at the header. It is unchanged if the loop cannot write another value. Otherwise it is a phi,
    /// provided that the loop rarely has to load the cell again.
    fn content_in_cycle(&self, cell: &Cell, writes: &Writes, clobbers: &[(Value, Block)]) -> Option<Content> {
        let graph = self.graph;
        let touching = writes.touching(graph, self.aliases, cell.address)?;
        let keeps_value = |write: &Write| {
            Cell::stored_by(graph, write.inst).is_some_and(|stored| stored.content.is_same_value(cell.content, graph))
        };
        if clobbers.is_empty() && touching.clone().all(keeps_value) {
            return Some(cell.content);
        }
        let frequency = self.frequency.filter(|_| cell.is_checked())?;
        let (stores, others): (Vec<&Write>, _) = touching.partition(|write| write.address == cell.address);
        if others.len() + clobbers.len() > MOST_KILLS {
            return None;
        }
        let kills = others.iter().map(|write| (write.inst, write.block)).chain(clobbers.iter().copied());
        let lasting = kills.filter(|&(kill, block)| !stores.iter().any(|store| self.makes_up_for(store, kill, block)));
        let reloads: f32 = lasting.map(|(_, block)| frequency[block]).sum();
        let merged = Content::Merged { block: self.block, reload_frequency: cell.content.reload_frequency() };
        (reloads < RARE_RELOADS * frequency[self.block]).then_some(merged)
    }

    /// Whether a store makes the cell known again after a kill, before the next iteration starts.
    fn makes_up_for(&self, store: &Write, kill: Value, kill_block: Block) -> bool {
        let mut latches = self.cfg.preds(self.block).iter().filter(|&&pred| self.cfg.retreats(pred, self.block));
        self.aliases.comes_before(kill, store.inst)
            && (store.block == kill_block || latches.all(|&latch| self.cfg.dominates(store.block, latch)))
    }
}
