package org.json;

import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Values by name, in the order in which they were put. */
public class JSONObject {
    /** JSON's null, where Java's stands for no value at all. */
    public static final Object NULL = new Object() {
        public boolean equals(Object other) { return other == this || other == null; }
        public int hashCode() { return 0; }
        public String toString() { return "null"; }
    };

    final Map<String, Object> values = new LinkedHashMap<>();

    public JSONObject() {}
    public JSONObject(String json) throws JSONException { this(new JSONTokener(json)); }

    public JSONObject(JSONTokener source) throws JSONException {
        Object value = source.nextValue();
        values.putAll(Coercion.require(value instanceof JSONObject object ? object.values : null, value, null,
                "JSONObject"));
    }

    public JSONObject(Map<?, ?> source) {
        source.forEach((key, value) -> values.put((String) Objects.requireNonNull(key, "key == null"), wrap(value)));
    }

    public JSONObject(JSONObject source, String[] names) throws JSONException {
        for (String name : names) putOpt(name, source.opt(name));
    }

    /** The JSON form of a Java value, or null if it has none. */
    public static Object wrap(Object value) {
        if (value == null) return NULL;
        if (value == NULL || value instanceof JSONArray || value instanceof JSONObject) return value;
        try {
            if (value instanceof Collection<?> items) return new JSONArray(items);
            if (value.getClass().isArray()) return new JSONArray(value);
            if (value instanceof Map<?, ?> map) return new JSONObject(map);
        } catch (JSONException | RuntimeException unfit) {
            return null;
        }
        String type = value.getClass().getName();
        if (value instanceof Boolean || value instanceof Character) return value;
        if (value instanceof Number && type.startsWith("java.lang.")) return value;
        return type.startsWith("java.") ? value.toString() : null;
    }

    public static String numberToString(Number number) throws JSONException {
        if (number == null) throw new JSONException("Number must be non-null");
        if (Coercion.finite(number).equals(-0.0)) return "-0";
        return number.doubleValue() == number.longValue() ? Long.toString(number.longValue()) : number.toString();
    }

    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : (text == null ? "" : text).toCharArray()) {
            int escape = "\"\\/\t\b\n\r\f".indexOf(c);
            if (escape >= 0) quoted.append('\\').append("\"\\/tbnrf".charAt(escape));
            else if (c < ' ') quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
            else quoted.append(c);
        }
        return quoted.append('"').toString();
    }

    public int length() { return values.size(); }
    public boolean has(String name) { return values.containsKey(name); }
    public boolean isNull(String name) { return NULL.equals(opt(name)); }
    public Iterator<String> keys() { return values.keySet().iterator(); }
    public JSONArray names() { return values.isEmpty() ? null : new JSONArray(values.keySet()); }
    public Object remove(String name) { return values.remove(name); }

    public JSONObject put(String name, boolean value) throws JSONException { return put(name, (Object) value); }
    public JSONObject put(String name, int value) throws JSONException { return put(name, (Object) value); }
    public JSONObject put(String name, long value) throws JSONException { return put(name, (Object) value); }
    public JSONObject put(String name, double value) throws JSONException { return put(name, (Object) value); }

    public JSONObject put(String name, Object value) throws JSONException {
        if (value == null) values.remove(name);
        else if (name == null) throw new JSONException("Names must be non-null");
        else values.put(name, Coercion.finite(value));
        return this;
    }

    public JSONObject putOpt(String name, Object value) throws JSONException {
        return name == null || value == null ? this : put(name, value);
    }

    public JSONObject accumulate(String name, Object value) throws JSONException {
        if (!has(name)) return put(name, value);
        JSONArray array = opt(name) instanceof JSONArray old ? old : new JSONArray().put(opt(name));
        return put(name, array.put(Coercion.finite(value)));
    }

    public JSONArray toJSONArray(JSONArray names) throws JSONException {
        if (names == null || names.length() == 0) return null;
        JSONArray array = new JSONArray();
        for (int i = 0; i < names.length(); i++) array.put(opt(names.optString(i, null)));
        return array;
    }

    public Object opt(String name) { return values.get(name); }

    public Object get(String name) throws JSONException {
        if (opt(name) == null) throw new JSONException("No value for " + name);
        return opt(name);
    }

    public String getString(String name) throws JSONException { return get(name).toString(); }
    public int getInt(String name) throws JSONException { return number(name, "int").intValue(); }
    public long getLong(String name) throws JSONException { return number(name, "long").longValue(); }
    public double getDouble(String name) throws JSONException { return number(name, "double").doubleValue(); }

    public boolean getBoolean(String name) throws JSONException {
        return Coercion.require(Coercion.toBoolean(get(name)), get(name), name, "boolean");
    }

    public JSONArray getJSONArray(String name) throws JSONException {
        return Coercion.require(optJSONArray(name), get(name), name, "JSONArray");
    }

    public JSONObject getJSONObject(String name) throws JSONException {
        return Coercion.require(optJSONObject(name), get(name), name, "JSONObject");
    }

    private Number number(String name, String wanted) throws JSONException {
        return Coercion.require(Coercion.toNumber(get(name)), get(name), name, wanted);
    }

    public boolean optBoolean(String name) { return optBoolean(name, false); }
    public int optInt(String name) { return optInt(name, 0); }
    public long optLong(String name) { return optLong(name, 0); }
    public double optDouble(String name) { return optDouble(name, Double.NaN); }
    public String optString(String name) { return optString(name, ""); }
    public int optInt(String name, int otherwise) { return optNumber(name, otherwise).intValue(); }
    public long optLong(String name, long otherwise) { return optNumber(name, otherwise).longValue(); }
    public double optDouble(String name, double otherwise) { return optNumber(name, otherwise).doubleValue(); }
    public String optString(String name, String otherwise) { return Objects.toString(opt(name), otherwise); }
    public JSONArray optJSONArray(String name) { return opt(name) instanceof JSONArray array ? array : null; }
    public JSONObject optJSONObject(String name) { return opt(name) instanceof JSONObject object ? object : null; }

    public boolean optBoolean(String name, boolean otherwise) {
        return Objects.requireNonNullElse(Coercion.toBoolean(opt(name)), otherwise);
    }

    private Number optNumber(String name, Number otherwise) {
        return Objects.requireNonNullElse(Coercion.toNumber(opt(name)), otherwise);
    }

    public String toString(int indent) throws JSONException { return new JSONStringer(indent).write(this).toString(); }

    @Override
    public String toString() {
        try {
            return new JSONStringer().write(this).toString();
        } catch (JSONException notFinite) {
            return null;
        }
    }
}
