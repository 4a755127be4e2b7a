//! Which calls are worth inlining. Sizes are in DEX instructions.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;

use super::Site;
use crate::analysis::Cfg;
use crate::bytecode::{Insn, MethodRef};
use crate::contract::host::{Constant, MethodId};
use crate::contract::{Inlining, Options};
use crate::ir::{Block, Graph, Op, Value};
use crate::opt::Unit;
use crate::ssa::Body;
use crate::trace::Refusal;

/// A callee this small is no larger than its call.
pub const TINY: usize = 10;
/// A callee this small is worth inlining on a rare path, for the sake of a new object.
const SMALL: usize = 2 * TINY;
/// By inlining tiny callees, a large method may grow to this many IR instructions for each DEX instruction.
const TINY_GROWTH: usize = 12;
/// What each DEX instruction of the method itself adds to its budget, so that a large one can inline its hottest calls.
const OWN_GROWTH: usize = 2;
/// In a method that runs more IR instructions than this for each entry, a call must be hotter in proportion to be `HOT`.
const USUAL_WORK: f32 = 400.0;
/// A call that runs less often than this for each entry is left alone.
pub const COLD: f32 = 0.004;
/// A call that runs this often may take a large callee.
const HOT: f32 = 0.15;
/// A callee has a long loop if one of its branches runs this often in each call.
const LONG_LOOP: u32 = 40;
/// A method that has been compiled to this many bytes is not worth compiling again inside another.
const LARGE_CODE: usize = 3000;
/// How deep calls are inlined, and how much deeper tiny ones.
const MOST_DEPTH: usize = 26;
const TINY_DEPTH: usize = 8;
/// How many levels of a recursion are inlined.
const MOST_RECURSION: usize = 1;

struct Limits {
    warm_callee: usize,
    hot_callee: usize,
    /// For a callee that receives or returns a new object, which inlining may remove.
    allocating_callee: usize,
    /// The instructions of the IR, for a small method.
    graph: usize,
}

const WITH_PROFILE: Limits = Limits { warm_callee: 36, hot_callee: 150, allocating_callee: 260, graph: 1600 };
const WITHOUT_PROFILE: Limits = Limits { warm_callee: 16, hot_callee: 24, allocating_callee: 120, graph: 700 };

pub struct Policy {
    limits: &'static Limits,
    size: usize,
    /// The most IR instructions with all that is inlined.
    budget: usize,
    /// How many times `USUAL_WORK` an entry of the method runs, and at least 1.
    length_of_run: f32,
    /// The most IR instructions where the callee is tiny, or only constructors are inlined. It grows with the method:
    /// otherwise a large one could not inline its constructors, and all its objects would escape.
    wide_budget: usize,
}

impl Policy {
    pub fn new(graph: &Graph, cfg: &Cfg, frequency: &SecondaryMap<Block, f32>) -> Self {
        let size = cfg.order.iter().map(|&block| graph[block].insts.len()).sum();
        let limits = if graph.is_profiled() { &WITH_PROFILE } else { &WITHOUT_PROFILE };
        let own_size = graph.host.code(graph.method).map_or(0, |code| code.insns.len());
        let work: f32 = cfg.order.iter().map(|&block| frequency[block] * graph[block].insts.len() as f32).sum();
        Self {
            limits,
            size,
            budget: limits.graph + OWN_GROWTH * own_size,
            length_of_run: if graph.is_profiled() { (work / USUAL_WORK).max(1.0) } else { 1.0 },
            wide_budget: (4 * limits.graph).max(TINY_GROWTH * own_size),
        }
    }

    /// Gives the code to inline and charges it to the budget, or says why not.
    pub fn admit(&mut self, unit: &mut Unit, site: Site, target: MethodId) -> Result<Rc<Body>, Refusal> {
        let size = self.judge(unit, site, target)?;
        self.size += 2 * size;
        unit.bodies.get(unit.graph.host, target).map_err(|_| Refusal::TooLarge)
    }

