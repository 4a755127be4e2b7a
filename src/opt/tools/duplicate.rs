//! Copies blocks, and repairs SSA for the values that then have several definitions.
//!
//! ```text
//! b1: x = add a, 1; jump b2           b1:  x = add a, 1; jump b2(x)
//! b2: use x                     =>    b1': x' = add a, 1; jump b2(x')
//!                                     b2(x''): use x''
//! ```
//!
//! A pass copies what it wants, rewires the edges, and then calls [`Copies::repair`] once.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::variable::Variable;
use crate::analysis::{Cfg, Frontiers, Loop};
use crate::ir::{Block, Graph, Op, Terminator, Value};

/// What stands for each value in one copy of some blocks.
pub type Renaming = FxHashMap<Value, Value>;

/// The copies that a pass has made.
#[derive(Default)]
pub struct Copies {
    /// Each original's versions, with the blocks that define them.
    versions: SecondaryMap<Value, Vec<(Block, Value)>>,
}

impl Copies {
    /// Says that in `block`, and in what follows it, `version` stands for `original`.
    fn define(&mut self, renaming: &mut Renaming, block: Block, original: Value, version: Value) {
        renaming.insert(original, version);
        self.versions[original].push((block, version));
    }

    /// Gives `copy` parameters of its own, like those of `block`.
    pub fn copy_params(&mut self, graph: &mut Graph, renaming: &mut Renaming, block: Block, copy: Block) {
        for original in graph[block].params.clone() {
            let param = graph.add_param(copy, graph[original].ty, graph[original].pos);
            graph.copies.push((param, original));
            self.define(renaming, copy, original, param);
        }
    }

    /// Fills `copy` with the instructions and the terminator of `block`. The targets stay the original's.
    pub fn copy_block(&mut self, graph: &mut Graph, renaming: &mut Renaming, block: Block, copy: Block) {
        for inst in graph[block].insts.clone() {
            let version = graph.duplicate(inst);
            graph[version].update_uses(|used| renaming.get(&used).copied().unwrap_or(used));
            graph[copy].insts.push(version);
            self.define(renaming, copy, inst, version);
        }
        graph[copy].end = graph[block].end.clone();
        graph[copy].end.args.iter_mut().for_each(|arg| *arg = renaming.get(arg).copied().unwrap_or(*arg));
    }

    /// Points each use of a copied value, outside the value's own block, at the version that reaches it.
    pub fn repair(self, graph: &mut Graph) {
        let cfg = Cfg::new(graph);
        let frontiers = Frontiers::new(graph, &cfg);
        let mut homes = graph.value_table(None);
        let mut arg_counts = graph.block_table(0);
        for &block in &cfg.order {
            graph[block].params.iter().chain(&graph[block].insts).for_each(|&value| homes[value] = Some(block));
            arg_counts[block] = graph[block].end.args.len();
        }
        let mut variables = FxHashMap::<Value, Variable>::default();
        let mut reaching = |graph: &mut Graph, block: Block, used: Value| {
            if self.versions[used].is_empty() || homes[used] == Some(block) {
                return used;
            }
            let variable = variables.entry(used).or_insert_with(|| {
                let original = homes[used].map(|home| (home, used));
                Variable::new(&cfg, &frontiers, graph[used].ty, self.versions[used].iter().copied().chain(original))
            });
            variable.read(graph, block)
        };
        for &block in &cfg.order {
            for inst in graph[block].insts.clone() {
                if graph[inst].uses().any(|used| !self.versions[used].is_empty()) {
                    let mut repaired = graph[inst].clone();
                    repaired.update_uses(|used| reaching(graph, block, used));
                    graph[inst] = repaired;
                }
            }
            for index in 0..arg_counts[block] {
                graph[block].end.args[index] = reaching(graph, block, graph[block].end.args[index]);
            }
        }
    }
}

/// Puts an empty block on the edge to the target with this index, so that other blocks can jump to the target too, and
/// returns the target. That will be a merge, so it gets a copy of the last checkpoint of `block`.
pub fn make_target_a_merge(graph: &mut Graph, block: Block, index: usize) -> Block {
    let (target, edge) = (graph[block].end.targets[index], graph.add_block());
    graph[edge].end = Terminator::jump(target, &[], graph[block].end.pos);
    graph[block].end.targets[index] = edge;
    copy_last_checkpoint(graph, block, target);
    target
}

pub fn copy_last_checkpoint(graph: &mut Graph, from: Block, to: Block) {
    if let Some(&checkpoint) = graph[from].insts.iter().rfind(|&&inst| graph[inst].op == Op::Checkpoint) {
        let copy = graph.duplicate(checkpoint);
        graph[to].insts.insert(0, copy);
    }
}

/// Each block of a loop, with its copy.
pub type BodyCopy = FxHashMap<Block, Block>;

/// Makes copies of a loop's blocks, which nothing enters yet. Each is a loop of its own, and has no poll.
pub fn copy_body(graph: &mut Graph, cfg: &Cfg, copies: &mut Copies, lp: &Loop, count: usize) -> Vec<BodyCopy> {
    // Each way out gets a block of its own, which is copied with the loop.
    let mut blocks = lp.blocks.clone();
    for &block in &lp.blocks {
        for index in 0..graph[block].end.targets.len() {
            if !lp.blocks.contains(&graph[block].end.targets[index]) {
                let exit = make_target_a_merge(graph, block, index);
                let has_checkpoint =
                    |&block: &Block| graph[block].insts.iter().any(|&inst| graph[inst].op == Op::Checkpoint);
                let above = std::iter::successors(Some(block), |&below| cfg.idom(below))
                    .take_while(|above| lp.blocks.contains(above));
                if let Some(source) = above.clone().find(has_checkpoint).filter(|&source| source != block) {
                    copy_last_checkpoint(graph, source, exit);
                }
                blocks.push(graph[block].end.targets[index]);
            }
        }
    }
    let bodies: Vec<BodyCopy> =
        (0..count).map(|_| blocks.iter().map(|&block| (block, graph.add_block())).collect()).collect();
    for body in &bodies {
        let mut renaming = Renaming::default();
        for &block in &blocks {
            let copy = body[&block];
            copies.copy_params(graph, &mut renaming, block, copy);
            copies.copy_block(graph, &mut renaming, block, copy);
            graph[copy]
                .end
                .targets
                .iter_mut()
                .for_each(|target| *target = body.get(target).copied().unwrap_or(*target));
            graph[copy].insts = graph[copy].insts.iter().copied().filter(|&inst| graph[inst].op != Op::Poll).collect();
        }
    }
    bodies
}
