//! `StringConcatFactory`: concatenation with a `StringBuilder`.

use super::builder::{Builder, Value, method};
use crate::model::well_known::{CONSTRUCTOR, OBJECT, STRING};
use crate::model::{CallSite, Code, EncodedValue, InvokeKind};

const STRING_BUILDER: &str = "Ljava/lang/StringBuilder;";

/// In a recipe, these stand for the next argument and the next constant.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

/// How many characters are set aside for a value.
const USUAL_LENGTH: usize = 12;

/// A `StringBuilder` in the first temporary. It uses the second for text.
pub(super) struct Concatenation(Value);

impl Concatenation {
    pub(super) fn start(code: &mut Builder, text_length: usize, values: usize) -> Self {
        let capacity = code.int(1, (text_length + USUAL_LENGTH * values).min(u16::MAX.into()) as i32);
        Self(code.construct(0, &method(STRING_BUILDER, CONSTRUCTOR, &["I"], "V"), &[capacity]))
    }

    pub(super) fn value(&self, code: &mut Builder, value: Value) {
        let parameter = match value.ty.descriptor() {
            "B" | "S" => "I",
            other if other != STRING && value.ty.is_reference() => OBJECT,
            same => same,
        };
        let append = method(STRING_BUILDER, "append", &[parameter], STRING_BUILDER);
        code.call(InvokeKind::Virtual, &append, &[self.0.clone(), value]);
    }

    pub(super) fn text(&self, code: &mut Builder, text: &[u16]) {
        if !text.is_empty() {
            let text = code.string(1, text.into());
            self.value(code, text);
        }
    }

    pub(super) fn finish(self, mut code: Builder) -> Code {
        let to_string = method(STRING_BUILDER, "toString", &[], STRING);
        let result = code.evaluate(0, InvokeKind::Virtual, &to_string, &[self.0]);
        code.leave(&result);
        code.finish()
    }
}

pub(super) fn concatenate_all(site: &CallSite) -> Option<Code> {
    concatenate(site, &vec![ARGUMENT; site.proto.params.len()], &[])
}

pub(super) fn follow_recipe(site: &CallSite) -> Option<Code> {
    let [EncodedValue::String(recipe), constants @ ..] = &site.arguments[..] else { return None };
    concatenate(site, recipe, constants)
}

fn concatenate(site: &CallSite, recipe: &[u16], constants: &[EncodedValue]) -> Option<Code> {
    let (mut code, arguments) = Builder::new(None, &site.proto.params, 2);
    let result = Concatenation::start(&mut code, recipe.len(), arguments.len());
    let (mut arguments, mut constants) = (arguments.into_iter(), constants.iter());
    for piece in recipe.split_inclusive(|&unit| matches!(unit, ARGUMENT | CONSTANT)) {
        match piece {
            [text @ .., ARGUMENT] => {
                result.text(&mut code, text);
                result.value(&mut code, arguments.next()?);
            }
            [text @ .., CONSTANT] => {
                let EncodedValue::String(constant) = constants.next()? else { return None };
                result.text(&mut code, text);
                let constant = code.string(1, constant.clone());
                result.value(&mut code, constant);
            }
            text => result.text(&mut code, text),
        }
    }
    (arguments.next().is_none() && constants.next().is_none()).then(|| result.finish(code))
}
