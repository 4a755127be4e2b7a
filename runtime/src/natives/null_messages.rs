//! The message of a `NullPointerException` that a failed check has thrown, in HotSpot's words unless the platform has
//! its own:
//!
//! ```text
//! Cannot read field "price" because "this.items[i]" is null
//! ```
//!
//! The exception records only its instruction, so all of this runs only when the message is asked for. It reads the
//! method as its input spells it, and follows the null register back to the instruction that wrote it.

use std::cell::Cell;

use dexlift_compiler::bytecode::{Code, Insn, InvokeKind, MethodRef, Operand, Pc, Reg, Storage, Type};
use dexlift_compiler::host::MethodId;

use crate::classes::{Classes, Method};
use crate::exec::{Native, Result, Thread, natives};
use crate::memory::Ref;

pub(super) const NATIVES: &[Native] = natives! {
    "java/lang/NullPointerException.explain(II)Ljava/lang/String;" => explain,
};

/// How many fields and elements of a chain such as `a.b[0].c` are shown, as on HotSpot.
const MAX_LINKS: u32 = 5;

/// How many registers one message may trace. It bounds indexes within indexes.
const MAX_SEARCHES: u32 = 256;

fn explain(t: &mut Thread, method: i32, pc: i32) -> Result<Ref> {
    message(t.classes, t.classes.method(MethodId(method as u32)), pc as Pc)
        .map_or(Ok(Ref::NULL), |text| t.new_string(&text))
}

fn message(classes: &Classes, method: &Method, verified_pc: Pc) -> Option<String> {
    let verified = classes.code(method).ok()?;
    let code = classes.class(method.holder).def.as_ref()?.methods[method.index].code.as_ref()?.load().ok()?;
    let offset = verified.offsets.get(verified_pc as usize)?;
    let at_offset = (0..).zip(&code.insns).zip(&code.offsets).filter(|&(_, other)| other == offset);
    let (pc, (action, register)) = at_offset.into_iter().find_map(|((pc, insn), _)| Some((pc, action(insn)?)))?;
    if let Some(text) = classes.sources.platform.null_message(classes, method, &code.insns[pc as usize]) {
        return Some(text);
    }
    // In DEX only the verifier knows whether `aget` loads an int or a float.
    let action = match &verified.insns[verified_pc as usize] {
        access @ (Insn::ArrayGet { .. } | Insn::ArrayPut { .. }) => self::action(access)?.0,
        _ => action,
    };
    Some(match Tracer::new(method, &code).expression(register, pc, MAX_LINKS) {
        Some(Expression::Call(call)) => format!("{action} because the return value of \"{call}\" is null"),
        Some(Expression::Other(value)) => format!("{action} because \"{value}\" is null"),
        None => action,
    })
}

/// What the instruction cannot do with null, and the register that must not hold it.
fn action(insn: &Insn) -> Option<(String, Reg)> {
    let invoke = |method| format!("Cannot invoke \"{}\"", method_name(method));
    Some(match *insn {
        Insn::FieldGet { object, ref field, .. } => (format!("Cannot read field \"{}\"", field.name), object?),
        Insn::FieldPut { object, ref field, .. } => (format!("Cannot assign field \"{}\"", field.name), object?),
        Insn::ArrayGet { storage, array, .. } => (format!("Cannot load from {} array", element_name(storage)), array),
        Insn::ArrayPut { storage, array, .. } => (format!("Cannot store to {} array", element_name(storage)), array),
        Insn::FillArrayData { array, .. } => ("Cannot store to array".to_owned(), array),
        Insn::ArrayLength { array, .. } => ("Cannot read the array length".to_owned(), array),
        Insn::Throw { exception } => ("Cannot throw exception".to_owned(), exception),
        Insn::MonitorEnter { object } => ("Cannot enter synchronized block".to_owned(), object),
        Insn::MonitorExit { object } => ("Cannot exit synchronized block".to_owned(), object),
        Insn::Invoke { kind, ref method, ref args } if kind != InvokeKind::Static => (invoke(method), *args.first()?),
        _ => return None,
    })
}

fn element_name(storage: Storage) -> &'static str {
    match storage {
        Storage::Boolean | Storage::Byte => "byte/boolean",
        Storage::Char => "char",
        Storage::Short => "short",
        Storage::Int => "int",
        Storage::Long => "long",
        Storage::Float => "float",
        Storage::Double => "double",
        Storage::Reference => "object",
    }
}

