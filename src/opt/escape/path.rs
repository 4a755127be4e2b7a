//! The state of the walk at one point of the control flow. A branch copies it, and a merge combines several.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Round;
use super::objects::{Content, Object, ObjectId, Status};
use crate::ir::{Block, Op, Pos, Value};

/// With only this many variables, dropping the dead ones is not worth the time.
const FEW_VARIABLES: usize = 16;

#[derive(Clone)]
pub struct Path {
    /// The block of the original graph that is being visited.
    pub block: Block,
    /// The block of the new graph that receives instructions. It starts as `block`, and moves on with each test of a
    /// lazy object's flag.
    pub output: Block,
    pub pos: Pos,
    /// The *variables*: values of the original graph that refer to an object of the walk, or that a merge has renamed.
    pub variables: FxHashMap<Value, Content>,
    /// Paths share an object until one of them changes it.
    pub objects: FxHashMap<ObjectId, Rc<Object>>,
    /// The last checkpoint, as rewritten.
    pub checkpoint: Option<Value>,
    /// How many of the following checkpoints may be dropped in favour of that one.
    pub droppable_checkpoints: usize,
    /// A block that conditionally stores to a lazy object. It needs a copy of the checkpoint that follows the store.
    pub awaits_checkpoint: Option<Block>,
}

impl Path {
    /// A path without objects, at the start of a block.
    pub fn new(block: Block, pos: Pos) -> Self {
        Self {
            block,
            output: block,
            pos,
            variables: FxHashMap::default(),
            objects: FxHashMap::default(),
            checkpoint: None,
            droppable_checkpoints: 0,
            awaits_checkpoint: None,
        }
    }

    pub fn object_mut(&mut self, id: ObjectId) -> &mut Object {
        Rc::make_mut(self.objects.get_mut(&id).expect("an object that is referred to is on the path"))
    }

    /// `None` for a plain value.
    pub fn status(&self, content: Content) -> Option<Status> {
        if let Content::Object(id) = content { Some(self.objects[&id].status) } else { None }
    }

    /// The object, if it would have to be materialized to be used as a value.
    pub fn virtual_or_lazy(&self, content: Content) -> Option<ObjectId> {
        match content {
            Content::Object(id) if !matches!(self.objects[&id].status, Status::Materialized(_)) => Some(id),
            Content::Object(_) | Content::Value(_) => None,
        }
    }

    /// The value, if the content is not virtual or lazy.
    pub fn as_value(&self, content: Content) -> Option<Value> {
        match content {
            Content::Value(value) => Some(value),
            Content::Object(id) if let Status::Materialized(value) = self.objects[&id].status => Some(value),
            Content::Object(_) => None,
        }
    }

    /// Keeps the path cheap to copy at branches. It waits until most variables are dead, to spread its cost.
    pub fn drop_dead(&mut self, live: &[Value]) {
        if self.variables.len() <= 2 * live.len() + FEW_VARIABLES {
            return;
        }
        self.variables = live.iter().filter_map(|variable| Some((*variable, *self.variables.get(variable)?))).collect();
        let mut all = std::mem::take(&mut self.objects);
        let mut work: Vec<_> = self.variables.values().copied().collect();
        while let Some(content) = work.pop() {
            if let Content::Object(id) = content
                && let Some(object) = all.remove(&id)
            {
                work.extend(&object.cells);
                self.objects.insert(id, object);
            }
        }
    }
}

impl Round<'_, '_> {
    pub fn add_object(&mut self, path: &mut Path, object: Object) -> ObjectId {
        self.object_count += 1;
        path.objects.insert(ObjectId(self.object_count), Rc::new(object));
        ObjectId(self.object_count)
    }

    /// What an operand of the original graph is on this path.
    pub fn content(&self, path: &Path, operand: Value) -> Content {
        let variable = path.variables.get(&self.analysis.original.root(operand));
        variable.copied().unwrap_or_else(|| Content::Value(self.graph.resolve(operand)))
    }

    pub fn emit(&mut self, path: &Path, op: Op, args: &[Value]) -> Value {
        self.graph.append(path.output, op, args, path.pos)
    }
}
