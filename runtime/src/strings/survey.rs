//! One pass over all bytecode: who calls whom, and who reads and writes each field.

use std::sync::Arc;

use dexlift_compiler::bytecode::{
    AccessFlags, BinaryOp, Class, Code, EncodedValue, FieldRef, Insn, InvokeKind, Method, MethodRef, Program, Reg,
    Storage, Type, UnaryOp,
};
use rustc_hash::FxHashMap;

use super::library;

/// An index into [`Survey::methods`].
pub type MethodId = usize;
/// An index into [`Survey::fields`].
pub type FieldId = usize;

/// How far a search goes up or down the hierarchy, which may have cycles.
const MOST_RELATIVES: usize = 64;

/// An instruction of the app.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub method: MethodId,
    pub offset: u32,
}

pub struct Call {
    pub offset: u32,
    pub method: Arc<MethodRef>,
    /// The app's methods that it may run. There is none if it goes to the library.
    pub targets: Arc<[MethodId]>,
}

#[derive(Default)]
pub struct Facts {
    pub calls: Vec<Call>,
    /// Each field that it reads, after the offset.
    pub reads: Vec<(u32, FieldId)>,
    /// Each read of an element of the array in a field, likewise.
    pub lookups: Vec<(u32, FieldId)>,
    pub writes: Vec<FieldId>,
    /// It computes characters or bytes, or calls something that unscrambles them.
    pub scrambles: bool,
}

pub struct AppMethod {
    pub reference: MethodRef,
    pub class: Arc<Class>,
    index: usize,
    pub facts: Facts,
    pub callers: Vec<Place>,
}

impl AppMethod {
    pub fn declared(&self) -> &Method {
        &self.class.methods[self.index]
    }

    pub fn is_initializer(&self) -> bool {
        &*self.reference.name == "<clinit>"
    }

    pub fn is_static(&self) -> bool {
        self.declared().flags.contains(AccessFlags::STATIC)
    }
}

pub struct AppField {
    pub reference: FieldRef,
    pub is_static: bool,
    /// It holds something other than zero or null from the start.
    pub has_initial: bool,
    /// The stores to it, and to the elements of its array. A constructor's stores to an object do not count.
    pub writes: Vec<Place>,
}

#[derive(Default)]
pub struct Survey {
    pub methods: Vec<AppMethod>,
    pub fields: Vec<AppField>,
    classes: FxHashMap<Type, Arc<Class>>,
    subtypes: FxHashMap<Type, Vec<Type>>,
    method_ids: FxHashMap<MethodRef, MethodId>,
    field_ids: FxHashMap<FieldRef, FieldId>,
    initializers: FxHashMap<Type, MethodId>,
}

impl Survey {
    /// Classes and code that cannot be read cannot run either, and are left out.
    pub fn new(program: &Program) -> Self {
        let mut survey = Self::default();
        let mut names: Vec<_> = program.class_names().collect();
        names.sort();
        names.into_iter().filter_map(|name| program.class(name)?.ok()).for_each(|class| survey.declare(class));
        let mut targets = FxHashMap::default();
        for id in 0..survey.methods.len() {
            if let Some(Ok(code)) = survey.methods[id].declared().code.as_ref().map(|source| source.load()) {
                survey.methods[id].facts = survey.scan(id, &code, &mut targets);
            }
        }
        survey
    }

    fn declare(&mut self, class: Arc<Class>) {
        for (index, method) in class.methods.iter().enumerate() {
            let reference =
                MethodRef { class: class.name.clone(), name: method.name.clone(), proto: method.proto.clone() };
            self.method_ids.insert(reference.clone(), self.methods.len());
            let method = AppMethod { reference, class: class.clone(), index, facts: Facts::default(), callers: vec![] };
            self.initializers.extend(method.is_initializer().then(|| (class.name.clone(), self.methods.len())));
            self.methods.push(method);
        }
        for field in &class.fields {
            use EncodedValue::{Boolean, Byte, Char, Int, Long, Null, Short};
            let reference = FieldRef { class: class.name.clone(), name: field.name.clone(), ty: field.ty.clone() };
            let has_initial = !matches!(
                field.initial,
                None | Some(Null | Boolean(false) | Byte(0) | Char(0) | Short(0) | Int(0) | Long(0))
            );
            self.field_ids.insert(reference.clone(), self.fields.len());
            let is_static = field.flags.contains(AccessFlags::STATIC);
            self.fields.push(AppField { reference, is_static, has_initial, writes: Vec::new() });
        }
        for supertype in class.superclass.iter().chain(&class.interfaces) {
            self.subtypes.entry(supertype.clone()).or_default().push(class.name.clone());
        }
        self.classes.insert(class.name.clone(), class);
    }

