//! The IR as text, free of addresses.

use std::fmt::{self, Write};

use crate::analysis::Cfg;
use crate::contract::host::{ClassId, Constant, Dispatch};
use crate::ir::{Block, FrameState, Graph, Kind, Location, Math, Nullness, OnThrow, Op, Transfer, Ty, Value};
use crate::text::one_line;

/// `LessOrEqual` as `less-or-equal`.
fn dashed(name: impl fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{name:?}").chars() {
        if letter.is_ascii_uppercase() && !text.is_empty() {
            text.push('-');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

impl Graph<'_> {
    fn class_text(&self, class: ClassId) -> String {
        self.host.class(class).name.to_string()
    }

    pub fn type_text(&self, ty: Ty) -> String {
        if ty.kind != Kind::Ref {
            return dashed(ty.kind);
        }
        let class = ty.class.map_or("ref".into(), |class| self.class_text(class));
        let exact = if ty.is_exact { "exact " } else { "" };
        match ty.nullness {
            Nullness::Always => "null".into(),
            Nullness::Never => format!("{exact}{class}!"),
            Nullness::Maybe => format!("{exact}{class}"),
        }
    }

    /// A value as an operand: its name, or the constant that it is.
    pub fn value_text(&self, value: Value) -> String {
        match self[value].op {
            Op::Const(Constant::Int(number)) => number.to_string(),
            Op::Const(Constant::Long(number)) => format!("{number}L"),
            Op::Const(Constant::Float(bits)) => format!("{:?}f", f32::from_bits(bits)),
            Op::Const(Constant::Double(bits)) => format!("{:?}", f64::from_bits(bits)),
            Op::Const(Constant::Null) => "null".into(),
            Op::Const(Constant::Object(object)) => format!("constant({})", self.class_text(self.host.class_of(object))),
            Op::Virtual(index) => format!("#{index}"),
            _ => value.to_string(),
        }
    }

    fn list_text(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.value_text(value)).collect::<Vec<_>>().join(", ")
    }

    pub fn location_text(&self, location: Location) -> String {
        match location {
            Location::Static(field) => format!("static {}", self[field].info.reference),
            Location::Field(field) => format!("field {}", self[field].info.reference),
            Location::Element(storage) => format!("element {}", dashed(storage)),
        }
    }

    fn op_text(&self, op: Op) -> String {
        let volatile = |is_volatile| if is_volatile { " volatile" } else { "" };
        match op {
            Op::Arith(arith) => dashed(arith),
            Op::Math(Math::Convert(_)) => "convert".into(),
            Op::Math(Math::Reinterpret(_)) => "reinterpret".into(),
            Op::Math(Math::Truncate(storage)) => format!("truncate {}", dashed(storage)),
            Op::Math(math) => dashed(math),
            Op::Foreign(_) => "foreign-math".into(),
            Op::Compare(kind) => format!("compare {}", dashed(kind)),
            Op::Test(relation) => dashed(relation),
            Op::InstanceOf(class) => format!("instance-of {}", self.class_text(class)),
            Op::CanCast(class) => format!("can-cast {}", self.class_text(class)),
            Op::HasClass(class) => format!("has-class {}", self.class_text(class)),
            Op::Guard { expect, reason } => format!("guard{} {}", if expect { "" } else { "-not" }, reason.name()),
            Op::Load(location) => format!("load {}", self.location_text(location)),
            Op::Store(location) => format!("store {}", self.location_text(location)),
            Op::RawLoad { storage, is_volatile } => format!("raw-load {}{}", dashed(storage), volatile(is_volatile)),
            Op::RawStore { storage, is_volatile } => format!("raw-store {}{}", dashed(storage), volatile(is_volatile)),
            Op::CompareExchange(storage) => format!("compare-exchange {}", dashed(storage)),
            Op::Exchange(storage) => format!("exchange {}", dashed(storage)),
            Op::FetchAdd(storage) => format!("fetch-add {}", dashed(storage)),
            Op::FillElements(storage) => format!("fill-elements {}", dashed(storage)),
            Op::CopyElements(storage) => format!("copy-elements {}", dashed(storage)),
            Op::FrameSlot(index, _) => format!("frame-slot r{index}"),
            Op::New(class) => format!("new {}", self.class_text(class)),
            Op::NewArray(class) => format!("new-array {}", self.class_text(class)),
            Op::InitClass(class) => format!("init-class {}", self.class_text(class)),
            Op::Unresolved(_) => "unresolved".into(),
            Op::Fail(check) => format!("fail {}", dashed(check)),
            Op::Call(callee) => {
                let dispatch = match callee.dispatch {
                    Dispatch::Direct => "direct",
                    Dispatch::Virtual(_) => "virtual",
                    Dispatch::Interface(_) => "interface",
                };
                format!("call {dispatch} {}", self.host.method(callee.method).reference)
            }
            Op::Removed
            | Op::Const(_)
            | Op::Virtual(_)
            | Op::Phi
            | Op::Select
            | Op::CanStore
            | Op::SameClass
            | Op::Mirror
            | Op::Length
            | Op::CurrentThread
            | Op::Narrow
            | Op::Checkpoint
            | Op::Poll
            | Op::StackCheck
            | Op::NewArrayLike
            | Op::Publish
            | Op::Fence
            | Op::KeepAlive
            | Op::Lock
            | Op::Unlock
            | Op::Catch => dashed(op),
        }
    }

    /// An instruction without its frame state.
    pub fn inst_text(&self, value: Value) -> String {
        let inst = &self[value];
        let mut text = match inst.ty.kind {
            Kind::Void => self.op_text(inst.op),
            _ => format!("{value}: {} = {}", self.type_text(inst.ty), self.op_text(inst.op)),
        };
        if !inst.args.is_empty() {
            let _ = write!(text, " {}", self.list_text(&inst.args));
        }
        text + if inst.on_throw == OnThrow::Deopt { " or deopt" } else { "" }
    }

    pub fn state_text(&self, state: &FrameState) -> String {
        let mut parts = Vec::new();
        let mut held = state.registers.iter();
        for frame in state.frame.chain() {
            let live = held.by_ref().take(frame.live);
            let registers: String = live.map(|(reg, value)| format!(" r{reg}={}", self.value_text(value))).collect();
            parts.push(format!("{}@{}{registers}", self.host.method(frame.method).reference.name, frame.pc));
        }
        parts.extend(state.throwing.map(|exception| format!("throwing {}", self.value_text(exception))));
        for (index, object) in state.objects.iter().enumerate() {
            let mut text =
                format!("#{index}={}({})", self.class_text(object.shape.class), self.list_text(&object.cells));
            if object.locks > 0 {
                let _ = write!(text, " locked {}", object.locks);
            }
            if let Some([is_virtual, real]) = object.unless_real {
                let _ = write!(text, " if {} else {}", self.value_text(is_virtual), self.value_text(real));
            }
            for &(are_same, twin) in &object.twins {
                let _ = write!(text, " is #{twin} if {}", self.value_text(are_same));
            }
            parts.push(text);
        }
        for store in &state.pending {
            let (location, operands) = (self.location_text(store.location), self.list_text(&store.operands));
            parts.push(format!("pending {location} {operands} if {}", self.value_text(store.is_due)));
        }
        format!("{{{}}}", parts.join(" | "))
    }

    /// A block's name and parameters.
    pub fn header_text(&self, block: Block) -> String {
        let params: Vec<_> =
            self[block].params.iter().map(|&param| format!("{param}: {}", self.type_text(self[param].ty))).collect();
        if params.is_empty() { format!("{block}:") } else { format!("{block}({}):", params.join(", ")) }
    }

    pub fn end_text(&self, block: Block) -> String {
        let end = &self[block].end;
        let args = self.list_text(&end.args);
        match &end.transfer {
            Transfer::Jump if args.is_empty() => format!("jump {}", end.targets[0]),
            Transfer::Jump => format!("jump {}({args})", end.targets[0]),
            Transfer::Branch { .. } => format!("if {args} then {} else {}", end.targets[0], end.targets[1]),
            Transfer::Switch(cases) => {
                let cases: String =
                    cases.iter().map(|&(key, index)| format!("{key}: {}, ", end.targets[index as usize])).collect();
                format!("switch {args} [{cases}default: {}]", end.targets[0])
            }
            Transfer::Try => format!("try {} catch {}", end.targets[0], end.targets[1]),
            plain @ (Transfer::Return | Transfer::Throw | Transfer::Unreachable) => {
                format!("{} {args}", dashed(plain)).trim_end().into()
            }
        }
    }
}

impl fmt::Display for Graph<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for block in Cfg::without_dominators(self).order {
            writeln!(f, "{}", one_line(self.header_text(block)))?;
            for &value in &self[block].insts {
                let state = self[value].state.as_ref().map(|state| format!(" {}", self.state_text(state)));
                writeln!(f, "  {}", one_line(self.inst_text(value) + &state.unwrap_or_default()))?;
            }
            writeln!(f, "  {}", one_line(self.end_text(block)))?;
        }
        Ok(())
    }
}
