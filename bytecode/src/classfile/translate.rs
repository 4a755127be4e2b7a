//! The walk that turns stack code into register code.
//!
//! ```text
//! iload_0; iconst_3; iadd; istore_1    =>    add-int/lit8 v4, v7, 3
//! ```
//!
//! Instructions are translated in order. Where paths meet, every stack entry is in its home register (see `frame`),
//! and the frames are merged. If a merge changes a frame that the walk has passed, the output is dropped and the walk
//! starts again. What is known of a value only gets more general, so this ends, usually after the second walk.

use super::body::Body;
use super::decode::Op;
use super::fault::{Fault, Result};
use super::frame::{Entry, Fact, Frame, Location, slots};
use crate::limits::TRANSLATION_WORK;
use crate::model::{AccessFlags, Code, Handler, Insn, Pc, Reg, TryRange, Width};

/// How an instruction is reached, other than from the one before it.
#[derive(Clone, Copy, Default)]
struct Label {
    by_jump: bool,
    by_exception: bool,
    /// It is the first of a region.
    starts_region: bool,
}

pub(super) struct Translator<'m> {
    pub(super) body: &'m Body<'m>,
    pub(super) frame: Frame,
    pub(super) code: Code,
    /// The JVM instruction being translated.
    current: usize,
    /// The one to translate after it. It skips those that were folded into the current one, as a store of its result.
    pub(super) next: usize,
    labels: Vec<Label>,
    /// The merged frame at each label that was reached.
    merged: Vec<Option<Box<Frame>>>,
    /// For each JVM instruction the first DEX instruction that it gave, and then the length of the output.
    starts: Vec<Pc>,
    /// The emitted jumps. Their targets are indexes of JVM instructions until `patch_jumps`.
    jumps: Vec<Pc>,
    /// A local was written since the frame was last merged into the handlers' frames.
    locals_changed: bool,
    must_repeat: bool,
    work: usize,
}

impl<'m> Translator<'m> {
    /// Gives the code, and where each JVM instruction starts in it.
    pub(super) fn run(body: &'m Body<'m>) -> Result<(Code, Vec<Pc>)> {
        let ops = &body.ops.list;
        let mut labels = vec![Label::default(); ops.len()];
        ops.iter().flat_map(Op::targets).for_each(|target| labels[target].by_jump = true);
        for region in &body.regions {
            labels[region.ops.start].starts_region = true;
            region.handlers.iter().for_each(|handler| labels[handler.1].by_exception = true);
        }
        let mut translator = Self {
            body,
            frame: Frame::default(),
            code: Code { registers: body.registers.count, ins: body.registers.arguments, ..Code::default() },
            current: 0,
            next: 0,
            labels,
            merged: vec![None; ops.len()],
            starts: Vec::with_capacity(ops.len() + 1),
            jumps: Vec::new(),
            locals_changed: true,
            must_repeat: true,
            work: 0,
        };
        while std::mem::take(&mut translator.must_repeat) {
            let walked = translator.walk();
            walked.map_err(|fault| fault.at(body.start + body.ops.offsets[translator.current] as usize))?;
        }
        translator.patch_jumps();
        translator.add_handlers();
        Ok((translator.code, translator.starts))
    }

    fn walk(&mut self) -> Result<()> {
        let body = self.body;
        self.code.insns.clear();
        self.code.offsets.clear();
        self.starts.clear();
        self.jumps.clear();
        (self.current, self.next) = (0, 0);
        self.prologue()?;
        let mut is_live = true;
        let mut regions = body.regions.iter();
        let mut handlers = &[][..];
        while let Some(op) = body.ops.list.get(self.next) {
            let (index, label) = (self.next, self.labels[self.next]);
            let is_merge = label.by_jump || label.by_exception;
            if is_merge && is_live {
                self.flow_to(index)?;
            }
            (self.current, self.next) = (index, index + 1);
            self.starts.resize(self.next, self.pc());
            self.spend(1)?;
            if label.starts_region {
                handlers = regions.next().map_or(&[], |region| &region.handlers);
            }
            if is_merge && let Some(merged) = &self.merged[index] {
                self.frame.clone_from(merged);
                is_live = true;
            }
            if !is_live {
                continue;
            }
            if std::mem::take(&mut self.locals_changed) || is_merge || label.starts_region {
                let caught =
                    [Entry { width: Width::Reference, fact: Fact::Unknown, location: Location::Register(0), home: 0 }];
                handlers.iter().try_for_each(|handler| self.merge_into(handler.1, Some(&caught)))?;
            }
            if self.only_catches(index) {
                self.frame.stack.clear();
                // The handler's first instruction has yet to run, and may be the store that takes the exception.
                self.next = index;
                let dst = self.result(Width::Reference, Fact::Unknown)?;
                self.emit(Insn::MoveException { dst });
                if self.next > index {
                    continue;
                }
                self.next = index + 1;
            }
            self.translate(op)?;
            is_live = op.falls_through();
        }
        self.starts.resize(body.ops.list.len() + 1, self.pc());
        if is_live { Err(Fault::new("the code runs off its end")) } else { Ok(()) }
    }

