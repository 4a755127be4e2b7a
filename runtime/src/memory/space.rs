//! Access to objects and records.
//!
//! Every access is checked against the bounds of the space. Indexes are not checked against the lengths of arrays.

use std::io;
use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicU64};

use dexlift_compiler::abi::{self, Address, CARD_SHIFT, ClassRecord, DIRTY_CARD, MethodRecord};
use dexlift_compiler::bytecode::Storage;
use dexlift_compiler::host::{ClassId, MethodId, SpaceLayout};

use super::layout::Shape;
use super::mapping::{LOWEST, Mapping};
use super::{Group, Ref, Scalar};

/// Where the card table starts.
pub(super) const CARD_TABLE: Address = LOWEST;
/// Where the card table ends, in a space of 4 GiB.
pub(super) const CARD_TABLE_END: Address = CARD_TABLE + (1 << (32 - CARD_SHIFT));

/// The memory that holds objects, records, statics, roots and cards.
pub struct Space {
    pub(super) mapping: Mapping,
}

#[cold]
#[inline(never)]
fn bad_address(address: Address) -> ! {
    panic!("the address {address:#x} is misaligned, or outside the space")
}

impl Space {
    pub(super) fn reserve(end: Address) -> io::Result<Self> {
        Mapping::new(end).map(|mapping| Self { mapping })
    }

    /// What the compiler needs to know.
    pub fn layout(&self) -> SpaceLayout {
        SpaceLayout { zero_based: self.base() == 0, card_table: CARD_TABLE }
    }

    /// The machine address of the space.
    #[inline]
    pub fn base(&self) -> usize {
        self.mapping.base
    }

    /// A mapped and aligned pointer to a `T`, whose size is a power of two.
    #[inline(always)]
    fn cell<T>(&self, address: Address) -> *mut u8 {
        if address.wrapping_sub(LOWEST) >= self.mapping.length || !address.is_multiple_of(size_of::<T>() as u32) {
            bad_address(address);
        }
        ptr::with_exposed_provenance_mut(self.base() + address as usize)
    }

    /// A mapped pointer to a record.
    #[inline(always)]
    fn record<T>(&self, address: Address) -> *mut T {
        self.cell::<u64>(address.wrapping_add(size_of::<T>() as u32 - 8));
        self.cell::<u64>(address).cast()
    }

    /// Reads at an address.
    #[inline(always)]
    pub fn load<T: Scalar>(&self, address: Address) -> T {
        // SAFETY: `cell` checks the address.
        unsafe { T::load(self.cell::<T>(address), Relaxed) }
    }

    /// Writes at an address, and marks no card.
    #[inline(always)]
    pub fn store<T: Scalar>(&self, address: Address, value: T) {
        // SAFETY: `cell` checks the address.
        unsafe { value.store(self.cell::<T>(address), Relaxed) }
    }

    /// Reads as from a volatile field.
    #[inline]
    pub fn load_volatile<T: Scalar>(&self, address: Address) -> T {
        // SAFETY: `cell` checks the address.
        unsafe { T::load(self.cell::<T>(address), SeqCst) }
    }

    /// Writes as to a volatile field, and marks no card.
    #[inline]
    pub fn store_volatile<T: Scalar>(&self, address: Address, value: T) {
        // SAFETY: `cell` checks the address.
        unsafe { value.store(self.cell::<T>(address), SeqCst) }
    }

    /// Reads a value of any type. Bytes, shorts and ints are extended by their sign, the others by zeros.
    #[inline]
    pub fn load_bits(&self, address: Address, storage: Storage, is_volatile: bool) -> u64 {
        fn load<T: Scalar>(space: &Space, address: Address, is_volatile: bool) -> T {
            if is_volatile { space.load_volatile(address) } else { space.load(address) }
        }
        match storage {
            Storage::Boolean => load::<u8>(self, address, is_volatile).into(),
            Storage::Byte => load::<i8>(self, address, is_volatile) as u64,
            Storage::Char => load::<u16>(self, address, is_volatile).into(),
            Storage::Short => load::<i16>(self, address, is_volatile) as u64,
            Storage::Int => load::<i32>(self, address, is_volatile) as u64,
            Storage::Float | Storage::Reference => load::<u32>(self, address, is_volatile).into(),
            Storage::Long | Storage::Double => load(self, address, is_volatile),
        }
    }

