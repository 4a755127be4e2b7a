//! Turns a definition and its supertypes into a class: checks, fields, the virtual table and the record.
//!
//! All of this runs under the table's lock, so it loads nothing.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use dexlift_compiler::abi::{HEADER_SIZE, INTERFACE_CACHE_SIZE, OBJECT_ALIGNMENT, PRIMARY_SUPERS, SECONDARY_SUPERS};
use dexlift_compiler::bytecode::limits::HIERARCHY_DEPTH;
use dexlift_compiler::bytecode::{self, AccessFlags, EncodedValue, Insn, Storage, Type};
use dexlift_compiler::host::{ClassId, MethodId};
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::class::rank;
use super::members::is_virtual;
use super::table::METHOD_RECORD_SIZE;
use super::{
    Class, Classes, Definition, Field, Kind, Known, KnownField, LinkError, Loader, Method, Origin, Role, layout,
};
use crate::memory::{Layout, Strength, Tracking};

/// The direct supertypes of a class, as far as they exist.
#[derive(Default)]
pub(super) struct Supertypes<'vm> {
    pub superclass: Option<&'vm Class>,
    pub interfaces: Vec<&'vm Class>,
    pub missing: Option<LinkError>,
    pub lacking: Option<LinkError>,
}

impl Supertypes<'_> {
    fn all_interfaces(&self) -> Arc<[ClassId]> {
        let inherited = self.superclass.map(|class| Arc::clone(&class.all_interfaces)).unwrap_or_default();
        if self.interfaces.is_empty() {
            return inherited;
        }
        let own = self.interfaces.iter().flat_map(|class| class.all_interfaces.iter().chain([&class.id]));
        let mut seen = FxHashSet::default();
        inherited.iter().chain(own).copied().filter(|&id| seen.insert(id)).collect()
    }

    /// A class with these supertypes that declares nothing, and has no record yet.
    fn empty_class(&self, loader: Loader, name: Type, kind: Kind, flags: AccessFlags, origin: Origin) -> Class {
        let parent = self.superclass;
        Class {
            id: ClassId(0),
            known: if loader == Loader::BOOT { Known::named(&name) } else { None },
            name,
            loader,
            kind,
            flags,
            origin,
            role: Role::Named,
            is_internal: false,
            def: None,
            superclass: parent.map(|class| class.id),
            interfaces: self.interfaces.iter().map(|class| class.id).collect(),
            component: None,
            fields: Vec::new(),
            methods: Vec::new(),
            broken: self.missing.clone(),
            lacking: self.lacking.clone(),
            tracking: parent.map_or(Tracking::None, |class| class.tracking),
            fields_end: parent.map_or(HEADER_SIZE, |class| class.fields_end),
            depth: parent.iter().chain(&self.interfaces).map(|class| class.depth + 1).max().unwrap_or(0),
            display: parent.map(|class| class.display.clone()).unwrap_or_default(),
            all_interfaces: self.all_interfaces(),
            vtable: parent.map(|class| class.vtable.clone()).unwrap_or_default(),
            sorted_fields: Vec::new(),
            sorted_methods: Vec::new(),
            interface_targets: Default::default(),
            failed_names: Default::default(),
            nest: OnceLock::new(),
            nest_members: OnceLock::new(),
            array: OnceLock::new(),
        }
    }
}

/// Links classes that one loader defines.
pub(super) struct Linker<'a> {
    classes: &'a Classes,
    loader: Loader,
}

impl<'a> Linker<'a> {
    pub fn new(classes: &'a Classes, loader: Loader) -> Self {
        Self { classes, loader }
    }

