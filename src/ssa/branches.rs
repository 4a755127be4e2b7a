//! Branches and switches. The profile gives their weights, and a direction that was never taken deoptimizes.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::builder::Builder;
use crate::bytecode::{Pc, SwitchTable};
use crate::contract::Reason;
use crate::contract::host::Failures;
use crate::ir::{Block, Op, Transfer, Value};

/// An instruction must have run this often before what it never did is replaced with a deoptimization.
pub const FEWEST_TRUSTED_RUNS: u32 = 24;

impl<'a> Builder<'a, '_> {
    /// The profile's count for each successor of the current branch or switch, and whether successors with a count of 0
    /// may be replaced with deoptimizations.
    fn counts(&self, ways: usize) -> Option<(&'a [u32], bool)> {
        let counts = &self.body.profile.site(self.pc)?.counts[..];
        let total = counts.iter().fold(0_u32, |total, &count| total.saturating_add(count));
        let is_trusted = total >= FEWEST_TRUSTED_RUNS && !self.failures().contains(Failures::BRANCH);
        (counts.len() == ways && total > 0).then_some((counts, is_trusted))
    }

    fn edge_to(&mut self, target: Pc) -> Block {
        let edge = self.graph.add_block();
        self.build_side_path(edge, |builder| builder.jump(target));
        edge
    }

    /// Jumps to `target` if `test` gives `jumps_if`.
    pub fn branch(&mut self, test: Value, jumps_if: bool, target: Pc) {
        let next = self.pc + 1;
        let profile = self.counts(2);
        if let Some((&[fell, jumped], true)) = profile
            && (fell == 0 || jumped == 0)
        {
            self.emit(Op::Guard { expect: jumps_if == (fell == 0), reason: Reason::UntakenBranch }, &[test]);
            return self.jump(if fell == 0 { target } else { next });
        }
        if target == next {
            return self.jump(next);
        }
        let mut targets = [self.edge_to(next), self.edge_to(target)];
        let mut weights =
            profile.map_or(smallvec![], |(counts, _)| counts.iter().map(|&count| weight(count)).collect());
        if jumps_if {
            targets.reverse();
            <[f32]>::reverse(&mut weights);
        }
        self.end(Transfer::Branch { is_source: true }, &[test], &targets);
        self.graph[self.block].end.weights = weights;
    }

    pub fn switch(&mut self, key: Value, table: &SwitchTable) {
        let profile = self.counts(table.cases.len() + 1);
        let mut destinations = vec![(self.pc + 1, profile.map_or(0, |(counts, _)| counts[0]))];
        let mut indexes = FxHashMap::from_iter([(self.pc + 1, 0)]);
        let mut cases = Vec::new();
        for (&(case, target), way) in table.cases.iter().zip(1..) {
            let index = *indexes.entry(target).or_insert_with(|| {
                destinations.push((target, 0));
                destinations.len() - 1
            });
            destinations[index].1 = destinations[index].1.saturating_add(profile.map_or(0, |(counts, _)| counts[way]));
            cases.push((case, index as u32));
        }
        let mut targets = Vec::new();
        for &(target, count) in &destinations {
            let edge = self.graph.add_block();
            let is_left_out = count == 0 && matches!(profile, Some((_, true)));
            self.build_side_path(edge, |builder| {
                if is_left_out { builder.deoptimize(Reason::UntakenBranch) } else { builder.jump(target) }
            });
            targets.push(edge);
        }
        self.end(Transfer::Switch(cases.into()), &[key], &targets);
        if profile.is_some() {
            self.graph[self.block].end.weights = destinations.iter().map(|&(_, count)| weight(count)).collect();
        }
    }
}

/// A profile count as an edge's weight. No edge gets 0, which would make all frequencies behind it 0.
fn weight(count: u32) -> f32 {
    (count as f32).max(0.25)
}
