//! Limits hold for all threads, whatever those are doing.

use libtest_mimic::Trial;

use crate::javac::data_classes;
use crate::support::{Finished, Outcome, dexlift, execute, trial};

pub fn trials() -> Vec<Trial> {
    type Test = fn(&str) -> Outcome;
    let tests: [(&str, Test); 4] = [
        ("a_timeout_stops_every_thread", a_timeout_stops_every_thread),
        ("an_exit_stops_every_thread", an_exit_stops_every_thread),
        ("too_many_threads_is_an_error_to_catch", too_many_threads_is_an_error_to_catch),
        ("each_thread_can_catch_a_full_heap", each_thread_can_catch_a_full_heap),
    ];
    let in_mode = |mode| tests.map(|(name, test)| trial(format!("threads::{name}::{mode}"), move || test(mode)));
    ["interpret", "compile"].into_iter().flat_map(in_mode).collect()
}

fn run(mode: &str, rest: &str) -> Outcome<Finished> {
    execute(dexlift(["run", "--mode", mode]).arg(data_classes("Stubborn")?).args(rest.split(' ')), "")
}

fn a_timeout_stops_every_thread(mode: &str) -> Outcome {
    let finished = run(mode, "--timeout 2 -- occupy")?;
    assert_eq!((finished.status, &*finished.stdout), (Some(124), ""), "{finished:?}");
    Ok(())
}

fn an_exit_stops_every_thread(mode: &str) -> Outcome {
    let finished = run(mode, "-- exit")?;
    assert_eq!((finished.status, &*finished.stdout), (Some(7), ""), "{finished:?}");
    Ok(())
}

fn too_many_threads_is_an_error_to_catch(mode: &str) -> Outcome {
    assert_eq!(run(mode, "-- multiply")?.success()?, "unable to create native thread: the limit is 4096\nrecovered\n");
    Ok(())
}

fn each_thread_can_catch_a_full_heap(mode: &str) -> Outcome {
    assert_eq!(run(mode, "--max-heap 8M -- exhaust")?.success()?, "all four ran out\n");
    Ok(())
}
