//! A persistent map from cells to facts, which finds the cells that an access may alias without looking at the rest.
//!
//! A key packs an address into 128 bits, in the order in which [`Aliases`] tells cells apart:
//!
//! ```text
//! family | origin of the object | age of the object | base of the index | offset of the index
//! ```
//!
//! So the cells that may alias one lie in at most two ranges of keys. A store to `a[i + 1]` skips all other offsets
//! from `i`, and a store to a new object skips all older objects. Keys depend on the graph, so a pass must not replace
//! the values that an address in the map is computed from.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::alias::{Address, Aliases, split_offset};
use super::trie::{Span, Trie};
use crate::ir::{Graph, Location};

/// How many nodes one search for overlapping cells may look at.
const MOST_STEPS: usize = 400;

/// The shift of each part of a key. The offset is in the lowest 32 bits.
const BASE: u32 = 32;
const AGE: u32 = 64;
const ORIGIN: u32 = 96;
const FAMILY: u32 = 98;

/// The families of array elements come before those of fields.
const ELEMENT_FAMILIES: usize = 9;

#[derive(Clone, Copy)]
enum Origin {
    Unknown,
    Allocated,
    Private,
}

/// An address in packed form. Two addresses have the same key only if they name the same cell.
#[derive(Clone, Copy)]
pub struct Key {
    bits: u128,
    origin: Origin,
    address: Address,
}

impl Key {
    pub fn new(graph: &Graph, aliases: &Aliases, address: Address) -> Self {
        let origin = match address.object {
            Some(object) if aliases.is_private(graph, object) => Origin::Private,
            Some(object) if graph[object].op.is_allocation() => Origin::Allocated,
            _ => Origin::Unknown,
        };
        let age = address.object.map_or(0, |object| aliases.age(graph, object));
        let (base, offset) = match address.index.map(|index| split_offset(graph, index)) {
            None => (0, 0),
            Some((None, offset)) => (1, offset),
            Some((Some(base), offset)) => (2 + base.index(), offset),
        };
        let cell = u128::from(age) << AGE | (base as u128) << BASE | u128::from(offset.cast_unsigned());
        Self { bits: family(address.location).first | (origin as u128) << ORIGIN | cell, origin, address }
    }

    /// The ranges of keys whose objects may be the same as this key's.
    fn aliasing_spans(self) -> [Span; 2] {
        let own = Span::around(self.bits, AGE);
        let with_origin = |origin: Origin| self.bits & !(0b11 << ORIGIN) | (origin as u128) << ORIGIN;
        let (unknown, allocated) = (with_origin(Origin::Unknown), with_origin(Origin::Allocated));
        let all_unknown = Span::around(unknown, ORIGIN);
        let younger_unknown = Span { first: unknown, ..all_unknown };
        let older_allocated = Span { last: allocated, ..Span::around(allocated, ORIGIN) };
        match self.origin {
            Origin::Private => [own, own],
            Origin::Allocated => [own, younger_unknown],
            Origin::Unknown => [all_unknown, older_allocated],
        }
    }

    /// Whether all these keys index with the same base as this one, but with other offsets, so that none can alias it.
    fn is_at_other_offset(self, keys: Span) -> bool {
        let with_own_index = Span::around(keys.first, AGE).first | self.bits & Span::around(0, AGE).last;
        Span::around(with_own_index, BASE).contains(keys) && !keys.contains(Span::of(with_own_index))
    }
}

fn family(location: Location) -> Span {
    let number = match location {
        Location::Element(storage) => storage as usize,
        Location::Static(field) | Location::Field(field) => ELEMENT_FAMILIES + field.index(),
    };
    Span::around((number as u128) << FAMILY, FAMILY)
}

/// What a map says about one cell.
pub trait Fact: Clone {
    fn address(&self) -> Address;
}

#[derive(Clone)]
pub struct CellMap<T>(Trie<T>);

impl<T> Default for CellMap<T> {
    fn default() -> Self {
        Self(Trie::default())
    }
}

impl<T: Fact> CellMap<T> {
    /// The fact about a cell, if it was inserted with the very same operands.
    pub fn get(&self, key: Key) -> Option<&T> {
        self.get_by_any_name(key).filter(|fact| fact.address() == key.address)
    }

    /// The fact about a cell, even if its index is another instruction with the same base and offset.
    pub fn get_by_any_name(&self, key: Key) -> Option<&T> {
        self.0.get(key.bits)
    }

    pub fn insert(&mut self, key: Key, fact: T) {
        self.0.insert(key.bits, fact);
    }

    pub fn insert_all(&mut self, other: &Self) {
        other.0.search(|_| true, |bits, fact| self.0.insert(bits, fact.clone()));
    }

    pub fn remove(&mut self, key: Key) {
        if self.get_by_any_name(key).is_some() {
            self.0.remove(Span::of(key.bits));
        }
    }

    pub fn remove_family(&mut self, location: Location) {
        self.0.remove(family(location));
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// The facts about the cells that may overlap one, or `None` if finding them takes too long.
    pub fn overlapping(&self, graph: &Graph, aliases: &Aliases, key: Key) -> Option<SmallVec<[&T; 4]>> {
        let (aliasing_spans, mut found, mut steps) = (key.aliasing_spans(), SmallVec::new(), 0);
        let enters = |keys: Span| {
            steps += 1;
            steps <= MOST_STEPS && aliasing_spans.iter().any(|span| span.meets(keys)) && !key.is_at_other_offset(keys)
        };
        self.0.search(enters, |bits, fact| {
            debug_assert_eq!(bits, Key::new(graph, aliases, fact.address()).bits, "a listed address has changed");
            found.extend(aliases.may_overlap(graph, fact.address(), key.address).then_some(fact));
        });
        (steps <= MOST_STEPS).then_some(found)
    }

    /// Combines two maps. `combine` is called for each cell whose entry they do not share physically, and the two facts
    /// may have different addresses for that cell.
    pub fn merge(&self, other: &Self, combine: impl FnMut([Option<&T>; 2]) -> Option<T>) -> Self {
        Self(self.0.merge(&other.0, combine))
    }

    /// Changes or removes each fact.
    pub fn filter_map(&self, mut update: impl FnMut(&T) -> Option<T>) -> Self {
        self.merge(&Self::default(), |[fact, _]| update(fact?))
    }
}
