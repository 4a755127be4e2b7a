//! `SwitchBootstraps`: finds the first label of a pattern switch that matches.

use super::builder::{Builder, Value, method};
use crate::model::well_known::{OBJECT, STRING};
use crate::model::{CallSite, Code, Condition, EncodedValue, InvokeKind, JavaString, Pc, Type};

/// The site takes the selector and the label to start from, which moves on when a guard fails. It gives the
/// number of the label, -1 for null, and the number of labels if none matches. In an enum switch, strings name
/// constants.
pub(super) fn lower(site: &CallSite, is_enum_switch: bool) -> Option<Code> {
    let (mut code, arguments) = Builder::new(None, &site.proto.params, 2);
    let [selector, restart] = &arguments[..] else { return None };
    if !selector.ty.is_reference() {
        return None;
    }
    let not_null = code.branch(Condition::Ne, selector, None);
    code.leave_with_int(-1);
    code.land([not_null]);
    for (number, label) in (0..).zip(&site.arguments) {
        let mut misses = match label {
            EncodedValue::Type(class) if class.is_reference() => vec![code.branch_unless_instance(0, selector, class)],
            EncodedValue::String(name) if is_enum_switch => vec![unless_named(&mut code, selector, name.clone())],
            EncodedValue::String(text) => vec![unless_equal(&mut code, selector, text.clone())],
            EncodedValue::Enum(constant) => vec![
                code.branch_unless_instance(0, selector, &constant.class),
                unless_named(&mut code, selector, constant.name.encode_utf16().collect()),
            ],
            EncodedValue::Int(key) => {
                select_number(&mut code, [selector, restart], ("Ljava/lang/Character;", "C"), *key, number)?;
                select_number(&mut code, [selector, restart], ("Ljava/lang/Number;", "I"), *key, number)?;
                continue;
            }
            _ => return None,
        };
        misses.push(select(&mut code, restart, number));
        code.land(misses);
    }
    code.leave_with_int(i32::try_from(site.arguments.len()).ok()?);
    Some(code.finish())
}

/// Returns `number`, or else branches because the search starts after it.
fn select(code: &mut Builder, restart: &Value, number: i32) -> Pc {
    let number = code.int(0, number);
    let passed = code.branch(Condition::Lt, &number, Some(restart));
    code.leave(&number);
    passed
}

fn unless_equal(code: &mut Builder, value: &Value, text: JavaString) -> Pc {
    let arguments = [code.string(0, text), value.clone()];
    let same = code.evaluate(0, InvokeKind::Virtual, &method(STRING, "equals", &[OBJECT], "Z"), &arguments);
    code.branch(Condition::Eq, &same, None)
}

/// Compares by name, so that a constant which the enum has lost is no error.
fn unless_named(code: &mut Builder, constant: &Value, name: JavaString) -> Pc {
    let getter = method("Ljava/lang/Enum;", "name", &[], STRING);
    let constant = code.cast(1, constant, &getter.class);
    let actual = code.evaluate(1, InvokeKind::Virtual, &getter, &[constant]);
    unless_equal(code, &actual, name)
}

/// Selects the label `number` if the selector is an instance of `class` that holds `key`.
fn select_number(
    code: &mut Builder,
    [selector, restart]: [&Value; 2],
    (class, primitive): (&str, &str),
    key: i32,
    number: i32,
) -> Option<()> {
    let class = Type::new(class);
    let other_class = code.branch_unless_instance(0, selector, &class);
    let boxed = code.cast(1, selector, &class);
    let (value, key) = (code.convert(1, &boxed, &Type::new(primitive))?, code.int(0, key));
    let misses = [other_class, code.branch(Condition::Ne, &value, Some(&key)), select(code, restart, number)];
    code.land(misses);
    Some(())
}
