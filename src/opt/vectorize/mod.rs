//! Loop vectorization: puts a vector loop ahead of a scalar one, which then does only the iterations that are left.
//!
//! ```text
//!                                        done = vectors(count: n - start) { c[i..] = a[i..] + b[i..] }
//! for (i = start; i < n; i++)      =>    for (i = start + done; i < n; i++)
//!     c[i] = a[i] + b[i]                     c[i] = a[i] + b[i]
//! ```
//!
//! The vector loop does only whole iterations that the scalar loop would have finished, and leaves memory and the
//! loop's phis as those would have. It never throws or deoptimizes. Whatever else may happen in the loop is left to the
//! scalar one, which is unchanged:
//!
//! | The scalar loop | The vector loop |
//! | --- | --- |
//! | Leaves, or fails a check, when a counter reaches a bound | Is given a count that ends before that |
//! | Leaves, or fails a check, for any other reason | Makes the test in all lanes, and stops before a step that has a hit |
//! | Reads an element that an iteration of the same step has written | Is given the count 0 |
//! | Branches, and picks a value | Computes both, and selects in each lane |
//! | Stores on some paths only | Is not made: storing the old value back could undo another thread's write |
//! | Sums floats | Is not made, since the order of such a sum matters |
//!
//! Like the scalar loop it needs no poll, since it ends with its array.
//!
//! | File | Subject |
//! | --- | --- |
//! | `body` | The scalar loop: its counters, accesses, exits and choices |
//! | `lanes` | A value of the loop as a node of the [kernel](crate::ir::kernel), in lanes as narrow as possible |
//! | `carried` | The loop's phis: reductions, and values that are linear in the counters |
//! | `limits` | How many iterations are safe |
//! | `plan` | All of these together. Up to here nothing is edited. |
//! | `emit` | The code ahead of the loop |

mod body;
mod carried;
mod emit;
mod lanes;
mod limits;
mod plan;

use self::body::Body;
use self::plan::Plan;
use super::Unit;
use crate::trace::{Event, Hindrance};

/// A result, or why the loop stays scalar.
type Result<T> = std::result::Result<T, Hindrance>;

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, loops) = (unit.cfg(), unit.loops());
    let (homes, is_profiled) = (cfg.homes(&unit.graph), unit.graph.is_profiled());
    let mut plans = Vec::new();
    for lp in loops.all.iter().filter(|lp| lp.is_innermost) {
        let frequency = loops.frequency[lp.header];
        let plan = Body::new(&unit.graph, &cfg, &loops, &homes, lp).and_then(|body| {
            let iterations = is_profiled.then(|| frequency / loops.frequency[body.entry]);
            Plan::new(&body, iterations)
        });
        unit.trace.judge_loop(&unit.graph, lp.header, frequency, plan.as_ref().err().copied());
        plans.extend(plan.ok());
    }
    let changed = !plans.is_empty();
    for plan in plans {
        unit.trace.count(Event::VectorizeLoop);
        plan.kernel.reductions.iter().for_each(|_| unit.trace.count(Event::VectorizeReduction));
        plan.kernel.stop.iter().for_each(|_| unit.trace.count(Event::VectorizeStop));
        plan.overlaps.iter().for_each(|_| unit.trace.count(Event::VectorizeOverlapTest));
        unit.vector_tails.insert(plan.header);
        emit::emit(&mut unit.graph, plan);
    }
    changed
}
