//! Expands `Object.clone` where the class of the object is known, or likely.
//!
//! ```text
//! q = call Object.clone p    =>    guard has-class Point p; q = new Point; store q.x, load p.x; ..; publish q
//! ```
//!
//! That saves a call into the runtime, and lets escape analysis remove the copy.

use super::devirtualize::append_class_guard;
use super::policy::COLD;
use super::{Inliner, Site};
use crate::contract::Inlining;
use crate::contract::host::{Callee, ClassId, ClassKind, Failures};
use crate::ir::{KnownClass, KnownMethod, Location, OnThrow, Op, Terminator};
use crate::trace::Event;

/// With more fields, the runtime's copy of the whole object is as fast.
const MOST_FIELDS: usize = 24;

impl Inliner<'_, '_> {
    /// The class that a direct call would copy an instance of, if it calls `Object.clone` and is worth expanding.
    pub(super) fn cloned_class(&mut self, site: Site, callee: Callee) -> Option<ClassId> {
        let (graph, host) = (&self.unit.graph, self.unit.graph.host);
        let method = host.method(callee.method);
        let is_clone = KnownMethod::of(&method.reference) == Some(KnownMethod::Clone)
            && host.class(method.holder).superclass.is_none();
        (is_clone && site.frequency >= COLD && self.unit.options.inlining == Inlining::All).then_some(())?;
        let (ty, position) = (graph[graph.resolve(graph[site.call].args[0])].ty, graph.position(graph[site.call].pos));
        let body = self.unit.bodies.get(host, position.method).ok()?;
        let has_failed = body.profile.site(position.pc).is_some_and(|seen| seen.failures.contains(Failures::TYPE));
        let class = ty.class.filter(|_| ty.is_exact || (graph.is_profiled() && !has_failed))?;
        let (info, cloneable) = (host.class(class), host.find_class(&KnownClass::Cloneable.name())?);
        let is_plain = info.kind == ClassKind::Instance && !info.is_abstract && !info.is_tracked;
        (is_plain && info.fields.len() <= MOST_FIELDS && host.is_subtype(class, cloneable)).then_some(class)
    }

    pub(super) fn expand_clone(&mut self, site: Site, class: ClassId) {
        let ((block, index), graph) = (self.place_of(site.call), &mut self.unit.graph);
        let (pos, rest) = (graph[site.call].pos, graph[block].insts.drain(index..).collect::<Vec<_>>());
        graph.resolve_args(site.call);
        let original = append_class_guard(graph, block, site.call, class);
        let copy = graph.append(block, Op::New(class), &[], pos);
        for field in &graph.host.class(class).fields {
            let location = Location::Field(graph.field_id(field));
            let value = graph.append(block, Op::Load(location), &[original], pos);
            let store = graph.append(block, Op::Store(location), &[copy, value], pos);
            graph[store].is_setup = true;
        }
        graph.append(block, Op::Publish, &[copy], pos);
        if graph[site.call].on_throw == OnThrow::Catch {
            graph[block].end = Terminator::jump(graph[block].end.targets[0], &[], pos);
        }
        graph.replace(site.call, copy);
        graph[block].insts.extend(rest);
        self.unit.trace.count(Event::InlineClone);
    }
}
