//! Checks the JDK's classes against the translator, and against the core library that they run on.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use dexlift_compiler::bytecode::{Class, Code, Hierarchy, Insn, Jdk, Program, Type, lower_call_sites, verify};
use libtest_mimic::Trial;

use crate::support::{JDKS, Outcome, Problem, newest_jdk, test_path, trial};

/// The packages, or the starts of class names, that the library's table promises, and what they are built on.
const LINKED: &str = "java/io/ java/math/ java/net/URI java/net/URL java/nio/ java/text/ java/time/ java/util/ \
    java/lang/annotation/ java/security/ javax/crypto/ com/sun/crypto/ jdk/internal/math/ jdk/internal/util/ \
    sun/nio/cs/ sun/reflect/generics/ sun/security/jca/ sun/security/pkcs sun/security/provider/ sun/security/rsa/ \
    sun/security/util/ sun/security/x509/ javax/security/auth/x500/ sun/text/ sun/util/ jdk/internal/icu/ jdk/internal/event/ \
    jdk/internal/loader/AbstractClassLoaderValue java/lang/constant/ java/lang/ScopedValue java/lang/ClassValue";

pub fn trials() -> Vec<Trial> {
    let each = JDKS.iter().flat_map(|(version, home)| {
        [
            trial(format!("jdk{version}::every_class_translates_and_verifies"), || translate_all(home)),
            trial(format!("jdk{version}::linkage"), || link(home)),
        ]
    });
    each.chain(JDKS.is_empty().then(|| trial("jdk::linkage", || newest_jdk().map(drop)))).collect()
}

/// A JDK behind other classes.
struct Library {
    core: Program,
    jdk: Jdk,
    known: RefCell<HashMap<Type, Option<Arc<Class>>>>,
}

impl Hierarchy for Library {
    fn linkable_class(&self, name: &Type) -> Option<Arc<Class>> {
        let found = || self.core.class(name).or_else(|| Some(self.jdk.class(name)?.map(Arc::new))).map(Result::unwrap);
        let read = || found().map(|class| dexlift::patched(class, dexlift::Platform::Java));
        self.known.borrow_mut().entry(name.clone()).or_insert_with(read).clone()
    }

    fn is_library_class(&self, _: &Type) -> bool {
        true
    }
}

impl Library {
    fn new(core: Program, home: &Path) -> Outcome<Self> {
        Ok(Self { core, jdk: Jdk::open(home)?, known: RefCell::default() })
    }

    /// Visits the lowered code of each method of a class, and of the classes that are generated for it.
    fn each_method(&self, name: &Type, visit: &mut dyn FnMut(&Class, usize, Code) -> Outcome) -> Outcome {
        let class = self.linkable_class(name).expect("it is listed or generated");
        for (index, method) in class.methods.iter().enumerate() {
            let Some(source) = &method.code else { continue };
            let (code, generated) = lower_call_sites(&class, index, source.load()?);
            for class in generated {
                let name = class.name.clone();
                self.known.borrow_mut().insert(name.clone(), Some(Arc::new(class)));
                self.each_method(&name, visit)?;
            }
            visit(&class, index, code)?;
        }
        Ok(())
    }

    /// Whether a class or one of its supertypes passes the test.
    fn has(&self, name: &Type, declares: &dyn Fn(&Class) -> bool) -> bool {
        let name = if name.is_array() { &Type::new("Ljava/lang/Object;") } else { name };
        self.linkable_class(name).is_some_and(|class| {
            declares(&class) || class.superclass.iter().chain(&class.interfaces).any(|above| self.has(above, declares))
        })
    }

    /// The member that an instruction names, if nothing declares it.
    fn unresolved(&self, insn: &Insn) -> Option<String> {
        // The core library spells a second method or field of one name so.
        let is_named = |declared: &str, name: &str| declared.trim_end_matches("$overload") == name;
        match insn {
            Insn::Invoke { method, .. } => {
                let declares = |class: &Class| {
                    class.methods.iter().any(|m| is_named(&m.name, &method.name) && m.proto == method.proto)
                };
                (!self.has(&method.class, &declares)).then(|| method.to_string())
            }
            Insn::FieldGet { field, .. } | Insn::FieldPut { field, .. } => {
                let declares =
                    |class: &Class| class.fields.iter().any(|f| is_named(&f.name, &field.name) && f.ty == field.ty);
                (!self.has(&field.class, &declares)).then(|| field.to_string())
            }
            _ => None,
        }
    }
}

fn translate_all(home: &Path) -> Outcome {
    let library = Library::new(Program::default(), home)?;
    let is_left = |insn: &&Insn| match insn {
        Insn::InvokePolymorphic { method, .. } => method.class.descriptor().ends_with("/VarHandle;"),
        _ => matches!(insn, Insn::InvokeCustom { .. }),
    };
    let mut methods = 0;
    library.jdk.base_class_names()?.iter().try_for_each(|name| {
        library.each_method(name, &mut |class, index, code| {
            methods += 1;
            assert_eq!(code.insns.iter().find(is_left), None, "a call site in {name} is not lowered");
            Ok(verify(&library, class, &class.methods[index], code).map(drop)?)
        })
    })?;
    assert!(methods > 40_000, "java.base has far more than {methods} methods");
    Ok(())
}

/// Fails with each missing member that `unresolved.txt` does not account for.
fn link(home: &Path) -> Outcome {
    let mut core = Program::default();
    core.add_path(&test_path("../runtime/library/classes"))?;
    let library = Library::new(core, home)?;
    let is_linked = |name: &Type| {
        let outermost = Type::new(format!("{};", name.descriptor().split(['$', ';']).next().unwrap_or_default()));
        LINKED.split(' ').any(|start| name.descriptor()[1..].starts_with(start))
            && library.core.class(&outermost).is_none()
    };
    let mut missing = BTreeSet::new();
    for name in library
        .jdk
        .base_class_names()?
        .into_iter()
        .filter(is_linked)
        .chain(library.core.class_names().filter(|name| !name.descriptor().ends_with("Patch;")).cloned())
    {
        library.each_method(&name, &mut |class, index, code| {
            let user = || format!("{name}->{}", class.methods[index].name);
            missing.extend(code.insns.iter().filter_map(|insn| library.unresolved(insn)).map(|used| (used, user())));
            Ok(())
        })?;
    }
    assert!(!missing.is_empty(), "the search is broken: it misses even the known gaps");
    let listed = fs::read_to_string(test_path("data/unresolved.txt"))?;
    let is_listed = |text: &String, side: &str| {
        listed.lines().filter_map(|line| line.strip_prefix(side)).any(|start| text[1..].starts_with(start))
    };
    let unlisted = missing.iter().filter(|(used, user)| !is_listed(used, "member ") && !is_listed(user, "user "));
    let report: String = unlisted.map(|(used, user)| format!("{used} for {user}\n")).collect();
    if report.is_empty() { Ok(()) } else { Err(Problem::Failed(report)) }
}
