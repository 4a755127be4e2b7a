//! Switches, as compares, binary searches and jump tables.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, JumpTableData, Value};

use super::emitter::Emitter;

/// Up to this many keys are compared one by one.
const MOST_COMPARES: usize = 5;
/// A table may have this many entries for each key.
const SPARSEST_TABLE: i64 = 6;
/// A case that has this share of the remaining probability is tested first, by itself.
const DOMINANT_SHARE: f32 = 0.3;

/// `cases` pair keys with indexes into `targets` and `chances`; index 0 is the default.
pub fn lower(out: &mut Emitter, key: Value, cases: &[(i32, u32)], targets: &[Block], chances: &[f32]) {
    let mut key_counts = vec![0_u32; targets.len()];
    cases.iter().for_each(|&(_, index)| key_counts[index as usize] += 1);
    let chance = |&(_, index): &(i32, u32)| chances[index as usize] / key_counts[index as usize] as f32;
    let mut rest: Vec<_> = cases.iter().copied().filter(|&(_, index)| index != 0).collect();
    let mut left = 1.0;
    for _ in 0..MOST_COMPARES {
        let hottest = (0..rest.len()).max_by(|&a, &b| chance(&rest[a]).total_cmp(&chance(&rest[b])));
        let Some(hottest) = hottest.filter(|&index| chance(&rest[index]) >= DOMINANT_SHARE * left) else { break };
        left -= chance(&rest[hottest]);
        compare(out, key, rest.remove(hottest), targets);
    }
    search(out, key, &rest, targets);
}

fn compare(out: &mut Emitter, key: Value, (case, index): (i32, u32), targets: &[Block]) {
    let matches = out.equals(key, case as u32);
    out.leave_if(matches, targets[index as usize]);
}

fn search(out: &mut Emitter, key: Value, cases: &[(i32, u32)], targets: &[Block]) {
    if cases.len() <= MOST_COMPARES {
        cases.iter().for_each(|&case| compare(out, key, case, targets));
        return out.jump(targets[0], &[]);
    }
    let (first, last) = (i64::from(cases[0].0), i64::from(cases[cases.len() - 1].0));
    if last - first < SPARSEST_TABLE * cases.len() as i64 {
        let dfg = &mut out.cursor.func.dfg;
        let mut indexes = vec![0; (last - first + 1) as usize];
        cases.iter().for_each(|&(case, index)| indexes[(i64::from(case) - first) as usize] = index as usize);
        let entries: Vec<_> = indexes.into_iter().map(|index| dfg.block_call(targets[index], &[])).collect();
        let table = JumpTableData::new(dfg.block_call(targets[0], &[]), &entries);
        let (table, start) = (out.cursor.func.create_jump_table(table), out.int(cases[0].0 as u32));
        let index = out.ins().isub(key, start);
        out.ins().br_table(index, table);
        return;
    }
    let ((low, high), upper) = (cases.split_at(cases.len() / 2), out.block());
    let pivot = out.int(high[0].0 as u32);
    let is_high = out.ins().icmp(IntCC::SignedGreaterThanOrEqual, key, pivot);
    out.leave_if(is_high, upper);
    search(out, key, low, targets);
    out.switch_to(upper);
    search(out, key, high, targets);
}
