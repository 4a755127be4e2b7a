//! The part of the space that does not move: records, statics and roots.

use std::mem::offset_of;
use std::sync::Arc;

use dexlift_compiler::abi::{Address, ClassRecord};
use dexlift_compiler::host::ClassId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::Groups;
use super::layout::Shape;
use super::space::CARD_TABLE_END;
use super::{Group, Heap, Layout, Ref, Space};

/// Where metadata ends. It starts after the card table.
pub(super) const METADATA_END: Address = 128 << 20;

/// Slots for roots. A free one holds null, so the collector visits all alike.
#[derive(Default)]
pub(super) struct Slots {
    pub(super) all: Vec<Address>,
    free: Vec<Address>,
}

#[derive(Default)]
pub(super) struct Metadata {
    used: u32,
    pub(super) strong: Slots,
    pub(super) weak: Slots,
    pub(super) groups: Groups,
    /// What dead groups have left, zeroed, by size.
    spare: FxHashMap<u32, Vec<Address>>,
}

const SLOT_SIZE: u32 = 4;

impl Metadata {
    fn allocate(&mut self, size: u32) -> Option<Address> {
        self.spare.get_mut(&size).and_then(Vec::pop).or_else(|| {
            let start = (CARD_TABLE_END + self.used).next_multiple_of(size.min(8));
            self.used = start.checked_add(size).filter(|&end| end <= METADATA_END)? - CARD_TABLE_END;
            Some(start)
        })
    }

    fn allocate_in(&mut self, group: Group, size: u32) -> Option<Address> {
        // With four sizes between two powers of two, a block that is freed soon fits another class.
        let step = if group == Group::PERMANENT { 8 } else { (size.checked_next_power_of_two()? / 8).max(8) };
        let size = size.max(1).checked_next_multiple_of(step)?;
        let start = self.allocate(size)?;
        if group != Group::PERMANENT {
            self.groups.entry(group).or_default().blocks.push((start, size));
        }
        Some(start)
    }

    fn take_slot(&mut self, keeper: Keeper) -> Option<Address> {
        let reused = self.slots(keeper).and_then(|slots| slots.free.pop());
        let slot = reused.or_else(|| {
            self.allocate(SLOT_SIZE).inspect(|&slot| self.slots(keeper).into_iter().for_each(|it| it.all.push(slot)))
        })?;
        if let Keeper::Group(group) = keeper {
            self.groups.entry(group).or_default().roots.insert(slot);
        }
        Some(slot)
    }

    fn slots(&mut self, keeper: Keeper) -> Option<&mut Slots> {
        match keeper {
            Keeper::Strong => Some(&mut self.strong),
            Keeper::Weak => Some(&mut self.weak),
            Keeper::Group(_) => None,
        }
    }

    /// Frees the blocks of dead groups.
    pub(super) fn free(&mut self, space: &Space, dead: &FxHashSet<Group>) {
        for members in dead.iter().filter_map(|group| self.groups.remove(group)) {
            for (start, size) in members.blocks {
                space.fill(start, size, 0);
                self.spare.entry(size).or_default().push(start);
            }
        }
    }
}

/// When a root keeps its object alive.
#[derive(Clone, Copy)]
enum Keeper {
    Strong,
    Weak,
    Group(Group),
}

/// A slot that follows an object as it moves. Read and write it only on a thread that is running.
pub struct Root {
    heap: Arc<Heap>,
    slot: Address,
    keeper: Keeper,
}

impl Root {
    /// The address of the slot.
    pub fn address(&self) -> Address {
        self.slot
    }

    /// The object.
    #[inline]
    pub fn get(&self) -> Ref {
        self.heap.space.load_volatile(self.slot)
    }

    /// Replaces the object.
    pub fn set(&self, object: Ref) {
        self.heap.space.store_volatile(self.slot, object);
    }

