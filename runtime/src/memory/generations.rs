//! Where the generations lie, how full they are, and how large they should be.
//!
//! ```text
//! cards | metadata | side tables | old | survivor 0 | eden | survivor 1 | off-heap
//! ```
//!
//! The limit counts bytes in use, wherever they are. The old generation has addresses for all of them, so a
//! collection never runs out of room. Sizes follow counted work, not time, so runs can be repeated.

use std::ops::Range;

use dexlift_compiler::abi::{Address, CARD_SHIFT};

use super::Space;
use super::mapping::PAGE;
use super::metadata::METADATA_END;

const MIB: u32 = 1 << 20;
const DEFAULT_LIMIT: u32 = 2048 * MIB;
const MAX_LIMIT: u32 = 3072 * MIB;
/// How far past the limit a thread may go to deoptimize, or to make the error that reports the limit.
const RESERVE: u32 = 2 * MIB;
/// Small enough to stay in a processor's cache.
const MIN_EDEN: u32 = 4 * MIB;
/// Eden grows past this only in step with the old generation.
const USUAL_MAX_EDEN: u32 = 64 * MIB;
const MAX_EDEN: u32 = 256 * MIB;
/// A survivor space holds this fraction of eden; what does not fit is promoted.
const SURVIVOR_RATIO: u32 = 4;
const MIN_OLD: u32 = 32 * MIB;
const MIN_OFF_HEAP: u32 = 256 * MIB;
/// Objects above this size are born old, and so are never copied by a young collection.
const LARGE_OBJECT: u32 = 4 * MIB;
/// Under stress, eden's start wanders over this many bytes, so that stale references keep finding poison.
const STRESS_DRIFT: u32 = 2 * MIB;
/// Fills freed memory under stress. As a class or a reference it is misaligned, and far from any object.
const POISON: u8 = 0xFA;

/// The fixed addresses of a space.
#[derive(Clone, Copy)]
pub(super) struct Regions {
    pub(super) limit: u32,
    /// For each card of the old generation, the object that covers its first byte.
    pub(super) card_objects: Address,
    /// For each card, a bit for each of its 64 words: a live object covers it.
    pub(super) live_words: Address,
    /// For each card, where its first live word goes.
    pub(super) destinations: Address,
    pub(super) old: Address,
    pub(super) survivors: [Address; 2],
    pub(super) eden: Address,
    max_eden: u32,
}

impl Regions {
    pub(super) fn new(limit: Option<u64>) -> Self {
        let limit = limit.map_or(DEFAULT_LIMIT, |limit| limit.clamp(MIB.into(), MAX_LIMIT.into()) as u32) & !7;
        let max_eden = (limit / 4 / PAGE * PAGE).min(MAX_EDEN);
        let round = |size: u32| size.next_multiple_of(2 * MIB);
        let (old, survivor) = (round(limit + RESERVE), round(max_eden / SURVIVOR_RATIO));
        let eden = round(max_eden + RESERVE + STRESS_DRIFT);
        // The tables are indexed by address, and take 16 bytes for each card, their own cards included.
        let cards = (METADATA_END + old + 2 * survivor + eden) / ((1 << CARD_SHIFT) - 16) + 8 * MIB / (1 << CARD_SHIFT);

        let mut next = METADATA_END;
        let mut place = |size: u32| {
            next += size;
            next - size
        };
        let (card_objects, live_words) = (place(round(4 * cards)), place(round(8 * cards)));
        let (destinations, old, first, eden) = (place(round(4 * cards)), place(old), place(survivor), place(eden));
        Self { limit, card_objects, live_words, destinations, old, survivors: [first, next], eden, max_eden }
    }

    /// The regions for half the limit, unless that is too little to be of use.
    pub(super) fn halved(&self) -> Option<Self> {
        (self.limit >= 32 * MIB).then(|| Self::new(Some((self.limit / 2).into())))
    }

