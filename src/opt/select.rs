//! If-conversion: turns a branch whose arms only compute and pick values into conditional moves, unless the branch is
//! easy to predict.
//!
//! ```text
//! b0: if t then b1 else b2            b0: y = neg x
//! b1: y = neg x; jump b3(y)     =>        z = select t, y, x
//! b2: jump b3(x)                          jump b3(z)
//! ```

use super::Unit;
use crate::analysis::speculation::is_safe_anywhere;
use crate::ir::{Arith, Block, Graph, Op, Terminator, Value};
use crate::trace::Event;

/// The most instructions in both arms together.
const MOST_SPECULATED: usize = 3;
const MOST_SELECTS: usize = 3;
/// A branch that goes one way more often than this predicts well, and is quicker than a move.
const PREDICTABLE: f32 = 0.85;

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, graph) = (unit.cfg(), &mut unit.graph);
    let mut changed = false;
    for &block in cfg.order.iter().rev() {
        if is_convertible(graph, block) {
            convert(graph, block);
            unit.trace.count(Event::SelectBranch);
            changed = true;
        }
    }
    changed
}

fn arms(graph: &Graph, block: Block) -> [Block; 2] {
    [0, 1].map(|index| graph[block].end.targets[index])
}

fn is_convertible(graph: &Graph, block: Block) -> bool {
    let end = &graph[block].end;
    if !end.is_branch() {
        return false;
    }
    let [yes, no] = arms(graph, block).map(|arm| &graph[arm]);
    if !yes.end.is_jump() || !no.end.is_jump() || yes.end.targets != no.end.targets {
        return false;
    }
    let is_cheap = |inst: Value| match graph[inst].op {
        Op::Arith(Arith::Div | Arith::Rem) => false,
        Op::Arith(_) | Op::Math(_) | Op::Test(_) | Op::Select => {
            !graph.kind(inst).is_float() && is_safe_anywhere(graph, inst)
        }
        _ => false,
    };
    let speculated: Vec<_> =
        yes.insts.iter().chain(&no.insts).copied().filter(|&inst| graph[inst].op != Op::Narrow).collect();
    let picked: Vec<_> =
        yes.end.args.iter().zip(&no.end.args).filter(|&(&a, &b)| graph.root(a) != graph.root(b)).collect();
    let is_predictable = end.weights.iter().any(|&weight| weight > PREDICTABLE * end.weights.iter().sum::<f32>());
    speculated.len() <= MOST_SPECULATED
        && speculated.iter().all(|&inst| is_cheap(inst))
        && picked.len() <= MOST_SELECTS
        && picked.iter().all(|&(&value, _)| !graph.kind(value).is_float())
        && (picked.is_empty() || !is_predictable)
}

fn convert(graph: &mut Graph, block: Block) {
    let [yes, no] = arms(graph, block).map(|arm| std::mem::take(&mut graph[arm]));
    let (test, pos) = (graph[block].end.args[0], graph[block].end.pos);
    for &inst in yes.insts.iter().chain(&no.insts) {
        if graph[inst].op == Op::Narrow {
            graph.replace(inst, graph[inst].args[0]);
        } else {
            // Its type may have relied on the branch, which no longer guards it.
            graph[inst].ty = graph.kind(inst).into();
            graph[block].insts.push(inst);
        }
    }
    let pick = |(&a, &b): (&Value, &Value)| match (graph.resolve(a), graph.resolve(b)) {
        (a, b) if graph.root(a) == graph.root(b) => graph.root(a),
        (a, b) => graph.append(block, Op::Select, &[test, a, b], pos),
    };
    let args: Vec<_> = yes.end.args.iter().zip(&no.end.args).map(pick).collect();
    graph[block].end = Terminator::jump(yes.end.targets[0], &args, pos);
}
