//! Calls, and the instructions that run other code implicitly, such as a class initializer.

use super::method::{Callee, Method, emit};
use super::palette::Statement;
use super::values::{Ty, Var};

pub const STATEMENTS: &[Statement] = &[
    (9, |method| method.call_generated()),
    (2, |method| method.call_interface()),
    (2, |method| method.call_support()),
    (2, |method| method.meet_subclass()),
    (2, |method| method.use_lazy_class()),
    (1, |method| method.read_around_initializer()),
    (1, |method| method.call_library()),
];

/// The most instructions that one call site may run in one call of its method.
const MAX_SITE_COST: usize = 3000;

const LOOKUP: &str = "Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;";

impl<'a> Method<'a> {
    fn affords(&mut self, callee: &Callee) -> bool {
        let cost = self.repeats * callee.cost;
        self.cost += if cost <= MAX_SITE_COST { cost } else { 0 };
        cost <= MAX_SITE_COST
    }

    fn call_generated(&mut self) {
        let callees: &'a [Callee] = self.callees;
        let Some(callee) = callees.get(self.dice.below(callees.len().max(1))).filter(|callee| self.affords(callee))
        else {
            return self.call_support();
        };
        let signature = &callee.signature;
        let receiver = (!signature.is_static).then(|| self.receiver());
        let mut args: Vec<Var> = receiver.into_iter().chain([self.late]).collect();
        args.extend(signature.params[1..].iter().map(|&ty| self.source(ty)));
        let result = signature.result.filter(|_| !self.dice.one_in(6)).map(|ty| self.variable(ty));
        let (opcode, class) = if signature.is_static { ("invoke-static", "LMain;") } else { ("invoke-virtual", "LA;") };
        self.call(opcode, &format!("{class}->{signature}"), &args, result);
    }

    /// The receiver is a node; now and then a `D`, a lambda, or an object that lacks the interface.
    fn call_interface(&mut self) {
        let callees: &'a [Callee] = self.callees;
        if !callees.first().is_some_and(|get| self.affords(get)) {
            return self.call_support();
        }
        let (node, skip) = (self.receiver(), self.label());
        let receiver = self.snapshot(node);
        let other = self.dice.below(8);
        if other < 6 {
            self.branch(skip)
        } else {
            self.branch_unless_rare(skip)
        }
        match other {
            0..=2 => {
                emit!(self, "new-instance {receiver}, LD;");
                self.call("invoke-direct", "LD;-><init>()V", &[receiver], None);
            }
            3 => {
                let site = format!(
                    "call_site_{}(\"get\", (LA;)LI;, (II)I, invoke-static@LD;->bump(LA;II)I, (II)I)@Ljava/lang/invoke/\
                     LambdaMetafactory;->metafactory({LOOKUP}Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;\
                     Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;",
                    skip.0
                );
                self.call("invoke-custom", &site, &[node], Some(receiver));
            }
            6 => emit!(self, "const-string {receiver}, \"no interface\""),
            _ => {}
        }
        self.write(skip);
        let (args, result) = ([receiver, self.late, self.source(Ty::Int)], self.variable(Ty::Int));
        self.call("invoke-interface", self.dice.pick(&["LI;->get(II)I", "LI;->twice(II)I"]), &args, Some(result));
    }

    /// The small methods of `D`: two whose first instruction can fault, and a recursive one.
    fn call_support(&mut self) {
        let (target, args) = match self.dice.below(5) {
            0 | 1 => ("LD;->divide(II)I", vec![self.source(Ty::Int), self.divisor(self.is_risky())]),
            2 | 3 => ("LD;->bump(LA;II)I", vec![self.receiver(), self.late, self.source(Ty::Int)]),
            _ => ("LD;->descend(LA;I)I", vec![self.variable(Ty::Node), self.masked(3)]),
        };
        let result = self.variable(Ty::Int);
        self.call("invoke-static", target, &args, Some(result));
    }

    /// Only `D.late` names `C`, so that class is loaded while compiled frames assume that it does not exist.
    fn meet_subclass(&mut self) {
        let (node, skip) = (self.variable(Ty::Node), self.label());
        if self.dice.one_in(2) {
            // The branch is in the callee, so the compiled caller is still running when `C` is loaded.
            self.call("invoke-static", "LD;->renew(ILA;)LA;", &[self.late, node], Some(node));
        } else {
            self.branch_unless_rare(skip);
            self.call("invoke-static", "LD;->late()LA;", &[], Some(node));
            self.write(skip);
        }
        let callees: &'a [Callee] = self.callees;
        if callees.first().is_some_and(|get| self.affords(get)) {
            let result = self.temporary(Ty::Int);
            self.call("invoke-virtual", "LA;->get(II)I", &[node, self.late, self.digest], Some(result));
            self.mix(result);
        }
    }

