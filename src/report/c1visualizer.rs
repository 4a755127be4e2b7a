//! The text that c1visualizer and IR Hydra read, laid out as ART lays it out.

use std::fmt::Write;

use cranelift_entity::EntityRef;

use super::snapshot::{BlockView, Line, Snapshot};
use super::{MethodReport, Places};
use crate::bytecode::text::one_line;
use crate::ir::Block;

/// Readers look for keywords and delimiters anywhere in a line, so text from the input must hold none.
fn inert(text: &str) -> String {
    let text = one_line(text).replace('"', "\\u0022").replace("<|@", "<\\u007c@");
    text.replace("begin_", "begin\\u005f").replace("end_", "end\\u005f")
}

fn compilation(name: &str) -> String {
    let name = inert(name);
    format!("begin_compilation\n  name \"{name}\"\n  method \"{name}\"\n  date 0\nend_compilation\n")
}

/// Opens a file for [`c1visualizer_method`], with a compilation that stands for no method.
pub fn c1visualizer_header() -> String {
    compilation(concat!("dexlift ", env!("CARGO_PKG_VERSION")))
}

/// The graph before and after each step, for a method that was compiled with [`Detail::graphs`](super::Detail).
/// Each `name` in a file must differ from the others.
pub fn c1visualizer_method(name: &str, report: &MethodReport) -> String {
    let mut out = Output { text: compilation(name), places: &report.backdrop.places };
    let mut last = None;
    for (pass, after) in report.passes.iter().filter_map(|pass| Some((pass.name, pass.graph.as_deref()?))) {
        if let Some(before) = last.replace(after) {
            out.graph(&format!("{pass} (before)"), before);
        }
        out.graph(&format!("{pass} (after)"), after);
    }
    out.text
}

struct Output<'a> {
    text: String,
    places: &'a Places,
}

impl Output<'_> {
    fn line(&mut self, depth: usize, text: impl AsRef<str>) {
        let _ = writeln!(self.text, "{:indent$}{}", "", text.as_ref(), indent = 2 * depth);
    }

    fn graph(&mut self, name: &str, graph: &Snapshot) {
        self.line(0, "begin_cfg");
        self.line(1, format!("name \"{name}\""));
        graph.blocks.iter().for_each(|block| self.block(graph, block));
        self.line(0, "end_cfg");
    }

    fn block(&mut self, graph: &Snapshot, view: &BlockView) {
        let names =
            |blocks: &[Block]| blocks.iter().map(|block| format!(" \"B{}\"", block.index())).collect::<String>();
        let (successors, handlers) = view.targets.split_at(view.targets.len() - usize::from(view.catches));
        self.line(1, "begin_block");
        self.line(2, format!("name{}", names(&[view.block])));
        self.line(2, "from_bci -1");
        self.line(2, "to_bci -1");
        self.line(2, format!("predecessors{}", names(&view.preds)));
        self.line(2, format!("successors{}", names(successors)));
        self.line(2, format!("xhandlers{}", names(handlers)));
        self.line(2, "flags");
        if let Some(dominator) = view.dominator {
            self.line(2, format!("dominator{}", names(&[dominator])));
        }
        self.line(2, format!("loop_depth {}", view.loop_depth));
        self.line(2, "begin_states");
        self.line(3, "begin_locals");
        self.line(4, format!("size {}", view.phis.len()));
        self.line(4, "method \"None\"");
        for (index, phi) in view.phis.iter().enumerate() {
            let (name, text) = name_and_text(phi, view.block);
            self.line(4, format!("{index} {name} \"{text}\""));
        }
        self.line(3, "end_locals");
        self.line(2, "end_states");
        self.line(2, "begin_HIR");
        for line in view.phis.iter().chain(&view.lines) {
            let (offset, uses) = (self.places[line.pos].offset, line.value.map_or(0, |value| graph.use_counts[value]));
            let (name, text) = name_and_text(line, view.block);
            self.line(3, format!("{offset} {uses} {name} {text} <|@"));
        }
        self.line(2, "end_HIR");
        self.line(1, "end_block");
    }
}

/// The name stands in a column of its own, so the type goes behind the operands.
fn name_and_text(line: &Line, block: Block) -> (String, String) {
    let name = line.value.map_or(format!("e{}", block.index()), |value| value.to_string());
    let ty = line.ty.as_ref().map(|ty| format!(" type:{ty}")).unwrap_or_default();
    let parts: Vec<_> = line.state.iter().map(ToString::to_string).collect();
    let state = if parts.is_empty() { String::new() } else { format!(" env:{{{}}}", parts.join(" | ")) };
    (name, inert(&format!("{}{ty}{state}", line.text)))
}
