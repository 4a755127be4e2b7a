//! The registers that each instruction reads and writes.

use std::ops::Range;

use super::{Insn, Operand, Reg, Width};

impl Insn {
    /// The register that gets the result; for a wide one, the lower of two.
    pub fn destination(&self) -> Option<Reg> {
        self.result().map(|(register, _)| register)
    }

    /// The registers that are overwritten when the instruction completes.
    pub fn written_registers(&self) -> Range<usize> {
        self.result().map_or(0..0, |(first, is_wide)| first.into()..usize::from(first) + 1 + usize::from(is_wide))
    }

    /// The destination, and whether it is wide.
    fn result(&self) -> Option<(Reg, bool)> {
        let (register, width) = match *self {
            Self::Move { width, dst, .. } | Self::MoveResult { width, dst } => (dst, width),
            Self::ConstWide { dst, .. } => (dst, Width::Wide),
            Self::ArrayGet { storage, dst, .. } | Self::FieldGet { storage, dst, .. } => (dst, storage.width()),
            Self::Unary { op, dst, .. } => (dst, op.types().1.width()),
            Self::Binary { ty, dst, .. } => (dst, ty.width()),
            Self::MoveException { dst }
            | Self::Const { dst, .. }
            | Self::ConstString { dst, .. }
            | Self::ConstClass { dst, .. }
            | Self::ConstMethodHandle { dst, .. }
            | Self::ConstMethodType { dst, .. }
            | Self::InstanceOf { dst, .. }
            | Self::ArrayLength { dst, .. }
            | Self::NewInstance { dst, .. }
            | Self::NewArray { dst, .. }
            | Self::Compare { dst, .. } => return Some((dst, false)),
            _ => return None,
        };
        Some((register, width == Width::Wide))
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
            _ => {}
        }
    }
}
