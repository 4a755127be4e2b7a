//! From a graph to its outline.

use rustc_hash::FxHashMap;

use super::host::{Symbol, Symbols};
use super::{Arithmetic, Block, End, Node, NodeId, Operation, Outline};
use crate::analysis::Cfg;
use crate::bytecode::{Code, Insn};
use crate::contract::host::{Constant, Host};
use crate::ir::{self, Graph, Kind, Location, Op, Transfer, Value};

struct Exporter<'a> {
    graph: &'a Graph<'a>,
    host: &'a Symbols,
    code: &'a Code,
    nodes: Vec<Node>,
    ids: FxHashMap<Value, NodeId>,
}

pub fn export(graph: &Graph, cfg: &Cfg, host: &Symbols, code: &Code) -> Outline {
    let mut exporter = Exporter { graph, host, code, nodes: Vec::new(), ids: FxHashMap::default() };
    let indexes: FxHashMap<_, _> = cfg.order.iter().copied().zip(0..).collect();
    // An operand may come later than its user, so all nodes are numbered first.
    let (mut operands, mut ranges) = (Vec::<Vec<Value>>::new(), Vec::new());
    for (index, &block) in cfg.order.iter().enumerate() {
        let start = exporter.nodes.len();
        for (position, &param) in graph[block].params.iter().enumerate() {
            exporter.add(param, if index == 0 { Operation::Parameter(position) } else { Operation::Phi }, Some(index));
            operands.push(cfg.inputs(graph, block, position).collect());
        }
        for &value in &graph[block].insts {
            if let Some(operation) = exporter.operation(value) {
                let count = if matches!(operation, Operation::Fill(_)) { 1 } else { usize::MAX };
                operands.push(graph[value].args.iter().copied().take(count).collect());
                exporter.add(value, operation, Some(index));
            }
        }
        ranges.push(start..exporter.nodes.len());
    }
    for (node, operands) in operands.into_iter().enumerate() {
        exporter.nodes[node].args = operands.into_iter().map(|value| exporter.id(value)).collect();
    }
    let blocks = cfg.order.iter().zip(ranges).map(|(&block, nodes)| Block {
        nodes,
        preds: cfg.preds(block).iter().map(|pred| indexes[pred]).collect(),
        targets: graph[block].end.targets.iter().map(|target| indexes[target]).collect(),
        dominator: cfg.idom(block).map_or(0, |dominator| indexes[&dominator]),
        end: exporter.end(block),
    });
    let blocks = blocks.collect();
    Outline { nodes: exporter.nodes, blocks }
}

impl Exporter<'_> {
    fn pc(&self, value: Value) -> usize {
        self.graph.position(self.graph[value].pos).pc as usize
    }

    fn add(&mut self, value: Value, operation: Operation, block: Option<usize>) -> NodeId {
        let offset = self.code.offsets.get(self.pc(value)).copied().unwrap_or_default();
        let is_reference = self.graph.kind(value) == Kind::Ref;
        self.ids.insert(value, self.nodes.len());
        self.nodes.push(Node { operation, args: Vec::new(), block, offset, is_reference });
        self.nodes.len() - 1
    }

    /// Constants get their nodes on first use.
    fn id(&mut self, value: Value) -> NodeId {
        let value = self.graph.root(value);
        if let Some(&id) = self.ids.get(&value) {
            return id;
        }
        let operation = match self.graph[value].op {
            Op::Const(Constant::Object(object)) => match self.host.symbol(object.0) {
                Symbol::Text(text) => Operation::Text(text),
                Symbol::Class(name) => Operation::Class(name),
                Symbol::Field(_) | Symbol::Method { .. } => unreachable!("only strings and classes are literals"),
            },
            Op::Const(constant) => Operation::Constant(constant),
            // The store itself shows whether it fits.
            Op::CanStore => Operation::Constant(Constant::Int(1)),
            _ => Operation::Other("an unknown value"),
        };
        self.add(value, operation, None)
    }

    /// `None` for what only compiled code needs, and for what an unprofiled graph does not hold.
    fn operation(&self, value: Value) -> Option<Operation> {
        let (graph, inst) = (self.graph, &self.graph[value]);
        if let (Op::Store(_) | Op::RawStore { .. }, Insn::FillArrayData { data, .. }) =
            (inst.op, self.code.insns.get(self.pc(value))?)
        {
            // One node stands for all the stores.
            let is_covered = self.nodes.last().is_some_and(|last| {
                matches!(last.operation, Operation::Fill(_)) && last.offset == self.code.offsets[self.pc(value)]
            });
            return (!is_covered).then(|| Operation::Fill(data.clone()));
        }
        Some(match inst.op {
            Op::Test(_) if graph.kind(inst.args[0]) == Kind::Ref => Operation::Same,
            Op::Arith(_) | Op::Math(_) | Op::Compare(_) | Op::Test(_) => Operation::Arithmetic(Arithmetic(inst.op)),
            Op::InstanceOf(class) => Operation::InstanceOf { class: self.host.name_of(class), if_null: false },
            Op::CanCast(class) => Operation::InstanceOf { class: self.host.name_of(class), if_null: true },
            Op::Length => Operation::Length,
            Op::New(class) => Operation::New(self.host.name_of(class)),
            Op::NewArray(class) => Operation::NewArray(self.host.name_of(class)),
            Op::Load(Location::Element(_)) => Operation::GetElement,
            Op::Store(Location::Element(storage)) => Operation::SetElement(storage),
            Op::Load(location) => Operation::Get(graph.field_at(location)?.reference.clone()),
            Op::Store(location) => Operation::Set(graph.field_at(location)?.reference.clone()),
            Op::Call(callee) => {
                let info = self.host.method(callee.method);
                Operation::Call { method: info.reference.clone(), is_static: info.is_static }
            }
            Op::Unresolved(_) => Operation::Other("a call site or a method handle"),
            Op::Catch => Operation::Other("a caught exception"),
            _ => return None,
        })
    }

    fn end(&mut self, block: ir::Block) -> End {
        let ir::Terminator { transfer, args, .. } = &self.graph[block].end;
        match transfer {
            Transfer::Branch { is_source } => End::Branch { test: self.id(args[0]), is_check: !is_source },
            Transfer::Switch(cases) => End::Switch { key: self.id(args[0]), cases: cases.to_vec() },
            Transfer::Try => self.graph[block].insts.last().map_or(End::Plain, |&last| End::Try(self.id(last))),
            Transfer::Return => End::Return(args.first().map(|&result| self.id(result))),
            Transfer::Jump | Transfer::Throw | Transfer::Unreachable => End::Plain,
        }
    }
}
