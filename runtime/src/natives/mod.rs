//! The native methods of the core library.

mod arrays;
mod float_text;
mod math;
mod object;
mod system;

pub(crate) use math::pure_math;

use crate::vm::Native;

/// All natives, in one table for each subject.
pub(crate) const TABLES: &[&[Native]] =
    &[arrays::NATIVES, float_text::NATIVES, math::NATIVES, object::NATIVES, system::NATIVES];
