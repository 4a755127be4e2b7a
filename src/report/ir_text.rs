//! The IR as text, free of addresses.

use std::fmt;

use super::phrase::{Phrase, phrase};
use crate::analysis::Cfg;
use crate::bytecode::text::one_line;
use crate::contract::host::{ClassId, Constant, Dispatch};
use crate::ir::{Block, FrameState, Graph, Kind, Location, Math, Nullness, OnThrow, Op, Transfer, Ty, Value};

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
    fn class_text(&self, class: ClassId) -> Phrase {
        phrase![&self.host.class(class).name]
    }

    pub fn type_text(&self, ty: Ty) -> Phrase {
        if ty.kind != Kind::Ref {
            return phrase![dashed(ty.kind)];
        }
        let class = ty.class.map_or(phrase!["ref"], |class| self.class_text(class));
        let exact = if ty.is_exact { "exact " } else { "" };
        match ty.nullness {
            Nullness::Always => phrase!["null"],
            Nullness::Never => phrase![exact, class, "!"],
            Nullness::Maybe => phrase![exact, class],
        }
    }

    /// A value as an operand: its name, or the constant that it is.
    pub fn value_text(&self, value: Value) -> Phrase {
        let plain = match self[value].op {
            Op::Const(Constant::Int(number)) => number.to_string(),
            Op::Const(Constant::Long(number)) => format!("{number}L"),
            Op::Const(Constant::Float(bits)) => format!("{:?}f", f32::from_bits(bits)),
            Op::Const(Constant::Double(bits)) => format!("{:?}", f64::from_bits(bits)),
            Op::Const(Constant::Null) => "null".into(),
            Op::Const(Constant::Object(object)) => {
                return phrase!["constant(", self.class_text(self.host.class_of(object)), ")"];
            }
            Op::Virtual(index) => format!("#{index}"),
            _ => return phrase![&value],
        };
        phrase![plain]
    }

    fn list_text(&self, values: &[Value]) -> Phrase {
        Phrase::join(values.iter().map(|&value| self.value_text(value)), ", ")
    }

    fn location_text(&self, location: Location) -> Phrase {
        match location {
            Location::Static(field) => phrase!["static ", &self[field].info.reference],
            Location::Field(field) => phrase!["field ", &self[field].info.reference],
            Location::Element(storage) => phrase!["element ", dashed(storage)],
        }
    }

    fn op_text(&self, op: Op) -> Phrase {
        let bare = |name: &str| Phrase::operation(name);
        let with = |name: &str, detail: String| bare(name).and(" ").and(detail);
        let with_class = |name: &str, class| bare(name).and(" ").and(self.class_text(class));
        let volatile = |is_volatile| if is_volatile { " volatile" } else { "" };
        match op {
            Op::Arith(arith) => bare(&dashed(arith)),
            Op::Math(Math::Convert(_)) => bare("convert"),
            Op::Math(Math::Reinterpret(_)) => bare("reinterpret"),
            Op::Math(Math::Truncate(storage)) => with("truncate", dashed(storage)),
            Op::Math(math) => bare(&dashed(math)),
            Op::Foreign(_) => bare("foreign-math"),
            Op::Compare(kind) => with("compare", dashed(kind)),
            Op::Test(relation) => bare(&dashed(relation)),
            Op::InstanceOf(class) => with_class("instance-of", class),
            Op::CanCast(class) => with_class("can-cast", class),
            Op::HasClass(class) => with_class("has-class", class),
            Op::Guard { expect, reason } => with(if expect { "guard" } else { "guard-not" }, reason.name().into()),
            Op::Load(location) => bare("load").and(" ").and(self.location_text(location)),
            Op::Store(location) => bare("store").and(" ").and(self.location_text(location)),
            Op::RawLoad { storage, is_volatile } => with("raw-load", dashed(storage) + volatile(is_volatile)),
            Op::RawStore { storage, is_volatile } => with("raw-store", dashed(storage) + volatile(is_volatile)),
            Op::CompareExchange(storage) => with("compare-exchange", dashed(storage)),
            Op::Exchange(storage) => with("exchange", dashed(storage)),
            Op::FetchAdd(storage) => with("fetch-add", dashed(storage)),
            Op::FillElements(storage) => with("fill-elements", dashed(storage)),
            Op::CopyElements(storage) => with("copy-elements", dashed(storage)),
            Op::Vectors(kernel) => with("vectors", format!("x{}", self.kernels[kernel].lanes())),
            Op::Reduced(index, _) => with("reduced", format!("#{index}")),
            Op::FrameSlot(index, _) => with("frame-slot", format!("r{index}")),
            Op::New(class) => with_class("new", class),
            Op::NewArray(class) => with_class("new-array", class),
            Op::InitClass(class) => with_class("init-class", class),
            Op::Unresolved(_) => bare("unresolved"),
            Op::Fail(check) => with("fail", dashed(check)),
            Op::Call(callee) => {
                let dispatch = match callee.dispatch {
                    Dispatch::Direct => " direct ",
                    Dispatch::Virtual(_) => " virtual ",
                    Dispatch::Interface(_) => " interface ",
                };
                bare("call").and(dispatch).and(&self.host.method(callee.method).reference)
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
            | Op::Catch => bare(&dashed(op)),
        }
    }

    fn with_operands(&self, operation: Phrase, operands: &[Value]) -> Phrase {
        if operands.is_empty() { operation } else { operation.and(" ").and(self.list_text(operands)) }
    }

    /// An instruction without its name, its type and its frame state.
    pub fn inst_text(&self, value: Value) -> Phrase {
        let inst = &self[value];
        let on_throw = if inst.on_throw == OnThrow::Deopt { " or deopt" } else { "" };
        self.with_operands(self.op_text(inst.op), &inst.args).and(on_throw)
    }

    /// Each frame, each virtual object and each pending store.
    pub fn state_parts(&self, state: &FrameState) -> Vec<Phrase> {
        let mut parts = Vec::new();
        let mut held = state.registers.iter();
        for frame in state.frame.chain() {
            let place = phrase![format!("{}@{}", self.host.method(frame.method).reference.name, frame.pc)];
            let live = held.by_ref().take(frame.live);
            parts
                .push(live.fold(place, |text, (reg, value)| text.and(format!(" r{reg}=")).and(self.value_text(value))));
        }
        parts.extend(state.throwing.map(|exception| phrase!["throwing ", self.value_text(exception)]));
        for (index, object) in state.objects.iter().enumerate() {
            let (class, cells) = (self.class_text(object.shape.class), self.list_text(&object.cells));
            let mut text = phrase![format!("#{index}="), class, "(", cells, ")"];
            if object.locks > 0 {
                text = text.and(format!(" locked {}", object.locks));
            }
            if let Some([is_virtual, real]) = object.lazy {
                text = phrase![text, " if ", self.value_text(is_virtual), " else ", self.value_text(real)];
            }
            parts.push(text);
        }
        for store in &state.pending {
            let (location, operands) = (self.location_text(store.location), self.list_text(&store.operands));
            parts.push(phrase!["pending ", location, " ", operands, " if ", self.value_text(store.is_due)]);
        }
        for &(object, change) in &state.holds {
            parts.push(phrase![if change > 0 { "pending lock " } else { "pending unlock " }, self.value_text(object)]);
        }
        parts
    }

    /// A block's name and parameters.
    fn header_text(&self, block: Block) -> String {
        let params: Vec<_> =
            self[block].params.iter().map(|&param| format!("{param}: {}", self.type_text(self[param].ty))).collect();
        if params.is_empty() { format!("{block}:") } else { format!("{block}({}):", params.join(", ")) }
    }

    pub fn end_text(&self, block: Block) -> Phrase {
        let end = &self[block].end;
        let (start, args, targets) = (Phrase::operation, self.list_text(&end.args), &end.targets);
        match &end.transfer {
            Transfer::Jump if end.args.is_empty() => phrase![start("jump"), " ", &targets[0]],
            Transfer::Jump => phrase![start("jump"), " ", &targets[0], "(", args, ")"],
            Transfer::Branch { .. } => phrase![start("if"), " ", args, " then ", &targets[0], " else ", &targets[1]],
            Transfer::Switch(cases) => {
                let cases = cases.iter().map(|&(key, index)| phrase![format!("{key}: "), &targets[index as usize]]);
                let cases = Phrase::join(cases.chain([phrase!["default: ", &targets[0]]]), ", ");
                phrase![start("switch"), " ", args, " [", cases, "]"]
            }
            Transfer::Try => phrase![start("try"), " ", &targets[0], " catch ", &targets[1]],
            plain @ (Transfer::Return | Transfer::Throw | Transfer::Unreachable) => {
                self.with_operands(start(&dashed(plain)), &end.args)
            }
        }
    }
}

impl fmt::Display for Graph<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for block in Cfg::without_dominators(self).order {
            writeln!(f, "{}", one_line(self.header_text(block)))?;
            for &value in &self[block].insts {
                let mut line = self.inst_text(value);
                if self.kind(value) != Kind::Void {
                    line = phrase![&value, ": ", self.type_text(self[value].ty), " = ", line];
                }
                if let Some(state) = &self[value].state {
                    line = phrase![line, " {", Phrase::join(self.state_parts(state), " | "), "}"];
                }
                writeln!(f, "  {}", one_line(line))?;
            }
            writeln!(f, "  {}", one_line(self.end_text(block)))?;
        }
        Ok(())
    }
}
