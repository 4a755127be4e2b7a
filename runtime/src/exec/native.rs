//! Native methods: plain Rust functions, whose types say how arguments and results are converted.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use dexlift_compiler::bytecode::{MethodRef, Storage, Type};
use dexlift_compiler::host::MethodId;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Result, Thread, Value};
use crate::classes::{Binding, Class, Known, Method, Origin, Prepared};
use crate::memory::{Local, Ref};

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
        &[$($crate::exec::Native {
            name: $name,
            call: |t, args| $crate::exec::NativeFn::call_native(&$function, t, args),
            shape: || $crate::exec::NativeFn::shape(&$function),
        }),*]
    };
}
pub(crate) use natives;

/// The embedder's code for a method. It takes the receiver first, and its result must be of the method's type.
pub(crate) type HostBody = Arc<dyn Fn(&mut Thread<'_>, &[Value]) -> Result<Value> + Send + Sync>;

/// All that can stand behind a native method.
pub(crate) struct Natives {
    /// For the library's methods.
    pub library: Vec<&'static Native>,
    /// For the program's methods.
    pub host: Vec<(MethodRef, HostBody)>,
    /// For the methods that are hooked.
    pub hooks: Mutex<FxHashMap<MethodId, HostBody>>,
    /// What the library's natives keep for this VM. Only they know its type.
    pub state: Arc<dyn Any + Send + Sync>,
}

const SET_UP: [&str; 6] = ["initIDs", "initNative", "registerNatives", "init", "init0", "initialize0"];
const NETWORK: [&str; 4] = ["Ljava/net/", "Ljdk/net/", "Lsun/net/", "Lsun/nio/ch/Net;"];

impl Natives {
    fn bind(&self, class: &Class, method: &Method) -> Option<Binding> {
        if class.origin == Origin::App {
            let wanted = method.reference();
            return self.host.iter().position(|(hosted, _)| *hosted == wanted).map(Binding::Host);
        }
        let descriptor = class.name.descriptor();
        let name =
            format!("{}.{}{}", &descriptor[1..descriptor.len() - 1], method.name.trim_end_matches('$'), method.proto);
        // On HotSpot these only look up what a class's other natives need.
        let name = if SET_UP.contains(&&*method.name) && method.is_static() && name.ends_with("()V") {
            "set-up"
        } else {
            &name
        };
        let index = self.library.iter().position(|native| native.name == name)?;
        let letter = |ty: &Type| if ty.is_reference() { Some('L') } else { ty.descriptor().chars().next() };
        let types = (!method.is_static()).then_some(&class.name).into_iter().chain(&*method.proto.params);
        let shape: Vec<_> = types.chain([&method.proto.result]).filter_map(letter).collect();
        assert_eq!((self.library[index].shape)(), shape, "the function for {name} has other types");
        Some(Binding::Library(index))
    }
}

/// Runs a native method, whose function is looked for at its first call.
#[inline(always)]
pub(super) fn call(
    t: &mut Thread<'_>,
    method: &Method,
    prepared: &Prepared,
    binding: &OnceLock<Binding>,
    args: &[u64],
) -> Result<u64> {
    let binding = binding.get().map_or_else(|| bind(t, method, binding), |&binding| Ok(binding))?;
    t.stack.push_native(method.id);
    let outcome = t.scoped(|t| {
        if t.classes.has_guests() {
            keep_arguments(t, prepared, args);
        }
        match binding {
            Binding::Library(index) => (t.vm.natives.library[index].call)(t, args),
            Binding::Host(index) => call_host(t, prepared, &t.vm.natives.host[index].1, args),
        }
    });
    t.stack.pop();
    outcome
}

/// Runs the embedder's code in the place of a method's own.
#[cold]
pub(super) fn call_hook(t: &mut Thread<'_>, method: &Method, prepared: &Prepared, args: &[u64]) -> Result<u64> {
    let hook = Arc::clone(&t.vm.natives.hooks.lock()[&method.id]);
    t.stack.push_native(method.id);
    let outcome = t.scoped(|t| call_host(t, prepared, &hook, args));
    t.stack.pop();
    outcome
}

/// A native may hold the class of any argument across a safepoint, so none may be unloaded until it returns.
#[inline(always)]
fn keep_arguments(t: &mut Thread<'_>, prepared: &Prepared, args: &[u64]) {
    let references = prepared.params.iter().zip(args).filter(|&(&param, _)| param == Storage::Reference);
    references.for_each(|(_, &bits)| _ = t.root(Ref(bits as u32)));
}

#[cold]
fn bind(t: &mut Thread<'_>, method: &Method, binding: &OnceLock<Binding>) -> Result<Binding> {
    let class = t.classes.class(method.holder);
    t.vm.natives.bind(class, method).map(|found| *binding.get_or_init(|| found)).ok_or_else(|| {
        let is_network = || NETWORK.iter().any(|start| class.name.descriptor().starts_with(start));
        match class.origin {
            Origin::App => t.note_gap(format_args!("the native method {method}; supply a stand-in or a hook")),
            _ if is_network() => t.note_gap("the network"),
            _ => t.note_gap(format_args!("the native method {method}")),
        }
        let lacking = if class.origin == Origin::App { "JNI" } else { "network, processes or windows" };
        let refusal = format_args!("the native method {method} is not supported: dexlift offers no {lacking}");
        t.throw(Known::UnsatisfiedLinkError, refusal)
    })
}

#[inline(never)]
fn call_host(t: &mut Thread<'_>, prepared: &Prepared, body: &HostBody, args: &[u64]) -> Result<u64> {
    let values = prepared.params.iter().zip(args).map(|(&param, &bits)| Value::from_bits(Some(param), bits));
    body(t, &values.collect::<Vec<_>>()).map(Value::bits)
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
