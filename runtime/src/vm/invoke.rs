//! Calls of any method, from Rust, from compiled code, and from the interpreter where it leaves its loop.

use dexlift_compiler::bytecode::{AccessFlags, Proto, Storage, Width};
use dexlift_compiler::host::{ClassId, MethodId};
use smallvec::SmallVec;

use super::config::HostBody;
use super::{Activation, Result, Thread, Value, native, native_stack};
use crate::classes::{Class, LinkError, Method, Origin};
use crate::heap::Ref;
use crate::interpreter::{self, Body};

/// What a call of a method needs.
pub(crate) struct Prepared {
    /// The receiver first.
    pub params: Box<[Storage]>,
    pub result: Option<Storage>,
    pub target: Target,
}

pub(crate) enum Target {
    Bytecode(Body),
    Native(native::Call),
    Host(HostBody),
}

impl Method {
    /// The interpreter's form of a method that has been called.
    #[inline(always)]
    pub fn body(&self) -> Option<&Body> {
        match &self.prepared.get()?.target {
            Target::Bytecode(body) => Some(body),
            Target::Native(_) | Target::Host(_) => None,
        }
    }
}

impl super::Runtime {
    /// Gets a method ready to be called.
    pub fn prepare<'vm>(&self, method: &'vm Method) -> std::result::Result<&'vm Prepared, LinkError> {
        if let Some(prepared) = method.prepared.get() {
            return Ok(prepared);
        }
        let target = if method.flags.contains(AccessFlags::NATIVE) {
            self.bind(method)?
        } else {
            let body = Body::new(method.id, self.code(method)?);
            self.jit.arm(&body);
            Target::Bytecode(body)
        };
        let receiver = (!method.is_static()).then_some(Storage::Reference);
        let params = receiver.into_iter().chain(method.proto.params.iter().filter_map(|ty| ty.storage())).collect();
        Ok(method.prepared.get_or_init(|| Box::new(Prepared { params, result: method.proto.result.storage(), target })))
    }

    fn bind(&self, method: &Method) -> std::result::Result<Target, LinkError> {
        let class = self.class(method.holder);
        let target = if class.origin == Origin::App {
            let mut hosted = self.sources.host_methods_of(&class.name);
            let host = hosted.find(|host| host.method.name == method.name && host.method.proto == method.proto);
            host.map(|host| Target::Host(host.body.clone()))
        } else {
            native::find(class, method).map(Target::Native)
        };
        let lacking = if class.origin == Origin::App { "JNI" } else { "files, network, processes or raw memory" };
        let refusal = format_args!("the native method {method} is not supported: dexlift offers no {lacking}");
        target.ok_or_else(|| LinkError::new("java/lang/UnsatisfiedLinkError", refusal))
    }
}

impl<'vm> Thread<'vm> {
    #[inline(always)]
    pub fn prepare(&mut self, method: &'vm Method) -> Result<&'vm Prepared> {
        match method.prepared.get() {
            Some(prepared) => Ok(prepared),
            None => self.vm.prepare(method).map_err(|error| self.raise(&error)),
        }
    }

    /// Runs exactly this method, after initializing the class of a static one. The receiver comes first, and the
    /// arguments must be of the parameters' types.
    pub fn invoke(&mut self, method: &'vm Method, args: &[Value]) -> Result<Value> {
        let mut bits: SmallVec<[u64; 8]> = args.iter().map(|arg| arg.bits()).collect();
        if method.is_static() && !self.may_use(method.holder) {
            let is_reference = |index: usize| matches!(args[index], Value::Ref(_));
            self.keeping(&mut bits, is_reference, |t| t.initialize(t.vm.class(method.holder)))?;
        }
        let prepared = self.prepare(method)?;
        assert_eq!(args.len(), prepared.params.len(), "the number of arguments for {method}");
        self.call_counted(method, &mut bits).map(|bits| Value::from_bits(prepared.result, bits))
    }

    /// Runs the method that the receiver's class selects.
    pub fn invoke_virtual(&mut self, method: &'vm Method, args: &[Value]) -> Result<Value> {
        let receiver = self.non_null(args[0].object())?;
        let target = self.select(self.space().class_of(receiver), method.id)?;
        self.invoke(target, args)
    }

    /// The method that a call runs on an instance of `receiver`.
    #[inline(never)]
    pub fn select(&mut self, receiver: ClassId, method: MethodId) -> Result<&'vm Method> {
        let vm = self.vm;
        vm.select(vm.class(receiver), vm.method(method)).map_err(|error| self.raise(&error))
    }

    /// Calls a method that is named as in `java/lang/Thread.attach()V`: statically, or virtually on `args[0]`.
    pub fn call(&mut self, name: &str, args: &[Value]) -> Result<Value> {
        let (_, method) = self.named_method(name)?;
        if method.is_static() { self.invoke(method, args) } else { self.invoke_virtual(method, args) }
    }

