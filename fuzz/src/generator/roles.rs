//! New nodes of two classes move between a few variables, their *roles*. The paths into a merge then disagree on which
//! object is where, which is the hardest case for escape analysis.

use super::memory::Place;
use super::method::{Method, emit};
use super::palette::Statement;
use super::values::{Ty, Var};

pub const STATEMENTS: &[Statement] = &[(4, |method| method.trade_roles())];

const MOST_NESTING: usize = 2;

impl Method<'_> {
    fn trade_roles(&mut self) {
        let roles: Vec<_> = (0..self.dice.between(2, 3)).map(|_| self.temporary(Ty::Node)).collect();
        roles.iter().for_each(|&role| self.scoped(|method| method.cast_new(role)));
        self.diamond(|method| method.swap(&roles), |method| method.scenes(&roles, MOST_NESTING));
        self.scenes(&roles, 0);
        self.tell_apart(&roles);
        roles.iter().for_each(|&role| self.scoped(|method| method.observe(role)));
    }

    fn scenes(&mut self, roles: &[Var], nesting: usize) {
        for _ in 0..self.dice.between(1, 4 - nesting as i32) {
            let (role, other) = (self.dice.pick(roles), self.dice.pick(roles));
            let nested = |method: &mut Self| method.scenes(roles, nesting + 1);
            self.scoped(|method| match method.dice.below(if nesting < MOST_NESTING { 18 } else { 14 }) {
                0 => method.cast_new(role),
                1 => method.swap(roles),
                2 => method.diamond(|method| method.copy(role, other), |_| {}),
                3 => method.update(&method.field_of(role)),
                4 => method.link_to(role, other),
                5 => method.relink(role, other),
                6 | 7 => method.follow_link(role, other),
                8 => method.tell_apart(roles),
                9 | 10 => method.leave_rarely(roles),
                11 => method.fault(),
                12 | 13 => method.change_through_holder(roles),
                14 => method.diamond(nested, |method| method.cast_new(role)),
                15 => method.guarded(nested, |method| method.tell_apart(roles)),
                _ => method.counted_loop(nested),
            });
        }
    }

    fn cast_new(&mut self, role: Var) {
        let (node, class) = (self.temporary(Ty::Node), self.dice.pick(&["LA;", "LB;"]));
        emit!(self, "new-instance {node}, {class}");
        self.call("invoke-direct", &format!("{class}-><init>()V"), &[node], None);
        self.copy(role, node);
    }

    fn swap(&mut self, roles: &[Var]) {
        let first = self.snapshot(roles[0]);
        roles.windows(2).for_each(|pair| self.copy(pair[0], pair[1]));
        self.copy(roles[roles.len() - 1], first);
    }

    /// On one path, stores a node from the heap in a field of `owner`. The field is read after the merge.
    fn relink(&mut self, owner: Var, next: Var) {
        let other = self.temporary(Ty::Node);
        emit!(self, "sget-object {other}, LMain;->ROOT:LA;");
        self.link_to(owner, next);
        self.diamond(|method| method.link_to(owner, other), |_| {});
        self.follow_link(other, owner);
        self.tell_apart(&[other, next]);
    }

    /// Changes a node's link through a virtual array that holds the node. The array is the same on all paths into a
    /// merge, and the node is not.
    fn change_through_holder(&mut self, roles: &[Var]) {
        let [held, other] = [0, 1].map(|index| roles[index]);
        let (holder, alias) = (self.temporary(Ty::Array("[LA;")), self.temporary(Ty::Node));
        let first = self.int_constant(0);
        self.link_to(held, other);
        self.link_to(other, other);
        self.call("filled-new-array", "[LA;", &[held], Some(holder));
        let swap = |method: &mut Self| {
            method.swap(roles);
            method.store_value(&Place::element(holder, first), held);
        };
        self.diamond(swap, |_| {});
        self.narrow("aget-object", Some(alias), &[holder, first], "");
        self.link_to(alias, self.dice.pick(roles));
        self.follow_link(alias, held);
        self.tell_apart(&[alias, other]);
    }

    /// Loads the node that `owner` links to into `dst`, unless there is none.
    fn follow_link(&mut self, dst: Var, owner: Var) {
        let (next, skip) = (self.temporary(Ty::Node), self.label());
        self.narrow("iget-object", Some(next), &[owner], "LA;->f1:LA;");
        emit!(self, "if-eqz {next}, {skip}");
        self.copy(dst, next);
        self.write(skip);
    }

    /// Branches on a class or on identity.
    fn tell_apart(&mut self, roles: &[Var]) {
        let (first, skip) = (self.dice.below(roles.len()), self.label());
        if self.dice.one_in(2) {
            self.narrow("if-ne", None, &[roles[first], roles[(first + 1) % roles.len()]], &skip.to_string());
        } else {
            let is_subclass = self.temporary(Ty::Int);
            self.narrow("instance-of", Some(is_subclass), &[roles[first]], "LB;");
            emit!(self, "if-eqz {is_subclass}, {skip}");
        }
        self.mix(self.late);
        self.write(skip);
    }

    /// Now and then stores a node in the heap and loads it back, as a value that the compiler knows nothing of.
    fn leave_rarely(&mut self, roles: &[Var]) {
        let [node, inner, other] = [(); 3].map(|()| self.dice.pick(roles));
        let (alias, skip) = (self.temporary(Ty::Node), self.label());
        self.link_to(node, inner);
        self.link_to(inner, other);
        (0..3).for_each(|_| self.branch(skip));
        emit!(self, "sput-object {node}, LMain;->s1:LA;");
        self.call("invoke-static", "Ljava/lang/Thread;->yield()V", &[], None);
        emit!(self, "sget-object {alias}, LMain;->s1:LA;");
        match self.dice.below(4) {
            0 => self.copy(other, alias),
            1 => self.link_to(inner, alias),
            _ => {
                self.follow_link(alias, alias);
                self.link_to(alias, self.dice.pick(roles));
            }
        }
        self.follow_link(alias, inner);
        self.tell_apart(&[alias, other]);
        self.write(skip);
    }
}
