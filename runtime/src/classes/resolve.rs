//! From the names in an instruction to classes, fields and methods. Interpreter and compiler both ask here.

use std::fmt::Display;

use dexlift_compiler::bytecode::{self, AccessFlags, FieldRef, Insn, InvokeKind, MethodRef, Proto, Type};
use dexlift_compiler::host::{ClassId, Dispatch};

use super::{Class, Classes, Field, Kind, Known, LinkError, Method, Origin, Role, is_framework};

/// A resolved call.
#[derive(Clone, Copy)]
pub(crate) struct Call<'vm> {
    pub method: &'vm Method,
    pub dispatch: Dispatch,
}

/// Resolves the names in the code of one method, with that method's loader and rights.
#[derive(Clone, Copy)]
pub(crate) struct Resolver<'vm> {
    classes: &'vm Classes,
    from: &'vm Method,
}

impl Classes {
    pub fn resolver<'vm>(&'vm self, from: &'vm Method) -> Resolver<'vm> {
        Resolver { classes: self, from }
    }

    /// Whether a class on the program's platform may have a member of this name that ours lacks.
    pub fn lacks_member(&self, class: &Class, member: &str) -> bool {
        let supertypes = self.ancestry(class).chain(class.all_interfaces.iter().map(|&id| self.class(id)));
        let asked = class.id;
        supertypes.filter(|class| class.origin == Origin::Core || is_framework(&class.name)).any(|class| {
            let Some(Ok(real)) = self.sources.jdk().and_then(|jdk| jdk.class(&class.name)) else {
                return !class.is(Known::Object);
            };
            let count = |def: &bytecode::Class| {
                let fields = def.fields.iter().map(|it| (&it.name, it.flags));
                let members = fields.chain(def.methods.iter().map(|it| (&it.name, it.flags)));
                let is_inherited = |flags: AccessFlags| member != "<init>" && !flags.contains(AccessFlags::PRIVATE);
                members.filter(|&(name, flags)| **name == *member && (class.id == asked || is_inherited(flags))).count()
            };
            class.def.as_deref().is_some_and(|ours| count(&real) > count(ours))
        })
    }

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
}

