//! One method under construction: its variables, and the writing of instructions.
//!
//! A variable is set in the prologue and keeps its type, so any jump between statements is valid. A
//! temporary lasts for one statement, and its register then holds other types.

use std::fmt::{self, Write};

use super::control::Catch;
use super::loops::Loop;
use super::palette::Palette;
use super::values::{Label, Ty, Var};
use crate::Dice;

/// Many opcodes can name only the first 16 registers. Higher operands are first moved to this many scratch registers,
/// from `v0` on.
const STAGING: u16 = 4;
const NARROW_LIMIT: u16 = 16;
const MAX_DEPTH: usize = 4;

macro_rules! emit {
    ($method:expr, $($text:tt)*) => {{
        let line = format!($($text)*);
        $method.write(line)
    }};
}
pub(super) use emit;

/// The first parameter of each method but an initializer is *late*.
#[derive(Clone)]
pub struct Signature {
    pub name: String,
    pub is_static: bool,
    pub params: Vec<Ty>,
    pub result: Option<Ty>,
    initializes: Option<&'static str>,
}

impl Signature {
    pub fn instance(name: &str, params: &[Ty], result: Ty) -> Self {
        Self { is_static: false, ..Self::of_main(name.to_owned(), params.to_vec(), result) }
    }

    pub fn of_main(name: String, params: Vec<Ty>, result: Ty) -> Self {
        Self { name, is_static: true, params, result: Some(result), initializes: None }
    }

    pub fn initializer(class: &'static str) -> Self {
        Self {
            name: "<clinit>".to_owned(),
            is_static: true,
            params: Vec::new(),
            result: None,
            initializes: Some(class),
        }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params: String = self.params.iter().map(|ty| ty.descriptor()).collect();
        write!(f, "{}({params}){}", self.name, self.result.map_or("V", Ty::descriptor))
    }
}

pub struct Callee {
    pub signature: Signature,
    /// About the most instructions that one call runs.
    pub cost: usize,
}

pub struct Method<'a> {
    pub dice: &'a Dice,
    pub palette: &'a Palette,
    pub callees: &'a [Callee],
    signature: &'a Signature,
    /// The register with *late*. It is never written after the prologue.
    pub late: Var,
    /// The int into which values are mixed, so that they show in the result.
    pub digest: Var,
    pub loops: Vec<Loop>,
    /// The handlers around this place, outermost first, and where their current range starts.
    pub catches: Vec<Catch>,
    pub range_start: Option<Label>,
    /// How often this place can run in one call.
    pub repeats: usize,
    pub cost: usize,
    variables: Vec<Var>,
    live_temporaries: Vec<Var>,
    free_temporaries: Vec<Var>,
    call_area: std::ops::Range<u16>,
    registers: u16,
    labels: u32,
    depth: usize,
    budget: i32,
    prologue: String,
    body: String,
    in_prologue: bool,
}

impl<'a> Method<'a> {
    pub fn new(dice: &'a Dice, palette: &'a Palette, callees: &'a [Callee], signature: &'a Signature) -> Self {
        Self {
            dice,
            palette,
            callees,
            signature,
            late: Var { register: STAGING, ty: Ty::Int },
            digest: Var { register: STAGING + 1, ty: Ty::Int },
            loops: Vec::new(),
            catches: Vec::new(),
            range_start: None,
            repeats: 1,
            cost: 0,
            variables: Vec::new(),
            live_temporaries: Vec::new(),
            free_temporaries: Vec::new(),
            call_area: 0..0,
            registers: STAGING + 2,
            labels: 0,
            depth: 0,
            budget: 0,
            prologue: String::new(),
            body: String::new(),
            in_prologue: true,
        }
    }

    /// Returns the method's smali, and about the most instructions that one call of it runs.
    pub fn generate(mut self, size: i32) -> (String, usize) {
        self.take_parameters();
        self.in_prologue = false;
        self.budget = size;
        while self.budget > 0 {
            self.statement();
        }
        for variable in self.variables.clone() {
            if !self.dice.one_in(if size > 5 { 5 } else { 2 }) {
                self.scoped(|method| method.observe(variable));
            }
        }
        self.leave();
        self.in_prologue = true;
        for variable in self.variables.clone() {
            emit!(self, ".local {variable}, \"{variable}\":{}", variable.ty.descriptor());
        }
        let Self { signature, registers, prologue, body, .. } = self;
        let modifiers = match signature.result {
            None => "static constructor",
            Some(_) if signature.is_static => "public static",
            Some(_) => "public",
        };
        (format!(".method {modifiers} {signature}\n.locals {registers}\n{prologue}{body}.end method\n"), self.cost)
    }

