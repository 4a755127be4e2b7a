//! The switches of a compilation.

use super::named_enum;
use crate::bytecode::Pc;

/// Where compiled code starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// At the method's start, with its arguments.
    Call,
    /// At the target of a branch, with the registers of a frame that the interpreter has been running.
    Loop(Pc),
}

named_enum! {
    /// An optimization that can be switched off. It may run in several steps.
    #[non_exhaustive]
    pub enum Pass {
        /// Replaces loads whose value is known on every path.
        LoadElimination = "load-elimination",
        /// Constant folding, value numbering, and removal of tests whose outcome is known.
        Simplify = "simplify",
        /// Inlining and devirtualization.
        Inline = "inline",
        /// Loop unrolling.
        Unroll = "unroll",
        /// Jump threading by tail duplication.
        SplitBranches = "split-branches",
        /// Partial escape analysis.
        Escape = "escape",
        /// Merges phis that always hold the same value.
        TwinPhis = "twin-phis",
        /// Removes locks that are held already, and merges neighbouring ones.
        Locks = "locks",
        /// Loop-invariant code motion.
        Hoist = "hoist",
        /// Load and store elimination, through merges and loops.
        Lse = "lse",
        /// Copies a loop for each outcome of a test that does not change in it.
        Unswitch = "unswitch",
        /// Loop predication: bounds are checked once, ahead of a counted loop.
        Predicate = "predicate",
        /// Loop vectorization.
        Vectorize = "vectorize",
        /// Turns small branches into conditional moves.
        Select = "select",
        /// Sinks arithmetic to the paths that need it.
        Schedule = "schedule",
    }
}

/// The names that [`Options::disabled_passes`] takes, in the order in which the passes first run.
pub fn pass_names() -> Vec<&'static str> {
    Pass::ALL.iter().map(|pass| pass.name()).collect()
}

/// What may be inlined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inlining {
    /// Whatever the inliner finds worthwhile.
    #[default]
    All,
    /// Constructors only.
    Constructors,
    /// Nothing.
    None,
}

/// What a failed null, bounds, division or cast check does, until its site has failed before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Checks {
    /// Leave for the interpreter, which throws.
    #[default]
    Deopt,
    /// Throw in compiled code.
    Throw,
}

/// How to compile.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Names of passes that do not run.
    pub disabled_passes: Vec<String>,
    /// What may be inlined.
    pub inlining: Inlining,
    /// Methods whose full name, such as `La/B;->f(I)I`, contains one of these are never inlined.
    pub never_inline: Vec<String>,
    /// What a failed check does.
    pub checks: Checks,
    /// Keep every register recoverable at every exit and call, live or not.
    pub debuggable: bool,
    /// Make each exit count down [`ThreadContext::stress_countdown`](crate::abi::ThreadContext), and leave at zero.
    pub stress_deopt: bool,
    /// Run the IR checker after every pass, and Cranelift's verifier.
    pub self_check: bool,
    /// Try to prove each compilation right, and give up on one that is refuted. See
    /// [`MethodReport::verdict`](crate::report::MethodReport::verdict).
    pub validate: bool,
}

impl Options {
    /// Adds a pass to [`Options::disabled_passes`].
    pub fn disable(&mut self, pass: Pass) {
        self.disabled_passes.push(pass.name().into());
    }

    /// Whether [`Options::disabled_passes`] names a pass.
    pub fn is_disabled(&self, pass: Pass) -> bool {
        self.disabled_passes.iter().any(|name| name == pass.name())
    }
}
