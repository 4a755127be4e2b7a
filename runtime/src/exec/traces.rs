//! Stack traces: the running methods of a thread, and their record in the heap, which is called a *backtrace*.
//!
//! A backtrace is an `int[]` with the method and the pc of each frame. Where there is more to say, it is an `Object[]`
//! with one element for each [`Part`].

use std::ops::ControlFlow;

use dexlift_compiler::bytecode::{Pc, Storage};
use dexlift_compiler::host::MethodId;

use super::{Result, Thread};
use crate::classes::{Class, Classes, Known, KnownField, Method, Origin, Role};
use crate::memory::Ref;

/// How many frames an exception records, as on HotSpot.
pub const MAX_DEPTH: usize = 1024;
const NATIVE_PC: u32 = u32::MAX;

/// A frame that does not exist: its class, its method, and its place, which is empty or like `Main.java:7`.
pub(crate) type Caller = [String; 3];

#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// The `int[]`.
    Frames,
    /// A `String[]` with the local variables of each frame.
    Locals,
    /// A `String[]` with the three parts of each [pretended caller](Thread::pretended_callers).
    Callers,
    /// An `Object[]` of the guests' loaders whose methods it names, which must not be unloaded.
    Loaders,
}

/// A method that is running.
#[derive(Clone, Copy)]
pub(crate) struct TraceFrame<'vm> {
    pub method: &'vm Method,
    /// `None` in a native method.
    pub pc: Option<Pc>,
}

impl TraceFrame<'_> {
    fn words(self) -> [i32; 2] {
        [self.method.id.0 as i32, self.pc.unwrap_or(NATIVE_PC) as i32]
    }
}

/// Whether traces leave a method out, as one that HotSpot does not have or does not show.
fn is_hidden(classes: &Classes, method: &Method) -> bool {
    let class = classes.class(method.holder);
    let is_handle_body =
        || method.name.starts_with("lambda$") && class.name.descriptor().starts_with("Ljava/lang/invoke/");
    let is_internal =
        || class.name.descriptor().starts_with("Ljdk/internal/core/") || method.name.ends_with('$') || is_handle_body();
    let is_proxy = || class.superclass.is_some_and(|parent| classes.class(parent).is(Known::Proxy));
    class.origin != Origin::App && is_internal() || class.role != Role::Named && !is_proxy()
}

