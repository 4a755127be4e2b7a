//! Why an object is allocated: the nearest use that needs it in the heap, through merges and the new objects that hold it.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Cause;
use super::witness::{Use, Witness, cell_name, type_name};
use crate::ir::{Block, Location, Op, Pos, Transfer, Value};
use crate::opt::escape::{Obstacle, obstacle};
use crate::report::place::method_name;

/// How the search has come from the object to a value.
#[derive(Clone, Copy)]
struct Trail {
    value: Value,
    /// The first store of the object into another new one.
    stored_by: Option<Value>,
    /// How many objects lie around it.
    holders: u32,
    /// The first merge with a different object, and that object.
    merged: Option<(Block, Value)>,
}

impl Witness<'_> {
    pub(super) fn why_allocated(&self, allocation: Value) -> Cause {
        if self.options.debuggable {
            return Cause::new("debuggable", "debuggable code keeps every object");
        }
        if let Some(cause) = self.switched_off("escape") {
            return cause;
        }
        let start = Trail { value: allocation, stored_by: None, holders: 0, merged: None };
        let (mut work, mut seen, mut first_merge) = (VecDeque::from([start]), FxHashSet::default(), None);
        while let Some(trail) = work.pop_front() {
            if !seen.insert(trail.value) {
                continue;
            }
            first_merge = first_merge.or(trail.merged.map(|_| trail));
            if let Some(cause) = self.unfit(trail.value).or_else(|| self.follow(trail, &mut work)) {
                return self.tell(trail, cause);
            }
        }
        match first_merge.and_then(|trail| Some((trail, trail.merged?))) {
            Some((trail, (block, other))) => self.tell(Trail { merged: None, ..trail }, self.merge(block, other)),
            None => Cause::new("too-late", "what needed it in the heap went away only after escape analysis"),
        }
    }

    /// Makes a sentence of a cause whose text has no subject.
    fn tell(&self, trail: Trail, cause: Cause) -> Cause {
        let graph = self.graph;
        // An object that is virtual on some paths only is merged with itself just before its use.
        let merge = trail.merged.map(|(block, _)| self.start_of(block)).filter(|&pos| Some(pos) != cause.culprit);
        let merge = merge.map(|pos| format!("meets other references at {} and ", self.places[pos])).unwrap_or_default();
        let Some(store) = trail.stored_by else { return Cause { text: format!("it {merge}{}", cause.text), ..cause } };
        let holder = graph.root(graph[store].args[0]);
        let (name, pos) = (type_name(graph, holder), graph[holder].pos);
        let link = if trail.holders == 1 { "which" } else { "and what holds that" };
        let text = format!("it is held by the `{name}` made at {}, {link} {merge}{}", self.places[pos], cause.text);
        Cause { name: "held", text, culprit: cause.culprit.or(Some(pos)) }
    }

    fn unfit(&self, value: Value) -> Option<Cause> {
        let obstacle = self.graph[value].op.is_allocation().then(|| obstacle(self.graph, value))??;
        Some(match obstacle {
            Obstacle::Tracked => {
                Cause::new("tracked", "has a finalizer or is a `Reference`, so the collector must see it")
            }
            Obstacle::Fields(most) => Cause::new("size", format!("has more than {most} fields")),
            Obstacle::Elements(most) => Cause::new("size", format!("has more than {most} elements")),
            Obstacle::UnknownLength => Cause::new("length", "has a length that is not a constant"),
            Obstacle::UnknownClass => Cause::new("class", "takes its class from an array of unknown class"),
        })
    }

    /// Gives the first use that needs the value in the heap, and queues the values that it flows to.
    fn follow(&self, trail: Trail, work: &mut VecDeque<Trail>) -> Option<Cause> {
        let graph = self.graph;
        self.uses[trail.value].iter().find_map(|&used| match used {
            Use::End(block, index) if graph[block].end.is_jump() => {
                let target = graph[block].end.targets[0];
                let merged = trail.merged.or_else(|| Some((target, self.rival(target, index, trail.value)?)));
                work.push_back(Trail { value: graph[target].params[index], merged, ..trail });
                None
            }
            Use::End(block, _) => {
                let end = &graph[block].end;
                let name = if end.transfer == Transfer::Throw { "thrown" } else { "returned" };
                Some(Cause::new(name, format!("is {name} at {}", self.places[end.pos])).at(end.pos))
            }
            Use::State(inst) => {
                let throws = graph[inst].state.as_ref()?.throwing.is_some_and(|it| graph.root(it) == trail.value);
                let cause = match throws {
                    true => Cause::new("thrown", format!("is thrown at {}", self.places[graph[inst].pos])),
                    false => {
                        Cause::new("stored", format!("is stored in the heap if {} deoptimizes", self.mention(inst)))
                    }
                };
                Some(cause.at(graph[inst].pos))
            }
            Use::Inst(inst, index) => match graph[inst].op {
                Op::Store(location)
                    if index == location.operand_count() && self.stores_in_new_object(inst, location) =>
                {
                    let value = graph.root(graph[inst].args[0]);
                    work.push_back(Trail {
                        value,
                        stored_by: trail.stored_by.or(Some(inst)),
                        holders: trail.holders + 1,
                        ..trail
                    });
                    None
                }
                _ => Some(self.operand(inst, index, trail.value)?.at(graph[inst].pos)),
            },
        })
    }

    fn stores_in_new_object(&self, store: Value, location: Location) -> bool {
        location.operand_count() > 0 && self.graph.def(self.graph[store].args[0]).op.is_allocation()
    }

    /// Why an instruction needs its operand in the heap, if it does.
    fn operand(&self, inst: Value, index: usize, value: Value) -> Option<Cause> {
        let graph = self.graph;
        let (args, place) = (&graph[inst].args, &self.places[graph[inst].pos]);
        Some(match graph[inst].op {
            Op::Call(callee) => {
                let method = graph.host.method(callee.method);
                let role = match index + usize::from(method.is_static) {
                    0 => "the receiver".into(),
                    number => format!("argument {number}"),
                };
                let (name, refusal) = (method_name(&method.reference), self.why_called(inst).text);
                Cause::new("argument", format!("escapes as {role} of `{name}` at {place}, not inlined: {refusal}"))
            }
            Op::Store(location) if index == location.operand_count() => {
                let kind = if matches!(location, Location::Static(_)) { "the static field " } else { "" };
                Cause::new("stored", format!("is stored in {kind}{} at {place}", cell_name(graph, location, args)))
            }
            Op::Load(Location::Element(_)) | Op::Store(Location::Element(_)) if graph.as_int(args[1]).is_none() => {
                Cause::new("index", format!("is indexed at {place} by a value that is not a constant"))
            }
            Op::Load(_) | Op::Store(_) | Op::Narrow | Op::Guard { .. } | Op::Length | Op::Publish => return None,
            Op::Test(_) | Op::InstanceOf(_) | Op::CanCast(_) | Op::HasClass(_) => return None,
            Op::Lock | Op::Unlock if graph[value].op.is_allocation() => return None,
            _ => Cause::new("operand", format!("is needed by {}", self.mention(inst))),
        })
    }

    /// Another input of a phi; at best one that differs in more than its identity.
    fn rival(&self, block: Block, index: usize, value: Value) -> Option<Value> {
        let graph = self.graph;
        let inputs = self.cfg.inputs(graph, block, index).map(|input| graph.root(input));
        let others = inputs.filter(|&input| input != value && input != graph[block].params[index]);
        others.min_by_key(|&other| graph[other].op == graph[value].op)
    }

    fn merge(&self, block: Block, other: Value) -> Cause {
        let (graph, pos) = (self.graph, self.start_of(block));
        let other = match &graph[other] {
            inst if inst.ty.is_null() => "null".into(),
            inst if inst.op.is_allocation() => {
                format!("the `{}` made at {}", type_name(graph, other), self.places[inst.pos])
            }
            inst if inst.op == Op::Phi && self.homes[other] != graph.entry => "another reference".into(),
            _ => "an object that is in the heap already".into(),
        };
        let meeting = if self.cfg.closes_cycle(block) { "around the loop" } else { "where paths merge" };
        Cause::new("merged", format!("shares a variable with {other} {meeting} at {}", self.places[pos])).at(pos)
    }

    fn start_of(&self, block: Block) -> Pos {
        let block = &self.graph[block];
        block.params.first().map_or(block.end.pos, |&param| self.graph[param].pos)
    }
}
