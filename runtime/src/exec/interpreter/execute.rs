//! The main loop. It shares no arithmetic with the compiler's constant folder, so that each checks the other.

use std::cmp::Ordering;
use std::sync::atomic;

use dexlift_compiler::abi::FailedCheck;
use dexlift_compiler::host::{ClassId, MethodId};

use super::calls::{self, Called};
use super::link::link;
use super::slow;
use crate::decoded::{Op, Opcode};
use crate::exec::osr::{self, LoopOutcome};
use crate::exec::{Result, Thread, invoke};
use crate::memory::Ref;

/// Runs from the top frame's instruction until the stack is back at the depth `floor`, or something throws.
/// `result` is what a `move-result` or a `move-exception` takes.
pub(super) fn execute<'vm>(t: &mut Thread<'vm>, floor: usize, mut result: u64) -> Result<u64> {
    let (classes, space) = (t.classes, t.space());
    let top_frame = |t: &Thread<'vm>| t.stack.top_frame().expect("the frames above the floor are interpreted");
    let mut frame = top_frame(t);
    let (mut ops, mut pc): (&[Op], _) = (&frame.body.ops, frame.pc());
    let mut op: &Op;

    // Goes on in another frame, at its instruction.
    macro_rules! resume {
        ($frame:expr) => {{
            frame = $frame;
            (ops, pc) = (&frame.body.ops, frame.pc());
        }};
    }
    macro_rules! unary {
        (|$x:ident: $ty:ty| $value:expr) => {{
            let $x: $ty = frame.get(op.b);
            frame.set(op.a, $value);
        }};
    }
    macro_rules! binary {
        (|$x:ident: $left:ty, $y:ident: $right:ty| $value:expr) => {{
            let ($x, $y): ($left, $right) = (frame.get(op.b), frame.get(op.c));
            frame.set(op.a, $value);
        }};
    }
    macro_rules! literal {
        (|$x:ident, $y:ident| $value:expr) => {{
            let ($x, $y): (i32, i32) = (frame.get(op.b), (op.c as i16).into());
            frame.set(op.a, $value);
        }};
    }
    macro_rules! divisor {
        ($value:expr) => {
            match $value {
                0 => return Err(t.fail(FailedCheck::DivisionByZero, 0, 0)),
                divisor => divisor,
            }
        };
    }
    macro_rules! object {
        ($register:expr) => {
            match frame.get::<Ref>($register) {
                Ref::NULL => return Err(t.fail(FailedCheck::NullPointer, 0, 0)),
                object => object,
            }
        };
    }
    // The array in `b`, with the index in `c`.
    macro_rules! cell {
        () => {{
            let (array, index) = (object!(op.b), frame.get::<u32>(op.c));
            if index >= space.length(array) {
                return Err(t.fail(FailedCheck::Bounds, index, space.length(array)));
            }
            (array, index)
        }};
    }
    macro_rules! aget {
        ($stored:ty => $held:ty) => {{
            let (array, index) = cell!();
            frame.set(op.a, <$held>::from(space.element::<$stored>(array, index)));
        }};
    }
    macro_rules! aput {
        ($held:ty => $stored:ty) => {{
            let (array, index) = cell!();
            space.set_element(array, index, frame.get::<$held>(op.a) as $stored);
        }};
    }
    macro_rules! iget {
        ($stored:ty => $held:ty) => {
            frame.set(op.a, <$held>::from(space.field::<$stored>(object!(op.b), op.x())))
        };
    }
    macro_rules! iput {
        ($held:ty => $stored:ty) => {
            space.set_field(object!(op.b), op.x(), frame.get::<$held>(op.a) as $stored)
        };
    }
    macro_rules! initialize {
        ($class:expr) => {
            if !t.may_use(ClassId($class)) {
                slow::initialize(t, ClassId($class))?;
            }
        };
    }
    macro_rules! sget {
        ($ty:ty) => {{
            initialize!(op.y.get());
            frame.set(op.a, space.load::<$ty>(op.x()));
        }};
    }
    macro_rules! sput {
        ($ty:ty) => {{
            initialize!(op.y.get());
            slow::publish();
            space.store(op.x(), frame.get::<$ty>(op.a));
        }};
    }
    macro_rules! leave {
        ($bits:expr) => {{
            result = $bits;
            t.stack.pop();
            if t.stack.depth() == floor {
                return Ok(result);
            }
            resume!(top_frame(t));
        }};
    }
    macro_rules! jump {
        ($target:expr) => {{
            let (from, target) = (pc, $target);
            pc = target;
            if target > from || !(frame.body.loops.tick() || t.mutator.poll_requested()) {
                continue;
            }
            frame.set_pc(pc);
            match osr::on_back_edge(t, frame)? {
                LoopOutcome::Returned(bits) => leave!(bits),
                LoopOutcome::Interpret(bits) => {
                    result = bits;
                    resume!(top_frame(t));
                    continue;
                }
            }
        }};
    }
    macro_rules! branch {
        ($comparison:tt $right:expr) => {
            if frame.get::<i32>(op.a) $comparison $right {
                op.z.bump();
                jump!(op.x())
            } else {
                op.y.bump();
            }
        };
    }
    macro_rules! call {
        ($method:expr) => {{
            let method = classes.method($method);
            match calls::call(t, frame, method, &op.site().args)? {
                Called::Returned(bits) => result = bits,
                Called::Entered(callee) => {
                    (frame, ops, pc) = (callee, &callee.body.ops, 0);
                    continue;
                }
            }
        }};
    }
    // Counts a call, and records the class of its receiver.
    macro_rules! receiver {
        () => {{
            op.z.bump();
            let class = space.class_of(object!(op.a));
            op.site().classes.record(class);
            class
        }};
    }

    loop {
        frame.set_pc(pc);
        op = &ops[pc as usize];
        match op.opcode() {
            Opcode::Link => {
                link(t, frame, op)?;
                continue;
            }
            Opcode::Nop => {}
            Opcode::Move => frame.set_slot(op.a, frame.slot(op.b)),
            Opcode::MoveWide => unary!(|x: u64| x),
            Opcode::MoveResult => frame.set(op.a, result as u32),
            Opcode::MoveResultWide => frame.set(op.a, result),
            Opcode::MoveResultRef => frame.set(op.a, Ref(result as u32)),
            Opcode::ReturnVoid => leave!(0),
            Opcode::Return => leave!(frame.get::<u32>(op.a).into()),
            Opcode::ReturnWide => leave!(frame.get(op.a)),
            Opcode::Const => frame.set(op.a, op.x()),
            Opcode::ConstWide => frame.set(op.a, u64::from(op.y.get()) << 32 | u64::from(op.x())),
            Opcode::ConstObject => frame.set(op.a, space.load::<Ref>(op.x())),
            Opcode::MonitorEnter => slow::monitor_enter(t, frame.get(op.a))?,
            Opcode::MonitorExit => slow::monitor_exit(t, frame.get(op.a))?,
            Opcode::Throw => return Err(slow::throw(t, frame.get(op.a))),

            Opcode::CheckCast => {
                let object = frame.get::<Ref>(op.b);
                if !object.is_null() && !slow::is_instance(t, frame, op, object)? {
                    return Err(t.fail(FailedCheck::Cast, frame.get(op.b), op.x()));
                }
            }
            Opcode::InstanceOf => {
                unary!(|object: Ref| i32::from(!object.is_null() && slow::is_instance(t, frame, op, object)?));
            }
            Opcode::NewInstance => {
                initialize!(op.x());
                let Ok(object) = t.mutator.new_instance(ClassId(op.x()), &mut t.stack) else {
                    return Err(t.out_of_memory());
                };
                frame.set(op.a, object);
            }
            Opcode::NewArray => {
                op.record_length(frame.get(op.b));
                unary!(|length: i32| t.new_array(classes.class(ClassId(op.x())), length)?);
            }
            Opcode::FilledNewArray => result = slow::filled_new_array(t, frame, op)?,
            Opcode::FillArrayData => slow::fill_array_data(t, frame, op)?,
            Opcode::ArrayLength => frame.set(op.a, space.length(object!(op.b))),

            Opcode::Goto => jump!(op.x()),
            Opcode::Switch => jump!(slow::switch(op, frame.get(op.a)).unwrap_or(pc + 1)),
            Opcode::IfEq => branch!(== frame.get::<i32>(op.b)),
            Opcode::IfNe => branch!(!= frame.get::<i32>(op.b)),
            Opcode::IfLt => branch!(< frame.get(op.b)),
            Opcode::IfGe => branch!(>= frame.get(op.b)),
            Opcode::IfGt => branch!(> frame.get(op.b)),
            Opcode::IfLe => branch!(<= frame.get(op.b)),
            Opcode::IfEqz => branch!(== 0),
            Opcode::IfNez => branch!(!= 0),
            Opcode::IfLtz => branch!(< 0),
            Opcode::IfGez => branch!(>= 0),
            Opcode::IfGtz => branch!(> 0),
            Opcode::IfLez => branch!(<= 0),
            Opcode::CmpLong => binary!(|x: i64, y: i64| x.cmp(&y) as i32),
            Opcode::CmplFloat => binary!(|x: f32, y: f32| x.partial_cmp(&y).unwrap_or(Ordering::Less) as i32),
            Opcode::CmpgFloat => binary!(|x: f32, y: f32| x.partial_cmp(&y).unwrap_or(Ordering::Greater) as i32),
            Opcode::CmplDouble => binary!(|x: f64, y: f64| x.partial_cmp(&y).unwrap_or(Ordering::Less) as i32),
            Opcode::CmpgDouble => binary!(|x: f64, y: f64| x.partial_cmp(&y).unwrap_or(Ordering::Greater) as i32),

            Opcode::AgetBoolean => aget!(u8 => i32),
            Opcode::AgetByte => aget!(i8 => i32),
            Opcode::AgetChar => aget!(u16 => i32),
            Opcode::AgetShort => aget!(i16 => i32),
            Opcode::Aget32 => aget!(u32 => u32),
            Opcode::Aget64 => aget!(u64 => u64),
            Opcode::AgetRef => aget!(Ref => Ref),
            Opcode::Aput8 => aput!(u32 => u8),
            Opcode::Aput16 => aput!(u32 => u16),
            Opcode::Aput32 => aput!(u32 => u32),
            Opcode::Aput64 => aput!(u64 => u64),
            Opcode::AputRef => {
                let ((array, index), value) = (cell!(), frame.get::<Ref>(op.a));
                let class = space.class_of(array);
                op.site().classes.record(class);
                let component = ClassId(space.class_record(class).component);
                if !value.is_null() && !classes.is_subtype_id(space.class_of(value), component) {
                    return Err(t.fail(FailedCheck::ArrayStore, value.0, array.0));
                }
                slow::publish();
                space.set_element(array, index, value);
            }

            Opcode::IgetBoolean => iget!(u8 => i32),
            Opcode::IgetByte => iget!(i8 => i32),
            Opcode::IgetChar => iget!(u16 => i32),
            Opcode::IgetShort => iget!(i16 => i32),
            Opcode::Iget32 => iget!(u32 => u32),
            Opcode::Iget64 => iget!(u64 => u64),
            Opcode::IgetRef => iget!(Ref => Ref),
            Opcode::Iput8 => iput!(u32 => u8),
            Opcode::Iput16 => iput!(u32 => u16),
            Opcode::Iput32 => iput!(u32 => u32),
            Opcode::Iput64 => iput!(u64 => u64),
            Opcode::IputRef => {
                slow::publish();
                iput!(Ref => Ref);
            }
            Opcode::Sget32 => sget!(u32),
            Opcode::Sget64 => sget!(u64),
            Opcode::SgetRef => sget!(Ref),
            Opcode::Sput32 => sput!(u32),
            Opcode::Sput64 => sput!(u64),
            Opcode::SputRef => sput!(Ref),
            Opcode::GetField => slow::get_field(t, frame, op)?,
            Opcode::PutField => slow::put_field(t, frame, op)?,

            Opcode::InvokeStatic => {
                op.z.bump();
                initialize!(op.y.get());
                call!(MethodId(op.x()));
            }
            Opcode::InvokeDirect => {
                op.z.bump();
                object!(op.a);
                call!(MethodId(op.x()));
            }
            Opcode::CloneArray => {
                op.record_length(space.length(object!(op.a)));
                call!(MethodId(op.x()));
            }
            Opcode::InvokeVirtual => {
                call!(MethodId(space.vtable_slot(receiver!(), op.y.get()).load(atomic::Ordering::Relaxed)));
            }
            Opcode::InvokeInterface => {
                let (class, method) = (receiver!(), MethodId(op.x()));
                call!(match classes.cached_interface_target(class, method, op.y.get()) {
                    Some(target) => target,
                    None => invoke::select(t, class, method)?.id,
                });
            }

            Opcode::NegInt => unary!(|x: i32| x.wrapping_neg()),
            Opcode::NotInt => unary!(|x: i32| !x),
            Opcode::NegLong => unary!(|x: i64| x.wrapping_neg()),
            Opcode::NotLong => unary!(|x: i64| !x),
            Opcode::NegFloat => unary!(|x: f32| -x),
            Opcode::NegDouble => unary!(|x: f64| -x),
            Opcode::IntToLong => unary!(|x: i32| i64::from(x)),
            Opcode::IntToFloat => unary!(|x: i32| x as f32),
            Opcode::IntToDouble => unary!(|x: i32| f64::from(x)),
            Opcode::LongToInt => unary!(|x: i64| x as i32),
            Opcode::LongToFloat => unary!(|x: i64| x as f32),
            Opcode::LongToDouble => unary!(|x: i64| x as f64),
            Opcode::FloatToInt => unary!(|x: f32| x as i32),
            Opcode::FloatToLong => unary!(|x: f32| x as i64),
            Opcode::FloatToDouble => unary!(|x: f32| f64::from(x)),
            Opcode::DoubleToInt => unary!(|x: f64| x as i32),
            Opcode::DoubleToLong => unary!(|x: f64| x as i64),
            Opcode::DoubleToFloat => unary!(|x: f64| x as f32),
            Opcode::IntToByte => unary!(|x: i32| i32::from(x as i8)),
            Opcode::IntToChar => unary!(|x: i32| i32::from(x as u16)),
            Opcode::IntToShort => unary!(|x: i32| i32::from(x as i16)),

            Opcode::AddInt => binary!(|x: i32, y: i32| x.wrapping_add(y)),
            Opcode::SubInt => binary!(|x: i32, y: i32| x.wrapping_sub(y)),
            Opcode::MulInt => binary!(|x: i32, y: i32| x.wrapping_mul(y)),
            Opcode::DivInt => binary!(|x: i32, y: i32| x.wrapping_div(divisor!(y))),
            Opcode::RemInt => binary!(|x: i32, y: i32| x.wrapping_rem(divisor!(y))),
            Opcode::AndInt => binary!(|x: i32, y: i32| x & y),
            Opcode::OrInt => binary!(|x: i32, y: i32| x | y),
            Opcode::XorInt => binary!(|x: i32, y: i32| x ^ y),
            Opcode::ShlInt => binary!(|x: i32, y: u32| x.wrapping_shl(y)),
            Opcode::ShrInt => binary!(|x: i32, y: u32| x.wrapping_shr(y)),
            Opcode::UshrInt => binary!(|x: u32, y: u32| x.wrapping_shr(y)),
            Opcode::AddLit => literal!(|x, y| x.wrapping_add(y)),
            Opcode::SubLit => literal!(|x, y| x.wrapping_sub(y)),
            Opcode::RsubLit => literal!(|x, y| y.wrapping_sub(x)),
            Opcode::MulLit => literal!(|x, y| x.wrapping_mul(y)),
            Opcode::DivLit => literal!(|x, y| x.wrapping_div(divisor!(y))),
            Opcode::RemLit => literal!(|x, y| x.wrapping_rem(divisor!(y))),
            Opcode::AndLit => literal!(|x, y| x & y),
            Opcode::OrLit => literal!(|x, y| x | y),
            Opcode::XorLit => literal!(|x, y| x ^ y),
            Opcode::ShlLit => literal!(|x, y| x.wrapping_shl(y as u32)),
            Opcode::ShrLit => literal!(|x, y| x.wrapping_shr(y as u32)),
            Opcode::UshrLit => literal!(|x, y| (x as u32).wrapping_shr(y as u32)),
            Opcode::AddLong => binary!(|x: i64, y: i64| x.wrapping_add(y)),
            Opcode::SubLong => binary!(|x: i64, y: i64| x.wrapping_sub(y)),
            Opcode::MulLong => binary!(|x: i64, y: i64| x.wrapping_mul(y)),
            Opcode::DivLong => binary!(|x: i64, y: i64| x.wrapping_div(divisor!(y))),
            Opcode::RemLong => binary!(|x: i64, y: i64| x.wrapping_rem(divisor!(y))),
            Opcode::AndLong => binary!(|x: i64, y: i64| x & y),
            Opcode::OrLong => binary!(|x: i64, y: i64| x | y),
            Opcode::XorLong => binary!(|x: i64, y: i64| x ^ y),
            Opcode::ShlLong => binary!(|x: i64, y: u32| x.wrapping_shl(y)),
            Opcode::ShrLong => binary!(|x: i64, y: u32| x.wrapping_shr(y)),
            Opcode::UshrLong => binary!(|x: u64, y: u32| x.wrapping_shr(y)),
            Opcode::AddFloat => binary!(|x: f32, y: f32| x + y),
            Opcode::SubFloat => binary!(|x: f32, y: f32| x - y),
            Opcode::MulFloat => binary!(|x: f32, y: f32| x * y),
            Opcode::DivFloat => binary!(|x: f32, y: f32| x / y),
            Opcode::RemFloat => binary!(|x: f32, y: f32| x % y),
            Opcode::AddDouble => binary!(|x: f64, y: f64| x + y),
            Opcode::SubDouble => binary!(|x: f64, y: f64| x - y),
            Opcode::MulDouble => binary!(|x: f64, y: f64| x * y),
            Opcode::DivDouble => binary!(|x: f64, y: f64| x / y),
            Opcode::RemDouble => binary!(|x: f64, y: f64| x % y),
        }
        pc += 1;
    }
}
