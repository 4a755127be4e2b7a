//! What several passes use to edit the graph. None of it is a pass.

pub mod cleanup;
mod dead_code;
pub mod duplicate;
pub mod sum;
pub mod variable;
