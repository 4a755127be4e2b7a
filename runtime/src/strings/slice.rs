//! The part of a method that decides what one site gives.
//!
//! A *slice* holds the site, the operands of all that it holds, and each writer that can come before a use of the object
//! or the static field that it writes. It also holds the tests of the branches that choose among these; [`Route`] finds
//! them. Running only the slice gives the site the arguments that the whole method would, if the site is reached at all.
//!
//! ```text
//! byte[] key = {1, 2};     in: an operand
//! if (flag) log("x");      out: both ways lead to the same next member
//! key[0]++;                in: a writer
//! decrypt("...", key);     the site
//! ```

use std::collections::BTreeSet;
use std::rc::Rc;

use dexlift_compiler::outline::{BlockId, NodeId, Operation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Flow;
use super::route::Route;
use super::survey::FieldId;

pub struct Slice {
    pub site: NodeId,
    pub nodes: BTreeSet<NodeId>,
    pub route: Route,
    /// The one stop whose test is not known, so that each of its ways must be tried.
    pub fork: Option<BlockId>,
}

/// Something that can be written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Group(NodeId),
    Field(FieldId),
}

/// Why a node is in the slice.
#[derive(Clone, Copy)]
enum Need {
    Site,
    /// The site's operand with this index needs it.
    Operand(usize),
    /// A field that the site reads needs it.
    Field(FieldId),
    Branch,
}

/// Makes the slices of one method.
pub struct Slicer<'a> {
    flow: &'a Flow<'a>,
    field_writers: FxHashMap<FieldId, Rc<[NodeId]>>,
    site: NodeId,
    nodes: BTreeSet<NodeId>,
    work: Vec<(NodeId, Need)>,
    /// For a cell and a block, the node up to which its writers have been added.
    searched: FxHashMap<(Cell, BlockId), NodeId>,
    /// The headers of the loops in which a round depends on the one before.
    carrying: FxHashSet<BlockId>,
}

impl<'a> Slicer<'a> {
    pub fn new(flow: &'a Flow<'a>) -> Self {
        let (field_writers, nodes, work, searched, carrying) = Default::default();
        Self { flow, field_writers, site: 0, nodes, work, searched, carrying }
    }

    /// Fails with the reason if the site needs something that only a whole run could tell.
    pub fn slice(&mut self, site: NodeId) -> Result<Slice, String> {
        self.grow(site, false).or_else(|reason| self.grow(site, true).or(Err(reason)))
    }

    fn grow(&mut self, site: NodeId, should_fork: bool) -> Result<Slice, String> {
        (self.site, self.work) = (site, vec![(site, Need::Site)]);
        (self.nodes, self.searched, self.carrying) = Default::default();
        loop {
            while let Some((node, need)) = self.work.pop() {
                if self.nodes.insert(node) {
                    self.add_inputs(node, need)?;
                }
            }
            let mut route = Route::new(&self.flow.outline, &self.nodes, &self.carrying, site)?;
            let mut fork = None;
            if should_fork {
                // Two tests could be related, and then some pairs of their ways would never be taken.
                let only = route.only_choice(&self.flow.outline).ok_or("it has no single choice")?;
                (fork, route.tests) = (Some(only), Vec::new());
            }
            self.work
                .extend(route.tests.iter().filter(|test| !self.nodes.contains(test)).map(|&it| (it, Need::Branch)));
            if self.work.is_empty() {
                return Ok(Slice { site, nodes: std::mem::take(&mut self.nodes), route, fork });
            }
        }
    }

