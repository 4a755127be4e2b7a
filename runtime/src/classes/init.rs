//! Class initialization, as section 5.5 of the JVM specification defines it.
//!
//! A record's `init_state` is the whole protocol: a thread claims a class by swapping its own token in.

use std::sync::atomic::{AtomicU32, Ordering};

use dexlift_compiler::abi::INITIALIZED;
use dexlift_compiler::bytecode::{AccessFlags, EncodedValue, Storage};
use dexlift_compiler::host::ClassId;

use super::{Class, Field, LinkError, Origin};
use crate::heap::{Ref, Tracking};
use crate::vm::{Result, Runtime, Thread, Thrown, Value};

const UNINITIALIZED: u32 = 0;
const FAILED: u32 = INITIALIZED + 1;
/// Every other state is this plus the serial number of the thread that runs the initializer.
const RUNNING: u32 = FAILED + 1;

impl Runtime {
    #[inline(always)]
    fn init_state(&self, class: ClassId) -> &AtomicU32 {
        &self.space().class_record(class).init_state
    }

    /// Whether its initializer has finished.
    pub fn is_initialized(&self, class: &Class) -> bool {
        self.init_state(class.id).load(Ordering::Acquire) == INITIALIZED
    }

    /// The supertypes that are initialized before a class, in that order.
    fn initialized_first<'vm>(&'vm self, class: &'vm Class) -> impl Iterator<Item = &'vm Class> {
        let inherited = class.superclass.map_or(0, |parent| self.class(parent).all_interfaces.len());
        let interfaces = class.all_interfaces[inherited..].iter().map(|&id| self.class(id)).filter(|interface| {
            let is_bodiless = AccessFlags::ABSTRACT | AccessFlags::STATIC;
            interface.methods.iter().any(|method| !method.flags.intersects(is_bodiless))
        });
        class.superclass.map(|id| self.class(id)).into_iter().chain(interfaces).filter(|_| !class.is_interface())
    }

    /// Whether initializing a class would run guest code.
    pub fn has_initializer(&self, class: &Class) -> bool {
        class.initializer().is_some() || self.initialized_first(class).any(|first| self.has_initializer(first))
    }

    /// Initializes a class if no program can tell: that runs no code, makes no object and invalidates nothing.
    /// Returns whether the class is initialized now.
    pub fn initialize_silently(&self, class: &Class) -> bool {
        if self.is_initialized(class) {
            return true;
        }
        let is_silent = class.initializer().is_none()
            && class.tracking != Tracking::Finalizable
            && initial_values(class).next().is_none()
            && self.initialized_first(class).all(|first| self.initialize_silently(first))
            && self.admit_if_harmless(class);
        let state = self.init_state(class.id);
        is_silent && state.compare_exchange(UNINITIALIZED, INITIALIZED, Ordering::AcqRel, Ordering::Acquire).is_ok()
    }
}

impl<'vm> Thread<'vm> {
    /// Returns once the class is initialized, or at once if this thread is initializing it.
    pub fn initialize(&mut self, class: &'vm Class) -> Result<()> {
        if self.may_use(class.id) { Ok(()) } else { self.initialize_slowly(class) }
    }

    /// Whether [`Thread::initialize`] has nothing to do.
    #[inline(always)]
    pub fn may_use(&self, class: ClassId) -> bool {
        let state = self.vm.init_state(class).load(Ordering::Acquire);
        state == INITIALIZED || state == RUNNING + self.serial
    }

    #[cold]
    fn initialize_slowly(&mut self, class: &'vm Class) -> Result<()> {
        let (vm, state) = (self.vm, self.vm.init_state(class.id));
        loop {
            match state.compare_exchange(UNINITIALIZED, RUNNING + self.serial, Ordering::AcqRel, Ordering::Acquire) {
                Ok(_) => break,
                Err(INITIALIZED) => return Ok(()),
                Err(FAILED) => {
                    let message = format!("Could not initialize class {}", class.java_name());
                    return Err(self.throw("java/lang/NoClassDefFoundError", message));
                }
                Err(other_thread) => self.wait_for_change(state, other_thread)?,
            }
        }
        let outcome = self.run_initialization(class);
        // HotSpot initializes its core classes at start-up, so ours get another try after a full stack or heap.
        let failed = if class.origin == Origin::Core { UNINITIALIZED } else { FAILED };
        state.store(if outcome.is_ok() { INITIALIZED } else { failed }, Ordering::Release);
        std::mem::take(&mut *vm.classes.waiters.lock()).iter().for_each(|waiter| waiter.wake());
        outcome
    }

