//! The named variables of a frame that goes on running, as text for `--debuggable`.

use std::fmt::Write;

use dexlift_compiler::bytecode::{Pc, Reg, Storage, Width};
use dexlift_compiler::codegen::DeoptFrame;

use super::frame::Frame;
use crate::classes::{Classes, Known, KnownField, Method};
use crate::jit::{Seen, Snapshot};
use crate::memory::{Ref, Space};
use crate::objects::strings;

const MAX_SHOWN_TEXT: usize = 200;

/// Where the registers of a frame are.
#[derive(Clone, Copy)]
pub(super) enum Locals<'a> {
    None,
    Interpreted(Frame<'a>),
    Compiled(Snapshot<'a>, &'a DeoptFrame),
}

impl<'a> Locals<'a> {
    /// A line for each named variable that is in scope at `pc`.
    pub fn describe(self, classes: &Classes, method: &Method, pc: Pc) -> String {
        let mut text = String::new();
        let Ok(code) = classes.code(method) else { return text };
        for local in code.locals.iter().filter(|local| (local.start..local.end).contains(&pc)) {
            // Debug information is not verified.
            let fits = usize::from(local.register) + local.ty.register_count() <= usize::from(code.registers);
            let Some(storage) = local.ty.storage().filter(|_| fits) else { continue };
            let value =
                self.register(classes.space(), local.register, storage).map(|seen| show(classes, seen, storage));
            let _ = writeln!(text, "{} = {}", local.name.escape_debug(), value.as_deref().unwrap_or("<no value>"));
        }
        text
    }

    /// `None` if the register holds nothing of this kind.
    fn register(self, space: &Space, register: Reg, storage: Storage) -> Option<Seen<'a>> {
        let seen = match self {
            Self::None => return None,
            Self::Interpreted(frame) if frame.holds_reference(register) => Seen::Real(frame.get(register)),
            Self::Interpreted(frame) => Seen::Number(frame.bits(register, storage.width())),
            Self::Compiled(snapshot, frame) => {
                snapshot.read(space, frame.registers.iter().find(|&&(other, _)| other == register)?.1)
            }
        };
        let is_zero = matches!(seen, Seen::Number(0) | Seen::Real(Ref::NULL));
        (is_zero || matches!(seen, Seen::Number(_)) != (storage.width() == Width::Reference)).then_some(seen)
    }
}

/// Runs no guest code, and says the same of an object whether or not it was ever allocated.
fn show(classes: &Classes, seen: Seen<'_>, storage: Storage) -> String {
    let (space, bits) = (classes.space(), seen.bits());
    match (storage, seen.class(space).map(|class| classes.class(class))) {
        (_, Some(class)) if class.is(Known::String) => {
            let bytes = seen.field(space, classes.offset(KnownField::StringValue), Storage::Reference).bytes(classes);
            let coder = seen.field(space, classes.offset(KnownField::StringCoder), Storage::Byte).bits();
            let text = strings::decode(&bytes, coder as u8);
            let rest = if text.len() > MAX_SHOWN_TEXT { "..." } else { "" };
            format!("{:?}{rest}", String::from_utf16_lossy(&text[..text.len().min(MAX_SHOWN_TEXT)]))
        }
        (_, Some(class)) => match seen.length(classes) {
            Some(length) => class.name.java_name().replacen("[]", &format!("[{length}]"), 1),
            None => class.name.java_name(),
        },
        (Storage::Reference, None) => "null".to_owned(),
        (Storage::Boolean, _) => (bits as u32 != 0).to_string(),
        (Storage::Char, _) => {
            format!("{:?}", char::from_u32(bits as u16 as u32).unwrap_or(char::REPLACEMENT_CHARACTER))
        }
        (Storage::Long, _) => (bits as i64).to_string(),
        (Storage::Float, _) => format!("{:?}", f32::from_bits(bits as u32)),
        (Storage::Double, _) => format!("{:?}", f64::from_bits(bits)),
        (Storage::Byte | Storage::Short | Storage::Int, _) => (bits as i32).to_string(),
    }
}
