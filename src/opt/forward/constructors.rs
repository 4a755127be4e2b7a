//! Summaries of constructors that have no loops or handlers, and keep their object to themselves.
//!
//! Nothing else can reach an object whose constructor has not let go of it. So the fields hold what the constructor
//! last stored, whatever else it does. Calls of `this(...)` and `super(...)` are followed.
//!
//! ```text
//! Range(int end) { this(0, end); }
//! Range(int start, int end) { if (end < start) throw ..; this.start = start; this.end = end; }
//!
//! r = new Range(n); use(r.start, r.end)    becomes    r = new Range(n); use(0, n)
//! ```

use std::collections::BTreeMap;

use super::knowledge::Cell;
use crate::analysis::alias::Address;
use crate::bytecode::{Insn, InvokeKind, MethodRef, Pc, Reg};
use crate::contract::Position;
use crate::contract::host::{Constant, FieldInfo, Host, MethodId, ObjectId};
use crate::ir::{Graph, Kind, Location, Op, Value};

/// How many instructions a summary looks at, in all the constructors that it follows.
const MOST_INSTRUCTIONS: usize = 256;
/// A constructor with more registers has no summary.
const MOST_REGISTERS: Reg = 512;

/// What a register of a constructor holds.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    This,
    /// The object on some paths, and something else on others.
    MaybeThis,
    /// An argument of the outermost call.
    Argument(Value),
    Bits(i64),
    Object(ObjectId),
    Unknown,
}

impl Source {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            _ if self.may_be_this() || other.may_be_this() => Self::MaybeThis,
            _ => Self::Unknown,
        }
    }

    fn may_be_this(self) -> bool {
        matches!(self, Self::This | Self::MaybeThis)
    }
}

/// What the fields of the object hold, by offset. An absent one is unknown.
type Fields = BTreeMap<u32, Source>;

fn join_fields(a: &Fields, b: &Fields) -> Fields {
    let source = |fields: &Fields, offset| fields.get(&offset).copied().unwrap_or(Source::Unknown);
    a.keys().chain(b.keys()).map(|&offset| (offset, source(a, offset).join(source(b, offset)))).collect()
}

/// What holds before one instruction.
#[derive(Clone)]
struct State {
    registers: Vec<Source>,
    fields: Fields,
}

impl State {
    fn join(&self, other: &Self) -> Self {
        let registers = self.registers.iter().zip(&other.registers).map(|(a, &b)| a.join(b)).collect();
        Self { registers, fields: join_fields(&self.fields, &other.fields) }
    }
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
    if !graph.host.method(callee.method).reference.is_constructor() {
        return None;
    }
    let args: Vec<_> = [Source::This].into_iter().chain(args.iter().copied().map(Source::Argument)).collect();
    let (host, is_unseen) = (graph.host, is_first_attempt(graph, call, object));
    let mut walk = Walk { host, written: BTreeMap::new(), is_unseen, clobbers: false, budget: MOST_INSTRUCTIONS };
    let fields = walk.follow(callee.method, &args, Fields::new())?;
    let mut summary = Summary { clobbers: walk.clobbers, ..Summary::default() };
    for (offset, field) in walk.written {
        let Some(location) = graph.known_field(&field).map(Location::Field) else { continue };
        let source = fields.get(&offset).copied().unwrap_or(Source::Unknown);
        let value = value_of(graph, source, graph.storage(location).into(), object);
        summary.written.push(Address::new(graph, location, &[object]));
        summary.known.extend(value.map(|value| Cell::accessed(graph, location, &[object], value)));
    }
    Some(summary)
}

/// A handler may call a constructor again after one has thrown, which may have published the object.
fn is_first_attempt(graph: &Graph, call: Value, object: Value) -> bool {
    let caller = |position: &Position| position.caller.map(|caller| graph.positions[caller as usize]);
    let mut frames = std::iter::successors(Some(graph.position(graph[call].pos)), caller);
    graph.def(object).op.is_allocation()
        && frames.all(|frame| graph.host.code(frame.method).is_some_and(|code| code.tries.is_empty()))
}

