//! The full collection: mark, then slide all that lives to the bottom of the old generation.
//!
//! Marking sets a bit for every word of a live object. An object's new address is then its card's destination
//! plus the live words before it on the card, so headers are left alone, and one pass updates and moves.

use std::ops::Range;

use dexlift_compiler::abi::{Address, CARD_SHIFT};

use rustc_hash::FxHashSet;

use super::generations::{Generations, Regions};
use super::groups::Unreached;
use super::space::CARD_TABLE;
use super::stopped::{AllRoots, Memory};
use super::tracked::{self, Tracer};
use super::{Group, Strength};

const CARD_SIZE: u32 = 1 << CARD_SHIFT;

/// The side tables.
#[derive(Clone, Copy)]
struct LiveWords<'a> {
    memory: Memory<'a>,
    regions: Regions,
    /// Nothing below this moves.
    first_gap: Address,
}

struct Marker<'a> {
    live: LiveWords<'a>,
    clears_soft: bool,
    /// Objects whose first word is marked, and whose fields have not been seen.
    stack: Vec<Address>,
    references: Vec<Address>,
    groups: Unreached<'a>,
}

fn cards(addresses: &Range<Address>) -> Range<u32> {
    addresses.start >> CARD_SHIFT..addresses.end.div_ceil(CARD_SIZE)
}

/// Returns the work done, and the groups that have died.
pub(super) fn collect(
    roots: &mut AllRoots<'_, '_>,
    generations: &mut Generations,
    clears_soft: bool,
    poison: bool,
) -> (u64, FxHashSet<Group>) {
    let regions = generations.regions;
    let mut live = LiveWords { memory: roots.memory, regions, first_gap: regions.old };
    let mut groups = Unreached::new(&roots.metadata.groups);
    if !groups.is_empty() {
        roots.world.visit_frames(|frames| frames.visit_groups(&mut |group| groups.reach(group)));
    }
    let mut marker = Marker { live, clears_soft, stack: Vec::new(), references: Vec::new(), groups };
    roots.update_ungrouped(|object| marker.keep(object));
    tracked::finish_tracing(&mut marker, roots, true);
    let dead = marker.groups.into_dead();
    dead.iter().for_each(|group| roots.update_slots(roots.metadata.groups[group].slots(), |_| 0));

    let old = regions.old..generations.old_top;
    let mut used = [old.clone(), generations.eden.clone(), generations.survivors.clone()];
    used.sort_by_key(|addresses| addresses.start);
    let top = used.iter().fold(regions.old, |top, addresses| live.plan(addresses, top));
    live.find_first_gap(&old);

    let root_count = roots.update_strong(|object| live.destination(object));
    roots.update_weak(|object| live.destination(object));
    roots.tracked.move_finalizable(|object| live.destination(object));
    used.iter().fold(regions.old, |top, addresses| live.compact(addresses, top));

    for cards in used.iter().map(cards) {
        roots.space.fill(regions.live_words + 8 * cards.start, 8 * cards.len() as u32, 0);
    }
    roots.space.fill(CARD_TABLE + cards(&old).start, cards(&old).len() as u32, 0);
    generations.finish_full(roots.space, top, poison);
    (2 * u64::from(top - regions.old) + 4 * root_count + old.len() as u64 / 64, dead)
}

impl LiveWords<'_> {
    /// Where the bits of an address's card lie, and which of them is the address's.
    #[inline(always)]
    fn locate(&self, address: Address) -> (Address, u32) {
        (self.regions.live_words + 8 * (address >> CARD_SHIFT), address / 8 % 64)
    }

    #[inline(always)]
    fn is_marked(&self, object: Address) -> bool {
        let (bits, bit) = self.locate(object);
        self.memory.read::<u64>(bits) >> bit & 1 != 0
    }

    #[inline(always)]
    fn mark(&self, object: Address, size: u32) {
        let (mut bits, mut bit) = self.locate(object);
        let mut words = size / 8;
        loop {
            let count = words.min(64 - bit);
            self.memory.write(bits, self.memory.read::<u64>(bits) | u64::MAX >> (64 - count) << bit);
            (bits, bit, words) = (bits + 8, 0, words - count);
            if words == 0 {
                break;
            }
        }
    }

    /// Gives the live words of a range their places from `top` on, and returns the new top.
    fn plan(&self, addresses: &Range<Address>, top: Address) -> Address {
        cards(addresses).fold(top, |top, card| {
            self.memory.write(self.regions.destinations + 4 * card, top);
            top + 8 * self.memory.read::<u64>(self.regions.live_words + 8 * card).count_ones()
        })
    }

    fn find_first_gap(&mut self, old: &Range<Address>) {
        let is_dense = |card: &u32| self.memory.read::<u64>(self.regions.live_words + 8 * card) == u64::MAX;
        self.first_gap = old.start + CARD_SIZE * cards(old).take_while(is_dense).count() as u32;
    }

    #[inline(always)]
    fn destination(&self, object: Address) -> Address {
        if object < self.first_gap {
            return object;
        }
        let (bits, bit) = self.locate(object);
        let before = self.memory.read::<u64>(bits) & ((1 << bit) - 1);
        self.memory.read::<Address>(self.regions.destinations + 4 * (object >> CARD_SHIFT)) + 8 * before.count_ones()
    }

    /// Updates and moves the live objects of a range to `top`, and returns the new top.
    fn compact(&self, addresses: &Range<Address>, mut top: Address) -> Address {
        let memory = self.memory;
        let update = |slot| {
            let object = memory.read(slot);
            if object >= self.first_gap {
                memory.write(slot, self.destination(object));
            }
        };
        let mut object = addresses.start;
        while object < addresses.end {
            let (bits, bit) = self.locate(object);
            let ahead = memory.read::<u64>(bits) >> bit;
            if ahead & 1 == 0 {
                object += 8 * ahead.trailing_zeros().min(64 - bit);
                continue;
            }
            let shape = memory.shape(object);
            let size = memory.size(object, shape);
            memory.each_slot(object, shape, update);
            if shape.strength != 0 {
                update(object + u32::from(shape.referent));
            }
            if top != object {
                memory.move_object(object, top, size);
                self.regions.covered_cards(top, size).for_each(|entry| memory.write(entry, top));
            }
            (object, top) = (object + size, top + size);
        }
        top
    }
}

impl Tracer for Marker<'_> {
    #[inline(always)]
    fn keep(&mut self, object: Address) -> Address {
        if object != 0 && !self.live.is_marked(object) {
            self.live.mark(object, 8);
            self.stack.push(object);
        }
        object
    }

    fn survivor(&self, object: Address) -> Option<Address> {
        self.live.is_marked(object).then_some(object)
    }

    fn trace(&mut self) -> Vec<Address> {
        let live = self.live;
        loop {
            self.trace_objects();
            let Some(group) = self.groups.next_due(|root| live.is_marked(live.memory.read(root))) else { break };
            group.slots().for_each(|slot| _ = self.keep(live.memory.read(slot)));
        }
        std::mem::take(&mut self.references)
    }
}

impl Marker<'_> {
    fn trace_objects(&mut self) {
        let memory = self.live.memory;
        while let Some(object) = self.stack.pop() {
            let shape = memory.shape(object);
            self.groups.reach(shape.group);
            self.live.mark(object, memory.size(object, shape));
            memory.each_slot(object, shape, |slot| _ = self.keep(memory.read(slot)));
            if shape.strength == Strength::Soft as u8 && !self.clears_soft {
                self.keep(memory.read(object + u32::from(shape.referent)));
            } else if shape.strength != 0 {
                self.references.push(object);
            }
        }
    }
}
