package java.lang.constant;

import java.util.Optional;

/** A value that a constant pool could describe. */
public interface Constable {
    Optional<? extends ConstantDesc> describeConstable();
}
