//! Which fields a call depends on, and whether their classes' initializers settle them.
//!
//! A site is solved in a VM where nothing but initializers has run. That is the right state for a field which only
//! *early* code writes: its class's initializer, and the methods that nothing else calls. Any other write is *late*.
//! For the field of an object, constructors and all initializers are early.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use dexlift_compiler::bytecode::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use super::library;
use super::survey::{AppField, FieldId, MethodId, Place, Survey};

/// How many methods are followed from one call.
const MOST_REACHED: usize = 400;
/// How many calls may lie between an initializer and its early methods.
const EARLY_DEPTH: usize = 3;

/// What a method does, with all that it calls. The fields of classes that it instantiates are left out.
#[derive(Default)]
pub struct Reach {
    pub reads: BTreeSet<FieldId>,
    pub writes: BTreeSet<FieldId>,
    /// Those of `reads` that other code sets late.
    pub unsettled: Vec<FieldId>,
    /// It calls nothing of the library that does more than compute.
    is_quiet: bool,
}

pub struct Fields<'a> {
    survey: &'a Survey,
    reaches: RefCell<FxHashMap<MethodId, Rc<Reach>>>,
    late_writes: Vec<Vec<Place>>,
}

impl<'a> Fields<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        let late_writes = survey.fields.iter().map(|field| {
            let is_late = |write: &Place| !is_early(survey, write.method, field, EARLY_DEPTH);
            field.writes.iter().copied().filter(is_late).collect()
        });
        Self { survey, reaches: RefCell::default(), late_writes: late_writes.collect() }
    }

    pub fn late_writes(&self, field: FieldId) -> &[Place] {
        &self.late_writes[field]
    }

    pub fn reach(&self, method: MethodId) -> Rc<Reach> {
        Rc::clone(self.reaches.borrow_mut().entry(method).or_insert_with(|| Rc::new(self.follow(method))))
    }

    fn follow(&self, start: MethodId) -> Reach {
        let (mut reach, mut seen, mut work) = (Reach::default(), FxHashSet::from_iter([start]), vec![start]);
        let (mut is_quiet, mut next) = (true, 0);
        while let Some(method) = work.get(next).filter(|_| next < MOST_REACHED).map(|&id| &self.survey.methods[id]) {
            next += 1;
            is_quiet &= method.declared().code.is_some();
            reach.reads.extend(method.facts.reads.iter().map(|&(_, field)| field));
            reach.writes.extend(&method.facts.writes);
            for call in &method.facts.calls {
                is_quiet &= !call.targets.is_empty() || library::is_quiet(&call.method);
                work.extend(call.targets.iter().filter(|&&target| seen.insert(target)));
            }
        }
        let methods = seen.iter().map(|&id| &self.survey.methods[id].reference);
        let made: FxHashSet<_> = methods.filter(|it| it.is_constructor()).map(|it| &it.class).collect();
        let is_made = |field: &FieldId| !self.survey.fields[*field].is_static && made.contains(self.class_of(*field));
        reach.reads.retain(|field| !is_made(field));
        reach.writes.retain(|field| !is_made(field));
        // A method looks after a cache that it fills itself. The same goes for a number that it shares with other
        // writers, as opaque predicates do: if that matters, a second call gives another result.
        let is_own = |field: FieldId| {
            self.late_writes[field].iter().all(|write| seen.contains(&write.method))
                || reach.writes.contains(&field) && !self.survey.fields[field].reference.ty.is_reference()
        };
        reach.unsettled = reach.reads.iter().copied().filter(|&field| !is_own(field)).collect();
        reach.is_quiet = is_quiet && next == work.len();
        reach
    }

    fn class_of(&self, field: FieldId) -> &Type {
        &self.survey.fields[field].reference.class
    }

    /// Whether leaving a call out changes no field, and nothing outside the heap.
    pub fn can_omit(&self, method: MethodId) -> bool {
        let (reach, own) = (self.reach(method), &self.survey.methods[method].reference.class);
        let mut classes = reach.reads.iter().map(|&field| self.class_of(field)).chain([own]);
        reach.is_quiet && reach.writes.is_empty() && classes.all(|class| self.starts_quietly(class))
    }

    /// Whether the initializers that a class starts only set up their own classes, so that they may run later.
    pub fn starts_quietly(&self, class: &Type) -> bool {
        self.survey.ancestry(class).all(|class| {
            let reach = self.survey.initializer(class).map(|initializer| self.reach(initializer));
            reach.is_none_or(|reach| reach.is_quiet && reach.writes.iter().all(|&field| self.class_of(field) == class))
        })
    }
}

fn is_early(survey: &Survey, method: MethodId, field: &AppField, depth: usize) -> bool {
    let method = &survey.methods[method];
    let mut callers = method.callers.chunk_by(|a, b| a.method == b.method).map(|calls| calls[0].method);
    if method.is_initializer() {
        return !field.is_static || method.reference.class == field.reference.class;
    }
    !field.is_static && method.reference.is_constructor() && method.reference.class == field.reference.class
        || depth > 0 && !method.callers.is_empty() && callers.all(|id| is_early(survey, id, field, depth - 1))
}
