//! The data of one method.

use std::hash::Hash;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

use crate::bytecode::text::one_line;
use crate::codegen::Owner;
use crate::ir::{Block, Value};
use crate::report::assembly::Row;
use crate::report::phrase::{Phrase, Word};
use crate::report::place::{class_name, field_name, method_name};
use crate::report::runs::{Runs, TakenExit, stays};
use crate::report::snapshot::{Backdrop, BlockView, Line, Snapshot};
use crate::report::{MethodReport, Place, Remark, Sources, rounded};

pub fn json(report: &MethodReport, runs: Option<&Runs>, sources: &Sources) -> Json {
    let (mut packer, mut steps, mut last) = (Packer::default(), Vec::new(), None);
    for (name, graph) in report.passes.iter().filter_map(|pass| Some((pass.name, pass.graph.as_ref()?))) {
        let is_same = last.replace(graph).is_some_and(|last| Arc::ptr_eq(last, graph));
        steps.push(if is_same { json!({ "name": name }) } else { packer.step(name, graph) });
    }
    let backdrop = &report.backdrop;
    let remarks =
        report.remarks.iter().map(|it| remark(it, runs.and_then(|runs| Some(runs.of_remark(it)?.instructions))));
    let exits = runs.iter().flat_map(|runs| &runs.exits).map(deoptimization);
    let block_runs = runs.zip(last).map(|(runs, last)| last.blocks.iter().map(|view| runs.blocks[&view.block]));
    json!({
        "places": places(backdrop),
        "bytecode": backdrop.bytecode.iter().map(|body| packer.body(body, sources)).collect::<Json>(),
        "steps": steps,
        "copies": backdrop.copies.iter().map(|(copy, of)| json!([copy.to_string(), of.to_string()])).collect::<Json>(),
        "blockRuns": block_runs.map(Json::from_iter),
        "remarks": remarks.chain(exits).collect::<Json>(),
        "assembly": report.rows.iter().map(|row| packer.row(row)).collect::<Json>(),
        "lines": packer.lines.list,
        "phrases": packer.phrases.list,
        "names": packer.names.list,
    })
}

/// What occurs many times is written once, and then referred to by its index.
struct Table<K> {
    list: Vec<Json>,
    indexes: FxHashMap<K, usize>,
}

impl<K> Default for Table<K> {
    fn default() -> Self {
        Self { list: Vec::new(), indexes: FxHashMap::default() }
    }
}

impl<K: Eq + Hash> Table<K> {
    fn find(&self, key: &K) -> Option<usize> {
        self.indexes.get(key).copied()
    }

    fn add(&mut self, key: K, json: Json) -> usize {
        self.indexes.insert(key, self.list.len());
        self.list.push(json);
        self.list.len() - 1
    }
}

#[derive(Default)]
struct Packer<'a> {
    names: Table<&'a Word>,
    phrases: Table<&'a Phrase>,
    /// The ends of two blocks may read the same.
    lines: Table<(Owner, &'a Line)>,
}

impl<'a> Packer<'a> {
    fn piece(&mut self, text: &str, word: Option<&'a Word>) -> Json {
        let Some(word) = word else { return json!(one_line(text)) };
        let short = match word {
            Word::Operation => return json!({ "operation": text }),
            Word::Value(_) => return json!({ "value": text }),
            Word::Block(_) => return json!({ "block": text }),
            Word::Class(class) => class_name(class),
            Word::Field(field) => field_name(field),
            Word::Method(method) => method_name(method),
        };
        json!(self.names.find(&word).unwrap_or_else(|| self.names.add(word, json!([one_line(short), one_line(text)]))))
    }

    fn phrase(&mut self, phrase: &'a Phrase) -> usize {
        self.phrases.find(&phrase).unwrap_or_else(|| {
            let pieces = phrase.pieces().map(|(text, word)| self.piece(text, word)).collect();
            self.phrases.add(phrase, pieces)
        })
    }

