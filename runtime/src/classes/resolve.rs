//! From the names in an instruction to classes, fields and methods. Interpreter and compiler both ask here.

use std::fmt::Display;

use dexlift_compiler::bytecode::{AccessFlags, FieldRef, HandleTarget, Insn, InvokeKind, MethodRef, Proto, Type};
use dexlift_compiler::host::Dispatch;

use super::{Class, Field, Kind, LinkError, Method, Origin};
use crate::vm::Runtime;

/// A resolved call.
#[derive(Clone, Copy)]
pub(crate) struct Call<'vm> {
    pub method: &'vm Method,
    pub dispatch: Dispatch,
}

impl Runtime {
    /// A field that a class declares or inherits. Without a type, the name alone decides.
    pub fn find_field<'vm>(&'vm self, class: &'vm Class, name: &str, ty: Option<&Type>) -> Option<&'vm Field> {
        let declared = |class: &'vm Class| ty.map_or_else(|| class.field(name), |ty| class.declared_field(name, ty));
        self.ancestry(class).find_map(|class| {
            declared(class).or_else(|| {
                // Of the interfaces that it names, the first wins; and each wins over those that it extends.
                class.interfaces.iter().map(|&id| self.class(id)).find_map(|interface| {
                    let extended = interface.all_interfaces.iter().rev().map(|&id| self.class(id));
                    [interface].into_iter().chain(extended).find_map(declared)
                })
            })
        })
    }

    /// A method that a class declares or inherits.
    pub fn find_method<'vm>(&'vm self, class: &'vm Class, name: &str, proto: &Proto) -> Option<&'vm Method> {
        if name.starts_with('<') {
            return class.method(name, proto);
        }
        let is_inherited = |method: &&Method| {
            !class.is_interface() || method.holder == class.id || method.flags.contains(AccessFlags::PUBLIC)
        };
        self.ancestry(class).filter_map(|class| class.method(name, proto)).find(is_inherited).or_else(|| {
            let candidates = self.most_specific(class, name, proto);
            let default = candidates.iter().find(|method| !method.flags.contains(AccessFlags::ABSTRACT));
            default.or(candidates.first()).copied()
        })
    }

    /// The class that `const-class` in `from` names. It may lack a supertype.
    pub fn resolve_literal(&self, from: &Method, name: &Type) -> Result<&Class, LinkError> {
        self.accessible_class(from, name).map_err(|error| error.used_by(from))
    }

    /// The class of objects that an instruction of `from` makes or tests for.
    pub fn resolve_class(&self, from: &Method, name: &Type) -> Result<&Class, LinkError> {
        self.accessible_class(from, name).and_then(Class::require_whole).map_err(|error| error.used_by(from))
    }

    /// The class that `new-instance` in `from` names.
    pub fn resolve_new(&self, from: &Method, name: &Type) -> Result<&Class, LinkError> {
        self.resolve_class(from, name)?.require_instantiable()
    }

    fn accessible_class(&self, from: &Method, name: &Type) -> Result<&Class, LinkError> {
        let class = self.load(name)?;
        if self.can_access_class(self.class(from.holder), class) {
            return Ok(class);
        }
        let reason = if self.innermost(class).is_internal() { "internal to the library" } else { "not public" };
        Err(LinkError::inaccessible(format_args!("{} is {reason}", class.java_name())))
    }

    pub fn resolve_field(
        &self,
        from: &Method,
        reference: &FieldRef,
        is_static: bool,
        is_write: bool,
    ) -> Result<&Field, LinkError> {
        let resolve = || {
            let class = self.accessible_class(from, &reference.class)?;
            let field = self.find_field(class, &reference.name, Some(&reference.ty));
            let field = present(class, field, is_static, || LinkError::new("java/lang/NoSuchFieldError", reference))?;
            if field.is_static() != is_static {
                return Err(wrong_staticness(reference, is_static));
            }
            self.check_access(from, self.class(field.holder), field.flags, reference)?;
            if is_write && field.flags.contains(AccessFlags::FINAL) && field.holder != from.holder {
                return Err(LinkError::inaccessible(format_args!("{reference} is final")));
            }
            Ok(field)
        };
        resolve().map_err(|error| error.used_by(from))
    }

