//! What the loop's phis hold after the vector loop.
//!
//! A *reduction* only ever combines its total with terms that do not depend on it, by one operation that may be
//! regrouped. Each lane can then keep a total of its own. A path that leaves the total alone adds the identity, so
//! `if (a[i] > 0) count++` is a sum. In `hash = 31 * hash + a[i]`, a step multiplies by a power of 31.

use cranelift_entity::EntitySet;

use super::Result;
use super::body::{Body, Choice, Linear};
use super::lanes::{Lanes, Scalar};
use crate::contract::host::Constant;
use crate::ir::kernel::{Node, NodeId, Reduction};
use crate::ir::{Arith, Kind, Math, Value};
use crate::trace::Hindrance;

/// What the last iteration of the vector loop passes to a phi.
pub enum Carried {
    /// The phi itself, plus this.
    Counter(i32),
    Invariant(Value),
    Linear(Linear),
    /// The total of the kernel's reduction with this index.
    Total(usize),
}

/// One for each phi of the header.
pub fn find(lanes: &mut Lanes) -> Result<Vec<Carried>> {
    let (body, graph) = (lanes.body, lanes.body.graph);
    let (phis, nexts) = (&graph[body.lp.header].params, &graph[body.latch].end.args);
    let mut found = Vec::new();
    for (&phi, &next) in phis.iter().zip(nexts) {
        found.push(match (body.linear(phi), body.linear(next)) {
            (Some(counter), _) => Some(Carried::Counter(counter.stride)),
            _ if body.is_invariant(next) => Some(Carried::Invariant(graph.root(next))),
            (_, Some(linear)) => Some(Carried::Linear(linear)),
            _ => Chain::new(body, phi).reduce(lanes)?.map(Carried::Total),
        });
    }
    // A sunk store has a phi of its own for the value that another phi carries.
    let total_of = |next: Value| {
        found.iter().zip(nexts).find_map(|(carried, &other)| match carried {
            Some(Carried::Total(index)) if graph.root(other) == graph.root(next) => Some(Carried::Total(*index)),
            _ => None,
        })
    };
    let twins: Vec<_> = nexts.iter().map(|&next| total_of(next)).collect();
    found.into_iter().zip(twins).map(|(own, twin)| own.or(twin).ok_or(Hindrance::Carried)).collect()
}

fn identity(op: Arith, kind: Kind) -> Result<Constant> {
    let integer = |int: i32, long: i64| if kind == Kind::Long { Constant::Long(long) } else { Constant::Int(int) };
    let real = |number: f32| match kind {
        Kind::Float => Constant::Float(number.to_bits()),
        _ => Constant::Double(f64::from(number).to_bits()),
    };
    Ok(match (op, kind.is_float()) {
        (Arith::Min, true) => real(f32::INFINITY),
        (Arith::Max, true) => real(f32::NEG_INFINITY),
        (_, true) => return Err(Hindrance::FloatOrder),
        (Arith::Add | Arith::Or | Arith::Xor, _) => integer(0, 0),
        (Arith::Mul, _) => integer(1, 1),
        (Arith::And, _) => integer(-1, -1),
        (Arith::Min, _) => integer(i32::MAX, i64::MAX),
        (Arith::Max, _) => integer(i32::MIN, i64::MIN),
        _ => return Err(Hindrance::Carried),
    })
}

/// The values that an iteration computes from one phi.
struct Chain<'a> {
    body: &'a Body<'a>,
    phi: Value,
    members: EntitySet<Value>,
}

impl<'a> Chain<'a> {
    fn new(body: &'a Body<'a>, phi: Value) -> Self {
        let (graph, mut chain) = (body.graph, Self { body, phi, members: EntitySet::new() });
        chain.members.insert(phi);
        for &block in &body.lp.blocks {
            for (index, &merged) in graph[block].params.iter().enumerate().filter(|_| block != body.lp.header) {
                if body.cfg.inputs(graph, block, index).any(|input| chain.has(input)) {
                    chain.members.insert(merged);
                }
            }
            for &inst in &graph[block].insts {
                if graph[inst].args.iter().any(|&arg| chain.has(arg)) {
                    chain.members.insert(inst);
                }
            }
        }
        chain
    }

