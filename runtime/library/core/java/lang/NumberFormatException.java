package java.lang;

/** A text does not spell a number of the wanted type. */
public class NumberFormatException extends IllegalArgumentException {
    public NumberFormatException() {}

    public NumberFormatException(String message) { super(message); }
}
