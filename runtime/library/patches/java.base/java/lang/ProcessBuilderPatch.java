package java.lang;

import java.util.HashMap;
import java.util.Map;

/** There are no processes. */
final class ProcessBuilderPatch {
    private Process start(ProcessBuilder.Redirect[] redirects) { throw Unsupported.processes(); }
    public Map<String, String> environment() { return new HashMap<>(System.getenv()); }
}