    /// Writes the low bytes of `bits`, and marks no card.
    #[inline]
    pub fn store_bits(&self, address: Address, storage: Storage, bits: u64, is_volatile: bool) {
        fn store<T: Scalar>(space: &Space, address: Address, value: T, is_volatile: bool) {
            if is_volatile { space.store_volatile(address, value) } else { space.store(address, value) }
        }
        match storage.size() {
            1 => store(self, address, bits as u8, is_volatile),
            2 => store(self, address, bits as u16, is_volatile),
            4 => store(self, address, bits as u32, is_volatile),
            _ => store(self, address, bits, is_volatile),
        }
    }

    /// Records that a reference was stored in the instance, or the array element, at this address.
    #[inline(always)]
    pub fn mark_card(&self, address: Address) {
        self.store(CARD_TABLE + (address >> CARD_SHIFT), DIRTY_CARD);
    }

    fn mark_cards(&self, start: Address, size: u32) {
        if size > 0 {
            let cards = start >> CARD_SHIFT..=(start + size - 1) >> CARD_SHIFT;
            cards.for_each(|card| self.store(CARD_TABLE + card, DIRTY_CARD));
        }
    }

    /// Reads a field.
    #[inline(always)]
    pub fn field<T: Scalar>(&self, object: Ref, offset: u32) -> T {
        self.load(object.0.wrapping_add(offset))
    }

    /// Writes a field, with the barrier that a reference needs.
    #[inline(always)]
    pub fn set_field<T: Scalar>(&self, object: Ref, offset: u32, value: T) {
        self.store(object.0.wrapping_add(offset), value);
        if T::IS_REFERENCE {
            self.mark_card(object.0);
        }
    }

    #[inline(always)]
    fn element_address<T>(array: Ref, index: u32) -> Address {
        let start = abi::elements_offset(if size_of::<T>() == 8 { Storage::Long } else { Storage::Int });
        array.0.wrapping_add(start).wrapping_add(index.wrapping_mul(size_of::<T>() as u32))
    }

    /// Reads an element.
    #[inline(always)]
    pub fn element<T: Scalar>(&self, array: Ref, index: u32) -> T {
        self.load(Self::element_address::<T>(array, index))
    }

    /// Writes an element, with the barrier that a reference needs.
    #[inline(always)]
    pub fn set_element<T: Scalar>(&self, array: Ref, index: u32, value: T) {
        let address = Self::element_address::<T>(array, index);
        self.store(address, value);
        if T::IS_REFERENCE {
            self.mark_card(address);
        }
    }

    /// Copies elements out of an array.
    pub fn read_elements<T: Scalar>(&self, array: Ref, start: u32, out: &mut [T]) {
        if T::IS_REFERENCE {
            return out.iter_mut().zip(start..).for_each(|(value, index)| *value = self.element(array, index));
        }
        let from = self.mapping.pointer(Self::element_address::<T>(array, start), size_of_val(out) as u64);
        // SAFETY: the range is mapped, no slice points into the space, and any bits make a scalar.
        unsafe { from.copy_to_nonoverlapping(out.as_mut_ptr().cast(), size_of_val(out)) }
    }

    /// Copies elements into an array.
    pub fn write_elements<T: Scalar>(&self, array: Ref, start: u32, values: &[T]) {
        if T::IS_REFERENCE {
            return values.iter().zip(start..).for_each(|(&value, index)| self.set_element(array, index, value));
        }
        let to = self.mapping.pointer(Self::element_address::<T>(array, start), size_of_val(values) as u64);
        // SAFETY: the range is mapped, and no slice points into the space.
        unsafe { to.copy_from_nonoverlapping(values.as_ptr().cast(), size_of_val(values)) }
    }

