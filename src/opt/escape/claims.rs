//! Which objects of a plan each object of one path stands for.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::objects::ObjectId;
use super::path::Path;

/// The indexes of two objects of a plan, in ascending order.
pub type Pair = [usize; 2];

#[derive(Clone, Default)]
pub struct Claims {
    indexes: FxHashMap<ObjectId, SmallVec<[usize; 2]>>,
    /// The objects that stand for more than one.
    shared: Vec<ObjectId>,
}

impl Claims {
    pub fn of(&self, id: ObjectId) -> &[usize] {
        self.indexes.get(&id).map_or(&[], |indexes| indexes)
    }

    pub fn add(&mut self, id: ObjectId, index: usize) {
        let indexes = self.indexes.entry(id).or_default();
        indexes.push(index);
        self.shared.extend((indexes.len() == 2).then_some(id));
    }

    /// The objects of the plan that this path may make the same, each pair with one of the path's objects behind it.
    pub fn twins(&self, path: &Path) -> Vec<(Pair, ObjectId)> {
        let mut pairs = Vec::new();
        for [a, b] in self.shared.iter().map(|&id| [id, id]).chain(path.twins.iter().map(|twins| twins.pair)) {
            for &first in self.of(a) {
                let seconds = self.of(b).iter().filter(|&&second| a != b || first < second);
                pairs.extend(seconds.map(|&second| ([first.min(second), first.max(second)], a)));
            }
        }
        pairs
    }
}
