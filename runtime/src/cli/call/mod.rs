//! `dexlift call`

mod batch;
mod json;
mod values;

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};

use json::Json;
use values::Kept;

use super::arguments::Call;
use super::output::{AppOutput, Stdout, note, printable};
use super::{Failure, Result, status};
use crate::compiler::bytecode::Type;
use crate::{Error, Method, Object, Value, Vm};

pub fn call(arguments: &Call) -> Result<u8> {
    // Standard output is for results, and standard input may hold the batch.
    let builder = arguments.execution.configure(arguments.inputs.builder()?)?.stdout(AppOutput).stderr(AppOutput);
    let builder = if arguments.batch.is_some() { builder.stdin(io::empty()) } else { builder };
    arguments.execution.with_stats(builder.build()?, |vm| {
        let mut session =
            Session { vm, arguments, methods: HashMap::new(), receivers: HashMap::new(), kept: Kept::new() };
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
    let result = match session.answer(&request) {
        Ok(result) => result,
        Err(error @ (Error::Exception(_) | Error::Timeout | Error::Exit(_))) if options.json => {
            writeln!(Stdout, "{}", failure_line(&error))?;
            return Ok(Failure::from(error).status);
        }
        Err(Error::Exception(exception)) => {
            note(exception.trace());
            return Ok(status::FOUND);
        }
        Err(error) => return Err(error.into()),
    };
    let json = session.describe(&result);
    let line = match (&result, json) {
        (_, json) if options.json => Json::object([("result", json)]).to_string(),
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

/// What stopped a call, as a line of output. What is no Java exception has a name in the package `dexlift`.
fn failure_line(error: &Error) -> Json {
    let (class, message) = match error {
        Error::Exception(exception) => (exception.class(), exception.message().map(str::to_owned)),
        Error::Timeout => ("dexlift.Timeout", Some(error.to_string())),
        Error::Exit(_) => ("dexlift.Exit", Some(error.to_string())),
        _ => ("dexlift.BadRequest", Some(error.to_string())),
    };
    Json::object([
        ("exception", Json::text(class)),
        ("message", message.map_or(Json::word("null"), |text| Json::text(&text))),
    ])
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
    caller: Option<String>,
    keep: Option<String>,
}

struct Session<'a> {
    vm: &'a mut Vm,
    arguments: &'a Call,
    methods: HashMap<String, Method>,
    /// The objects for instance methods whose request names none, by class.
    receivers: HashMap<Type, Value>,
    kept: Kept,
}

impl Session<'_> {
    fn answer(&mut self, request: &Request<'_>) -> std::result::Result<Value, Error> {
        let name = request.method.as_ref().or(self.arguments.method.as_ref());
        let method = self.method(name.ok_or_else(|| Error::Argument("the line has no \"method\"".to_owned()))?)?;
        let mut values = self.values(&method, &request.arguments)?;
        self.vm.set_caller(request.caller.as_deref().or(self.arguments.caller.as_deref()))?;
        match request.receiver {
            Some(_) if !method.has_receiver() => return Err(Error::Argument(format!("{method} takes no \"this\""))),
            Some(json) => values.insert(0, values::read(json, method.class(), &self.kept).map_err(Error::Argument)?),
            None if method.has_receiver() => values.insert(0, self.receiver(method.class())?),
            None => {}
        }
        let Some(name) = &request.keep else { return self.vm.invoke(&method, &values) };
        self.kept.remove(name);
        let result = self.vm.invoke_and_hold(&method, &values)?;
        self.kept.insert(name.clone(), result.clone());
        if let Value::Object(object) = &result { self.vm.copy(object) } else { Ok(result) }
    }

    fn method(&mut self, name: &str) -> std::result::Result<Method, Error> {
        if !self.methods.contains_key(name) {
            self.methods.insert(name.to_owned(), self.vm.method(name)?);
        }
        Ok(self.methods[name].clone())
    }

    fn values(&self, method: &Method, arguments: &[Argument<'_>]) -> std::result::Result<Vec<Value>, Error> {
        let (wanted, given) = (method.parameters().len(), arguments.len());
        if wanted != given {
            return Err(Error::Argument(format!("{method} takes {wanted} arguments, not {given}")));
        }
        let values = arguments.iter().zip(method.parameters()).zip(1..).map(|((argument, ty), number)| {
            let value = match argument {
                Argument::Bare(text) => {
                    values::parse_bare(text, ty).and_then(|json| values::read(&json, ty, &self.kept))
                }
                Argument::Json(json) => values::read(json, ty, &self.kept),
            };
            value.map_err(|cause| Error::Argument(format!("argument {number} of {method}: {cause}")))
        });
        values.collect()
    }

    fn receiver(&mut self, class: &Type) -> std::result::Result<Value, Error> {
        if let Some(receiver) = self.receivers.get(class) {
            return Ok(receiver.clone());
        }
        let arguments: Vec<_> = self.arguments.constructor_arguments.iter().map(|text| Argument::Bare(text)).collect();
        let constructor = match &self.arguments.constructor {
            Some(name) => self.method(name)?,
            None => self.constructor(class, arguments.len())?,
        };
        let receiver = self.vm.invoke_and_hold(&constructor, &self.values(&constructor, &arguments)?)?;
        self.receivers.insert(class.clone(), receiver.clone());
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
        values::write(value, &mut |object: &Object| {
            let text = (!is_stuck)
                .then(|| self.vm.call("Ljava/lang/Object;->toString()Ljava/lang/String;", &[object.clone().into()]));
            is_stuck |= matches!(text, Some(Err(Error::Timeout)));
            let text = text.and_then(std::result::Result::ok).unwrap_or(Value::Null);
            Json::object([
                ("class", Json::text(object.class())),
                ("string", values::write(&text, &mut |_| Json::word("null"))),
            ])
        })
    }
}
