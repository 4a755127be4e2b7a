//! The young collection: a breadth-first copy, from the roots and from the dirty cards of the old generation.

use std::ops::Range;

use dexlift_compiler::abi::{Address, CARD_SHIFT};

use super::Strength;
use super::generations::{Generations, Regions};
use super::layout::Shape;
use super::space::CARD_TABLE;
use super::stopped::{AllRoots, Memory};
use super::tracked::{self, Tracer};

/// In place of a class, this bit marks the address of an object's copy.
const FORWARDED: u32 = 1;
const CARD_SIZE: u32 = 1 << CARD_SHIFT;

struct Scavenger<'a> {
    memory: Memory<'a>,
    regions: Regions,
    /// Eden and the survivor space being emptied, which are neighbours.
    from_start: Address,
    from_size: u32,
    /// Objects here are promoted: they have survived once already.
    aged: Range<Address>,
    /// The copies in the other survivor space whose fields still refer to originals.
    young_queue: Range<Address>,
    young_end: Address,
    /// The same in the old generation.
    old_queue: Range<Address>,
    references: Vec<Address>,
}

/// Returns the work done.
pub(super) fn collect(roots: &mut AllRoots<'_, '_>, generations: &mut Generations, poison: bool) -> u64 {
    let (regions, old_top) = (generations.regions, generations.old_top);
    let (from, to) = if generations.survivors.start == regions.survivors[0] {
        (regions.survivors[0]..regions.survivors[1], regions.survivors[1])
    } else {
        (regions.eden..regions.off_heap().start, regions.survivors[0])
    };
    let mut scavenger = Scavenger {
        memory: roots.memory,
        regions,
        from_start: from.start,
        from_size: from.end - from.start,
        aged: generations.survivors.clone(),
        young_queue: to..to,
        young_end: to + generations.survivor_capacity(),
        old_queue: old_top..old_top,
        references: Vec::new(),
    };
    let root_count = roots.update_strong(|object| scavenger.keep(object));
    let dirty_cards = scavenger.scan_cards(regions.old..old_top);
    tracked::finish_tracing(&mut scavenger, roots, false);
    roots.tracked.promote_finalizable(regions.survivors[0]);

    let survivors = to..scavenger.young_queue.end;
    generations.old_top = scavenger.old_queue.end;
    let copied = survivors.len() as u64 + u64::from(generations.old_top - old_top);
    let work = copied + 2 * root_count + 128 * dirty_cards + u64::from(old_top - regions.old) / 4096;
    generations.finish_young(roots.space, survivors, work, poison);
    work
}

impl Scavenger<'_> {
    #[inline(always)]
    fn is_collected(&self, object: Address) -> bool {
        object.wrapping_sub(self.from_start) < self.from_size
    }

    #[inline(always)]
    fn is_young(&self, object: Address) -> bool {
        object >= self.regions.survivors[0]
    }

    /// The copy of an object that is being collected.
    #[inline(always)]
    fn evacuate(&mut self, object: Address) -> Address {
        let memory = self.memory;
        let class = memory.read::<u32>(object);
        if class & FORWARDED != 0 {
            return class ^ FORWARDED;
        }
        let size = memory.size(object, memory.shape(object));
        let copy;
        if size <= self.young_end - self.young_queue.end && !self.aged.contains(&object) {
            copy = self.young_queue.end;
            self.young_queue.end += size;
        } else {
            copy = self.old_queue.end;
            self.old_queue.end += size;
            self.regions.covered_cards(copy, size).for_each(|entry| memory.write(entry, copy));
        }
        memory.move_object(object, copy, size);
        memory.write(object, copy | FORWARDED);
        copy
    }

    /// Updates a slot, and tells whether it still refers to a young object.
    #[inline(always)]
    fn scan_slot(&mut self, slot: Address) -> bool {
        let object = self.memory.read(slot);
        self.is_collected(object) && {
            let copy = self.evacuate(object);
            self.memory.write(slot, copy);
            self.is_young(copy)
        }
    }

    #[inline(always)]
    fn scan_object<const IS_OLD: bool>(&mut self, object: Address, shape: &Shape) {
        let memory = self.memory;
        memory.each_slot(
            object,
            shape,
            #[inline(always)]
            |slot| {
                if self.scan_slot(slot) && IS_OLD {
                    memory.mark_card(if shape.is_array() { slot } else { object });
                }
            },
        );
        if shape.strength != 0 {
            self.scan_referent(object, shape);
        }
    }

    #[cold]
    fn scan_referent(&mut self, reference: Address, shape: &Shape) {
        let slot = reference + u32::from(shape.referent);
        if self.is_collected(self.memory.read(slot)) {
            self.memory.mark_card(reference);
            if shape.strength == Strength::Soft as u8 {
                self.scan_slot(slot);
            } else {
                self.references.push(reference);
            }
        }
    }

    /// Returns how many cards were dirty.
    fn scan_cards(&mut self, old: Range<Address>) -> u64 {
        let mut dirty = 0;
        for group in (old.start >> CARD_SHIFT..old.end.div_ceil(CARD_SIZE)).step_by(8) {
            let mut cards = u64::from_le(self.memory.read(CARD_TABLE + group));
            if cards != 0 {
                self.memory.write(CARD_TABLE + group, 0u64);
            }
            while cards != 0 {
                let start = (group + cards.trailing_zeros() / 8) << CARD_SHIFT;
                self.scan_card(start..(start + CARD_SIZE).min(old.end));
                cards &= cards - 1;
                dirty += 1;
            }
        }
        dirty
    }

    /// Scans the instances that start on a card, and the elements that lie on it.
    fn scan_card(&mut self, card: Range<Address>) {
        let memory = self.memory;
        let mut object = memory.read(self.regions.card_objects + 4 * (card.start >> CARD_SHIFT));
        while object < card.end && !card.is_empty() {
            let shape = memory.shape(object);
            if shape.is_reference_array() {
                let elements = memory.elements(object, shape);
                for slot in (elements.start.max(card.start)..elements.end.min(card.end)).step_by(4) {
                    if self.scan_slot(slot) {
                        memory.mark_card(slot);
                    }
                }
            } else if object >= card.start {
                self.scan_object::<true>(object, shape);
            }
            object += memory.size(object, shape);
        }
    }
}

impl Tracer for Scavenger<'_> {
    fn keep(&mut self, object: Address) -> Address {
        if self.is_collected(object) { self.evacuate(object) } else { object }
    }

    fn survivor(&self, object: Address) -> Option<Address> {
        if !self.is_collected(object) {
            return Some(object);
        }
        let class = self.memory.read::<u32>(object);
        (class & FORWARDED != 0).then_some(class ^ FORWARDED)
    }

    fn trace(&mut self) -> Vec<Address> {
        let memory = self.memory;
        while !self.young_queue.is_empty() || !self.old_queue.is_empty() {
            while !self.young_queue.is_empty() {
                let (object, shape) = (self.young_queue.start, memory.shape(self.young_queue.start));
                self.young_queue.start += memory.size(object, shape);
                self.scan_object::<false>(object, shape);
            }
            while !self.old_queue.is_empty() {
                let (object, shape) = (self.old_queue.start, memory.shape(self.old_queue.start));
                self.old_queue.start += memory.size(object, shape);
                self.scan_object::<true>(object, shape);
            }
        }
        std::mem::take(&mut self.references)
    }
}
