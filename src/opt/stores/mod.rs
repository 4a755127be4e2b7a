//! Removes and delays stores.
//!
//! A deoptimization can read every cell, but need not block these passes: a store that has not happened
//! yet is listed in the frame state, and the exit performs it. Calls, throws and releases do block them.

mod dead;
mod sink;
mod unread;

pub use dead::run as remove_dead;
pub use sink::run as sink;
