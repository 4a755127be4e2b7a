//! Runs a slice. Arithmetic is done here; objects, static fields and calls are the VM's.

use dexlift_compiler::bytecode::{FieldRef, MethodRef, Storage, Type};
use dexlift_compiler::host::Constant;
use dexlift_compiler::outline::{BlockId, End, NodeId, Operation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{Flow, parameter_type};
use super::guest::{Failure, Guest, Outcome};
use super::route::Exit;
use super::slice::{Slice, Slicer};
use super::survey::{FieldId, Place};
use super::{candidates, library};
use crate::{Object, Value};

/// How many instructions and blocks one run may take.
const MOST_STEPS: usize = 1 << 21;
/// How many fields may wait for each other to be set.
const MOST_NESTED_SETTERS: usize = 4;

const SET_ACCESSIBLE: &str = "java.lang.reflect.AccessibleObject.setAccessible(Z)V";

/// What a site has given in one run.
#[derive(Default)]
pub struct Yield {
    /// One for each time that it was reached.
    pub texts: Vec<Vec<u16>>,
    /// The last of them was a `String`, in the site's own result.
    pub is_string: bool,
    /// For a reflective call, the method.
    pub reflected: Option<String>,
}

pub struct Replay<'a, 'vm> {
    guest: &'a mut Guest<'vm>,
    /// The fields that this run has given their values.
    written: FxHashSet<FieldId>,
    /// What to put back afterwards.
    overwritten: Vec<(String, Value)>,
    /// The stop that follows the fork of the slice.
    way: Option<BlockId>,
    steps: usize,
    nested_setters: usize,
}

/// One method's part of a run. Narrow numbers are ints in it, as in registers.
struct Frame<'a> {
    flow: &'a Flow<'a>,
    values: FxHashMap<NodeId, Value>,
}

impl<'a, 'vm> Replay<'a, 'vm> {
    pub fn run(guest: &'a mut Guest<'vm>, flow: &Flow, slice: &Slice) -> Outcome<Yield> {
        let (written, overwritten, mut found) = <(_, _, Yield)>::default();
        let mut replay = Self { guest, written, overwritten, way: None, steps: 0, nested_setters: 0 };
        let ways = match slice.fork.and_then(|fork| slice.route.exits.get(&fork)) {
            Some(Exit::Choice(stops)) => stops.clone(),
            _ => vec![None],
        };
        for way in ways {
            (replay.way, replay.written) = (way, FxHashSet::default());
            let outcome = replay.walk(flow, slice, &mut |replay, frame| replay.collect(frame, slice.site, &mut found));
            while let Some((field, value)) = replay.overwritten.pop() {
                replay.guest.attempt(&field, |vm| vm.set(None, &field, &value))?;
            }
            outcome?;
        }
        if found.texts.is_empty() { Err("it is never reached".into()) } else { Ok(found) }
    }

    fn walk(
        &mut self,
        flow: &Flow,
        slice: &Slice,
        at_site: &mut dyn FnMut(&mut Self, &Frame) -> Outcome<()>,
    ) -> Outcome<()> {
        let (mut frame, mut next) = (Frame { flow, values: FxHashMap::default() }, Some(slice.route.start));
        self.guest.set_caller(&flow.app.survey.methods[flow.method].reference);
        while let Some((id, exit)) = next.and_then(|id| Some((id, slice.route.exits.get(&id)?))) {
            let block = &flow.outline.blocks[id];
            let mut has_thrown = false;
            for &node in slice.nodes.range(block.nodes.clone()) {
                self.steps += 1;
                let is_caught = matches!((exit, &block.end), (Exit::Choice(_), &End::Try(thrower)) if thrower == node);
                match self.execute(&mut frame, node) {
                    Err(Failure::Thrown(_)) if is_caught && node != slice.site => has_thrown = true,
                    outcome => outcome?,
                }
                if node == slice.site {
                    at_site(self, &frame)?;
                    if !slice.route.repeats {
                        return Ok(());
                    }
                }
            }
            self.steps += 1;
            if self.steps > MOST_STEPS {
                return Err("the code before it runs for too long".into());
            }
            self.pass_to_phis(&mut frame, slice, id)?;
            next = match (exit, &block.end) {
                (Exit::Only(stop), _) => *stop,
                _ if slice.fork == Some(id) => self.way,
                (Exit::Choice(stops), &End::Branch { test, .. }) => stops[usize::from(self.int(&frame, test)? == 0)],
                (Exit::Choice(stops), End::Switch { key, cases }) => {
                    let found = self.int(&frame, *key).map(|key| cases.binary_search_by_key(&key, |case| case.0))?;
                    stops[found.map_or(0, |index| cases[index].1 as usize)]
                }
                (Exit::Choice(stops), _) => stops[usize::from(has_thrown)],
            };
        }
        Ok(())
    }

