use std::sync::Arc;

use dexlift_compiler::bytecode::Storage;
use dexlift_compiler::host::ClassId;

use super::generations::Regions;
use super::*;
use super::{Mutator, OutOfMemory};
use crate::random::Random;

const LEFT: u32 = 8;
const RIGHT: u32 = 12;
pub(super) const NUMBER: u32 = 16;
/// In a wide node, past what the bitmap of a shape covers.
const FAR: u32 = 600;

/// A heap, and some classes with the same first fields.
pub(super) struct Fixture {
    pub(super) heap: Arc<Heap>,
    pub(super) node: ClassId,
    wide: ClassId,
    nodes: ClassId,
    longs: ClassId,
}

fn node_class(heap: &Heap, size: u32, references: &[u32], tracking: Tracking) -> ClassId {
    heap.new_class_record(Group::PERMANENT, &Layout::Instance { size, references: references.to_vec(), tracking }, 0)
        .unwrap()
}

impl Fixture {
    pub(super) fn new(megabytes: u64) -> Self {
        let heap = Heap::new(HeapOptions { max_heap: Some(megabytes << 20), observer: None }).unwrap();
        let array = |element| heap.new_class_record(Group::PERMANENT, &Layout::Array(element), 0).unwrap();
        Self {
            node: node_class(&heap, 24, &[LEFT, RIGHT], Tracking::None),
            wide: node_class(&heap, FAR + 4, &[LEFT, RIGHT, FAR], Tracking::None),
            nodes: array(Storage::Reference),
            longs: array(Storage::Long),
            heap,
        }
    }

    pub(super) fn thread(&self, name: u64) -> Mutator {
        let mut mutator = Mutator::new(&self.heap, name).unwrap();
        mutator.set_name(name);
        mutator.enter();
        mutator
    }

    /// A reference whose referent is at `LEFT`, and which has a queue.
    fn reference(&self, mutator: &mut Mutator, strength: Strength, referent: Ref) -> Root {
        let tracking = Tracking::Reference { strength, referent: LEFT, queue: RIGHT };
        let mut referent = referent;
        let reference =
            mutator.new_instance(node_class(&self.heap, 24, &[LEFT, RIGHT], tracking), &mut referent).unwrap();
        self.heap.space().set_field(reference, LEFT, referent);
        self.heap.space().set_field(reference, RIGHT, reference);
        self.heap.new_root(reference).unwrap()
    }

    fn collect(&self, mutator: &mut Mutator, depth: Depth) {
        mutator.stop_the_world(&mut (), |world| self.heap.collect(world, depth));
    }
}

/// Rewires a random graph, and checks it against a model of it that the collector cannot touch.
pub(super) fn churn(fixture: &Fixture, mutator: &mut Mutator, seed: u64, steps: u64) {
    const SLOTS: u32 = 3000;
    let (space, mut random) = (fixture.heap.space(), Random::new(seed));
    let mut table = mutator.new_array(fixture.nodes, SLOTS, &mut ()).unwrap();
    // For each object, by its number: the numbers of its children. Number 0 is null.
    let mut model = vec![[0; 3]];
    let number = |object: Ref| if object.is_null() { 0 } else { space.field::<u64>(object, NUMBER) };
    let offsets = |object| &[LEFT, RIGHT, FAR][..if space.class_of(object) == fixture.wide { 3 } else { 2 }];
    for step in 0..steps {
        let [a, b, choice] = [SLOTS, SLOTS, 64].map(|bound| random.next() as u32 % bound);
        if choice < 32 {
            let object =
                mutator.new_instance(if choice == 0 { fixture.wide } else { fixture.node }, &mut table).unwrap();
            assert_eq!((space.field::<u64>(object, LEFT), number(object)), (0, 0));
            space.set_field(object, NUMBER, model.len() as u64);
            model.push([0; 3]);
            space.set_element(table, a, object);
        } else if choice == 32 {
            let garbage = mutator.new_array(fixture.longs, a, &mut table).unwrap();
            assert!(space.to_vec::<u64>(garbage).iter().all(|&word| word == 0));
            space.write_elements(garbage, 0, &vec![u64::MAX; a as usize]);
        } else if choice == 33 {
            space.copy_elements(table, a, table, b, (SLOTS - a.max(b)).min(5));
        } else if let parent @ Ref(1..) = space.element(table, a) {
            let (field, child) = (choice as usize % offsets(parent).len(), space.element(table, b));
            space.set_field(parent, offsets(parent)[field], child);
            model[number(parent) as usize][field] = number(child);
        }
        if mutator.poll_requested() {
            mutator.safepoint(&mut table).unwrap();
        }
        if step % (steps / 4) == 0 {
            table = mutator.clone_object(table, &mut ()).unwrap();
        }
    }
    let mut seen = vec![Ref::NULL; model.len()];
    let mut pending = space.to_vec::<Ref>(table);
    while let Some(object) = pending.pop() {
        let earlier = std::mem::replace(&mut seen[number(object) as usize], object);
        assert!(earlier.is_null() || earlier == object, "an object was copied twice");
        if earlier != object {
            for (&offset, expected) in offsets(object).iter().zip(model[number(object) as usize]) {
                pending.push(space.field(object, offset));
                assert_eq!(number(space.field(object, offset)), expected);
            }
        }
    }
    assert!(seen.iter().filter(|object| !object.is_null()).count() > 500);
}

