//! `LambdaMetafactory`: a class for each lambda or method reference.

use std::sync::Arc;

use super::builder::{Builder, method};
use super::classes::{MAX_PARAMETERS, add_field, add_initializer, add_method};
use crate::model::well_known::{CLASS, CONSTRUCTOR, OBJECT, OBJECT_ARRAY, SERIALIZABLE, STRING};
use crate::model::{
    AccessFlags, CallSite, Class, Code, EncodedValue, FieldRef, HandleKind, HandleTarget, Insn, InvokeKind,
    MethodHandle, MethodRef, Proto, Type,
};

const FLAG_SERIALIZABLE: i32 = 1;
const FLAG_MARKERS: i32 = 2;
const FLAG_BRIDGES: i32 = 4;

/// Fills `class`, and gives the static method that makes its instances.
pub(super) fn lower(class: &mut Class, site: &CallSite) -> Option<Arc<MethodRef>> {
    use EncodedValue::{MethodHandle, MethodType};
    let [MethodType(erased), MethodHandle(target), MethodType(enforced), extras @ ..] = &site.arguments[..] else {
        return None;
    };
    if !site.proto.result.is_class() || site.name.starts_with('<') {
        return None;
    }
    class.interfaces.push(site.proto.result.clone());
    let mut protos = vec![erased];
    read_extras(extras, &mut class.interfaces, &mut protos)?;

    let instance_flags = AccessFlags::PRIVATE | AccessFlags::FINAL;
    let captures = site.proto.params.iter().enumerate();
    let captures: Vec<_> =
        captures.map(|(n, ty)| add_field(class, &format!("arg${}", n + 1), ty, instance_flags)).collect();
    for proto in protos {
        let code = forward(&class.name, &captures, proto, enforced, target)?;
        add_method(class, &site.name, proto.clone(), AccessFlags::PUBLIC, code);
    }
    if matches!(extras, [EncodedValue::Int(flags), ..] if flags & FLAG_SERIALIZABLE != 0) {
        add_write_replace(class, &captures, site, [erased, enforced], target)?;
    }
    let constructor = add_constructor(class, &captures, site.proto.params.clone());

    let (mut factory, arguments) = Builder::new(None, &site.proto.params, 1);
    let lambda = if captures.is_empty() {
        factory.get(0, None, &add_singleton(class, &constructor))
    } else {
        factory.construct(0, &constructor, &arguments)
    };
    factory.leave(&lambda);
    Some(add_method(class, "get$Lambda", site.proto.clone(), AccessFlags::STATIC, factory.finish()))
}

/// Reads the further interfaces and bridges that `altMetafactory` takes.
fn read_extras<'a>(extras: &'a [EncodedValue], interfaces: &mut Vec<Type>, protos: &mut Vec<&'a Proto>) -> Option<()> {
    let [EncodedValue::Int(flags), rest @ ..] = extras else { return extras.is_empty().then_some(()) };
    let mut rest = rest;
    let mut counted = |flag: i32| match rest {
        _ if flags & flag == 0 => Some(&[][..]),
        [EncodedValue::Int(count), items @ ..] => {
            let list;
            (list, rest) = items.split_at_checked(usize::try_from(*count).ok().filter(|&n| n <= MAX_PARAMETERS)?)?;
            Some(list)
        }
        _ => None,
    };
    let serializable = EncodedValue::Type(Type::new(SERIALIZABLE));
    for marker in counted(FLAG_MARKERS)?.iter().chain((flags & FLAG_SERIALIZABLE != 0).then_some(&serializable)) {
        let EncodedValue::Type(marker) = marker else { return None };
        if !interfaces.contains(marker) {
            interfaces.push(marker.clone());
        }
    }
    for bridge in counted(FLAG_BRIDGES)? {
        let EncodedValue::MethodType(bridge) = bridge else { return None };
        if !protos.contains(&bridge) {
            protos.push(bridge);
        }
    }
    Some(())
}

fn add_constructor(class: &mut Class, captures: &[Arc<FieldRef>], params: Arc<[Type]>) -> Arc<MethodRef> {
    let (mut code, arguments) = Builder::new(Some(&class.name), &params, 0);
    code.call(InvokeKind::Direct, &method(OBJECT, CONSTRUCTOR, &[], "V"), &arguments[..1]);
    for (field, value) in captures.iter().zip(&arguments[1..]) {
        code.put(value, Some(&arguments[0]), field);
    }
    code.emit(Insn::ReturnVoid);
    let flags = AccessFlags::PRIVATE | AccessFlags::CONSTRUCTOR;
    add_method(class, CONSTRUCTOR, Proto { params, result: Type::new("V") }, flags, code.finish())
}

