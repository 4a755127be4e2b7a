//! Loops. No statement writes a loop's counter or bound, so each ends within its planned trips.

use super::memory::Place;
use super::method::{Method, emit};
use super::palette::Statement;
use super::values::{Label, Ty, Var};

pub const STATEMENTS: &[Statement] = &[
    (4, |method| method.counted_loop(|method| method.block(1, 4))),
    (4, |method| method.array_loop()),
    (2, |method| method.loop_at_limits()),
    (2, |method| method.irreducible_loop()),
    (1, |method| method.flag_of_last_trip()),
    (1, |method| method.recurrence()),
    (3, |method| method.tight_loop()),
    (2, |method| method.strided_loop()),
];

/// About the most times that any instruction runs in one call of its method.
const MAX_REPEATS: usize = 60;
/// The length of an array, for estimating costs. None has more than 37 elements.
const USUAL_LENGTH: usize = 10;

#[derive(Clone, Copy)]
pub struct Loop {
    pub counter: Var,
    /// An array that the counter indexes.
    pub array: Option<Var>,
    /// How far below and above the counter an index is usually in range too.
    slack: (i32, i32),
    pub next: Label,
    pub exit: Label,
}

/// `for (; counter <stays> bound; counter += step)`
#[derive(Clone, Copy)]
struct Shape {
    stays: &'static str,
    bound: Var,
    step: i32,
    trips: usize,
}

fn negated(condition: &str) -> &'static str {
    match condition {
        "lt" => "ge",
        "le" => "gt",
        "gt" => "le",
        "ge" => "lt",
        _ => "eq",
    }
}

