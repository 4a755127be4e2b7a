//! The native methods of the core library.

mod arrays;
mod float_text;
mod math;
mod null_messages;
mod object;
mod raw;
mod reflect;
mod resources;
mod seam;
mod system;
mod threads;
mod zip;

pub(crate) use math::pure_math;
pub(crate) use zip::ZipStreams;

use crate::vm::Native;

/// All natives, in one table for each subject.
pub(crate) const TABLES: &[&[Native]] = &[
    arrays::NATIVES,
    float_text::NATIVES,
    math::NATIVES,
    null_messages::NATIVES,
    object::NATIVES,
    raw::NATIVES,
    reflect::annotations::NATIVES,
    reflect::classes::NATIVES,
    reflect::members::NATIVES,
    resources::NATIVES,
    seam::NATIVES,
    system::NATIVES,
    threads::NATIVES,
    zip::NATIVES,
];
