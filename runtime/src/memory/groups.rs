//! Metadata that can die. A *group* is the records, statics and roots of one class loader.
//!
//! A young collection takes every group's roots for granted. A full one keeps a group only if it reaches the group's
//! holder or an instance of one of its classes, a thread runs its code, or a live group needs it. The rest are freed.

use dexlift_compiler::abi::Address;
use rustc_hash::{FxHashMap, FxHashSet};

/// Names a group. A number is never used twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Group(pub u32);

impl Group {
    /// What lives as long as the heap.
    pub const PERMANENT: Self = Self(0);
}

#[derive(Default)]
pub(super) struct Members {
    /// The root of the object whose life keeps the group; 0 in the permanent one.
    pub holder: Address,
    /// The roots that lie in its blocks.
    pub statics: Vec<Address>,
    /// The slots of its [`Root`](super::Root)s.
    pub roots: FxHashSet<Address>,
    /// The address and the size of each piece of metadata.
    pub blocks: Vec<(Address, u32)>,
    pub needs: FxHashSet<Group>,
}

impl Members {
    pub fn slots(&self) -> impl Iterator<Item = Address> {
        self.statics.iter().chain(&self.roots).copied()
    }
}

pub(super) type Groups = FxHashMap<Group, Members>;

/// The groups that a full collection has not reached yet.
pub(super) struct Unreached<'a> {
    groups: FxHashMap<Group, &'a Members>,
    /// Objects of one group tend to come together.
    latest: Group,
    /// Reached, but with roots that have not been traced.
    due: Vec<&'a Members>,
}

impl<'a> Unreached<'a> {
    pub fn new(groups: &'a Groups) -> Self {
        let groups = groups.iter().map(|(&group, members)| (group, members)).collect();
        let mut unreached = Self { groups, latest: Group::PERMANENT, due: Vec::new() };
        unreached.due.extend(unreached.groups.remove(&Group::PERMANENT));
        unreached
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    #[inline(always)]
    pub fn reach(&mut self, group: Group) {
        if group != Group::PERMANENT && std::mem::replace(&mut self.latest, group) != group {
            self.due.extend(self.groups.remove(&group));
        }
    }

    /// A group whose roots must be traced. `is_live` tells whether the object in a root has been reached.
    pub fn next_due(&mut self, is_live: impl Fn(Address) -> bool) -> Option<&'a Members> {
        if self.due.is_empty() {
            self.due.extend(self.groups.extract_if(|_, members| is_live(members.holder)).map(|(_, members)| members));
        }
        self.due.pop().inspect(|members| members.needs.iter().for_each(|&needed| self.reach(needed)))
    }

    pub fn into_dead(self) -> FxHashSet<Group> {
        self.groups.into_keys().collect()
    }
}