fn class_name(class: &Type) -> String {
    match class.descriptor() {
        "Ljava/lang/Object;" => "Object".to_owned(),
        "Ljava/lang/String;" => "String".to_owned(),
        array if class.is_array() => array.replace('/', "."),
        _ => class.java_name(),
    }
}

fn method_name(method: &MethodRef) -> String {
    // Among parameters HotSpot shortens every name that starts like one of the two, `StringBuilder` too.
    let shortened = |name: String| match name.strip_prefix("java.lang.") {
        Some(short) if short.starts_with("Object") || short.starts_with("String") => short.to_owned(),
        _ => name,
    };
    let params: Vec<_> = method.proto.params.iter().map(Type::java_name).map(shortened).collect();
    format!("{}.{}({})", class_name(&method.class), method.name, params.join(", "))
}

/// Source text for the value of a register.
enum Expression {
    Call(String),
    Other(String),
}

/// Where the value of a register comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Definition {
    Argument,
    At(Pc),
}

/// Searches one method backwards.
struct Tracer<'a> {
    method: &'a Method,
    code: &'a Code,
    /// For each instruction, those that fall through or jump to it.
    predecessors: Vec<Vec<Pc>>,
    /// For each handler, the try ranges that lead to it.
    guarded: Vec<Vec<usize>>,
    searches: Cell<u32>,
}

impl<'a> Tracer<'a> {
    fn new(method: &'a Method, code: &'a Code) -> Self {
        let mut predecessors = vec![Vec::new(); code.insns.len() + 1];
        for (pc, insn) in (0..).zip(&code.insns) {
            let successors = insn.targets().chain(insn.falls_through().then_some(pc + 1));
            successors.for_each(|next| predecessors[next as usize].push(pc));
        }
        let mut guarded = vec![Vec::new(); code.insns.len()];
        for (index, range) in code.tries.iter().enumerate() {
            range.handlers.iter().for_each(|handler| guarded[handler.target as usize].push(index));
        }
        Self { method, code, predecessors, guarded, searches: Cell::new(0) }
    }

    /// The value that the instruction at `user` finds in `register`, with at most `links` fields and elements.
    fn expression(&self, mut register: Reg, user: Pc, links: u32) -> Option<Expression> {
        let is_index = self.is_index(register, user);
        let mut pc = user;
        loop {
            self.searches.set(self.searches.get() + 1);
            if links == 0 || self.searches.get() > MAX_SEARCHES {
                return None;
            }
            if let Some(name) = self.declared_name(register, pc).or_else(|| self.jvm_local(register, user)) {
                return Some(Expression::Other(name));
            }
            let text = match self.definition(register, pc) {
                Some(Definition::At(writer)) => match self.code.insns[writer as usize] {
                    Insn::Move { src, .. } => {
                        (register, pc) = (src, writer);
                        continue;
                    }
                    Insn::MoveResult { .. } => return self.call(writer.checked_sub(1)?).map(Expression::Call),
                    // HotSpot shows only the constants that fit in an instruction.
                    Insn::Const { bits, .. } if is_index => i16::try_from(bits).ok()?.to_string(),
                    Insn::Const { .. } => "null".to_owned(),
                    _ => self.load(writer, links)?,
                },
                Some(Definition::Argument) => {
                    self.parameter(register.checked_sub(self.code.registers - self.code.ins)?)?
                }
                // In DEX any register may stand for a variable. In a class file this one is the operand stack's.
                None if self.code.jvm_locals.is_none() => format!("<local{register}>"),
                None => return None,
            };
            return Some(Expression::Other(text));
        }
    }

    fn text(&self, register: Reg, user: Pc, links: u32) -> Option<String> {
        self.expression(register, user, links).map(|(Expression::Call(text) | Expression::Other(text))| text)
    }

    fn is_index(&self, register: Reg, user: Pc) -> bool {
        matches!(self.code.insns[user as usize], Insn::ArrayGet { index, array, .. } if register == index && index != array)
    }

