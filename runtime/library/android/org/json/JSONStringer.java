package org.json;

/** Writes JSON, one token at a time. */
public class JSONStringer {
    private final StringBuilder text = new StringBuilder();
    /** The closing brackets that are due, the innermost last. */
    private final StringBuilder open = new StringBuilder();
    /** Null for compact text. */
    private final String indent;
    private boolean isFirst = true;
    private boolean hasKey;

    public JSONStringer() { indent = null; }
    JSONStringer(int spaces) { indent = " ".repeat(spaces); }

    public JSONStringer array() throws JSONException { return open('[', ']'); }
    public JSONStringer endArray() throws JSONException { return close(']'); }
    public JSONStringer object() throws JSONException { return open('{', '}'); }
    public JSONStringer endObject() throws JSONException { return close('}'); }
    public JSONStringer value(boolean value) throws JSONException { return value((Object) value); }
    public JSONStringer value(double value) throws JSONException { return value((Object) value); }
    public JSONStringer value(long value) throws JSONException { return value((Object) value); }

    public JSONStringer key(String name) throws JSONException {
        if (name == null) throw new JSONException("Names must be non-null");
        check(isIn('}') && !hasKey);
        separate();
        text.append(JSONObject.quote(name));
        hasKey = true;
        return this;
    }

    public JSONStringer value(Object value) throws JSONException {
        check(!open.isEmpty());
        if (value instanceof JSONArray || value instanceof JSONObject) return write(value);
        beforeValue();
        if (value instanceof Number number) text.append(JSONObject.numberToString(number));
        else if (value instanceof Boolean || JSONObject.NULL.equals(value)) text.append(value);
        else text.append(JSONObject.quote(value.toString()));
        return this;
    }

    JSONStringer write(Object container) throws JSONException {
        if (container instanceof JSONArray array) {
            array();
            for (Object value : array.values) value(value);
            return endArray();
        }
        object();
        for (var entry : ((JSONObject) container).values.entrySet()) key(entry.getKey()).value(entry.getValue());
        return endObject();
    }

    private JSONStringer open(char opening, char closing) throws JSONException {
        if (!open.isEmpty()) beforeValue();
        else if (!text.isEmpty()) throw new JSONException("Nesting problem: multiple top-level roots");
        text.append(opening);
        open.append(closing);
        isFirst = true;
        return this;
    }

    private JSONStringer close(char closing) throws JSONException {
        check(isIn(closing) && !hasKey);
        open.setLength(open.length() - 1);
        if (!isFirst) newLine();
        text.append(closing);
        isFirst = false;
        return this;
    }

    private void beforeValue() throws JSONException {
        check(hasKey || isIn(']'));
        if (hasKey) text.append(indent == null ? ":" : ": ");
        else separate();
        hasKey = false;
    }

    private void separate() {
        if (!isFirst) text.append(',');
        isFirst = false;
        newLine();
    }

    private void newLine() {
        if (indent != null) text.append('\n').append(indent.repeat(open.length()));
    }

    private boolean isIn(char closing) { return !open.isEmpty() && open.charAt(open.length() - 1) == closing; }

    private static void check(boolean isInPlace) throws JSONException {
        if (!isInPlace) throw new JSONException("Nesting problem");
    }

    @Override
    public String toString() { return text.isEmpty() ? null : text.toString(); }
}
