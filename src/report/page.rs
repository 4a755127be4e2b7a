//! The viewer: one HTML file that holds its styles, its script and its data.
//!
//! Text from the input reaches the page only inside JSON, and the script makes only text nodes of it.

use std::collections::HashMap;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use serde_json::{Value as Json, json};

use super::assembly::Row;
use super::place::method_name;
use super::snapshot::{Line, Snapshot};
use super::{MethodReport, Outcome, Place, Remark, Sources, rounded};
use crate::ir::Block;
use crate::text::one_line;

const TEMPLATE: &str = include_str!("viewer/page.html");
const STYLES: &str = include_str!("viewer/styles.css");
/// They share one scope.
const SCRIPTS: [&str; 5] = [
    include_str!("viewer/model.js"),
    include_str!("viewer/dom.js"),
    include_str!("viewer/graph.js"),
    include_str!("viewer/panes.js"),
    include_str!("viewer/main.js"),
];

/// A page that explores some compiled methods, and works offline.
pub struct Page {
    sources: Sources,
    index: Vec<Json>,
    /// One element for each method, which is parsed when the method is opened.
    data: String,
}

fn data_element(id: &str, json: &Json) -> String {
    format!("<script type=\"application/json\" id=\"{id}\">{}</script>\n", one_line(json).replace('<', "\\u003c"))
}

impl Page {
    /// It shows the lines that it finds in `sources` beside the bytecode.
    pub fn new(sources: Sources) -> Self {
        Self { sources, index: Vec::new(), data: String::new() }
    }

    /// Adds a method that was compiled with [`Detail::for_page`](super::Detail::for_page). `note` stands below its name.
    pub fn add(&mut self, report: &MethodReport, note: &str) {
        self.data += &data_element(&format!("method-{}", self.index.len()), &self.method(report));
        self.index.push(json!({
            "name": one_line(method_name(&report.method)) + report.loop_entry.as_ref().map_or("", |_| " (loop)"),
            "title": report.title(),
            "note": one_line(note),
            "before": report.before.json(),
            "after": report.after.json(),
        }));
    }

    /// The whole file. `notice` stands above the list of methods.
    pub fn finish(self, title: &str, notice: &str) -> String {
        let index = json!({ "title": one_line(title), "notice": one_line(notice), "methods": self.index });
        let script = format!("<script type=\"module\">\n{}</script>", SCRIPTS.join("\n"));
        let content = data_element("index", &index) + &self.data + &script;
        let styled = TEMPLATE.replacen("<!-- styles -->", &format!("<style>\n{STYLES}</style>"), 1);
        styled.replacen("<!-- data -->", &content, 1)
    }

    /// The bytecode of one method, each instruction with its line of source.
    fn body(&self, body: &[(Place, String)]) -> Json {
        let insns = body.iter().map(|(place, text)| {
            let line = place.line.is_some().then(|| one_line(place));
            json!({ "text": one_line(text), "line": line, "source": self.sources.quote(place) })
        });
        let name = body.first().map(|(place, _)| one_line(method_name(&place.method)));
        json!({ "name": name, "insns": insns.collect::<Json>() })
    }

    fn method(&self, report: &MethodReport) -> Json {
        let bodies = &report.backdrop.bytecode;
        let body_of: HashMap<_, _> =
            bodies.iter().enumerate().filter_map(|(index, body)| Some((&body.first()?.0.method, index))).collect();
        let places = report.backdrop.places.0.iter().map(|place| {
            let chain: Vec<_> = place.chain().map(one_line).collect();
            json!({ "body": body_of.get(&place.method), "pc": place.pc, "text": chain.join(" < ") })
        });
        let (mut lines, mut steps, mut last) = (Lines::default(), Vec::new(), None);
        for (name, graph) in report.passes.iter().filter_map(|pass| Some((pass.name, pass.graph.as_ref()?))) {
            let is_same = last.replace(graph).is_some_and(|last| Arc::ptr_eq(last, graph));
            steps.push(if is_same { json!({ "name": name }) } else { lines.step(name, graph) });
        }
        json!({
            "places": places.collect::<Json>(),
            "bytecode": bodies.iter().map(|body| self.body(body)).collect::<Json>(),
            "lines": lines.list,
            "steps": steps,
            "remarks": report.remarks.iter().map(remark).collect::<Json>(),
            "assembly": report.rows.iter().map(row).collect::<Json>(),
        })
    }
}

/// The distinct lines of all steps.
#[derive(Default)]
struct Lines<'a> {
    list: Vec<Json>,
    indexes: HashMap<&'a Line, usize>,
}

impl<'a> Lines<'a> {
    fn index(&mut self, line: &'a Line) -> usize {
        *self.indexes.entry(line).or_insert_with(|| {
            let value = line.value.map(|value| value.to_string());
            self.list.push(json!({ "value": value, "text": line.text, "state": line.state, "pos": line.pos.0 }));
            self.list.len() - 1
        })
    }

    fn step(&mut self, name: &str, graph: &'a Snapshot) -> Json {
        let numbers = |blocks: &[Block]| blocks.iter().map(|block| block.index()).collect::<Json>();
        let blocks = graph.blocks.iter().map(|view| {
            let lines: Json = view.phis.iter().chain(&view.lines).map(|line| self.index(line)).collect();
            json!([
                view.block.index(),
                numbers(&view.targets),
                view.catches,
                view.loop_depth,
                rounded(view.frequency),
                lines
            ])
        });
        let replaced: serde_json::Map<_, _> =
            graph.replaced.iter().map(|(old, new)| (old.to_string(), json!(new))).collect();
        json!({ "name": name, "blocks": blocks.collect::<Json>(), "replaced": replaced })
    }
}

fn remark(remark: &Remark) -> Json {
    json!({
        "subject": remark.subject.name(),
        "kept": matches!(remark.outcome, Outcome::Kept(_)),
        "message": one_line(remark.message()),
        "value": remark.value.to_string(),
        "pos": remark.pos.0,
        "culprit": remark.culprit_pos.map(|pos| pos.0),
        "frequency": rounded(remark.frequency),
    })
}

fn row(row: &Row) -> Json {
    match row {
        Row::Label(name) => json!({ "kind": "label", "text": name }),
        Row::Origin(pos, text) => json!({ "kind": "origin", "text": one_line(text), "pos": pos.0 }),
        Row::Inst { offset, text, note, pos } => {
            let (text, note, pos) = (one_line(text), one_line(note), pos.map(|pos| pos.0));
            json!({ "kind": "inst", "offset": offset, "text": text, "note": note, "pos": pos })
        }
    }
}
