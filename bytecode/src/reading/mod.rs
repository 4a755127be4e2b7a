//! What the readers of DEX, smali and class files share.

pub mod code_units;
pub mod declarations;
pub mod fault;
pub mod mutf8;
pub mod nesting;