    /// The last region. It has as many addresses as the heap, if they are left, and enough to map the JDK's image.
    pub(super) fn off_heap(&self) -> Range<Address> {
        let start = self.survivors[1] + (self.eden - self.survivors[0]);
        start..start.saturating_add(self.limit.max(MIN_OFF_HEAP)) / PAGE * PAGE
    }

    /// A program that has filled eden once is worth huge pages, apart from the parts that it may barely use.
    pub(super) fn use_huge_pages(&self, space: &Space) {
        space.mapping.use_huge_pages(self.old + 2 * MIB..self.survivors[0]);
        space.mapping.use_huge_pages(self.eden..self.survivors[1]);
        for survivor in self.survivors {
            space.mapping.use_huge_pages(survivor + 2 * MIB..survivor + (self.eden - self.survivors[0]));
        }
    }

    /// The cards whose first byte an old object covers, as addresses in `card_objects`.
    #[inline(always)]
    pub(super) fn covered_cards(&self, object: Address, size: u32) -> impl Iterator<Item = Address> + use<> {
        let table = self.card_objects;
        let next_card = |address: Address| ((address - 1) >> CARD_SHIFT) + 1;
        (next_card(object)..next_card(object + size)).map(move |card| table + 4 * card)
    }
}

/// A thread's need for memory.
#[derive(Clone, Copy)]
pub(super) struct Request {
    /// The size of the object.
    pub(super) size: u32,
    /// The most bytes that the thread wants for it and for the objects after it.
    pub(super) preferred: u32,
    pub(super) may_use_reserve: bool,
}

/// Memory for one thread.
pub(super) struct Block {
    pub(super) addresses: Range<Address>,
    /// How many of its first bytes may not be zero.
    pub(super) dirty: u32,
}

pub(super) struct Generations {
    pub(super) regions: Regions,
    pub(super) old_top: Address,
    /// The old generation's memory is zero from here or from its top, whichever is higher.
    old_dirty_end: Address,
    /// A full collection is due when the old generation holds more bytes than this.
    old_capacity: u32,
    pub(super) eden: Range<Address>,
    eden_capacity: u32,
    /// The objects in the survivor space that is in use.
    pub(super) survivors: Range<Address>,
    /// How many young collections in a row found next to nothing.
    idle_collections: u32,
    /// The last collection did not make room.
    pub(super) is_exhausted: bool,
}

impl Generations {
    pub(super) fn new(regions: Regions) -> Self {
        Self {
            regions,
            old_top: regions.old,
            old_dirty_end: regions.old,
            old_capacity: MIN_OLD.min(regions.limit / 4 * 3),
            eden: regions.eden..regions.eden,
            eden_capacity: MIN_EDEN.min(regions.max_eden),
            survivors: regions.survivors[0]..regions.survivors[0],
            idle_collections: 0,
            is_exhausted: false,
        }
    }

    fn old_used(&self) -> u32 {
        self.old_top - self.regions.old
    }

    pub(super) fn used(&self) -> u32 {
        self.old_used() + self.eden.len() as u32 + self.survivors.len() as u32
    }

    pub(super) fn capacity(&self) -> u32 {
        let young = self.eden_capacity + self.survivor_capacity();
        (self.old_capacity + young).min(self.regions.limit).max(self.used())
    }

    pub(super) fn survivor_capacity(&self) -> u32 {
        self.eden_capacity / SURVIVOR_RATIO
    }

    /// Whether an object of this size is born in eden.
    pub(super) fn is_young(&self, size: u32) -> bool {
        size <= LARGE_OBJECT.min(self.regions.max_eden / 4)
    }

    pub(super) fn is_due_for_full(&self) -> bool {
        self.old_used() > self.old_capacity
    }

    pub(super) fn take(&mut self, space: &Space, request: Request) -> Option<Block> {
        let Request { size, preferred, .. } = request;
        let room = self.regions.limit.saturating_sub(self.used());
        let block = if self.is_young(size) {
            self.eden_capacity = self.eden_capacity.max(4 * size);
            let room = room.min(self.eden_capacity.saturating_sub(self.eden.len() as u32));
            (size <= room).then(|| self.take_young(preferred.clamp(size, room)))
        } else {
            (size <= room && self.old_used() + size <= self.old_capacity).then(|| self.take_old(space, size))
        };
        block.or_else(|| if self.is_exhausted { self.take_reserve(space, request) } else { None })
    }

