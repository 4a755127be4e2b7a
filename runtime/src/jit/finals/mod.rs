//! Which final fields the compiler may take for constant.
//!
//! `final` promises little. Bytecode may write such a field from any method of its class, and a constructor may show
//! its object to another thread before it writes the field. Both are found here, by reading the class's code. All other
//! writers call [`Jit::distrust`](super::Jit::distrust) first, which invalidates the code that assumed that there are none.
//!
//! A static field needs no such care while its class initializes: other threads wait for the initializer, and a frame
//! that the initializer has called ends before the initializer writes again.

mod flow;
mod receiver;

use std::sync::Arc;

use dexlift_compiler::bytecode::{AccessFlags, Code, FieldRef, Insn, Pc, Reg};
use dexlift_compiler::host::{ClassId, MethodId};
use parking_lot::RwLock;
use rustc_hash::{FxHashMap, FxHashSet};

use self::flow::Flow;
use self::receiver::PrivateReceiver;
use crate::classes::{Class, Classes, Field, Known, Method, Origin};

/// What has been learned from bytecode, which never changes.
pub(super) struct Finals {
    classes: Arc<Classes>,
    /// For each class, the offsets of the fields for which [`Finals::is_settled`] holds.
    settled: RwLock<FxHashMap<ClassId, FxHashSet<u32>>>,
    /// For each method with handlers, the classes whose constructors it may run on an object for a second time.
    constructed_again: RwLock<FxHashMap<MethodId, Arc<[ClassId]>>>,
}

fn is_plain_final(field: &Field) -> bool {
    field.flags.contains(AccessFlags::FINAL) && !field.is_volatile()
}

impl Finals {
    pub fn new(classes: Arc<Classes>) -> Self {
        Self { classes, settled: RwLock::default(), constructed_again: RwLock::default() }
    }

    /// Whether a program has no way to change the field, so that code needs no assumption about it.
    pub fn is_constant(&self, field: &Field) -> bool {
        let class = self.classes.class(field.holder);
        // Reflection cannot open strings and boxes, and nobody sees one before its fields are written.
        let is_value = || class.is(Known::String) || class.known.and_then(Known::unboxed).is_some();
        // In the core library, `System.in`, `out` and `err` are not final. A program cannot open a handle's fields.
        let is_closed = || field.is_static() || is_value() || class.name.descriptor().starts_with("Ljava/lang/invoke/");
        is_plain_final(field) && (class.is_generated() || class.origin != Origin::App && is_closed())
            || self.is_stable(field)
    }

    /// Whether the core library marks a field as a cache that never changes once it is not zero. The code that reads it
    /// copes with a stale zero, so it counts as constant, but only another value may be folded.
    pub fn is_stable(&self, field: &Field) -> bool {
        let class = self.classes.class(field.holder);
        let declared = class.def.iter().filter(|_| class.origin == Origin::Core).flat_map(|def| &def.fields);
        let mut annotations = declared.filter(|declared| declared.name == field.name).flat_map(|it| &it.annotations);
        annotations.any(|annotation| annotation.class.descriptor() == "Ljdk/internal/vm/annotation/Stable;")
    }

    pub fn forget(&self, is_dead: impl Fn(ClassId) -> bool) {
        self.settled.write().retain(|&class, _| !is_dead(class));
        self.constructed_again.write().retain(|&method, _| !is_dead(self.classes.method(method).holder));
    }

    /// Whether the field is final, and bytecode writes it only before others can read it: in its class's initializer,
    /// or in a constructor whose object has not escaped yet.
    pub fn is_settled(&self, field: &Field) -> bool {
        if !is_plain_final(field) {
            return false;
        }
        let cache = &self.settled;
        let known = cache.read().get(&field.holder).map(|offsets| offsets.contains(&field.offset));
        known.unwrap_or_else(|| {
            let offsets = self.find_settled(self.classes.class(field.holder));
            cache.write().entry(field.holder).or_insert(offsets).contains(&field.offset)
        })
    }