    fn take_parameters(&mut self) {
        let (late, digest) = (self.late, self.digest);
        emit!(self, "const/16 {digest}, {}", self.dice.between(0, 99));
        let receiver = (!self.signature.is_static).then_some(Ty::Node);
        let mut parameter = 0;
        for (index, ty) in receiver.iter().chain(&self.signature.params).copied().enumerate() {
            let variable = if index == receiver.iter().len() { late } else { self.declare(ty) };
            emit!(self, "move{}/from16 {variable}, p{parameter}", ty.suffix());
            parameter += ty.registers();
        }
        if self.signature.params.is_empty() {
            emit!(self, "const/16 {late}, {}", self.dice.pick(&[0, 0, 0, 1, 0xfff]));
        }
    }

    /// Returns from the method, with the digest in the result or in the heap.
    pub fn leave(&mut self) {
        let digest = self.digest;
        match self.signature.result {
            Some(Ty::Int) => emit!(self, "return {digest}"),
            Some(ty @ (Ty::Long | Ty::Float | Ty::Double)) => {
                let (result, addend) = (self.temporary(ty), self.variable(ty));
                self.narrow(&format!("int-to-{}", ty.name()), Some(result), &[digest], "");
                if ty != Ty::Long || self.dice.one_in(2) {
                    emit!(self, "add-{} {result}, {result}, {addend}", ty.name());
                }
                emit!(self, "return{} {result}", ty.suffix());
            }
            Some(ty) => {
                let result = self.source(ty);
                if self.dice.one_in(2) {
                    emit!(self, "sput {digest}, LMain;->s0:I");
                }
                emit!(self, "return-object {result}");
            }
            None => {
                let class = self.signature.initializes.expect("only initializers return nothing");
                emit!(self, "sput {digest}, {class}->value:I");
                emit!(self, "sput {digest}, LMain;->s0:I");
                emit!(self, "sget-object v0, LMain;->ROOT:LA;");
                emit!(self, "iput {digest}, v0, LA;->f0:I");
                emit!(self, "return-void");
            }
        }
    }

    pub fn statement(&mut self) {
        self.budget -= 1;
        let line = self.label().0;
        emit!(self, ".line {line}");
        let statement = self.palette.statement(self.dice, self.depth < MAX_DEPTH && self.budget >= 0);
        self.depth += 1;
        self.scoped(statement);
        self.depth -= 1;
    }

    /// From `least` to `most` statements.
    pub fn block(&mut self, least: i32, most: i32) {
        for _ in 0..self.dice.between(least, if self.budget > 0 { most } else { least }) {
            self.statement();
        }
    }

    /// Frees the temporaries that `part` takes.
    pub fn scoped(&mut self, part: impl FnOnce(&mut Self)) {
        let outer = self.live_temporaries.len();
        part(self);
        self.free_temporaries.extend(self.live_temporaries.drain(outer..));
    }

    fn allocate(&mut self, count: u16) -> u16 {
        self.registers += count;
        self.registers - count
    }

    fn declare(&mut self, ty: Ty) -> Var {
        let variable = Var { register: self.allocate(ty.registers()), ty };
        self.variables.push(variable);
        variable
    }

    pub fn temporary(&mut self, ty: Ty) -> Var {
        let register = match self.free_temporaries.iter().position(|free| free.ty.registers() == ty.registers()) {
            Some(index) => self.free_temporaries.swap_remove(index).register,
            None => self.allocate(ty.registers()),
        };
        self.live_temporaries.push(Var { register, ty });
        Var { register, ty }
    }

