//! Constants outside instructions: annotations, initial values, method handles and call sites.

use std::sync::Arc;

use super::{FieldRef, JavaString, MethodRef, Name, Proto, Type};

/// A constant in an annotation, a field's initial value or a call site.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "named as DEX's value types are")]
pub enum EncodedValue {
    Null,
    Boolean(bool),
    Byte(i8),
    Char(u16),
    Short(i16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    String(JavaString),
    Type(Type),
    Field(Arc<FieldRef>),
    Enum(Arc<FieldRef>),
    Method(Arc<MethodRef>),
    MethodType(Proto),
    MethodHandle(Arc<MethodHandle>),
    /// A class file's dynamic constant.
    Dynamic(Arc<CallSite>),
    Array(Vec<EncodedValue>),
    Annotation(Annotation),
    /// Stands for part of an annotation that cannot be read, and says why. As on HotSpot, that is an error only for a
    /// program that asks for the annotation.
    Damaged(Name),
}

impl EncodedValue {
    /// The value of any kind of integer.
    pub(crate) fn integer(&self) -> Option<i64> {
        Some(match *self {
            Self::Boolean(value) => value.into(),
            Self::Byte(value) => value.into(),
            Self::Char(value) => value.into(),
            Self::Short(value) => value.into(),
            Self::Int(value) => value.into(),
            Self::Long(value) => value,
            _ => return None,
        })
    }
}

/// Who an annotation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// Build tools.
    Build,
    /// Reflection.
    Runtime,
    /// The VM.
    System,
}

impl Visibility {
    /// Every visibility, in the order of DEX's numbers, with its name in smali.
    pub(crate) const ALL: [(Self, &str); 3] =
        [(Self::Build, "build"), (Self::Runtime, "runtime"), (Self::System, "system")];
}

/// The annotations in `dalvik.annotation`, in which DEX keeps what a class file keeps in attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as their interfaces are")]
pub enum SystemAnnotation {
    AnnotationDefault,
    EnclosingClass,
    EnclosingMethod,
    InnerClass,
    MemberClasses,
    MethodParameters,
    NestHost,
    NestMembers,
    PermittedSubclasses,
    Record,
    Signature,
    Throws,
    /// Ours. It lists the bytes that say where an annotation on a type stands, each followed by that annotation.
    TypeAnnotations,
    /// Ours. On a field of a generated class, it holds what a call site links to.
    Site,
}

impl SystemAnnotation {
    /// Each with the descriptor of its interface, in the order of the variants.
    const ALL: [(Self, &str); 14] = [
        (Self::AnnotationDefault, "Ldalvik/annotation/AnnotationDefault;"),
        (Self::EnclosingClass, "Ldalvik/annotation/EnclosingClass;"),
        (Self::EnclosingMethod, "Ldalvik/annotation/EnclosingMethod;"),
        (Self::InnerClass, "Ldalvik/annotation/InnerClass;"),
        (Self::MemberClasses, "Ldalvik/annotation/MemberClasses;"),
        (Self::MethodParameters, "Ldalvik/annotation/MethodParameters;"),
        (Self::NestHost, "Ldalvik/annotation/NestHost;"),
        (Self::NestMembers, "Ldalvik/annotation/NestMembers;"),
        (Self::PermittedSubclasses, "Ldalvik/annotation/PermittedSubclasses;"),
        (Self::Record, "Ldalvik/annotation/Record;"),
        (Self::Signature, "Ldalvik/annotation/Signature;"),
        (Self::Throws, "Ldalvik/annotation/Throws;"),
        (Self::TypeAnnotations, "Ldalvik/annotation/TypeAnnotations;"),
        (Self::Site, "Ldalvik/annotation/Site;"),
    ];
}

/// An annotation with its elements.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    /// Who it is for. An annotation inside a value says `Runtime`.
    pub visibility: Visibility,
    /// The annotation's interface.
    pub class: Type,
    /// The elements that are given.
    pub elements: Vec<(Name, EncodedValue)>,
}

impl Annotation {
    /// Stands for an annotation that cannot be read, or for a list of them.
    pub(crate) fn damaged(visibility: Visibility, message: &str) -> Self {
        let elements = vec![("value".into(), EncodedValue::Damaged(message.into()))];
        Self { visibility, class: Type::new("Ljava/lang/annotation/Annotation;"), elements }
    }

