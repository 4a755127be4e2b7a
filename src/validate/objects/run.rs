//! One run of a block in both graphs.

use std::slice;

use rustc_hash::FxHashMap;

use super::matching::Matcher;
use super::symbols::{Heap, Symbol, int};
use crate::contract::host::Constant;
use crate::ir::{Block, Graph, Location, Math, Op, Pos, Relation, Shape, Transfer, Value};
use crate::validate::flow::Point;
use crate::validate::memory::barrier;
use crate::validate::{Checked, Rewrite, refuted, require, unknown};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Old,
    New,
}

struct Event {
    inst: Value,
    operands: Vec<Symbol>,
}

pub struct Run<'a> {
    pub rewrite: &'a Rewrite<'a>,
    pub heap: Heap<'a>,
    /// The values that each graph has computed, or that the witness lists.
    known: [FxHashMap<Value, Symbol>; 2],
    points: [Point; 2],
    pub pos: Pos,
    /// Whether the interpreter can still resume at the new graph's last checkpoint.
    can_resume: bool,
    /// The run has taken an index to be outside its array, which the index's check rules out.
    is_impossible: bool,
}

impl<'a> Run<'a> {
    pub fn block(rewrite: &'a Rewrite<'a>, block: Block, choices: &'a mut Vec<(u32, u32)>) -> Checked {
        let (before, heap) = (rewrite.before, Heap::new(rewrite, choices));
        let can_resume =
            matches!(rewrite.flow.preds[block][..], [pred] if rewrite.after[pred].end.transfer != Transfer::Try);
        let (points, pos) = ([Point { block, index: 0 }; 2], before[block].end.pos);
        let mut run = Self { rewrite, heap, known: Default::default(), points, pos, can_resume, is_impossible: false };
        run.assume_start(block)?;
        run.compare_block(block).or_else(|doubt| if run.is_impossible { Ok(()) } else { Err(doubt) })
    }

    fn compare_block(&mut self, block: Block) -> Checked {
        loop {
            match (self.next_event(Side::Old)?, self.next_event(Side::New)?) {
                (Some(old), Some(new)) if self.never_completes(&old) => return self.compare(old, new),
                (Some(old), Some(new)) => self.compare(old, new)?,
                (None, None) => break,
                _ => return refuted(self.pos, "only one of the graphs does this"),
            }
        }
        self.finish(block)
    }

    fn assume_start(&mut self, block: Block) -> Checked {
        let graph = self.rewrite.after;
        let Some(start) = self.rewrite.witness.starts.get(&block) else {
            return unknown(self.pos, "a block has no witness");
        };
        self.rewrite.spend(start.values.len() + start.objects.len(), self.pos)?;
        let symbol = |value: Value| match graph.def(value).op {
            Op::Virtual(index) => Symbol::Object(index as usize),
            Op::Const(constant) => Symbol::Constant(constant),
            _ => Symbol::Value(graph.root(value)),
        };
        start.objects.iter().for_each(|object| self.heap.add(object, symbol));
        self.known[0].extend(start.values.iter().map(|&(variable, value)| (variable, symbol(value))));
        Ok(())
    }

    fn graph(&self, side: Side) -> &'a Graph<'a> {
        if side == Side::Old { self.rewrite.before } else { self.rewrite.after }
    }

