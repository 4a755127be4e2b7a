//! `StringConcatFactory`: concatenation, by the core library's `Concatenation`.

use super::builder::{Builder, Value, method};
use crate::model::well_known::{CONSTRUCTOR, OBJECT, STRING};
use crate::model::{CallSite, Code, EncodedValue, InvokeKind, Type};

const CONCATENATION: &str = "Ljava/lang/Concatenation;";

/// In a recipe, these stand for the next argument and the next constant.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

/// The temporaries that [`Pieces::join`] uses.
pub(super) const TEMPORARIES: usize = 2;

enum Piece {
    Text(Vec<u16>),
    /// A string that is not null, a char, an int or a long.
    Value(Value),
}

/// The parts of one string.
#[derive(Default)]
pub(super) struct Pieces(Vec<Piece>);

impl Pieces {
    pub(super) fn text(&mut self, text: &[u16]) {
        match self.0.last_mut() {
            Some(Piece::Text(earlier)) => earlier.extend(text),
            _ if text.is_empty() => {}
            _ => self.0.push(Piece::Text(text.into())),
        }
    }

    /// The value's register is taken over, and may get its string.
    pub(super) fn value(&mut self, code: &mut Builder, value: Value) {
        let printer = match value.ty.descriptor() {
            "C" | "J" => return self.0.push(Piece::Value(value)),
            "B" | "S" | "I" => return self.0.push(Piece::Value(value.typed(&Type::new("I")))),
            primitive @ ("Z" | "F" | "D") => method(STRING, "valueOf", &[primitive], STRING),
            STRING => method(CONCATENATION, "text", &[STRING], STRING),
            _ => method(CONCATENATION, "text", &[OBJECT], STRING),
        };
        let text = value.typed(&printer.proto.result);
        code.call(InvokeKind::Static, &printer, &[value]);
        code.take_result(&text);
        self.0.push(Piece::Value(text));
    }

    /// Ends the method, which returns the string.
    pub(super) fn join(self, mut code: Builder) -> Code {
        let joiner = code.construct(0, &method(CONCATENATION, CONSTRUCTOR, &[], "V"), &[]);
        let pass = |code: &mut Builder, name: &str, piece: &Piece| {
            let value = match piece {
                Piece::Text(text) if let [unit] = text[..] => code.int(1, unit.into()).typed(&Type::new("C")),
                Piece::Text(text) => code.string(1, text[..].into()),
                Piece::Value(value) => value.clone(),
            };
            let target = method(CONCATENATION, name, &[value.ty.descriptor()], "V");
            code.call(InvokeKind::Virtual, &target, &[joiner.clone(), value]);
        };
        self.0.iter().for_each(|piece| pass(&mut code, "measure", piece));
        code.call(InvokeKind::Virtual, &method(CONCATENATION, "allocate", &[], "V"), std::slice::from_ref(&joiner));
        self.0.iter().rev().for_each(|piece| pass(&mut code, "put", piece));
        let result = code.evaluate(0, InvokeKind::Virtual, &method(CONCATENATION, "finish", &[], STRING), &[joiner]);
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
    let (mut code, arguments) = Builder::new(None, &site.proto.params, TEMPORARIES);
    let (mut pieces, mut arguments, mut constants) = (Pieces::default(), arguments.into_iter(), constants.iter());
    for &unit in recipe {
        match unit {
            ARGUMENT => pieces.value(&mut code, arguments.next()?),
            CONSTANT => {
                let EncodedValue::String(constant) = constants.next()? else { return None };
                pieces.text(constant);
            }
            _ => pieces.text(&[unit]),
        }
    }
    (arguments.next().is_none() && constants.next().is_none()).then(|| pieces.join(code))
}
