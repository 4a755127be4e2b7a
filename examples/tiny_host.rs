//! The compiler with a host of its own: one method, one class, and no heap at all.
//!
//! The method puts its arguments in an array and divides one by the other. Escape analysis removes the array. When the
//! divisor is zero the code deoptimizes, and the host rebuilds the array for its own little interpreter.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;

use dexlift_compiler::abi::{Address, EnterStub, RegisterArgs, RuntimeCall, ThreadContext, Upcalls, elements_offset};
use dexlift_compiler::bytecode::{
    BinaryOp, Class, Code, FieldRef, Hierarchy, Insn, InvokeKind, JavaString, MethodRef, Operand, Program, Reg,
    Storage, Type, verify,
};
use dexlift_compiler::codegen::{CodeMemory, CompiledCode, DeoptState, Source};
use dexlift_compiler::host::{
    Callee, ClassId, ClassInfo, ClassKind, Constant, FieldInfo, Host, MethodId, MethodInfo, ObjectId, SpaceLayout,
};
use dexlift_compiler::report::Detail;
use dexlift_compiler::{Compiler, Entry, Options, Target};

const SMALI: &str = "
.class LStats;
.super Ljava/lang/Object;

.method static average(II)I
    .locals 3
    filled-new-array {p0, p1}, [I
    move-result-object v0
    const/4 v1, 0
    aget v1, v0, v1
    const/4 v2, 1
    aget v2, v0, v2
    div-int v1, v1, v2
    return v1
.end method
";

// Ids are addresses of records. This code never reads a record, so any distinct numbers do.
const AVERAGE: MethodId = MethodId(8);
const STATS: ClassId = ClassId(16);
const INT_ARRAY: ClassId = ClassId(24);
const ARITHMETIC_EXCEPTION: Address = 32;

struct NoClasses;

impl Hierarchy for NoClasses {
    fn linkable_class(&self, _: &Type) -> Option<Arc<Class>> {
        None
    }

    fn is_library_class(&self, _: &Type) -> bool {
        false
    }
}

struct TinyHost {
    reference: Arc<MethodRef>,
    code: Arc<Code>,
}

impl Host for TinyHost {
    fn space(&self) -> SpaceLayout {
        SpaceLayout { zero_based: false, card_table: 0 }
    }

    fn class(&self, class: ClassId) -> Arc<ClassInfo> {
        let (name, kind) = match class {
            INT_ARRAY => (Type::new("[I"), ClassKind::PrimitiveArray(Storage::Int)),
            _ => (self.reference.class.clone(), ClassKind::Instance),
        };
        Arc::new(ClassInfo::new(name, kind))
    }

    fn method(&self, _: MethodId) -> Arc<MethodInfo> {
        Arc::new(MethodInfo::new(self.reference.clone(), STATS, true))
    }

    fn code(&self, _: MethodId) -> Option<Arc<Code>> {
        Some(self.code.clone())
    }

    fn find_class(&self, name: &Type) -> Option<ClassId> {
        (name.descriptor() == "[I").then_some(INT_ARRAY)
    }

    fn resolve_class(&self, _: MethodId, name: &Type) -> Option<ClassId> {
        self.find_class(name)
    }

    fn resolve_field(&self, _: MethodId, _: &FieldRef, _: bool, _: bool) -> Option<FieldInfo> {
        None
    }

    fn resolve_call(&self, _: MethodId, _: InvokeKind, _: &MethodRef) -> Option<Callee> {
        None
    }

    fn select(&self, _: ClassId, _: MethodId) -> Option<MethodId> {
        None
    }

    fn is_subtype(&self, class: ClassId, supertype: ClassId) -> bool {
        class == supertype
    }

    fn is_initialized(&self, _: ClassId) -> bool {
        true
    }

    fn string(&self, _: &JavaString) -> Option<ObjectId> {
        None
    }

    fn mirror(&self, _: &Type) -> Option<ObjectId> {
        None
    }

    fn class_of(&self, _: ObjectId) -> ClassId {
        unreachable!("this host names no objects")
    }

    fn invalidation_flag(&self) -> Address {
        unreachable!("this host allows no assumptions")
    }
}

/// Compiled code knows only the context, which comes first; the host finds the rest behind it.
#[repr(C)]
struct Thread {
    context: ThreadContext,
    code: Arc<Code>,
    compiled: CompiledCode,
}

unsafe extern "C" fn runtime_call(
    context: *mut ThreadContext,
    call: RuntimeCall,
    exit: u64,
    slots: u64,
    _: u64,
) -> u64 {
    assert_eq!(call, RuntimeCall::Deoptimize, "the code neither allocates nor calls");
    // SAFETY: `main` passes a pointer to a whole `Thread`, and does not touch it during the call.
    let thread = unsafe { &mut *context.cast::<Thread>() };
    let exit = thread.compiled.exits[exit as usize];
    println!("  deoptimized: {}", exit.reason.name());
    let int = |source: Source| match source {
        // SAFETY: the exit has stored every slot that its state names.
        Source::Slot(index, _) => (unsafe { *(slots as *const u64).add(index as usize) }) as i32,
        Source::Constant(Constant::Int(number)) => number,
        Source::Object(index) => index as i32,
        Source::Constant(other) => unreachable!("the method has no {other:?}"),
    };
    let result = interpret(&thread.code, &thread.compiled.states[exit.state as usize], int);
    thread.context.exception = if result.is_some() { 0 } else { ARITHMETIC_EXCEPTION };
    result.unwrap_or(0) as u64
}

unsafe extern "C" fn call_method(_: *mut ThreadContext, _: Address, _: *const RegisterArgs) -> u64 {
    unreachable!("the code calls no method")
}

/// Finishes the method from a frame state. A register holds an array as its index. `None` is a division by zero.
fn interpret(code: &Code, state: &DeoptState, int: impl Fn(Source) -> i32) -> Option<i32> {
    let mut arrays = Vec::new();
    for object in &state.objects {
        let mut array = vec![0; object.length.unwrap_or(0) as usize];
        for &(offset, storage, source) in &object.contents {
            array[((offset - elements_offset(storage)) / storage.size()) as usize] = int(source);
        }
        println!("  rebuilt the array {array:?}");
        arrays.push(array);
    }
    let frame = &state.frames[0];
    let mut registers: HashMap<Reg, i32> = frame.registers.iter().map(|&(reg, source)| (reg, int(source))).collect();
    for insn in &code.insns[frame.pc as usize..] {
        let (dst, value) = match *insn {
            Insn::Const { dst, bits } => (dst, bits),
            Insn::ArrayGet { dst, array, index, .. } => {
                (dst, arrays[registers[&array] as usize][registers[&index] as usize])
            }
            Insn::Binary { op: BinaryOp::Div, dst, left, right: Operand::Reg(right), .. } => match registers[&right] {
                0 => return None,
                divisor => (dst, registers[&left].wrapping_div(divisor)),
            },
            Insn::Return { src, .. } => return Some(registers[&src]),
            ref other => unreachable!("no exit lies before {other:?}"),
        };
        registers.insert(dst, value);
    }
    unreachable!("verified code does not run off its end")
}

fn load() -> Result<TinyHost, Box<dyn Error>> {
    let mut program = Program::default();
    program.add_bytes("Stats.smali", SMALI.into())?;
    let class = program.class(&Type::new("LStats;")).ok_or("no class")??;
    let method = &class.methods[0];
    let code = verify(&NoClasses, &class, method, method.code.as_ref().ok_or("no code")?.load()?)?;
    let reference = MethodRef { class: class.name.clone(), name: method.name.clone(), proto: method.proto.clone() };
    Ok(TinyHost { reference: Arc::new(reference), code: Arc::new(code) })
}

fn main() -> Result<(), Box<dyn Error>> {
    let (host, compiler) = (load()?, Compiler::new(Target::Native, Options::default())?);
    let mut detail = Detail::default();
    detail.ir = true;
    let (compiled, report) = compiler.compile_with_report(&host, AVERAGE, Entry::Call, detail);
    print!("{}", report.ir.unwrap_or_default());
    assert_eq!((report.before.allocations(), report.after.allocations()), (1, 0));

    let compiled = compiled?;
    let stubs = compiler.stubs(Upcalls { runtime_call, call_method });
    let memory = CodeMemory::new();
    let (method, enter) = (memory.publish(&compiled.bytes)?, memory.publish(&stubs.enter)?);
    let runtime_stub = memory.publish(&stubs.runtime_call)?;
    // SAFETY: the stub has this signature, and all zeros are a valid context.
    let (enter, context) = unsafe { (std::mem::transmute::<usize, EnterStub>(enter.address()), std::mem::zeroed()) };
    let mut thread = Thread { context, code: host.code, compiled };
    thread.context.runtime_stub = runtime_stub.address();

    for (total, count, expected) in [(84, 2, Some(42)), (84, 0, None)] {
        println!("average({total}, {count})");
        let mut args = RegisterArgs::default();
        args.ints[..2].copy_from_slice(&[total, count]);
        // SAFETY: the arguments fit the method, and the blocks of code live to the end of `main`.
        let bits = unsafe { enter((&raw mut thread).cast(), method.address(), AVERAGE.0, &args, false) };
        let result = (std::mem::take(&mut thread.context.exception) == 0).then_some(bits as i32);
        println!("  {}", result.map_or("threw ArithmeticException".into(), |result| format!("returned {result}")));
        assert_eq!(result, expected);
    }
    Ok(())
}