    fn pass_to_phis(&mut self, frame: &mut Frame, slice: &Slice, from: BlockId) -> Outcome<()> {
        let outline = &frame.flow.outline;
        let &[to] = &outline.blocks[from].targets[..] else { return Ok(()) };
        let index = outline.blocks[to].preds.iter().position(|&pred| pred == from).unwrap_or_default();
        let nodes = slice.nodes.range(outline.blocks[to].nodes.clone());
        let phis = nodes.take_while(|&&node| matches!(outline.nodes[node].operation, Operation::Phi));
        let values = phis.map(|&phi| Ok((phi, self.value(frame, outline.nodes[phi].args[index])?)));
        frame.values.extend(values.collect::<Outcome<Vec<_>>>()?);
        Ok(())
    }

    fn collect(&mut self, frame: &Frame, site: NodeId, found: &mut Yield) -> Outcome<()> {
        let node = &frame.flow.outline.nodes[site];
        let result = match &node.operation {
            Operation::Call { method, .. } if method.is_constructor() => self.value(frame, node.args[0])?,
            Operation::Call { method, .. } if candidates::has_result_array(method) => {
                let array = self.object(frame, node.args[node.args.len() - 1])?;
                self.guest.attempt(&"the result", |vm| vm.element(&array, 0))?
            }
            operation => {
                if matches!(operation, Operation::Call { method, .. } if library::is_reflective_call(method)) {
                    let method = self.value(frame, node.args[0])?;
                    found.reflected = Some(self.guest.reflected_name(&method)?);
                }
                let result = self.value(frame, site)?;
                found.is_string = matches!(&result, Value::Object(object) if object.class() == "java.lang.String");
                result
            }
        };
        found.texts.push(self.guest.text(result)?);
        Ok(())
    }

    fn value(&mut self, frame: &Frame, node: NodeId) -> Outcome<Value> {
        match &frame.flow.outline.nodes[node].operation {
            &Operation::Constant(constant) => Ok(from_constant(constant)),
            Operation::Text(text) => Ok(Value::from_utf16(text.to_vec())),
            Operation::Class(class) => self.guest.attempt(class, |vm| vm.class_object(class)),
            _ if frame.flow.is_context(node) => self.guest.context(),
            _ => frame.values.get(&node).cloned().ok_or_else(|| "an argument depends on the path taken".into()),
        }
    }

    fn operand(&mut self, frame: &Frame, node: NodeId, index: usize) -> Outcome<Value> {
        match frame.flow.constructor_for_this(node).filter(|_| index == 0) {
            Some(constructor) => self.guest.instance(constructor),
            None => self.value(frame, frame.flow.outline.nodes[node].args[index]),
        }
    }

    fn number(&mut self, frame: &Frame, node: NodeId) -> Outcome<Constant> {
        Ok(match self.value(frame, node)? {
            Value::Int(number) => Constant::Int(number),
            Value::Long(number) => Constant::Long(number),
            Value::Float(number) => Constant::Float(number.to_bits()),
            Value::Double(number) => Constant::Double(number.to_bits()),
            _ => return Err("an object is used as a number".into()),
        })
    }

    fn int(&mut self, frame: &Frame, node: NodeId) -> Outcome<i32> {
        self.number(frame, node).map(|number| bits(number) as i32)
    }

    fn object(&mut self, frame: &Frame, node: NodeId) -> Outcome<Object> {
        self.value(frame, node).and_then(into_object)
    }

