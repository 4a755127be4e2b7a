//! The IR for instructions that read, write and fill arrays.

use super::branches::FEWEST_TRUSTED_RUNS;
use super::builder::Builder;
use crate::bytecode::{ArrayData, Reg, Storage, Type};
use crate::contract::Reason;
use crate::contract::abi::{FailedCheck, elements_offset};
use crate::contract::host::{Constant, Failures, SiteProfile};
use crate::ir::{Kind, Location, Op, Relation, Ty, Value};

/// `fill-array-data` with more elements than this is stored as raw words, since no pass gains from seeing each element.
const MOST_VISIBLE_ELEMENTS: usize = 64;
/// An unused allocation of at most this length may be removed: no program counts on it to run out of memory.
const LONGEST_SURE_ARRAY: i32 = 1 << 12;
/// A length that never varies is guarded up to this. Escape analysis rarely removes a longer array.
const LONGEST_GUARDED_ARRAY: i32 = 8;

impl Builder<'_, '_> {
    /// The checked operands of an element's location.
    pub fn element(&mut self, array: Reg, index: Reg) -> [Value; 2] {
        let (array, index) = (self.object(array), self.read(index, Kind::Int));
        [array, self.check_bounds(array, index)]
    }

    fn check_store(&mut self, array: Value, value: Value) -> Value {
        let array = self.speculate_on_class(array);
        let fits = self.emit(Op::CanStore, &[array, value]);
        self.check(fits, true, value, FailedCheck::ArrayStore, &[value, array])
    }

    pub fn store_element(&mut self, storage: Storage, array: Value, index: Value, value: Value) -> Value {
        let value = if storage == Storage::Reference { self.check_store(array, value) } else { value };
        self.emit(Op::Store(Location::Element(storage)), &[array, index, value])
    }

    pub fn new_array(&mut self, name: &Type, length: Reg) -> Option<Value> {
        let (class, length, zero) = (self.resolve(name)?, self.read(length, Kind::Int), self.graph.int(0));
        let length = self.speculate_on_length(length);
        let is_negative = self.emit(Op::Test(Relation::Less), &[length, zero]);
        let checked = self.check(is_negative, false, length, FailedCheck::NegativeSize, &[length]);
        let array = self.emit(Op::NewArray(class), &[checked]);
        // A program may ask for a huge array only to see whether that throws.
        let may_be_huge = self.graph.as_int(length).is_none_or(|length| length > LONGEST_SURE_ARRAY);
        if may_be_huge && !self.body.code.handlers_at(self.pc).is_empty() {
            self.emit(Op::KeepAlive, &[array]);
        }
        Some(array)
    }

    pub fn filled_array(&mut self, name: &Type, args: &[Reg]) -> Option<Value> {
        let (class, storage) = (self.resolve(name)?, name.component()?.storage()?);
        let length = self.graph.int(args.len() as i32);
        let array = self.emit(Op::NewArray(class), &[length]);
        for (&reg, index) in args.iter().zip(0..) {
            let (index, value) = (self.graph.int(index), self.read(reg, storage.into()));
            let store = self.store_element(storage, array, index, value);
            self.graph[store].is_setup = true;
        }
        Some(array)
    }

    /// The profile of this instruction, unless a guess about its class or length has failed.
    fn steady_site(&self) -> Option<&SiteProfile> {
        self.body.profile.site(self.pc).filter(|site| !site.failures.contains(Failures::TYPE))
    }

    /// Guards that an object has the only class that the profile has seen here.
    fn speculate_on_class(&mut self, object: Value) -> Value {
        match self.steady_site() {
            Some(site) if site.classes.len() == 1 && site.other_classes == 0 && !self.graph[object].ty.is_exact => {
                let class = site.classes[0].0;
                let has_class = self.emit(Op::HasClass(class), &[object]);
                let guarded =
                    self.emit(Op::Guard { expect: true, reason: Reason::UnexpectedClass }, &[has_class, object]);
                self.graph.sharpen(guarded, Ty::exactly(class));
                guarded
            }
            _ => object,
        }
    }

    /// Guards that a new array has the only length that the profile has seen here, so that it can be virtual.
    pub fn speculate_on_length(&mut self, length: Value) -> Value {
        let site =
            self.steady_site().filter(|site| site.counts.first().is_some_and(|&runs| runs >= FEWEST_TRUSTED_RUNS));
        match site.and_then(|site| site.length) {
            Some(usual) if usual <= LONGEST_GUARDED_ARRAY && self.graph.as_int(length).is_none() => {
                let usual = self.graph.int(usual);
                let is_usual = self.emit(Op::Test(Relation::Equal), &[length, usual]);
                self.emit(Op::Guard { expect: true, reason: Reason::UnexpectedLength }, &[is_usual]);
                usual
            }
            _ => length,
        }
    }

    pub fn fill_array(&mut self, array: Reg, data: &ArrayData) -> Value {
        let (array, size) = (self.object(array), usize::from(data.element_size));
        let count = data.bytes.len() / size;
        if count > 0 {
            let last = self.graph.int(count as i32 - 1);
            self.check_bounds(array, last);
        }
        match self.graph[array].ty.element_storage(self.graph.host) {
            Some(storage) if count <= MOST_VISIBLE_ELEMENTS => {
                for (bytes, index) in data.bytes.chunks_exact(size).zip(0..) {
                    let args = [array, self.graph.int(index), self.graph.constant(from_bytes(storage, bytes))];
                    self.emit(Op::Store(Location::Element(storage)), &args);
                }
            }
            _ => self.store_words(array, elements_offset(integer_of_size(size)), &data.bytes),
        }
        array
    }

    /// Stores bytes in the widest aligned pieces that fit.
    fn store_words(&mut self, object: Value, mut offset: u32, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let size = 1 << offset.trailing_zeros().min(bytes.len().ilog2()).min(3);
            let (storage, (word, rest)) = (integer_of_size(size), bytes.split_at(size));
            let [at, value] = [Constant::Long(offset.into()), from_bytes(storage, word)]
                .map(|constant| self.graph.constant(constant));
            self.emit(Op::RawStore { storage, is_volatile: false }, &[object, at, value]);
            (offset, bytes) = (offset + size as u32, rest);
        }
    }
}

fn integer_of_size(size: usize) -> Storage {
    [Storage::Byte, Storage::Short, Storage::Int, Storage::Long][size.ilog2() as usize]
}

fn from_bytes(storage: Storage, bytes: &[u8]) -> Constant {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    match storage {
        Storage::Long => Constant::Long(bits as i64),
        Storage::Float => Constant::Float(bits as u32),
        Storage::Double => Constant::Double(bits),
        _ => Constant::Int(bits as i32),
    }
}
