//! Machine instructions of both targets, as far as a listing must understand them.

use target_lexicon::Architecture;

/// Where an instruction's text names the place that it refers to.
pub const TARGET: &str = "{target}";

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Next,
    #[cfg_attr(not(feature = "disassembly"), expect(dead_code))]
    Branch,
    /// Through a table that follows it.
    TableJump,
    Call,
    Trap,
}

pub struct Decoded {
    pub size: u32,
    pub text: String,
    pub flow: Flow,
    /// The offset in the code of what it branches to or reads.
    pub target: Option<u32>,
    /// For one of the moves that build a number 16 bits at a time: the whole number, and which part this is.
    pub part_of: Option<(u64, u32)>,
}

/// Decodes the instruction at an offset in some code.
pub type Decoder = fn(&[u8], u32) -> Decoded;

#[cfg(feature = "disassembly")]
pub fn decoder(architecture: Architecture) -> Option<Decoder> {
    use super::disassemblers::{aarch64, x86_64};
    Some(if architecture == Architecture::X86_64 { x86_64 } else { aarch64 })
}

#[cfg(not(feature = "disassembly"))]
pub fn decoder(_: Architecture) -> Option<Decoder> {
    None
}
