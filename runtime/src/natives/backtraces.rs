//! Taking backtraces, and reading them one frame at a time.

use crate::classes::{KnownMethod, Origin};
use crate::exec::traces::{self, MAX_DEPTH, Part, TraceFrame};
use crate::exec::{Native, Result, Thread, Value, natives};
use crate::memory::Ref;

pub(super) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/Backtrace.capture(Ljava/lang/Throwable;)Ljava/lang/Object;" =>
        |t: &mut Thread, thrown: Ref| traces::capture(t, Some(t.class_of(thrown)), MAX_DEPTH),
    "jdk/internal/core/Backtrace.captureAll()Ljava/lang/Object;" => |t: &mut Thread| traces::capture(t, None, usize::MAX),
    "jdk/internal/core/Backtrace.depth(Ljava/lang/Object;)I" => depth,
    "jdk/internal/core/Backtrace.element(Ljava/lang/Object;I)Ljava/lang/StackTraceElement;" => element,
    "jdk/internal/core/Backtrace.descriptor(Ljava/lang/Object;I)Ljava/lang/String;" => descriptor,
    "jdk/internal/core/Backtrace.offset(Ljava/lang/Object;I)I" => offset,
};

/// The line numbers that `StackTraceElement` reserves.
const UNKNOWN_LINE: i32 = -1;
const NATIVE_LINE: i32 = -2;

fn depth(t: &mut Thread, backtrace: Ref) -> i32 {
    let length = |part| match traces::part(t, backtrace, part) {
        Ref::NULL => 0,
        array => t.space().length(array) as i32,
    };
    length(Part::Frames) / 2 + length(Part::Callers) / 3
}

fn pretended_element(t: &mut Thread, backtrace: Ref, index: u32) -> Result<Ref> {
    let first = 3 * (index - t.space().length(traces::part(t, backtrace, Part::Frames)) / 2);
    let callers = traces::part(t, backtrace, Part::Callers);
    let [class, method, place] = [0, 1, 2].map(|at| t.space().element(callers, first + at));
    let (class, method, place) = (t.root(class), t.root(method), t.string(place));
    let (file, line) = match place.rsplit_once(':') {
        Some((file, line)) => (t.new_string(file)?, line.parse().unwrap_or(UNKNOWN_LINE)),
        None => (Ref::NULL, UNKNOWN_LINE),
    };
    let args = [Value::Ref(t.get(class)), Value::Ref(t.get(method)), Value::Ref(file), Value::Int(line)];
    t.call(KnownMethod::NewElementOfName, &args).map(Value::object)
}

fn element(t: &mut Thread, backtrace: Ref, index: i32) -> Result<Ref> {
    let Some(TraceFrame { method, pc }) = traces::frame(t, backtrace, index as u32) else {
        return pretended_element(t, backtrace, index as u32);
    };
    let class = t.classes.class(method.holder);
    let place = pc.zip(t.classes.code(method).ok());
    let line = place.as_ref().and_then(|(pc, code)| code.line_at(*pc));
    let stand_in = place.filter(|_| line.is_none() && class.origin == Origin::App && !class.is_generated());
    let stand_in = stand_in.and_then(|(pc, code)| t.classes.sources.platform.line_without_debug_info(&code, pc));
    let line = if pc.is_some() { line.or(stand_in).map_or(UNKNOWN_LINE, |line| line as i32) } else { NATIVE_LINE };
    let holder = t.mirror(class).map(|mirror| t.root(mirror))?;
    let name = t.new_string(&method.name).map(|name| t.root(name))?;
    let file = class.def.as_ref().and_then(|def| def.source_file.as_deref()).filter(|_| stand_in.is_none());
    let file = file.map_or(Ok(Ref::NULL), |file| t.new_string(file))?;
    let args = [Value::Ref(t.get(holder)), Value::Ref(t.get(name)), Value::Ref(file), Value::Int(line)];
    t.call(KnownMethod::NewElementOfClass, &args).map(Value::object)
}

fn descriptor(t: &mut Thread, backtrace: Ref, index: i32) -> Result<Ref> {
    let frame = traces::frame(t, backtrace, index as u32);
    frame.map_or(Ok(Ref::NULL), |frame| t.new_string(&frame.method.proto.to_string()))
}

fn offset(t: &mut Thread, backtrace: Ref, index: i32) -> i32 {
    let frame = traces::frame(t, backtrace, index as u32);
    let offset = frame.and_then(|frame| t.classes.code(frame.method).ok()?.offsets.get(frame.pc? as usize).copied());
    offset.map_or(-1, |offset| offset as i32)
}
