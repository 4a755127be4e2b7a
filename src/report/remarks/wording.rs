//! The sentences of remarks.

use crate::analysis::shapes::{MAX_ELEMENTS, MAX_FIELDS, Obstacle};
use crate::contract::{Pass, Reason};
use crate::ir::{Arith, Graph, Location, Math, Op, Pos};
use crate::report::Places;
use crate::report::place::{class_name, field_name, method_name};
use crate::trace::{Cause, Clobber, Escape, EscapingUse, Hindrance, Holder, Mention, NotInlined, Refusal, Rival};

/// The name of a cause in JSON, and the cause in words.
type Worded = (&'static str, String);

pub struct Wording<'a> {
    pub graph: &'a Graph<'a>,
    pub places: &'a Places,
}

fn refusal(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::SwitchedOff => "inlining is switched off",
        Refusal::VirtualCallsSwitchedOff => "inlining of virtual calls is switched off",
        Refusal::Excluded => "excluded by name",
        Refusal::Cold => "rarely called",
        Refusal::NoBytecode => "no bytecode",
        Refusal::TooDeep => "too deep",
        Refusal::Recursive => "recursive",
        Refusal::LongLoops => "its loops outweigh the call",
        Refusal::LargeMachineCode => "its own code is large",
        Refusal::TooLarge => "too large",
        Refusal::CallerTooLarge => "the caller has grown too large",
        Refusal::Megamorphic => "the receiver has too many classes",
        Refusal::UnknownTarget => "the target is not known",
    }
}

fn switched_off(pass: Pass) -> Worded {
    ("switched-off", format!("the pass `{}` is switched off", pass.name()))
}

fn not_inlined(why: NotInlined) -> Worded {
    match why {
        NotInlined::PassIsOff => switched_off(Pass::Inline),
        NotInlined::Refused(reason) => ("refused", refusal(reason).into()),
        NotInlined::TooLate => {
            ("too-late", "it, or its target, came to light only in the last round of inlining or later".into())
        }
    }
}

fn never_virtual(obstacle: Obstacle) -> Worded {
    match obstacle {
        Obstacle::Tracked => ("tracked", "has a finalizer or is a `Reference`, so the collector must see it".into()),
        Obstacle::TooManyFields => ("size", format!("has more than {MAX_FIELDS} fields")),
        Obstacle::TooManyElements => ("size", format!("has more than {MAX_ELEMENTS} elements")),
        Obstacle::UnknownLength => ("length", "has a length that is not a constant".into()),
        Obstacle::UnknownClass => ("class", "takes its class from an array of unknown class".into()),
    }
}

