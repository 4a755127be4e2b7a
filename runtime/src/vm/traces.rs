//! Stack traces: the frames of a thread, whichever tier runs them, and their record in a `Throwable`.
//!
//! A backtrace is an `int[]` with the method and the pc of each frame. Where there is more to say, it is an
//! `Object[]` of that, a `String[]` with each frame's locals or null, and the class and method of the pretended caller.

use std::ops::ControlFlow;

use dexlift_compiler::bytecode::{Pc, Storage};
use dexlift_compiler::host::MethodId;

use super::{Activation, Native, Result, Runtime, Stack, Thread, Value, natives};
use crate::classes::{Class, Method, Origin};
use crate::heap::Ref;
use crate::jit::Locals;

/// As on HotSpot.
const MAX_DEPTH: usize = 1024;
const NATIVE_PC: u32 = u32::MAX;
const UNKNOWN_LINE: i32 = -1;
const NATIVE_LINE: i32 = -2;
const FRAME_ELEMENT: &str =
    "java/lang/StackTraceElement.<init>(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;I)V";
const CALLER_ELEMENT: &str =
    "java/lang/StackTraceElement.<init>(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)V";

pub(super) const NATIVES: &[Native] = natives! {
    "jdk/internal/core/Backtrace.capture(Ljava/lang/Throwable;)Ljava/lang/Object;" =>
        |t: &mut Thread, thrown: Ref| t.capture_backtrace(Some(t.class_of(thrown))),
    "jdk/internal/core/Backtrace.captureAll()Ljava/lang/Object;" => |t: &mut Thread| t.capture_frames(None, usize::MAX),
    "jdk/internal/core/Backtrace.depth(Ljava/lang/Object;)I" => depth,
    "jdk/internal/core/Backtrace.element(Ljava/lang/Object;I)Ljava/lang/StackTraceElement;" => element,
    "jdk/internal/core/Backtrace.descriptor(Ljava/lang/Object;I)Ljava/lang/String;" => descriptor,
    "jdk/internal/core/Backtrace.offset(Ljava/lang/Object;I)I" => offset,
};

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

    /// Whether traces leave the frame out, as one that HotSpot does not have or does not show.
    fn is_hidden(self, vm: &Runtime) -> bool {
        let class = vm.class(self.method.holder);
        let name = class.name.descriptor();
        if class.origin == Origin::Core && (name.starts_with("Ljdk/internal/core/") || self.method.name.ends_with('$'))
        {
            return true;
        }
        let is_proxy =
            || class.superclass.is_some_and(|id| vm.class(id).name.descriptor() == "Ljava/lang/reflect/Proxy;");
        class.is_generated() && !is_proxy()
    }
}

impl Stack {
    /// Shows each frame, innermost first. Hidden frames are left out.
    fn walk<'vm>(&self, vm: &'vm Runtime, mut visit: impl FnMut(TraceFrame<'vm>, Locals<'_>) -> ControlFlow<()>) {
        self.walk_all(
            vm,
            |frame, locals| {
                if frame.is_hidden(vm) { ControlFlow::Continue(()) } else { visit(frame, locals) }
            },
        );
    }

    fn walk_all<'vm>(&self, vm: &'vm Runtime, mut visit: impl FnMut(TraceFrame<'vm>, Locals<'_>) -> ControlFlow<()>) {
        let mut visit = |method, pc, locals: Locals<'_>| visit(TraceFrame { method: vm.method(method), pc }, locals);
        let _ = self.frames().try_for_each(|frame| match frame.activation() {
            Activation::Interpreted => {
                let body = frame.body(vm);
                visit(body.method, Some(body.pc(frame.cursor())), Locals::Interpreted(frame))
            }
            Activation::Native(method) => visit(method, None, Locals::None),
            Activation::Compiled(exit_frame) => {
                vm.jit.code.trace(exit_frame, &mut |method, pc, locals| visit(method, Some(pc), locals))
            }
            Activation::Bottom | Activation::Replaced => ControlFlow::Continue(()),
        });
    }

    fn trace<'vm>(&self, vm: &'vm Runtime, limit: usize) -> Vec<TraceFrame<'vm>> {
        let mut frames = Vec::new();
        self.walk(vm, |frame, _| {
            if frames.len() == limit {
                return ControlFlow::Break(());
            }
            frames.push(frame);
            ControlFlow::Continue(())
        });
        frames
    }
}

