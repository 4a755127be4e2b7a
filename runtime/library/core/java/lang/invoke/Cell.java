package java.lang.invoke;

import java.nio.ByteBuffer;
import jdk.internal.core.reflect.Primitives;
import jdk.internal.misc.Unsafe;

/** The operations on one type of variable, whose value is carried as {@link Primitives} describes. */
abstract class Cell {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /** Null for references. */
    static Cell of(char kind) {
        return switch (kind) {
            case 'Z', 'B' -> new OfByte();
            case 'C', 'S' -> new OfShort(kind == 'C' ? 0xffff : -1);
            case 'I', 'F' -> new OfInt();
            case 'J', 'D' -> new OfLong();
            default -> null;
        };
    }

    abstract long get(Object base, long offset);

    abstract void set(Object base, long offset, long bits);

    long getVolatile(Object base, long offset) { throw new UnsupportedOperationException(); }

    void setVolatile(Object base, long offset, long bits) { throw new UnsupportedOperationException(); }

    long compareAndExchange(Object base, long offset, long expected, long bits) {
        throw new UnsupportedOperationException();
    }

    long getAndSet(Object base, long offset, long bits) { return update(base, offset, '=', bits); }

    long getAndAdd(Object base, long offset, long bits) { return update(base, offset, '+', bits); }

    /** Applies an operator atomically. {@code F} and {@code D} add floats and doubles. */
    final long update(Object base, long offset, char operator, long operand) {
        while (true) {
            long old = getVolatile(base, offset);
            long next = switch (operator) {
                case '+' -> old + operand;
                case '|' -> old | operand;
                case '&' -> old & operand;
                case '^' -> old ^ operand;
                case 'F' -> Primitives.bitsOf(Primitives.asFloat(old) + Primitives.asFloat(operand));
                case 'D' -> Primitives.bitsOf(Double.longBitsToDouble(old) + Double.longBitsToDouble(operand));
                default -> operand;
            };
            if (compareAndExchange(base, offset, old, next) == old) return old;
        }
    }

    private static final class OfByte extends Cell {
        @Override
        long get(Object base, long offset) { return UNSAFE.getByte(base, offset); }

        @Override
        void set(Object base, long offset, long bits) { UNSAFE.putByte(base, offset, (byte) bits); }

        @Override
        long getVolatile(Object base, long offset) { return UNSAFE.getByteVolatile(base, offset); }

        @Override
        void setVolatile(Object base, long offset, long bits) { UNSAFE.putByteVolatile(base, offset, (byte) bits); }

        @Override
        long compareAndExchange(Object base, long offset, long expected, long bits) {
            return UNSAFE.compareAndExchangeByte(base, offset, (byte) expected, (byte) bits);
        }
    }

    private static final class OfShort extends Cell {
        /** Undoes the extension of the sign, for a char. */
        private final long mask;

        OfShort(long mask) { this.mask = mask; }

        @Override
        long get(Object base, long offset) { return UNSAFE.getShort(base, offset) & mask; }

        @Override
        void set(Object base, long offset, long bits) { UNSAFE.putShort(base, offset, (short) bits); }

        @Override
        long getVolatile(Object base, long offset) { return UNSAFE.getShortVolatile(base, offset) & mask; }

        @Override
        void setVolatile(Object base, long offset, long bits) { UNSAFE.putShortVolatile(base, offset, (short) bits); }

        @Override
        long compareAndExchange(Object base, long offset, long expected, long bits) {
            return UNSAFE.compareAndExchangeShort(base, offset, (short) expected, (short) bits) & mask;
        }
    }

    private static final class OfInt extends Cell {
        @Override
        long get(Object base, long offset) { return UNSAFE.getInt(base, offset); }

        @Override
        void set(Object base, long offset, long bits) { UNSAFE.putInt(base, offset, (int) bits); }

        @Override
        long getVolatile(Object base, long offset) { return UNSAFE.getIntVolatile(base, offset); }

        @Override
        void setVolatile(Object base, long offset, long bits) { UNSAFE.putIntVolatile(base, offset, (int) bits); }

        @Override
        long compareAndExchange(Object base, long offset, long expected, long bits) {
            return UNSAFE.compareAndExchangeInt(base, offset, (int) expected, (int) bits);
        }

        @Override
        long getAndSet(Object base, long offset, long bits) { return UNSAFE.getAndSetInt(base, offset, (int) bits); }

        @Override
        long getAndAdd(Object base, long offset, long bits) { return UNSAFE.getAndAddInt(base, offset, (int) bits); }
    }

    private static final class OfLong extends Cell {
        @Override
        long get(Object base, long offset) { return UNSAFE.getLong(base, offset); }

        @Override
        void set(Object base, long offset, long bits) { UNSAFE.putLong(base, offset, bits); }

        @Override
        long getVolatile(Object base, long offset) { return UNSAFE.getLongVolatile(base, offset); }

        @Override
        void setVolatile(Object base, long offset, long bits) { UNSAFE.putLongVolatile(base, offset, bits); }

        @Override
        long compareAndExchange(Object base, long offset, long expected, long bits) {
            return UNSAFE.compareAndExchangeLong(base, offset, expected, bits);
        }

        @Override
        long getAndSet(Object base, long offset, long bits) { return UNSAFE.getAndSetLong(base, offset, bits); }

        @Override
        long getAndAdd(Object base, long offset, long bits) { return UNSAFE.getAndAddLong(base, offset, bits); }
    }

    /** Several bytes of an array seen as one number. It need not be aligned, so it has only plain accesses. */
    static final class InBytes extends Cell {
        private final char kind;
        private final boolean isBigEndian;

        InBytes(char kind, boolean isBigEndian) {
            this.kind = kind;
            this.isBigEndian = isBigEndian;
        }

        @Override
        long get(Object base, long offset) {
            if (kind == 'I' || kind == 'F') return UNSAFE.getIntUnaligned(base, offset, isBigEndian);
            if (kind == 'J' || kind == 'D') return UNSAFE.getLongUnaligned(base, offset, isBigEndian);
            return UNSAFE.getShortUnaligned(base, offset, isBigEndian) & (kind == 'C' ? 0xffff : -1);
        }

        @Override
        void set(Object base, long offset, long bits) {
            if (kind == 'I' || kind == 'F') {
                UNSAFE.putIntUnaligned(base, offset, (int) bits, isBigEndian);
            } else if (kind == 'J' || kind == 'D') {
                UNSAFE.putLongUnaligned(base, offset, bits, isBigEndian);
            } else {
                UNSAFE.putShortUnaligned(base, offset, (short) bits, isBigEndian);
            }
        }
    }

    /** The same in a buffer, where the offset is an index. */
    static final class InBuffer extends Cell {
        private final char kind;
        private final int size;
        private final boolean isBigEndian;

        InBuffer(char kind, int size, boolean isBigEndian) {
            this.kind = kind;
            this.size = size;
            this.isBigEndian = isBigEndian;
        }

        private int shift(int position) { return 8 * (isBigEndian ? size - 1 - position : position); }

        @Override
        long get(Object base, long offset) {
            long bits = 0;
            for (int i = 0; i < size; i++) bits |= (((ByteBuffer) base).get((int) offset + i) & 0xffL) << shift(i);
            int unused = 64 - 8 * size;
            return kind == 'C' ? bits : bits << unused >> unused;
        }

        @Override
        void set(Object base, long offset, long bits) {
            for (int i = 0; i < size; i++) ((ByteBuffer) base).put((int) offset + i, (byte) (bits >> shift(i)));
        }
    }
}
