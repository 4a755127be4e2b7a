//! Turns a method body that is addressed in code units, as DEX and smali have it, into [`Code`].

use std::collections::BTreeMap;
use std::sync::Arc;

use super::fault::{Fault, Result, bail};
use crate::limits;
use crate::model::{ArrayData, Code, LineEntry, LocalVariable, Name, Pc, Proto, Reg, SwitchTable, TryRange, Type};
use crate::opcodes::{Argument, Meaning, Opcode, Operands};

/// A method body in which every position, that of a fault included, is an offset in code units.
#[derive(Default)]
pub(crate) struct Body {
    pub registers: u16,
    pub ins: u16,
    pub insns: Vec<RawInsn>,
    pub payloads: BTreeMap<u32, Payload>,
    /// In ascending order and disjoint.
    pub tries: Vec<TryRange>,
    /// In ascending order.
    pub debug: Vec<(u32, DebugEvent)>,
    pub parameter_names: Vec<Option<Name>>,
}

pub(crate) struct RawInsn {
    pub offset: u32,
    pub opcode: &'static Opcode,
    pub operands: Operands,
}

/// Data among the instructions.
pub(crate) enum Payload {
    /// The keys and targets of a packed or a sparse switch. Targets are `relative` to the switch in DEX, not in smali.
    Switch {
        meaning: Meaning,
        relative: bool,
        cases: Vec<(i32, i64)>,
    },
    Array(Arc<ArrayData>),
}

pub(crate) enum DebugEvent {
    Line(u32),
    /// A variable takes over the register. One that lacks a name or a type is not recorded.
    Start(Reg, Option<(Name, Type)>),
    End(Reg),
    Restart(Reg),
}

/// The types of a method's arguments. Debug information gives only their names.
pub(crate) struct Signature<'a> {
    pub receiver: Option<&'a Type>,
    pub proto: &'a Proto,
}

impl Body {
    pub fn into_code(self, signature: &Signature<'_>) -> Result<Code> {
        let offsets = Offsets(self.insns.iter().map(|insn| insn.offset).collect());
        let (lines, locals) = self.debug_tables(signature, &offsets);
        let mut insns = Vec::with_capacity(self.insns.len());
        let (mut case_count, mut site_arguments) = (0, 0);
        for RawInsn { offset, opcode, mut operands } in self.insns {
            if let Argument::Address(address) = operands.argument {
                operands.argument = offsets.resolve(offset, opcode, address, &self.payloads)?;
            }
            match &operands.argument {
                Argument::Switch(table) => case_count += table.cases.len(),
                Argument::CallSite(site) => site_arguments += site.argument_size(),
                _ => {}
            }
            let within_limits =
                limits::METHOD_TABLES.check(case_count).and(limits::SITE_ARGUMENTS.check(site_arguments));
            within_limits.map_err(|limit| Fault::new(offset as usize, limit))?;
            let insn = operands.into_insn(opcode.meaning);
            insns.push(insn.ok_or_else(|| Fault::new(offset as usize, "the literal is out of range"))?);
        }
        let mut tries = self.tries;
        for range in &mut tries {
            for handler in &mut range.handlers {
                handler.target = offsets.exact(range.start, handler.target.into(), "a handler")?;
            }
            (range.start, range.end) = (offsets.next(range.start), offsets.next(range.end));
        }
        tries.retain(|range| range.start < range.end && !range.handlers.is_empty());
        let (registers, ins, offsets) = (self.registers, self.ins, offsets.0);
        let code = Code { registers, ins, insns, offsets, tries, lines, locals, ..Code::default() };
        check_data_is_not_run(&code, &self.payloads)?;
        Ok(code)
    }

    fn debug_tables(&self, signature: &Signature<'_>, offsets: &Offsets) -> (Vec<LineEntry>, Vec<LocalVariable>) {
        let mut lines: Vec<LineEntry> = Vec::new();
        let mut scopes = Scopes::default();
        if self.debug.is_empty() && self.parameter_names.iter().all(Option::is_none) {
            return (lines, scopes.closed);
        }
        let mut register = self.registers.saturating_sub(self.ins);
        if let Some(receiver) = signature.receiver {
            scopes.start(register, 0, Some(("this".into(), receiver.clone())));
            register = register.saturating_add(1);
        }
        for (ty, name) in signature.proto.params.iter().zip(&self.parameter_names) {
            scopes.start(register, 0, name.clone().map(|name| (name, ty.clone())));
            register = register.saturating_add(ty.register_count() as Reg);
        }
        let end = offsets.0.len() as Pc;
        for (offset, event) in &self.debug {
            let pc = offsets.next(*offset);
            match *event {
                DebugEvent::Line(line) => {
                    lines.pop_if(|last| last.pc == pc);
                    lines.extend((pc < end).then_some(LineEntry { pc, line }));
                }
                DebugEvent::Start(register, ref variable) => scopes.start(register, pc, variable.clone()),
                DebugEvent::End(register) => scopes.end(register, pc),
                DebugEvent::Restart(register) => scopes.restart(register, pc),
            }
        }
        let mut locals = scopes.finish(end);
        locals.retain(|local| usize::from(local.register) + local.ty.register_count() <= usize::from(self.registers));
        (lines, locals)
    }
}