    /// Moves a root of one group to another, which must be alive.
    pub fn move_to(&mut self, group: Group) {
        if let Keeper::Group(own) = &mut self.keeper {
            let groups = &mut self.heap.metadata.lock().groups;
            groups.get_mut(own).map(|members| members.roots.remove(&self.slot));
            groups.entry(group).or_default().roots.insert(self.slot);
            *own = group;
        }
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        // A collection holds this lock, so any thread may drop a root.
        let mut metadata = self.heap.metadata.lock();
        self.set(Ref::NULL);
        if let Keeper::Group(group) = self.keeper {
            metadata.groups.get_mut(&group).map(|members| members.roots.remove(&self.slot));
            metadata.spare.entry(SLOT_SIZE).or_default().push(self.slot);
        } else if let Some(slots) = metadata.slots(self.keeper) {
            slots.free.push(self.slot);
        }
    }
}

impl Heap {
    /// Starts a group that lives at least as long as `holder`, and keeps that alive. Gives the holder's root.
    pub fn new_group(&self, group: Group, holder: Ref) -> Option<Address> {
        let mut metadata = self.metadata.lock();
        let slot = metadata.allocate_in(group, SLOT_SIZE)?;
        self.space.store(slot, holder);
        let members = metadata.groups.entry(group).or_default();
        members.holder = slot;
        members.statics.push(slot);
        Some(slot)
    }

    /// Keeps `needed` for as long as `group` lives.
    pub fn link_groups(&self, group: Group, needed: Group) {
        if needed != group && needed != Group::PERMANENT {
            self.metadata.lock().groups.entry(group).or_default().needs.insert(needed);
        }
    }

    /// Zeroed memory, aligned to 8; `None` if the area is full.
    pub fn new_metadata(&self, group: Group, size: u32) -> Option<Address> {
        self.metadata.lock().allocate_in(group, size)
    }

    /// A zeroed class record and virtual table. Its `mirror` is a root.
    pub fn new_class_record(&self, group: Group, layout: &Layout, vtable_len: u32) -> Option<ClassId> {
        let (mut shape, far) = Shape::new(layout, group);
        if !far.is_empty() {
            shape.far_references = self.new_metadata(group, u32::try_from(4 * (far.len() + 1)).ok()?)?;
            far.iter().zip(0..).for_each(|(&offset, index)| self.space.store(shape.far_references + 4 * index, offset));
        }
        let size = vtable_len.checked_mul(4)?.checked_add(Shape::SIZE + size_of::<ClassRecord>() as u32)?;
        let class = ClassId(self.new_metadata(group, size)? + Shape::SIZE);
        self.space.set_shape(class, shape);
        self.add_static_root(group, class.0 + offset_of!(ClassRecord, mirror) as u32);
        Some(class)
    }

    /// Makes four bytes of a group's metadata a root. A slot must be added only once.
    pub fn add_static_root(&self, group: Group, slot: Address) {
        assert!((CARD_TABLE_END..METADATA_END).contains(&slot) && slot.is_multiple_of(4));
        self.metadata.lock().groups.entry(group).or_default().statics.push(slot);
    }

    /// A root that keeps an object alive; `None` if the metadata area is full.
    pub fn new_root(self: &Arc<Self>, object: Ref) -> Option<Root> {
        self.root(object, Keeper::Strong)
    }

    /// A root that reads null once its object has died; `None` if the metadata area is full.
    pub fn new_weak_root(self: &Arc<Self>, object: Ref) -> Option<Root> {
        self.root(object, Keeper::Weak)
    }

    /// A root that keeps an object alive while a group lives, and then reads null.
    pub fn new_group_root(self: &Arc<Self>, group: Group, object: Ref) -> Option<Root> {
        self.root(object, Keeper::Group(group))
    }

    fn root(self: &Arc<Self>, object: Ref, keeper: Keeper) -> Option<Root> {
        let slot = self.metadata.lock().take_slot(keeper)?;
        self.space.store_volatile(slot, object);
        Some(Root { heap: Arc::clone(self), slot, keeper })
    }
}
