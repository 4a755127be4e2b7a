//! The types of values, and the lattice of reference types.

use super::KnownClass;
use crate::bytecode::{Numeric, Storage, Type};
use crate::contract::host::{ClassId, ClassKind, Constant, Host};

/// How the machine holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Void,
    Int,
    Long,
    Float,
    Double,
    Ref,
}

impl Kind {
    pub fn of(ty: &Type) -> Self {
        ty.storage().map_or(Self::Void, Self::from)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::Long | Self::Double)
    }

    /// What a new field of this kind holds.
    pub fn zero(self) -> Constant {
        match self {
            Self::Void | Self::Int => Constant::Int(0),
            Self::Long => Constant::Long(0),
            Self::Float => Constant::Float(0),
            Self::Double => Constant::Double(0),
            Self::Ref => Constant::Null,
        }
    }

    /// The storage that keeps all of a value.
    pub fn storage(self) -> Storage {
        match self {
            Self::Void | Self::Int => Storage::Int,
            Self::Long => Storage::Long,
            Self::Float => Storage::Float,
            Self::Double => Storage::Double,
            Self::Ref => Storage::Reference,
        }
    }
}

impl From<Storage> for Kind {
    fn from(storage: Storage) -> Self {
        match storage {
            Storage::Boolean | Storage::Byte | Storage::Char | Storage::Short | Storage::Int => Self::Int,
            Storage::Long => Self::Long,
            Storage::Float => Self::Float,
            Storage::Double => Self::Double,
            Storage::Reference => Self::Ref,
        }
    }
}