#[test]
fn a_graph_survives_collections() {
    let fixture = Fixture::new(2);
    churn(&fixture, &mut fixture.thread(1), 1, 400_000);
    assert!(fixture.heap.collections() > 100);
}

#[test]
fn a_graph_survives_stress_whose_schedule_follows_the_seed() {
    let collections = [1, 1, 2].map(|seed| {
        let fixture = Fixture::new(64);
        fixture.heap.start_stress(Stress { seed, always: false });
        churn(&fixture, &mut fixture.thread(1), 1, 30_000);
        fixture.heap.collections()
    });
    assert!(collections[0] > 200 && collections[0] == collections[1] && collections[0] != collections[2]);
}

#[test]
fn stress_poisons_what_an_object_leaves_behind() {
    let fixture = Fixture::new(64);
    let mut mutator = fixture.thread(1);
    let mut object = mutator.new_instance(fixture.node, &mut ()).unwrap();
    let stale = object;
    fixture.heap.start_stress(Stress::default());
    mutator.safepoint(&mut object).unwrap();
    assert_eq!(mutator.space().class_of(object), fixture.node);
    assert_eq!(mutator.space().class_of(stale), ClassId(0xFAFA_FAFA));
}

#[test]
fn a_large_array_is_born_old_and_zeroed_and_keeps_young_objects() {
    let fixture = Fixture::new(64);
    let (mut mutator, space) = (fixture.thread(1), fixture.heap.space());
    let length = 2 << 20;
    for round in 0..20u64 {
        let mut array = mutator.new_array(fixture.nodes, length, &mut ()).unwrap();
        let born = array;
        for index in [0, 124, 125, length / 2, length - 1] {
            assert!(space.element::<Ref>(array, index).is_null());
            let object = mutator.new_instance(fixture.node, &mut array).unwrap();
            space.set_field(object, NUMBER, round);
            space.set_element(array, index, object);
            for _ in 0..3 {
                mutator.stop_the_world(&mut array, |world| fixture.heap.collect(world, Depth::Young));
                assert_eq!(space.field::<u64>(space.element(array, index), NUMBER), round);
            }
            assert_ne!(space.element::<Ref>(array, index), object);
        }
        assert_eq!(array, born);
    }
}

#[test]
fn memory_runs_out_at_the_limit_and_the_reserve_lies_beyond() {
    let fixture = Fixture::new(8);
    let (mut mutator, space) = (fixture.thread(1), fixture.heap.space());
    assert_eq!(mutator.new_array(fixture.longs, i32::MAX as u32, &mut ()), Err(OutOfMemory));
    assert_eq!(mutator.new_array(fixture.longs, 1 << 20, &mut ()), Err(OutOfMemory));
    let mut list = Ref::NULL;
    let mut fill = |mutator: &mut Mutator| {
        let mut bytes = 0;
        while let Ok(node) = mutator.new_instance(fixture.node, &mut list) {
            space.set_field(node, LEFT, std::mem::replace(&mut list, node));
            bytes += 24;
        }
        bytes
    };
    let within = fill(&mut mutator);
    assert!((8_000_000..=8 << 20).contains(&within), "{within}");
    mutator.use_reserve(true);
    assert!((2_000_000..=(10 << 20) - within).contains(&fill(&mut mutator)));
    mutator.use_reserve(false);
    assert!(mutator.new_array(fixture.longs, 900_000, &mut ()).is_ok());
}

