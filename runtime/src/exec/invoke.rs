//! Calls of any method: from Rust, from compiled code, and from the interpreter where it leaves its loop.

use dexlift_compiler::bytecode::{Storage, Width};
use dexlift_compiler::host::{ClassId, MethodId};
use smallvec::SmallVec;

use super::{Result, Thread, Value, interpreter, native, native_stack, transitions};
use crate::classes::{KnownMethod, Method, Prepared, Target};
use crate::decoded::Body;
use crate::memory::Ref;

/// The bits of each argument of a call, the receiver first. The references among them are no roots.
pub(super) type Arguments = SmallVec<[u64; 8]>;

impl<'vm> Thread<'vm> {
    /// Runs exactly this method, after initializing the class of a static one. The receiver comes first, and the
    /// arguments must be of the parameters' types.
    pub fn invoke(&mut self, method: &'vm Method, args: &[Value]) -> Result<Value> {
        let mut bits: Arguments = args.iter().map(|arg| arg.bits()).collect();
        if method.is_static() && !self.may_use(method.holder) {
            let is_reference = |index: usize| matches!(args[index], Value::Ref(_));
            keeping(self, &mut bits, is_reference, |t| t.initialize(t.classes.class(method.holder)))?;
        }
        let prepared = prepare_keeping(self, method, &mut bits)?;
        assert_eq!(args.len(), prepared.params.len(), "the number of arguments for {method}");
        count_and_run(self, method, prepared, &mut bits).map(|bits| Value::from_bits(prepared.result, bits))
    }

    /// Runs a hooked method itself, from inside its hook.
    pub fn invoke_unhooked(&mut self, method: &'vm Method, args: &[Value]) -> Result<Value> {
        let mut bits: Arguments = args.iter().map(|arg| arg.bits()).collect();
        let prepared = prepare_keeping(self, method, &mut bits)?;
        // The hook's mark stands for the method in stack traces, and its own frame does so now.
        self.stack.pop();
        let outcome = run_own_code(self, method, prepared, &bits);
        self.stack.push_native(method.id);
        outcome.map(|bits| Value::from_bits(prepared.result, bits))
    }

    /// Runs the method that the receiver's class selects.
    pub fn invoke_virtual(&mut self, method: &'vm Method, args: &[Value]) -> Result<Value> {
        let receiver = self.non_null(args[0].object())?;
        let target = select(self, self.space().class_of(receiver), method.id)?;
        self.invoke(target, args)
    }

    /// Makes an object with a constructor. `args` has no receiver.
    pub fn construct(&mut self, constructor: &'vm Method, args: &[Value]) -> Result<Ref> {
        let mut bits: Arguments = args.iter().map(|arg| arg.bits()).collect();
        let allocate = |t: &mut Self| t.new_instance(t.classes.class(constructor.holder));
        let object = keeping(self, &mut bits, |index| matches!(args[index], Value::Ref(_)), allocate)?;
        bits.insert(0, object.0.into());
        self.scoped(|t| {
            let (object, prepared) = (t.root(object), prepare_keeping(t, constructor, &mut bits)?);
            count_and_run(t, constructor, prepared, &mut bits).map(|_| t.get(object))
        })
    }

    /// Calls a method as Java would: a constructor gives a new object, and an instance method is called on `args[0]`.
    pub fn call(&mut self, method: KnownMethod, args: &[Value]) -> Result<Value> {
        match self.classes.known_method(method).map_err(|error| self.raise(&error))? {
            method if method.is_constructor() => self.construct(method, args).map(Value::Ref),
            method if method.is_static() => self.invoke(method, args),
            method => self.invoke_virtual(method, args),
        }
    }
}

/// Verifying a method may run its loader, so this is a safepoint.
#[inline(always)]
pub(super) fn prepare<'vm>(t: &mut Thread<'vm>, method: &'vm Method) -> Result<&'vm Prepared> {
    let classes = t.classes;
    method.prepared().map_or_else(|| t.linking(|| classes.prepare(method)), Ok)
}

