//! Native methods: plain Rust functions, whose types say how arguments and results are converted.

use dexlift_compiler::bytecode::Type;

use super::{Result, Thread, traces};
use crate::classes::{Class, Method};
use crate::heap::Ref;
use crate::threads::Local;

/// Takes the bits of each argument, the receiver first, and returns those of the result.
pub(crate) type Call = fn(&mut Thread<'_>, &[u64]) -> Result<u64>;

pub(crate) struct Native {
    /// Such as `java/lang/Object.hashCode()I`.
    pub name: &'static str,
    pub call: Call,
    /// The descriptor letters of the Rust function's parameters and then of its result, `L` for any reference.
    pub shape: fn() -> Vec<char>,
}

/// A table of natives: `"java/lang/Object.hashCode()I" => function`, with commas between.
macro_rules! natives {
    ($($name:literal => $function:expr),* $(,)?) => {
        &[$($crate::vm::Native {
            name: $name,
            call: |t, args| $crate::vm::NativeFn::call_native(&$function, t, args),
            shape: || $crate::vm::NativeFn::shape(&$function),
        }),*]
    };
}
pub(crate) use natives;

pub(super) fn all() -> impl Iterator<Item = &'static Native> {
    crate::natives::TABLES.iter().copied().chain([traces::NATIVES]).flatten()
}

/// The function behind a native method of the library.
pub(super) fn find(class: &Class, method: &Method) -> Option<Call> {
    let descriptor = class.name.descriptor();
    let name = format!("{}.{}{}", &descriptor[1..descriptor.len() - 1], method.name, method.proto);
    let native = all().find(|native| native.name == name)?;
    let letter = |ty: &Type| if ty.is_reference() { Some('L') } else { ty.descriptor().chars().next() };
    let types = (!method.is_static()).then_some(&class.name).into_iter().chain(&*method.proto.params);
    let shape: Vec<_> = types.chain([&method.proto.result]).filter_map(letter).collect();
    assert_eq!((native.shape)(), shape, "the function for {name} has other types");
    Some(native.call)
}

pub(crate) trait Argument {
    const LETTER: char;
    fn from_bits(t: &mut Thread<'_>, bits: u64) -> Self;
}

pub(crate) trait Outcome {
    const LETTER: char;
    fn into_bits(self) -> Result<u64>;
}

macro_rules! conversions {
    ($($ty:ty: $letter:literal, $from:expr, $into:expr;)*) => {$(
        impl Argument for $ty {
            const LETTER: char = $letter;

            #[inline(always)]
            fn from_bits(_: &mut Thread<'_>, bits: u64) -> Self {
                ($from)(bits)
            }
        }

        impl Outcome for $ty {
            const LETTER: char = $letter;

            #[inline(always)]
            fn into_bits(self) -> Result<u64> {
                Ok(($into)(self))
            }
        }
    )*};
}

conversions! {
    (): 'V', |_| (), |()| 0;
    bool: 'Z', |bits| bits as u32 != 0, u64::from;
    i8: 'B', |bits| bits as i8, |value| u64::from(value as u32);
    u16: 'C', |bits| bits as u16, u64::from;
    i16: 'S', |bits| bits as i16, |value| u64::from(value as u32);
    i32: 'I', |bits| bits as i32, |value| u64::from(value as u32);
    i64: 'J', u64::cast_signed, i64::cast_unsigned;
    f32: 'F', |bits| f32::from_bits(bits as u32), |value: f32| value.to_bits().into();
    f64: 'D', f64::from_bits, f64::to_bits;
    Ref: 'L', |bits| Ref(bits as u32), |object: Ref| object.0.into();
}

impl Argument for Local {
    const LETTER: char = 'L';

    #[inline(always)]
    fn from_bits(t: &mut Thread<'_>, bits: u64) -> Self {
        t.root(Ref(bits as u32))
    }
}

impl<T: Outcome> Outcome for Result<T> {
    const LETTER: char = T::LETTER;

    #[inline(always)]
    fn into_bits(self) -> Result<u64> {
        self?.into_bits()
    }
}

/// A function that can be a native method. `Params` tells the implementations for each length apart.
pub(crate) trait NativeFn<Params> {
    fn call_native(&self, t: &mut Thread<'_>, args: &[u64]) -> Result<u64>;
    fn shape(&self) -> Vec<char>;
}

macro_rules! native_functions {
    ($(($($param:ident $index:tt),*))*) => {$(
        impl<F, R: Outcome, $($param: Argument),*> NativeFn<($($param,)*)> for F
        where
            F: Fn(&mut Thread<'_>, $($param),*) -> R,
        {
            #[inline(always)]
            fn call_native(&self, t: &mut Thread<'_>, _args: &[u64]) -> Result<u64> {
                let _values = ((), $($param::from_bits(t, _args[$index - 1]),)*);
                self(t, $(_values.$index),*).into_bits()
            }

            fn shape(&self) -> Vec<char> {
                vec![$($param::LETTER,)* R::LETTER]
            }
        }
    )*};
}

native_functions! {
    ()
    (A 1)
    (A 1, B 2)
    (A 1, B 2, C 3)
    (A 1, B 2, C 3, D 4)
    (A 1, B 2, C 3, D 4, E 5)
    (A 1, B 2, C 3, D 4, E 5, G 6)
    (A 1, B 2, C 3, D 4, E 5, G 6, H 7)
    (A 1, B 2, C 3, D 4, E 5, G 6, H 7, I 8)
    (A 1, B 2, C 3, D 4, E 5, G 6, H 7, I 8, J 9)
    (A 1, B 2, C 3, D 4, E 5, G 6, H 7, I 8, J 9, K 10)
}
