//! Inlines the subroutines into which compilers before Java 6 turned `finally`. DEX has none.
//!
//! `jsr` pushes a return address and jumps, the subroutine stores that address in a local, and `ret` jumps to the
//! address in a local. This pass follows the addresses, and copies an instruction once for each set of addresses with
//! which it is reached. In each copy `ret` then has one target:
//!
//! ```text
//! 0: jsr 3            aconst_null
//! 1: jsr 3            astore_1; ...; nop
//! 2: return     =>    aconst_null
//! 3: astore_1         astore_1; ...; nop
//!    ...              return
//!    ret 1
//! ```
//!
//! An address that no `ret` can use any more is forgotten. So code to which a subroutine leaves by a jump or an
//! exception is not copied again, and nesting needs no rule of its own. Null takes the place of an address at run time.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Region;
use super::decode::{Op, Ops};
use super::fault::{Fault, Result};
use super::frame::slots;
use crate::limits::TRANSLATION_WORK;
use crate::model::{InvokeKind, Width};

/// What is kept costs memory as well as time, so each item counts as this many steps.
const KEPT_STEPS: usize = 32;

/// Where return addresses are. Each is the index of the instruction after a `jsr`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Addresses {
    /// The slots of the stack from the deepest address up.
    stack: Vec<Option<usize>>,
    locals: BTreeMap<u16, usize>,
}

/// One copy of an instruction.
struct Node {
    op: usize,
    addresses: Addresses,
    /// Its index in the output, once it is there.
    place: Option<usize>,
}

struct Inliner<'m> {
    ops: &'m Ops,
    regions: &'m [Region],
    /// The instructions, each with a local that a `ret` may read after it, before the local is written.
    live: FxHashSet<(usize, u16)>,
    nodes: Vec<Node>,
    numbers: FxHashMap<(usize, Addresses), usize>,
    /// The nodes that have no place yet, by instruction, so that the output keeps much of the input's order.
    pending: BTreeSet<(usize, usize)>,
    /// Until the end, all targets in these two are numbers of nodes.
    output: Ops,
    output_regions: Vec<Region>,
    work: usize,
}

/// The same code with no `jsr` and no `ret`. Each instruction keeps the offset of the one that it is a copy of.
pub(super) fn inline(ops: &Ops, regions: &[Region]) -> Result<(Ops, Vec<Region>)> {
    let mut inliner = Inliner {
        ops,
        regions,
        live: FxHashSet::default(),
        nodes: Vec::new(),
        numbers: FxHashMap::default(),
        pending: BTreeSet::new(),
        output: Ops { list: Vec::new(), offsets: Vec::new() },
        output_regions: Vec::new(),
        work: 0,
    };
    inliner.find_live_locals()?;
    let mut next = Some(inliner.node(0, Addresses::default())?);
    while let Some(node) = next.or_else(|| Some(inliner.pending.first()?.1)) {
        next = inliner.place(node)?;
    }
    let Inliner { nodes, mut output, mut output_regions, .. } = inliner;
    let place = |node: usize| nodes[node].place.expect("no node is pending");
    output.list.iter_mut().flat_map(Op::targets_mut).for_each(|target| *target = place(*target));
    output_regions.iter_mut().flat_map(|region| &mut region.handlers).for_each(|handler| handler.1 = place(handler.1));
    output.offsets.extend(ops.offsets.last());
    Ok((output, output_regions))
}

impl<'m> Inliner<'m> {
    fn spend(&mut self, steps: usize) -> Result<()> {
        self.work += steps;
        Ok(TRANSLATION_WORK.check(self.work)?)
    }

