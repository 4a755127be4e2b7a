//! Which allocations escape analysis can track at all, whatever their uses.

use crate::ir::{Graph, Op, Shape, Value};

/// The most fields of a virtual object.
pub const MAX_FIELDS: usize = 64;
/// The most elements of a virtual array.
pub const MAX_ELEMENTS: i32 = 32;

/// Why an allocation can never be virtual.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// The collector must see the object: it has a finalizer, or is a `Reference`.
    Tracked,
    TooManyFields,
    TooManyElements,
    UnknownLength,
    UnknownClass,
}

/// The class and the length of the object that an allocation makes, if that can be virtual.
pub fn virtual_shape(graph: &Graph, allocation: Value) -> Result<Shape, Obstacle> {
    if let Op::New(class) = graph[allocation].op {
        return match graph.host.class(class) {
            info if info.is_tracked => Err(Obstacle::Tracked),
            info if info.fields.len() > MAX_FIELDS => Err(Obstacle::TooManyFields),
            _ => Ok(Shape { class, length: None }),
        };
    }
    let length = graph.as_int(graph[allocation].args[0]).ok_or(Obstacle::UnknownLength)?;
    if !(0..=MAX_ELEMENTS).contains(&length) {
        return Err(Obstacle::TooManyElements);
    }
    let class = graph[allocation].ty.exact_class().ok_or(Obstacle::UnknownClass)?;
    Ok(Shape { class, length: Some(length as u32) })
}
