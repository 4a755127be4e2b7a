//! Collects a report while a method is compiled.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use target_lexicon::Architecture;

use super::{Cause, Counts, Detail, MethodReport, PassRun, Subject, assembly};
use crate::bytecode::MethodRef;
use crate::codegen::{CompiledCode, Function, Origins};
use crate::ir::{Graph, Pos};

pub struct Recorder {
    detail: Detail,
    report: MethodReport,
    step_start: Instant,
    /// The latest word on why something stays.
    causes: FxHashMap<(Subject, Pos), Cause>,
}

impl Recorder {
    pub fn new(method: Arc<MethodRef>, detail: Detail) -> Self {
        let report = MethodReport {
            method,
            before: Counts::default(),
            after: Counts::default(),
            passes: Vec::new(),
            events: Default::default(),
            time: Duration::ZERO,
            ir: None,
            clif: None,
            asm: None,
        };
        Self { detail, report, step_start: Instant::now(), causes: FxHashMap::default() }
    }

    /// Counts one use of an optimization.
    pub fn fired(&mut self, event: &'static str) {
        *self.report.events.entry(event).or_default() += 1;
    }

    /// Whether anyone will read explanations, so that finding them is worth time.
    pub fn wants_causes(&self) -> bool {
        self.detail.passes
    }

    pub fn explain(&mut self, subject: Subject, pos: Pos, cause: Cause) {
        if self.wants_causes() {
            self.causes.insert((subject, pos), cause);
        }
    }

    /// Closes the step that has been running since the last one.
    pub fn step(&mut self, name: &'static str, graph: Option<&Graph>) {
        let time = self.step_start.elapsed();
        let ir = graph.filter(|_| self.detail.passes).map(Graph::to_string);
        self.report.passes.push(PassRun { name, time, ir });
        self.step_start = Instant::now();
    }

    pub fn built(&mut self, graph: &Graph) {
        self.report.before = Counts::of(graph);
    }

    pub fn optimized(&mut self, graph: &Graph) {
        self.report.after = Counts::of(graph);
        self.report.ir = self.detail.ir.then(|| graph.to_string());
    }

    pub fn lowered(&mut self, function: &Function) {
        self.report.clif = self.detail.clif.then(|| function.text());
        self.step("lower", None);
    }

    pub fn assembled(&mut self, graph: &Graph, code: &CompiledCode, origins: &Origins, architecture: Architecture) {
        self.step("cranelift", None);
        self.report.asm = self.detail.asm.then(|| assembly::listing(graph, code, origins, architecture));
    }

    pub fn finish(self, time: Duration) -> MethodReport {
        MethodReport { time, ..self.report }
    }
}