    fn add_inputs(&mut self, id: NodeId, need: Need) -> Result<(), String> {
        let (flow, node) = (self.flow, &self.flow.outline.nodes[id]);
        match node.operation {
            _ if flow.is_context(id) => return Ok(()),
            Operation::Parameter(0) if !flow.app.survey.methods[flow.method].is_static() => {
                return Err(self.reason(id, need, "`this`"));
            }
            Operation::Parameter(_) => return Err(self.reason(id, need, "a parameter")),
            Operation::Other(what) => return Err(self.reason(id, need, what)),
            Operation::New(_) => self.work.extend(flow.constructors(id).iter().map(|&call| (call, need))),
            Operation::Phi => self.carrying.extend(node.block),
            _ => {}
        }
        let or_else = |own| if id == self.site { own } else { need };
        let mut cells = Vec::new();
        match (&node.operation, flow.static_field(id)) {
            (Operation::Get(_), Some(field)) => cells.push((Cell::Field(field), or_else(Need::Field(field)))),
            _ => flow.reaches(id).for_each(|reach| {
                // What is written once, by an initializer, is in the VM already.
                let can_vary = |&&field: &&FieldId| {
                    flow.app.survey.fields[field].writes.len() > 1 || !flow.app.fields.late_writes(field).is_empty()
                };
                let fields = reach.reads.iter().filter(can_vary);
                cells.extend(fields.map(|&field| (Cell::Field(field), or_else(Need::Field(field)))));
            }),
        }
        let looks_inside = !matches!(node.operation, Operation::Phi | Operation::Length | Operation::Same);
        let operands = node.args.iter().enumerate().skip(flow.constructor_for_this(id).is_some().into());
        let operands = operands.filter(|&(index, _)| !flow.ignores(id, index));
        let operands: Vec<_> = operands.map(|(index, &arg)| (arg, or_else(Need::Operand(index)))).collect();
        let groups = operands.iter().filter_map(|&(arg, need)| Some((Cell::Group(flow.group(arg)?), need)));
        cells.extend(groups.filter(|_| looks_inside));
        cells.into_iter().for_each(|(cell, need)| self.add_writers(cell, id, need));
        // The first operand is looked at first, so a reason names the earliest that is unknown.
        self.work.extend(operands.into_iter().rev());
        Ok(())
    }

    /// Adds the writers of a cell from which a path leads to `user`.
    fn add_writers(&mut self, cell: Cell, user: NodeId, need: Need) {
        let flow = self.flow;
        let of_field;
        let (writers, origin) = match cell {
            Cell::Group(group) => (flow.writers(group), Some(group).filter(|&group| flow.is_fresh(group))),
            Cell::Field(field) => {
                of_field = self.writers_of_field(field);
                (&*of_field, None)
            }
        };
        let Some(&last) = writers.last() else { return };
        let mut work = Vec::from_iter(flow.outline.nodes[user].block.map(|block| (block, user)));
        while let Some((id, end)) = work.pop() {
            let block = &flow.outline.blocks[id];
            let origin = origin.filter(|origin| block.nodes.contains(origin));
            let searched = self.searched.get(&(cell, id)).copied();
            let start = searched.or(origin).unwrap_or(block.nodes.start);
            self.searched.insert((cell, id), end.max(start));
            let found = writers[writers.partition_point(|&writer| writer < start)..].iter();
            self.work.extend(found.take_while(|&&writer| writer < end).map(|&writer| (writer, need)));
            if searched.is_none() && origin.is_none() {
                work.extend(block.preds.iter().map(|&pred| (pred, flow.outline.blocks[pred].nodes.end)));
                self.carrying.extend((last >= block.nodes.start).then_some(id));
            }
        }
    }

    /// The stores to a field, and the calls that may make one. A cache that only its readers fill has none.
    fn writers_of_field(&mut self, field: FieldId) -> Rc<[NodeId]> {
        let flow = self.flow;
        let find = || {
            let nodes = 0..flow.outline.nodes.len();
            let is_store = |node: NodeId| {
                matches!(flow.outline.nodes[node].operation, Operation::Set(_))
                    && flow.static_field(node) == Some(field)
            };
            let writes = |node| flow.reaches(node).any(|reach| reach.writes.contains(&field));
            let has_result = |node| flow.type_of(node).is_some_and(|ty| ty.storage().is_some());
            let is_lazy = |node| has_result(node) && flow.reaches(node).any(|reach| reach.reads.contains(&field));
            let writers: Rc<[_]> = nodes.filter(|&node| is_store(node) || writes(node)).collect();
            if writers.iter().all(|&node| is_lazy(node)) { Rc::default() } else { writers }
        };
        Rc::clone(self.field_writers.entry(field).or_insert_with(find))
    }

    fn reason(&self, node: NodeId, need: Need, what: &str) -> String {
        let site = &self.flow.outline.nodes[self.site];
        match need {
            Need::Site => format!("it is {what}"),
            Need::Branch => format!("the arguments depend on the path taken, and that on {what}"),
            Need::Field(field) => format!("{} depends on {what}", self.flow.app.survey.fields[field].reference),
            Need::Operand(index) => {
                let operand = match (&site.operation, index) {
                    (Operation::Call { is_static: true, .. }, _) => format!("argument {}", index + 1),
                    (Operation::Call { .. }, 0) => "the receiver".to_owned(),
                    (Operation::Call { .. }, _) => format!("argument {index}"),
                    _ => "an operand".to_owned(),
                };
                format!("{operand} {} {what}", if site.args[index] == node { "is" } else { "depends on" })
            }
        }
    }
}
