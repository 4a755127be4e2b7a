//! The loaders, and where each finds the definition behind a name.

use std::sync::{Arc, OnceLock};

use dexlift_compiler::bytecode::{self, AccessFlags, Jdk, MethodRef, Program, Type};

use super::{Known, LinkError, Origin, core_library};

/// The packages in which a JDK has classes. No other name opens the JDK.
const JDK_PACKAGES: [&str; 8] =
    ["Ljava/", "Ljavax/", "Ljdk/", "Lsun/", "Lcom/sun/", "Lorg/w3c/dom/", "Lorg/xml/sax/", "Lorg/ietf/jgss/"];
/// The packages in which a program can define nothing.
const RESERVED_PACKAGES: [&str; 3] = ["Ljava/", "Ljdk/", "Lsun/"];

/// Where classes outside the core library come from.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum JdkChoice {
    /// The machine's JDK, looked for when a class is first needed.
    #[default]
    Find,
    /// No JDK: only the core library.
    None,
    /// This JDK.
    Use(Arc<Jdk>),
}

/// A class is identified by its name together with the loader that defines it. The names in its code are looked up by
/// that loader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Loader {
    /// Has the JDK's packages: from the core library, else from the JDK.
    Boot,
    /// Asks `Boot` first. It defines the program's classes, and the built-in Android classes that the program lacks.
    App,
}

impl Loader {
    /// The loader that is asked for this name first.
    pub(super) fn parent_for(self, name: &Type) -> Option<Self> {
        (self == Self::App && is_in(name, &JDK_PACKAGES)).then_some(Self::Boot)
    }
}

/// A method of the program that the embedder implements. It may be missing from the inputs, and so may its class.
pub(crate) struct HostDeclaration {
    pub method: MethodRef,
    pub is_static: bool,
}

/// The inputs of a VM.
pub(crate) struct Sources {
    pub program: Program,
    choice: JdkChoice,
    jdk: OnceLock<Option<Arc<Jdk>>>,
    host_methods: Vec<HostDeclaration>,
}

fn is_in(name: &Type, packages: &[&str]) -> bool {
    packages.iter().any(|package| name.descriptor().starts_with(package))
}

impl Sources {
    pub fn new(program: Program, choice: JdkChoice, host_methods: Vec<HostDeclaration>) -> Self {
        let mut sources = Self { program, choice, jdk: OnceLock::new(), host_methods };
        if sources.program.depends_on_release()
            && let Some(release) = sources.jdk().map(Jdk::version)
        {
            sources.program.set_release(release);
        }
        sources
    }

    /// The JDK that classes outside the core library come from.
    pub fn jdk(&self) -> Option<&Jdk> {
        let open = || match &self.choice {
            JdkChoice::Find => Jdk::find().map(Arc::new),
            JdkChoice::None => None,
            JdkChoice::Use(jdk) => Some(Arc::clone(jdk)),
        };
        self.jdk.get_or_init(open).as_deref()
    }

    /// The definition that the loader itself has for a class or an interface.
    pub(super) fn find(&self, loader: Loader, name: &Type) -> Result<(Arc<bytecode::Class>, Origin), LinkError> {
        let core = || Some(core_library::class(name)?.map(|def| (def, Origin::Core)));
        let jdk = || Some(self.jdk()?.class(name)?.map(|def| (Arc::new(def), Origin::Jdk)));
        let app = || match self.program.class(name).transpose() {
            Ok(def) => self.with_host_methods(name, def).map(|def| Ok((def, Origin::App))),
            Err(error) => Some(Err(error)),
        };
        let found = match loader {
            Loader::Boot if is_in(name, &JDK_PACKAGES) => core().or_else(jdk),
            Loader::App if !is_in(name, &RESERVED_PACKAGES) => app().or_else(core),
            Loader::Boot | Loader::App => None,
        };
        match found {
            Some(Ok((def, _))) if def.name != *name => Err(LinkError::missing_class(name, " (its file names another)")),
            Some(found) => found.map_err(LinkError::malformed),
            None => Err(LinkError::missing_class(name, self.why_missing(name))),
        }
    }

    fn why_missing(&self, name: &Type) -> &'static str {
        if is_in(name, &JDK_PACKAGES) && self.jdk().is_none() {
            " (not in the core library; supply a JDK with --jdk DIR or JAVA_HOME)"
        } else if is_in(name, &RESERVED_PACKAGES) && self.program.class(name).is_some() {
            " (a program cannot define classes in this package)"
        } else {
            ""
        }
    }

    /// Makes the embedder's methods native methods of a program's class, which may be missing.
    fn with_host_methods(&self, name: &Type, def: Option<Arc<bytecode::Class>>) -> Option<Arc<bytecode::Class>> {
        let mut hosted = self.host_methods.iter().filter(|host| host.method.class == *name).peekable();
        if hosted.peek().is_none() {
            return def;
        }
        let mut def = def.map_or_else(|| empty_class(name), Arc::unwrap_or_clone);
        for HostDeclaration { method, is_static } in hosted {
            match def.methods.iter_mut().find(|own| own.name == method.name && own.proto == method.proto) {
                Some(own) => {
                    own.code = None;
                    own.flags = (own.flags - AccessFlags::ABSTRACT) | AccessFlags::NATIVE;
                }
                None => {
                    let mut flags = AccessFlags::PUBLIC | AccessFlags::NATIVE;
                    flags.set(AccessFlags::STATIC, *is_static);
                    def.methods.push(bytecode::Method {
                        name: method.name.clone(),
                        proto: method.proto.clone(),
                        flags,
                        code: None,
                        annotations: Vec::new(),
                        parameter_annotations: Vec::new(),
                    });
                }
            }
        }
        Some(Arc::new(def))
    }
}

fn empty_class(name: &Type) -> bytecode::Class {
    bytecode::Class {
        name: name.clone(),
        flags: AccessFlags::PUBLIC,
        superclass: Some(Known::Object.name()),
        interfaces: Vec::new(),
        source_file: None,
        fields: Vec::new(),
        methods: Vec::new(),
        annotations: Vec::new(),
        nesting: bytecode::Nesting::default(),
    }
}
