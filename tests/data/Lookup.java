import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Prints the resources that its arguments name, and then the providers of a service. */
public class Lookup {
    public interface Service {}

    public static class First implements Service {}

    public static class Second implements Service {}

    public static void main(String[] names) throws IOException {
        ClassLoader loader = Lookup.class.getClassLoader();
        for (String name : names) {
            List<URL> all = Collections.list(loader.getResources(name));
            System.out.print(name + ": " + text(Lookup.class.getResourceAsStream("/" + name)) + " of");
            for (URL each : all) System.out.print(" " + text(each.openStream()));
            System.out.println(", " + new HashSet<>(all).size() + " distinct");
        }
        System.out.println(Integer.toHexString(Lookup.class.getResourceAsStream("Lookup.class").read()));
        for (Iterator<Service> providers = ServiceLoader.load(Service.class).iterator(); ; ) {
            try {
                if (!providers.hasNext()) break;
                System.out.println(providers.next().getClass().getName());
            } catch (ServiceConfigurationError error) {
                System.out.println(error.getMessage());
            }
        }
    }

    static String text(InputStream stream) throws IOException {
        return stream == null ? null : new String(stream.readAllBytes(), "UTF-8");
    }
}
