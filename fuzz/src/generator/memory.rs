//! Loads and stores of fields, statics and elements, alone and in patterns that an optimizer might wrongly rewrite.

use super::method::{Method, emit};
use super::palette::Statement;
use super::values::{MIN_LENGTH, NODE, Ty, Var, access_suffix};

pub const STATEMENTS: &[Statement] = &[
    (9, |method| method.on_place(Method::load)),
    (10, |method| method.on_place(Method::store)),
    (4, |method| method.on_place(Method::update)),
    (2, |method| method.load_final()),
    (2, |method| method.new_array()),
    (1, |method| method.array_copy()),
    (1, |method| method.whole_array()),
    (1, |method| method.fault()),
    (1, |method| method.neighbours_in_new_array()),
];

pub const COMPOUND: &[Statement] = &[
    (6, |method| method.on_place(Method::access_twice)),
    (3, |method| method.on_place(Method::store_around_fault)),
    (3, |method| method.on_place(Method::store_on_arms)),
    (2, |method| method.on_place(Method::update_in_loop)),
    (2, |method| method.small_array()),
    (1, |method| method.table()),
    (1, |method| method.array_of_usual_length()),
];

pub const ARRAY_COPY: &str = "Ljava/lang/System;->arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V";

/// A field, a static or an element.
pub struct Place {
    holder: Holder,
    descriptor: &'static str,
}

enum Holder {
    Object(Var, String),
    Class(String),
    Array(Var, Var),
}

impl Place {
    pub fn element(array: Var, index: Var) -> Self {
        Self { holder: Holder::Array(array, index), descriptor: &array.ty.descriptor()[1..] }
    }

    pub fn value_type(&self) -> Ty {
        Ty::stored_in(self.descriptor)
    }
}

