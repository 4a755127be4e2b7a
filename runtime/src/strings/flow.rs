//! A method's SSA, with the instructions that may change each of its objects and static fields.
//!
//! References that may lead to the same object, or one to the other, form a *group*. Whatever writes through one of them
//! is a writer of the whole group. A call writes what its target's [`Summary`] says.

use std::cell::RefCell;
use std::rc::Rc;

use dexlift_compiler::bytecode::{MethodRef, Type};
use dexlift_compiler::outline::{End, NodeId, Operation, Outline};
use rustc_hash::FxHashMap;

use super::fields::{Fields, Reach};
use super::library;
use super::survey::{FieldId, MethodId, Place, Survey};

/// How many calls deep summaries look.
const SUMMARY_DEPTH: usize = 6;

/// All that is known of the app before anything runs.
pub struct App<'a> {
    pub survey: &'a Survey,
    pub fields: Fields<'a>,
    summaries: RefCell<FxHashMap<MethodId, Option<Rc<Summary>>>>,
}

/// What a method does with its parameters. A receiver is the first.
struct Summary {
    is_used: Vec<bool>,
    is_written: Vec<bool>,
    /// The group of each parameter, and then that of the result.
    groups: Vec<Option<NodeId>>,
}

impl<'a> App<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        Self { survey, fields: Fields::new(survey), summaries: RefCell::default() }
    }

    /// `None` where anything may happen.
    fn summary(&self, method: MethodId, depth: usize) -> Option<Rc<Summary>> {
        if let Some(known) = self.summaries.borrow().get(&method) {
            return known.clone();
        }
        let depth = depth.checked_sub(1)?;
        // A recursive call finds this.
        self.summaries.borrow_mut().insert(method, None);
        let summary = Flow::at_depth(self, method, depth).ok().map(|flow| Rc::new(flow.summarize()));
        self.summaries.borrow_mut().insert(method, summary.clone());
        summary
    }
}

pub struct Flow<'a> {
    pub app: &'a App<'a>,
    pub method: MethodId,
    pub outline: Outline,
    /// For each reference to something that can change, a member of its group that is nearer to the first.
    leaders: Vec<Option<NodeId>>,
    /// For the first member of each group, the group's writers in order.
    writers: FxHashMap<NodeId, Vec<NodeId>>,
    /// The groups that hold something older than their first member.
    open_groups: Vec<bool>,
    constructors: FxHashMap<NodeId, Vec<NodeId>>,
    /// The last node of each offset, where that is a call or touches memory.
    by_offset: FxHashMap<u32, NodeId>,
    depth: usize,
}

impl<'a> Flow<'a> {
    pub fn new(app: &'a App<'a>, method: MethodId) -> Result<Self, String> {
        Self::at_depth(app, method, SUMMARY_DEPTH)
    }

    fn at_depth(app: &'a App<'a>, method: MethodId, depth: usize) -> Result<Self, String> {
        let found = &app.survey.methods[method];
        let outline = Outline::new(&found.class, found.declared());
        let outline = outline.map_err(|error| format!("the method cannot be analyzed: {error}"))?;
        let (count, (writers, constructors)) = (outline.nodes.len(), Default::default());
        let open_groups = vec![false; count];
        let is_main = |operation: &Operation| {
            matches!(operation, Operation::Call { .. } | Operation::Get(_) | Operation::Set(_) | Operation::GetElement)
        };
        let nodes = outline.nodes.iter().zip(0..).filter(|(node, _)| is_main(&node.operation));
        let by_offset = nodes.map(|(node, id)| (node.offset, id)).collect();
        let mut flow =
            Self { app, method, outline, leaders: Vec::new(), writers, open_groups, constructors, by_offset, depth };
        flow.leaders = (0..count).map(|node| flow.can_change(node).then_some(node)).collect();
        let (mut writes, mut holders) = (Vec::new(), FxHashMap::default());
        (0..count).for_each(|node| flow.link(node, &mut writes, &mut holders));
        (0..count).for_each(|node| flow.leaders[node] = flow.group(node));
        for (writer, object) in writes {
            flow.group(object).into_iter().for_each(|group| flow.writers.entry(group).or_default().push(writer));
        }
        flow.find_open_groups();
        Ok(flow)
    }

    /// The declared type of a value, where its node tells that.
    pub fn type_of(&self, node: NodeId) -> Option<Type> {
        let (own, node) = (&self.app.survey.methods[self.method], &self.outline.nodes[node]);
        match &node.operation {
            &Operation::Parameter(index) => Some(parameter_type(&own.reference, own.is_static(), index).clone()),
            Operation::New(class) | Operation::NewArray(class) => Some(class.clone()),
            Operation::Get(field) => Some(field.ty.clone()),
            Operation::Call { method, .. } => Some(method.proto.result.clone()),
            Operation::GetElement if !matches!(self.outline.nodes[node.args[0]].operation, Operation::GetElement) => {
                self.type_of(node.args[0])?.component()
            }
            _ => None,
        }
    }

