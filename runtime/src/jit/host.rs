//! The runtime as one compilation sees it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use dexlift_compiler::Entry;
use dexlift_compiler::abi::{Address, OBJECT_ALIGNMENT};
use dexlift_compiler::bytecode::{
    AccessFlags, Code, FieldRef, InvokeKind, JavaString, MethodRef, Name, Pc, Storage, Type,
};
use dexlift_compiler::host::{
    Callee, ClassId, ClassInfo, ClassKind, Constant, Failures, FieldInfo, Host, MethodId, MethodInfo, MethodProfile,
    ObjectId, SiteProfile, SpaceLayout,
};
use rustc_hash::FxHashMap;

use super::assumptions::initialize_silently;
use super::intrinsics::intrinsic;
use super::{Jit, Mode};
use crate::classes::{Class, Classes, Field, Kind, Known, Loader, Method, Origin};
use crate::memory::{Group, Mutator, Ref, Root, Tracking};
use crate::objects::mirrors;

/// A branch or a switch is trusted not to go a way only if it has run once for this many calls of the threshold.
const CALLS_PER_TRUSTED_RUN: u32 = 64;

/// How a compilation may use what the running program has shown.
#[derive(Clone, Copy)]
pub(super) struct Knowledge {
    /// What is taken to have failed at every instruction.
    pub presumed: Failures,
    pub may_assume: bool,
    pub flag: Address,
}

pub(crate) struct CompilationHost<'vm> {
    jit: &'vm Jit,
    /// Those of `jit`.
    classes: &'vm Classes,
    knowledge: Option<Knowledge>,
    constants: RefCell<Vec<Root>>,
    /// Keeps each guest's loader that the compilation has come upon. What that loader's classes name lives as long.
    pins: RefCell<BTreeMap<Group, Root>>,
    /// That of the method.
    group: Cell<Group>,
    /// What has been said once is said again, and without asking the heap.
    classes_of_objects: RefCell<FxHashMap<ObjectId, ClassId>>,
    methods: RefCell<FxHashMap<MethodId, Arc<MethodInfo>>>,
    profiles: RefCell<FxHashMap<MethodId, Option<Arc<MethodProfile>>>>,
}

impl<'vm> CompilationHost<'vm> {
    /// For a compilation with no profile and no assumptions, whose code never runs.
    pub fn offline(jit: &'vm Jit) -> Self {
        Self::with(jit, None)
    }

    pub(super) fn with(jit: &'vm Jit, knowledge: Option<Knowledge>) -> Self {
        let (constants, pins, group, classes_of_objects, methods, profiles) = Default::default();
        Self { jit, classes: &jit.vm.classes, knowledge, constants, pins, group, classes_of_objects, methods, profiles }
    }

    /// Names the method that is compiled, whose loader is alive.
    pub(super) fn start(&self, method: &Method) {
        self.group.set(self.classes.space().group_of(method.holder));
        self.pinning(|| self.pin(method.holder));
    }

    /// The roots that the code refers to, and the pins. The former now keep their objects only while the latest of the
    /// pinned loaders lives, or they would keep it alive themselves.
    pub(super) fn into_roots(self) -> (Vec<Root>, BTreeMap<Group, Root>) {
        let (mut constants, pins) = (self.constants.into_inner(), self.pins.into_inner());
        if let Some(&group) = pins.keys().next_back() {
            constants.iter_mut().for_each(|root| root.move_to(group));
        }
        (constants, pins)
    }

    /// Runs something that finds classes where no loader keeps them, as in a profile. None is unloaded meanwhile.
    fn pinning<T>(&self, find: impl FnOnce() -> Option<T>) -> Option<T> {
        self.in_heap(|_| find())
    }

    /// Keeps a class from being unloaded. Objects must not be moving.
    fn pin(&self, class: ClassId) -> Option<()> {
        let loader = self.classes.class(class).loader;
        if loader.is_guest() && !self.pins.borrow().contains_key(&loader.group()) {
            let root = self.jit.vm.heap.new_root(self.classes.loader_object(loader))?;
            self.pins.borrow_mut().insert(loader.group(), root);
        }
        Some(())
    }

