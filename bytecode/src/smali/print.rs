//! Prints classes and instructions as smali.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::spelling;
use crate::model::{AccessFlags, Annotation, Class, Code, FieldRef, Insn, Method, MethodRef, Pc, Type, Visibility};
use crate::opcodes::{Argument, Meaning, Opcode, Operands, Registers};
use crate::reading::nesting;

/// The class as smali that reads back as the same class. Code that cannot be loaded is replaced by a comment.
pub fn print_class(class: &Class) -> String {
    let mut out = Printer::default();
    out.line(0, format!(".class {}{}", spelling::modifiers(class.flags, false), spelling::ty(&class.name)));
    out.lines(0, class.superclass.iter().map(|ty| format!(".super {}", spelling::ty(ty))));
    out.lines(0, class.source_file.iter().map(|file| format!(".source {}", spelling::text(file))));
    out.lines(0, class.interfaces.iter().map(|ty| format!(".implements {}", spelling::ty(ty))));
    out.annotations(0, &nesting::annotations(&class.nesting));
    out.annotations(0, &class.annotations);
    for field in &class.fields {
        let (modifiers, name) = (spelling::modifiers(field.flags, false), spelling::name(&field.name));
        let initial = field.initial.as_ref().map(|value| format!(" = {}", spelling::value(value)));
        out.line(0, format!("\n.field {modifiers}{name}:{}{}", spelling::ty(&field.ty), initial.unwrap_or_default()));
        if !field.annotations.is_empty() {
            out.annotations(1, &field.annotations);
            out.line(0, ".end field");
        }
    }
    class.methods.iter().for_each(|method| out.method(method));
    out.text
}

/// One instruction on one line. A target is shown as `:L` and its [`Pc`], and a switch lists its cases.
pub fn print_insn(insn: &Insn) -> String {
    let (meaning, operands) = Operands::of(insn);
    let argument = match &operands.argument {
        Argument::Switch(table) => {
            let cases = table.cases.iter().map(|(key, target)| format!("{key} -> :L{target}"));
            Some(format!("{{{}}}", spelling::join(cases, ", ")))
        }
        Argument::Array(data) => Some(format!("{{{} bytes}}", data.bytes.len())),
        other => argument(other, 0),
    };
    instruction(Opcode::choose(meaning, &operands), &operands, argument)
}

/// The class or the member that an instruction names.
#[derive(Clone, Debug)]
pub enum Named {
    /// As in `new-instance`.
    Class(Type),
    /// As in `iget`.
    Field(Arc<FieldRef>),
    /// As in `invoke-static`.
    Method(Arc<MethodRef>),
}

/// As [`print_insn`], but a name that ends the instruction is left for the caller to spell.
pub fn print_insn_before_name(insn: &Insn) -> (String, Option<Named>) {
    let (meaning, operands) = Operands::of(insn);
    let named = match &operands.argument {
        Argument::Type(class) => Named::Class(class.clone()),
        Argument::Field(field) => Named::Field(field.clone()),
        Argument::Method(method) => Named::Method(method.clone()),
        _ => return (print_insn(insn), None),
    };
    (instruction(Opcode::choose(meaning, &operands), &operands, None) + ", ", Some(named))
}

/// `serial` tells this instruction's payload or call site from the others in its class.
fn argument(argument: &Argument, serial: usize) -> Option<String> {
    Some(match argument {
        Argument::None | Argument::Address(_) => return None,
        Argument::Literal(value) => spelling::integer(*value),
        Argument::Target(target) => format!(":L{target}"),
        Argument::Switch(_) | Argument::Array(_) => format!(":table{serial}"),
        Argument::String(units) => spelling::string(units),
        Argument::Type(ty) => spelling::ty(ty),
        Argument::Field(field) => spelling::field(field),
        Argument::Method(method) => spelling::method(method),
        Argument::MethodAndProto(method, proto) => format!("{}, {}", spelling::method(method), spelling::proto(proto)),
        Argument::Proto(proto) => spelling::proto(proto),
        Argument::MethodHandle(handle) => spelling::method_handle(handle),
        Argument::CallSite(site) => spelling::call_site(site, serial),
    })
}

fn instruction(opcode: &Opcode, operands: &Operands, argument: Option<String>) -> String {
    let names = operands.registers.iter().map(|register| format!("v{register}"));
    let mut parts = match (opcode.format.registers(), &operands.registers[..]) {
        (Registers::Fixed(_), _) => names.collect(),
        (Registers::Range, [first, .., last]) => vec![format!("{{v{first} .. v{last}}}")],
        _ => vec![format!("{{{}}}", spelling::join(names, ", "))],
    };
    parts.extend(argument);
    format!("{} {}", opcode.name, parts.join(", ")).trim_end().to_owned()
}

#[derive(Default)]
struct Printer {
    text: String,
    /// How many instructions the methods printed so far have.
    serial: usize,
}

impl Printer {
    fn line(&mut self, depth: usize, text: impl AsRef<str>) {
        self.text.extend([&"    ".repeat(depth), text.as_ref(), "\n"]);
    }

    fn lines(&mut self, depth: usize, lines: impl IntoIterator<Item = String>) {
        lines.into_iter().for_each(|text| self.line(depth, text));
    }

    fn annotations(&mut self, depth: usize, annotations: &[Annotation]) {
        for annotation in annotations {
            let visibility = Visibility::ALL[annotation.visibility as usize].1;
            self.line(depth, format!(".annotation {visibility} {}", spelling::ty(&annotation.class)));
            self.lines(depth + 1, spelling::elements(annotation));
            self.line(depth, ".end annotation");
        }
    }