fn value_of(graph: &mut Graph, source: Source, kind: Kind, object: Value) -> Option<Value> {
    let constant = match (source, kind) {
        (Source::This, _) => return Some(object),
        (Source::Argument(value), _) => return Some(value),
        (Source::MaybeThis | Source::Unknown, _) => return None,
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
    /// The fields of the object that any path writes, by offset.
    written: BTreeMap<u32, FieldInfo>,
    /// No other code has got hold of the object before this call.
    is_unseen: bool,
    clobbers: bool,
    budget: usize,
}

impl Walk<'_> {
    /// What the fields hold when a constructor returns. `None` if it loops, never returns, or lets go of its object.
    fn follow(&mut self, method: MethodId, args: &[Source], fields: Fields) -> Option<Fields> {
        let code = self.host.code(method).filter(|code| code.tries.is_empty() && code.registers <= MOST_REGISTERS)?;
        self.budget = self.budget.checked_sub(code.insns.len())?;
        let mut registers = vec![Source::Unknown; code.registers.into()];
        for (start, &arg) in argument_starts(&self.host.method(method).reference).zip(args) {
            registers[usize::from(code.registers - code.ins) + start] = arg;
        }
        // All branches go forward, so the first pending instruction has heard from all its predecessors.
        let mut pending = BTreeMap::<Pc, _>::from([(0, State { registers, fields })]);
        let mut at_return = None;
        while let Some((pc, mut state)) = pending.pop_first() {
            let insn = &code.insns[pc as usize];
            let result = self.step(method, insn, &mut state)?;
            state.registers[insn.written_registers()].fill(Source::Unknown);
            if let Some(dst) = insn.destination() {
                state.registers[usize::from(dst)] = result;
            }
            if *insn == Insn::ReturnVoid {
                at_return = Some(join_fields(at_return.as_ref().unwrap_or(&state.fields), &state.fields));
            }
            for target in insn.targets() {
                self.budget = self.budget.checked_sub(1).filter(|_| target > pc)?;
                pending.insert(target, pending.get(&target).unwrap_or(&state).join(&state));
            }
            if insn.falls_through() {
                pending.entry(pc + 1).and_modify(|other| *other = other.join(&state)).or_insert(state);
            }
        }
        at_return
    }

    /// What an instruction puts in its destination.
    fn step(&mut self, method: MethodId, insn: &Insn, state: &mut State) -> Option<Source> {
        let State { registers, fields } = state;
        let (host, read) = (self.host, |reg: Reg| registers[usize::from(reg)]);
        let plain_field = |field, is_static, is_write| {
            host.resolve_field(method, field, is_static, is_write).filter(|field| !field.is_volatile)
        };
        match *insn {
            Insn::Move { src, .. } => return Some(read(src)),
            Insn::Const { bits, .. } => return Some(Source::Bits(bits.into())),
            Insn::ConstWide { bits, .. } => return Some(Source::Bits(bits)),
            Insn::ConstString { ref text, .. } => return host.string(text).map(Source::Object),
            Insn::Nop
            | Insn::Unary { .. }
            | Insn::Binary { .. }
            | Insn::Compare { .. }
            | Insn::If { .. }
            | Insn::Switch { .. }
            | Insn::Goto { .. }
            | Insn::ArrayLength { .. }
            | Insn::ArrayGet { .. }
            | Insn::ReturnVoid => {}
            Insn::FieldGet { storage, object: Some(object), ref field, .. } if read(object) == Source::This => {
                let held = fields.get(&plain_field(field, false, false)?.offset);
                // A narrow field may hold less than was stored.
                return Some(held.copied().filter(|_| storage.size() >= 4).unwrap_or(Source::Unknown));
            }
            Insn::FieldGet { object, ref field, .. }
                if !object.is_some_and(|object| read(object).may_be_this())
                    && plain_field(field, object.is_none(), false)
                        .is_some_and(|field| object.is_some() || host.is_initialized(field.holder)) => {}
            Insn::FieldPut { src, object: Some(object), ref field, .. } if read(object) == Source::This => {
                let field = plain_field(field, false, true)?;
                fields.insert(field.offset, read(src));
                self.written.insert(field.offset, field);
            }
            Insn::Invoke { kind: InvokeKind::Direct, method: ref callee, ref args }
                if callee.is_constructor() && read(args[0]) == Source::This =>
            {
                let args: Vec<_> = argument_starts(callee).map(|start| read(args[start])).collect();
                let callee = host.resolve_call(method, InvokeKind::Direct, callee)?.method;
                *fields = self.follow(callee, &args, std::mem::take(fields))?;
            }
            _ => {
                let mut lets_go = false;
                insn.for_each_source(|reg| lets_go |= read(reg).may_be_this());
                if lets_go {
                    return None;
                }
                self.clobbers = true;
                if !self.is_unseen {
                    *fields = join_fields(fields, &Fields::new());
                }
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