    /// The place of some bytes, for a library in C. A collection may move them.
    pub fn bytes_pointer(&self, start: Address, length: usize) -> *mut [u8] {
        ptr::slice_from_raw_parts_mut(self.mapping.pointer(start, length as u64), length)
    }

    /// Copies bytes out of the space.
    pub fn read_bytes(&self, start: Address, out: &mut [u8]) {
        // SAFETY: the range is mapped, and no slice points into the space.
        unsafe { self.mapping.pointer(start, out.len() as u64).copy_to_nonoverlapping(out.as_mut_ptr(), out.len()) }
    }

    /// Copies bytes into the space.
    pub fn write_bytes(&self, start: Address, bytes: &[u8]) {
        // SAFETY: the range is mapped, and no slice points into the space.
        unsafe { self.mapping.pointer(start, bytes.len() as u64).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }

    /// All the elements of an array.
    pub fn to_vec<T: Scalar>(&self, array: Ref) -> Vec<T> {
        let mut values = vec![T::default(); self.length(array) as usize];
        self.read_elements(array, 0, &mut values);
        values
    }

    /// Copies between arrays of one storage. The ranges may overlap. Classes of elements are not checked.
    #[inline]
    pub fn copy_elements(&self, from: Ref, from_index: u32, to: Ref, to_index: u32, count: u32) {
        let shape = self.shape(self.class_of(to));
        let address = |array: Ref, index: u32| array.0 + shape.size + (index << shape.element_shift);
        let (from, to, size) = (address(from, from_index), address(to, to_index), count << shape.element_shift);
        if shape.is_reference_array() {
            self.copy_words(from, to, size);
            self.mark_cards(to, size);
        } else {
            self.copy_bytes(from, to, size);
        }
    }

    /// Copies numbers. The ranges may overlap.
    #[inline]
    pub fn copy_bytes(&self, from: Address, to: Address, size: u32) {
        let (from, to) = (self.mapping.pointer(from, size.into()), self.mapping.pointer(to, size.into()));
        // SAFETY: both ranges are mapped. A race can only tear numbers.
        unsafe { from.copy_to(to, size as usize) }
    }

    /// Copies all but the header of an object to a fresh one of its class and size.
    pub(super) fn copy_body(&self, from: Ref, to: Ref) {
        let size = self.size_of(from);
        self.copy_words(from.0 + abi::HEADER_SIZE, to.0 + abi::HEADER_SIZE, size - abi::HEADER_SIZE);
        if self.shape(self.class_of(to)).has_references() {
            self.mark_cards(to.0, size);
        }
    }

    /// Copies 4-byte words so that no racing thread sees part of one, which `memmove` does not promise.
    fn copy_words(&self, from: Address, to: Address, size: u32) {
        assert!((from | to | size).is_multiple_of(4));
        let (source, target) = (self.mapping.pointer(from, size.into()), self.mapping.pointer(to, size.into()));
        // Both targets move each aligned word of a wider access whole, however that access is aligned.
        #[derive(Clone, Copy)]
        #[repr(C, packed(4))]
        struct Pair(u64);
        // SAFETY: the ranges are mapped and aligned to 4, and `at` leaves room for what is moved.
        let pair =
            |at| unsafe { target.add(at).cast::<Pair>().write_volatile(source.add(at).cast::<Pair>().read_volatile()) };
        // SAFETY: as above.
        let word =
            |at| unsafe { target.add(at).cast::<u32>().write_volatile(source.add(at).cast::<u32>().read_volatile()) };
        let (pairs, rest) = (size as usize / 8, size as usize % 8);
        if to <= from {
            (0..pairs).for_each(|index| pair(index * 8));
            if rest > 0 {
                word(pairs * 8);
            }
        } else {
            if rest > 0 {
                word(pairs * 8);
            }
            (0..pairs).rev().for_each(|index| pair(index * 8));
        }
    }

    /// Sets every byte of a range.
    #[inline]
    pub fn fill(&self, start: Address, size: u32, byte: u8) {
        // SAFETY: the range is mapped, and no slice points into the space.
        unsafe { self.mapping.pointer(start, size.into()).write_bytes(byte, size as usize) }
    }

    /// The class of an object.
    #[inline(always)]
    pub fn class_of(&self, object: Ref) -> ClassId {
        ClassId(self.field(object, abi::CLASS_OFFSET))
    }

    /// The length of an array.
    #[inline(always)]
    pub fn length(&self, array: Ref) -> u32 {
        self.field(array, abi::LENGTH_OFFSET)
    }

    /// The bytes that an object takes.
    pub fn size_of(&self, object: Ref) -> u32 {
        let shape = self.shape(self.class_of(object));
        if shape.is_array() { shape.array_size(self.length(object)) as u32 } else { shape.size }
    }

    #[inline(always)]
    pub(super) fn shape(&self, class: ClassId) -> &Shape {
        // SAFETY: `record` checks the address; a shape holds only numbers, and does not change once its class is linked.
        unsafe { &*self.record(class.0.wrapping_sub(Shape::SIZE)) }
    }

    /// Writes the shape of a fresh record.
    pub(super) fn set_shape(&self, class: ClassId, shape: Shape) {
        // SAFETY: `record` checks the address.
        unsafe { self.record::<Shape>(class.0 - Shape::SIZE).write(shape) };
    }

    /// The number by which the runtime knows a class.
    #[inline(always)]
    pub fn class_number(&self, class: ClassId) -> u32 {
        self.load(class.0.wrapping_sub(Shape::SIZE))
    }

    /// The group that a class's record belongs to.
    #[inline]
    pub fn group_of(&self, class: ClassId) -> Group {
        self.shape(class).group
    }

    /// Sets the number of a fresh record, before anything reads it.
    pub fn set_class_number(&self, class: ClassId, number: u32) {
        self.store(class.0.wrapping_sub(Shape::SIZE), number);
    }

    /// The record of a class.
    #[inline(always)]
    pub fn class_record(&self, class: ClassId) -> &ClassRecord {
        // SAFETY: `record` checks the address. All fields are numbers, and those that change are atomic.
        unsafe { &*self.record(class.0) }
    }

    /// Sets the constant fields of a fresh record, before anything reads it.
    pub fn init_class_record(&self, class: ClassId, component: Address, super_slot: u32) {
        self.store(class.0 + std::mem::offset_of!(ClassRecord, component) as u32, component);
        self.store(class.0 + std::mem::offset_of!(ClassRecord, super_slot) as u32, super_slot);
    }

    /// A slot of a class's virtual table.
    #[inline(always)]
    pub fn vtable_slot(&self, class: ClassId, slot: u32) -> &AtomicU32 {
        self.atomic_u32(class.0 + size_of::<ClassRecord>() as u32 + slot * 4)
    }

    /// The record of a method.
    #[inline(always)]
    pub fn method_record(&self, method: MethodId) -> &MethodRecord {
        // SAFETY: `record` checks the address, and the record is one atomic number.
        unsafe { &*self.record(method.0) }
    }

    /// The four bytes at an address.
    #[inline(always)]
    pub fn atomic_u32(&self, address: Address) -> &AtomicU32 {
        // SAFETY: `cell` checks the address, and the memory lives as long as the space.
        unsafe { AtomicU32::from_ptr(self.cell::<u32>(address).cast()) }
    }

    /// The eight bytes at an address.
    #[inline(always)]
    pub fn atomic_u64(&self, address: Address) -> &AtomicU64 {
        // SAFETY: `cell` checks the address, and the memory lives as long as the space.
        unsafe { AtomicU64::from_ptr(self.cell::<u64>(address).cast()) }
    }
}
