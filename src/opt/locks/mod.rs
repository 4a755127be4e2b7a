//! Takes locks less often: `nested` removes those that are held already, and `merge` joins neighbouring sections.
//!
//! The interpreter counts every hold. So each frame state in a changed region lists the holds that its exit must add or
//! give up. A callee is taken to release no hold of its caller's, which ART and HotSpot both enforce.

mod balance;
mod merge;
mod nested;

pub use merge::run as merge_neighbours;
pub use nested::run as remove_nested;