/// The offset of each instruction.
struct Offsets(Vec<u32>);

impl Offsets {
    /// The first instruction at or after `offset`.
    fn next(&self, offset: u32) -> Pc {
        self.0.partition_point(|&start| start < offset) as Pc
    }

    fn exact(&self, from: u32, offset: i64, what: &str) -> Result<Pc> {
        match u32::try_from(offset).map(|offset| self.0.binary_search(&offset)) {
            Ok(Ok(pc)) => Ok(pc as Pc),
            _ => bail!(from as usize, "the target of {what} is not an instruction"),
        }
    }

    fn resolve(&self, from: u32, opcode: &Opcode, address: i64, payloads: &BTreeMap<u32, Payload>) -> Result<Argument> {
        let payload = u32::try_from(address).ok().and_then(|address| payloads.get(&address));
        if let Meaning::Goto | Meaning::If(_) = opcode.meaning {
            return Ok(Argument::Target(self.exact(from, address, opcode.name)?));
        }
        match payload {
            Some(Payload::Array(data)) if opcode.meaning == Meaning::FillArrayData => Ok(Argument::Array(data.clone())),
            Some(Payload::Switch { meaning, relative, cases }) if opcode.meaning == *meaning => {
                if !cases.is_sorted_by(|a, b| a.0 < b.0) {
                    bail!(from as usize, "the keys of {} do not ascend", opcode.name);
                }
                let base = if *relative { i64::from(from) } else { 0 };
                let cases = cases.iter().map(|&(key, target)| Ok((key, self.exact(from, base + target, "a case")?)));
                Ok(Argument::Switch(Arc::new(SwitchTable { cases: cases.collect::<Result<_>>()? })))
            }
            Some(_) | None => bail!(from as usize, "{} does not point at a table of its kind", opcode.name),
        }
    }
}

/// Builds the scopes of local variables from debug events. `latest` has the most recent variable of each register,
/// which `Restart` reopens, and the start of its scope if that has not ended.
#[derive(Default)]
struct Scopes {
    latest: BTreeMap<Reg, (Name, Type, Option<Pc>)>,
    closed: Vec<LocalVariable>,
}

impl Scopes {
    fn start(&mut self, register: Reg, pc: Pc, variable: Option<(Name, Type)>) {
        self.end(register, pc);
        match variable {
            Some((name, ty)) if ty.storage().is_some() => self.latest.insert(register, (name, ty, Some(pc))),
            _ => self.latest.remove(&register),
        };
    }

    fn restart(&mut self, register: Reg, pc: Pc) {
        if let Some((_, _, start)) = self.latest.get_mut(&register) {
            start.get_or_insert(pc);
        }
    }

    fn end(&mut self, register: Reg, end: Pc) {
        if let Some((name, ty, open)) = self.latest.get_mut(&register)
            && let Some(start) = open.take().filter(|&start| start < end)
        {
            self.closed.push(LocalVariable { register, start, end, name: name.clone(), ty: ty.clone() });
        }
    }

    fn finish(mut self, end: Pc) -> Vec<LocalVariable> {
        for register in Vec::from_iter(self.latest.keys().copied()) {
            self.end(register, end);
        }
        self.closed.sort_by_key(|local| (local.start, local.register));
        self.closed
    }
}

/// Fails if control can fall into a payload. The verifier cannot check that, since [`Code`] leaves payloads out: the
/// instructions before and after one look like neighbours.
fn check_data_is_not_run(code: &Code, payloads: &BTreeMap<u32, Payload>) -> Result<()> {
    let (Some(&last), Some((&first_payload, _))) = (code.offsets.last(), payloads.first_key_value()) else {
        return Ok(());
    };
    if first_payload > last {
        return Ok(());
    }
    if first_payload == 0 {
        bail!(0, "the method starts with a table");
    }
    let handlers = code.tries.iter().flat_map(|range| &range.handlers);
    let mut pending: Vec<Pc> = handlers.map(|handler| handler.target).chain([0]).collect();
    let mut seen = vec![false; code.insns.len()];
    while let Some(pc) = pending.pop() {
        let index = pc as usize;
        if std::mem::replace(&mut seen[index], true) {
            continue;
        }
        pending.extend(code.insns[index].targets());
        if let Some(&next) = code.offsets.get(index + 1).filter(|_| code.insns[index].falls_through()) {
            if payloads.range(code.offsets[index]..next).next().is_some() {
                bail!(code.offsets[index] as usize, "execution runs into a table");
            }
            pending.push(pc + 1);
        }
    }
    Ok(())
}