    pub fn class(&self, definition: &Definition, supertypes: &Supertypes<'_>) -> Result<Class, LinkError> {
        let &Definition { ref def, origin, role } = definition;
        let kind = if def.flags.contains(AccessFlags::INTERFACE) { Kind::Interface } else { Kind::Instance };
        let mut class = supertypes.empty_class(self.loader, def.name.clone(), kind, def.flags, origin);
        (class.def, class.role) = (Some(Arc::clone(def)), role);
        class.is_internal = origin != Origin::App && self.classes.sources.is_internal(&def.name);
        self.check_supertypes(&class, supertypes)?;
        self.add_fields(&mut class, def)?;
        self.add_methods(&mut class, def)?;
        class.tracking = self.tracking(&class, def);

        let inherited = supertypes.superclass.into_iter().flat_map(|parent| self.classes.ancestry(parent));
        let fields = inherited.chain([&class]).flat_map(|class| &class.fields);
        let references = fields.filter(|field| field.storage == Storage::Reference && !field.is_static());
        let layout = Layout::Instance {
            size: class.fields_end.next_multiple_of(OBJECT_ALIGNMENT),
            references: references.map(|field| field.offset).collect(),
            tracking: class.tracking,
        };
        self.add_record(class, &layout, kind == Kind::Instance)
    }

    pub fn array(
        &self,
        component: &Class,
        supertypes: &Supertypes<'_>,
        display: SmallVec<[ClassId; 4]>,
    ) -> Result<Class, LinkError> {
        let flags = (component.flags & AccessFlags::PUBLIC) | AccessFlags::FINAL | AccessFlags::ABSTRACT;
        let mut class =
            supertypes.empty_class(self.loader, component.name.array(), Kind::Array, flags, component.origin);
        (class.component, class.is_internal) = (Some(component.id), component.is_internal);
        class.display = display;
        let layout = Layout::Array(class.element().unwrap_or(Storage::Reference));
        self.add_record(class, &layout, component.display.last() == Some(&component.id))
    }

    pub fn primitive(&self, name: &Type) -> Result<Class, LinkError> {
        let flags = AccessFlags::PUBLIC | AccessFlags::FINAL | AccessFlags::ABSTRACT;
        let class = Supertypes::default().empty_class(self.loader, name.clone(), Kind::Primitive, flags, Origin::Core);
        let layout = Layout::Instance { size: HEADER_SIZE, references: Vec::new(), tracking: Tracking::None };
        self.add_record(class, &layout, true)
    }

    fn check_supertypes(&self, class: &Class, supertypes: &Supertypes<'_>) -> Result<(), LinkError> {
        if class.depth as usize > HIERARCHY_DEPTH.most {
            return Err(LinkError::too_deep(&class.name));
        }
        let refusal = |relation: &str, other: &Class| format!("{} {relation} {}", class.java_name(), other.java_name());
        if let Some(parent) = supertypes.superclass {
            if class.is_interface() && !parent.is(Known::Object) {
                return Err(LinkError::malformed(refusal("is an interface, but its superclass is", parent)));
            }
            if parent.is_interface() {
                return Err(LinkError::incompatible(refusal("cannot extend the interface", parent)));
            }
            if parent.flags.contains(AccessFlags::FINAL) {
                return Err(LinkError::incompatible(refusal("cannot extend the final class", parent)));
            }
        }
        if let Some(other) = supertypes.interfaces.iter().find(|other| !other.is_interface()) {
            return Err(LinkError::incompatible(refusal("cannot implement the class", other)));
        }
        for &other in supertypes.superclass.iter().chain(&supertypes.interfaces) {
            if !self.classes.can_access_class(class, other) {
                return Err(LinkError::inaccessible(refusal("cannot access its supertype", other)));
            }
            if !permits(other, class) {
                return Err(LinkError::incompatible(refusal("is not permitted by the sealed type", other)));
            }
        }
        Ok(())
    }

    fn add_fields(&self, class: &mut Class, def: &bytecode::Class) -> Result<(), LinkError> {
        for bytecode::Field { name, ty, flags, .. } in &def.fields {
            let storage = ty.storage().filter(|_| flags.contains(AccessFlags::STATIC) || !class.is_interface());
            let refusal = || LinkError::malformed(format_args!("{} cannot have the field {name}:{ty}", def.name));
            let storage = storage.ok_or_else(refusal)?;
            let (name, ty) = (name.clone(), ty.clone());
            class.fields.push(Field { holder: class.id, name, ty, flags: *flags, storage, offset: 0 });
        }
        class.sorted_fields = sort_members(&class.fields, |field| (rank(&field.name), &field.ty))
            .map_err(|field| LinkError::malformed(format_args!("{} declares {} twice", def.name, field.name)))?;

        let (mut statics, mut others): (Vec<_>, Vec<_>) = class.fields.iter_mut().partition(|field| field.is_static());
        class.fields_end = place(&mut others, class.fields_end);
        if !statics.is_empty() {
            let block = self
                .classes
                .heap
                .new_metadata(self.loader.group(), place(&mut statics, 0))
                .ok_or_else(LinkError::out_of_metadata)?;
            for field in statics {
                field.offset += block;
                if field.storage == Storage::Reference {
                    self.classes.heap.add_static_root(self.loader.group(), field.offset);
                }
            }
        }
        Ok(())
    }

