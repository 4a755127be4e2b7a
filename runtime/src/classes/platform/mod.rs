//! Where ART's rules differ from the JVM's. The VM asks here and nowhere else; the library's differences are in
//! `runtime/library/android`.

mod messages;

use std::sync::Arc;

use dexlift_compiler::bytecode::{self, AccessFlags, Code, Insn, Pc, TryRange, Type};
use rustc_hash::FxHashSet;

pub(crate) use self::messages::CopyEnd;

/// Whose answers a program gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    /// Those of ART and libcore, as on Android 14.
    Android,
    /// Those of HotSpot and the JDK.
    Java,
}

/// The packages of the framework, and of what Android has besides the JDK's.
const FRAMEWORK: [&str; 10] = [
    "Landroid/",
    "Ldalvik/",
    "Llibcore/",
    "Lcom/android/internal/",
    "Lcom/android/org/",
    "Lorg/json/",
    "Lorg/xmlpull/v1/",
    "Lorg/apache/http/conn/ssl/",
    "Lorg/apache/http/params/",
    "Ljavax/microedition/khronos/",
];

/// Libraries that apps bundle, although their names look like the framework's.
const BUNDLED: [&str; 3] = ["Landroid/support/", "Landroid/arch/", "Landroid/databinding/"];

/// What Android has taken from the JDK: these modules, and these classes of others.
const JDK_MODULES: [&str; 8] = [
    "java.base",
    "java.logging",
    "java.prefs",
    "java.sql",
    "java.xml",
    "jdk.charsets",
    "jdk.random",
    "jdk.unsupported",
];
const JDK_CLASSES: [&str; 3] = ["Ljava/awt/font/", "Ljava/beans/PropertyChange", "Ljava/beans/IndexedPropertyChange"];

pub(super) fn starts_with_any(name: &Type, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.descriptor().starts_with(prefix))
}

/// Whether a device would have a class in this one's package.
pub(crate) fn is_framework(name: &Type) -> bool {
    starts_with_any(name, &FRAMEWORK) && !starts_with_any(name, &BUNDLED)
}

impl Platform {
    pub(crate) fn is_android(self) -> bool {
        self == Self::Android
    }

    /// Whether a program finds a class that the JDK has in this module.
    pub(super) fn has_jdk_class<'a>(self, name: &Type, module: impl FnOnce() -> Option<&'a str>) -> bool {
        !self.is_android() || starts_with_any(name, &JDK_CLASSES) || module().is_none_or(|it| JDK_MODULES.contains(&it))
    }

    /// Whether a class works although this interface of it is missing: a device has the interface.
    pub(super) fn tolerates_missing(self, interface: &Type) -> bool {
        self.is_android() && is_framework(interface)
    }

    /// ART gives static fields their initial values after the superclass is initialized, and the JVM before.
    pub(crate) fn sets_statics_first(self) -> bool {
        !self.is_android()
    }

    /// For a virtual call, ART passes over a private or static method that the caller may not use, and finds a default.
    pub(super) fn passes_over_inaccessible_methods(self) -> bool {
        self.is_android()
    }

    /// The line of an instruction that has no debug information. ART gives its offset, and then names no file.
    pub(crate) fn line_without_debug_info(self, code: &Code, pc: Pc) -> Option<u32> {
        code.offsets.get(pc as usize).copied().filter(|_| self.is_android())
    }

    /// Puts a program's members in the order of a DEX file, in which ART's reflection lists them: instance fields
    /// before static ones, direct methods before virtual ones, and then by name and type.
    pub(crate) fn order_members(self, def: Arc<bytecode::Class>) -> Arc<bytecode::Class> {
        if !self.is_android() {
            return def;
        }
        let units = |name: &str| name.encode_utf16().collect::<Vec<_>>();
        let mut def = Arc::unwrap_or_clone(def);
        def.fields.sort_by_cached_key(|it| (it.flags.contains(AccessFlags::STATIC), units(&it.name), it.ty.clone()));
        def.methods.sort_by_cached_key(|bytecode::Method { name, proto, flags, .. }| {
            (super::members::is_virtual(name, *flags), units(name), proto.result.clone(), proto.params.clone())
        });
        Arc::new(def)
    }

    /// ART keeps a class that overrides a final method, as one that nothing can use but to make arrays of it.
    pub(super) fn keeps_erroneous_classes(self) -> bool {
        self.is_android()
    }

    /// Other code to verify if this is rejected: without the ways that ART's verifier does not see.
    pub(super) fn second_reading(self, code: &Code, never_links: impl Fn(&Insn) -> bool) -> Option<Code> {
        let other = || Code { tries: tries_without_unlocks(code), insns: cut_after(code, never_links), ..code.clone() };
        self.is_android().then(other).filter(|other| other.tries != code.tries || other.insns != code.insns)
    }
}

/// Ends each path at an instruction that always throws, unless another path joins it right there.
fn cut_after(code: &Code, always_throws: impl Fn(&Insn) -> bool) -> Vec<Insn> {
    let handlers = code.tries.iter().flat_map(|range| &range.handlers).map(|handler| handler.target);
    let joins: FxHashSet<_> = code.insns.iter().flat_map(Insn::targets).chain(handlers).collect();
    let is_dead = |pc: Pc| pc > 0 && !joins.contains(&pc) && always_throws(&code.insns[pc as usize - 1]);
    (0..)
        .zip(&code.insns)
        .map(|(pc, insn)| if is_dead(pc) { Insn::Goto { target: pc } } else { insn.clone() })
        .collect()
}

/// To ART, no way leads from `monitor-exit` to a handler, and dx has relied on that.
fn tries_without_unlocks(code: &Code) -> Vec<TryRange> {
    let is_exit = |pc: &Pc| matches!(code.insns.get(*pc as usize), Some(Insn::MonitorExit { .. }));
    let mut tries = Vec::new();
    for range in &code.tries {
        let mut start = range.start;
        for end in (range.start..range.end.min(code.insns.len() as Pc)).filter(is_exit).chain([range.end]) {
            tries.extend((start < end).then(|| TryRange { start, end, handlers: range.handlers.clone() }));
            start = end + 1;
        }
    }
    tries
}
