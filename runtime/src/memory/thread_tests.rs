use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::Stress;
use super::heap_tests::{Fixture, NUMBER, churn};
use super::*;

/// Runs threads named from 10 on, each with a local that holds the same object.
fn on_threads(fixture: &Fixture, count: u64, body: impl Fn(&mut Mutator, Local, u64) + Sync) -> u64 {
    let mut main = fixture.thread(1);
    let shared = fixture.heap.new_root(main.new_instance(fixture.node, &mut ()).unwrap()).unwrap();
    let run = |index| {
        let mut mutator = fixture.thread(10 + index);
        let object = mutator.push_local(shared.get());
        body(&mut mutator, object, index);
    };
    main.blocking(&mut (), || thread::scope(|scope| (0..count).for_each(|index| _ = scope.spawn(move || run(index)))));
    main.space().field(shared.get(), NUMBER)
}

fn add_one(mutator: &Mutator, object: Local) {
    let (space, object) = (mutator.space(), mutator.local(object));
    space.set_field(object, NUMBER, space.field::<u64>(object, NUMBER) + 1);
}

fn await_activity(mutator: &mut Mutator, name: u64, activity: Activity) -> ThreadHandle {
    loop {
        match mutator.heap.thread(name) {
            Some(other) if other.activity() == activity => return other,
            _ => mutator.blocking(&mut (), thread::yield_now),
        }
    }
}

#[test]
fn threads_share_a_heap_under_stress() {
    let fixture = Fixture::new(64);
    fixture.heap.start_stress(Stress::default());
    on_threads(&fixture, 4, |mutator, _, index| churn(&fixture, mutator, index, 20_000));
    assert!(fixture.heap.collections() > 100);
}

#[test]
fn a_lock_excludes_while_it_is_hashed_inflated_and_deflated() {
    let fixture = Fixture::new(1);
    let total = on_threads(&fixture, 6, |mutator, object, _| {
        let mut hash = None;
        for round in 0..20_000 {
            mutator.lock(mutator.local(object), &mut ()).unwrap();
            mutator.new_instance(fixture.node, &mut ()).unwrap();
            add_one(mutator, object);
            mutator.unlock(mutator.local(object)).unwrap();
            if round > 10_000 {
                let now = mutator.identity_hash(mutator.local(object));
                assert_eq!(*hash.get_or_insert(now), now);
            }
        }
    });
    assert_eq!(total, 120_000);
}

#[test]
fn holds_are_counted_past_the_thin_limit_and_across_a_wait() {
    let fixture = Fixture::new(1);
    let mut mutator = fixture.thread(1);
    let mut object = mutator.new_instance(fixture.node, &mut ()).unwrap();
    for depth in [1, 256, 1000] {
        (0..depth).for_each(|_| assert!(mutator.try_lock(object)));
        assert_eq!(fixture.thread(2).unlock(object), Err(NotOwner));
        mutator.collect(&mut object);
        assert_eq!(mutator.wait(object, Some(Duration::from_millis(1)), &mut ()), Ok(false));
        (0..depth).for_each(|_| mutator.unlock(object).unwrap());
        assert_eq!((mutator.unlock(object), mutator.notify(object, true)), (Err(NotOwner), Err(NotOwner)));
        mutator.collect(&mut object);
        assert_eq!(mutator.space().field::<u32>(object, dexlift_compiler::abi::LOCK_OFFSET), 0);
    }
}

#[test]
fn hashes_depend_only_on_the_thread_and_the_order_of_asking() {
    let hashes = |name, garbage| {
        let fixture = Fixture::new(1);
        let mut mutator = fixture.thread(name);
        [false, true].map(|is_locked| {
            let object =
                (0..garbage).map(|_| mutator.new_instance(fixture.node, &mut ())).fold(None, |_, last| last.ok());
            assert!(!is_locked || garbage == 1 || mutator.try_lock(object.unwrap()));
            mutator.identity_hash(object.unwrap())
        })
    };
    assert_eq!(hashes(1, 1), hashes(1, 50_000));
    assert_ne!(hashes(1, 1), hashes(2, 1));
}

#[test]
fn threads_take_turns_by_waiting_and_notifying() {
    let fixture = Fixture::new(1);
    let total = on_threads(&fixture, 4, |mutator, object, index| {
        for round in 0..500 {
            mutator.lock(mutator.local(object), &mut ()).unwrap();
            while mutator.space().field::<u64>(mutator.local(object), NUMBER) % 4 != index {
                assert_eq!(mutator.wait(mutator.local(object), None, &mut ()), Ok(true));
            }
            add_one(mutator, object);
            mutator.notify(mutator.local(object), true).unwrap();
            mutator.unlock(mutator.local(object)).unwrap();
            if round % 50 == 0 {
                mutator.collect(&mut ());
            }
        }
    });
    assert_eq!(total, 2000);
}

#[test]
fn termination_ends_every_kind_of_wait_and_frees_the_locks_left_behind() {
    // Only in some rounds does the lock's owner end before the thread that it blocks has woken.
    (0..200).for_each(|_| terminate_waiting_threads());
}

fn terminate_waiting_threads() {
    let fixture = Fixture::new(1);
    let ended = on_threads(&fixture, 4, |mutator, object, index| {
        match index {
            0 => {
                mutator.lock(mutator.local(object), &mut ()).unwrap();
                assert_eq!(mutator.wait(mutator.local(object), None, &mut ()), Err(Terminated));
            }
            1 => {
                await_activity(mutator, 10, Activity::Waiting);
                mutator.lock(mutator.local(object), &mut ()).unwrap();
                assert_eq!(mutator.sleep(Duration::from_secs(3600), &mut ()), Err(Terminated));
            }
            2 => {
                await_activity(mutator, 11, Activity::TimedWaiting);
                assert_eq!(mutator.lock(mutator.local(object), &mut ()), Err(Terminated));
            }
            _ => {
                await_activity(mutator, 12, Activity::Blocked);
                fixture.heap.terminate_all();
            }
        }
        assert_eq!(mutator.safepoint(&mut ()), Err(Terminated));
        assert!(mutator.poll_requested());
        if index != 1 {
            mutator.revive();
            mutator.lock(mutator.local(object), &mut ()).unwrap();
            add_one(mutator, object);
        }
    });
    assert_eq!(ended, 3);
}

#[test]
fn parking_ends_with_a_permit_or_an_interrupt() {
    let fixture = Fixture::new(1);
    let (sender, receiver) = mpsc::channel();
    on_threads(&fixture, 2, |mutator, _, index| {
        if index == 0 {
            mutator.handle().unpark();
            mutator.handle().unpark();
            mutator.park(Some(Duration::from_secs(3600)), &mut ()).unwrap();
            sender.send("permitted").unwrap();
            mutator.park(None, &mut ()).unwrap();
            sender.send("interrupted").unwrap();
        } else {
            let other = await_activity(mutator, 10, Activity::Waiting);
            sender.send("interrupting").unwrap();
            other.set_interrupted(true);
        }
    });
    assert_eq!(receiver.try_iter().collect::<Vec<_>>(), ["permitted", "interrupting", "interrupted"]);
}

#[test]
fn the_number_of_threads_is_limited() {
    let fixture = Fixture::new(1);
    let mut threads: Vec<_> = std::iter::from_fn(|| Mutator::new(&fixture.heap, 0)).collect();
    assert_eq!(threads.len(), MAX_THREADS);
    threads.pop();
    assert!(Mutator::new(&fixture.heap, 0).is_some());
}
