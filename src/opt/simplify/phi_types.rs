//! The types of reference phis.

use crate::analysis::Cfg;
use crate::ir::{Block, Graph, Kind, Ty, Value};

/// If the types have not settled after so many rounds, the phis keep those that they have.
const MOST_ROUNDS: usize = 12;

/// Gives each phi of a block the join of its inputs' types.
pub fn sharpen(graph: &mut Graph, cfg: &Cfg, block: Block) {
    for index in 0..graph[block].params.len() {
        let inputs = cfg.inputs(graph, block, index).map(|input| graph[input].ty);
        if let Some(joined) = inputs.reduce(|a, b| a.join(b, graph.host)) {
            graph.sharpen(graph[block].params[index], joined);
        }
    }
}

/// Types the phis of loops optimistically: each starts with no type, and is widened until it covers all its inputs.
pub fn infer(graph: &mut Graph, cfg: &Cfg) {
    if !cfg.has_cycles() {
        return;
    }
    let places = cfg.order[1..]
        .iter()
        .flat_map(|&block| graph[block].params.iter().enumerate().map(move |(index, &phi)| (phi, block, index)));
    let phis: Vec<_> = places.filter(|&(phi, ..)| graph.kind(phi) == Kind::Ref).collect();
    // `Some(None)` is a phi that has received nothing yet.
    let mut guesses = graph.value_table(None::<Option<Ty>>);
    phis.iter().for_each(|&(phi, ..)| guesses[phi] = Some(None));
    for _ in 0..MOST_ROUNDS {
        let mut changed = false;
        for &(phi, block, index) in &phis {
            let type_of = |input: Value| match guesses[graph.root(input)] {
                Some(guess) => guess.map(|guess| graph[input].ty.meet(guess, graph.host)),
                None => Some(graph[input].ty),
            };
            let inputs = cfg.inputs(graph, block, index).filter_map(type_of);
            let joined = guesses[phi].flatten().into_iter().chain(inputs).reduce(|a, b| a.join(b, graph.host));
            changed |= guesses[phi].replace(joined) != Some(joined);
        }
        if !changed {
            let settled = phis.iter().filter_map(|&(phi, ..)| Some((phi, guesses[phi]??)));
            return settled.for_each(|(phi, ty)| graph.sharpen(phi, ty));
        }
    }
}
