//! Makes the phis that carry a cell's content through merges, on demand.

use super::Forwarder;
use super::knowledge::{Cell, Content};
use crate::ir::{Block, Kind, Location, Op, Ty, Value};
use crate::trace::Event;

impl Forwarder<'_, '_> {
    /// The value of a cell's content. If that is a phi which does not exist yet, it is made now.
    pub(super) fn value_of(&mut self, cell: Cell) -> Value {
        let block = match cell.content {
            Content::Value(value) => return self.graph.resolve(value),
            Content::Merged { block, .. } => block,
        };
        *self.phis.entry((block, cell.address)).or_insert_with(|| {
            let ty = match cell.address.location {
                Location::Static(field) | Location::Field(field) => self.graph[field].ty,
                Location::Element(storage) => Ty::from(Kind::from(storage)),
            };
            let phi = self.graph.add_param(block, ty, self.graph[block].end.pos);
            self.homes[phi] = block;
            self.open_phis.push((block, cell));
            self.trace.count(Event::LsePhi);
            phi
        })
    }

    /// Gives each new phi its inputs. Those may be further new phis.
    pub(super) fn close_phis(&mut self) {
        let mut next = 0;
        while let Some((block, cell)) = self.open_phis.get(next).cloned() {
            for &pred in self.cfg.preds(block) {
                let known = self.at_end[pred].as_ref().expect("the walk is over");
                let input = match known.find(self.graph, &self.aliases, cell.address) {
                    Some(found) => self.value_of(found),
                    None => self.reload(pred, &cell),
                };
                self.graph[pred].end.args.push(input);
            }
            next += 1;
        }
    }

    /// Loads a cell at the end of a block. That is safe because the cell was accessed on every path here, or because
    /// its operands prove it safe anywhere.
    fn reload(&mut self, block: Block, cell: &Cell) -> Value {
        assert!(cell.is_checked(), "each predecessor knows a cell that may not exist");
        let mut operands: Vec<_> = cell.address.values().collect();
        for (operand, &name) in operands.iter_mut().zip(&cell.operands) {
            let name = self.graph.resolve(name);
            if self.cfg.dominates(self.homes[name], block) {
                *operand = name;
            }
        }
        let load = self.graph.append(block, Op::Load(cell.address.location), &operands, self.graph[block].end.pos);
        self.homes[load] = block;
        self.trace.count(Event::LseMovedLoad);
        load
    }
}