    pub(super) fn take_reserve(&mut self, space: &Space, request: Request) -> Option<Block> {
        let size = request.size;
        if !request.may_use_reserve || size > (self.regions.limit + RESERVE).saturating_sub(self.used()) {
            None
        } else if self.is_young(size) {
            (size <= self.regions.survivors[1] - self.eden.end).then(|| self.take_young(size))
        } else {
            Some(self.take_old(space, size))
        }
    }

    fn take_young(&mut self, size: u32) -> Block {
        self.eden.end += size;
        Block { addresses: self.eden.end - size..self.eden.end, dirty: size }
    }

    fn take_old(&mut self, space: &Space, size: u32) -> Block {
        let start = self.old_top;
        self.old_top += size;
        self.regions.covered_cards(start, size).for_each(|entry| space.store(entry, start));
        Block { addresses: start..self.old_top, dirty: self.old_dirty_end.saturating_sub(start).min(size) }
    }

    /// After a full collection: grows to take an object of this size, unless the heap is then so full that
    /// the program would do nothing but collect.
    pub(super) fn make_room(&mut self, size: u32) -> bool {
        let limit = self.regions.limit;
        self.is_exhausted = size > (limit - limit / 128).saturating_sub(self.used());
        if !self.is_exhausted {
            self.size_old(self.old_used() + size);
        }
        !self.is_exhausted
    }

    fn size_old(&mut self, live: u32) {
        let room = self.regions.limit.saturating_sub(live);
        self.old_capacity = live + live.max(MIN_OLD).min(room / 4 * 3);
    }

    /// Frees eden and the survivor space that was in use.
    fn empty_young(&mut self, space: &Space, survivors: Range<Address>, poison: bool) {
        let mut start = self.regions.eden;
        if poison {
            for freed in [&self.eden, &self.survivors] {
                space.fill(freed.start, freed.len() as u32, POISON);
            }
            if self.eden.end < start + STRESS_DRIFT {
                start = self.eden.end;
            }
        }
        (self.eden, self.survivors, self.is_exhausted) = (start..start, survivors, false);
    }

    /// Eden grows until a collection's work is small beside the allocation that leads to it, and shrinks back
    /// into the cache when nothing survives.
    pub(super) fn finish_young(&mut self, space: &Space, survivors: Range<Address>, work: u64, poison: bool) {
        let capacity = u64::from(self.eden_capacity);
        let ceiling = (self.old_capacity / 2).max(USUAL_MAX_EDEN).min(self.regions.max_eden) / PAGE * PAGE;
        self.idle_collections = if work * 1024 < capacity { self.idle_collections + 1 } else { 0 };
        if work * 64 > capacity {
            let factor = if work * 8 > capacity { 4 } else { 2 };
            self.eden_capacity = (self.eden_capacity * factor).min(ceiling).max(self.eden_capacity);
        } else if self.idle_collections == 16 {
            self.eden_capacity = (self.eden_capacity / 2 / PAGE * PAGE).max(MIN_EDEN).min(self.eden_capacity);
            self.idle_collections = 0;
        }
        self.empty_young(space, survivors, poison);
    }

    /// All that lives now lies below `top`.
    pub(super) fn finish_full(&mut self, space: &Space, top: Address, poison: bool) {
        if poison && top < self.old_top {
            space.fill(top, self.old_top - top, POISON);
        }
        self.old_dirty_end = self.old_dirty_end.max(self.old_top);
        self.old_top = top;
        self.size_old(self.old_used());
        let kept = (self.regions.old + self.old_capacity).next_multiple_of(PAGE);
        if kept < self.old_dirty_end {
            space.mapping.release(kept..self.old_dirty_end.next_multiple_of(PAGE));
            self.old_dirty_end = kept;
        }
        self.empty_young(space, self.survivors.start..self.survivors.start, poison);
    }
}
