//! The cells of each allocation that can be virtual.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::analysis::shapes::virtual_shape;
use crate::ir::{Graph, Kind, Location, Shape, Ty, Value};

/// A field or an element.
pub struct CellLayout {
    pub location: Location,
    pub ty: Ty,
    /// It is a final field that only constructors write.
    pub is_constant: bool,
}

pub struct Layout {
    pub shape: Shape,
    /// The fields in the host's order, or the elements.
    pub cells: Vec<CellLayout>,
}

impl Layout {
    /// Whether it is an instance whose fields are all constant.
    pub fn is_immutable(&self) -> bool {
        self.shape.length.is_none() && self.cells.iter().all(|cell| cell.is_constant)
    }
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
