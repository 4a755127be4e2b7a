//! Decides whether a loop is vectorized, and how.

use super::Result;
use super::body::{Body, Exit};
use super::carried::{self, Carried};
use super::lanes::{Lanes, Scalar, lane_of};
use super::limits::{self, Limit, Overlap};
use crate::ir::kernel::{Kernel, NodeId};
use crate::ir::{Arith, Block, Op};
use crate::trace::Hindrance;

/// By its profile, a loop must do at least so many iterations, and so many steps, each time that it is entered.
const FEWEST_ITERATIONS: f32 = 12.0;
const FEWEST_STEPS: f32 = 1.5;
/// A loop with this many steps is unrolled, until its widest node fills `UNROLLED_REGISTERS`.
const MANY_STEPS: f32 = 12.0;
const UNROLLED_REGISTERS: u32 = 4;

pub struct Plan {
    pub header: Block,
    pub entry: Block,
    pub kernel: Kernel,
    pub scalars: Vec<Scalar>,
    pub carried: Vec<Carried>,
    /// The first is usually the loop's own test.
    pub limits: Vec<Limit>,
    pub overlaps: Vec<Overlap>,
}

impl Plan {
    /// `iterations` is how many the loop does on average, if there is a profile.
    pub fn new(body: &Body, iterations: Option<f32>) -> Result<Self> {
        let (mut lanes, iterations) = (Lanes::new(body), iterations.unwrap_or(f32::INFINITY));
        if iterations < FEWEST_ITERATIONS {
            return Err(Hindrance::Short);
        }
        add_stores(&mut lanes)?;
        let carried = carried::find(&mut lanes)?;
        let mut limits = Vec::new();
        for &exit in &body.exits {
            match Limit::of_exit(body, exit) {
                Some(limit) => limits.push(limit),
                None => lanes.kernel.stop = Some(add_stop(&mut lanes, exit)?),
            }
        }
        let Lanes { mut kernel, scalars, accesses, .. } = lanes;
        // An access is in bounds by itself if each iteration makes it, and no test of elements has to pass first.
        for access in accesses.iter().filter(|it| kernel.stop.is_some() || !body.is_certain(body.homes[it.inst])) {
            let limit = Limit::Array(access.array, access.index.clone());
            limits.extend((!limits.contains(&limit)).then_some(limit));
        }
        if limits.is_empty() || accesses.iter().all(|access| access.index.stride == 0) {
            return Err(Hindrance::NoArray);
        }
        let overlaps = limits::overlaps(body, &accesses, kernel.lanes() as i32)?;
        let steps = iterations / kernel.lanes() as f32;
        if steps < FEWEST_STEPS {
            return Err(Hindrance::Short);
        }
        let is_unrolled = steps >= MANY_STEPS && kernel.stop.is_none();
        kernel.unrolling = if is_unrolled { (UNROLLED_REGISTERS / kernel.most_registers()).max(1) } else { 1 };
        Ok(Self { header: body.lp.header, entry: body.entry, kernel, scalars, carried, limits, overlaps })
    }
}

fn add_stores(lanes: &mut Lanes) -> Result<()> {
    let (body, graph) = (lanes.body, lanes.body.graph);
    for &store in body.accesses.iter().filter(|&&inst| matches!(graph[inst].op, Op::Store(_))) {
        if !body.is_certain(body.homes[store]) {
            return Err(Hindrance::ConditionalStore(body.mention(store)));
        }
        let stream = lanes.stream(store)?;
        if stream.stride == 0 {
            return Err(Hindrance::Index(body.mention(store)));
        }
        let value = lanes.value(graph[store].args[2], lane_of(stream.storage))?;
        lanes.kernel.stores.push((stream, value));
    }
    Ok(())
}

/// The mask of the lanes that may take this exit or one of those before.
fn add_stop(lanes: &mut Lanes, exit: Exit) -> Result<NodeId> {
    let mut leaves = lanes.mask(exit.test, !exit.stays_if, None)?;
    for (test, outcome) in lanes.body.conditions(exit.block) {
        let arrives = lanes.mask(test, outcome, None)?;
        leaves = lanes.combine(Arith::And, leaves, arrives);
    }
    Ok(lanes.kernel.stop.map_or(leaves, |earlier| lanes.combine(Arith::Or, earlier, leaves)))
}