    fn find_settled(&self, class: &Class) -> FxHashSet<u32> {
        let mut offsets: FxHashSet<_> = class.fields.iter().map(|field| field.offset).collect();
        let mut flow = Flow::default();
        for (method, declared) in class.methods.iter().zip(class.def.iter().flat_map(|def| &def.methods)) {
            let is_constructor = method.is_constructor() && !method.is_static();
            let is_initializer = class.initializer().is_some_and(|initializer| initializer.id == method.id);
            // javac compiled the library, so only its constructors write final instance fields.
            let source = declared.code.as_ref().filter(|_| is_constructor || class.origin == Origin::App);
            // Decoding is much cheaper than verifying, and few methods write a final field.
            let decoded = source.and_then(|source| source.load().ok());
            if decoded.is_some_and(|code| self.final_writes(class, &code).next().is_some()) {
                let code = match self.classes.code(method) {
                    Ok(code) => code,
                    Err(error) if error.is_open() => return FxHashSet::default(),
                    Err(_) => continue,
                };
                let receiver =
                    is_constructor.then(|| PrivateReceiver::find(&self.classes, &mut flow, method, &code)).flatten();
                for (pc, object, field) in self.final_writes(class, &code) {
                    let is_unseen = match object {
                        Some(object) => receiver.as_ref().is_some_and(|receiver| receiver.is_in(pc, object)),
                        None => is_initializer,
                    };
                    if !is_unseen {
                        offsets.remove(&field.offset);
                    }
                }
            }
        }
        offsets
    }

    /// The place, the object's register and the field of each store to a final field of the class.
    fn final_writes(&self, class: &Class, code: &Code) -> impl Iterator<Item = (Pc, Option<Reg>, &Field)> {
        let own_final = |reference: &FieldRef| {
            class.field(&reference.name)?;
            // A name that is not loaded yet may be that of a subclass.
            let named = self.classes.identify(class.loader, &reference.class).unwrap_or(self.classes.class(class.id));
            let field = self.classes.find_field(named, &reference.name, Some(&reference.ty))?;
            (field.holder == class.id && field.flags.contains(AccessFlags::FINAL)).then_some(field)
        };
        code.insns.iter().zip(0..).filter_map(move |(insn, pc)| match insn {
            Insn::FieldPut { object, field, .. } => Some((pc, *object, own_final(field)?)),
            _ => None,
        })
    }

    /// The final fields that a method may have written for a second time. DEX lets a handler call a constructor on an
    /// object whose first constructor threw, and that one may have published the object.
    pub fn reconstructed_fields(&self, method: &Method) -> Vec<&Field> {
        let is_in_question = self.classes.class(method.holder).origin == Origin::App;
        let Some(code) = self.classes.code(method).ok().filter(|code| is_in_question && !code.tries.is_empty()) else {
            return Vec::new();
        };
        let cache = &self.constructed_again;
        let known = cache.read().get(&method.id).cloned();
        let classes = known.unwrap_or_else(|| {
            let (classes, is_complete) = self.find_constructed_again(method, &code);
            cache.write().extend(is_complete.then(|| (method.id, Arc::clone(&classes))));
            classes
        });
        let fields = classes
            .iter()
            .flat_map(|&class| self.classes.ancestry(self.classes.class(class)))
            .flat_map(|class| &class.fields);
        fields.filter(|field| is_plain_final(field) && !field.is_static()).collect()
    }

    /// Also tells whether all the classes are loaded.
    fn find_constructed_again(&self, method: &Method, code: &Code) -> (Arc<[ClassId]>, bool) {
        let calls = code.insns.iter().zip(0..).filter_map(|(insn, pc)| match insn {
            Insn::Invoke { method: callee, args, .. } if callee.is_constructor() => Some((pc, callee, args[0])),
            _ => None,
        });
        let handlers: FxHashSet<_> =
            calls.clone().flat_map(|(pc, ..)| code.handlers_at(pc)).map(|handler| handler.target).collect();
        let at_handlers = handlers.iter().flat_map(|&pc| (0..code.registers).map(move |register| (pc, register)));
        let older_than_a_failure = Flow::default().copies(code, at_handlers);
        let again =
            calls.filter(|&(pc, _, object)| older_than_a_failure.as_ref().is_none_or(|it| it.contains(&(pc, object))));
        let loader = self.classes.class(method.holder).loader;
        let found: FxHashSet<_> =
            again.map(|(_, it, _)| Some(self.classes.identify(loader, &it.class).ok()?.id)).collect();
        (found.iter().copied().flatten().collect(), !found.contains(&None))
    }
}
