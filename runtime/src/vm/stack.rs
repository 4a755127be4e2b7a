//! A thread's stack of calls: interpreted frames with their registers, and marks for natives and compiled code.
//!
//! A register is a 64-bit slot. Its low half holds 32 bits of a value, and its high half is 1 if those are a
//! reference. Zero is therefore both null and the number 0.

use std::ptr::NonNull;
use std::sync::Arc;

use dexlift_compiler::bytecode::{Reg, Width};
use dexlift_compiler::host::MethodId;
use memmap2::MmapMut;

use super::Runtime;
use crate::heap::{Ref, Roots, Visitor};
use crate::interpreter::{Body, Cursor};
use crate::jit::CodeMap;

/// How much of the stack calls may fill: some tens of thousands of frames.
const DEPTH_BYTES: usize = 4 << 20;
/// Beyond that, room to rebuild the frames of compiled code and to make a `StackOverflowError`.
const RESERVE_BYTES: usize = 4 << 20;
/// Beyond that, room for marks. Between two checks of the depth, only a few are pushed.
const MARK_BYTES: usize = 1 << 20;
/// This many registers are cleared by a few stores, with no loop and no call.
const SMALL_FRAME: usize = 12;
const REFERENCE_TAG: u64 = 1 << 32;

/// What a frame stands for.
#[derive(Clone, Copy)]
pub(crate) enum Activation {
    Bottom,
    Interpreted,
    /// An interpreted frame whose work has been taken over by code compiled for one of its loops.
    Replaced,
    Native(MethodId),
    /// Compiled code called the runtime through the stub with this frame pointer.
    Compiled(usize),
}

/// The registers follow it.
struct Header {
    below: Frame,
    /// Where the next frame starts.
    end: NonNull<Header>,
    activation: Activation,
    /// These two are set in frames that have registers.
    body: *const Body,
    cursor: Option<Cursor>,
}

/// A frame on the current thread's stack. It is valid until it is popped, and its registers are those of its
/// method: both are the interpreter's duty, which it meets by running verified code only.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Frame(NonNull<Header>);

/// A value that one or two registers can hold.
pub(crate) trait Register: Sized {
    fn read(frame: Frame, register: Reg) -> Self;
    fn write(self, frame: Frame, register: Reg);
}

impl Register for u32 {
    #[inline(always)]
    fn read(frame: Frame, register: Reg) -> Self {
        frame.slot(register) as u32
    }

    #[inline(always)]
    fn write(self, frame: Frame, register: Reg) {
        frame.set_slot(register, self.into());
    }
}

impl Register for Ref {
    #[inline(always)]
    fn read(frame: Frame, register: Reg) -> Self {
        Ref(frame.get(register))
    }

    #[inline(always)]
    fn write(self, frame: Frame, register: Reg) {
        frame.set_slot(register, REFERENCE_TAG | u64::from(self.0));
    }
}

impl Register for u64 {
    #[inline(always)]
    fn read(frame: Frame, register: Reg) -> Self {
        let low = frame.slot_at(register.into());
        // SAFETY: the verifier has checked that the frame holds both halves.
        unsafe { low.add(1).read() << 32 | u64::from(low.read() as u32) }
    }

    #[inline(always)]
    fn write(self, frame: Frame, register: Reg) {
        // SAFETY: as in `read`.
        unsafe { frame.slot_at(register.into()).cast::<[u64; 2]>().write([self & 0xffff_ffff, self >> 32]) }
    }
}

macro_rules! register_as_bits {
    ($($ty:ty: $bits:ty, $from:expr, $to:expr;)*) => {$(
        impl Register for $ty {
            #[inline(always)]
            fn read(frame: Frame, register: Reg) -> Self {
                $from(frame.get::<$bits>(register))
            }

            #[inline(always)]
            fn write(self, frame: Frame, register: Reg) {
                frame.set::<$bits>(register, $to(self));
            }
        }
    )*};
}
register_as_bits! {
    i32: u32, u32::cast_signed, i32::cast_unsigned;
    i64: u64, u64::cast_signed, i64::cast_unsigned;
    f32: u32, f32::from_bits, f32::to_bits;
    f64: u64, f64::from_bits, f64::to_bits;
}

