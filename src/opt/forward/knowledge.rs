//! What cells are known to hold at one point, and what of that survives a merge.

use cranelift_entity::SecondaryMap;

use crate::ir::{Block, Cfg, Graph, Location, Operands, Value};
use crate::opt::alias::{Address, Aliases, Writes, family, family_count, is_safe_access};
use crate::opt::trie::Trie;

/// How many cells of one family are remembered. Families are not limited.
const MOST_CELLS: usize = 96;
/// A cell stays known in a loop if what kills it runs less often than this for each iteration.
const RARE_KILLS: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// Not yet narrowed to the cell's storage.
    Value(Value),
    /// A phi in `block` would hold it. If one edge lacks the value, `missing` is how often that runs.
    Merged { block: Block, missing: Option<f32> },
}

impl Content {
    fn missing(self) -> Option<f32> {
        match self {
            Self::Value(_) => None,
            Self::Merged { missing, .. } => missing,
        }
    }
}

#[derive(Clone)]
pub struct Cell {
    pub address: Address,
    /// The names under which it was accessed.
    pub operands: Operands,
    pub content: Content,
}

impl Cell {
    /// It says that a new array holds zero, wherever no other cell of that array is listed.
    fn is_default(&self) -> bool {
        matches!(self.address.location, Location::Element(_)) && self.address.index.is_none()
    }
}

/// The known cells of one family, oldest first.
#[derive(Clone, Default)]
struct Cells(Vec<Cell>);

impl Cells {
    fn find(&self, graph: &Graph, aliases: &Aliases, address: Address) -> Option<Cell> {
        if let Some(cell) = self.0.iter().find(|cell| cell.address == address) {
            return Some(cell.clone());
        }
        let mut of_object = self.0.iter().filter(|cell| cell.address.object == address.object);
        let default = of_object.clone().find(|cell| cell.is_default())?;
        let is_untouched =
            of_object.all(|cell| cell.is_default() || !aliases.may_overlap(graph, cell.address, address));
        is_untouched.then(|| Cell { address, ..default.clone() })
    }

    /// An array that loses a cell loses its default too.
    fn retain(&mut self, mut keep: impl FnMut(&mut Cell) -> bool) {
        let mut touched = Vec::new();
        self.0.retain_mut(|cell| {
            let is_kept = keep(cell);
            touched.extend(cell.address.object.filter(|_| !is_kept));
            is_kept
        });
        self.drop_defaults(&touched);
    }

    fn drop_defaults(&mut self, arrays: &[Value]) {
        self.0.retain(|cell| !(cell.is_default() && cell.address.object.is_some_and(|array| arrays.contains(&array))));
    }

    fn unless_empty(self) -> Option<Self> {
        (!self.0.is_empty()).then_some(self)
    }
}

#[derive(Clone)]
pub struct Knowledge {
    /// The cells that a call may change, then those that it cannot.
    cells: [Trie<Cells>; 2],
    initialized: Trie<()>,
}

const MUTABLE: usize = 0;
const STABLE: usize = 1;

fn part_of(graph: &Graph, aliases: &Aliases, address: Address) -> usize {
    let is_constant = graph.field_at(address.location).is_some_and(|field| field.is_constant);
    if is_constant || address.object.is_some_and(|object| aliases.is_private(graph, object)) { STABLE } else { MUTABLE }
}

impl Knowledge {
    pub fn new(graph: &Graph, classes: usize) -> Self {
        Self { cells: [(); 2].map(|()| Trie::new(family_count(graph))), initialized: Trie::new(classes) }
    }

    pub fn is_initialized(&self, class: usize) -> bool {
        self.initialized.get(class).is_some()
    }

    pub fn set_initialized(&mut self, class: usize) {
        self.initialized.set(class, Some(()));
    }

    pub fn find(&self, graph: &Graph, aliases: &Aliases, address: Address) -> Option<Cell> {
        self.cells[part_of(graph, aliases, address)].get(family(address.location))?.find(graph, aliases, address)
    }

    fn update(&mut self, part: usize, key: usize, change: impl FnOnce(&mut Cells)) {
        let mut cells = self.cells[part].get(key).cloned().unwrap_or_default();
        change(&mut cells);
        self.cells[part].set(key, cells.unless_empty());
    }

    pub fn learn(&mut self, graph: &Graph, aliases: &Aliases, cell: Cell) {
        self.update(part_of(graph, aliases, cell.address), family(cell.address.location), |cells| {
            cells.0.retain(|old| old.address != cell.address);
            cells.0.push(cell);
            if cells.0.len() > MOST_CELLS {
                let oldest = cells.0[0].address;
                cells.retain(|cell| cell.address != oldest);
            }
        });
    }

