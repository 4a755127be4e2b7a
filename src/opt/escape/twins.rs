//! Lazy objects that may be one and the same.
//!
//! ```text
//! p = new Point(..); if p.x > best.x { best = p }; use(p)
//! ```
//!
//! After the merge `best` is `p` on one path only. If the object is immutable, each name can keep its own copy of the
//! cells, and only identity needs care. So the two become *twins*, with a flag that tells at run time whether they are
//! the same. Comparing them reads the flag, materializing one hands its reference to the other, and an exit rebuilds
//! them as one object.

use super::Round;
use super::objects::{ObjectId, Status};
use super::path::Path;
use crate::ir::{Arith, Op, Value};
use crate::trace::Event;

#[derive(Clone, Copy)]
pub struct Twins {
    pub pair: [ObjectId; 2],
    /// 1 if both are virtual and stand for one object, else 0. A path lists every pair for which it can be 1,
    /// so the twin of a twin needs no search.
    pub are_same: Value,
}

impl Twins {
    pub fn other_than(self, id: ObjectId) -> Option<ObjectId> {
        self.pair.iter().position(|&own| own == id).map(|index| self.pair[1 - index])
    }
}

impl Path {
    /// The flag of two objects that are twins.
    pub fn sameness(&self, a: ObjectId, b: ObjectId) -> Option<Value> {
        self.twins.iter().find(|twins| twins.other_than(a) == Some(b)).map(|twins| twins.are_same)
    }
}

impl Round<'_, '_> {
    /// Tells the twins of an object that it is in the heap now.
    pub fn share_with_twins(&mut self, path: &mut Path, id: ObjectId, reference: Value) {
        let own: Vec<_> = path.twins.extract_if(.., |twins| twins.pair.contains(&id)).collect();
        for (twin, are_same) in own.into_iter().filter_map(|twins| Some((twins.other_than(id)?, twins.are_same))) {
            let Status::Lazy { is_virtual, real } = path.objects[&twin].status else { unreachable!("twins are lazy") };
            let is_virtual = self.emit(path, Op::Arith(Arith::Xor), &[is_virtual, are_same]);
            let real = self.emit(path, Op::Select, &[are_same, reference, real]);
            path.object_mut(twin).status = Status::Lazy { is_virtual, real };
            // Where the twin has become real, its other flags must be 0.
            for index in 0..path.twins.len() {
                let other = path.twins[index];
                if other.pair.contains(&twin) {
                    path.twins[index].are_same = self.emit(path, Op::Arith(Arith::And), &[other.are_same, is_virtual]);
                }
            }
            self.events.push(Event::EscapeTwinMaterialized);
        }
    }
}
