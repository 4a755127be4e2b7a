//! Class initialization, as section 5.5 of the JVM specification defines it.

use dexlift_compiler::bytecode::{EncodedValue, Storage};
use dexlift_compiler::host::ClassId;

use super::{Purpose, Result, Thread, Thrown, Value};
use crate::classes::{Claim, Class, Field, Known, KnownMethod, LinkError, Loader, Origin};
use crate::memory::{Ref, Tracking};

impl<'vm> Thread<'vm> {
    /// Returns once the class is initialized, or at once if this thread is initializing it.
    pub fn initialize(&mut self, class: &'vm Class) -> Result<()> {
        if self.may_use(class.id) { Ok(()) } else { initialize_slowly(self, class) }
    }

    /// Whether [`Thread::initialize`] has nothing to do.
    #[inline(always)]
    pub(super) fn may_use(&self, class: ClassId) -> bool {
        self.classes.is_ready_for(class, self.serial)
    }
}

#[cold]
fn initialize_slowly<'vm>(t: &mut Thread<'vm>, class: &'vm Class) -> Result<()> {
    let (classes, serial, handle) = (t.classes, t.serial, t.mutator.handle());
    let mut claim = classes.claim(class, serial, &handle);
    if claim == Claim::Taken {
        let try_again = || {
            claim = classes.claim(class, serial, &handle);
            claim != Claim::Taken
        };
        t.mutator.wait_until(&mut t.stack, try_again).map_err(|_| t.terminated())?;
    }
    classes.taints_of(class).iter().for_each(|influence| t.note(influence));
    match claim {
        Claim::Granted => {
            // A program gives one answer, so only calls must know which class has depended on what.
            let is_watched = t.vm.stopper.purpose() == Purpose::Call;
            if is_watched {
                classes.watch_tainted();
                t.initializing.push(class.id);
            }
            let outcome = run_initialization(t, class);
            t.initializing.pop_if(|_| is_watched);
            classes.finish_initializing(class, outcome.is_ok());
            outcome
        }
        Claim::Failed => {
            Err(t.throw(Known::NoClassDefFoundError, format_args!("Could not initialize class {}", class.java_name())))
        }
        Claim::Initialized | Claim::Taken => Ok(()),
    }
}

fn run_initialization<'vm>(t: &mut Thread<'vm>, class: &'vm Class) -> Result<()> {
    t.vm.jit.admit(&mut t.mutator, &mut t.stack, class);
    let sets_statics_first = t.classes.sources.platform.sets_statics_first() || class.origin != Origin::App;
    if sets_statics_first {
        set_initial_values(t, class)?;
    }
    for first in t.classes.initialized_first(class) {
        t.initialize(first)?;
    }
    if !sets_statics_first {
        set_initial_values(t, class)?;
    }
    if class.tracking == Tracking::Finalizable {
        t.initialize(t.classes.core(Known::Finalizer))?;
    }
    match class.initializer() {
        Some(initializer) => t.invoke(initializer, &[]).map(drop).map_err(|Thrown| wrap_failure(t)),
        None => Ok(()),
    }
}

fn set_initial_values(t: &mut Thread<'_>, class: &Class) -> Result<()> {
    class.initial_values().try_for_each(|(field, value)| {
        initial_bits(t, field, value).map(|bits| t.space().store_bits(field.offset, field.storage, bits, false))
    })
}

/// Replaces what an initializer threw with an `ExceptionInInitializerError`, unless it is an `Error`.
fn wrap_failure(t: &mut Thread<'_>) -> Thrown {
    let mut wrap = || -> Result<Ref> {
        let cause = t.catch()?;
        if t.classes.is_subtype(t.class_of(cause), t.classes.core(Known::Error)) {
            return Ok(cause);
        }
        t.call(KnownMethod::NewInitializerError, &[Value::Ref(cause)]).map(Value::object)
    };
    wrap().map_or(Thrown, |error| t.throw_object(error))
}

/// Nothing has checked that the value suits the field, and code trusts the field's type.
fn initial_bits(t: &mut Thread<'_>, field: &Field, value: &EncodedValue) -> Result<u64> {
    let holder = t.classes.class(field.holder);
    let classes = t.classes;
    let holds =
        |class| classes.load(Loader::BOOT, &field.ty).is_ok_and(|ty| classes.is_subtype(classes.core(class), ty));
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
        EncodedValue::String(ref text) if holds(Known::String) => {
            let root = t.literal(holder, text)?;
            t.space().load::<u32>(root).into()
        }
        EncodedValue::Type(ref name) if holds(Known::Class) => {
            let class = t.load(holder.loader, name)?;
            if !t.classes.can_access_class(holder, class) {
                return Err(t.raise(&LinkError::inaccessible(class.java_name())));
            }
            t.mirror(class)?.0.into()
        }
        _ => {
            let (class, ty) = (holder.java_name(), field.ty.java_name());
            let message = format_args!("the initial value of {class}.{} is no {ty}", field.name);
            return Err(t.throw(Known::ClassFormatError, message));
        }
    })
}
