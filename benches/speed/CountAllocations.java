import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Runs another program on HotSpot, and then reports the bytes that its main thread allocated. */
public class CountAllocations {
    public static void main(String[] args) throws ReflectiveOperationException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Method main = Class.forName(args[0], false, CountAllocations.class.getClassLoader()).getMethod("main", String[].class);
        main.setAccessible(true);
        long before = threads.getCurrentThreadAllocatedBytes();
        main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
        System.err.println("allocated " + (threads.getCurrentThreadAllocatedBytes() - before));
    }
}
