//! From verified bytecode to typed SSA.
//!
//! DEX's registers and constants have no types: `const v0, 0` may be an int, a float or null. So a forward analysis
//! (`register_types`) first finds what each register holds where control merges. Each phi is then made with its type,
//! and none is made for a register that is dead, holds conflicting things or is assigned only once.
//!
//! A constant, or a phi of constants, is an int or a long. A use that wants a float, a double or a reference gets the
//! *equivalent* with the same bits, which `simplify` folds:
//!
//! ```text
//! const v0, 0x3f800000            v5: float = reinterpret 1065353216
//! add-float v1, v1, v0      =>    v6: float = add v4, v5
//! ```
//!
//! The same builder inlines: it writes a callee's blocks straight into the caller's graph.

mod arrays;
mod branches;
mod builder;
mod exceptions;
mod frame_states;
mod instructions;
mod intrinsics;
mod merges;
mod register_types;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::builder::{Builder, Caller};
use self::exceptions::Uncaught;
pub use self::exceptions::{append_landing_pad, make_handler_a_merge};
use self::register_types::{RegisterType, RegisterTypes};
use crate::analysis::bytecode_blocks::Flow;
use crate::analysis::live_registers::LiveRegisters;
use crate::bytecode::{Code, Insn, limits};
use crate::contract::host::{Failures, Host, MethodId, MethodInfo, MethodProfile};
use crate::contract::{CompileError, Entry, Options};
use crate::ir::{Block, Graph, Kind, KnownMethod, OnThrow, Op, Pos, Terminator, Ty, Value};

/// A method's bytecode, with its profile and the analyses that building it needs.
pub struct Body {
    pub id: MethodId,
    pub info: Arc<MethodInfo>,
    pub code: Arc<Code>,
    pub profile: Arc<MethodProfile>,
    flow: Flow,
    live: LiveRegisters,
    types: RegisterTypes,
    /// For each register, and then the result of a call: whether it is given a value in more than one place.
    is_reassigned: Vec<bool>,
}

/// The bodies that one compilation has needed so far. Each is analyzed once, however often it is inlined.
#[derive(Default)]
pub struct Bodies {
    known: FxHashMap<MethodId, Rc<Body>>,
    /// What counts as having failed at every instruction, whatever the profile says.
    presumed: Failures,
}

impl Bodies {
    /// Their profiles still tell what is hot, but justify no exit.
    pub fn without_speculation() -> Self {
        Self { presumed: Failures::all(), ..Self::default() }
    }

    pub fn get(&mut self, host: &dyn Host, id: MethodId) -> Result<Rc<Body>, CompileError> {
        if let Some(body) = self.known.get(&id) {
            return Ok(body.clone());
        }
        let code = host.code(id).ok_or_else(|| CompileError::new("the method has no verified code"))?;
        limits::COMPILATION_SIZE.check(code.insns.len()).map_err(CompileError::new)?;
        limits::COMPILATION_AREA.check(code.insns.len() * usize::from(code.registers)).map_err(CompileError::new)?;
        let (info, flow) = (host.method(id), Flow::new(&code));
        let live = LiveRegisters::new(&code, &flow);
        limits::LIVE_REGISTERS.check(live.total()).map_err(CompileError::new)?;
        // Finding classes loads them, so it is done only where needed: array copies are expanded while the method is
        // built, which takes the arrays' types, even in phis.
        let copies = |insn: &Insn| matches!(insn, Insn::Invoke { method, .. } if matches!(KnownMethod::of(method), Some(KnownMethod::ArrayCopy | KnownMethod::Clone)));
        let types = if code.insns.iter().any(copies) {
            RegisterTypes::with_classes(&code, &flow, &info, host)
        } else {
            RegisterTypes::kinds(&code, &flow, &info)
        };
        let (mut profile, is_reassigned) = (host.profile(id).unwrap_or_default(), find_reassigned(&code));
        if !self.presumed.is_empty() {
            let sites = &mut Arc::make_mut(&mut profile).sites;
            sites.resize_with(code.insns.len(), Default::default);
            sites.iter_mut().for_each(|site| site.failures |= self.presumed);
        }
        let body = Rc::new(Body { id, info, code, profile, flow, live, types, is_reassigned });
        self.known.insert(id, body.clone());
        Ok(body)
    }
}

