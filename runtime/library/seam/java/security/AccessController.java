package java.security;

/** There is no security manager, so a privileged action just runs. */
public final class AccessController {
    private AccessController() {}

    public static <T> T doPrivileged(PrivilegedAction<T> action) { return action.run(); }

    public static <T> T doPrivileged(PrivilegedAction<T> action, AccessControlContext context) { return action.run(); }

    public static <T> T doPrivileged(PrivilegedAction<T> action, AccessControlContext context, Permission... limits) {
        return action.run();
    }

    public static <T> T doPrivileged(PrivilegedExceptionAction<T> action) throws PrivilegedActionException {
        try {
            return action.run();
        } catch (RuntimeException unchecked) {
            throw unchecked;
        } catch (Exception checked) {
            throw new PrivilegedActionException(checked);
        }
    }

    public static <T> T doPrivileged(PrivilegedExceptionAction<T> action, AccessControlContext context)
            throws PrivilegedActionException {
        return doPrivileged(action);
    }

    public static <T> T doPrivileged(PrivilegedExceptionAction<T> action, AccessControlContext context, Permission... limits)
            throws PrivilegedActionException {
        return doPrivileged(action);
    }

    public static <T> T doPrivilegedWithCombiner(PrivilegedAction<T> action) { return action.run(); }

    public static <T> T doPrivilegedWithCombiner(
            PrivilegedAction<T> action, AccessControlContext context, Permission... limits) {
        return action.run();
    }

    public static <T> T doPrivilegedWithCombiner(PrivilegedExceptionAction<T> action) throws PrivilegedActionException {
        return doPrivileged(action);
    }

    public static <T> T doPrivilegedWithCombiner(
            PrivilegedExceptionAction<T> action, AccessControlContext context, Permission... limits)
            throws PrivilegedActionException {
        return doPrivileged(action);
    }

    public static void checkPermission(Permission permission) {
        throw new AccessControlException("checking permissions is not supported");
    }

    static AccessControlContext getInheritedAccessControlContext() { return null; }

    public static AccessControlContext getContext() { return new AccessControlContext(new ProtectionDomain[0]); }
}
