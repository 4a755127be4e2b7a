//! Folds the tests and loads that the types of references, or constant objects, decide.

use super::Simplifier;
use crate::contract::Reason;
use crate::contract::host::{ClassId, ClassKind, Constant, ObjectId};
use crate::ir::{Kind, Location, Op, Relation, Value};

impl Simplifier<'_, '_> {
    pub(super) fn fold_references(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        let host = self.graph.host;
        let outcome = match (op, args) {
            (Op::Test(Relation::Equal), &[a, b]) if self.graph.kind(a) == Kind::Ref => self.are_same(a, b)?,
            (Op::InstanceOf(class), &[object]) => return self.fold_type_test(object, class, false),
            (Op::CanCast(class), &[object]) => return self.fold_type_test(object, class, true),
            (Op::CanStore, &[array, value]) => return self.fold_store_check(array, value),
            (Op::HasClass(class), &[object]) => {
                let ty = self.type_of(object);
                let can_have = ty.class.is_none_or(|known| host.is_subtype(class, known));
                ty.exact_class().map(|exact| exact == class).or((!can_have).then_some(false))?
            }
            (Op::SameClass, &[a, b]) if self.graph.root(a) == self.graph.root(b) => true,
            (Op::SameClass, &[a, b]) => self.type_of(a).exact_class()? == self.type_of(b).exact_class()?,
            (Op::Mirror, &[object]) => {
                let class = self.type_of(object).exact_class()?;
                let mirror = host.mirror_for(class, &host.class(class).name)?;
                return Some(self.graph.constant(Constant::Object(mirror)));
            }
            (Op::Length, &[array]) => return self.known_length(array),
            (Op::Load(location @ (Location::Static(field) | Location::Field(field))), _)
                if self.graph[field].info.is_constant =>
            {
                let object = match args.first() {
                    Some(&object) => Some(self.constant_instance(object, self.graph[field].info.holder)?),
                    None => None,
                };
                let value = host.field_value(object, &self.graph[field].info)?;
                self.graph.rely_on_constant(location);
                return Some(self.graph.constant(value));
            }
            _ => return None,
        };
        Some(self.graph.int(outcome.into()))
    }

    /// The constant object behind a value, if it is an instance of `class`. In dead code, behind a cast that always
    /// fails, it may not be.
    fn constant_instance(&self, value: Value, class: ClassId) -> Option<ObjectId> {
        let Constant::Object(object) = self.graph.as_constant(value)? else { return None };
        self.graph.host.is_subtype(self.graph.host.class_of(object), class).then_some(object)
    }

    fn known_length(&mut self, array: Value) -> Option<Value> {
        let def = self.graph.def(array);
        match def.op {
            Op::NewArray(_) | Op::NewArrayLike => Some(self.graph.root(def.args[0])),
            Op::Const(Constant::Object(array)) if def.ty.element_storage(self.graph.host).is_some() => {
                self.graph.host.array_length(array).map(|length| self.graph.int(length))
            }
            _ => None,
        }
    }

    fn are_same(&self, a: Value, b: Value) -> Option<bool> {
        let (left, right) = (self.type_of(a), self.type_of(b));
        if left.is_null() && right.is_null() {
            return Some(true);
        }
        let are_both_new = self.graph.def(a).op.is_allocation() && self.graph.def(b).op.is_allocation();
        let differ = left.is_null() || right.is_null() || are_both_new || left.excludes(right, self.graph.host);
        (differ && (left.is_non_null() || right.is_non_null())).then_some(false)
    }

    fn fold_type_test(&mut self, object: Value, class: ClassId, if_null: bool) -> Option<Value> {
        let ty = self.type_of(object);
        let if_object = if ty.is_null() { if_null } else { ty.is_instance_of(class, self.graph.host)? };
        if if_object == if_null || ty.is_non_null() {
            return Some(self.graph.int(if_object.into()));
        }
        let [null, yes, no] = [Constant::Null, Constant::Int(if_null.into()), Constant::Int(if_object.into())]
            .map(|constant| self.graph.constant(constant));
        let is_null = self.emit(Op::Test(Relation::Equal), &[object, null]);
        Some(self.emit(Op::Select, &[is_null, yes, no]))
    }

    /// Merges a null check into the cast of the same value just before it. `can-cast` becomes `instance-of`, which
    /// fails for null too, so one guard is left.
    pub(super) fn merge_with_cast(&mut self, guard: Value) -> Option<Value> {
        let (Op::Guard { reason: Reason::NullCheck, .. }, &[is_null, cast]) =
            (self.graph[guard].op, &self.graph[guard].args[..])
        else {
            return None;
        };
        let &[.., fits, last_guard, last] = &self.graph[self.block].insts[..] else { return None };
        let (Op::CanCast(class), Op::Guard { expect: true, .. }) = (self.graph[fits].op, self.graph[cast].op) else {
            return None;
        };
        if (last_guard, last, self.graph[cast].args[0]) != (cast, is_null, fits) || self.graph[cast].state.is_some() {
            return None;
        }
        let is_instance = self.graph.create(Op::InstanceOf(class), &[self.graph.root(cast)], self.graph[cast].pos);
        let index = self.graph[self.block].insts.len() - 2;
        self.graph[self.block].insts.insert(index, is_instance);
        self.graph[cast].args[0] = is_instance;
        self.graph[cast].ty = self.graph[cast].ty.non_null();
        Some(cast)
    }

    fn fold_store_check(&mut self, array: Value, value: Value) -> Option<Value> {
        let stored = self.graph.def(value);
        let came_from_array = matches!(stored.op, Op::Load(Location::Element(_)))
            && self.graph.root(stored.args[0]) == self.graph.root(array);
        if came_from_array || self.type_of(value).is_null() {
            return Some(self.graph.int(1));
        }
        let ClassKind::ReferenceArray(component) = self.graph.host.class(self.type_of(array).exact_class()?).kind
        else {
            return None;
        };
        Some(self.emit(Op::CanCast(component), &[value]))
    }
}