impl Frame {
    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: the frame has not been popped, and only its own thread, or one that has stopped it, is here.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn slot_at(self, index: usize) -> NonNull<u64> {
        // SAFETY: the registers follow the header, and the verifier has checked the index.
        unsafe { self.0.add(1).cast::<u64>().add(index) }
    }

    /// A register as it is, to be copied to another.
    #[inline(always)]
    pub fn slot(self, register: Reg) -> u64 {
        // SAFETY: as in `slot_at`.
        unsafe { self.slot_at(register.into()).read() }
    }

    #[inline(always)]
    pub fn set_slot(self, register: Reg, slot: u64) {
        // SAFETY: as in `slot_at`.
        unsafe { self.slot_at(register.into()).write(slot) }
    }

    #[inline(always)]
    pub fn get<T: Register>(self, register: Reg) -> T {
        T::read(self, register)
    }

    #[inline(always)]
    pub fn set<T: Register>(self, register: Reg, value: T) {
        value.write(self, register);
    }

    #[inline(always)]
    pub fn bits(self, register: Reg, width: Width) -> u64 {
        if width == Width::Wide { self.get(register) } else { self.get::<u32>(register).into() }
    }

    #[inline(always)]
    pub fn set_bits(self, register: Reg, width: Width, bits: u64) {
        match width {
            Width::Single => self.set(register, bits as u32),
            Width::Wide => self.set(register, bits),
            Width::Reference => self.set(register, Ref(bits as u32)),
        }
    }

    pub fn holds_reference(self, register: Reg) -> bool {
        self.slot(register) >= REFERENCE_TAG
    }

    pub fn activation(self) -> Activation {
        self.header().activation
    }

    pub fn is_interpreted(self) -> bool {
        matches!(self.activation(), Activation::Interpreted)
    }

    pub fn set_replaced(self) {
        // SAFETY: as in `header`.
        unsafe { (*self.0.as_ptr()).activation = Activation::Replaced }
    }

    /// The method of an interpreted frame.
    #[inline(always)]
    pub fn body(self, _owner: &Runtime) -> &Body {
        // SAFETY: such a frame was pushed with a body, which lives as long as its runtime.
        unsafe { &*self.header().body }
    }

    /// The instruction that an interpreted frame is running.
    #[inline(always)]
    pub fn cursor(self) -> Cursor {
        self.header().cursor.expect("an interpreted frame has an instruction")
    }

    #[inline(always)]
    pub fn set_cursor(self, cursor: Cursor) {
        // SAFETY: as in `header`.
        unsafe { (*self.0.as_ptr()).cursor = Some(cursor) }
    }
}

pub(crate) struct Stack {
    top: Frame,
    /// Calls may fill the stack up to this address.
    limit: usize,
    memory: MmapMut,
    code: Arc<CodeMap>,
    /// References that no instruction will read stay alive, to be shown in stack traces.
    is_debuggable: bool,
}

// SAFETY: the pointers lead into `memory` and to shared, immutable metadata.
unsafe impl Send for Stack {}

impl Stack {
    /// `wanted_bytes` is the size of stack that the program asked for, or 0.
    pub fn new(vm: &Runtime, wanted_bytes: usize) -> std::io::Result<Self> {
        // A frame here is about twice the size of one on HotSpot, which programs reckon with.
        let depth = DEPTH_BYTES.max(2 * wanted_bytes);
        let mut memory = MmapMut::map_anon(depth + RESERVE_BYTES + MARK_BYTES)?;
        let start = NonNull::from(&mut memory[..]).cast::<Header>();
        // SAFETY: the mapping is aligned to a page, and larger than a header.
        unsafe {
            let (below, end) = (Frame(start), start.add(1));
            start.write(Header { below, end, activation: Activation::Bottom, body: std::ptr::null(), cursor: None });
        }
        let (code, is_debuggable) = (Arc::clone(&vm.jit.code), vm.options.debuggable);
        Ok(Self { top: Frame(start), limit: start.addr().get() + depth, memory, code, is_debuggable })
    }

