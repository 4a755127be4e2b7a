//! An object as the walk knows it.

use std::rc::Rc;

use smallvec::SmallVec;

use super::hints::Route;
use super::layouts::Layout;
use crate::ir::{Pos, Value};

/// Names an object within one round. Each allocation and each merge makes new ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub u32);

/// What a variable or a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// An ordinary value of the new graph.
    Value(Value),
    Object(ObjectId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Not allocated. Its cells say all there is to know.
    Virtual,
    /// Virtual if the int `is_virtual` is 1 at run time. If that is 0, `reference` stands for it.
    ///
    /// - It is an instance, not an array, and is not locked.
    /// - `reference` is null or an instance of its class. For an immutable object it may be anything.
    /// - Its constant cells are right in both cases, so loading one needs no test. They may hold other lazy objects,
    ///   but no virtual one.
    /// - Its mutable cells are right only while it is virtual, and hold only values.
    Lazy { is_virtual: Value, reference: Value },
    /// In the heap, as this value. Its constant cells are still right, unless they have been cleared.
    Materialized(Value),
}

#[derive(Clone)]
pub struct Object {
    pub layout: Rc<Layout>,
    pub status: Status,
    /// In the order of the layout.
    pub cells: Vec<Content>,
    /// How many times the thread holds its lock.
    pub locks: u32,
    /// A `publish` of its final fields may have been removed, which must be made up for when it is materialized.
    pub needs_publish: bool,
    /// Where the program allocates it; after merges, a few of those places.
    pub sites: SmallVec<[Pos; 2]>,
    /// How often the program allocates it, which is the most that keeping it out of the heap can save.
    pub allocation_frequency: f32,
    /// A few of the merges that made it lazy. They are charged for what that costs.
    pub lazy_at: SmallVec<[Route; 1]>,
}