impl<'vm> Thread<'vm> {
    /// The class of the innermost frame that `accept` takes. A generated class counts as the one that it acts for.
    pub fn find_caller(&self, mut accept: impl FnMut(&Class) -> bool) -> Option<&'vm Class> {
        let mut found = None;
        self.stack.walk_all(self.vm, |frame, _| {
            found = Some(self.vm.acts_for(self.vm.class(frame.method.holder))).filter(|class| accept(class));
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found
    }

    /// The instruction that the innermost frame is running, unless that frame is native or hidden.
    pub(super) fn current_instruction(&self) -> Option<(MethodId, Pc)> {
        let mut found = None;
        self.stack.walk_all(self.vm, |frame, _| {
            found = frame.pc.filter(|_| !frame.is_hidden(self.vm)).map(|pc| (frame.method.id, pc));
            ControlFlow::Break(())
        });
        found
    }

    /// The backtrace of the thread with an id, which is empty unless that is running a method.
    pub fn backtrace_of(&mut self, id: u64) -> Result<Ref> {
        let vm = self.vm;
        let frames = self.mutator.stop_the_world(&mut self.stack, |world| {
            Some(world.frames_of(id)?.as_any()?.downcast_ref::<Stack>()?.trace(vm, MAX_DEPTH))
        });
        self.new_array_of(&frames.into_iter().flatten().flat_map(TraceFrame::words).collect::<Vec<_>>())
    }

    /// With the class of an exception, the frames that are making that exception are left out.
    pub(super) fn capture_backtrace(&mut self, making: Option<&'vm Class>) -> Result<Ref> {
        self.capture_frames(making, MAX_DEPTH)
    }

    fn capture_frames(&mut self, mut making: Option<&'vm Class>, limit: usize) -> Result<Ref> {
        let (vm, mut words, mut locals) = (self.vm, Vec::new(), Vec::new());
        let mut is_filling_in = true;
        self.stack.walk(vm, |frame @ TraceFrame { method, pc }, registers| {
            if let Some(class) = making {
                is_filling_in &= &*method.name == "fillInStackTrace";
                if is_filling_in || method.is_constructor() && vm.is_subtype_id(class.id, method.holder) {
                    return ControlFlow::Continue(());
                }
                making = None;
            }
            words.extend(frame.words());
            if vm.options.debuggable {
                locals.push(pc.map(|pc| self.describe_locals(method, pc, registers)).unwrap_or_default());
            }
            if words.len() / 2 < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if !vm.options.debuggable && self.caller.is_none() {
            return self.new_array_of(&words);
        }
        let caller = self.caller.clone();
        self.new_object_array("[Ljava/lang/Object;", &[0, 1, 2, 3], |t, part| match (part, &caller) {
            (0, _) => t.new_array_of(&words),
            (1, _) => t.new_object_array("[Ljava/lang/String;", &locals, |t, text| t.new_string(text)),
            (2, Some((class, _))) => t.new_string(class),
            (_, Some((_, method))) => t.new_string(method),
            (_, None) => Ok(Ref::NULL),
        })
    }

    /// One of the four parts of a backtrace, or null.
    pub(super) fn backtrace_part(&self, backtrace: Ref, index: u32) -> Ref {
        match self.class_of(backtrace).element() {
            Some(Storage::Reference) => self.space().element(backtrace, index),
            _ if index == 0 => backtrace,
            _ => Ref::NULL,
        }
    }

    /// The lines that describe the locals of each frame, if they were recorded.
    pub(super) fn recorded_locals(&self, throwable: Ref) -> Vec<String> {
        let field = self.vm.core_field(self.vm.core_class("Ljava/lang/Throwable;"), "backtrace");
        let backtrace = Some(self.space().field::<Ref>(throwable, field)).filter(|backtrace| !backtrace.is_null());
        let locals = backtrace.map(|backtrace| self.backtrace_part(backtrace, 1)).filter(|locals| !locals.is_null());
        locals.into_iter().flat_map(|locals| self.space().to_vec(locals)).map(|text| self.string(text)).collect()
    }

    /// `None` for the pretended caller, which follows the real frames.
    fn recorded_frame(&self, backtrace: Ref, index: i32) -> Option<TraceFrame<'vm>> {
        let (space, words, first) = (self.space(), self.backtrace_part(backtrace, 0), 2 * index as u32);
        (first < space.length(words)).then(|| TraceFrame {
            method: self.vm.method(MethodId(space.element(words, first))),
            pc: Some(space.element(words, first + 1)).filter(|&pc| pc != NATIVE_PC),
        })
    }
}

fn depth(t: &mut Thread, backtrace: Ref) -> i32 {
    t.space().length(t.backtrace_part(backtrace, 0)) as i32 / 2 + i32::from(!t.backtrace_part(backtrace, 2).is_null())
}

fn element(t: &mut Thread, backtrace: Ref, index: i32) -> Result<Ref> {
    let Some(TraceFrame { method, pc }) = t.recorded_frame(backtrace, index) else {
        let [class, method] = [2, 3].map(|part| Value::Ref(t.backtrace_part(backtrace, part)));
        return t.construct(CALLER_ELEMENT, &[class, method, Value::Ref(Ref::NULL), Value::Int(UNKNOWN_LINE)]);
    };
    let class = t.vm.class(method.holder);
    let line = pc.map_or(NATIVE_LINE, |pc| {
        t.vm.code(method).ok().and_then(|code| code.line_at(pc)).map_or(UNKNOWN_LINE, |line| line as i32)
    });
    let holder = t.mirror(class).map(|mirror| t.root(mirror))?;
    let name = t.new_string(&method.name).map(|name| t.root(name))?;
    let file = class.def.as_ref().and_then(|def| def.source_file.as_deref());
    let file = file.map_or(Ok(Ref::NULL), |file| t.new_string(file))?;
    t.construct(
        FRAME_ELEMENT,
        &[Value::Ref(t.get(holder)), Value::Ref(t.get(name)), Value::Ref(file), Value::Int(line)],
    )
}

fn descriptor(t: &mut Thread, backtrace: Ref, index: i32) -> Result<Ref> {
    t.recorded_frame(backtrace, index).map_or(Ok(Ref::NULL), |frame| t.new_string(&frame.method.proto.to_string()))
}

fn offset(t: &mut Thread, backtrace: Ref, index: i32) -> i32 {
    let frame = t.recorded_frame(backtrace, index);
    let offset = frame.and_then(|frame| t.vm.code(frame.method).ok()?.offsets.get(frame.pc? as usize).copied());
    offset.map_or(-1, |offset| offset as i32)
}
