//! Classes and their members, as an input declares them.

use std::sync::Arc;

use super::{Annotation, CodeSource, EncodedValue, MethodRef, Name, Proto, Type};

bitflags::bitflags! {
    /// The modifiers of a class or a member, with DEX's values.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AccessFlags: u32 {
        const PUBLIC = 0x1;
        const PRIVATE = 0x2;
        const PROTECTED = 0x4;
        const STATIC = 0x8;
        const FINAL = 0x10;
        const SYNCHRONIZED = 0x20;
        const VOLATILE = 0x40;
        const BRIDGE = 0x40;
        const TRANSIENT = 0x80;
        const VARARGS = 0x80;
        const NATIVE = 0x100;
        const INTERFACE = 0x200;
        const ABSTRACT = 0x400;
        const STRICT = 0x800;
        const SYNTHETIC = 0x1000;
        const ANNOTATION = 0x2000;
        const ENUM = 0x4000;
        const CONSTRUCTOR = 0x1_0000;
        /// The source said `synchronized`; the code does its own locking.
        const DECLARED_SYNCHRONIZED = 0x2_0000;
    }
}

/// A class or an interface.
#[derive(Clone)]
pub struct Class {
    /// The class's own type.
    pub name: Type,
    /// Its modifiers.
    pub flags: AccessFlags,
    /// `None` only for `java.lang.Object`.
    pub superclass: Option<Type>,
    /// The interfaces that it names.
    pub interfaces: Vec<Type>,
    /// The source file, for stack traces.
    pub source_file: Option<Name>,
    /// Static and instance fields.
    pub fields: Vec<Field>,
    /// Methods, constructors and the class initializer.
    pub methods: Vec<Method>,
    /// Its annotations. A class file's `Signature`, `Exceptions`, `AnnotationDefault`, `Record` and
    /// `PermittedSubclasses` attributes appear as the `dalvik.annotation` annotations that DEX uses for them.
    pub annotations: Vec<Annotation>,
    /// Where it stands among other classes.
    pub nesting: Nesting,
}

impl Class {
    /// A class with no superclass and no members, for its maker to fill.
    pub(crate) fn empty(name: Type, flags: AccessFlags) -> Self {
        Self {
            name,
            flags,
            superclass: None,
            interfaces: Vec::new(),
            source_file: None,
            fields: Vec::new(),
            methods: Vec::new(),
            annotations: Vec::new(),
            nesting: Nesting::default(),
        }
    }
}

/// How a class is nested, from a class file's attributes or DEX's system annotations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Nesting {
    /// Set for member, local and anonymous classes.
    pub inner: Option<InnerClass>,
    /// The class that a member class belongs to, or whose code declares a local or anonymous one.
    pub enclosing_class: Option<Type>,
    /// The method that declares a local or anonymous class.
    pub enclosing_method: Option<Arc<MethodRef>>,
    /// Its member classes.
    pub member_classes: Vec<Type>,
    /// The host of its nest, if that is another class.
    pub nest_host: Option<Type>,
    /// The other classes of the nest that it hosts.
    pub nest_members: Vec<Type>,
}

/// What the source said of a nested class.
#[derive(Clone, Debug, PartialEq)]
pub struct InnerClass {
    /// `None` for an anonymous class.
    pub simple_name: Option<Name>,
    /// The modifiers in the source.
    pub flags: AccessFlags,
}

/// A declared field.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its name.
    pub name: Name,
    /// Its type.
    pub ty: Type,
    /// Its modifiers.
    pub flags: AccessFlags,
    /// What a static field holds before the class initializer runs.
    pub initial: Option<EncodedValue>,
    /// Its annotations.
    pub annotations: Vec<Annotation>,
}

/// A declared method.
#[derive(Clone)]
pub struct Method {
    /// Its name.
    pub name: Name,
    /// Its prototype.
    pub proto: Proto,
    /// Its modifiers.
    pub flags: AccessFlags,
    /// `None` for abstract and native methods.
    pub code: Option<Arc<dyn CodeSource>>,
    /// Its annotations.
    pub annotations: Vec<Annotation>,
    /// The annotations of each parameter; empty if none has any.
    pub parameter_annotations: Vec<Vec<Annotation>>,
}
