//! `--replace` and `--trace`.

use std::cell::Cell;
use std::collections::HashMap;

use super::json::Json;
use super::values::{self, Kept, Style};
use crate::cli::arguments;
use crate::cli::output::note;
use crate::cli::{Failure, Result};
use crate::{Call, Error, Method, Value, Vm};

/// What a hooked method does.
#[derive(Default)]
struct Plan {
    result: Option<Value>,
    is_traced: bool,
}

pub fn install(vm: &mut Vm, options: &arguments::Call) -> Result<()> {
    let mut plans: HashMap<Method, Plan> = HashMap::new();
    for replacement in &options.replacements {
        let (name, text) = replacement.split_once('=').unwrap_or((replacement, ""));
        let method = vm.method(name)?;
        let result =
            replacing_value(&method, text).map_err(|cause| Failure::new(format_args!("--replace {name}: {cause}")))?;
        plans.entry(method).or_default().result = Some(result);
    }
    for pattern in &options.traces {
        // Of the library, only a method that is named in full is traced.
        let mut traced = vm.methods(pattern).unwrap_or_default();
        let own = vm.inspector().methods().flatten().filter(|method| method.name() != "<clinit>");
        traced.extend(own.filter(|method| method.reference().matches(pattern)));
        if traced.is_empty() {
            return Err(Failure::new(format_args!("no method with code matches `{pattern}`")));
        }
        traced.into_iter().for_each(|method| plans.entry(method).or_default().is_traced = true);
    }
    let style = Style { is_hex: options.hex };
    plans
        .into_iter()
        .try_for_each(|(method, plan)| Ok(vm.hook(&method.to_string(), move |call| plan.run(call, style))?))
}

fn replacing_value(method: &Method, text: &str) -> std::result::Result<Value, String> {
    let ty = &method.reference().proto.result;
    match ty.storage() {
        None if text.is_empty() => Ok(Value::Void),
        None => Err("the method gives no value".to_owned()),
        Some(_) => values::read(&values::parse_bare(text, ty)?, ty, &Kept::new()),
    }
}

impl Plan {
    fn run(&self, call: &mut Call<'_, '_>, style: Style) -> std::result::Result<Value, Error> {
        thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
        let answer = |call: &mut Call<'_, '_>| self.result.clone().map_or_else(|| call.proceed(), Ok);
        if !self.is_traced {
            return answer(call);
        }
        // No guest code runs to describe an object, since that could change what is being watched.
        let show = |value: &Value| values::write(value, style, &mut |object| Json::word(object.class())).to_string();
        let (indent, arguments) =
            ("  ".repeat(DEPTH.get().min(40)), call.arguments.iter().map(show).collect::<Vec<_>>());
        note(&format!("{indent}{} with ({})", call.method(), arguments.join(", ")));
        DEPTH.set(DEPTH.get() + 1);
        let outcome = answer(call);
        DEPTH.set(DEPTH.get() - 1);
        match &outcome {
            Ok(Value::Void) => {}
            Ok(value) => note(&format!("{indent}  gives {}", show(value))),
            Err(error) => note(&format!("{indent}  throws {}", Json::text(&error.to_string()))),
        }
        outcome
    }
}
