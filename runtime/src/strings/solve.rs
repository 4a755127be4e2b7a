//! Solves the candidates of a program, and keeps those that are worth a report.

use dexlift_compiler::bytecode::{Insn, Type};
use dexlift_compiler::outline::{NodeId, Operation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::{self, Candidate, Kind};
use super::flow::{App, Flow};
use super::guest::{Failure, Guest, Outcome};
use super::library::{self, STRING};
use super::patch::Edit;
use super::replay::{Replay, Yield};
use super::slice::{Slice, Slicer};
use super::survey::{FieldId, MethodId, Survey};
use super::{Search, Site};
use crate::{Error, Influence};

struct Solver<'a, 'vm> {
    app: &'a App<'a>,
    guest: Guest<'vm>,
    /// The sources whose unsolved sites are reported too.
    decryptors: FxHashSet<String>,
    /// What a method with state has met. Its later results may rest on that.
    lasting: FxHashMap<MethodId, Vec<Influence>>,
    /// The string literals of each initializer.
    literals: FxHashMap<MethodId, FxHashSet<Vec<u16>>>,
}

/// The sites in the classes that are `wanted`. `progress` hears how many candidates are done, and how many there are.
pub fn solve(
    survey: &Survey,
    guest: Guest,
    search: &Search,
    is_wanted: impl Fn(&Type) -> bool,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<Site>, Error> {
    let mut methods: Vec<_> = candidates::find(survey, &search.methods).into_iter().enumerate().collect();
    methods.retain(|(id, candidates)| !candidates.is_empty() && is_wanted(&survey.methods[*id].reference.class));
    let (app, total) = (App::new(survey), methods.iter().map(|(_, candidates)| candidates.len()).sum());
    let (decryptors, lasting, literals) = Default::default();
    let (mut solver, mut sites, mut done) = (Solver { app: &app, guest, decryptors, lasting, literals }, Vec::new(), 0);
    for (method, candidates) in methods {
        let flow = Flow::new(&app, method);
        let mut slicer = flow.as_ref().map(|flow| (flow, Slicer::new(flow)));
        for candidate in candidates {
            progress(done, total);
            solver.guest.start_site()?;
            let mut site = solver.unsolved(method, &candidate);
            match &mut slicer {
                Ok((flow, slicer)) => solver.fill_in(&mut site, flow, slicer, &candidate)?,
                Err(reason) => site.value = Err(reason.clone()),
            }
            sites.extend(solver.is_news(&site, candidate.kind).then_some(site));
            done += 1;
        }
    }
    progress(done, total);
    solver.guest.check_cancelled()?;
    sites.retain(|site| site.value.is_ok() || !site.values.is_empty() || solver.decryptors.contains(&site.source));
    Ok(sites)
}

impl Solver<'_, '_> {
    fn unsolved(&mut self, method: MethodId, &Candidate { offset, kind }: &Candidate) -> Site {
        let (survey, method) = (self.app.survey, &self.app.survey.methods[method]);
        let calls = &method.facts.calls;
        let source = match kind {
            Kind::Table(field) => survey.fields[field].reference.to_string(),
            _ => calls[calls.partition_point(|call| call.offset < offset)].method.to_string(),
        };
        self.decryptors.extend((kind == Kind::Named).then(|| source.clone()));
        let (value, values, influences) = (Err("it is never reached".to_owned()), Vec::new(), Vec::new());
        Site { method: method.reference.to_string(), offset, source, value, values, influences, edit: None }
    }

    fn fill_in(
        &mut self,
        site: &mut Site,
        flow: &Flow,
        slicer: &mut Slicer,
        candidate: &Candidate,
    ) -> Result<(), Error> {
        let Some(node) = flow.node_at(candidate.offset) else { return Ok(()) };
        let slice = if takes_varargs(flow, node) { Err("it gives no string".to_owned()) } else { slicer.slice(node) };
        let is_telling = slice.is_ok() || has_literal_argument(flow, node);
        if candidate.kind == Kind::Likely && is_telling && promises_text(flow, node) {
            self.decryptors.insert(site.source.clone());
        }
        let cause =
            if slice.as_ref().is_ok_and(|slice| slice.fork.is_some()) { "by the path taken" } else { "in a loop" };
        let outcome = slice.map_err(Failure::from).and_then(|slice| self.steady_yield(flow, &slice));
        for &target in flow.targets(node).iter().filter(|&&it| !self.app.fields.reach(it).writes.is_empty()) {
            let lasting = self.lasting.entry(target).or_default();
            self.guest.note(std::mem::take(lasting));
            lasting.clone_from(&self.guest.influences);
        }
        site.influences = std::mem::take(&mut self.guest.influences);
        match outcome {
            Err(Failure::Fatal(error)) => return Err(error),
            Err(Failure::Unsolved(reason) | Failure::Thrown(reason)) => site.value = Err(reason),
            Ok(Yield { mut texts, is_string, reflected }) => {
                let mut seen = FxHashSet::default();
                texts.retain(|text| seen.insert(text.clone()));
                if let [text] = &texts[..] {
                    site.value = Ok(text.clone());
                    site.edit = Edit::choose(flow, node).filter(|_| is_string && site.influences.is_empty());
                } else {
                    (site.value, site.values) = (Err(format!("it gives {} strings, {cause}", texts.len())), texts);
                }
                site.source = reflected.unwrap_or_else(|| site.source.clone());
            }
        }
        Ok(())
    }

    /// Runs a slice twice. The state of a decryptor that moves on with each call depends on all that the app has done
    /// before, and we know neither that nor the frames below the site.
    fn steady_yield(&mut self, flow: &Flow, slice: &Slice) -> Outcome<Yield> {
        let mut run = |is_on_other_stack| {
            self.guest.is_on_other_stack = is_on_other_stack;
            Replay::run(&mut self.guest, flow, slice)
        };
        let first = run(false)?;
        match run(true) {
            Ok(second) if second.texts == first.texts => return Ok(first),
            Ok(_) | Err(Failure::Thrown(_)) => {}
            Err(failure) => return Err(failure),
        }
        if run(false)?.texts == first.texts {
            return Err("the result depends on the site's line, or on who calls its method".into());
        }
        let is_explained = self.guest.influences.iter().any(|it| matches!(it, Influence::Clock | Influence::Chance));
        if is_explained { Ok(first) } else { Err("the result changes from call to call".into()) }
    }

    /// Whether a site may tell more than the code shows. If a string proves its source a decryptor, that is noted.
    fn is_news(&mut self, site: &Site, kind: Kind) -> bool {
        let is_news = match (kind, &site.value) {
            (Kind::Table(field), Ok(text)) => !self.is_literal(field, text),
            // Reflection into the library decrypts nothing.
            (Kind::Inline, _) => site.source.starts_with(STRING) || !library::owns(&site.source),
            _ => true,
        };
        if is_news && kind != Kind::Inline && site.value.is_ok() && !self.decryptors.contains(&site.source) {
            self.decryptors.insert(site.source.clone());
        }
        is_news
    }

    /// Whether the initializer of a field's class spells this text out.
    fn is_literal(&mut self, field: FieldId, text: &[u16]) -> bool {
        let survey = self.app.survey;
        let field = &survey.fields[field];
        let Some(initializer) = survey.initializer(&field.reference.class).filter(|_| !field.writes.is_empty()) else {
            return true;
        };
        let literals = self.literals.entry(initializer).or_insert_with(|| {
            let code = survey.methods[initializer].declared().code.as_ref().and_then(|source| source.load().ok());
            let literal = |insn| if let Insn::ConstString { text, .. } = insn { Some(text.to_vec()) } else { None };
            code.into_iter().flat_map(|code| code.insns).filter_map(literal).collect()
        });
        literals.contains(text)
    }
}

/// Whether the prototype of a call shows that its result is text.
fn promises_text(flow: &Flow, call: NodeId) -> bool {
    let result = flow.type_of(call);
    result.is_some_and(|ty| {
        matches!(ty.descriptor(), STRING | "[C") || ty.storage().is_none() && !takes_varargs(flow, call)
    })
}

/// Whether the array that could take a call's result is rather one of arguments.
fn takes_varargs(flow: &Flow, call: NodeId) -> bool {
    let nodes = &flow.outline.nodes;
    let Operation::Call { method, .. } = &nodes[call].operation else { return false };
    let is_store = |&writer: &NodeId| matches!(nodes[writer].operation, Operation::SetElement(_));
    let writers =
        nodes[call].args.last().and_then(|&array| flow.group(array)).map_or(&[][..], |group| flow.writers(group));
    candidates::has_result_array(method) && (!writers.contains(&call) || writers.iter().any(is_store))
}

fn has_literal_argument(flow: &Flow, call: NodeId) -> bool {
    let nodes = &flow.outline.nodes;
    let is_literal = |&node: &NodeId| match &nodes[node].operation {
        Operation::NewArray(class) => class.component().is_some_and(|element| !element.is_reference()),
        operation => matches!(operation, Operation::Text(_)),
    };
    let is_phi = |node: NodeId| matches!(nodes[node].operation, Operation::Phi);
    nodes[call].args.iter().any(|&arg| is_literal(&arg) || is_phi(arg) && nodes[arg].args.iter().any(is_literal))
}
