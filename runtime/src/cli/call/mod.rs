//! `dexlift call`

mod batch;
mod hooks;
pub(super) mod json;
mod values;

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};

use json::Json;
use values::{Kept, Style};

use super::arguments::Call;
use super::output::{AppOutput, Stdout, note, printable};
use super::surroundings::report_gaps;
use super::{Failure, Result, status};
use crate::compiler::bytecode::Type;
use crate::{Error, Exception, Method, Object, Value, Vm};

pub fn call(arguments: &Call) -> Result<u8> {
    // Standard output is for results, and standard input may hold the batch.
    let builder = arguments.execution.configure(arguments.inputs.builder()?)?.stdout(AppOutput).stderr(AppOutput);
    let builder = if arguments.batch.is_some() { builder.stdin(io::empty()) } else { builder };
    arguments.execution.with_stats(builder.build()?, |vm| {
        hooks::install(vm, arguments)?;
        let (methods, receivers, kept, gaps) = Default::default();
        let mut session = Session { vm, arguments, methods, receivers, kept, gaps };
        match &arguments.batch {
            Some(path) => batch::run(&mut session, path),
            None => call_once(&mut session),
        }
    })
}

fn call_once(session: &mut Session<'_>) -> Result<u8> {
    let options = session.arguments;
    let request = Request {
        arguments: options.arguments.iter().map(|text| Argument::Bare(text)).collect(),
        ..Request::default()
    };
    let answer = session.answer(&request).map(|result| (session.describe(&result), result));
    if options.json && matches!(answer, Ok(_) | Err(Error::Exception(_) | Error::Timeout | Error::Exit(_))) {
        let status = answer.as_ref().map_or_else(|error| Failure::from(error.clone()).status, |_| status::SUCCESS);
        writeln!(Stdout, "{}", session.line(answer.map(|(json, _)| json)))?;
        return Ok(status);
    }
    report_gaps(&session.gaps);
    let (json, result) = match answer {
        Err(Error::Exception(exception)) => {
            note(exception.trace());
            return Ok(status::FOUND);
        }
        answer => answer?,
    };
    let line = match (&result, json) {
        (Value::Void, _) => return Ok(status::SUCCESS),
        // A lone surrogate has no UTF-8, so only JSON can show it.
        (_, Json::String(units)) if let Ok(text) = String::from_utf16(&units) => match io::stdout().is_terminal() {
            true => printable(&text),
            false => text,
        },
        (_, json) => json.to_string(),
    };
    Stdout.write_all((line + "\n").as_bytes())?;
    Ok(status::SUCCESS)
}

/// What stopped a call. What is no Java exception has a name in the package `dexlift`.
fn failure_members(error: &Error, has_stacks: bool) -> Vec<(String, Json)> {
    let class = match error {
        Error::Exception(exception) => return exception_members(exception, has_stacks),
        Error::Timeout => "dexlift.Timeout",
        Error::Exit(_) => "dexlift.Exit",
        _ => "dexlift.BadRequest",
    };
    exception_members(&Exception::new(class, error.to_string()), false)
}

fn exception_members(exception: &Exception, has_stacks: bool) -> Vec<(String, Json)> {
    let message = exception.message().map_or(Json::word("null"), Json::text);
    let mut members = vec![("exception".to_owned(), Json::text(exception.class())), ("message".to_owned(), message)];
    if has_stacks {
        members.push(("stack".to_owned(), Json::texts(exception.frames())));
        members
            .extend(exception.cause().map(|cause| ("cause".to_owned(), Json::Object(exception_members(cause, true)))));
    }
    members
}

enum Argument<'a> {
    /// From the command line.
    Bare(&'a str),
    Json(&'a Json),
}

/// One call. What it leaves open comes from the command line.
#[derive(Default)]
struct Request<'a> {
    method: Option<String>,
    arguments: Vec<Argument<'a>>,
    receiver: Option<&'a Json>,
    callers: Vec<String>,
    /// In the place of a method: a field to read, or to write with the one argument.
    field: Option<String>,
    resets: bool,
    keep: Option<String>,
}

struct Session<'a> {
    vm: &'a mut Vm,
    arguments: &'a Call,
    methods: HashMap<String, Method>,
    /// The objects for instance methods whose request names none, by class, with the gaps that making them met.
    receivers: HashMap<Type, (Value, Vec<String>)>,
    kept: Kept,
    /// Those that the current request has met.
    gaps: Vec<String>,
}