    fn execute(&mut self, frame: &mut Frame, id: NodeId) -> Outcome<()> {
        const ARRAY: &&str = &"an array's instruction";
        let node = &frame.flow.outline.nodes[id];
        let args = &node.args[..];
        let result = match &node.operation {
            _ if frame.flow.is_context(id) => return Ok(()),
            Operation::Arithmetic(arithmetic) => {
                let operands = args.iter().map(|&arg| self.number(frame, arg)).collect::<Outcome<Vec<_>>>()?;
                from_constant(arithmetic.evaluate(&operands).ok_or("its arithmetic gives no number")?)
            }
            Operation::Same => match (self.value(frame, args[0])?, self.value(frame, args[1])?) {
                (Value::Null, other) | (other, Value::Null) => Value::Int((other == Value::Null).into()),
                _ => return Err("it depends on the identity of an object".into()),
            },
            Operation::InstanceOf { class, if_null } => match self.value(frame, args[0])? {
                Value::Null => Value::Int((*if_null).into()),
                value => Value::Int(self.guest.attempt(class, |vm| vm.is_instance(&value, class))?.into()),
            },
            Operation::NewArray(class) => {
                let length = self.int(frame, args[0])?;
                self.guest.attempt(ARRAY, |vm| vm.new_array(class, length))?
            }
            Operation::Length => {
                let array = self.object(frame, args[0])?;
                Value::Int(self.guest.attempt(ARRAY, |vm| vm.array_length(&array))?)
            }
            Operation::Fill(data) => {
                let (array, elements) = (self.object(frame, args[0])?, data.bytes.chunks(data.element_size.into()));
                let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                return self
                    .guest
                    .attempt(ARRAY, |vm| vm.set_bits(&array, 0, &elements.map(number).collect::<Vec<_>>()));
            }
            Operation::GetElement => {
                let (array, index) = (self.object(frame, args[0])?, self.int(frame, args[1])?);
                self.guest.attempt(ARRAY, |vm| vm.element(&array, index as u32))?
            }
            Operation::SetElement(Storage::Reference) => {
                let values = args.iter().map(|&arg| self.value(frame, arg)).collect::<Outcome<Vec<_>>>()?;
                self.guest.call("java.lang.reflect.Array.set(Ljava/lang/Object;ILjava/lang/Object;)V", &values)?
            }
            Operation::SetElement(_) => {
                let (array, index) = (self.object(frame, args[0])?, self.int(frame, args[1])?);
                let number = bits(self.number(frame, args[2])?);
                return self.guest.attempt(ARRAY, |vm| vm.set_bits(&array, index as u32, &[number]));
            }
            Operation::Get(field) => {
                let object = args.first().map(|_| self.operand(frame, id, 0).and_then(into_object)).transpose()?;
                if let Some(field) = frame.flow.app.survey.field_id(field).filter(|_| !frame.flow.is_on_new_object(id))
                {
                    self.prepare_read(frame.flow, field)?;
                }
                self.guest.attempt(field, |vm| vm.get_and_hold(object.as_ref(), &field.to_string()))?
            }
            Operation::Set(field) => {
                let value = narrow(self.value(frame, args[args.len() - 1])?, &field.ty);
                self.written.extend(frame.flow.app.survey.field_id(field));
                if let [object, _] = *args {
                    let object = self.object(frame, object)?;
                    return self.guest.attempt(field, |vm| vm.set(Some(&object), &field.to_string(), &value));
                }

                return self.set_static(field, &value);
            }
            Operation::Call { method, is_static } => {
                let result = self.call(frame, id, method, *is_static)?;
                frame.values.insert(if method.is_constructor() { args[0] } else { id }, widen(result));
                return Ok(());
            }
            // These have their values already, or get them from a constructor.
            Operation::Parameter(_) | Operation::Phi | Operation::New(_) | Operation::Other(_) => return Ok(()),
            Operation::Constant(_) | Operation::Text(_) | Operation::Class(_) => return Ok(()),
        };
        frame.values.insert(id, widen(result));
        Ok(())
    }

    fn call(&mut self, frame: &Frame, id: NodeId, method: &MethodRef, is_static: bool) -> Outcome<Value> {
        let (flow, survey) = (frame.flow, frame.flow.app.survey);
        let mut arguments = Vec::new();
        for index in method.is_constructor().into()..flow.outline.nodes[id].args.len() {
            let ty = parameter_type(method, is_static, index);
            arguments.push(match flow.ignores(id, index) {
                true if index == 0 && !is_static => {
                    let class = flow.blank_class(id).unwrap_or(ty);
                    self.guest.attempt(class, |vm| vm.blank_instance(class))?
                }
                true if ty.is_reference() => Value::Null,
                true if matches!(ty.descriptor(), "F" | "D") => Value::Float(0.0),
                true => narrow(Value::Int(0), ty),
                false => narrow(self.operand(frame, id, index)?, ty),
            });
        }
        for reach in flow.reaches(id) {
            let is_old = |&&field: &&FieldId| survey.fields[field].is_static || !flow.is_on_new_object(id);
            reach.unsettled.iter().filter(is_old).try_for_each(|&field| self.settle(flow, field))?;
            self.written.extend(&reach.writes);
        }
        // The caller is only pretended, so reflection would find none whose access it could check.
        if library::checks_access(method)
            && let Err(Failure::Fatal(error)) = self.guest.call(SET_ACCESSIBLE, &[arguments[0].clone(), true.into()])
        {
            return Err(Failure::Fatal(error));
        }
        match &arguments[..] {
            [Value::Object(array)] if method.class.is_array() && &*method.name == "clone" => {
                self.guest.attempt(method, |vm| vm.clone_array(array))
            }
            // The context is no instance of the app's own activity, but has the methods which that inherits.
            _ if !is_static && flow.targets(id).is_empty() && survey.is_context(&method.class) => {
                let inherited = MethodRef { class: Type::new("Landroid/content/Context;"), ..method.clone() };
                self.guest.invoke(&inherited, &arguments)
            }
            _ => self.guest.invoke(method, &arguments),
        }
    }

