//! Builds a `MethodReport` while a method is compiled: it times each stage, and keeps the dumps that were asked for.

use std::time::{Duration, Instant};

use super::assembly::Annotator;
use super::decode::decoder;
use super::remarks::put_into_words;
use super::runs::Census;
use super::snapshot::{Backdrop, Camera};
use super::{Counts, Detail, Effort, MethodReport, PassRun, Place, Places};
use crate::codegen::{Counters, Input, Listing, Purpose};
use crate::contract::host::{Host, MethodId};
use crate::contract::{CompileError, Entry};
use crate::ir::Graph;
use crate::trace::{Finding, Observer, Stage, Trace};

pub struct Recorder {
    detail: Detail,
    report: MethodReport,
    step_start: Instant,

    camera: Camera,
}

impl Recorder {
    pub fn new(host: &dyn Host, method: MethodId, entry: Entry, detail: Detail) -> Self {
        let report = MethodReport {
            method: host.method(method).reference.clone(),
            loop_entry: if let Entry::Loop(pc) = entry { Some(Place::new(host, method, pc)) } else { None },
            before: Counts::default(),
            after: Counts::default(),
            passes: Vec::new(),
            events: Default::default(),
            time: Duration::ZERO,
            steps: 0,
            effort: Effort::Full,
            verdict: None,
            ir: None,
            clif: None,
            asm: None,
            remarks: Vec::new(),
            rows: Vec::new(),
            backdrop: Backdrop::default(),
            census: None,
        };

        Self { detail, report, step_start: Instant::now(), camera: Camera::default() }
    }

    /// Ends the stage that has been running since the last one.
    pub fn close_stage(&mut self, stage: Stage, graph: Option<&Graph>) {
        let time = self.step_start.elapsed();
        let ir = graph.filter(|_| self.detail.passes).map(Graph::to_string);
        let graph = graph.filter(|_| self.detail.graphs).map(|graph| self.camera.take(graph));
        self.report.passes.push(PassRun { name: stage.name(), stage, time, ir, graph });
        self.step_start = Instant::now();
    }

    pub fn built(&mut self, graph: &Graph) {
        self.report.before = Counts::of(graph);
    }

    pub fn optimized(&mut self, graph: &Graph, findings: Vec<Finding>) {
        self.report.after = Counts::of(graph);
        self.report.ir = self.detail.ir.then(|| graph.to_string());
        self.report.remarks = put_into_words(graph, findings);
    }

    /// What the code that runs is made for.
    pub fn purpose(&self) -> Purpose {
        if self.detail.work { Purpose::Count } else { Purpose::Run }
    }

    pub fn keep_counters(&mut self, input: Input, counters: Option<Counters>) {
        let remarks = &self.report.remarks;
        self.report.census = counters.map(|counters| Census::new(input.graph, input.cfg, counters, remarks));
    }

    pub fn assembled(&mut self, input: Input) -> Result<(), CompileError> {
        let Input { graph, isa, .. } = input;
        if self.detail.clif || self.detail.asm {
            let (listing, places) = (&Listing::new(input)?, &Places::new(graph));
            let annotator = Annotator { graph, places, listing };
            self.report.clif = self.detail.clif.then(|| annotator.clif());
            let missing = || CompileError::new("a listing of machine code needs the feature `disassembly`");
            let decoder =
                self.detail.asm.then(|| decoder(isa.triple().architecture).ok_or_else(missing)).transpose()?;
            let rows = decoder.map(|decoder| annotator.rows(decoder));
            self.report.asm = rows.as_ref().map(|rows| rows.iter().map(|row| format!("{row}\n")).collect());
            self.report.rows = rows.filter(|_| self.detail.graphs).unwrap_or_default();
        }
        Ok(())
    }

    /// The graph is that of the last step, even if the compiler gave up.
    pub fn finish(self, graph: &Graph, trace: &Trace, time: Duration) -> MethodReport {
        let backdrop = if self.detail.graphs { Backdrop::new(graph) } else { Backdrop::default() };
        let events = trace.counts().map(|(event, count)| (event.name(), count)).collect();
        MethodReport { time, events, backdrop, ..self.report }
    }
}

impl Observer for Recorder {
    fn after_stage(&mut self, stage: Stage, graph: &Graph) {
        self.close_stage(stage, Some(graph));
    }
}
