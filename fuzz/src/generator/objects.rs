//! Objects: made, linked, merged, published, tested, boxed and locked.

use super::control::Catch;
use super::memory::{ARRAY_COPY, Place};
use super::method::{Method, emit};
use super::palette::Statement;
use super::values::{MIN_LENGTH, NODE, OBJECT, Ty, Var};

pub const STATEMENTS: &[Statement] = &[
    (7, |method| method.new_node()),
    (4, |method| method.link()),
    (3, |method| method.publish()),
    (3, |method| method.merge_nodes()),
    (2, |method| method.type_test()),
    (2, |method| method.compare_identity()),
    (2, |method| method.boxing()),
    (1, |method| method.clone_node()),
    (1, |method| method.copy_nodes()),
    (1, |method| method.walk()),
    (1, |method| method.store_through_alias()),
];

pub const COMPOUND: &[Statement] = &[
    (3, |method| method.lock()),
    (2, |method| method.carry_around_loop()),
    (2, |method| method.escape_on_one_arm()),
    (1, |method| method.construct_later()),
    (1, |method| method.crowd()),
];

const BOX: &str = "Ljava/lang/Integer;->valueOf(I)Ljava/lang/Integer;";

impl Method<'_> {
    /// Gives a new variable its first value in the prologue, where no branch and no further new variable is allowed.
    /// `others` are the earlier variables of its type.
    pub fn initialize(&mut self, dst: Var, others: &[Var]) {
        match dst.ty {
            ty if !ty.is_reference() => self.initialize_number(dst),
            _ if !others.is_empty() && self.dice.one_in(5) => self.copy(dst, self.dice.pick(others)),
            Ty::Array(_) => self.initialize_array(dst),
            Ty::Boxed => {
                let value = self.computed("and", self.dice.pick(&[self.late, self.digest]), 0x1ff);
                self.call("invoke-static", BOX, &[value], Some(dst));
            }
            Ty::Node if self.dice.one_in(self.palette.privacy) => emit!(self, "sget-object {dst}, LMain;->ROOT:LA;"),
            Ty::Node => {
                emit!(self, "new-instance {dst}, LA;");
                self.call("invoke-direct", "LA;-><init>()V", &[dst], None);
            }
            _ if self.dice.one_in(2) => emit!(self, "sget-object {dst}, LMain;->s1:LA;"),
            _ => emit!(self, "const/16 {dst}, 0"),
        }
    }

    pub fn observe_reference(&mut self, value: Var) {
        let (int, skip) = (self.temporary(Ty::Int), self.label());
        match value.ty {
            Ty::Boxed => self.call("invoke-virtual", "Ljava/lang/Integer;->intValue()I", &[value], Some(int)),
            Ty::Object => self.narrow("instance-of", Some(int), &[value], self.dice.pick(&[NODE, OBJECT])),
            ty => {
                if ty == Ty::MaybeNode {
                    emit!(self, "if-eqz {value}, {skip}");
                }
                let place = match ty {
                    Ty::Array(_) => Place::element(value, self.int_constant(self.dice.between(0, 3))),
                    _ => self.readable_field_of(value),
                };
                let content = self.read(&place);
                if content.ty == Ty::MaybeNode {
                    emit!(self, "if-eqz {content}, {skip}");
                    self.narrow("iget", Some(int), &[content], "LA;->f0:I");
                    self.mix(int);
                } else {
                    self.observe(if content.ty.is_reference() { content.viewed_as(Ty::Object) } else { content });
                }
                return self.write(skip);
            }
        }
        self.mix(int);
    }

    /// A temporary that is `value`, but null now and then.
    pub fn rarely_null(&mut self, value: Var) -> Var {
        let (copy, skip) = (self.snapshot(value), self.label());
        self.branch_unless_rare(skip);
        emit!(self, "const/16 {copy}, 0");
        self.write(skip);
        copy
    }

    /// A node to access, which is seldom null.
    pub fn receiver(&mut self) -> Var {
        let node = self.variable(Ty::Node);
        match self.is_risky() && self.dice.one_in(2) {
            true if self.dice.one_in(6) => self.variable(Ty::MaybeNode),
            true => self.rarely_null(node),
            false => node,
        }
    }

    fn allocate_node(&mut self) -> (Var, &'static str) {
        let (node, class) = (self.temporary(Ty::Node), self.dice.pick(&[NODE, NODE, NODE, NODE, "LB;"]));
        emit!(self, "new-instance {node}, {class}");
        (node, class)
    }

    fn construct(&mut self, node: Var, class: &str) {
        if self.dice.one_in(2) {
            let args = [node, self.source(Ty::Int), self.variable(Ty::Node)];
            self.call("invoke-direct", &format!("{class}-><init>(ILA;)V"), &args, None);
        } else {
            let owner = self.dice.pick(&[class, class, NODE, OBJECT]);
            self.call("invoke-direct", &format!("{owner}-><init>()V"), &[node], None);
        }
    }

    fn fresh_node(&mut self) -> Var {
        let (node, class) = self.allocate_node();
        self.construct(node, class);
        for _ in 0..self.dice.between(0, 2) {
            self.scoped(|method| method.store(&method.field_of(node)));
        }
        node
    }

    fn new_node(&mut self) {
        let (node, dst) = (self.fresh_node(), self.variable(self.dice.pick(&[Ty::Node, Ty::Node, Ty::MaybeNode])));
        self.copy(dst, node);
    }

    fn clone_node(&mut self) {
        let (node, copy, skip) = (self.receiver(), self.temporary(Ty::Node), self.label());
        let (original, is_subclass) = (self.snapshot(node), self.temporary(Ty::Int));
        if self.dice.one_in(2) {
            self.branch(skip);
            emit!(self, "new-instance {original}, LB;");
            self.call("invoke-direct", "LB;-><init>()V", &[original], None);
            self.write(skip);
        }
        self.call("invoke-virtual", "LA;->copy()LA;", &[original], Some(copy));
        self.narrow("instance-of", Some(is_subclass), &[copy], "LB;");
        self.mix(is_subclass);
        let dst = self.variable(Ty::Node);
        self.copy(dst, copy);
    }

    /// Links two nodes; often both ways, or a node to itself.
    fn link(&mut self) {
        let first = self.variable(Ty::Node);
        let second = if self.dice.one_in(2) { self.fresh_node() } else { self.variable(Ty::Node) };
        self.link_to(first, second);
        if self.dice.one_in(2) {
            self.link_to(second, first);
        }
    }

    pub fn link_to(&mut self, owner: Var, next: Var) {
        self.narrow("iput-object", None, &[next, owner], "LA;->f1:LA;");
    }

    fn publish_node(&mut self, node: Var) {
        match self.dice.below(4) {
            0 => {
                let root = self.temporary(Ty::Node);
                emit!(self, "sget-object {root}, LMain;->ROOT:LA;");
                self.link_to(root, node);
            }
            1 => {
                let wrapper = self.temporary(Ty::Object);
                self.call("filled-new-array", "[LA;", &[node], Some(wrapper));
                emit!(self, "sput-object {wrapper}, LMain;->kept:Ljava/lang/Object;");
            }
            _ => emit!(self, "sput-object {node}, LMain;->s1:LA;"),
        }
    }

    fn publish(&mut self) {
        let (value, skip) = (self.source(self.dice.pick(&[Ty::Node, Ty::Object])), self.label());
        if self.dice.one_in(self.palette.privacy) {
            self.branch(skip)
        } else {
            self.branch_unless_rare(skip)
        }
        match value.ty {
            Ty::Node => self.publish_node(value),
            _ => emit!(self, "sput-object {value}, LMain;->kept:Ljava/lang/Object;"),
        }
        self.write(skip);
    }

    /// Copies a few nodes, most of them new, within a new array or to another, which escapes before, after or never.
    fn copy_nodes(&mut self) {
        let (length, start) = (self.dice.between(3, MIN_LENGTH), self.dice.between(0, 1));
        let nodes: Vec<_> = (0..length)
            .map(|_| if self.dice.one_in(3) { self.variable(Ty::Node) } else { self.fresh_node() })
            .collect();
        let (from, other) = (self.temporary(Ty::Object), self.temporary(Ty::Object));
        let [length, count, start, destination] =
            [length, length - 1, start, 1 - start].map(|number| self.int_constant(number));
        self.call("filled-new-array", "[LA;", &nodes, Some(from));
        self.narrow("new-array", Some(other), &[length], "[LA;");
        let (to, moment) = (self.dice.pick(&[from, other, other]), self.dice.below(3));
        if moment == 0 {
            emit!(self, "sput-object {to}, LMain;->kept:Ljava/lang/Object;");
        }
        self.call("invoke-static", ARRAY_COPY, &[from, start, to, destination, count], None);
        if moment == 1 {
            emit!(self, "sput-object {to}, LMain;->kept:Ljava/lang/Object;");
        }
        self.observe(self.dice.pick(&nodes));
    }

    /// Sets `dst` to a fresh node or to another one, or leaves it.
    fn replace_node(&mut self, dst: Var) {
        let node = match self.dice.below(4) {
            0 => self.source(dst.ty),
            1 => dst,
            _ => self.fresh_node(),
        };
        self.copy(dst, node);
    }

    fn merge_nodes(&mut self) {
        let dst = self.variable(self.dice.pick(&[Ty::Node, Ty::Node, Ty::MaybeNode, Ty::Object]));
        self.diamond(|method| method.replace_node(dst), |method| method.replace_node(dst));
        if dst.ty == Ty::Node && self.dice.one_in(2) {
            self.store(&self.field_of(dst));
        }
    }

    /// Stores to a new node through a phi that is that node on one path only.
    fn store_through_alias(&mut self) {
        let (node, other) = (self.fresh_node(), self.variable(Ty::Node));
        let (alias, value) = (self.snapshot(node), self.temporary(Ty::Int));
        if self.dice.one_in(2) {
            self.publish_node(node);
        }
        self.diamond(|method| method.copy(alias, other), |_| {});
        let (written, read) = self.dice.pick(&[(alias, node), (node, alias)]);
        self.narrow("iget", Some(value), &[read], "LA;->f0:I");
        self.mix(value);
        self.narrow("iput", None, &[self.digest, written], "LA;->f0:I");
        self.narrow("iget", Some(value), &[read], "LA;->f0:I");
        self.mix(value);
    }

    /// A loop in which each iteration makes a node from that of the previous one.
    fn carry_around_loop(&mut self) {
        let (current, previous) = (self.variable(Ty::Node), self.variable(self.dice.pick(&[Ty::Node, Ty::MaybeNode])));
        self.counted_loop(|method| {
            method.scoped(|method| method.load(&method.readable_field_of(current)));
            if method.dice.one_in(2) {
                method.copy(previous, current);
            }
            method.block(0, 1);
            if method.dice.one_in(2) {
                method.diamond(|method| method.replace_node(current), |_| {});
            } else {
                let node = method.fresh_node();
                method.copy(current, node);
            }
            method.block(0, 1);
        });
        self.observe(previous);
    }

    fn escape_on_one_arm(&mut self) {
        let node = self.fresh_node();
        let place = self.field_of(node);
        self.diamond(|method| method.publish_node(node), |method| method.store(&place));
        self.block(0, 2);
        self.dice.pick(&[Self::load, Self::store, Self::update])(self, &place);
        if self.dice.one_in(2) {
            self.load(&place);
        }
    }

    /// Keeps many new nodes live at once, across accesses to them and other statements.
    fn crowd(&mut self) {
        let nodes: Vec<_> = (0..self.dice.between(4, 9)).map(|_| self.fresh_node()).collect();
        for _ in 0..self.dice.between(2, 6) {
            let place = self.field_of(self.dice.pick(&nodes));
            self.scoped(|method| method.dice.pick(&[Self::store, Self::update])(method, &place));
            match self.dice.below(6) {
                0 => self.scoped(Self::fault),
                1 => self.count_in_heap(),
                2 => self.block(0, 1),
                _ => {}
            }
        }
        nodes.into_iter().for_each(|node| self.scoped(|method| method.observe(node)));
    }

    /// Increments a counter in the heap, which shows if deoptimization repeats it.
    fn count_in_heap(&mut self) {
        emit!(self, "sget v0, LMain;->s0:I");
        emit!(self, "add-int/lit8 v0, v0, 1");
        emit!(self, "sput v0, LMain;->s0:I");
    }

    /// Keeps an object in two registers across other statements, and only then calls its constructor.
    fn construct_later(&mut self) {
        if self.dice.one_in(2) {
            let (node, class) = self.allocate_node();
            let (alias, dst) = (self.snapshot(node), self.variable(Ty::Node));
            self.block(1, 2);
            self.construct(alias, class);
            return self.copy(dst, node);
        }
        let (string, text) = (self.temporary(Ty::Object), self.temporary(Ty::Object));
        emit!(self, "new-instance {string}, Ljava/lang/String;");
        let (alias, dst) = (self.snapshot(string), self.variable(Ty::Object));
        self.block(1, 2);
        emit!(self, "const-string {text}, \"{}\"", self.dice.pick(&["text", "t\\u20acxt"]));
        self.call("invoke-direct", "Ljava/lang/String;-><init>(Ljava/lang/String;)V", &[alias, text], None);
        let int = self.masked(3);
        self.call("invoke-virtual", "Ljava/lang/String;->charAt(I)C", &[string, int], Some(int));
        self.mix(int);
        self.copy(dst, alias);
    }

    fn type_test(&mut self) {
        let source = self.source(self.dice.pick(&[Ty::Object, Ty::MaybeNode]));
        let (object, int, skip) = (self.snapshot(source), self.temporary(Ty::Int), self.label());
        let class = self.dice.pick(&[NODE, "LB;", "LB;", "LI;", "Ljava/lang/Integer;", "[Ljava/lang/Object;", "[I"]);
        if self.dice.one_in(5) {
            let mirror = self.temporary(Ty::Object);
            emit!(self, "if-eqz {object}, {skip}");
            self.call("invoke-virtual", "Ljava/lang/Object;->getClass()Ljava/lang/Class;", &[object], Some(object));
            emit!(self, "const-class {mirror}, {class}");
            self.narrow("if-ne", None, &[object, mirror], &skip.to_string());
            self.mix(self.digest);
            return self.write(skip);
        }
        // With no cast, only `instance-of` tells the verifier the class, and only of the register that it tests. So
        // that must be one that the next instruction can name directly.
        self.copy(Var { register: 2, ty: Ty::Object }, object);
        emit!(self, "instance-of v0, v2, {class}");
        emit!(self, "if-eqz v0, {skip}");
        if self.dice.one_in(2) || source.ty.descriptor() != NODE {
            emit!(self, "check-cast v2, {class}");
        }
        match class {
            "LB;" => {
                emit!(self, "iget v0, v2, LB;->extra:I");
                emit!(self, "iput {}, v2, LB;->extra:I", self.digest);
            }
            NODE => emit!(self, "iget v0, v2, LA;->f0:I"),
            _ => {}
        }
        self.copy(int, Var { register: 0, ty: Ty::Int });
        self.mix(int);
        self.write(skip);
    }

    fn compare_identity(&mut self) {
        let ty = self.palette.reference_type(self.dice);
        let (first, skip) = (self.source(ty), self.label());
        let second = match self.dice.below(3) {
            0 => {
                let (node, next) = (self.variable(Ty::Node), self.temporary(Ty::MaybeNode));
                self.narrow("iget-object", Some(next), &[node], "LA;->f1:LA;");
                next
            }
            _ => self.source(ty),
        };
        self.narrow(self.dice.pick(&["if-eq", "if-ne"]), None, &[first, second], &skip.to_string());
        self.mix(self.digest);
        self.write(skip);
    }

    /// Boxes a value that may be in the cache, and may compare it with a second box after a fault or a cold branch.
    fn boxing(&mut self) {
        let (value, dst) = (self.masked(self.dice.pick(&[1, 0x7f, 0xff, -1])), self.variable(Ty::Boxed));
        self.call("invoke-static", BOX, &[value], Some(dst));
        if self.dice.one_in(2) {
            let (again, same) = (self.temporary(Ty::Boxed), self.label());
            self.diamond(|method| method.mix(value), |_| {});
            self.call("invoke-static", BOX, &[value], Some(again));
            self.narrow("if-eq", None, &[dst, again], &same.to_string());
            self.mix(value);
            self.write(same);
        }
    }

    /// Follows links for a few steps.
    fn walk(&mut self) {
        let (start, end) = (self.source(Ty::MaybeNode), self.label());
        let node = self.snapshot(start).viewed_as(Ty::MaybeNode);
        for _ in 0..self.dice.between(1, 3) {
            emit!(self, "if-eqz {node}, {end}");
            self.scoped(|method| method.dice.pick(&[Self::load, Self::update])(method, &method.field_of(node)));
            self.narrow("iget-object", Some(node), &[node], "LA;->f1:LA;");
        }
        self.write(end);
    }

    /// A `synchronized` block. A jump out of it, or a fault without the handler, leaves the lock held.
    fn lock(&mut self) {
        let node = if self.dice.one_in(3) { self.fresh_node() } else { self.receiver() };
        let object = self.snapshot(node);
        self.lock_object(object);
        // Sections on one object that follow each other, with a branch or a rare path between them.
        while self.dice.one_in(3) {
            match self.dice.below(4) {
                0 => self.diamond(|method| method.lock_object(object), |_| {}),
                1 => self.block(1, 1),
                _ => {}
            }
            self.scoped(|method| method.lock_object(object));
        }
    }

    fn lock_object(&mut self, object: Var) {
        let held = self.temporary(Ty::Int);
        let (handler, end) = (self.label(), self.label());
        let body = |method: &mut Self| {
            if method.dice.one_in(4) {
                method.scoped(Self::lock);
            } else if method.dice.one_in(4) {
                method.scoped(|method| method.lock_object(object));
            }
            if method.dice.one_in(5) {
                method.diamond(|method| method.publish_node(object), |_| {});
            }
            method.block(1, 3);
            if method.dice.one_in(6) {
                method.call(
                    "invoke-static",
                    "Ljava/lang/Thread;->holdsLock(Ljava/lang/Object;)Z",
                    &[object],
                    Some(held),
                );
                method.mix(held);
            }
        };
        emit!(self, "monitor-enter {object}");
        if self.dice.one_in(4) {
            body(self);
            return emit!(self, "monitor-exit {object}");
        }
        self.covered(&[Catch { class: None, handler }], body);
        emit!(self, "monitor-exit {object}");
        emit!(self, "goto/16 {end}");
        self.write(handler);
        emit!(self, "move-exception {held}");
        emit!(self, "monitor-exit {object}");
        emit!(self, "throw {held}");
        self.write(end);
    }
}
