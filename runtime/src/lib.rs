//! Runs DEX bytecode without a device.

mod classes;
mod heap;
mod interpreter;
mod jit;
mod library;
mod natives;
mod threads;
mod vm;