    fn prologue(&mut self) -> Result<()> {
        let Body { class, proto, flags, registers, .. } = self.body;
        self.spend(registers.locals.into())?;
        self.frame = Frame { locals: vec![Fact::Unknown; registers.locals.into()], stack: Vec::new() };
        let receiver = (!flags.contains(AccessFlags::STATIC)).then_some(class);
        let first_argument = registers.count - registers.arguments;
        let mut slot = 0;
        for ty in receiver.into_iter().chain(proto.params.iter()) {
            let width = ty.storage().map_or(Width::Single, |storage| storage.width());
            self.frame.locals[usize::from(slot)] = Fact::of_type(ty);
            if registers.in_place == 0 {
                self.emit(Insn::Move { width, dst: registers.local(slot, width)?, src: first_argument + slot });
            }
            slot += slots(width);
        }
        if let Some(lock) = registers.lock {
            self.emit(match receiver {
                Some(_) => Insn::Move { width: Width::Reference, dst: lock, src: first_argument },
                None => Insn::ConstClass { dst: lock, class: class.clone() },
            });
            self.emit(Insn::MonitorEnter { object: lock });
        }
        Ok(())
    }

    /// Whether nothing but an exception leads to the instruction, so that `move-exception` can stand there.
    fn only_catches(&self, index: usize) -> bool {
        let Label { by_jump, by_exception, .. } = self.labels[index];
        by_exception && !by_jump && index > 0 && !self.body.ops.list[index - 1].falls_through()
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.work += steps;
        Ok(TRANSLATION_WORK.check(self.work)?)
    }

    /// Merges the locals and `stack`, or else the current stack, into the frame at `target`.
    fn merge_into(&mut self, target: usize, stack: Option<&[Entry]>) -> Result<()> {
        self.spend(1 + self.frame.locals.len() + 8 * self.frame.stack.len())?;
        if stack.is_some() && self.body.registers.stack == 0 {
            return Err(Fault::new("the stack has no room for an exception"));
        }
        let (locals, stack) = (&self.frame.locals, stack.unwrap_or(&self.frame.stack));
        let changed = match &mut self.merged[target] {
            Some(merged) => merged.absorb(locals, stack)?,
            unreached => {
                *unreached = Some(Box::new(Frame { locals: locals.clone(), stack: stack.to_vec() }));
                true
            }
        };
        self.must_repeat |= changed && target < self.starts.len();
        Ok(())
    }

    /// Prepares for control to reach `target`.
    fn flow_to(&mut self, target: usize) -> Result<()> {
        self.settle_where(|_| true)?;
        self.merge_into(target, None)
    }

    /// Emits an instruction whose targets are JVM instructions.
    pub(super) fn jump(&mut self, insn: Insn) -> Result<()> {
        insn.targets().try_for_each(|target| self.flow_to(target as usize))?;
        self.jumps.push(self.pc());
        self.emit(insn);
        Ok(())
    }

    /// Ends a block by going to `target`, with no instruction if that comes next.
    pub(super) fn go_to(&mut self, target: usize) -> Result<()> {
        if target == self.next { self.flow_to(target) } else { self.jump(Insn::Goto { target: target as Pc }) }
    }

    fn settle_where(&mut self, must_settle: impl Fn(&Entry) -> bool) -> Result<()> {
        for position in 0..self.frame.stack.len() {
            let entry = &mut self.frame.stack[position];
            if must_settle(entry)
                && let Some(copy) = entry.settle()
            {
                self.emit(copy);
            }
        }
        self.spend(self.frame.stack.len())
    }