    fn wait_for_change(&mut self, state: &AtomicU32, from: u32) -> Result<()> {
        let (waiters, handle) = (&self.vm.classes.waiters, self.mutator.handle());
        // Every initializer that ends empties the list, so a thread signs up again before each look.
        let has_changed = || {
            waiters.lock().push(handle.clone());
            state.load(Ordering::Acquire) != from
        };
        self.mutator.wait_until(&mut self.stack, has_changed).map_err(|_| self.terminated())
    }

    fn run_initialization(&mut self, class: &'vm Class) -> Result<()> {
        self.admit(class);
        for (field, value) in initial_values(class) {
            let bits = self.initial_bits(field, value)?;
            self.space().store_bits(field.offset, field.storage, bits, false);
        }
        for first in self.vm.initialized_first(class) {
            self.initialize(first)?;
        }
        if class.tracking == Tracking::Finalizable {
            let finalizer = self.class("Ljava/lang/ref/Finalizer;")?;
            self.initialize(finalizer)?;
        }
        match class.initializer() {
            Some(initializer) => self.invoke(initializer, &[]).map(drop).map_err(|Thrown| self.wrap_failure()),
            None => Ok(()),
        }
    }

    /// Replaces what an initializer threw with an `ExceptionInInitializerError`, unless it is an `Error`.
    fn wrap_failure(&mut self) -> Thrown {
        let mut wrap = || -> Result<Ref> {
            let cause = self.catch()?;
            let error = self.class("Ljava/lang/Error;")?;
            if self.vm.is_subtype(self.class_of(cause), error) {
                return Ok(cause);
            }
            self.construct("java/lang/ExceptionInInitializerError.<init>(Ljava/lang/Throwable;)V", &[Value::Ref(cause)])
        };
        wrap().map_or(Thrown, |error| self.throw_object(error))
    }

    /// Nothing has checked that the value suits the field, and code trusts the field's type.
    fn initial_bits(&mut self, field: &Field, value: &EncodedValue) -> Result<u64> {
        let holds = |class: &str| matches!(field.ty.descriptor(), super::OBJECT) || field.ty.descriptor() == class;
        let is_int =
            matches!(field.storage, Storage::Boolean | Storage::Byte | Storage::Char | Storage::Short | Storage::Int);
        Ok(match *value {
            EncodedValue::Boolean(value) if is_int => value.into(),
            EncodedValue::Byte(value) if is_int => value as u64,
            EncodedValue::Char(value) if is_int => value.into(),
            EncodedValue::Short(value) if is_int => value as u64,
            EncodedValue::Int(value) if is_int || field.storage == Storage::Long => value as u64,
            EncodedValue::Long(value) if field.storage == Storage::Long => value as u64,
            EncodedValue::Float(value) if field.storage == Storage::Float => value.to_bits().into(),
            EncodedValue::Double(value) if field.storage == Storage::Double => value.to_bits(),
            EncodedValue::String(ref text) if holds("Ljava/lang/String;") => {
                let root = self.literal(text)?;
                self.space().load::<u32>(root).into()
            }
            EncodedValue::Type(ref name) if holds("Ljava/lang/Class;") => {
                let class = self.class(name.descriptor())?;
                if !self.vm.can_access_class(self.vm.class(field.holder), class) {
                    return Err(self.raise(&LinkError::inaccessible(class.java_name())));
                }
                self.mirror(class)?.0.into()
            }
            _ => {
                let class = self.vm.class(field.holder).java_name();
                let message = format!("the initial value of {class}.{} is no {}", field.name, field.ty.java_name());
                return Err(self.raise(&LinkError::malformed(message)));
            }
        })
    }
}

/// The static fields that start with something other than null.
fn initial_values(class: &Class) -> impl Iterator<Item = (&Field, &EncodedValue)> {
    let values = class.def.iter().flat_map(|def| &def.fields).map(|field| field.initial.as_ref());
    class.fields.iter().zip(values).filter_map(|(field, value)| {
        Some((field, value.filter(|value| field.is_static() && **value != EncodedValue::Null)?))
    })
}
