//! Loops that invite vectors: over arrays of any numbers that may be the same, at odd offsets and lengths, with
//! reductions, choices, early exits and faults midway.

use super::memory::Place;
use super::method::{Method, emit};
use super::palette::Statement;
use super::values::{Label, Ty, Var, access_suffix};

pub const STATEMENTS: &[Statement] = &[(6, |method| method.vector_loop())];

const KINDS: [&str; 8] = ["[Z", "[B", "[C", "[S", "[I", "[J", "[F", "[D"];
/// The length of the shortest array.
const LENGTH: i32 = 150;
/// How far an index may be from the counter.
const MOST_OFFSET: i32 = 17;

/// The class that holds the arrays which a program names. Each kind has two, of different lengths.
pub fn class(program: &str) -> String {
    let (mut fields, mut fills) = (String::new(), String::new());
    for kind in KINDS.into_iter().filter(|kind| program.contains(&format!("LVectors;->{}", &kind[1..]))) {
        let (letter, spread) = (&kind[1..], "invoke-static {v2}, LVectors;->spread(I)D\nmove-result-wide v2");
        let convert = match letter {
            "Z" => "and-int/lit8 v2, v2, 1".to_owned(),
            "J" => format!("{spread}\ndouble-to-long v2, v2"),
            "F" => format!("{spread}\ndouble-to-float v2, v2"),
            "D" => spread.to_owned(),
            _ => String::new(),
        };
        for (copy, length) in [LENGTH, LENGTH + 3].into_iter().enumerate() {
            let (name, suffix) = (format!("{letter}{copy}"), access_suffix(letter));
            fields += &format!(".field public static {name}:{kind}\n");
            fills += &format!(
                "const v1, {length}\nnew-array v0, v1, {kind}\nsput-object v0, LVectors;->{name}:{kind}\n:{name}\n\
                 add-int/lit8 v1, v1, -1\ninvoke-static {{v4}}, LVectors;->next(I)I\nmove-result v4\n\
                 invoke-static {{v4}}, LVectors;->edgy(I)I\nmove-result v2\n{convert}\naput{suffix} v2, v0, v1\n\
                 if-nez v1, :{name}\n"
            );
        }
    }
    match fields.is_empty() {
        true => fields,
        false => include_str!("vectors.smali").replace("# fields", &fields).replace("# fills", &fills),
    }
}

/// One loop under construction.
struct Sweep {
    counter: Var,
    /// An index that goes the other way.
    mirror: Var,
    arrays: Vec<Var>,
    /// A distance between indexes that the compiler does not know.
    offset: Var,
    invariants: Vec<Var>,
    exit: Label,
}