impl From<Numeric> for Kind {
    fn from(numeric: Numeric) -> Self {
        match numeric {
            Numeric::Int => Self::Int,
            Numeric::Long => Self::Long,
            Numeric::Float => Self::Float,
            Numeric::Double => Self::Double,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Nullness {
    Maybe,
    Never,
    Always,
}

/// A kind, and for a reference all that is proven about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty {
    pub kind: Kind,
    /// Unless it is null, the value is an instance of this.
    pub class: Option<ClassId>,
    /// Unless it is null, the value's class is `class` itself.
    pub is_exact: bool,
    pub nullness: Nullness,
}

impl From<Kind> for Ty {
    fn from(kind: Kind) -> Self {
        Self { kind, class: None, is_exact: false, nullness: Nullness::Maybe }
    }
}

impl Ty {
    pub const NULL: Self = Self { kind: Kind::Ref, class: None, is_exact: false, nullness: Nullness::Always };

    /// An object of exactly this class.
    pub fn exactly(class: ClassId) -> Self {
        Self { kind: Kind::Ref, class: Some(class), is_exact: true, nullness: Nullness::Never }
    }

    /// Null, or an instance of `class`.
    pub fn instance_of(class: ClassId, host: &dyn Host) -> Self {
        Self { kind: Kind::Ref, class: Some(class), is_exact: host.class(class).is_final, nullness: Nullness::Maybe }
    }

    /// What the declared type of a field, a parameter or a result proves. An interface or a missing class proves
    /// nothing, since the verifier lets any reference pass for those.
    pub fn declared(holder: ClassId, ty: &Type, host: &dyn Host) -> Self {
        if !ty.is_reference() {
            return Kind::of(ty).into();
        }
        let trusted = host.find_class_for(holder, ty).filter(|&class| is_verified_type(class, host));
        let object_array = || ty.is_array().then(|| host.find_class(&KnownClass::ObjectArray.name())).flatten();
        trusted.or_else(object_array).map_or(Kind::Ref.into(), |class| Self::instance_of(class, host))
    }

    /// Null, or an instance of a class of the library.
    pub fn known(class: KnownClass, host: &dyn Host) -> Self {
        host.find_class(&class.name()).map_or(Kind::Ref.into(), |class| Self::instance_of(class, host))
    }

    pub fn non_null(self) -> Self {
        Self { nullness: Nullness::Never, ..self }
    }

    pub fn is_non_null(self) -> bool {
        self.nullness == Nullness::Never
    }

    pub fn is_null(self) -> bool {
        self.nullness == Nullness::Always
    }

    pub fn exact_class(self) -> Option<ClassId> {
        self.class.filter(|_| self.is_exact)
    }

    /// Whether a non-null value of this type is an instance of `target`, if the type decides that.
    pub fn is_instance_of(self, target: ClassId, host: &dyn Host) -> Option<bool> {
        let Some(class) = self.class else {
            return host.class(target).superclass.is_none().then_some(true);
        };
        if host.is_subtype(class, target) {
            return Some(true);
        }
        (self.is_exact || are_disjoint(class, target, host)).then_some(false)
    }

    /// The type of the elements, if this is an array of references.
    pub fn element(self, host: &dyn Host) -> Self {
        match self.class.map(|class| host.class(class).kind) {
            Some(ClassKind::ReferenceArray(component)) => Self::instance_of(component, host),
            _ => Kind::Ref.into(),
        }
    }

    /// How the elements are kept, if this is known to be an array.
    pub fn element_storage(self, host: &dyn Host) -> Option<Storage> {
        match host.class(self.class?).kind {
            ClassKind::PrimitiveArray(storage) => Some(storage),
            ClassKind::ReferenceArray(_) => Some(Storage::Reference),
            ClassKind::Instance | ClassKind::Interface => None,
        }
    }

    /// Whether no object has both types.
    pub fn excludes(self, other: Self, host: &dyn Host) -> bool {
        let rules_out = |a: Self, b: Self| b.class.is_some_and(|class| a.is_instance_of(class, host) == Some(false));
        self.class != other.class && (rules_out(self, other) || rules_out(other, self))
    }

    /// What holds for a value that has one type or the other.
    pub fn join(self, other: Self, host: &dyn Host) -> Self {
        if self == other || self.kind != Kind::Ref {
            return self;
        }
        let nullness = if self.nullness == other.nullness { self.nullness } else { Nullness::Maybe };
        if self.is_null() || other.is_null() {
            return Self { nullness, ..if self.is_null() { other } else { self } };
        }
        let class = self.class.zip(other.class).and_then(|(a, b)| common_supertype(a, b, host));
        let is_exact = self.is_exact && other.is_exact && self.class == other.class;
        Self { kind: Kind::Ref, class, is_exact, nullness }
    }

    /// What holds for a value that has both types. If they contradict each other, the code is dead or the value is
    /// null, so either answer is right.
    pub fn meet(self, other: Self, host: &dyn Host) -> Self {
        if self == other || self.kind != Kind::Ref {
            return self;
        }
        let prefer_other = match (self.class, other.class) {
            (_, None) => false,
            (None, _) => true,
            _ if self.is_exact || other.is_exact => !self.is_exact,
            (Some(mine), Some(theirs)) => {
                host.is_subtype(theirs, mine)
                    || (host.class(mine).kind == ClassKind::Interface && !host.is_subtype(mine, theirs))
            }
        };
        let nullness = if self.nullness == Nullness::Maybe { other.nullness } else { self.nullness };
        Self { nullness, ..if prefer_other { other } else { self } }
    }
}

fn is_verified_type(class: ClassId, host: &dyn Host) -> bool {
    match host.class(class).kind {
        ClassKind::Interface => false,
        ClassKind::ReferenceArray(component) => is_verified_type(component, host),
        ClassKind::Instance | ClassKind::PrimitiveArray(_) => true,
    }
}

/// Whether no class can ever be a subtype of both.
fn are_disjoint(a: ClassId, b: ClassId, host: &dyn Host) -> bool {
    if host.is_subtype(a, b) || host.is_subtype(b, a) {
        return false;
    }
    let (a, b) = (host.class(a), host.class(b));
    match (a.kind, b.kind) {
        (ClassKind::ReferenceArray(a), ClassKind::ReferenceArray(b)) => are_disjoint(a, b, host),
        (ClassKind::Interface, _) | (_, ClassKind::Interface) => a.is_final || b.is_final,
        _ => true,
    }
}

fn common_supertype(a: ClassId, b: ClassId, host: &dyn Host) -> Option<ClassId> {
    if host.is_subtype(a, b) {
        return Some(b);
    }
    std::iter::successors(Some(a), |&class| host.class(class).superclass).find(|&class| host.is_subtype(b, class))
}
