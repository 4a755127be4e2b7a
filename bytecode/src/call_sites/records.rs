//! `ObjectMethods`: `equals`, `hashCode` and `toString` of a record.

use std::sync::Arc;

use super::builder::{Builder, method};
use super::conversions::box_of;
use super::strings::{Pieces, TEMPORARIES};
use crate::model::well_known::OBJECT;
use crate::model::{
    BinaryOp, CallSite, Class, Code, Condition, EncodedValue, FieldRef, HandleKind, HandleTarget, Insn, InvokeKind,
    Numeric, Operand, Storage, Type,
};

const OBJECTS: &str = "Ljava/util/Objects;";
/// A constructor can take no more.
const MOST_COMPONENTS: usize = 255;

pub(super) fn lower(host: &Class, site: &CallSite) -> Option<Code> {
    let [EncodedValue::Type(class), EncodedValue::String(names), getters @ ..] = &site.arguments[..] else {
        return None;
    };
    let fields = getters.iter().map(|getter| match getter {
        EncodedValue::MethodHandle(handle) if handle.kind == HandleKind::InstanceGet => match &handle.target {
            HandleTarget::Field(field) => Some(field),
            HandleTarget::Method(_) => None,
        },
        _ => None,
    });
    let fields: Vec<_> = fields.collect::<Option<_>>()?;
    if fields.len() > MOST_COMPONENTS {
        return None;
    }
    match (&*site.name, &site.proto.params[..]) {
        ("equals", params @ [_, _]) => Some(equals(params, class, &fields)),
        ("hashCode", params @ [_]) => Some(hash_code(params, &fields)),
        ("toString", params @ [_]) if *class == host.name => to_string(params, host, names, &fields),
        _ => None,
    }
}

fn equals(params: &[Type], class: &Type, fields: &[&Arc<FieldRef>]) -> Code {
    let (mut code, arguments) = Builder::new(None, params, 3);
    let (this, other) = (&arguments[0], &arguments[1]);
    let mut differences = vec![code.branch_unless_instance(0, other, class)];
    let other = code.cast(2, other, class);
    for field in fields {
        let pair = [code.get(0, Some(this), field), code.get(1, Some(&other), field)];
        let ty = field.ty.descriptor();
        differences.push(match (pair[0].storage(), box_of(&field.ty)) {
            (_, None) => {
                let same = code.evaluate(0, InvokeKind::Static, &method(OBJECTS, "equals", &[OBJECT; 2], "Z"), &pair);
                code.branch(Condition::Eq, &same, None)
            }
            (Storage::Long | Storage::Float | Storage::Double, Some(class)) => {
                let order = code.evaluate(0, InvokeKind::Static, &method(class, "compare", &[ty; 2], "I"), &pair);
                code.branch(Condition::Ne, &order, None)
            }
            _ => code.branch(Condition::Ne, &pair[0], Some(&pair[1])),
        });
    }
    code.leave_with_int(1);
    code.land(differences);
    code.leave_with_int(0);
    code.finish()
}

fn hash_code(params: &[Type], fields: &[&Arc<FieldRef>]) -> Code {
    let (mut code, arguments) = Builder::new(None, params, 2);
    let hash = code.int(0, 0);
    let update = |op, right| Insn::Binary { op, ty: Numeric::Int, dst: hash.register, left: hash.register, right };
    for field in fields {
        let value = code.get(1, arguments.first(), field);
        let hasher = match box_of(&field.ty) {
            Some(class) => method(class, "hashCode", &[field.ty.descriptor()], "I"),
            None => method(OBJECTS, "hashCode", &[OBJECT], "I"),
        };
        let part = code.evaluate(1, InvokeKind::Static, &hasher, &[value]);
        code.emit(update(BinaryOp::Mul, Operand::Literal(31)));
        code.emit(update(BinaryOp::Add, Operand::Reg(part.register)));
    }
    code.leave(&hash);
    code.finish()
}

/// `names` are those of the components, with semicolons between them.
fn to_string(params: &[Type], class: &Class, names: &[u16], fields: &[&Arc<FieldRef>]) -> Option<Code> {
    let (mut code, arguments) = Builder::new(None, params, TEMPORARIES + fields.len());
    let full_name = class.name.java_name();
    let inner_name = class.nesting.inner.as_ref().and_then(|inner| inner.simple_name.as_deref());
    let simple_name = inner_name.or_else(|| full_name.rsplit('.').next())?;
    let (mut pieces, mut names) = (Pieces::default(), names.split(|&unit| unit == u16::from(b';')));
    let utf16 = |text: &str| text.encode_utf16().collect::<Vec<_>>();
    pieces.text(&utf16(&format!("{simple_name}[")));
    for (position, field) in fields.iter().enumerate() {
        let separator = if position > 0 { ", " } else { "" };
        pieces.text(&[&utf16(separator), names.next()?, &utf16("=")].concat());
        let value = code.get(TEMPORARIES + position, arguments.first(), field);
        pieces.value(&mut code, value);
    }
    pieces.text(&utf16("]"));
    Some(pieces.join(code))
}