    /// Runs something while no object moves, unless that allocates.
    fn in_heap<T>(&self, action: impl FnOnce(&mut Mutator) -> Option<T>) -> Option<T> {
        let mut slot = self.jit.heap_access.lock();
        // If the action panics, the mutator is dropped, and holds up no collection.
        let mut mutator = slot.take().or_else(|| Mutator::new(&self.jit.vm.heap, 0))?;
        mutator.enter();
        let outcome = action(&mut mutator);
        mutator.leave();
        *slot = Some(mutator);
        outcome
    }

    /// Names the object in a root. Objects must not be moving.
    fn object_at(&self, root: Address) -> Option<ObjectId> {
        let space = self.classes.space();
        let class = space.class_of(space.load(root));
        self.classes_of_objects.borrow_mut().insert(ObjectId(root), class);
        self.pin(class).map(|()| ObjectId(root))
    }

    fn constant_object(&self, object: Ref) -> Option<ObjectId> {
        let mut constants = self.constants.borrow_mut();
        if let Some(root) = constants.iter().find(|root| root.get() == object) {
            return Some(ObjectId(root.address()));
        }
        constants.push(self.jit.vm.heap.new_group_root(Group::PERMANENT, object)?);
        self.object_at(constants.last()?.address())
    }

    fn declared(&self, field: &FieldInfo) -> Option<&'vm Field> {
        self.classes.find_field(self.classes.class(field.holder), &field.reference.name, Some(&field.reference.ty))
    }

    fn describe_field(&self, field: &Field) -> FieldInfo {
        let class = self.classes.class(field.holder).name.clone();
        let reference = Arc::new(FieldRef { class, name: field.name.clone(), ty: field.ty.clone() });
        let mut info = FieldInfo::new(reference, field.holder, field.offset);
        info.is_volatile = field.is_volatile();
        info.is_constant = self.jit.finals.is_constant(field);
        info
    }

    fn describe_class(&self, class: &Class) -> ClassInfo {
        let classes = self.classes;
        let kind = match (class.element(), class.component) {
            (Some(Storage::Reference), Some(component)) => ClassKind::ReferenceArray(component),
            (Some(element), _) => ClassKind::PrimitiveArray(element),
            _ if class.is_interface() => ClassKind::Interface,
            _ => ClassKind::Instance,
        };
        let fields = classes.ancestry(class).flat_map(|class| &class.fields).filter(|field| !field.is_static());
        let innermost = classes.innermost(class);
        let mut info = ClassInfo::new(class.name.clone(), kind);
        info.superclass = class.superclass;
        info.is_final = innermost.flags.contains(AccessFlags::FINAL) && !innermost.is_interface();
        info.is_abstract = class.kind != Kind::Array && class.require_instantiable().is_err();
        info.is_tracked = class.tracking != Tracking::None;
        info.instance_size =
            if class.kind == Kind::Array { 0 } else { class.fields_end.next_multiple_of(OBJECT_ALIGNMENT) };
        info.fields = fields.map(|field| self.describe_field(field)).collect();
        info.super_slot = classes.space().class_record(class.id).super_slot;
        info
    }

    fn describe_method(&self, method: &Method) -> MethodInfo {
        let class = self.classes.class(method.holder);
        let is_frozen = |field: &Field| field.flags.contains(AccessFlags::FINAL) && !field.is_static();
        let mut info = MethodInfo::new(Arc::new(method.reference()), method.holder, method.is_static());
        info.freezes_fields = method.is_constructor() && class.fields.iter().any(is_frozen);
        info.intrinsic = intrinsic(class, method).filter(|_| !method.has_hook());
        info
    }

    fn take_profile(&self, method: &Method) -> Option<MethodProfile> {
        let (settings, presumed) = (&self.jit.settings, self.knowledge?.presumed);
        let mut profile = match method.body() {
            Some(body) if settings.mode == Mode::Tiered => self.pinning(|| {
                let profile = body.profile();
                let mut seen = profile.sites.iter().flat_map(|site| &site.classes);
                seen.try_for_each(|&(class, _)| self.pin(class)).map(|()| profile)
            })?,
            Some(body) => body.failures(),
            None if presumed.is_empty() => return None,
            None => {
                MethodProfile { invocations: 0, sites: vec![SiteProfile::default(); self.code(method.id)?.insns.len()] }
            }
        };
        let trusted = u64::from(settings.tiering.call_threshold / CALLS_PER_TRUSTED_RUN);
        for site in &mut profile.sites {
            site.failures |= presumed;
            if (1..trusted).contains(&site.counts.iter().map(|&count| u64::from(count)).sum()) {
                site.counts.iter_mut().for_each(|count| *count = (*count).max(1));
            }
        }
        Some(profile)
    }
}