    #[inline(always)]
    pub fn top(&self) -> Frame {
        self.top
    }

    /// From the top down.
    pub fn frames(&self) -> impl Iterator<Item = Frame> + use<> {
        let frames = std::iter::successors(Some(self.top), |frame| Some(frame.header().below));
        frames.take_while(|frame| !matches!(frame.activation(), Activation::Bottom))
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.top.header().end.addr().get() > self.limit
    }

    /// Lets calls fill the reserve, or no longer. Returns whether they could.
    pub fn use_reserve(&mut self, is_open: bool) -> bool {
        let closed = self.memory.as_ptr_range().end.addr() - MARK_BYTES - RESERVE_BYTES;
        std::mem::replace(&mut self.limit, closed + if is_open { RESERVE_BYTES } else { 0 }) != closed
    }

    /// Pushes a frame at the method's first instruction, with zero in every register; `None` if the stack is full.
    #[inline(always)]
    pub fn push_interpreted(&mut self, body: &Body) -> Option<Frame> {
        let frame = self.push(Activation::Interpreted, Some(body), self.limit)?;
        let (slots, count) = (frame.slot_at(0), usize::from(body.registers));
        // SAFETY: `push` has found room for the registers. What follows them is free, and the room for marks
        // lies beyond it.
        unsafe {
            if count <= SMALL_FRAME {
                slots.cast::<[u64; SMALL_FRAME]>().write([0; SMALL_FRAME]);
            } else {
                slots.write_bytes(0, count);
            }
        }
        Some(frame)
    }

    /// Pushes a frame that has no registers.
    #[inline(always)]
    pub fn push_mark(&mut self, activation: Activation) -> Frame {
        let end = self.memory.as_ptr_range().end.addr();
        self.push(activation, None, end).expect("the depth is checked long before the room for marks runs out")
    }

    #[inline(always)]
    fn push(&mut self, activation: Activation, body: Option<&Body>, limit: usize) -> Option<Frame> {
        let start = self.top.header().end;
        let size = size_of::<Header>() + body.map_or(0, |body| usize::from(body.registers) * size_of::<u64>());
        if start.addr().get() + size > limit {
            return None;
        }
        let (cursor, body) = (body.map(|body| body.cursor(0)), body.map_or(std::ptr::null(), std::ptr::from_ref));
        // SAFETY: the frame ends within the limit, which lies within the mapping.
        unsafe { start.write(Header { below: self.top, end: start.byte_add(size), activation, body, cursor }) };
        self.top = Frame(start);
        Some(self.top)
    }

    /// Pops the top frame, and returns the one below.
    #[inline(always)]
    pub fn pop(&mut self, top: Frame) -> Frame {
        self.top = top.header().below;
        self.top
    }

    fn visit_registers(&self, frame: Frame, visitor: &mut Visitor<'_>) {
        // SAFETY: as in `Frame::body`; a stack has frames only while its runtime lives.
        let body = unsafe { &*frame.header().body };
        let pc = body.pc(frame.cursor());
        for register in (0..body.registers).filter(|&register| frame.holds_reference(register)) {
            let mut object = Ref::NULL;
            if self.is_debuggable || body.is_live(pc, register.into()) {
                object = frame.get(register);
                visitor(&mut object.0);
            }
            frame.set(register, object);
        }
    }
}

impl Roots for Stack {
    fn frame_bytes(&self) -> usize {
        self.top.0.addr().get() - self.memory.as_ptr().addr()
    }

    fn as_any(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }

    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        for frame in self.frames() {
            match frame.activation() {
                Activation::Interpreted => self.visit_registers(frame, visitor),
                Activation::Compiled(exit_frame) => self.code.visit_frames(exit_frame, visitor),
                Activation::Bottom | Activation::Replaced | Activation::Native(_) => {}
            }
        }
    }
}
