//! `ObjectMethods`: `equals`, `hashCode` and `toString` of a record.

use std::sync::Arc;

use super::builder::{Builder, Value, method};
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
    let (code, arguments) = Builder::new(None, &site.proto.params, (TEMPORARIES + fields.len()).max(3));
    match (&*site.name, &arguments[..]) {
        ("equals", [this, other]) => Some(equals(code, class, &fields, this, other)),
        ("hashCode", [this]) => Some(hash_code(code, &fields, this)),
        ("toString", [this]) if *class == host.name => to_string(code, host, names, &fields, this),
        _ => None,
    }
}

fn equals(mut code: Builder, class: &Type, fields: &[&Arc<FieldRef>], this: &Value, other: &Value) -> Code {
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

fn hash_code(mut code: Builder, fields: &[&Arc<FieldRef>], this: &Value) -> Code {
    let hash = code.int(0, 0);
    let update = |op, right| Insn::Binary { op, ty: Numeric::Int, dst: hash.register, left: hash.register, right };
    for field in fields {
        let value = code.get(1, Some(this), field);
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
fn to_string(mut code: Builder, class: &Class, names: &[u16], fields: &[&Arc<FieldRef>], this: &Value) -> Option<Code> {
    let full_name = class.name.java_name();
    let inner_name = class.nesting.inner.as_ref().and_then(|inner| inner.simple_name.as_deref());
    let simple_name = inner_name.or_else(|| full_name.rsplit('.').next())?;
    let (mut pieces, mut names) = (Pieces::default(), names.split(|&unit| unit == u16::from(b';')));
    let utf16 = |text: &str| text.encode_utf16().collect::<Vec<_>>();
    pieces.text(&utf16(&format!("{simple_name}[")));
    for (position, field) in fields.iter().enumerate() {
        let separator = if position > 0 { ", " } else { "" };
        pieces.text(&[&utf16(separator), names.next()?, &utf16("=")].concat());
        let value = code.get(TEMPORARIES + position, Some(this), field);
        pieces.value(&mut code, value);
    }
    pieces.text(&utf16("]"));
    Some(pieces.join(code))
}