    fn line(&mut self, line: &'a Line, block: Block) -> usize {
        let owner = line.value.map_or(Owner::End(block), Owner::Inst);
        self.lines.find(&(owner, line)).unwrap_or_else(|| {
            let json = json!({
                "id": line_id(owner),
                "type": line.ty.as_ref().map(|ty| self.phrase(ty)),
                "text": self.phrase(&line.text),
                "state": line.state.iter().map(|part| self.phrase(part)).collect::<Json>(),
                "pos": line.pos.0,
            });
            self.lines.add((owner, line), json)
        })
    }

    fn block(&mut self, view: &'a BlockView) -> Json {
        let targets: Json = view.targets.iter().map(|block| block.index()).collect();
        let lines: Json = view.phis.iter().chain(&view.lines).map(|line| self.line(line, view.block)).collect();
        json!([view.block.index(), targets, view.catches, view.loop_depth, rounded(view.frequency), lines])
    }

    fn step(&mut self, name: &str, graph: &'a Snapshot) -> Json {
        let replaced = |(old, new): &'a (Value, Phrase)| (old.to_string(), json!(self.phrase(new)));
        let replaced: Map<_, _> = graph.replaced.iter().map(replaced).collect();
        let blocks: Json = graph.blocks.iter().map(|view| self.block(view)).collect();
        json!({ "name": name, "blocks": blocks, "replaced": replaced })
    }

    /// The bytecode of one method, each instruction with its line of source.
    fn body(&mut self, body: &'a [(Place, Phrase)], sources: &Sources) -> Json {
        let first = body.first().map(|(place, _)| place);
        let insns = body.iter().map(|(place, text)| {
            let line = place.line.as_ref().map(|&(_, line)| line);
            json!({ "text": self.phrase(text), "line": line, "source": sources.quote(place) })
        });
        json!({
            "name": first.map(|place| one_line(method_name(&place.method))),
            "file": body.iter().find_map(|(place, _)| place.file_name()).map(one_line),
            "insns": insns.collect::<Json>(),
        })
    }

    fn row(&mut self, row: &'a Row) -> Json {
        match row {
            Row::Label(name) => json!({ "label": name }),
            Row::Origin(pos, _) => json!({ "origin": pos.0 }),
            Row::Inst { offset, text, note, owner } => json!({
                "offset": offset,
                "text": [one_line(&text.start), &text.label, one_line(&text.end)],
                "note": note.as_ref().map(|note| self.phrase(note)),
                "owner": owner.map(line_id),
            }),
        }
    }
}

/// What names a line from step to step.
fn line_id(owner: Owner) -> String {
    match owner {
        Owner::Inst(value) => value.to_string(),
        Owner::End(block) => format!("end-{block}"),
    }
}

fn places(backdrop: &Backdrop) -> Json {
    let bodies = backdrop.bytecode.iter().enumerate();
    let body_of: FxHashMap<_, _> = bodies.filter_map(|(index, body)| Some((&body.first()?.0.method, index))).collect();
    let index_of: FxHashMap<_, _> = backdrop.places.0.iter().map(Arc::as_ptr).zip(0..).collect();
    let place = |place: &Arc<Place>| {
        let caller = place.caller.as_ref().map(|caller| index_of[&Arc::as_ptr(caller)]);
        json!({ "body": body_of.get(&place.method), "pc": place.pc, "text": one_line(place), "caller": caller })
    };
    backdrop.places.0.iter().map(place).collect()
}

fn remark(remark: &Remark, runs: Option<u64>) -> Json {
    json!({
        "subject": remark.subject.name(),
        "outcome": if stays(remark) { "kept" } else { "removed" },
        "message": one_line(remark.message()),
        "value": remark.value.to_string(),
        "pos": remark.pos.0,
        "culprit": remark.culprit_pos.map(|pos| pos.0),
        "frequency": rounded(remark.frequency),
        "runs": runs,
    })
}

fn deoptimization(exit: &TakenExit) -> Json {
    json!({
        "subject": "deoptimization",
        "outcome": "happened",
        "message": exit.message(),
        "value": exit.inst.to_string(),
        "pos": exit.pos.0,
        "culprit": null,
        "frequency": 0,
        "runs": exit.count,
    })
}
