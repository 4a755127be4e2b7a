//! Copies blocks, and repairs SSA for the values that then have several definitions.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::{Block, Cfg, Graph, Op, Terminator, Ty, Value};

/// Something that is assigned in several blocks, and gets phis where it needs them.
pub struct Variable {
    ty: Ty,
    at_end: FxHashMap<Block, Value>,
    at_start: FxHashMap<Block, Value>,
}

impl Variable {
    pub fn new(ty: Ty) -> Self {
        Self { ty, at_end: FxHashMap::default(), at_start: FxHashMap::default() }
    }

    /// All assignments must be known before the first read.
    pub fn assign(&mut self, block: Block, value: Value) {
        self.at_end.insert(block, value);
    }

    /// Its value as `block` starts. Every path there must assign it. Clean-up removes needless phis.
    pub fn read(&mut self, graph: &mut Graph, cfg: &Cfg, block: Block) -> Value {
        let mut open = Vec::new();
        let value = self.find(graph, cfg, block, &mut open);
        while let Some(merge) = open.pop() {
            for &pred in cfg.preds(merge) {
                let input = self.at_end.get(&pred).copied().unwrap_or_else(|| self.find(graph, cfg, pred, &mut open));
                graph[pred].end.args.push(input);
            }
        }
        value
    }

    fn find(&mut self, graph: &mut Graph, cfg: &Cfg, mut block: Block, open: &mut Vec<Block>) -> Value {
        let mut passed = Vec::new();
        let value = loop {
            if let Some(&known) = self.at_start.get(&block) {
                break known;
            }
            passed.push(block);
            match *cfg.preds(block) {
                [] => unreachable!("a path to a read lacks an assignment"),
                [pred] if let Some(&assigned) = self.at_end.get(&pred) => break assigned,
                [pred] => block = pred,
                _ => {
                    open.push(block);
                    break graph.add_param(block, self.ty, graph[block].end.pos);
                }
            }
        };
        self.at_start.extend(passed.into_iter().map(|block| (block, value)));
        value
    }
}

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
    pub fn define(&mut self, renaming: &mut Renaming, block: Block, original: Value, version: Value) {
        renaming.insert(original, version);
        self.versions[original].push((block, version));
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
        let cfg = Cfg::without_dominators(graph);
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
                let mut variable = Variable::new(graph[used].ty);
                let original = homes[used].map(|home| (home, used));
                self.versions[used]
                    .iter()
                    .copied()
                    .chain(original)
                    .for_each(|(block, version)| variable.assign(block, version));
                variable
            });
            variable.read(graph, &cfg, block)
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

/// Puts an empty block on the edge to the target with this index, which lets other blocks jump to that
/// target too. As a merge it needs a checkpoint, so it gets the last one of `block`.
pub fn open_target(graph: &mut Graph, block: Block, index: usize) -> Block {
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