    /// Makes an object with a constructor that is named as for [`Thread::call`]. `args` has no receiver.
    pub fn construct(&mut self, name: &str, args: &[Value]) -> Result<Ref> {
        let (class, constructor) = self.named_method(name)?;
        let mut bits: SmallVec<[u64; 8]> = args.iter().map(|arg| arg.bits()).collect();
        let object =
            self.keeping(&mut bits, |index| matches!(args[index], Value::Ref(_)), |t| t.new_instance(class))?;
        bits.insert(0, object.0.into());
        let object = self.root(object);
        let outcome = self.call_counted(constructor, &mut bits);
        let object = self.mutator.pop_local(object);
        outcome.map(|_| object)
    }

    fn named_method(&mut self, name: &str) -> Result<(&'vm Class, &'vm Method)> {
        let parts = name.split_once('.').and_then(|(class, rest)| Some((class, rest.split_at(rest.find('(')?))));
        let (class, (member, proto)) = parts.expect("a method is named by its class, name and prototype");
        let class = self.class(&format!("L{class};"))?;
        let method = Proto::parse(proto).and_then(|proto| self.vm.find_method(class, member, &proto));
        method.map(|method| (class, method)).ok_or_else(|| self.throw("java/lang/NoSuchMethodError", name))
    }

    /// Runs something that may move objects, and updates the references among `args`.
    fn keeping<T>(
        &mut self,
        args: &mut [u64],
        is_reference: impl Fn(usize) -> bool,
        action: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.scoped(|t| {
            let references = (0..args.len()).filter(|&index| is_reference(index));
            let locals: Vec<_> = references.map(|index| (index, t.root(Ref(args[index] as u32)))).collect();
            let outcome = action(t);
            locals.into_iter().for_each(|(index, local)| args[index] = t.get(local).0.into());
            outcome
        })
    }

    /// As [`Thread::call_with_bits`], for a call that tiering has not heard of.
    #[inline(always)]
    pub fn call_counted(&mut self, method: &'vm Method, args: &mut [u64]) -> Result<u64> {
        let prepared = self.prepare(method)?;
        if let Target::Bytecode(body) = &prepared.target
            && method.compiled_entry().is_none()
            && body.calls.tick()
        {
            self.keeping(args, |index| prepared.params[index] == Storage::Reference, |t| t.on_hot_call(body));
        }
        self.call_with_bits(method, prepared, args)
    }

    /// Runs a method with the bits of each argument, which are no roots.
    #[inline(always)]
    pub fn call_with_bits(&mut self, method: &'vm Method, prepared: &'vm Prepared, args: &[u64]) -> Result<u64> {
        if self.stack.is_full() || self.native_stack_left().is_none() {
            return Err(self.stack_overflow());
        }
        match &prepared.target {
            Target::Bytecode(body) => match method.compiled_entry() {
                Some(entry) => self.call_compiled(entry, method.id, prepared, args),
                None => self.interpret(body, &prepared.params, args),
            },
            Target::Native(native) => self.as_native(method, |t| native(t, args)),
            Target::Host(host) => self.call_host(method, prepared, host, args),
        }
    }

    /// How far the machine's stack is from its limit, unless it is past that.
    #[inline(always)]
    pub fn native_stack_left(&self) -> Option<usize> {
        native_stack::here().checked_sub(self.mutator.stack_limit())
    }

    fn interpret(&mut self, body: &'vm Body, params: &[Storage], args: &[u64]) -> Result<u64> {
        let floor = self.stack.top();
        let Some(frame) = self.stack.push_interpreted(body) else { return Err(self.stack_overflow()) };
        let mut register = body.first_argument;
        for (param, &bits) in params.iter().zip(args) {
            frame.set_bits(register, param.width(), bits);
            register += 1 + u16::from(param.width() == Width::Wide);
        }
        interpreter::run(self, floor, Ok(0))
    }

    #[inline(always)]
    fn as_native(&mut self, method: &Method, run: impl FnOnce(&mut Self) -> Result<u64>) -> Result<u64> {
        let mark = self.stack.push_mark(Activation::Native(method.id));
        let outcome = self.scoped(run);
        self.stack.pop(mark);
        outcome
    }

    #[inline(never)]
    fn call_host(&mut self, method: &Method, prepared: &Prepared, host: &HostBody, args: &[u64]) -> Result<u64> {
        let values = prepared.params.iter().zip(args).map(|(&param, &bits)| Value::from_bits(Some(param), bits));
        self.as_native(method, |t| host(t, &values.collect::<Vec<_>>()).map(Value::bits))
    }
}
