//! Finds the definition behind a name, and loads its supertypes.

use std::sync::{Arc, OnceLock};

use dexlift_compiler::abi::PRIMARY_SUPERS;
use dexlift_compiler::bytecode::limits::HIERARCHY_DEPTH;
use dexlift_compiler::bytecode::{self, AccessFlags, Jdk, Type};

use super::link::Supertypes;
use super::{Class, Kind, LinkError, OBJECT, Origin};
use crate::library;
use crate::vm::{HostMethod, JdkChoice, Runtime};

const MAX_ARRAY_DIMENSIONS: usize = 255;

/// The packages in which a JDK has classes. No other name opens the JDK.
const JDK_PACKAGES: [&str; 8] =
    ["java/", "javax/", "jdk/", "sun/", "com/sun/", "org/w3c/dom/", "org/xml/sax/", "org/ietf/jgss/"];
/// The packages in which an app can define nothing.
const RESERVED_PACKAGES: [&str; 3] = ["java/", "jdk/", "sun/"];
/// The packages in which an app's classes take the place of the core library's.
const STAND_IN_PACKAGES: [&str; 2] = ["android/", "dalvik/"];

/// Where classes come from, besides the core library and the program.
pub(crate) struct Sources {
    choice: JdkChoice,
    jdk: OnceLock<Option<Arc<Jdk>>>,
    host_methods: Vec<HostMethod>,
}

impl Sources {
    pub fn new(choice: JdkChoice, host_methods: Vec<HostMethod>) -> Self {
        Self { choice, jdk: OnceLock::new(), host_methods }
    }

    pub fn jdk(&self) -> Option<&Jdk> {
        let open = || match &self.choice {
            JdkChoice::Find => Jdk::find().map(Arc::new),
            JdkChoice::None => None,
            JdkChoice::Use(jdk) => Some(Arc::clone(jdk)),
        };
        self.jdk.get_or_init(open).as_deref()
    }

    pub fn host_methods_of(&self, class: &Type) -> impl Iterator<Item = &HostMethod> {
        self.host_methods.iter().filter(move |host| host.method.class == *class)
    }

    /// Makes the embedder's methods native methods of an app's class, which may be missing.
    fn with_host_methods(&self, name: &Type, def: Option<Arc<bytecode::Class>>) -> Option<Arc<bytecode::Class>> {
        if self.host_methods_of(name).next().is_none() {
            return def;
        }
        let mut def = def.map_or_else(|| empty_class(name), Arc::unwrap_or_clone);
        for HostMethod { method, is_static, .. } in self.host_methods_of(name) {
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
        superclass: Some(Type::new(OBJECT)),
        interfaces: Vec::new(),
        source_file: None,
        fields: Vec::new(),
        methods: Vec::new(),
        annotations: Vec::new(),
        nesting: bytecode::Nesting::default(),
    }
}

/// The search for supertypes went too deep. That is the fault of the class where it began, not of those on the way.
struct TooDeep;

type Outcome<'vm> = Result<&'vm Class, LinkError>;

impl Runtime {
    /// The JDK that classes outside the core library come from.
    pub fn jdk(&self) -> Option<&Jdk> {
        self.sources.jdk()
    }

    /// Loads and links a class, an array type or a primitive type, with no access check.
    pub fn load(&self, name: &Type) -> Outcome<'_> {
        self.load_below(name, &mut Vec::new()).unwrap_or_else(|TooDeep| self.settle(name, || Err(too_deep(name))))
    }