/// Adds the method by which serialization writes a `SerializedLambda` in the lambda's place.
fn add_write_replace(
    class: &mut Class,
    captures: &[Arc<FieldRef>],
    site: &CallSite,
    [erased, enforced]: [&Proto; 2],
    handle: &MethodHandle,
) -> Option<()> {
    // Temporaries: three for boxing, then the constructor's arguments, then the captured values.
    const FIRST: usize = 3;
    let HandleTarget::Method(target) = &handle.target else { return None };
    let params = [CLASS, STRING, STRING, STRING, "I", STRING, STRING, STRING, STRING, OBJECT_ARRAY];
    let (mut code, this) = Builder::new(Some(&class.name), &[], FIRST + params.len() + captures.len());
    let host = Builder::temporary(FIRST, &Type::new(CLASS));
    code.emit(Insn::ConstClass { dst: host.register, class: class.nesting.nest_host.clone()? });
    let internal = |class: &Type| class.descriptor().trim_end_matches(';').replacen('L', "", class.is_class().into());
    let interface = [internal(&site.proto.result), site.name.to_string(), erased.to_string()];
    let method_behind =
        [internal(&target.class), target.name.to_string(), target.proto.to_string(), enforced.to_string()];
    let mut arguments = vec![host];
    for text in interface.into_iter().map(Some).chain([None]).chain(method_behind.map(Some)) {
        let temporary = FIRST + arguments.len();
        arguments.push(match text {
            Some(text) => code.string(temporary, text.encode_utf16().collect()),
            None => code.int(temporary, handle.kind.jvm_number()),
        });
    }
    let fields = captures.iter().zip(FIRST + params.len()..);
    let captured: Vec<_> = fields.map(|(field, temporary)| code.get(temporary, Some(&this[0]), field)).collect();
    arguments.push(code.box_all(&captured)?);
    let constructor = method("Ljava/lang/invoke/SerializedLambda;", CONSTRUCTOR, &params, "V");
    let replacement = code.construct(1, &constructor, &arguments);
    code.leave(&replacement);
    let proto = Proto { params: Arc::default(), result: Type::new(OBJECT) };
    add_method(class, "writeReplace", proto, AccessFlags::PRIVATE | AccessFlags::FINAL, code.finish());
    Some(())
}

/// Adds the static field that holds the one instance of a lambda that captures nothing.
fn add_singleton(class: &mut Class, constructor: &Arc<MethodRef>) -> Arc<FieldRef> {
    let flags = AccessFlags::PRIVATE | AccessFlags::STATIC | AccessFlags::FINAL;
    let field = add_field(class, "INSTANCE", &constructor.class, flags);
    let (mut code, _) = Builder::new(None, &[], 1);
    let instance = code.construct(0, constructor, &[]);
    code.put(&instance, None, &field);
    add_initializer(class, code);
    field
}

/// The interface's method `proto`, which checks its arguments against `enforced` and calls `handle`.
fn forward(
    class: &Type,
    captures: &[Arc<FieldRef>],
    proto: &Proto,
    enforced: &Proto,
    handle: &MethodHandle,
) -> Option<Code> {
    let HandleTarget::Method(target) = &handle.target else { return None };
    let (kind, receiver) = match handle.kind {
        HandleKind::InvokeStatic => (InvokeKind::Static, None),
        HandleKind::InvokeConstructor => (InvokeKind::Direct, None),
        HandleKind::InvokeInstance => (InvokeKind::Virtual, Some(&target.class)),
        HandleKind::InvokeInterface => (InvokeKind::Interface, Some(&target.class)),
        HandleKind::InvokeDirect => (InvokeKind::Direct, Some(&target.class)),
        _ => return None,
    };
    let wanted: Vec<_> = receiver.into_iter().chain(target.proto.params.iter()).collect();
    let count = wanted.len();
    if count > MAX_PARAMETERS
        || count != captures.len() + proto.params.len()
        || enforced.params.len() != proto.params.len()
    {
        return None;
    }
    let (mut code, arguments) = Builder::new(Some(class), &proto.params, count + 1);
    let mut values: Vec<_> =
        captures.iter().enumerate().map(|(n, field)| code.get(n, Some(&arguments[0]), field)).collect();
    for (argument, enforced) in arguments[1..].iter().zip(enforced.params.iter()) {
        let n = values.len();
        let value = if argument.ty.is_reference() { code.convert(n, argument, enforced)? } else { argument.clone() };
        // The argument already has a subtype of the parameter's type. A cast would add nothing, and could fail because
        // this class may not access that type.
        let is_upcast = value.ty.is_reference() && wanted[n].is_reference();
        values.push(if is_upcast { value } else { code.convert(n, &value, wanted[n])? });
    }
    let result = match handle.kind {
        HandleKind::InvokeConstructor => code.construct(count, target, &values),
        _ => code.evaluate(count, kind, target, &values),
    };
    let result = code.convert(count, &result, &proto.result)?;
    code.leave(&result);
    Some(code.finish())
}
