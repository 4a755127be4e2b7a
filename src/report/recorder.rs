//! Collects a report while a method is compiled.

use std::time::{Duration, Instant};

use cranelift_codegen::isa::TargetIsa;

use super::assembly::Annotator;
use super::remarks::Ledger;
use super::snapshot::{Backdrop, Camera};
use super::{Counts, Detail, MethodReport, PassRun, Place, Places};
use crate::codegen::{Listing, Purpose};
use crate::host::{Callee, Host, MethodId};
use crate::ir::{Graph, Pos};
use crate::{CompileError, Entry, Options};

pub struct Recorder {
    detail: Detail,
    report: MethodReport,
    step_start: Instant,
    /// Only while remarks are being collected.
    ledger: Option<Ledger>,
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
            ir: None,
            clif: None,
            asm: None,
            remarks: Vec::new(),
            rows: Vec::new(),
            backdrop: Backdrop::default(),
            work: detail.work.then(Default::default),
        };
        let ledger = detail.remarks.then(Ledger::default);
        Self { detail, report, step_start: Instant::now(), ledger, camera: Camera::default() }
    }

    /// Counts one use of an optimization.
    pub fn fired(&mut self, event: &'static str) {
        *self.report.events.entry(event).or_default() += 1;
    }

    pub fn refused_inline(&mut self, pos: Pos, callee: Callee, refusal: &'static str) {
        if let Some(ledger) = &mut self.ledger {
            ledger.refusals.insert((pos, callee), refusal);
        }
    }

    /// Closes the step that has been running since the last one.
    pub fn step(&mut self, name: &'static str, graph: Option<&Graph>) {
        let time = self.step_start.elapsed();
        if let Some((ledger, graph)) = self.ledger.as_mut().zip(graph) {
            ledger.step(name, graph);
        }
        let ir = graph.filter(|_| self.detail.passes).map(Graph::to_string);
        let graph = graph.filter(|_| self.detail.graphs).map(|graph| self.camera.take(graph));
        self.report.passes.push(PassRun { name, time, ir, graph });
        self.step_start = Instant::now();
    }

    pub fn built(&mut self, graph: &Graph) {
        self.report.before = Counts::of(graph);
    }

    pub fn optimized(&mut self, graph: &Graph, options: &Options) {
        self.report.after = Counts::of(graph);
        self.report.ir = self.detail.ir.then(|| graph.to_string());
        self.report.remarks = self.ledger.take().map(|ledger| ledger.close(graph, options)).unwrap_or_default();
    }

    /// What the code that runs is made for.
    pub fn purpose(&self) -> Purpose {
        self.report.work.clone().map_or(Purpose::Run, Purpose::Count)
    }

    pub fn assembled(&mut self, graph: &Graph, options: &Options, isa: &dyn TargetIsa) -> Result<(), CompileError> {
        if self.detail.clif || self.detail.asm {
            let (listing, places) = (&Listing::new(graph, options, isa)?, &Places::new(graph));
            let annotator = Annotator { graph, places, listing, architecture: isa.triple().architecture };
            self.report.clif = self.detail.clif.then(|| annotator.clif());
            let rows = self.detail.asm.then(|| annotator.rows());
            self.report.asm = rows.as_ref().map(|rows| rows.iter().map(|row| format!("{row}\n")).collect());
            self.report.rows = rows.filter(|_| self.detail.graphs).unwrap_or_default();
        }
        Ok(())
    }

    /// The graph is that of the last step, even if the compiler gave up.
    pub fn finish(self, graph: &Graph, time: Duration) -> MethodReport {
        let backdrop = if self.detail.graphs { Backdrop::new(graph) } else { Backdrop::default() };
        MethodReport { time, backdrop, ..self.report }
    }
}