impl<'vm> Resolver<'vm> {
    /// The class that `const-class` names. It may lack a supertype.
    pub fn literal(&self, name: &Type) -> Result<&'vm Class, LinkError> {
        self.accessible_class(name).map_err(|error| error.used_by(self.from))
    }

    /// The class of objects that an instruction makes or tests for.
    pub fn class(&self, name: &Type) -> Result<&'vm Class, LinkError> {
        self.accessible_class(name).and_then(Class::require_whole).map_err(|error| error.used_by(self.from))
    }

    /// The class that `new-instance` names.
    pub fn instantiable(&self, name: &Type) -> Result<&'vm Class, LinkError> {
        self.class(name)?.require_instantiable()
    }

    /// The class that a handler catches, which verification has loaded. `None` if it catches nothing.
    pub fn caught(&self, name: &Type) -> Option<&'vm Class> {
        self.classes.identify(self.classes.class(self.from.holder).loader, name).ok()
    }

    fn accessible_class(&self, name: &Type) -> Result<&'vm Class, LinkError> {
        let class = self.classes.load_for(self.classes.class(self.from.holder), name)?;
        if self.classes.can_access_class(self.classes.class(self.from.holder), class) {
            return Ok(class);
        }
        let reason = if class.is_internal { "internal to the library" } else { "not public" };
        Err(LinkError::inaccessible(format_args!("{} is {reason}", class.java_name())))
    }

    pub fn field(&self, reference: &FieldRef, is_static: bool, is_write: bool) -> Result<&'vm Field, LinkError> {
        let resolve = || {
            let class = self.accessible_class(&reference.class)?;
            let field = self.classes.find_field(class, &reference.name, Some(&reference.ty));
            let missing = || self.missing(class, &reference.name, LinkError::new(Known::NoSuchFieldError, reference));
            let field = present(class, field, is_static, missing)?;
            if field.is_static() != is_static {
                return Err(wrong_staticness(reference, is_static));
            }
            self.check_access(self.classes.class(field.holder), field.flags, reference)?;
            self.agree_with(field.holder, [&field.ty].into_iter())?;
            if is_write && field.flags.contains(AccessFlags::FINAL) && field.holder != self.from.holder {
                return Err(LinkError::inaccessible(format_args!("{reference} is final")));
            }
            Ok(field)
        };
        resolve().map_err(|error| error.used_by(self.from))
    }

    pub fn call(&self, kind: InvokeKind, reference: &MethodRef) -> Result<Call<'vm>, LinkError> {
        let resolve = || {
            let class = self.accessible_class(&reference.class)?;
            match kind {
                InvokeKind::Virtual if class.is_interface() => Err(wrong_kind(class, "a class")),
                InvokeKind::Interface if !class.is_interface() => Err(wrong_kind(class, "an interface")),
                _ => Ok(()),
            }?;
            let is_static = kind == InvokeKind::Static;
            let method = match reference.is_constructor() {
                true => self.find_constructor(class, reference),
                false => self.find_usable_method(class, kind, reference),
            };
            let missing = || self.missing(class, &reference.name, LinkError::new(Known::NoSuchMethodError, reference));
            let method = present(class, method, is_static, missing)?;
            if method.is_static() != is_static {
                return Err(wrong_staticness(reference, is_static));
            }
            if class.kind != Kind::Array || &*method.name != "clone" {
                self.check_access(self.classes.class(method.holder), method.flags, reference)?;
            }
            self.agree_with(method.holder, method.proto.types())?;
            Ok(match kind {
                InvokeKind::Static | InvokeKind::Direct => Call { method, dispatch: Dispatch::Direct },
                InvokeKind::Super => Call { method: self.select_super(class, method)?, dispatch: Dispatch::Direct },
                InvokeKind::Virtual | InvokeKind::Interface => Call { method, dispatch: self.dispatch_of(method) },
            })
        };
        resolve().map_err(|error: LinkError| error.used_by(self.from))
    }

    fn agree_with<'a>(&self, holder: ClassId, types: impl Iterator<Item = &'a Type>) -> Result<(), LinkError> {
        self.classes.agree([self.from.holder, holder].map(|class| self.classes.class(class).loader), types)
    }

    /// Makes the error for a missing member a gap, if the platform's class would have it.
    fn missing(&self, class: &Class, member: &str, error: LinkError) -> LinkError {
        let text = format!("the member {}", error.message);
        if self.classes.lacks_member(class, member) { error.into_gap(text) } else { error }
    }

    fn find_usable_method(&self, class: &'vm Class, kind: InvokeKind, reference: &MethodRef) -> Option<&'vm Method> {
        let (classes, found) = (self.classes, self.classes.find_method(class, &reference.name, &reference.proto)?);
        let is_passed_over = kind == InvokeKind::Virtual
            && !found.is_virtual()
            && classes.sources.platform.passes_over_inaccessible_methods()
            && self.check_access(classes.class(found.holder), found.flags, found).is_err_and(|error| !error.is_open());
        let default = is_passed_over.then(|| classes.most_specific(class, &found.name, &found.proto).pop());
        default.flatten().or(Some(found))
    }

    /// As on ART, a program's class may leave a constructor to its superclass. None of the library's is passed over.
    fn find_constructor(&self, class: &'vm Class, reference: &MethodRef) -> Option<&'vm Method> {
        let mut ancestry =
            self.classes.ancestry(class).map(|class| (class, class.method(&reference.name, &reference.proto)));
        ancestry.find(|(class, found)| found.is_some() || class.origin != Origin::App)?.1
    }

    fn dispatch_of(&self, method: &Method) -> Dispatch {
        let holder = self.classes.class(method.holder);
        match method.slots.first() {
            Some(&slot) if holder.is_interface() => Dispatch::Interface(slot),
            Some(&slot) if !(method.flags | holder.flags).contains(AccessFlags::FINAL) => Dispatch::Virtual(slot),
            _ => Dispatch::Direct,
        }
    }

    /// What `invoke-super` of `method`, named through `class`, runs.
    fn select_super(&self, class: &Class, method: &'vm Method) -> Result<&'vm Method, LinkError> {
        let caller = self.classes.class(self.from.holder).require_whole()?;
        if !self.classes.is_subtype(caller, class) {
            return Err(wrong_kind(class, "a supertype of the caller"));
        }
        if class.is_interface() {
            let is_inherited = method.holder != class.id && self.classes.class(method.holder).is_interface();
            return if is_inherited { self.classes.default_method(class, method) } else { Ok(method) };
        }
        // A method may be named through the caller's own class, so the search starts again above that.
        let parent = caller.superclass.map(|id| self.classes.class(id));
        let inherited = parent.and_then(|parent| match self.classes.is_subtype_id(parent.id, method.holder) {
            true => Some((parent, method)),
            false => Some((parent, self.classes.find_method(parent, &method.name, &method.proto)?)),
        });
        match inherited {
            Some((parent, found)) if found.is_virtual() => {
                self.check_access(self.classes.class(found.holder), found.flags, found)?;
                self.classes.select(parent, found)
            }
            _ => Err(LinkError::new(Known::NoSuchMethodError, format_args!("{method} in a superclass"))),
        }
    }

    fn check_access(&self, holder: &Class, flags: AccessFlags, member: &dyn Display) -> Result<(), LinkError> {
        let from = self.classes.class(self.from.holder);
        if flags.contains(AccessFlags::PRIVATE) && from.id != holder.id && from.role != Role::Accessor {
            [from, holder].into_iter().try_for_each(|class| self.classes.load_nest_host(class))?;
        }
        if self.classes.can_access_member(from, holder, flags) {
            return Ok(());
        }
        let level = match flags {
            _ if flags.contains(AccessFlags::PRIVATE) => "private",
            _ if flags.contains(AccessFlags::PROTECTED) => "protected",
            _ => "package-private",
        };
        Err(LinkError::inaccessible(format_args!("{member} is {level}")))
    }

    /// The error that an instruction throws whenever it needs what it names.
    pub fn link_error(&self, insn: &Insn) -> Option<LinkError> {
        match insn {
            Insn::ConstClass { class, .. } => self.literal(class).err(),
            Insn::NewInstance { class, .. } => self.instantiable(class).err(),
            Insn::CheckCast { class, .. }
            | Insn::InstanceOf { class, .. }
            | Insn::NewArray { class, .. }
            | Insn::FilledNewArray { class, .. } => self.class(class).err(),
            Insn::FieldGet { object, field, .. } => self.field(field, object.is_none(), false).err(),
            Insn::FieldPut { object, field, .. } => self.field(field, object.is_none(), true).err(),
            Insn::Invoke { kind, method, .. } => self.call(*kind, method).err(),
            // Lowering has replaced all that are well formed.
            Insn::InvokePolymorphic { .. }
            | Insn::InvokeCustom { .. }
            | Insn::ConstMethodHandle { .. }
            | Insn::ConstMethodType { .. } => {
                Some(LinkError::new(Known::BootstrapMethodError, "the call site is malformed").used_by(self.from))
            }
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
    if !is_static || found.is_none() || class.missing_supertype().is_none() {
        class.require_whole()?;
    }
    found.ok_or_else(|| class.lacking.clone().unwrap_or_else(missing))
}

fn wrong_staticness(member: &dyn Display, expected_static: bool) -> LinkError {
    LinkError::incompatible(format_args!("{member} is {}static", if expected_static { "not " } else { "" }))
}

fn wrong_kind(class: &Class, expected: &str) -> LinkError {
    LinkError::incompatible(format_args!("{} is not {expected}", class.java_name()))
}