    /// Forgets what a write may change. A single element that is written must be learnt next.
    pub fn forget(&mut self, graph: &Graph, aliases: &Aliases, written: Address) {
        let is_replaced = |cell: &Cell| {
            written.index.is_some()
                && cell.address.object == written.object
                && (cell.is_default() || cell.address == written)
        };
        self.update(part_of(graph, aliases, written), family(written.location), |cells| {
            cells.retain(|cell| is_replaced(cell) || !aliases.may_overlap(graph, cell.address, written));
        });
    }

    pub fn forget_mutable(&mut self) {
        self.cells[MUTABLE].clear();
    }
}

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
            return Some(self.enter_cycle(at_end[self.cfg.idom(self.block)?].clone()?));
        }
        let (&first, rest) = self.cfg.preds(self.block).split_first()?;
        let heat = |pred: Block| self.frequency.map_or(0.0, |frequency| frequency[pred]);
        let mut known = at_end[first].clone()?;
        for (index, &pred) in rest.iter().enumerate() {
            let incoming = at_end[pred].as_ref()?;
            // A cell that is new after the second predecessor would have to be loaded in several.
            let gaps = [Some(heat(first)).filter(|_| index == 0), Some(heat(pred))];
            known.initialized = known.initialized.merge(&incoming.initialized, |a, b| a.and(b).copied());
            for (cells, incoming) in known.cells.iter_mut().zip(&incoming.cells) {
                *cells = cells.merge(incoming, |a, b| self.merge_family([a, b], gaps));
            }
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
            let contents = sides.map(|side| Some(side?.find(self.graph, self.aliases, cell.address)?.content));
            let Some(content) = self.merge_contents(cell, contents, gaps) else { return false };
            partial.extend(cell.address.object.filter(|_| content.missing().is_some()));
            cell.content = content;
            true
        });
        merged.drop_defaults(&partial);
        merged.0.len().le(&MOST_CELLS).then_some(merged)?.unless_empty()
    }

    fn merge_contents(&self, cell: &Cell, contents: [Option<Content>; 2], gaps: [Option<f32>; 2]) -> Option<Content> {
        match contents {
            [Some(a), Some(b)] if a == b => return Some(a),
            [Some(Content::Value(a)), Some(Content::Value(b))] if self.graph.root(a) == self.graph.root(b) => {
                return Some(Content::Value(self.graph.root(a)));
            }
            _ => self
                .frequency
                .filter(|_| !cell.is_default() && cell.address.values().all(|value| self.is_available(value)))?,
        };
        let missing = match contents {
            [Some(a), Some(b)] if a.missing().is_none() || b.missing().is_none() => a.missing().or(b.missing()),
            [Some(known), None] if known.missing().is_none() && self.can_reload(cell) => Some(gaps[1]?),
            [None, Some(known)] if known.missing().is_none() && self.can_reload(cell) => Some(gaps[0]?),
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
    fn can_reload(&self, cell: &Cell) -> bool {
        let location = cell.address.location;
        cell.operands.len() == location.operand_count()
            && cell.operands.iter().all(|&operand| self.is_available(operand))
            && !self.graph.field_at(location).is_some_and(|field| field.is_constant)
            && is_safe_access(self.graph, location, &cell.operands)
    }

    /// Starts from what the dominator knows, and allows for all that can run since.
    fn enter_cycle(&self, mut known: Knowledge) -> Knowledge {
        let writes = Writes::in_blocks(self.graph, &self.cfg.blocks_since_dominator(self.block));
        let share = |block: Block| self.frequency.map_or(1.0, |frequency| frequency[block] / frequency[self.block]);
        let clobbers: f32 = writes.clobbers.iter().map(|&(_, block)| share(block)).sum();
        let enter = |cells: &Cells, clobbers: Option<f32>| {
            let mut cells = cells.clone();
            cells.retain(|cell| {
                let (mut is_stored, mut kills) = (false, clobbers);
                for &(written, block) in writes.to_family(cell.address.location) {
                    if written == cell.address && !cell.is_default() {
                        is_stored = true;
                    } else if self.aliases.may_overlap(self.graph, written, cell.address) {
                        *kills.get_or_insert(0.0) += share(block);
                    }
                }
                if is_stored || kills.is_some() {
                    cell.content = Content::Merged { block: self.block, missing: cell.content.missing() };
                    return self.frequency.is_some()
                        && !cell.is_default()
                        && kills.is_none_or(|kills| kills < RARE_KILLS);
                }
                true
            });
            cells.unless_empty()
        };
        let is_clobbered = !writes.clobbers.is_empty();
        if is_clobbered && clobbers < RARE_KILLS {
            known.cells[MUTABLE] = known.cells[MUTABLE].filter_map(|cells| enter(cells, Some(clobbers)));
        } else if is_clobbered {
            known.forget_mutable();
        }
        for &key in writes.by_family.keys() {
            for cells in &mut known.cells[if is_clobbered { STABLE } else { MUTABLE }..] {
                if let Some(before) = cells.get(key) {
                    cells.set(key, enter(before, None));
                }
            }
        }
        known
    }
}
