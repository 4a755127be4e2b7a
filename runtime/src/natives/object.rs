//! The identity, the class and copies of objects.

use crate::classes::{Kind, Known};
use crate::exec::{Native, Result, Thread, natives};
use crate::memory::{Local, Ref};

pub(super) const NATIVES: &[Native] = natives! {
    "java/lang/Object.getClass()Ljava/lang/Class;" => get_class,
    "jdk/internal/core/Identity.findHash(Ljava/lang/Object;)I" => identity_hash,
    "java/lang/Object.clone()Ljava/lang/Object;" => clone,
    "java/lang/String.intern()Ljava/lang/String;" => |t: &mut Thread, this: Ref| t.intern(this),
};

fn get_class(t: &mut Thread, this: Ref) -> Result<Ref> {
    t.mirror(t.class_of(this))
}

fn identity_hash(t: &mut Thread, object: Ref) -> i32 {
    t.mutator.identity_hash(object)
}

fn clone(t: &mut Thread, this: Local) -> Result<Ref> {
    let class = t.class_of(t.get(this));
    if class.kind != Kind::Array {
        let cloneable = t.classes.core(Known::Cloneable);
        if !t.classes.is_subtype(class, cloneable) {
            return Err(t.throw(Known::CloneNotSupportedException, class.java_name()));
        }
    }
    let original = t.get(this);
    t.mutator.clone_object(original, &mut t.stack).map_err(|_| t.out_of_memory())
}
