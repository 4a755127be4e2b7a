//! The form in which the interpreter runs instructions.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering};

use dexlift_compiler::bytecode::{Reg, SwitchTable};

use super::profile::{ClassProfile, Counter};

/// What an operation does. `a` is the destination or the value stored, and `b` and `c` are the operands, unless
/// a comment says otherwise. `Lit` forms hold a literal in `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[rustfmt::skip]
pub(crate) enum Opcode {
    /// Not resolved yet.
    Link,
    Nop, Move, MoveWide, MoveResult, MoveResultWide, MoveResultRef,
    ReturnVoid, Return, ReturnWide,
    /// The bits are in `x`, and the high half of a wide constant in `y`.
    Const, ConstWide,
    /// `x` is the address of a root.
    ConstObject,
    MonitorEnter, MonitorExit, Throw,
    /// `x` is the class, or 0 until an object needs it.
    CheckCast, InstanceOf,
    /// `x` is the class. For `NewArray`, `y` and `z` are a [profile of lengths](Op::record_length).
    NewInstance, NewArray, FilledNewArray,
    FillArrayData, ArrayLength,
    /// `x` is the pc of the target. `y` counts how often a test failed, and `z` how often it held.
    Goto, IfEq, IfNe, IfLt, IfGe, IfGt, IfLe, IfEqz, IfNez, IfLtz, IfGez, IfGtz, IfLez,
    Switch,
    CmpLong, CmplFloat, CmpgFloat, CmplDouble, CmpgDouble,
    AgetBoolean, AgetByte, AgetChar, AgetShort, Aget32, Aget64, AgetRef,
    Aput8, Aput16, Aput32, Aput64, AputRef,
    /// `x` is the offset.
    IgetBoolean, IgetByte, IgetChar, IgetShort, Iget32, Iget64, IgetRef, Iput8, Iput16, Iput32, Iput64, IputRef,
    /// `x` is the address, and `y` the class that declares the field.
    Sget32, Sget64, SgetRef, Sput32, Sput64, SputRef,
    /// Any other field, with `x` and `y` as above, `y` being 0 for an instance field. `z` is 1 if it is volatile.
    GetField, PutField,
    /// `x` is the method, and `z` counts calls. `y` is the method's class for a static call, else its slot.
    InvokeStatic, InvokeDirect, InvokeVirtual, InvokeInterface,
    /// As `InvokeDirect`, with a profile of lengths.
    CloneArray,
    NegInt, NotInt, NegLong, NotLong, NegFloat, NegDouble,
    IntToLong, IntToFloat, IntToDouble, LongToInt, LongToFloat, LongToDouble,
    FloatToInt, FloatToLong, FloatToDouble, DoubleToInt, DoubleToLong, DoubleToFloat,
    IntToByte, IntToChar, IntToShort,
    AddInt, SubInt, MulInt, DivInt, RemInt, AndInt, OrInt, XorInt, ShlInt, ShrInt, UshrInt,
    AddLit, SubLit, RsubLit, MulLit, DivLit, RemLit, AndLit, OrLit, XorLit, ShlLit, ShrLit, UshrLit,
    AddLong, SubLong, MulLong, DivLong, RemLong, AndLong, OrLong, XorLong, ShlLong, ShrLong, UshrLong,
    AddFloat, SubFloat, MulFloat, DivFloat, RemFloat,
    AddDouble, SubDouble, MulDouble, DivDouble, RemDouble,
}

/// One instruction, shared by all threads. Resolution writes the operands first and the opcode last.
pub(crate) struct Op {
    opcode: AtomicU8,
    /// The bits of [`Failures`](dexlift_compiler::host::Failures).
    pub failures: AtomicU8,
    pub a: Reg,
    pub b: Reg,
    pub c: Reg,
    x: AtomicU32,
    pub y: Counter,
    pub z: Counter,
    pub site: Option<Box<Site>>,
}

/// What does not fit in an operation.
#[derive(Default)]
pub(crate) struct Site {
    /// The registers that a call passes.
    pub args: Arc<[Reg]>,
    pub classes: ClassProfile,
    /// The cases of a switch. The first count is for no case.
    pub switch: Option<(Arc<SwitchTable>, Box<[Counter]>)>,
}

impl Op {
    pub(super) fn new(opcode: Opcode, [a, b, c]: [Reg; 3]) -> Self {
        let (failures, x, y, z) = Default::default();
        Self { opcode: AtomicU8::new(opcode as u8), failures, a, b, c, x, y, z, site: None }
    }

    pub(super) fn with_operands(self, x: u32, y: u32) -> Self {
        self.resolve(self.opcode(), x, y);
        self
    }

    pub(super) fn with_site(self, site: Site) -> Self {
        Self { site: Some(Box::new(site)), ..self }
    }

    pub fn resolve(&self, opcode: Opcode, x: u32, y: u32) {
        self.x.store(x, Ordering::Release);
        self.y.set(y);
        self.opcode.store(opcode as u8, Ordering::Release);
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "a checked conversion would cost every instruction a second jump")]
    pub fn opcode(&self) -> Opcode {
        // SAFETY: only opcodes are stored.
        unsafe { std::mem::transmute::<u8, Opcode>(self.opcode.load(Ordering::Acquire)) }
    }

    #[inline(always)]
    pub fn x(&self) -> u32 {
        self.x.load(Ordering::Acquire)
    }

    #[inline(always)]
    pub fn site(&self) -> &Site {
        self.site.as_deref().expect("the operation was decoded with a site")
    }
}
