//! Subtypes, and the method that a call runs on a given receiver.

use std::sync::atomic::Ordering;

use dexlift_compiler::abi::PRIMARY_SUPERS;
use dexlift_compiler::bytecode::{AccessFlags, Proto};
use dexlift_compiler::host::{ClassId, MethodId};

use super::{Class, Classes, Kind, Known, LinkError, Method, Origin};

impl Classes {
    /// A class and its superclasses, nearest first.
    pub fn ancestry<'vm>(&'vm self, class: &'vm Class) -> impl Iterator<Item = &'vm Class> {
        std::iter::successors(Some(class), |class| class.superclass.map(|id| self.class(id)))
    }

    /// The innermost component of an array; any other class itself.
    pub fn innermost<'vm>(&'vm self, mut class: &'vm Class) -> &'vm Class {
        while let Some(component) = class.component {
            class = self.class(component);
        }
        class
    }

    pub fn is_subtype(&self, class: &Class, of: &Class) -> bool {
        self.is_subtype_id(class.id, of.id)
    }

    /// Asks the records as compiled code does, and fills their cache.
    #[inline(always)]
    pub fn is_subtype_id(&self, class: ClassId, of: ClassId) -> bool {
        let space = self.space();
        let slot = space.class_record(of).super_slot as usize;
        let cell = &space.class_record(class).supers[slot];
        let known = cell.load(Ordering::Relaxed);
        if known == of.0 || slot < PRIMARY_SUPERS || known == of.0 | 1 {
            return known == of.0;
        }
        let answer = self.search_supertypes(self.class(class), self.class(of));
        cell.store(of.0 | u32::from(!answer), Ordering::Relaxed);
        answer
    }

    #[inline(never)]
    fn search_supertypes(&self, class: &Class, of: &Class) -> bool {
        match of.kind {
            Kind::Interface => class.id == of.id || class.all_interfaces.contains(&of.id),
            Kind::Array => class.component.zip(of.component).is_some_and(|(class, of)| self.is_subtype_id(class, of)),
            Kind::Instance | Kind::Primitive => self.ancestry(class).any(|ancestor| ancestor.id == of.id),
        }
    }

    /// The method that a virtual or interface call of `method` runs on an instance of `receiver`.
    pub fn select<'vm>(&'vm self, receiver: &Class, method: &'vm Method) -> Result<&'vm Method, LinkError> {
        let holder = self.class(method.holder);
        if !self.is_subtype(receiver, holder) {
            let (lacking, receiver, holder) = (receiver.lacking.clone(), receiver.java_name(), holder.java_name());
            let message = format!("Class {receiver} does not implement the requested interface {holder}");
            return Err(lacking.unwrap_or_else(|| LinkError::incompatible(message)));
        }
        let target = match method.slots.first() {
            None => method,
            Some(&slot) if holder.is_interface() => self.method(self.interface_target(receiver.id, method.id, slot)?),
            Some(&slot) => self.method(receiver.vtable[slot as usize]),
        };
        if !target.flags.contains(AccessFlags::ABSTRACT) {
            return Ok(target);
        }
        let error = LinkError::abstract_method(target);
        Err(if receiver.origin == Origin::Core { error.into_gap(format_args!("the member {target}")) } else { error })
    }

    /// As [`Classes::select`], where the reason for a failure does not matter.
    pub fn select_id(&self, receiver: ClassId, method: MethodId) -> Option<MethodId> {
        self.select(self.class(receiver), self.method(method)).ok().map(|target| target.id)
    }

    /// The target in a class's interface cache, as compiled code finds it.
    #[inline(always)]
    pub fn cached_interface_target(&self, receiver: ClassId, method: MethodId, slot: u32) -> Option<MethodId> {
        let entry = self.space().class_record(receiver).interface_cache[slot as usize].load(Ordering::Acquire);
        ((entry >> 32) as u32 == method.0).then_some(MethodId(entry as u32))
    }

    /// The receiver is known to implement the method's interface.
    fn interface_target(&self, receiver: ClassId, method: MethodId, slot: u32) -> Result<MethodId, LinkError> {
        if let Some(target) = self.cached_interface_target(receiver, method, slot) {
            return Ok(target);
        }
        let class = self.class(receiver);
        let known = class.interface_targets.lock().get(&method).copied();
        let target = match known {
            Some(target) => target,
            None => {
                let (declared, target) = (self.method(method), self.search_implementation(class, self.method(method))?);
                self.agree([declared, target].map(|it| self.class(it.holder).loader), declared.proto.types())?;
                let target = target.id;
                class.interface_targets.lock().insert(method, target);
                target
            }
        };
        let entry = u64::from(method.0) << 32 | u64::from(target.0);
        self.space().class_record(receiver).interface_cache[slot as usize].store(entry, Ordering::Release);
        Ok(target)
    }

    fn search_implementation<'vm>(&'vm self, class: &'vm Class, method: &Method) -> Result<&'vm Method, LinkError> {
        let mut declared = self.ancestry(class).filter_map(|class| class.method(&method.name, &method.proto));
        match declared.find(|candidate| candidate.is_virtual()) {
            Some(target) if target.flags.contains(AccessFlags::PUBLIC) => Ok(target),
            Some(target) => {
                Err(LinkError::inaccessible(format_args!("{target} implements {method}, but is not public")))
            }
            None => self.default_method(class, method),
        }
    }

    /// The one default method that a class inherits for `method`.
    pub(super) fn default_method(&self, class: &Class, method: &Method) -> Result<&Method, LinkError> {
        let mut candidates = self.most_specific(class, &method.name, &method.proto);
        candidates.retain(|candidate| !candidate.flags.contains(AccessFlags::ABSTRACT));
        match candidates[..] {
            [] if let Some(lacking) = &class.lacking => Err(lacking.clone()),
            [] => Err(LinkError::new(
                Known::AbstractMethodError,
                format_args!("{} does not implement {method}", class.java_name()),
            )),
            [target] => Ok(target),
            [first, second, ..] => {
                Err(LinkError::incompatible(format_args!("Conflicting default methods: {first} {second}")))
            }
        }
    }

    /// The methods of a class's interfaces that no other of them overrides.
    pub(super) fn most_specific(&self, class: &Class, name: &str, proto: &Proto) -> Vec<&Method> {
        let declared = class.all_interfaces.iter().filter_map(|&id| self.class(id).method(name, proto));
        let mut specific: Vec<&Method> = Vec::new();
        // Each interface comes after those that it extends.
        for method in declared.filter(|method| method.is_virtual()) {
            specific.retain(|earlier| !self.is_subtype_id(method.holder, earlier.holder));
            specific.push(method);
        }
        specific
    }
}
