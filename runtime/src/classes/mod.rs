//! Classes as a running program sees them: loading, linking, resolution and dispatch.
//!
//! All of it is reached through one value, [`Classes`]. Nothing here runs guest code or reaches a safepoint, so the
//! compiler's thread uses it too. Where only a guest's loader can answer, the error is an open [`Question`], which a
//! running thread settles before it asks again. Every other answer holds for good.

mod access;
mod class;
mod code;
mod core_library;
mod dispatch;
mod error;
mod framework;
mod init_state;
mod known;
mod layout;
mod link;
mod loaders;
mod loading;
mod members;
mod platform;
mod resolve;
mod sources;
#[expect(unsafe_code, reason = "it frees classes that are read with no lock, and sets entries of machine code")]
mod table;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) use class::{Class, Kind, Origin, Role};
pub use core_library::{android_classes, patched};
pub(crate) use error::{Asker, Cause, LinkError, Question};
pub(crate) use init_state::Claim;
pub(crate) use known::{Known, KnownField, KnownMethod};
pub(crate) use loaders::{Loader, is_reserved};
pub(crate) use loading::Definition;
pub(crate) use members::{Binding, Field, Method, Prepared, Target};
pub use platform::Platform;
pub(crate) use platform::{CopyEnd, is_framework};
pub(crate) use resolve::Call;
pub use sources::JdkChoice;
pub(crate) use sources::{HostDeclaration, Sources};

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
    taints: init_state::Taints,
    has_guests: AtomicBool,
    /// When a method that has not run yet counts as hot.
    thresholds: Thresholds,
}

impl Classes {
    pub fn new(heap: Arc<Heap>, sources: Sources, thresholds: Thresholds) -> Self {
        let (table, known, waiters, taints, has_guests) = Default::default();
        Self { sources, heap, table, known, waiters, taints, has_guests, thresholds }
    }

    #[inline(always)]
    pub fn space(&self) -> &Space {
        self.heap.space()
    }
}
