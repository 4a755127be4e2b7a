//! The graph after each step, kept for the viewer and for c1visualizer.

use std::hash::Hash;
use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::phrase::{Phrase, phrase};
use super::{Place, Places};
use crate::analysis::{Cfg, Loops};
use crate::bytecode::Insn;
use crate::bytecode::smali::{Named, print_insn_before_name};
use crate::ir::{Block, Graph, Kind, Pos, Transfer, Value};

/// A phi, an instruction, or the end of a block.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Line {
    /// `None` for the end of a block.
    pub value: Option<Value>,
    /// `None` if it has no result.
    pub ty: Option<Arc<Phrase>>,
    pub text: Arc<Phrase>,
    /// The parts of its frame state, if it has one.
    pub state: Vec<Arc<Phrase>>,
    pub pos: Pos,
}

#[derive(Debug, PartialEq)]
pub struct BlockView {
    pub block: Block,
    pub preds: Vec<Block>,
    pub targets: Vec<Block>,
    /// Its last target is a handler.
    pub catches: bool,
    pub dominator: Option<Block>,
    pub loop_depth: usize,
    pub frequency: f32,
    pub phis: Vec<Arc<Line>>,
    pub lines: Vec<Arc<Line>>,
}

#[derive(Debug)]
pub struct Snapshot {
    /// In reverse postorder.
    pub blocks: Vec<BlockView>,
    /// The values that the step replaced, each with what took its place.
    pub replaced: Vec<(Value, Phrase)>,
    pub use_counts: SecondaryMap<Value, u32>,
}

/// Takes snapshots that share what has not changed.
#[derive(Default)]
pub struct Camera {
    phrases: FxHashSet<Arc<Phrase>>,
    lines: FxHashSet<Arc<Line>>,
    last: Option<Arc<Snapshot>>,
}

impl Camera {
    pub fn take(&mut self, graph: &Graph) -> Arc<Snapshot> {
        let cfg = Cfg::new(graph);
        let (loops, mut use_counts) = (Loops::new(graph, &cfg), SecondaryMap::new());
        let mut blocks = Vec::new();
        for &block in &cfg.order {
            let data = &graph[block];
            let uses = data.insts.iter().flat_map(|&inst| graph[inst].uses()).chain(data.end.args.iter().copied());
            uses.for_each(|used| use_counts[used] += 1);
            let phis = data.params.iter().enumerate().map(|(index, &phi)| {
                let inputs: Vec<_> = cfg.inputs(graph, block, index).map(|input| graph.value_text(input)).collect();
                let text = match inputs.is_empty() {
                    true => Phrase::operation("parameter"),
                    false => Phrase::operation("phi").and(" ").and(Phrase::join(inputs, ", ")),
                };
                self.line(graph, phi, text)
            });
            let phis = phis.collect();
            let mut lines: Vec<_> =
                data.insts.iter().map(|&inst| self.line(graph, inst, graph.inst_text(inst))).collect();
            let text = share(&mut self.phrases, graph.end_text(block));
            lines.push(share(
                &mut self.lines,
                Line { value: None, ty: None, text, state: Vec::new(), pos: data.end.pos },
            ));
            blocks.push(BlockView {
                block,
                preds: cfg.preds(block).into(),
                targets: data.end.targets.to_vec(),
                catches: data.end.transfer == Transfer::Try,
                dominator: cfg.idom(block),
                loop_depth: loops.depth(block),
                frequency: loops.frequency[block],
                phis,
                lines,
            });
        }
        if let Some(last) = self.last.as_ref().filter(|last| last.blocks == blocks) {
            return last.clone();
        }
        let before =
            self.last.iter().flat_map(|last| &last.blocks).flat_map(|view| view.phis.iter().chain(&view.lines));
        let after = blocks.iter().flat_map(|view| view.phis.iter().chain(&view.lines));
        let present: FxHashSet<_> = after.filter_map(|line| line.value).collect();
        let replaced = before.filter_map(|line| line.value).filter_map(|old| {
            let new = graph.resolve(old);
            // The same step may have removed the replacement too.
            let is_there = present.contains(&new) || graph[new].op.floats();
            (graph.kind(old) != Kind::Void && new != old && is_there).then(|| (old, graph.value_text(new)))
        });
        let replaced = replaced.collect();
        self.last.insert(Arc::new(Snapshot { blocks, replaced, use_counts })).clone()
    }

    fn line(&mut self, graph: &Graph, value: Value, text: Phrase) -> Arc<Line> {
        let inst = &graph[value];
        let mut shared = |phrase| share(&mut self.phrases, phrase);
        let ty = (inst.ty.kind != Kind::Void).then(|| shared(graph.type_text(inst.ty)));
        let state = inst.state.iter().flat_map(|state| graph.state_parts(state)).map(&mut shared).collect();
        share(&mut self.lines, Line { value: Some(value), ty, text: shared(text), state, pos: inst.pos })
    }
}

fn share<T: Eq + Hash>(known: &mut FxHashSet<Arc<T>>, item: T) -> Arc<T> {
    known.get(&item).cloned().unwrap_or_else(|| {
        let item = Arc::new(item);
        known.insert(item.clone());
        item
    })
}

/// The program behind the snapshots of one compilation.
#[derive(Clone, Debug, Default)]
pub struct Backdrop {
    pub places: Places,
    /// The instructions of the compiled method, then of each inlined one.
    pub bytecode: Vec<Vec<(Place, Phrase)>>,
    /// Each instruction that a pass copied, with its original.
    pub copies: Vec<(Value, Value)>,
}

impl Backdrop {
    pub fn new(graph: &Graph) -> Self {
        let mut seen = FxHashSet::default();
        let methods = graph.positions.iter().map(|position| position.method).filter(|&method| seen.insert(method));
        let listing = |method| {
            let code = graph.host.code(method).unwrap_or_default();
            let row = |(pc, insn)| (Place::new(graph.host, method, pc), bytecode_text(insn));
            (0..).zip(&code.insns).map(row).collect()
        };
        Self { places: Places::new(graph), bytecode: methods.map(listing).collect(), copies: graph.copies.clone() }
    }
}

fn bytecode_text(insn: &Insn) -> Phrase {
    match print_insn_before_name(insn) {
        (text, None) => phrase![text],
        (text, Some(Named::Class(class))) => phrase![text, &class],
        (text, Some(Named::Field(field))) => phrase![text, &field],
        (text, Some(Named::Method(method))) => phrase![text, &method],
    }
}