    fn method(&mut self, method: &Method) {
        let (modifiers, name) = (spelling::modifiers(method.flags, true), spelling::name(&method.name));
        self.line(0, format!("\n.method {modifiers}{name}{}", spelling::proto(&method.proto)));
        let has_receiver = !method.flags.contains(AccessFlags::STATIC);
        let code = method.code.as_ref().map(|source| source.load());
        if let Some(Ok(code)) = &code {
            self.line(1, format!(".registers {}", code.registers));
        }
        self.annotations(1, &method.annotations);
        let mut register = usize::from(has_receiver);
        for (ty, annotations) in method.proto.params.iter().zip(&method.parameter_annotations) {
            if !annotations.is_empty() {
                self.line(1, format!(".param p{register}"));
                self.annotations(2, annotations);
                self.line(1, ".end param");
            }
            register += ty.register_count();
        }
        match code {
            Some(Ok(code)) => self.code(&code, has_receiver),
            Some(Err(error)) => self.lines(1, error.to_string().lines().map(|line| format!("# {line}"))),
            None => {}
        }
        self.line(0, ".end method");
    }

    fn code(&mut self, code: &Code, has_receiver: bool) {
        let choose = |(meaning, operands)| (Opcode::choose(meaning, &operands), operands);
        let insns: Vec<(&Opcode, Operands)> = code.insns.iter().map(Operands::of).map(choose).collect();
        if insns.iter().any(|(opcode, operands)| !opcode.holds(operands)) {
            self.line(1, ".unbounded");
        }
        let mut notes = notes(code, has_receiver);
        for (pc, (opcode, operands)) in insns.iter().enumerate() {
            self.lines(1, notes.remove(&(pc as Pc)).unwrap_or_default());
            self.line(1, instruction(opcode, operands, argument(&operands.argument, self.serial + pc)));
        }
        self.lines(1, notes.into_values().flatten());
        for range in &code.tries {
            for handler in &range.handlers {
                let directive = handler.class.as_ref().map(|class| format!(".catch {}", spelling::ty(class)));
                let directive = directive.as_deref().unwrap_or(".catchall");
                self.line(1, format!("{directive} {{:L{} .. :L{}}} :L{}", range.start, range.end, handler.target));
            }
        }
        for (pc, (opcode, operands)) in insns.iter().enumerate() {
            self.payload(self.serial + pc, opcode, &operands.argument);
        }
        self.serial += insns.len();
    }

    fn payload(&mut self, serial: usize, opcode: &Opcode, argument: &Argument) {
        let (kind, header, entries): (_, _, Vec<String>) = match argument {
            Argument::Switch(table) if opcode.meaning == Meaning::PackedSwitch => {
                let first = spelling::integer(table.cases.first().map_or(0, |&(key, _)| key));
                (opcode.name, first, table.cases.iter().map(|(_, target)| format!(":L{target}")).collect())
            }
            Argument::Switch(table) => {
                let cases =
                    table.cases.iter().map(|&(key, target)| format!("{} -> :L{target}", spelling::integer(key)));
                (opcode.name, String::new(), cases.collect())
            }
            Argument::Array(data) => {
                let elements = data.bytes.chunks(data.element_size.max(1).into()).map(|bytes| {
                    let sign = if bytes[bytes.len() - 1] < 0x80 { 0 } else { -1 };
                    spelling::integer(bytes.iter().rev().fold(sign, |value, &byte| value << 8 | i64::from(byte)))
                });
                ("array-data", data.element_size.to_string(), elements.collect())
            }
            _ => return,
        };
        self.line(1, format!(":table{serial}"));
        self.line(1, format!(".{kind} {header}").trim_end());
        self.lines(2, entries);
        self.line(1, format!(".end {kind}"));
    }
}

/// The labels and debug directives that stand before each instruction.
fn notes(code: &Code, has_receiver: bool) -> BTreeMap<Pc, Vec<String>> {
    let handlers = code.tries.iter().flat_map(|range| &range.handlers).map(|handler| handler.target);
    let bounds = code.tries.iter().flat_map(|range| [range.start, range.end]);
    let labelled = code.insns.iter().flat_map(Insn::targets).chain(handlers).chain(bounds);
    let mut notes: BTreeMap<Pc, Vec<String>> = labelled.map(|pc| (pc, vec![format!(":L{pc}")])).collect();
    let mut add = |pc, note| notes.entry(pc).or_default().push(note);
    let receiver = code.registers.saturating_sub(code.ins);
    // Any debug information implies a variable `this`; the list of locals decides whether there is one.
    let names_receiver = code.locals.iter().any(|local| (local.start, local.register) == (0, receiver));
    if has_receiver && !names_receiver && !(code.lines.is_empty() && code.locals.is_empty()) {
        add(0, ".end local p0".to_owned());
    }
    for local in code.locals.iter().filter(|local| (local.end as usize) < code.insns.len()) {
        add(local.end, format!(".end local v{}", local.register));
    }
    for local in &code.locals {
        let (name, ty) = (spelling::text(&local.name), spelling::ty(&local.ty));
        add(local.start, format!(".local v{}, {name}:{ty}", local.register));
    }
    code.lines.iter().for_each(|entry| add(entry.pc, format!(".line {}", entry.line)));
    notes
}
