//! The messages of the exceptions that the VM throws. Programs print them, and some parse them.

use dexlift_compiler::abi::FailedCheck;
use dexlift_compiler::bytecode::{Insn, InvokeKind, MethodRef, Type};

use super::Platform;
use crate::classes::{Cause, Class, Classes, Known, LinkError, Method, Origin};

/// One of the two arrays of `System.arraycopy`, which may be null or no array at all.
#[derive(Clone, Copy)]
pub(crate) struct CopyEnd<'a> {
    pub class: Option<&'a Class>,
    pub length: u32,
    pub start: i32,
}

impl Platform {
    /// What ART says of a class that a device lacks too.
    pub(crate) fn link_message(self, error: &LinkError) -> Option<String> {
        let Cause::Missing(name) = &error.cause else { return None };
        self.is_android().then(|| format!("Failed resolution of: {name}"))
    }

    /// What ART says when an instruction of `method` meets null. HotSpot's text needs a search of the whole method.
    pub(crate) fn null_message(self, classes: &Classes, method: &Method, insn: &Insn) -> Option<String> {
        let access = |verb: &str, field, is_write| {
            let holder = classes.class(classes.resolver(method).field(field, false, is_write).ok()?.holder);
            let field = format!("{} {}.{}", field.ty.java_name(), holder.java_name(), field.name);
            let user = signature(&method.reference());
            Some(format!("Attempt to {verb} field '{field}' on a null object reference in method '{user}'"))
        };
        let call = |kind, callee| {
            format!("Attempt to invoke {kind} method '{}' on a null object reference", signature(callee))
        };
        Some(match insn {
            _ if !self.is_android() => return None,
            Insn::FieldGet { field, .. } => access("read from", field, false)?,
            Insn::FieldPut { field, .. } => access("write to", field, true)?,
            Insn::ArrayGet { .. } => "Attempt to read from null array".to_owned(),
            Insn::ArrayPut { .. } | Insn::FillArrayData { .. } => "Attempt to write to null array".to_owned(),
            Insn::ArrayLength { .. } => "Attempt to get length of null array".to_owned(),
            Insn::Throw { .. } => "throw with null exception".to_owned(),
            Insn::MonitorEnter { .. } | Insn::MonitorExit { .. } => {
                "Attempt to do a synchronize operation on a null object".to_owned()
            }
            Insn::Invoke { kind: InvokeKind::Virtual, method, .. } => call("virtual", method),
            Insn::Invoke { kind: InvokeKind::Interface, method, .. } => call("interface", method),
            Insn::Invoke { kind: InvokeKind::Direct, method, .. } => call("direct", method),
            Insn::Invoke { kind: InvokeKind::Super, method, .. } => call("super", method),
            _ => return None,
        })
    }

    /// Why ART refuses to copy between arrays. Unlike HotSpot, it checks the bounds before the types of the elements.
    pub(crate) fn copy_fault(self, from: CopyEnd, to: CopyEnd, count: i32) -> Option<(Known, String)> {
        let (source, destination) = match (from.class, to.class) {
            _ if !self.is_android() => return None,
            (None, _) => return Some((Known::NullPointerException, "src == null".to_owned())),
            (_, None) => return Some((Known::NullPointerException, "dst == null".to_owned())),
            (Some(source), Some(destination)) => (source, destination),
        };
        let roles = [("source", source), ("destination", destination)];
        if let Some((role, class)) = roles.into_iter().find(|(_, class)| class.element().is_none()) {
            return Some((Known::ArrayStoreException, format!("{role} of type {} is not an array", class.java_name())));
        }
        let fits = |end: CopyEnd| end.start >= 0 && count >= 0 && end.start as u32 + count as u32 <= end.length;
        if !fits(from) || !fits(to) {
            let source = format!("src.length={} srcPos={}", from.length, from.start);
            let message = format!("{source} dst.length={} dstPos={} length={count}", to.length, to.start);
            return Some((Known::ArrayIndexOutOfBoundsException, message));
        }
        (source.element() != destination.element()).then(|| {
            let types = format!("src={}, dst={}", source.name.java_name(), destination.name.java_name());
            (Known::ArrayStoreException, format!("Incompatible types: {types}"))
        })
    }

    /// What ART says when the element at `index` does not fit the array that it is copied to.
    pub(crate) fn copied_element_message(self, index: u32, value: &Class, array: &Class) -> Option<String> {
        let (value, array) = (value.name.java_name(), array.name.java_name());
        self.is_android()
            .then(|| format!("source[{index}] of type {value} cannot be stored in destination array of type {array}"))
    }

    /// The message for a failed check with numbers as its operands.
    pub(crate) fn check_message(self, check: FailedCheck, a: i32, b: i32) -> String {
        match (check, self) {
            (FailedCheck::Bounds, Self::Android) => format!("length={b}; index={a}"),
            (FailedCheck::Bounds, Self::Java) => format!("Index {a} out of bounds for length {b}"),
            (FailedCheck::DivisionByZero, Self::Android) => "divide by zero".to_owned(),
            (FailedCheck::DivisionByZero, Self::Java) => "/ by zero".to_owned(),
            _ => a.to_string(),
        }
    }

    pub(crate) fn store_message(self, value: &Class, array: &Class) -> String {
        match self {
            Self::Android => {
                format!("{} cannot be stored in an array of type {}", value.name.java_name(), array.name.java_name())
            }
            Self::Java => value.java_name(),
        }
    }

    pub(crate) fn cast_message(self, from: &Class, to: &Class) -> String {
        if self.is_android() {
            return format!("{} cannot be cast to {}", from.name.java_name(), to.name.java_name());
        }
        let home = |class: &Class| match class.origin {
            Origin::App if class.loader.is_guest() => format!("unnamed module of loader #{}", class.loader.0),
            Origin::App => "unnamed module of loader 'app'".to_owned(),
            Origin::Core | Origin::Jdk => "module java.base of loader 'bootstrap'".to_owned(),
        };
        let (a, b, a_home, b_home) = (from.java_name(), to.java_name(), home(from), home(to));
        let homes = match a_home == b_home {
            true => format!("{a} and {b} are in {a_home}"),
            false => format!("{a} is in {a_home}; {b} is in {b_home}"),
        };
        format!("class {a} cannot be cast to class {b} ({homes})")
    }
}

/// A method as ART shows it: `char java.lang.String.charAt(int)`.
fn signature(method: &MethodRef) -> String {
    let params: Vec<_> = method.proto.params.iter().map(Type::java_name).collect();
    format!("{} {}.{}({})", method.proto.result.java_name(), method.class.java_name(), method.name, params.join(", "))
}
