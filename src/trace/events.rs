//! The rewrites that passes count.

use crate::contract::named_enum;

named_enum! {
    /// One rewrite. Its name starts with that of its pass, which is how the fuzzer checks that every pass has fired.
    pub enum Event {
        /// An instruction was folded to a simpler value.
        SimplifyFolded = "simplify.folded",
        /// An instruction was replaced by an equal one that dominates it.
        SimplifyNumbered = "simplify.numbered",
        /// A guard that cannot fail was removed.
        SimplifyCheck = "simplify.check",
        /// A branch was decided.
        SimplifyBranch = "simplify.branch",
        /// Two shifts became a rotation.
        SimplifyRotation = "simplify.rotation",
        /// A short array copy became loads and stores.
        SimplifyShortCopy = "simplify.short-copy",
        LoadEliminationLoad = "load-elimination.load",
        LoadEliminationInitCheck = "load-elimination.init-check",
        /// A call was inlined.
        InlineCall = "inline.call",
        /// A call became direct, as its receiver's class is known.
        InlineExact = "inline.exact",
        /// A call became direct, as only one loaded method can be its target.
        InlineHierarchy = "inline.hierarchy",
        /// A call became direct behind a guard on its receiver's class.
        InlineOneClass = "inline.one-class",
        /// A call became a branch on its receiver's class.
        InlineClassTest = "inline.class-test",
        /// A call of `Object.clone` became an allocation, loads and stores.
        InlineClone = "inline.clone",
        SplitBranchesCopy = "split-branches.copy",
        /// An allocation became a virtual object.
        EscapeVirtual = "escape.virtual",
        /// A load read a virtual object.
        EscapeLoad = "escape.load",
        /// A lock or an unlock of a virtual object was removed.
        EscapeLock = "escape.lock",
        /// A virtual object was allocated where it escapes.
        EscapeMaterialized = "escape.materialized",
        /// An object stayed virtual through a merge.
        EscapeMerged = "escape.merged",
        /// An object stayed virtual through a loop's header.
        EscapeAroundLoop = "escape.around-loop",
        /// An object became lazy at a merge.
        EscapeLazy = "escape.lazy",
        /// A checkpoint was dropped in favour of the one before it.
        EscapeSharedCheckpoint = "escape.shared-checkpoint",
        TwinPhisMerged = "twin-phis.merged",
        HoistGuard = "hoist.guard",
        HoistLoad = "hoist.load",
        HoistValue = "hoist.value",
        LseLoad = "lse.load",
        LseInitCheck = "lse.init-check",
        /// A phi was made for the content of a cell.
        LsePhi = "lse.phi",
        /// A load was added to the predecessor that lacked a cell's content.
        LseMovedLoad = "lse.moved-load",
        /// A store of what the cell holds already was removed.
        LseSameValue = "lse.same-value",
        LseDeadStore = "lse.dead-store",
        /// A store was removed, and left to the exits that need it.
        LsePendingStore = "lse.pending-store",
        /// A store to an object that nothing reads again was removed.
        LseUnreadStore = "lse.unread-store",
        /// An element goes from one iteration to the next in a register.
        LseRecurrence = "lse.recurrence",
        /// A loop's stores to a cell moved to its exits.
        LseSunkStore = "lse.sunk-store",
        PredicateCheck = "predicate.check",
        /// A loop's long counter became an int.
        PredicateLongCounter = "predicate.long-counter",
        /// A loop was copied for each outcome of an invariant test.
        UnswitchLoop = "unswitch.loop",
        /// A lock that the thread holds already is not taken again.
        LocksNested = "locks.nested",
        /// A lock is kept until it is next taken.
        LocksMerged = "locks.merged",
        VectorizeLoop = "vectorize.loop",
        VectorizeReduction = "vectorize.reduction",
        /// A vector loop tests its elements for an exit.
        VectorizeStop = "vectorize.stop",
        /// A vector loop runs only if two accesses do not overlap.
        VectorizeOverlapTest = "vectorize.overlap-test",
        /// A short loop got no safepoint poll.
        PollsLeftOut = "polls.left-out",
        SelectBranch = "select.branch",
        /// A loop was unrolled completely.
        UnrollFlattened = "unroll.flattened",
        /// A hot loop's body was repeated.
        UnrollLoop = "unroll.loop",
        /// A hoisted comparison was copied back to its branch.
        ScheduleComparison = "schedule.comparison",
        /// A value was sunk to a rarer block.
        ScheduleValue = "schedule.value",
    }
}
