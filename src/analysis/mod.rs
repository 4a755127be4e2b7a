//! Facts that are computed from the IR or from bytecode. An analysis edits nothing, and each exists only here.

pub mod alias;
pub mod bytecode_blocks;
pub mod cell_map;
mod cfg;
mod check;
pub mod counted_loop;
mod frontiers;
pub mod live_registers;
mod liveness;
mod loops;
mod ranges;
pub mod shapes;
pub mod speculation;
pub mod trie;
pub mod writes;

pub use cfg::Cfg;
pub use check::{check, fingerprint};
pub use frontiers::Frontiers;
pub use liveness::Liveness;
pub use loops::{Loop, Loops};
pub use ranges::Range;