    /// The field or the element that the instruction at `pc` reads.
    fn load(&self, pc: Pc, links: u32) -> Option<String> {
        Some(match self.code.insns[pc as usize] {
            Insn::FieldGet { object: None, ref field, .. } => format!("{}.{}", class_name(&field.class), field.name),
            Insn::FieldGet { object: Some(object), ref field, .. } => match self.text(object, pc, links - 1) {
                Some(holder) => format!("{holder}.{}", field.name),
                None => field.name.to_string(),
            },
            Insn::ArrayGet { storage: Storage::Int | Storage::Reference, array, index, .. } => {
                let (array, index) = (self.text(array, pc, links - 1), self.text(index, pc, links));
                format!("{}[{}]", array.as_deref().unwrap_or("<array>"), index.as_deref().unwrap_or("..."))
            }
            _ => return None,
        })
    }

    fn call(&self, pc: Pc) -> Option<String> {
        match &self.code.insns[pc as usize] {
            Insn::Invoke { method, .. } => Some(method_name(method)),
            Insn::InvokePolymorphic { method, proto, .. } => {
                Some(method_name(&MethodRef { proto: (**proto).clone(), ..(**method).clone() }))
            }
            _ => None,
        }
    }

    /// The name that debug information gives to the register at `pc`.
    fn declared_name(&self, register: Reg, pc: Pc) -> Option<String> {
        let mut locals = self.code.locals.iter().filter(|local| local.register == register);
        locals.find(|local| (local.start..local.end).contains(&pc)).map(|local| local.name.to_string())
    }

    /// The stand-in for the name of a class file's local variable, if the register holds one.
    fn jvm_local(&self, register: Reg, user: Pc) -> Option<String> {
        let slot = self.code.jvm_locals.as_ref()?.iter().position(|&local| local == register)? as u16;
        // HotSpot keeps track of the first 64 slots.
        let parameter = self.parameter(slot).filter(|_| slot < 64 && !self.is_reassigned(register, user));
        Some(parameter.unwrap_or_else(|| format!("<local{slot}>")))
    }

    /// The stand-in for the name of the argument in the `slot`th argument register.
    fn parameter(&self, slot: u16) -> Option<String> {
        let mut end = usize::from(!self.method.is_static());
        if usize::from(slot) < end {
            return Some("this".to_owned());
        }
        let position = self.method.proto.params.iter().position(|param| {
            end += param.register_count();
            usize::from(slot) < end
        })?;
        Some(format!("<parameter{}>", position + 1))
    }

    /// Whether a store to the register can precede `user`. Like HotSpot, this looks neither around a loop nor out of
    /// a handler, and takes `i++` for no store.
    fn is_reassigned(&self, register: Reg, user: Pc) -> bool {
        let mut leads_to_user = vec![false; user as usize + 1];
        leads_to_user[user as usize] = true;
        (0..=user).rev().any(|pc| {
            if !leads_to_user[pc as usize] {
                return false;
            }
            let earlier = self.predecessors[pc as usize].iter().filter(|&&earlier| earlier < pc);
            earlier.for_each(|&earlier| leads_to_user[earlier as usize] = true);
            let insn = &self.code.insns[pc as usize];
            let is_step = matches!(*insn, Insn::Binary { left, right: Operand::Literal(_), .. } if left == register);
            pc != user && !is_step && insn.written_registers().contains(&register.into())
        })
    }

    /// What gives the register its value at `user`, if that is the same on every path.
    fn definition(&self, register: Reg, user: Pc) -> Option<Definition> {
        let (mut visited, mut visited_ranges) =
            (vec![false; self.code.insns.len()], vec![false; self.code.tries.len()]);
        let (mut pending, mut found) = (vec![user], Vec::new());
        while let Some(pc) = pending.pop() {
            if std::mem::replace(&mut visited[pc as usize], true) {
                continue;
            }
            found.extend((pc == 0).then_some(Definition::Argument));
            for &earlier in &self.predecessors[pc as usize] {
                if self.code.insns[earlier as usize].written_registers().contains(&register.into()) {
                    found.push(Definition::At(earlier));
                } else {
                    pending.push(earlier);
                }
            }
            // An instruction that throws has written nothing.
            for &index in &self.guarded[pc as usize] {
                if !std::mem::replace(&mut visited_ranges[index], true) {
                    let range = &self.code.tries[index];
                    pending.extend((range.start..range.end).filter(|&pc| self.code.insns[pc as usize].can_throw()));
                }
            }
        }
        found.first().copied().filter(|first| found.iter().all(|other| other == first))
    }
}