    pub fn resolve_call(&self, from: &Method, kind: InvokeKind, reference: &MethodRef) -> Result<Call<'_>, LinkError> {
        let resolve = || {
            let class = self.accessible_class(from, &reference.class)?;
            match kind {
                InvokeKind::Virtual if class.is_interface() => Err(wrong_kind(class, "a class")),
                InvokeKind::Interface if !class.is_interface() => Err(wrong_kind(class, "an interface")),
                _ => Ok(()),
            }?;
            let is_static = kind == InvokeKind::Static;
            let method = match reference.is_constructor() {
                true => self.find_constructor(class, reference),
                false => self.find_method(class, &reference.name, &reference.proto),
            };
            let is_about_handles = class.name.descriptor().starts_with("Ljava/lang/invoke/");
            let hint = if is_about_handles { " (dexlift does not support method handles)" } else { "" };
            let missing = || LinkError::new("java/lang/NoSuchMethodError", format_args!("{reference}{hint}"));
            let method = present(class, method, is_static, missing)?;
            if method.is_static() != is_static {
                return Err(wrong_staticness(reference, is_static));
            }
            if class.kind != Kind::Array || &*method.name != "clone" {
                self.check_access(from, self.class(method.holder), method.flags, reference)?;
            }
            Ok(match kind {
                InvokeKind::Static | InvokeKind::Direct => Call { method, dispatch: Dispatch::Direct },
                InvokeKind::Super => {
                    Call { method: self.select_super(from, class, method)?, dispatch: Dispatch::Direct }
                }
                InvokeKind::Virtual | InvokeKind::Interface => Call { method, dispatch: self.dispatch_of(method) },
            })
        };
        resolve().map_err(|error: LinkError| error.used_by(from))
    }

    /// As on ART, a program's class may leave a constructor to its superclass. None of the library's is passed over.
    fn find_constructor<'vm>(&'vm self, class: &'vm Class, reference: &MethodRef) -> Option<&'vm Method> {
        let mut ancestry = self.ancestry(class).map(|class| (class, class.method(&reference.name, &reference.proto)));
        ancestry.find(|(class, found)| found.is_some() || class.origin != Origin::App)?.1
    }

    fn dispatch_of(&self, method: &Method) -> Dispatch {
        let holder = self.class(method.holder);
        match method.slots.first() {
            Some(&slot) if holder.is_interface() => Dispatch::Interface(slot),
            Some(&slot) if !(method.flags | holder.flags).contains(AccessFlags::FINAL) => Dispatch::Virtual(slot),
            _ => Dispatch::Direct,
        }
    }

    /// What `invoke-super` of `method`, named through `class`, runs.
    fn select_super<'vm>(
        &'vm self,
        from: &Method,
        class: &Class,
        method: &'vm Method,
    ) -> Result<&'vm Method, LinkError> {
        let caller = self.class(from.holder).require_whole()?;
        if !self.is_subtype(caller, class) {
            return Err(wrong_kind(class, "a supertype of the caller"));
        }
        if class.is_interface() {
            let is_inherited = method.holder != class.id && self.class(method.holder).is_interface();
            return if is_inherited { self.default_method(class, method) } else { Ok(method) };
        }
        // A method may be named through the caller's own class, so the search starts again above that.
        let parent = caller.superclass.map(|id| self.class(id));
        let inherited = parent.and_then(|parent| match self.is_subtype_id(parent.id, method.holder) {
            true => Some((parent, method)),
            false => Some((parent, self.find_method(parent, &method.name, &method.proto)?)),
        });
        match inherited {
            Some((parent, found)) if found.is_virtual() => {
                self.check_access(from, self.class(found.holder), found.flags, found)?;
                self.select(parent, found)
            }
            _ => Err(LinkError::new("java/lang/NoSuchMethodError", format_args!("{method} in a superclass"))),
        }
    }

    fn check_access(
        &self,
        from: &Method,
        holder: &Class,
        flags: AccessFlags,
        member: &dyn Display,
    ) -> Result<(), LinkError> {
        if self.can_access_member(self.class(from.holder), holder, flags) {
            return Ok(());
        }
        let level = match flags {
            _ if flags.contains(AccessFlags::PRIVATE) => "private",
            _ if flags.contains(AccessFlags::PROTECTED) => "protected",
            _ => "package-private",
        };
        Err(LinkError::inaccessible(format_args!("{member} is {level}")))
    }

    /// The error that an instruction of `from` throws whenever it needs what it names.
    pub fn link_error(&self, from: &Method, insn: &Insn) -> Option<LinkError> {
        let unsupported = |what: &dyn Display| {
            Some(
                LinkError::new("java/lang/BootstrapMethodError", format_args!("{what} is not supported")).used_by(from),
            )
        };
        match insn {
            Insn::ConstClass { class, .. } => self.resolve_literal(from, class).err(),
            Insn::NewInstance { class, .. } => self.resolve_new(from, class).err(),
            Insn::CheckCast { class, .. }
            | Insn::InstanceOf { class, .. }
            | Insn::NewArray { class, .. }
            | Insn::FilledNewArray { class, .. } => self.resolve_class(from, class).err(),
            Insn::FieldGet { object, field, .. } => self.resolve_field(from, field, object.is_none(), false).err(),
            Insn::FieldPut { object, field, .. } => self.resolve_field(from, field, object.is_none(), true).err(),
            Insn::Invoke { kind, method, .. } => self.resolve_call(from, *kind, method).err(),
            Insn::InvokePolymorphic { method, .. } => unsupported(&format_args!("invoke-polymorphic of {method}")),
            Insn::InvokeCustom { site, .. } => match &site.bootstrap.target {
                HandleTarget::Method(bootstrap) => {
                    unsupported(&format_args!("invoke-custom linked by {}->{}", bootstrap.class, bootstrap.name))
                }
                HandleTarget::Field(_) => unsupported(&"invoke-custom linked by a field"),
            },
            Insn::ConstMethodHandle { .. } => unsupported(&"const-method-handle"),
            Insn::ConstMethodType { .. } => unsupported(&"const-method-type"),
            _ => None,
        }
    }
}

/// The member that a search from `class` found. Where a supertype is missing, that is to blame for a miss, and
/// nothing that needs an instance resolves: the verifier lets any object stand for such a class.
fn present<T>(
    class: &Class,
    found: Option<T>,
    is_static: bool,
    missing: impl Fn() -> LinkError,
) -> Result<T, LinkError> {
    if !is_static || found.is_none() {
        class.require_whole()?;
    }
    found.ok_or_else(missing)
}

fn wrong_staticness(member: &dyn Display, expected_static: bool) -> LinkError {
    LinkError::incompatible(format_args!("{member} is {}static", if expected_static { "not " } else { "" }))
}

fn wrong_kind(class: &Class, expected: &str) -> LinkError {
    LinkError::incompatible(format_args!("{} is not {expected}", class.java_name()))
}