/// An argument counts as an assignment, and so does a cast, which gives its register a sharper type.
fn find_reassigned(code: &Code) -> Vec<bool> {
    let mut is_assigned: Vec<_> = (0..code.registers).map(|reg| reg >= code.registers - code.ins).collect();
    let mut is_reassigned = vec![false; is_assigned.len()];
    let assigned =
        |insn: &Insn| if let Insn::CheckCast { object, .. } = *insn { Some(object) } else { insn.destination() };
    for reg in code.insns.iter().filter_map(assigned).map(usize::from) {
        is_reassigned[reg] = std::mem::replace(&mut is_assigned[reg], true);
    }
    is_reassigned.push(true);
    is_reassigned
}

/// Builds the graph's own method.
pub fn build(graph: &mut Graph, options: &Options, body: &Body, entry: Entry) -> Result<(), CompileError> {
    let (host, block, pos) = (graph.host, graph.entry, Pos::default());
    match entry {
        Entry::Call => {
            let types = register_types::parameter_types(&body.info, host);
            let args: Vec<_> = types.map(|ty| graph.add_param(block, ty, pos)).collect();
            Builder::new(graph, options, body, None, block).build_from_start(&args);
        }
        Entry::Loop(pc) => {
            let header = body.flow.block_starting_at(pc).ok_or_else(|| CompileError::new("no loop starts there"))?;
            let frame = graph.add_param(block, Kind::Long.into(), pos);
            let types = RegisterTypes::with_classes(&body.code, &body.flow, &body.info, host);
            let slots = types.at(header).iter().zip(0..u32::from(body.code.registers));
            let mut registers = vec![None; types.at(header).len()];
            for (slot, reg) in slots.filter(|&(_, reg)| options.debuggable || body.live.is_live(pc, reg as usize)) {
                registers[reg as usize] = slot.ty().map(|ty| {
                    let value = graph.append(block, Op::FrameSlot(reg, ty.kind), &[frame], pos);
                    graph.sharpen(value, ty);
                    value
                });
            }
            Builder::new(graph, options, body, None, block).build_from_loop(header, registers);
        }
    }
    Ok(())
}

/// Replaces the call at `index` in `block` with the code of `body`, and returns the block that
/// holds what followed the call.
pub fn inline(graph: &mut Graph, options: &Options, body: &Body, block: Block, index: usize) -> Block {
    let rest = graph.split_block(block, index + 1);
    let call = graph[block].insts.pop().expect("the block ends with the call");
    graph.resolve_args(call);
    let site = graph[call].clone();
    let state = *site.state.expect("calls keep their states until inlining is over");
    let outer = match site.on_throw {
        OnThrow::Unwind => Uncaught::Unwind,
        OnThrow::Deopt => Uncaught::Deopt,
        OnThrow::Catch => {
            let [normal, handler] = [0, 1].map(|index| graph[rest].end.targets[index]);
            graph[rest].end = Terminator::jump(normal, &[], site.pos);
            make_handler_a_merge(graph, handler);
            Uncaught::Handler(handler)
        }
    };
    if site.ty.kind == Kind::Void {
        graph.remove(call);
    } else {
        let result = graph.add_param(rest, site.ty, site.pos);
        graph.replace(call, result);
    }
    let mut args: Vec<Value> = site.args.to_vec();
    let receiver_type: Option<Ty> = register_types::parameter_types(&body.info, graph.host).next();
    if let (Some(ty), false) = (receiver_type, body.info.is_static) {
        args[0] = graph.append_narrow(block, args[0], ty, site.pos);
    }
    let caller = Caller { state, pos: site.pos, outer, continuation: rest };
    Builder::new(graph, options, body, Some(caller), block).build_from_start(&args);
    rest
}

impl RegisterType {
    /// The type of the value that stands for the register.
    fn ty(self) -> Option<Ty> {
        match self {
            Self::Dead => None,
            Self::Zero | Self::Untyped => Some(Kind::Int.into()),
            Self::UntypedWide => Some(Kind::Long.into()),
            Self::Typed(ty) => Some(ty),
        }
    }
}
