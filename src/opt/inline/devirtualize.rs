//! Turns virtual and interface calls into direct ones. It tries these in turn:
//!
//! | Evidence | Result |
//! | --- | --- |
//! | The receiver's exact class is known | A direct call |
//! | Only one loaded method can be the target | A direct call, and an assumption that the runtime watches |
//! | The profile has one class | `guard has-class A; call A.f` |
//! | The profile has two, or is mostly a few | `if has-class A { call A.f } else ..`, ending in a guard or the
//! virtual call |

use super::policy::{COLD, TINY};
use super::{Inliner, Site};
use crate::contract::Reason;
use crate::contract::host::{Assumption, Callee, ClassId, ClassKind, Dispatch, Failures, MethodId};
use crate::ir::{Block, Graph, Kind, OnThrow, Op, Terminator, Ty, Value};
use crate::opt::tools::cleanup::copy_opening_checkpoint;
use crate::ssa::{append_landing_pad, make_handler_a_merge};
use crate::trace::{Event, Refusal};

/// The least share of a call's receivers for which a class gets a test, if other classes come too.
const LEAST_SHARE: f32 = 0.3;
/// The same where the target is tiny, so that its test and its body cost less than a call.
const LEAST_TINY_SHARE: f32 = 0.05;
/// The least share that the tested classes must have together, if other classes come too.
const LEAST_COVERAGE: f32 = 0.7;

/// A class that the profile has seen, its share of the receivers, and the method that it selects.
#[derive(Clone, Copy)]
struct Case {
    class: ClassId,
    share: f32,
    target: MethodId,
}

fn direct(method: MethodId) -> Op {
    Op::Call(Callee { method, dispatch: Dispatch::Direct })
}

impl Inliner<'_, '_> {
    /// Queues the direct calls that replace a call, or says why there are none.
    pub(super) fn devirtualize(&mut self, site: Site, callee: Callee) -> Result<(), Refusal> {
        self.unit.graph.resolve_args(site.call);
        if let Some(target) = self.only_target(site, callee) {
            self.unit.graph[site.call].op = direct(target);
            self.sites.push(site);
            return Ok(());
        }
        if self.unit.graph[site.call].is_fallback {
            return Err(Refusal::Megamorphic);
        }
        let (cases, is_complete) = self.profiled_cases(site, callee)?;
        if let ([case], true) = (&cases[..], is_complete) {
            let (block, index) = self.place_of(site.call);
            let graph = &mut self.unit.graph;
            let rest: Vec<_> = graph[block].insts.drain(index..).collect();
            graph[site.call].args[0] = append_class_guard(graph, block, site.call, case.class);
            graph[site.call].op = direct(case.target);
            graph[block].insts.extend(rest);
            self.sites.push(site);
            self.unit.trace.count(Event::InlineOneClass);
            return Ok(());
        }
        if site.is_nested {
            return Err(Refusal::UnknownTarget);
        }
        self.branch_on_class(site, &cases, is_complete)
    }

    fn only_target(&mut self, site: Site, callee: Callee) -> Option<MethodId> {
        let graph = &mut self.unit.graph;
        let (host, receiver) = (graph.host, graph[graph[site.call].args[0]].ty);
        if let Some(class) = receiver.exact_class() {
            return host.select(class, callee.method).inspect(|_| self.unit.trace.count(Event::InlineExact));
        }
        // An assumption costs every call in the method a frame state, which a cold call does not repay.
        let holder = host.method(callee.method).holder;
        let is_class = |&class: &ClassId| host.class(class).kind == ClassKind::Instance;
        let known = receiver.class.filter(|&class| is_class(&class) && host.is_subtype(class, holder));
        let class = known.or(Some(holder).filter(is_class)).filter(|_| site.frequency >= COLD)?;
        let target = host.unique_target(class, callee.method)?;
        let assumption = Assumption::UniqueTarget { class, method: callee.method, target };
        if !graph.assumptions.contains(&assumption) {
            graph.assumptions.push(assumption);
        }
        self.unit.trace.count(Event::InlineHierarchy);
        Some(target)
    }

