//! Runs DEX bytecode without a device.

pub mod heap;
pub mod library;
pub mod threads;