    pub fn use_lazy_class(&mut self) {
        if self.palette.lazy_classes.is_empty() {
            return self.call_support();
        }
        let (class, value, skip) = (self.dice.pick(&self.palette.lazy_classes), self.temporary(Ty::Int), self.label());
        if self.dice.one_in(2) {
            self.branch(skip);
        }
        match self.dice.below(5) {
            0 => emit!(self, "invoke-static {{}}, {class}->touch()V"),
            1 => {
                emit!(self, "new-instance {value}, {class}");
                self.call("invoke-direct", &format!("{class}-><init>()V"), &[value.viewed_as(Ty::Object)], None);
            }
            2 => emit!(self, "sput {}, {class}->value:I", self.digest),
            _ => {
                emit!(self, "sget {value}, {class}->{}:I", self.dice.pick(&["value", "value", "FIXED"]));
                self.mix(value);
            }
        }
        self.write(skip);
    }

    /// Reads `Main.s0` before and after a class is first used. Every generated initializer writes that field.
    fn read_around_initializer(&mut self) {
        let value = self.temporary(Ty::Int);
        emit!(self, "sget {value}, LMain;->s0:I");
        self.mix(value);
        self.use_lazy_class();
        emit!(self, "sget {value}, LMain;->s0:I");
        self.mix(value);
    }

    fn call_library(&mut self) {
        let (node, int, skip) = (self.variable(Ty::Node), self.temporary(Ty::Int), self.label());
        match self.dice.below(7) {
            // Concatenation calls `toString`, which writes the field.
            0 => {
                let site = format!(
                    "call_site_{}(\"concat\", (LA;)Ljava/lang/String;, \"<\\u0001>\")@Ljava/lang/invoke/StringConcatFactory;->\
                     makeConcatWithConstants({LOOKUP}Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
                    skip.0
                );
                for _ in 0..2 {
                    self.narrow("iget", Some(int), &[node], "LA;->f0:I");
                    self.mix(int);
                    self.call("invoke-custom", &site, &[node], None);
                }
            }
            1 => self.change_system_out(),
            // The hash lives in the lock word. Its value differs from run to run.
            2 => self.call("invoke-virtual", "Ljava/lang/Object;->hashCode()I", &[node], None),
            3 => {
                self.branch_unless_rare(skip);
                let missing =
                    ["sget v0, LAbsent;->x:I", "new-instance v0, LAbsent;", "invoke-static {}, LD;->absent()V"];
                self.write(self.dice.pick(&missing));
                self.write(skip);
            }
            // Only null passes a test against a missing class.
            4 => {
                let object = self.int_constant(0).viewed_as(Ty::Object);
                self.branch_unless_rare(skip);
                self.copy(object, node);
                self.write(skip);
                match self.dice.one_in(2) {
                    true => self.narrow("instance-of", Some(int), &[object], "LAbsent;"),
                    false => emit!(self, "check-cast {object}, LAbsent;"),
                }
            }
            5 => {
                let fence = "Ljava/lang/ref/Reference;->reachabilityFence(Ljava/lang/Object;)V";
                self.call("invoke-static", fence, &[node], None);
            }
            _ => {
                let other = self.source(Ty::Object);
                self.call(
                    "invoke-virtual",
                    "Ljava/lang/Object;->equals(Ljava/lang/Object;)Z",
                    &[node, other],
                    Some(int),
                );
                self.mix(int);
            }
        }
    }

    /// Reads `System.out` around `setOut`. Java declares the field final, but it must not be taken for constant.
    fn change_system_out(&mut self) {
        let [before, other, after] = [(); 3].map(|()| self.temporary(Ty::Object));
        let (same, set_out) = (self.label(), "Ljava/lang/System;->setOut(Ljava/io/PrintStream;)V");
        for (stream, name) in [(before, "out"), (other, "err")] {
            emit!(self, "sget-object {stream}, Ljava/lang/System;->{name}:Ljava/io/PrintStream;");
        }
        self.call("invoke-static", set_out, &[other], None);
        emit!(self, "sget-object {after}, Ljava/lang/System;->out:Ljava/io/PrintStream;");
        self.call("invoke-static", set_out, &[before], None);
        self.narrow("if-eq", None, &[before, after], &same.to_string());
        self.mix(self.digest);
        self.write(same);
    }
}