    pub(super) fn pc(&self) -> Pc {
        self.code.insns.len() as Pc
    }

    pub(super) fn emit(&mut self, insn: Insn) {
        self.code.insns.push(insn);
        self.code.offsets.push(self.body.ops.offsets[self.current]);
    }

    /// The `count` instructions that start `skip` after the next. `None` if one is a jump target or starts a region.
    pub(super) fn upcoming(&self, skip: usize, count: usize) -> Option<&'m [Op]> {
        let range = self.next + skip..self.next + skip + count;
        let is_plain = |index: usize| {
            let Label { by_jump, by_exception, starts_region } = self.labels[index];
            index == self.current || !(by_jump || by_exception || starts_region)
        };
        self.body.ops.list.get(range.clone()).filter(|_| range.into_iter().all(is_plain))
    }

    /// Pushes a value, and gives its home.
    pub(super) fn push(&mut self, width: Width, fact: Fact, location: Option<Location>) -> Result<Reg> {
        let home = self.frame.depth();
        if self.body.registers.stack - home < slots(width) {
            return Err(Fault::new("the stack grows beyond its declared size"));
        }
        self.frame.stack.push(Entry { width, fact, location: location.unwrap_or(Location::Register(home)), home });
        Ok(home)
    }

    /// A register that holds a popped value.
    pub(super) fn register(&mut self, entry: Entry) -> Reg {
        match entry.location {
            Location::Register(register) => register,
            Location::Constant(_) => self.copy(entry, entry.home),
        }
    }

    pub(super) fn copy(&mut self, entry: Entry, dst: Reg) -> Reg {
        if let Some(copy) = entry.copy_to(dst) {
            self.emit(copy);
        }
        dst
    }

    pub(super) fn pop(&mut self, width: Width) -> Result<Reg> {
        self.frame.pop(width).map(|entry| self.register(entry))
    }

    /// Gives the register of the local in `slot`, which is about to be written. Stack entries that still refer to its
    /// old value are first copied to their homes.
    pub(super) fn overwrite(&mut self, slot: u16, width: Width, fact: Fact) -> Result<Reg> {
        let register = self.body.registers.local(slot, width)?;
        self.settle_where(|entry| entry.overlaps(register, width))?;
        self.frame.locals[usize::from(slot)..][..slots(width).into()].fill(fact);
        self.locals_changed = true;
        Ok(register)
    }

    /// Where the instruction about to be emitted puts its result: the local that is stored next, or the stack.
    pub(super) fn result(&mut self, width: Width, fact: Fact) -> Result<Reg> {
        if let Some(&[Op::Store(stored, slot)]) = self.upcoming(0, 1)
            && stored == width
        {
            self.next += 1;
            return self.overwrite(slot, width, fact);
        }
        self.push(width, fact, None)
    }

    fn patch_jumps(&mut self) {
        for &pc in &self.jumps {
            self.code.insns[pc as usize].retarget(|op| self.starts[op as usize]);
        }
    }

    fn add_handlers(&mut self) {
        let unlock = self.body.registers.lock.map(|object| {
            let target = self.pc();
            self.emit(Insn::MoveException { dst: 0 });
            self.emit(Insn::MonitorExit { object });
            self.emit(Insn::Throw { exception: 0 });
            Handler { class: None, target }
        });
        let mut entrances = self.starts.clone();
        for (index, entrance) in entrances.iter_mut().enumerate().take(self.labels.len()) {
            if self.labels[index].by_exception && self.merged[index].is_some() && !self.only_catches(index) {
                let target = std::mem::replace(entrance, self.pc());
                self.emit(Insn::MoveException { dst: 0 });
                self.emit(Insn::Goto { target });
            }
        }
        for region in &self.body.regions {
            let (start, end) = (self.starts[region.ops.start], self.starts[region.ops.end]);
            let own =
                region.handlers.iter().map(|(class, op)| Handler { class: class.clone(), target: entrances[*op] });
            let mut handlers: Vec<_> = own.collect();
            if handlers.last().is_none_or(|last| last.class.is_some()) {
                handlers.extend(unlock.clone());
            }
            if !handlers.is_empty() && self.code.insns[start as usize..end as usize].iter().any(Insn::can_throw) {
                self.code.tries.push(TryRange { start, end, handlers });
            }
        }
    }
}
