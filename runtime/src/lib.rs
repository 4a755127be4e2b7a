//! Runs DEX bytecode without a device.
