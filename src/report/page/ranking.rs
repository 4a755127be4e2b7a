//! What ran most often in a whole run. It knows remarks only by their subjects, so a new subject needs nothing here.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::bytecode::text::one_line;
use crate::bytecode::{MethodRef, Pc};
use crate::ir::Value;
use crate::report::place::method_name;
use crate::report::runs::Runs;
use crate::report::{MethodReport, Outcome, Place, Sources, Subject};

/// How many sites of one topic are listed.
const MOST_SITES: usize = 50;
/// How many copies of one site get a link.
const MOST_COPIES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Remark(Subject),
    Deoptimization,
}

/// An instruction of the program, with one reason for its cost.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    method: Arc<MethodRef>,
    pc: Pc,
    cause: &'static str,
    message: String,
}

/// A site in one piece of code, under one chain of inlined calls.
struct Instance {
    /// Its method's number on the page.
    method: usize,
    value: Value,
    place: Arc<Place>,
    count: u64,
}

#[derive(Default)]
pub struct Ranking(BTreeMap<Topic, BTreeMap<Site, Vec<Instance>>>);

impl Ranking {
    pub fn add(&mut self, method: usize, report: &MethodReport, runs: &Runs) {
        for remark in &report.remarks {
            let count = runs.of_remark(remark).map(|executed| executed.instructions);
            if let (Outcome::Kept(cause), Some(count @ 1..)) = (remark.outcome, count) {
                let copy = Instance { method, value: remark.value, place: remark.place.clone(), count };
                self.add_copy(Topic::Remark(remark.subject), cause, remark.message(), copy);
            }
        }
        for exit in &runs.exits {
            let place = report.backdrop.places[exit.pos].clone();
            let copy = Instance { method, value: exit.inst, place, count: exit.count };
            self.add_copy(Topic::Deoptimization, exit.reason.name(), exit.message(), copy);
        }
    }

    fn add_copy(&mut self, topic: Topic, cause: &'static str, message: String, copy: Instance) {
        let site = Site { method: copy.place.method.clone(), pc: copy.place.pc, cause, message };
        self.0.entry(topic).or_default().entry(site).or_default().push(copy);
    }

    pub fn json(self, sources: &Sources) -> Json {
        self.0.into_iter().map(|(topic, sites)| topic_json(topic, sites, sources)).collect()
    }
}

fn total(copies: &[Instance]) -> u64 {
    copies.iter().map(|copy| copy.count).sum()
}

fn topic_json(topic: Topic, sites: BTreeMap<Site, Vec<Instance>>, sources: &Sources) -> Json {
    let mut causes = BTreeMap::<_, u64>::new();
    sites.iter().for_each(|(site, copies)| *causes.entry(site.cause).or_default() += total(copies));
    let (mut causes, mut sites) = (Vec::from_iter(causes), Vec::from_iter(sites));
    causes.sort_by_key(|&(_, count)| Reverse(count));
    sites.sort_by_cached_key(|(_, copies)| Reverse(total(copies)));
    json!({
        "subject": match topic {
            Topic::Remark(subject) => subject.name(),
            Topic::Deoptimization => "deoptimization",
        },
        "count": causes.iter().map(|&(_, count)| count).sum::<u64>(),
        "causes": causes,
        "siteCount": sites.len(),
        "sites": sites.into_iter().take(MOST_SITES).map(|(site, copies)| site_json(site, copies, sources)).collect::<Json>(),
    })
}

fn site_json(site: Site, mut copies: Vec<Instance>, sources: &Sources) -> Json {
    copies.sort_by_key(|copy| Reverse(copy.count));
    let link = |copy: &Instance| json!({ "method": copy.method, "value": copy.value.to_string(), "count": copy.count });
    json!({
        "count": total(&copies),
        "cause": site.cause,
        "message": one_line(site.message),
        "holder": one_line(method_name(&site.method)),
        "place": one_line(&copies[0].place),
        "source": sources.quote(&copies[0].place),
        "copyCount": copies.len(),
        "copies": copies.iter().take(MOST_COPIES).map(link).collect::<Json>(),
    })
}
