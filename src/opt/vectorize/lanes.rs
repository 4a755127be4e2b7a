//! Turns values of the loop into nodes of the kernel.
//!
//! Java computes bytes and chars as ints, which would leave four lanes where sixteen fit. But the low bytes of a sum, a
//! product or a bitwise result depend only on the low bytes of the operands. So each value is asked for in the lanes
//! that its user needs. A comparison or a right shift needs its operands whole, and takes the narrowest lanes that
//! their ranges fit in.

use rustc_hash::FxHashMap;

use super::Result;
use super::body::{Body, Choice, Linear};
use crate::analysis::Range;
use crate::bytecode::Storage;
use crate::contract::host::Constant;
use crate::ir::kernel::{Kernel, Node, NodeId, Operand, Stream};
use crate::ir::{Arith, Kind, Location, Math, Op, Relation, Value};
use crate::opt::tools::sum::Sum;
use crate::trace::Hindrance;

/// An operand of the kernel, which is computed ahead of the loop.
#[derive(Clone, PartialEq)]
pub enum Scalar {
    Value(Value),
    Constant(Constant),
    Int(Sum),
}

/// A load or a store that the kernel makes.
pub struct Access {
    pub inst: Value,
    pub array: Value,
    pub index: Linear,
}

pub struct Lanes<'a> {
    pub body: &'a Body<'a>,
    pub kernel: Kernel,
    /// The operands after the count.
    pub scalars: Vec<Scalar>,
    pub accesses: Vec<Access>,
    /// The size of the loop's smallest element. Narrower lanes would gain nothing.
    least_size: u32,
    nodes: FxHashMap<(Node, Storage), NodeId>,
    values: FxHashMap<(Value, Storage), NodeId>,
}

pub fn integer_lane(size: u32) -> Storage {
    [Storage::Byte, Storage::Short, Storage::Int, Storage::Long][size.ilog2() as usize]
}

/// The lane that holds an element.
pub fn lane_of(storage: Storage) -> Storage {
    if Kind::from(storage).is_float() { storage } else { integer_lane(storage.size()) }
}

fn is_signed(storage: Storage) -> bool {
    !matches!(storage, Storage::Boolean | Storage::Char)
}

impl<'a> Lanes<'a> {
    pub fn new(body: &'a Body<'a>) -> Self {
        let sizes = body.accesses.iter().filter_map(|&inst| body.graph[inst].op.location());
        let least_size = sizes.map(|location| body.graph.storage(location).size()).min().unwrap_or(1);
        let (kernel, scalars, accesses, nodes, values) = Default::default();
        Self { body, kernel, scalars, accesses, least_size, nodes, values }
    }

    pub fn operand(&mut self, scalar: Scalar) -> Operand {
        1 + self.scalars.iter().position(|known| *known == scalar).unwrap_or_else(|| {
            self.scalars.push(scalar);
            self.scalars.len() - 1
        })
    }

    pub fn node(&mut self, node: Node, lane: Storage) -> NodeId {
        *self.nodes.entry((node, lane)).or_insert_with(|| self.kernel.nodes.push((node, lane)))
    }

    pub fn splat(&mut self, constant: Constant, lane: Storage) -> NodeId {
        let operand = self.operand(Scalar::Constant(constant));
        self.node(Node::Splat(operand), lane)
    }

    fn integer(&mut self, number: i32, lane: Storage) -> NodeId {
        self.splat(if lane == Storage::Long { Constant::Long(number.into()) } else { Constant::Int(number) }, lane)
    }

    /// The elements of a load or a store. The kernel may read them where the loop would not, so the array must be known
    /// to be one ahead of the loop.
    pub fn stream(&mut self, inst: Value) -> Result<Stream> {
        let (body, graph) = (self.body, self.body.graph);
        let (Some(Location::Element(storage)), &[array, index, ..]) =
            (graph[inst].op.location(), &graph[inst].args[..])
        else {
            return Err(Hindrance::Operation(body.mention(inst)));
        };
        let ty = graph[array].ty;
        if body.contains(body.homes[array]) || !ty.is_non_null() || ty.element_storage(graph.host) != Some(storage) {
            return Err(Hindrance::Array(body.mention(inst)));
        }
        let index = body.linear(index).filter(|index| (-1..=1).contains(&index.stride));
        let index = index.ok_or(Hindrance::Index(body.mention(inst)))?;
        let [array_operand, first] =
            [Scalar::Value(array), Scalar::Int(index.first.clone())].map(|it| self.operand(it));
        let stream = Stream { storage, array: array_operand, first, stride: index.stride };
        if self.accesses.iter().all(|access| access.inst != inst) {
            self.accesses.push(Access { inst, array, index });
        }
        Ok(stream)
    }