fn mirrored(condition: &'static str) -> &'static str {
    match condition {
        "lt" => "gt",
        "le" => "ge",
        "gt" => "lt",
        "ge" => "le",
        same => same,
    }
}

impl Method<'_> {
    fn trips(&self) -> i32 {
        self.dice.pick(&[1, 2, 3, 4, 5, 8, 9, 17, 35]).min((MAX_REPEATS / self.repeats).max(2) as i32)
    }

    fn new_loop(&mut self, counter: Var) -> Loop {
        Loop { counter, array: None, slack: (0, 0), next: self.label(), exit: self.label() }
    }

    fn inside(&mut self, inner: Loop, trips: usize, body: impl FnOnce(&mut Self)) {
        let outer = self.repeats;
        self.repeats *= trips.max(1);
        self.loops.push(inner);
        self.scoped(body);
        self.loops.pop();
        self.repeats = outer;
    }

    fn test(&mut self, condition: &'static str, counter: Var, bound: Var, target: Label) {
        let (condition, operands) =
            if self.dice.one_in(4) { (mirrored(condition), [bound, counter]) } else { (condition, [counter, bound]) };
        self.narrow(&format!("if-{condition}"), None, &operands, &target.to_string());
    }

    /// Emits a loop in one of the layouts that compilers use, such as with its test at the top or at the bottom.
    fn lay_out(&mut self, inner: Loop, shape: Shape, body: impl FnOnce(&mut Self)) {
        let (Loop { counter, next, exit, .. }, Shape { stays, bound, step, trips }) = (inner, shape);
        let (top, test, layout) = (self.label(), self.label(), self.dice.below(4));
        match layout {
            0 => emit!(self, "goto/16 {test}"),
            1 => self.test(negated(stays), counter, bound, exit),
            _ => {}
        }
        self.write(top);
        if layout > 1 {
            self.test(negated(stays), counter, bound, exit);
        }
        self.inside(inner, trips, body);
        self.write(next);
        if i8::try_from(step).is_ok() {
            emit!(self, "add-int/lit8 {counter}, {counter}, {step}");
        } else {
            emit!(self, "const v0, {step}");
            emit!(self, "add-int {counter}, {counter}, v0");
        }
        self.write(test);
        if layout > 1 {
            emit!(self, "goto/16 {top}")
        } else {
            self.test(stays, counter, bound, top)
        }
        self.write(exit);
        if self.dice.one_in(3) {
            self.mix(counter);
        }
    }

    /// An int from 0 to `most`.
    fn up_to(&mut self, most: i32) -> Var {
        if self.dice.one_in(2) { self.int_constant(most) } else { self.masked(most) }
    }

    pub fn counted_loop(&mut self, body: impl FnOnce(&mut Self)) {
        let trips = self.trips();
        let (zero, count) = (self.int_constant(0), self.up_to(trips));
        let (counter, bound, step, stays) = match self.dice.below(3) {
            0 => (count, zero, -1, self.dice.pick(&["gt", "ge", "ne"])),
            _ => (zero, count, 1, self.dice.pick(&["lt", "lt", "le", "ne"])),
        };
        let inner = self.new_loop(counter);
        self.lay_out(inner, Shape { stays, bound, step, trips: trips as usize }, body);
    }

    /// An index at or near a counter that runs over an array.
    pub fn near(&mut self, counter: Var) -> Var {
        let (below, above) =
            self.loops.iter().find(|inner| inner.counter == counter).map_or((0, 0), |inner| inner.slack);
        let excess = i32::from(self.is_risky() && self.dice.one_in(3));
        match self.dice.between(-below - excess, above + excess) {
            0 => counter,
            offset => self.computed("add", counter, offset),
        }
    }

    /// Loops over an array, up or down. In late rounds the range may be empty or too long, and the array null.
    fn over_array(&mut self, slack: (i32, i32), body: impl FnOnce(&mut Self, Var, Var)) {
        if self.repeats * USUAL_LENGTH > MAX_REPEATS {
            return self.block(1, 2);
        }
        let variable = self.variable(self.palette.array_type(self.dice));
        let (mut array, length) = (self.snapshot(variable), self.temporary(Ty::Int));
        if self.dice.one_in(4) {
            emit!(self, "const/16 {length}, 4");
        } else {
            self.narrow("array-length", Some(length), &[array], "");
        }
        let (low, high) = (self.int_constant(slack.0), self.computed("add", length, -slack.1));
        match self.dice.below(7) {
            0 => {
                let skip = self.label();
                if self.dice.one_in(2) {
                    self.branch(skip)
                } else {
                    self.branch_unless_rare(skip)
                }
                emit!(self, "const/16 {array}, 0");
                emit!(self, "const/16 {high}, {}", self.dice.pick(&[0, 0, -1]));
                self.write(skip);
            }
            1 if self.is_risky() => array = self.rarely_null(array),
            2 | 3 => {
                let (bit, (operation, end)) = (self.late_bit(), self.dice.pick(&[("add", high), ("sub", low)]));
                emit!(self, "{operation}-int {end}, {end}, {bit}");
            }
            _ => {}
        }
        let step = self.dice.pick(&[1, 1, 1, 2, 3]);
        let (counter, bound, step, stays) = match self.dice.below(6) {
            0 => (self.computed("add", high, -1), low, -step, "ge"),
            1 => (self.computed("add", high, -1), self.computed("add", low, -1), -step, "gt"),
            2 => (low, self.computed("add", high, -1), step, "le"),
            _ => (low, high, step, "lt"),
        };
        let inner = Loop { array: Some(array), slack, ..self.new_loop(counter) };
        self.lay_out(inner, Shape { stays, bound, step, trips: USUAL_LENGTH }, |method| body(method, array, counter));
    }

    fn array_loop(&mut self) {
        let slack = (self.dice.pick(&[0, 0, 1, 2]), self.dice.pick(&[0, 0, 1]));
        self.over_array(slack, |method, array, counter| {
            method.block(0, 1);
            let index = method.near(counter);
            method.dice.pick(&[Self::load, Self::store, Self::update])(method, &Place::element(array, index));
            method.block(0, 2);
        });
    }

    /// A small body with many iterations, which invites unrolling.
    fn tight_loop(&mut self) {
        if self.repeats > 4 {
            return self.array_loop();
        }
        let (place, spare) = (self.place(), self.masked(7));
        let (counter, bound) = (self.int_constant(self.dice.between(-2, 2)), self.computed("add", spare, 18));
        let inner = self.new_loop(counter);
        self.lay_out(
            inner,
            Shape { stays: self.dice.pick(&["lt", "le", "ne"]), bound, step: 1, trips: 24 },
            |method| {
                method.mix(counter);
                for _ in 0..method.dice.between(0, 2) {
                    method.scoped(|method| match method.dice.below(5) {
                        0 => method.jump_out(),
                        1 => method.diamond(|method| method.update(&place), |_| {}),
                        _ => method.dice.pick(&[Self::load, Self::update])(method, &place),
                    });
                }
            },
        );
    }

    /// A loop whose index is `scale * i + base`. It reaches an end of the array, or in late rounds goes one past it.
    fn strided_loop(&mut self) {
        let (array, scale) = (self.variable(self.palette.array_type(self.dice)), self.dice.pick(&[1, 2, 3, -1, -2]));
        if self.repeats * USUAL_LENGTH > MAX_REPEATS {
            return;
        }
        let (array, last) = (self.snapshot(array), self.temporary(Ty::Int));
        self.narrow("array-length", Some(last), &[array], "");
        let (last, counter) = (self.computed("add", last, -1), self.int_constant(0));
        let bound = self.computed("div", last, i32::abs(scale));
        let base = if scale > 0 { self.computed("rem", last, scale) } else { self.computed("mul", bound, -scale) };
        let (bit, (operation, shifted)) =
            (self.late_bit(), self.dice.pick(&[("add", base), ("sub", base), ("add", bound)]));
        emit!(self, "{operation}-int {shifted}, {shifted}, {bit}");
        let inner = self.new_loop(counter);
        self.lay_out(
            inner,
            Shape { stays: "le", bound, step: self.dice.pick(&[1, 1, 2]), trips: USUAL_LENGTH },
            |method| {
                let index = method.computed("mul", counter, scale);
                emit!(method, "add-int {index}, {index}, {base}");
                method.dice.pick(&[Self::load, Self::store, Self::update])(method, &Place::element(array, index));
                method.block(0, 1);
            },
        );
    }

    /// Each element comes from those before it, so one trip's `i` is the next one's `i - 1`.
    fn recurrence(&mut self) {
        self.over_array((2, 0), |method, array, counter| {
            let [first, second] = [-1, -2].map(|offset| {
                let index = method.computed("add", counter, offset);
                method.read(&Place::element(array, index))
            });
            if !first.ty.is_reference() {
                let addend = method.source(first.ty);
                emit!(method, "add-{} {second}, {first}, {second}", first.ty.name());
                emit!(method, "add-{} {second}, {addend}, {second}", first.ty.name());
            }
            method.store_value(&Place::element(array, counter), second);
            method.observe(first);
        });
    }

    /// The counter comes near a limit of `int`, and may wrap around; a second counter then ends the loop.
    fn loop_at_limits(&mut self) {
        let (trips, direction) = (self.trips(), self.dice.pick(&[1, -1]));
        let stride = self.dice.pick(&[1, 1, 1, 2, 3, 7, 1 << 29, i32::MAX]);
        let limit = if direction > 0 { i32::MAX } else { i32::MIN };
        let start = limit.wrapping_sub(direction * stride.wrapping_mul(trips).max(0));
        let [counter, bound] = [start, limit].map(|base| {
            let spare = self.up_to(self.dice.pick(&[0, 1, 3, 7]));
            let inward = self.computed("mul", spare, -direction);
            self.computed("add", inward, base)
        });
        let stays = self.dice.pick(&["lt", "lt", "le", "le", "ne"]);
        let stays = if direction > 0 { stays } else { mirrored(stays) };
        let (fuel, inner) = (self.int_constant(trips + 9), self.new_loop(counter));
        let array = self.dice.one_in(2).then(|| self.variable(self.palette.array_type(self.dice)));
        self.lay_out(inner, Shape { stays, bound, step: direction * stride, trips: trips as usize + 2 }, |method| {
            emit!(method, "add-int/lit8 {fuel}, {fuel}, -1");
            emit!(method, "if-ltz {fuel}, {}", inner.exit);
            method.mix(counter);
            if let Some(array) = array {
                let index = method.computed("add", counter, (3 * i32::from(direction > 0)).wrapping_sub(limit));
                let skip = method.label();
                if !method.is_risky() {
                    let high = method.computed("and", index, -4);
                    emit!(method, "if-nez {high}, {skip}");
                }
                method.update(&Place::element(array, index));
                method.write(skip);
            }
            method.block(0, 2);
        });
    }

    /// A loop with two or three ways in.
    fn irreducible_loop(&mut self) {
        let trips = self.trips();
        let counter = self.up_to(trips);
        let inner = self.new_loop(counter);
        let entries: Vec<Label> = (0..self.dice.between(2, 3)).map(|_| self.label()).collect();
        entries[1..].iter().for_each(|&entry| self.branch(entry));
        self.inside(inner, trips as usize, |method| {
            for &entry in &entries {
                method.write(entry);
                method.block(1, 2);
            }
        });
        self.write(inner.next);
        emit!(self, "add-int/lit8 {counter}, {counter}, -1");
        emit!(self, "if-lez {counter}, {}", inner.exit);
        if self.dice.one_in(3) {
            self.branch(entries[1]);
        }
        emit!(self, "goto/16 {}", entries[0]);
        self.write(inner.exit);
    }

    /// A loop in which each iteration tests a flag that the previous one set.
    fn flag_of_last_trip(&mut self) {
        let flag = self.flag_variable();
        self.set_flag(flag);
        self.counted_loop(|method| {
            let last = method.snapshot(flag);
            let arm = |method: &mut Self| method.set_flag(flag);
            let tests_first = method.dice.one_in(2);
            if tests_first {
                method.test_flag(last);
            }
            method.diamond(arm, arm);
            if !tests_first {
                method.test_flag(last);
            }
        });
        self.observe(flag);
    }
}