impl Method<'_> {
    fn on_place(&mut self, statement: fn(&mut Self, &Place)) {
        let place = self.place();
        statement(self, &place);
    }

    pub fn place(&mut self) -> Place {
        if let Some((array, counter)) = self.loops.iter().rev().find_map(|inner| Some((inner.array?, inner.counter)))
            && self.dice.one_in(2)
        {
            let index = self.near(counter);
            return Place::element(array, index);
        }
        match self.dice.below(6) {
            0 => {
                let field = self.dice.pick(&self.palette.statics);
                Place { holder: Holder::Class(format!("LMain;->{}", field.name)), descriptor: field.descriptor }
            }
            1 | 2 => {
                let array = self.variable(self.palette.array_type(self.dice));
                let index = if self.dice.one_in(8) { self.index_by_length(array) } else { self.index(self.is_risky()) };
                Place::element(array, index)
            }
            _ => {
                let node = self.receiver();
                self.field_of(node)
            }
        }
    }

    pub fn field_of(&self, node: Var) -> Place {
        let field = self.dice.pick(&self.palette.fields);
        Place { holder: Holder::Object(node, format!("LA;->{}", field.name)), descriptor: field.descriptor }
    }

    pub fn final_field_of(&self, node: Var) -> Place {
        let (name, descriptor) = self.dice.pick(&[("LA;->fixed", "I"), ("LA;->inner", NODE)]);
        Place { holder: Holder::Object(node, name.to_owned()), descriptor }
    }

    /// A field to read, which may be final.
    pub fn readable_field_of(&self, node: Var) -> Place {
        if self.dice.one_in(4) { self.final_field_of(node) } else { self.field_of(node) }
    }

    /// An index that is computed from the array's length, as in `i % length`. It looks in range, but a remainder can be
    /// negative.
    fn index_by_length(&mut self, array: Var) -> Var {
        let (any, length) =
            (if self.is_risky() { self.source(Ty::Int) } else { self.masked(i32::MAX) }, self.temporary(Ty::Int));
        self.narrow("array-length", Some(length), &[array], "");
        let index = self.computed("add", length, -1);
        match self.dice.below(3) {
            0 => emit!(self, "and-int {index}, {index}, {any}"),
            1 => emit!(self, "rem-int {index}, {any}, {length}"),
            _ => {}
        }
        index
    }

    /// An index. It can be out of range only if `risky` is set.
    fn index(&mut self, risky: bool) -> Var {
        if risky && self.dice.one_in(3) {
            let any = self.source(Ty::Int);
            return self.computed(self.dice.pick(&["rem", "and"]), any, self.dice.between(MIN_LENGTH, MIN_LENGTH + 3));
        }
        let index = match self.dice.below(5) {
            0 => self.masked(MIN_LENGTH - 1),
            1 => {
                let low = self.masked(1);
                self.computed("add", low, self.dice.between(1, 2))
            }
            _ => self.int_constant(self.dice.pick(&[0, 0, 1, 1, 2, 3])),
        };
        if risky {
            let bit = self.late_bit();
            let excess = self.computed("mul", bit, self.dice.pick(&[-4, -1, 1, 4, 100, i32::MAX, i32::MIN]));
            emit!(self, "add-int {index}, {index}, {excess}");
        }
        index
    }

    fn access(&mut self, place: &Place, value: Var, is_load: bool) {
        let descriptor = place.descriptor;
        let opcode = format!("{}{}", if is_load { "get" } else { "put" }, access_suffix(descriptor));
        match &place.holder {
            Holder::Object(object, field) if is_load => {
                self.narrow(&format!("i{opcode}"), Some(value), &[*object], &format!("{field}:{descriptor}"));
            }
            Holder::Object(object, field) => {
                self.narrow(&format!("i{opcode}"), None, &[value, *object], &format!("{field}:{descriptor}"));
            }
            Holder::Class(field) => emit!(self, "s{opcode} {value}, {field}:{descriptor}"),
            Holder::Array(array, index) => emit!(self, "a{opcode} {value}, {array}, {index}"),
        }
    }

    /// Loads into a temporary. An array that it gives may be null.
    pub fn read(&mut self, place: &Place) -> Var {
        let value = self.temporary(place.value_type());
        self.access(place, value, true);
        value
    }

    pub fn load(&mut self, place: &Place) {
        let value = self.read(place);
        match (value.ty, self.dice.below(8)) {
            (_, 0) => {}
            (Ty::Array(_), _) => self.keep_unless_null(value, value.ty),
            (Ty::MaybeNode, 1..=3) => self.keep_unless_null(value, Ty::Node),
            (_, 1..=5) if value.ty == Ty::Int => self.observe(value),
            (_, 4 | 5) => self.observe(value),
            (ty, _) => {
                let dst = self.variable(ty);
                self.copy(dst, value);
            }
        }
    }

    fn keep_unless_null(&mut self, value: Var, ty: Ty) {
        let (dst, skip) = (self.variable(ty), self.label());
        emit!(self, "if-eqz {value}, {skip}");
        self.copy(dst, value);
        self.write(skip);
    }

    pub fn store_value(&mut self, place: &Place, value: Var) {
        self.access(place, value, false);
    }

    pub fn store(&mut self, place: &Place) {
        let (value, skip) = (self.source(place.value_type()), self.label());
        let publishes = value.ty.is_reference() && matches!(place.holder, Holder::Class(_));
        if publishes && !self.dice.one_in(self.palette.privacy) {
            self.branch_unless_rare(skip);
        }
        self.store_value(place, value);
        self.write(skip);
    }

    /// Stores what was loaded: changed, unchanged, or to a second place.
    pub fn update(&mut self, place: &Place) {
        let value = self.read(place);
        if !value.ty.is_reference() && !self.dice.one_in(5) {
            let addend = self.source(value.ty);
            emit!(self, "add-{} {value}, {value}, {addend}", value.ty.name());
        }
        let other = self.dice.one_in(3).then(|| self.place()).filter(|other| other.value_type() == value.ty);
        self.store_value(other.as_ref().unwrap_or(place), value);
    }

    fn load_final(&mut self) {
        let node = self.receiver();
        self.load(&self.final_field_of(node));
    }

    fn access_twice(&mut self, place: &Place) {
        let accesses = [Self::load, Self::store];
        self.dice.pick(&accesses)(self, place);
        match self.dice.below(6) {
            0 => self.use_lazy_class(),
            1 => self.on_place(Self::store),
            _ => self.block(1, 2),
        }
        self.dice.pick(&accesses)(self, place);
        if self.dice.one_in(2) {
            self.load(place);
        }
    }

    /// Stores, does something that may throw, and stores again. The first store is dead unless the exception is thrown.
    fn store_around_fault(&mut self, place: &Place) {
        let stores = |method: &mut Self| {
            method.store(place);
            method.scoped(Self::fault);
            method.store(place);
        };
        if self.dice.one_in(2) { self.guarded(stores, |method| method.load(place)) } else { stores(self) }
    }

    fn store_on_arms(&mut self, place: &Place) {
        if self.dice.one_in(2) {
            self.store(place);
        }
        self.diamond(
            |method| method.store(place),
            |method| if method.dice.one_in(3) { method.store(place) } else { method.block(0, 1) },
        );
        self.block(0, 1);
        self.load(place);
    }

    fn update_in_loop(&mut self, place: &Place) {
        self.counted_loop(|method| {
            method.block(0, 1);
            method.scoped(|method| method.update(place));
            match method.dice.below(4) {
                0 => method.scoped(Self::fault),
                1 => method.scoped(Self::jump_out),
                _ => method.block(0, 1),
            }
        });
    }

    /// An operation that throws now and then, and does little else.
    pub fn fault(&mut self) {
        match self.dice.below(10) {
            0 | 1 => self.divide(true),
            2 | 3 => {
                let (array, index) = (self.variable(self.palette.array_type(self.dice)), self.index(true));
                self.dice.pick(&[Self::load, Self::store])(self, &Place::element(array, index));
            }
            4 => {
                let node = self.variable(Ty::Node);
                let node = self.rarely_null(node);
                self.read(&self.field_of(node));
            }
            5 => {
                let (bit, array) = (self.late_bit(), self.temporary(Ty::Object));
                let length = self.computed("mul", bit, -1);
                self.narrow("new-array", Some(array), &[length], "[I");
            }
            6 => self.array_store_fault(),
            7 => {
                let (node, skip) = (self.variable(Ty::Node), self.label());
                let object = self.snapshot(node);
                self.branch_unless_rare(skip);
                emit!(self, "const-string {object}, \"no node\"");
                self.write(skip);
                emit!(self, "check-cast {object}, LA;");
            }
            8 => {
                let operands = [self.source(Ty::Int), self.divisor(true)];
                self.call("invoke-static", "LD;->divide(II)I", &operands, None);
            }
            _ => self.null_array(),
        }
    }

    fn array_store_fault(&mut self) {
        let (length, array, skip) = (self.int_constant(2), self.temporary(Ty::Object), self.label());
        self.narrow("new-array", Some(array), &[length], self.dice.pick(&["[LA;", "[LI;", "[Ljava/lang/Object;"]));
        self.branch_unless_rare(skip);
        self.narrow("new-array", Some(array), &[length], self.dice.pick(&["[LB;", "[[D"]));
        self.write(skip);
        let (value, index) = (self.source(Ty::MaybeNode), self.masked(1));
        emit!(self, "aput-object {value}, {array}, {index}");
    }

    /// Reads elements of different types from one null constant.
    fn null_array(&mut self) {
        let null = self.int_constant(0);
        for _ in 0..2 {
            let (array, skip) =
                (null.viewed_as(Ty::Array(self.dice.pick(&["[J", "[F", "[D", "[LA;", "[B"]))), self.label());
            self.branch_unless_rare(skip);
            self.load(&Place::element(array, null));
            self.write(skip);
        }
    }

    pub fn initialize_array(&mut self, dst: Var) {
        let descriptor = dst.ty.descriptor();
        if self.dice.one_in(self.palette.privacy) {
            let index =
                self.palette.arrays.iter().position(|&array| array == descriptor).expect("it is of the palette");
            emit!(self, "sget-object {dst}, LMain;->ARRAY{index}:{descriptor}");
        } else {
            let length = self.int_constant(MIN_LENGTH + self.dice.pick(&[0, 0, 0, 1, 2, 5, 13, 30]));
            self.narrow("new-array", Some(dst), &[length], descriptor);
        }
    }

    fn new_array(&mut self) {
        let dst = self.variable(self.palette.array_type(self.dice));
        let descriptor = dst.ty.descriptor();
        let element = Ty::stored_in(&descriptor[1..]);
        if (descriptor == "[I" || element.is_reference()) && self.dice.one_in(2) {
            let elements: Vec<Var> = (0..MIN_LENGTH).map(|_| self.source(element)).collect();
            self.call("filled-new-array", descriptor, &elements, Some(dst));
        } else if self.dice.one_in(3) {
            let spare = self.masked(15);
            let length = self.computed("add", spare, MIN_LENGTH);
            self.narrow("new-array", Some(dst), &[length], descriptor);
        } else {
            self.initialize_array(dst);
        }
    }

    /// A new array, shorter than those in variables, that seldom escapes.
    fn small_array(&mut self) {
        let (array, length) = (self.temporary(self.palette.array_type(self.dice)), self.dice.between(1, 3));
        let count = self.int_constant(length);
        self.narrow("new-array", Some(array), &[count], array.ty.descriptor());
        for access in [Self::store, Self::store, Self::load, Self::load] {
            self.scoped(|method| {
                let index = match method.dice.below(8) {
                    0..=2 => method.masked(length / 2),
                    3 => method.late_bit(),
                    _ => method.int_constant(method.dice.between(0, length - 1)),
                };
                access(method, &Place::element(array, index));
            });
            if self.dice.one_in(3) {
                self.statement();
            }
        }
        if self.dice.one_in(3) {
            let dst = self.variable(Ty::Object);
            self.copy(dst, array);
        }
    }

    /// A new array whose length is the same until late, and a copy into it whose count a branch has bounded.
    fn array_of_usual_length(&mut self) {
        let (source, extra) = (self.variable(self.palette.array_type(self.dice)), self.late_bit());
        let (array, usual) = (self.temporary(source.ty), self.dice.between(1, MIN_LENGTH - 1));
        let (length, zero, skip) = (self.computed("add", extra, usual), self.int_constant(0), self.label());
        self.narrow("new-array", Some(array), &[length], source.ty.descriptor());
        let (count, bound) = (self.masked(MIN_LENGTH - 1), self.int_constant(usual));
        self.narrow(self.dice.pick(&["if-ne", "if-gt"]), None, &[count, bound], &skip.to_string());
        self.call("invoke-static", ARRAY_COPY, &[source, zero, array, zero, count], None);
        self.write(skip);
        let last = self.computed("add", length, -1);
        self.load(&Place::element(array, self.dice.pick(&[zero, last])));
    }

    /// Fills consecutive elements of a new array, sometimes more than the budget of alias analysis. Then it accesses
    /// the array, also through an alias and at unknown indexes.
    fn table(&mut self) {
        let filled = if self.dice.one_in(8) { 220 } else { self.dice.between(2, 10) };
        let (array, length) = (self.temporary(Ty::Array("[I")), self.int_constant(filled + 40));
        self.narrow("new-array", Some(array), &[length], "[I");
        let (alias, base) = (self.snapshot(array), self.masked(self.dice.pick(&[0, 1])));
        for offset in 0..filled {
            self.scoped(|method| {
                let index = method.computed("add", base, offset);
                method.store_value(&Place::element(array, index), index);
            });
        }
        if self.dice.one_in(2) {
            self.diamond(|method| method.narrow("new-array", Some(alias), &[length], "[I"), |_| {});
        }
        let access = |method: &mut Self, access: fn(&mut Self, &Place)| {
            let index = match method.dice.below(4) {
                0 => method.masked(7),
                1 => method.int_constant(method.dice.between(0, 7)),
                _ => method.computed("add", base, method.dice.between(0, 7)),
            };
            access(method, &Place::element(method.dice.pick(&[array, array, alias]), index));
        };
        for _ in 0..self.dice.between(1, 3) {
            match self.dice.below(5) {
                0 => self.diamond(|method| access(method, Self::store), |_| {}),
                1 => self.counted_loop(|method| access(method, Self::update)),
                2 => self.block(0, 1),
                _ => self.scoped(|method| access(method, Self::store)),
            }
            self.scoped(|method| access(method, Self::load));
        }
    }

    /// Accesses a new array at indexes that are a known distance apart, and at some that are not.
    fn neighbours_in_new_array(&mut self) {
        let (array, base) = (self.temporary(self.palette.array_type(self.dice)), self.masked(1));
        let length = self.computed("add", base, MIN_LENGTH);
        self.narrow("new-array", Some(array), &[length], array.ty.descriptor());
        let fixed = self.int_constant(self.dice.between(0, 2));
        let mut indexes = vec![fixed, base, self.computed("add", base, 1)];
        for _ in 0..2 {
            let index = indexes.swap_remove(self.dice.below(indexes.len()));
            self.scoped(|method| method.store(&Place::element(array, index)));
        }
        self.load(&Place::element(array, indexes[0]));
    }

    fn array_copy(&mut self) {
        let (from, other) = (self.variable(self.palette.array_type(self.dice)), self.is_risky());
        let to = self.variable(if other { self.palette.array_type(self.dice) } else { from.ty });
        let [start, destination] = [(); 2].map(|()| match self.dice.below(3) {
            0 => self.masked(1),
            _ => self.int_constant(self.dice.between(0, 1)),
        });
        let count = self.index(self.is_risky());
        if self.dice.one_in(2) {
            self.store(&Place::element(to, destination));
        }
        self.call("invoke-static", ARRAY_COPY, &[from, start, to, destination, count], None);
        self.load(&Place::element(to, destination));
    }

    /// Clones an array, fills it from a table, or reads its length.
    fn whole_array(&mut self) {
        let array = self.variable(self.palette.array_type(self.dice));
        let descriptor = array.ty.descriptor();
        let (size, suffix) = match descriptor {
            "[Z" | "[B" => (1, "t"),
            "[C" | "[S" => (2, "s"),
            "[I" | "[F" => (4, ""),
            "[J" | "[D" => (8, "L"),
            _ => (0, ""),
        };
        match self.dice.below(3) {
            0 => {
                let (clone, dst) = (self.temporary(array.ty), self.variable(array.ty));
                self.call("invoke-virtual", &format!("{descriptor}->clone()Ljava/lang/Object;"), &[array], Some(clone));
                emit!(self, "check-cast {clone}, {descriptor}");
                self.copy(dst, clone);
            }
            1 if size > 0 => {
                let (data, end) = (self.label(), self.label());
                let count = self.dice.between(1, MIN_LENGTH + i32::from(self.is_risky()));
                let values: Vec<_> = (0..count).map(|_| format!("{}{suffix}", self.dice.between(-128, 127))).collect();
                emit!(self, "fill-array-data {array}, {data}");
                emit!(self, "goto/16 {end}");
                self.write(data);
                emit!(self, ".array-data {size} {} .end array-data", values.join(" "));
                self.write(end);
            }
            _ => {
                let length = self.temporary(Ty::Int);
                self.narrow("array-length", Some(length), &[array], "");
                self.mix(length);
            }
        }
    }
}
