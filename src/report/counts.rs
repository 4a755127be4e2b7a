//! Counts of the instructions that the optimizer means to remove.

use std::ops::AddAssign;

use serde_json::json;

use crate::analysis::Cfg;
use crate::ir::{Graph, Location, Op, Transfer};

/// How many instructions of each kind a method's IR holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Loads of instance fields.
    pub field_loads: u32,
    /// Loads of static fields.
    pub static_loads: u32,
    /// Loads of array elements.
    pub array_loads: u32,
    /// Stores to instance fields.
    pub field_stores: u32,
    /// Stores to static fields.
    pub static_stores: u32,
    /// Stores to array elements.
    pub array_stores: u32,
    /// Allocations of instances.
    pub object_allocations: u32,
    /// Allocations of arrays.
    pub array_allocations: u32,
    /// The program's own ifs and switches.
    pub branches: u32,
    /// Tests of whether a class is initialized.
    pub init_checks: u32,
}

impl Counts {
    pub(crate) fn of(graph: &Graph) -> Self {
        let mut counts = Self::default();
        for block in Cfg::without_dominators(graph).order {
            let block = &graph[block];
            if block.insts.last().is_some_and(|&last| matches!(graph[last].op, Op::Fail(_))) {
                continue;
            }
            counts.branches +=
                u32::from(matches!(block.end.transfer, Transfer::Branch { is_source: true } | Transfer::Switch(_)));
            for &inst in &block.insts {
                let counter = match graph[inst].op {
                    Op::Load(Location::Field(_)) => &mut counts.field_loads,
                    Op::Load(Location::Static(_)) => &mut counts.static_loads,
                    Op::Load(Location::Element(_)) => &mut counts.array_loads,
                    Op::Store(Location::Field(_)) => &mut counts.field_stores,
                    Op::Store(Location::Static(_)) => &mut counts.static_stores,
                    Op::Store(Location::Element(_)) => &mut counts.array_stores,
                    Op::New(_) => &mut counts.object_allocations,
                    Op::NewArray(_) | Op::NewArrayLike => &mut counts.array_allocations,
                    Op::InitClass(_) => &mut counts.init_checks,
                    _ => continue,
                };
                *counter += 1;
            }
        }
        counts
    }

    /// All loads.
    pub fn loads(&self) -> u32 {
        self.field_loads + self.static_loads + self.array_loads
    }

    /// All stores.
    pub fn stores(&self) -> u32 {
        self.field_stores + self.static_stores + self.array_stores
    }

    /// All allocations.
    pub fn allocations(&self) -> u32 {
        self.object_allocations + self.array_allocations
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        json!({
            "loads": self.loads(),
            "stores": self.stores(),
            "allocations": self.allocations(),
            "branches": self.branches,
            "init_checks": self.init_checks,
            "field_loads": self.field_loads,
            "static_loads": self.static_loads,
            "array_loads": self.array_loads,
            "field_stores": self.field_stores,
            "static_stores": self.static_stores,
            "array_stores": self.array_stores,
            "object_allocations": self.object_allocations,
            "array_allocations": self.array_allocations,
        })
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.field_loads += other.field_loads;
        self.static_loads += other.static_loads;
        self.array_loads += other.array_loads;
        self.field_stores += other.field_stores;
        self.static_stores += other.static_stores;
        self.array_stores += other.array_stores;
        self.object_allocations += other.object_allocations;
        self.array_allocations += other.array_allocations;
        self.branches += other.branches;
        self.init_checks += other.init_checks;
    }
}
