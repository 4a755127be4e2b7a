//! Forwards an element from the iteration that stores it to the next one, which loads it.
//!
//! ```text
//! loop(i):                             loop(i, last):        starts with a[start - 1], or with 0 if there is none
//!   x = load a[i - 1] + b[i]     =>      x = last + b[i]
//!   store a[i], x                        store a[i], x
//!   jump loop(i + 1)                     jump loop(i + 1, x)
//! ```
//!
//! Each iteration makes the store, and nothing else in the loop can write the array. In prefix sums, filters and tables
//! of dynamic programming, the trip through memory is most of what an iteration waits for.

use cranelift_entity::SecondaryMap;

use crate::analysis::alias::{Aliases, split_offset, written_cells};
use crate::analysis::{Cfg, Loop, Loops};
use crate::bytecode::Storage;
use crate::ir::{Arith, Block, Graph, Kind, Location, Math, Op, Relation, Terminator, Value};
use crate::opt::Unit;
use crate::trace::Event;

/// How many stores of one loop are tried.
const MOST_STORES: usize = 4;

struct Recurrence {
    storage: Storage,
    store: Value,
    loads: Vec<Value>,
    /// The loads' index in the first iteration: a value, plus a constant.
    first_index: (Value, i32),
}

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, loops, graph) = (unit.cfg(), unit.loops(), &mut unit.graph);
    let (aliases, homes) = (Aliases::new(graph, &cfg), cfg.homes(graph));
    let finder = Finder { graph, cfg: &cfg, loops: &loops, aliases, homes };
    let found: Vec<_> = loops.all.iter().filter_map(|lp| Some((lp, finder.find(lp)?))).collect();
    for (lp, recurrence) in &found {
        let (entry, latch) = loops.entry_and_latch(&cfg, lp).expect("it was found with these");
        recurrence.carry(graph, entry, lp.header, latch);
        unit.trace.count(Event::LseRecurrence);
    }
    !found.is_empty()
}

struct Finder<'a> {
    graph: &'a Graph<'a>,
    cfg: &'a Cfg,
    loops: &'a Loops,
    aliases: Aliases,
    homes: SecondaryMap<Value, Block>,
}

impl Finder<'_> {
    fn find(&self, lp: &Loop) -> Option<Recurrence> {
        let (graph, (entry, latch)) =
            (self.graph, self.loops.entry_and_latch(self.cfg, lp).filter(|_| lp.is_innermost)?);
        let insts = || lp.blocks.iter().flat_map(|&block| &graph[block].insts).copied();
        let is_element_store = |&inst: &Value| matches!(graph[inst].op, Op::Store(Location::Element(_)));
        insts().filter(is_element_store).take(MOST_STORES).find_map(|store| {
            let (Op::Store(location @ Location::Element(storage)), &[array, index, _]) =
                (graph[store].op, &graph[store].args[..])
            else {
                return None;
            };
            let (counter, offset) = split_offset(graph, index);
            let place = graph[lp.header].params.iter().position(|&phi| Some(phi) == counter)?;
            let (stepped, step) = split_offset(graph, graph[latch].end.args[place]);
            let behind = offset.wrapping_sub(step);
            let reads_last = |&inst: &Value| {
                graph[inst].op == Op::Load(location)
                    && graph.root(graph[inst].args[0]) == graph.root(array)
                    && split_offset(graph, graph[inst].args[1]) == (counter, behind)
            };
            let interferes = |inst: Value| {
                let effects = graph.effects(inst);
                let mut written =
                    written_cells(graph, inst, effects.writes).into_iter().filter(|it| it.location == location);
                let may_be_array = |object| self.aliases.may_be_same_object(graph, object, graph.root(array));
                inst != store && (effects.clobbers_all() || written.any(|it| it.object.is_none_or(may_be_array)))
            };
            let loads: Vec<_> = insts().filter(reads_last).collect();
            let is_regular = stepped == counter && step != 0 && storage != Storage::Reference;
            let is_sure = self.cfg.dominates(self.homes[store], latch) && !self.loops.contains(lp, self.homes[array]);
            (is_regular && is_sure && !loads.is_empty() && !insts().any(interferes)).then(|| Recurrence {
                storage,
                store,
                loads,
                first_index: (graph[entry].end.args[place], behind),
            })
        })
    }
}

impl Recurrence {
    fn carry(&self, graph: &mut Graph, entry: Block, header: Block, latch: Block) {
        let (array, pos, kind) = (graph[self.store].args[0], graph[self.loads[0]].pos, Kind::from(self.storage));
        let (offset, zero) = (graph.int(self.first_index.1), graph.constant(kind.zero()));
        let index = graph.append(entry, Op::Arith(Arith::Add), &[self.first_index.0, offset], pos);
        let length = graph.append(entry, Op::Length, &[array], pos);
        let exists = graph.append(entry, Op::Test(Relation::Below), &[index, length], pos);

        // Where there is no such element, the first iteration does not reach a load.
        let [inside, outside, join] = [(); 3].map(|()| graph.add_block());
        graph[join].end =
            std::mem::replace(&mut graph[entry].end, Terminator::branch(exists, [inside, outside], 0.99, pos));
        let checked = graph.append(inside, Op::Narrow, &[index], pos);
        let element = graph.append(inside, Op::Load(Location::Element(self.storage)), &[array, checked], pos);
        graph[inside].end = Terminator::jump(join, &[element], pos);
        graph[outside].end = Terminator::jump(join, &[zero], pos);

        let [first, last] = [join, header].map(|block| graph.add_param(block, kind.into(), pos));
        let mut stored = graph[self.store].args[2];
        if self.storage.size() < 4 {
            stored = graph.append(latch, Op::Math(Math::Truncate(self.storage)), &[stored], pos);
        }
        graph[join].end.args.push(first);
        graph[latch].end.args.push(stored);
        self.loads.iter().for_each(|&load| graph.replace(load, last));
    }
}