    /// Adds a class that the VM generated. An earlier answer for its name holds.
    pub fn define(&self, def: bytecode::Class, origin: Origin) -> Outcome<'_> {
        let name = def.name.clone();
        self.link_below(Arc::new(def), origin, &mut Vec::new())
            .unwrap_or_else(|TooDeep| self.settle(&name, || Err(too_deep(&name))))
    }

    /// The class of arrays of `component`.
    pub fn array_of(&self, component: &Class) -> Outcome<'_> {
        if let Some(&array) = component.array.get() {
            return Ok(self.class(array));
        }
        let descriptor = component.name.descriptor();
        if descriptor == "V" || descriptor.bytes().take_while(|&byte| byte == b'[').count() == MAX_ARRAY_DIMENSIONS {
            return Err(LinkError::missing_class(&component.name.array(), " (there is no such array type)"));
        }
        let object = self.load(&Type::new(OBJECT))?;
        let mut display = smallvec::smallvec![object.id];
        for &ancestor in component.display.iter().take(PRIMARY_SUPERS - 1).filter(|&&id| id != component.id) {
            display.push(self.array_of(self.class(ancestor))?.id);
        }
        let interfaces = ["Ljava/lang/Cloneable;", "Ljava/io/Serializable;"].map(|name| self.load(&Type::new(name)));
        let interfaces = interfaces.into_iter().collect::<Result<_, _>>()?;
        let supertypes = Supertypes { superclass: Some(object), interfaces, missing: component.broken.clone() };
        let array = self.settle(&component.name.array(), || self.link_array(component, &supertypes, display))?;
        component.array.get_or_init(|| array.id);
        Ok(array)
    }

    /// `subtypes` are the classes that wait for this one.
    fn load_below(&self, name: &Type, subtypes: &mut Vec<Type>) -> Result<Outcome<'_>, TooDeep> {
        if let Some(outcome) = self.settled(name) {
            return Ok(outcome);
        }
        if let Some(component) = name.component() {
            return Ok(self.load_below(&component, subtypes)?.and_then(|component| self.array_of(component)));
        }
        if !name.is_reference() {
            return Ok(self.settle(name, || self.link_primitive(name)));
        }
        if subtypes.contains(name) {
            return Ok(Err(LinkError::new("java/lang/ClassCircularityError", name.java_name())));
        }
        if subtypes.len() > HIERARCHY_DEPTH.most {
            return Err(TooDeep);
        }
        match self.find_definition(name) {
            Ok((def, origin)) => self.link_below(def, origin, subtypes),
            // A program can ask for any number of names, so a miss is not kept. The inputs never change.
            Err(error) if error.is_missing_class() => Ok(Err(error)),
            Err(error) => Ok(self.settle(name, || Err(error))),
        }
    }

    fn link_below(
        &self,
        def: Arc<bytecode::Class>,
        origin: Origin,
        subtypes: &mut Vec<Type>,
    ) -> Result<Outcome<'_>, TooDeep> {
        subtypes.push(def.name.clone());
        let mut outcomes = Vec::new();
        for name in def.superclass.iter().chain(&def.interfaces) {
            outcomes.push(self.load_below(name, subtypes)?);
        }
        subtypes.pop();
        let supertypes = self.gather_supertypes(&def, outcomes);
        Ok(self.settle(&def.name, || self.link(&def, origin, &supertypes?)))
    }

    /// A missing supertype leaves a class that has statics only. Any other fault is the class's too.
    fn gather_supertypes<'vm>(
        &'vm self,
        def: &bytecode::Class,
        outcomes: Vec<Outcome<'vm>>,
    ) -> Result<Supertypes<'vm>, LinkError> {
        let mut supertypes = Supertypes::default();
        if def.superclass.is_none() != (def.name.descriptor() == OBJECT) {
            return Err(LinkError::malformed(format_args!("{} has no superclass", def.name.java_name())));
        }
        for (index, outcome) in outcomes.into_iter().enumerate() {
            let missing = match outcome {
                Ok(class) => {
                    if index == 0 {
                        supertypes.superclass = Some(class);
                    } else {
                        supertypes.interfaces.push(class);
                    }
                    class.broken.clone()
                }
                Err(mut error) if error.is_missing_class() => {
                    error.message += &format!(", a supertype of {}", def.name.java_name());
                    Some(error)
                }
                Err(error) => return Err(error),
            };
            supertypes.missing = supertypes.missing.or(missing);
        }
        if supertypes.superclass.is_none() && def.superclass.is_some() {
            supertypes.superclass = Some(self.load(&Type::new(OBJECT))?);
        }
        Ok(supertypes)
    }

    fn find_definition(&self, name: &Type) -> Result<(Arc<bytecode::Class>, Origin), LinkError> {
        let descriptor = name.descriptor();
        let path = descriptor.get(1..descriptor.len() - 1).unwrap_or_default();
        let is_in = |packages: &[&str]| packages.iter().any(|package| path.starts_with(package));
        let core = || Some(library::class(path)?.map(|def| (def, Origin::Core)));
        let jdk = || Some(self.jdk()?.class(name)?.map(|def| (Arc::new(def), Origin::Jdk)));
        let app = || match self.program.class(name).transpose() {
            Ok(def) => self.sources.with_host_methods(name, def).map(|def| Ok((def, Origin::App))),
            Err(error) => Some(Err(error)),
        };
        let found = if is_in(&STAND_IN_PACKAGES) {
            app().or_else(core)
        } else if is_in(&RESERVED_PACKAGES) {
            core().or_else(jdk)
        } else if is_in(&JDK_PACKAGES) {
            core().or_else(jdk).or_else(app)
        } else {
            core().or_else(app)
        };
        match found {
            Some(Ok((def, _))) if def.name != *name => Err(LinkError::missing_class(name, " (its file names another)")),
            Some(found) => found.map_err(LinkError::malformed),
            None if is_in(&JDK_PACKAGES) && self.jdk().is_none() => Err(LinkError::missing_class(
                name,
                " (not in the core library; supply a JDK with --jdk DIR or JAVA_HOME)",
            )),
            None if is_in(&RESERVED_PACKAGES) && self.program.class(name).is_some() => {
                Err(LinkError::missing_class(name, " (a program cannot define classes in this package)"))
            }
            None => Err(LinkError::missing_class(name, "")),
        }
    }

    /// A class and its superclasses, nearest first.
    pub fn ancestry<'vm>(&'vm self, class: &'vm Class) -> impl Iterator<Item = &'vm Class> {
        std::iter::successors(Some(class), |class| class.superclass.map(|id| self.class(id)))
    }

    /// The innermost component of an array; any other class itself.
    pub fn innermost<'vm>(&'vm self, mut class: &'vm Class) -> &'vm Class {
        while let (Kind::Array, Some(component)) = (class.kind, class.component) {
            class = self.class(component);
        }
        class
    }
}

pub(super) fn too_deep(name: &Type) -> LinkError {
    let name = name.java_name();
    LinkError::new("java/lang/LinkageError", format_args!("{name} is {HIERARCHY_DEPTH}"))
}
