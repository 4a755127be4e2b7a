package sun.reflect.annotation;

import java.util.Arrays;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

abstract class AnnotationInvocationHandlerAndroidPatch {
    private Class<?> type;
    private Map<String, Object> memberValues;

    /** Android lists the members by name, and quotes no value. */
    private String toStringImpl() {
        StringJoiner members = new StringJoiner(", ", "@" + type.getName() + "(", ")");
        for (var member : new TreeMap<>(memberValues).entrySet()) {
            String inBrackets = Arrays.deepToString(new Object[] {member.getValue()});
            members.add(member.getKey() + "=" + inBrackets.substring(1, inBrackets.length() - 1));
        }
        return members.toString();
    }
}