    /// A value in lanes of its own size.
    pub fn whole(&mut self, value: Value) -> Result<NodeId> {
        self.value(value, self.body.graph.kind(value).storage())
    }

    /// A value in lanes that are no wider than it.
    pub fn value(&mut self, value: Value, lane: Storage) -> Result<NodeId> {
        let value = self.body.graph.root(value);
        if let Some(&node) = self.values.get(&(value, lane)) {
            return Ok(node);
        }
        let node = self.compute(value, lane)?;
        self.values.insert((value, lane), node);
        Ok(node)
    }

    fn compute(&mut self, value: Value, lane: Storage) -> Result<NodeId> {
        let (body, inst) = (self.body, &self.body.graph[value]);
        let unsupported = Hindrance::Operation(body.mention(value));
        if lane == Storage::Reference {
            return Err(unsupported);
        }
        if body.is_invariant(value) {
            let operand = self.operand(Scalar::Value(value));
            return Ok(self.node(Node::Splat(operand), lane));
        }
        if let Some(Linear { first, stride }) = body.linear(value) {
            let first = self.operand(Scalar::Int(first));
            return Ok(self.node(Node::Ramp(first, stride), lane));
        }
        if let Some((op, a, b)) = body.arithmetic(value) {
            return self.arithmetic(op, [a, b], lane).unwrap_or(Err(unsupported));
        }
        if let Some(choice) = body.choice(value) {
            return self.choose(&choice, lane, &mut |lanes, picked| lanes.value(picked, lane));
        }
        match inst.op {
            Op::Load(Location::Element(storage)) if storage != Storage::Reference => {
                let stream = self.stream(value)?;
                let loaded = self.node(Node::Load(stream), lane_of(storage));
                Ok(self.resize(loaded, lane, is_signed(storage)))
            }
            Op::Math(op) => self.math(op, inst.args[0], lane).unwrap_or(Err(unsupported)),
            Op::Test(_) => {
                let (mask, one) = (self.mask(value, true, Some(lane))?, self.integer(1, lane));
                Ok(self.node(Node::Arith(Arith::And, mask, one), lane))
            }
            Op::Phi => Err(Hindrance::Carried),
            _ => Err(unsupported),
        }
    }

    fn resize(&mut self, mut node: NodeId, lane: Storage, is_signed: bool) -> NodeId {
        while let size = self.kernel.lane(node).size()
            && size != lane.size()
        {
            node = match size < lane.size() {
                true => self.node(Node::Widen { from: node, is_signed }, integer_lane(2 * size)),
                false => self.node(Node::Narrow(node), integer_lane(size / 2)),
            };
        }
        node
    }

    /// The narrowest lanes of at least `size` bytes that hold each of the values whole, and whether they do as signed
    /// numbers.
    fn fitting_lane(&self, values: &[Value], size: u32, may_be_unsigned: bool) -> (Storage, bool) {
        let (graph, kind) = (self.body.graph, self.body.graph.kind(values[0]));
        let fits = |&storage: &Storage| {
            storage.size() >= size.max(self.least_size)
                && (may_be_unsigned || is_signed(storage))
                && values.iter().all(|&value| Range::of_storage(storage).contains(Range::of(graph, value)))
        };
        let narrow = [Storage::Byte, Storage::Boolean, Storage::Short, Storage::Char];
        let storage = narrow.into_iter().filter(|_| kind == Kind::Int).find(fits).unwrap_or(kind.storage());
        (if storage == Storage::Reference { storage } else { lane_of(storage) }, is_signed(storage))
    }

    /// `None` if vectors have no such operation.
    fn arithmetic(&mut self, op: Arith, [a, b]: [Value; 2], lane: Storage) -> Option<Result<NodeId>> {
        let is_float = Kind::from(lane).is_float();
        let own_lane = match op {
            Arith::Shl | Arith::Shr | Arith::Ushr | Arith::RotateLeft => {
                return self.body.is_invariant(b).then(|| self.shift(op, a, b, lane));
            }
            Arith::Rem | Arith::MulHigh => return None,
            _ if is_float => lane,
            Arith::Div => return None,
            Arith::Min | Arith::Max => self.fitting_lane(&[a, b], lane.size(), false).0,
            // x86-64 does not multiply or shift bytes.
            Arith::Mul => integer_lane(lane.size().max(2)),
            Arith::Add | Arith::Sub | Arith::And | Arith::Or | Arith::Xor => lane,
        };
        Some(self.value(a, own_lane).and_then(|a| {
            let b = self.value(b, own_lane)?;
            let result = self.node(Node::Arith(op, a, b), own_lane);
            Ok(self.resize(result, lane, true))
        }))
    }