/// The innermost frame's method that `accept` takes.
pub fn find_frame<'vm>(t: &Thread<'vm>, mut accept: impl FnMut(&Method) -> bool) -> Option<&'vm Method> {
    let mut found = None;
    t.stack.walk(|method, _, _| {
        found = Some(t.classes.method(method)).filter(|method| accept(method));
        if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    found
}

/// The instruction that the innermost frame is running, unless that frame is native or hidden.
pub(super) fn current_instruction(t: &Thread<'_>) -> Option<(MethodId, Pc)> {
    let mut found = None;
    t.stack.walk(|method, pc, _| {
        found = pc.filter(|_| !is_hidden(t.classes, t.classes.method(method))).map(|pc| (method, pc));
        ControlFlow::Break(())
    });
    found
}

/// The backtrace of the thread with an id, which is empty unless that is running a method.
pub fn capture_other(t: &mut Thread<'_>, id: u64) -> Result<Ref> {
    let (classes, mut words) = (t.classes, Vec::new());
    let mut record = |method, pc| {
        let method = classes.method(method);
        words.extend((!is_hidden(classes, method)).then(|| TraceFrame { method, pc }.words()));
        if words.len() < MAX_DEPTH { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    t.mutator.stop_the_world(&mut t.stack, |world| world.frames_of(id).map(|frames| frames.visit_calls(&mut record)));
    new_backtrace(t, &words, &[], &[])
}

/// The backtrace of the calling thread, with at most `limit` frames. Given the class of an exception, it leaves out
/// the frames that are making that exception.
pub fn capture(t: &mut Thread<'_>, mut making: Option<&Class>, limit: usize) -> Result<Ref> {
    let (classes, is_debuggable) = (t.classes, t.vm.jit.options.debuggable);
    let (mut words, mut locals, mut is_filling_in) = (Vec::new(), Vec::new(), true);
    t.stack.walk(|method, pc, registers| {
        let method = classes.method(method);
        if is_hidden(classes, method) {
            return ControlFlow::Continue(());
        }
        if let Some(class) = making {
            is_filling_in &= &*method.name == "fillInStackTrace";
            if is_filling_in || method.is_constructor() && classes.is_subtype_id(class.id, method.holder) {
                return ControlFlow::Continue(());
            }
            making = None;
        }
        words.push(TraceFrame { method, pc }.words());
        if is_debuggable {
            locals.push(pc.map(|pc| registers.describe(classes, method, pc)).unwrap_or_default());
        }
        if words.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    new_backtrace(t, &words, &locals, &t.pretended_callers.clone())
}

fn new_backtrace(t: &mut Thread<'_>, words: &[[i32; 2]], locals: &[String], callers: &[Caller]) -> Result<Ref> {
    let classes = t.classes;
    let loader_of = |&[method, _]: &[i32; 2]| classes.class(classes.method(MethodId(method as u32)).holder).loader;
    let mut loaders: Vec<_> =
        words.iter().filter(|_| classes.has_guests()).map(loader_of).filter(|it| it.is_guest()).collect();
    loaders.dedup();
    if locals.is_empty() && callers.is_empty() && loaders.is_empty() {
        return t.new_array_of(words.as_flattened());
    }
    t.scoped(|t| {
        let loaders: Vec<_> = loaders.iter().map(|&loader| t.root(classes.loader_object(loader))).collect();
        t.new_object_array(
            Known::ObjectArray,
            &[Part::Frames, Part::Locals, Part::Callers, Part::Loaders],
            |t, part| match part {
                Part::Frames => t.new_array_of(words.as_flattened()),
                Part::Locals => t.new_object_array(Known::StringArray, locals, |t, text| t.new_string(text)),
                Part::Callers => {
                    t.new_object_array(Known::StringArray, callers.as_flattened(), |t, it| t.new_string(it))
                }
                Part::Loaders => t.new_object_array(Known::ObjectArray, &loaders, |t, &loader| Ok(t.get(loader))),
            },
        )
    })
}

/// One part of a backtrace; null if it has none, or is null itself.
pub fn part(t: &Thread<'_>, backtrace: Ref, part: Part) -> Ref {
    match part {
        _ if backtrace.is_null() => Ref::NULL,
        _ if t.class_of(backtrace).element() == Some(Storage::Reference) => t.space().element(backtrace, part as u32),
        Part::Frames => backtrace,
        Part::Locals | Part::Callers | Part::Loaders => Ref::NULL,
    }
}

/// The frame with this index in a backtrace; `None` past the last real one.
pub fn frame<'vm>(t: &Thread<'vm>, backtrace: Ref, index: u32) -> Option<TraceFrame<'vm>> {
    let (space, words) = (t.space(), part(t, backtrace, Part::Frames));
    (!words.is_null() && index < space.length(words) / 2).then(|| TraceFrame {
        method: t.classes.method(MethodId(space.element(words, 2 * index))),
        pc: Some(space.element(words, 2 * index + 1)).filter(|&pc| pc != NATIVE_PC),
    })
}

/// The lines that describe the locals of each frame of an exception, if they were recorded.
pub fn recorded_locals(t: &Thread<'_>, throwable: Ref) -> Vec<String> {
    match part(t, t.space().field(throwable, t.classes.offset(KnownField::Backtrace)), Part::Locals) {
        Ref::NULL => Vec::new(),
        locals => t.space().to_vec(locals).into_iter().map(|text| t.string(text)).collect(),
    }
}
