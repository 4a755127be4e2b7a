//! Arithmetic, conversions, intrinsics, and constants that serve as several types.

use super::LATE_BITS;
use super::method::{Method, emit};
use super::palette::Statement;
use super::values::{Ty, Var};

pub const STATEMENTS: &[Statement] = &[
    (6, |method| method.observe_any()),
    (3, |method| method.assign()),
    (5, |method| method.binary()),
    (3, |method| method.literal_chain()),
    (2, |method| method.unary()),
    (1, |method| method.division()),
    (2, |method| method.select()),
    (2, |method| method.intrinsic()),
    (2, |method| method.shared_constant()),
    (1, |method| method.shared_zero()),
    (1, |method| method.rotation()),
    (1, |method| method.compare_with_nan()),
];

impl Method<'_> {
    pub fn constant(&mut self, dst: Var) {
        match dst.ty {
            Ty::Long => emit!(self, "const-wide {dst}, {}L", self.dice.long()),
            Ty::Float => emit!(self, "const {dst}, {}", (self.dice.double() as f32).to_bits() as i32),
            Ty::Double => emit!(self, "const-wide {dst}, {}L", self.dice.double().to_bits() as i64),
            _ => emit!(self, "const {dst}, {}", self.dice.int()),
        }
    }

    pub fn int_constant(&mut self, value: i32) -> Var {
        let constant = self.temporary(Ty::Int);
        emit!(self, "const {constant}, {value}");
        constant
    }

    /// A temporary with `source <operation> literal`.
    pub fn computed(&mut self, operation: &str, source: Var, literal: i32) -> Var {
        let result = self.temporary(Ty::Int);
        if i8::try_from(literal).is_ok() {
            emit!(self, "{operation}-int/lit8 {result}, {source}, {literal}");
        } else {
            emit!(self, "const {result}, {literal}");
            emit!(self, "{operation}-int {result}, {source}, {result}");
        }
        result
    }

    /// A temporary with some int, ANDed with `mask`.
    pub fn masked(&mut self, mask: i32) -> Var {
        let source = self.source(Ty::Int);
        self.computed("and", source, mask)
    }

    /// A temporary with one bit of *late*: 0 while profiles are gathered, and 1 in a few later rounds.
    pub fn late_bit(&mut self) -> Var {
        let bit = self.computed("ushr", self.late, self.dice.below(LATE_BITS) as i32);
        emit!(self, "and-int/lit8 {bit}, {bit}, 1");
        bit
    }

    /// Decides whether the operation being generated gets operands that sometimes make it throw.
    pub fn is_risky(&self) -> bool {
        self.dice.one_in(if self.catches.is_empty() { self.palette.calm } else { 3 })
    }

    pub fn initialize_number(&mut self, dst: Var) {
        let inputs: Vec<Var> = self.int_variables().into_iter().filter(|&input| input != dst).collect();
        if inputs.is_empty() || self.dice.one_in(2) {
            return self.constant(dst);
        }
        let input = self.computed(self.dice.pick(&["mul", "add", "xor"]), self.dice.pick(&inputs), self.dice.int());
        match dst.ty {
            Ty::Int => self.copy(dst, input),
            ty => self.narrow(&format!("int-to-{}", ty.name()), Some(dst), &[input], ""),
        }
    }

    pub fn mix(&mut self, int: Var) {
        let digest = self.digest;
        emit!(self, "mul-int/lit8 {digest}, {digest}, 31");
        if int != digest {
            emit!(self, "add-int {digest}, {digest}, {int}");
        }
    }

    /// Makes the result depend on a value, without letting an object escape.
    pub fn observe(&mut self, value: Var) {
        match value.ty {
            Ty::Int => self.mix(value),
            Ty::Long => {
                let (folded, distance) = (self.temporary(Ty::Long), self.int_constant(29));
                emit!(self, "ushr-long {folded}, {value}, {distance}");
                emit!(self, "add-long {folded}, {folded}, {value}");
                self.narrow("long-to-int", Some(distance), &[folded], "");
                self.mix(distance);
            }
            // These give every NaN the same bits, which arithmetic need not.
            Ty::Float => self.observe_call("Ljava/lang/Float;->floatToIntBits(F)I", value, Ty::Int),
            Ty::Double => self.observe_call("Ljava/lang/Double;->doubleToLongBits(D)J", value, Ty::Long),
            _ => self.observe_reference(value),
        }
    }

    fn observe_call(&mut self, target: &str, value: Var, result: Ty) {
        let bits = self.temporary(result);
        self.call("invoke-static", target, &[value], Some(bits));
        self.observe(bits);
    }

    fn observe_any(&mut self) {
        let value = self.variable(self.palette.any_type(self.dice));
        self.observe(value);
    }

    fn number_type(&self) -> Ty {
        self.dice.pick(&[Ty::Int, Ty::Int, Ty::Int, Ty::Long, Ty::Long, Ty::Float, Ty::Double])
    }

    /// A copy, a constant or a swap.
    fn assign(&mut self) {
        let ty = self.palette.any_type(self.dice);
        let dst = self.variable(ty);
        if self.dice.one_in(3) {
            let (other, old) = (self.variable(ty), self.snapshot(dst));
            self.copy(dst, other);
            self.copy(other, old);
        } else {
            let src = self.source(ty);
            self.copy(dst, src);
        }
    }

    fn binary(&mut self) {
        let ty = self.number_type();
        let operation = match ty {
            Ty::Int | Ty::Long => {
                self.dice.pick(&["add", "add", "sub", "mul", "and", "or", "xor", "shl", "shr", "ushr"])
            }
            _ => self.dice.pick(&["add", "sub", "mul", "div", "rem"]),
        };
        let (dst, other) = (self.variable(ty), self.source(ty));
        let right = self.source(if operation.contains("sh") { Ty::Int } else { ty });
        emit!(self, "{operation}-{} {dst}, {}, {right}", ty.name(), self.dice.pick(&[dst, other]));
    }

    /// A chain of operations with constants, such as `(x + 3) << 2`, for constant folding to combine.
    fn literal_chain(&mut self) {
        let ty = self.dice.pick(&[Ty::Int, Ty::Int, Ty::Long]);
        let (dst, mut src) = (self.variable(ty), self.source(ty));
        let operations = ["add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr", "ushr"];
        let mut operation = self.dice.pick(&operations);
        for _ in 0..self.dice.between(1, 3) {
            let is_shift = operation.contains("sh");
            let literal = match if ty == Ty::Long { self.dice.long() } else { self.dice.int().into() } {
                _ if is_shift => self.dice.pick(&[0, 1, 2, 8, 16, 24, 31, 32, 33, 48, 63, 64, -1]),
                0 if matches!(operation, "div" | "rem") => self.dice.pick(&[-1, 2, 7, -8, 16]),
                literal => literal,
            };
            if ty == Ty::Int && i8::try_from(literal).is_ok() {
                emit!(self, "{}-int/lit8 {dst}, {src}, {literal}", if operation == "sub" { "rsub" } else { operation });
            } else {
                let constant = if ty == Ty::Int || is_shift {
                    format!("const v0, {literal}")
                } else {
                    format!("const-wide v0, {literal}L")
                };
                self.write(constant);
                emit!(self, "{operation}-{} {dst}, {src}, v0", ty.name());
            }
            src = dst;
            operation = self.dice.pick(&[operation, self.dice.pick(&operations)]);
        }
        if self.dice.one_in(2) {
            self.observe(dst);
        }
    }

    /// Two shifts that make up a rotation, or nearly do.
    fn rotation(&mut self) {
        let ty = self.dice.pick(&[Ty::Int, Ty::Long]);
        let (value, high, low) = (self.source(ty), self.temporary(ty), self.temporary(ty));
        let other = if self.dice.one_in(6) { self.source(ty) } else { value };
        let distance =
            if self.dice.one_in(2) { self.source(Ty::Int) } else { self.int_constant(self.dice.between(0, 40)) };
        let rest = self.int_constant(self.dice.pick(&[0, 32, 32, 64, 64, 31]));
        emit!(self, "sub-int {rest}, {rest}, {distance}");
        let (up, down) = self.dice.pick(&[(distance, rest), (rest, distance)]);
        emit!(self, "shl-{} {high}, {value}, {up}", ty.name());
        emit!(self, "{}-{} {low}, {other}, {down}", self.dice.pick(&["ushr", "ushr", "shr"]), ty.name());
        emit!(self, "{}-{} {high}, {high}, {low}", self.dice.pick(&["or", "or", "xor"]), ty.name());
        self.observe(high);
    }

    /// Branches on a number that is 1 or NaN.
    fn compare_with_nan(&mut self) {
        let (ty, bit, skip) = (self.dice.pick(&[Ty::Float, Ty::Double]), self.masked(1), self.label());
        let (ratio, other) = (self.temporary(ty), self.source(ty));
        self.narrow(&format!("int-to-{}", ty.name()), Some(ratio), &[bit], "");
        emit!(self, "div-{} {ratio}, {ratio}, {ratio}", ty.name());
        let (left, right) = self.dice.pick(&[(ratio, other), (other, ratio)]);
        self.branch_on_numbers(left, right, skip);
        self.mix(self.digest);
        self.write(skip);
    }

    fn unary(&mut self) {
        let mut src = self.source(self.number_type());
        for _ in 0..self.dice.between(1, 2) {
            let dst = self.variable(self.number_type());
            let opcode = match src.ty {
                from if from != dst.ty => format!("{}-to-{}", from.name(), dst.ty.name()),
                Ty::Int => {
                    self.dice.pick(&["neg-int", "not-int", "int-to-byte", "int-to-char", "int-to-short"]).to_owned()
                }
                Ty::Long => self.dice.pick(&["neg-long", "not-long"]).to_owned(),
                from => format!("neg-{}", from.name()),
            };
            self.narrow(&opcode, Some(dst), &[src], "");
            src = dst;
        }
    }

    /// A divisor. It can be zero only if `risky` is set.
    pub fn divisor(&mut self, risky: bool) -> Var {
        match (risky, self.dice.one_in(3)) {
            (true, true) => self.masked(7),
            (true, false) => {
                let bit = self.late_bit();
                self.computed("add", bit, -1)
            }
            (false, _) => {
                let any = self.source(Ty::Int);
                self.computed("or", any, 1)
            }
        }
    }

    pub fn divide(&mut self, risky: bool) {
        let ty = self.dice.pick(&[Ty::Int, Ty::Int, Ty::Long]);
        let (left, mut right) = (self.source(ty), self.divisor(risky));
        if ty == Ty::Long {
            let int = std::mem::replace(&mut right, self.temporary(ty));
            self.narrow("int-to-long", Some(right), &[int], "");
        }
        let dst = if self.dice.one_in(4) { self.temporary(ty) } else { self.variable(ty) };
        emit!(self, "{}-{} {dst}, {left}, {right}", self.dice.pick(&["div", "rem"]), ty.name());
    }

    fn division(&mut self) {
        self.divide(self.is_risky());
    }

    /// An `if` that only chooses between two values, often the two that it compares, as `min` does.
    fn select(&mut self) {
        let ty = self.palette.any_type(self.dice);
        let (first, second, dst) = (self.source(ty), self.source(ty), self.variable(ty));
        let (other, end) = (self.label(), self.label());
        if !ty.is_reference() && self.dice.one_in(2) {
            self.branch_on_numbers(first, second, other);
        } else {
            self.branch(other);
        }
        self.copy(dst, first);
        emit!(self, "goto/16 {end}");
        self.write(other);
        self.copy(dst, second);
        self.write(end);
    }

    fn intrinsic(&mut self) {
        use Ty::{Double, Float, Int, Long};
        let any = self.number_type();
        let (whole, class) = self.dice.pick(&[(Int, "Integer"), (Long, "Long")]);
        let (class, name, params, result) = match self.dice.below(9) {
            0 => ("Math", "abs", vec![any], any),
            1 | 2 => ("Math", self.dice.pick(&["min", "max"]), vec![any, any], any),
            3 => ("Math", self.dice.pick(&["sqrt", "floor", "ceil", "rint", "sin", "log"]), vec![Double], Double),
            4 => ("Math", "multiplyHigh", vec![Long, Long], Long),
            5 => (
                class,
                self.dice.pick(&["numberOfLeadingZeros", "numberOfTrailingZeros", "bitCount"]),
                vec![whole],
                Int,
            ),
            6 => (class, "reverseBytes", vec![whole], whole),
            7 => (class, self.dice.pick(&["rotateLeft", "rotateRight"]), vec![whole, Int], whole),
            _ if whole == Int => ("Float", "intBitsToFloat", vec![Int], Float),
            _ => ("Double", "longBitsToDouble", vec![Long], Double),
        };
        let descriptors: String = params.iter().map(|ty| ty.descriptor()).collect();
        let args: Vec<Var> = params.into_iter().map(|ty| self.source(ty)).collect();
        let dst = self.variable(result);
        let target = format!("Ljava/lang/{class};->{name}({descriptors}){}", result.descriptor());
        self.call("invoke-static", &target, &args, Some(dst));
    }

    /// A constant, or a merge of two, that is read both as a whole number and as a floating one.
    fn shared_constant(&mut self) {
        let (whole, floating) = self.dice.pick(&[(Ty::Int, Ty::Float), (Ty::Long, Ty::Double)]);
        let (shared, join) = (self.temporary(floating), self.label());
        self.constant(shared);
        if !self.dice.one_in(3) {
            self.branch(join);
            self.constant(shared);
            self.write(join);
        }
        self.block(0, 2);
        for ty in [whole, floating] {
            let dst = self.variable(ty);
            if self.dice.one_in(2) {
                self.copy(dst, shared);
            } else {
                emit!(self, "add-{} {dst}, {dst}, {shared}", ty.name());
            }
        }
    }

    /// Uses one constant 0 as an int, as a float, and as a null reference of several classes.
    fn shared_zero(&mut self) {
        let zero = self.int_constant(0);
        for _ in 0..self.dice.between(2, 3) {
            match self.dice.pick(&[Some(Ty::Int), Some(Ty::Float), Some(Ty::MaybeNode), Some(Ty::Object), None, None]) {
                Some(ty) => {
                    let dst = self.variable(ty);
                    self.copy(dst, zero);
                }
                None => {
                    let place = self.place();
                    if place.value_type().registers() == 1 {
                        self.store_value(&place, zero.viewed_as(place.value_type()));
                    }
                }
            }
        }
    }
}
