//! Puts recovered strings into the code.

use std::sync::Arc;

use dexlift_compiler::bytecode::{Class, Code, Insn, MethodRef, Pc, Type};
use dexlift_compiler::outline::{NodeId, Operation};
use rustc_hash::FxHashMap;

use super::Site;
use super::flow::Flow;
use crate::Vm;

/// How a site gets its constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// The constant takes the place of the instruction.
    Replace,
    /// The instruction stays for its effects, and the constant takes the place of its result.
    Override,
}

impl Edit {
    /// `None` for the read of a field that must stay, to start its class's initializer.
    pub(super) fn choose(flow: &Flow, site: NodeId) -> Option<Self> {
        let (nodes, targets) = (&flow.outline.nodes, flow.targets(site));
        if !matches!(nodes[site].operation, Operation::Call { .. }) {
            let (app, class) =
                (flow.app, flow.static_field(site).map(|it| &flow.app.survey.fields[it].reference.class));
            let is_needless = |class: &Type| {
                *class == app.survey.methods[flow.method].reference.class || app.fields.starts_quietly(class)
            };
            return class.is_none_or(is_needless).then_some(Self::Replace);
        }
        // Nobody sees a change to an array that was made for this call alone.
        let is_private = |group: NodeId| {
            let is_setup = |id: NodeId| id < site && !nodes[id].is_reference && nodes[id].args.first() == Some(&group);
            let mut users = (0..nodes.len()).filter(|&id| nodes[id].args.contains(&group));
            matches!(nodes[group].operation, Operation::NewArray(_))
                && flow.is_fresh(group)
                && users.all(|id| id == site || is_setup(id) && !matches!(nodes[id].operation, Operation::Call { .. }))
        };
        let groups = nodes[site].args.iter().filter_map(|&arg| flow.group(arg));
        let can_omit = !targets.is_empty()
            && targets.iter().all(|&target| flow.app.fields.can_omit(target))
            && groups.filter(|&group| flow.writers(group).contains(&site)).all(is_private);
        Some(if can_omit { Self::Replace } else { Self::Override })
    }
}

/// The classes of the VM's inputs, in which each [patchable](Site::is_patchable) site loads its string as a constant.
/// [`print_class`](crate::compiler::bytecode::smali::print_class) gives their smali.
///
/// A call stays, with its result unused, unless it is known to have no other effect.
pub fn patch<'a>(vm: &'a Vm, sites: &'a [Site]) -> impl Iterator<Item = Result<Class, crate::Error>> + 'a {
    let mut by_method = FxHashMap::<&str, Vec<&Site>>::default();
    sites.iter().for_each(|site| by_method.entry(&site.method).or_default().push(site));
    let mut names: Vec<_> = vm.program().class_names().collect();
    names.sort();
    names.into_iter().filter_map(|name| vm.program().class(name)).map(move |class| {
        let mut class = Class::clone(&*class?);
        for method in &mut class.methods {
            let name = MethodRef { class: class.name.clone(), name: method.name.clone(), proto: method.proto.clone() };
            if let Some((sites, source)) = by_method.get(&*name.to_string()).zip(method.code.as_ref()) {
                let mut code = source.load()?;
                sites.iter().for_each(|site| _ = apply(&mut code, site));
                method.code = Some(Arc::new(code));
            }
        }
        Ok(class)
    })
}

/// `None` if there is nothing to change.
fn apply(code: &mut Code, site: &Site) -> Option<()> {
    let (edit, text) = (site.edit?, site.value.as_deref().ok()?.into());
    let is_site = |&pc: &usize| {
        matches!(code.insns[pc], Insn::Invoke { .. } | Insn::FieldGet { .. } | Insn::ArrayGet { .. })
            && code.offsets[pc] == site.offset
    };
    let pc = (0..code.insns.len()).find(is_site)?;
    match (&code.insns[pc], code.insns.get(pc + 1), edit) {
        (Insn::Invoke { .. }, Some(&Insn::MoveResult { dst, .. }), Edit::Replace) => {
            (code.insns[pc], code.insns[pc + 1]) = (Insn::ConstString { dst, text }, Insn::Nop);
        }
        (Insn::Invoke { .. }, Some(&Insn::MoveResult { dst, .. }), Edit::Override) => {
            code.insns[pc + 1] = Insn::ConstString { dst, text };
            share_handlers(code, pc as Pc + 1);
        }
        (read, _, Edit::Replace) => code.insns[pc] = Insn::ConstString { dst: read.destination()?, text },
        (_, _, Edit::Override) => return None,
    }
    Some(())
}

/// Gives an instruction the handlers of the one before it. Loading a constant can throw, so a lock's handler must cover it.
fn share_handlers(code: &mut Code, pc: Pc) {
    let bounds = code.tries.iter_mut().flat_map(|range| [&mut range.start, &mut range.end]);
    bounds.filter(|bound| **bound == pc).for_each(|bound| *bound += 1);
    code.tries.retain(|range| range.start < range.end);
}
