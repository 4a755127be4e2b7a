//! The natives that let the JDK's own classes start, and the two things that they get from the host.

use std::fs::{self, File};
use std::io::Read;

use crate::classes::{Known, KnownMethod};
use crate::exec::{Native, Result, Thread, Value, natives};
use crate::memory::Ref;

pub(super) const NATIVES: &[Native] = natives! {
    // On HotSpot this only looks up what the other natives need.
    "java/io/UnixFileSystem.initIDs()V" => |_: &mut Thread| (),
    "java/io/ObjectStreamClass.initNative()V" => |t: &mut Thread| -> Result<()> {
        Err(t.throw(Known::UnsatisfiedLinkError, "dexlift does not support serialization"))
    },
    "java/io/UnixFileSystem.getBooleanAttributes0(Ljava/io/File;)I" => file_attributes,
    "java/io/FileInputStream.timeZones()[B" => time_zones,
    "java/util/TimeZone.getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;" =>
        |t: &mut Thread, _home: Ref| t.new_string("UTC"),
    "sun/security/provider/SeedGenerator.generateSeed([B)V" => entropy,
};

/// The JDK looks for optional configuration in its home, and finds none. Of any other file nothing is known.
fn file_attributes(t: &mut Thread, _this: Ref, file: Ref) -> Result<i32> {
    let path = t.call(KnownMethod::GetPath, &[Value::Ref(file)])?.object();
    match t.non_null(path).map(|path| t.string(path))? {
        path if path.starts_with("/jdk/") => Ok(0),
        path => Err(t.throw(Known::UnsupportedOperationException, format!("dexlift does not support files: {path}"))),
    }
}

fn time_zones(t: &mut Thread) -> Result<Ref> {
    let table = t.classes.sources.jdk().and_then(|jdk| fs::read(jdk.home().join("lib/tzdb.dat")).ok());
    table.map_or(Ok(Ref::NULL), |bytes| t.new_array_of(&bytes))
}

fn entropy(t: &mut Thread, array: Ref) -> Result<()> {
    let mut bytes = vec![0u8; t.non_null(array).map(|array| t.space().length(array))? as usize];
    let read = File::open("/dev/urandom").and_then(|mut source| source.read_exact(&mut bytes));
    read.map_err(|error| t.throw(Known::InternalError, format!("the host gives no entropy: {error}")))?;
    t.space().write_elements(array, 0, &bytes);
    Ok(())
}