    fn region_of(&self, op: usize) -> &'m Region {
        &self.regions[self.regions.partition_point(|region| region.ops.end <= op)]
    }

    /// Walks back from each `ret` to the stores to its local. A `jsr` counts as falling through, too.
    fn find_live_locals(&mut self) -> Result<()> {
        let list = &self.ops.list;
        let mut predecessors = vec![Vec::new(); list.len() + 1];
        let mut pending = Vec::new();
        for (index, op) in list.iter().enumerate() {
            let next = (op.falls_through() || matches!(op, Op::Jsr(_))).then_some(index + 1);
            let handlers = &self.region_of(index).handlers;
            self.spend(2 * handlers.len())?;
            op.targets().chain(next).for_each(|successor| predecessors[successor].push((index, false)));
            handlers.iter().for_each(|handler| predecessors[handler.1].push((index, true)));
            if let Op::Ret(local) = *op {
                pending.push((index, local));
            }
        }
        while let Some((index, local)) = pending.pop() {
            if self.live.insert((index, local)) {
                self.spend(KEPT_STEPS + predecessors[index].len())?;
                let writes = |op: usize| matches!(list[op], Op::Store(_, slot) if slot == local);
                let passing = predecessors[index].iter().filter(|&&(op, throws)| throws || !writes(op));
                pending.extend(passing.map(|&(op, _)| (op, local)));
            }
        }
        Ok(())
    }

    /// The number of the copy of `op` that is reached with these addresses.
    fn node(&mut self, op: usize, mut addresses: Addresses) -> Result<usize> {
        if op == self.ops.list.len() {
            return Err(Fault::new("the code runs off its end"));
        }
        let count = addresses.stack.len() + addresses.locals.len();
        self.spend(KEPT_STEPS + count * count)?;
        // A local is needed here, or after the return to an address that is needed.
        let mut places: Vec<_> = addresses.stack.iter().flatten().copied().chain([op]).collect();
        let mut unneeded = std::mem::take(&mut addresses.locals);
        while let Some(place) = places.pop() {
            for (local, address) in unneeded.extract_if(.., |&local, _| self.live.contains(&(place, local))) {
                addresses.locals.insert(local, address);
                places.push(address);
            }
        }
        Ok(*self.numbers.entry((op, addresses)).or_insert_with_key(|(_, addresses)| {
            self.pending.insert((op, self.nodes.len()));
            self.nodes.push(Node { op, addresses: addresses.clone(), place: None });
            self.nodes.len() - 1
        }))
    }

    /// Emits a node, and gives the one that must come right after it, if any.
    fn place(&mut self, node: usize) -> Result<Option<usize>> {
        let (index, mut addresses) = (self.nodes[node].op, self.nodes[node].addresses.clone());
        self.pending.remove(&(index, node));
        self.nodes[node].place = Some(self.output.list.len());
        let mut handlers = self.region_of(index).handlers.clone();
        for (_, target) in &mut handlers {
            *target = self.node(*target, Addresses { stack: Vec::new(), locals: addresses.locals.clone() })?;
        }
        let mut op = self.ops.list[index].clone();
        addresses.follow(&op, index);
        let mut next = op.falls_through().then_some(index + 1);
        if let Op::Jsr(target) = op {
            (op, next) = (Op::Const(Width::Reference, 0), Some(target));
        } else if let Op::Ret(local) = op {
            let address = addresses.locals.get(&local).ok_or_else(|| Fault::new("`ret` finds no return address"))?;
            (op, next) = (Op::Nop, Some(*address));
        }
        for target in op.targets_mut() {
            *target = self.node(*target, addresses.clone())?;
        }
        let next = next.map(|next| self.node(next, addresses)).transpose()?;
        let placed = next.filter(|&next| self.nodes[next].place.is_some());
        let start = self.output.list.len();
        self.output.list.extend([op].into_iter().chain(placed.map(Op::Goto)));
        let end = self.output.list.len();
        self.output.offsets.resize(end, self.ops.offsets[index]);
        match self.output_regions.last_mut().filter(|last| last.handlers == handlers) {
            Some(last) => last.ops.end = end,
            None => self.output_regions.push(Region { ops: start..end, handlers }),
        }
        Ok(next.filter(|_| placed.is_none()))
    }
}

impl Addresses {
    /// Moves the addresses as the instruction at `index` does.
    fn follow(&mut self, op: &Op, index: usize) {
        let (popped, pushed) = stack_effect(op);
        let kept = self.stack.len().saturating_sub(popped);
        let mut taken = vec![None; popped.saturating_sub(self.stack.len())];
        taken.extend(self.stack.drain(kept..));
        if let Op::Store(width, local) = *op {
            (0..slots(width)).for_each(|half| _ = self.locals.remove(&local.wrapping_add(half)));
            self.locals.extend(taken[0].map(|address| (local, address)));
        } else if let Op::Dup { under, .. } = *op {
            self.stack.extend(taken[usize::from(under)..].iter().chain(&taken));
        } else if let Op::Swap = op {
            self.stack.extend(taken.iter().rev());
        } else {
            self.stack.extend(std::iter::repeat_n(matches!(op, Op::Jsr(_)).then_some(index + 1), pushed));
        }
        self.stack.drain(..self.stack.iter().take_while(|slot| slot.is_none()).count());
    }
}

/// How many slots of the stack an instruction pops, and how many it then pushes.
fn stack_effect(op: &Op) -> (usize, usize) {
    let size = |width| usize::from(slots(width));
    match op {
        Op::Nop | Op::Increment(..) | Op::Goto(_) | Op::Ret(_) | Op::Return(_) | Op::Throw => (0, 0),
        Op::Const(width, _) | Op::Load(width, _) => (0, size(*width)),
        Op::ConstObject(_) | Op::New(_) | Op::Jsr(_) => (0, 1),
        Op::Store(width, _) => (size(*width), 0),
        Op::ArrayLoad(storage) => (2, size(storage.width())),
        Op::ArrayStore(storage) => (2 + size(storage.width()), 0),
        Op::Pop(count) => ((*count).into(), 0),
        Op::Dup { slots, under } => ((slots + under).into(), (2 * slots + under).into()),
        Op::Swap => (2, 2),
        Op::Binary(op, ty) => (size(ty.width()) + size(op.right_type(*ty).width()), size(ty.width())),
        Op::Unary(op) => (size(op.types().0.width()), size(op.types().1.width())),
        Op::Compare(kind) => (2 * size(kind.operand_type().width()), 1),
        Op::IfZero(..) | Op::Switch { .. } | Op::MonitorEnter | Op::MonitorExit => (1, 0),
        Op::IfPair(..) => (2, 0),
        Op::GetField { field, is_static } => (usize::from(!is_static), field.ty.register_count()),
        Op::PutField { field, is_static } => (usize::from(!is_static) + field.ty.register_count(), 0),
        Op::Invoke(kind, method) => {
            let receiver = usize::from(*kind != InvokeKind::Static);
            (receiver + method.proto.register_count(), method.proto.result.register_count())
        }
        Op::InvokeDynamic(site) => (site.proto.register_count(), site.proto.result.register_count()),
        Op::NewArray(_, dimensions) => ((*dimensions).into(), 1),
        Op::ArrayLength | Op::CheckCast(_) | Op::InstanceOf(_) => (1, 1),
    }
}
