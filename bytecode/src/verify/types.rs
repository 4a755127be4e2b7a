//! What a register can hold, and what two paths that meet leave in it.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::hierarchy::{Classes, Fit};
use crate::model::{Numeric, Pc, Type};

/// A merge of more classes than this is replaced by their common superclass.
const MAX_CANDIDATES: usize = 8;

/// The type of one register. A long or a double has its type in the first register of the pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RegType {
    Undefined,
    /// Paths disagree. It can be copied, but not used.
    Conflict,
    /// The constant 0, which serves as an int, a float or null.
    Zero,
    /// Another 32-bit constant, which serves as an int or a float.
    Constant,
    /// A 64-bit constant, which serves as a long or a double.
    WideConstant,
    Number(Numeric),
    /// The second register of a pair.
    High,
    Reference(RefId),
    /// Made by the `new-instance` at this pc, and not yet constructed.
    Allocated(Pc),
    /// The receiver of a constructor that has not yet called another.
    UnconstructedThis,
}

impl RegType {
    pub fn is_unconstructed(self) -> bool {
        matches!(self, Self::Allocated(_) | Self::UnconstructedThis)
    }

    /// Whether this can be copied and compared as a reference.
    pub fn is_reference(self) -> bool {
        matches!(self, Self::Zero | Self::Reference(_)) || self.is_unconstructed()
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::WideConstant | Self::Number(Numeric::Long | Numeric::Double))
    }

    pub fn serves_as(self, number: Numeric) -> bool {
        match self {
            Self::Zero | Self::Constant => !Self::Number(number).is_wide(),
            Self::WideConstant => Self::Number(number).is_wide(),
            _ => self == Self::Number(number),
        }
    }
}

/// An index into [`References`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RefId(u32);

impl RefId {
    /// The type with no candidates, whose only value is null.
    pub const NULL: Self = Self(0);
}

/// The types that a reference may have, in order.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Candidates {
    types: SmallVec<[Type; 1]>,
    /// There were too many candidates, and the one type is their common superclass. Later merges then take the common
    /// superclass as well, so that a type only gets more general and inference ends.
    is_joined: bool,
}

/// The reference types of one method.
pub(super) struct References {
    candidates: Vec<Candidates>,
    singles: FxHashMap<Type, RefId>,
    others: FxHashMap<Candidates, RefId>,
    merges: FxHashMap<(RefId, RefId), RefId>,
}

impl References {
    pub fn new() -> Self {
        Self {
            candidates: vec![Candidates::default()],
            singles: FxHashMap::default(),
            others: FxHashMap::default(),
            merges: FxHashMap::default(),
        }
    }

    pub fn types(&self, id: RefId) -> &[Type] {
        &self.candidates[id.0 as usize].types
    }

    pub fn single(&mut self, ty: &Type) -> RefId {
        if let Some(&id) = self.singles.get(ty) {
            return id;
        }
        let id = RefId(self.candidates.len() as u32);
        self.candidates.push(Candidates { types: smallvec![ty.clone()], is_joined: false });
        self.singles.insert(ty.clone(), id);
        id
    }

    pub fn any_of(&mut self, mut types: SmallVec<[Type; 1]>) -> RefId {
        types.sort_unstable();
        types.dedup();
        match &types[..] {
            [] => RefId::NULL,
            [only] => self.single(only),
            _ => self.intern(Candidates { types, is_joined: false }),
        }
    }

    fn intern(&mut self, candidates: Candidates) -> RefId {
        *self.others.entry(candidates).or_insert_with_key(|candidates| {
            self.candidates.push(candidates.clone());
            RefId(self.candidates.len() as u32 - 1)
        })
    }

    /// What a register holds where `new` arrives at a place that has seen `old`.
    pub fn merge(&mut self, classes: &Classes, old: RegType, new: RegType) -> RegType {
        use RegType::{Conflict, Constant, Number, Reference, Zero};
        match (old, new) {
            _ if old == new => old,
            (Reference(old), Reference(new)) => Reference(self.merge_references(classes, old, new)),
            (Zero, other @ (Constant | Reference(_))) | (other @ (Constant | Reference(_)), Zero) => other,
            (Number(number), other) | (other, Number(number)) if other.serves_as(number) => Number(number),
            _ => Conflict,
        }
    }

    pub fn merge_references(&mut self, classes: &Classes, old: RefId, new: RefId) -> RefId {
        if old == new || new == RefId::NULL {
            return old;
        }
        if let Some(&merged) = self.merges.get(&(old, new)) {
            return merged;
        }
        let mut types: SmallVec<[Type; 1]> = self.types(old).iter().cloned().collect();
        types.extend(self.types(new).iter().filter(|ty| !self.types(old).contains(ty)).cloned());
        let merged = if types.len() > MAX_CANDIDATES || self.candidates[old.0 as usize].is_joined {
            let joined = types.into_iter().reduce(|joined, ty| classes.join(&joined, &ty));
            self.intern(Candidates { types: joined.into_iter().collect(), is_joined: true })
        } else {
            self.any_of(types)
        };
        self.merges.insert((old, new), merged);
        merged
    }

    /// What is left of `id` once the object is known to be an instance of `class`.
    pub fn narrow(&mut self, classes: &Classes, id: RefId, class: &Type) -> RefId {
        let narrowed = self.types(id).iter().filter_map(|ty| match classes.fit(ty, class) {
            Fit::Yes | Fit::AfterCast => Some(ty.clone()),
            Fit::No => (classes.fit(class, ty) != Fit::No).then(|| class.clone()),
        });
        self.any_of(narrowed.collect())
    }

    /// Whether a reference may be used as a `target`.
    pub fn fit(&self, classes: &Classes, id: RefId, target: &Type) -> Fit {
        self.types(id).iter().fold(Fit::Yes, |all, ty| match (all, classes.fit(ty, target)) {
            (Fit::AfterCast, _) | (_, Fit::AfterCast) => Fit::AfterCast,
            (Fit::Yes, Fit::Yes) => Fit::Yes,
            _ => Fit::No,
        })
    }

    /// Names a type for a message.
    pub fn describe(&self, ty: RegType) -> String {
        match ty {
            RegType::Undefined => "no value",
            RegType::Conflict => "no value of one type on all paths",
            RegType::Zero => "the constant 0",
            RegType::Constant => "a 32-bit constant",
            RegType::WideConstant => "a 64-bit constant",
            RegType::Number(Numeric::Int) => "an int",
            RegType::Number(Numeric::Long) => "a long",
            RegType::Number(Numeric::Float) => "a float",
            RegType::Number(Numeric::Double) => "a double",
            RegType::High => "the high half of a pair",
            RegType::Allocated(_) => "an uninitialized object",
            RegType::UnconstructedThis => "an uninitialized `this`",
            RegType::Reference(RefId::NULL) => "null",
            RegType::Reference(id) => {
                return self.types(id).iter().map(Type::descriptor).collect::<Vec<_>>().join(" or ");
            }
        }
        .to_owned()
    }
}
