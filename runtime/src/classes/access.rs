//! Who may use what: Java's rules, and the wall between a program and the library's internals.

use dexlift_compiler::bytecode::AccessFlags;

use super::{Class, Classes, LinkError, Origin, Role};

impl Class {
    /// Such as `java/util/`.
    fn package(&self) -> &str {
        let path = self.name.descriptor().trim_start_matches('[').get(1..).unwrap_or_default();
        &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
    }

    /// A program's package is never one of the library's, whatever its name.
    pub(super) fn shares_package(&self, other: &Self) -> bool {
        self.loader == other.loader
            // The built-in part of Android's framework and the part that the user gives are one.
            && ((self.origin == Origin::App) == (other.origin == Origin::App) || super::is_framework(&self.name))
            && self.package() == other.package()
    }
}

impl Classes {
    pub fn can_access_class(&self, from: &Class, class: &Class) -> bool {
        let class = self.innermost(class);
        let is_walled_off =
            from.origin == Origin::App && class.is_internal && !self.is_exported(class.package(), from.loader);
        let is_open = class.flags.contains(AccessFlags::PUBLIC) || class.shares_package(from);
        is_open && !is_walled_off || from.role == Role::Accessor
    }

    /// Whether code in `from` may use a member of `holder` that has these modifiers.
    pub fn can_access_member(&self, from: &Class, holder: &Class, flags: AccessFlags) -> bool {
        if flags.contains(AccessFlags::PUBLIC) || from.id == holder.id || from.role == Role::Accessor {
            return true;
        }
        let from = self.acts_for(from);
        if flags.contains(AccessFlags::PRIVATE) {
            return self.nest_host(from).id == self.nest_host(self.acts_for(holder)).id;
        }
        from.shares_package(holder) || flags.contains(AccessFlags::PROTECTED) && self.is_subtype(from, holder)
    }

    /// The class whose rights this one has: for a generated class, the one that it was generated for.
    pub fn acts_for<'vm>(&'vm self, class: &'vm Class) -> &'vm Class {
        let owner = class.def.as_ref().filter(|_| class.is_generated()).and_then(|def| def.nesting.nest_host.as_ref());
        owner.and_then(|name| self.loaded(class.loader, name)).unwrap_or(class)
    }

    /// Fails with the open question, if the host that a class names has not been asked for. It must come before the first
    /// question about the class's nest.
    pub fn load_nest_host(&self, class: &Class) -> Result<(), LinkError> {
        let class = self.acts_for(class);
        let host =
            class.def.as_ref().and_then(|def| def.nesting.nest_host.as_ref()).filter(|_| class.nest.get().is_none());
        host.and_then(|name| self.load_for(class, name).err()).filter(LinkError::is_open).map_or(Ok(()), Err)
    }

    /// The host that a class names, if that agrees; else the class itself.
    pub fn nest_host<'vm>(&'vm self, class: &'vm Class) -> &'vm Class {
        let confirmed = || {
            let host = self.load(class.loader, class.def.as_ref()?.nesting.nest_host.as_ref()?).ok()?;
            let listed = &host.def.as_ref()?.nesting.nest_members;
            let members = host.nest_members.get_or_init(|| listed.iter().cloned().collect());
            // A class of the core library may host classes of the JDK that it knows nothing of.
            let agrees = members.contains(&class.name) || class.origin != Origin::App;
            (agrees && host.shares_package(class)).then_some(host.id)
        };
        self.class(*class.nest.get_or_init(|| confirmed().unwrap_or(class.id)))
    }
}