    /// The classes that are worth a test, likeliest first, and whether they are all that has been seen, so that any
    /// other class may deoptimize.
    fn profiled_cases(&mut self, site: Site, callee: Callee) -> Result<(Vec<Case>, bool), Refusal> {
        let graph = &self.unit.graph;
        let (host, position, receiver) =
            (graph.host, graph.position(graph[site.call].pos), graph[graph[site.call].args[0]].ty);
        let body = self.unit.bodies.get(host, position.method).map_err(|_| Refusal::UnknownTarget)?;
        let seen =
            body.profile.site(position.pc).filter(|seen| !seen.classes.is_empty()).ok_or(Refusal::UnknownTarget)?;
        if site.frequency < COLD {
            return Err(Refusal::Cold);
        }
        // The profile is shared with other callers, whose classes may be impossible here.
        let possible =
            seen.classes.iter().filter(|(class, _)| receiver.class.is_none_or(|known| host.is_subtype(*class, known)));
        let total = possible.clone().map(|&(_, count)| count as f32).sum::<f32>() + seen.other_classes as f32;
        let case = |&(class, count): &(ClassId, u32)| {
            Some(Case { class, share: count as f32 / total.max(1.0), target: host.select(class, callee.method)? })
        };
        let mut cases: Vec<_> = possible.clone().filter_map(case).collect();
        cases.sort_by(|a, b| b.share.total_cmp(&a.share));
        let is_all = seen.other_classes == 0 && (1..=2).contains(&cases.len()) && cases.len() == possible.count();
        if !is_all {
            let is_tiny = |case: &Case| host.code(case.target).is_some_and(|code| code.insns.len() <= TINY);
            cases.retain(|case| case.share >= if is_tiny(case) { LEAST_TINY_SHARE } else { LEAST_SHARE });
            if cases.iter().map(|case| case.share).sum::<f32>() < LEAST_COVERAGE {
                return Err(Refusal::Megamorphic);
            }
        }
        let is_complete = is_all && !seen.failures.contains(Failures::TYPE);
        if !(is_complete && cases.len() == 1) {
            let likeliest = Site { frequency: site.frequency * cases[0].share, ..site };
            self.policy.judge(self.unit, likeliest, cases[0].target)?;
        }
        Ok((cases, is_complete))
    }

    /// Makes one copy of the call for each case, and one for other classes unless the cases are complete.
    fn branch_on_class(&mut self, site: Site, cases: &[Case], is_complete: bool) -> Result<(), Refusal> {
        let (mut block, index) = self.place_of(site.call);
        let graph = &mut self.unit.graph;
        let (call, pos, first_block) = (site.call, graph[site.call].pos, graph.block_count());
        let catches = graph[call].on_throw == OnThrow::Catch;
        let after =
            if catches { &graph[graph[block].end.targets[0]].insts[..] } else { &graph[block].insts[index + 1..] };
        if after.first().is_none_or(|&next| graph[next].op != Op::Checkpoint) {
            return Err(Refusal::UnknownTarget);
        }
        let (join, handler) = match graph[block].end.targets[..] {
            [normal, handler] if catches => (normal, Some(handler)),
            _ => (graph.split_block(block, index + 1), None),
        };
        graph[block].insts.pop();
        handler.into_iter().for_each(|handler| make_handler_a_merge(graph, handler));
        let result = (graph.kind(call) != Kind::Void).then(|| graph.add_param(join, graph[call].ty, pos));
        let original = graph.duplicate(call);
        match result {
            Some(result) => graph.replace(call, result),
            None => graph.remove(call),
        }
        let (receiver, mut rest) = (graph[original].args[0], 1.0);
        for (index, case) in cases.iter().enumerate() {
            let (copy, mut arm) = (graph.duplicate(original), block);
            graph[copy].op = direct(case.target);
            graph[copy].args[0] = if is_complete && index + 1 == cases.len() {
                append_class_guard(graph, arm, copy, case.class)
            } else {
                let (test, from) = (graph.append(block, Op::HasClass(case.class), &[receiver], pos), block);
                (arm, block) = (graph.add_block(), graph.add_block());
                graph[from].end = Terminator::branch(test, [arm, block], (case.share / rest).clamp(0.001, 0.999), pos);
                graph.append_narrow(arm, receiver, Ty::exactly(case.class), pos)
            };
            finish_arm(graph, arm, copy, join, handler);
            self.sites.push(Site { call: copy, frequency: site.frequency * case.share, ..site });
            rest = (rest - case.share).max(0.001);
        }
        if !is_complete {
            graph[original].is_fallback = true;
            finish_arm(graph, block, original, join, handler);
        }
        self.locate_new_calls(first_block);
        self.unit.trace.count(Event::InlineClassTest);
        Ok(())
    }
}

pub(super) fn append_class_guard(graph: &mut Graph, block: Block, call: Value, class: ClassId) -> Value {
    let (receiver, pos) = (graph[call].args[0], graph[call].pos);
    let test = graph.append(block, Op::HasClass(class), &[receiver], pos);
    let guarded =
        graph.append(block, Op::Guard { expect: true, reason: Reason::UnexpectedClass }, &[test, receiver], pos);
    graph.sharpen(guarded, Ty::exactly(class));
    guarded
}

/// Ends an arm with its call, and leads the result and the exception to where the original's went.
fn finish_arm(graph: &mut Graph, mut arm: Block, call: Value, join: Block, handler: Option<Block>) {
    let pos = graph[call].pos;
    graph[arm].insts.push(call);
    if let Some(handler) = handler {
        let (normal, landing, exception) = append_landing_pad(graph, arm, call);
        graph[landing].end = Terminator::jump(handler, &[exception], pos);
        arm = normal;
    }
    let result = (graph.kind(call) != Kind::Void).then_some(call);
    copy_opening_checkpoint(graph, join, arm, result.as_slice());
    graph[arm].end = Terminator::jump(join, result.as_slice(), pos);
}
