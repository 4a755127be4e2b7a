//! Differential fuzzing of the compiler against the interpreter.
