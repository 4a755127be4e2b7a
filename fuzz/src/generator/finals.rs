//! Final fields that change while a frame holds their object: reflection writes them, or a constructor that is still
//! running on another thread.

use super::method::{Method, emit};
use super::palette::Statement;
use super::values::{Ty, Var};
use crate::Dice;

pub const STATEMENTS: &[Statement] =
    &[(1, |method| method.read_around_reflection()), (1, |method| method.read_around_constructor())];

/// A place that runs more often than this in one call starts no threads.
const MOST_THREADS: usize = 4;

/// The classes that these statements use. The constructor of `Early` shows its object in one of several ways, and
/// then writes its final field.
pub fn classes(dice: &Dice) -> String {
    let (plain, write) = ("invoke-direct {p0}, LHooked;-><init>()V", "iput p1, p0, LEarly;->value:I");
    let show = "invoke-static {p0}, LEarly;->show(LEarly;)V";
    let body = match dice.below(5) {
        0 => format!("{plain}\n{show}"),
        1 => format!("{plain}\nmove-object v0, p0\ninvoke-direct {{v0}}, LEarly;->showPrivately()V"),
        2 => "invoke-direct {p0, p1}, LHooked;-><init>(I)V".to_owned(),
        3 => "invoke-direct {p0}, LEarly;-><init>()V".to_owned(),
        _ => format!("{plain}\n{write}\n{show}\nnot-int p1, p1"),
    };
    let constructor = format!(".method constructor <init>(I)V\n.locals 1\n{body}\n{write}\nreturn-void\n.end method\n");
    [include_str!("finals.smali"), &constructor].concat()
}

impl Method<'_> {
    /// Writes the final field `V.number` by reflection, in the rounds in which a bit of *late* is set.
    pub fn overwrite_number(&mut self, object: Var) {
        let args = [self.late_bit(), object, self.source(Ty::Int)];
        self.call("invoke-static", "LInjector;->setNumber(ILV;I)V", &args, None);
    }

    /// Reads a final field before and after a reflective write. The compiler may know the object as a constant.
    fn read_around_reflection(&mut self) {
        let (object, int) = (self.temporary(Ty::Object), self.temporary(Ty::Int));
        match self.dice.one_in(2) {
            true => emit!(self, "sget-object {object}, LV;->NONE:LV;"),
            false => emit!(self, "sget-object {object}, LInjector;->target:LV;"),
        }
        self.narrow("iget", Some(int), &[object], "LV;->number:I");
        self.mix(int);
        self.overwrite_number(object);
        self.narrow("iget", Some(int), &[object], "LV;->number:I");
        self.mix(int);
    }

    fn read_around_constructor(&mut self) {
        if self.repeats > MOST_THREADS {
            return self.read_around_reflection();
        }
        let (object, int) = (self.temporary(Ty::Object), self.temporary(Ty::Int));
        let args = [self.late_bit(), self.source(Ty::Int)];
        self.call("invoke-static", "LEarly;->begin(II)LEarly;", &args, Some(object));
        self.narrow("iget", Some(int), &[object], "LEarly;->value:I");
        self.mix(int);
        emit!(self, "invoke-static {{}}, LEarly;->finish()V");
        self.narrow("iget", Some(int), &[object], "LEarly;->value:I");
        self.mix(int);
    }
}
