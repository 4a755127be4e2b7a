package org.json;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Values by index. */
public class JSONArray {
    final List<Object> values = new ArrayList<>();

    public JSONArray() {}
    public JSONArray(String json) throws JSONException { this(new JSONTokener(json)); }

    public JSONArray(JSONTokener source) throws JSONException {
        Object value = source.nextValue();
        values.addAll(Coercion.require(value instanceof JSONArray array ? array.values : null, value, null,
                "JSONArray"));
    }

    public JSONArray(Collection<?> items) {
        if (items != null) items.forEach(item -> put(JSONObject.wrap(item)));
    }

    public JSONArray(Object array) throws JSONException {
        if (!array.getClass().isArray()) throw new JSONException("Not a primitive array: " + array.getClass());
        for (int i = 0; i < Array.getLength(array); i++) put(JSONObject.wrap(Array.get(array, i)));
    }

    public int length() { return values.size(); }
    public boolean isNull(int index) { return JSONObject.NULL.equals(opt(index)); }
    public Object remove(int index) { return index < 0 || index >= length() ? null : values.remove(index); }

    public String join(String separator) throws JSONException {
        StringJoiner text = new StringJoiner(separator);
        for (Object value : values) text.add(new JSONStringer().array().value(value).toString().substring(1));
        return text.toString();
    }

    @Override
    public boolean equals(Object other) { return other instanceof JSONArray that && values.equals(that.values); }

    @Override
    public int hashCode() { return values.hashCode(); }

    public JSONArray put(boolean value) { return put((Object) value); }
    public JSONArray put(int value) { return put((Object) value); }
    public JSONArray put(long value) { return put((Object) value); }
    public JSONArray put(double value) throws JSONException { return put(Coercion.finite(value)); }
    public JSONArray put(int index, boolean value) throws JSONException { return put(index, (Object) value); }
    public JSONArray put(int index, int value) throws JSONException { return put(index, (Object) value); }
    public JSONArray put(int index, long value) throws JSONException { return put(index, (Object) value); }
    public JSONArray put(int index, double value) throws JSONException { return put(index, (Object) value); }

    public JSONArray put(Object value) {
        values.add(value);
        return this;
    }

    public JSONArray put(int index, Object value) throws JSONException {
        Coercion.finite(value);
        while (values.size() <= index) values.add(null);
        values.set(index, value);
        return this;
    }

    public Object opt(int index) { return index < 0 || index >= length() ? null : values.get(index); }

    public Object get(int index) throws JSONException {
        if (index < 0 || index >= length()) {
            throw new JSONException("Index " + index + " out of range [0.." + length() + ")");
        }
        if (opt(index) == null) throw new JSONException("Value at " + index + " is null.");
        return opt(index);
    }

    public String getString(int index) throws JSONException { return get(index).toString(); }
    public int getInt(int index) throws JSONException { return number(index, "int").intValue(); }
    public long getLong(int index) throws JSONException { return number(index, "long").longValue(); }
    public double getDouble(int index) throws JSONException { return number(index, "double").doubleValue(); }

    public boolean getBoolean(int index) throws JSONException {
        return Coercion.require(Coercion.toBoolean(get(index)), get(index), index, "boolean");
    }

    public JSONArray getJSONArray(int index) throws JSONException {
        return Coercion.require(optJSONArray(index), get(index), index, "JSONArray");
    }

    public JSONObject getJSONObject(int index) throws JSONException {
        return Coercion.require(optJSONObject(index), get(index), index, "JSONObject");
    }

    private Number number(int index, String wanted) throws JSONException {
        return Coercion.require(Coercion.toNumber(get(index)), get(index), index, wanted);
    }

    public boolean optBoolean(int index) { return optBoolean(index, false); }
    public int optInt(int index) { return optInt(index, 0); }
    public long optLong(int index) { return optLong(index, 0); }
    public double optDouble(int index) { return optDouble(index, Double.NaN); }
    public String optString(int index) { return optString(index, ""); }
    public int optInt(int index, int otherwise) { return optNumber(index, otherwise).intValue(); }
    public long optLong(int index, long otherwise) { return optNumber(index, otherwise).longValue(); }
    public double optDouble(int index, double otherwise) { return optNumber(index, otherwise).doubleValue(); }
    public String optString(int index, String otherwise) { return Objects.toString(opt(index), otherwise); }
    public JSONArray optJSONArray(int index) { return opt(index) instanceof JSONArray array ? array : null; }
    public JSONObject optJSONObject(int index) { return opt(index) instanceof JSONObject object ? object : null; }

    public boolean optBoolean(int index, boolean otherwise) {
        return Objects.requireNonNullElse(Coercion.toBoolean(opt(index)), otherwise);
    }

    private Number optNumber(int index, Number otherwise) {
        return Objects.requireNonNullElse(Coercion.toNumber(opt(index)), otherwise);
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