    fn scan(&mut self, id: MethodId, code: &Code, known: &mut FxHashMap<Arc<MethodRef>, Arc<[MethodId]>>) -> Facts {
        let (mut facts, mut has_xor, mut has_units) = (Facts::default(), false, false);
        // The field that each register was last loaded from, in the order of the code.
        let mut origins = FxHashMap::<Reg, FieldId>::default();
        for (insn, &offset) in code.insns.iter().zip(&code.offsets) {
            let (place, mut written, mut origin) = (Place { method: id, offset }, None, None);
            match insn {
                Insn::FieldGet { field, .. } => {
                    origin = self.field_id(field);
                    facts.reads.extend(origin.map(|field| (offset, field)));
                }
                Insn::FieldPut { field, .. } => written = self.field_id(field),
                Insn::Move { src, .. } => origin = origins.get(src).copied(),
                Insn::ArrayPut { array, .. } | Insn::FillArrayData { array, .. } => {
                    written = origins.get(array).copied()
                }
                Insn::ArrayGet { array, .. } => {
                    has_units = true;
                    facts.lookups.extend(origins.get(array).map(|&field| (offset, field)));
                }
                Insn::Binary { op: BinaryOp::Xor, .. } => has_xor = true,
                Insn::Unary { op: UnaryOp::Truncate(Storage::Byte | Storage::Char), .. } => facts.scrambles = true,
                Insn::Invoke { kind, method, args } => {
                    let targets = match kind {
                        InvokeKind::Virtual | InvokeKind::Interface => {
                            known.entry(method.clone()).or_insert_with(|| self.targets(method, true).into()).clone()
                        }
                        _ => self.targets(method, false).into(),
                    };
                    targets.iter().for_each(|&target| self.methods[target].callers.push(place));
                    if targets.is_empty() {
                        facts.scrambles |= library::unscrambles(method);
                        has_units |= &*method.name == "charAt";
                        let filled = match &*method.name {
                            "arraycopy" => args.get(2),
                            "fill" => args.first(),
                            _ => None,
                        };
                        written = filled.and_then(|array| origins.get(array).copied());
                    }
                    facts.calls.push(Call { offset, method: method.clone(), targets });
                }
                _ => {}
            }
            let is_constructor = self.methods[id].reference.is_constructor();
            if let Some(field) = written.filter(|&field| self.fields[field].is_static || !is_constructor) {
                facts.writes.push(field);
                self.fields[field].writes.push(place);
            }
            match (insn.destination(), origin) {
                (Some(register), Some(field)) => _ = origins.insert(register, field),
                (Some(register), None) => _ = origins.remove(&register),
                (None, _) => {}
            }
        }
        facts.scrambles |= has_xor && has_units;
        facts.writes.dedup();
        facts
    }

    /// A class and its superclasses, up to the first that is not the app's.
    pub fn ancestry<'a>(&'a self, class: &'a Type) -> impl Iterator<Item = &'a Type> {
        std::iter::successors(Some(class), |&class| self.classes.get(class)?.superclass.as_ref()).take(MOST_RELATIVES)
    }

    fn targets(&self, method: &MethodRef, is_virtual: bool) -> Vec<MethodId> {
        let mut classes = Vec::from_iter(self.classes.contains_key(&method.class).then_some(&method.class));
        let (mut targets, mut next) = (Vec::new(), 0);
        while let Some(&class) = classes.get(next).filter(|_| next < MOST_RELATIVES) {
            next += 1;
            let declared = |class: &Type| self.method_ids.get(&MethodRef { class: class.clone(), ..method.clone() });
            targets.extend(self.ancestry(class).find_map(declared));
            classes.extend(self.subtypes.get(class).filter(|_| is_virtual).into_iter().flatten());
        }
        targets.retain(|&id: &MethodId| !self.methods[id].declared().flags.contains(AccessFlags::ABSTRACT));
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// What the call at an offset of a method may run.
    pub fn targets_at(&self, Place { method, offset }: Place) -> &[MethodId] {
        let calls = &self.methods[method].facts.calls;
        calls.get(calls.partition_point(|call| call.offset < offset)).map_or(&[], |call| &call.targets)
    }

    /// `None` for a field of the library.
    pub fn field_id(&self, field: &FieldRef) -> Option<FieldId> {
        let declared = |class: &Type| self.field_ids.get(&FieldRef { class: class.clone(), ..field.clone() });
        self.ancestry(&field.class).find_map(declared).copied()
    }

    pub fn is_concrete(&self, class: &Type) -> bool {
        self.classes
            .get(class)
            .is_some_and(|class| !class.flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE))
    }

    /// The constructor that makes every instance of a class, if it takes nothing and the library adds no state.
    pub fn sole_constructor(&self, class: &Class) -> Option<MethodId> {
        let mut constructors = class.methods.iter().filter(|method| &*method.name == "<init>");
        let (first, root) = (constructors.next()?, self.ancestry(&class.name).last()?);
        let is_sole = constructors.next().is_none()
            && first.proto.params.is_empty()
            && self.is_concrete(&class.name)
            && !self.subtypes.contains_key(&class.name)
            && (root.is_object() || library::is_context(root));
        let reference = MethodRef { class: class.name.clone(), name: first.name.clone(), proto: first.proto.clone() };
        self.method_ids.get(&reference).copied().filter(|_| is_sole)
    }

    /// Whether each change to a value of this type shows as a write to a field, unlike one to a list of the library.
    pub fn is_transparent(&self, ty: &Type) -> bool {
        ty.is_array() || library::is_immutable(ty) || self.classes.contains_key(ty)
    }

    pub fn initializer(&self, class: &Type) -> Option<MethodId> {
        self.initializers.get(class).copied()
    }

    /// Whether the app's context can stand for a value of this class.
    pub fn is_context(&self, class: &Type) -> bool {
        self.ancestry(class).any(library::is_context)
    }
}
