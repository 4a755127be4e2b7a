//! What the interpreter has seen, which the compiler speculates on.

use super::ClassId;
use crate::bytecode::Pc;

bitflags::bitflags! {
    /// What has gone wrong at an instruction. The compiler does not speculate against any of it again.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Failures: u8 {
        /// It threw, or a call from it did.
        const THREW = 1;
        /// Compiled code left because of a branch or a switch case that it did not expect.
        const BRANCH = 2;
        /// Compiled code left because of a receiver, a class or a length that it did not expect.
        const TYPE = 4;
        /// Its check failed after it was moved ahead of a loop.
        const HOISTED = 8;
        /// A null, bounds, division, cast or store check failed in compiled code.
        const CHECK = 16;
    }
}

/// What the interpreter saw at one instruction.
#[derive(Clone, Debug, Default)]
pub struct SiteProfile {
    /// For an `if`: how often it fell through, then how often it jumped. For a switch: how often it fell
    /// through, then each case. For a call or `new-array`: how often it ran. A count that is not zero never
    /// becomes zero.
    pub counts: Vec<u32>,
    /// The first few classes seen, with counts: of the receiver of a virtual or interface call, the
    /// non-null operand of `check-cast` or `instance-of`, or the array of `aput-object`.
    pub classes: Vec<(ClassId, u32)>,
    /// How often a class was seen that is not in `classes`.
    pub other_classes: u32,
    /// For `new-array`, and a call of an array's `clone`: the length of the new arrays, if they all had the same.
    pub length: Option<i32>,
    /// What has gone wrong here.
    pub failures: Failures,
}

/// What the interpreter saw in a method.
#[derive(Clone, Debug, Default)]
pub struct MethodProfile {
    /// How often the method was entered while it was profiled.
    pub invocations: u32,
    /// Indexed by pc. It may be shorter than the code; an absent site has seen nothing.
    pub sites: Vec<SiteProfile>,
}

impl MethodProfile {
    /// What was seen at `pc`.
    pub fn site(&self, pc: Pc) -> Option<&SiteProfile> {
        self.sites.get(pc as usize)
    }
}