/// As [`prepare`], for a call whose arguments are no roots.
#[inline(always)]
pub(super) fn prepare_keeping<'vm>(
    t: &mut Thread<'vm>,
    method: &'vm Method,
    args: &mut [u64],
) -> Result<&'vm Prepared> {
    if let Some(prepared) = method.prepared() {
        return Ok(prepared);
    }
    let params = method.params();
    keeping(t, args, |index| params[index] == Storage::Reference, |t| prepare(t, method))
}

/// The method that a call runs on an instance of `receiver`.
#[inline(never)]
pub(super) fn select<'vm>(t: &mut Thread<'vm>, receiver: ClassId, method: MethodId) -> Result<&'vm Method> {
    let classes = t.classes;
    classes.select(classes.class(receiver), classes.method(method)).map_err(|error| t.raise(&error))
}

/// Runs something that may move objects, and updates the references among `args`.
fn keeping<'vm, T>(
    t: &mut Thread<'vm>,
    args: &mut [u64],
    is_reference: impl Fn(usize) -> bool,
    action: impl FnOnce(&mut Thread<'vm>) -> T,
) -> T {
    t.scoped(|t| {
        let references = (0..args.len()).filter(|&index| is_reference(index));
        let locals: Vec<_> = references.map(|index| (index, t.root(Ref(args[index] as u32)))).collect();
        let outcome = action(t);
        locals.into_iter().for_each(|(index, local)| args[index] = t.get(local).0.into());
        outcome
    })
}

/// As [`run`], for a call that has not been counted towards compiling the method yet.
#[inline(always)]
pub(super) fn count_and_run<'vm>(
    t: &mut Thread<'vm>,
    method: &'vm Method,
    prepared: &'vm Prepared,
    args: &mut [u64],
) -> Result<u64> {
    if let Target::Bytecode(body) = &prepared.target
        && method.compiled_entry().is_none()
        && body.calls.tick()
    {
        let is_reference = |index| prepared.params[index] == Storage::Reference;
        keeping(t, args, is_reference, |t| t.vm.jit.on_hot_call(&mut t.mutator, &mut t.stack, body));
    }
    run(t, method, prepared, args)
}

/// Runs a method in whichever form it has now, and returns the bits of its result.
#[inline(always)]
pub(super) fn run<'vm>(t: &mut Thread<'vm>, method: &'vm Method, prepared: &'vm Prepared, args: &[u64]) -> Result<u64> {
    if t.stack.is_full() || native_stack::is_full(&t.mutator) {
        return Err(t.stack_overflow());
    }
    if method.has_hook() {
        native::call_hook(t, method, prepared, args)
    } else {
        run_own_code(t, method, prepared, args)
    }
}

#[inline(always)]
pub(super) fn run_own_code<'vm>(
    t: &mut Thread<'vm>,
    method: &'vm Method,
    prepared: &'vm Prepared,
    args: &[u64],
) -> Result<u64> {
    match &prepared.target {
        Target::Bytecode(body) => transitions::call_if_compiled(t, method, prepared, args)
            .unwrap_or_else(|| interpret(t, body, &prepared.params, args)),
        Target::Native(binding) => native::call(t, method, prepared, binding, args),
    }
}

fn interpret<'vm>(t: &mut Thread<'vm>, body: &'vm Body, params: &[Storage], args: &[u64]) -> Result<u64> {
    let floor = t.stack.depth();
    let Some(frame) = t.stack.push_frame(body) else { return Err(t.stack_overflow()) };
    let mut register = body.first_argument;
    for (param, &bits) in params.iter().zip(args) {
        frame.set_bits(register, param.width(), bits);
        register += 1 + u16::from(param.width() == Width::Wide);
    }
    interpreter::run(t, floor, Ok(0))
}
