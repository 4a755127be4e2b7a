//! Summaries of constructors that only put arguments and constants into their object's fields.

use crate::bytecode::{Insn, InvokeKind, Reg};
use crate::host::{Constant, FieldInfo, Host, MethodId};
use crate::ir::{FieldId, Graph, Kind, Location, Op, Value};
use crate::opt::alias::Address;

/// How many constructors deep a summary looks.
const MOST_DEPTH: usize = 8;
const MOST_INSTRUCTIONS: usize = 128;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// The index of an argument of the outermost call; 0 is the object.
    Argument(usize),
    Bits(i64),
}

/// If the instruction calls such a constructor: all that it does, as cells and their values in order.
pub fn summary(graph: &mut Graph, inst: Value) -> Option<Vec<(Address, Value)>> {
    let Op::Call(callee) = graph[inst].op else { return None };
    let (args, mut stores) = (graph[inst].args.clone(), Vec::new());
    follow(
        graph.host,
        callee.method,
        &(0..args.len()).map(Source::Argument).collect::<Vec<_>>(),
        &mut stores,
        MOST_DEPTH,
    )?;
    let named =
        stores.into_iter().filter_map(|(field, source)| Some((graph.known_field(&field)?, source))).collect::<Vec<_>>();
    let store = |(field, source): (FieldId, Source)| {
        let value = match (source, Kind::from(graph[field].storage)) {
            (Source::Argument(index), _) => args[index],
            (Source::Bits(bits), Kind::Long) => graph.constant(Constant::Long(bits)),
            (Source::Bits(bits), Kind::Float) => graph.constant(Constant::Float(bits as u32)),
            (Source::Bits(bits), Kind::Double) => graph.constant(Constant::Double(bits as u64)),
            (Source::Bits(_), Kind::Ref) => graph.constant(Constant::Null),
            (Source::Bits(bits), _) => graph.int(bits as i32),
        };
        (Address::new(graph, Location::Field(field), &args), value)
    };
    Some(named.into_iter().map(store).collect())
}

fn follow(
    host: &dyn Host,
    method: MethodId,
    args: &[Source],
    stores: &mut Vec<(FieldInfo, Source)>,
    depth: usize,
) -> Option<()> {
    let reference = &host.method(method).reference;
    if !reference.is_constructor() || args.first() != Some(&Source::Argument(0)) {
        return None;
    }
    let code = host.code(method).filter(|code| code.tries.is_empty() && code.insns.len() <= MOST_INSTRUCTIONS)?;
    let mut registers = vec![None; code.registers.into()];
    for (start, &arg) in argument_starts(reference).zip(args) {
        registers[usize::from(code.registers - code.ins) + start] = Some(arg);
    }
    for insn in &code.insns {
        let read = |reg: Reg| registers[usize::from(reg)];
        match *insn {
            Insn::Nop => {}
            Insn::ReturnVoid => return Some(()),
            Insn::Move { dst, src, .. } => registers[usize::from(dst)] = read(src),
            Insn::Const { dst, bits } => registers[usize::from(dst)] = Some(Source::Bits(bits.into())),
            Insn::ConstWide { dst, bits } => registers[usize::from(dst)] = Some(Source::Bits(bits)),
            Insn::FieldPut { src, object: Some(object), ref field, .. }
                if read(object) == Some(Source::Argument(0)) =>
            {
                stores.push((
                    host.resolve_field(method, field, false, true).filter(|field| !field.is_volatile)?,
                    read(src)?,
                ));
            }
            Insn::Invoke { kind: InvokeKind::Direct, method: ref callee, ref args } => {
                let args: Vec<_> = argument_starts(callee).map(|start| read(args[start])).collect::<Option<_>>()?;
                follow(
                    host,
                    host.resolve_call(method, InvokeKind::Direct, callee)?.method,
                    &args,
                    stores,
                    depth.checked_sub(1)?,
                )?;
            }
            _ => return None,
        }
    }
    None
}

/// Where the receiver and each parameter start among a call's registers.
fn argument_starts(method: &crate::bytecode::MethodRef) -> impl Iterator<Item = usize> + '_ {
    let sizes = [1].into_iter().chain(method.proto.params.iter().map(|param| param.register_count()));
    sizes.scan(0, |next, size| Some(std::mem::replace(next, *next + size)))
}
