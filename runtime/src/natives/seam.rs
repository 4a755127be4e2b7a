//! The natives that let the JDK's own classes start, and the two things that they get from the host.

use std::fs::{self, File};
use std::io::Read;

use crate::heap::Ref;
use crate::vm::{Native, Result, Thread, natives};

pub(super) const NATIVES: &[Native] = natives! {
    // On HotSpot these only look up what other natives need.
    "java/io/UnixFileSystem.initIDs()V" => |_: &mut Thread| (),
    "java/io/FileInputStream.timeZones()[B" => time_zones,
    "sun/security/provider/SeedGenerator.generateSeed([B)V" => entropy,
};

fn time_zones(t: &mut Thread) -> Result<Ref> {
    let table = t.vm.jdk().and_then(|jdk| fs::read(jdk.home().join("lib/tzdb.dat")).ok());
    table.map_or(Ok(Ref::NULL), |bytes| t.new_array_of(&bytes))
}

fn entropy(t: &mut Thread, array: Ref) -> Result<()> {
    let mut bytes = vec![0u8; t.non_null(array).map(|array| t.space().length(array))? as usize];
    let read = File::open("/dev/urandom").and_then(|mut source| source.read_exact(&mut bytes));
    read.map_err(|error| t.throw("java/lang/InternalError", format!("the host gives no entropy: {error}")))?;
    t.space().write_elements(array, 0, &bytes);
    Ok(())
}