    fn add_methods(&self, class: &mut Class, def: &bytecode::Class) -> Result<(), LinkError> {
        if def.methods.is_empty() {
            return Ok(());
        }
        let size = u32::try_from(def.methods.len()).ok().and_then(|count| count.checked_mul(METHOD_RECORD_SIZE));
        let records = size
            .and_then(|size| self.classes.heap.new_metadata(self.loader.group(), size))
            .ok_or_else(LinkError::out_of_metadata)?;
        class.methods.reserve_exact(def.methods.len());
        for (index, declared) in def.methods.iter().enumerate() {
            let id = MethodId(records + index as u32 * METHOD_RECORD_SIZE);
            let slots = if !is_virtual(&declared.name, declared.flags) {
                SmallVec::new()
            } else if class.is_interface() {
                smallvec::smallvec![cache_slot(&class.name, index, INTERFACE_CACHE_SIZE)]
            } else {
                self.enter_in_vtable(class, declared, id)?
            };
            class.methods.push(Method {
                id,
                holder: class.id,
                index,
                name: declared.name.clone(),
                proto: declared.proto.clone(),
                flags: declared.flags,
                prepared: OnceLock::new(),
                holder_name: class.name.clone(),
                slots,
                code: OnceLock::new(),
                compiled: AtomicUsize::new(0),
                is_hooked: AtomicBool::new(false),
            });
        }
        class.sorted_methods = sort_members(&class.methods, |method| (rank(&method.name), &method.proto))
            .map_err(|method| LinkError::malformed(format_args!("{method} is declared twice")))?;
        Ok(())
    }

    /// Takes the slots of all methods that this one overrides, or else a new slot.
    fn enter_in_vtable(
        &self,
        class: &mut Class,
        declared: &bytecode::Method,
        id: MethodId,
    ) -> Result<SmallVec<[u32; 2]>, LinkError> {
        let mut slots = SmallVec::new();
        for ancestor in
            class.superclass.into_iter().flat_map(|parent| self.classes.ancestry(self.classes.class(parent)))
        {
            let Some(inherited) = ancestor.method(&declared.name, &declared.proto) else { continue };
            let is_open = inherited.flags.intersects(AccessFlags::PUBLIC | AccessFlags::PROTECTED);
            if !inherited.is_virtual() || !(is_open || ancestor.shares_package(class)) {
                continue;
            }
            if inherited.flags.contains(AccessFlags::FINAL) {
                let name = class.java_name();
                let error = LinkError::incompatible(format_args!("{name} overrides the final method {inherited}"));
                if !self.classes.sources.platform.keeps_erroneous_classes() {
                    return Err(error);
                }
                class.broken.get_or_insert(error);
                continue;
            }
            for slot in &inherited.slots {
                if !slots.contains(slot) {
                    slots.push(*slot);
                }
            }
        }
        if slots.is_empty() {
            slots.push(class.vtable.len() as u32);
            class.vtable.push(id);
        }
        for &slot in &slots {
            class.vtable[slot as usize] = id;
        }
        Ok(slots)
    }