    fn shift(&mut self, op: Arith, shifted: Value, distance: Value, lane: Storage) -> Result<NodeId> {
        let graph = self.body.graph;
        let (whole, is_short) = (graph.kind(shifted).storage(), matches!(graph.as_int(distance), Some(0..16)));
        let (op, own_lane) = match (op, self.fitting_lane(&[shifted], lane.size().max(2), true)) {
            (Arith::Shl, _) if is_short => (op, integer_lane(lane.size().max(2))),
            (Arith::Shr, (narrow, true)) if is_short => (op, narrow),
            (Arith::Shr | Arith::Ushr, (narrow, false)) if is_short => (Arith::Ushr, narrow),
            _ => (op, whole),
        };
        let (shifted, distance) = (self.value(shifted, own_lane)?, self.operand(Scalar::Value(graph.root(distance))));
        let result = self.node(Node::Shift(op, shifted, distance), own_lane);
        Ok(self.resize(result, lane, true))
    }

    /// `None` if vectors have no such operation.
    fn math(&mut self, op: Math, operand: Value, lane: Storage) -> Option<Result<NodeId>> {
        let from = self.body.graph.kind(operand);
        let (operand_lane, own_lane) = match op {
            Math::Neg | Math::Sqrt | Math::Floor | Math::Ceil | Math::Rint => (lane, lane),
            Math::Abs => (from.storage(), from.storage()),
            Math::Truncate(storage) => return Some(self.cut(operand, storage, lane)),
            Math::Convert(to) if !from.is_float() && !to.is_float() => {
                return Some(self.cut(operand, Storage::Int, lane));
            }
            // x86-64 has these only for single numbers.
            Math::Convert(Kind::Long) => return None,
            Math::Convert(_) if from == Kind::Long => return None,
            Math::Convert(to) | Math::Reinterpret(to) => (from.storage(), to.storage()),
            Math::LeadingZeros | Math::TrailingZeros | Math::BitCount | Math::ReverseBytes => return None,
        };
        Some(self.value(operand, operand_lane).map(|operand| {
            let result = self.node(Node::Math(op, operand), own_lane);
            self.resize(result, lane, true)
        }))
    }

    /// An integer that is cut to the size of `storage`, and extended again.
    fn cut(&mut self, value: Value, storage: Storage, lane: Storage) -> Result<NodeId> {
        let low_bytes = self.value(value, integer_lane(storage.size().min(lane.size())))?;
        Ok(self.resize(low_bytes, lane, is_signed(storage)))
    }

    /// The mask of the lanes in which `test` gives `outcome`; of the size of `lane`, if that is given.
    pub fn mask(&mut self, test: Value, outcome: bool, lane: Option<Storage>) -> Result<NodeId> {
        let (graph, test) = (self.body.graph, self.body.graph.root(test));
        let (mut mask, holds) = match (graph[test].op, &graph[test].args[..]) {
            (Op::Test(relation), &[a, b]) if !self.body.is_invariant(test) => {
                let (own_lane, is_signed) = self.fitting_lane(&[a, b], 1, true);
                let relation = if relation == Relation::Less && !is_signed { Relation::Below } else { relation };
                let node = Node::Test(relation, self.value(a, own_lane)?, self.value(b, own_lane)?);
                (self.node(node, integer_lane(own_lane.size())), true)
            }
            _ => {
                let (own_lane, _) = self.fitting_lane(&[test], 1, true);
                let node = Node::Test(Relation::Equal, self.value(test, own_lane)?, self.integer(0, own_lane));
                (self.node(node, own_lane), false)
            }
        };
        if holds != outcome {
            let own_lane = self.kernel.lane(mask);
            let ones = self.integer(-1, own_lane);
            mask = self.node(Node::Arith(Arith::Xor, mask, ones), own_lane);
        }
        Ok(lane.map_or(mask, |lane| self.resize(mask, lane, true)))
    }

    /// Combines two masks bitwise.
    pub fn combine(&mut self, op: Arith, a: NodeId, b: NodeId) -> NodeId {
        let lane = integer_lane(self.kernel.lane(a).size().min(self.kernel.lane(b).size()));
        let node = Node::Arith(op, self.resize(a, lane, true), self.resize(b, lane, true));
        self.node(node, lane)
    }

    /// Selects among what `pick` makes of each of a choice's values.
    pub fn choose(
        &mut self,
        choice: &Choice,
        lane: Storage,
        pick: &mut dyn FnMut(&mut Self, Value) -> Result<NodeId>,
    ) -> Result<NodeId> {
        let (test, [yes, no]) = match choice {
            Choice::Value(value) => return pick(self, *value),
            Choice::Either(test, picks) => (*test, &**picks),
        };
        let (yes, no) = (self.choose(yes, lane, pick)?, self.choose(no, lane, pick)?);
        if yes == no {
            return Ok(yes);
        }
        let mask = self.mask(test, true, Some(lane))?;
        Ok(self.node(Node::Select(mask, yes, no), lane))
    }
}
