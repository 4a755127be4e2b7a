//! Proves escape analysis right, by running each block of both graphs on symbols.
//!
//! An allocation that only one graph makes starts a *private* object, and that graph works on it in silence. Anything
//! else is an *event*, which both graphs must have, with the same operands. Where an event takes a private object in the
//! old graph, it must take one with the same contents in the new graph, and from then on the two are one object in the
//! heap. A frame state may describe the object instead.
//!
//! The witness says what the variables are as each block starts. That is assumed there, and checked on each edge. Where
//! something depends on a flag or an index, the block is run once for each of its values.

mod matching;
mod run;
mod symbols;

use self::run::Run;
use super::{Checked, Rewrite, unknown};

/// How many times one block may be run.
const MOST_RUNS: usize = 4096;

pub fn prove(rewrite: &Rewrite) -> Checked {
    for &block in rewrite.flow.order.iter().filter(|&&block| !rewrite.is_added_block(block)) {
        // Each choice of a run, with how many values it has. They are counted through like the digits of a number.
        let mut choices: Vec<(u32, u32)> = Vec::new();
        for runs in 1.. {
            if runs > MOST_RUNS {
                return unknown(rewrite.before[block].end.pos, "a block depends on too many flags and indexes");
            }
            Run::block(rewrite, block, &mut choices)?;
            while choices.pop_if(|(chosen, count)| *chosen + 1 == *count).is_some() {}
            let Some((chosen, _)) = choices.last_mut() else { break };
            *chosen += 1;
        }
    }
    Ok(())
}