    fn has(&self, value: Value) -> bool {
        self.members.contains(self.body.graph.root(value))
    }

    /// Adds the phi's reduction to the kernel, and gives its index; `None` if the phi does not feed itself.
    fn reduce(&self, lanes: &mut Lanes) -> Result<Option<usize>> {
        let Some([initial, next]) = self.body.inputs(self.phi).filter(|&[_, next]| self.has(next)) else {
            return Ok(None);
        };
        let op = self.operation(&Choice::Value(next)).ok_or(Hindrance::Carried)?;
        let neutral = identity(op, self.body.graph.kind(self.phi))?;
        let (mut factor, mut budget) = (None, MOST_TERMS);
        let term = Terms { chain: self, op, neutral, factor: &mut factor, budget: &mut budget }.of(lanes, next)?;
        let [initial, identity] = [Scalar::Value(initial), Scalar::Constant(neutral)].map(|it| lanes.operand(it));
        lanes.kernel.reductions.push(Reduction { op, factor: factor.unwrap_or(1), term, initial, identity });
        Ok(Some(lanes.kernel.reductions.len() - 1))
    }

    /// The last operation on some path, with a subtraction as an addition.
    fn operation(&self, choice: &Choice) -> Option<Arith> {
        match choice {
            Choice::Either(_, picks) => picks.iter().find_map(|pick| self.operation(pick)),
            &Choice::Value(value) => {
                let value = Some(self.body.graph.root(value)).filter(|&value| self.has(value))?;
                match self.body.arithmetic(value) {
                    Some((op, ..)) => Some(if op == Arith::Sub { Arith::Add } else { op }),
                    None => self.operation(&self.body.choice(value)?),
                }
            }
        }
    }
}

/// How many values the search for one reduction's term may visit.
const MOST_TERMS: usize = 64;

/// Finds what an iteration contributes to a reduction.
struct Terms<'a> {
    chain: &'a Chain<'a>,
    op: Arith,
    neutral: Constant,
    /// What the paths so far multiply the total by.
    factor: &'a mut Option<i64>,
    budget: &'a mut usize,
}

impl Terms<'_> {
    /// The term for which `value` is `op(phi * factor, term)`.
    fn of(&mut self, lanes: &mut Lanes, value: Value) -> Result<NodeId> {
        let (Chain { body, phi, .. }, graph) = (self.chain, self.chain.body.graph);
        let (value, lane) = (graph.root(value), graph.kind(*phi).storage());
        *self.budget = self.budget.checked_sub(1).filter(|_| self.chain.has(value)).ok_or(Hindrance::Carried)?;
        let factor = match body.arithmetic(value) {
            _ if value == *phi => 1,
            Some((Arith::Mul, total, factor)) if self.op == Arith::Add && graph.root(total) == *phi => {
                graph.as_integer(factor).ok_or(Hindrance::Carried)?
            }
            Some((op, a, b)) if op == self.op || (op, self.op) == (Arith::Sub, Arith::Add) => {
                let (total, other) = if op.commutes() && self.chain.has(b) { (b, a) } else { (a, b) };
                let (earlier, other) = (self.of(lanes, total)?, lanes.whole(other)?);
                return Ok(match (earlier == lanes.splat(self.neutral, lane), op) {
                    (true, Arith::Sub) => lanes.node(Node::Math(Math::Neg, other), lane),
                    (true, _) => other,
                    (false, _) => lanes.node(Node::Arith(op, earlier, other), lane),
                });
            }
            _ => {
                let choice = body.choice(value).ok_or(Hindrance::Carried)?;
                return lanes.choose(&choice, lane, &mut |lanes, picked| self.of(lanes, picked));
            }
        };
        match *self.factor.get_or_insert(factor) == factor {
            true => Ok(lanes.splat(self.neutral, lane)),
            false => Err(Hindrance::Carried),
        }
    }
}
