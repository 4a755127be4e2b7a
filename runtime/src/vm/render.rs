//! The text of an uncaught exception, with the local variables of each frame where the VM keeps them.

use std::fmt::Write;

use dexlift_compiler::bytecode::{Pc, Storage};

use super::{Result, Thread, Value, strings};
use crate::classes::Method;
use crate::heap::Ref;
use crate::jit::{Locals, Seen};
use crate::threads::Local;

/// How many exceptions of a chain of causes are shown. An override of `getCause` can make it endless.
const MAX_CHAIN: usize = 1024;
const MAX_SHOWN_TEXT: usize = 200;

/// An exception to show, after the one that it belongs to.
struct Entry {
    throwable: Local,
    caption: &'static str,
    indent: String,
    enclosing_frames: Vec<String>,
}

impl Thread<'_> {
    /// What `printStackTrace` prints.
    pub fn render_exception(&mut self, throwable: Ref) -> Result<String> {
        self.scoped(|t| {
            let (mut text, mut shown) = (String::new(), Vec::new());
            let throwable = t.root(throwable);
            let mut pending =
                vec![Entry { throwable, caption: "", indent: String::new(), enclosing_frames: Vec::new() }];
            while let Some(entry) = pending.pop().filter(|_| shown.len() < MAX_CHAIN) {
                let title = t.text_of(t.get(entry.throwable))?;
                let Entry { throwable, caption, indent, .. } = &entry;
                if shown.iter().any(|&earlier| t.get(earlier) == t.get(*throwable)) {
                    text += &format!("{indent}{caption}[CIRCULAR REFERENCE: {title}]\n");
                    continue;
                }
                shown.push(*throwable);
                text += &format!("{indent}{caption}{title}\n");
                let frames = t.render_frames(&entry, &mut text)?;
                let related =
                    |throwable, caption, indent| Entry { throwable, caption, indent, enclosing_frames: frames.clone() };
                let cause = t.ask(*throwable, "getCause()Ljava/lang/Throwable;")?;
                if !cause.is_null() {
                    pending.push(related(t.root(cause), "Caused by: ", indent.clone()));
                }
                let suppressed = t.ask_for_array(*throwable, "getSuppressed()[Ljava/lang/Throwable;")?;
                pending.extend(
                    suppressed.into_iter().rev().map(|other| related(other, "Suppressed: ", format!("{indent}\t"))),
                );
            }
            Ok(text)
        })
    }

    /// Adds the frames that the enclosing exception does not share, and returns all.
    fn render_frames(&mut self, entry: &Entry, text: &mut String) -> Result<Vec<String>> {
        let elements = self.ask_for_array(entry.throwable, "getStackTrace()[Ljava/lang/StackTraceElement;")?;
        let frames = elements.into_iter().map(|element| self.text_of(self.get(element))).collect::<Result<Vec<_>>>()?;
        let shared = frames.iter().rev().zip(entry.enclosing_frames.iter().rev()).take_while(|(a, b)| a == b).count();
        let (locals, indent) = (self.recorded_locals(self.get(entry.throwable)), &entry.indent);
        for (index, frame) in frames[..frames.len() - shared].iter().enumerate() {
            *text += &format!("{indent}\tat {frame}\n");
            for line in locals.get(index).into_iter().flat_map(|lines| lines.lines()) {
                *text += &format!("{indent}\t\t{line}\n");
            }
        }
        if shared > 0 {
            *text += &format!("{indent}\t... {shared} more\n");
        }
        Ok(frames)
    }

    fn ask(&mut self, throwable: Local, method: &str) -> Result<Ref> {
        self.call(&format!("java/lang/Throwable.{method}"), &[Value::Ref(self.get(throwable))]).map(Value::object)
    }

    fn ask_for_array(&mut self, throwable: Local, method: &str) -> Result<Vec<Local>> {
        let array = self.ask(throwable, method)?;
        let elements = if array.is_null() { Vec::new() } else { self.space().to_vec::<Ref>(array) };
        Ok(elements.into_iter().filter(|element| !element.is_null()).map(|element| self.root(element)).collect())
    }

    fn text_of(&mut self, object: Ref) -> Result<String> {
        let text = self.call("java/lang/Object.toString()Ljava/lang/String;", &[Value::Ref(object)])?.object();
        Ok(if text.is_null() { "null".to_owned() } else { self.string(text) })
    }

    /// A line for each named variable that is in scope at `pc`.
    pub(super) fn describe_locals(&self, method: &Method, pc: Pc, registers: Locals<'_>) -> String {
        let mut text = String::new();
        let Ok(code) = self.vm.code(method) else { return text };
        for local in code.locals.iter().filter(|local| (local.start..local.end).contains(&pc)) {
            // Debug information is not verified.
            let fits = usize::from(local.register) + local.ty.register_count() <= usize::from(code.registers);
            let Some(storage) = local.ty.storage().filter(|_| fits) else { continue };
            let value = registers.register(self.vm, local.register, storage).map(|seen| self.describe(seen, storage));
            let _ = writeln!(text, "{} = {}", local.name.escape_debug(), value.as_deref().unwrap_or("<no value>"));
        }
        text
    }

    /// Runs no guest code, and says the same of an object whether or not it was ever allocated.
    fn describe(&self, seen: Seen<'_>, storage: Storage) -> String {
        let (vm, bits) = (self.vm, seen.bits());
        match (storage, seen.class(vm)) {
            (_, Some(class)) if class == vm.known().string => {
                let bytes = seen.field(vm, vm.known().value, Storage::Reference).bytes(vm);
                let text = strings::decode(&bytes, seen.field(vm, vm.known().coder, Storage::Byte).bits() as u8);
                let rest = if text.len() > MAX_SHOWN_TEXT { "..." } else { "" };
                format!("{:?}{rest}", String::from_utf16_lossy(&text[..text.len().min(MAX_SHOWN_TEXT)]))
            }
            (_, Some(class)) => match seen.length(vm) {
                Some(length) => vm.class(class).name.java_name().replacen("[]", &format!("[{length}]"), 1),
                None => vm.class(class).name.java_name(),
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
}
