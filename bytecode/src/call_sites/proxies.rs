//! The classes of `java.lang.reflect.Proxy`.

use super::builder::{Builder, method};
use super::classes::{MAX_PARAMETERS, add_method, empty_class};
use crate::model::well_known::{CONSTRUCTOR, OBJECT, OBJECT_ARRAY};
use crate::model::{AccessFlags, Class, Insn, InvokeKind, Proto, Type};

const PROXY: &str = "Ljava/lang/reflect/Proxy;";

/// A subclass of `Proxy` that implements `interfaces`. Each of its `methods` passes its number and its boxed
/// arguments to `Proxy.dispatch$`. `None` if one has more parameters than Java allows.
pub fn proxy_class(name: Type, interfaces: Vec<Type>, methods: Vec<(&str, Proto)>) -> Option<Class> {
    let flags = AccessFlags::PUBLIC | AccessFlags::FINAL;
    let mut class = Class { flags, superclass: Some(Type::new(PROXY)), interfaces, ..empty_class(name) };

    let constructor = method(PROXY, CONSTRUCTOR, &["Ljava/lang/reflect/InvocationHandler;"], "V");
    let (mut code, arguments) = Builder::new(Some(&class.name), &constructor.proto.params, 0);
    code.call(InvokeKind::Direct, &constructor, &arguments);
    code.emit(Insn::ReturnVoid);
    let constructor_flags = AccessFlags::PUBLIC | AccessFlags::CONSTRUCTOR;
    add_method(&mut class, CONSTRUCTOR, constructor.proto.clone(), constructor_flags, code.finish());

    let dispatch = method(PROXY, "dispatch$", &["I", OBJECT_ARRAY], OBJECT);
    for (number, (name, proto)) in (0..).zip(methods) {
        if proto.params.len() > MAX_PARAMETERS {
            return None;
        }
        let (mut code, arguments) = Builder::new(Some(&class.name), &proto.params, 3);
        let boxed = code.box_all(&arguments[1..])?;
        let call = [arguments[0].clone(), code.int(1, number), boxed];
        let result = code.evaluate(0, InvokeKind::Virtual, &dispatch, &call);
        let result = code.convert(0, &result, &proto.result)?;
        code.leave(&result);
        add_method(&mut class, name, proto, flags, code.finish());
    }
    Some(class)
}
