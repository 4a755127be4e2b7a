//! The text of an uncaught exception, with the local variables of each frame where the VM keeps them.

use super::Exception;
use crate::classes::KnownMethod;
use crate::exec::{Result, Thread, Thrown, Value, traces};
use crate::memory::{Local, Ref};

/// How many exceptions of a chain of causes are shown. An override of `getCause` can make it endless.
const MAX_CHAIN: usize = 1024;

/// An exception to show, after the one that it belongs to.
struct Entry {
    throwable: Local,
    caption: &'static str,
    indent: String,
    enclosing_frames: Vec<String>,
}

/// What `printStackTrace` prints.
pub(super) fn render_exception(t: &mut Thread<'_>, throwable: Ref) -> Result<String> {
    t.scoped(|t| {
        let (mut text, mut shown, throwable) = (String::new(), Vec::new(), t.root(throwable));
        let mut pending = vec![Entry { throwable, caption: "", indent: String::new(), enclosing_frames: Vec::new() }];
        while let Some(entry) = pending.pop().filter(|_| shown.len() < MAX_CHAIN) {
            let Entry { throwable, caption, ref indent, .. } = entry;
            let title = text_of(t, throwable)?;
            if shown.iter().any(|&earlier| t.get(earlier) == t.get(throwable)) {
                text += &format!("{indent}{caption}[CIRCULAR REFERENCE: {title}]\n");
                continue;
            }
            shown.push(throwable);
            text += &format!("{indent}{caption}{title}\n");
            let frames = render_frames(t, &entry, &mut text)?;
            let related =
                |throwable, caption, indent| Entry { throwable, caption, indent, enclosing_frames: frames.clone() };
            let cause = ask(t, throwable, KnownMethod::GetCause)?;
            if !cause.is_null() {
                pending.push(related(t.root(cause), "Caused by: ", indent.clone()));
            }
            let suppressed = ask_for_array(t, throwable, KnownMethod::GetSuppressed)?.into_iter().rev();
            pending.extend(suppressed.map(|other| related(other, "Suppressed: ", format!("{indent}\t"))));
        }
        Ok(text)
    })
}

/// Adds the frames that the enclosing exception does not share, and returns all.
fn render_frames(t: &mut Thread<'_>, entry: &Entry, text: &mut String) -> Result<Vec<String>> {
    let frames = frames_of(t, entry.throwable)?;
    let shared = frames.iter().rev().zip(entry.enclosing_frames.iter().rev()).take_while(|(a, b)| a == b).count();
    let (locals, indent) = (traces::recorded_locals(t, t.get(entry.throwable)), &entry.indent);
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

fn frames_of(t: &mut Thread<'_>, throwable: Local) -> Result<Vec<String>> {
    ask_for_array(t, throwable, KnownMethod::GetStackTrace)?.into_iter().map(|element| text_of(t, element)).collect()
}

/// The result of guest code that describes an exception; `None` if that code throws in turn.
pub(super) fn tolerate<T>(t: &mut Thread<'_>, result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|Thrown| t.catch().map(|_| None))
}

/// An exception as the embedder gets it, with up to so many causes. Fails if the guest is stopped meanwhile.
pub(super) fn describe_exception(t: &mut Thread<'_>, throwable: Local, causes: usize) -> Result<Exception> {
    let class = t.class_of(t.get(throwable)).java_name();
    let present = |t: &mut Thread<'_>, method| {
        let answer = ask(t, throwable, method);
        Ok(tolerate(t, answer)?.filter(|object| !object.is_null()))
    };
    let message = present(t, KnownMethod::GetMessage)?.map(|message| t.string(message));
    let cause = present(t, KnownMethod::GetCause)?.filter(|_| causes > 0).map(|cause| t.root(cause));
    let cause = cause.map(|cause| describe_exception(t, cause, causes - 1).map(Box::new)).transpose()?;
    let frames = frames_of(t, throwable);
    let (frames, trace) = (tolerate(t, frames)?.unwrap_or_default(), render_exception(t, t.get(throwable)));
    let trace = tolerate(t, trace)?.unwrap_or_else(|| format!("{class}\n"));
    Ok(Exception { class, message, trace, frames, cause, object: None })
}

fn ask(t: &mut Thread<'_>, object: Local, method: KnownMethod) -> Result<Ref> {
    t.call(method, &[Value::Ref(t.get(object))]).map(Value::object)
}

fn ask_for_array(t: &mut Thread<'_>, object: Local, method: KnownMethod) -> Result<Vec<Local>> {
    let array = ask(t, object, method)?;
    let elements = if array.is_null() { Vec::new() } else { t.space().to_vec::<Ref>(array) };
    Ok(elements.into_iter().filter(|element| !element.is_null()).map(|element| t.root(element)).collect())
}

fn text_of(t: &mut Thread<'_>, object: Local) -> Result<String> {
    let text = ask(t, object, KnownMethod::ToString)?;
    Ok(if text.is_null() { "null".to_owned() } else { t.string(text) })
}