    /// The size of a callee that should be inlined, or why it should not.
    pub fn judge(&self, unit: &Unit, site: Site, target: MethodId) -> Result<usize, Refusal> {
        let (graph, method) = (&unit.graph, &unit.graph.host.method(target).reference);
        let only_constructors = unit.options.inlining == Inlining::Constructors;
        check_options(unit.options, method)?;
        if is_cold(graph, site, target) {
            return Err(Refusal::Cold);
        }
        let (code, args) = (graph.host.code(target).ok_or(Refusal::NoBytecode)?, &graph[site.call].args);
        check_nesting(graph, site, target, code.insns.len())?;
        let is_new_or_constant =
            |&arg: &Value| may_be_new(graph, arg) || matches!(graph.as_constant(arg), Some(Constant::Object(_)));
        if !only_constructors && !args.iter().any(is_new_or_constant) && loops_for_long(graph, target) {
            return Err(Refusal::LongLoops);
        }
        // A constructor's receiver is always new, so only its other arguments count.
        let gains = args.iter().skip(method.is_constructor().into()).any(is_new_or_constant);
        let largest_code = if gains { 4 * LARGE_CODE } else { LARGE_CODE };
        if graph.host.code_size(target).is_some_and(|bytes| bytes > largest_code) {
            return Err(Refusal::LargeMachineCode);
        }
        let returns_new = || {
            method.proto.result.is_reference() && code.insns.iter().any(|insn| matches!(insn, Insn::NewInstance { .. }))
        };
        let largest = match site.frequency {
            _ if site.is_guessed => TINY,
            _ if only_constructors => self.limits.allocating_callee,
            HOT.. if returns_new() || args.iter().any(|&arg| may_be_new(graph, arg)) => self.limits.allocating_callee,
            frequency if frequency >= HOT * self.length_of_run => self.limits.hot_callee,
            _ => self.limits.warm_callee,
        };
        let size = code.insns.len();
        let budget = if size <= TINY || only_constructors { self.wide_budget } else { self.budget };
        match (size > largest, self.size + size > budget) {
            (true, _) => Err(Refusal::TooLarge),
            (_, true) => Err(Refusal::CallerTooLarge),
            _ => Ok(size),
        }
    }
}

fn check_options(options: &Options, callee: &MethodRef) -> Result<(), Refusal> {
    if options.inlining == Inlining::None || (options.inlining == Inlining::Constructors && !callee.is_constructor()) {
        return Err(Refusal::SwitchedOff);
    }
    if options.never_inline.iter().any(|pattern| callee.to_string().contains(pattern)) {
        return Err(Refusal::Excluded);
    }
    Ok(())
}

/// A call that is not inlined lets its objects escape, which also costs the hot paths that it merges with. So constructors
/// may be colder than other callees, and small callees of new objects need only have been seen to run.
fn is_cold(graph: &Graph, site: Site, target: MethodId) -> bool {
    let least_frequency = if graph.host.method(target).reference.is_constructor() { COLD / 4.0 } else { COLD };
    // The size comes last, since asking for code may load and verify it.
    let is_worth_it_anyway = || {
        site.frequency >= COLD / 100.0
            && graph.is_profiled()
            && graph[site.call].args.iter().any(|&arg| may_be_new(graph, arg))
            && graph.host.code(target).is_some_and(|code| code.insns.len() <= SMALL)
    };
    site.frequency < least_frequency && !is_worth_it_anyway()
}

fn check_nesting(graph: &Graph, site: Site, target: MethodId, size: usize) -> Result<(), Refusal> {
    let callers = std::iter::successors(Some(graph.position(graph[site.call].pos)), |inner| {
        inner.caller.map(|caller| graph.positions[caller as usize])
    });
    if callers.clone().count() > MOST_DEPTH + if size <= TINY { TINY_DEPTH } else { 0 } {
        return Err(Refusal::TooDeep);
    }
    if callers.filter(|caller| caller.method == target).count() > MOST_RECURSION {
        return Err(Refusal::Recursive);
    }
    Ok(())
}

/// Whether the profile shows a long loop. The call then costs nothing in comparison, and the loop gets better registers
/// in a function of its own.
fn loops_for_long(graph: &Graph, method: MethodId) -> bool {
    graph.host.profile(method).is_some_and(|profile| {
        let busiest = profile.sites.iter().flat_map(|site| &site.counts).max();
        busiest.is_some_and(|&runs| runs / profile.invocations.max(1) >= LONG_LOOP)
    })
}

/// Whether escape analysis might remove the object. A phi that is exact and never null is taken for a merge of
/// allocations.
fn may_be_new(graph: &Graph, value: Value) -> bool {
    let def = graph.def(value);
    matches!(def.op, Op::New(_))
        || (def.op == Op::Phi
            && def.ty.is_exact
            && def.ty.is_non_null()
            && !graph[graph.entry].params.contains(&graph.root(value)))
}