impl Method<'_> {
    fn vector_loop(&mut self) {
        if self.repeats > 2 {
            return self.block(1, 2);
        }
        let kinds = [self.dice.pick(&KINDS), self.dice.pick(&KINDS)];
        let arrays = (0..self.dice.between(1, 3)).map(|_| self.long_array(kinds[usize::from(self.dice.one_in(4))]));
        let arrays: Vec<_> = arrays.collect();
        let invariants = Ty::NUMBERS.map(|ty| {
            let source = self.source(ty);
            self.snapshot(source)
        });
        let totals: Vec<_> = (0..self.dice.pick(&[0, 0, 1, 1, 2])).map(|_| self.total()).collect();
        let (offset, low, spare) =
            (self.masked(self.dice.pick(&[1, 3, 15])), self.int_constant(MOST_OFFSET), self.masked(63));
        let high = self.computed("add", spare, self.dice.pick(&[MOST_OFFSET, 40, LENGTH - MOST_OFFSET - 63]));
        if self.is_risky() {
            let bit = self.late_bit();
            let excess = self.computed("mul", bit, 127);
            emit!(self, "add-int {high}, {high}, {excess}");
        }
        let (step, top, exit) = (self.dice.pick(&[1, 1, -1]), self.label(), self.label());
        let (counter, bound) = if step > 0 { (low, high) } else { (high, low) };
        let leaves = self.dice.pick(if step > 0 { &["ge", "ge", "gt", "eq"] } else { &["le", "lt", "eq"] });
        let wide = self.dice.one_in(6).then(|| [counter, bound].map(|int| self.converted(int, Ty::Long)));
        let (mirror, last) = (self.temporary(Ty::Int), self.int_constant(-1));
        let sweep = Sweep { counter, mirror, arrays, offset, invariants: invariants.into(), exit };

        self.write(top);
        if let Some([wide_counter, wide_bound]) = wide {
            emit!(self, "cmp-long v0, {wide_counter}, {wide_bound}");
            emit!(self, "if-{leaves}z v0, {exit}");
            self.narrow("long-to-int", Some(counter), &[wide_counter], "");
        } else {
            self.narrow(&format!("if-{leaves}"), None, &[counter, bound], &exit.to_string());
        }
        self.repeats *= 30;
        emit!(self, "const v0, {}", LENGTH - 1);
        emit!(self, "sub-int {mirror}, v0, {counter}");
        let stores = self.dice.pick(if totals.is_empty() { &[0, 1, 1, 1, 2] } else { &[0, 0, 0, 1, 1] });
        let mut parts: Vec<_> = totals.iter().map(Some).chain((0..stores).map(|_| None)).collect();
        let turn = self.dice.below(parts.len() + 1);
        parts.rotate_left(turn);
        let exit_at = (parts.is_empty() || self.dice.one_in(4)).then(|| self.dice.below(parts.len() + 1));
        for index in 0..=parts.len() {
            self.scoped(|method| {
                exit_at.into_iter().filter(|&at| at == index).for_each(|_| method.early_exit(&sweep));
                match parts.get(index) {
                    Some(Some(total)) => method.accumulate(&sweep, **total),
                    Some(None) if method.dice.one_in(5) => method.store_recurrence(&sweep, step),
                    Some(None) => method.store_lanes(&sweep),
                    None => {}
                }
            });
        }
        if self.dice.one_in(4) {
            emit!(self, "mul-int/lit8 {last}, {counter}, {}", self.dice.pick(&[0, 1, 3]));
        }
        emit!(self, "add-int/lit8 {counter}, {counter}, {step}");
        if let Some([wide_counter, _]) = wide {
            emit!(self, "const-wide/16 v0, {step}");
            emit!(self, "add-long {wide_counter}, {wide_counter}, v0");
        }
        emit!(self, "goto/16 {top}");
        self.repeats /= 30;
        self.write(exit);
        totals.into_iter().chain([counter, last]).for_each(|value| self.observe(value));
    }

    /// One of the two arrays of a kind. Which one may change in late rounds.
    fn long_array(&mut self, kind: &'static str) -> Var {
        let (array, chosen, copy) = (self.temporary(Ty::Array(kind)), self.label(), self.dice.below(2));
        emit!(self, "sget-object {array}, LVectors;->{}{copy}:{kind}", &kind[1..]);
        if self.dice.one_in(2) {
            self.branch(chosen);
            emit!(self, "sget-object {array}, LVectors;->{}{}:{kind}", &kind[1..], 1 - copy);
            self.write(chosen);
        }
        array
    }

    fn total(&mut self) -> Var {
        let start =
            self.source(self.dice.pick(&[Ty::Int, Ty::Int, Ty::Int, Ty::Long, Ty::Long, Ty::Float, Ty::Double]));
        self.snapshot(start)
    }

    fn converted(&mut self, value: Var, ty: Ty) -> Var {
        if value.ty == ty {
            return value;
        }
        let result = self.temporary(ty);
        self.narrow(&format!("{}-to-{}", value.ty.name(), ty.name()), Some(result), &[value], "");
        result
    }

    fn lane_place(&mut self, sweep: &Sweep) -> Place {
        let base = if self.dice.one_in(10) { sweep.mirror } else { sweep.counter };
        let index = match self.dice.below(12) {
            0 => sweep.offset,
            1 | 2 => {
                let index = self.temporary(Ty::Int);
                emit!(self, "{}-int {index}, {base}, {}", self.dice.pick(&["add", "sub"]), sweep.offset);
                index
            }
            3..=5 => {
                self.computed("add", base, self.dice.pick(&[-17, -16, -15, -8, -4, -3, -2, -1, 1, 1, 2, 4, 7, 16]))
            }
            _ => base,
        };
        Place::element(self.dice.pick(&sweep.arrays), index)
    }

    /// A value of any type that differs from lane to lane.
    fn lane_value(&mut self, sweep: &Sweep, depth: u32) -> Var {
        if depth == 0 || self.dice.one_in(4) {
            let place = self.lane_place(sweep);
            return if self.dice.one_in(8) { sweep.counter } else { self.read(&place) };
        }
        let a = self.lane_value(sweep, depth - 1);
        let (ty, name, result) = (a.ty, a.ty.name(), self.temporary(a.ty));
        let is_integer = matches!(ty, Ty::Int | Ty::Long);
        match self.dice.below(10) {
            0 => return self.converted(a, self.dice.pick(&Ty::NUMBERS)),
            1 if ty == Ty::Int => {
                self.narrow(&format!("int-to-{}", self.dice.pick(&["byte", "char", "short"])), Some(result), &[a], "")
            }
            2 if ty == Ty::Int => return self.computed("and", a, self.dice.pick(&[0x7f, 0xff, 0xff, 0x7fff, 0xffff])),
            3 | 4 if is_integer => {
                let constant = self.int_constant(self.dice.pick(&[1, 3, 7, 8, 15, 16, 24, 31, 33, 63]));
                let distance = if self.dice.one_in(4) { sweep.invariants[0] } else { constant };
                emit!(self, "{}-{name} {result}, {a}, {distance}", self.dice.pick(&["shl", "shr", "ushr"]));
            }
            1 | 2 => self.narrow(&format!("neg-{name}"), Some(result), &[a], ""),
            3 if ty == Ty::Double => self.math(self.dice.pick(&["sqrt", "floor", "ceil", "rint"]), &[a], result),
            5 if self.dice.one_in(2) => self.math("abs", &[a], result),
            6 => {
                let (b, picked) = (self.lane_operand(sweep, ty, depth), self.label());
                self.copy(result, a);
                self.branch_on_numbers(a, b, picked);
                let other = if self.dice.one_in(2) { b } else { self.lane_operand(sweep, ty, depth) };
                self.copy(result, other);
                self.write(picked);
            }
            _ => {
                let b = self.lane_operand(sweep, ty, depth);
                self.combine(result, a, b);
            }
        }
        result
    }

    fn lane_operand(&mut self, sweep: &Sweep, ty: Ty, depth: u32) -> Var {
        match self.dice.below(5) {
            0 if ty == Ty::Int => {
                self.int_constant(self.dice.pick(&[-128, -1, 0, 1, 31, 127, 128, 255, 256, 32767, 65535]))
            }
            0 | 1 => sweep.invariants.iter().copied().find(|it| it.ty == ty).expect("there is one of each type"),
            _ => {
                let value = self.lane_value(sweep, depth - 1);
                self.converted(value, ty)
            }
        }
    }

    fn math(&mut self, name: &str, operands: &[Var], result: Var) {
        let descriptor = result.ty.descriptor();
        let target = format!("Ljava/lang/Math;->{name}({}){descriptor}", descriptor.repeat(operands.len()));
        self.call("invoke-static", &target, operands, Some(result));
    }

    fn combine(&mut self, result: Var, a: Var, b: Var) {
        let own: &[_] = if matches!(a.ty, Ty::Int | Ty::Long) { &["and", "or", "xor", "add"] } else { &["div", "min"] };
        match self.dice.pick(&[&["add", "add", "sub", "mul", "min", "max"], own].concat()) {
            name @ ("min" | "max") => self.math(name, &[a, b], result),
            name => emit!(self, "{name}-{} {result}, {a}, {b}", a.ty.name()),
        }
    }

    fn store_lanes(&mut self, sweep: &Sweep) {
        let (place, value, skip) = (self.lane_place(sweep), self.lane_value(sweep, 2), self.label());
        let value = self.converted(value, place.value_type());
        if self.dice.one_in(10) {
            // A test that is the same in each iteration, or one that is not.
            let tested = if self.dice.one_in(2) { sweep.offset } else { self.lane_value(sweep, 0) };
            let other = self.lane_operand(sweep, tested.ty, 1);
            self.branch_on_numbers(tested, other, skip);
        }
        self.store_value(&place, value);
        self.write(skip);
    }

    /// Computes an element from the one that the last iteration stored, which another store may have changed since.
    fn store_recurrence(&mut self, sweep: &Sweep, step: i32) {
        let (array, behind) = (self.dice.pick(&sweep.arrays), self.computed("add", sweep.counter, -step));
        let last = self.read(&Place::element(array, behind));
        let (next, term) = (self.temporary(last.ty), self.lane_operand(sweep, last.ty, 1));
        self.combine(next, last, term);
        self.store_value(&Place::element(array, sweep.counter), next);
        let other = self.dice.pick(&sweep.arrays);
        if other.ty == array.ty && self.dice.one_in(2) {
            self.store_value(&Place::element(other, sweep.counter), term);
        }
    }

    fn accumulate(&mut self, sweep: &Sweep, total: Var) {
        let (term, skip) = (self.lane_operand(sweep, total.ty, 2), self.label());
        match self.dice.below(8) {
            0 | 1 if matches!(total.ty, Ty::Int | Ty::Long) => {
                let factor = self.int_constant(self.dice.pick(&[31, -1, 2, 0x0100_0193]));
                let factor = self.converted(factor, total.ty);
                emit!(self, "mul-{} {total}, {total}, {factor}", total.ty.name());
            }
            2 => {
                self.branch_on_numbers(total, term, skip);
                self.copy(total, term);
                return self.write(skip);
            }
            3 | 4 => {
                let other = self.lane_operand(sweep, total.ty, 1);
                self.branch_on_numbers(term, other, skip);
            }
            _ => {}
        }
        for _ in 0..self.dice.pick(&[1, 1, 1, 2]) {
            if self.dice.one_in(6) { self.combine(total, term, total) } else { self.combine(total, total, term) }
        }
        self.write(skip);
    }

    /// Leaves at a rare element, or at an index.
    fn early_exit(&mut self, sweep: &Sweep) {
        let (value, stays) = (self.lane_value(sweep, 1), self.label());
        if self.dice.one_in(3) {
            let other = self.lane_operand(sweep, value.ty, 1);
            self.branch_on_numbers(value, other, stays);
        }
        let value = self.converted(value, Ty::Int);
        let (low_bits, rare) = (self.computed("and", value, 63), self.int_constant(self.dice.between(2, 62)));
        self.narrow("if-eq", None, &[low_bits, rare], &sweep.exit.to_string());
        self.write(stays);
    }
}
