//! The same edit, once where it is right and once where it is wrong. `fuzz/faults.txt` has faults in the real passes.

use super::{Proof, Witness, validate};
use crate::bytecode::smali;
use crate::contract::Options;
use crate::ir::{Graph, Op, Value};
use crate::{opt, outline};

/// Edits a method `f(A p0, A p1, int p2)` that starts by reading both objects, and gives the validator's objection.
fn objection(proof: Proof, body: &str, edit: impl Fn(&mut Graph)) -> Option<&'static str> {
    let text = format!(
        ".class LA;\n.super Ljava/lang/Object;\n.method static f(LA;LA;I)I\n.locals 2
        iget v0, p0, LA;->first:I\niget v0, p1, LA;->first:I\n{}\nreturn v0\n.end method",
        body.replace(';', "\n").replace(".x", ", LA;->x:I").replace("call", "invoke-static {}, LA;->g()V")
    );
    let class = &smali::read("A.smali", text.as_bytes()).unwrap()[0];
    let host = outline::symbols_of(class, &class.methods[0]).unwrap();
    let mut before = outline::build(&host).unwrap();
    opt::clean_up(&mut before);
    // Nothing here deoptimizes.
    all(&before, |op| op == Op::Checkpoint).into_iter().for_each(|checkpoint| before.remove(checkpoint));
    opt::clean_up(&mut before);
    let mut after = before.clone();
    edit(&mut after);
    let doubt = validate(proof, &before, &after, &Witness::default(), &Options::default()).err()?;
    assert!(doubt.is_refutation, "{doubt:?}");
    Some(doubt.reason)
}

/// The instructions of a kind, in the order of the bytecode.
fn all(graph: &Graph, is_wanted: fn(Op) -> bool) -> Vec<Value> {
    let blocks = super::Flow::new(graph).order;
    blocks.iter().flat_map(|&block| &graph[block].insts).copied().filter(|&inst| is_wanted(graph[inst].op)).collect()
}

#[test]
fn a_load_is_replaced_only_with_what_its_cell_holds() {
    let forward = |between: &str| {
        objection(Proof::Loads, &format!("iput p2, p0.x; const v1, 7; {between}; iget v0, p0.x"), |graph| {
            let load = all(graph, |op| matches!(op, Op::Load(_))).pop().unwrap();
            graph.replace(load, graph[graph.entry].params[2]);
        })
    };
    assert_eq!(forward("iput p2, p1.x"), None);
    assert_eq!(
        forward("iput v1, p1.x"),
        Some("on some path from the entry, nothing shows what is taken for known here")
    );
    assert_eq!(forward("if-eqz p2, :skip; call; :skip"), Some("a call or another thread may change the cell"));
}

#[test]
fn a_store_is_removed_only_if_nothing_sees_it() {
    let remove_first = |rest: &str| {
        objection(Proof::Stores, &format!("const v1, 7; iput v1, p0.x; {rest}"), |graph| {
            graph.remove(all(graph, |op| matches!(op, Op::Store(_)))[0]);
            // Only the null checks of the first two loads can fail.
            let branching = super::Flow::new(graph).order.into_iter().filter(|&block| graph[block].end.is_branch());
            for block in branching.skip(2).collect::<Vec<_>>() {
                graph[block].end.targets[0] = graph[block].end.targets[1];
            }
        })
    };
    assert_eq!(remove_first("iput p2, p0.x"), None);
    for seen in ["iput p2, p1.x", "iget v0, p1.x; iput p2, p0.x", "call; iput p2, p0.x"] {
        assert_eq!(remove_first(seen), Some("this store is missing where its cell can be seen"), "{seen}");
    }
}

#[test]
fn a_branch_is_folded_only_if_it_is_decided() {
    let fold_last = |first: &str| {
        objection(
            Proof::Branches,
            &format!("const v1, 7; {first}, :end; if-gez p2, :end; const v0, 1; :end"),
            |graph| {
                let block =
                    super::Flow::new(graph).order.into_iter().rfind(|&block| graph[block].end.is_branch()).unwrap();
                graph[block].end.args[0] = graph.int(0);
            },
        )
    };
    assert_eq!(fold_last("if-lt p2, v1"), None);
    assert_eq!(fold_last("if-gt p2, v1"), Some("nothing decides this test"));
}
