//! What stays known where control merges, and in cycles.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::knowledge::{Cell, Cells, Content, Knowledge, MOST_CELLS};
use crate::ir::{Block, Cfg, Graph, Op, Value};
use crate::opt::alias::{Address, Aliases, Write, Writes, family, is_safe_access};

/// A cell stays known in a loop if it must be loaded again less often than this for each iteration.
const RARE_RELOADS: f32 = 0.1;
/// A cell that more instructions than this may kill is not worth following through a loop.
const MOST_KILLS: usize = 64;
/// How many cells are loaded ahead of one cycle, to be carried around it in registers.
const MOST_CARRIED: usize = 6;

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

impl Merger<'_> {
    /// `None` for the entry.
    pub fn knowledge_at_start(&self, at_end: &SecondaryMap<Block, Option<Knowledge>>) -> Option<Knowledge> {
        if self.cfg.closes_cycle(self.block) {
            return Some(self.enter_cycle(at_end[self.cfg.idom(self.block)?].as_ref()?));
        }
        let (&first, rest) = self.cfg.preds(self.block).split_first()?;
        let heat = |pred: Block| self.frequency.map_or(0.0, |frequency| frequency[pred]);
        let mut known = at_end[first].clone()?;
        for (index, &pred) in rest.iter().enumerate() {
            let incoming = at_end[pred].as_ref()?;
            // A cell that is new after the second predecessor would have to be loaded in several.
            let gaps = [Some(heat(first)).filter(|_| index == 0), Some(heat(pred))];
            known = Knowledge {
                mutable: known.mutable.merge(&incoming.mutable, |a, b| self.merge_family([a, b], gaps)),
                stable: known.stable.merge(&incoming.stable, |a, b| self.merge_family([a, b], gaps)),
                initialized: known.initialized.merge(&incoming.initialized, |a, b| a.and(b).copied()),
            };
        }
        Some(known)
    }

    /// `gaps` say how often a load would run that stood in for a side, if one may.
    fn merge_family(&self, sides: [Option<&Cells>; 2], gaps: [Option<f32>; 2]) -> Option<Cells> {
        let listed = |side: usize| sides[side].into_iter().flat_map(|cells| &cells.0);
        let only_second = listed(1).filter(|cell| listed(0).all(|other| other.address != cell.address));
        let mut merged = Cells(listed(0).chain(only_second).cloned().collect());
        let mut partial = Vec::new();
        merged.retain(|cell| {
            let found = sides.map(|side| side?.find(self.graph, self.aliases, cell.address));
            if let Some(unchecked) = found.iter().flatten().find(|found| !found.is_checked()) {
                cell.operands.truncate(unchecked.operands.len());
            }
            let contents = found.map(|found| Some(found?.content));
            let Some(content) = self.merge_contents(cell, contents, gaps) else { return false };
            partial.extend(cell.address.object.filter(|_| content.missing().is_some()));
            cell.content = content;
            true
        });
        merged.drop_defaults(&partial);
        merged.unless_empty().filter(|merged| merged.0.len() <= MOST_CELLS)
    }

    fn merge_contents(&self, cell: &Cell, contents: [Option<Content>; 2], gaps: [Option<f32>; 2]) -> Option<Content> {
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
        let missing = match contents {
            [Some(a), Some(b)] if a.missing().is_none() || b.missing().is_none() => a.missing().or(b.missing()),
            [Some(known), None] if known.missing().is_none() && self.can_load_anywhere(cell) => Some(gaps[1]?),
            [None, Some(known)] if known.missing().is_none() && self.can_load_anywhere(cell) => Some(gaps[0]?),
            _ => return None,
        };
        Some(Content::Merged { block: self.block, missing })
    }

    fn is_available(&self, value: Value) -> bool {
        let home = self.homes[self.graph.resolve(value)];
        home != self.block && self.cfg.dominates(home, self.block)
    }

    /// Whether the cell may be loaded on a path that did not access it. A constant field may not have
    /// its value there yet.
    fn can_load_anywhere(&self, cell: &Cell) -> bool {
        let location = cell.address.location;
        cell.is_checked()
            && cell.operands.iter().all(|&operand| self.is_available(operand))
            && !self.graph.field_at(location).is_some_and(|field| field.is_constant)
            && is_safe_access(self.graph, location, &cell.operands)
    }

    /// Starts from what the dominator knows, and allows for all that can run since.
    fn enter_cycle(&self, before: &Knowledge) -> Knowledge {
        let blocks = self.cfg.blocks_since_dominator(self.block);
        let writes = Writes::in_blocks(self.graph, &blocks);
        let insts = blocks.iter().flat_map(|&block| &self.graph[block].insts).map(|&inst| &self.graph[inst]);
        let loaded: FxHashSet<_> = insts
            .filter_map(|inst| match inst.op {
                Op::Load(location) => Some(Address::new(self.graph, location, &inst.args)),
                _ => None,
            })
            .collect();
        let mut families: FxHashSet<_> = writes.by_family.keys().copied().collect();
        let mut known = before.clone();
        if !writes.clobbers.is_empty() {
            // Only what the cycle accesses is worth following past its calls.
            known.mutable.clear();
            families.extend(loaded.iter().map(|address| family(address.location)));
        }
        for family in families {
            let parts =
                [(&before.mutable, &mut known.mutable, &writes.clobbers[..]), (&before.stable, &mut known.stable, &[])];
            for (before, known, clobbers) in parts {
                if let Some(mut cells) = before.get(family).cloned() {
                    cells.retain(|cell| self.stays_known(cell, writes.to_family(cell.address.location), clobbers));
                    known.set(family, cells.unless_empty());
                }
            }
        }
        self.carry_updated_cells(&mut known, &writes, &loaded);
        known
    }

    /// Plans phis for the hottest cells that the cycle both loads and stores, and that nothing has accessed yet.
    fn carry_updated_cells(&self, known: &mut Knowledge, writes: &Writes, loaded: &FxHashSet<Address>) {
        let Some(frequency) = self.frequency else { return };
        let updates = writes.by_family.values().flatten().filter(|write| loaded.contains(&write.address));
        let mut updates: Vec<_> = updates.filter(|write| !self.graph.effects(write.inst).releases).collect();
        updates.sort_by(|a, b| frequency[b.block].total_cmp(&frequency[a.block]).then(a.inst.cmp(&b.inst)));
        let cells = updates.iter().filter_map(|write| Cell::stored_by(self.graph, write.inst));
        for mut cell in cells.filter(|cell| self.can_load_anywhere(cell)).take(MOST_CARRIED) {
            cell.content = Content::Merged { block: self.block, missing: None };
            let to_family = writes.to_family(cell.address.location);
            if known.find(self.graph, self.aliases, cell.address).is_none()
                && self.stays_known(&mut cell, to_family, &writes.clobbers)
            {
                known.learn(self.graph, self.aliases, cell);
            }
        }
    }

    /// A cell that the cycle may change is known up to a phi, if that costs few loads.
    fn stays_known(&self, cell: &mut Cell, writes: &[Write], clobbers: &[(Value, Block)]) -> bool {
        let graph = self.graph;
        let touching = writes.iter().filter(|write| self.aliases.may_overlap(graph, write.address, cell.address));
        let keeps_value = |write: &Write| {
            Cell::stored_by(graph, write.inst).is_some_and(|stored| stored.content.is_same_value(cell.content, graph))
        };
        if clobbers.is_empty() && touching.clone().all(keeps_value) {
            return true;
        }
        let Some(frequency) = self.frequency.filter(|_| cell.is_checked()) else { return false };
        let (stores, others): (Vec<&Write>, _) = touching.partition(|write| write.address == cell.address);
        if others.len() + clobbers.len() > MOST_KILLS {
            return false;
        }
        let kills = others.iter().map(|write| (write.inst, write.block)).chain(clobbers.iter().copied());
        let lasting = kills.filter(|&(kill, block)| !stores.iter().any(|store| self.makes_up_for(store, kill, block)));
        cell.content = Content::Merged { block: self.block, missing: cell.content.missing() };
        lasting.map(|(_, block)| frequency[block]).sum::<f32>() < RARE_RELOADS * frequency[self.block]
    }

    /// Whether a store runs between a kill and the cycle's next iteration.
    fn makes_up_for(&self, store: &Write, kill: Value, kill_block: Block) -> bool {
        let mut latches = self.cfg.preds(self.block).iter().filter(|&&pred| self.cfg.retreats(pred, self.block));
        self.aliases.comes_before(kill, store.inst)
            && (store.block == kill_block || latches.all(|&latch| self.cfg.dominates(store.block, latch)))
    }
}
