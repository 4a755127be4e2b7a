//! Tells the validator what the variables are as a block starts.

use super::Round;
use super::objects::{Content, ObjectId, Status};
use super::path::Path;
use crate::ir::{Op, Value, VirtualObject};
use crate::validate::Variables;

impl Round<'_, '_> {
    pub fn describe_variables(&mut self, path: &Path) -> Variables {
        let (live, mut listed) = (self.analysis.liveness.live_in(path.block), Vec::new());
        let mut variables = Variables::default();
        for variable in self.analysis.original[path.block].params.iter().chain(live) {
            if let Some(&content) = path.variables.get(variable) {
                variables.values.push((*variable, self.describe_content(path, &mut listed, content)));
            }
        }
        while let Some(id) = listed.get(variables.objects.len()) {
            let object = &path.objects[id];
            let lazy = match object.status {
                Status::Virtual => None,
                Status::Lazy { is_virtual, reference } => Some([is_virtual, reference]),
                Status::Materialized(reference) => Some([self.graph.int(0), reference]),
            };
            let is_in_heap = matches!(object.status, Status::Materialized(_));
            let cells = object.cells.iter().zip(&object.layout.cells).map(|(&cell, layout)| match layout.is_constant {
                false if is_in_heap => self.graph.constant(layout.ty.kind.zero()),
                _ => self.describe_content(path, &mut listed, cell),
            });
            let cells = cells.collect();
            variables.objects.push(VirtualObject { shape: object.layout.shape, cells, locks: object.locks, lazy });
        }
        variables
    }

    fn describe_content(&mut self, path: &Path, listed: &mut Vec<ObjectId>, content: Content) -> Value {
        match (content, path.as_value(content)) {
            (Content::Object(id), value) if value.is_none() || !path.objects[&id].cells.is_empty() => {
                let index = listed.iter().position(|&other| other == id).unwrap_or(listed.len());
                listed.extend((index == listed.len()).then_some(id));
                self.graph.floating(Op::Virtual(index as u32))
            }
            (_, value) => value.expect("it is neither virtual nor lazy"),
        }
    }
}
