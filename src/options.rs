//! The switches of a compilation.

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
}