impl Session<'_> {
    /// The JSON for an answer, with the gaps that it has met.
    fn line(&mut self, answer: std::result::Result<Json, Error>) -> Json {
        let members = answer.map(|result| vec![("result".to_owned(), result)]);
        let mut members = members.unwrap_or_else(|error| failure_members(&error, self.arguments.stacks));
        members.extend((!self.gaps.is_empty()).then(|| ("gaps".to_owned(), Json::texts(&self.gaps))));
        self.gaps.clear();
        Json::Object(members)
    }

    /// Has the VM do something, and keeps the gaps that it meets.
    fn ask<T>(&mut self, work: impl FnOnce(&mut Vm) -> T) -> T {
        let outcome = work(self.vm);
        self.add_gaps(self.vm.gaps());
        outcome
    }

    fn add_gaps(&mut self, mut gaps: Vec<String>) {
        gaps.retain(|gap| !self.gaps.contains(gap));
        self.gaps.extend(gaps);
    }

    fn answer(&mut self, request: &Request<'_>) -> std::result::Result<Value, Error> {
        if request.resets || self.arguments.fresh {
            (self.receivers, self.kept) = Default::default();
            self.vm.reset()?;
        }
        self.vm.set_callers(if request.callers.is_empty() { &self.arguments.callers } else { &request.callers })?;
        let result = match (&request.field, request.method.as_ref().or(self.arguments.method.as_ref())) {
            (Some(field), _) => self.access(field, request),
            (None, _) if request.resets && request.method.is_none() && request.arguments.is_empty() => Ok(Value::Void),
            (None, Some(name)) => self.invoke(name, request),
            (None, None) => Err(Error::Argument("the line has no \"method\"".to_owned())),
        };
        let Some(name) = &request.keep else { return result };
        self.kept.remove(name);
        match self.kept.entry(name.clone()).or_insert(result?) {
            Value::Object(object) => self.vm.copy(object),
            plain => Ok(plain.clone()),
        }
    }

    fn invoke(&mut self, name: &str, request: &Request<'_>) -> std::result::Result<Value, Error> {
        let method = self.method(name)?;
        let mut values = self.values(&method, &request.arguments)?;
        match request.receiver {
            Some(_) if !method.has_receiver() => return Err(Error::Argument(format!("{method} takes no \"this\""))),
            Some(json) => values.insert(0, self.value(&Argument::Json(json), method.class())?),
            None if method.has_receiver() => values.insert(0, self.receiver(method.class())?),
            None => {}
        }
        self.ask(|vm| {
            if request.keep.is_some() { vm.invoke_and_hold(&method, &values) } else { vm.invoke(&method, &values) }
        })
    }

    fn access(&mut self, field: &str, request: &Request<'_>) -> std::result::Result<Value, Error> {
        let object = match request.receiver.map(|json| self.value(&Argument::Json(json), &Type::new(values::OBJECT))) {
            Some(Ok(Value::Object(object))) => Some(object),
            Some(other) => {
                return Err(other.err().unwrap_or(Error::Argument("\"this\" must be a kept object".to_owned())));
            }
            None => None,
        };
        let object = object.as_ref();
        let Some(argument) = request.arguments.first() else {
            return self
                .ask(|vm| if request.keep.is_some() { vm.get_and_hold(object, field) } else { vm.get(object, field) });
        };
        let ty = self.ask(|vm| vm.field_type(object, field))?;
        let value = self.value(argument, &ty)?;
        self.ask(|vm| vm.set(object, field, &value)).map(|()| Value::Void)
    }

    fn method(&mut self, name: &str) -> std::result::Result<Method, Error> {
        if !self.methods.contains_key(name) {
            self.methods.insert(name.to_owned(), self.vm.method(name)?);
        }
        Ok(self.methods[name].clone())
    }

    fn values(&mut self, method: &Method, arguments: &[Argument<'_>]) -> std::result::Result<Vec<Value>, Error> {
        let (wanted, given) = (method.parameters().len(), arguments.len());
        if wanted != given {
            return Err(Error::Argument(format!("{method} takes {wanted} arguments, not {given}")));
        }
        let values = arguments.iter().zip(method.parameters()).zip(1..).map(|((argument, ty), number)| {
            self.value(argument, ty).map_err(|error| match error {
                Error::Argument(cause) => Error::Argument(format!("argument {number} of {method}: {cause}")),
                other => other,
            })
        });
        values.collect()
    }

    fn value(&mut self, argument: &Argument<'_>, ty: &Type) -> std::result::Result<Value, Error> {
        let json = match argument {
            Argument::Bare(text) => &values::parse_bare(text, ty).map_err(Error::Argument)?,
            Argument::Json(json) => *json,
        };
        if values::is_context(json, ty) {
            return self.ask(Vm::context);
        }
        values::read(json, ty, &self.kept).map_err(Error::Argument)
    }

    fn receiver(&mut self, class: &Type) -> std::result::Result<Value, Error> {
        if let Some((receiver, gaps)) = self.receivers.get(class).cloned() {
            self.add_gaps(gaps);
            return Ok(receiver);
        }
        let arguments: Vec<_> = self.arguments.constructor_arguments.iter().map(|text| Argument::Bare(text)).collect();
        let constructor = match &self.arguments.constructor {
            Some(name) => self.method(name)?,
            None => self.constructor(class, arguments.len())?,
        };
        let values = self.values(&constructor, &arguments)?;
        let receiver = self.ask(|vm| vm.invoke_and_hold(&constructor, &values))?;
        self.receivers.insert(class.clone(), (receiver.clone(), self.vm.gaps()));
        Ok(receiver)
    }

    /// The one constructor with so many parameters.
    fn constructor(&self, class: &Type, parameters: usize) -> std::result::Result<Method, Error> {
        let all = self.vm.methods(&format!("{class}-><init>"))?;
        let mut fitting = all.iter().filter(|constructor| constructor.parameters().len() == parameters);
        match (fitting.next(), fitting.next()) {
            (Some(constructor), None) => Ok(constructor.clone()),
            _ => Err(Error::Lookup {
                message: format!(
                    "the method needs an instance of {}; use --constructor and --constructor-arg",
                    class.java_name()
                ),
                candidates: all.iter().map(Method::to_string).collect(),
            }),
        }
    }

    fn describe(&mut self, value: &Value) -> Json {
        // Each `toString` has the whole timeout, so an array of objects that never answer must not try them all.
        let mut is_stuck = false;
        values::write(value, Style { is_hex: self.arguments.hex }, &mut |object: &Object| {
            let text = (!is_stuck).then(|| {
                self.ask(|vm| vm.call("Ljava/lang/Object;->toString()Ljava/lang/String;", &[object.clone().into()]))
            });
            is_stuck |= matches!(text, Some(Err(Error::Timeout)));
            let text = text.and_then(std::result::Result::ok).unwrap_or(Value::Null);
            Json::object([
                ("class", Json::text(object.class())),
                ("string", values::write(&text, Style::default(), &mut |_| Json::word("null"))),
            ])
        })
    }
}
