//! Virtual objects, and which allocations can become one.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::hints::Route;
use crate::analysis::Cfg;
use crate::analysis::shapes::virtual_shape;
use crate::ir::{Graph, Kind, Location, Pos, Shape, Ty, Value};

const MOST_SELECTED_ELEMENTS: u32 = 4;

pub struct CellLayout {
    pub location: Location,
    pub ty: Ty,
    /// Only constructors write it.
    pub is_constant: bool,
}

pub struct Layout {
    pub shape: Shape,
    pub cells: Vec<CellLayout>,
}

impl Layout {
    /// Whether it is an instance that only constructors write to.
    pub fn is_immutable(&self) -> bool {
        self.shape.length.is_none() && self.cells.iter().all(|cell| cell.is_constant)
    }
}

/// Whether it is an array of so few numbers that it stays virtual even where its index is not a constant.
pub fn is_selectable(shape: Shape, location: Location) -> bool {
    matches!(location, Location::Element(storage) if Kind::from(storage) != Kind::Ref)
        && shape.length.is_some_and(|length| (1..=MOST_SELECTED_ELEMENTS).contains(&length))
}

/// The layout of each allocation that can be virtual.
pub struct Layouts(FxHashMap<Value, Rc<Layout>>);

impl Layouts {
    pub fn new(graph: &mut Graph, cfg: &Cfg) -> Self {
        let (mut by_shape, mut layouts) = (FxHashMap::default(), FxHashMap::default());
        let insts = cfg.order.iter().flat_map(|&block| &graph[block].insts);
        for inst in insts.copied().filter(|&inst| graph[inst].op.is_allocation()).collect::<Vec<_>>() {
            if let Ok(shape) = virtual_shape(graph, inst) {
                layouts
                    .insert(inst, Rc::clone(by_shape.entry(shape).or_insert_with(|| Rc::new(lay_out(graph, shape)))));
            }
        }
        Self(layouts)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn shapes(&self) -> FxHashSet<Shape> {
        self.0.values().map(|layout| layout.shape).collect()
    }

    pub fn of(&self, allocation: Value) -> Option<&Rc<Layout>> {
        self.0.get(&allocation)
    }
}

fn lay_out(graph: &mut Graph, shape: Shape) -> Layout {
    let host = graph.host;
    let cells = if shape.length.is_some() {
        let element = |(_, storage)| {
            let ty = if Kind::from(storage) == Kind::Ref {
                Ty::exactly(shape.class).element(host)
            } else {
                Kind::from(storage).into()
            };
            CellLayout { location: Location::Element(storage), ty, is_constant: false }
        };
        shape.layout(host).into_iter().map(element).collect()
    } else {
        let class = host.class(shape.class);
        let field = |info| {
            let field = graph.field_id(info);
            CellLayout {
                location: Location::Field(field),
                ty: graph[field].ty,
                is_constant: graph[field].info.is_constant,
            }
        };
        class.fields.iter().map(field).collect()
    };
    Layout { shape, cells }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub u32);

/// What a variable or a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    Value(Value),
    Object(ObjectId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Virtual,
    /// Virtual if the int is 1; if that is 0, the reference stands for it. Unless the object is immutable, the
    /// reference is null or an instance of its class. Its constant cells are right in both cases, where they exist,
    /// and hold only values and lazy or real objects. Its other cells hold only values. It is an instance, and is
    /// not locked.
    Lazy {
        is_virtual: Value,
        real: Value,
    },
    /// In the heap. Its constant cells are still right, unless it has no cells any more.
    Real(Value),
}

#[derive(Clone)]
pub struct Object {
    pub layout: Rc<Layout>,
    pub status: Status,
    pub cells: Vec<Content>,
    pub locks: u32,
    /// A constructor may have finished with its final fields, which must then be published with it.
    pub is_frozen: bool,
    /// Where it was allocated; a few of the places, after merges.
    pub sites: SmallVec<[Pos; 2]>,
    /// How often it is allocated, which is all that keeping it virtual can save.
    pub births: f32,
    /// A few of the merges that have kept it lazy.
    pub lazy_at: SmallVec<[Route; 1]>,
}
