//! Unchecked access to fields and elements, for `Unsafe`. Only library classes can name these methods.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::fence;

use dexlift_compiler::abi::Address;
use dexlift_compiler::bytecode::Storage;

use crate::classes::Known;
use crate::exec::{Native, Result, Thread, natives};
use crate::memory::Ref;

pub(super) const NATIVES: &[Native] = natives! {
    "jdk/internal/misc/Raw.getBoolean(Ljava/lang/Object;J)Z" => get::<bool, false>,
    "jdk/internal/misc/Raw.putBoolean(Ljava/lang/Object;JZ)V" => put::<bool, false>,
    "jdk/internal/misc/Raw.getBooleanVolatile(Ljava/lang/Object;J)Z" => get::<bool, true>,
    "jdk/internal/misc/Raw.putBooleanVolatile(Ljava/lang/Object;JZ)V" => put::<bool, true>,
    "jdk/internal/misc/Raw.getByte(Ljava/lang/Object;J)B" => get::<i8, false>,
    "jdk/internal/misc/Raw.putByte(Ljava/lang/Object;JB)V" => put::<i8, false>,
    "jdk/internal/misc/Raw.getByteVolatile(Ljava/lang/Object;J)B" => get::<i8, true>,
    "jdk/internal/misc/Raw.putByteVolatile(Ljava/lang/Object;JB)V" => put::<i8, true>,
    "jdk/internal/misc/Raw.getChar(Ljava/lang/Object;J)C" => get::<u16, false>,
    "jdk/internal/misc/Raw.putChar(Ljava/lang/Object;JC)V" => put::<u16, false>,
    "jdk/internal/misc/Raw.getCharVolatile(Ljava/lang/Object;J)C" => get::<u16, true>,
    "jdk/internal/misc/Raw.putCharVolatile(Ljava/lang/Object;JC)V" => put::<u16, true>,
    "jdk/internal/misc/Raw.getShort(Ljava/lang/Object;J)S" => get::<i16, false>,
    "jdk/internal/misc/Raw.putShort(Ljava/lang/Object;JS)V" => put::<i16, false>,
    "jdk/internal/misc/Raw.getShortVolatile(Ljava/lang/Object;J)S" => get::<i16, true>,
    "jdk/internal/misc/Raw.putShortVolatile(Ljava/lang/Object;JS)V" => put::<i16, true>,
    "jdk/internal/misc/Raw.getInt(Ljava/lang/Object;J)I" => get::<i32, false>,
    "jdk/internal/misc/Raw.putInt(Ljava/lang/Object;JI)V" => put::<i32, false>,
    "jdk/internal/misc/Raw.getIntVolatile(Ljava/lang/Object;J)I" => get::<i32, true>,
    "jdk/internal/misc/Raw.putIntVolatile(Ljava/lang/Object;JI)V" => put::<i32, true>,
    "jdk/internal/misc/Raw.getLong(Ljava/lang/Object;J)J" => get::<i64, false>,
    "jdk/internal/misc/Raw.putLong(Ljava/lang/Object;JJ)V" => put::<i64, false>,
    "jdk/internal/misc/Raw.getLongVolatile(Ljava/lang/Object;J)J" => get::<i64, true>,
    "jdk/internal/misc/Raw.putLongVolatile(Ljava/lang/Object;JJ)V" => put::<i64, true>,
    "jdk/internal/misc/Raw.getFloat(Ljava/lang/Object;J)F" => get::<f32, false>,
    "jdk/internal/misc/Raw.putFloat(Ljava/lang/Object;JF)V" => put::<f32, false>,
    "jdk/internal/misc/Raw.getFloatVolatile(Ljava/lang/Object;J)F" => get::<f32, true>,
    "jdk/internal/misc/Raw.putFloatVolatile(Ljava/lang/Object;JF)V" => put::<f32, true>,
    "jdk/internal/misc/Raw.getDouble(Ljava/lang/Object;J)D" => get::<f64, false>,
    "jdk/internal/misc/Raw.putDouble(Ljava/lang/Object;JD)V" => put::<f64, false>,
    "jdk/internal/misc/Raw.getDoubleVolatile(Ljava/lang/Object;J)D" => get::<f64, true>,
    "jdk/internal/misc/Raw.putDoubleVolatile(Ljava/lang/Object;JD)V" => put::<f64, true>,
    "jdk/internal/misc/Raw.getReference(Ljava/lang/Object;J)Ljava/lang/Object;" => get::<Ref, false>,
    "jdk/internal/misc/Raw.putReference(Ljava/lang/Object;JLjava/lang/Object;)V" => put::<Ref, false>,
    "jdk/internal/misc/Raw.getReferenceVolatile(Ljava/lang/Object;J)Ljava/lang/Object;" => get::<Ref, true>,
    "jdk/internal/misc/Raw.putReferenceVolatile(Ljava/lang/Object;JLjava/lang/Object;)V" => put::<Ref, true>,
    "jdk/internal/misc/Raw.compareAndExchangeInt(Ljava/lang/Object;JII)I" => compare_and_exchange::<i32>,
    "jdk/internal/misc/Raw.compareAndExchangeLong(Ljava/lang/Object;JJJ)J" => compare_and_exchange::<i64>,
    "jdk/internal/misc/Raw.compareAndExchangeReference(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;" =>
        compare_and_exchange::<Ref>,
    "jdk/internal/misc/Raw.exchangeInt(Ljava/lang/Object;JI)I" => exchange::<i32>,
    "jdk/internal/misc/Raw.exchangeLong(Ljava/lang/Object;JJ)J" => exchange::<i64>,
    "jdk/internal/misc/Raw.exchangeReference(Ljava/lang/Object;JLjava/lang/Object;)Ljava/lang/Object;" =>
        exchange::<Ref>,
    "jdk/internal/misc/Raw.fetchAddInt(Ljava/lang/Object;JI)I" => |t: &mut Thread, object: Ref, at: i64, delta: i32| {
        t.space().atomic_u32(address(object, at)).fetch_add(delta as u32, SeqCst) as i32
    },
    "jdk/internal/misc/Raw.fetchAddLong(Ljava/lang/Object;JJ)J" => |t: &mut Thread, object: Ref, at: i64, delta: i64| {
        t.space().atomic_u64(address(object, at)).fetch_add(delta as u64, SeqCst) as i64
    },
    "jdk/internal/misc/Raw.fence()V" => |_: &mut Thread| fence(SeqCst),
    "jdk/internal/misc/Raw.newArrayLike(Ljava/lang/Object;I)Ljava/lang/Object;" =>
        |t: &mut Thread, array: Ref, length: i32| t.new_array(t.class_of(array), length),

    "jdk/internal/misc/Unsafe.objectFieldOffset(Ljava/lang/Class;Ljava/lang/String;)J" => field_offset,
    "jdk/internal/misc/Unsafe.arrayIndexScale(Ljava/lang/Class;)I" => index_scale,
    "jdk/internal/misc/Unsafe.allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;" =>
        |t: &mut Thread, _: Ref, class: Ref| t.new_instance(t.class_of_mirror(class)),
    "jdk/internal/misc/Unsafe.ensureClassInitialized(Ljava/lang/Class;)V" =>
        |t: &mut Thread, _: Ref, class: Ref| t.initialize(t.class_of_mirror(class)),
    "jdk/internal/misc/Unsafe.throwException(Ljava/lang/Throwable;)V" => throw_exception,
};