    fn can_change(&self, node: NodeId) -> bool {
        let is_fixed = |ty: Type| library::is_immutable(&ty) || self.app.survey.is_context(&ty);
        let found = &self.outline.nodes[node];
        found.is_reference && found.block.is_some() && !self.type_of(node).is_some_and(is_fixed)
    }

    /// Joins the groups that an instruction connects, and adds it to `writes` with each object that it may write.
    fn link(&mut self, node: NodeId, writes: &mut Vec<(NodeId, NodeId)>, holders: &mut FxHashMap<FieldId, NodeId>) {
        let args = self.outline.nodes[node].args.clone();
        let (mut written, mut joined) = (Vec::new(), Vec::new());
        match (&self.outline.nodes[node].operation, &args[..]) {
            (Operation::Get(field), []) | (Operation::Set(field), [_]) => {
                let value = args.first().copied().unwrap_or(node);
                let field = self.app.survey.field_id(field).filter(|_| self.leaders[value].is_some());
                joined.extend(field.map(|field| (*holders.entry(field).or_insert(value), value)));
            }
            (Operation::Phi | Operation::Get(_) | Operation::GetElement, _) => {
                joined.extend(args.iter().map(|&arg| (node, arg)));
            }
            (Operation::Set(_) | Operation::SetElement(_) | Operation::Fill(_) | Operation::Other(_), [first, ..]) => {
                written.push(*first);
                joined.extend(args.iter().chain([&node]).map(|&arg| (*first, arg)));
            }
            (Operation::Call { method, is_static }, _) => {
                if method.is_constructor() {
                    self.constructors.entry(args[0]).or_default().push(node);
                }
                (written, joined) = self.effects_of_call(node, method, *is_static);
            }
            _ => {}
        }
        writes.extend(written.into_iter().map(|object| (node, object)));
        for (a, b) in joined {
            if let Some((a_group, b_group)) = self.group(a).zip(self.group(b)) {
                [a, b, a_group, b_group].into_iter().for_each(|it| self.leaders[it] = Some(a_group.min(b_group)));
            }
        }
    }

    /// The objects that a call may write, and the pairs of values that it may connect.
    fn effects_of_call(
        &self,
        node: NodeId,
        method: &MethodRef,
        is_static: bool,
    ) -> (Vec<NodeId>, Vec<(NodeId, NodeId)>) {
        let args = &self.outline.nodes[node].args;
        let can_change = |&index: &usize| {
            self.leaders[args[index]].is_some() && !library::is_immutable(parameter_type(method, is_static, index))
        };
        let indexes: Vec<_> = (0..args.len()).filter(can_change).collect();
        let (mut written, mut joined, targets) = (Vec::new(), Vec::new(), self.targets(node));
        if indexes.is_empty() {
            return (written, joined);
        }
        let mut is_unknown = targets.is_empty();
        for summary in targets.iter().map(|&target| self.app.summary(target, self.depth)) {
            let Some(summary) = summary else {
                is_unknown = true;
                continue;
            };
            for &index in &indexes {
                written.extend(summary.is_written[index].then_some(args[index]));
                let values = args.iter().chain([&node]).zip(&summary.groups);
                let together = values.filter(|&(_, group)| group.is_some() && *group == summary.groups[index]);
                joined.extend(together.map(|(&value, _)| (args[index], value)));
            }
        }
        if is_unknown {
            let may_change = |&&index: &&usize| !targets.is_empty() || library::may_change(method, is_static, index);
            written.extend(indexes.iter().filter(may_change).map(|&index| args[index]));
            joined.extend(written.iter().chain([&node]).filter_map(|&value| Some((*written.first()?, value))));
        }
        (written, joined)
    }

    fn find_open_groups(&mut self) {
        let Outline { nodes, .. } = &self.outline;
        for (id, node) in nodes.iter().enumerate() {
            let is_static =
                matches!((&node.operation, node.args.len()), (Operation::Get(_), 0) | (Operation::Set(_), 1));
            let member = node.args.first().copied().filter(|_| is_static).unwrap_or(id);
            let Some(group) = self.group(member).filter(|&group| !self.open_groups[group]) else { continue };
            let follows_first = |(first, own)| self.outline.common_dominator(first, own) == first;
            self.open_groups[group] = is_static
                || matches!(node.operation, Operation::Parameter(_))
                || matches!(nodes[group].operation, Operation::Phi)
                || !nodes[group].block.zip(node.block).is_some_and(follows_first);
        }
    }

    fn summarize(&self) -> Summary {
        let Outline { nodes, blocks } = &self.outline;
        let count = nodes.iter().take_while(|node| matches!(node.operation, Operation::Parameter(_))).count();
        let (mut is_used, mut result) = (vec![false; count], None);
        let ends = blocks.iter().filter_map(|block| match block.end {
            End::Switch { key, .. } => Some(key),
            End::Return(value) => {
                result = result.into_iter().chain(value.and_then(|value| self.group(value))).min();
                value
            }
            _ => None,
        });
        let operands = nodes.iter().flat_map(|node| &node.args).copied();
        operands.chain(ends).filter(|&node| node < count).for_each(|parameter| is_used[parameter] = true);
        let is_written = (0..count).map(|node| self.group(node).is_some_and(|group| !self.writers(group).is_empty()));
        let groups = (0..count).map(|node| self.group(node)).chain([result]).collect();
        Summary { is_used, is_written: is_written.collect(), groups }
    }