impl Wording<'_> {
    pub fn cause(&self, cause: Cause) -> Worded {
        match cause {
            Cause::SwitchedOff(pass) => switched_off(pass),
            Cause::NotInlined(why) => not_inlined(why),
            Cause::NotVectorized(hindrance) => self.hindrance(hindrance),
            Cause::Debuggable => ("debuggable", "debuggable code keeps every object".into()),
            Cause::Escapes(escape) => self.escape(escape),
            Cause::FreedTooLate => {
                ("too-late", "what needed it in the heap went away only after escape analysis".into())
            }
            Cause::Volatile => ("volatile", "the field is volatile".into()),
            Cause::Unknown { steps } => ("unknown", format!("the cause was not found within {steps} instructions")),
            Cause::Clobbered { by, how, since } => {
                let effect = match how {
                    Clobber::Acquires => "lets another thread's store show",
                    Clobber::MayAlias => "may write the same cell",
                    Clobber::WritesAnything => "may change it",
                };
                let since = since.map_or("between two iterations".into(), |it| format!("after {}", self.mention(it)));
                ("clobbered", format!("{} {effect} {since}", self.mention(by)))
            }
            Cause::FirstAccess { object_varies, index_varies } => {
                let start = match (object_varies, index_varies) {
                    (_, true) => "its index is computed in a loop, and no access since",
                    (true, _) => "its object is found in a loop, and no access since",
                    _ => "no access before it",
                };
                ("first-access", format!("{start} is known to touch the same cell"))
            }
            Cause::NotHoisted => {
                let why = "but runs too rarely to leave the loop, or needs a check in it";
                ("conditional", format!("it gives the same in each iteration, {why}"))
            }
            Cause::LoadedOnSomePaths { earlier } => {
                ("some-paths", format!("{} comes before it on some paths only", self.mention(earlier)))
            }
            Cause::MissedLoad { earlier } => {
                ("missed", format!("no pass took its value from {}", self.mention(earlier)))
            }
            Cause::Observed { by, reads, overwriter } => {
                let (by, overwriter) = (self.mention(by), self.overwriter(overwriter));
                let effect = if reads { "may read it" } else { "may let other code see it" };
                ("observed", format!("{by} {effect} before {overwriter} overwrites it"))
            }
            Cause::Initializes => {
                ("initializes", "it fills a new object that stays, and no store is known to overwrite it".into())
            }
            Cause::LastStore => ("last-store", "no store after it is known to overwrite the same cell".into()),
            Cause::OverwrittenOnSomePaths { overwriter } => {
                ("some-paths", format!("{} overwrites it on some paths only", self.overwriter(overwriter)))
            }
            Cause::NeededByExit(exit) => {
                ("deoptimization", format!("it is needed by {}, which can deoptimize", self.mention(exit)))
            }
            Cause::MissedStore { overwriter } => {
                ("missed", format!("no pass found that {} overwrites it", self.overwriter(overwriter)))
            }
        }
    }

    fn hindrance(&self, hindrance: Hindrance) -> Worded {
        match hindrance {
            Hindrance::Shape => ("shape", "it has a switch, a handler or a second way in".into()),
            Hindrance::TooLarge => ("size", "it has too many instructions, branches or arrays".into()),
            Hindrance::Short => ("short", "it has been doing too few iterations".into()),
            Hindrance::NoArray => ("no-array", "it does not go through an array of numbers".into()),
            Hindrance::Operation(inst) => ("operation", format!("vectors cannot do {}", self.mention(inst))),
            Hindrance::Array(access) => {
                ("array", format!("the array for {} is found or checked inside the loop", self.mention(access)))
            }
            Hindrance::Index(access) => {
                ("index", format!("the index for {} does not move by one", self.mention(access)))
            }
            Hindrance::ConditionalStore(store) => {
                ("some-paths", format!("only some iterations make {}", self.mention(store)))
            }
            Hindrance::Dependence(store, other) => {
                ("dependence", format!("{} may reach the element of {}", self.mention(other), self.mention(store)))
            }
            Hindrance::Carried => ("carried", "an iteration needs a value that the one before has computed".into()),
            Hindrance::FloatOrder => ("order", "a sum or a product of floats must keep its order".into()),
        }
    }

    fn overwriter(&self, store: Option<Pos>) -> String {
        store.map_or("the next iteration".into(), |pos| format!("the store at {}", self.places[pos]))
    }

    fn escape(&self, Escape { holder, through_merge, by }: Escape) -> Worded {
        let (name, text) = self.escaping_use(by);
        let merge = through_merge.map(|pos| format!("meets other references at {} and ", self.places[pos]));
        let text = merge.unwrap_or_default() + &text;
        let Some(Holder { allocation, is_outermost }) = holder else { return (name, format!("it {text}")) };
        let link = if is_outermost { "which" } else { "and what holds that" };
        ("held", format!("it is held by {}, {link} {text}", self.new_object(allocation)))
    }

    /// The text lacks its grammatical subject, which is the object or its holder.
    fn escaping_use(&self, by: EscapingUse) -> Worded {
        let places = self.places;
        match by {
            EscapingUse::NeverVirtual(obstacle) => never_virtual(obstacle),
            EscapingUse::Returned(pos) => ("returned", format!("is returned at {}", places[pos])),
            EscapingUse::Thrown(pos) => ("thrown", format!("is thrown at {}", places[pos])),
            EscapingUse::Stored(store) => {
                let kind = if matches!(store.op, Op::Store(Location::Static(_))) { "the static field " } else { "" };
                ("stored", format!("is stored in {kind}{} at {}", self.cell_name(store), places[store.pos]))
            }
            EscapingUse::StoredOnExit(exit) => {
                ("stored", format!("is stored in the heap if {} deoptimizes", self.mention(exit)))
            }
            EscapingUse::Argument { call, number, why } => {
                let Op::Call(callee) = call.op else { unreachable!("only a call has arguments") };
                let role = if number == 0 { "the receiver".into() } else { format!("argument {number}") };
                let (name, place) = (method_name(&self.graph.host.method(callee.method).reference), &places[call.pos]);
                ("argument", format!("escapes as {role} of `{name}` at {place}, not inlined: {}", not_inlined(why).1))
            }
            EscapingUse::VariableIndex(pos) => {
                ("index", format!("is indexed at {} by a value that is not a constant", places[pos]))
            }
            EscapingUse::Operand(inst) => ("operand", format!("is needed by {}", self.mention(inst))),
            EscapingUse::Merged { with, at, is_loop } => {
                let other = match with {
                    Rival::Null => "null".into(),
                    Rival::New(allocation) => self.new_object(allocation),
                    Rival::Phi => "another reference".into(),
                    Rival::InHeap => "an object that is in the heap already".into(),
                };
                let meeting = if is_loop { "around the loop" } else { "where paths merge" };
                ("merged", format!("shares a variable with {other} {meeting} at {}", places[at]))
            }
        }
    }

    fn new_object(&self, allocation: Mention) -> String {
        format!("the `{}` made at {}", self.object_class(allocation), self.places[allocation.pos])
    }

    /// The class of the object that an instruction allocates or accesses, as far as it is known.
    fn object_class(&self, inst: Mention) -> String {
        let class = inst.object.and_then(|ty| ty.class);
        class.map_or("Object".into(), |class| class_name(&self.graph.host.class(class).name))
    }

    /// The cell that a load or a store names.
    fn cell_name(&self, access: Mention) -> String {
        let is_known_array = access.object.is_some_and(|ty| ty.element_storage(self.graph.host).is_some());
        match access.op.location().and_then(|location| self.graph.field_at(location)) {
            Some(field) => format!("`{}`", field_name(&field.reference)),
            None if is_known_array => format!("an element of `{}`", self.object_class(access)),
            None => "an array element".into(),
        }
    }

    /// An instruction and its place.
    fn mention(&self, inst: Mention) -> String {
        format!("{} at {}", self.describe(inst), self.places[inst.pos])
    }

    /// An instruction in words.
    pub fn describe(&self, inst: Mention) -> String {
        let host = self.graph.host;
        let plain = match inst.op {
            Op::New(_) | Op::NewArray(_) | Op::NewArrayLike => {
                return format!("the allocation of `{}`", self.object_class(inst));
            }
            Op::Load(_) => return format!("the load of {}", self.cell_name(inst)),
            Op::Store(_) => return format!("the store to {}", self.cell_name(inst)),
            Op::Call(callee) => return format!("the call to `{}`", method_name(&host.method(callee.method).reference)),
            Op::InitClass(class) => return format!("the initialization of `{}`", class_name(&host.class(class).name)),
            Op::Guard { reason: Reason::NullCheck, .. } => "the null check",
            Op::Guard { reason: Reason::BoundsCheck, .. } => "the bounds check",
            Op::Guard { reason: Reason::ZeroCheck, .. } => "the check of the divisor",
            Op::Guard { reason: Reason::CastCheck, .. } | Op::CanCast(_) => "the cast check",
            Op::Guard { reason: Reason::UntakenBranch, .. } => "the branch that was never taken",
            Op::Guard { reason: Reason::UnexpectedClass, .. } | Op::HasClass(_) | Op::SameClass => {
                "the test of a class"
            }
            Op::Guard { reason: Reason::UnexpectedLength, .. } => "the test of a new array's length",
            Op::Guard { .. } => "the check",
            Op::CanStore => "the check of the array store",
            Op::Poll | Op::StackCheck => "the safepoint",
            Op::RawLoad { .. } | Op::RawStore { .. } => "the access through `Unsafe`",
            Op::CompareExchange(_) | Op::Exchange(_) | Op::FetchAdd(_) => "the atomic update",
            Op::CopyElements(_) => "the array copy",
            Op::FillElements(_) => "`Arrays.fill`",
            Op::Mirror => "`getClass`",
            Op::KeepAlive => "`reachabilityFence`",
            Op::Publish => "the publication of a new object",
            Op::Fence => "the memory fence",
            Op::Lock => "the lock",
            Op::Unlock => "the unlock",
            Op::Unresolved(_) => "the use of a missing class or member",
            Op::Fail(_) => "the exception of the check",
            Op::Select => "the choice between two references",
            Op::Vectors(_) | Op::Reduced(..) => "the vector loop",
            Op::Arith(Arith::Div | Arith::Rem) => "the division",
            Op::Arith(Arith::Shl | Arith::Shr | Arith::Ushr | Arith::RotateLeft) => "the shift",
            Op::Math(Math::Convert(_)) => "the conversion",
            Op::Removed
            | Op::Const(_)
            | Op::Virtual(_)
            | Op::Phi
            | Op::Arith(_)
            | Op::Math(_)
            | Op::Foreign(_)
            | Op::Compare(_)
            | Op::Test(_)
            | Op::InstanceOf(_)
            | Op::Length
            | Op::CurrentThread
            | Op::Narrow
            | Op::Checkpoint
            | Op::FrameSlot(..)
            | Op::Catch => "the instruction",
        };
        plain.into()
    }
}