/// What a field can hold.
trait Content: Copy {
    const STORAGE: Storage;
    fn from_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! contents {
    ($($type:ty: $storage:ident, $from:expr, $to:expr;)*) => {$(
        impl Content for $type {
            const STORAGE: Storage = Storage::$storage;

            fn from_bits(bits: u64) -> Self {
                $from(bits)
            }

            fn bits(self) -> u64 {
                $to(self)
            }
        }
    )*};
}

contents! {
    bool: Boolean, |bits| bits != 0, u64::from;
    i8: Byte, |bits| bits as i8, |value| value as u64;
    u16: Char, |bits| bits as u16, u64::from;
    i16: Short, |bits| bits as i16, |value| value as u64;
    i32: Int, |bits| bits as i32, |value| value as u64;
    i64: Long, u64::cast_signed, i64::cast_unsigned;
    f32: Float, |bits| f32::from_bits(bits as u32), |value: f32| value.to_bits().into();
    f64: Double, f64::from_bits, f64::to_bits;
    Ref: Reference, |bits| Ref(bits as u32), |object: Ref| object.0.into();
}

fn address(object: Ref, offset: i64) -> Address {
    object.0.wrapping_add(offset as u32)
}

/// The object may be an instance or an array, whose cards differ.
fn mark_cards<T: Content>(t: &Thread, object: Ref, at: Address) {
    if T::STORAGE == Storage::Reference {
        t.space().mark_card(object.0);
        t.space().mark_card(at);
    }
}

fn get<T: Content, const IS_VOLATILE: bool>(t: &mut Thread, object: Ref, offset: i64) -> T {
    let (at, size) = (address(object, offset), T::STORAGE.size());
    T::from_bits(if at.is_multiple_of(size) {
        t.space().load_bits(at, T::STORAGE, IS_VOLATILE)
    } else {
        (0..size).map(|index| u64::from(t.space().load::<u8>(at + index)) << (8 * index)).sum()
    })
}

fn put<T: Content, const IS_VOLATILE: bool>(t: &mut Thread, object: Ref, offset: i64, value: T) {
    let (at, size) = (address(object, offset), T::STORAGE.size());
    if at.is_multiple_of(size) {
        t.space().store_bits(at, T::STORAGE, value.bits(), IS_VOLATILE);
    } else {
        (at..at + size).zip(value.bits().to_le_bytes()).for_each(|(at, byte)| t.space().store(at, byte));
    }
    mark_cards::<T>(t, object, at);
}

fn compare_and_exchange<T: Content>(t: &mut Thread, object: Ref, offset: i64, expected: T, value: T) -> T {
    let (at, expected, value) = (address(object, offset), expected.bits(), value.bits());
    mark_cards::<T>(t, object, at);
    T::from_bits(if T::STORAGE == Storage::Long {
        t.space().atomic_u64(at).compare_exchange(expected, value, SeqCst, SeqCst).unwrap_or_else(|found| found)
    } else {
        let outcome = t.space().atomic_u32(at).compare_exchange(expected as u32, value as u32, SeqCst, SeqCst);
        outcome.unwrap_or_else(|found| found).into()
    })
}

fn exchange<T: Content>(t: &mut Thread, object: Ref, offset: i64, value: T) -> T {
    let at = address(object, offset);
    mark_cards::<T>(t, object, at);
    T::from_bits(if T::STORAGE == Storage::Long {
        t.space().atomic_u64(at).swap(value.bits(), SeqCst)
    } else {
        t.space().atomic_u32(at).swap(value.bits() as u32, SeqCst).into()
    })
}

/// For a static field, its address. Whoever knows it can write the field unseen.
fn field_offset(t: &mut Thread, _: Ref, holder: Ref, name: Ref) -> Result<i64> {
    let (holder, name) = (t.non_null(holder)?, t.non_null(name)?);
    let (holder, name) = (t.class_of_mirror(holder), t.string(name));
    let field = holder.field(&name).ok_or_else(|| t.throw(Known::InternalError, name))?;
    t.distrust(field);
    Ok(field.offset.into())
}

fn index_scale(t: &mut Thread, _: Ref, class: Ref) -> Result<i32> {
    let element = t.class_of_mirror(class).element();
    element.map(|element| element.size() as i32).ok_or_else(|| t.throw_bare(Known::IllegalArgumentException))
}

fn throw_exception(t: &mut Thread, _: Ref, thrown: Ref) -> Result<()> {
    let thrown = t.non_null(thrown)?;
    Err(t.throw_object(thrown))
}
