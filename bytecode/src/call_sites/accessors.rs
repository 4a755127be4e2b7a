//! The classes through which reflection and method handles call a method directly.

use std::sync::Arc;

use super::builder::{Builder, Value};
use super::classes::{MAX_PARAMETERS, add_method, generated_class};
use super::conversions::box_of;
use crate::model::well_known::{OBJECT, OBJECT_ARRAY};
use crate::model::{AccessFlags, Class, Condition, Insn, InvokeKind, MethodRef, Pc, Proto, Storage, Type};

const ACCESSOR: &str = "Ljdk/internal/core/reflect/Accessor;";

/// A subclass of the core library's `Accessor` for the method at `index` in `holder`, which must be exempt from access
/// checks. Unless it `dispatches`, it runs that very method whatever the receiver's class.
///
/// Its `call$(receiver, arguments, first)` takes the arguments from `first` on. If one is not of its parameter's type or
/// in that type's own box, it calls nothing and returns the accessor itself.
pub fn accessor_class(holder: &Class, index: usize, dispatches: bool) -> Option<Class> {
    let declared = holder.methods.get(index).filter(|method| method.proto.params.len() <= MAX_PARAMETERS)?;
    let target = MethodRef { class: holder.name.clone(), name: declared.name.clone(), proto: declared.proto.clone() };
    let (target, object) = (Arc::new(target), Type::new(OBJECT));
    let params: Arc<[Type]> = [OBJECT, OBJECT_ARRAY, "I"].map(Type::new).into();
    let mut class = generated_class(holder, &format!("Accessor.{index}_{}", u8::from(dispatches)));
    class.superclass = Some(Type::new(ACCESSOR));

    let (mut code, own) = Builder::new(Some(&class.name), &params, target.proto.params.len() + 2);
    let (mut operands, mut misfits) = (Vec::new(), Vec::new());
    let is_static = declared.flags.contains(AccessFlags::STATIC);
    if !is_static && !target.is_constructor() {
        misfits.push(code.branch_unless_instance(0, &own[1], &holder.name));
        operands.push(code.cast(1, &own[1], &holder.name));
    }
    for (ty, position) in target.proto.params.iter().zip(0..) {
        let temporary = 2 + position as usize;
        let (argument, index) = (Builder::temporary(temporary, &object), code.add(0, &own[3], position).register);
        code.emit(Insn::ArrayGet {
            storage: Storage::Reference,
            dst: argument.register,
            array: own[2].register,
            index,
        });
        let checked = check(&mut code, temporary, &argument, ty, &mut misfits);
        operands.push(code.convert(temporary, &checked, ty)?);
    }
    let kind = match () {
        () if is_static => InvokeKind::Static,
        () if !dispatches => InvokeKind::Direct,
        () if holder.flags.contains(AccessFlags::INTERFACE) => InvokeKind::Interface,
        () => InvokeKind::Virtual,
    };
    let result = match target.is_constructor() {
        true => code.construct(0, &target, &operands),
        false => code.evaluate(0, kind, &target, &operands),
    };
    let result = match result.ty.storage() {
        Some(_) => code.convert(0, &result, &object)?,
        None => code.int(0, 0).typed(&object),
    };
    code.leave(&result);
    code.land(misfits);
    code.leave(&own[0]);
    add_method(&mut class, "call$", Proto { params, result: object }, AccessFlags::PUBLIC, code.finish());
    Some(class)
}

/// Branches away unless the argument suits a parameter of type `ty`. Gives it as that type, or as its box.
fn check(code: &mut Builder, temporary: usize, argument: &Value, ty: &Type, misfits: &mut Vec<Pc>) -> Value {
    let class = box_of(ty).map_or_else(|| ty.clone(), Type::new);
    if !class.is_object() {
        let if_null = ty.is_reference().then(|| code.branch(Condition::Eq, argument, None));
        misfits.push(code.branch_unless_instance(0, argument, &class));
        code.land(if_null);
    }
    code.cast(temporary, argument, &class)
}