#[test]
fn allocated_bytes_are_exact() {
    let fixture = Fixture::new(4);
    let mut mutator = fixture.thread(1);
    fixture.thread(2).new_instance(fixture.node, &mut ()).unwrap();
    for length in 0..2000 {
        mutator.new_array(fixture.longs, length, &mut ()).unwrap();
    }
    assert_eq!(mutator.allocated_bytes(&mut ()), 24 + (0..2000).map(|length| 16 + 8 * length).sum::<u64>());
}

#[test]
fn references_are_cleared_in_order_of_strength() {
    for depth in [Depth::Young, Depth::Full] {
        let fixture = Fixture::new(64);
        let (mut mutator, heap) = (fixture.thread(1), &fixture.heap);
        let referent = |reference: &Root| heap.space().field::<Ref>(reference.get(), LEFT);
        let object = mutator.new_instance(node_class(heap, 24, &[], Tracking::Finalizable), &mut ()).unwrap();
        let [soft, weak, phantom] = [Strength::Soft, Strength::Weak, Strength::Phantom]
            .map(|kind| fixture.reference(&mut mutator, kind, object));
        let weak_root = heap.new_weak_root(object).unwrap();
        let young = mutator.new_instance(fixture.node, &mut ()).unwrap();
        let short_lived = fixture.reference(&mut mutator, Strength::Weak, young);

        fixture.collect(&mut mutator, depth);
        assert_ne!(weak_root.get(), object);
        assert_eq!([&soft, &weak, &phantom].map(referent), [weak_root.get(); 3]);
        assert_eq!(
            (referent(&short_lived), heap.take_pending(Pending::Reference)),
            (Ref::NULL, Some(short_lived.get()))
        );
        assert!(!heap.has_pending(Pending::Reference) && !heap.has_pending(Pending::Finalization));

        fixture.collect(&mut mutator, Depth::LastResort);
        assert_eq!([&soft, &weak].map(referent), [Ref::NULL; 2]);
        assert_eq!(heap.take_pending(Pending::Finalization), Some(referent(&phantom)));
        assert_eq!(std::iter::from_fn(|| heap.take_pending(Pending::Reference)).count(), 2);

        fixture.collect(&mut mutator, Depth::Full);
        assert_eq!((referent(&phantom), weak_root.get()), (Ref::NULL, Ref::NULL));
        assert_eq!(heap.take_pending(Pending::Reference), Some(phantom.get()));
        assert!(!heap.has_pending(Pending::Finalization));
    }
}

#[test]
fn a_dropped_root_lets_go_and_its_slot_is_reused() {
    let fixture = Fixture::new(64);
    let mut mutator = fixture.thread(1);
    let root = fixture.heap.new_root(mutator.new_instance(fixture.node, &mut ()).unwrap()).unwrap();
    mutator.collect(&mut ());
    assert_eq!((fixture.heap.used_bytes(), mutator.space().class_of(root.get())), (24, fixture.node));
    let address = root.address();
    drop(root);
    mutator.collect(&mut ());
    assert_eq!((fixture.heap.used_bytes(), fixture.heap.new_root(Ref::NULL).unwrap().address()), (0, address));
}

#[test]
fn the_side_tables_cover_the_space_at_every_limit() {
    for limit in [0, 1 << 20, 100_000_001, 2 << 30, u64::MAX] {
        let regions = Regions::new(Some(limit));
        let cards = regions.off_heap().start / 512;
        assert!(regions.card_objects + 4 * cards <= regions.live_words);
        assert!(regions.live_words + 8 * cards <= regions.destinations);
        assert!(regions.destinations + 4 * cards <= regions.old);
    }
}
