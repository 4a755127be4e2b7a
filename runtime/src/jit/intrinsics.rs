//! The methods of the core library whose meaning the compiler knows.

use dexlift_compiler::bytecode::{Numeric, Storage, Type};
use dexlift_compiler::host::Intrinsic;

use crate::classes::{Class, Known, Method};
use crate::math;

pub(super) fn intrinsic(class: &Class, method: &Method) -> Option<Intrinsic> {
    if class.is(Known::Arrays) && &*method.name == "fill" {
        let element = method.proto.params.last()?.storage();
        return element.filter(|&element| element != Storage::Reference).map(Intrinsic::ArrayFill);
    }
    let (name, params) = (&*method.name, &*method.proto.params);
    let first = params.first().and_then(numeric);
    Some(match (class.known?, name) {
        (Known::Math | Known::StrictMath, _) => match name {
            "abs" => Intrinsic::Abs(first?),
            "min" => Intrinsic::Min(first?),
            "max" => Intrinsic::Max(first?),
            "sqrt" => Intrinsic::Sqrt,
            "floor" => Intrinsic::Floor,
            "ceil" => Intrinsic::Ceil,
            "rint" => Intrinsic::Rint,
            "multiplyHigh" => Intrinsic::MultiplyHigh,
            _ if params.iter().chain([&method.proto.result]).all(|ty| ty.descriptor() == "D") => {
                Intrinsic::PureMath(math::address_of(name, params.len()).filter(|_| class.is(Known::Math))?)
            }
            _ => return None,
        },
        (Known::Float, "floatToRawIntBits" | "intBitsToFloat")
        | (Known::Double, "doubleToRawLongBits" | "longBitsToDouble") => {
            Intrinsic::Reinterpret(numeric(&method.proto.result)?)
        }
        (Known::Integer | Known::Long, _) => match name {
            "numberOfLeadingZeros" => Intrinsic::LeadingZeros(first?),
            "numberOfTrailingZeros" => Intrinsic::TrailingZeros(first?),
            "bitCount" => Intrinsic::BitCount(first?),
            "reverseBytes" => Intrinsic::ReverseBytes(first?),
            _ => return None,
        },
        (Known::Object, "getClass") => Intrinsic::GetClass,
        (Known::Thread, "currentThread") => Intrinsic::CurrentThread,
        (Known::Reference, "reachabilityFence") => Intrinsic::KeepAlive,
        (Known::System, "arraycopy") => Intrinsic::ArrayCopy,
        (Known::Raw, _) => raw_access(method)?,
        _ => return None,
    })
}

fn raw_access(method: &Method) -> Option<Intrinsic> {
    let (name, params) = (&*method.name, &*method.proto.params);
    match name {
        "fence" => return Some(Intrinsic::Fence),
        "newArrayLike" => return Some(Intrinsic::NewArrayLike),
        _ if params.get(..2)?.iter().map(Type::storage).ne([Storage::Reference, Storage::Long].map(Some)) => {
            return None;
        }
        _ => {}
    }
    let storage = params.get(2).unwrap_or(&method.proto.result).storage()?;
    let (name, is_volatile) = name.strip_suffix("Volatile").map_or((name, false), |name| (name, true));
    Some(match name.strip_suffix(&format!("{storage:?}"))? {
        "get" => Intrinsic::RawLoad { storage, is_volatile },
        "put" => Intrinsic::RawStore { storage, is_volatile },
        "compareAndExchange" => Intrinsic::RawCompareExchange(storage),
        "exchange" => Intrinsic::RawExchange(storage),
        "fetchAdd" => Intrinsic::RawFetchAdd(storage),
        _ => return None,
    })
}

fn numeric(ty: &Type) -> Option<Numeric> {
    match ty.storage()? {
        Storage::Int => Some(Numeric::Int),
        Storage::Long => Some(Numeric::Long),
        Storage::Float => Some(Numeric::Float),
        Storage::Double => Some(Numeric::Double),
        _ => None,
    }
}
