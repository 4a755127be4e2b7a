//! Branches, switches and handlers.

use super::method::{Method, emit};
use super::palette::Statement;
use super::values::{Label, Ty, Var};

pub const STATEMENTS: &[Statement] = &[
    (7, |method| method.diamond(|method| method.block(1, 3), |method| method.block(0, 2))),
    (3, |method| method.cold_block()),
    (4, |method| method.flag()),
    (2, |method| method.switch()),
    (4, |method| method.guarded(|method| method.block(1, 4), |method| method.block(0, 2))),
    (1, |method| method.throw()),
    (2, |method| method.jump_out()),
    (1, |method| method.related_tests()),
    (1, |method| method.test_of_wrapping_sum()),
];

pub const CONDITIONS: [&str; 6] = ["eq", "ne", "lt", "ge", "gt", "le"];

#[derive(Clone, Copy)]
pub struct Catch {
    pub class: Option<&'static str>,
    pub handler: Label,
}

impl Method<'_> {
    /// Jumps to `target` on some condition.
    pub fn branch(&mut self, target: Label) {
        self.scoped(|method| match method.dice.below(10) {
            0 => method.branch_unless_rare(target),
            1 => {
                let bit = method.late_bit();
                emit!(method, "if-nez {bit}, {target}");
            }
            2..=4 => {
                let bits = method.masked(method.dice.pick(&[1, 2, 3, 4]));
                emit!(method, "if-{}z {bits}, {target}", method.dice.pick(&["eq", "ne"]));
            }
            5 => {
                let value = method.source(Ty::Int);
                emit!(method, "if-{}z {value}, {target}", method.dice.pick(&CONDITIONS));
            }
            6 => {
                let object = method.variable(method.dice.pick(&[Ty::MaybeNode, Ty::Object]));
                emit!(method, "if-{}z {object}, {target}", method.dice.pick(&["eq", "ne"]));
            }
            _ => {
                let ty = method.dice.pick(&[Ty::Int, method.dice.pick(&Ty::NUMBERS)]);
                let (left, right) = (method.variable(ty), method.source(ty));
                method.branch_on_numbers(left, right, target);
            }
        });
    }

    pub fn branch_on_numbers(&mut self, left: Var, right: Var, target: Label) {
        let condition = self.dice.pick(&CONDITIONS);
        let compare = match left.ty {
            Ty::Int => return self.narrow(&format!("if-{condition}"), None, &[left, right], &target.to_string()),
            Ty::Long => "cmp",
            _ => self.dice.pick(&["cmpl", "cmpg"]),
        };
        emit!(self, "{compare}-{} v0, {left}, {right}", left.ty.name());
        emit!(self, "if-{condition}z v0, {target}");
    }

    /// Jumps to `target` unless a bit of *late* is set, so the profile never sees it fall through. In a loop it may
    /// fall through in some iterations only.
    pub fn branch_unless_rare(&mut self, target: Label) {
        self.scoped(|method| {
            let bit = method.late_bit();
            if let Some(counter) = method.loops.last().map(|inner| inner.counter).filter(|_| method.dice.one_in(2)) {
                let phase = method.computed("shr", counter, method.dice.between(0, 1));
                emit!(method, "and-int {bit}, {bit}, {phase}");
            }
            emit!(method, "if-eqz {bit}, {target}");
        });
    }

    pub fn diamond(&mut self, first: impl FnOnce(&mut Self), second: impl FnOnce(&mut Self)) {
        let (other, end) = (self.label(), self.label());
        self.branch(other);
        self.scoped(first);
        emit!(self, "goto/16 {end}");
        self.write(other);
        self.scoped(second);
        self.write(end);
    }

    fn cold_block(&mut self) {
        let skip = self.label();
        self.branch_unless_rare(skip);
        self.block(1, 3);
        self.write(skip);
    }

    pub fn flag_variable(&mut self) -> Var {
        self.temporary(self.dice.pick(&[Ty::Int, Ty::Int, Ty::Int, Ty::Float, Ty::Long, Ty::MaybeNode]))
    }

    /// Sets a flag, usually to a constant, which lets branch splitting decide a later test of it.
    pub fn set_flag(&mut self, flag: Var) {
        match flag.ty {
            _ if self.dice.one_in(4) => {
                let value = self.source(flag.ty);
                self.copy(flag, value);
            }
            Ty::Int => emit!(self, "const/16 {flag}, {}", self.dice.pick(&[0, 0, 1, 1, -1, 2])),
            Ty::MaybeNode if self.dice.one_in(2) => emit!(self, "const/16 {flag}, 0"),
            Ty::MaybeNode => {
                let node = self.variable(Ty::Node);
                self.copy(flag, node);
            }
            _ => self.constant(flag),
        }
    }

    /// Generates statements that run or are skipped, depending on the flag.
    pub fn test_flag(&mut self, flag: Var) {
        let skip = self.label();
        match flag.ty {
            Ty::MaybeNode => emit!(self, "if-{}z {flag}, {skip}", self.dice.pick(&["eq", "ne"])),
            Ty::Int if self.dice.one_in(5) => self.switch_on(flag),
            Ty::Int if !self.dice.one_in(3) => emit!(self, "if-{}z {flag}, {skip}", self.dice.pick(&CONDITIONS)),
            ty => {
                let bound = self.temporary(ty);
                self.set_flag(bound);
                let (left, right) = self.dice.pick(&[(flag, bound), (bound, flag)]);
                self.branch_on_numbers(left, right, skip);
            }
        }
        self.mix(self.digest);
        self.block(0, 2);
        self.write(skip);
    }

    /// Sets a flag on the paths into one or more merges, and tests it after them.
    fn flag(&mut self) {
        let flag = self.flag_variable();
        let arm = |method: &mut Self| {
            method.block(0, 1);
            method.set_flag(flag);
        };
        self.diamond(arm, arm);
        while self.dice.one_in(3) {
            self.diamond(arm, |_| {});
        }
        if self.dice.one_in(3) {
            self.statement();
        }
        self.test_flag(flag);
        match self.dice.below(4) {
            0 => self.observe(flag),
            1 => self.test_flag(flag),
            _ => {}
        }
    }

    /// Nested comparisons of one int with constants that are close together, to catch off-by-one errors in range
    /// analysis.
    fn related_tests(&mut self) {
        let (input, skip) = (self.source(Ty::Int), self.label());
        let mut value = self.computed(
            self.dice.pick(&["and", "rem", "shr", "ushr", "add", "or"]),
            input,
            self.dice.pick(&[1, 3, 7, 30, -4]),
        );
        let near = self.dice.pick(&[0, 0, 3, i32::MAX, i32::MIN]);
        for _ in 0..self.dice.between(2, 3) {
            let bound = self.int_constant(near.wrapping_add(self.dice.between(-2, 2)));
            self.branch_on_numbers(value, bound, skip);
            self.mix(value);
            if self.dice.one_in(3) {
                value = self.computed("add", value, self.dice.pick(&[1, -1, i32::MAX]));
            }
        }
        self.block(0, 1);
        self.write(skip);
    }

    /// Tests the sum of a constant and an int whose sign is known. The sum may overflow.
    fn test_of_wrapping_sum(&mut self) {
        let (mut value, skip) = (self.masked(self.dice.pick(&[7, i32::MAX])), self.label());
        let is_negative = self.dice.one_in(2);
        if is_negative {
            value = self.computed("or", value, i32::MIN);
            emit!(self, "if-gez {value}, {skip}");
        }
        let addend = self.dice.pick(&[1, 1 << 30, i32::MAX - 3]);
        let sum = self.computed("add", value, if is_negative { -addend } else { addend });
        emit!(self, "if-{}z {sum}, {skip}", self.dice.pick(&CONDITIONS[2..]));
        self.mix(sum);
        self.write(skip);
    }

    fn switch(&mut self) {
        let key = match self.dice.below(4) {
            0 => self.source(Ty::Int),
            1 => self.computed("and", self.late, 7),
            _ => self.masked(self.dice.pick(&[3, 7])),
        };
        self.switch_on(key);
    }

    fn switch_on(&mut self, key: Var) {
        let arms: Vec<Label> = (0..self.dice.between(1, 3)).map(|_| self.label()).collect();
        let (table, end, count) = (self.label(), self.label(), self.dice.between(1, 6));
        let first = self.dice.pick(&[0, 0, 0, 1, -1, -2, i32::MIN, i32::MAX - count + 1]);
        let is_packed = first > 1 || self.dice.one_in(2);
        let kind = if is_packed { "packed" } else { "sparse" };
        emit!(self, "{kind}-switch {key}, {table}");
        self.block(0, 1);
        emit!(self, "goto/16 {end}");
        let mut cases = if is_packed { format!(" {first}") } else { String::new() };
        let mut case = first;
        for _ in 0..count {
            if !is_packed {
                cases += &format!(" {case} ->");
                case += self.dice.pick(&[1, 1, 2, 3, 1 << 20]);
            }
            cases += &format!(" {}", self.dice.pick(&arms));
        }
        self.write(table);
        emit!(self, ".{kind}-switch{cases} .end {kind}-switch");
        for arm in arms {
            self.write(arm);
            self.mix(key);
            self.block(0, 1);
            if !self.dice.one_in(3) {
                emit!(self, "goto/16 {end}");
            }
        }
        self.write(end);
    }

    /// Ends the range of the current handlers, if any. Ranges never nest, as in DEX itself.
    fn end_range(&mut self) {
        let Some(start) = self.range_start.take() else { return };
        let (end, mut seen) = (self.label(), Vec::new());
        // A range may not be empty.
        emit!(self, "nop");
        self.write(end);
        for Catch { class, handler } in self.catches.clone().into_iter().rev() {
            match class {
                None => return emit!(self, ".catchall {{{start} .. {end}}} {handler}"),
                Some(class) if seen.contains(&class) => {}
                Some(class) => emit!(self, ".catch {class} {{{start} .. {end}}} {handler}"),
            }
            seen.extend(class);
        }
    }

    fn set_catches(&mut self, catches: Vec<Catch>) {
        self.end_range();
        self.catches = catches;
        if !self.catches.is_empty() {
            let start = self.label();
            self.write(start);
            self.range_start = Some(start);
        }
    }

    /// Generates `body` inside a try range with these handlers. The last of them is tried first.
    pub fn covered(&mut self, catches: &[Catch], body: impl FnOnce(&mut Self)) {
        let outer = self.catches.clone();
        self.set_catches([&outer, catches].concat());
        self.scoped(body);
        self.set_catches(outer);
    }

    /// A `try` with one or two handlers that run `recovery`.
    pub fn guarded(&mut self, body: impl FnOnce(&mut Self), recovery: impl Fn(&mut Self)) {
        let broad = [None, Some("Ljava/lang/RuntimeException;"), Some("Ljava/lang/Throwable;")];
        let specific = [
            "Ljava/lang/ArithmeticException;",
            "Ljava/lang/NullPointerException;",
            "Ljava/lang/IndexOutOfBoundsException;",
            "Ljava/lang/IllegalStateException;",
            "LAbsent;",
        ];
        let (broad, specific) = (self.dice.pick(&broad), Some(self.dice.pick(&specific)));
        let classes = self.dice.pick::<&[_]>(&[&[broad], &[broad], &[broad, specific], &[specific]]).to_vec();
        let catches: Vec<Catch> = classes.into_iter().map(|class| Catch { class, handler: self.label() }).collect();
        let (exception, end) = (self.temporary(Ty::Object), self.label());
        self.covered(&catches, body);
        for Catch { handler, .. } in catches {
            emit!(self, "goto/16 {end}");
            self.write(handler);
            let takes_exception = !self.dice.one_in(3);
            if takes_exception {
                emit!(self, "move-exception {exception}");
            }
            emit!(self, "xor-int/lit8 {0}, {0}, {1}", self.digest, handler.0 % 128);
            self.scoped(&recovery);
            match self.dice.below(6) {
                0 if takes_exception => emit!(self, "throw {exception}"),
                1 | 2 if takes_exception => emit!(self, "sput-object {exception}, LMain;->kept:Ljava/lang/Object;"),
                _ => {}
            }
        }
        self.write(end);
    }

    fn throw(&mut self) {
        let (exception, skip) = (self.temporary(Ty::Object), self.label());
        if self.catches.is_empty() {
            self.branch_unless_rare(skip)
        } else {
            self.branch(skip)
        }
        emit!(self, "new-instance {exception}, Ljava/lang/IllegalStateException;");
        self.call("invoke-direct", "Ljava/lang/IllegalStateException;-><init>()V", &[exception], None);
        emit!(self, "throw {exception}");
        self.write(skip);
    }

    /// A `break` or a `continue` of any loop around, or a `return`.
    pub fn jump_out(&mut self) {
        if self.loops.is_empty() || self.dice.one_in(6) {
            let skip = self.label();
            self.branch_unless_rare(skip);
            self.leave();
            self.write(skip);
        } else {
            let target = self.dice.pick(&self.loops);
            self.branch(self.dice.pick(&[target.next, target.exit]));
        }
    }
}
