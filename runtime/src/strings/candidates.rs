//! Chooses the instructions that may give a hidden string.

use dexlift_compiler::bytecode::{AccessFlags, MethodRef};

use super::library::{self, STRING};
use super::survey::{AppField, Call, FieldId, MethodId, Survey};

/// How many calls may lie between a decryptor and the code that does its work.
const DEPTH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A call of a method that the user has named.
    Named,
    /// A call of a likely decryptor.
    Likely,
    /// A call that may decrypt in place: a string's constructor, or reflection. Or one that loads more code.
    Inline,
    /// A read of a field, or of an element of its array, that an initializer may have decrypted.
    Table(FieldId),
}

pub struct Candidate {
    pub offset: u32,
    pub kind: Kind,
}

/// The candidates of each method, in order.
pub fn find(survey: &Survey, patterns: &[String]) -> Vec<Vec<Candidate>> {
    let suspects = patterns.is_empty().then(|| suspects(survey));
    let is_named = |method: &MethodRef| patterns.iter().any(|pattern| method.matches(pattern));
    let named: Vec<_> = survey.methods.iter().map(|method| is_named(&method.reference)).collect();
    let of_method = |id: MethodId| {
        let facts = &survey.methods[id].facts;
        let calls = facts.calls.iter().filter_map(|call| {
            let kind = match &suspects {
                Some(suspects) => guess(survey, suspects, id, call)?,
                None if call.targets.iter().any(|&target| named[target]) || is_named(&call.method) => {
                    Some(Kind::Named).filter(|_| gives_text(&call.method) || gives_bytes(&call.method))?
                }
                None => Some(Kind::Inline).filter(|_| library::loads_code(&call.method))?,
            };
            Some(Candidate { offset: call.offset, kind })
        });
        let is_table = |field: FieldId, ty: &str| {
            let AppField { reference: field, is_static: true, .. } = &survey.fields[field] else { return false };
            let initializer = survey.initializer(&field.class).filter(|&it| it != id && field.ty.descriptor() == ty);
            initializer.zip(suspects.as_ref()).is_some_and(|(initializer, suspects)| suspects[initializer])
        };
        let fields = facts.reads.iter().filter(|&&(_, field)| is_table(field, STRING));
        let elements = facts.lookups.iter().filter(|&&(_, field)| is_table(field, "[Ljava/lang/String;"));
        let reads = fields.chain(elements).map(|&(offset, field)| Candidate { offset, kind: Kind::Table(field) });
        let mut all: Vec<_> = calls.chain(reads).collect();
        all.sort_by_key(|candidate| candidate.offset);
        all
    };
    (0..survey.methods.len()).map(of_method).collect()
}

fn guess(survey: &Survey, suspects: &[bool], caller: MethodId, call: &Call) -> Option<Kind> {
    let calls_suspect = |call: &Call| call.targets.iter().any(|&target| suspects[target]);
    if calls_suspect(call) {
        return gives_text(&call.method).then_some(Kind::Likely);
    }
    let facts = &survey.methods[caller].facts;
    let has_units =
        || facts.scrambles || facts.calls.iter().any(|call| gives_bytes(&call.method) && calls_suspect(call));
    let is_inline = library::makes_text(&call.method) && has_units()
        || library::is_reflective_call(&call.method)
        || library::loads_code(&call.method);
    is_inline.then_some(Kind::Inline)
}

fn gives_bytes(method: &MethodRef) -> bool {
    method.proto.result.descriptor() == "[B"
}

fn gives_text(method: &MethodRef) -> bool {
    has_result_array(method)
        || matches!(
            method.proto.result.descriptor(),
            STRING | "[C" | "Ljava/lang/Object;" | "Ljava/lang/CharSequence;" | "Ljava/lang/StringBuilder;"
        )
}

/// Some decryptors return nothing, and leave their string at the start of an array.
pub fn has_result_array(method: &MethodRef) -> bool {
    method.proto.result.storage().is_none()
        && !method.is_constructor()
        && method.proto.params.last().is_some_and(|last| last.descriptor() == "[Ljava/lang/Object;")
}

/// For each method, whether it makes strings the way a decryptor does, or relies on code that does.
fn suspects(survey: &Survey) -> Vec<bool> {
    let is_telling = |call: &Call| library::makes_text(&call.method) || library::is_reflective_call(&call.method);
    let own = survey.methods.iter().map(|method| {
        let calls = |name| method.facts.calls.iter().any(|call| &*call.method.name == name);
        method.facts.scrambles
            || method.facts.calls.iter().any(is_telling)
            || calls("charAt") && calls("append")
            || method.declared().flags.contains(AccessFlags::NATIVE)
    });
    (0..DEPTH).fold(own.collect(), |known: Vec<bool>, _| {
        let wider = survey.methods.iter().zip(&known).map(|(method, &is_known)| {
            let fields = method.facts.reads.iter().map(|&(_, field)| &survey.fields[field]);
            let tables = fields.filter(|it| it.is_static && it.reference.ty.is_reference());
            let initializers = tables.filter_map(|it| survey.initializer(&it.reference.class));
            let callees = method.facts.calls.iter().flat_map(|call| call.targets.iter().copied());
            is_known || callees.chain(initializers).any(|other| known[other])
        });
        wider.collect()
    })
}
