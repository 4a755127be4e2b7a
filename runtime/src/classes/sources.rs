//! Where the two built-in loaders find the definition behind a name.

use std::sync::{Arc, OnceLock};

use dexlift_compiler::bytecode::{self, AccessFlags, Jdk, MethodRef, Program, Type};

use super::platform::{is_framework, starts_with_any};
use super::{Known, LinkError, Loader, Origin, Platform, core_library, framework, is_reserved};

/// The packages in which a JDK has classes. No other name opens the JDK.
const JDK_PACKAGES: [&str; 9] = [
    "Ljava/",
    "Ljavax/",
    "Ljdk/",
    "Lsun/",
    "Lcom/sun/",
    "Lorg/w3c/dom/",
    "Lorg/xml/sax/",
    "Lorg/ietf/jgss/",
    "Lorg/jcp/xml/",
];

/// The library's packages that a program cannot link to, unless a module of the JDK exports them.
const INTERNAL_PACKAGES: [&str; 4] = ["Ljdk/", "Lsun/", "Lcom/sun/", "Lorg/jcp/xml/"];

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

/// A method of the program that the embedder implements. It may be missing from the inputs, and so may its class.
#[derive(Clone)]
pub(crate) struct HostDeclaration {
    pub method: MethodRef,
    pub is_static: bool,
}

/// The inputs of a VM.
pub(crate) struct Sources {
    pub program: Program,
    /// Android's own classes, or the SDK's stubs for them.
    pub framework: Option<Program>,
    pub platform: Platform,
    choice: JdkChoice,
    jdk: OnceLock<Option<Arc<Jdk>>>,
    host_methods: Vec<HostDeclaration>,
}

impl Sources {
    pub fn new(program: Program, choice: JdkChoice, host_methods: Vec<HostDeclaration>) -> Self {
        let platform = if program.has_dex() { Platform::Android } else { Platform::Java };
        let mut sources = Self { program, framework: None, platform, choice, jdk: OnceLock::new(), host_methods };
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

    /// Whether the program's loader takes the boot loader's class of this name, if there is one.
    pub(super) fn asks_boot_first(&self, name: &Type) -> bool {
        let is_own = || self.platform.is_android() && self.is_internal(name) && self.program.class(name).is_some();
        starts_with_any(name, &JDK_PACKAGES) && (is_reserved(name) || !is_own())
    }

    /// Whether the program can find a class of the boot loader by its name.
    pub fn is_on_platform(&self, name: &Type) -> bool {
        self.platform.has_jdk_class(name, || self.module_of(name))
    }

    /// The JDK's module for a class.
    pub fn module_of(&self, name: &Type) -> Option<&str> {
        self.jdk()?.module_of(name.descriptor().trim_start_matches('[').strip_prefix('L')?)
    }

    /// Whether a class of the library with this name is one of the library's own parts.
    pub(super) fn is_internal(&self, name: &Type) -> bool {
        let package = name.descriptor()[1..].rsplit_once('/').unwrap_or_default().0;
        let is_exported = || {
            let name = self.module_of(name).filter(|&module| module != "java.base")?;
            let module = self.jdk()?.modules().iter().find(|module| module.name == name)?;
            module.exports.iter().find(|&exported| exported == package)
        };
        starts_with_any(name, &INTERNAL_PACKAGES)
            && package != "sun/misc"
            && (package.starts_with("jdk/internal/") || is_exported().is_none())
    }

    /// The definition that a built-in loader itself has for a class or an interface.
    pub(super) fn find(&self, loader: Loader, name: &Type) -> Result<(Arc<bytecode::Class>, Origin), LinkError> {
        let core = || Some(core_library::class(name)?.map(|def| (def, Origin::Core)));
        let jdk = || Some(self.jdk()?.class(name)?.map(|def| (Arc::new(def), Origin::Jdk)));
        let patched = |(def, origin)| (core_library::patched(def, self.platform), origin);
        let app = || match self.program.class(name).transpose() {
            Ok(def) => self.with_host_methods(name, def).map(|def| Ok((self.platform.order_members(def), Origin::App))),
            Err(error) => Some(Err(error)),
        };
        let library =
            |name: &Type| core_library::class(name).or_else(|| Some(self.jdk()?.class(name)?.map(Arc::new)))?.ok();
        let found = match loader {
            Loader::BOOT if starts_with_any(name, &JDK_PACKAGES) => core().or_else(jdk).map(|found| found.map(patched)),
            Loader::APP if !is_reserved(name) => {
                app().or_else(|| framework::class(self.framework.as_ref(), name, library))
            }
            _ => None,
        };
        match found {
            Some(Ok((def, _))) if def.name != *name => Err(LinkError::missing_class(name, " (its file names another)")),
            Some(found) => found.map_err(LinkError::malformed),
            None => Err(self.missing(loader, name)),
        }
    }

    /// The error for a name that a loader does not have.
    pub(super) fn missing(&self, loader: Loader, name: &Type) -> LinkError {
        let (class, error) = (name.java_name(), |note| LinkError::missing_class(name, note));
        let is_on_device = || self.platform.is_android() && is_framework(name) && self.framework.is_none();
        if loader.is_guest() {
            error("")
        } else if starts_with_any(name, &JDK_PACKAGES) && self.jdk().is_none() {
            let error = error(" (not in the core library; supply a JDK with --jdk DIR or JAVA_HOME)");
            error.into_gap(format_args!("the class {class}; supply a JDK with --jdk"))
        } else if is_reserved(name) && self.program.class(name).is_some() {
            error(" (a program cannot define classes in this package)")
        } else if is_on_device() {
            error("").into_gap(format_args!("the class {class}; supply it with --framework, or as an input"))
        } else {
            error("")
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
