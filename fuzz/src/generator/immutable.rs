//! Immutable objects in a few variables, their *names*, which branches and loops shuffle. Each holds null, a `V`, or
//! its subclass `W`.

use super::method::{Method, emit};
use super::palette::Statement;
use super::values::{Ty, Var};

pub const STATEMENTS: &[Statement] = &[(5, |method| method.shuffle_names())];

const MOST_NESTING: usize = 2;

impl Method<'_> {
    fn shuffle_names(&mut self) {
        let names: Vec<_> = (0..self.dice.between(2, 4)).map(|_| self.temporary(Ty::Object)).collect();
        for (count, &name) in names.iter().enumerate() {
            self.scoped(|method| method.assign_name(name, &names[..count]));
        }
        self.steps_with_names(&names, 0);
        self.compare_names(&names);
        names.iter().for_each(|&name| self.scoped(|method| method.read_name(name, &names)));
    }

    fn steps_with_names(&mut self, names: &[Var], nesting: usize) {
        for _ in 0..self.dice.between(1, 4 - nesting as i32) {
            let name = self.dice.pick(names);
            let nested = |method: &mut Self| method.steps_with_names(names, nesting + 1);
            self.scoped(|method| match method.dice.below(if nesting < MOST_NESTING { 16 } else { 12 }) {
                0 | 1 => method.assign_name(name, names),
                2..=4 => method.diamond(|method| method.copy(name, method.dice.pick(names)), |_| {}),
                5 => method.read_name(name, names),
                6 => method.compare_names(names),
                7 | 8 => method.publish_names(names),
                9 => method.fault(),
                10 => method.block(0, 1),
                11 => method.overwrite_named(names),
                12 => method.diamond(nested, |method| method.assign_name(name, names)),
                13 => method.guarded(nested, |method| method.compare_names(names)),
                _ => method.counted_loop(nested),
            });
        }
    }

    fn assign_name(&mut self, dst: Var, others: &[Var]) {
        match self.dice.below(10) {
            0 => emit!(self, "const/16 {dst}, 0"),
            1 => emit!(self, "sget-object {dst}, LV;->{}:LV;", self.dice.pick(&["NONE", "NONE", "first"])),
            2 | 3 if !others.is_empty() => self.copy(dst, self.dice.pick(others)),
            _ => {
                let (object, class) = (self.temporary(Ty::Object), self.dice.pick(&["LV;", "LV;", "LV;", "LW;"]));
                let is_linked = !others.is_empty() && self.dice.one_in(3);
                let inner = if is_linked { self.dice.pick(others) } else { self.int_constant(0).viewed_as(Ty::Object) };
                let args = [object, self.source(Ty::Int), inner];
                emit!(self, "new-instance {object}, {class}");
                self.call("invoke-direct", &format!("{class}-><init>(ILV;)V"), &args, None);
                self.copy(dst, object);
            }
        }
    }

    fn read_name(&mut self, name: Var, names: &[Var]) {
        let (int, skip) = (self.temporary(Ty::Int), self.label());
        emit!(self, "if-eqz {name}, {skip}");
        self.narrow("iget", Some(int), &[name], "LV;->number:I");
        self.mix(int);
        match self.dice.below(4) {
            0 => self.narrow("iget-object", Some(self.dice.pick(names)), &[name], "LV;->inner:LV;"),
            1 => {
                let cast = self.snapshot(name);
                self.narrow("instance-of", Some(int), &[cast], "LW;");
                emit!(self, "if-eqz {int}, {skip}");
                emit!(self, "check-cast {cast}, LW;");
                self.narrow("iget", Some(int), &[cast], "LW;->extra:I");
                self.mix(int);
            }
            _ => {}
        }
        self.write(skip);
    }

    /// The write comes through a static, so that it does not force a name's object into the heap.
    fn overwrite_named(&mut self, names: &[Var]) {
        let object = self.temporary(Ty::Object);
        emit!(self, "sget-object {object}, LV;->{}:LV;", self.dice.pick(&["NONE", "first"]));
        self.overwrite_number(object);
        self.read_name(self.dice.pick(names), names);
    }

    fn compare_names(&mut self, names: &[Var]) {
        let (first, skip) = (self.dice.below(names.len()), self.label());
        self.narrow("if-ne", None, &[names[first], names[(first + 1) % names.len()]], &skip.to_string());
        self.mix(self.late);
        self.write(skip);
    }

    /// Stores one or two of the objects in statics, so that the heap shows whether they are the same.
    fn publish_names(&mut self, names: &[Var]) {
        let skip = self.label();
        if self.dice.one_in(2) {
            self.branch(skip);
        }
        if self.dice.one_in(2) {
            self.branch(skip);
        } else {
            self.branch_unless_rare(skip);
        }
        for field in ["first", "second"].into_iter().skip(self.dice.below(2)) {
            emit!(self, "sput-object {}, LV;->{field}:LV;", self.dice.pick(names));
        }
        self.write(skip);
    }
}