    /// A variable to read or write: one of the few of its type, or a new one.
    pub fn variable(&mut self, ty: Ty) -> Var {
        let known: Vec<Var> = self.variables.iter().copied().filter(|variable| variable.ty == ty).collect();
        let most = if matches!(ty, Ty::Int | Ty::Node) { 4 } else { 2 };
        if !known.is_empty() && (known.len() >= most || !self.dice.one_in(2 * known.len() + 1)) {
            return self.dice.pick(&known);
        }
        let variable = self.declare(ty);
        let repeats = std::mem::replace(&mut self.repeats, 1);
        self.in_prologue = true;
        self.scoped(|method| method.initialize(variable, &known));
        (self.in_prologue, self.repeats) = (false, repeats);
        variable
    }

    /// An operand of type `ty`: a variable, a constant or a loop counter.
    pub fn source(&mut self, ty: Ty) -> Var {
        match ty {
            Ty::Int if !self.loops.is_empty() && self.dice.one_in(3) => self.dice.pick(&self.loops).counter,
            Ty::Int | Ty::Long | Ty::Float | Ty::Double if self.dice.one_in(5) => {
                let constant = self.temporary(ty);
                self.constant(constant);
                constant
            }
            Ty::Int if self.dice.one_in(6) => self.digest,
            Ty::MaybeNode | Ty::Object if self.dice.one_in(8) => self.int_constant(0).viewed_as(ty),
            Ty::MaybeNode if !self.dice.one_in(3) => self.variable(Ty::Node),
            Ty::Object => self.variable(self.palette.reference_type(self.dice)),
            _ => self.variable(ty),
        }
    }

    pub fn int_variables(&self) -> Vec<Var> {
        self.variables.iter().copied().filter(|variable| variable.ty == Ty::Int).collect()
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    pub fn write(&mut self, line: impl fmt::Display) {
        self.cost += self.repeats;
        let text = if self.in_prologue { &mut self.prologue } else { &mut self.body };
        writeln!(text, "    {line}").expect("a string takes any text");
    }

    pub fn copy(&mut self, dst: Var, src: Var) {
        let form = if dst.register.max(src.register) < NARROW_LIMIT { "" } else { "/from16" };
        emit!(self, "move{}{form} {dst}, {src}", dst.ty.suffix());
    }

    /// A temporary with the value that `src` has now.
    pub fn snapshot(&mut self, src: Var) -> Var {
        let copy = self.temporary(src.ty);
        self.copy(copy, src);
        copy
    }

    /// Writes an instruction whose register fields have four bits.
    pub fn narrow(&mut self, opcode: &str, dst: Option<Var>, sources: &[Var], last_operand: &str) {
        let staged = |var: Var, register| if var.register < NARROW_LIMIT { var } else { Var { register, ..var } };
        let mut operands: Vec<String> = dst.iter().map(|&dst| staged(dst, 0).to_string()).collect();
        for (&source, register) in sources.iter().zip([0, 2]) {
            if source.register >= NARROW_LIMIT {
                self.copy(staged(source, register), source);
            }
            operands.push(staged(source, register).to_string());
        }
        operands.extend((!last_operand.is_empty()).then(|| last_operand.to_owned()));
        emit!(self, "{opcode} {}", operands.join(", "));
        if let Some(dst) = dst.filter(|dst| dst.register >= NARROW_LIMIT) {
            self.copy(dst, staged(dst, 0));
        }
    }

    /// Writes an `invoke-*` or a `filled-new-array`.
    pub fn call(&mut self, opcode: &str, target: &str, args: &[Var], result: Option<Var>) {
        let registers: Vec<u16> = args.iter().flat_map(|arg| arg.register..arg.register + arg.ty.registers()).collect();
        if registers.len() <= 5 && registers.iter().all(|&register| register < NARROW_LIMIT) {
            let list: Vec<String> = registers.iter().map(|register| format!("v{register}")).collect();
            emit!(self, "{opcode} {{{}}}, {target}", list.join(", "));
        } else if let [only] = args {
            emit!(self, "{opcode}/range {{{only} .. v{}}}, {target}", registers[registers.len() - 1]);
        } else {
            if self.call_area.len() < registers.len() {
                self.call_area = self.allocate(registers.len() as u16)..self.registers;
            }
            let mut register = self.call_area.start;
            for &arg in args {
                self.copy(Var { register, ..arg }, arg);
                register += arg.ty.registers();
            }
            emit!(self, "{opcode}/range {{v{} .. v{}}}, {target}", self.call_area.start, register - 1);
        }
        if let Some(result) = result {
            emit!(self, "move-result{} {result}", result.ty.suffix());
        }
    }
}
