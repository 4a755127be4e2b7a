package java.lang;

import java.util.HashMap;
import java.util.Map;
import jdk.internal.core.Host;

/** In which classes of one loader {@code assert} statements run. */
final class Assertions {
    private boolean byDefault = Host.asserts();
    /** By the name of a class, or of a package with a dot after it. Null until one is set. */
    private Map<String, Boolean> chosen;

    synchronized void setDefault(boolean areOn) { byDefault = areOn; }

    synchronized void set(String name, boolean areOn) {
        if (chosen == null) chosen = new HashMap<>();
        chosen.put(name, areOn);
    }

    synchronized void clear() {
        byDefault = false;
        chosen = null;
    }

    synchronized boolean areOnIn(String className) {
        if (chosen == null) return byDefault;
        Boolean found = chosen.get(className);
        int dot = className.lastIndexOf('.');
        do {
            if (found == null) found = chosen.get(className.substring(0, dot + 1));
            dot = className.lastIndexOf('.', dot - 1);
        } while (dot >= 0);
        return found != null ? found : byDefault;
    }
}
