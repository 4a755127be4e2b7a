//! Differential fuzzing of dexlift's compiler against its interpreter. `docs/fuzzing.md` is the manual.

mod campaign;
mod dice;
mod execute;
mod faults;
mod generator;
mod java;
mod mutate;
mod reduce;
mod schedule;
mod target;
mod verdict;
mod worker;

pub use campaign::{Campaign, Summary};
pub use dice::Dice;
pub use faults::{FAULT_VARIABLE, Fault};
pub use generator::generate;
pub use java::judging_jdk;
pub use reduce::reduce;
pub use schedule::Schedule;
pub use target::Target;
pub use verdict::{Outcome, Totals, Verdict};
pub use worker::{Worker, serve};