    fn set_static(&mut self, field: &FieldRef, value: &Value) -> Outcome<()> {
        let name = field.to_string();
        let old = self.guest.attempt(field, |vm| vm.get_and_hold(None, &name))?;
        self.guest.attempt(field, |vm| vm.set(None, &name, value))?;
        self.overwritten.push((name, old));
        Ok(())
    }

    /// Makes sure that the method itself may read a field from the VM.
    fn prepare_read(&mut self, flow: &Flow, field: FieldId) -> Outcome<()> {
        let survey = flow.app.survey;
        if !self.written.contains(&field) && survey.methods[flow.method].facts.writes.contains(&field) {
            return Err(format!("it depends on {}, which this method changes", survey.fields[field].reference).into());
        }
        if flow.app.fields.late_writes(field).is_empty() { Ok(()) } else { self.settle(flow, field) }
    }

    /// Gives a field that is written late the one value that the app can give it.
    fn settle(&mut self, flow: &Flow, id: FieldId) -> Outcome<()> {
        let (survey, late) = (flow.app.survey, flow.app.fields.late_writes(id));
        let (field, setter) = (&survey.fields[id], &survey.methods[late[0].method]);
        if self.written.contains(&id) {
            return Ok(());
        }
        if field.is_static && survey.is_context(&field.reference.ty) {
            self.written.insert(id);
            let context = self.guest.context()?;
            return self.set_static(&field.reference, &context);
        }
        let is_only_source = field.is_static
            && !field.has_initial
            && field.writes.len() == late.len()
            && late.iter().all(|write| write.method == late[0].method && write.method != flow.method);
        let ways = [late, &setter.callers[..]].into_iter().filter(|places| is_only_source && places.len() == 1);
        for place in ways.map(|places| places[0]).filter(|place| place.method != flow.method) {
            match self.run_setter(flow, place) {
                Err(Failure::Unsolved(_) | Failure::Thrown(_)) => {}
                outcome => return outcome,
            }
        }
        Err(format!("it depends on {}, which {} sets", field.reference, setter.reference).into())
    }

    fn run_setter(&mut self, outer: &Flow, Place { method, offset }: Place) -> Outcome<()> {
        if self.nested_setters == MOST_NESTED_SETTERS {
            return Err("too many fields depend on each other".into());
        }
        let flow = Flow::new(outer.app, method)?;
        let slice = Slicer::new(&flow).slice(flow.node_at(offset).ok_or("it is never reached")?)?;
        if slice.fork.is_some() || slice.route.repeats {
            return Err("it has several values".into());
        }
        self.nested_setters += 1;
        let outcome = self.walk(&flow, &slice, &mut |_, _| Ok(()));
        self.nested_setters -= 1;
        self.guest.set_caller(&outer.app.survey.methods[outer.method].reference);
        outcome
    }
}

fn into_object(value: Value) -> Outcome<Object> {
    if let Value::Object(object) = value { Ok(object) } else { Err("null is used as an object".into()) }
}

fn from_constant(constant: Constant) -> Value {
    match constant {
        Constant::Int(number) => Value::Int(number),
        Constant::Long(number) => Value::Long(number),
        Constant::Float(bits) => Value::Float(f32::from_bits(bits)),
        Constant::Double(bits) => Value::Double(f64::from_bits(bits)),
        Constant::Null | Constant::Object(_) => Value::Null,
    }
}

fn bits(number: Constant) -> u64 {
    match number {
        Constant::Int(number) => number as u64,
        Constant::Long(number) => number as u64,
        Constant::Float(bits) => bits.into(),
        Constant::Double(bits) => bits,
        Constant::Null | Constant::Object(_) => 0,
    }
}

/// A value as a register holds it.
fn widen(value: Value) -> Value {
    match value {
        Value::Boolean(truth) => Value::Int(truth.into()),
        Value::Byte(number) => Value::Int(number.into()),
        Value::Char(unit) => Value::Int(unit.into()),
        Value::Short(number) => Value::Int(number.into()),
        other => other,
    }
}

/// A register's value as the VM takes it for this type.
fn narrow(value: Value, ty: &Type) -> Value {
    match (value, ty.storage()) {
        (Value::Int(number), Some(Storage::Boolean)) => Value::Boolean(number != 0),
        (other, _) => other,
    }
}
