//! Runs DEX bytecode without a device.

pub mod library;
