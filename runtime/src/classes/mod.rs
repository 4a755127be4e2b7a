//! Classes as a running program sees them: loading, linking, resolution and dispatch.
//!
//! All of it is reached through one value, [`Classes`]. Nothing here runs guest code or reaches a safepoint, so the
//! compiler's thread uses it too. Its answers never change: a class once missing stays missing.

mod access;
mod class;
mod code;
mod core_library;
mod dispatch;
mod error;
mod init_state;
mod known;
mod layout;
mod link;
mod loading;
mod members;
mod resolve;
mod sources;
mod table;

use std::sync::Arc;

pub(crate) use class::{Class, Kind, Origin};
pub(crate) use error::LinkError;
pub(crate) use init_state::Claim;
pub(crate) use known::{Known, KnownField, KnownMethod};
pub(crate) use members::{Binding, Field, Method, Prepared, Target};
pub(crate) use resolve::Call;
pub use sources::JdkChoice;
pub(crate) use sources::{HostDeclaration, Loader, Sources};

use crate::decoded::Thresholds;
use crate::memory::{Heap, Space};

/// The classes of one VM.
pub(crate) struct Classes {
    /// Where their definitions come from.
    pub sources: Sources,
    /// Holds their records and their static fields.
    heap: Arc<Heap>,
    table: table::Table,
    known: known::Cache,
    waiters: init_state::Waiters,
    /// When a method that has not run yet counts as hot.
    thresholds: Thresholds,
}

impl Classes {
    pub fn new(heap: Arc<Heap>, sources: Sources, thresholds: Thresholds) -> Self {
        let (table, known, waiters) = Default::default();
        Self { sources, heap, table, known, waiters, thresholds }
    }

    #[inline(always)]
    pub fn space(&self) -> &Space {
        self.heap.space()
    }
}