    /// The first member of a value's group, if the value leads to something that can change.
    pub fn group(&self, mut node: NodeId) -> Option<NodeId> {
        while self.leaders[node]? != node {
            node = self.leaders[node]?;
        }
        Some(node)
    }

    /// The call, or the access to a field or an element, at an offset. `None` if no path leads there.
    pub fn node_at(&self, offset: u32) -> Option<NodeId> {
        self.by_offset.get(&offset).copied()
    }

    /// Whether a value is a context that comes from outside the method, for which the app's own stands.
    pub fn is_context(&self, node: NodeId) -> bool {
        let found = &self.outline.nodes[node];
        matches!((&found.operation, found.args.len()), (Operation::Parameter(_), _) | (Operation::Get(_), 1))
            && self.type_of(node).is_some_and(|ty| self.app.survey.is_context(&ty))
    }

    /// If a node reads a field of `this` or calls a method of it, and a new instance would do as well, its constructor.
    pub fn constructor_for_this(&self, id: NodeId) -> Option<&'a MethodRef> {
        let (survey, node) = (self.app.survey, &self.outline.nodes[id]);
        let own = &survey.methods[self.method];
        let is_on_this = matches!(self.outline.nodes[*node.args.first()?].operation, Operation::Parameter(0));
        if !is_on_this || own.is_static() || own.reference.is_constructor() {
            return None;
        }
        let is_known = |&field: &FieldId| {
            survey.fields[field].is_static || survey.is_transparent(&survey.fields[field].reference.ty)
        };
        let would_do = match &node.operation {
            Operation::Get(field) => survey.field_id(field).as_ref().is_some_and(is_known),
            Operation::Call { is_static: false, .. } => {
                !self.targets(id).is_empty() && self.reaches(id).all(|reach| reach.reads.iter().all(is_known))
            }
            _ => false,
        };
        let constructor = survey.sole_constructor(&own.class).filter(|_| would_do)?;
        self.app.fields.reach(constructor).unsettled.is_empty().then(|| &survey.methods[constructor].reference)
    }

    /// Whether the first operand of a node is an object that this method makes.
    pub fn is_on_new_object(&self, node: NodeId) -> bool {
        self.outline.nodes[node]
            .args
            .first()
            .is_some_and(|&it| matches!(self.outline.nodes[it].operation, Operation::New(_)))
    }

    pub fn writers(&self, group: NodeId) -> &[NodeId] {
        self.writers.get(&group).map_or(&[], Vec::as_slice)
    }

    /// Whether all objects of a group are new each time that its first member runs.
    pub fn is_fresh(&self, group: NodeId) -> bool {
        !self.open_groups[group]
    }

    pub fn constructors(&self, object: NodeId) -> &[NodeId] {
        self.constructors.get(&object).map_or(&[], Vec::as_slice)
    }

    /// The app's methods that a node may call.
    pub fn targets(&self, node: NodeId) -> &'a [MethodId] {
        let node = &self.outline.nodes[node];
        match node.operation {
            Operation::Call { .. } => self.app.survey.targets_at(Place { method: self.method, offset: node.offset }),
            _ => &[],
        }
    }

    pub fn reaches(&self, node: NodeId) -> impl Iterator<Item = Rc<Reach>> {
        self.targets(node).iter().map(|&target| self.app.fields.reach(target))
    }

    /// Whether a call has one target, which never looks at this operand.
    pub fn ignores(&self, call: NodeId, index: usize) -> bool {
        let &[target] = self.targets(call) else { return false };
        let found = &self.app.survey.methods[target];
        let can_be_blank = index > 0 || found.is_static() || self.blank_class(call).is_some();
        can_be_blank
            && !found.reference.is_constructor()
            && self.app.summary(target, self.depth).is_some_and(|it| it.is_used.get(index) == Some(&false))
    }

    /// A class on whose instances a call runs its only target.
    pub fn blank_class(&self, call: NodeId) -> Option<&Type> {
        let (survey, target) = (self.app.survey, self.targets(call).first()?);
        let Operation::Call { method, .. } = &self.outline.nodes[call].operation else { return None };
        let holder = &survey.methods[*target].reference.class;
        let is_inherited = survey.ancestry(&method.class).any(|class| class == holder);
        Some(if is_inherited { &method.class } else { holder }).filter(|class| survey.is_concrete(class))
    }

    /// The app's static field that a node reads or writes itself.
    pub fn static_field(&self, node: NodeId) -> Option<FieldId> {
        match (&self.outline.nodes[node].operation, self.outline.nodes[node].args.len()) {
            (Operation::Get(field), 0) | (Operation::Set(field), 1) => self.app.survey.field_id(field),
            _ => None,
        }
    }
}

/// A receiver is the first.
pub fn parameter_type(method: &MethodRef, is_static: bool, index: usize) -> &Type {
    index.checked_sub(usize::from(!is_static)).map_or(&method.class, |index| &method.proto.params[index])
}
