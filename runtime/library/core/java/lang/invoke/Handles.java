package java.lang.invoke;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Objects;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Primitives;

/** The places that a {@link VarHandle} can point at. */
final class Handles {
    private Handles() {}

    static final class InstanceField extends VarHandle {
        private final Class<?> holderType;
        private final long offset;

        InstanceField(Class<?> holderType, Declaration field) {
            super(field.type(), !Modifier.isFinal(field.modifiers), null, holderType);
            this.holderType = holderType;
            offset = offsetOf(field);
        }

        @Override
        Object base(Object holder) { return holder.getClass() == holderType ? holder : holderType.cast(holder); }

        @Override
        long offset(Object base, int index) { return offset; }
    }

    static final class StaticField extends VarHandle {
        private final long offset;

        StaticField(Declaration field) {
            super(field.type(), !Modifier.isFinal(field.modifiers), null);
            field.initializeHolder();
            offset = offsetOf(field);
        }

        @Override
        Object base(Object holder) { return null; }

        @Override
        long offset(Object base, int index) { return offset; }
    }

    static final class Element extends VarHandle {
        private final Class<?> arrayType;
        private final long first;
        private final long scale;

        Element(Class<?> arrayType) {
            super(arrayType.getComponentType(), true, null, arrayType, int.class);
            this.arrayType = arrayType;
            first = Cell.UNSAFE.arrayBaseOffset(arrayType);
            scale = Cell.UNSAFE.arrayIndexScale(arrayType);
        }

        @Override
        Object base(Object holder) { return holder.getClass() == arrayType ? holder : arrayType.cast(holder); }

        @Override
        long offset(Object base, int index) {
            int length = kind == Primitives.REFERENCE ? ((Object[]) base).length
                    : kind == 'I' ? ((int[]) base).length : kind == 'J' ? ((long[]) base).length
                            : Array.getLength(base);
            return first + scale * checkIndex(index, length);
        }

        @Override
        Object storable(Object base, Object value) {
            super.storable(base, value);
            if (base.getClass() != arrayType && value != null
                    && !base.getClass().getComponentType().isInstance(value)) {
                throw new ArrayStoreException();
            }
            return value;
        }
    }

    static final class ByteArrayView extends VarHandle {
        private final long first = Cell.UNSAFE.arrayBaseOffset(byte[].class);
        private final int size;

        ByteArrayView(Class<?> type, int size, boolean isBigEndian) {
            super(type, true, new Cell.InBytes(Primitives.kindOf(type), isBigEndian), byte[].class, int.class);
            this.size = size;
        }

        @Override
        Object base(Object holder) { return holder; }

        @Override
        long offset(Object base, int index) { return first + checkIndex(index, ((byte[]) base).length - size + 1); }
    }

    static final class BufferView extends VarHandle {
        private final int size;

        BufferView(Class<?> type, int size, boolean isBigEndian) {
            super(type, true, new Cell.InBuffer(Primitives.kindOf(type), size, isBigEndian), ByteBuffer.class,
                    int.class);
            this.size = size;
        }

        @Override
        Object base(Object holder) { return holder; }

        @Override
        long offset(Object base, int index) { return Objects.checkIndex(index, ((ByteBuffer) base).limit() - size
                + 1); }
    }

    /** The place of another handle, for calls that spell its types exactly. */
    static final class Exact extends VarHandle {
        private final VarHandle lenient;

        Exact(VarHandle lenient) {
            super(lenient);
            this.lenient = lenient;
        }

        @Override
        Object base(Object holder) { return lenient.base(holder); }

        @Override
        long offset(Object base, int index) { return lenient.offset(base, index); }

        @Override
        Object storable(Object base, Object value) { return lenient.storable(base, value); }

        @Override
        public boolean hasInvokeExactBehavior() { return true; }

        @Override
        public VarHandle withInvokeBehavior() { return lenient; }

        @Override
        public VarHandle withInvokeExactBehavior() { return this; }
    }

    private static long offsetOf(Declaration field) {
        return Modifier.isFinal(field.modifiers) ? field.offset() : field.writableOffset();
    }

    private static int checkIndex(int index, int length) {
        if (index < 0 || index >= length) throw outOfBounds(index, length);
        return index;
    }

    private static RuntimeException outOfBounds(int index, int length) {
        return new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
    }
}
