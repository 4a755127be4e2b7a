//! The registers that each instruction reads and writes.

use std::ops::Range;

use super::{Insn, Operand, Reg, Type, Width};

/// What an instruction produces.
enum Output<'a> {
    Nothing,
    Register(Reg, Width),
    /// A value of this type, which a `move-result` can take next.
    Result(&'a Type),
}

impl Insn {
    /// The register that gets the result; for a wide one, the lower of two.
    pub fn destination(&self) -> Option<Reg> {
        if let Output::Register(register, _) = self.output() { Some(register) } else { None }
    }

    /// The registers that are overwritten when the instruction completes.
    pub fn written_registers(&self) -> Range<usize> {
        let Output::Register(first, width) = self.output() else { return 0..0 };
        first.into()..usize::from(first) + 1 + usize::from(width == Width::Wide)
    }

    /// The type of what this instruction leaves for a `move-result`, if it is a call or `filled-new-array`.
    pub(crate) fn result_type(&self) -> Option<&Type> {
        if let Output::Result(ty) = self.output() { Some(ty) } else { None }
    }

    #[inline]
    fn output(&self) -> Output<'_> {
        match *self {
            Self::Move { width, dst, .. } | Self::MoveResult { width, dst } => Output::Register(dst, width),
            Self::ArrayGet { storage, dst, .. } | Self::FieldGet { storage, dst, .. } => {
                Output::Register(dst, storage.width())
            }
            Self::Unary { op, dst, .. } => Output::Register(dst, op.types().1.width()),
            Self::Binary { ty, dst, .. } => Output::Register(dst, ty.width()),
            Self::ConstWide { dst, .. } => Output::Register(dst, Width::Wide),
            Self::Const { dst, .. }
            | Self::InstanceOf { dst, .. }
            | Self::ArrayLength { dst, .. }
            | Self::Compare { dst, .. } => Output::Register(dst, Width::Single),
            Self::MoveException { dst }
            | Self::ConstString { dst, .. }
            | Self::ConstClass { dst, .. }
            | Self::ConstMethodHandle { dst, .. }
            | Self::ConstMethodType { dst, .. }
            | Self::NewInstance { dst, .. }
            | Self::NewArray { dst, .. } => Output::Register(dst, Width::Reference),
            Self::Invoke { ref method, .. } => Output::Result(&method.proto.result),
            Self::InvokePolymorphic { ref proto, .. } => Output::Result(&proto.result),
            Self::InvokeCustom { ref site, .. } => Output::Result(&site.proto.result),
            Self::FilledNewArray { ref class, .. } => Output::Result(class),
            Self::Nop
            | Self::ReturnVoid
            | Self::Return { .. }
            | Self::MonitorEnter { .. }
            | Self::MonitorExit { .. }
            | Self::CheckCast { .. }
            | Self::FillArrayData { .. }
            | Self::Throw { .. }
            | Self::Goto { .. }
            | Self::Switch { .. }
            | Self::If { .. }
            | Self::ArrayPut { .. }
            | Self::FieldPut { .. } => Output::Nothing,
        }
    }

    /// Visits each register that is read. A wide value counts as its lower register, but a call lists both.
    pub fn for_each_source(&self, mut visit: impl FnMut(Reg)) {
        match *self {
            Self::Move { src: reg, .. }
            | Self::Return { src: reg, .. }
            | Self::MonitorEnter { object: reg }
            | Self::MonitorExit { object: reg }
            | Self::CheckCast { object: reg, .. }
            | Self::InstanceOf { object: reg, .. }
            | Self::ArrayLength { array: reg, .. }
            | Self::NewArray { length: reg, .. }
            | Self::FillArrayData { array: reg, .. }
            | Self::Throw { exception: reg }
            | Self::Switch { key: reg, .. }
            | Self::Unary { src: reg, .. }
            | Self::Binary { left: reg, right: Operand::Literal(_), .. } => visit(reg),
            Self::Compare { left, right, .. }
            | Self::Binary { left, right: Operand::Reg(right), .. }
            | Self::ArrayGet { array: left, index: right, .. } => [left, right].into_iter().for_each(visit),
            Self::If { left: reg, right: other, .. } | Self::FieldPut { src: reg, object: other, .. } => {
                other.into_iter().chain([reg]).for_each(visit);
            }
            Self::FieldGet { object, .. } => object.into_iter().for_each(visit),
            Self::ArrayPut { src, array, index, .. } => [src, array, index].into_iter().for_each(visit),
            Self::FilledNewArray { ref args, .. }
            | Self::Invoke { ref args, .. }
            | Self::InvokePolymorphic { ref args, .. }
            | Self::InvokeCustom { ref args, .. } => args.iter().copied().for_each(visit),
            Self::Nop
            | Self::MoveResult { .. }
            | Self::MoveException { .. }
            | Self::ReturnVoid
            | Self::Const { .. }
            | Self::ConstWide { .. }
            | Self::ConstString { .. }
            | Self::ConstClass { .. }
            | Self::ConstMethodHandle { .. }
            | Self::ConstMethodType { .. }
            | Self::NewInstance { .. }
            | Self::Goto { .. } => {}
        }
    }
}