impl Host for CompilationHost<'_> {
    fn space(&self) -> SpaceLayout {
        self.classes.space().layout()
    }

    fn class(&self, class: ClassId) -> Arc<ClassInfo> {
        let infos = &self.jit.class_infos;
        let known = infos.read().get(&class).cloned();
        known.unwrap_or_else(|| {
            let info = Arc::new(self.describe_class(self.classes.class(class)));
            Arc::clone(infos.write().entry(class).or_insert(info))
        })
    }

    fn method(&self, method: MethodId) -> Arc<MethodInfo> {
        let describe = || Arc::new(self.describe_method(self.classes.method(method)));
        Arc::clone(self.methods.borrow_mut().entry(method).or_insert_with(describe))
    }

    fn code(&self, method: MethodId) -> Option<Arc<Code>> {
        let method = self.classes.method(method);
        if method.flags.intersects(AccessFlags::NATIVE | AccessFlags::ABSTRACT) || method.has_hook() {
            return None;
        }
        if self.knowledge.is_some() { self.classes.code(method) } else { self.classes.code_offline(method) }.ok()
    }

    fn find_class(&self, name: &Type) -> Option<ClassId> {
        self.classes.load(Loader::BOOT, name).ok().map(|class| class.id)
    }

    fn find_class_for(&self, holder: ClassId, name: &Type) -> Option<ClassId> {
        let class = self.classes.identify(self.classes.class(holder).loader, name).ok()?;
        (class.broken.is_none() && name.is_reference()).then_some(class.id)
    }

    fn may_link_later(&self, method: MethodId, pc: Pc) -> bool {
        let (resolver, code) = (self.classes.resolver(self.classes.method(method)), self.code(method));
        let is_settled =
            |code: Arc<Code>| resolver.link_error(&code.insns[pc as usize]).is_some_and(|it| !it.is_open());
        // Another thread may have linked it since the compiler asked.
        self.knowledge.is_some() && !code.is_some_and(is_settled)
    }

    fn resolve_caught(&self, from: MethodId, name: &Type) -> Option<ClassId> {
        self.classes.resolver(self.classes.method(from)).caught(name).map(|class| class.id)
    }

    fn resolve_class(&self, from: MethodId, name: &Type) -> Option<ClassId> {
        self.classes.resolver(self.classes.method(from)).class(name).ok().map(|class| class.id)
    }

    fn resolves_literal(&self, from: MethodId, name: &Type) -> bool {
        self.classes.resolver(self.classes.method(from)).literal(name).is_ok()
    }

    fn resolve_field(&self, from: MethodId, field: &FieldRef, is_static: bool, is_write: bool) -> Option<FieldInfo> {
        let field = self.classes.resolver(self.classes.method(from)).field(field, is_static, is_write).ok()?;
        Some(self.describe_field(field))
    }

    fn resolve_call(&self, from: MethodId, kind: InvokeKind, method: &MethodRef) -> Option<Callee> {
        let (from, jit) = (self.classes.method(from), self.jit);
        let call = self.classes.resolver(from).call(kind, method).ok()?;
        if method.is_constructor() && self.knowledge.is_some() {
            for field in jit.finals.reconstructed_fields(from) {
                self.in_heap(|mutator| {
                    jit.distrust(mutator, &mut (), field);
                    Some(())
                })?;
            }
        }
        Some(Callee { method: call.method.id, dispatch: call.dispatch })
    }

    fn select(&self, class: ClassId, method: MethodId) -> Option<MethodId> {
        self.classes.select_id(class, method)
    }

    fn is_subtype(&self, class: ClassId, supertype: ClassId) -> bool {
        self.classes.is_subtype_id(class, supertype)
    }

    fn is_initialized(&self, class: ClassId) -> bool {
        let class = self.classes.class(class);
        if self.knowledge.is_some() {
            initialize_silently(self.jit, class)
        } else {
            !self.classes.has_initializer(class)
        }
    }

    fn string(&self, text: &JavaString) -> Option<ObjectId> {
        self.in_heap(|mutator| {
            self.object_at(self.jit.vm.interned.literal(self.classes, mutator, &mut (), (self.group.get(), text)).ok()?)
        })
    }

    fn mirror(&self, name: &Type) -> Option<ObjectId> {
        self.mirror_for(self.classes.core(Known::Object).id, name)
    }

    fn mirror_for(&self, holder: ClassId, name: &Type) -> Option<ObjectId> {
        let class = self.classes.identify(self.classes.class(holder).loader, name).ok()?;
        self.in_heap(|mutator| {
            mirrors::get(self.classes, mutator, &mut (), class).ok()?;
            self.object_at(mirrors::root(class))
        })
    }

    fn class_of(&self, object: ObjectId) -> ClassId {
        self.classes_of_objects.borrow()[&object]
    }

    fn field_value(&self, object: Option<ObjectId>, field: &FieldInfo) -> Option<Constant> {
        let (classes, storage) = (self.classes, field.reference.ty.storage()?);
        let is_readable = match object {
            Some(object) => self.is_subtype(self.class_of(object), field.holder),
            None => self.knowledge.is_some() && classes.is_initialized(classes.class(field.holder)),
        };
        if !is_readable || !field.is_constant || self.knowledge.is_none() {
            return None;
        }
        self.in_heap(|_| {
            let start = object.map_or(0, |object| classes.space().load::<u32>(object.0));
            let bits = classes.space().load_bits(start + field.offset, storage, true);
            if bits == 0 && self.declared(field).is_some_and(|declared| self.jit.finals.is_stable(declared)) {
                return None;
            }
            Some(match storage {
                Storage::Long => Constant::Long(bits as i64),
                Storage::Float => Constant::Float(bits as u32),
                Storage::Double => Constant::Double(bits),
                Storage::Reference if bits == 0 => Constant::Null,
                Storage::Reference => Constant::Object(self.constant_object(Ref(bits as u32))?),
                _ => Constant::Int(bits as i32),
            })
        })
    }

    fn source_file(&self, class: ClassId) -> Option<Name> {
        let class = self.classes.class(class);
        let smali = self.classes.sources.program.smali_file(&class.name).filter(|_| class.origin == Origin::App);
        smali.or(class.def.as_ref()?.source_file.as_ref()).cloned()
    }

    fn array_length(&self, array: ObjectId) -> Option<i32> {
        let space = self.classes.space();
        self.classes.class(self.class_of(array)).element()?;
        self.in_heap(|_| Some(space.length(space.load(array.0)) as i32))
    }

    fn profile(&self, method: MethodId) -> Option<Arc<MethodProfile>> {
        let take = || self.take_profile(self.classes.method(method)).map(Arc::new);
        self.profiles.borrow_mut().entry(method).or_insert_with(take).clone()
    }

    fn code_size(&self, method: MethodId) -> Option<usize> {
        self.knowledge?;
        Some(self.jit.state.lock().tiers.get(&method)?.code_for(Entry::Call)?.block.size())
    }

    fn unique_target(&self, class: ClassId, method: MethodId) -> Option<MethodId> {
        self.knowledge.filter(|knowledge| knowledge.may_assume)?;
        self.pinning(|| {
            let target = self.jit.state.lock().assumptions.unique_target(self.classes, class, method)?;
            self.pin(self.classes.method(target).holder).map(|()| target)
        })
    }

    fn is_constant_so_far(&self, field: &FieldInfo) -> bool {
        self.knowledge.is_none_or(|knowledge| knowledge.may_assume)
            && self.declared(field).is_some_and(|declared| self.jit.finals.is_settled(declared))
            && !self.jit.state.lock().assumptions.is_distrusted(field.holder, field.offset)
    }

    fn counts_holds(&self) -> bool {
        true
    }

    fn invalidation_flag(&self) -> Address {
        self.knowledge.map_or(0, |knowledge| knowledge.flag)
    }
}
