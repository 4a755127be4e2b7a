//! Symbolic references: types, prototypes, fields, methods and string literals.

use std::fmt;
use std::sync::Arc;

use super::well_known::{CONSTRUCTOR, OBJECT};
use super::{Storage, Width};

/// The name of a member, a source file or a local variable.
pub type Name = Arc<str>;

/// A string literal, as UTF-16 that may hold lone surrogates.
pub type JavaString = Arc<[u16]>;

/// A type descriptor, such as `I`, `[J` or `Ljava/lang/String;`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(Arc<str>);

impl Type {
    /// Wraps a descriptor that is known to be well formed. Text from outside goes through [`Type::parse`].
    ///
    /// It checks nothing, and need not: a type only names a class, and a `Program` takes classes only from its readers.
    pub fn new(descriptor: impl Into<Arc<str>>) -> Self {
        Self(descriptor.into())
    }

    /// Checks a descriptor from an input. A class name may hold no `.`: that marks a class which the VM generated.
    pub fn parse(descriptor: &str) -> Option<Self> {
        let element = descriptor.trim_start_matches('[');
        let dimensions = descriptor.len() - element.len();
        let well_formed = match element.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')) {
            Some(name) => name.split('/').all(|part| !part.is_empty() && !part.contains(['.', ';', '['])),
            None => matches!(element, "Z" | "B" | "C" | "S" | "I" | "J" | "F" | "D") || descriptor == "V",
        };
        (well_formed && dimensions <= 255).then(|| Self::new(descriptor))
    }

    /// Checks the name of a class as a class file spells it, such as `java/lang/String`.
    pub(crate) fn of_class(internal_name: &str) -> Option<Self> {
        Self::parse(&format!("L{internal_name};"))
    }

    /// Where a class belongs in a JAR, such as `java/lang/String.class`. `None` for other types.
    pub(crate) fn class_file_path(&self) -> Option<String> {
        Some(format!("{}.class", self.0.strip_prefix('L')?.strip_suffix(';')?))
    }

    /// The descriptor.
    pub fn descriptor(&self) -> &str {
        &self.0
    }

    /// How a value of this type is kept in a field or an array; `None` for `void`.
    pub fn storage(&self) -> Option<Storage> {
        Some(match self.0.as_bytes().first()? {
            b'V' => return None,
            b'Z' => Storage::Boolean,
            b'B' => Storage::Byte,
            b'C' => Storage::Char,
            b'S' => Storage::Short,
            b'I' => Storage::Int,
            b'J' => Storage::Long,
            b'F' => Storage::Float,
            b'D' => Storage::Double,
            _ => Storage::Reference,
        })
    }

    /// Whether this is a class, an interface or an array.
    pub fn is_reference(&self) -> bool {
        self.storage() == Some(Storage::Reference)
    }

    /// Whether this is a class or an interface.
    pub fn is_class(&self) -> bool {
        self.0.starts_with('L')
    }

    /// Whether this is `java.lang.Object`.
    pub fn is_object(&self) -> bool {
        *self.0 == *OBJECT
    }

    /// Whether this is an array.
    pub fn is_array(&self) -> bool {
        self.0.starts_with('[')
    }

    /// The number of registers that a value of this type takes.
    pub fn register_count(&self) -> usize {
        self.storage().map_or(0, |storage| if storage.width() == Width::Wide { 2 } else { 1 })
    }

    /// The type of an array's elements.
    pub fn component(&self) -> Option<Self> {
        self.0.strip_prefix('[').map(Self::new)
    }

    /// The type of arrays of this type.
    pub fn array(&self) -> Self {
        Self::new(format!("[{}", self.0))
    }

    /// The name as Java source spells it: `int[]`, `java.util.Map$Entry`.
    pub fn java_name(&self) -> String {
        let element = self.0.trim_start_matches('[');
        let name = match element {
            "V" => "void",
            "Z" => "boolean",
            "B" => "byte",
            "C" => "char",
            "S" => "short",
            "I" => "int",
            "J" => "long",
            "F" => "float",
            "D" => "double",
            class => class.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).unwrap_or(class),
        };
        name.replace('/', ".") + &"[]".repeat(self.0.len() - element.len())
    }
}

/// The parameter and result types of a method, without the receiver.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Proto {
    /// The declared parameters.
    pub params: Arc<[Type]>,
    /// The result, `V` for none.
    pub result: Type,
}

impl Proto {
    /// Checks and splits a descriptor such as `(I[J)V`.
    pub fn parse(descriptor: &str) -> Option<Self> {
        let mut rest = descriptor.strip_prefix('(')?;
        let mut params = Vec::new();
        while !rest.starts_with(')') {
            let element = rest.trim_start_matches('[');
            let element_length = if element.starts_with('L') { element.find(';')? + 1 } else { 1 };
            let (param, after) = rest.split_at_checked(rest.len() - element.len() + element_length)?;
            params.push(Type::parse(param).filter(|param| param.storage().is_some())?);
            rest = after;
        }
        Some(Self { params: params.into(), result: Type::parse(&rest[1..])? })
    }

    /// The parameters, and then the result.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.params.iter().chain([&self.result])
    }

    /// The number of registers that the parameters take.
    pub fn register_count(&self) -> usize {
        self.params.iter().map(Type::register_count).sum()
    }
}

/// A field as an instruction names it; it may be declared in a supertype of `class`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldRef {
    /// Where the search for the field starts.
    pub class: Type,
    /// The field's name.
    pub name: Name,
    /// The field's type.
    pub ty: Type,
}

/// A method as an instruction names it; it may be declared in a supertype of `class`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodRef {
    /// Where the search for the method starts.
    pub class: Type,
    /// The method's name.
    pub name: Name,
    /// The method's prototype.
    pub proto: Proto,
}

impl MethodRef {
    /// Whether its name, as `La/b/C;->f(I)I` or `a.b.C.f`, contains a pattern in which `*` stands for any text.
    pub fn matches(&self, pattern: &str) -> bool {
        let contains =
            |name: &str| pattern.split('*').try_fold(name, |rest, part| Some(rest.split_once(part)?.1)).is_some();
        contains(&self.to_string()) || contains(&format!("{}.{}", self.class.java_name(), self.name))
    }

    /// Whether this names an instance constructor.
    pub fn is_constructor(&self) -> bool {
        &*self.name == CONSTRUCTOR
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Proto {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(")?;
        self.params.iter().try_for_each(|param| f.write_str(param.descriptor()))?;
        write!(f, "){}", self.result)
    }
}

impl fmt::Display for FieldRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}->{}:{}", self.class, self.name, self.ty)
    }
}

impl fmt::Display for MethodRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}->{}{}", self.class, self.name, self.proto)
    }
}

macro_rules! debug_as_display {
    ($($name:ty),*) => {$(
        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}
debug_as_display!(Type, Proto, FieldRef, MethodRef);