    /// Which of the system annotations this is, if any.
    pub fn system_kind(&self) -> Option<SystemAnnotation> {
        SystemAnnotation::ALL
            .iter()
            .find(|(_, descriptor)| *descriptor == self.class.descriptor())
            .map(|&(kind, _)| kind)
    }

    pub(crate) fn system<const N: usize>(kind: SystemAnnotation, elements: [(&str, EncodedValue); N]) -> Self {
        Self {
            visibility: Visibility::System,
            class: Type::new(SystemAnnotation::ALL[kind as usize].1),
            elements: elements.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        }
    }
}

/// What a method handle does with its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as DEX's handle types are")]
pub enum HandleKind {
    StaticPut,
    StaticGet,
    InstancePut,
    InstanceGet,
    InvokeStatic,
    InvokeInstance,
    InvokeConstructor,
    InvokeDirect,
    InvokeInterface,
}

impl HandleKind {
    /// Every kind, in the order of DEX's numbers, with its name in smali.
    pub(crate) const ALL: [(Self, &str); 9] = [
        (Self::StaticPut, "static-put"),
        (Self::StaticGet, "static-get"),
        (Self::InstancePut, "instance-put"),
        (Self::InstanceGet, "instance-get"),
        (Self::InvokeStatic, "invoke-static"),
        (Self::InvokeInstance, "invoke-instance"),
        (Self::InvokeConstructor, "invoke-constructor"),
        (Self::InvokeDirect, "invoke-direct"),
        (Self::InvokeInterface, "invoke-interface"),
    ];

    /// The kinds in the order of the JVM's numbers, which start at 1.
    const BY_JVM_NUMBER: [Self; 9] = [
        Self::InstanceGet,
        Self::StaticGet,
        Self::InstancePut,
        Self::StaticPut,
        Self::InvokeInstance,
        Self::InvokeStatic,
        Self::InvokeDirect,
        Self::InvokeConstructor,
        Self::InvokeInterface,
    ];

    /// The number that class files and `MethodHandleInfo` give it.
    pub fn jvm_number(self) -> i32 {
        1 + Self::BY_JVM_NUMBER.iter().take_while(|&&kind| kind != self).count() as i32
    }

    /// The kind with that number.
    pub fn from_jvm_number(number: i32) -> Option<Self> {
        Self::BY_JVM_NUMBER.get(usize::try_from(number).ok()?.checked_sub(1)?).copied()
    }

    pub(crate) fn is_field_access(self) -> bool {
        matches!(self, Self::StaticPut | Self::StaticGet | Self::InstancePut | Self::InstanceGet)
    }
}

/// The member behind a method handle.
#[derive(Clone, Debug, PartialEq)]
pub enum HandleTarget {
    /// For the get and put kinds.
    Field(Arc<FieldRef>),
    /// For the invoke kinds.
    Method(Arc<MethodRef>),
}

/// A method handle constant.
#[derive(Clone, Debug, PartialEq)]
pub struct MethodHandle {
    /// What it does.
    pub kind: HandleKind,
    /// What it does that to.
    pub target: HandleTarget,
}

/// The operand of `invoke-custom`.
#[derive(Clone, Debug, PartialEq)]
pub struct CallSite {
    /// The method that links the site.
    pub bootstrap: MethodHandle,
    /// The name passed to it.
    pub name: Name,
    /// The type of the call.
    pub proto: Proto,
    /// Its further arguments.
    pub arguments: Vec<EncodedValue>,
    /// For a dynamic constant, which takes nothing and is worked out once for its class: its place in the constant pool.
    pub constant: Option<u16>,
}

impl CallSite {
    /// What the arguments count against the limit on bootstrap arguments. Lowering copies their text into generated
    /// code, so a long string counts as several values.
    pub(crate) fn argument_size(&self) -> usize {
        let size = |argument: &EncodedValue| match argument {
            EncodedValue::String(text) => 1 + text.len() / 16,
            EncodedValue::Dynamic(constant) => 1 + constant.argument_size(),
            _ => 1,
        };
        self.arguments.iter().map(size).sum()
    }
}
