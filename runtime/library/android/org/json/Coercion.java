package org.json;

/** How a stored value is read as another type. Each conversion gives null where it does not apply. */
final class Coercion {
    private Coercion() {}

    static Boolean toBoolean(Object value) {
        if (value instanceof String text && text.equalsIgnoreCase("true")) return true;
        if (value instanceof String text && text.equalsIgnoreCase("false")) return false;
        return value instanceof Boolean truth ? truth : null;
    }

    static Number toNumber(Object value) {
        try {
            return value instanceof String text ? Double.valueOf(text) : value instanceof Number number ? number : null;
        } catch (NumberFormatException noNumber) {
            return null;
        }
    }

    /** {@code place} is the name or the index that the value was found at, if any. */
    static <T> T require(T converted, Object value, Object place, String wanted) throws JSONException {
        if (converted != null) return converted;
        throw new JSONException("Value " + value + (place == null ? "" : " at " + place) + " of type "
                + value.getClass().getName() + " cannot be converted to " + wanted);
    }

    static Object finite(Object value) throws JSONException {
        if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
            throw new JSONException("Forbidden numeric value: " + number.doubleValue());
        }
        return value;
    }
}
