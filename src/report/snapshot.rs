//! The graph after each step, kept for the viewer and for c1visualizer.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::{Place, Places};
use crate::analysis::{Cfg, Loops};
use crate::bytecode::smali::print_insn;
use crate::ir::{Block, Graph, Kind, Pos, Transfer, Value};
use crate::text::one_line;

/// A phi, an instruction, or the end of a block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    /// `None` for the end of a block.
    pub value: Option<Value>,
    pub text: String,
    pub state: Option<String>,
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
    pub replaced: Vec<(Value, String)>,
    pub use_counts: SecondaryMap<Value, u32>,
}

/// Takes snapshots that share what has not changed.
#[derive(Default)]
pub struct Camera {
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
                let source = if inputs.is_empty() { "parameter".into() } else { format!("phi {}", inputs.join(", ")) };
                let text = format!("{phi}: {} = {source}", graph.type_text(graph[phi].ty));
                self.line(Some(phi), text, None, graph[phi].pos)
            });
            let (phis, mut lines) = (phis.collect(), Vec::new());
            for &inst in &data.insts {
                let state = graph[inst].state.as_ref().map(|state| graph.state_text(state));
                lines.push(self.line(Some(inst), graph.inst_text(inst), state, graph[inst].pos));
            }
            lines.push(self.line(None, graph.end_text(block), None, data.end.pos));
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
        let gone = before
            .filter_map(|line| line.value)
            .filter(|&old| graph.kind(old) != Kind::Void && graph.resolve(old) != old);
        let replaced = gone.map(|old| (old, one_line(graph.value_text(graph.resolve(old))))).collect();
        self.last.insert(Arc::new(Snapshot { blocks, replaced, use_counts })).clone()
    }

    fn line(&mut self, value: Option<Value>, text: String, state: Option<String>, pos: Pos) -> Arc<Line> {
        let line = Line { value, text: one_line(text), state: state.map(one_line), pos };
        self.lines.get(&line).cloned().unwrap_or_else(|| {
            let line = Arc::new(line);
            self.lines.insert(line.clone());
            line
        })
    }
}

/// The program behind the snapshots of one compilation.
#[derive(Clone, Debug, Default)]
pub struct Backdrop {
    pub places: Places,
    /// The instructions of the compiled method, then of each inlined one.
    pub bytecode: Vec<Vec<(Place, String)>>,
}

impl Backdrop {
    pub fn new(graph: &Graph) -> Self {
        let mut seen = FxHashSet::default();
        let methods = graph.positions.iter().map(|position| position.method).filter(|&method| seen.insert(method));
        let listing = |method| {
            let code = graph.host.code(method).unwrap_or_default();
            let row = |(pc, insn)| (Place::new(graph.host, method, pc), print_insn(insn));
            (0..).zip(&code.insns).map(row).collect()
        };
        Self { places: Places::new(graph), bytecode: methods.map(listing).collect() }
    }
}