    /// The operands at the end of the new graph's block.
    pub fn passed(&self) -> &'a [Value] {
        &self.rewrite.after[self.points[1].block].end.args
    }

    /// An old value that is neither computed nor listed is the new graph's own, or what has replaced it there.
    pub fn symbol(&self, side: Side, value: Value) -> Checked<Symbol> {
        let (after, value) = (self.rewrite.after, self.graph(side).root(value));
        if let Some(known) = self.known[side as usize].get(&value) {
            return Ok(known.clone());
        }
        let value = after.root(value);
        match after.as_constant(value) {
            Some(constant) => Ok(Symbol::Constant(constant)),
            None if self.rewrite.flow.definition(value).is_some() => Ok(Symbol::Value(value)),
            None => refuted(self.pos, "this uses an object that the witness has forgotten"),
        }
    }

    /// Runs one graph up to its next event, or to the end of the old graph's block.
    fn next_event(&mut self, side: Side) -> Checked<Option<Event>> {
        let graph = self.graph(side);
        loop {
            let Point { block, index } = self.points[side as usize];
            let Some(&inst) = graph[block].insts.get(index) else {
                match side == Side::New && self.enter_added_block(block)? {
                    true => continue,
                    false => return Ok(None),
                }
            };
            self.points[side as usize].index += 1;
            self.pos = graph[inst].pos;
            self.rewrite.spend(1, self.pos)?;
            let is_in_both = !self.rewrite.is_added(inst) && self.rewrite.flow.definition(inst).is_some();
            let args = match graph[inst].op {
                Op::Narrow => continue,
                Op::Guard { .. } => &graph[inst].args[..1],
                _ => &graph[inst].args,
            };
            let operands = args.iter().map(|&arg| self.symbol(side, arg)).collect::<Checked<Vec<_>>>()?;
            match if is_in_both { None } else { self.in_silence(side, inst, &operands)? } {
                Some(result) => drop(self.known[side as usize].insert(inst, result)),
                None => return Ok(Some(Event { inst, operands })),
            }
        }
    }

    /// Follows a branch or a jump that the pass has added. Tells whether there is one.
    fn enter_added_block(&mut self, block: Block) -> Checked<bool> {
        let (graph, end) = (self.rewrite.after, &self.rewrite.after[block].end);
        let Some(&(mut target)) = end.targets.first().filter(|&&target| self.rewrite.is_added_block(target)) else {
            return Ok(false);
        };
        if end.is_branch() {
            let test = self.symbol(Side::New, end.args[0])?;
            target = end.targets[usize::from(self.heap.choose(&test, 2) == 0)];
        }
        for (&phi, &arg) in graph[target].params.iter().zip(&end.args) {
            let input = self.symbol(Side::New, arg)?;
            self.known[1].insert(phi, input);
        }
        self.points[1] = Point { block: target, index: 0 };
        Ok(true)
    }

    /// The result of an instruction that only one graph has; `None` if it is an event all the same.
    fn in_silence(&mut self, side: Side, value: Value, operands: &[Symbol]) -> Checked<Option<Symbol>> {
        let (graph, op) = (self.graph(side), self.graph(side)[value].op);
        Ok(match (op, operands) {
            (Op::Checkpoint, _) if side == Side::Old => {
                require(self.can_resume, self.pos, "an exit here would repeat a side effect")?;
                Some(int(0))
            }
            // It is a copy for the sake of a merge. No exit uses it, or else it is the same as the last.
            (Op::Checkpoint, _) => Some(int(0)),
            (Op::Guard { .. }, _) => None,
            (Op::New(class), _) => self.heap.allocate(Shape { class, length: None }),
            (Op::NewArray(_) | Op::NewArrayLike, [Symbol::Constant(Constant::Int(length @ 0..)), ..]) => graph[value]
                .ty
                .exact_class()
                .and_then(|class| self.heap.allocate(Shape { class, length: Some(*length as u32) })),
            (Op::Test(Relation::Equal), [a, b]) if side == Side::Old => match [a, b].map(|it| self.heap.private(it)) {
                [None, None] => Some(self.heap.apply(op, operands)),
                [a, b] => Some(int((a == b).into())),
            },
            (Op::Test(Relation::Equal), [flag, zero]) if *zero == int(0) && self.is_flag(flag) => {
                Some(int((self.heap.choose(flag, 2) == 0).into()))
            }
            (Op::Arith(_) | Op::Math(_) | Op::Test(_) | Op::Select, _) => Some(self.heap.apply(op, operands)),
            (Op::Load(location), [object]) if let Some(content) = self.heap.constant_cell(object, location) => {
                let is_sure = !self.rewrite.after.lacks_assumption(location) || self.heap.private(object).is_some();
                require(is_sure || side == Side::New, self.pos, "a final field is relied on with no assumption")?;
                Some(content)
            }
            (_, [object, rest @ ..]) if let Some(id) = self.heap.private(object) => {
                self.on_private(side, op, id, rest)?
            }
            (Op::Load(location), _) if self.heap.is_constant(location) => Some(self.heap.apply(op, operands)),
            (Op::InstanceOf(_) | Op::CanCast(_) | Op::HasClass(_) | Op::Mirror, _) => {
                Some(self.heap.apply(op, operands))
            }
            _ => None,
        })
    }

    fn is_flag(&self, symbol: &Symbol) -> bool {
        self.heap.objects.iter().any(|object| matches!(&object.unless_virtual, Some([flag, _]) if flag == symbol))
    }

    fn on_private(&mut self, side: Side, op: Op, id: usize, operands: &[Symbol]) -> Checked<Option<Symbol>> {
        let (host, Shape { class, length }) = (self.heap.graph.host, self.heap.objects[id].shape);
        let index = match op.location() {
            Some(Location::Element(_)) => {
                usize::try_from(self.heap.choose(&operands[0], length.unwrap_or(1).max(1))).ok()
            }
            location => self.heap.objects[id].cells.iter().position(|cell| Some(cell.0) == location),
        };
        let is_outside = length.is_some_and(|length| index.is_none_or(|index| index >= length as usize));
        self.is_impossible |= side == Side::Old && op.location().is_some() && is_outside;
        let stored = operands.last().map(|stored| match op {
            // What the new graph stores is compared with what the old one has cut to size.
            Op::Store(location) if side == Side::Old => self.cut_to_size(location, stored),
            _ => stored.clone(),
        });
        let object = &mut self.heap.objects[id];
        Ok(Some(match (op, index.and_then(|index| object.cells.get_mut(index))) {
            (Op::Load(_), Some((_, content))) => content.clone(),
            (Op::Store(_), Some((_, content))) if let Some(stored) = stored => {
                *content = stored;
                int(0)
            }
            (Op::Lock | Op::Unlock, _) => {
                let Some(locks) = object.locks.checked_add_signed(if op == Op::Lock { 1 } else { -1 }) else {
                    return refuted(self.pos, "an unlock that would fail is gone");
                };
                object.locks = locks;
                int(0)
            }
            (Op::Publish, _) => int(0),
            (Op::Length, _) if let Some(length) = length => int(length as i32),
            (Op::InstanceOf(target) | Op::CanCast(target), _) => int(host.is_subtype(class, target).into()),
            (Op::HasClass(target), _) => int((class == target).into()),
            (Op::Mirror, _) if let Some(mirror) = host.mirror_for(class, &host.class(class).name) => {
                Symbol::Constant(Constant::Object(mirror))
            }
            _ => return Ok(None),
        }))
    }

    fn cut_to_size(&self, location: Location, stored: &Symbol) -> Symbol {
        match self.heap.graph.storage(location) {
            storage if storage.size() < 4 => {
                self.heap.apply(Op::Math(Math::Truncate(storage)), slice::from_ref(stored))
            }
            _ => stored.clone(),
        }
    }

    fn never_completes(&self, old: &Event) -> bool {
        let Op::Guard { expect, .. } = self.rewrite.before[old.inst].op else { return false };
        self.heap.simplest(&old.operands[0]) == int((!expect).into())
    }

    fn compare(&mut self, mut old: Event, mut new: Event) -> Checked {
        let (before, after) = (&self.rewrite.before[old.inst], &self.rewrite.after[new.inst]);
        self.pos = before.pos;
        require(
            before.op == after.op && before.on_throw == after.on_throw,
            self.pos,
            "the graphs do different things here",
        )?;
        if let Op::Store(location) = before.op {
            let storage = self.heap.graph.storage(location);
            for stored in [&mut old, &mut new].into_iter().filter_map(|event| event.operands.last_mut()) {
                *stored = self.heap.simplest(stored);
                while let Symbol::Apply(Op::Math(Math::Truncate(kept)), operands) = stored
                    && kept.size() >= storage.size()
                {
                    *stored = operands[0].clone();
                }
                // Only the bits that the cell keeps must agree.
                *stored = self.cut_to_size(location, stored);
            }
        }
        let mut matcher = Matcher::new(self);
        old.operands.iter().zip(&new.operands).try_for_each(|(old, new)| matcher.same(old, new))?;
        match (&before.state, &after.state) {
            (Some(old), Some(new)) => matcher.same_state(old, new)?,
            (old, new) => require(old.is_none() && new.is_none(), before.pos, "an exit has lost its state")?,
        }
        let may_repeat = before.is_setup || !barrier(self.rewrite.before, before).runs_once;
        self.can_resume = before.op == Op::Checkpoint || (self.can_resume && may_repeat);
        self.forget_rewritten_constants(old.inst);
        let result = match self.heap.simplest(&self.heap.apply(before.op, &old.operands)) {
            constant @ Symbol::Constant(_) if before.op.is_test() => constant,
            _ => Symbol::Value(new.inst),
        };
        self.known[0].insert(old.inst, result.clone());
        self.known[1].insert(new.inst, result);
        Ok(())
    }

    /// A constructor that runs on an object in the heap may write constant fields that others have copies of.
    fn forget_rewritten_constants(&mut self, inst: Value) {
        let (graph, op) = (self.rewrite.after, self.rewrite.before[inst].op);
        let writes = |location: Location| match op {
            Op::Store(stored) => stored == location,
            Op::Call(callee)
                if let method = graph.host.method(callee.method)
                    && method.reference.is_constructor() =>
            {
                graph.field_at(location).is_some_and(|field| graph.host.is_subtype(method.holder, field.holder))
            }
            _ => false,
        };
        for id in (0..self.heap.objects.len()).filter(|_| matches!(op, Op::Store(_) | Op::Call(_))) {
            let is_stale =
                self.heap.objects[id].cells.iter().any(|cell| self.heap.is_constant(cell.0) && writes(cell.0));
            if is_stale && self.heap.private(&Symbol::Object(id)).is_none() {
                self.heap.objects[id].cells.clear();
            }
        }
    }

    /// Checks the values that have replaced old ones, the block's end, and the witness of each successor.
    fn finish(&mut self, block: Block) -> Checked {
        let Rewrite { before, after, witness, .. } = *self.rewrite;
        for &inst in before[block].insts.iter().filter(|&&inst| after.resolve(inst) != inst) {
            self.pos = before[inst].pos;
            let (old, new) = (self.symbol(Side::Old, inst)?, self.symbol(Side::New, inst)?);
            Matcher::new(self).same(&old, &new)?;
        }
        let (old, new) = (&before[block].end, &after[self.points[1].block].end);
        self.pos = old.pos;
        require(
            old.transfer == new.transfer && old.targets == new.targets,
            old.pos,
            "the graphs go different ways here",
        )?;
        for (&old, &new) in old.args.iter().zip(&new.args).filter(|_| !old.is_jump()) {
            let (old, new) = (self.symbol(Side::Old, old)?, self.symbol(Side::New, new)?);
            Matcher::new(self).same(&old, &new)?;
        }
        for &target in &old.targets {
            let Some(start) = witness.starts.get(&target) else { return unknown(old.pos, "a block has no witness") };
            let passed = |graph: &Graph, args: &[Value], value: Value| {
                graph[target].params.iter().position(|&phi| phi == value).map_or(value, |index| args[index])
            };
            let is_listed = |phi: &&Value| start.values.iter().any(|(variable, _)| variable == *phi);
            let unlisted = before[target].params.iter().filter(|phi| !is_listed(phi)).map(|&phi| (phi, phi));
            let mut pairs = Vec::new();
            for (variable, value) in start.values.iter().copied().chain(unlisted) {
                pairs.push((self.symbol(Side::Old, passed(before, &old.args, variable))?, value));
            }
            let symbol_of = |run: &Run, value| run.symbol(Side::New, passed(after, &new.args, after.root(value)));
            Matcher::new(self).describes(&pairs, &start.objects, &symbol_of, true)?;
        }
        Ok(())
    }
}
