//! A method's SSA for analyses outside the compiler.
//!
//! An [`Outline`] is the graph as it is built, with nothing inlined, and with names in the place of a runtime's ids. It
//! needs no runtime, so a missing class hides no code. Each check is a branch, and casts are looked through.

mod export;
mod host;

use std::ops::Range;
use std::sync::Arc;

use self::host::{NoClasses, Symbols};
use crate::bytecode::{AccessFlags, ArrayData, Class, FieldRef, JavaString, Method, MethodRef, Storage, Type, verify};
use crate::contract::host::Constant;
use crate::contract::{Checks, CompileError, Entry, Options};
use crate::ir::{Graph, Op};
use crate::{opt, ssa};

/// An index into [`Outline::nodes`].
pub type NodeId = usize;
/// An index into [`Outline::blocks`].
pub type BlockId = usize;

/// The values and the control flow of one method.
///
/// ```
/// use dexlift_compiler::bytecode::smali;
/// use dexlift_compiler::outline::{Operation, Outline};
///
/// let text = ".class LA; .super Ljava/lang/Object;
///     .method static f(I)V
///         .locals 1
///         move v0, p0
///         invoke-static {v0}, LMissing;->g(I)V
///         return-void
///     .end method";
/// let class = &smali::read("A.smali", text.as_bytes())?[0];
/// let Outline { nodes, .. } = Outline::new(class, &class.methods[0])?;
/// let call = nodes.iter().find(|node| matches!(node.operation, Operation::Call { .. })).unwrap();
/// assert!(matches!(nodes[call.args[0]].operation, Operation::Parameter(0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Outline {
    /// Those of each block in turn, and then the constants, which belong to no block.
    pub nodes: Vec<Node>,
    /// In reverse postorder, from the entry.
    pub blocks: Vec<Block>,
}

/// An instruction, and the value that it gives.
pub struct Node {
    /// What it does.
    pub operation: Operation,
    /// Its operands.
    pub args: Vec<NodeId>,
    /// `None` for a constant.
    pub block: Option<BlockId>,
    /// The [offset](crate::bytecode::Code::offsets) of the bytecode that it comes from.
    pub offset: u32,
    /// Its value is a reference.
    pub is_reference: bool,
}

/// What a node does. Operands are given in parentheses. Tests give the int 0 or 1.
pub enum Operation {
    /// The method's parameter with this index. A receiver is the first.
    Parameter(usize),
    /// One operand for each of the block's [predecessors](Block::preds).
    Phi,
    /// A number, or null.
    Constant(Constant),
    /// A string literal.
    Text(JavaString),
    /// A class literal.
    Class(Type),
    /// Arithmetic on numbers, or a comparison of them.
    Arithmetic(Arithmetic),
    /// `(reference, reference)`: they are the same.
    Same,
    /// `(reference)`: it is an instance of the class. For null it gives `if_null`.
    #[allow(missing_docs)]
    InstanceOf { class: Type, if_null: bool },
    /// An object whose constructor is yet to be called.
    New(Type),
    /// `(length)`
    NewArray(Type),
    /// `(array)`
    Length,
    /// `(array)`
    Fill(Arc<ArrayData>),
    /// `(array, index)`
    GetElement,
    /// `(array, index, value)`
    SetElement(Storage),
    /// `(object)`, or `()` for a static field.
    Get(Arc<FieldRef>),
    /// `(object, value)`, or `(value)` for a static field.
    Set(Arc<FieldRef>),
    /// The receiver, if there is one, and the arguments.
    #[allow(missing_docs)]
    Call { method: Arc<MethodRef>, is_static: bool },
    /// Anything else. The text is a noun phrase for it.
    Other(&'static str),
}

/// An operation on numbers.
#[derive(Clone, Copy)]
pub struct Arithmetic(Op);

impl Arithmetic {
    /// `None` for a division by zero, and for a result that is not a number.
    pub fn evaluate(self, operands: &[Constant]) -> Option<Constant> {
        crate::ir::evaluate(self.0, operands)
    }
}

/// Straight code.
pub struct Block {
    /// Its phis, and then its instructions.
    pub nodes: Range<NodeId>,
    /// The blocks that lead here.
    pub preds: Vec<BlockId>,
    /// The blocks that it leads to.
    pub targets: Vec<BlockId>,
    /// Its immediate dominator, which is an earlier block. That of the entry is the entry.
    pub dominator: BlockId,
    /// How a target is chosen.
    pub end: End,
}

/// How a block ends.
#[allow(missing_docs)]
pub enum End {
    /// It has one target, or leaves the method by an exception.
    Plain,
    /// The first target follows if the test is true. A check is not written in the program as an `if`.
    Branch { test: NodeId, is_check: bool },
    /// Each case has a key and the index of its target. With no match the first target follows.
    Switch { key: NodeId, cases: Vec<(i32, u32)> },
    /// The second target follows if this node has thrown.
    Try(NodeId),
    /// It leaves the method, with this result.
    Return(Option<NodeId>),
}

impl Outline {
    /// Fails if the method has no code, or code that is malformed or too large to compile.
    pub fn new(class: &Class, method: &Method) -> Result<Self, CompileError> {
        let host = symbols_of(class, method)?;
        let mut graph = build(&host)?;
        let cfg = opt::clean_up(&mut graph).with_dominators();
        Ok(export::export(&graph, &cfg, &host, &host.code))
    }

    /// The nearest block through which every path to either block leads.
    pub fn common_dominator(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            (a, b) = (a.min(b), self.blocks[a.max(b)].dominator);
        }
        a
    }
}

pub(crate) fn symbols_of(class: &Class, method: &Method) -> Result<Symbols, CompileError> {
    let source = method.code.as_ref().ok_or_else(|| CompileError::new("the method has no code"))?;
    let code = source.load().map_err(CompileError::new)?;
    let code = verify(&NoClasses, class, method, code).map_err(CompileError::new)?;
    let reference = MethodRef { class: class.name.clone(), name: method.name.clone(), proto: method.proto.clone() };
    Ok(Symbols::new(reference, method.flags.contains(AccessFlags::STATIC), Arc::new(code)))
}

pub(crate) fn build(host: &Symbols) -> Result<Graph<'_>, CompileError> {
    let (mut graph, body) = (Graph::new(host, host.method), ssa::Bodies::default().get(host, host.method)?);
    ssa::build(&mut graph, &Options { checks: Checks::Throw, ..Options::default() }, &body, Entry::Call)?;
    Ok(graph)
}