    fn tracking(&self, class: &Class, def: &bytecode::Class) -> Tracking {
        let strength = match class.known {
            Some(Known::SoftReference) => Some(Strength::Soft),
            Some(Known::WeakReference) => Some(Strength::Weak),
            Some(Known::PhantomReference) => Some(Strength::Phantom),
            _ => None,
        };
        if let Some((strength, parent)) = strength.zip(class.superclass) {
            let [referent, queue] = [KnownField::Referent, KnownField::ReferenceQueue]
                .map(|field| field.offset_in(self.classes.class(parent)));
            return Tracking::Reference { strength, referent, queue };
        }
        let finalizer = def.methods.iter().find(|method| {
            &*method.name == "finalize" && is_virtual(&method.name, method.flags) && method.proto.to_string() == "()V"
        });
        match finalizer {
            _ if matches!(class.tracking, Tracking::Reference { .. }) || class.is_interface() => class.tracking,
            _ if class.superclass.is_none() => Tracking::None,
            Some(finalizer) if does_nothing(finalizer) => Tracking::None,
            Some(_) => Tracking::Finalizable,
            None => class.tracking,
        }
    }

    /// `is_primary` says that the class may have a primary slot, if its display has room.
    fn add_record(&self, mut class: Class, layout: &Layout, is_primary: bool) -> Result<Class, LinkError> {
        let id = self.classes.heap.new_class_record(self.loader.group(), layout, class.vtable.len() as u32);
        let (id, space) = (id.ok_or_else(LinkError::out_of_metadata)?, self.classes.space());
        class.id = id;
        class.fields.iter_mut().for_each(|field| field.holder = id);
        class.methods.iter_mut().for_each(|method| method.holder = id);

        let super_slot = if is_primary && class.display.len() < PRIMARY_SUPERS {
            class.display.push(id);
            class.display.len() as u32 - 1
        } else {
            PRIMARY_SUPERS as u32 + cache_slot(&class.name, 0, SECONDARY_SUPERS)
        };
        let component = class.component.filter(|_| class.element() == Some(Storage::Reference));
        space.init_class_record(id, component.map_or(0, |component| component.0), super_slot);
        for (slot, ancestor) in space.class_record(id).supers.iter().zip(&class.display) {
            slot.store(ancestor.0, Ordering::Relaxed);
        }
        for (slot, method) in class.vtable.iter().enumerate() {
            space.vtable_slot(id, slot as u32).store(method.0, Ordering::Relaxed);
        }
        Ok(class)
    }
}

/// Spreads types, and the members of one, over a cache. The order of loading plays no part, so code is reproducible.
fn cache_slot(name: &Type, member: usize, slots: usize) -> u32 {
    (FxBuildHasher.hash_one(name) as usize % slots + member) as u32 % slots as u32
}

fn place(fields: &mut [&mut Field], start: u32) -> u32 {
    let (offsets, end) = layout::place(start, &fields.iter().map(|field| field.storage).collect::<Vec<_>>());
    fields.iter_mut().zip(offsets).for_each(|(field, offset)| field.offset = offset);
    end
}

/// The indexes of `members` in the order of their keys, or a member whose key comes twice.
fn sort_members<'a, T, K: Ord>(members: &'a [T], key: impl Fn(&'a T) -> K) -> Result<Vec<u32>, &'a T> {
    let key = |&index: &u32| key(&members[index as usize]);
    let mut order: Vec<u32> = (0..members.len() as u32).collect();
    order.sort_unstable_by_key(key);
    match order.windows(2).find(|pair| key(&pair[0]) == key(&pair[1])) {
        Some(pair) => Err(&members[pair[0] as usize]),
        None => Ok(order),
    }
}

/// Whether a supertype is not sealed, or lists this class. The core library may stand in for any library class.
fn permits(supertype: &Class, class: &Class) -> bool {
    let mut annotations = supertype.def.iter().flat_map(|def| &def.annotations);
    let sealed =
        annotations.find(|annotation| annotation.class.descriptor() == "Ldalvik/annotation/PermittedSubclasses;");
    match sealed.and_then(|annotation| annotation.elements.first()) {
        Some((_, EncodedValue::Array(permitted))) if class.origin == Origin::App => {
            permitted.iter().any(|value| matches!(value, EncodedValue::Type(name) if *name == class.name))
        }
        _ => true,
    }
}

fn does_nothing(method: &bytecode::Method) -> bool {
    let Some(Ok(code)) = method.code.as_ref().map(|source| source.load()) else { return false };
    code.insns.iter().all(|insn| matches!(insn, Insn::Nop | Insn::Move { .. } | Insn::ReturnVoid))
}
