//! Summaries of constructors that run straight through and keep their object to themselves.
//!
//! Nothing else can reach an object whose constructor has not let go of it. So the fields hold what the
//! constructor last stored, whatever else it does.

use super::knowledge::Cell;
use crate::bytecode::{Insn, InvokeKind, MethodRef, Reg};
use crate::host::{Constant, FieldInfo, Host, MethodId, ObjectId};
use crate::ir::{Graph, Kind, Location, Op, Value};
use crate::opt::alias::Address;

/// How many instructions a summary looks at, in all the constructors that it follows.
const MOST_INSTRUCTIONS: usize = 256;

/// What a register of a constructor holds.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    This,
    /// An argument of the outermost call.
    Argument(Value),
    Bits(i64),
    Object(ObjectId),
    Unknown,
}

/// What one call of a constructor does.
#[derive(Default)]
pub struct Summary {
    /// The fields that it may write.
    pub written: Vec<Address>,
    /// Those whose values are known once it has returned.
    pub known: Vec<Cell>,
    /// It may change any other mutable cell too.
    pub clobbers: bool,
}

/// `None` unless the instruction calls a constructor that has a summary.
pub fn summary(graph: &mut Graph, call: Value) -> Option<Summary> {
    let Op::Call(callee) = graph[call].op else { return None };
    let (&object, args) = graph[call].args.split_first()?;
    let args: Vec<_> = [Source::This].into_iter().chain(args.iter().copied().map(Source::Argument)).collect();
    let mut walk = Walk { host: graph.host, stores: Vec::new(), clobbers: false, budget: MOST_INSTRUCTIONS };
    walk.follow(callee.method, &args)?;
    let mut summary = Summary { clobbers: walk.clobbers, ..Summary::default() };
    for (field, source) in walk.stores {
        let Some(location) = graph.known_field(&field).map(Location::Field) else { continue };
        let address = Address::new(graph, location, &[object]);
        let value = value_of(graph, source, graph.storage(location).into(), object);
        summary.written.push(address);
        summary.known.retain(|cell| cell.address != address);
        summary.known.extend(value.map(|value| Cell::accessed(graph, location, &[object], value)));
    }
    Some(summary)
}

fn value_of(graph: &mut Graph, source: Source, kind: Kind, object: Value) -> Option<Value> {
    let constant = match (source, kind) {
        (Source::This, _) => return Some(object),
        (Source::Argument(value), _) => return Some(value),
        (Source::Unknown, _) => return None,
        (Source::Object(object), _) => Constant::Object(object),
        (Source::Bits(bits), Kind::Long) => Constant::Long(bits),
        (Source::Bits(bits), Kind::Float) => Constant::Float(bits as u32),
        (Source::Bits(bits), Kind::Double) => Constant::Double(bits as u64),
        (Source::Bits(_), Kind::Ref) => Constant::Null,
        (Source::Bits(bits), _) => Constant::Int(bits as i32),
    };
    Some(graph.constant(constant))
}

struct Walk<'h> {
    host: &'h dyn Host,
    /// The stores to the object, in order.
    stores: Vec<(FieldInfo, Source)>,
    clobbers: bool,
    budget: usize,
}

impl Walk<'_> {
    /// `None` if the method is no constructor, branches, or lets go of its object.
    fn follow(&mut self, method: MethodId, args: &[Source]) -> Option<()> {
        let reference = &self.host.method(method).reference;
        if !reference.is_constructor() || args[0] != Source::This {
            return None;
        }
        let code = self.host.code(method).filter(|code| code.tries.is_empty())?;
        self.budget = self.budget.checked_sub(code.insns.len())?;
        let mut registers = vec![Source::Unknown; code.registers.into()];
        for (start, &arg) in argument_starts(reference).zip(args) {
            registers[usize::from(code.registers - code.ins) + start] = arg;
        }
        for insn in code.insns.iter().take_while(|insn| **insn != Insn::ReturnVoid) {
            let result = self.step(method, insn, &registers)?;
            if let Some(dst) = insn.destination() {
                registers[usize::from(dst)] = result;
            }
        }
        Some(())
    }

    /// What an instruction puts in its destination.
    fn step(&mut self, method: MethodId, insn: &Insn, registers: &[Source]) -> Option<Source> {
        let (host, read) = (self.host, |reg: Reg| registers[usize::from(reg)]);
        let plain_field =
            |field, is_write| host.resolve_field(method, field, false, is_write).filter(|field| !field.is_volatile);
        match *insn {
            Insn::Move { src, .. } => return Some(read(src)),
            Insn::Const { bits, .. } => return Some(Source::Bits(bits.into())),
            Insn::ConstWide { bits, .. } => return Some(Source::Bits(bits)),
            Insn::ConstString { ref text, .. } => return host.string(text).map(Source::Object),
            Insn::Nop | Insn::Unary { .. } | Insn::Binary { .. } | Insn::Compare { .. } => {}
            // A field that holds the object itself is one more way to let go of it.
            Insn::FieldGet { object: Some(object), ref field, .. } if read(object) == Source::This => {
                let field = plain_field(field, false)?;
                let last = self.stores.iter().rfind(|(stored, _)| stored.offset == field.offset);
                if last.is_some_and(|&(_, source)| source == Source::This) {
                    return None;
                }
            }
            Insn::FieldPut { src, object: Some(object), ref field, .. } if read(object) == Source::This => {
                self.stores.push((plain_field(field, true)?, read(src)));
            }
            Insn::Invoke { kind: InvokeKind::Direct, method: ref callee, ref args }
                if read(args[0]) == Source::This =>
            {
                let args: Vec<_> = argument_starts(callee).map(|start| read(args[start])).collect();
                self.follow(host.resolve_call(method, InvokeKind::Direct, callee)?.method, &args)?;
            }
            _ => {
                let mut lets_go = false;
                insn.for_each_source(|reg| lets_go |= read(reg) == Source::This);
                if lets_go || !insn.falls_through() || insn.targets().next().is_some() {
                    return None;
                }
                self.clobbers = true;
            }
        }
        Some(Source::Unknown)
    }
}

/// Where the receiver and each parameter start among a call's registers.
fn argument_starts(method: &MethodRef) -> impl Iterator<Item = usize> + '_ {
    let sizes = [1].into_iter().chain(method.proto.params.iter().map(|param| param.register_count()));
    sizes.scan(0, |next, size| Some(std::mem::replace(next, *next + size)))
}
